/* Rows: the one owner of inserting, moving and removing them, and of writing their values.
 *
 * A change has two steps so that it can fail cleanly. First the rows past an archetype's count are prepared: reserved
 * and given their default values, which can be undone. Then they are taken into use, which cannot fail. */
#ifndef WF_STORE_ROWS_H
#define WF_STORE_ROWS_H

#include "store/columns.h"
#include "store/kinds.h"

/* A set of an archetype's columns, by index. */
typedef struct wf_column_set {
    uint64_t words[(WEFT_MAX_ENTITY_TYPES + 1) / 64];
} wf_column_set;

static inline void wf_column_set_add(wf_column_set *set, const weft_archetype *archetype, const weft_column_ *column) {
    weft_put_bit_(set->words, (uint32_t)(column - weft_columns_(archetype)), true);
}

/* ---- Writing ---- */

/* Moves a value into a cell that holds nothing to drop, and stamps its column. */
WEFT_FAST_ void wf_cell_write(const weft_head_ *head, weft_column_ *column, uint32_t row, const void *value) {
    WEFT_STORE_(column->stamp, head->tick);
    wf_copy(wf_cell(column, row), value, column->size);
}

/* The same, in the place of the value that is there. */
void wf_cell_replace(const wf_store *store, weft_column_ *column, uint32_t row, const void *value);

/* Moves values of any type into a range of rows: one after another, or with a stride of 0 one for all. `fresh` rows
 * have just got the type's column. The values were admitted. */
void wf_rows_write(wf_store *store, const weft_archetype *archetype, uint32_t first, uint32_t count,
                   const wf_type *type, const unsigned char *values, size_t stride, bool fresh);

/* ---- Inserting ---- */

/* Gives new rows the enable bits that their types start with. */
void wf_rows_start_bits(const weft_archetype *archetype, uint32_t first, uint32_t count);

/* Reserves `count` rows after those pending, and gives defaults to their columns that are not `supplied`. */
weft_result wf_rows_prepare(wf_store *store, const char *call, weft_archetype *archetype, uint32_t count,
                            const wf_column_set *supplied);

/* Undoes the archetype's latest wf_rows_prepare. */
void wf_rows_unprepare(wf_store *store, weft_archetype *archetype, uint32_t count, const wf_column_set *supplied);

/* Gives an entity the row past the last, whose values have been written. */
WEFT_FAST_ void wf_row_insert(wf_store *store, weft_archetype *archetype, weft_entity e) {
    uint32_t row = archetype->count++;
    archetype->stamp = store->head->tick;
    wf_index_place(store->head, e, archetype, row);
    wf_entities(archetype)[row] = e;
}

/* Takes prepared rows into use, once their entity column is written. */
void wf_rows_insert(wf_store *store, weft_archetype *archetype, uint32_t count);

/* The same, taking an ID for each row, freed slots first, and listing them. */
void wf_rows_insert_taking_ids(wf_store *store, weft_archetype *archetype, uint32_t count, weft_entity *list);

/* Gives an empty archetype the rows of columns that are like its own, by exchanging their buffers. */
void wf_rows_install(wf_store *store, weft_archetype *archetype, weft_column_ *columns, uint32_t count);

/* ---- Moving ---- */

/* A column in the archetype that a row leaves and in the one that it enters, in bytes from their starts. */
typedef struct wf_column_pair {
    uint16_t from, to;
} wf_column_pair;

/* Pairs the columns that hold values or bits: first those that are carried, and then those that are left behind. */
typedef struct wf_move {
    weft_archetype *to;
    const wf_column_pair *pairs;
    uint32_t carried, left;
} wf_move;

static inline weft_column_ *wf_column_at(const weft_archetype *archetype, size_t offset) {
    return (weft_column_ *)((uintptr_t)archetype + offset);
}

static inline uint16_t wf_column_offset(const weft_archetype *archetype, const weft_column_ *column) {
    return (uint16_t)((uintptr_t)column - (uintptr_t)archetype);
}

wf_move wf_move_plan(const weft_archetype *from, weft_archetype *to, wf_column_pair pairs[WEFT_MAX_ENTITY_TYPES]);

/* The columns of `to` that a row from the other needs no defaults for. */
wf_column_set wf_columns_shared(const weft_archetype *to, const weft_archetype *from);

/* The part of wf_row_move that few archetypes need: enable bits, and records that cannot hold an archetype's index. */
weft_result wf_row_finish_move(const weft_archetype *from, uint32_t row, weft_archetype *to,
                               const wf_column_pair *pairs, uint32_t carried, uint32_t left);

