/* Saying why a call is refused at this moment. */
#include "stage/jobs.h"

/* Of several reasons, the one that is nearest to the caller. */
static const char *why_gated(uint32_t reasons) {
    if (reasons & WF_FORBID_BESIDE_JOBS) return "jobs are running; in a job, change only entities, through span->world";
    if (reasons & WF_FORBID_HOOK)
        return "a hook that may only read is running, or a search's callback; make the call after it returns";
    if (reasons & WF_FORBID_JOB) return "a job cannot make this call; make it before or after the parallel loop";
    if (reasons & WF_FORBID_STAGING)
        return "this call would wait for the merge, as only a structural system's may; set `structural` in its desc, "
               "or write in place with weft_get_mut";
    if (reasons & WF_FORBID_FAILED) return "the world failed midway through a change; clear, load or restore it first";
    return "a scope is open; call it after the loop, callback or weft_defer has ended";
}

weft_result wf_check_moment(const weft_world *w, const char *call, uint32_t forbidden) {
    uint32_t reasons = w->head.gate & forbidden;
    const char *objection = w->later->why_refused(w, forbidden);
    if (!reasons && !objection) return WEFT_OK;
    const char *why = reasons ? why_gated(reasons) : objection;
    if (reasons & WF_FORBID_BESIDE_JOBS && wf_declarer(w))
        why = "jobs are running, and this is the world itself; make the call on the `w` or `span->world` that the "
              "system is given";
    if (forbidden & WF_FORBID_JOB && wf_declarer(w))
        why = "which is declared and so runs as a job, this call cannot be made; make it in a system that has no "
              "`reads` or `writes`";
    bool is_lasting = (reasons == WF_FORBID_FAILED && !objection) || reasons & (WF_FORBID_JOB | WF_FORBID_STAGING);
    const char *ending = is_lasting ? "" : WF_OR_RECOVER;
    const wf_owner *owner = wf_owner_here(w);
    if (!owner) return wf_refuse(&w->env, WEFT_ERROR_STATE, "%s: %s%s", call, why, ending);
    return wf_refuse(&w->env, WEFT_ERROR_STATE, "%s: in %s \"%s\", %s%s", call, owner->kind, owner->name, why, ending);
}
