/* Memory: every byte of a world comes through a heap, which counts it. Nothing here reports errors. */
#ifndef WF_BASE_HEAP_H
#define WF_BASE_HEAP_H

#include "base/os.h"

#if WEFT_GNU_
#define WF_NOINLINE __attribute__((noinline))
#else
#define WF_NOINLINE
#endif

#define WF_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define WF_MIN(a, b) ((a) < (b) ? (a) : (b))
#define WF_MAX(a, b) ((a) > (b) ? (a) : (b))

enum { WF_ALIGN = 2 * sizeof(void *), WF_CACHE_LINE = 64, WF_SIZE_CLASSES = sizeof(size_t) * 8 };

typedef struct wf_heap {
    weft_allocator allocator;
    size_t bytes, blocks;
    wf_lock lock;
    /* A scratch heap has a parent, and keeps what is freed, so short-lived buffers cost a steady frame nothing. */
    struct wf_heap *parent;
    void *spare[WF_SIZE_CLASSES];
} wf_heap;

/* As weft_allocator.resize. A new size of 0 frees and gives NULL. */
void *wf_resize(wf_heap *heap, void *block, size_t old_size, size_t new_size, size_t align);

/* Zeroed memory. */
void *wf_alloc(wf_heap *heap, size_t size, size_t align);
void wf_free(wf_heap *heap, void *block, size_t size, size_t align);

#define wf_new(heap, T) ((T *)wf_alloc(heap, sizeof(T), WF_ALIGN))
#define wf_delete(heap, pointer) wf_free(heap, pointer, sizeof *(pointer), WF_ALIGN)

/* Returns a scratch heap's spare blocks to its parent. */
void wf_heap_trim(wf_heap *heap);

/* Stores a copy of `text`, which may be NULL. False if memory ran out. */
bool wf_text_copy(wf_heap *heap, const char **copy, const char *text);
void wf_text_free(wf_heap *heap, const char *text);

/* A product that no allocation can satisfy where the true one would overflow. */
static inline size_t wf_bytes(size_t count, size_t size) {
    return size && count > SIZE_MAX / size ? SIZE_MAX : count * size;
}

static inline size_t wf_round_up(size_t size, size_t align) { return (size + align - 1) & ~(align - 1); }

/* Starts to fetch an item from memory. It need not exist. */
static inline void wf_fetch_item(const void *items, size_t index, size_t size) {
    uintptr_t address = (uintptr_t)items + index * size;
    WEFT_PREFETCH_((const void *)address);
    (void)address;
}

/* GCOVR_EXCL_BR_START: these are inlined with constant sizes, which leaves most branches of each copy unreachable. */

/* Copies `width` bytes from each end, which covers any size up to twice that. */
WEFT_FAST_ void wf_copy_ends(unsigned char *to, const unsigned char *from, size_t size, size_t width) {
    unsigned char head[16], tail[16];
    memcpy(head, from, width), memcpy(tail, from + size - width, width);
    memcpy(to, head, width), memcpy(to + size - width, tail, width);
}

/* Copies one value. It makes no call, so the fast paths that use it save no registers. `to` may equal `from`. This is
 * for a size that the compiler knows, or that has been found to be no common one. */
WEFT_FAST_ void wf_copy_fixed(void *to, const void *from, size_t size) {
    if (size < 8) {
        if (size >= 4)
            wf_copy_ends(to, from, size, 4);
        else if (size >= 2)
            wf_copy_ends(to, from, size, 2);
        else if (size)
            memmove(to, from, 1);
    } else if (size < 16) {
        wf_copy_ends(to, from, size, 8);
    } else {
        size_t done = 0;
        for (; size - done > 32; done += 16)
            wf_copy_ends((unsigned char *)to + done, (const unsigned char *)from + done, 16, 16);
        wf_copy_ends((unsigned char *)to + done, (const unsigned char *)from + done, size - done, 16);
    }
}

/* Runs a statement with `name` set to a size, as a constant for each of the sizes that games use most. */
/* clang-format off */
#define WF_FOR_SIZE(name, given, ...)                                       \
    do {                                                                    \
        size_t any_size = (given);                                          \
        if (WEFT_LIKELY_(any_size == 8)) { const size_t name = 8; __VA_ARGS__; } \
        else if (any_size == 4) { const size_t name = 4; __VA_ARGS__; }     \
        else if (any_size == 12) { const size_t name = 12; __VA_ARGS__; }   \
        else if (any_size == 16) { const size_t name = 16; __VA_ARGS__; }   \
        else if (any_size == 64) { const size_t name = 64; __VA_ARGS__; }   \
        else { const size_t name = any_size; __VA_ARGS__; }                 \
    } while (0)
/* clang-format on */

/* The same copy for any size. */
WEFT_FAST_ void wf_copy(void *to, const void *from, size_t size) {
    if (WEFT_LIKELY_(size - 8 <= 8))
        wf_copy_ends(to, from, size, 8);
    else
        wf_copy_fixed(to, from, size);
}

/* GCOVR_EXCL_BR_STOP */

/* A bump allocator whose blocks never move and are kept across resets. */
typedef struct wf_arena {
    struct wf_arena_block *first, *current;
    uintptr_t next, end;
} wf_arena;

void *wf_arena_grow(wf_heap *heap, wf_arena *arena, size_t size, size_t align);
void wf_arena_reset(wf_arena *arena);
void wf_arena_free(wf_heap *heap, wf_arena *arena);

static inline void *wf_arena_take(wf_heap *heap, wf_arena *arena, size_t size, size_t align) {
    uintptr_t start = wf_round_up(arena->next, align);
    if (start >= arena->end || size > arena->end - start) return wf_arena_grow(heap, arena, size, align);
    arena->next = start + size;
    return (void *)start;
}

#endif
