/* Trackers. Each has a mirror of every archetype that its query lists: the IDs and values of the rows that it follows,
 * in the same rows. Calls that change the world do nothing for it, so a restore is a change like any other.
 *
 * A poll has three steps. tracker_scan.c compares the archetypes that were stamped with their mirrors. tracker_poll.c
 * then finds out which entities only moved, and makes the copies that it needs. Up to there it may fail, or be left by
 * a hook, and no mirror has changed. Last it writes the mirrors and the list. */
#ifndef WF_QUERY_TRACKER_H
#define WF_QUERY_TRACKER_H

#include "query/query.h"
#include "query/seen.h"

typedef struct wf_mirror {
    uint64_t archetype_id;
    uint64_t listed_in;      /* the latest poll that found the archetype among the matches */
    uint32_t rows, capacity; /* no row from `rows` on is held */
    uint64_t *held;          /* a bit for each row; the next two mean nothing where it is clear */
    weft_entity *entities;
    unsigned char *values;
} wf_mirror;

/* A row of a mirror whose entity is no longer there, or no longer followed. */
typedef struct wf_departure {
    wf_mirror *mirror;
    uint32_t row;
    bool has_moved; /* it is followed in another row */
    void *before;   /* its value, set aside */
} wf_departure;

/* A row of an archetype that differs from its mirror. */
typedef struct wf_arrival {
    wf_mirror *mirror;
    uint32_t row;
    bool is_change; /* the scan knows that of an entity which has kept its row; the rest are looked into later */
    weft_entity entity;
    const void *value; /* what the mirror is to hold: at first the world's */
    void *before;
    uint64_t digest;
} wf_arrival;

/* How a value was taken, since a type's hooks may be replaced while it is held. */
typedef struct wf_provenance {
    uint64_t digest; /* of what the save hook wrote, or 0 */
    bool is_copy;    /* by the copy hook */
} wf_provenance;

struct weft_tracker {
    weft_query *query;
    const wf_type *type;
    weft_tracker *previous, *next;
    wf_seen seen;
    uint64_t polls;
    bool is_to_shrink;

    wf_heap pool; /* for mirrors and the elements of buffers; it keeps what is freed */
    WF_VEC(wf_mirror *) mirrors;
    wf_map mirrors_by_id;
    WF_VEC(wf_provenance) provenances; /* by slot; empty until the type has a hook that matters */

    /* Until the next poll. */
    WF_VEC(weft_change) changes;
    WF_VEC(void *) loose; /* values that own something and are in no mirror */
    wf_arena values;      /* all that are in none */

    /* For the length of a poll. */
    WF_VEC(wf_departure) departures;
    WF_VEC(wf_arrival) arrivals;
    WF_VEC(uint32_t) departure_numbers; /* by slot; never cleared, so what an entry leads to has to be checked */
    WF_VEC(uint64_t) matching;          /* a bit for each row of one archetype */
};

/* NULL if memory ran out. */
weft_tracker *wf_trackers_add(weft_query *query, const wf_type *type);
void wf_trackers_remove(weft_tracker *tracker);

/* Fills in `changes`. `scope` is for wf_seen_advance. */
weft_result wf_trackers_poll(weft_tracker *tracker, const char *call, uint64_t scope);

void wf_trackers_mark_strings(const wf_queries *queries);

/* Gives back spare memory. What a tracker's last list points into has to wait for its next poll, which calls the
 * second. */
void wf_trackers_shrink(const wf_queries *queries);
void wf_trackers_finish_shrinking(weft_tracker *tracker);

/* ---- Mirrors ---- */

/* That of an archetype, or NULL if it has none. */
static inline wf_mirror *wf_mirror_find(const weft_tracker *tracker, const weft_archetype *archetype) {
    return wf_to_pointer(wf_map_get(&tracker->mirrors_by_id, archetype->info->id));
}

/* That of an archetype, with room for its rows. NULL if memory ran out. */
wf_mirror *wf_mirror_of(weft_tracker *tracker, const weft_archetype *archetype);

/* Frees those that the poll did not find listed. They hold nothing by now. */
void wf_mirrors_prune(weft_tracker *tracker);

static inline void *wf_mirror_value(const weft_tracker *tracker, const wf_mirror *mirror, size_t row) {
    return mirror->values + row * tracker->type->value_size;
}

/* Lists the departures, and the arrivals in loop order. */
weft_result wf_mirrors_scan(weft_tracker *tracker, const char *call);

/* ---- Values ---- */

/* Whether its values are compared by what its save hook writes: it has no fields, or a copy may differ in them. */
static inline bool wf_is_tracked_by_digest(const wf_type *type) {
    return type->hooks.save && (type->hooks.copy || !wf_has_fields(type));
}

/* Whether the bytes of the world's value will do as a copy. */
static inline bool wf_is_tracked_as_bytes(const wf_type *type) {
    return !(type->traits & (WF_COPIES | WF_HAS_STRINGS | WF_BUFFER)) && !wf_is_tracked_by_digest(type);
}

static inline wf_provenance wf_provenance_of(const weft_tracker *tracker, weft_entity e) {
    return wf_slot(e) < tracker->provenances.count ? tracker->provenances.items[wf_slot(e)] : (wf_provenance){0};
}

/* Whether the value that is held for an entity has to be released. */
static inline bool wf_held_owns(const weft_tracker *tracker, weft_entity e) {
    return wf_is_buffer(tracker->type) || wf_provenance_of(tracker, e).is_copy;
}

/* Room for a value until the next poll. NULL if memory ran out. */
static inline void *wf_held_room(weft_tracker *tracker) {
    return wf_arena_take(tracker->query->heap, &tracker->values, tracker->type->value_size, tracker->type->value_align);
}

/* Tells whether an entity's value in the world differs from the one that is held. */
weft_result wf_held_compare(const weft_tracker *tracker, const char *call, weft_entity e, const void *held,
                            const void *value, bool *differs);

/* Replaces the value of an arrival with a copy, which is loose if it owns anything. There is room for that. */
weft_result wf_held_take(weft_tracker *tracker, const char *call, wf_arrival *arrival);

/* Drops a value that owns something. It is no longer counted anywhere, since the hook may never return. */
void wf_held_release(weft_tracker *tracker, void *value);

/* Forgets the last list, and what a poll that failed has left. */
void wf_held_release_loose(weft_tracker *tracker);

#endif
