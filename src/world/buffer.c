/* Reading a buffer past the inline path, and the changes to one that show at once. */
#include "stage/jobs.h"
#include "store/buffers.h"

/* An entity's buffer, for one call. */
typedef struct found_buffer {
    const char *call;
    weft_entity entity;
    wf_type *type;
    weft_column_ *column; /* NULL, as is `buffer`, if the entity is dead or lacks it */
    weft_buffer_ *buffer;
} found_buffer;

static weft_result find_buffer(const weft_world *w, const weft_type *handle, bool writes, found_buffer *found) {
    WF_TRY(wf_resolve(w, found->call, handle, WF_COMPONENTS, &found->type));
    if (!wf_is_buffer(found->type)) return wf_not_a_buffer(&w->env, found->call, found->type);
    WF_TRY(writes ? wf_require_write(w, found->call, found->type) : wf_require_read(w, found->call, found->type));
    uint32_t row;
    const weft_archetype *archetype = wf_index_find(w->store, found->entity, &row);
    found->column = archetype ? wf_column_of(archetype, found->type) : NULL;
    if (!found->column) return WEFT_OK;
    if (writes) WF_TRY(wf_require_rows(w, found->call, found->type, archetype, row, 1));
    if (writes && wf_job_of(w) && !wf_may_be_declared(w) && !wf_job_owns(wf_job_of(w), archetype, row))
        return wf_fail(&w->env, WEFT_ERROR_STATE, found->entity,
                       "%s: entity " WF_ID " is not among this job's rows; change its %s with weft_buffer_set",
                       found->call, found->entity, found->type->handle.name);
    found->buffer = wf_cell(found->column, row);
    return WEFT_OK;
}

/* As with get, a type that is not registered is one that the entity lacks. */
weft_buffer_ *weft_buffer_slow_(const weft_world *w, weft_entity e, const weft_type *type) {
    found_buffer found = {"weft_buffer", .entity = e};
    if (!w || (type && type->name && !wf_types_find(&w->store->types, type))) return NULL;
    return find_buffer(w, type, false, &found) ? NULL : found.buffer;
}

static weft_result mark_buffer(const weft_world *w, const found_buffer *found) {
    WEFT_STORE_(found->column->stamp, w->head.tick);
    return WEFT_OK;
}

weft_buffer_ *weft_buffer_mut_slow_(weft_world *w, weft_entity e, const weft_type *type) {
    found_buffer found = {"weft_buffer_mut", .entity = e};
    if (wf_require(w, found.call, WF_FORBID_WRITING) || find_buffer(w, type, true, &found) || !found.buffer)
        return NULL;
    mark_buffer(w, &found);
    return found.buffer;
}

static weft_result require_buffer(weft_world *w, const weft_type *handle, found_buffer *found) {
    const char *call = found->call;
    weft_entity e = found->entity;
    WF_TRY(wf_require(w, call, WF_FORBID_WRITING));
    WF_TRY(find_buffer(w, handle, true, found));
    if (found->buffer) return WEFT_OK;
    if (!wf_in_use(w, e) && !wf_is_provisional(w, e)) return wf_dead_entity(w, call, e);
    if (!wf_is_staging(w)) return wf_lacks_type(w, call, e, found->type);
    return wf_fail(&w->env, WEFT_ERROR_MISSING, e,
                   "%s: entity " WF_ID " has no %s, or its add or spawn is still staged; use weft_buffer_set, which is "
                   "staged too",
                   call, e, found->type->handle.name);
}

/* A buffer that is full grows to at least twice its size. */
static weft_result make_room_for_items(weft_world *w, const found_buffer *found, size_t total) {
    uint32_t capacity = wf_class_capacity(found->buffer->size_class);
    if (total <= capacity) return WEFT_OK;
    if (total > WEFT_MAX_BUFFER_ELEMENTS) return wf_buffer_too_long(&w->env, found->call, found->entity, found->type);
    uint32_t size_class =
        wf_class_for(found->type, WF_MAX((uint32_t)total, WF_MIN(2 * capacity, WEFT_MAX_BUFFER_ELEMENTS)));
    wf_lock_take(&w->store->buffers.lock);
    bool grown = wf_buffer_grow(w->env.heap, wf_buffer_heap_of(w->store, found->type), found->buffer, size_class);
    wf_lock_release(&w->store->buffers.lock);
    return grown ? WEFT_OK : wf_no_memory(&w->env, found->call);
}

