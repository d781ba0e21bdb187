/* Running declared systems. A group gives the same result whether its systems run at the same time or one by one, so
 * the clock may choose between the two. */
#include "schedule/declaration.h"
#include "schedule/inbox.h"
#include "schedule/round.h"

enum {
    WORTH_WAKING_NANOSECONDS = 20000, /* a group that takes less is done before a worker has woken */
    LIGHT_RUNS = 8,                   /* in a row, after which it stays on the driving thread */
    UNTIMED_RUNS = 7                  /* there, between two looks at the clock */
};

static const char group_call[] = "weft_update";

/* ---- One by one ---- */

WEFT_FAST_ void run_in_turn(wf_job *job, weft_span *span, const wf_system *system, double dt) {
    wf_job_change_owner(job, &system->declared->owner);
    job->archetype = NULL;
    if (system->run) {
        system->run(&job->context, dt, system->ctx);
        return;
    }
    const weft_query *query = span->private_query = system->query;
    for (const weft_match_ *match = query->matches.items, *end = match + query->matches.count; match != end;) {
        weft_archetype *archetype = match++->archetype;
        if (!WEFT_LIKELY_(archetype->count)) {
            job->context.queries->credit--; /* only this thread is running */
            continue;
        }
        job->archetype = span->private_ahead[0] = span->archetype = archetype;
        span->private_next = match;
        span->entities = wf_entities(archetype);
        span->count = archetype->count;
        system->each(span, dt, system->ctx);
    }
}

/* Runs the systems from `at` as one job, until one leaves something to merge. Gives the place of the last. */
static uint32_t run_chain(weft_world *w, wf_system *const *systems, uint32_t at, uint32_t end, double dt) {
    if (!wf_jobs_reserve(w, 1)) {
        wf_note(w, wf_no_memory(&w->env, group_call));
        return at;
    }
    wf_scope scope = wf_scope_open(w);
    wf_jobs_open(w, &systems[at]->declared->owner, 1);
    wf_job *job = w->stage->jobs.items[0];
    wf_float_mode mode = wf_float_mode_get();
    weft_span span = {.world = &job->context};
    wf_job_assign(job, &systems[at]->declared->owner, 0);
    job->end = UINT32_MAX;
    wf_job *interrupted = wf_job_begin(job);
    for (;; at++) {
        run_in_turn(job, &span, systems[at], dt);
        wf_float_mode_set(mode);
        if (at + 1 == end || !wf_job_is_idle(job)) break;
    }
    wf_job_end(job, interrupted);
    wf_jobs_stop(w);
    w->schedule->running_system = systems[at];
    wf_jobs_merge(w, group_call, 1);
    wf_note(w, wf_scope_close(w, scope));
    return at;
}

/* Runs the system at `at`, and perhaps more of those before `end`. Gives the place of the last. */
static uint32_t run_next(weft_world *w, const wf_phase *phase, uint32_t at, uint32_t end, double dt) {
    wf_system *system = phase->order.items[at];
    uint32_t chain_end = WF_MIN(system->declared->chain_end, end);
    w->schedule->running_system = system;
    if (chain_end > at && !w->schedule->observed && !wf_is_failed(w))
        return run_chain(w, phase->order.items, at, chain_end, dt);
    wf_system_call(w, system, dt);
    return at;
}

/* ---- At the same time ---- */

typedef struct group_round {
    wf_round round;
    wf_system *systems[WF_MOST_JOBS];
    uint64_t nanoseconds; /* of all jobs so far */
} group_round;

/* The last of a round is charged for the merge, since only its calls can be in that. */
static void record_times(group_round *group, uint64_t now) {
    const wf_round *round = &group->round;
    uint64_t jobs_ended = 0;
    for (uint32_t i = 0; i < round->work_count; i++) {
        const wf_work *work = &round->works[i];
        uint64_t started = UINT64_MAX, ended = 0;
        for (uint32_t at = work->first_piece; at < work->first_piece + work->piece_count; at++) {
            started = WF_MIN(started, round->pieces[at].started);
            ended = WF_MAX(ended, round->pieces[at].ended);
            group->nanoseconds += round->pieces[at].ended - round->pieces[at].started;
        }
        jobs_ended = WF_MAX(jobs_ended, ended);
        bool merged =
            i + 1 == round->work_count && work->piece_count && !(work->owner->access.gate & WF_FORBID_STAGING);
        if (merged) wf_trace_record(round->w, "merge", jobs_ended, now);
        if (round->w->schedule->timing)
            wf_system_add_time(group->systems[i], (ended ? ended - started : 0) + (merged ? now - jobs_ended : 0));
    }
}

