/* Buffers: a column holds a weft_buffer_ for each row, and the elements are in the heap of its type. */
#ifndef WF_STORE_BUFFERS_H
#define WF_STORE_BUFFERS_H

#include "store/buffer_heap.h"
#include "store/kinds.h"

/* What an image holds of one type. A load fills `heap`. A checkpoint copies the bytes of the store's pages, and has
 * their addresses in `heap` since its tables point there, but does not own them. */
typedef struct wf_saved_buffers {
    wf_buffer_heap heap;
    bool owns_pages;
    unsigned char *bytes; /* what is used of one page after another */
    size_t capacity;
} wf_saved_buffers;

static inline wf_buffer_heap *wf_buffer_heap_of(const wf_store *store, const wf_type *type) {
    return &store->buffers.heaps.items[type->buffer_index];
}

#define WF_EACH_BUFFER_HEAP(heap, store)                      \
    for (wf_buffer_heap *heap = (store)->buffers.heaps.items; \
         heap && heap != (store)->buffers.heaps.items + (store)->buffers.heaps.count; heap++) /* NOLINT */

/* The members of wf_kind for images: store/buffer_images.c. */
bool wf_buffers_load(const wf_store *store, wf_image *image, const wf_values *value, wf_pool *pool);
void wf_buffers_mark_image(wf_store *store, const wf_image *image);
weft_result wf_buffers_reserve_save(wf_transfer *t);
weft_result wf_buffers_reserve_restore(wf_transfer *t);
void wf_buffers_save(wf_transfer *t);
void wf_buffers_restore(wf_transfer *t);
void wf_buffers_install(wf_transfer *t);
void wf_buffers_free_image(const wf_store *store, wf_image *image);

#endif
