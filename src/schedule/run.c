/* Running phases, fixed steps and frames: what is refused, and what comes before and after the walk. */
#include "schedule/run.h"

#include "schedule/replay.h"
#include "stage/stranded.h"
#include "world/upkeep.h"

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the tree of phases */
static bool has_running(const wf_schedule *schedule, weft_phase id) {
    const wf_phase *phase = wf_phase_at(schedule, id);
    for (weft_phase child = phase->first_child; child; child = wf_phase_at(schedule, child)->next)
        if (has_running(schedule, child)) return true;
    return phase->running;
}

static inline weft_result check_dt(const weft_world *w, const char *call, double dt) {
    WF_TRY(wf_require(w, call, WF_FORBID_READERS_OR_FAILED));
    if (wf_is_duration(dt)) return WEFT_OK;
    return wf_refuse(&w->env, WEFT_ERROR_ARGUMENT,
                     "%s: dt is %g; pass the seconds that have passed, finite and not negative", call, dt);
}

static void begin_run(weft_world *w, wf_run *run, wf_run_kind kind) {
    *run = (wf_run){.kind = kind,
                    .outer_error = w->first_error,
                    .outer_catch = w->catch_of_run,
                    .was_stepping = w->schedule->stepping};
    w->first_error = WEFT_OK;
    w->catch_of_run = w->head.caught;
    w->schedule->running++;
    w->busy++;
}

static void end_frame(weft_world *w, const wf_run *run) {
    w->schedule->without_steps = false;
    wf_frames(w)->frame++;
    weft_frame_end(w);
    if (run->start) wf_trace_record(w, "weft_update", run->start, wf_os_now());
}

weft_result wf_run_finish(weft_world *w, wf_run *run) {
    while (wf_walk_on(w, &run->walk)) run->walk.next++;
    w->schedule->stepping = run->was_stepping;
    if (run->kind == WF_RUN_FRAME) end_frame(w, run);
    if (w->upkeep->is_automatic && run->kind != WF_RUN_PHASE) wf_compact_a_little(w);
    wf_loops_rest(w);
    weft_result result = w->first_error;
    w->first_error = run->outer_error;
    w->catch_of_run = run->outer_catch;
    wf_note(w, result);
    w->schedule->running--;
    w->busy--;
    if (w->schedule->retired) wf_systems_free_retired(w);
    return result;
}

/* A frame may run the render phases one by one. The first then starts as the group does, with Weft's own systems. */
static void walk_alone(weft_world *w, wf_walk *walk, weft_phase id, double dt) {
    wf_schedule *schedule = w->schedule;
    bool renders = id != WEFT_PHASE_RENDER_GROUP && wf_phase_is_under(schedule, id, WEFT_PHASE_RENDER_GROUP);
    if (renders && !schedule->rendering && !has_running(schedule, WEFT_PHASE_RENDER_GROUP)) {
        schedule->rendering = true;
        wf_walk_first_render_phase(w, walk, id, dt);
        return;
    }
    if (!renders && wf_phase_is_under(schedule, id, WEFT_PHASE_MAIN_GROUP)) schedule->rendering = false;
    if (id != WEFT_PHASE_FIXED_GROUP && wf_phase_is_under(schedule, id, WEFT_PHASE_FIXED_GROUP))
        schedule->stepping = true;
    wf_walk_phase(w, walk, id, dt);
}

weft_result wf_run_begin_phase(weft_world *w, wf_run *run, const char *call, weft_phase phase, double dt) {
    WF_TRY(check_dt(w, call, dt));
    WF_TRY(wf_phase_check(w, call, phase));
    const wf_schedule *schedule = w->schedule;
    if (has_running(schedule, phase))
        return wf_refuse(&w->env, WEFT_ERROR_STATE,
                         "%s: phase \"%s\" is running already; run it from outside itself" WF_OR_RECOVER, call,
                         weft_phase_name(w, phase));
    /* A step commits, so nothing but a weft_defer may hold a scope. */
    if (wf_phase_is_under(schedule, WEFT_PHASE_FIXED_GROUP, phase) && w->depth != w->defers)
        return wf_require(w, call, WF_FORBID_SCOPE);
    /* What the caller has done so far must not be put down to the first system of this phase. */
    if (schedule->replay.desc.look && schedule->running_system)
        wf_look_after(w, w->loop_serial, schedule->running_system);
    begin_run(w, run, WF_RUN_PHASE);
    if (weft_phase_is_enabled(w, phase)) walk_alone(w, &run->walk, phase, dt);
    return WEFT_OK;
}

