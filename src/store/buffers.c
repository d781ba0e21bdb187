/* Buffers, as a kind of state. The tables hash, visit and copy their columns as they do any other. */
#include "store/buffers.h"

/* A compaction packs a heap whose pages are this many times what its buffers need. */
enum { SPARSE_BUFFER_HEAP = 2 };

/* Stops a plan's count short of overflowing, at more than any page holds. */
#define TOO_MANY_ELEMENTS (UINT32_MAX / 2)

static weft_result admit_buffer(const wf_store *store, wf_plan *plan, const wf_type *type, weft_entity e,
                                const void *value) {
    (void)e;
    plan->values += wf_class_capacity(wf_class_for(type, ((const weft_buffer_ *)value)->count));
    return wf_plan_count(store, plan, type) < TOO_MANY_ELEMENTS ? WEFT_OK : wf_no_memory(store->env, plan->call);
}

static bool make_room_for_buffers(wf_store *store, const wf_plan *plan, const wf_type *type) {
    return wf_buffer_heap_promise(store->env->heap, wf_buffer_heap_of(store, type), wf_plan_count(store, plan, type));
}

static void put_buffer(wf_store *store, const weft_archetype *archetype, uint32_t row, const wf_type *type,
                       const void *value, bool fresh) {
    weft_column_ *column = wf_column_of(archetype, type);
    weft_buffer_ *buffer = wf_cell(column, row);
    if (fresh) *buffer = wf_empty_buffer;
    wf_buffer_assign(wf_buffer_heap_of(store, type), buffer, value);
    column->stamp = store->head->tick;
}

static void release_cell(wf_store *store, const weft_column_ *column, uint32_t row) {
    wf_buffer_heap *heap = wf_buffer_heap_of(store, column->type);
    wf_buffer_release(heap, wf_cell(column, row));
    heap->stamp = store->head->tick;
}

static void remove_buffer(wf_store *store, const weft_archetype *archetype, uint32_t row, wf_column_id lost) {
    const weft_column_ *column = wf_column_of(archetype, lost.type);
    if (column) release_cell(store, column, row);
}

/* A drop hook of the same row may still read the buffer, and finds it empty. */
static void remove_buffers(wf_store *store, const weft_archetype *archetype, uint32_t row) {
    WF_EACH_FILLED_COLUMN(column, archetype)
        if (wf_is_buffer(column->type)) release_cell(store, column, row);
}

typedef bool buffer_fn(wf_buffer_heap *heap, weft_buffer_ *buffer, void *ctx);

/* Stops at the first buffer for which `visit` gives false, and returns its entity. */
static weft_entity visit_buffers(const wf_store *store, wf_buffer_heap *heap, buffer_fn *visit, void *ctx) {
    const wf_archetypes *bucket = wf_bucket(store, wf_column_id_hash(heap->type, WEFT_NONE));
    for (uint32_t i = 0; i < bucket->count; i++) {
        const weft_column_ *column = wf_column_of(bucket->items[i], heap->type);
        for (uint32_t row = 0; column && row < bucket->items[i]->count; row++)
            if (!visit(heap, wf_cell(column, row), ctx)) return wf_entities(bucket->items[i])[row];
    }
    return WEFT_NONE;
}

static bool count_if_sound(wf_buffer_heap *heap, weft_buffer_ *buffer, void *total) {
    if (!wf_buffer_heap_holds(heap, buffer)) return false;
    *(uint64_t *)total += wf_class_capacity(buffer->size_class);
    return true;
}

static weft_result check_buffers(const wf_store *store, const char *call) {
    WF_EACH_BUFFER_HEAP(heap, store) {
        uint64_t held = 0;
        weft_entity culprit = visit_buffers(store, heap, count_if_sound, &held);
        if (culprit) return wf_damaged(store, call, culprit, "a buffer is outside its memory");
        if (wf_buffer_heap_count_free(heap) != wf_buffer_heap_used(heap) - held)
            return wf_fail(store->env, WEFT_ERROR_STATE, WEFT_NONE,
                           "%s: the memory of the %s buffers is damaged; look for a write past the end of one, or "
                           "through a pointer from before it changed size",
                           call, heap->type->handle.name);
    }
    return WEFT_OK;
}

static bool count_needed(wf_buffer_heap *heap, weft_buffer_ *buffer, void *total) {
    *(uint64_t *)total += wf_class_capacity(wf_class_for(heap->type, buffer->count));
    return true;
}

static bool move_buffer(wf_buffer_heap *heap, weft_buffer_ *buffer, void *packed) {
    (void)heap;
    weft_buffer_ elements = *buffer;
    *buffer = wf_empty_buffer;
    wf_buffer_assign(packed, buffer, &elements);
    return true;
}

/* Moves the buffers into one page, in the order of their rows, unless memory is short or little would be gained. */
static void pack_buffers(wf_store *store, wf_buffer_heap *heap) {
    uint64_t needed = 0;
    visit_buffers(store, heap, count_needed, &needed);
    uint64_t capacity = wf_buffer_heap_capacity(heap);
    bool is_worth_it = wf_buffer_heap_used(heap) > needed + needed / 4 || capacity > SPARSE_BUFFER_HEAP * needed;
    wf_buffer_heap packed = {.type = heap->type};
    if (!is_worth_it || needed >= TOO_MANY_ELEMENTS ||
        !wf_buffer_heap_promise(store->env->heap, &packed, (uint32_t)needed))
        return;
    if (wf_buffer_heap_capacity(&packed) < capacity || wf_buffer_heap_used(heap) > needed) {
        visit_buffers(store, heap, move_buffer, &packed);
        WF_SWAP(wf_buffer_heap, *heap, packed);
        store->buffers.packed_stamp = store->head->tick;
    }
    wf_buffer_heap_free(store->env->heap, &packed);
}

static void shrink_buffers(wf_store *store) { WF_EACH_BUFFER_HEAP(heap, store) pack_buffers(store, heap); }

static void clear_buffers(wf_store *store) {
    WF_EACH_BUFFER_HEAP(heap, store) {
        heap->usage = (wf_buffer_usage){0};
        heap->promised = 0;
        heap->stamp = store->head->tick;
    }
}

static void free_buffers(wf_store *store) {
    WF_EACH_BUFFER_HEAP(heap, store) wf_buffer_heap_free(store->env->heap, heap);
    wf_vec_free(store->env->heap, &store->buffers.heaps);
}

const wf_kind wf_buffers = {
    .keeps = wf_is_buffer,
    .admit = admit_buffer,
    .make_room = make_room_for_buffers,
    .put = put_buffer,
    .remove_all = remove_buffers,
    .remove = remove_buffer,
    .load = wf_buffers_load,
    .check = check_buffers,
    .mark_image_strings = wf_buffers_mark_image,
    .reserve = {[WF_SAVE] = wf_buffers_reserve_save, [WF_RESTORE] = wf_buffers_reserve_restore},
    .copy = {[WF_SAVE] = wf_buffers_save, [WF_RESTORE] = wf_buffers_restore, [WF_INSTALL] = wf_buffers_install},
    .clear = clear_buffers,
    .shrink = shrink_buffers,
    .free = free_buffers,
    .free_image = wf_buffers_free_image,
};
