/* The spawn cache: making and freeing its entries. */
#include "store/spawn_cache.h"

#include "store/edges.h"

enum { MOST_CACHED_SPAWNS = 1 << 16 };

static size_t cached_spawn_size(const weft_archetype *archetype) {
    return sizeof(wf_cached_spawn) + (archetype->column_count - 1u) * sizeof(struct wf_spawn_step);
}

bool wf_cached_spawn_complete(wf_store *store, const wf_cached_spawn *entry, weft_entity e) {
    const weft_archetype *archetype = entry->archetype;
    uint32_t row = archetype->count;
    for (size_t i = entry->given; i + 1 < archetype->column_count; i++) {
        const weft_column_ *column = entry->steps[i].column;
        wf_copy(wf_cell(column, row), column->type->default_value, column->size);
    }
    if (archetype->traits & WF_HAS_BITS) wf_rows_start_bits(archetype, row, 1);
    if (entry->edge == WF_NO_EDGE) return true;
    const weft_column_ *column = entry->steps[entry->edge].column;
    weft_entity target = wf_target_of(wf_cell(column, row));
    if (!wf_index_in_use(store, target) || target == e || wf_is_linked(&store->links, wf_slot(e)) ||
        !wf_links_reserve(store->env->heap, &store->links, 1, store->head->slot_count + 1))
        return false;
    wf_edge_link(store, column->type, e, target);
    return true;
}

static struct wf_spawn_step step_to(weft_column_ *column) {
    return (struct wf_spawn_step){column->key, column, column->size};
}

/* Also finds the columns that the values are for, and which of them is an edge. */
static bool may_be_cached(const weft_archetype *archetype, const weft_value *values, uint32_t count,
                          wf_column_set *given, uint16_t *edge) {
    *edge = WF_NO_EDGE;
    for (uint32_t i = 0; i < count; i++) {
        const wf_type *type = wf_type_of(values[i].type);
        const weft_column_ *column = wf_column_of(archetype, type);
        bool is_the_edge = type->traits & WF_ONE_EDGE && *edge == WF_NO_EDGE;
        if (type->traits & (is_the_edge ? WF_HOOKED : WF_FORBID_CACHED_VALUE)) return false;
        if (weft_bit_(given->words, (uint32_t)(column - weft_columns_(archetype)))) return false;
        wf_column_set_add(given, archetype, column);
        if (is_the_edge) *edge = (uint16_t)i;
    }
    return true;
}

/* This is only a shortcut, so having no memory for it is no error. */
void wf_spawn_cache_learn(wf_store *store, const weft_value *values, uint32_t count, weft_archetype *archetype) {
    wf_column_set given = {{0}};
    uint16_t edge;
    uint64_t hash = wf_spawn_cache_hash(values, count, NULL);
    if (archetype->traits & WF_FORBID_CACHED_SPAWN || wf_map_get(&store->spawn_cache, hash)) return;
    if (!may_be_cached(archetype, values, count, &given, &edge)) return;
    if (store->spawn_cache.count == MOST_CACHED_SPAWNS) wf_spawn_cache_free(store);
    if (!wf_map_room(store->env->heap, &store->spawn_cache)) return;
    wf_cached_spawn *entry = wf_alloc(store->env->heap, cached_spawn_size(archetype), WF_ALIGN);
    if (!entry) return;
    entry->hash = hash;
    entry->next = archetype->info->cached_spawns;
    archetype->info->cached_spawns = entry;
    entry->archetype = archetype;
    entry->given = count;
    entry->tag = count && !values[count - 1].type->size ? wf_type_of(values[count - 1].type) : NULL;
    entry->complete =
        count + 1 == archetype->column_count && !(archetype->traits & (WF_HAS_BITS | (WF_KEPT & ~WF_SPARSE)));
    entry->edge = edge;
    for (uint32_t i = 0; i < count; i++) {
        entry->steps[i] = step_to(wf_column_of(archetype, wf_type_of(values[i].type)));
        entry->staged_size += (uint32_t)wf_round_up(values[i].type->size, WF_PLAIN_ALIGN);
    }
    if (archetype->traits & WF_OVERALIGNED) entry->staged_size = UINT32_MAX;
    for (uint32_t i = 1, rest = count; rest + 1 < archetype->column_count; i++)
        if (!weft_bit_(given.words, i)) entry->steps[rest++] = step_to(weft_columns_(archetype) + i);
    wf_map_put(&store->spawn_cache, hash, wf_from_pointer(entry));
}

void wf_spawn_cache_cut(wf_store *store, weft_archetype *archetype) {
    while (archetype->info->cached_spawns) {
        wf_cached_spawn *entry = archetype->info->cached_spawns;
        archetype->info->cached_spawns = entry->next;
        wf_map_remove(&store->spawn_cache, entry->hash, wf_from_pointer(entry));
        wf_free(store->env->heap, entry, cached_spawn_size(archetype), WF_ALIGN);
        store->last_spawn = store->repeated_spawn = NULL;
        store->spawns_forgotten++;
    }
}

void wf_spawn_cache_free(wf_store *store) {
    for (uint32_t i = 0; i < store->all.count; i++) wf_spawn_cache_cut(store, store->all.items[i]);
    wf_map_free(store->env->heap, &store->spawn_cache);
    store->spawns_forgotten++;
}
