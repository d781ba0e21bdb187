/* Tables. A checkpoint has one for each archetype, ascending by ID as the store lists them. */
#include "store/tables.h"

#include "store/column_index.h"
#include "store/edges.h"

bool wf_table_init(wf_heap *heap, wf_table *table, const wf_signature *signature) {
    table->columns = wf_alloc(heap, (signature->count + 1) * sizeof *table->columns, WF_ALIGN);
    if (!table->columns) return false;
    table->column_count = signature->count + 1;
    wf_columns_init(table->columns, signature->ids, signature->count);
    return true;
}

void wf_table_free(const wf_env *env, wf_table *table) {
    for (uint32_t i = 0; i < table->column_count; i++) {
        if (i) wf_values_drop(env, table->columns[i].type, table->columns[i].data, table->count);
        wf_column_free(env->heap, &table->columns[i]);
    }
    wf_free(env->heap, table->columns, table->column_count * sizeof *table->columns, WF_ALIGN);
    *table = (wf_table){0};
}

static void free_saved_tables(const wf_store *store, wf_image *image) {
    for (uint32_t i = 0; i < image->tables.count; i++) wf_table_free(store->env, &image->tables.items[i]);
    wf_vec_free(store->env->heap, &image->tables);
}

static void clear_tables(wf_store *store) {
    for (uint32_t i = 0; i < store->all.count; i++) wf_rows_clear(store, store->all.items[i]);
}

/* ---- Walks ---- */

/* A sparse relationship's later edges follow the one that is in its column. */
static bool visit_row(const wf_store *store, weft_entity e, wf_values_fn *visit, void *ctx) {
    uint32_t row;
    const weft_archetype *archetype = wf_index_find(store, e, &row);
    WF_EACH_COLUMN(column, archetype)
        for (const void *value = wf_cell(column, row); value; value = wf_edge_after(store, column->type, e, value))
            if (!visit(&(wf_values){column->type, value, 1, e, wf_cell_is_on(column, row)}, ctx)) return false;
    return true;
}

static void mark_columns(wf_store *store, const weft_column_ *columns, uint32_t count, uint32_t rows,
                         uint32_t skipped) {
    for (uint32_t i = 1; i < count; i++)
        if (!(columns[i].type->traits & skipped))
            wf_values_mark_strings(&store->strings, columns[i].type, columns[i].data, rows);
}

static void mark_tables(wf_store *store) {
    for (uint32_t i = 0; i < store->all.count; i++)
        mark_columns(store, weft_columns_(store->all.items[i]), store->all.items[i]->column_count,
                     store->all.items[i]->count, 0);
}

/* A checkpoint's buffers point at the store's elements, and not at its own. */
static void mark_saved_tables(wf_store *store, const wf_image *image) {
    for (uint32_t i = 0; i < image->tables.count; i++)
        mark_columns(store, image->tables.items[i].columns, image->tables.items[i].column_count,
                     image->tables.items[i].count, WF_BUFFER);
}

void wf_tables_list(const wf_store *store, wf_archetypes *list) {
    for (uint32_t i = 0; i < store->all.count; i++)
        if (store->all.items[i]->count) wf_vec_put(list, store->all.items[i]);
    wf_archetypes_sort(list);
}

static weft_result hash_table(wf_hasher *h, const weft_archetype *archetype) {
    uint32_t count = archetype->count;
    wf_hasher_add(h, count);
    wf_hasher_add_words(h, wf_entities(archetype), count);
    WF_EACH_COLUMN(column, archetype) {
        if (column->type->info.transient) continue;
        wf_hasher_add(h, column->type->key);
        WF_TRY(wf_hasher_add_values(h, column->type, column->data, count));
        if (!column->bits) continue;
        wf_hasher_add_words(h, column->bits, count / 64);
        if (count % 64) wf_hasher_add(h, column->bits[count / 64] << (64 - count % 64));
    }
    return WEFT_OK;
}

static weft_result hash_tables(const wf_store *store, wf_hasher *h) {
    wf_archetypes filled = {0};
    if (!wf_vec_reserve(store->env->scratch, &filled, store->all.count)) return wf_no_memory(store->env, h->call);
    wf_tables_list(store, &filled);
    wf_hasher_add(h, filled.count);
    weft_result result = WEFT_OK;
    for (uint32_t i = 0; i < filled.count; i++) {
        result = hash_table(h, filled.items[i]);
        if (result) break;
    }
    wf_vec_free(store->env->scratch, &filled);
    return result;
}

static uint64_t newest_table_stamp(const wf_store *store) {
    uint64_t newest = WF_MAX(store->floor_stamp, store->pruned_stamp);
    for (uint32_t i = 0; i < store->all.count; i++) {
        const weft_archetype *archetype = store->all.items[i];
        newest = WF_MAX(newest, archetype->stamp);
        if (!archetype->count) continue;
        WF_EACH_COLUMN(column, archetype) newest = WF_MAX(newest, column->stamp);
    }
    return newest;
}

