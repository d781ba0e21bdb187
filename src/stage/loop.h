/* Loops: the record of those that are open, and closing those that a callback or a longjmp left so. */
#ifndef WF_STAGE_LOOP_H
#define WF_STAGE_LOOP_H

#include "stage/scope.h"

/* Records an open loop, with a scope unless it only reads. The loop takes over one hold on its query, or its descent.
 * Gives its serial; 0 on the world's own context while jobs run, which keeps no records then. */
weft_result wf_loop_open(weft_world *w, const char *call, weft_query *query, struct wf_descent *descent,
                         uint64_t *serial);

/* The same for one that does not only read, where the list has room. */
WEFT_FAST_ void wf_loop_open_scoped(weft_world *w, weft_query *query, struct wf_descent *descent, uint64_t *serial,
                                    bool guarded) {
    wf_scope_open(w);
    *serial = ++w->loop_serial;
    wf_vec_put(&w->loops, (wf_loop){*serial, query, descent, serial, true, guarded});
}

/* Lets archetypes that stay empty fall asleep, if it is time, and no change or walk can be under way. */
static inline void wf_loops_rest(weft_world *w) {
    if (!w->head.gate && wf_queries_are_tired(w->queries) && !w->loops.count) wf_queries_rest(w->queries);
}

/* NULL once it is closed. */
static inline wf_loop *wf_loop_find(const weft_world *w, uint64_t serial) {
    for (uint32_t i = w->loops.count; i-- > 0;)
        if (w->loops.items[i].serial == serial) return &w->loops.items[i];
    return NULL;
}

/* Whether a loop's rows are still where they were. One that only reads must not outlive its job or hook. */
static inline bool wf_loop_holds(const weft_world *w, uint64_t serial) {
    const wf_loop *loop = serial ? wf_loop_find(w, serial) : NULL;
    return loop ? loop->scoped || wf_only_reads(w) : !serial && wf_only_reads(w->own);
}

/* For a loop's owner. One that has been closed for it may be all that a destroyed world waits for. */
weft_result wf_loop_close(weft_world *w, uint64_t serial);

/* Reports and closes the loops opened since `scope`. `kind` and `name` say whose they were. */
weft_result wf_loops_reap(weft_world *w, wf_scope scope, const char *kind, const char *name);

/* Uses up a query's changes, unless a loop other than `serial` is still reading them. */
void wf_consume_changes(weft_world *w, weft_query *query, uint64_t serial);

/* The world's loops and log as a callback found them. */
typedef struct wf_callback {
    wf_scope scope;
    const struct wf_command *first;
} wf_callback;

void wf_callback_review(weft_world *w, wf_callback begun, const char *kind, const char *name);

/* These bracket each callback that may open a loop or stage work. */
static inline wf_callback wf_callback_begin(const weft_world *w) { return (wf_callback){w->loop_serial, w->log.first}; }

static inline void wf_callback_end(weft_world *w, wf_callback begun, const char *kind, const char *name) {
    if (w->loop_serial != begun.scope || w->wave == WEFT_MAX_NESTING) wf_callback_review(w, begun, kind, name);
}

/* Forgets the open loops, and leaves their scopes to the caller. */
void wf_loops_forget(weft_world *w);

#endif
