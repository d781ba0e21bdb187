/* Sets, as a kind of state. */
#include "store/sets.h"
#include "store/tables.h"

static bool is_sparse_component(const wf_type *type) { return (type->traits & WF_SPARSE) != 0; }

/* A page holds no value, so making one here moves nothing if the call is then refused. */
static weft_result admit_holder(const wf_store *store, wf_plan *plan, const wf_type *type, weft_entity e,
                                const void *value) {
    (void)value;
    wf_set *set = wf_set_of(store, type);
    plan->values += !wf_set_has(set, e);
    return wf_set_cover((wf_store *)(uintptr_t)store, set, e) ? WEFT_OK : wf_no_memory(store->env, plan->call);
}

static bool make_room_for_holders(wf_store *store, const wf_plan *plan, const wf_type *type) {
    wf_set *set = wf_set_of(store, type);
    return wf_set_reserve(store->env->heap, set, (size_t)set->table.count + wf_plan_count(store, plan, type));
}

static void put_in_set(wf_store *store, const weft_archetype *archetype, uint32_t row, const wf_type *type,
                       const void *value, bool fresh) {
    (void)fresh;
    wf_set *set = wf_set_of(store, type);
    weft_entity e = wf_entities(archetype)[row];
    uint32_t *entry = wf_holder_entry(set, e);
    if (*entry)
        wf_cell_replace(store, wf_set_values(set), *entry - 1, value);
    else
        wf_set_insert(store->head, store, set, entry, e, value);
}

static void remove_from_sets(wf_store *store, const weft_archetype *archetype, uint32_t row) {
    wf_sets_remove(store, wf_entities(archetype)[row]);
}

static void remove_from_set(wf_store *store, const weft_archetype *archetype, uint32_t row, wf_column_id lost) {
    wf_set_remove(store, wf_set_of(store, lost.type), wf_entities(archetype)[row]);
}

/* ---- Walks ---- */

static bool visit_sets(const wf_store *store, weft_entity e, wf_values_fn *visit, void *ctx) {
    if (!wf_sets_holding(store, e)) return true;
    WF_EACH_SET(set, store) {
        uint32_t row = weft_set_row_(&set->table, e);
        if (row && !visit(&(wf_values){set->type, wf_cell(wf_set_values(set), row - 1), 1, e, true}, ctx)) return false;
    }
    return true;
}

/* By slot, since the order of a set's rows depends on its past. `marks` is zeroed, and left so. */
static weft_result hash_set(wf_hasher *h, wf_set *set, uint64_t *marks, unsigned char *in_order) {
    const weft_column_ *values = wf_set_values(set);
    uint32_t count = set->table.count;
    wf_hasher_add(h, set->type->key);
    wf_hasher_add(h, count);
    for (uint32_t row = 0; row < count; row++) weft_put_bit_(marks, wf_slot(wf_set_owners(set)[row]), true);
    for (uint32_t i = 0, done = 0; done < count; i++)
        for (; marks[i]; marks[i] &= marks[i] - 1, done++) {
            uint32_t slot = i * 64 + weft_lowest_bit_(marks[i]);
            wf_hasher_add(h, slot);
            wf_copy(in_order + (size_t)done * values->size, wf_cell(values, *wf_holder_entry(set, slot) - 1),
                    values->size);
        }
    return wf_hasher_add_values(h, set->type, in_order, count);
}

static bool is_hashed(const wf_set *set) { return set->table.count && !(set->traits & WF_LOCAL); }

static weft_result hash_sets(const wf_store *store, wf_hasher *h) {
    size_t largest = 0, marks_size = wf_round_up(store->sets.held.count / 8, WEFT_MAX_ALIGN);
    WF_EACH_SET(set, store)
        if (is_hashed(set)) largest = WF_MAX(largest, (size_t)set->table.count * set->type->handle.size + 1);
    if (!largest) return WEFT_OK;
    unsigned char *block = wf_resize(store->env->scratch, NULL, 0, marks_size + largest, WEFT_MAX_ALIGN);
    if (!block) return wf_no_memory(store->env, h->call);
    uint64_t *marks = memset(block, 0, marks_size);
    weft_result result = WEFT_OK;
    WF_EACH_SET(set, store)
        if (!result && is_hashed(set)) result = hash_set(h, set, marks, block + marks_size);
    wf_free(store->env->scratch, block, marks_size + largest, WEFT_MAX_ALIGN);
    return result;
}

static uint64_t newest_set_stamp(const wf_store *store) {
    uint64_t newest = 0;
    WF_EACH_SET(set, store)
        if (!(set->traits & WF_LOCAL)) newest = WF_MAX(newest, set->table.columns[1].stamp);
    return newest;
}

