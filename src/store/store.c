/* The store as a whole, and the pools of values that are in no column. */
#include "store/edges.h"

static size_t pool_bytes(const wf_type *type, size_t capacity) {
    return wf_bytes(capacity, WF_MAX(type->handle.size, 1));
}
static size_t pool_align(const wf_type *type) { return WF_MAX(type->handle.align, WF_ALIGN); }

bool wf_pool_reserve(wf_heap *heap, wf_pool *pool, const wf_type *type, size_t total) {
    if (wf_is_relationship(type) && !wf_vec_reserve(heap, &pool->owners, total)) return false;
    if (total <= pool->capacity) return true;
    if (total > UINT32_MAX / 2) return false;
    size_t capacity = WF_MAX(total, 2 * (size_t)pool->capacity);
    void *data =
        wf_resize(heap, pool->data, pool_bytes(type, pool->capacity), pool_bytes(type, capacity), pool_align(type));
    if (!data) return false;
    pool->data = data;
    pool->capacity = (uint32_t)capacity;
    return true;
}

void wf_pool_clear(const wf_env *env, wf_pool *pool, const wf_type *type) {
    uint32_t count = pool->count;
    pool->count = pool->owners.count = 0;
    wf_values_drop(env, type, pool->data, count);
}

void wf_pool_free(const wf_env *env, wf_pool *pool, const wf_type *type) {
    wf_pool_clear(env, pool, type);
    wf_free(env->heap, pool->data, pool_bytes(type, pool->capacity), pool_align(type));
    wf_vec_free(env->heap, &pool->owners);
    *pool = (wf_pool){0};
}

bool wf_store_init(wf_store *store, uint32_t max_entities) {
    store->head.tick = 1;
    store->index.limit = WF_MIN(max_entities + 1, WEFT_MAX_SLOTS);
    if (!wf_index_grow(store, 1)) return false;
    store->head.records[store->head.slot_count++] = wf_record(0, WF_FREE, 0);
    return wf_archetypes_init(store);
}

void wf_store_clear(wf_store *store) {
    /* Every ID dies first, so that no drop hook can reach a value that is gone. */
    wf_index_clear(store);
    wf_links_clear(&store->links);
    store->links.stamp = store->head.tick;
    for (uint32_t i = 0; i < store->all.archetypes.count; i++) wf_rows_clear(store, store->all.archetypes.items[i]);
    for (uint32_t i = 0; i < store->types.all.count; i++) {
        if (!wf_is_relationship(wf_store_type(store, i))) continue;
        wf_pool_clear(&store->env, &store->pools.items[i], wf_store_type(store, i));
        store->pools.items[i].stamp = store->head.tick;
    }
}

void wf_store_mark_strings(const wf_store *store) {
    wf_strings *strings = store->types.strings;
    for (uint32_t i = 0; i < store->types.all.count; i++) {
        const wf_type *type = wf_store_type(store, i);
        wf_values_mark_strings(strings, type, type->info.defaults, 1);
        wf_values_mark_strings(strings, type, store->pools.items[i].data, store->pools.items[i].count);
    }
    for (uint32_t i = 0; i < store->all.archetypes.count; i++) {
        const weft_archetype *archetype = store->all.archetypes.items[i];
        WF_EACH_COLUMN(column, archetype) wf_values_mark_strings(strings, column->type, column->data, archetype->count);
    }
}

void wf_store_free(wf_store *store) {
    for (uint32_t i = store->types.all.count; i-- > 0;)
        wf_pool_free(&store->env, &store->pools.items[i], wf_store_type(store, i));
    wf_links_free(store->env.heap, &store->links);
    wf_archetypes_free(store);
    wf_index_free(store);
    wf_types_free(&store->env, &store->types);
    wf_vec_free(store->env.heap, &store->pools);
}
