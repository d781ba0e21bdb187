/* The contexts of jobs. Each reads the world's store and has a log of its own. Afterwards the logs are merged. */
#ifndef WF_STAGE_JOBS_H
#define WF_STAGE_JOBS_H

#include "stage/access.h"
#include "stage/command.h"

enum { WF_MOST_JOBS = 65, WF_GATE_OF_JOB = WEFT_GATE_JOB_ | WEFT_GATE_SCOPED_ };

typedef struct wf_answered {
    const weft_query *original;
    weft_query *copy;
} wf_answered;

typedef struct wf_job {
    weft_world context;
    weft_shared_ thread; /* that is running it, or 0 */

    const wf_owner *owner; /* good only while jobs are running */
    wf_owner undeclared;   /* a copy of such an owner, whose stack frame a longjmp may end */

    /* The rows that it is working on. */
    const weft_archetype *archetype;
    uint32_t first, end;
    bool shares_words; /* of their enable bits, with other jobs */

    /* The entities that it has despawned, which are read from its log only once it asks. */
    wf_map despawned;
    const wf_command *read;

    /* Its copies of queries whose answers to via terms were out of date. Only its own flips can outdate these. */
    WF_VEC(wf_answered) answered;

    const wf_op *error_op; /* for the error that is being reported */
    bool has_strayed;      /* it has made a wrong call on the world's own context */
    bool lost_error;       /* there was no memory to log one */
} wf_job;

/* NULL for the world's own context. */
static inline wf_job *wf_job_of(const weft_world *w) { return w != w->own ? (wf_job *)(uintptr_t)w : NULL; }

static inline bool wf_job_owns(const wf_job *job, const weft_archetype *archetype, uint32_t row) {
    return archetype && archetype == job->archetype && row >= job->first && row < job->end;
}

/* Makes contexts for `count` jobs. False if memory ran out. */
bool wf_jobs_reserve(weft_world *w, uint32_t count);

/* Readies `count` of those, and makes the world's own read-only. The caller holds a scope. Either all their owners
 * are declared or none is, and `first` is one of them. */
void wf_jobs_open(weft_world *w, const wf_owner *first, uint32_t count);

/* Makes a context the job of an owner that has `number` before it. */
void wf_job_assign(wf_job *job, const wf_owner *owner, uint32_t number);

/* Whether it has left nothing to merge or close, so that another declared system can take it over. */
WEFT_FAST_ bool wf_job_is_idle(const wf_job *job) { return !job->context.log.first && !job->context.loops.count; }

WEFT_FAST_ void wf_job_change_owner(wf_job *job, const wf_owner *declared) {
    job->owner = declared;
    job->context.head.column_indices = declared->access.table;
    job->context.head.column_index_mask = declared->access.mask;
    job->context.head.gate = declared->access.gate;
}

/* A number that no other running thread has. */
uint64_t wf_this_thread(void);

/* These bracket a job, on its own thread. The first gives the job that this one interrupts, for the second. */
wf_job *wf_job_begin(wf_job *job);
void wf_job_end(wf_job *job, wf_job *interrupted);

/* Makes the world's own context writable again. */
void wf_jobs_stop(weft_world *w);

/* After that, stages the logs of `count` jobs on it in order. Returns the first error of a job. */
weft_result wf_jobs_merge(weft_world *w, const char *call, uint32_t count);

/* The context of the job that this thread is running, for a call that was not given it; with no such job, `w`. */
weft_world *wf_context_here(const weft_world *w);

/* wf_query_answered for a call on any context. A job keeps its copy for its next call. */
weft_query *wf_answered_here(const weft_world *w, weft_query *query);
void wf_job_forget_answers(wf_job *job);

/* Whose job a call on this context comes from; NULL while none is running. */
const wf_owner *wf_owner_here(const weft_world *w);

/* As wf_env.pass_to_job. Such errors are logged with their own operation, since only a loop's first is reported. */
void wf_jobs_take_error(weft_world *w, const weft_error *error);
extern const wf_op wf_op_stray_error;

/* Empties the jobs' arenas, once the world's own log holds nothing of them. */
void wf_jobs_reset_logs(weft_world *w);

/* Frees their memory but not the contexts, at which a cursor that a job left open may still point. */
void wf_jobs_trim(weft_world *w);
void wf_jobs_free(weft_world *w);

#endif
