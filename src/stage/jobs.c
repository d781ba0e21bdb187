/* Making the contexts of jobs, and finding the one that a thread is running. */
#include "stage/jobs.h"

#include <errno.h>
#include <stdio.h>

enum { JOB_BITS = 7 };

/* ---- Errors, which wait in the log like any other call ---- */

typedef struct logged_error {
    void *thrown; /* a loan */
    char message[];
} logged_error;

static weft_result report_logged_error(weft_world *w, wf_command *command) {
    const logged_error *logged = command->value;
    weft_error error = {.code = (weft_result)command->count, .message = logged->message, .entity = command->entity};
    w->stage->blamed = command->source;
    wf_report_whole(&w->env, error, logged->thrown, command->shown);
    w->stage->blamed = NULL;
    wf_loan_end(logged->thrown);
    return error.code;
}

static const wf_op error_op = {"weft_world_report", .merge = report_logged_error};
const wf_op wf_op_stray_error = {"weft_world_report", .merge = report_logged_error};

static void log_error(const weft_error *error, void *ctx) {
    wf_job *job = ctx;
    if (!job->error_op) return;
    job->has_strayed |= job->error_op == &wf_op_stray_error;
    /* A declared system may well crash on the NULL that it is given, and then there is no merge. */
    const weft_world *own = job->context.own;
    bool shows = wf_may_be_declared(&job->context) && !own->env.handler.report && !own->head.caught;
    if (shows) wf_error_print(error);
    size_t size = strlen(error->message) + 1;
    wf_command *command = wf_command_new(&job->context, job->error_op, error->entity, NULL);
    logged_error *logged = command ? wf_log_take(&job->context, sizeof *logged + size, _Alignof(logged_error)) : NULL;
    job->lost_error |= !logged;
    if (!logged) return;
    wf_loan_begin(logged->thrown = job->context.env.thrown);
    memcpy(logged->message, error->message, size);
    command->shown = shows;
    command->source = job->context.stage->jobs_running ? (void *)(uintptr_t)job->owner->system : NULL;
    command->count = error->code;
    command->value = logged;
    wf_log_append(&job->context, command);
}

/* ---- Threads ---- */

/* C gives each thread an errno of its own, and so an address that no other has. */
uint64_t wf_this_thread(void) { return wf_from_pointer(&errno); }

static wf_job *job_here(const wf_stage *stage) {
    uint64_t thread = wf_this_thread();
    for (uint32_t i = 0; i < stage->jobs_running; i++)
        if (WEFT_LOAD_(stage->jobs.items[i]->thread) == thread) return stage->jobs.items[i];
    return NULL;
}

weft_world *wf_context_here(const weft_world *w) {
    wf_job *job = w->head.gate & WEFT_GATE_SHARED_ ? job_here(w->stage) : NULL;
    return job ? &job->context : (weft_world *)(uintptr_t)w;
}

/* Threads that run no job share the context after the last job's. */
static wf_job *job_or_spare(const wf_stage *stage) {
    wf_job *job = job_here(stage);
    return job ? job : stage->jobs.items[stage->jobs_running];
}

const wf_owner *wf_owner_here(const weft_world *w) {
    if (!w->stage->jobs_running) return NULL;
    return (w != w->own ? wf_job_of(w) : job_or_spare(w->stage))->owner;
}

void wf_jobs_take_error(weft_world *w, const weft_error *error) {
    wf_job *job = job_or_spare(w->stage);
    wf_lock_take(&w->stage->stray_lock);
    job->error_op = job->has_strayed ? NULL : &wf_op_stray_error;
    wf_report_whole(&job->context.env, *error, NULL, false);
    job->error_op = &error_op;
    wf_lock_release(&w->stage->stray_lock);
}

/* A host may run one job while another waits on the same thread. */
wf_job *wf_job_begin(wf_job *job) {
    wf_job *interrupted = job_here(job->context.stage);
    if (interrupted) WEFT_STORE_(interrupted->thread, 0);
    WEFT_STORE_(job->thread, wf_this_thread());
    return interrupted;
}

void wf_job_end(wf_job *job, wf_job *interrupted) {
    char kind[sizeof "a job of system"];
    if (job->context.loops.count && snprintf(kind, sizeof kind, "a job of %s", job->owner->kind) > 0)
        wf_loops_reap(&job->context, 0, kind, job->owner->name);
    job->context.head.gate |= WEFT_GATE_SEALED_;
    WEFT_STORE_(job->thread, 0);
    if (interrupted) WEFT_STORE_(interrupted->thread, wf_this_thread());
}

/* ---- Contexts ---- */

static bool add_job(weft_world *w) {
    wf_job *job = wf_vec_room(w->env.heap, &w->stage->jobs) ? wf_alloc(w->env.heap, sizeof *job, WEFT_MAX_ALIGN) : NULL;
    if (!job) return false;
    job->context = (weft_world){.env = {.heap = w->env.heap,
                                        .temporary = w->env.temporary,
                                        .scratch = w->env.scratch,
                                        .gate = &job->context.head.gate,
                                        .caught = &job->context.head.caught,
                                        .attachments = w->env.attachments,
                                        .handler = {log_error, job},
                                        .world = w,
                                        .locate = w->env.locate},
                                .own = w,
                                .store = w->store,
                                .queries = w->queries,
                                .stage = w->stage,
                                .observers = w->observers,
                                .mutations = w->mutations,
                                .upkeep = w->upkeep,
                                .checkpoints = w->checkpoints,
                                .schedule = w->schedule,
                                .later = w->later,
                                .detached = true};
    wf_vec_put(&w->stage->jobs, job);
    return true;
}

