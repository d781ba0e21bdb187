/* Resources, as a kind of state: each is the one value in its type's pool, or for Weft's own lists the many. */
#include "store/pool.h"

enum { MOST_COMPARED_BYTES = 1024 };

static bool is_resource(const wf_type *type) { return type->info.kind == WEFT_KIND_RESOURCE; }

static bool is_held(const wf_store *store, const wf_type *type) {
    return is_resource(type) && !(type->traits & WF_LOCAL) && wf_pool_of(store, type)->count;
}

static void list_resources(const wf_store *store, wf_values_fn *visit, void *ctx) {
    for (uint32_t i = 0; i < store->types.all.count; i++) {
        const wf_pool *pool = &store->pools.items[i];
        if (is_held(store, wf_store_type(store, i)))
            visit(&(wf_values){.type = wf_store_type(store, i), .data = pool->data, .count = pool->count}, ctx);
    }
}

static bool type_before(const void *a, const void *b) {
    return (*(const wf_type *const *)a)->key < (*(const wf_type *const *)b)->key;
}

static bool is_hashed_resource(const wf_hasher *h, const wf_type *type) {
    for (uint32_t i = 0; h->left_out && i < WEFT_MAX_TERMS && h->left_out[i]; i++)
        if (h->left_out[i]->name && wf_handle_key(h->left_out[i]) == type->key) return false;
    return !(type->traits & WF_PER_MACHINE);
}

/* Games often keep a pointer to a small resource, and Weft writes its own in place. So those go by their values. */
static bool goes_by_stamp(const wf_type *type) {
    return !(type->traits & WF_BUILT_IN) && (type->handle.size > MOST_COMPARED_BYTES || type->hooks.save);
}

static weft_result hash_resources(const wf_store *store, wf_hasher *h) {
    WF_VEC(const wf_type *) held = {0};
    if (!wf_vec_reserve(store->env->scratch, &held, store->types.all.count)) return wf_no_memory(store->env, h->call);
    for (uint32_t i = 0; i < store->types.all.count; i++) {
        const wf_type *type = wf_store_type(store, i);
        if (is_held(store, type) && is_hashed_resource(h, type)) wf_vec_put(&held, type);
    }
    wf_sort(held.items, 0, held.count, sizeof(void *), type_before);
    weft_result result = WEFT_OK;
    for (uint32_t i = 0; i < held.count; i++) {
        const wf_pool *pool = wf_pool_of(store, held.items[i]);
        wf_hasher_add(h, held.items[i]->key);
        if (h->takes_stamps && goes_by_stamp(held.items[i]))
            wf_hasher_add(h, pool->stamp);
        else
            result = wf_hasher_add_values(h, held.items[i], pool->data, pool->count);
        if (result) break;
    }
    wf_vec_free(store->env->scratch, &held);
    return result;
}

const wf_kind wf_resources = {.keeps = is_resource, .list = list_resources, .hash = hash_resources};
