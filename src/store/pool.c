/* Pools: growing, copying and freeing them. */
#include "store/pool.h"

static size_t pool_bytes(const wf_type *type, size_t capacity) {
    return wf_bytes(capacity, WF_MAX(type->handle.size, 1));
}

static size_t pool_align(const wf_type *type) { return WF_MAX(type->handle.align, WF_ALIGN); }

bool wf_pool_reserve(wf_heap *heap, wf_pool *pool, const wf_type *type, size_t total) {
    if (type->info.kind != WEFT_KIND_RESOURCE && !wf_vec_reserve(heap, &pool->owners, total)) return false;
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

void wf_pools_free(const wf_store *store, wf_pools *pools) {
    for (uint32_t i = 0; i < WF_MIN(pools->count, store->types.all.count); i++) {
        const wf_type *type = wf_store_type(store, i);
        wf_pool *pool = &pools->items[i];
        if (!pool->capacity && !pool->owners.capacity) continue;
        wf_pool_clear(store->env, pool, type);
        wf_free(store->env->heap, pool->data, pool_bytes(type, pool->capacity), pool_align(type));
        wf_vec_free(store->env->heap, &pool->owners);
        *pool = (wf_pool){0};
    }
    wf_vec_free(store->env->heap, pools);
}

weft_result wf_pools_reserve_copy(const wf_transfer *transfer, wf_pools *to, const wf_pools *from) {
    const wf_env *env = transfer->store->env;
    for (uint32_t i = 0; i < transfer->image->pools.count; i++) {
        const wf_type *type = wf_store_type(transfer->store, i);
        if (!from->items[i].count || type->traits & transfer->skipped) continue;
        if (!wf_may_copy(env, type)) return wf_cannot_duplicate(env, transfer->call, type);
        if (!wf_pool_reserve(env->heap, &to->items[i], type, from->items[i].count))
            return wf_no_memory(env, transfer->call);
    }
    return WEFT_OK;
}

void wf_pools_copy(wf_transfer *transfer, wf_pools *to, const wf_pools *from) {
    const wf_env *env = transfer->store->env;
    for (uint32_t i = 0; i < transfer->image->pools.count; i++) {
        const wf_type *type = wf_store_type(transfer->store, i);
        const wf_pool *source = &from->items[i];
        wf_pool *pool = &to->items[i];
        if (!(pool->count | source->count) || type->traits & transfer->skipped) continue;
        if (type->info.kind == WEFT_KIND_RESOURCE) pool->stamp = transfer->store->head->tick;
        wf_pool_clear(env, pool, type);
        wf_vec_copy(&pool->owners, &source->owners);
        if (wf_values_copy(env, type, pool->data, source->data, source->count))
            pool->count = source->count;
        else if (!transfer->result)
            transfer->result = wf_copy_failed(env, transfer->call, type);
    }
}

/* Old values go to the image, which drops them when it is freed. A built-in one that the image lacks starts afresh. */
void wf_pools_install(const wf_transfer *transfer) {
    const wf_store *store = transfer->store;
    wf_pools *loaded = &transfer->image->pools;
    for (uint32_t i = 0; i < store->types.all.count; i++) {
        const wf_type *type = wf_store_type(store, i);
        wf_pool *pool = &store->pools.items[i];
        if (type->traits & transfer->skipped) continue;
        if (i < loaded->count && loaded->items[i].count)
            WF_SWAP(wf_pool, *pool, loaded->items[i]);
        else if (pool->count && type->traits & WF_BUILT_IN && !(type->traits & WF_LIST))
            memcpy(pool->data, type->info.defaults, type->handle.size);
        else
            wf_pool_clear(store->env, pool, type);
    }
}
