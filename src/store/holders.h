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
    weft_shared_ wanted;            /* 1 once a job or a hook, which cannot make the cache, has had a use for it */
} wf_holders;

static inline void wf_holders_want(wf_holders *holders) {
    if (!WEFT_LOAD_(holders->wanted)) WEFT_STORE_(holders->wanted, 1);
}

/* Whether the whole cache is right. If not, wf_holders_in gives out none of it, so that a nested loop can make it anew
 * without moving bits that an outer one reads. This and the next three are for the thread that may change the world. */
bool wf_holders_confirm(wf_store *store, struct wf_set *set);

/* Makes it right, unless memory runs out, which is no error. */
bool wf_holders_find(wf_store *store, struct wf_set *set);

/* Makes right those that are wanted, before jobs start. */
void wf_holders_find_wanted(wf_store *store);

void wf_holders_sort(wf_holders *holders);

/* Stores an archetype's bits and their summary, or NULL if it has no holders. False if the cache cannot tell. */
bool wf_holders_in(const struct wf_set *set, const weft_archetype *archetype, const uint64_t **bits,
                   const uint64_t **summary);

/* The first of the sorted homes that comes after an archetype; NULL if there is none. */
const weft_archetype *wf_home_after(const wf_holders *holders, const weft_archetype *archetype);

void wf_holders_free(wf_heap *heap, wf_holders *holders);

#endif
