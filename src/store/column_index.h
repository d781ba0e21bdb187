/* Column indices: for each type in use, its columns by archetype index. Inline calls go through one from an entity's
 * record to its value. A table of pointers takes at most 16 KiB, and one of numbers a byte for each archetype. */
#ifndef WF_STORE_COLUMN_INDEX_H
#define WF_STORE_COLUMN_INDEX_H

#include "store/archetype.h"

typedef struct wf_column_table {
    void *items;
    size_t size; /* in bytes */
} wf_column_table;

bool wf_column_indices_init(wf_store *store);
void wf_column_indices_free(wf_store *store);

/* Makes room for one more type, and gives a type's entry, which may be a new one. */
bool wf_column_indices_room(wf_store *store);
weft_column_index_ *wf_column_index_take(wf_store *store, uint64_t key);

/* The first archetype that is far turns every table into numbers. */
bool wf_column_indices_reserve(wf_store *store, const weft_archetype *archetype);
void wf_column_indices_add(wf_store *store, const weft_archetype *archetype);
void wf_column_indices_remove(wf_store *store, const weft_archetype *archetype);

/* Turns them back once none is, if there is memory. This and the next are for compactions, which end lookups. */
void wf_column_indices_narrow(wf_store *store);
void wf_column_indices_trim(wf_store *store);

#endif
