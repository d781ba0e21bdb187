/* Archetypes: their signatures, their columns, and the directory of them all. */
#ifndef WF_STORE_ARCHETYPE_H
#define WF_STORE_ARCHETYPE_H

#include "store/index.h"

typedef struct wf_term {
    wf_type *type;
    weft_entity target; /* of a dense edge; otherwise WEFT_NONE */
} wf_term;

/* Terms in order of type key and target. */
typedef struct wf_signature {
    uint32_t count;
    const wf_type *overflow; /* a type that did not fit */
    wf_term terms[WEFT_MAX_ENTITY_TYPES];
} wf_signature;

void wf_signature_of(wf_signature *signature, const weft_archetype *archetype);

static inline void wf_signature_clear(wf_signature *signature) {
    signature->count = 0;
    signature->overflow = NULL;
}

/* Adds a term and, if its type is new here, what that needs. An exclusive dense edge replaces the one there. */
void wf_signature_add(wf_signature *signature, wf_type *type, weft_entity target);

/* Adds just the term, unless it is there. */
void wf_signature_insert(wf_signature *signature, wf_type *type, weft_entity target);

/* Removes one dense edge, or with WEFT_NONE every term of the type. */
void wf_signature_remove(wf_signature *signature, const wf_type *type, weft_entity target);

enum {
    WF_WATCHED = 1, /* a query with callbacks matches it */
    WF_DROPS = 2,   /* a type has a drop hook */
    WF_HAS_KEY = 4,
    WF_HAS_EDGES = 8,
    WF_HAS_BITS = 16,
    WF_FAR = 64,    /* its index does not fit in a record */
    WF_CROWDED = 32 /* its map cannot tell all its columns apart */
};

/* Where a row goes when one plain component is added to it, or removed: see world/route.h. */
typedef struct wf_route {
    uint64_t key; /* as cached in a handle */
    weft_archetype *to;
    uint32_t column; /* in whichever of the two archetypes has the component */
    bool adds;
} wf_route;

/* What the inline calls have no use for. */
typedef struct wf_archetype_info {
    uint64_t hash;
    wf_query_list watchers; /* in order of creation */
    uint32_t pending;       /* rows reserved past `count` by the call in progress */
    uint32_t route_count;
    wf_route no_route;               /* the table of an archetype that has none */
    struct wf_table *source;         /* what a restore in progress will put here */
    struct wf_recipe *recipes;       /* that spawn into it */
    uint32_t holds;                  /* temporary queries that list it, and would not list one made in its place */
    bool is_reserved;                /* weft_reserve has made room in it since the last weft_compact */
    uint64_t idle_stamp, idle_since; /* its stamp when automatic compaction found it empty, and the turn of that */
    bool was_filled;                 /* just before a clear, restore or load */
    bool doomed;                     /* about to be pruned */
} wf_archetype_info;

weft_archetype *wf_archetype_find(const wf_store *store, const wf_term *terms, uint32_t count);

/* NULL if memory ran out. */
weft_archetype *wf_archetype_create(wf_store *store, const wf_term *terms, uint32_t count);

/* Frees one empty archetype, which no query lists and no shortcut leads to. */
void wf_archetype_remove(wf_store *store, weft_archetype *archetype);

/* Frees the archetypes that are doomed, and the buckets that leaves empty. */
void wf_archetypes_prune(wf_store *store);

bool wf_archetypes_init(wf_store *store);
void wf_archetypes_free(wf_store *store);

/* Derives the flags of an archetype and its columns from their types' hooks. */
void wf_archetype_refresh(weft_archetype *archetype);

/* The order of iteration, which depends on signatures alone. */
bool wf_archetype_before(const weft_archetype *a, const weft_archetype *b);

/* Sorts a list into that order. */
void wf_archetypes_sort(wf_archetypes *list);

/* NULL where nothing has the term. With WEFT_NONE, a dense relationship's bucket is that of all its targets. */
wf_bucket *wf_bucket_find(const wf_store *store, const wf_type *type, weft_entity target);
wf_bucket *wf_bucket_ensure(wf_store *store, const wf_type *type, weft_entity target);

enum { WF_MAX_BUCKETS = 2 * WEFT_MAX_ENTITY_TYPES + 1 };

/* Lists the buckets that an archetype belongs in, creating them. 0 if memory ran out. */
uint32_t wf_buckets_of(wf_store *store, const weft_archetype *archetype, wf_bucket *buckets[WF_MAX_BUCKETS]);

static inline weft_entity *wf_entities(const weft_archetype *archetype) {
    return (weft_entity *)(void *)weft_columns_(archetype)->data;
}

/* The columns that hold types. */
#define WF_EACH_COLUMN(column, archetype)                     \
    for (weft_column_ *column = weft_columns_(archetype) + 1; \
         (column) != weft_columns_(archetype) + (archetype)->column_count; (column)++)

/* The first column of a type, by its key; NULL if there is none. */
static inline weft_column_ *wf_column_by_key(const weft_archetype *archetype, uint64_t key) {
    weft_column_ *probed = weft_probe_(archetype, key);
    if (probed->type && probed->type->key == key) return probed;
    if (archetype->flags & WF_CROWDED)
        WF_EACH_COLUMN(column, archetype)
            if (column->type->key == key) return column;
    return NULL;
}

static inline weft_column_ *wf_column_of(const weft_archetype *archetype, const wf_type *type) {
    return wf_column_by_key(archetype, type->key);
}

/* The column of one dense edge; of any other type, its only one. */
weft_column_ *wf_column_of_edge(const weft_archetype *archetype, const wf_type *type, weft_entity target);

/* When a column last changed, as readers see it. */
static inline uint64_t wf_column_stamp(const weft_archetype *archetype, const weft_column_ *column) {
    uint64_t own = WEFT_LOAD_(column->stamp), rows = WEFT_LOAD_(archetype->stamp);
    return WF_MAX(WF_MAX(own, rows), archetype->store->floor_stamp);
}

/* The latest stamp among a type's columns, of which a dense relationship has several; 0 if there is none. */
uint64_t wf_type_stamp(const weft_archetype *archetype, const wf_type *type);

/* Stamps those columns. False if there is none. */
bool wf_type_mark(const weft_archetype *archetype, const wf_type *type);

static inline void *wf_cell(const weft_column_ *column, size_t row) { return column->data + row * column->size; }

#endif
