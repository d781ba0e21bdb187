/* The copier: every value is made first, with the IDs that the copies are about to get, and then they are spawned as
 * one group. */
#include "mutate/copier.h"

static size_t spawn_rows_size(const wf_copier *copier) { return wf_bytes(copier->group.count, sizeof(wf_spawn_row)); }

weft_result wf_copier_begin(wf_copier *copier, uint32_t count, weft_entity first) {
    wf_store *store = copier->world->store;
    uint32_t given = first == WF_FIRST_PART ? count : first != WEFT_NONE;
    WF_TRY(wf_index_reserve(store, copier->call, count - given));
    wf_spawn_row *rows = wf_alloc(copier->heap, wf_bytes(count, sizeof *rows), WF_ALIGN);
    if (count && !rows) return wf_no_memory(store->env, copier->call);
    for (uint32_t i = 0; i < count; i++) {
        rows[i].staged = i < given;
        rows[i].entity = i < given ? first + i : wf_index_peek(store, i - given);
    }
    copier->group = (wf_group){.rows = rows, .count = count, .exact = true};
    return WEFT_OK;
}

void *wf_copier_room(wf_copier *copier, const wf_type *type) {
    if (!wf_vec_room(copier->heap, &copier->values) || !wf_vec_room(copier->heap, &copier->enabled)) return NULL;
    return wf_arena_take(copier->heap, &copier->arena, WF_MAX(type->value_size, 1), type->value_align);
}

void wf_copier_add(wf_copier *copier, const wf_type *type, void *value, bool on) {
    wf_vec_put(&copier->values, (weft_value){&type->handle, value});
    wf_vec_put(&copier->enabled, on);
    copier->group.rows[copier->current].count++;
}

static bool redirect_element(void *element, void *ctx) {
    const wf_copier *copier = ctx;
    uint32_t number = copier->number_of(copier->source, wf_target_of(element));
    if (number == WF_NOT_COPIED && copier->keeps_outsiders) return true;
    weft_entity e = number == WF_NOT_COPIED ? WEFT_NONE : copier->group.rows[number].entity;
    memcpy(element, &e, sizeof e);
    return true;
}

static bool copy_elements(wf_copier *copier, const wf_type *type, weft_buffer_ *buffer) {
    size_t size = (size_t)buffer->count * type->handle.size;
    void *items = wf_arena_take(copier->heap, &copier->arena, size, 1);
    if (items) *buffer = wf_buffer_view(memcpy(items, buffer->items, size), buffer->count);
    return items != NULL;
}

bool wf_copier_redirect(wf_copier *copier, const wf_type *type, void *value) {
    return (!wf_is_buffer(type) || copy_elements(copier, type, value)) &&
           wf_values_visit(type, WEFT_SCALAR_ENTITY, value, 1, redirect_element, copier);
}

static weft_result add_duplicate(wf_copier *copier, const wf_type *type, const void *original, bool on, void **value) {
    const wf_env *env = &copier->world->env;
    *value = wf_copier_room(copier, type);
    if (!*value) return wf_no_memory(env, copier->call);
    if (!wf_values_copy(env, type, *value, original, 1)) return wf_copy_failed(env, copier->call, type);
    wf_copier_add(copier, type, *value, on);
    return WEFT_OK;
}

weft_result wf_copier_duplicate(wf_copier *copier, const wf_type *type, const void *original, bool on) {
    const wf_env *env = &copier->world->env;
    void *value;
    /* What one machine alone holds must not decide whether there is a copy. */
    if (!wf_can_duplicate(type))
        return type->traits & WF_LOCAL ? WEFT_OK : wf_cannot_duplicate(env, copier->call, type);
    WF_TRY(add_duplicate(copier, type, original, on, &value));
    return wf_copier_redirect(copier, type, value) ? WEFT_OK : wf_no_memory(env, copier->call);
}

uint32_t wf_copier_find(const wf_copier *copier, const wf_type *type) {
    uint32_t first = copier->values.count - copier->group.rows[copier->current].count;
    for (uint32_t i = first; i < copier->values.count; i++)
        if (copier->values.items[i].type == &type->handle) return i;
    return WF_NOT_COPIED;
}

weft_result wf_copier_supply(wf_copier *copier, const wf_type *type) {
    void *value;
    if (!type || wf_copier_find(copier, type) != WF_NOT_COPIED) return WEFT_OK;
    return add_duplicate(copier, type, type->default_value, wf_starts_on(type), &value);
}

/* The lists move while they grow, so the rows are pointed at them last. */
void wf_copier_finish(wf_copier *copier) {
    uint32_t first = 0;
    for (uint32_t i = 0; i < copier->group.count; i++) {
        wf_spawn_row *row = &copier->group.rows[i];
        if (row->values || !row->count) continue;
        row->values = copier->values.items + first;
        row->enabled = copier->enabled.items + first;
        first += row->count;
    }
}

weft_result wf_copier_spawn(wf_copier *copier) {
    wf_copier_finish(copier);
    return wf_spawn_group(copier->world, copier->call, &copier->group);
}

void wf_copier_drop(wf_copier *copier) {
    const wf_env *env = &copier->world->env;
    wf_copier_finish(copier);
    for (uint32_t i = 0; i < copier->group.count; i++) {
        const wf_spawn_row *row = &copier->group.rows[i];
        for (uint32_t j = 0; j + (i ? 0 : copier->borrowed) < row->count; j++)
            wf_values_drop(env, wf_type_of(row->values[j].type), (void *)(uintptr_t)row->values[j].data, 1);
    }
}

void wf_copier_free(wf_copier *copier) {
    wf_free(copier->heap, copier->group.rows, spawn_rows_size(copier), WF_ALIGN);
    wf_vec_free(copier->heap, &copier->values);
    wf_vec_free(copier->heap, &copier->enabled);
    wf_arena_free(copier->heap, &copier->arena);
}
