/* The answers to via terms that a job has worked out for itself, since it may not bring a query up to date. */
#include "stage/jobs.h"

weft_query *wf_answered_here(const weft_world *w, weft_query *query) {
    wf_job *job = w->stage->jobs_running ? wf_job_of(wf_context_here(w)) : NULL;
    for (uint32_t i = 0; job && i < job->answered.count; i++) {
        if (job->answered.items[i].original != query) continue;
        wf_query_retain(job->answered.items[i].copy);
        return job->answered.items[i].copy;
    }
    weft_query *answered = wf_query_answered(query, w->env.scratch);
    /* Without memory to keep it, the next call makes another. */
    if (job && answered && answered != query &&
        wf_vec_push(w->env.scratch, &job->answered, (wf_answered){query, answered}))
        wf_query_retain(answered);
    return answered;
}

void wf_job_forget_answers(wf_job *job) {
    for (uint32_t i = 0; i < job->answered.count; i++) wf_query_release(job->answered.items[i].copy);
    wf_vec_free(job->context.env.scratch, &job->answered);
}
