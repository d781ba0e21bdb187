/* Hashing, duplicating and dropping values for a caller that keeps them outside the world. */
#include "stage/moment.h"
#include "type/hasher.h"
#include "type/pack.h"

static weft_result resolve_values(const weft_world *w, const char *call, const weft_type *handle, bool are_missing,
                                  wf_type **type) {
    WF_TRY(wf_require(w, call, WF_FORBID_JOB | WF_FORBID_BESIDE_JOBS));
    WF_TRY(wf_resolve(w, call, handle, WF_ANY_KIND, type));
    return are_missing && (*type)->handle.size ? wf_null(&w->env, call, "the array of values") : WEFT_OK;
}

weft_result weft_values_hash(const weft_world *w, const weft_type *handle, const void *values, uint32_t count,
                             uint64_t *hash) {
    wf_type *type;
    WF_TRY(resolve_values(w, __func__, handle, count && !values, &type));
    if (!hash) return wf_null(&w->env, __func__, "the place for the hash");
    wf_hasher hasher;
    wf_hasher_begin(&hasher, &w->env, __func__);
    wf_hasher_add(&hasher, count);
    weft_result result = wf_hasher_add_structs(&hasher, type, values, count);
    uint64_t whole = wf_hasher_end(&hasher);
    if (!result) *hash = whole;
    return result;
}

typedef struct reloading {
    const wf_type *type;
    unsigned char *next;
    uint32_t done;
} reloading;

static bool load_saved_bytes(void *ctx, const void *data, size_t size, uint64_t *reference) {
    reloading *r = ctx;
    *reference = 0;
    if (!r->type->hooks.load(r->next, data, size, r->type->hooks.ctx)) return false;
    r->next += r->type->handle.size;
    r->done++;
    return true;
}

static weft_result copy_by_saving(const wf_env *env, const char *call, const wf_type *type, unsigned char *to,
                                  const unsigned char *from, uint32_t count) {
    size_t size = type->handle.size;
    reloading r = {type, to, 0};
    memset(to, 0, count * size);
    for (size_t i = 0; i < count; i++) {
        unsigned char packed[sizeof(weft_entity) + sizeof(uint64_t)];
        if (wf_is_relationship(type)) memcpy(to + i * size, from + i * size, sizeof(weft_entity));
        weft_result result =
            wf_pack(&(wf_packer){env, sizeof(uint64_t), load_saved_bytes, &r}, call, type, from + i * size, 1, packed);
        if (!result) continue;
        wf_values_drop(env, type, to, r.done);
        return result;
    }
    return WEFT_OK;
}

weft_result weft_values_copy(const weft_world *w, const weft_type *handle, void *to, const void *from, uint32_t count) {
    wf_type *type;
    WF_TRY(resolve_values(w, __func__, handle, count && (!to || !from), &type));
    if (!count || !type->handle.size) return WEFT_OK;
    if (!wf_can_duplicate(type)) {
        if (!type->hooks.save) return wf_cannot_duplicate(&w->env, __func__, type);
        WF_TRY(copy_by_saving(&w->env, __func__, type, to, from, count));
    } else if (!wf_structs_copy(&w->env, type, to, from, count)) {
        return wf_copy_failed(&w->env, __func__, type);
    }
    weft_result result = wf_structs_intern(&w->env, &w->store->types, __func__, type, to, count);
    if (result) wf_values_drop(&w->env, type, to, count);
    return result;
}

weft_result weft_values_drop(const weft_world *w, const weft_type *handle, void *values, uint32_t count) {
    wf_type *type;
    WF_TRY(resolve_values(w, __func__, handle, count && !values, &type));
    wf_values_drop(&w->env, type, values, count);
    return WEFT_OK;
}
