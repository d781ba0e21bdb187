/* Posting the events at the world's address to the inboxes that are open for them. */
#ifndef WF_NOTIFY_POST_H
#define WF_NOTIFY_POST_H

#include "notify/observers.h"
#include "stage/errors.h"
#include "store/inboxes.h"

/* Gives a system its inbox, with whatever waits under that ID, and has events go to it. NULL if memory ran out. */
wf_inbox *wf_inbox_open(weft_world *w, wf_inbox_id id);

/* Undoes that. The inbox stays, with its events. */
void wf_inbox_close(weft_world *w, wf_inbox *inbox);

/* The first of the open inboxes for an event, or NULL. */
static inline wf_inbox *wf_open_inboxes(const weft_world *w, weft_entity address, const weft_type *type) {
    const wf_map *open = &w->observers->inboxes;
    return open->count && !address ? wf_to_pointer(wf_map_get(open, wf_handle_key(type))) : NULL;
}

/* Refuses an event that does not fit their type, or that a fixed system has no room for. */
weft_result wf_post_check(const weft_world *w, const wf_inbox *first, const weft_type *type, const void *event);

/* Copies an event to each that is not full, or on failure to none. `*full` gets one that missed it, if there is one. */
weft_result wf_post(weft_world *w, wf_inbox *first, const void *event, const wf_inbox **full);

WEFT_COLD_ weft_result wf_inbox_overflow(const weft_world *w, const wf_inbox *inbox);

/* Makes a copy of an event that owns its strings and what its hooks manage. Safe in a job. A move-only event is taken,
 * which happens once, since no inbox receives one. */
weft_result wf_event_keep(const weft_world *w, const wf_type *type, void *to, const void *event);

/* Drops the copies of an event whose posting never ended. */
void wf_post_unwind(weft_world *w);

#endif
