/* What the public calls on archetypes share. */
#ifndef WF_WORLD_ARCHETYPES_H
#define WF_WORLD_ARCHETYPES_H

#include "stage/scope.h"
#include "store/rows.h"

static inline weft_world *wf_world_of(const weft_archetype *archetype) {
    return archetype ? archetype->store->env->world : NULL;
}

/* Checks a write to a column. A job's call on an archetype reaches the world's own context, and is allowed. */
weft_result wf_column_to_write(const weft_archetype *archetype, const char *call, const weft_type *handle,
                               wf_type **type);

/* Visits the archetypes that hold rows with `type`, or are `wanted`, or with neither all of them. */
weft_result wf_archetypes_visit(weft_world *w, const char *call, const wf_type *type,
                                bool (*wanted)(const weft_archetype *), weft_span_fn *visit, void *ctx);

#endif