static weft_result run_alone(weft_world *w, const char *call, weft_phase phase, double dt) {
    wf_run run;
    WF_TRY(wf_run_begin_phase(w, &run, call, phase, dt));
    return wf_run_finish(w, &run);
}

weft_result weft_phase_run(weft_world *w, weft_phase phase, double dt) {
    return run_alone(w, "weft_phase_run", phase, dt);
}

weft_result weft_startup(weft_world *w) { return run_alone(w, "weft_startup", WEFT_PHASE_STARTUP_GROUP, 0); }

weft_result weft_shutdown(weft_world *w) { return run_alone(w, "weft_shutdown", WEFT_PHASE_SHUTDOWN_GROUP, 0); }

static inline weft_result begin_outermost(weft_world *w, wf_run *run, wf_run_kind kind, const char *call, double dt) {
    WF_TRY(check_dt(w, call, dt));
    if (w->schedule->running || wf_in_callback(w))
        return wf_refuse(&w->env, WEFT_ERROR_STATE,
                         "%s: a system or callback is running, and updates and steps never nest; call it from the main "
                         "loop" WF_OR_RECOVER,
                         call);
    if (w->loops.count) WF_TRY(wf_loops_strand(w, call));
    begin_run(w, run, kind);
    w->schedule->rendering = false;
    if (w->loops.count) wf_loops_reap(w, 0, "the caller of", call);
    if (w->defers) wf_commit_all(w);
    return WEFT_OK;
}

weft_result wf_run_begin_step(weft_world *w, wf_run *run) {
    WF_TRY(wf_require(w, "weft_step", WF_FORBID_STATE_EXIT));
    WF_TRY(begin_outermost(w, run, WF_RUN_STEP, "weft_step", 0));
    if (w->schedule->replay.is_on) wf_replay_switch_on(w->schedule);
    wf_walk_one_step(w, &run->walk);
    return WEFT_OK;
}

weft_result weft_step(weft_world *w) {
    wf_run run;
    WF_TRY(wf_run_begin_step(w, &run));
    return wf_run_finish(w, &run);
}

weft_result wf_run_begin_frame(weft_world *w, wf_run *run, const char *call, double dt, bool without_steps) {
    WF_TRY(begin_outermost(w, run, WF_RUN_FRAME, call, dt));
    wf_schedule *schedule = w->schedule;
    if (schedule->trace) run->start = wf_os_now();
    schedule->without_steps = without_steps;
    wf_frames(w)->elapsed += dt;
    if (schedule->desc.frame)
        schedule->desc.frame(w, dt, schedule->desc.ctx);
    else if (!wf_phase_at(schedule, WEFT_PHASE_MAIN_GROUP)->off)
        wf_walk_phase(w, &run->walk, WEFT_PHASE_MAIN_GROUP, dt);
    return WEFT_OK;
}

static weft_result run_frame(weft_world *w, const char *call, double dt, bool without_steps) {
    wf_run run;
    WF_TRY(wf_run_begin_frame(w, &run, call, dt, without_steps));
    return wf_run_finish(w, &run);
}

weft_result weft_update(weft_world *w, double dt) { return run_frame(w, "weft_update", dt, false); }

weft_result weft_update_frame(weft_world *w, double dt) { return run_frame(w, "weft_update_frame", dt, true); }

weft_time weft_world_time(const weft_world *w) {
    if (!w) return (weft_time){0};
    const wf_frame_clock *clock = wf_frames(w);
    const weft_world_desc *desc = &w->schedule->desc;
    double pending = clock->accumulated > 0 ? clock->accumulated : 0, fraction = pending / desc->timestep;
    if (fraction >= 1) fraction = desc->catch_up ? 1 : 0;
    return (weft_time){desc->timestep, wf_steps(w)->step, clock->frame, clock->elapsed,
                       fraction,       clock->dropped,    pending};
}
