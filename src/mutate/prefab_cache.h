/* The prefab cache: where the parts of a version went when it was last spawned the general way. It serves spawns that
 * nobody hears of, that run no hook, and whose archetypes do not depend on the new IDs. */
#ifndef WF_MUTATE_PREFAB_CACHE_H
#define WF_MUTATE_PREFAB_CACHE_H

#include "mutate/copier.h"

enum { WF_MOST_CACHED_GIVEN = 16 };

typedef struct wf_part_step {
    const wf_type *type;
    const void *data;
    weft_column_ *column; /* NULL for a sparse component */
    bool on;
    bool is_plain; /* bytes that are copied as they are */
    bool refers;   /* to a part, other than by being an edge to it */
} wf_part_step;

typedef struct wf_cached_part {
    weft_archetype *archetype;
    const wf_part_step *end; /* of its steps, which follow those of the part before */
    weft_entity entity;      /* these two are of the spawn in progress */
    uint32_t row;
} wf_cached_part;

typedef struct wf_prefab_cache {
    wf_cached_part *parts; /* NULL for a version that can never be served */
    wf_part_step *steps;
    uint32_t part_count, edge_count;
    bool has_kept; /* buffers or sparse components */

    /* The types of the command that it was learnt from. It is good while the store's two counts are as they were. */
    bool is_learnt, given_have_needs, given_have_ids;
    uint32_t given_count;
    const weft_type *given[WF_MOST_CACHED_GIVEN];
    const wf_type *state_tag;
    uint64_t spawns_forgotten, indices_given_up;
} wf_prefab_cache;

/* The values of a prefab's command are those that were given and, if it is `on`, the state's tag after them. */
static inline const wf_type *wf_given_state_tag(const wf_command *command) {
    return command->on ? wf_type_of(command->values[command->count - 1].type) : NULL;
}

/* Sets a zeroed cache up for a prefab's parts, in their arena. False if memory ran out. */
bool wf_prefab_cache_init(wf_prefab_cache *cache, wf_copier *parts);

/* Remembers the archetypes of the rows that a command has just spawned. */
void wf_prefab_cache_learn(const wf_store *store, wf_prefab_cache *cache, const wf_command *command,
                           const wf_spawn_row *rows);

/* Whether the cache can serve a command now, with the room that there is. */
bool wf_prefab_cache_serves(const weft_world *w, const wf_prefab_cache *cache, const wf_command *command);

weft_result wf_prefab_cache_spawn(weft_world *w, wf_prefab_cache *cache, wf_command *command);

#endif