static void ready_job(const weft_world *w, wf_job *job, const wf_owner *owner) {
    weft_world *context = &job->context;
    context->head = w->head;
    context->head.gate = WF_GATE_OF_JOB;
    context->head.caught = NULL;
    context->env.last = (weft_error){.message = ""};
    context->env.reporting = context->env.values_in_doubt = context->may_write_resources = false;
    context->depth = 1;
    context->defers = context->provisional_count = 0;
    job->thread = 0;
    job->owner = owner;
    job->archetype = NULL;
    job->first = job->end = 0;
    job->error_op = &error_op;
    job->shares_words = job->has_strayed = job->lost_error = false;
}

/* A program may store a provisional ID, so its bits must follow from the simulation alone. They also differ from
 * those of any earlier loop that spawned, since that took the next ID. */
void wf_job_assign(wf_job *job, const wf_owner *owner, uint32_t number) {
    uint64_t loop = wf_hash_mix(0, wf_index_peek(job->context.store, 0));
    job->context.first_provisional = (uint64_t)1 << 63 | (loop << JOB_BITS | number) << WEFT_SLOT_BITS_;
    if (owner->access.table) wf_job_change_owner(job, owner);
}

/* A declared system may have kept a pointer to the world itself. With no column indices there, what it reads through
 * that is checked too. */
static void hide_types(weft_world *w) {
    static const weft_column_index_ unused = {0};
    w->stage->whole_head = w->head;
    w->store->head = &w->stage->whole_head;
    w->head.column_indices = (weft_column_index_ *)(uintptr_t)&unused;
    w->head.column_index_mask = 0;
    w->head.gate |= WEFT_GATE_DECLARED_;
}

static void reveal_types(weft_world *w) {
    w->head.column_indices = w->store->head->column_indices;
    w->head.column_index_mask = w->store->head->column_index_mask;
    w->store->head = &w->head;
}

static void set_locks(weft_world *w, bool needed) {
    w->env.heap->lock.needed = w->env.temporary->lock.needed = w->env.scratch->lock.needed = needed;
    w->store->strings.lock.needed = w->store->buffers.lock.needed = needed;
    w->stage->stray_lock.needed = w->stage->job_lock.needed = w->env.attachments->lock.needed = needed;
}

bool wf_jobs_reserve(weft_world *w, uint32_t count) {
    while (w->stage->jobs.count <= count)
        if (!add_job(w)) return false;
    return true;
}

void wf_jobs_open(weft_world *w, const wf_owner *first, uint32_t count) {
    wf_stage *stage = w->stage;
    /* Jobs may read these caches, but not bring them up to date. */
    if (count) wf_holders_find_wanted(w->store);
    if (w->queries->unsettled)
        for (weft_query *query = w->queries->first; query; query = query->next) wf_query_settle(query);
    w->queries->unsettled = false;
    wf_queries_answer_wanted(w->queries);
    if (!first->access.table) first = memcpy(&stage->jobs.items[0]->undeclared, first, sizeof *first);
    for (uint32_t i = 0; i <= count; i++) ready_job(w, stage->jobs.items[i], first);
    stage->jobs_running = count;
    stage->jobs_in_log = WF_MAX(stage->jobs_in_log, count + 1);
    w->has_scope_notes = true;
    w->head.gate |= WEFT_GATE_SHARED_;
    if (first->access.table) hide_types(w);
    set_locks(w, true);
}

void wf_jobs_stop(weft_world *w) {
    set_locks(w, false);
    reveal_types(w);
    w->head.gate &= ~(uint32_t)(WEFT_GATE_SHARED_ | WEFT_GATE_DECLARED_);
    w->stage->blamed = NULL;
    for (uint32_t i = 0; i < w->stage->jobs_running; i++) {
        wf_job *job = w->stage->jobs.items[i];
        if (job->despawned.capacity) wf_map_free(w->env.scratch, &job->despawned);
        job->read = NULL;
        if (job->answered.capacity) wf_job_forget_answers(job);
    }
    w->stage->jobs_running = 0;
}

/* Without memory to remember what it reads, it reads the rest of the log again each time. */
static bool has_despawned(wf_job *job, weft_entity e) {
    const weft_world *w = &job->context;
    bool remembers = true;
    for (const wf_command *command = job->read ? job->read->next : w->log.first; command; command = command->next) {
        if (command->op->despawns) {
            if (command->entity == e) return true;
            if (remembers && !wf_map_get(&job->despawned, command->entity))
                remembers = wf_map_add(w->env.scratch, &job->despawned, command->entity, 1);
        }
        if (remembers) job->read = command;
    }
    return wf_map_get(&job->despawned, e) != 0;
}

bool weft_is_despawning(const weft_world *w, weft_entity e) {
    if (!w) return false;
    if (wf_in_use(w, e) && wf_is_despawning(w, e)) return true;
    return wf_job_of(w) && has_despawned(wf_job_of(w), e);
}

void wf_jobs_reset_logs(weft_world *w) {
    while (w->stage->jobs_in_log) wf_arena_reset(&w->stage->jobs.items[--w->stage->jobs_in_log]->context.log.arena);
}

void wf_jobs_trim(weft_world *w) {
    for (uint32_t i = 0; i < w->stage->jobs.count; i++) wf_context_free(&w->stage->jobs.items[i]->context);
}

void wf_jobs_free(weft_world *w) {
    wf_jobs_trim(w);
    for (uint32_t i = 0; i < w->stage->jobs.count; i++)
        wf_free(w->env.heap, w->stage->jobs.items[i], sizeof(wf_job), WEFT_MAX_ALIGN);
    wf_vec_free(w->env.heap, &w->stage->jobs);
}
