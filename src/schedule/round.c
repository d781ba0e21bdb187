/* Cutting queries' rows into jobs, by their counts alone, and running those. */
#include "schedule/round.h"

#include "schedule/declaration.h"
#include "schedule/inbox.h"

/* Fewer rows than this are not worth another thread, unless the program says so. */
enum { SMALLEST_JOB = 4 * WEFT_CHUNK_ROWS };

void wf_round_begin(wf_round *round, weft_world *w, double dt, bool is_of_group) {
    memset(round, 0, offsetof(wf_round, works));
    round->w = w;
    round->dt = dt;
    round->is_of_group = is_of_group;
    round->timed = w->schedule->observed || (is_of_group && w->schedule->threads);
}

/* ---- Cutting ---- */

static uint32_t count_all_rows(const weft_query *query) {
    uint32_t total = 0;
    for (uint32_t i = 0; i < query->matches.count; i++) total += query->matches.items[i].archetype->count;
    return total;
}

static uint32_t rows_in_a_job(const wf_work *work, uint32_t total) {
    if (work->rows_per_job) return WF_MAX(work->rows_per_job, (total + WF_MOST_JOBS - 1) / WF_MOST_JOBS);
    return (uint32_t)WF_MAX(wf_round_up(total / (WF_MOST_JOBS - 1) + 1, WEFT_CHUNK_ROWS), SMALLEST_JOB);
}

static uint32_t most_pieces_with(const wf_round *round, const wf_work *work) {
    uint32_t total = work->parallel ? count_all_rows(work->query) : 0;
    return round->piece_count + (total ? (total - 1) / rows_in_a_job(work, total) + 1 : 1);
}

bool wf_round_fits(const wf_round *round, const wf_work *work) {
    return round->work_count < WF_MOST_JOBS && most_pieces_with(round, work) <= WF_MOST_JOBS;
}

/* The job takes all the rows from there, until another starts. */
static void start_piece(wf_round *round, wf_work *work, wf_cut first) {
    if (work->piece_count++) round->pieces[round->piece_count - 1].end = first;
    round->pieces[round->piece_count++] =
        (wf_piece){work, first, .end = {work->query ? work->query->matches.count : 0, 0}};
    work->shares_words |= first.row % 64 != 0;
}

static void cut_pieces(wf_round *round, wf_work *work) {
    const weft_query *query = work->query;
    uint32_t share = rows_in_a_job(work, count_all_rows(query)), wanted = 0;
    for (uint32_t i = 0; i < query->matches.count; i++) {
        uint32_t rows = query->matches.items[i].archetype->count;
        for (uint32_t row = 0; row < rows;) {
            if (!wanted) {
                start_piece(round, work, (wf_cut){i, row});
                wanted = share;
            }
            uint32_t most = work->rows_per_job ? wanted : (uint32_t)wf_round_up(wanted, WEFT_CHUNK_ROWS);
            uint32_t taken = WF_MIN(rows - row, most);
            row += taken;
            wanted -= WF_MIN(wanted, taken);
        }
    }
}

/* There is room. Tells whether any match is to be visited. */
static bool read_changes(wf_round *round, const weft_query *query) {
    uint32_t any = 0;
    for (uint32_t i = 0; i < query->matches.count; i++) {
        uint32_t changes = wf_query_changes(query, query->matches.items[i].archetype);
        any |= wf_vec_put(&round->changes, changes); /* NOLINT(clang-analyzer-core.NullDereference) */
    }
    return any != 0;
}

weft_result wf_round_add(wf_round *round, const char *call, const wf_work *given) {
    weft_world *w = round->w;
    weft_query *query = given->query;
    WF_TRY(wf_require(w, call, WF_FORBID_READERS_OR_FAILED));
    size_t changes = (size_t)round->changes.count + (query && given->parallel ? query->matches.count : 0);
    const wf_set *guide = query ? wf_query_prepare(query) : NULL;
    if ((query && !wf_query_has_answers(query)) || !wf_jobs_reserve(w, most_pieces_with(round, given)) ||
        !wf_vec_reserve(w->env.scratch, &round->changes, changes))
        return wf_no_memory(&w->env, call);
    wf_work *work = &round->works[round->work_count++];
    *work = *given;
    work->first_piece = round->piece_count;
    work->first_change = round->changes.count;
    work->guide = guide;
    if (!query || !work->parallel)
        start_piece(round, work, (wf_cut){0, 0});
    else if (read_changes(round, query))
        cut_pieces(round, work);
    return WEFT_OK;
}

/* ---- One job ---- */

static void call_with_span(const wf_round *round, const wf_work *work, weft_span *span) {
    if (work->each)
        work->each(wf_span_guard(span), round->dt, work->ctx);
    else
        work->visit(span, work->ctx);
}

/* A filter reads whole words of bits, in which another job may be flipping its own. So this asks about each row. */
static void walk_row_by_row(const wf_round *round, const wf_work *work, const wf_job *job, weft_cursor *cursor) {
    for (uint32_t row = job->first; row < job->end; row++) {
        uint32_t first = row;
        while (row < job->end && wf_row_matches(&work->query->terms, job->archetype, row)) row++;
        if (row != first) call_with_span(round, work, wf_walk_yield(cursor, first, row));
    }
}

