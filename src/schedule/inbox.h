/* A system's inboxes, around its runs. */
#ifndef WF_SCHEDULE_INBOX_H
#define WF_SCHEDULE_INBOX_H

#include "schedule/schedule.h"

/* These bracket a run of a system that receives events, on the thread that drives the world, while no job runs. The
 * first takes what has been waiting, and the second drops that. Several systems may be between them at once. */
static inline void wf_inboxes_begin(weft_world *w, wf_system *system) { (void)w, (void)system; }
static inline void wf_inboxes_end(weft_world *w, wf_system *system) { (void)w, (void)system; }

static inline const weft_type *const *wf_received_types(const wf_system *system) {
    static const weft_type *const none[] = {NULL};
    return (void)system, none;
}

#endif
