/* Submitting commands, applying them, and letting go of what they hold. */
#include "stage/command.h"

weft_result wf_command_on_entity(weft_world *w, const wf_op *op, weft_entity e, const weft_type *handle, unsigned kinds,
                                 wf_command **command) {
    wf_type *type;
    WF_TRY(wf_require(w, op->call, WF_FORBID_FROZEN));
    WF_TRY(wf_resolve(w, op->call, handle, kinds, &type));
    *command = wf_command_new(w, op, e, type);
    return *command ? WEFT_OK : WEFT_ERROR_MEMORY;
}

weft_result wf_command_keep_items(weft_world *w, const wf_op *op, const wf_type *type, void *items, uint32_t count,
                                  void **value) {
    weft_buffer_ *buffer = *value = items ? wf_log_take(w, sizeof *buffer, _Alignof(weft_buffer_)) : NULL;
    if (!buffer) return wf_no_memory(&w->env, op->call);
    *buffer = wf_buffer_view(items, count);
    return wf_structs_intern(&w->env, &w->store->types, op->call, type, items, count);
}

weft_result wf_command_accept_items(weft_world *w, const wf_op *op, const wf_type *type, const void *items,
                                    uint32_t count, void **value) {
    size_t size = wf_bytes(count, type->handle.size);
    void *copies = wf_log_take(w, size, 1);
    if (copies && count) memcpy(copies, items, size);
    return wf_command_keep_items(w, op, type, copies, count, value);
}

weft_result wf_command_accept(weft_world *w, const wf_op *op, const wf_type *type, const void *given, void **value) {
    if (wf_is_buffer(type)) return wf_command_accept_items(w, op, type, given, given != NULL, value);
    *value = wf_log_take(w, type->handle.size, type->handle.align);
    if (!*value) return wf_no_memory(&w->env, op->call);
    if (type->traits & WF_HOOKED) return wf_value_accept(&w->env, &w->store->types, op->call, type, *value, given);
    wf_copy(*value, given ? given : type->info.defaults, type->handle.size);
    return WEFT_OK;
}

static void release_value(weft_world *w, const wf_type *type, const void *value, bool declined) {
    if (declined)
        wf_value_decline(&w->env, type, (void *)(uintptr_t)value);
    else
        wf_values_drop(&w->env, type, (void *)(uintptr_t)value, 1);
}

void wf_command_release(weft_world *w, wf_command *command, bool declined) {
    const wf_op *op = command->op;
    if (op->payload == WF_VALUE && command->count) release_value(w, command->type, command->value, declined);
    if (op->payload == WF_VALUES)
        for (uint32_t i = 0; i < command->count; i++)
            release_value(w, wf_type_of(command->values[i].type), command->values[i].data, declined);
    if (op->subject == WF_QUERY) wf_query_release(command->query);
    if (op->payload != WF_FILL) return;
    wf_fill *fill = command->value;
    void *loan = fill->loan;
    fill->loan = NULL;
    wf_loan_end(loan);
}

/* An ID that is still reserved was despawned before its spawn's turn, which drops its calls quietly. */
weft_result wf_missed_turn(weft_world *w, const wf_command *command) {
    weft_entity e = command->entity;
    if (wf_in_use(w, e)) return WEFT_OK;
    return wf_fail(&w->env, WEFT_ERROR_DEAD_ENTITY, e,
                   "%s: entity " WF_ID " is not alive at this staged call's turn; make the call before what ends it",
                   command->op->call, e);
}

static weft_result take_provisional(weft_world *w, wf_command *command, uint32_t count) {
    if (count >= w->store->index.limit - w->provisional_count)
        return wf_refuse(&w->env, WEFT_ERROR_LIMIT,
                         "%s: one job spawns more than the world's %" PRIu32 " entities; raise max_entities",
                         command->op->call, w->store->index.limit - 1);
    command->entity = w->first_provisional + w->provisional_count;
    w->provisional_count += count;
    return WEFT_OK;
}

static weft_result stage(weft_world *w, wf_command *command) {
    const wf_op *op = command->op;
    wf_command_fn *own_way = w->detached ? op->stage_detached : op->stage;
    if (own_way) return own_way(w, command);
    if (op->subject == WF_NEW_ENTITY) WF_TRY(take_provisional(w, command, 1));
    if (op->subject == WF_NEW_BATCH) WF_TRY(take_provisional(w, command, command->count));
    wf_log_append(w, command);
    return WEFT_OK;
}

static bool is_known(const weft_world *w, weft_entity e) { return wf_in_use(w, e) || wf_is_provisional(w, e); }

