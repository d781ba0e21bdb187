/* A test heap that keeps the fixture's counts and takes its blocks from Weft's default allocator. The linker puts it in
 * place of the one in support/. */
#include "support/heap.h"

/* A world that was given no allocator is the public way to the default one. */
static weft_world *lender;

static void *resize(void *ctx, void *block, size_t old_size, size_t new_size, size_t align) {
    test_heap *heap = ctx;
    void *moved = weft_world_resize(lender, block, old_size, new_size, align);
    if (new_size) heap->requests++;
    if (new_size && !moved) return NULL;
    if ((uintptr_t)moved % align) heap->misuses++;
    heap->blocks = heap->blocks - (block != NULL) + (moved != NULL);
    heap->bytes = heap->bytes - old_size + new_size;
    if (heap->bytes > heap->peak_bytes) heap->peak_bytes = heap->bytes;
    return moved;
}

weft_allocator __wrap_heap_allocator(test_heap *heap) {
    if (!lender) lender = weft_world_create(NULL);
    return (weft_allocator){resize, heap};
}
