/* Kinds of state. All that the store holds belongs to one of them, and what walks a world goes through this interface:
 * the hash, checkpoints, saves, loads, clones, compaction and the checker. Their table is in store/store.h.
 * Only where its values stand in a file is not a kind's own business: save/ knows that of each. */
#ifndef WF_STORE_KINDS_H
#define WF_STORE_KINDS_H

#include "store/archetype.h"
#include "type/hasher.h"

/* Values of one type, side by side. */
typedef struct wf_values {
    const wf_type *type;
    const void *data;
    uint32_t count;
    weft_entity owner; /* where they are one entity's */
    bool on;           /* false for that entity's if it is switched off */
} wf_values;

/* False stops the walk, which then gives false too. */
typedef bool wf_values_fn(const wf_values *values, void *ctx);

/* What one call is about to add. */
typedef struct wf_plan {
    const char *call;
    uint32_t values; /* that will need room */
    uint32_t slots;  /* that the index will have */
    wf_map *unique;  /* optional, on the scratch heap: the unique values that it has admitted */
    uint64_t serial; /* 0 until it has admitted one */
} wf_plan;

/* Finds or creates an archetype. `e` is for errors. */
typedef weft_result wf_archetype_fn(weft_world *w, const char *call, weft_entity e, const wf_signature *signature,
                                    weft_archetype **archetype);

/* One copy between a store and an image. */
typedef struct wf_transfer {
    wf_store *store;
    wf_image *image;
    const char *call;
    uint64_t since;   /* the two were equal up to this stamp; 0 if they never were */
    uint32_t skipped; /* types with one of these traits are left alone */
    wf_archetype_fn *archetype_for;

    /* What the tables tell the other kinds. */
    bool rows_changed;  /* known once the tables have reserved */
    uint32_t copied;    /* the traits of the columns that have been copied or emptied */
    weft_result result; /* of a copy hook that failed */
} wf_transfer;

/* Every kind reserves before any runs, so that running out of memory changes nothing. */
typedef enum wf_direction { WF_SAVE, WF_RESTORE, WF_INSTALL, WF_DIRECTIONS } wf_direction;
typedef weft_result wf_reserve_fn(wf_transfer *transfer);
typedef void wf_copy_fn(wf_transfer *transfer);

/* Any member may be NULL, but a kind that keeps types on entities has the first six, and `load` if they have columns.
 * The store itself copies, marks and frees the values in pools, after the kinds' turns, so a kind can add to `skipped`
 * those that are up to date. */
typedef struct wf_kind {
    /* The types that it keeps. It hears of each value that is set, spawned, cloned or loaded, but not of a default that
     * fills a new column, nor of a write through a pointer, which WF_GUARDED forbids. */
    bool (*keeps)(const wf_type *type);
    /* Refuses a value that the entity cannot have, or adds the room that it needs to the plan's `values`: 1, or for a
     * buffer its elements. wf_plan_count then gives the sum for the type. */
    weft_result (*admit)(const wf_store *store, wf_plan *plan, const wf_type *type, weft_entity e, const void *value);
    bool (*make_room)(wf_store *store, const wf_plan *plan, const wf_type *type);
    /* Moves a value to a row. A `fresh` row has just got the type's column, and nothing in it is to be dropped. */
    void (*put)(wf_store *store, const weft_archetype *archetype, uint32_t row, const wf_type *type, const void *value,
                bool fresh);
    /* These precede the loss of a row, and of one column: without a target, of all those of the type. */
    void (*remove_all)(wf_store *store, const weft_archetype *archetype, uint32_t row);
    void (*remove)(wf_store *store, const weft_archetype *archetype, uint32_t row, wf_column_id lost);
    /* Takes note of a value that a load has put in a column of the image or, with `pool`, at the end of that. */
    bool (*load)(const wf_store *store, wf_image *image, const wf_values *value, wf_pool *pool);

    /* Walks. `list` gives what a save holds beside its tables, in an order that is the same for equal worlds. */
    bool (*visit_entity)(const wf_store *store, weft_entity e, wf_values_fn *visit, void *ctx);
    void (*list)(const wf_store *store, wf_values_fn *visit, void *ctx);
    weft_result (*hash)(const wf_store *store, wf_hasher *hasher);
    uint64_t (*newest_stamp)(const wf_store *store); /* of all that `hash` covers, if every change stamps it */
    weft_result (*check)(const wf_store *store, const char *call);
    void (*mark_strings)(wf_store *store); /* that it holds outside pools, so that compaction keeps them */
    void (*mark_image_strings)(wf_store *store, const wf_image *image);

    /* A save and a restore copy what is stamped after `since`. An install swaps an image into a cleared store. */
    wf_reserve_fn *reserve[WF_DIRECTIONS];
    wf_copy_fn *copy[WF_DIRECTIONS];

    void (*clear)(wf_store *store);  /* drops what entities hold */
    void (*shrink)(wf_store *store); /* gives back spare memory, for a compaction */
    void (*free)(wf_store *store);
    void (*free_image)(const wf_store *store, wf_image *image);
} wf_kind;

