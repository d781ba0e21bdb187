/* Scratch memory, for codecs and add-ons. Small items share blocks, and a tracker knows every block. */
#include "base/tracker.h"
#include "format/codec.h"
#include "stage/moment.h"

/* An array follows its capacity in bytes, which is padded to the alignment. */
enum { SCRATCH_ALIGN = 16, SCRATCH_SHARED_BYTES = 8128, SCRATCH_LEAST_ARRAY = 64 };

static void *resize_scratch_block(wf_heap *heap, weft_scratch *scratch, void *block, size_t old_size, size_t new_size) {
    wf_tracker tracker = {heap, scratch->private_blocks};
    block = wf_tracker_allocator(&tracker).resize(&tracker, block, old_size, new_size, SCRATCH_ALIGN);
    scratch->private_blocks = tracker.newest;
    return block;
}

void *wf_scratch_take(wf_heap *heap, weft_scratch *scratch, size_t bytes) {
    if (bytes > SIZE_MAX / 2) return NULL;
    if (bytes > SCRATCH_SHARED_BYTES / 2) return resize_scratch_block(heap, scratch, NULL, 0, bytes);
    bytes = wf_round_up(bytes, SCRATCH_ALIGN);
    if (!scratch->private_next || bytes > scratch->private_left) {
        scratch->private_next = resize_scratch_block(heap, scratch, NULL, 0, SCRATCH_SHARED_BYTES);
        scratch->private_left = SCRATCH_SHARED_BYTES;
    }
    char *taken = scratch->private_next;
    if (!taken) return NULL;
    scratch->private_next = taken + bytes;
    scratch->private_left -= bytes;
    return taken;
}

void *wf_scratch_array(wf_heap *heap, weft_scratch *scratch, void *items, size_t bytes) {
    size_t *block = items ? (void *)((char *)items - SCRATCH_ALIGN) : NULL, capacity = block ? *block : 0;
    if (!bytes) return resize_scratch_block(heap, scratch, block, SCRATCH_ALIGN + capacity, 0);
    if (bytes <= capacity) return items;
    if (bytes > SIZE_MAX / 2) return NULL;
    bytes = WF_MAX(bytes, capacity + capacity / 2 + SCRATCH_LEAST_ARRAY);
    block = resize_scratch_block(heap, scratch, block, SCRATCH_ALIGN + capacity, SCRATCH_ALIGN + bytes);
    if (!block) return NULL;
    *block = bytes;
    return (char *)block + SCRATCH_ALIGN;
}

void wf_scratch_free(wf_heap *heap, weft_scratch *scratch) {
    wf_tracker_free_all(&(wf_tracker){heap, scratch->private_blocks});
    *scratch = (weft_scratch){0};
}

wf_heap *wf_scratch_heap(const weft_world *w, weft_scratch *scratch) {
    uint32_t recoveries = w->own->env.recoveries;
    if (scratch->private_recoveries != recoveries) *scratch = (weft_scratch){.private_recoveries = recoveries};
    return w->env.temporary;
}

void *weft_scratch_alloc(weft_world *w, weft_scratch *scratch, size_t count, size_t size) {
    void *items = w && scratch ? wf_scratch_take(wf_scratch_heap(w, scratch), scratch, wf_bytes(count, size)) : NULL;
    return items ? memset(items, 0, count * size) : NULL;
}

void *weft_scratch_array(weft_world *w, weft_scratch *scratch, void *items, size_t count, size_t size) {
    return w && scratch ? wf_scratch_array(wf_scratch_heap(w, scratch), scratch, items, wf_bytes(count, size)) : NULL;
}

void weft_scratch_free(weft_world *w, weft_scratch *scratch) {
    if (w && scratch) wf_scratch_free(wf_scratch_heap(w, scratch), scratch);
}
