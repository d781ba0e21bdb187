/* Keys, as a kind of state: the index from the text of a weft_key to its entity. */
#include "store/keys.h"

#include "store/rows.h"

static bool is_key(const wf_type *type) { return (type->traits & WF_UNIQUE) != 0; }

static const weft_column_ *key_column(const weft_archetype *archetype) {
    return archetype->traits & WF_UNIQUE ? wf_column_by_name(archetype, WEFT_TYPE(weft_key)) : NULL;
}

static void add_key(wf_map *keys, const void *value, weft_entity e) {
    if (wf_key_text(value)) wf_map_put(keys, wf_from_pointer(wf_key_text(value)), e);
}

static weft_result admit_key(const wf_store *store, wf_plan *plan, const wf_type *type, weft_entity e,
                             const void *value) {
    (void)type;
    if (!wf_key_text(value)) return WEFT_OK;
    weft_entity holder = wf_key_holder(&store->keys, value);
    if (!holder && plan->unique) holder = wf_key_holder(plan->unique, value);
    if (holder && holder != e)
        return wf_fail(store->env, WEFT_ERROR_CONFLICT, holder,
                       "%s: the key \"%s\" belongs to entity " WF_ID "; remove it there or choose another", plan->call,
                       wf_key_text(value), holder);
    if (plan->unique && !wf_map_room(store->env->scratch, plan->unique)) return wf_no_memory(store->env, plan->call);
    if (plan->unique) add_key(plan->unique, value, e);
    plan->values++;
    return WEFT_OK;
}

static bool make_room_for_keys(wf_store *store, const wf_plan *plan, const wf_type *type) {
    return wf_map_reserve(store->env->heap, &store->keys, (size_t)store->keys.count + wf_plan_count(store, plan, type));
}

static void remove_key(wf_store *store, const weft_archetype *archetype, uint32_t row) {
    const char *text = wf_key_text(wf_cell(key_column(archetype), row));
    if (text) wf_map_remove(&store->keys, wf_from_pointer(text), wf_entities(archetype)[row]);
}

static void remove_key_column(wf_store *store, const weft_archetype *archetype, uint32_t row, wf_column_id lost) {
    (void)lost;
    remove_key(store, archetype, row);
}

static void put_key(wf_store *store, const weft_archetype *archetype, uint32_t row, const wf_type *type,
                    const void *value, bool fresh) {
    if (!fresh) remove_key(store, archetype, row);
    add_key(&store->keys, value, wf_entities(archetype)[row]);
    weft_column_ *column = wf_column_of(archetype, type);
    if (column) wf_cell_write(store->head, column, row, value);
}

static bool load_key(const wf_store *store, wf_image *image, const wf_values *value, wf_pool *pool) {
    (void)pool;
    if (!wf_map_room(store->env->heap, &image->keys)) return false;
    add_key(&image->keys, value->data, value->owner);
    return true;
}

static weft_result check_keys(const wf_store *store, const char *call) {
    uint32_t found = 0;
    weft_entity culprit = WEFT_NONE;
    for (uint32_t i = 0; i < store->all.count; i++) {
        const weft_archetype *archetype = store->all.items[i];
        const weft_column_ *column = key_column(archetype);
        if (!column) continue;
        for (uint32_t row = 0; row < archetype->count; row++) {
            if (!wf_key_text(wf_cell(column, row))) continue;
            found++;
            if (wf_key_holder(&store->keys, wf_cell(column, row)) != wf_entities(archetype)[row])
                culprit = wf_entities(archetype)[row];
        }
    }
    if (!culprit && found == store->keys.count) return WEFT_OK;
    /* A key that was overwritten with NULL shows only in the index. */
    for (uint32_t i = 0; i < store->keys.capacity; i++) {
        uint32_t row;
        const weft_archetype *archetype = wf_index_find(store, store->keys.entries[i].value, &row);
        const weft_column_ *column = archetype ? key_column(archetype) : NULL;
        if (!culprit && !(column && wf_key_text(wf_cell(column, row)))) culprit = store->keys.entries[i].value;
    }
    return wf_fail(store->env, WEFT_ERROR_STATE, culprit,
                   "%s: the weft_key of entity " WF_ID " was overwritten; change keys with weft_set", call, culprit);
}

static void count_saved_keys(wf_transfer *t) { t->image->key_count = t->store->keys.count; }

static weft_result reserve_restored_keys(wf_transfer *t) {
    if (wf_map_reserve(t->store->env->heap, &t->store->keys, t->image->key_count)) return WEFT_OK;
    return wf_no_memory(t->store->env, t->call);
}

static void restore_keys(wf_transfer *t) {
    if (t->since && !(t->copied & WF_UNIQUE)) return;
    wf_map_clear(&t->store->keys);
    for (uint32_t i = 0; i < t->store->all.count; i++) {
        const weft_archetype *archetype = t->store->all.items[i];
        const weft_column_ *column = key_column(archetype);
        if (!column) continue;
        for (uint32_t row = 0; row < archetype->count; row++)
            add_key(&t->store->keys, wf_cell(column, row), wf_entities(archetype)[row]);
    }
}

static void install_keys(wf_transfer *t) { WF_SWAP(wf_map, t->store->keys, t->image->keys); }
static void clear_keys(wf_store *store) { wf_map_clear(&store->keys); }
static void free_keys(wf_store *store) { wf_map_free(store->env->heap, &store->keys); }
static void free_loaded_keys(const wf_store *store, wf_image *image) { wf_map_free(store->env->heap, &image->keys); }

const wf_kind wf_keys = {
    .keeps = is_key,
    .admit = admit_key,
    .make_room = make_room_for_keys,
    .put = put_key,
    .remove_all = remove_key,
    .remove = remove_key_column,
    .load = load_key,
    .check = check_keys,
    .reserve = {[WF_RESTORE] = reserve_restored_keys},
    .copy = {[WF_SAVE] = count_saved_keys, [WF_RESTORE] = restore_keys, [WF_INSTALL] = install_keys},
    .clear = clear_keys,
    .free = free_keys,
    .free_image = free_loaded_keys,
};
