/* Selections: the rows that one command changes, fixed before any of them moves. */
#ifndef WF_QUERY_SELECTION_H
#define WF_QUERY_SELECTION_H

#include "query/walk.h"
#include "store/rows.h"

/* Some rows of one archetype. */
typedef struct wf_row_selection {
    weft_archetype *from;
    const weft_entity *entities; /* may be NULL if `whole` */
    uint32_t count;
    bool whole;             /* the first `count` rows */
    weft_archetype *to;     /* where they are going; NULL for a despawn */
    wf_column_set supplied; /* the columns there that need no defaults */
    /* Where that changes their sets: a type that they all lack and get with its needs, or one that they all lose. */
    const wf_type *gained, *lost;
} wf_row_selection;

typedef struct wf_selection {
    WF_VEC(wf_row_selection) parts;
    WF_VEC(weft_entity) entities;
    uint32_t total;
} wf_selection;

static inline weft_entity wf_selected_entity(const wf_row_selection *rows, uint32_t index) {
    return rows->entities ? rows->entities[index] : wf_entities(rows->from)[index];
}

/* The length of the run of consecutive rows that starts with the selected entity `index`, and its first row. */
uint32_t wf_selected_run(const wf_row_selection *rows, uint32_t index, uint32_t *row);

/* Selects what a loop over the query would visit. With `listed`, whole parts list their entities too. False if memory
 * ran out. The caller frees the selection either way. */
bool wf_select(wf_heap *scratch, weft_query *query, bool listed, wf_selection *selection);

/* Splits the listed parts, so that either all or none of each part's entities are in a set. False if memory ran out. */
bool wf_selection_split(wf_heap *scratch, wf_selection *selection, const wf_set *set);

void wf_selection_free(wf_heap *scratch, wf_selection *selection);

#endif