static void walk_piece(const wf_round *round, const wf_piece *piece, wf_job *job) {
    const wf_work *work = piece->work;
    weft_cursor cursor;
    wf_walk_begin(&cursor, &job->context, work->query, NULL, NULL);
    for (uint32_t i = piece->first.match; i < piece->end.match + (piece->end.row != 0); i++) {
        const weft_match_ *match = &work->query->matches.items[i];
        uint32_t changes = round->changes.items[work->first_change + i];
        if (!changes) continue;
        job->archetype = match->archetype;
        job->first = i == piece->first.match ? piece->first.row : 0;
        job->end = i == piece->end.match ? piece->end.row : match->archetype->count;
        wf_walk_enter(&cursor, match, job->first, job->end, changes);
        if (work->shares_words && work->query->terms.by_row)
            walk_row_by_row(round, work, job, &cursor);
        else
            for (weft_span *span = wf_walk_cut(&cursor); span; span = wf_walk_cut(&cursor))
                call_with_span(round, work, span);
    }
}

/* The one job of a system that is not parallel walks as any loop does. */
static void walk_whole(const wf_round *round, const wf_work *work, wf_job *job) {
    const weft_match_ *matches = work->query->matches.items;
    weft_cursor cursor;
    wf_walk_begin(&cursor, &job->context, work->query, matches, matches + work->query->matches.count);
    cursor.private_guide = work->guide;
    for (weft_span *span; (span = wf_walk_cut(&cursor)) != NULL || (span = wf_walk_next(&cursor)) != NULL;) {
        job->archetype = span->archetype;
        job->first = span->first_row;
        job->end = span->first_row + span->count;
        call_with_span(round, work, span);
    }
}

static void run_job(void *task, uint32_t index) {
    wf_round *round = task;
    wf_piece *piece = &round->pieces[index];
    wf_float_mode own_mode = wf_float_mode_get();
    wf_float_mode_set(round->float_mode);
    wf_job *job = round->w->stage->jobs.items[index], *interrupted = wf_job_begin(job);
    if (round->timed) piece->thread = wf_this_thread(), piece->started = wf_os_now();
    if (piece->work->run)
        piece->work->run(&job->context, round->dt, piece->work->ctx);
    else if (piece->work->parallel)
        walk_piece(round, piece, job);
    else
        walk_whole(round, piece->work, job);
    if (round->timed) piece->ended = wf_os_now();
    wf_job_end(job, interrupted);
    wf_float_mode_set(own_mode);
}

/* ---- All of them ---- */

static void run_jobs(wf_round *round) {
    const wf_schedule *schedule = round->w->schedule;
    const weft_task_system *tasks = &schedule->desc.tasks;
    uint32_t count = round->piece_count;
    for (uint32_t i = 0; i < count; i++) {
        const wf_work *work = round->pieces[i].work;
        wf_job *job = round->w->stage->jobs.items[i];
        wf_job_assign(job, work->owner, i - work->first_piece);
        job->shares_words = work->shares_words;
    }
    round->float_mode = wf_float_mode_get();
    if (count > 1 && tasks->enqueue)
        tasks->wait(tasks->enqueue(run_job, round, count, tasks->ctx), tasks->ctx);
    else if (count > 1 && schedule->threads)
        wf_thread_pool_run(schedule->threads, run_job, round, count);
    else
        for (uint32_t i = 0; i < count; i++) run_job(round, i);
}

static void trace_jobs(const wf_round *round) {
    for (uint32_t i = 0; i < round->piece_count; i++) {
        const wf_piece *piece = &round->pieces[i];
        const wf_work *work = piece->work;
        uint32_t number = work->piece_count > 1 ? i - work->first_piece + 1 : 0;
        if (number || round->is_of_group)
            wf_trace_record_job(round->w, work->owner->name, number, piece->thread, piece->started, piece->ended);
    }
}

weft_result wf_round_run(wf_round *round, const char *call) {
    weft_world *w = round->w;
    if (!round->work_count) return WEFT_OK;
    wf_scope scope = wf_scope_open(w);
    wf_jobs_open(w, round->works->owner, round->piece_count);
    run_jobs(round);
    wf_jobs_stop(w);
    if (w->schedule->trace) trace_jobs(round);
    for (uint32_t i = 0; i < round->work_count; i++)
        if (round->works[i].query) wf_consume_changes(w, round->works[i].query, 0);
    weft_result result = wf_jobs_merge(w, call, round->piece_count);
    wf_vec_free(w->env.scratch, &round->changes);
    weft_result drained = wf_scope_close(w, scope);
    return result ? result : drained;
}

weft_result wf_system_run_as_jobs(weft_world *w, wf_system *system, double dt) {
    if (system->declared && !system->phase) return WEFT_OK; /* a profiler's hook has just removed it */
    wf_declarations_update(w);
    wf_owner undeclared = {.kind = "system", .name = system->name, .query = system->query};
    wf_work work = wf_work_of(system, system->declared ? &system->declared->owner : &undeclared);
    const char *call = system->declared ? "weft_update" : "weft_query_parallel";
    wf_round round;
    wf_round_begin(&round, w, dt, false);
    WF_TRY(wf_round_add(&round, call, &work));
    wf_inboxes_begin(w, system);
    weft_result result = wf_round_run(&round, call);
    wf_inboxes_end(w, system);
    return result;
}

weft_result weft_query_parallel(weft_query *query, weft_span_fn *run, void *ctx) {
    const char *call = "weft_query_parallel";
    if (!query) return WEFT_ERROR_ARGUMENT;
    weft_world *w = query->world;
    if (!run) return wf_null(&w->env, call, "the callback");
    wf_owner owner = {.kind = "query", .name = wf_query_name(query), .query = query};
    wf_round round;
    wf_round_begin(&round, w, 0, false);
    WF_TRY(wf_round_add(&round, call, &(wf_work){&owner, query, .visit = run, .ctx = ctx, .parallel = true}));
    return wf_round_run(&round, call);
}