static weft_result check_set(const wf_store *store, const char *call, const wf_set *set) {
    for (uint32_t i = 0, row; i < set->table.count; i++) {
        weft_entity e = wf_set_owners(set)[i];
        if (!wf_index_find(store, e, &row)) return wf_damaged(store, call, e, "a sparse value outlived its entity");
        if (weft_set_row_(&set->table, e) != i + 1 || !wf_sets_holding(store, e))
            return wf_damaged(store, call, e, "a sparse value is lost");
    }
    size_t entries = 0;
    for (uint32_t i = 0; i < set->table.page_count; i++)
        for (uint32_t j = 0; set->table.pages[i] && j < WF_PAGE_SLOTS; j++) entries += set->table.pages[i][j] != 0;
    if (entries == set->table.count && set->table.count <= set->capacity) return WEFT_OK;
    return wf_damaged(store, call, (weft_entity)WEFT_NONE, "a set's count is wrong");
}

static weft_result check_sets(const wf_store *store, const char *call) {
    size_t held = 0;
    for (uint32_t slot = 0; slot < store->sets.held.count; slot++) held += store->sets.held.items[slot];
    WF_EACH_SET(set, store) {
        WF_TRY(check_set(store, call, set));
        held -= set->table.count;
    }
    return held ? wf_damaged(store, call, (weft_entity)WEFT_NONE, "an entity's count of sets is wrong") : WEFT_OK;
}

static void mark_sets(wf_store *store) {
    WF_EACH_SET(set, store)
        wf_values_mark_strings(&store->strings, set->type, wf_set_values(set)->data, set->table.count);
}

/* ---- Images ---- */

/* NULL where the image has never held the type. */
static wf_table *saved_set(const wf_image *image, const wf_set *set) {
    wf_table *table = set->type->index < image->sets.count ? &image->sets.items[set->type->index] : NULL;
    return table && table->columns ? table : NULL;
}

wf_table *wf_image_set(wf_heap *heap, wf_image *image, const wf_type *type, uint32_t total) {
    if (!wf_vec_cover(heap, &image->sets, type->index + 1)) return NULL;
    wf_table *table = &image->sets.items[type->index];
    if (!table->columns && !wf_table_init(heap, table, &(wf_signature){1, NULL, {{type, WEFT_NONE}}})) return NULL;
    for (weft_column_ *column = table->columns; column != table->columns + table->column_count; column++)
        if (total > column->capacity && !wf_column_reserve(heap, column, column->capacity ? total + total / 2 : total))
            return NULL;
    return table;
}

static void mark_saved_sets(wf_store *store, const wf_image *image) {
    WF_EACH_SET(set, store) {
        const wf_table *table = saved_set(image, set);
        if (table) wf_values_mark_strings(&store->strings, set->type, table->columns[1].data, table->count);
    }
}

static void free_saved_sets(const wf_store *store, wf_image *image) {
    for (uint32_t i = 0; i < image->sets.count; i++) wf_table_free(store->env, &image->sets.items[i]);
    wf_vec_free(store->env->heap, &image->sets);
}

/* ---- Copies ---- */

static bool is_copied(const wf_transfer *t, const wf_set *set) {
    return !(set->traits & WF_LOCAL) && (!t->since || set->table.columns[1].stamp > t->since);
}

static bool holders_differ(const wf_transfer *t, const wf_set *set) {
    return !t->since || set->table.columns[0].stamp > t->since;
}

/* Gives the rows that `to` has afterwards, which is none if a copy hook fails. */
static uint32_t copy_set(wf_transfer *t, const wf_set *set, weft_column_ *to, uint32_t old_count,
                         const weft_column_ *from, uint32_t count) {
    const wf_env *env = t->store->env;
    wf_values_drop(env, set->type, to[1].data, old_count);
    if (!count) return 0;
    if (holders_differ(t, set)) memcpy(to->data, from->data, count * sizeof(weft_entity));
    if (wf_values_copy(env, set->type, to[1].data, from[1].data, count)) return count;
    if (!t->result) t->result = wf_copy_failed(env, t->call, set->type);
    return 0;
}

static weft_result reserve_saved_sets(wf_transfer *t) {
    const wf_env *env = t->store->env;
    WF_EACH_SET(set, t->store) {
        if (!set->table.count || set->traits & WF_LOCAL) continue;
        if (!wf_may_copy(env, set->type)) return wf_cannot_duplicate(env, t->call, set->type);
        if (!wf_image_set(env->heap, t->image, set->type, set->table.count)) return wf_no_memory(env, t->call);
    }
    return WEFT_OK;
}

static void save_sets(wf_transfer *t) {
    WF_EACH_SET(set, t->store) {
        wf_table *table = saved_set(t->image, set);
        if (table && is_copied(t, set))
            table->count = copy_set(t, set, table->columns, table->count, set->table.columns, set->table.count);
    }
}

static bool cover_holders(wf_store *store, wf_set *set, const wf_table *table) {
    const weft_entity *owners = wf_cell(table->columns, 0);
    for (uint32_t i = 0; i < table->count; i++)
        if (!wf_set_entry(set, owners[i]) && !wf_set_cover(store, set, owners[i])) return false;
    return true;
}