/* Fills a hole from the last row. */
WEFT_FAST_ void wf_cell_close(const weft_column_ *column, size_t row, size_t last) {
    unsigned char *data = column->data;
    WF_FOR_SIZE(size, column->size, wf_copy_fixed(data + row * size, data + last * size, size));
}

/* The same, after copying the cell to its new row. */
WEFT_FAST_ void wf_cell_carry(const weft_column_ *from, const weft_column_ *to, size_t row, size_t last,
                              size_t new_row) {
    unsigned char *data = from->data;
    WF_FOR_SIZE(size, from->size, {
        wf_copy_fixed(to->data + new_row * size, data + row * size, size);
        wf_copy_fixed(data + row * size, data + last * size, size);
    });
}

/* Moves a row past the last of another archetype, where its new columns have been written. The values that it leaves
 * behind hold nothing to drop. Returns WEFT_OK, so that a shortcut can end in this call. */
WEFT_FAST_ weft_result wf_row_move(weft_head_ *head, weft_archetype *from, uint32_t row, wf_move move) {
    weft_archetype *to = move.to;
    size_t last = --from->count, new_row = to->count++;
    from->stamp = to->stamp = head->tick;
    weft_entity *entities = wf_entities(from), e = entities[row], moved = entities[last];
    entities[row] = moved;
    wf_entities(to)[new_row] = e;
    wf_index_write(head, moved, from, row);
    wf_index_write(head, e, to, (uint32_t)new_row);
    const wf_column_pair *pair = move.pairs, *end = pair + move.carried;
    for (; pair != end; pair++)
        wf_cell_carry(wf_column_at(from, pair->from), wf_column_at(to, pair->to), row, last, new_row);
    for (end += move.left; pair != end; pair++) wf_cell_close(wf_column_at(from, pair->from), row, last);
    if (WEFT_LIKELY_(!((from->traits | to->traits) & (WF_HAS_BITS | WF_FAR)))) return WEFT_OK;
    return wf_row_finish_move(from, row, to, move.pairs, move.carried, move.left);
}

/* Moves some entities of one archetype to prepared rows, and drops the values that they leave behind. */
void wf_rows_move(wf_store *store, weft_archetype *from, wf_move move, const weft_entity *entities, uint32_t count);

/* The same for every row. If they are all that the other archetype will hold, it takes the columns as they are. */
void wf_rows_move_all(wf_store *store, weft_archetype *from, wf_move move);

/* ---- Removing ---- */

void wf_rows_drop(const wf_store *store, const weft_archetype *archetype, uint32_t first, uint32_t count);

/* Removes a row whose values hold nothing. The last row fills the hole. The entity's record is left as it is. */
WEFT_FAST_ void wf_row_close(wf_store *store, weft_archetype *archetype, uint32_t row) {
    uint32_t last = --archetype->count;
    archetype->stamp = store->head->tick;
    if (row == last) return;
    weft_entity *entities = wf_entities(archetype), moved = entities[last];
    wf_index_write(store->head, moved, archetype, row);
    entities[row] = moved;
    if (archetype->traits & WF_HAS_BITS)
        WF_EACH_FILLED_COLUMN(column, archetype)
            if (column->bits) weft_put_bit_(column->bits, row, weft_bit_(column->bits, last));
    /* Skipping the tags spares cache misses, but has each column wait for the one before. */
    if (archetype->traits & WF_MOSTLY_TAGS)
        WF_EACH_FILLED_COLUMN(column, archetype) wf_cell_close(column, row, last);
    else
        WF_EACH_COLUMN(column, archetype) wf_cell_close(column, row, last);
}

/* Tells the kinds that keep track of a row's values that it is about to lose them all. */
WEFT_FAST_ void wf_row_release(wf_store *store, const weft_archetype *archetype, uint32_t row) {
    for (uint32_t kinds = archetype->traits >> WF_FIRST_KIND_BIT; kinds; kinds &= kinds - 1)
        wf_kinds[weft_lowest_bit_(kinds)]->remove_all(store, archetype, row);
}

/* Removes any row. */
WEFT_FAST_ void wf_row_remove(wf_store *store, weft_archetype *archetype, uint32_t row) {
    wf_row_release(store, archetype, row);
    if (archetype->traits & WF_DROPS) wf_rows_drop(store, archetype, row, 1);
    wf_row_close(store, archetype, row);
}

/* Moves the prepared rows down by one, after wf_row_remove left a gap below them. */
void wf_rows_follow_count(weft_archetype *archetype);

/* Removes every row, and frees the IDs so that later spawns take them in the order of the rows. */
void wf_rows_remove_all(wf_store *store, weft_archetype *archetype);

/* Drops every value and empties the archetype. Records and the other kinds of state are left to the caller. */
void wf_rows_clear(wf_store *store, weft_archetype *archetype);

#endif
