/* Switching a component on or off, past the inline path. A staged flip shows at once, and is made again at its turn. */
#include "stage/jobs.h"

/* False if the entity lacks the type. A logged flip that showed at once is no new change at its turn. */
static bool flip_row(weft_world *w, const wf_command *command, const weft_archetype *archetype, uint32_t row) {
    weft_column_ *column = archetype ? wf_column_of(archetype, command->type) : NULL;
    if (!column) return false;
    if (command->shown && weft_bit_(column->bits, row) == command->on) return true;
    WEFT_STORE_(column->stamp, w->head.tick);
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

/* A job logs even its own flips, so that they merge in row order with those that other jobs make on its rows. */
static weft_result stage_detached_flip(weft_world *w, wf_command *command) {
    uint32_t row;
    const weft_archetype *archetype = wf_index_find(w->store, command->entity, &row);
    const wf_job *job = wf_job_of(w);
    if (job && wf_job_owns(job, archetype, row)) command->shown = flip_row(w, command, archetype, row);
    wf_log_append(w, command);
    return WEFT_OK;
}

static const wf_op flip_op = {"weft_set_enabled",          WF_LIVING_ENTITY,    .apply_now = apply_flip,
                              .apply_at_turn = apply_flip, .stage = stage_flip, .stage_detached = stage_detached_flip};

weft_result weft_set_enabled_slow_(weft_world *w, weft_entity e, const weft_type *type, bool enabled) {
    wf_command *command;
    WF_TRY(wf_command_on_entity(w, &flip_op, e, type, WF_COMPONENTS, &command));
    if (!command->type->info.enableable) return wf_not_enableable(w, flip_op.call, command->type);
    command->on = enabled;
    return wf_submit(w, command);
}