/* A spawn-at may name a target that is yet to be spawned, but cannot hang from itself. */
static bool may_stand_in(const weft_world *w, const wf_command *command, const wf_type *type, weft_entity target) {
    if (command->op->subject != WF_CHOSEN_ENTITY) return false;
    return !(target == command->entity && type->info.cascade_delete) && wf_index_can_claim(w->store, target);
}

static weft_result check_target(weft_world *w, const wf_command *command, const wf_type *type, const void *value) {
    if (!wf_is_relationship(type) || is_known(w, wf_target_of(value))) return WEFT_OK;
    if (command->op->takes_markers && type->info.sparse && !wf_target_of(value)) return WEFT_OK;
    if (may_stand_in(w, command, type, wf_target_of(value))) return WEFT_OK;
    return wf_fail(&w->env, WEFT_ERROR_DEAD_ENTITY, wf_target_of(value),
                   "%s: the target " WF_ID " of %s is not alive; give a living entity", command->op->call,
                   wf_target_of(value), type->handle.name);
}

/* Checks the entities that a command names. One that is not `wanted` has nothing to do. */
static weft_result admit(weft_world *w, const wf_command *command, bool *wanted) {
    const wf_op *op = command->op;
    if (op->subject == WF_LIVING_ENTITY || op->subject == WF_ANY_ENTITY || op->payload == WF_ORIGINAL) {
        weft_entity e = op->payload == WF_ORIGINAL ? command->other : command->entity;
        *wanted = wf_in_use(w, e) ? !wf_is_despawning(w, e) : wf_is_provisional(w, e);
        if (!*wanted) return op->subject == WF_ANY_ENTITY || is_known(w, e) ? WEFT_OK : wf_dead_entity(w, op->call, e);
    }
    if (op->payload == WF_VALUE) return check_target(w, command, command->type, command->value);
    if (op->payload != WF_VALUES) return WEFT_OK;
    for (uint32_t i = 0; i < command->count; i++)
        WF_TRY(check_target(w, command, wf_type_of(command->values[i].type), command->values[i].data));
    return WEFT_OK;
}

static weft_result submit(weft_world *w, wf_command *command, bool may_decline) {
    bool wanted = true, muted = w->detached && w->own == w;
    w->log.submitted = command;
    weft_result result = muted ? WEFT_OK : admit(w, command, &wanted);
    if (!result && wanted && !wf_is_staging(w)) {
        wf_scope scope = wf_scope_open(w);
        result = command->op->apply_now(w, command);
        w->log.submitted = NULL;
        w->midway = false;
        wf_command_release(w, command, result != WEFT_OK);
        wf_scope_close(w, scope);
        return result;
    }
    if (!result && wanted) result = stage(w, command);
    w->log.submitted = NULL;
    if (result || !wanted) wf_command_release(w, command, result && may_decline);
    return result;
}

weft_result wf_submit(weft_world *w, wf_command *command) { return submit(w, command, true); }
weft_result wf_resubmit(weft_world *w, wf_command *command) { return submit(w, command, false); }

/* For a command that will not be applied. */
static void skip(weft_world *w, const wf_command *command) {
    if (command->op->cancel)
        command->op->cancel(w, command);
    else if (command->op->unstage)
        command->op->unstage(w, command);
}

WEFT_FAST_ void end_turn(weft_world *w, wf_command *command) {
    if (command->count || command->op->subject == WF_QUERY) wf_command_release(w, command, false);
    command->had_turn = true;
    w->log.turn = command->next;
    w->midway = false;
}

weft_result wf_commands_apply(weft_world *w, wf_command *first) {
    weft_result first_error = WEFT_OK;
    w->log.turn = first;
    for (wf_command *command = first; command; command = command->next) {
        weft_result result = wf_is_failed(w) ? WEFT_ERROR_STATE : command->op->apply_at_turn(w, command);
        if (result) skip(w, command);
        end_turn(w, command);
        if (!first_error) first_error = result;
    }
    return first_error;
}

void wf_commands_call_off(weft_world *w, wf_command *first) {
    w->log.turn = first;
    for (wf_command *command = first; command; command = command->next) {
        bool takes_place = command->op->despawns && !wf_is_failed(w);
        if (!takes_place || command->op->apply_at_turn(w, command) != WEFT_OK) skip(w, command);
        end_turn(w, command);
    }
}

void wf_log_discard(weft_world *w) {
    while (w->log.first) {
        wf_command *command = w->log.first;
        w->log.first = command->next;
        if (!w->detached && command->op->unstage) command->op->unstage(w, command);
        wf_command_release(w, command, false);
    }
}
