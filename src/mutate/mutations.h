/* What changes to entities hold for the world as a whole. */
#ifndef WF_MUTATE_MUTATIONS_H
#define WF_MUTATE_MUTATIONS_H

#include "notify/archetypes.h"
#include "stage/drain.h"

/* The prefabs: see mutate/prefab.h. */
typedef struct wf_prefabs {
    WF_VEC(weft_prefab *) all;
    wf_map by_name;
    WF_VEC(struct wf_prefab_format) formats;
    struct wf_prefab_version *retired; /* replaced, and kept for staged spawns until the outermost scope ends */
    bool is_making;
    const weft_prefab_source *reading; /* while its reader runs */
} wf_prefabs;

void wf_prefabs_free_retired(weft_world *w);

typedef struct wf_mutations {
    const wf_type *spawn_tag; /* that every spawn gets, or NULL */
    const wf_type *placeholder_tag;
    wf_prefabs prefabs;
    uint64_t noted_scopes; /* the outermost scopes that had notes, and have ended */

    /* These are on the scratch heap, and end with the outermost scope. */
    wf_map placeholder_stages; /* by ID, of those that are being placed or filled in */
    struct wf_staged_edges {   /* what the log will do to cascading edges: see mutate/despawn_tree.c */
        uint64_t wave;
        const wf_command *read; /* the last command that was looked at */
        wf_map by_source, by_target;
    } staged_edges;
} wf_mutations;

static inline void wf_staged_edges_forget(weft_world *w) {
    wf_map_free(w->env.scratch, &w->mutations->staged_edges.by_source);
    wf_map_free(w->env.scratch, &w->mutations->staged_edges.by_target);
    w->mutations->staged_edges.read = NULL;
}

/* As wf_later_layers.scope_ended. */
static inline void wf_mutations_end_scope(weft_world *w) {
    w->mutations->noted_scopes++;
    wf_staged_edges_forget(w);
    wf_map_free(w->env.scratch, &w->mutations->placeholder_stages);
    if (w->mutations->prefabs.retired) wf_prefabs_free_retired(w);
}

/* Tells the outermost open scope from all others that were asked about. 0 if none is open. */
static inline uint64_t wf_scope_number(weft_world *w) {
    if (!w->depth) return 0;
    w->has_scope_notes = true;
    return w->mutations->noted_scopes + 1;
}

/* Whether a callback is running, whose spawns are newborns to the drain. */
static inline bool wf_spawns_newborns(const weft_world *w) { return (w->wave | w->observers->nesting) != 0; }

/* Makes room to take `count` IDs that the index has room for. False if memory ran out. */
static inline bool wf_taken_ids_reserve(weft_world *w, uint32_t count) {
    return !wf_spawns_newborns(w) || wf_newborns_reserve(w, count);
}

#endif
