/* Opening and closing loops. */
#include "stage/stranded.h"
#include "store/links.h"

#include <stdio.h>

weft_result wf_loop_open(weft_world *w, const char *call, weft_query *query, struct wf_descent *descent,
                         uint64_t *serial) {
    *serial = 0;
    if (w->head.gate & WEFT_GATE_SHARED_) return WEFT_OK;
    if (!wf_vec_room(w->env.heap, &w->loops)) return wf_no_memory(&w->env, call);
    if (wf_only_reads(w)) {
        *serial = ++w->loop_serial;
        wf_vec_put(&w->loops, (wf_loop){*serial, query, descent, serial, false, false});
    } else {
        wf_loop_open_scoped(w, query, descent, serial, false);
    }
    return WEFT_OK;
}

static bool forget_loop(weft_world *w, wf_loop *loop) {
    wf_loop closed = *loop;
    for (const wf_loop *last = w->loops.items + --w->loops.count; loop != last; loop++) loop[0] = loop[1];
    if (closed.query) wf_query_release(closed.query);
    if (closed.descent) wf_descent_free(w->env.scratch, closed.descent);
    return closed.scoped;
}

weft_result wf_loop_close(weft_world *w, uint64_t serial) {
    wf_loop *loop = wf_loop_find(w, serial);
    if (!loop) {
        wf_stranded_return(w, serial);
        return WEFT_OK;
    }
    if (loop->scoped) WF_TRY(wf_require(w, "weft_cursor_close", WF_FORBID_READERS));
    return forget_loop(w, loop) ? wf_scope_leave(w) : WEFT_OK;
}

weft_result wf_loops_reap(weft_world *w, wf_scope scope, const char *kind, const char *name) {
    weft_result result = WEFT_OK;
    while (w->loops.count && w->loops.items[w->loops.count - 1].serial > scope) {
        wf_loop *loop = &w->loops.items[w->loops.count - 1];
        uint64_t serial = loop->serial;
        result = wf_refuse(&w->env, WEFT_ERROR_STATE, "%s: %s%s%s left %s%s open; close it before returning",
                           loop->query ? "weft_cursor_open" : "weft_traversal_open", kind, name ? " " : "",
                           name ? name : "", loop->query ? "a cursor over query " : "a traversal",
                           loop->query ? wf_query_name(loop->query) : "");
        w->head.epoch++;
        loop = wf_loop_find(w, serial);
        if (loop && forget_loop(w, loop)) wf_scope_leave(w);
    }
    return wf_note(w, result);
}

void wf_consume_changes(weft_world *w, weft_query *query, uint64_t serial) {
    for (uint32_t i = 0; i < w->loops.count; i++)
        if (w->loops.items[i].query == query && w->loops.items[i].serial != serial) return;
    query->last_run = wf_store_tick(w->store);
}

void wf_callback_review(weft_world *w, wf_callback begun, const char *kind, const char *name) {
    if (wf_only_reads(w)) return;
    wf_loops_reap(w, begun.scope, kind, name);
    /* Of the callbacks that were running when the first command came, the innermost ends first. */
    if (w->wave == WEFT_MAX_NESTING && !begun.first && w->log.first && !w->detached && !w->stage->culprit[0])
        (void)snprintf(w->stage->culprit, sizeof w->stage->culprit, "%s %s", kind, name ? name : "");
}

void wf_loops_forget(weft_world *w) {
    while (w->loops.count) forget_loop(w, &w->loops.items[w->loops.count - 1]);
}
