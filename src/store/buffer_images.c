/* Buffers in images. A checkpoint copies a type's pages whole, if any of its buffers may have changed. */
#include "store/buffers.h"
#include "store/tables.h"

/* NULL where the image is older than the type. */
static wf_saved_buffers *saved_buffers(const wf_image *image, const wf_type *type) {
    return type->buffer_index < image->buffers.count ? &image->buffers.items[type->buffer_index] : NULL;
}

static size_t used_bytes(const wf_buffer_heap *heap, const wf_type *type, uint32_t page) {
    return (size_t)heap->usage.used[page] * type->handle.size;
}

/* ---- Loads ---- */

/* The value points at elements that the load has unpacked, and is made to own a copy of them. */
bool wf_buffers_load(const wf_store *store, wf_image *image, const wf_values *value, wf_pool *pool) {
    (void)pool;
    weft_buffer_ *buffer = (weft_buffer_ *)(uintptr_t)value->data;
    if (!buffer->count) return true;
    if (!wf_vec_cover(store->env->heap, &image->buffers, store->buffers.heaps.count)) return false;
    wf_saved_buffers *saved = saved_buffers(image, value->type);
    saved->heap.type = value->type;
    saved->owns_pages = true;
    return wf_buffer_grow(store->env->heap, &saved->heap, buffer, wf_class_for(value->type, buffer->count));
}

void wf_buffers_install(wf_transfer *t) {
    WF_EACH_BUFFER_HEAP(heap, t->store) {
        wf_saved_buffers *saved = saved_buffers(t->image, heap->type);
        if (saved && saved->owns_pages) WF_SWAP(wf_buffer_heap, *heap, saved->heap);
        heap->stamp = t->store->head->tick;
    }
}

/* ---- Checkpoints ---- */

static bool may_differ(const wf_transfer *t, const wf_buffer_heap *heap) {
    const wf_type *type = heap->type;
    if (!t->since || heap->stamp > t->since) return true;
    const wf_archetypes *bucket = wf_bucket(t->store, wf_column_id_hash(type, WEFT_NONE));
    for (uint32_t i = 0; i < bucket->count; i++) {
        const weft_column_ *column = wf_column_of(bucket->items[i], type);
        if (column && WF_MAX(column->stamp, bucket->items[i]->stamp) > t->since) return true;
    }
    return false;
}

weft_result wf_buffers_reserve_save(wf_transfer *t) {
    const wf_env *env = t->store->env;
    if (!wf_vec_cover(env->heap, &t->image->buffers, t->store->buffers.heaps.count)) return wf_no_memory(env, t->call);
    WF_EACH_BUFFER_HEAP(heap, t->store) {
        wf_saved_buffers *saved = saved_buffers(t->image, heap->type);
        size_t size = (size_t)wf_buffer_heap_used(heap) * heap->type->handle.size;
        if (size <= saved->capacity) continue;
        if (saved->capacity) size += size / 2;
        void *bytes = wf_resize(env->heap, saved->bytes, saved->capacity, size, WF_CACHE_LINE);
        if (!bytes) return wf_no_memory(env, t->call);
        saved->bytes = bytes;
        saved->capacity = size;
    }
    return WEFT_OK;
}

void wf_buffers_save(wf_transfer *t) {
    WF_EACH_BUFFER_HEAP(heap, t->store) {
        if (!may_differ(t, heap)) continue;
        wf_saved_buffers *saved = saved_buffers(t->image, heap->type);
        saved->heap = *heap;
        size_t done = 0;
        for (uint32_t page = 1; page < WF_BUFFER_PAGES; page++) {
            size_t size = used_bytes(heap, heap->type, page);
            if (size) memcpy(saved->bytes + done, heap->pages[page], size);
            done += size;
        }
    }
}

typedef void saved_buffer_fn(weft_buffer_ *buffer, size_t offset, void *ctx);

