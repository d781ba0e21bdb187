/* The store: entities, their rows in archetypes, their edges, and resources. It calls no observer. */
#ifndef WF_STORE_STORE_H
#define WF_STORE_STORE_H

#include "type/value.h"

/* Which slots are taken. Their records are in the head, where inline calls read them. */
typedef struct wf_index {
    uint32_t capacity, limit;  /* of slots */
    uint32_t fresh_generation; /* of slots that were never used */
    WF_VEC(uint32_t) free;     /* a stack of slots, with room for all of them */
    WF_VEC(uint32_t) distant;  /* backs head->distant */
    uint64_t stamp;            /* of changes that stamp no archetype */
    uint32_t hidden_slots;     /* the count of slots, while a restore makes every ID look dead */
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
    uint64_t stamp;          /* when an edge last came or went, or a resource was last given out for writing */
} wf_pool;

/* By type index; types past the end have no values. */
typedef WF_VEC(wf_pool) wf_pools;

/* How many values of a type the plan with this serial has admitted. */
typedef struct wf_tally {
    uint64_t plan;
    uint32_t count;
} wf_tally;

typedef WF_VEC(weft_archetype *) wf_archetypes;

/* What the column indices have beside their entries, which are in the head. */
typedef struct wf_column_indices {
    uint32_t used;     /* entries */
    uint32_t numbered; /* the length of each table of numbers; 0 while the tables point at columns */
    uint64_t replaced; /* tables, so far */
    /* Tables that were replaced, which a lookup may still read, since even a refused call makes archetypes. */
    WF_VEC(struct wf_column_table) outgrown;
} wf_column_indices;

/* The sparse components. */
typedef struct wf_set_list {
    WF_VEC(struct wf_set *) all; /* by type key */
    WF_VEC(uint16_t) held;       /* by slot, in how many sets it is; it covers every page of each */
    uint32_t traits;             /* of all their types */
} wf_set_list;

/* The memory of buffers. */
typedef struct wf_buffer_heaps {
    WF_VEC(struct wf_buffer_heap) heaps; /* by the buffer index of their types */
    wf_lock lock;                        /* for jobs that grow their rows' buffers */
    uint64_t packed_stamp;               /* when a compaction last moved buffers, which stamps no column */
} wf_buffer_heaps;

/* Two lists of inboxes: see store/inboxes.h. */
typedef struct wf_inbox_lists {
    struct wf_inbox *waiting;
    struct wf_inbox *taken; /* in no order: what running systems read, which is no longer state */
    uint64_t eras;          /* so far */
} wf_inbox_lists;

/* The table of kinds: see store/kinds.h. Each has members in the two structs below. The order is that of every walk,
 * and so of the hash, and a kind may count on those before it having had their turn: a new one goes at the end. */
#define WF_KINDS(KIND)                                                         \
    KIND(SLOTS, wf_slots)         /* index; records, free, fresh_generation */ \
    KIND(TABLES, wf_tables)       /* all; tables */                            \
    KIND(BUFFERS, wf_buffers)     /* buffers */                                \
    KIND(KEYS, wf_keys)           /* keys; keys, key_count */                  \
    KIND(EDGES, wf_edges)         /* links, pools */                           \
    KIND(RESOURCES, wf_resources) /* pools */                                  \
    KIND(SETS, wf_sets)           /* sets */                                   \
    KIND(INBOXES, wf_inboxes)     /* inboxes */

typedef struct wf_store {
    weft_head_ *head; /* these two are those of the world's own context */
    wf_env *env;
    wf_types types;
    wf_strings strings;

    /* What the kinds of state hold. */
    wf_index index;
    wf_archetypes all; /* ascending by ID */
    wf_links links;
    wf_pools pools;
    wf_map keys; /* from the address of interned text */
    wf_set_list sets;
    wf_buffer_heaps buffers;
    wf_inbox_lists inboxes;

    WF_VEC(wf_tally) tallies; /* by type index */
    uint64_t plans;           /* that have a serial */

    /* Ways to find an archetype. */
    wf_archetypes directory;         /* backs head->archetypes; unused indices hold `nowhere` */
    WF_VEC(uint32_t) unused_indices; /* with room for all of them */
    weft_archetype *nowhere;         /* has no types and no rows */
    wf_column_indices column_indices;
    wf_map by_signature, buckets, spawn_cache;
    const struct wf_cached_spawn *last_spawn, *repeated_spawn;
    uint64_t spawns_forgotten; /* a pointer to an entry of the spawn cache is good until this grows */
    uint64_t next_archetype_id;
    uint64_t indices_given_up; /* by archetypes that were freed or renumbered */

    uint64_t frame_stamp;  /* stamps up to this one are clean */
    uint64_t floor_stamp;  /* to readers every column has at least this one: the latest restore or load */
    uint64_t moved_stamp;  /* when a column last changed its address */
    uint64_t pruned_stamp; /* when a compaction last freed archetypes, and their stamps with them */
} wf_store;

/* A store's state, held outside it. A checkpoint copies to and from an image; a load decodes into one and swaps it in.
 * A zeroed image is an empty one. */
typedef struct wf_image {
    /* By slot, slot 0 included. A load gives every slot wf_record(generation, WF_RESERVED, 0) if it is alive, or
     * wf_record(generation, WF_FREE, its position in `free`). */
    WF_VEC(uint64_t) records;
    WF_VEC(uint32_t) free;
    uint32_t fresh_generation;
    WF_VEC(struct wf_table) tables; /* no two with rows have the same signature */
    wf_links links;
    wf_pools pools;
    wf_map keys;                             /* of a load; a restore finds them in the rows */
    uint32_t key_count;                      /* of a checkpoint */
    WF_VEC(struct wf_table) sets;            /* by type index, with a set's two columns or none */
    WF_VEC(struct wf_saved_buffers) buffers; /* by buffer index */
    struct wf_inbox *inboxes;
} wf_image;

/* `store` is zeroed but for its head and env. False if memory ran out. */
bool wf_store_init(wf_store *store, uint32_t max_entities);

/* Adds a type, or gives one new hooks and defaults. `traits` are those that Weft gives to its own. */
weft_result wf_store_register(wf_store *store, const weft_type_desc *desc, uint32_t traits);

/* Empties the move cache and the spawn cache. */
void wf_store_forget(wf_store *store);

/* Ends an era of stamps: everything written so far has a stamp up to the result, and nothing later will. */
static inline uint64_t wf_store_tick(wf_store *store) { return store->head->tick++; }

static inline wf_type *wf_store_type(const wf_store *store, uint32_t index) { return store->types.all.items[index]; }

#endif
