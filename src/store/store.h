/* The store: entities, their rows in archetypes, their edges, and resources. It calls no observer. */
#ifndef WF_STORE_STORE_H
#define WF_STORE_STORE_H

#include "type/value.h"

/* Which slots are taken. Their records are in the head, where inline calls read them. */
typedef struct wf_index {
    uint32_t capacity, limit;  /* of slots */
    uint32_t fresh_generation; /* of slots that were never used */
    WF_VEC(uint32_t) free;     /* a stack of slots, with room for all of them */
    WF_VEC(uint32_t) distant;  /* by slot, the archetype index where it does not fit in the record */
    uint64_t stamp;            /* of changes that stamp no archetype */
} wf_index;

/* One edge. Edges with the same target and type form a ring, in link order, through a head whose `source` is 0.
 * The edges of one source form a treap ordered by type and target. All are indices, so links can be memcpy'd. */
typedef struct wf_link {
    uint32_t source, target; /* slots */
    uint32_t previous, next;
    uint32_t left, right; /* of a head, `right` is the target's next head, in order of type key */
    uint32_t payload;     /* 1 + the index in the type's pool; 0 where the value is in a column */
    uint32_t type;
} wf_link;

typedef struct wf_ends {
    uint32_t out, in; /* the root of the slot's treap, and its first head */
} wf_ends;

typedef struct wf_links {
    WF_VEC(wf_link) nodes; /* node 0 is none */
    WF_VEC(wf_ends) ends;  /* by slot; slots past its end have no edges */
    uint32_t free, live;
    uint64_t stamp;
} wf_links;

/* A type's values outside columns: a resource's, or a sparse relationship's edges after each source's first. */
typedef struct wf_pool {
    unsigned char *data;
    uint32_t count, capacity;
    WF_VEC(uint32_t) owners; /* of edges, the link of each value */
    uint64_t stamp;          /* of a relationship, when an edge last came or went */
} wf_pool;

typedef WF_VEC(weft_archetype *) wf_archetypes;
typedef WF_VEC(weft_query *) wf_query_list;

/* The archetypes that have one type, or one dense edge, and the queries to offer new ones to. */
typedef struct wf_bucket {
    wf_archetypes archetypes;
    wf_query_list queries;
} wf_bucket;

typedef struct wf_store {
    weft_head_ head;
    wf_env env;
    wf_types types;
    wf_index index;
    wf_links links;
    WF_VEC(wf_pool) pools; /* by type index */

    wf_archetypes directory;         /* backs head.archetypes; unused indices hold `nowhere` */
    WF_VEC(uint32_t) unused_indices; /* with room for all of them */
    weft_archetype *nowhere;         /* has no types and no rows */
    uint32_t shelves_used;
    wf_bucket all;
    wf_map by_signature, buckets;
    uint64_t next_archetype_id, query_serial;

    uint64_t frame_stamp;  /* stamps up to this one are clean */
    uint64_t floor_stamp;  /* to readers every column has at least this one: the latest restore or load */
    uint64_t moved_stamp;  /* when a column last changed its address */
    uint64_t pruned_stamp; /* when a compaction last freed archetypes, and their stamps with them */
} wf_store;

/* `store` is zeroed but for its env and strings. */
bool wf_store_init(wf_store *store, uint32_t max_entities);

/* Drops every row and edge, and retires every ID. */
void wf_store_clear(wf_store *store);
void wf_store_free(wf_store *store);

/* Verifies the store's invariants. */
weft_result wf_store_check(const wf_store *store, const char *call);

void wf_store_mark_strings(const wf_store *store);

/* Ends an era of stamps: everything written so far has a stamp up to the result, and nothing later will. */
static inline uint64_t wf_store_tick(wf_store *store) { return store->head.tick++; }

static inline wf_type *wf_store_type(const wf_store *store, uint32_t index) { return store->types.all.items[index]; }
static inline wf_pool *wf_pool_of(const wf_store *store, const wf_type *type) {
    return &store->pools.items[type->index];
}

static inline void *wf_pool_at(const wf_pool *pool, const wf_type *type, size_t index) {
    return pool->data + index * type->handle.size;
}

bool wf_pool_reserve(wf_heap *heap, wf_pool *pool, const wf_type *type, size_t total);
void wf_pool_clear(const wf_env *env, wf_pool *pool, const wf_type *type);
void wf_pool_free(const wf_env *env, wf_pool *pool, const wf_type *type);

#endif
