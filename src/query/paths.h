/* Paths: what one via term reaches from each entity that a path comes through.
 *
 * A stop is an entity, with the number of the path's steps that led to it. The stops and the edges between them form a
 * graph, which is searched once, backwards from the entities that match. That takes time in proportion to its size,
 * whatever chains, cycles and diamonds it has. */
#ifndef WF_QUERY_PATHS_H
#define WF_QUERY_PATHS_H

#include "store/sets.h"

/* It goes by slot, and stands for whichever entity has that now. */
typedef struct wf_stop {
    weft_entity reached; /* or WEFT_NONE */
    uint32_t distance;   /* to that, in edges */
    uint32_t slot;
    uint32_t arrivals; /* one more than the index of the first leg that ends here, or 0 */
    uint8_t steps;
    bool is_idle; /* no edge leads here any more */
    bool in_rows; /* whether the bits of the rows count it as reaching something */
} wf_stop;

/* An edge between two stops. */
typedef struct wf_leg {
    uint32_t from, next; /* `next` is like `arrivals` */
} wf_leg;

typedef struct wf_paths {
    const weft_via *via; /* with the world's own handles */
    uint32_t length;
    WF_VEC(wf_stop) stops;
    wf_map numbers; /* one more than a stop's index, by its key */
    WF_VEC(wf_leg) legs;
    WF_VEC(uint32_t) queue;
    uint32_t linked, idle; /* how many stops there were when the legs were made, and how many of them were idle */

    /* What the last search looked at. */
    WF_VEC(const weft_archetype *) ends; /* of the entities at the end of the path */
    uint64_t indices_given_up;
    WF_VEC(weft_entity) unborn; /* ends whose spawn is staged, since no stamp here will tell when they get a row */
} wf_paths;

static inline uint64_t wf_stop_key(uint32_t slot, uint32_t steps) { return (uint64_t)steps << WEFT_SLOT_BITS_ | slot; }

/* NULL if there is no such stop. */
static inline wf_stop *wf_stop_find(const wf_paths *paths, uint32_t slot, uint32_t steps) {
    uint64_t number = wf_map_get(&paths->numbers, wf_stop_key(slot, steps));
    return number ? &paths->stops.items[number - 1] : NULL;
}

/* The same, but adds one that reaches nothing until the next search. NULL if memory ran out. */
wf_stop *wf_stop_for(wf_heap *heap, wf_paths *paths, uint32_t slot, uint32_t steps);

/* Whether a stop leads to a better answer than another, which may be NULL: a nearer one, or else a lower one. */
static inline bool wf_stop_is_better(const wf_stop *stop, const wf_stop *other) {
    if (!stop->reached || !other) return stop->reached != WEFT_NONE;
    return stop->distance != other->distance ? stop->distance < other->distance : stop->reached < other->reached;
}

/* Whether the last search, at the tick `since`, still holds. This only reads. */
bool wf_paths_hold(const wf_paths *paths, const wf_store *store, uint64_t since);

/* Gives each stop what it reaches. `since` is 0 if nothing of the last search can be trusted. False if memory ran
 * out. */
bool wf_paths_search(wf_heap *heap, wf_paths *paths, const wf_store *store, uint64_t since);

/* Leaves it with its term and no stops. */
void wf_paths_free(wf_heap *heap, wf_paths *paths);

#endif
