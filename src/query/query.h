/* Queries: which archetypes match, and in what order. */
#ifndef WF_QUERY_QUERY_H
#define WF_QUERY_QUERY_H

#include "store/archetype.h"

struct weft_query {
    weft_world *world;
    WF_VEC(weft_match_) matches; /* by group and signature, up to `sorted` */
    uint32_t sorted;
    uint32_t users;     /* its owner, and the loops, staged calls and systems that hold it */
    bool has_bits;      /* enable bits may split its archetypes */
    bool holds_matches; /* it is temporary, and outlives a loop */
    bool destroyed;     /* by its owner */
    uint64_t last_run;  /* stamps up to this one are not changes */
    uint64_t serial;    /* order of creation */
    wf_heap *heap;
    wf_bucket *anchor; /* where new archetypes are offered to it; NULL if it is temporary */
    uint32_t anchor_position;
    const wf_type *hidden[2];           /* built-in tags that it leaves out */
    struct weft_query *previous, *next; /* in the world's list */
    struct wf_tree *tree;               /* the cached parent-first order */
    weft_query_desc desc;               /* with the world's own handles */
};

/* Compiles a desc and finds its matches. The query has one user. It is stored at `created` before any callback runs. */
weft_result wf_query_create(wf_store *store, wf_heap *heap, const char *call, const weft_query_desc *desc, bool temp,
                            weft_query **created);
void wf_query_free(weft_query *query);

/* Stops the callbacks. */
void wf_query_unwatch(weft_query *query);

static inline const char *wf_query_name(const weft_query *query) {
    return query->desc.name ? query->desc.name : "(unnamed)";
}

static inline bool wf_query_watches(const weft_query *query) {
    const weft_query_desc *desc = &query->desc;
    return !query->destroyed && (desc->on_added || desc->on_removed || desc->on_activated || desc->on_deactivated);
}

/* By structure alone. */
bool wf_query_matches(const weft_query *query, const weft_archetype *archetype);

/* Adds a new archetype to the queries that match it. False, with nothing changed, if memory ran out. */
bool wf_queries_offer(wf_store *store, weft_archetype *archetype);

/* Takes an archetype that is about to be freed, and that no query holds, out of those that list it. */
void wf_queries_withdraw(wf_store *store, const weft_archetype *archetype);

void wf_query_sort(weft_query *query);

/* Puts the matches in order. Sorting waits for a reader, so creating archetypes stays cheap. */
static inline void wf_query_settle(weft_query *query) {
    if (query->sorted != query->matches.count) wf_query_sort(query);
}

/* The first match of a settled query whose group is at least, or with `past` above, this one. */
const weft_match_ *wf_query_seek(const weft_query *query, int64_t group, bool past);

/* Forgets the archetypes that are doomed. */
void wf_query_prune(weft_query *query);

#endif
