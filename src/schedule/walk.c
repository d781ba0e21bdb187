/* Walking the tree of phases. The tree cannot change during a run, so its links stand in for a stack. */
#include "schedule/walk.h"

#include "schedule/constraint.h"
#include "schedule/declaration.h"
#include "schedule/inbox.h"
#include "schedule/replay.h"

/* Past this many steps, a double cannot count them. */
#define COUNTLESS_STEPS 1e15

static inline bool is_bare(const wf_schedule *schedule, const wf_system *system) {
    return system->is_bare && !schedule->observed;
}

static inline bool loops_plainly(const wf_system *system) {
    return system->each && !system->parallel && wf_query_is_plain(system->query);
}

/* Runs a system, and those after it that are like it, with no cursors. Each holds its query, and nothing can close its
 * loop behind its back, so all they need is a scope. They share that until one leaves work in it. Gives the place of
 * the last. */
static WF_NOINLINE uint32_t run_plain_loops(weft_world *w, weft_phase id, const wf_systems *order, uint32_t at,
                                            double dt) {
    weft_span span = {.world = w};
    wf_scope scope = wf_scope_open(w);
    for (const wf_system *system = order->items[at];; w->schedule->running_system = system, at++) {
        const weft_query *query = span.private_query = system->query;
        const weft_match_ *match = query->matches.items, *end = match + query->matches.count;
        wf_each_fn *each = system->each;
        void *ctx = system->ctx;
        w->queries->credit -= query->matches.count;
        for (; match != end; match++)
            if (weft_span_enter_(&span, match, end)) each(&span, dt, ctx);
        if (at + 1 == order->count || !wf_scope_is_idle(w) || w->loop_serial != scope) break;
        system = order->items[at + 1];
        if (system->phase != id || !is_bare(w->schedule, system) || !loops_plainly(system)) break;
    }
    if (!wf_scope_leave_idle(w)) wf_note(w, wf_scope_leave(w));
    return at;
}

static void run_loop(weft_world *w, wf_system *system, double dt) {
    wf_each_fn *each = system->each;
    void *ctx = system->ctx;
    weft_cursor cursor;
    bool receives = weft_cursor_open(&cursor, system->query)->private_flags & WEFT_CURSOR_OPEN_ && system->receiver;
    if (receives) wf_inboxes_begin(w, system);
    for (weft_span *span = weft_cursor_next(&cursor); span; span = weft_cursor_next(&cursor)) each(span, dt, ctx);
    wf_note(w, weft_cursor_close(&cursor));
    if (receives) wf_inboxes_end(w, system);
}

/* A run that cannot start leaves the events in its inboxes. */
static void call_system(weft_world *w, wf_system *system, double dt) {
    if (system->parallel || system->declared) {
        wf_note(w, wf_system_run_as_jobs(w, system, dt));
    } else if (system->run) {
        if (system->receiver) wf_inboxes_begin(w, system);
        system->run(w, dt, system->ctx);
        if (system->receiver) wf_inboxes_end(w, system);
    } else {
        run_loop(w, system, dt);
    }
}

void wf_system_call(weft_world *w, wf_system *system, double dt) {
    const wf_schedule *schedule = w->schedule;
    weft_profiler profiler = schedule->profiler;
    bool timing = schedule->timing, timed = timing || schedule->trace;
    const char *name = system->name;
    if (profiler.begin) profiler.begin(name, profiler.ctx);
    uint64_t start = timed ? wf_os_now() : 0;
    call_system(w, system, dt);
    uint64_t end = timed ? wf_os_now() : 0;
    if (profiler.end) profiler.end(name, profiler.ctx);
    if (timed) wf_trace_record(w, name, start, end);
    if (timing) wf_system_add_time(system, end - start);
}

/* Runs the system at a place in a phase's order, and perhaps some declared ones after it. Gives the place of the last.
 * Its condition may remove or replace it. */
static WF_NOINLINE uint32_t run_system(weft_world *w, weft_phase id, wf_system *system, uint32_t at, double dt) {
    if (system->clauses && (!wf_condition_holds(w, system, dt) || system->phase != id)) return at;
    if (system->declared) return wf_groups_run(w, id, at, dt);
    wf_system_call(w, system, dt);
    return at;
}

