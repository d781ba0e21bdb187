/* The memory of one type's buffers: a few pages that never move, each twice the size of the one before, cut into blocks
 * of fixed size classes. A free block names the next by its position, so the pages can be copied as bytes. */
#ifndef WF_STORE_BUFFER_HEAP_H
#define WF_STORE_BUFFER_HEAP_H

#include "type/value.h"

enum { WF_BUFFER_PAGES = 32, WF_BUFFER_CLASSES = 49, WF_PAGE_ELEMENT_BITS = 27 };

/* All that a checkpoint has to hold beside the pages' bytes. Sizes are in elements, and page 0 is never used. */
typedef struct wf_buffer_usage {
    uint32_t used[WF_BUFFER_PAGES];
    uint32_t free[WF_BUFFER_CLASSES]; /* the position of each class's first free block, or 0 */
} wf_buffer_usage;

typedef struct wf_buffer_heap {
    const wf_type *type;
    unsigned char *pages[WF_BUFFER_PAGES];
    wf_buffer_usage usage;
    /* Room that a change has reserved. Its callbacks may grow other buffers before it comes to use that. */
    uint32_t promised_page, promised;
    uint64_t stamp; /* of the changes that no column of its type shows, such as a buffer's removal */
} wf_buffer_heap;

/* The elements that a block of a class holds: 0, 1, 2, 3, 4, 6, 8, 12 and so on. */
static inline uint32_t wf_class_capacity(uint32_t size_class) {
    return size_class < 2 ? size_class : (2 + (size_class & 1)) << (size_class / 2 - 1);
}

/* The smallest class for `count` elements. */
uint32_t wf_class_for(const wf_type *type, uint32_t count);

/* Makes sure that a page is there. False if memory ran out, here and below. */
bool wf_buffer_heap_open(wf_heap *memory, wf_buffer_heap *heap, uint32_t page);

/* Reserves room for blocks that hold `total` elements in all. */
bool wf_buffer_heap_promise(wf_heap *memory, wf_buffer_heap *heap, uint32_t total);

/* Moves a buffer's elements to a block of a larger class. */
bool wf_buffer_grow(wf_heap *memory, wf_buffer_heap *heap, weft_buffer_ *buffer, uint32_t size_class);

/* Gives a buffer copies of elements that are not its own, in room that was promised. */
void wf_buffer_assign(wf_buffer_heap *heap, weft_buffer_ *buffer, const weft_buffer_ *elements);

/* Frees a buffer's block, and leaves it empty. */
void wf_buffer_release(wf_buffer_heap *heap, weft_buffer_ *buffer);

/* The elements that its pages hold, and those that have been cut into blocks. */
uint64_t wf_buffer_heap_capacity(const wf_buffer_heap *heap);
uint64_t wf_buffer_heap_used(const wf_buffer_heap *heap);

/* Whether the buffer lies within a page's blocks. */
bool wf_buffer_heap_holds(const wf_buffer_heap *heap, const weft_buffer_ *buffer);

/* The elements in free blocks, or UINT64_MAX if their lists are damaged. */
uint64_t wf_buffer_heap_count_free(const wf_buffer_heap *heap);

void wf_buffer_heap_free(wf_heap *memory, wf_buffer_heap *heap);

#endif
