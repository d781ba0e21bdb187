/* States, and the marks by which they remember what they paused or disabled. */
#ifndef WF_SCHEDULE_STATE_H
#define WF_SCHEDULE_STATE_H

#include "schedule/schedule.h"

/* The tag that a state puts on the entities that it pauses, or on those that it disables. */
typedef struct wf_mark {
    const weft_type *tag;             /* NULL until the state first names WEFT_STATE_RESTORE */
    const weft_type *effect;          /* weft_paused or weft_disabled */
    weft_query *held;                 /* has the effect, from this state */
    weft_query *unmarked;             /* the state's entities that lack the effect */
    weft_query *woken, *switched_off; /* has the mark but not the effect; has the mark switched off */
} wf_mark;

enum { WF_MARK_PAUSED, WF_MARK_DISABLED, WF_MARKS };

typedef struct wf_state {
    weft_state_desc desc;
    const wf_type *tag;
    weft_query *members;
    bool holds_ctx;
    bool restores; /* it names WEFT_STATE_RESTORE */
    wf_mark marks[WF_MARKS];
} wf_state;

/* Registers a tag whose name is a prefix and a state's name. With `need` it is enableable, and brings that along. */
weft_result wf_state_tag_register(weft_world *w, const char *prefix, const char *name, const weft_type *need,
                                  const wf_type **tag);

/* Sets up the marks that a state lacks. If the state is then given up, wf_marks_free takes them down. */
weft_result wf_marks_init(weft_world *w, wf_state *state, const char *name);
void wf_marks_free(wf_state *state);

/* Gives the mark's effect, with the mark, to those of the state's entities that lack it. */
weft_result wf_mark_apply(weft_world *w, const wf_state *state, wf_mark *mark);
weft_result wf_marks_undo(weft_world *w, wf_state *state);

void wf_states_resync(weft_world *w);
void wf_states_free(weft_world *w);

#endif
