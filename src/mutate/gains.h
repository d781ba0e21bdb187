/* Gains: the sparse components that one command gives its entities with their defaults. As with rows, all that can fail
 * comes before any is given. */
#ifndef WF_MUTATE_GAINS_H
#define WF_MUTATE_GAINS_H

#include "stage/context.h"

typedef struct wf_gain {
    wf_set *set;
    unsigned char *copies; /* one for each entity, where a hook makes them */
    uint32_t given;        /* of those */
} wf_gain;

/* Zeroed, it has none. Its memory is on the scratch heap. */
typedef struct wf_gains {
    WF_VEC(wf_gain) list;
    uint32_t entities;
} wf_gains;

/* Lists a type if it is sparse, or those of its needs that are. False if memory ran out, here and below. */
bool wf_gains_add(weft_world *w, wf_gains *gains, const wf_type *type);
bool wf_gains_add_needs(weft_world *w, wf_gains *gains, const wf_type *type);

/* Counts an entity in, which need not be alive yet. */
bool wf_gains_admit(weft_world *w, wf_gains *gains, weft_entity e);

/* Makes the values, and room for them. */
weft_result wf_gains_make(weft_world *w, const char *call, wf_gains *gains);

/* Gives some of the entities those that they lack. */
void wf_gains_give(weft_world *w, wf_gains *gains, const weft_entity *entities, uint32_t count);

/* Drops the values that were not given. */
void wf_gains_free(weft_world *w, wf_gains *gains);

#endif
