/* Tables: the rows of archetypes, as a kind of state. */
#ifndef WF_STORE_TABLES_H
#define WF_STORE_TABLES_H

#include "store/rows.h"

/* The rows of one archetype, in an image. */
typedef struct wf_table {
    /* As in the archetype: the entity column, and then the others. Freeing the image drops the first `count` values of
     * each, so a loader counts rows only once all their values are made. */
    weft_column_ *columns;
    uint32_t column_count, count;
    uint64_t archetype_id;    /* of the archetype that a checkpoint copied */
    uint32_t archetype_index; /* that it had then, which the image's records name */
    weft_archetype *home;     /* during a transfer */
} wf_table;

/* Gives a zeroed table its columns, which have no memory yet. */
bool wf_table_init(wf_heap *heap, wf_table *table, const wf_signature *signature);

/* Drops its values, and leaves it zeroed. */
void wf_table_free(const wf_env *env, wf_table *table);

/* Lists the archetypes that hold rows, in the order of iteration. `list` has room for all archetypes. */
void wf_tables_list(const wf_store *store, wf_archetypes *list);

#endif