#define WF_DECLARE_KIND(NAME, kind) extern const wf_kind kind;
#define WF_NUMBER_KIND(NAME, kind) WF_KIND_##NAME,
WF_KINDS(WF_DECLARE_KIND)
enum { WF_KINDS(WF_NUMBER_KIND) WF_KIND_COUNT };
extern const wf_kind *const wf_kinds[WF_KIND_COUNT];

/* The trait of the types that a kind keeps. */
#define WF_KEPT_BY(kind) ((uint32_t)1 << (WF_FIRST_KIND_BIT + (kind)))

_Static_assert(WF_KEPT_BY(WF_KIND_SETS) == WF_SPARSE && WF_KEPT_BY(WF_KIND_BUFFERS) == WF_BUFFER,
               "the layer of types knows these two bits");

/* The kind that keeps a type which is WF_KEPT. */
static inline const wf_kind *wf_kind_of(const wf_type *type) {
    return wf_kinds[weft_lowest_bit_(type->traits >> WF_FIRST_KIND_BIT)];
}

/* Gives a new type the trait of the kind that keeps it. */
void wf_kinds_adopt(wf_type *type);

weft_result wf_kept_value_admit(wf_store *store, wf_plan *plan, const wf_type *type, weft_entity e, const void *value);

static inline weft_result wf_value_admit(wf_store *store, wf_plan *plan, const wf_type *type, weft_entity e,
                                         const void *value) {
    return type->traits & WF_KEPT ? wf_kept_value_admit(store, plan, type, e, value) : WEFT_OK;
}

/* The room that a plan's values of one type need. A group may have many small ones of another. */
static inline uint32_t wf_plan_count(const wf_store *store, const wf_plan *plan, const wf_type *type) {
    const wf_tally *tally = &store->tallies.items[type->index];
    return tally->plan == plan->serial ? tally->count : 0;
}

/* Makes room, outside columns, for the values of a type that a plan has admitted. False if memory ran out. */
static inline bool wf_values_make_room(wf_store *store, const wf_plan *plan, const wf_type *type) {
    return !plan->values || !(type->traits & WF_KEPT) || wf_kind_of(type)->make_room(store, plan, type);
}

/* These go through every kind. */
bool wf_store_visit_entity(const wf_store *store, weft_entity e, wf_values_fn *visit, void *ctx);
void wf_store_list(const wf_store *store, wf_values_fn *visit, void *ctx);
weft_result wf_store_hash(const wf_store *store, wf_hasher *hasher);
weft_result wf_store_check(const wf_store *store, const char *call);
weft_result wf_store_reserve_save(wf_transfer *t);
weft_result wf_store_reserve_restore(wf_transfer *t);
weft_result wf_store_reserve_install(wf_transfer *t);
void wf_store_save(wf_transfer *t);
void wf_store_restore(wf_transfer *t);
void wf_store_install(wf_transfer *t);
void wf_store_mark_strings(wf_store *store);
void wf_image_mark_strings(wf_store *store, const wf_image *image);
void wf_store_clear(wf_store *store);
void wf_store_shrink(wf_store *store);
void wf_store_free(wf_store *store);
void wf_image_free(const wf_store *store, wf_image *image);

/* For a check that fails where no call could be to blame. */
#define wf_damaged(store, call, e, problem)                                                                          \
    wf_fail((store)->env, WEFT_ERROR_STATE, e,                                                                       \
            "%s: %s, at entity " WF_ID "; look for a write past a column or through a stale pointer", call, problem, \
            e)

#endif