/* Calls `visit` with each of an image's buffers of a type that has a block, and how far into its page that is. */
static void visit_saved(const wf_image *image, const wf_type *type, saved_buffer_fn *visit, void *ctx) {
    const wf_buffer_heap *heap = &saved_buffers(image, type)->heap;
    for (uint32_t t = 0; t < image->tables.count; t++) {
        const wf_table *table = &image->tables.items[t];
        for (uint32_t i = 1; i < table->column_count; i++)
            for (uint32_t row = 0; table->columns[i].type == type && row < table->count; row++) {
                weft_buffer_ *buffer = wf_cell(&table->columns[i], row);
                if (buffer->size_class)
                    visit(buffer, (uintptr_t)buffer->items - (uintptr_t)heap->pages[buffer->page], ctx);
            }
    }
}

static void point_into(weft_buffer_ *buffer, size_t offset, void *heap) {
    buffer->items = ((const wf_buffer_heap *)heap)->pages[buffer->page] + offset;
}

/* After a compaction or a load the store has other pages than those that the image's tables point into. */
weft_result wf_buffers_reserve_restore(wf_transfer *t) {
    WF_EACH_BUFFER_HEAP(heap, t->store) {
        wf_saved_buffers *saved = saved_buffers(t->image, heap->type);
        bool moved = false;
        for (uint32_t page = 1; saved && page < WF_BUFFER_PAGES; page++) {
            if (!saved->heap.usage.used[page]) continue;
            if (!wf_buffer_heap_open(t->store->env->heap, heap, page)) return wf_no_memory(t->store->env, t->call);
            moved |= (uintptr_t)saved->heap.pages[page] != (uintptr_t)heap->pages[page];
        }
        if (!moved) continue;
        visit_saved(t->image, heap->type, point_into, heap);
        memcpy(saved->heap.pages, heap->pages, sizeof heap->pages);
    }
    return WEFT_OK;
}

void wf_buffers_restore(wf_transfer *t) {
    WF_EACH_BUFFER_HEAP(heap, t->store) {
        if (!may_differ(t, heap)) continue;
        const wf_saved_buffers *saved = saved_buffers(t->image, heap->type);
        heap->usage = saved ? saved->heap.usage : (wf_buffer_usage){0};
        heap->promised = 0;
        size_t done = 0;
        for (uint32_t page = 1; saved && page < WF_BUFFER_PAGES; page++) {
            size_t size = used_bytes(heap, heap->type, page);
            if (size) memcpy(heap->pages[page], saved->bytes + done, size);
            done += size;
        }
        heap->stamp = t->store->head->tick;
    }
}

typedef struct marking {
    wf_strings *strings;
    const wf_type *type;
    const unsigned char *pages[WF_BUFFER_PAGES];
} marking;

static void mark_saved_buffer(weft_buffer_ *buffer, size_t offset, void *ctx) {
    const marking *m = ctx;
    wf_structs_mark_strings(m->strings, m->type, m->pages[buffer->page] + offset, buffer->count);
}

void wf_buffers_mark_image(wf_store *store, const wf_image *image) {
    WF_EACH_BUFFER_HEAP(heap, store) {
        const wf_saved_buffers *saved = saved_buffers(image, heap->type);
        if (!saved || !saved->bytes || !(heap->type->traits & WF_HAS_STRINGS)) continue;
        marking m = {&store->strings, heap->type, {saved->bytes}};
        for (uint32_t page = 1; page < WF_BUFFER_PAGES; page++)
            m.pages[page] = m.pages[page - 1] + used_bytes(&saved->heap, heap->type, page - 1);
        visit_saved(image, heap->type, mark_saved_buffer, &m);
    }
}

void wf_buffers_free_image(const wf_store *store, wf_image *image) {
    for (uint32_t i = 0; i < image->buffers.count; i++) {
        wf_saved_buffers *saved = &image->buffers.items[i];
        if (saved->owns_pages) wf_buffer_heap_free(store->env->heap, &saved->heap);
        wf_free(store->env->heap, saved->bytes, saved->capacity, WF_CACHE_LINE);
    }
    wf_vec_free(store->env->heap, &image->buffers);
}
