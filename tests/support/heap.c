/* An allocator that counts, checks its caller and fails on demand. */
#include "heap.h"

#include <stdlib.h>
#include <string.h>

enum { JUNK = 0xA5, MOST_JUNK = 1 << 16 };

typedef struct block_header {
    void *start;
    size_t size, align;
} block_header;

static block_header header_of(const void *block) {
    block_header header;
    memcpy(&header, (const char *)block - sizeof header, sizeof header);
    return header;
}

/* The address is an odd multiple of `align`, so code that asks for too little alignment cannot get lucky. */
static void *allocate(size_t size, size_t align) {
    size_t slack = sizeof(block_header) + 2 * align;
    char *start = size <= SIZE_MAX - slack ? malloc(slack + size) : NULL;
    if (!start) return NULL;
    char *block = start + sizeof(block_header);
    block += (align - (uintptr_t)block) & (2 * align - 1);
    block_header header = {start, size, align};
    memcpy(block - sizeof header, &header, sizeof header);
    memset(block, JUNK, size < MOST_JUNK ? size : MOST_JUNK);
    return block;
}

static bool refuses(test_heap *heap) {
    heap->requests++;
    if (!heap->fail_at) return false;
    return heap->requests == heap->fail_at || (heap->keep_failing && heap->requests > heap->fail_at);
}

/* A resize always moves the block, which exposes pointers that were kept across it. */
static void *replace(test_heap *heap, void *block, size_t old_size, size_t new_size, size_t align) {
    block_header old = {NULL, 0, align};
    if (block) old = header_of(block);
    if (old.size != old_size || old.align != align || !align || (align & (align - 1))) heap->misuses++;

    void *fresh = NULL;
    if (new_size) {
        fresh = refuses(heap) ? NULL : allocate(new_size, align ? align : 1);
        if (!fresh) {
            heap->refusals++;
            return NULL;
        }
        if (block) memcpy(fresh, block, old.size < new_size ? old.size : new_size);
        heap->blocks++;
    }
    if (block) heap->blocks--;
    free(old.start);
    heap->bytes = heap->bytes - old.size + new_size;
    if (heap->bytes > heap->peak_bytes) heap->peak_bytes = heap->bytes;
    return fresh;
}

static void *resize(void *ctx, void *block, size_t old_size, size_t new_size, size_t align) {
    test_heap *heap = ctx;
    /* Relaxed, so that this flag gives ThreadSanitizer no ordering that Weft did not make. */
    if (__atomic_exchange_n(&heap->busy, true, __ATOMIC_RELAXED)) heap->misuses++;
    void *result = replace(heap, block, old_size, new_size, align);
    __atomic_store_n(&heap->busy, false, __ATOMIC_RELAXED);
    return result;
}

weft_allocator heap_allocator(test_heap *heap) { return (weft_allocator){resize, heap}; }

void heap_fail_after(test_heap *heap, uint64_t granted, bool keep_failing) {
    heap->fail_at = heap->requests + granted + 1;
    heap->keep_failing = keep_failing;
}

void heap_recover(test_heap *heap) { heap->fail_at = 0; }
