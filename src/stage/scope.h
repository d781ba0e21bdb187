/* Scopes: while one is open, changes are staged; closing the last drains them. */
#ifndef WF_STAGE_SCOPE_H
#define WF_STAGE_SCOPE_H

#include "stage/moment.h"

/* The serial of the last loop opened before a scope or callback began. */
typedef uint64_t wf_scope;

static inline bool wf_is_staging(const weft_world *w) { return (w->head.gate & WEFT_GATE_SCOPED_) != 0; }

static inline wf_scope wf_scope_open(weft_world *w) {
    w->depth++;
    w->head.gate |= WEFT_GATE_SCOPED_;
    return w->loop_serial;
}

/* Closes one scope, and returns the first error of the drain that this may cause. */
weft_result wf_scope_leave(weft_world *w);

/* Whether the open scopes have left nothing to do. */
WEFT_FAST_ bool wf_scope_is_idle(const weft_world *w) {
    return WEFT_LIKELY_(!(w->head.gate & WEFT_GATE_LOGGED_) && !w->has_scope_notes);
}

/* wf_scope_leave with no call, where that is so. False, with it still open, otherwise. */
WEFT_FAST_ bool wf_scope_leave_idle(weft_world *w) {
    if (!wf_scope_is_idle(w)) return false;
    if (!--w->depth) w->head.gate &= ~(uint32_t)WEFT_GATE_SCOPED_;
    return true;
}

/* The same, after closing the loops that callbacks left open in it. */
weft_result wf_scope_close(weft_world *w, wf_scope scope);

/* Whether Weft itself holds a scope, which means that the caller is a callback. */
bool wf_in_callback(const weft_world *w);

/* Closes every weft_defer. */
weft_result wf_commit_all(weft_world *w);

/* A scope around a walk over the world; in a job or a hook, where it only reads, none. */
#define WF_NO_SCOPE UINT64_MAX
static inline wf_scope wf_visit_open(weft_world *w) { return wf_only_reads(w) ? WF_NO_SCOPE : wf_scope_open(w); }
static inline weft_result wf_visit_close(weft_world *w, wf_scope scope) {
    return scope == WF_NO_SCOPE ? WEFT_OK : wf_scope_close(w, scope);
}

/* What wf_mute sets aside. */
typedef struct wf_muted {
    wf_scope scope;
    struct wf_command *first, *last;
    uint32_t defers;
    bool detached;
} wf_muted;

/* A scope whose staged work and flips are dropped, and take no IDs. */
wf_muted wf_mute(weft_world *w);
void wf_unmute(weft_world *w, wf_muted before);

#endif
