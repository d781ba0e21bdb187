/* Columns: their memory, and the capacity that they give an archetype. */
#ifndef WF_STORE_COLUMNS_H
#define WF_STORE_COLUMNS_H

#include "store/archetype.h"

static inline size_t wf_bit_words(size_t rows) { return (rows + 63) / 64; }

void wf_bits_fill(uint64_t *bits, uint32_t first, uint32_t count, bool on);

/* Sets up the column of entities, and after it one for each ID. None has memory yet. */
void wf_columns_init(weft_column_ *columns, const wf_column_id *ids, uint32_t count);

bool wf_column_reserve(wf_heap *heap, weft_column_ *column, uint32_t capacity);
void wf_column_free(wf_heap *heap, weft_column_ *column);

/* Exchanges the buffers of two columns of one type. */
void wf_column_swap(weft_column_ *a, weft_column_ *b);

/* Sets an archetype's capacity from its columns', after their buffers changed. */
void wf_columns_measure(wf_store *store, weft_archetype *archetype);

bool wf_columns_grow(wf_store *store, weft_archetype *archetype, uint32_t total);

static inline bool wf_columns_reserve(wf_store *store, weft_archetype *archetype, uint32_t total) {
    return total <= archetype->capacity || wf_columns_grow(store, archetype, total);
}

/* These give back most spare capacity, and all of it where there are no rows. True if there was some. */
bool wf_column_shrink(wf_heap *heap, weft_column_ *column, uint32_t rows);
bool wf_columns_shrink(wf_store *store, weft_archetype *archetype);

#endif
