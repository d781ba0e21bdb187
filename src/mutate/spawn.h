/* Spawning one entity. */
#ifndef WF_MUTATE_SPAWN_H
#define WF_MUTATE_SPAWN_H

#include "mutate/spawn_group.h"

extern const wf_op wf_op_spawn_bundle, wf_op_spawn_marked;

/* Whether a spawn has no event to fire, and finds room for its ID. */
WEFT_FAST_ bool wf_spawns_unheard(const weft_world *w) {
    return WEFT_LIKELY_(!w->observers->spawns &&
                        (w->store->index.free.count || w->head.slot_count < w->store->index.capacity));
}

/* Ends such a spawn, whose values are in the row past the last. */
WEFT_FAST_ weft_entity wf_spawn_written(wf_store *store, weft_archetype *archetype) {
    weft_entity e = wf_index_take(store);
    wf_row_insert(store, archetype, e);
    return e;
}

/* weft_spawn_raw under the name of an operation that is like its own. */
weft_entity wf_spawn(weft_world *w, const weft_value *values, size_t count, const wf_op *op);

/* Gives a command its own copies of a spawn's values, in a list that has room for one more. */
weft_result wf_spawn_accept(weft_world *w, wf_command *command, const weft_value *values, size_t count);

/* Leaves out each value of a row that a later one takes the place of. False if memory ran out, here and below. */
bool wf_spawn_row_settle(weft_world *w, wf_spawn_row *row);

/* Leaves out the edges from `first` on whose targets died while the spawn was staged. One that cascades dooms it. */
bool wf_spawn_row_check_targets(weft_world *w, wf_spawn_row *row, uint32_t first, bool *doomed);

/* Takes the ID of a command that spawns one entity, logs it and fires its event. */
weft_result wf_spawn_stage(weft_world *w, wf_command *command);

/* The members of wf_op that undo that. */
void wf_spawn_unstage(weft_world *w, const wf_command *command);
void wf_spawn_call_off(weft_world *w, const wf_command *command);

/* Stages a placeholder for an ID whose slot is free. The caller holds a scope that is not detached. */
weft_result wf_spawn_placeholder(weft_world *w, weft_entity e);

#endif
