/* The memory of one type's buffers: taking blocks and giving them back. */
#include "store/buffer_heap.h"

enum { FIRST_BUFFER_PAGE_BYTES = 2048, LARGEST_BUFFER_PAGE = 1 << WF_PAGE_ELEMENT_BITS };

uint32_t wf_class_for(const wf_type *type, uint32_t count) {
    if (!count) return 0;
    /* A free block holds a position. */
    uint32_t wanted = WF_MAX(count, ((uint32_t)sizeof(uint32_t) - 1) / type->handle.size + 1), size_class = 1;
    while (wf_class_capacity(size_class + 1) < wanted) size_class += 2;
    return size_class + (wf_class_capacity(size_class) < wanted);
}

static uint32_t page_capacity(const wf_buffer_heap *heap, uint32_t page) {
    uint64_t first = WF_MAX(FIRST_BUFFER_PAGE_BYTES / heap->type->handle.size, 1);
    return (uint32_t)WF_MIN(first << (page - 1), LARGEST_BUFFER_PAGE);
}

static size_t page_bytes(const wf_buffer_heap *heap, uint32_t page) {
    return wf_bytes(page_capacity(heap, page), heap->type->handle.size);
}

static size_t page_align(const wf_buffer_heap *heap) { return WF_MAX(heap->type->handle.align, WF_CACHE_LINE); }

bool wf_buffer_heap_open(wf_heap *memory, wf_buffer_heap *heap, uint32_t page) {
    if (!heap->pages[page]) heap->pages[page] = wf_resize(memory, NULL, 0, page_bytes(heap, page), page_align(heap));
    return heap->pages[page] != NULL;
}

static uint32_t room_in_page(const wf_buffer_heap *heap, uint32_t page) {
    return page_capacity(heap, page) - heap->usage.used[page] - (page == heap->promised_page ? heap->promised : 0);
}

/* A page with room for `count` elements, of those that are there or else a new one. 0 if memory ran out. */
static uint32_t find_page(wf_heap *memory, wf_buffer_heap *heap, uint32_t count) {
    for (uint32_t page = 1; page < WF_BUFFER_PAGES; page++)
        if (heap->pages[page] && room_in_page(heap, page) >= count) return page;
    for (uint32_t page = 1; page < WF_BUFFER_PAGES; page++)
        if (room_in_page(heap, page) >= count) return wf_buffer_heap_open(memory, heap, page) ? page : 0;
    return 0;
}

bool wf_buffer_heap_promise(wf_heap *memory, wf_buffer_heap *heap, uint32_t total) {
    heap->promised = 0;
    if (!total) return true;
    heap->promised_page = find_page(memory, heap, total);
    if (heap->promised_page) heap->promised = total;
    return heap->promised_page != 0;
}

static unsigned char *block_at(const wf_buffer_heap *heap, uint32_t position) {
    size_t index = position & (LARGEST_BUFFER_PAGE - 1);
    return heap->pages[position >> WF_PAGE_ELEMENT_BITS] + index * heap->type->handle.size;
}

/* Takes a free block if there is one, and otherwise cuts one from `page`. */
static weft_buffer_ take_block(wf_buffer_heap *heap, uint32_t size_class, uint32_t page) {
    uint32_t *first_free = &heap->usage.free[size_class], position = *first_free;
    if (position) {
        memcpy(first_free, block_at(heap, position), sizeof position);
    } else {
        position = page << WF_PAGE_ELEMENT_BITS | heap->usage.used[page];
        heap->usage.used[page] += wf_class_capacity(size_class);
    }
    return (weft_buffer_){block_at(heap, position), 0, (uint8_t)(position >> WF_PAGE_ELEMENT_BITS),
                          (uint8_t)size_class};
}

