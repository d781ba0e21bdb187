/* The hooks around steps, and replays. */
#ifndef WF_SCHEDULE_REPLAY_H
#define WF_SCHEDULE_REPLAY_H

#include "schedule/schedule.h"

/* Calls one of the step hooks, unless the step is replayed. */
void wf_step_hook_call(weft_world *w, void (*hook)(weft_world *w, void *ctx));

/* Has a replay that looks see what a system has done, now and again when the work that it left staged is applied. It
 * first closes the loops that were opened since `scope`. */
void wf_look_after(weft_world *w, wf_scope scope, const wf_system *system);

/* Switches on the groups that lead to a step. The replay's end switches them back. */
void wf_replay_switch_on(wf_schedule *schedule);

/* Ends a replay, without putting the world back. */
void wf_replay_unwind(weft_world *w);

#endif
