/* Archetypes: their columns, and the directory of them all. */
#ifndef WF_STORE_ARCHETYPE_H
#define WF_STORE_ARCHETYPE_H

#include "store/index.h"
#include "store/signature.h"

/* What the inline calls have no use for. */
typedef struct wf_archetype_info {
    uint64_t id, hash;
    uint64_t cleaned; /* the tick at which it alone was last made clean */
    uint32_t pending; /* rows reserved past `count` by the call in progress */
    uint32_t cached_moves;
    struct wf_cached_spawn *cached_spawns;
    uint32_t holds;      /* by those who could not find one that was made in its place, so that it must not be freed */
    bool is_reserved;    /* room was asked for, and should not be given back unasked */
    uint8_t idle, wakes; /* the latest looks in a row that found it empty, and how often it has been woken */
    bool doomed;         /* about to be pruned */
} wf_archetype_info;

weft_archetype *wf_archetype_find(const wf_store *store, const wf_signature *signature);

/* NULL if memory ran out. */
weft_archetype *wf_archetype_create(wf_store *store, const wf_signature *signature);

/* Frees one empty archetype, which no query lists. */
void wf_archetype_remove(wf_store *store, weft_archetype *archetype);

/* Frees the archetypes that are doomed. The caches are empty. */
void wf_archetypes_prune(wf_store *store);

/* Gives far archetypes indices that fit in records, if there are few enough by now. `moved` hears of each. */
typedef void wf_renumbered_fn(uint32_t from, uint32_t to, void *ctx);
void wf_archetypes_renumber(wf_store *store, wf_renumbered_fn *moved, void *ctx);

bool wf_archetypes_init(wf_store *store);
void wf_archetypes_free(wf_store *store);

/* Derives the traits of an archetype, and the flags of its columns, from their types. */
void wf_archetype_refresh(weft_archetype *archetype);

/* Sorts a list into the order of iteration. */
void wf_archetypes_sort(wf_archetypes *list);

/* A bucket lists the archetypes that have a type, or one dense edge, ascending by ID. It goes by wf_column_id_hash, and
 * that of all archetypes by 0. Columns whose hashes collide share one, so its users match what they find in it. */
enum { WF_MAX_BUCKETS = 2 * WEFT_MAX_ENTITY_TYPES + 1 };

static inline const wf_archetypes *wf_bucket(const wf_store *store, uint64_t hash) {
    static const wf_archetypes empty = {0};
    const wf_archetypes *bucket = hash ? wf_to_pointer(wf_map_get(&store->buckets, hash)) : &store->all;
    return bucket ? bucket : &empty;
}

/* Lists the hashes of the buckets that an archetype is in, and gives their number. */
uint32_t wf_buckets_of(const weft_archetype *archetype, uint64_t hashes[WF_MAX_BUCKETS]);

static inline weft_entity *wf_entities(const weft_archetype *archetype) {
    return (weft_entity *)(void *)weft_columns_(archetype)->data;
}

/* The columns that hold types. */
#define WF_EACH_COLUMN(column, archetype)                     \
    for (weft_column_ *column = weft_columns_(archetype) + 1; \
         (column) != weft_columns_(archetype) + (archetype)->column_count; (column)++)

static inline weft_column_ *wf_next_filled(const weft_column_ *column) {
    return (weft_column_ *)((uintptr_t)column + column->next);
}

/* Those of them that have values or bits. The others, of which there may be many, are not touched. */
#define WF_EACH_FILLED_COLUMN(column, archetype) \
    for (weft_column_ *column = weft_columns_(archetype); (column)->next && ((column) = wf_next_filled(column), true);)

/* The first column of a type; NULL if there is none. */
static inline weft_column_ *wf_column_of(const weft_archetype *archetype, const wf_type *type) {
    weft_column_ *probed = weft_probe_(archetype, type->key);
    if (probed->type == type) return probed;
    if (archetype->traits & WF_CROWDED)
        WF_EACH_COLUMN(column, archetype)
            if (column->type == type) return column;
    return NULL;
}

/* The same for a handle, whatever its size. */
static inline weft_column_ *wf_column_by_name(const weft_archetype *archetype, const weft_type *handle) {
    const wf_type *type = wf_types_find(&archetype->store->types, handle);
    return type ? wf_column_of(archetype, type) : NULL;
}

/* The next column if it has the same type, as the edges of a dense relationship do; otherwise NULL. */
static inline weft_column_ *wf_next_of_type(const weft_archetype *archetype, weft_column_ *column) {
    bool is_last = column + 1 == weft_columns_(archetype) + archetype->column_count;
    return !is_last && column[1].type == column->type ? column + 1 : NULL;
}

/* The column of one dense edge; of any other type, its only one. */
static inline weft_column_ *wf_column_of_edge(const weft_archetype *archetype, const wf_type *type,
                                              weft_entity target) {
    weft_column_ *column = wf_column_of(archetype, type);
    while (column && column->target && column->target != target) column = wf_next_of_type(archetype, column);
    return column;
}

/* When a column last changed, as readers see it. */
static inline uint64_t wf_column_stamp(const weft_archetype *archetype, const weft_column_ *column) {
    uint64_t own = WEFT_LOAD_(column->stamp), rows = WEFT_LOAD_(archetype->stamp);
    return WF_MAX(WF_MAX(own, rows), archetype->store->floor_stamp);
}

/* The latest stamp among a type's columns, of which a dense relationship has several; 0 if there is none. A sparse
 * component's set counts as a column of every archetype. */
uint64_t wf_type_stamp(const weft_archetype *archetype, const wf_type *type);

/* Stamps those columns. False if there is none. */
bool wf_type_mark(const weft_archetype *archetype, const wf_type *type);

static inline void *wf_cell(const weft_column_ *column, size_t row) { return column->data + row * column->size; }

static inline bool wf_cell_is_on(const weft_column_ *column, size_t row) { return weft_is_on_(column, row); }

#endif
