/* Despawning: announcing an entity, and taking it apart. */
#ifndef WF_MUTATE_DESPAWN_H
#define WF_MUTATE_DESPAWN_H

#include "mutate/mutations.h"
#include "query/selection.h"
#include "store/links.h"

extern const wf_op wf_op_despawn;

/* Whether a despawn has only a row to remove, which has none of these traits, and nobody is listening. */
WEFT_FAST_ bool wf_is_only_a_row(const weft_world *w, weft_entity e, uint32_t forbidden, weft_archetype **archetype,
                                 uint32_t *row) {
    return w && wf_index_try(w, e, archetype, row) && !w->head.gate && (*archetype)->count && !w->observers->despawns &&
           !wf_observers_first(w->observers, e, 0) && !wf_is_linked(&w->store->links, wf_slot(e)) &&
           !((*archetype)->traits & forbidden);
}

/* What a despawn does with no scope open. */
weft_result wf_despawn_now(weft_world *w, wf_command *command);

/* Submits a despawn, or a command that is like one. */
weft_result wf_despawn_submit(weft_world *w, weft_entity e, const wf_op *op);

/* Marks an entity whose despawn has been staged, and fires its event. */
void wf_despawn_announce(weft_world *w, weft_entity e);

/* Takes an entity's row away, if it has one, and leaves its ID reserved with the edges that point at it. */
void wf_vacate(weft_world *w, weft_entity e);

/* Despawns an entity that is in use, now, with its cascade. If memory runs out, the world has failed. */
weft_result wf_teardown(weft_world *w, const char *call, weft_entity e);

weft_result wf_despawn_selection(weft_world *w, const char *call, const wf_selection *selection);

/* Frees an ID if it is reserved, since its spawn will not happen. */
void wf_abandon(weft_world *w, weft_entity e);

/* The same for a spawn whose event has fired, which gets a despawn event to match. */
void wf_spawn_cancel(weft_world *w, weft_entity e);

#endif
