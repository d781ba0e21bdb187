/* Rows: writing, inserting, moving and removing them. */
#include "store/rows.h"

void wf_cell_replace(const wf_store *store, weft_column_ *column, uint32_t row, const void *value) {
    wf_values_give_way(store->env, column->type, wf_cell(column, row), value, 1);
    wf_values_drop(store->env, column->type, wf_cell(column, row), 1);
    wf_cell_write(store->head, column, row, value);
}

void wf_rows_write(wf_store *store, const weft_archetype *archetype, uint32_t first, uint32_t count,
                   const wf_type *type, const unsigned char *values, size_t stride, bool fresh) {
    if (type->traits & WF_KEPT) {
        for (uint32_t i = 0; i < count; i++)
            wf_kind_of(type)->put(store, archetype, first + i, type, values + i * stride, fresh);
        return;
    }
    weft_column_ *column = wf_column_of(archetype, type);
    if (!fresh) {
        wf_values_give_way(store->env, type, wf_cell(column, first), values, count);
        wf_values_drop(store->env, type, wf_cell(column, first), count);
    }
    if (stride)
        wf_copy(wf_cell(column, first), values, count * stride);
    else
        wf_values_repeat(store->env, type, wf_cell(column, first), values, count);
    column->stamp = store->head->tick;
}

void wf_rows_start_bits(const weft_archetype *archetype, uint32_t first, uint32_t count) {
    WF_EACH_FILLED_COLUMN(column, archetype) {
        if (!column->bits) continue;
        if (count == 1)
            weft_put_bit_(column->bits, first, wf_starts_on(column->type));
        else
            wf_bits_fill(column->bits, first, count, wf_starts_on(column->type));
    }
}

static void drop_prepared(wf_store *store, weft_archetype *archetype, uint32_t count, const wf_column_set *supplied,
                          uint32_t column_end) {
    const weft_column_ *columns = weft_columns_(archetype);
    for (uint32_t i = 1; i < column_end; i++)
        if (!weft_bit_(supplied->words, i))
            wf_values_drop(store->env, columns[i].type,
                           wf_cell(&columns[i], archetype->count + archetype->info->pending), count);
}

weft_result wf_rows_prepare(wf_store *store, const char *call, weft_archetype *archetype, uint32_t count,
                            const wf_column_set *supplied) {
    uint32_t first = archetype->count + archetype->info->pending;
    if (!wf_columns_reserve(store, archetype, first + count)) return wf_no_memory(store->env, call);
    const weft_column_ *columns = weft_columns_(archetype);
    for (uint32_t i = 1; i < archetype->column_count; i++) {
        const wf_type *type = columns[i].type;
        if (weft_bit_(supplied->words, i)) continue;
        if (!wf_values_repeat(store->env, type, wf_cell(&columns[i], first), type->default_value, count)) {
            drop_prepared(store, archetype, count, supplied, i);
            return wf_copy_failed(store->env, call, type);
        }
    }
    if (archetype->traits & WF_HAS_BITS) wf_rows_start_bits(archetype, first, count);
    archetype->info->pending += count;
    return WEFT_OK;
}

void wf_rows_unprepare(wf_store *store, weft_archetype *archetype, uint32_t count, const wf_column_set *supplied) {
    archetype->info->pending -= count;
    drop_prepared(store, archetype, count, supplied, archetype->column_count);
}

static void count_rows_in(const wf_store *store, weft_archetype *archetype, uint32_t count) {
    archetype->count += count;
    archetype->info->pending -= count;
    archetype->stamp = store->head->tick;
}

void wf_rows_insert(wf_store *store, weft_archetype *archetype, uint32_t count) {
    wf_index_place_rows(store, archetype, archetype->count, count);
    count_rows_in(store, archetype, count);
}

void wf_rows_insert_taking_ids(wf_store *store, weft_archetype *archetype, uint32_t count, weft_entity *list) {
    wf_index_take_rows(store, archetype, archetype->count, count, list);
    count_rows_in(store, archetype, count);
}

void wf_rows_install(wf_store *store, weft_archetype *archetype, weft_column_ *columns, uint32_t count) {
    for (uint32_t i = 0; i < archetype->column_count; i++) wf_column_swap(weft_columns_(archetype) + i, &columns[i]);
    wf_columns_measure(store, archetype);
    archetype->info->pending = count;
    wf_rows_insert(store, archetype, count);
}

wf_move wf_move_plan(const weft_archetype *from, weft_archetype *to, wf_column_pair pairs[WEFT_MAX_ENTITY_TYPES]) {
    wf_column_pair left[WEFT_MAX_ENTITY_TYPES];
    wf_move move = {to, pairs, 0, 0};
    WF_EACH_FILLED_COLUMN(column, from) {
        const weft_column_ *match = wf_column_of_edge(to, column->type, column->target);
        if (match)
            pairs[move.carried++] = (wf_column_pair){wf_column_offset(from, column), wf_column_offset(to, match)};
        else
            left[move.left++] = (wf_column_pair){wf_column_offset(from, column), 0};
    }
    wf_copy(pairs + move.carried, left, move.left * sizeof *left);
    return move;
}

