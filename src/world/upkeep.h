/* A world's life: clearing, compacting, recovering and freeing it. */
#ifndef WF_WORLD_UPKEEP_H
#define WF_WORLD_UPKEEP_H

#include "stage/moment.h"

/* When automatic compaction first found an archetype empty. */
typedef struct wf_idle {
    uint64_t id, stamp, since;
} wf_idle;

/* What this layer holds for the world as a whole. */
typedef struct wf_upkeep {
    WF_VEC(weft_bundle *) bundles;
    wf_map bundles_by_name;

    /* How far automatic compaction has come. */
    bool is_automatic;
    bool is_suspended; /* the world is set aside, and counts on its strings, archetypes and pages */

    uint32_t next_archetype;
    uint64_t turn, archetypes_created, strings_added; /* the last two as of the latest turn */
    WF_VEC(wf_idle) idle;                             /* by archetype index */
    struct {
        uint64_t turn, added, size;
    } listing; /* the latest of what holds strings */
} wf_upkeep;

/* A turn of automatic compaction. It does nothing in a scope or a failed world. */
void wf_compact_a_little(weft_world *w);

/* Removes every entity, with its key and observers, telling nobody. A failed world recovers. */
void wf_world_empty(weft_world *w);

/* Closes every scope and loop, drops the staged work, and forgets the calls that were in progress. */
void wf_world_unwind(weft_world *w);

/* Drops staged work, entities and then resources. Their hooks may read anything, so nothing is freed before this. */
void wf_world_drop_values(weft_world *w);

/* Frees what this layer and those before it hold, and last the world itself. */
void wf_world_free(weft_world *w);

#endif
