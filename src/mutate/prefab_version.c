/* One version of a prefab: its parts, what it leaves out, and its memory. */
#include "mutate/prefab.h"

void *wf_prefab_take(weft_prefab_draft *draft, size_t size) {
    wf_copier *parts = &draft->prefab->draft->parts;
    return wf_arena_take(parts->heap, &parts->arena, size, WF_ALIGN);
}

const char *wf_prefab_text(weft_prefab_draft *draft, const char *text) {
    char *copy = wf_prefab_take(draft, strlen(text) + 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

const void *wf_part_value(const weft_prefab *prefab, uint32_t part, const weft_type *type) {
    const wf_type *wanted = wf_types_find(&prefab->world->store->types, type);
    const wf_spawn_row *row = &prefab->version->parts.group.rows[part];
    for (uint32_t i = 0; i < row->count; i++)
        if (wf_spawn_row_type(row, i) == wanted) return row->values[i].data;
    return NULL;
}

const char *wf_part_label(const weft_prefab *prefab, uint32_t part) {
    if (prefab->version->labels) return prefab->version->labels[part];
    const weft_name *name = wf_part_value(prefab, part, WEFT_TYPE(weft_name));
    return name ? name->text : NULL;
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
    weft_buffer_ structs = wf_structs_of(type, value);
    return wf_structs_intern(&w->env, &w->store->types, call, type, structs.items, structs.count);
}

/* No spawn could place a part that has more types than an archetype holds. */
static weft_result check_part_fits(const weft_prefab_draft *draft, uint32_t number) {
    const wf_prefab_version *version = draft->prefab->draft;
    const wf_spawn_row *row = &version->parts.group.rows[number];
    wf_signature signature;
    wf_signature_clear(&signature);
    for (uint32_t i = 0; i < row->count && !signature.overflow; i++) {
        const wf_type *type = wf_spawn_row_type(row, i);
        wf_signature_insert(&signature, type, wf_is_dense(type) ? wf_spawn_row_target(row, i) : WEFT_NONE);
    }
    if (!signature.overflow) return WEFT_OK;
    const char *label = version->labels ? version->labels[number] : NULL;
    return wf_refuse(&draft->world->env, WEFT_ERROR_LIMIT,
                     "%s: %s%.100s%s has more than %d types, counting each dense edge as one; remove some, or make "
                     "the relationship sparse",
                     version->parts.call, label ? "entity \"" : "",
                     label    ? label
                     : number ? "a part"
                              : "the root",
                     label ? "\"" : "", WEFT_MAX_ENTITY_TYPES);
}

weft_result wf_prefab_finish(weft_prefab_draft *draft) {
    wf_copier *parts = &draft->prefab->draft->parts;
    wf_copier_finish(parts);
    for (wf_spawn_row *row = parts->group.rows; row != parts->group.rows + parts->group.count; row++) {
        remove_passing_state(row);
        WF_TRY(check_part_fits(draft, (uint32_t)(row - parts->group.rows)));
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
