/* An allocator that counts, checks its caller and fails on demand. */
#ifndef TEST_HEAP_H
#define TEST_HEAP_H

#include <weft/weft.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Zeroed, it never fails. Blocks get exactly the alignment asked for, and new bytes are never zero. */
typedef struct test_heap {
    size_t bytes, peak_bytes, blocks;
    uint64_t requests; /**< Calls that allocate or resize; frees are left out. */
    uint64_t refusals;
    uint64_t misuses; /**< Calls with the wrong old size or alignment, or made during another call. */
    uint64_t fail_at; /**< The request to refuse, counted from 1. 0: none. */
    bool keep_failing;
    bool busy;
} test_heap;

weft_allocator heap_allocator(test_heap *heap);

/** Grants `granted` more requests and refuses the next; with `keep_failing`, every later one too. */
void heap_fail_after(test_heap *heap, uint64_t granted, bool keep_failing);

void heap_recover(test_heap *heap);

#ifdef __cplusplus
}
#endif

#endif
