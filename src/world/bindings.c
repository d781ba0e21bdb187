/* What a binding asks of a world: attachments, catches, and whether it may set anything up. */
#include "stage/jobs.h"

void *weft_attachment_create(weft_world *w, const weft_attachment_desc *desc) {
    void *attachment = NULL;
    if (w) wf_attachment_create(&w->env, desc, &attachment);
    return attachment;
}

void *weft_attachment_find(const weft_world *w, const char *name) {
    return w && name ? wf_attachment_find(&w->env, name) : NULL;
}

bool weft_may_set_up(const weft_world *w) { return w && !(w->head.gate & WF_FORBID_READERS); }

/* Threads that run no job share one context while jobs run, so their catches are in no list and stay empty. */
weft_catch **weft_catch_place_(const weft_world *w, weft_catch *caught) {
    weft_world *here = w ? wf_context_here(w) : NULL;
    if (here && here != here->own) return &here->head.caught;
    caught->private_outer = NULL;
    return &caught->private_outer;
}

void weft_throw(weft_world *w, const char *message, void *thrown) {
    /* The handler may never return. */
    wf_loan_begin(thrown);
    weft_attachment_release(thrown);
    if (w) {
        w = wf_context_here(w);
        weft_error error = {.code = WEFT_ERROR_STATE,
                            .message = message ? message : weft_result_name(WEFT_ERROR_STATE)};
        wf_report_whole(&w->env, error, thrown, false);
        if (w == w->own && !w->stage->jobs_running) wf_note(w, error.code);
    }
    wf_loan_end(thrown);
}
