/* Spawning entities as one group: all or none. */
#ifndef WF_MUTATE_SPAWN_GROUP_H
#define WF_MUTATE_SPAWN_GROUP_H

#include "mutate/mutations.h"
#include "store/rows.h"

typedef struct wf_spawn_row {
    weft_entity entity; /* free, with room for it in the index; or a placeholder's; or taken by a staged call */
    bool staged;        /* that call took it */
    bool announces;     /* fires weft_on_spawn */
    bool stands_in;     /* is placed as a placeholder */
    /* The world's own handles, with finished values (strings interned); a tag's data is not read. A relationship
     * appears once per edge, and a sparse one may appear once with the target WEFT_NONE. */
    weft_value *values;
    uint32_t count;
    const bool *enabled; /* by value, for the enableable ones. NULL: as registered */
    bool *left_out;      /* by value, those that are only dropped. NULL: none */

    weft_archetype *archetype; /* the rest is wf_spawn_group's own */
    uint32_t index;
    wf_column_set supplied;
} wf_spawn_row;

static inline wf_type *wf_spawn_row_type(const wf_spawn_row *row, uint32_t index) {
    return wf_type_of(row->values[index].type);
}

static inline weft_entity wf_spawn_row_target(const wf_spawn_row *row, uint32_t index) {
    return wf_is_relationship(wf_spawn_row_type(row, index)) ? wf_target_of(row->values[index].data) : WEFT_NONE;
}

static inline bool wf_spawn_row_keeps(const wf_spawn_row *row, uint32_t index) {
    return !row->left_out || !row->left_out[index];
}

typedef struct wf_edge_place {
    uint32_t row, value;
} wf_edge_place;

typedef struct wf_group {
    wf_spawn_row *rows;
    uint32_t count;
    /* The values are taken as they are: no needs are added. Either way none is repeated, every target is in use or in
     * the group, and the top state's tag and sparse needs are the caller's to add. */
    bool exact;
    /* Optional, with `exact` and no row that announces: every edge, in the order to link. */
    const wf_edge_place *edges;
    uint32_t edge_count;
} wf_group;

/* Spawns a group at once; the caller holds a scope (wf_scope_open) that is not staging anything for it. Each row
 * whose values the world took gets a `count` of 0, and the others' are still the caller's to drop. A failure (a key
 * that is taken, too many types, no memory) changes nothing. Queries get `on_added` once all are placed. */
weft_result wf_spawn_group(weft_world *w, const char *call, wf_group *group);

void wf_spawn_announce(weft_world *w, weft_entity e);

#endif
