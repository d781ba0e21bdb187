/* One version of a prefab: what it leaves out, and its memory. */
#include "mutate/prefab.h"

void *wf_prefab_take(weft_prefab_draft *draft, size_t size) {
    wf_copier *parts = &draft->prefab->draft->parts;
    return wf_arena_take(parts->heap, &parts->arena, size, WF_ALIGN);
}

const char *wf_prefab_text(weft_prefab_draft *draft, const char *text) {
    char *copy = wf_prefab_take(draft, strlen(text) + 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

/* A state's mark that is on says that the state gave the entity what the mark needs, and would have taken it back. */
static bool is_effect_of_state(const wf_spawn_row *row, const wf_type *type) {
    for (uint32_t i = 0; i < row->count; i++)
        if (wf_spawn_row_type(row, i)->is_of_states && row->enabled[i] && wf_needs(wf_spawn_row_type(row, i), type))
            return true;
    return false;
}

/* What is taken out is a tag or a key, and so has nothing to drop. */
static void remove_passing_state(wf_spawn_row *row) {
    bool *enabled = (bool *)(uintptr_t)row->enabled;
    for (uint32_t i = 0; i < row->count; i++) {
        const wf_type *type = wf_spawn_row_type(row, i);
        if (type->traits & WF_BUILT_IN && !type->handle.size && is_effect_of_state(row, type))
            row->values[i].data = NULL;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < row->count; i++) {
        const wf_type *type = wf_spawn_row_type(row, i);
        if (!row->values[i].data || type->is_of_states || type->traits & WF_UNIQUE) continue;
        row->values[kept] = row->values[i];
        enabled[kept++] = enabled[i];
    }
    row->count = kept;
}

/* A string that was written through a pointer is the program's own, and may not last as long as the prefab. */
static weft_result keep_value(weft_world *w, const char *call, const wf_type *type, void *value) {
    if (!wf_can_duplicate(type) && !(type->traits & WF_LOCAL)) return wf_cannot_duplicate(&w->env, call, type);
    if (!wf_is_buffer(type)) return wf_structs_intern(&w->env, &w->store->types, call, type, value, 1);
    const weft_buffer_ *buffer = value;
    return wf_structs_intern(&w->env, &w->store->types, call, type, buffer->items, buffer->count);
}

weft_result wf_prefab_finish(weft_prefab_draft *draft) {
    wf_copier *parts = &draft->prefab->draft->parts;
    wf_copier_finish(parts);
    for (wf_spawn_row *row = parts->group.rows; row != parts->group.rows + parts->group.count; row++) {
        remove_passing_state(row);
        for (uint32_t i = 0; i < row->count; i++)
            WF_TRY(keep_value(draft->world, parts->call, wf_spawn_row_type(row, i),
                              (void *)(uintptr_t)row->values[i].data));
    }
    if (!wf_prefab_cache_init(&draft->prefab->draft->cache, parts))
        return wf_no_memory(&draft->world->env, parts->call);
    draft->is_filled = true;
    return WEFT_OK;
}

void wf_prefabs_free_retired(weft_world *w) {
    wf_prefabs *prefabs = &w->mutations->prefabs;
    while (prefabs->retired) {
        wf_prefab_version *version = prefabs->retired;
        bool was_dropped = version->is_dropped;
        version->is_dropped = true;
        if (!was_dropped) wf_copier_drop(&version->parts);
        prefabs->retired = version->next_retired;
        wf_copier_free(&version->parts);
        wf_delete(w->env.heap, version);
    }
}

void wf_prefabs_mark_strings(weft_world *w) {
    const wf_prefabs *prefabs = &w->mutations->prefabs;
    for (uint32_t p = 0; p < prefabs->by_name.count; p++) {
        const wf_group *parts = &prefabs->all.items[p]->version->parts.group;
        for (const wf_spawn_row *row = parts->rows; row != parts->rows + parts->count; row++)
            for (uint32_t i = 0; i < row->count; i++)
                wf_values_mark_strings(&w->store->strings, wf_spawn_row_type(row, i), row->values[i].data, 1);
    }
}
