/* The world hash: that of each kind of state, in the order of their table. */
#include "rollback/checkpoint.h"
#include "store/kinds.h"

static weft_result hash_world(weft_world *w, const char *call, bool takes_stamps, const weft_type *const *left_out,
                              uint64_t *hash) {
    WF_TRY(wf_require(w, call, WF_FORBID_BUSY_OR_FAILED));
    if (!hash) return wf_null(&w->env, call, "the place for the hash");
    wf_hasher hasher;
    wf_hasher_begin(&hasher, &w->env, call);
    hasher.left_out = left_out;
    hasher.takes_stamps = takes_stamps;
    weft_result result = wf_store_hash(w->store, &hasher);
    uint64_t whole = wf_hasher_end(&hasher);
    if (!result) *hash = whole;
    return result;
}

weft_result weft_world_hash(weft_world *w, uint64_t *hash) { return hash_world(w, __func__, false, NULL, hash); }

weft_result weft_world_hash_without(weft_world *w, const weft_type *const *resources, uint64_t *hash) {
    return hash_world(w, __func__, false, resources, hash);
}

weft_result weft_world_stamp(weft_world *w, const weft_type *const *resources, uint64_t *stamp) {
    WF_TRY(hash_world(w, __func__, true, resources, stamp));
    *stamp = wf_hash_mix(*stamp, w->checkpoints->doubts);
    wf_store_tick(w->store);
    return WEFT_OK;
}

uint64_t weft_checksum(const void *data, size_t size) { return wf_hash_bytes(data, data ? size : 0); }
