/* The walks over every kind of state. */
#include "store/kinds.h"

#include "store/pool.h"

#define POINT_AT_KIND(NAME, kind) &kind,
const wf_kind *const wf_kinds[WF_KIND_COUNT] = {WF_KINDS(POINT_AT_KIND)};

void wf_kinds_adopt(wf_type *type) {
    for (uint32_t i = 0; i < WF_KIND_COUNT; i++)
        if (wf_kinds[i]->keeps && wf_kinds[i]->keeps(type)) type->traits |= WF_KEPT_BY(i);
}

bool wf_store_visit_entity(const wf_store *store, weft_entity e, wf_values_fn *visit, void *ctx) {
    for (uint32_t i = 0; i < WF_KIND_COUNT; i++)
        if (wf_kinds[i]->visit_entity && !wf_kinds[i]->visit_entity(store, e, visit, ctx)) return false;
    return true;
}

void wf_store_list(const wf_store *store, wf_values_fn *visit, void *ctx) {
    for (uint32_t i = 0; i < WF_KIND_COUNT; i++)
        if (wf_kinds[i]->list) wf_kinds[i]->list(store, visit, ctx);
}

weft_result wf_store_hash(const wf_store *store, wf_hasher *hasher) {
    for (uint32_t i = 0; i < WF_KIND_COUNT; i++) {
        if (hasher->takes_stamps && wf_kinds[i]->newest_stamp)
            wf_hasher_add(hasher, wf_kinds[i]->newest_stamp(store));
        else if (wf_kinds[i]->hash)
            WF_TRY(wf_kinds[i]->hash(store, hasher));
    }
    return WEFT_OK;
}

weft_result wf_store_check(const wf_store *store, const char *call) {
    for (uint32_t i = 0; i < WF_KIND_COUNT; i++)
        if (wf_kinds[i]->check) WF_TRY(wf_kinds[i]->check(store, call));
    return WEFT_OK;
}

static weft_result reserve_kinds(wf_transfer *transfer, wf_direction direction) {
    const wf_store *store = transfer->store;
    if (!wf_vec_cover(store->env->heap, &transfer->image->pools, store->types.all.count))
        return wf_no_memory(store->env, transfer->call);
    for (uint32_t i = 0; i < WF_KIND_COUNT; i++)
        if (wf_kinds[i]->reserve[direction]) WF_TRY(wf_kinds[i]->reserve[direction](transfer));
    return WEFT_OK;
}

static void copy_kinds(wf_transfer *transfer, wf_direction direction) {
    for (uint32_t i = 0; i < WF_KIND_COUNT; i++)
        if (wf_kinds[i]->copy[direction]) wf_kinds[i]->copy[direction](transfer);
}

weft_result wf_store_reserve_save(wf_transfer *t) {
    WF_TRY(reserve_kinds(t, WF_SAVE));
    return wf_pools_reserve_copy(t, &t->image->pools, &t->store->pools);
}

void wf_store_save(wf_transfer *t) {
    copy_kinds(t, WF_SAVE);
    wf_pools_copy(t, &t->image->pools, &t->store->pools);
}

weft_result wf_store_reserve_restore(wf_transfer *t) {
    WF_TRY(reserve_kinds(t, WF_RESTORE));
    return wf_pools_reserve_copy(t, &t->store->pools, &t->image->pools);
}

void wf_store_restore(wf_transfer *t) {
    copy_kinds(t, WF_RESTORE);
    wf_pools_copy(t, &t->store->pools, &t->image->pools);
}

weft_result wf_store_reserve_install(wf_transfer *t) { return reserve_kinds(t, WF_INSTALL); }

/* The pools come first, so that the hooks that drop old resources see an empty world and not half of a new one. */
void wf_store_install(wf_transfer *t) {
    wf_pools_install(t);
    copy_kinds(t, WF_INSTALL);
}

static void mark_pooled_strings(wf_store *store, const wf_pools *pools) {
    for (uint32_t i = 0; i < WF_MIN(pools->count, store->types.all.count); i++)
        wf_values_mark_strings(&store->strings, wf_store_type(store, i), pools->items[i].data, pools->items[i].count);
}

void wf_store_mark_strings(wf_store *store) {
    for (uint32_t i = 0; i < store->types.all.count; i++)
        wf_structs_mark_strings(&store->strings, wf_store_type(store, i), wf_store_type(store, i)->info.defaults, 1);
    mark_pooled_strings(store, &store->pools);
    for (uint32_t i = 0; i < WF_KIND_COUNT; i++)
        if (wf_kinds[i]->mark_strings) wf_kinds[i]->mark_strings(store);
}

void wf_image_mark_strings(wf_store *store, const wf_image *image) {
    mark_pooled_strings(store, &image->pools);
    for (uint32_t i = 0; i < WF_KIND_COUNT; i++)
        if (wf_kinds[i]->mark_image_strings) wf_kinds[i]->mark_image_strings(store, image);
}

/* The index comes first, so every ID is dead before a drop hook could reach a value that is gone. */
void wf_store_clear(wf_store *store) {
    for (uint32_t i = 0; i < WF_KIND_COUNT; i++)
        if (wf_kinds[i]->clear) wf_kinds[i]->clear(store);
}

void wf_store_shrink(wf_store *store) {
    for (uint32_t i = 0; i < WF_KIND_COUNT; i++)
        if (wf_kinds[i]->shrink) wf_kinds[i]->shrink(store);
}

void wf_store_free(wf_store *store) {
    wf_pools_free(store, &store->pools);
    wf_vec_free(store->env->heap, &store->tallies);
    for (uint32_t i = 0; i < WF_KIND_COUNT; i++)
        if (wf_kinds[i]->free) wf_kinds[i]->free(store);
    wf_types_free(store->env, &store->types);
}

void wf_image_free(const wf_store *store, wf_image *image) {
    for (uint32_t i = 0; i < WF_KIND_COUNT; i++)
        if (wf_kinds[i]->free_image) wf_kinds[i]->free_image(store, image);
    wf_pools_free(store, &image->pools);
}

weft_result wf_kept_value_admit(wf_store *store, wf_plan *plan, const wf_type *type, weft_entity e, const void *value) {
    uint32_t before = plan->values;
    WF_TRY(wf_kind_of(type)->admit(store, plan, type, e, value));
    if (!plan->serial) plan->serial = ++store->plans;
    store->tallies.items[type->index] =
        (wf_tally){plan->serial, wf_plan_count(store, plan, type) + plan->values - before};
    plan->values = before + (plan->values != before);
    return WEFT_OK;
}
