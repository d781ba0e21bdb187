/* Setting a schedule up, with the resources that hold its state, and taking it down. */
#include "schedule/inbox.h"
#include "schedule/replay.h"
#include "schedule/state.h"
#include "stage/jobs.h"

static weft_result register_private(weft_world *w, weft_type_desc *desc, uint32_t traits, const wf_type **registered) {
    desc->kind = WEFT_KIND_RESOURCE;
    WF_TRY(wf_store_register(w->store, desc, traits));
    if (!(traits & WF_LIST)) WF_TRY(weft_resource_add_raw(w, desc->type));
    wf_type *type = wf_types_find(&w->store->types, desc->type);
    type->traits |= WF_PRIVATE;
    *registered = type;
    return WEFT_OK;
}

#define PRIVATE_TYPE(name, T) (&(weft_type){name, sizeof(T), _Alignof(T), 0, NULL})

static weft_result register_state(weft_world *w, wf_schedule *schedule) {
    wf_step_clock start = {0, schedule->desc.seed};
    weft_type_desc desc = {
        .type = PRIVATE_TYPE("weft.step_clock", wf_step_clock),
        .fields = {WEFT_FIELD(wf_step_clock, step, "uint64_t"), WEFT_FIELD(wf_step_clock, seed, "uint64_t")},
        .defaults = &start};
    WF_TRY(register_private(w, &desc, 0, &schedule->step_clock));
    desc = (weft_type_desc){
        .type = PRIVATE_TYPE("weft.frame_clock", wf_frame_clock),
        .fields = {WEFT_FIELD(wf_frame_clock, frame, "uint64_t"), WEFT_FIELD(wf_frame_clock, elapsed, "double"),
                   WEFT_FIELD(wf_frame_clock, accumulated, "double"), WEFT_FIELD(wf_frame_clock, dropped, "double")}};
    WF_TRY(register_private(w, &desc, WF_PER_MACHINE, &schedule->frame_clock));
    desc = (weft_type_desc){.type = PRIVATE_TYPE("weft.step_timers", wf_timer),
                            .fields = {WEFT_FIELD(wf_timer, system, "string"), WEFT_FIELD(wf_timer, clause, "uint32_t"),
                                       WEFT_FIELD(wf_timer, firings, "uint32_t"),
                                       WEFT_FIELD(wf_timer, elapsed, "double")}};
    WF_TRY(register_private(w, &desc, WF_LIST, &schedule->step_timers));
    desc.type = PRIVATE_TYPE("weft.frame_timers", wf_timer);
    WF_TRY(register_private(w, &desc, WF_LIST | WF_PER_MACHINE, &schedule->frame_timers));
    desc = (weft_type_desc){.type = PRIVATE_TYPE("weft.states", const char *),
                            .fields = {{.name = "name", .type = "string"}}};
    return register_private(w, &desc, WF_LIST, &schedule->stack);
}

weft_result wf_schedule_init(weft_world *w, const weft_world_desc *desc) {
    const char *call = "weft_world_create";
    w->schedule = wf_new(w->env.heap, wf_schedule);
    if (!w->schedule || !wf_phases_init(w)) return wf_no_memory(&w->env, call);
    w->schedule->desc = *desc;
    WF_TRY(register_state(w, w->schedule));
    if (desc->workers < 2 || desc->tasks.enqueue) return WEFT_OK;
    w->schedule->threads = wf_thread_pool_create(w->env.heap, desc->workers - 1);
    if (w->schedule->threads) return WEFT_OK;
    return wf_refuse(&w->env, WEFT_ERROR_MEMORY, "%s: out of memory or threads for %" PRIu32 " workers; ask for fewer",
                     call, desc->workers);
}

void wf_schedule_resync(weft_world *w) {
    wf_timers_repair(wf_pool_of(w->store, w->schedule->step_timers));
    wf_timers_repair(wf_pool_of(w->store, w->schedule->frame_timers));
    wf_states_resync(w);
}

void wf_schedule_unwind(weft_world *w) {
    wf_schedule *schedule = w->schedule;
    schedule->running = schedule->entering = 0;
    schedule->running_system = NULL;
    if (schedule->leaving) wf_world_fail(w, WEFT_ERROR_STATE);
    schedule->without_steps = schedule->stepping = schedule->leaving = false;
    for (uint32_t i = 0; i < schedule->phases.count; i++) schedule->phases.items[i].running = false;
    wf_replay_unwind(w);
    wf_inboxes_unwind(w);
    wf_systems_free_retired(w);
    wf_schedule_resync(w);
}

const char *wf_schedule_why_refused(const weft_world *w, uint32_t forbidden) {
    if (forbidden & WF_FORBID_STATE_EXIT && w->schedule->leaving)
        return "a state is being blurred or exited; make the call from an enter or focus, or afterwards";
    if (forbidden & WF_FORBID_STEP && w->schedule->stepping) return "a fixed step is running; call it between steps";
    return NULL;
}

const wf_system *wf_system_here(const weft_world *w) {
    const wf_owner *owner = wf_owner_here(w);
    return owner && owner->system ? owner->system : w->schedule->running_system;
}

void wf_schedule_locate(const weft_world *w, weft_error *error) {
    if (!w->schedule || !w->schedule->step_clock) return;
    const wf_system *system = w->stage->blamed ? w->stage->blamed : wf_system_here(w);
    if (system) error->system = system->name;
    error->step = wf_steps(w)->step;
}

void wf_schedule_free(weft_world *w) {
    if (!w->schedule) return;
    wf_thread_pool_destroy(w->env.heap, w->schedule->threads);
    wf_trace_free(w);
    wf_states_free(w);
    wf_systems_free(w);
    wf_phases_free(w);
    wf_delete(w->env.heap, w->schedule);
    w->schedule = NULL;
}

weft_result weft_plugin_add(weft_world *w, weft_plugin_fn *plugin, void *ctx) {
    WF_TRY(wf_require(w, "weft_plugin_add", WF_FORBID_READERS));
    if (!plugin) return wf_null(&w->env, "weft_plugin_add", "the plugin");
    w->busy++;
    weft_result result = plugin(w, ctx);
    w->busy--;
    return result;
}
