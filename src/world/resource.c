/* Resources: each is the one value in its type's pool. */
#include "stage/jobs.h"
#include "store/pool.h"

/* A bundle's factory has no context but the world's own, so a declared system's call is moved to its job's. */
static weft_result resource_to_write(weft_world **context, const char *call, const weft_type *handle, wf_type **type) {
    if (*context && wf_may_be_declared(*context)) *context = wf_context_here(*context);
    const weft_world *w = *context;
    uint32_t forbidden = WF_FORBID_READERS_OR_FAILED;
    /* A bundle's factory may draw from a resource, such as the random generator. */
    if (w && w->may_write_resources) forbidden &= ~(uint32_t)WF_FORBID_HOOK;
    if (w && wf_may_be_declared(w)) forbidden &= ~(uint32_t)WF_FORBID_JOB;
    WF_TRY(wf_require(w, call, forbidden));
    WF_TRY(wf_resolve(w, call, handle, WF_RESOURCES, type));
    WF_TRY(wf_require_write(w, call, *type));
    wf_pool_of(w->store, *type)->stamp = w->store->head->tick;
    if (!((*type)->traits & WF_PRIVATE)) return WEFT_OK;
    return wf_refuse(&w->env, WEFT_ERROR_ARGUMENT, "%s: only Weft writes %s; use a resource of your own", call,
                     (*type)->handle.name);
}

static weft_result set_resource(weft_world *w, const char *call, const weft_type *handle, const void *value,
                                bool keeps) {
    wf_type *type;
    WF_TRY(resource_to_write(&w, call, handle, &type));
    const wf_env *env = &w->env;
    wf_pool *pool = wf_pool_of(w->store, type);
    if (keeps && pool->count) return WEFT_OK;
    size_t size = WF_MAX(type->handle.size, 1);
    void *accepted =
        wf_pool_reserve(env->heap, pool, type, 1) ? wf_alloc(env->scratch, size, type->handle.align) : NULL;
    if (!accepted) return wf_no_memory(env, call);
    weft_result result = wf_value_accept(env, &w->store->types, call, type, accepted, value);
    if (!result) {
        wf_values_give_way(env, type, pool->data, accepted, pool->count);
        wf_pool_clear(env, pool, type);
        memcpy(pool->data, accepted, type->handle.size);
        pool->count = 1;
    }
    wf_free(env->scratch, accepted, size, type->handle.align);
    return result;
}

weft_result weft_resource_set_raw(weft_world *w, const weft_type *type, const void *value) {
    return set_resource(w, "weft_resource_set", type, value, false);
}

weft_result weft_resource_add_raw(weft_world *w, const weft_type *type) {
    return set_resource(w, "weft_resource_add", type, NULL, true);
}

static void *resource_value(const weft_world *w, const wf_type *type) {
    const wf_pool *pool = wf_pool_of(w->store, type);
    return pool->count ? pool->data : NULL;
}

const void *weft_resource_raw(const weft_world *w, const weft_type *handle) {
    wf_type *type;
    if (!w || (handle && handle->name && !wf_types_find(&w->store->types, handle))) return NULL;
    const char *call = "weft_resource";
    if (wf_resolve(w, call, handle, WF_RESOURCES, &type) || wf_require_read(w, call, type)) return NULL;
    return resource_value(w, type);
}

void *weft_resource_mut_raw(weft_world *w, const weft_type *handle) {
    wf_type *type;
    return resource_to_write(&w, "weft_resource_mut", handle, &type) ? NULL : resource_value(w, type);
}

weft_result weft_resource_remove_raw(weft_world *w, const weft_type *handle) {
    const char *call = "weft_resource_remove";
    wf_type *type;
    WF_TRY(resource_to_write(&w, call, handle, &type));
    if (type->traits & WF_BUILT_IN)
        return wf_refuse(&w->env, WEFT_ERROR_ARGUMENT, "%s: every world has %s; set it instead", call,
                         type->handle.name);
    wf_pool_clear(&w->env, wf_pool_of(w->store, type), type);
    return WEFT_OK;
}
