/* A system's inboxes, from its adding to its removal, and around its runs. */
#ifndef WF_SCHEDULE_INBOX_H
#define WF_SCHEDULE_INBOX_H

#include "schedule/schedule.h"

/* These bracket a run of a system that receives events, on the thread that drives the world, while no job runs. The
 * first takes what has been waiting, and the second drops that. Several systems may be between them at once, and one
 * may be replaced or removed meanwhile. Neither does anything for a system that has no receiver. */
void wf_inboxes_begin(weft_world *w, wf_system *system);
void wf_inboxes_end(weft_world *w, wf_system *system);

/* The world's own handles of what a system receives, ended by NULL. */
const weft_type *const *wf_received_types(const wf_system *system);

/* Checks a desc's `receives`, and registers the built-in events among them. Its phase exists. */
weft_result wf_receives_check(weft_world *w, const char *call, const weft_system_desc *desc);

/* Opens those inboxes for a system that has its name and phase, and is to take the place of `old` unless that is NULL.
 * False if memory ran out. */
bool wf_receiver_create(weft_world *w, wf_system *system, const weft_system_desc *desc, const wf_system *old);

/* Closes a system's inboxes, if they are open. Their events stay under its name. */
void wf_receiver_close(weft_world *w, wf_system *system);

/* Follows a replace: drops what only the old system received, and lets a run of it go on reading. */
void wf_receiver_replace(weft_world *w, wf_system *system, wf_system *old);

/* Closes them, and drops all that waits under its name. */
void wf_inboxes_remove(weft_world *w, wf_system *system);

void wf_receiver_free(weft_world *w, wf_system *system);

/* Ends the runs that were in progress. What they had taken counts as delivered. */
void wf_inboxes_unwind(weft_world *w);

/* Drops every event, for a world that is being destroyed. */
void wf_inboxes_drop_events(weft_world *w);

#endif