static weft_result reserve_installed_sets(wf_transfer *t) {
    WF_EACH_SET(set, t->store) {
        const wf_table *table = saved_set(t->image, set);
        if (table && holders_differ(t, set) && !cover_holders(t->store, set, table))
            return wf_no_memory(t->store->env, t->call);
    }
    return WEFT_OK;
}

static weft_result reserve_restored_sets(wf_transfer *t) {
    const wf_env *env = t->store->env;
    WF_EACH_SET(set, t->store) {
        const wf_table *table = saved_set(t->image, set);
        if (!table || !table->count) continue;
        if (!wf_may_copy(env, set->type)) return wf_cannot_duplicate(env, t->call, set->type);
        if (!wf_set_reserve(env->heap, set, table->count)) return wf_no_memory(env, t->call);
    }
    return reserve_installed_sets(t);
}

/* Enters a set's rows in its pages, or takes them out. */
static void page_holders(wf_store *store, wf_set *set, bool entered) {
    const weft_entity *owners = wf_set_owners(set);
    uint16_t *held = store->sets.held.items;
    for (uint32_t row = 0, count = set->table.count; row < count; row++) {
        *wf_holder_entry(set, owners[row]) = entered ? row + 1 : 0;
        held[wf_slot(owners[row])] = (uint16_t)(held[wf_slot(owners[row])] + (entered ? 1 : -1));
    }
    if (entered) set->table.columns[0].stamp = store->head->tick;
}

static void restore_set(wf_transfer *t, wf_set *set) {
    static const wf_table none = {0};
    const wf_table *table = saved_set(t->image, set);
    if (!table) table = &none;
    bool repages = holders_differ(t, set);
    if (repages) page_holders(t->store, set, false);
    set->table.count = copy_set(t, set, set->table.columns, set->table.count, table->columns, table->count);
    if (repages) page_holders(t->store, set, true);
    wf_set_values(set)->stamp = t->store->head->tick;
}

static void drop_dead_holders(wf_store *store, wf_set *set) {
    for (uint32_t row = set->table.count; row-- > 0;)
        if (!wf_index_in_use(store, wf_set_owners(set)[row])) wf_set_remove(store, set, wf_set_owners(set)[row]);
}

/* No hook may find a value by ID while the sets are being replaced. A local value stays where its entity does. */
static void restore_sets(wf_transfer *t) {
    wf_store *store = t->store;
    wf_index_hide(store);
    WF_EACH_SET(set, store)
        if (is_copied(t, set)) restore_set(t, set);
    wf_index_reveal(store);
    WF_EACH_SET(set, store)
        if (set->traits & WF_LOCAL && (store->index.stamp > t->since || t->rows_changed)) drop_dead_holders(store, set);
}

static void swap_set(wf_store *store, wf_set *set, wf_table *table) {
    page_holders(store, set, false);
    wf_column_swap(&set->table.columns[0], &table->columns[0]);
    wf_column_swap(&set->table.columns[1], &table->columns[1]);
    WF_SWAP(uint32_t, set->table.count, table->count);
    wf_set_measure(set);
    page_holders(store, set, true);
    wf_set_values(set)->stamp = store->head->tick;
}

static void install_sets(wf_transfer *t) {
    WF_EACH_SET(set, t->store)
        if (saved_set(t->image, set)) swap_set(t->store, set, saved_set(t->image, set));
}

bool wf_locals_reserve(const wf_store *store, wf_image *image) {
    WF_EACH_SET(set, store)
        if (set->traits & WF_LOCAL && !wf_image_set(store->env->heap, image, set->type, 0)) return false;
    return true;
}

void wf_locals_swap(wf_store *store, wf_image *image) {
    WF_EACH_SET(set, store) {
        if (!saved_set(image, set)) continue;
        swap_set(store, set, saved_set(image, set));
        drop_dead_holders(store, set);
    }
}

const wf_kind wf_sets = {
    .keeps = is_sparse_component,
    .admit = admit_holder,
    .make_room = make_room_for_holders,
    .put = put_in_set,
    .remove_all = remove_from_sets,
    .remove = remove_from_set,
    .visit_entity = visit_sets,
    .hash = hash_sets,
    .newest_stamp = newest_set_stamp,
    .check = check_sets,
    .mark_strings = mark_sets,
    .mark_image_strings = mark_saved_sets,
    .reserve =
        {[WF_SAVE] = reserve_saved_sets, [WF_RESTORE] = reserve_restored_sets, [WF_INSTALL] = reserve_installed_sets},
    .copy = {[WF_SAVE] = save_sets, [WF_RESTORE] = restore_sets, [WF_INSTALL] = install_sets},
    .clear = wf_sets_clear,
    .shrink = wf_sets_shrink,
    .free = wf_sets_free,
    .free_image = free_saved_sets,
};