/* Gives true if it stopped at a hosted system. */
static bool run_systems(weft_world *w, wf_walk *walk, weft_phase id, const wf_phase *phase, uint32_t first) {
    if (!phase->order.count) return false;
    wf_schedule *schedule = w->schedule;
    const wf_system *outer = schedule->running_system;
    double dt = walk->dt;
    wf_scope scope = w->loop_serial;
    for (uint32_t i = first, count = phase->order.count; i < count; i++) {
        wf_system *system = phase->order.items[i];
        if (!WEFT_LIKELY_(system->phase == id)) continue;
        schedule->running_system = system;
        if (WEFT_LIKELY_(is_bare(schedule, system) && system->run)) {
            system->run(w, dt, system->ctx);
        } else if (is_bare(schedule, system) && loops_plainly(system)) {
            i = run_plain_loops(w, id, &phase->order, i, dt);
            system = phase->order.items[i];
        } else if (schedule->replay.has_seen_enough) {
            break;
        } else if (wf_is_hosted(system)) {
            walk->phase = id;
            walk->next = i;
            schedule->running_system = outer;
            return true;
        } else {
            i = run_system(w, id, system, i, dt);
            system = phase->order.items[i];
            if (schedule->replay.desc.look) wf_look_after(w, scope, system);
        }
        if (WEFT_LIKELY_(w->loop_serial == scope)) continue;
        wf_loops_reap(w, scope, "system", system->name);
        scope = w->loop_serial;
    }
    schedule->running_system = outer;
    return false;
}

static inline void enter_phase(weft_world *w, wf_phase *phase) {
    phase->running = true;
    if (phase->is_last && w->depth == w->defers) wf_commit_all(w);
    if (phase->stale) wf_order_phase(phase);
}

static inline bool steps_are_on(const wf_schedule *schedule) {
    return !wf_phase_at(schedule, WEFT_PHASE_FIXED_GROUP)->off && !wf_phase_at(schedule, WEFT_PHASE_MAIN_GROUP)->off;
}

/* Takes the steps that `dt` brings due off the clock. */
static inline uint32_t take_due_steps(weft_world *w, double dt) {
    const weft_world_desc *desc = &w->schedule->desc;
    if (w->schedule->without_steps || !steps_are_on(w->schedule)) return 0;
    wf_frame_clock *clock = wf_frames(w);
    double time = (clock->accumulated > -desc->timestep ? clock->accumulated : 0) + dt;
    double due = time / desc->timestep + WF_TOLERANCE;
    bool countable = due < COUNTLESS_STEPS;
    if (countable) due = (double)(int64_t)due;
    uint32_t steps = due < desc->max_fixed_steps ? (uint32_t)due : desc->max_fixed_steps;
    if (countable && desc->catch_up) due = steps;
    clock->accumulated = countable ? time - due * desc->timestep : 0;
    clock->dropped += (due - steps) * desc->timestep;
    return steps;
}

/* Enters the fixed group for the first of some steps, unless there are none or it is off. */
static bool begin_step(weft_world *w, wf_walk *walk, uint32_t steps) {
    wf_schedule *schedule = w->schedule;
    if (!steps || !steps_are_on(w->schedule)) return false;
    walk->steps = steps - 1;
    walk->step_start = schedule->trace ? wf_os_now() : 0;
    walk->dt = schedule->desc.timestep;
    if (w->defers) wf_commit_all(w);
    if (schedule->step_hooks.before) wf_step_hook_call(w, schedule->step_hooks.before);
    schedule->stepping = true;
    enter_phase(w, wf_phase_at(schedule, WEFT_PHASE_FIXED_GROUP));
    return true;
}

static void end_step(weft_world *w, wf_walk *walk) {
    if (w->defers) wf_commit_all(w);
    w->schedule->stepping = false;
    if (walk->step_start) wf_trace_record(w, "weft_step", walk->step_start, wf_os_now());
    wf_steps(w)->step++;
    walk->dt = walk->root_dt;
    if (w->schedule->step_hooks.after) wf_step_hook_call(w, w->schedule->step_hooks.after);
}

