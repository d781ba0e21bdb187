/* Rows: making room for them, and adding, moving and removing them.
 *
 * A change has two steps so that it can fail cleanly. First the rows past an archetype's count are reserved and
 * given their default values, which can be undone. Then they are taken into use, which cannot fail. */
#ifndef WF_STORE_ROWS_H
#define WF_STORE_ROWS_H

#include "store/archetype.h"

static inline size_t wf_bit_words(size_t rows) { return (rows + 63) / 64; }

void wf_bits_fill(uint64_t *bits, uint32_t first, uint32_t count, bool on);

/* These also serve columns outside any archetype, which start zeroed but for their `size` and `type`. */
bool wf_column_reserve(wf_heap *heap, weft_column_ *column, uint32_t capacity);
void wf_column_free(wf_heap *heap, weft_column_ *column);

/* Exchanges the buffers of two columns of one type. */
void wf_column_swap(weft_column_ *a, weft_column_ *b);

/* Sets an archetype's capacity from its columns', after their buffers changed. */
void wf_rows_measure(wf_store *store, weft_archetype *archetype);

bool wf_rows_grow(wf_store *store, weft_archetype *archetype, uint32_t total);

static inline bool wf_rows_reserve(wf_store *store, weft_archetype *archetype, uint32_t total) {
    return total <= archetype->capacity || wf_rows_grow(store, archetype, total);
}

/* Gives back most spare capacity, and all of an empty archetype's. True if there was some. */
bool wf_rows_shrink(wf_store *store, weft_archetype *archetype);

/* A set of an archetype's columns, by index. */
typedef struct wf_column_set {
    uint64_t words[(WEFT_MAX_ENTITY_TYPES + 1) / 64];
} wf_column_set;

static inline void wf_column_set_add(wf_column_set *set, const weft_archetype *archetype, const weft_column_ *column) {
    weft_put_bit_(set->words, (uint32_t)(column - weft_columns_(archetype)), true);
}

/* The columns of `to` that `from` has too. */
wf_column_set wf_columns_shared(const weft_archetype *to, const weft_archetype *from);

/* Reserves `count` rows after those pending, and gives defaults to their columns that are not `supplied`. */
weft_result wf_rows_prepare(wf_store *store, const char *call, weft_archetype *archetype, uint32_t count,
                            const wf_column_set *supplied);

/* Undoes the archetype's latest wf_rows_prepare. */
void wf_rows_unprepare(wf_store *store, weft_archetype *archetype, uint32_t count, const wf_column_set *supplied);

/* Takes prepared rows into use, once their entity column is written. */
void wf_rows_append(wf_store *store, weft_archetype *archetype, uint32_t count);

/* The same, taking an ID for each row, freed slots first. */
void wf_rows_append_taken(wf_store *store, weft_archetype *archetype, uint32_t count);

/* Moves a row to the next prepared row of `to`, and drops the values that `to` has no column for. */
void wf_row_move(wf_store *store, weft_archetype *from, uint32_t row, weft_archetype *to);

/* The same for every row. Where they are all that `to` will hold, it takes the columns without a copy. */
void wf_rows_move_all(wf_store *store, weft_archetype *from, weft_archetype *to);

/* Drops the values of a range of rows, which the caller then removes. */
void wf_rows_drop(const wf_store *store, const weft_archetype *archetype, uint32_t first, uint32_t count);

/* Drops every value and empties the archetype. Records are left to the caller. */
void wf_rows_clear(wf_store *store, weft_archetype *archetype);

/* Moves the prepared rows down by one, after wf_row_close left a gap below them. */
void wf_rows_follow_count(weft_archetype *archetype);

/* Closes the hole of a row whose values are gone: the last row fills it, and its record follows. */
WEFT_FAST_ void wf_row_close(wf_store *store, weft_archetype *archetype, uint32_t row) {
    uint32_t last = --archetype->count;
    archetype->stamp = store->head.tick;
    if (row == last) return;
    weft_entity *entities = wf_entities(archetype), moved = entities[last];
    const weft_column_ *column = weft_columns_(archetype), *end = column + archetype->column_count;
    entities[row] = moved;
    wf_index_place(store, moved, archetype, row);
    while (++column != end) {
        wf_copy(wf_cell(column, row), wf_cell(column, last), column->size);
        if (column->bits) weft_put_bit_(column->bits, row, weft_bit_(column->bits, last));
    }
}

#endif
