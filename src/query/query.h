/* Queries: their lives, and the archetypes that each matches, in order. */
#ifndef WF_QUERY_QUERY_H
#define WF_QUERY_QUERY_H

#include "query/terms.h"

typedef WF_VEC(weft_query *) wf_query_list;

/* The queries with callbacks that match one archetype, in order of creation. */
typedef struct wf_watchers {
    wf_query_list list;
    bool was_filled; /* as they last knew, while every row is being replaced */
} wf_watchers;

/* All the queries of a world. */
typedef struct wf_queries {
    wf_store *store;
    weft_query *first, *last;     /* those that are not on the scratch heap */
    wf_map anchors;               /* by a bucket's hash, the first query to offer its new archetypes to */
    WF_VEC(wf_watchers) watchers; /* by archetype index */
    wf_archetypes awake;          /* in no order */
    int64_t credit;               /* matches that walks may pass before the next look for empty ones */
    uint64_t serial;              /* of the newest */
    uint64_t serial_when_aside;   /* that, as it was when the world was set aside; 0 unless it is */
    weft_tracker *trackers;
    weft_shared_ any_is_wanted;
    bool unsettled; /* some query's matches are out of order */
    /* What is half made while a `group_by` runs, which may never return. */
    weft_query *unfinished;
    weft_archetype *offered;
} wf_queries;

struct weft_query {
    weft_world *world;
    WF_VEC(weft_match_) matches; /* by group and signature, up to `sorted`; of a lasting query, those that are awake */
    uint32_t sorted;
    uint32_t users; /* its owner, and the loops, staged calls and systems that hold it */
    wf_terms terms;
    bool is_anchored;   /* new archetypes are offered to it; otherwise it is temporary */
    bool holds_matches; /* it is temporary, and outlives a loop */
    bool keeps_groups;  /* it is lasting, and has a `group_by` */
    bool destroyed;     /* by its owner */
    bool holds_ctx;
    uint64_t last_run; /* stamps up to this one are not changes */
    uint64_t serial;   /* order of creation */
    wf_queries *queries;
    wf_heap *heap;
    uint64_t anchor;             /* the hash of a bucket that has all its matches */
    weft_query *previous, *next; /* among all */
    weft_query *previous_anchored, *next_anchored;
    wf_map groups;            /* by archetype ID, asleep or not; none for group 0 */
    struct wf_tree *tree;     /* the cached parent-first order */
    struct wf_sorted *by_key; /* the cached order of weft_query_sorted */
    weft_shared_ wanted_for;  /* how many more times its reaches are updated before jobs start */
    /* Whether a loop with a scope is open on it, which a later layer knows. */
    bool (*is_in_loop)(const weft_query *query);
    weft_query_desc *described; /* the whole desc, once the program has asked for it */
    uint32_t desc_size, term_room;
    /* With the world's own handles. Most of a desc is room for via terms, so this ends after the first that is not
     * used, and the terms follow. */
    weft_query_desc desc;
};

/* Makes a query of the world, with one user. */
weft_result wf_query_create(wf_queries *queries, const char *call, const weft_query_desc *desc, weft_query **created);

/* The same for one loop on any context: it is temporary, on the scratch heap, and in no list. */
weft_result wf_query_create_for_loop(wf_queries *queries, const wf_env *env, const char *call,
                                     const weft_query_desc *desc, weft_query **created);

/* Another such query, with the matches of one of the world's and no answers in its reaches. NULL if memory ran out. */
weft_query *wf_query_copy(const weft_query *query, wf_heap *scratch);

/* Frees the answers in its reaches. */
void wf_query_forget_answers(weft_query *query);

void wf_query_free(weft_query *query);

static inline void wf_query_retain(weft_query *query) { query->users++; }

static inline void wf_query_release(weft_query *query) {
    if (!--query->users) wf_query_free(query);
}

/* Stops the callbacks. */
void wf_query_unwatch(weft_query *query);

static inline const char *wf_query_name(const weft_query *query) { return wf_query_name_in(&query->desc); }

static inline bool wf_query_watches(const weft_query *query) {
    const weft_query_desc *desc = &query->desc;
    return !query->destroyed && (desc->on_added || desc->on_removed || desc->on_activated || desc->on_deactivated);
}

/* The archetype is WF_WATCHED, or has been. */
static inline wf_watchers *wf_watchers_of(const wf_queries *queries, const weft_archetype *archetype) {
    return &queries->watchers.items[archetype->index];
}

void wf_query_sort(weft_query *query);

/* Puts the matches in order. Sorting waits for a reader, so creating archetypes stays cheap. */
static inline void wf_query_settle(weft_query *query) {
    if (query->sorted != query->matches.count) wf_query_sort(query);
}

/* Whether it is settled, and a loop visits every row of each. */
static inline bool wf_query_is_plain(const weft_query *query) {
    return !(query->terms.by_row | query->terms.changed) && query->sorted == query->matches.count;
}

/* The range of a settled query's matches that are in a group. */
void wf_query_find_group(const weft_query *query, int64_t group, const weft_match_ **first, const weft_match_ **end);

/* The group of an archetype that a lasting query matches. */
static inline int64_t wf_query_group_of(const weft_query *query, const weft_archetype *archetype) {
    return (int64_t)wf_map_get(&query->groups, archetype->info->id);
}

/* Frees what a callback that never returned has left half made or half walked. */
void wf_queries_unwind(wf_queries *queries);
void wf_queries_free(wf_queries *queries);

#endif
