/* What a declared system reads and writes, and the groups in which such systems run at the same time. */
#ifndef WF_SCHEDULE_DECLARATION_H
#define WF_SCHEDULE_DECLARATION_H

#include "schedule/schedule.h"
#include "stage/access.h"

typedef WF_VEC(const weft_type *) wf_type_list;

typedef struct wf_declaration {
    wf_owner owner;
    wf_type_list reads, writes; /* no type is in both, and a NULL follows the last */
    bool structural;

    /* These follow from its phase's order, and are places in that. */
    uint32_t group_end; /* after the last of its group */
    uint32_t chain_end; /* after the last that can take over its context in turn; its own place if it cannot start */
    weft_schedule_break end; /* whether the next is of its group, and why not */
    const wf_type *conflict;
    const wf_system *rival; /* of its group, the one that has that conflict with the next */

    /* Of the first of a group, how its last runs went: see schedule/group_run.c. */
    uint8_t light_runs, untimed_runs;
} wf_declaration;

/* Gives a system, which has its name and query, the declaration that its desc makes, if any. */
weft_result wf_declaration_create(weft_world *w, const char *call, wf_system *system, const weft_system_desc *desc);
void wf_declaration_free(weft_world *w, wf_system *system);

/* Gives every declaration the world's column indices as they are now. */
void wf_declarations_refresh(weft_world *w);

static inline void wf_declarations_update(weft_world *w) {
    if (w->schedule->indices_replaced != w->store->column_indices.replaced) wf_declarations_refresh(w);
}

/* Cuts a phase's order into groups. It needs no memory. */
void wf_groups_form(const wf_schedule *schedule, weft_phase id);

/* Runs the declared system at a place in a phase's order, whose condition holds, and some of those after it. Gives the
 * place of the last. */
uint32_t wf_groups_run(weft_world *w, weft_phase id, uint32_t at, double dt);

#endif