static weft_result check_tables(const wf_store *store, const char *call) {
    for (uint32_t i = 0; i < store->all.count; i++) {
        const weft_archetype *archetype = store->all.items[i];
        if (archetype->count > archetype->capacity || archetype->info->pending)
            return wf_damaged(store, call, (weft_entity)WEFT_NONE, "an archetype's row count is wrong");
        for (uint32_t row = 0, found; row < archetype->count; row++) {
            weft_entity e = wf_entities(archetype)[row];
            if (wf_index_find(store, e, &found) != archetype || found != row)
                return wf_damaged(store, call, e, "a row and its record disagree");
        }
    }
    return WEFT_OK;
}

/* ---- Copies ---- */

static bool is_first_home(const wf_table *table) { return table->home->info->id == table->archetype_id; }

static bool has_same_index(const wf_table *table) { return table->home->index == table->archetype_index; }

/* Otherwise only the columns that have been stamped differ. */
static bool rows_differ(const wf_transfer *t, const wf_table *table) {
    return table->home->stamp > t->since || table->home->count != table->count || !is_first_home(table);
}

/* Copies `count` rows over `old_count`, between a table and its home. Gives the rows that `to` has afterwards, which is
 * none if a copy hook fails. */
static uint32_t copy_rows(wf_transfer *t, const wf_table *table, weft_column_ *to, uint32_t old_count,
                          const weft_column_ *from, uint32_t count) {
    const wf_env *env = t->store->env;
    bool whole = rows_differ(t, table);
    if (!count && !old_count) return 0;
    if (whole && count) memcpy(to->data, from->data, count * sizeof(weft_entity));
    for (uint32_t i = 1; i < table->column_count; i++) {
        if (!whole && weft_columns_(table->home)[i].stamp <= t->since) continue;
        const wf_type *type = to[i].type;
        t->copied |= type->traits;
        if (count && to[i].bits) memcpy(to[i].bits, from[i].bits, wf_bit_words(count) * sizeof(uint64_t));
        wf_values_drop(env, type, to[i].data, old_count);
        if (wf_values_copy(env, type, to[i].data, from[i].data, count)) continue;
        for (uint32_t j = 1; j < table->column_count; j++)
            if (j != i) wf_values_drop(env, to[j].type, to[j].data, j < i ? count : old_count);
        if (!t->result) t->result = wf_copy_failed(env, t->call, type);
        return 0;
    }
    return count;
}

static weft_result check_copyable(const wf_transfer *t, const wf_table *table) {
    for (uint32_t i = 1; i < table->column_count; i++)
        if (!wf_may_copy(t->store->env, table->columns[i].type))
            return wf_cannot_duplicate(t->store->env, t->call, table->columns[i].type);
    return WEFT_OK;
}

/* Finds each table's archetype by ID; one that was pruned has none. */
static void pair_tables(const wf_store *store, wf_image *image) {
    const wf_archetypes *all = &store->all;
    for (uint32_t i = 0, at = 0; i < image->tables.count; i++) {
        wf_table *table = &image->tables.items[i];
        while (at < all->count && all->items[at]->info->id < table->archetype_id) at++;
        table->home = at < all->count && all->items[at]->info->id == table->archetype_id ? all->items[at] : NULL;
    }
}

static weft_result find_home(const wf_transfer *t, wf_table *table) {
    wf_signature signature;
    wf_signature_of(&signature, table->columns, table->column_count);
    return t->archetype_for(t->store->env->world, t->call, WEFT_NONE, &signature, &table->home);
}

static bool add_new_tables(const wf_store *store, wf_image *image) {
    const wf_archetypes *all = &store->all;
    uint64_t newest = image->tables.count ? image->tables.items[image->tables.count - 1].archetype_id : 0;
    uint32_t at = all->count;
    while (at && all->items[at - 1]->info->id > newest) at--;
    for (; at < all->count; at++) {
        wf_signature signature;
        wf_signature_of(&signature, weft_columns_(all->items[at]), all->items[at]->column_count);
        wf_table table = {.archetype_id = all->items[at]->info->id};
        if (!wf_vec_room(store->env->heap, &image->tables) || !wf_table_init(store->env->heap, &table, &signature))
            return false;
        wf_vec_put(&image->tables, table);
    }
    return true;
}

static weft_result reserve_saved_tables(wf_transfer *t) {
    const wf_env *env = t->store->env;
    if (!add_new_tables(t->store, t->image)) return wf_no_memory(env, t->call);
    pair_tables(t->store, t->image);
    for (uint32_t i = 0; i < t->image->tables.count; i++) {
        const wf_table *table = &t->image->tables.items[i];
        if (!table->home) continue;
        uint32_t rows = table->home->count;
        t->rows_changed |= rows_differ(t, table) || !has_same_index(table);
        if (rows && table->home->traits & WF_DROPS) WF_TRY(check_copyable(t, table));
        for (weft_column_ *column = table->columns; column != table->columns + table->column_count; column++) {
            uint32_t roomy = column->capacity ? rows + rows / 2 : rows;
            if (rows > column->capacity && !wf_column_reserve(env->heap, column, roomy))
                return wf_no_memory(env, t->call);
        }
    }
    return WEFT_OK;
}

