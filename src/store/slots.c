/* The entity index, as a kind of state. */
#include "store/kinds.h"

static weft_result hash_slots(const wf_store *store, wf_hasher *h) {
    wf_hasher_add(h, wf_id(store->index.fresh_generation, 0));
    wf_hasher_add(h, store->index.free.count);
    for (uint32_t i = 0; i < store->index.free.count; i++)
        wf_hasher_add(h, wf_index_id(store, store->index.free.items[i]));
    return WEFT_OK;
}

static uint64_t newest_slot_stamp(const wf_store *store) { return store->index.stamp; }

static weft_result check_slots(const wf_store *store, const char *call) {
    size_t known = store->index.free.count + 1;
    for (uint32_t i = 0; i < store->index.free.count; i++) {
        uint32_t slot = store->index.free.items[i];
        uint64_t record = store->head->records[slot];
        if (wf_record_place(record) != WF_FREE || wf_record_row(record) != i)
            return wf_damaged(store, call, wf_index_id(store, slot), "the free list is damaged");
    }
    for (uint32_t i = 0; i < store->all.count; i++) known += store->all.items[i]->count;
    if (known == store->head->slot_count) return WEFT_OK;
    return wf_damaged(store, call, (weft_entity)WEFT_NONE, "a slot is neither alive nor free");
}

/* Records change with rows, which stamp only their archetypes. */
static bool slots_differ(const wf_transfer *t) {
    return !t->since || t->rows_changed || t->store->index.stamp > t->since;
}

static weft_result reserve_saved_slots(wf_transfer *t) {
    wf_heap *heap = t->store->env->heap;
    bool ready = wf_vec_reserve(heap, &t->image->records, t->store->head->slot_count) &&
                 wf_vec_reserve(heap, &t->image->free, t->store->index.free.count);
    return ready ? WEFT_OK : wf_no_memory(t->store->env, t->call);
}

static weft_result reserve_restored_slots(wf_transfer *t) {
    return wf_index_grow(t->store, t->image->records.count) ? WEFT_OK : wf_no_memory(t->store->env, t->call);
}

static void save_slots(wf_transfer *t) {
    if (!slots_differ(t)) return;
    const wf_store *store = t->store;
    t->image->records.count = store->head->slot_count;
    memcpy(t->image->records.items, store->head->records, store->head->slot_count * sizeof(uint64_t));
    wf_vec_copy(&t->image->free, &store->index.free);
    t->image->fresh_generation = store->index.fresh_generation;
}

static void restore_slots(wf_transfer *t) {
    if (!slots_differ(t)) return;
    wf_store *store = t->store;
    store->head->slot_count = t->image->records.count;
    memcpy(store->head->records, t->image->records.items, t->image->records.count * sizeof(uint64_t));
    wf_vec_copy(&store->index.free, &t->image->free);
    store->index.fresh_generation = t->image->fresh_generation;
    store->index.stamp = store->head->tick;
}

static void free_saved_slots(const wf_store *store, wf_image *image) {
    wf_vec_free(store->env->heap, &image->records);
    wf_vec_free(store->env->heap, &image->free);
}

const wf_kind wf_slots = {
    .hash = hash_slots,
    .newest_stamp = newest_slot_stamp,
    .check = check_slots,
    .reserve =
        {[WF_SAVE] = reserve_saved_slots, [WF_RESTORE] = reserve_restored_slots, [WF_INSTALL] = reserve_restored_slots},
    .copy = {[WF_SAVE] = save_slots, [WF_RESTORE] = restore_slots, [WF_INSTALL] = restore_slots},
    .clear = wf_index_clear,
    .free = wf_index_free,
    .free_image = free_saved_slots};
