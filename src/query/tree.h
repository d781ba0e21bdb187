/* A query's parent-first order, with pointers to the values.
 *
 * The order is that of the matches in a loop, each after those of its ancestors that have not come yet. So it depends
 * on the world alone, however it was reached. It is kept up in two steps: tree_changes.c marks the entities whose place
 * may have changed, and tree_order.c places those again among the rest. To build it is to do that from nothing. */
#ifndef WF_QUERY_TREE_H
#define WF_QUERY_TREE_H

#include "query/query.h"

/* An archetype that matches, or that has held an outsider. Table 0 stands for none, and so does mark 0. */
typedef struct wf_tree_table {
    const weft_archetype *archetype; /* `nowhere` once it is forgotten */
    const weft_column_ *edges;       /* NULL, like the next two, where it lacks the type */
    unsigned char *values, *inputs;
    uint32_t first, room, count; /* its range of ranks, and how many of them have rows */
    uint32_t readers;            /* the entries whose parent's value is here */
    uint32_t outsiders;
    bool stale, moved; /* its rows may differ; its columns have other addresses */
} wf_tree_table;

/* An ancestor of a match that is no match itself, as it was last seen. */
typedef struct wf_tree_outsider {
    weft_entity entity, target;
    uint32_t table, row;
} wf_tree_outsider;

/* What an entry of the order has beside what a walk sees. */
typedef struct wf_tree_origin {
    uint32_t rank; /* of the row that led to it, which is the first in its subtree */
    uint32_t home; /* the table of its parent's value */
} wf_tree_origin;

typedef enum wf_tree_progress { WF_TREE_WAITING, WF_TREE_ON_PATH, WF_TREE_PLACED } wf_tree_progress;

/* A slot whose entry is void. Its entity is to be placed again, and that entity's ancestors all have marks too. */
typedef struct wf_tree_mark {
    uint32_t slot, table, row; /* no table if the slot is free */
    uint32_t parent;           /* a mark */
    uint32_t next;             /* on a path, the mark below; once placed, the one whose value its children get */
    uint32_t place, rank;      /* of its new entry */
    uint8_t progress;
    bool is_match;
    bool moved; /* its children may need another pointer */
} wf_tree_mark;

/* Entries that change place together. */
typedef struct wf_tree_run {
    uint32_t from, to, count;
} wf_tree_run;

typedef struct wf_tree {
    const wf_type *relationship, *value, *input;
    uint64_t stamp; /* when it was last up to date; 0 if it has to be built */
    const char *call;
    bool inherits; /* a parent that lacks the value stands for its nearest ancestor that has it */
    bool running;

    /* The entries of the order. Only `entities` keeps their count. */
    WF_VEC(weft_entity) entities, parents;
    WF_VEC(void *) values;
    WF_VEC(const void *) parent_values, inputs;
    WF_VEC(wf_tree_origin) origins;

    /* What they were made from. A rank numbers a row in loop order, with gaps for archetypes to grow into. */
    WF_VEC(wf_tree_table) tables;
    wf_map table_numbers;                          /* by the address of an archetype */
    WF_VEC(weft_entity) row_entities, row_targets; /* by rank; no entity where the row does not match */
    WF_VEC(wf_tree_outsider) outsiders;            /* parent first */

    /* For the length of a refresh. */
    WF_VEC(wf_tree_mark) marks;
    WF_VEC(uint32_t) mark_numbers; /* by slot */
    WF_VEC(uint64_t) due;          /* by rank, a bit for each marked match */
    WF_VEC(weft_entity) listed;
    WF_VEC(wf_tree_run) runs;
    bool lacks_a_parent; /* one has no row, and no stamp would tell when it gets one */
} wf_tree;

/* Brings the order up to date, and tells whether a walk has anything new to see. */
weft_result wf_tree_refresh(wf_store *store, weft_query *query, bool *changed);

/* The query has a tree, and this empty archetype is about to leave its matches, or to be freed with its stamps. */
void wf_tree_forget(weft_query *query, const weft_archetype *archetype);
void wf_tree_free(weft_query *query);

/* ---- The steps of a refresh ---- */

typedef enum wf_tree_state { WF_TREE_CURRENT, WF_TREE_STALE, WF_TREE_UNFIT } wf_tree_state;

/* Finds the stale tables. A tree is unfit if its ranks or its pointers are of no more use. It is cluttered if most of
 * its tables stand for no match and hold no outsider. */
wf_tree_state wf_tree_survey(const wf_store *store, const weft_query *query, bool *is_cluttered);

/* Empties a tree, and gives it a stale table for each match. These two are false if memory ran out. */
bool wf_tree_reset(const weft_query *query);
bool wf_tree_mark_changes(const wf_store *store, const weft_query *query);

weft_result wf_tree_place_marked(const wf_store *store, const weft_query *query);
void wf_tree_unmark(wf_tree *tree);

static inline uint32_t wf_tree_table_number(const wf_tree *tree, const weft_archetype *archetype) {
    return (uint32_t)wf_map_get(&tree->table_numbers, wf_from_pointer(archetype));
}

static inline weft_entity wf_tree_target(const wf_tree_table *table, uint32_t row) {
    return table->edges ? wf_target_of(wf_cell(table->edges, row)) : WEFT_NONE;
}

#endif
