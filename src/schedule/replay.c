/* The hooks around steps, and replays. */
#include "schedule/replay.h"

#include "rollback/checkpoint.h"
#include "stage/command.h"

static weft_result require_no_recorder_at_work(const weft_world *w, const char *call) {
    if (!w->schedule->replay.is_on && !w->schedule->in_step_hook) return WEFT_OK;
    return wf_refuse(&w->env, WEFT_ERROR_STATE,
                     "%s: steps are being %s; make the call from the main loop" WF_OR_RECOVER, call,
                     w->schedule->replay.is_on ? "replayed" : "recorded");
}

weft_result weft_step_hooks_set(weft_world *w, const weft_step_hooks *hooks) {
    WF_TRY(wf_require(w, __func__, WF_FORBID_READERS));
    if (hooks || w->schedule->replay.is_on) WF_TRY(require_no_recorder_at_work(w, __func__));
    weft_step_hooks *own = &w->schedule->step_hooks;
    if (hooks && (own->before || own->after))
        return wf_refuse(&w->env, WEFT_ERROR_CONFLICT, "%s: the world has step hooks already; remove those first",
                         __func__);
    *own = hooks ? *hooks : (weft_step_hooks){0};
    return WEFT_OK;
}

void wf_step_hook_call(weft_world *w, void (*hook)(weft_world *w, void *ctx)) {
    wf_schedule *schedule = w->schedule;
    if (schedule->replay.is_on) return;
    weft_catch *caught = w->head.caught;
    weft_result first_error = w->first_error;
    wf_scope scope = w->loop_serial;
    w->head.caught = NULL;
    schedule->in_step_hook = true;
    hook(w, schedule->step_hooks.ctx);
    if (w->loop_serial != scope) wf_loops_reap(w, scope, "a step hook", NULL);
    if (w->defers) wf_commit_all(w);
    schedule->in_step_hook = false;
    w->head.caught = caught;
    w->first_error = first_error;
}

/* ---- Looking ---- */

static void look(weft_world *w, const char *system) {
    wf_replay *replay = &w->schedule->replay;
    if (!replay->desc.look || replay->has_seen_enough) return;
    wf_scope scope = w->loop_serial;
    bool sealed = wf_seal(&w->env);
    replay->has_seen_enough = !replay->desc.look(w, system, replay->desc.ctx);
    wf_unseal(&w->env, sealed);
    if (w->loop_serial != scope) wf_loops_reap(w, scope, "a hook", NULL);
}

static weft_result look_at_turn(weft_world *w, wf_command *command);
static const wf_op look_op = {"weft_replay_begin", WF_NO_SUBJECT, WF_NO_PAYLOAD, .apply_at_turn = look_at_turn};

/* Work that is in the log, and that no look follows yet, is this system's or that of the callbacks which it caused. */
static void look_now_and_after_log(weft_world *w, void *system) {
    look(w, system);
    if (!w->log.first || w->log.last->op == &look_op) return;
    wf_command *command = wf_command_new(w, &look_op, WEFT_NONE, NULL);
    if (!command) return;
    command->value = system;
    wf_log_append(w, command);
}

static weft_result look_at_turn(weft_world *w, wf_command *command) {
    look_now_and_after_log(w, command->value);
    return WEFT_OK;
}

void wf_look_after(weft_world *w, wf_scope scope, const wf_system *system) {
    if (w->loop_serial != scope) wf_loops_reap(w, scope, "system", system->name);
    look_now_and_after_log(w, (void *)(uintptr_t)system->name);
}

/* ---- Beginning and ending ---- */

void wf_replay_switch_on(wf_schedule *schedule) {
    wf_phase_at(schedule, WEFT_PHASE_MAIN_GROUP)->off = wf_phase_at(schedule, WEFT_PHASE_FIXED_GROUP)->off = false;
}

/* What replayed systems did to the other switches stands, unless the world is put back. */
static void switch_back(wf_schedule *schedule) {
    wf_phase *main_group = wf_phase_at(schedule, WEFT_PHASE_MAIN_GROUP);
    wf_phase *fixed_group = wf_phase_at(schedule, WEFT_PHASE_FIXED_GROUP);
    for (wf_phase *phase = schedule->phases.items; phase != schedule->phases.items + schedule->phases.count; phase++)
        if (schedule->replay.desc.set_aside || phase == main_group || phase == fixed_group)
            phase->off = phase->off_before_replay;
}

static void leave_replay(weft_world *w) {
    wf_schedule *schedule = w->schedule;
    if (schedule->replay.is_on) switch_back(schedule);
    schedule->replay = (wf_replay){0};
    w->observers->posts_nothing_to_frames = false;
    wf_schedule_note_observers(schedule);
}

static weft_result require_main_loop(const weft_world *w, const char *call) {
    WF_TRY(wf_require(w, call, WF_FORBID_BUSY | WF_FORBID_STATE_EXIT));
    if (!w->schedule->running) return WEFT_OK;
    return wf_refuse(&w->env, WEFT_ERROR_STATE,
                     "%s: a system is running, and steps never nest; make the call from the main loop" WF_OR_RECOVER,
                     call);
}

weft_result weft_replay_begin(weft_world *w, const weft_replay_desc *given) {
    weft_replay_desc desc = given ? *given : (weft_replay_desc){0};
    const char *call = desc.call ? desc.call : __func__;
    WF_TRY(require_main_loop(w, call));
    WF_TRY(require_no_recorder_at_work(w, call));
    if (desc.set_aside) WF_TRY(wf_require(w, call, WF_FORBID_FAILED));
    wf_schedule *schedule = w->schedule;
    schedule->replay = (wf_replay){.desc = desc, .is_on = true};
    for (uint32_t i = 0; i < schedule->phases.count; i++)
        schedule->phases.items[i].off_before_replay = schedule->phases.items[i].off;
    wf_replay_switch_on(schedule);
    w->observers->posts_nothing_to_frames = true;
    wf_schedule_note_observers(schedule);
    weft_result result = desc.set_aside ? wf_aside_take(w, call) : WEFT_OK;
    if (result) leave_replay(w);
    schedule->replay.may_end = !result;
    return result;
}

static weft_result require_replay(const weft_world *w, const char *call) {
    WF_TRY(require_main_loop(w, call));
    if (w->schedule->replay.may_end) return WEFT_OK;
    return wf_refuse(&w->env, WEFT_ERROR_STATE, "%s: no replay is under way; call weft_replay_begin first", call);
}

weft_result weft_replay_look(weft_world *w) {
    WF_TRY(require_replay(w, __func__));
    look(w, NULL);
    return WEFT_OK;
}

weft_result weft_replay_end(weft_world *w) {
    WF_TRY(require_replay(w, __func__));
    wf_replay *replay = &w->schedule->replay;
    const char *call = replay->desc.call ? replay->desc.call : __func__;
    replay->may_end = false;
    replay->desc.look = NULL;
    weft_result result = w->checkpoints->aside ? wf_aside_put_back(w, call) : WEFT_OK;
    leave_replay(w);
    return result;
}

bool weft_is_replaying(const weft_world *w) { return w && w->schedule->replay.is_on; }

void wf_replay_unwind(weft_world *w) {
    w->schedule->in_step_hook = false;
    leave_replay(w);
}