void wf_buffer_release(wf_buffer_heap *heap, weft_buffer_ *buffer) {
    if (buffer->size_class) {
        uint32_t *first_free = &heap->usage.free[buffer->size_class];
        size_t index = (size_t)(buffer->items - heap->pages[buffer->page]) / heap->type->handle.size;
        memcpy(buffer->items, first_free, sizeof *first_free);
        *first_free = (uint32_t)buffer->page << WF_PAGE_ELEMENT_BITS | (uint32_t)index;
    }
    *buffer = wf_empty_buffer;
}

bool wf_buffer_grow(wf_heap *memory, wf_buffer_heap *heap, weft_buffer_ *buffer, uint32_t size_class) {
    bool has_free_block = heap->usage.free[size_class] != 0;
    uint32_t page = has_free_block ? 0 : find_page(memory, heap, wf_class_capacity(size_class));
    if (!has_free_block && !page) return false;
    weft_buffer_ grown = take_block(heap, size_class, page);
    grown.count = buffer->count;
    memcpy(grown.items, buffer->items, (size_t)buffer->count * heap->type->handle.size);
    wf_buffer_release(heap, buffer);
    *buffer = grown;
    return true;
}

void wf_buffer_assign(wf_buffer_heap *heap, weft_buffer_ *buffer, const weft_buffer_ *elements) {
    uint32_t size_class = wf_class_for(heap->type, elements->count);
    heap->promised -= wf_class_capacity(size_class);
    if (size_class > buffer->size_class) {
        wf_buffer_release(heap, buffer);
        *buffer = take_block(heap, size_class, heap->promised_page);
    }
    buffer->count = elements->count;
    if (elements->count) memcpy(buffer->items, elements->items, (size_t)elements->count * heap->type->handle.size);
}

uint64_t wf_buffer_heap_capacity(const wf_buffer_heap *heap) {
    uint64_t total = 0;
    for (uint32_t page = 1; page < WF_BUFFER_PAGES; page++) total += heap->pages[page] ? page_capacity(heap, page) : 0;
    return total;
}

uint64_t wf_buffer_heap_used(const wf_buffer_heap *heap) {
    uint64_t total = 0;
    for (uint32_t page = 1; page < WF_BUFFER_PAGES; page++) total += heap->usage.used[page];
    return total;
}

static bool is_block(const wf_buffer_heap *heap, uint32_t page, uint64_t index, uint32_t size_class) {
    return page < WF_BUFFER_PAGES && size_class < WF_BUFFER_CLASSES &&
           index + wf_class_capacity(size_class) <= heap->usage.used[page];
}

bool wf_buffer_heap_holds(const wf_buffer_heap *heap, const weft_buffer_ *buffer) {
    if (!buffer->size_class) return !buffer->count;
    uintptr_t offset = (uintptr_t)buffer->items - (uintptr_t)heap->pages[buffer->page % WF_BUFFER_PAGES];
    return is_block(heap, buffer->page, offset / heap->type->handle.size, buffer->size_class) &&
           buffer->count <= wf_class_capacity(buffer->size_class);
}

uint64_t wf_buffer_heap_count_free(const wf_buffer_heap *heap) {
    uint64_t total = 0, most = wf_buffer_heap_used(heap);
    for (uint32_t size_class = 1; size_class < WF_BUFFER_CLASSES; size_class++)
        for (uint32_t at = heap->usage.free[size_class]; at; memcpy(&at, block_at(heap, at), sizeof at)) {
            total += wf_class_capacity(size_class);
            if (total > most || !is_block(heap, at >> WF_PAGE_ELEMENT_BITS, at & (LARGEST_BUFFER_PAGE - 1), size_class))
                return UINT64_MAX;
        }
    return total;
}

void wf_buffer_heap_free(wf_heap *memory, wf_buffer_heap *heap) {
    for (uint32_t page = 1; page < WF_BUFFER_PAGES; page++)
        if (heap->pages[page]) wf_free(memory, heap->pages[page], page_bytes(heap, page), page_align(heap));
    *heap = (wf_buffer_heap){.type = heap->type};
}
