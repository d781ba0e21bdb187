/* Batch calls on a query's matches. */
#include "mutate/change.h"
#include "mutate/despawn.h"
#include "store/links.h"

/* What a batch call does to the rows that it has selected, of which there is at least one. */
typedef weft_result selection_fn(weft_world *w, const wf_command *command, wf_selection *selection);

/* The holders of `set`, if one is given, are selected apart from the rest. */
static weft_result with_rows(weft_world *w, const wf_command *command, const wf_set *set, bool listed,
                             selection_fn *run) {
    wf_selection selection;
    weft_result result = WEFT_OK;
    if (!wf_select(w->env.scratch, command->query, listed || set, &selection) ||
        (set && !wf_selection_split(w->env.scratch, &selection, set)))
        result = wf_no_memory(&w->env, command->op->call);
    else if (selection.total)
        result = run(w, command, &selection);
    wf_selection_free(w->env.scratch, &selection);
    return result;
}

/* The same for a call that names a type. */
static weft_result with_selection(weft_world *w, const wf_command *command, bool listed, selection_fn *run) {
    return with_rows(w, command, wf_set_of(w->store, command->type), listed, run);
}

static weft_result flip_selection(weft_world *w, const wf_command *command, wf_selection *selection) {
    for (uint32_t p = 0; p < selection->parts.count; p++) {
        const wf_row_selection *rows = &selection->parts.items[p];
        weft_column_ *column = wf_column_of(rows->from, command->type);
        if (!column) continue;
        column->stamp = w->head.tick;
        for (uint32_t i = 0, row, run; i < rows->count; i += run) {
            run = wf_selected_run(rows, i, &row);
            wf_bits_fill(column->bits, row, run, command->on);
        }
    }
    return WEFT_OK;
}

static weft_result despawn_selection(weft_world *w, const wf_command *command, wf_selection *selection) {
    return wf_despawn_selection(w, command->op->call, selection);
}

/* An add has no fill. */
static weft_result fill_selection(weft_world *w, const wf_command *command, wf_selection *selection) {
    wf_change change = {command->op->call, command->type, WF_CHANGE_ADD, .fill = command->value};
    return wf_change_rows(w, &change, selection->parts.items, selection->parts.count);
}

static weft_result remove_from_selection(weft_world *w, const wf_command *command, wf_selection *selection) {
    wf_change change = {command->op->call, command->type, .kind = WF_CHANGE_REMOVE};
    return wf_change_rows(w, &change, selection->parts.items, selection->parts.count);
}

/* Every copy is made before anything changes, since a copy hook can fail. */
static weft_result set_copies(weft_world *w, wf_change *change, wf_selection *selection) {
    const wf_env *env = &w->env;
    const wf_type *type = change->type;
    size_t size = wf_bytes(selection->total, type->handle.size);
    unsigned char *copies = wf_resize(env->scratch, NULL, 0, size, type->handle.align);
    if (!copies) return wf_no_memory(env, change->call);
    weft_result result = WEFT_OK;
    if (wf_values_repeat(env, type, copies, change->values, selection->total)) {
        change->values = copies;
        change->stride = type->handle.size;
        result = wf_change_rows(w, change, selection->parts.items, selection->parts.count);
        if (result) wf_values_drop(env, type, copies, selection->total);
    } else {
        result = wf_copy_failed(env, change->call, type);
    }
    wf_free(env->scratch, copies, size, type->handle.align);
    return result;
}

static weft_result set_selection(weft_world *w, const wf_command *command, wf_selection *selection) {
    wf_change change = {command->op->call, command->type, WF_CHANGE_ADD, .values = command->value};
    if (wf_is_relationship(change.type)) change.target = wf_target_of(command->value);
    if (change.type->hooks.copy) return set_copies(w, &change, selection);
    return wf_change_rows(w, &change, selection->parts.items, selection->parts.count);
}

static weft_result set_dead_target(weft_world *w, const wf_command *command, wf_selection *selection) {
    if (command->type->info.cascade_delete) return despawn_selection(w, command, selection);
    for (uint32_t i = 0; i < selection->total; i++)
        WF_TRY(wf_change_dead_target(w, command->op->call, selection->entities.items[i], command->type));
    return WEFT_OK;
}

static bool has_links(const wf_store *store, const weft_query *query) {
    if (!store->links.live) return false;
    for (uint32_t i = 0; i < query->matches.count; i++) {
        const weft_archetype *archetype = query->matches.items[i].archetype;
        for (uint32_t row = 0; row < archetype->count; row++)
            if (wf_is_linked(&store->links, wf_slot(wf_entities(archetype)[row]))) return true;
    }
    return false;
}

/* Cleaning up edges moves rows, so then the entities are listed first. */
static weft_result apply_batch_despawn(weft_world *w, wf_command *command) {
    return with_rows(w, command, NULL, has_links(w->store, command->query), despawn_selection);
}

