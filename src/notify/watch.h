/* Telling queries of the rows that enter and leave them. The caller holds a scope. */
#ifndef WF_NOTIFY_WATCH_H
#define WF_NOTIFY_WATCH_H

#include "query/selection.h"
#include "stage/loop.h"

static inline bool wf_is_watched(const weft_archetype *archetype) { return (archetype->traits & WF_WATCHED) != 0; }

/* Before rows leave. */
void wf_tell_removed(weft_world *w, const wf_row_selection *rows);
void wf_tell_entity_removed(weft_world *w, weft_archetype *archetype, weft_entity e);

/* After rows have left, if they were the last. */
void wf_tell_emptied(weft_world *w, const weft_archetype *archetype);

/* After rows have arrived, if they are the first. */
void wf_tell_filled(weft_world *w, const weft_archetype *archetype, uint32_t first);

/* After rows have been through a change, which is NULL for a spawn. `newest` is the serial of the last query created
 * before they arrived: a later one was told when it was created. */
void wf_tell_added(weft_world *w, const wf_row_selection *change, weft_archetype *to, uint32_t first, uint32_t count,
                   uint64_t newest);

/* Tells a new query of what matches already. */
void wf_tell_newcomer(weft_world *w, weft_query *query);

/* Tell every query of all its rows, around a clear or a load, with no scope open. What they stage is dropped. */
void wf_tell_all_removed(weft_world *w);
void wf_tell_all_added(weft_world *w);

/* These bracket the replacement of every row. The second tells of the archetypes that it filled or emptied. */
void wf_watchers_remember(weft_world *w);
void wf_tell_turned(weft_world *w);

#endif