static void save_tables(wf_transfer *t) {
    wf_table *tables = t->image->tables.items;
    uint32_t count = t->image->tables.count, kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!tables[i].home) wf_table_free(t->store->env, &tables[i]);
    for (uint32_t i = 0; i < count; i++) {
        wf_table *table = &tables[i];
        const weft_archetype *home = table->home;
        if (!home) continue;
        table->count = copy_rows(t, table, table->columns, table->count, weft_columns_(home), home->count);
        table->archetype_index = home->index;
    }
    for (uint32_t i = 0; i < count; i++)
        if (tables[i].home) tables[kept++] = tables[i];
    t->image->tables.count = kept;
}

static weft_result reserve_restored_tables(wf_transfer *t) {
    pair_tables(t->store, t->image);
    for (uint32_t i = 0; i < t->image->tables.count; i++) {
        wf_table *table = &t->image->tables.items[i];
        if (!table->count) continue;
        if (!table->home || table->home->traits & WF_ASLEEP) WF_TRY(find_home(t, table));
        if (table->home->traits & WF_DROPS) WF_TRY(check_copyable(t, table));
        if (!wf_columns_reserve(t->store, table->home, table->count)) return wf_no_memory(t->store->env, t->call);
        t->rows_changed |= rows_differ(t, table);
    }
    /* An entity that came and went has left its mark on the index. */
    for (uint32_t i = 0; i < t->store->all.count; i++) t->rows_changed |= t->store->all.items[i]->stamp > t->since;
    return WEFT_OK;
}

/* To other checkpoints, what is restored is a change. */
static void restore_table(wf_transfer *t, wf_table *table) {
    weft_archetype *home = table->home;
    if (rows_differ(t, table)) home->stamp = t->store->head->tick;
    WF_EACH_COLUMN(column, home)
        if (column->stamp > t->since) column->stamp = t->store->head->tick;
    home->count = copy_rows(t, table, weft_columns_(home), home->count, table->columns, table->count);
    /* Records that have just been restored cannot name an archetype whose index has changed, or one that is far. */
    if (t->store->index.stamp > t->since && (!has_same_index(table) || home->traits & WF_FAR))
        wf_index_place_rows(t->store, home, 0, home->count);
}

static void restore_tables(wf_transfer *t) {
    wf_table *tables = t->image->tables.items;
    uint32_t count = t->image->tables.count;
    wf_index_hide(t->store);
    for (uint32_t i = 0, at = 0; i < t->store->all.count; i++) {
        weft_archetype *archetype = t->store->all.items[i];
        while (at < count && tables[at].archetype_id < archetype->info->id) at++;
        if (at < count && tables[at].archetype_id == archetype->info->id && tables[at].count) {
            restore_table(t, &tables[at]);
        } else if (archetype->count) {
            t->copied |= archetype->traits;
            wf_rows_clear(t->store, archetype);
        }
    }
    /* The tables whose archetypes were pruned have new ones, which have just been emptied. */
    for (uint32_t i = 0; i < count; i++)
        if (tables[i].count && !is_first_home(&tables[i])) restore_table(t, &tables[i]);
    wf_index_reveal(t->store);
}

static weft_result reserve_installed_tables(wf_transfer *t) {
    for (uint32_t i = 0; i < t->image->tables.count; i++)
        if (t->image->tables.items[i].count) WF_TRY(find_home(t, &t->image->tables.items[i]));
    return WEFT_OK;
}

static void install_tables(wf_transfer *t) {
    for (uint32_t i = 0; i < t->image->tables.count; i++) {
        wf_table *table = &t->image->tables.items[i];
        if (table->count) wf_rows_install(t->store, table->home, table->columns, table->count);
        table->count = 0;
    }
}

const wf_kind wf_tables = {
    .visit_entity = visit_row,
    .mark_strings = mark_tables,
    .mark_image_strings = mark_saved_tables,
    .hash = hash_tables,
    .newest_stamp = newest_table_stamp,
    .check = check_tables,
    .reserve = {[WF_SAVE] = reserve_saved_tables,
                [WF_RESTORE] = reserve_restored_tables,
                [WF_INSTALL] = reserve_installed_tables},
    .copy = {[WF_SAVE] = save_tables, [WF_RESTORE] = restore_tables, [WF_INSTALL] = install_tables},
    .clear = clear_tables,
    .shrink = wf_column_indices_trim,
    .free = wf_archetypes_free,
    .free_image = free_saved_tables,
};