static weft_result apply_batch_set(weft_world *w, wf_command *command) {
    if (wf_is_relationship(command->type) && !wf_in_use(w, wf_target_of(command->value)))
        return with_selection(w, command, true, set_dead_target);
    return with_selection(w, command, false, set_selection);
}

static weft_result apply_batch_fill(weft_world *w, wf_command *c) {
    return with_selection(w, c, false, fill_selection);
}
static weft_result apply_batch_flip(weft_world *w, wf_command *c) {
    return with_selection(w, c, false, flip_selection);
}

static weft_result apply_batch_remove(weft_world *w, wf_command *command) {
    return with_selection(w, command, false, remove_from_selection);
}

#define BATCH_OP(call, payload, apply) \
    { call, WF_QUERY, payload, .apply_now = apply, .apply_at_turn = apply }

static weft_result begin_batch(weft_query *query, const wf_op *op, const weft_type *handle, unsigned kinds,
                               wf_command **command) {
    if (!query) return WEFT_ERROR_ARGUMENT;
    wf_type *type = NULL;
    WF_TRY(wf_require(query->world, op->call, WF_FORBID_READERS_OR_FAILED));
    if (kinds) WF_TRY(wf_resolve(query->world, op->call, handle, kinds, &type));
    *command = wf_command_new(query->world, op, WEFT_NONE, type);
    if (!*command) return WEFT_ERROR_MEMORY;
    (*command)->query = query;
    return WEFT_OK;
}

static weft_result submit_batch(wf_command *command) {
    wf_query_retain(command->query);
    return wf_submit(command->query->world, command);
}

weft_result weft_batch_despawn(weft_query *query) {
    static const wf_op op = BATCH_OP("weft_batch_despawn", WF_NO_PAYLOAD, apply_batch_despawn);
    wf_command *command;
    WF_TRY(begin_batch(query, &op, NULL, 0, &command));
    return submit_batch(command);
}

weft_result weft_batch_set(weft_query *query, weft_value value) {
    static const wf_op op = BATCH_OP("weft_batch_set", WF_VALUE, apply_batch_set);
    wf_command *command;
    WF_TRY(begin_batch(query, &op, value.type, WF_ON_ENTITIES, &command));
    const wf_env *env = &query->world->env;
    if (!wf_can_duplicate(command->type)) return wf_cannot_duplicate(env, op.call, command->type);
    if (command->type->traits & WF_UNIQUE)
        return wf_refuse(env, WEFT_ERROR_ARGUMENT, "%s: a weft_key is unique; set it on one entity with weft_set",
                         op.call);
    WF_TRY(wf_command_accept(query->world, &op, command->type, value.data, &command->value));
    command->count = 1;
    return submit_batch(command);
}

weft_result weft_batch_add_raw(weft_query *query, const weft_type *type) {
    static const wf_op op = BATCH_OP("weft_batch_add", WF_NO_PAYLOAD, apply_batch_fill);
    wf_command *command;
    WF_TRY(begin_batch(query, &op, type, WF_COMPONENTS, &command));
    return submit_batch(command);
}

weft_result weft_batch_fill_raw(weft_query *query, const weft_type *type, weft_fill fill) {
    static const wf_op op = BATCH_OP("weft_batch_fill", WF_FILL, apply_batch_fill);
    wf_command *command;
    WF_TRY(begin_batch(query, &op, type, WF_COMPONENTS, &command));
    weft_world *w = query->world;
    if (!fill.run) return wf_null(&w->env, op.call, "the fill's `run`");
    if (command->type->traits & WF_UNIQUE) return wf_guarded(&w->env, op.call, command->type);
    command->value = wf_log_take(w, sizeof(wf_fill), _Alignof(wf_fill));
    if (!command->value) return wf_no_memory(&w->env, op.call);
    WF_TRY(wf_fill_accept(w, op.call, &fill, command->value));
    return submit_batch(command);
}

weft_result weft_batch_remove_raw(weft_query *query, const weft_type *type) {
    static const wf_op op = BATCH_OP("weft_batch_remove", WF_NO_PAYLOAD, apply_batch_remove);
    wf_command *command;
    WF_TRY(begin_batch(query, &op, type, WF_ON_ENTITIES, &command));
    return submit_batch(command);
}

weft_result weft_batch_set_enabled_raw(weft_query *query, const weft_type *type, bool enabled) {
    static const wf_op op = BATCH_OP("weft_batch_set_enabled", WF_NO_PAYLOAD, apply_batch_flip);
    wf_command *command;
    WF_TRY(begin_batch(query, &op, type, WF_COMPONENTS, &command));
    if (!command->type->info.enableable) return wf_not_enableable(query->world, op.call, command->type);
    command->on = enabled;
    return submit_batch(command);
}
