/* Holders: a cache of the rows in which a set's entities are, as bits that a loop reads as it does enable bits. Making
 * it takes time in proportion to the holders, and it lasts until one of them comes, goes or moves. */
#ifndef WF_STORE_HOLDERS_H
#define WF_STORE_HOLDERS_H

#include "store/columns.h"

/* Where an archetype's bits start, one for each row, and before them their summary: a bit for each word that is not 0.
 * Both are 0 if it has no holders. */
typedef struct wf_home_words {
    uint32_t summary, bits;
} wf_home_words;

/* An archetype with holders. */
typedef struct wf_home {
    const weft_archetype *archetype;
    uint32_t index; /* that it had */
} wf_home;

typedef struct wf_holders {
    uint64_t stamp;            /* when it was last known to be right; 0 if it is not */
    uint64_t indices_given_up; /* by then */
    WF_VEC(wf_home) homes;
    uint32_t sorted;                /* the homes that are in the order of iteration */
    WF_VEC(wf_home_words) by_index; /* of an archetype */
    WF_VEC(uint64_t) words;         /* 0 but for the homes' bits */
} wf_holders;

/* Whether the cache is right, which is noted for wf_holders_in. So a loop that has called this reads no bits that a
 * nested one would move. Only the thread that may change the world calls this and the next two. */
bool wf_holders_confirm(wf_store *store, struct wf_set *set);

/* Makes it right, unless memory runs out, which is no error. */
bool wf_holders_find(wf_store *store, struct wf_set *set);

void wf_holders_sort(wf_holders *holders);

/* Stores an archetype's bits and their summary, or NULL if it has no holders. False if the cache cannot tell. */
bool wf_holders_in(const struct wf_set *set, const weft_archetype *archetype, const uint64_t **bits,
                   const uint64_t **summary);

/* The first of the sorted homes that comes after an archetype; NULL if there is none. */
const weft_archetype *wf_home_after(const wf_holders *holders, const weft_archetype *archetype);

void wf_holders_free(wf_heap *heap, wf_holders *holders);

#endif
