/* Runs that stop for Lua to call its systems. */
#include "lua/schedule.h"

#include "schedule/constraint.h"
#include "schedule/declaration.h"
#include "schedule/inbox.h"
#include "schedule/replay.h"
#include "schedule/run.h"

typedef struct paused_run {
    weft_world *w; /* NULL once it has ended */
    wf_run run;
    const wf_system *outer_system;
    wf_scope scope; /* the loops since are those of the listed systems */
} paused_run;

_Static_assert(sizeof(paused_run) <= sizeof((weft_lua_run_ *)0)->private_state, "a run must fit what Lua allocates");

static paused_run *paused_in(weft_lua_run_ *run) { return (paused_run *)(void *)run->private_state; }

static const wf_system *listed_system(const paused_run *paused, uint32_t listed) {
    return wf_walk_system(paused->w, &paused->run.walk, paused->run.walk.next + listed - 1);
}

const char *weft_lua_system_add_(weft_world *w, weft_system_desc *desc, int32_t id) {
    const char *name = NULL;
    desc->ctx = wf_to_pointer((uint32_t)id);
    wf_system_add(w, desc, true, &name);
    return name;
}

/* `from` ends with NULL, unless it is NULL itself. */
static void copy_type_list(const weft_type **to, const weft_type *const *from) {
    for (uint32_t i = 0; from && i < WEFT_MAX_TERMS && from[i]; i++) to[i] = from[i];
}

/* All but its name, its place and its condition. */
static void describe_work(weft_system_desc *desc, const wf_system *system) {
    desc->run = system->run;
    desc->query = system->query;
    desc->each = system->each;
    desc->ctx = system->ctx;
    desc->parallel = system->parallel;
    desc->rows_per_job = system->rows_per_job;
    copy_type_list(desc->receives, wf_received_types(system));
    if (!system->declared) return;
    copy_type_list(desc->reads, system->declared->reads.items);
    copy_type_list(desc->writes, system->declared->writes.items);
    desc->structural = system->declared->structural;
}

weft_result weft_lua_system_move_(weft_world *w, weft_system_desc *desc) {
    const wf_system *system = wf_system_find(w->schedule, desc->name);
    if (system) describe_work(desc, system);
    desc->replace = true;
    return weft_system_add(w, desc);
}

void weft_lua_run_finish_(weft_lua_run_ *run) {
    paused_run *paused = paused_in(run);
    weft_world *w = paused->w;
    if (!w) return;
    paused->w = NULL;
    w->schedule->running_system = paused->outer_system;
    run->result = wf_run_finish(w, &paused->run);
}

void weft_lua_own_frame_(weft_world *w, double dt, void *ctx) {
    (void)w;
    (void)dt;
    (void)ctx;
}

static weft_result begin_call(weft_world *w, wf_run *run, int call, weft_phase phase, double dt) {
    switch (call) {
    case WEFT_LUA_UPDATE_: return wf_run_begin_frame(w, run, "weft_update", dt, false);
    case WEFT_LUA_UPDATE_FRAME_: return wf_run_begin_frame(w, run, "weft_update_frame", dt, true);
    case WEFT_LUA_STEP_: return wf_run_begin_step(w, run);
    case WEFT_LUA_STARTUP_: return wf_run_begin_phase(w, run, "weft_startup", WEFT_PHASE_STARTUP_GROUP, 0);
    case WEFT_LUA_SHUTDOWN_: return wf_run_begin_phase(w, run, "weft_shutdown", WEFT_PHASE_SHUTDOWN_GROUP, 0);
    default: return wf_run_begin_phase(w, run, "weft_phase_run", phase, dt);
    }
}

bool weft_lua_run_begin_(weft_lua_run_ *run, weft_world *w, int call, weft_phase phase, double dt) {
    paused_run *paused = paused_in(run);
    run->result = begin_call(w, &paused->run, call, phase, dt);
    if (run->result) return false;
    paused->w = w;
    paused->outer_system = w->schedule->running_system;
    return true;
}

uint32_t weft_lua_run_on_(weft_lua_run_ *run, uint32_t done) {
    paused_run *paused = paused_in(run);
    wf_walk *walk = &paused->run.walk;
    if (done) wf_loops_reap(paused->w, paused->scope, "system", listed_system(paused, done)->name);
    if (done && paused->w->schedule->replay.desc.look)
        wf_look_after(paused->w, paused->scope, listed_system(paused, done));
    walk->next += done;
    if (!wf_walk_on(paused->w, walk)) {
        weft_lua_run_finish_(run);
        return 0;
    }
    uint32_t count = wf_walk_count_hosted(paused->w, walk, WEFT_LUA_MOST_LISTED_);
    for (uint32_t i = 0; i < count; i++) run->ids[i] = (int32_t)wf_from_pointer(listed_system(paused, i + 1)->ctx);
    run->dt = walk->dt;
    paused->scope = paused->w->loop_serial;
    return count;
}

void weft_lua_run_blame_(weft_lua_run_ *run, uint32_t listed) {
    const paused_run *paused = paused_in(run);
    paused->w->schedule->running_system = listed ? listed_system(paused, listed) : paused->outer_system;
}

bool weft_lua_run_holds_(weft_lua_run_ *run, uint32_t listed, const weft_clause_ *clause, uint32_t at) {
    const paused_run *paused = paused_in(run);
    return wf_clause_holds(paused->w, listed_system(paused, listed), clause, at, run->dt);
}

weft_phase weft_lua_next_phase_off_(const weft_world *w, weft_phase after) {
    for (weft_phase phase = after + 1; weft_phase_name(w, phase); phase++)
        if (wf_phase_at(w->schedule, phase)->off) return phase;
    return 0;
}

weft_result weft_lua_sync_test_(weft_world *w, uint32_t steps, weft_lua_step_fn_ *take_step, void *ctx) {
    return wf_sync_test(w, steps, take_step, ctx);
}
