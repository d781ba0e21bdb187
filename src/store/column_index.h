/* Column indices: for each type in use, its columns by archetype index. Inline calls go through one from an entity's
 * record to its value. One takes at most 16 KiB, since archetypes whose index does not fit in a record are left out. */
#ifndef WF_STORE_COLUMN_INDEX_H
#define WF_STORE_COLUMN_INDEX_H

#include "store/archetype.h"

bool wf_column_indices_init(wf_store *store);
void wf_column_indices_free(wf_store *store);

/* Makes room for one more type, and gives a type's entry, which may be a new one. */
bool wf_column_indices_room(wf_store *store);
weft_column_index_ *wf_column_index_take(wf_store *store, uint64_t key);

bool wf_column_indices_reserve(wf_store *store, const weft_archetype *archetype);
void wf_column_indices_add(wf_store *store, const weft_archetype *archetype);
void wf_column_indices_remove(wf_store *store, const weft_archetype *archetype);

#endif