static unsigned char *item_at(const found_buffer *found, size_t index) {
    return found->buffer->items + index * found->type->handle.size;
}

/* The item is ready to be stored, and is not in the buffer if that is full. */
static weft_result append_item(weft_world *w, const found_buffer *found, const void *item) {
    WF_TRY(make_room_for_items(w, found, (size_t)found->buffer->count + 1));
    wf_copy(item_at(found, found->buffer->count++), item, found->type->handle.size);
    return mark_buffer(w, found);
}

static bool is_real_id(void *element, void *w) { return !wf_is_provisional(w, wf_target_of(element)); }

/* The merge replaces provisional IDs only in what a job has logged. */
static weft_result check_pushed_ids(weft_world *w, const found_buffer *found, const void *item) {
    if (wf_structs_visit(found->type, WEFT_SCALAR_ENTITY, (void *)(uintptr_t)item, 1, is_real_id, w)) return WEFT_OK;
    return wf_fail(&w->env, WEFT_ERROR_STATE, found->entity,
                   "%s: this %s names an entity that the job has spawned, whose real ID is not chosen yet; use "
                   "weft_buffer_set, which waits for it",
                   found->call, found->type->handle.name);
}

weft_result weft_buffer_push_raw(weft_world *w, weft_entity e, const weft_type *handle, const void *item) {
    found_buffer found = {"weft_buffer_push", .entity = e};
    WF_TRY(require_buffer(w, handle, &found));
    const wf_type *type = found.type;
    size_t size = type->handle.size;
    if (!item) return append_item(w, &found, type->info.defaults);
    if (w->detached && w->provisional_count) WF_TRY(check_pushed_ids(w, &found, item));
    bool is_its_own = (uintptr_t)item - (uintptr_t)found.buffer->items < found.buffer->count * size;
    if (!is_its_own && !(type->traits & WF_HAS_STRINGS)) return append_item(w, &found, item);
    void *copy = wf_resize(w->env.scratch, NULL, 0, size, WF_ALIGN);
    if (!copy) return wf_no_memory(&w->env, found.call);
    weft_result result = wf_structs_intern(&w->env, &w->store->types, found.call, type, memcpy(copy, item, size), 1);
    if (!result) result = append_item(w, &found, copy);
    wf_free(w->env.scratch, copy, size, WF_ALIGN);
    return result;
}

weft_result weft_buffer_erase_raw(weft_world *w, weft_entity e, const weft_type *handle, size_t first, size_t count) {
    found_buffer found = {"weft_buffer_erase", .entity = e};
    WF_TRY(require_buffer(w, handle, &found));
    uint32_t length = found.buffer->count;
    if (first > length || count > length - first)
        return wf_fail(&w->env, WEFT_ERROR_ARGUMENT, e,
                       "%s: the %s of entity " WF_ID " has %" PRIu32 " elements, and %" PRIu64 " from index %" PRIu64
                       " go past its end; erase fewer",
                       found.call, found.type->handle.name, e, length, (uint64_t)count, (uint64_t)first);
    size_t after = length - first - count;
    if (after) memmove(item_at(&found, first), item_at(&found, first + count), after * found.type->handle.size);
    found.buffer->count -= (uint32_t)count;
    return mark_buffer(w, &found);
}

weft_result weft_buffer_resize_raw(weft_world *w, weft_entity e, const weft_type *handle, size_t count) {
    found_buffer found = {"weft_buffer_resize", .entity = e};
    WF_TRY(require_buffer(w, handle, &found));
    WF_TRY(make_room_for_items(w, &found, count));
    uint32_t length = found.buffer->count;
    if (count > length)
        wf_bytes_repeat(item_at(&found, length), found.type->info.defaults, found.type->handle.size, count - length);
    found.buffer->count = (uint32_t)count;
    return mark_buffer(w, &found);
}
