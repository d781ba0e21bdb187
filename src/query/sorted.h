/* A query's matches in the order of a key, which it keeps between sorts. A sort reads the keys of the archetypes that
 * were stamped, and then mends the last order. Ties go by ID, so the result owes nothing to that order. */
#ifndef WF_QUERY_SORTED_H
#define WF_QUERY_SORTED_H

#include "query/query.h"
#include "query/seen.h"

#define WF_LAST_KEY UINT64_MAX

/* The entities' keys, as unsigned numbers. One that has none gets WF_LAST_KEY, which a 64-bit integer can be too. */
typedef struct wf_sort_keys {
    WF_VEC(uint64_t) by_slot;
    WF_VEC(uint64_t) keyless; /* by slot, a bit that tells the two apart; it means nothing with any other key */
} wf_sort_keys;

/* Items are ordered as unsigned numbers: by `key`, and then by `tie`. */
typedef struct wf_sort_item {
    uint64_t key;
    uint64_t tie; /* the entity's ID, with WF_KEYLESS if it comes last */
} wf_sort_item;

#define WF_KEYLESS ((uint64_t)1 << 63)

/* A desc that has been checked. */
typedef struct wf_sort_rule {
    const wf_type *type;
    double (*key)(const void *value, void *ctx); /* NULL for a field */
    void *ctx;
    weft_scalar scalar;
    uint32_t offset;
    bool descending;
    bool new_keys;
} wf_sort_rule;

typedef struct wf_sorted {
    wf_sort_rule rule;
    wf_seen seen;
    bool is_whole; /* the last sort ran to its end */
    uint32_t rows; /* of all the matches, filtered or not */
    WF_VEC(weft_entity) order;
    wf_sort_keys keys;
    WF_VEC(uint64_t) listed;    /* by slot, a bit for those in the order */
    WF_VEC(uint64_t) matching;  /* and for those that a sort has found to match */
    WF_VEC(weft_entity) passed; /* those of one archetype that its filter lets through */
} wf_sorted;

/* Checks a desc. */
weft_result wf_sort_rule_of(const wf_store *store, const char *call, const weft_sort_desc *desc, wf_sort_rule *rule);

/* Brings the keys of some of an archetype's entities up to date, and tells whether any changed. They are in the order
 * of their rows. */
bool wf_sort_keys_read(wf_sort_keys *keys, const wf_sort_rule *rule, const weft_archetype *archetype,
                       const weft_entity *entities, uint32_t count);

/* Sorts a list by its keys. `room` is for twice as many items. */
void wf_order_mend(weft_entity *order, uint32_t count, const wf_sort_keys *keys, wf_sort_item *room);

/* Brings `query->by_key` up to date. `scope` is for wf_seen_advance. False if memory ran out. */
bool wf_sorted_refresh(weft_query *query, const wf_sort_rule *rule, uint64_t scope);
void wf_sorted_free(weft_query *query);

#endif
