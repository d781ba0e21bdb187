/* Switching a component on or off, past the inline path. A staged flip shows at once, and is made again at its turn. */
#include "stage/jobs.h"

/* Other jobs may be reading the word, or flipping their own bits of it. */
static void flip_in_job(wf_job *job, uint64_t *bits, uint32_t row, bool on) {
    if (job->shares_words) wf_lock_take(&job->context.stage->job_lock);
    uint64_t word = WEFT_LOAD_(bits[row / 64]);
    weft_put_bit_(&word, row % 64, on);
    WEFT_STORE_(bits[row / 64], word);
    if (job->shares_words) wf_lock_release(&job->context.stage->job_lock);
    if (job->answered.count) wf_job_forget_answers(job);
}

/* False if the entity lacks the type. A logged flip that showed at once is no new change at its turn. */
static bool flip_row(weft_world *w, const wf_command *command, const weft_archetype *archetype, uint32_t row) {
    weft_column_ *column = archetype ? wf_column_of(archetype, command->type) : NULL;
    if (!column) return false;
    if (command->shown && weft_bit_(column->bits, row) == command->on) return true;
    WEFT_STORE_(column->stamp, w->head.tick);
    if (wf_job_of(w))
        flip_in_job(wf_job_of(w), column->bits, row, command->on);
    else
        weft_put_bit_(column->bits, row, command->on);
    return true;
}

static weft_result apply_flip(weft_world *w, wf_command *command) {
    uint32_t row;
    const weft_archetype *archetype = wf_index_find(w->store, command->entity, &row);
    if (!archetype) return wf_missed_turn(w, command);
    if (flip_row(w, command, archetype, row)) return WEFT_OK;
    return wf_lacks_type(w, command->op->call, command->entity, command->type);
}

static weft_result stage_flip(weft_world *w, wf_command *command) {
    uint32_t row;
    const weft_archetype *archetype = wf_index_find(w->store, command->entity, &row);
    if (archetype && !(w->head.gate & WEFT_GATE_LOGGED_)) return apply_flip(w, command);
    command->shown = flip_row(w, command, archetype, row);
    wf_log_append(w, command);
    return WEFT_OK;
}

/* Whether the context is a job's, and the row one of that job's. */
static bool is_own_row(const weft_world *w, const weft_archetype *archetype, uint32_t row) {
    const wf_job *job = wf_job_of(w);
    return job && wf_job_owns(job, archetype, row);
}

/* A job logs even its own flips, so that they merge in row order with those that other jobs make on its rows. */
static weft_result stage_detached_flip(weft_world *w, wf_command *command) {
    uint32_t row;
    const weft_archetype *archetype = wf_index_find(w->store, command->entity, &row);
    const wf_owner *declarer = wf_declarer(w);
    bool may_write = !declarer || wf_access_writes(&declarer->access, command->type);
    if (may_write && is_own_row(w, archetype, row)) command->shown = flip_row(w, command, archetype, row);
    wf_log_append(w, command);
    return WEFT_OK;
}

/* None of the jobs of a system that is not structural logs a flip, so there is no order to keep. */
static weft_result flip_unlogged(weft_world *w, const wf_command *command) {
    const char *call = command->op->call;
    weft_entity e = command->entity;
    uint32_t row;
    const weft_archetype *archetype = wf_index_find(w->store, e, &row);
    if (!is_own_row(w, archetype, row))
        return wf_fail(&w->env, WEFT_ERROR_STATE, e,
                       "%s: system \"%s\" is not visiting entity " WF_ID
                       ", so the flip of its %s would wait for the merge; set `structural` in the system's desc",
                       call, wf_declarer(w)->name, e, command->type->handle.name);
    WF_TRY(wf_check_write(w, call, command->type));
    return flip_row(w, command, archetype, row) ? WEFT_OK : wf_lacks_type(w, call, e, command->type);
}

static const wf_op flip_op = {"weft_set_enabled",          WF_LIVING_ENTITY,    .apply_now = apply_flip,
                              .apply_at_turn = apply_flip, .stage = stage_flip, .stage_detached = stage_detached_flip};

weft_result weft_set_enabled_slow_(weft_world *w, weft_entity e, const weft_type *handle, bool enabled) {
    const char *call = flip_op.call;
    wf_type *type;
    WF_TRY(wf_require(w, call, WF_FORBID_WRITING));
    WF_TRY(wf_resolve(w, call, handle, WF_COMPONENTS, &type));
    if (!type->info.enableable) return wf_not_enableable(w, call, type);
    if (w->head.gate & WF_FORBID_STAGING)
        return flip_unlogged(w, &(wf_command){.op = &flip_op, .on = enabled, .entity = e, .type = type});
    wf_command *command = wf_command_new(w, &flip_op, e, type);
    if (!command) return WEFT_ERROR_MEMORY;
    command->on = enabled;
    return wf_submit(w, command);
}