static void finish_round(group_round *group) {
    wf_round *round = &group->round;
    wf_note(round->w, wf_round_run(round, group_call));
    if (round->timed) record_times(group, wf_os_now());
    for (uint32_t i = 0; i < round->work_count; i++)
        if (group->systems[i]->receiver) wf_inboxes_end(round->w, group->systems[i]);
}

/* The first system's condition holds, and the others' call nothing. Gives the time that all the jobs took. */
static WF_NOINLINE uint64_t run_together(weft_world *w, const wf_phase *phase, uint32_t first, uint32_t end,
                                         double dt) {
    group_round group;
    group.nanoseconds = 0;
    wf_round_begin(&group.round, w, dt, true);
    for (uint32_t at = first; at < end; at++) {
        wf_system *system = phase->order.items[at];
        w->schedule->running_system = system;
        if (at != first && system->clauses && !wf_condition_holds(w, system, dt)) continue;
        wf_work work = wf_work_of(system, &system->declared->owner);
        if (!wf_round_fits(&group.round, &work)) {
            finish_round(&group);
            wf_round_begin(&group.round, w, dt, true);
        }
        if (wf_note(w, wf_round_add(&group.round, group_call, &work))) continue;
        group.systems[group.round.work_count - 1] = system;
        if (system->receiver) wf_inboxes_begin(w, system);
    }
    finish_round(&group);
    return group.nanoseconds;
}

/* ---- The choice ---- */

static void judge_weight(wf_declaration *first, uint64_t nanoseconds) {
    if (nanoseconds >= WORTH_WAKING_NANOSECONDS)
        first->light_runs = 0;
    else if (first->light_runs < LIGHT_RUNS)
        first->light_runs++;
    first->untimed_runs = first->light_runs == LIGHT_RUNS ? UNTIMED_RUNS : 0;
}

static void run_one_by_one(weft_world *w, const wf_phase *phase, uint32_t first, uint32_t end, double dt) {
    for (uint32_t at = first; at < end; at++) {
        const wf_system *system = w->schedule->running_system = phase->order.items[at];
        if (at == first || !system->clauses || wf_condition_holds(w, system, dt)) at = run_next(w, phase, at, end, dt);
    }
}

/* Until its last system is merged, nothing can change the schedule. */
static void run_group(weft_world *w, const wf_phase *phase, uint32_t first, double dt) {
    wf_declaration *declared = phase->order.items[first]->declared;
    uint32_t end = declared->group_end;
    if (declared->light_runs < LIGHT_RUNS || !w->schedule->threads) {
        judge_weight(declared, run_together(w, phase, first, end, dt));
    } else if (declared->untimed_runs) {
        declared->untimed_runs--;
        run_one_by_one(w, phase, first, end, dt);
    } else {
        uint64_t start = wf_os_now();
        run_one_by_one(w, phase, first, end, dt);
        judge_weight(declared, wf_os_now() - start);
    }
}

uint32_t wf_groups_run(weft_world *w, weft_phase id, uint32_t at, double dt) {
    const wf_schedule *schedule = w->schedule;
    const wf_phase *phase = wf_phase_at(schedule, id);
    if (!phase->is_grouped) wf_groups_form(schedule, id);
    wf_declarations_update(w);
    uint32_t end = phase->order.items[at]->declared->group_end;
    if (end == at + 1 || !wf_has_workers(schedule) || wf_runs_one_by_one(schedule))
        return run_next(w, phase, at, phase->order.count, dt);
    run_group(w, phase, at, dt);
    return end - 1;
}
