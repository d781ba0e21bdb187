/* Changes: setting, adding and removing a type, for one entity or many. */
#ifndef WF_MUTATE_CHANGE_H
#define WF_MUTATE_CHANGE_H

#include "mutate/mutations.h"
#include "notify/watch.h"

/* What a command does to each entity. */
typedef struct wf_change {
    const char *call;
    const wf_type *type;
    enum {
        WF_CHANGE_ADD, /* and writes `values`, if there are any */
        WF_CHANGE_REMOVE,
        WF_CHANGE_ADD_NEEDS /* all that is left of an edge whose target died before its turn */
    } kind;
    weft_entity target;
    const unsigned char *values; /* moved from, one after another; with a stride of 0, one for all */
    size_t stride;
    const wf_fill *fill;
} wf_change;

/* Changes all the parts of a selection or, if that fails, none. A sparse component's set has all or none of each part.
 */
weft_result wf_change_rows(weft_world *w, wf_change *change, wf_row_selection *parts, uint32_t count);

/* Changes one living entity. */
weft_result wf_change_one(weft_world *w, wf_change *change, weft_entity e);

/* Removes one edge of a living entity, if it exists. */
weft_result wf_change_cut(weft_world *w, const char *call, weft_entity e, const wf_type *type, weft_entity target);

/* Applies an edge from a living entity to a target that died before its turn: as if it were linked and cleaned up. */
weft_result wf_change_dead_target(weft_world *w, const char *call, weft_entity e, const wf_type *type);

/* Copies a fill. If the call is going to be staged, it copies or borrows its context too, so nothing may fail between
 * this and the command's submission or release. */
weft_result wf_fill_accept(weft_world *w, const char *call, const weft_fill *given, wf_fill *fill);
void wf_fill_run(weft_world *w, const wf_fill *fill, weft_archetype *archetype, uint32_t first, uint32_t count);

#endif