wf_column_set wf_columns_shared(const weft_archetype *to, const weft_archetype *from) {
    wf_column_set shared = {{0}};
    WF_EACH_COLUMN(column, to)
        if (!column->size || wf_column_of_edge(from, column->type, column->target))
            wf_column_set_add(&shared, to, column);
    return shared;
}

weft_result wf_row_finish_move(const weft_archetype *from, uint32_t row, weft_archetype *to,
                               const wf_column_pair *pairs, uint32_t carried, uint32_t left) {
    uint32_t last = from->count, new_row = to->count - 1;
    wf_index_place(to->store->head, wf_entities(to)[new_row], to, new_row);
    if (!((from->traits | to->traits) & WF_HAS_BITS)) return WEFT_OK;
    wf_rows_start_bits(to, new_row, 1);
    for (uint32_t i = 0; i < carried + left; i++) {
        uint64_t *bits = wf_column_at(from, pairs[i].from)->bits;
        if (!bits) continue;
        if (i < carried) weft_put_bit_(wf_column_at(to, pairs[i].to)->bits, new_row, weft_bit_(bits, row));
        weft_put_bit_(bits, row, weft_bit_(bits, last));
    }
    return WEFT_OK;
}

/* Drop hooks may read the world, so they run before anything has moved. */
static void drop_left_behind(const wf_store *store, const weft_archetype *from, wf_move move, uint32_t first,
                             uint32_t count) {
    for (uint32_t i = move.carried; i < move.carried + move.left; i++) {
        const weft_column_ *column = wf_column_at(from, move.pairs[i].from);
        wf_values_drop(store->env, column->type, wf_cell(column, first), count);
    }
}

void wf_rows_move(wf_store *store, weft_archetype *from, wf_move move, const weft_entity *entities, uint32_t count) {
    for (uint32_t i = 0, row; i < count; i++) {
        wf_index_find(store, entities[i], &row);
        drop_left_behind(store, from, move, row, 1);
        wf_row_move(store->head, from, row, move);
        move.to->info->pending--;
    }
}

static void append_column(const weft_column_ *to, uint32_t first, const weft_column_ *from, uint32_t count) {
    memcpy(wf_cell(to, first), from->data, (size_t)count * from->size);
    if (!from->bits) return;
    for (uint32_t i = 0; i < count; i++) weft_put_bit_(to->bits, first + i, weft_bit_(from->bits, i));
}

void wf_rows_move_all(wf_store *store, weft_archetype *from, wf_move move) {
    weft_archetype *to = move.to;
    uint32_t count = from->count;
    drop_left_behind(store, from, move, 0, count);
    if (!to->count && to->info->pending == count) {
        wf_column_swap(weft_columns_(to), weft_columns_(from));
        for (const wf_column_pair *pair = move.pairs; pair != move.pairs + move.carried; pair++)
            wf_column_swap(wf_column_at(to, pair->to), wf_column_at(from, pair->from));
        wf_columns_measure(store, from);
        wf_columns_measure(store, to);
    } else {
        append_column(weft_columns_(to), to->count, weft_columns_(from), count);
        for (const wf_column_pair *pair = move.pairs; pair != move.pairs + move.carried; pair++)
            append_column(wf_column_at(to, pair->to), to->count, wf_column_at(from, pair->from), count);
    }
    from->count = 0;
    from->stamp = store->head->tick;
    wf_rows_insert(store, to, count);
}

void wf_rows_drop(const wf_store *store, const weft_archetype *archetype, uint32_t first, uint32_t count) {
    WF_EACH_COLUMN(column, archetype) wf_values_drop(store->env, column->type, wf_cell(column, first), count);
}

void wf_rows_follow_count(weft_archetype *archetype) {
    uint32_t first = archetype->count, pending = archetype->info->pending;
    if (!pending) return;
    for (uint32_t i = 0; i < archetype->column_count; i++) {
        weft_column_ *column = weft_columns_(archetype) + i;
        memmove(wf_cell(column, first), wf_cell(column, first + 1), (size_t)pending * column->size);
        if (!column->bits) continue;
        for (uint32_t row = first; row < first + pending; row++)
            weft_put_bit_(column->bits, row, weft_bit_(column->bits, row + 1));
    }
}

void wf_rows_remove_all(wf_store *store, weft_archetype *archetype) {
    if (archetype->traits & WF_KEPT)
        for (uint32_t row = 0; row < archetype->count; row++) wf_row_release(store, archetype, row);
    wf_index_release_all(store, wf_entities(archetype), archetype->count);
    wf_rows_clear(store, archetype);
}

void wf_rows_clear(wf_store *store, weft_archetype *archetype) {
    if (!archetype->count) return;
    if (archetype->traits & WF_DROPS) wf_rows_drop(store, archetype, 0, archetype->count);
    archetype->count = 0;
    archetype->stamp = store->head->tick;
}