/* Enters a phase that the walk has come to, unless it has nothing to run. */
static inline bool try_phase(weft_world *w, wf_walk *walk, weft_phase id, wf_phase *phase) {
    if (id == WEFT_PHASE_FIXED_GROUP) return begin_step(w, walk, take_due_steps(w, walk->dt));
    if (!(phase->members.count | phase->first_child) || phase->off) return false;
    enter_phase(w, phase);
    return true;
}

/* Enters the phase that follows one whose own systems have run, and leaves those that are over. NULL at the end. */
static inline wf_phase *enter_next(weft_world *w, wf_walk *walk, weft_phase *id, wf_phase *phase) {
    const wf_schedule *schedule = w->schedule;
    weft_phase child = phase->first_child;
    for (;;) {
        if (phase->off) child = 0;
        while (child) {
            wf_phase *next = wf_phase_at(schedule, child);
            if (try_phase(w, walk, child, next)) {
                *id = child;
                return next;
            }
            child = next->next;
        }
        phase->running = false;
        if (*id == WEFT_PHASE_FIXED_GROUP) {
            end_step(w, walk);
            if (begin_step(w, walk, walk->steps)) return phase;
        }
        if (*id == walk->root) return NULL;
        child = phase->next;
        *id = phase->parent;
        phase = wf_phase_at(schedule, *id);
    }
}

void wf_walk_phase(weft_world *w, wf_walk *walk, weft_phase root, double dt) {
    walk->root = walk->phase = root;
    walk->dt = walk->root_dt = dt;
    if (root != WEFT_PHASE_FIXED_GROUP)
        enter_phase(w, wf_phase_at(w->schedule, root));
    else if (!begin_step(w, walk, take_due_steps(w, dt)))
        walk->phase = 0;
}

void wf_walk_one_step(weft_world *w, wf_walk *walk) {
    if (begin_step(w, walk, 1)) walk->root = walk->phase = WEFT_PHASE_FIXED_GROUP;
}

void wf_walk_first_render_phase(weft_world *w, wf_walk *walk, weft_phase root, double dt) {
    wf_walk_phase(w, walk, WEFT_PHASE_RENDER_GROUP, dt);
    walk->root = root;
    walk->starts_rendering = true;
}

static bool is_due(const wf_walk *walk, const wf_system *system) {
    return system->phase == walk->phase && (!walk->starts_rendering || wf_is_built_in(system->name));
}

/* Gives true if it stopped at a hosted system. Otherwise the walk has entered its root. */
static WF_NOINLINE bool start_rendering(weft_world *w, wf_walk *walk) {
    wf_phase *group = wf_phase_at(w->schedule, WEFT_PHASE_RENDER_GROUP);
    for (; walk->next < group->order.count; walk->next++) {
        wf_system *system = group->order.items[walk->next];
        if (!is_due(walk, system)) continue;
        if (wf_is_hosted(system)) return true;
        if (!system->clauses || wf_condition_holds(w, system, walk->dt)) wf_system_call(w, system, walk->dt);
    }
    group->running = false;
    walk->starts_rendering = false;
    walk->next = 0;
    wf_walk_phase(w, walk, walk->root, walk->dt);
    return false;
}

bool wf_walk_on(weft_world *w, wf_walk *walk) {
    if (!walk->phase) return false;
    if (walk->starts_rendering && start_rendering(w, walk)) return true;
    weft_phase id = walk->phase;
    uint32_t first = walk->next;
    for (wf_phase *phase = wf_phase_at(w->schedule, id); phase; phase = enter_next(w, walk, &id, phase)) {
        if (run_systems(w, walk, id, phase, first)) return true;
        first = 0;
    }
    walk->phase = 0;
    return false;
}

uint32_t wf_walk_count_hosted(const weft_world *w, const wf_walk *walk, uint32_t most) {
    if (w->schedule->replay.desc.look) most = 1;
    uint32_t limit = WF_MIN(most, wf_phase_at(w->schedule, walk->phase)->order.count - walk->next);
    for (uint32_t i = 0; i < limit; i++) {
        const wf_system *system = wf_walk_system(w, walk, walk->next + i);
        if (!is_due(walk, system) || !wf_is_hosted(system)) return i;
    }
    return limit;
}
