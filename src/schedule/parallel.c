/* Parallel loops: cutting a query's rows, by their counts alone, and running the pieces as jobs. */
#include "base/os_float.h"
#include "schedule/schedule.h"
#include "stage/jobs.h"

#include <stdio.h>

/* Fewer rows than this are not worth another thread. */
enum { SMALLEST_JOB = 4 * WEFT_CHUNK_ROWS, OWNER_SIZE = 128 };

typedef struct job_cut {
    uint32_t match, row;
} job_cut;

typedef struct job_plan {
    weft_query *query;
    wf_each_fn *each; /* a system's; or NULL, and `run` is a query's */
    weft_span_fn *run;
    void *ctx;
    double dt;
    wf_float_mode float_mode; /* the driving thread's */
    WF_VEC(uint32_t) changes; /* by match, read before any job can stamp a column */
    uint32_t count;
    job_cut cuts[WF_MOST_JOBS + 1]; /* where each job starts, and where the last ends */
} job_plan;

static void cut_jobs(job_plan *plan) {
    const weft_query *query = plan->query;
    uint32_t total = 0, wanted = 0;
    for (uint32_t i = 0; i < query->matches.count; i++) total += query->matches.items[i].archetype->count;
    uint32_t share = (uint32_t)WF_MAX(wf_round_up(total / (WF_MOST_JOBS - 1) + 1, WEFT_CHUNK_ROWS), SMALLEST_JOB);
    for (uint32_t i = 0; i < query->matches.count; i++) {
        uint32_t rows = query->matches.items[i].archetype->count;
        for (uint32_t row = 0; row < rows;) {
            if (!wanted) {
                plan->cuts[plan->count++] = (job_cut){i, row};
                wanted = share;
            }
            uint32_t taken = WF_MIN(rows - row, (uint32_t)wf_round_up(wanted, WEFT_CHUNK_ROWS));
            row += taken;
            wanted -= WF_MIN(wanted, taken);
        }
    }
    plan->cuts[plan->count] = (job_cut){query->matches.count, 0};
}

static void run_job(void *task, uint32_t index) {
    const job_plan *plan = task;
    wf_float_mode own_mode = wf_float_mode_get();
    wf_float_mode_set(plan->float_mode);
    wf_job *job = plan->query->world->stage->jobs.items[index], *interrupted = wf_job_begin(job);
    job_cut first = plan->cuts[index], last = plan->cuts[index + 1];
    weft_cursor cursor;
    wf_walk_begin(&cursor, &job->context, plan->query, NULL, NULL);
    for (uint32_t i = first.match; i < last.match + (last.row != 0); i++) {
        const weft_match_ *match = &plan->query->matches.items[i];
        if (!plan->changes.items[i]) continue;
        job->archetype = match->archetype;
        job->first = i == first.match ? first.row : 0;
        job->end = i == last.match ? last.row : match->archetype->count;
        wf_walk_enter(&cursor, match, job->first, job->end, plan->changes.items[i]);
        for (weft_span *span = wf_walk_cut(&cursor); span; span = wf_walk_cut(&cursor)) {
            if (plan->each)
                plan->each(span, plan->dt, plan->ctx);
            else
                plan->run(span, plan->ctx);
        }
    }
    wf_job_end(job, interrupted);
    wf_float_mode_set(own_mode);
}

static void run_plan(const wf_schedule *schedule, job_plan *plan) {
    const weft_task_system *tasks = &schedule->desc.tasks;
    plan->float_mode = wf_float_mode_get();
    if (plan->count > 1 && tasks->enqueue)
        tasks->wait(tasks->enqueue(run_job, plan, plan->count, tasks->ctx), tasks->ctx);
    else if (plan->count > 1 && schedule->threads)
        wf_thread_pool_run(schedule->threads, run_job, plan, plan->count);
    else
        for (uint32_t i = 0; i < plan->count; i++) run_job(plan, i);
}

/* `kind` and `name` say in errors whose jobs these are. */
static weft_result run_as_jobs(job_plan *plan, const char *kind, const char *name) {
    const char *call = "weft_query_parallel";
    weft_query *query = plan->query;
    weft_world *w = query->world;
    WF_TRY(wf_require(w, call, WF_FORBID_READERS_OR_FAILED));
    if (!wf_vec_reserve(w->env.scratch, &plan->changes, query->matches.count)) return wf_no_memory(&w->env, call);
    wf_query_prepare(query);
    uint32_t any_changes = 0;
    for (uint32_t i = 0; i < query->matches.count; i++)
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): room was reserved above */
        any_changes |= wf_vec_put(&plan->changes, wf_query_changes(query, query->matches.items[i].archetype));
    if (any_changes) cut_jobs(plan);
    if (plan->count) wf_holders_find_wanted(w->store);

    char owner[OWNER_SIZE];
    (void)snprintf(owner, sizeof owner, "%s %s", kind, name);
    wf_scope scope = wf_scope_open(w);
    weft_result result = wf_jobs_open(w, call, owner, plan->count);
    if (!result) {
        run_plan(w->schedule, plan);
        wf_consume_changes(w, query, 0);
        result = wf_jobs_merge(w);
    }
    wf_vec_free(w->env.scratch, &plan->changes);
    weft_result drained = wf_scope_close(w, scope);
    return result ? result : drained;
}

weft_result wf_parallel_run(const wf_system *system, double dt) {
    job_plan plan = {.query = system->query, .each = system->each, .ctx = system->ctx, .dt = dt};
    return run_as_jobs(&plan, "system", system->name);
}

weft_result weft_query_parallel(weft_query *query, weft_span_fn *run, void *ctx) {
    if (!query) return WEFT_ERROR_ARGUMENT;
    if (!run) return wf_null(&query->world->env, "weft_query_parallel", "the callback");
    return run_as_jobs(&(job_plan){.query = query, .run = run, .ctx = ctx}, "query", wf_query_name(query));
}
