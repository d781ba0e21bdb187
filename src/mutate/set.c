/* Set, add and remove, past their inline paths. Each tries the move cache before it makes a change the general way. */
#include "mutate/set.h"

#include "mutate/change.h"
#include "store/move_cache.h"

/* ---- The shortcut for a sparse component of a living entity ---- */

WEFT_FAST_ wf_set *plain_set(const weft_world *w, uint64_t key) {
    wf_set *set = wf_set_by_key(&w->head, key);
    return set && !(set->traits & WF_FORBID_PLAIN_SPARSE) ? set : NULL;
}

/* False if the set needs more room. An add keeps the value that is there. */
WEFT_FAST_ bool put_plainly(weft_world *w, wf_set *set, weft_entity e, const void *value, bool overwrites) {
    uint32_t *entry = wf_set_entry(set, e);
    if (!WEFT_LIKELY_(entry && (*entry || set->table.count < set->capacity))) return false;
    if (!value) value = set->type->info.defaults;
    if (!*entry)
        wf_set_insert(&w->head, w->store, set, entry, e, value);
    else if (overwrites)
        wf_cell_write(&w->head, wf_set_values(set), *entry - 1, value);
    return true;
}

/* Any ID will do, since the set has those of its holders. */
WEFT_FAST_ weft_result remove_plainly(weft_world *w, wf_set *set, weft_entity e) {
    uint32_t *entry = wf_set_entry(set, e);
    if (entry && *entry && wf_set_owners(set)[*entry - 1] == e) wf_set_erase(&w->head, w->store, set, entry, e);
    return WEFT_OK;
}

/* ---- Applying ---- */

/* For an entity that lacks the command's type, or where a kind of state keeps track of its values. */
static WF_NOINLINE weft_result add_with_care(weft_world *w, wf_command *command) {
    const wf_type *type = command->type;
    wf_set *set = plain_set(w, type->handle.private_key);
    if (set && put_plainly(w, set, command->entity, command->value, command->value != NULL)) return WEFT_OK;
    wf_change change = {command->op->call, type, WF_CHANGE_ADD, .values = command->value, .stride = type->value_size};
    if (command->value && wf_is_relationship(type)) change.target = wf_target_of(command->value);
    if (change.target && !wf_in_use(w, change.target))
        return wf_change_dead_target(w, change.call, command->entity, type);
    WF_TRY(wf_change_one(w, &change, command->entity));
    command->count = 0;
    return WEFT_OK;
}

static WF_NOINLINE weft_result remove_with_care(weft_world *w, const wf_command *command) {
    wf_set *set = plain_set(w, command->type->handle.private_key);
    if (set) return remove_plainly(w, set, command->entity);
    return wf_change_one(w, &(wf_change){command->op->call, command->type, .kind = WF_CHANGE_REMOVE}, command->entity);
}

static WF_NOINLINE void drop_cell(weft_world *w, const weft_column_ *column, uint32_t row) {
    w->midway = true;
    wf_values_drop(&w->env, column->type, wf_cell(column, row), 1);
}

/* A set has a value, and an add has none. */
static WF_NOINLINE weft_result apply_add(weft_world *w, wf_command *command) {
    uint32_t row;
    weft_archetype *archetype = wf_index_find(w->store, command->entity, &row);
    if (!archetype) return wf_missed_turn(w, command);
    uint64_t key = command->type->handle.private_key;
    const wf_cached_move *entry = wf_move_cache_find(archetype, key);
    if (entry && wf_cached_move_adds(entry)) {
        command->count = 0;
        return wf_cached_add(&w->head, archetype, row, entry, command->value);
    }
    weft_column_ *column = weft_probe_(archetype, key);
    if (!command->value || column->key != key) return add_with_care(w, command);
    if (column->flags) {
        if (command->type->traits & WF_KEPT) return add_with_care(w, command);
        w->midway = true;
        wf_cell_replace(w->store, column, row, command->value);
    } else {
        wf_cell_write(&w->head, column, row, command->value);
    }
    command->count = 0;
    return WEFT_OK;
}

/* Most staged sets overwrite, which saves no registers here. */
static weft_result apply_set(weft_world *w, wf_command *command) {
    const weft_column_index_ *entry = weft_column_index_of_(&w->head, command->type->handle.private_key);
    uint64_t index;
    size_t row;
    if (!WEFT_LIKELY_(weft_place_(&w->head, command->entity, &index, &row))) return apply_add(w, command);
    weft_column_ *column = weft_column_at_(&w->head, entry, command->entity, index);
    if (!WEFT_LIKELY_(column && !column->flags)) return apply_add(w, command);
    unsigned char *data = column->data;
    const void *value = command->value;
    WF_FOR_SIZE(size, column->size, wf_copy_fixed(data + row * size, value, size));
    column->stamp = w->head.tick;
    command->count = 0;
    return WEFT_OK;
}

static weft_result apply_remove(weft_world *w, wf_command *command) {
    uint32_t row;
    weft_archetype *archetype = wf_index_find(w->store, command->entity, &row);
    if (!archetype) return WEFT_OK;
    const wf_cached_move *entry = wf_move_cache_find(archetype, command->type->handle.private_key);
    if (!entry || wf_cached_move_adds(entry)) return remove_with_care(w, command);
    if (entry->added == WF_DROPS_AND_REMOVES) drop_cell(w, wf_column_of(archetype, command->type), row);
    return wf_cached_remove(&w->head, archetype, row, entry);
}

static weft_result apply_remove_edge(weft_world *w, wf_command *command) {
    if (!wf_is_alive(w, command->entity)) return WEFT_OK;
    return wf_change_cut(w, command->op->call, command->entity, command->type, command->other);
}

const wf_op wf_op_set = {"weft_set", WF_LIVING_ENTITY, WF_VALUE, .apply_now = apply_add, .apply_at_turn = apply_set};
static const wf_op add_op = {"weft_add", WF_LIVING_ENTITY, .apply_now = apply_add, .apply_at_turn = apply_add};
const wf_op wf_op_remove = {"weft_remove", WF_ANY_ENTITY, .apply_now = apply_remove, .apply_at_turn = apply_remove};
const wf_op wf_op_remove_edge = {"weft_remove_edge", WF_ANY_ENTITY, WF_TARGET, .apply_now = apply_remove_edge,
                                 .apply_at_turn = apply_remove_edge};

/* ---- Calling ---- */

static WF_NOINLINE weft_result submit_change(weft_world *w, weft_entity e, const weft_type *type, const void *value,
                                             const wf_op *op) {
    wf_command *command;
    WF_TRY(wf_command_on_entity(w, op, e, type, op == &add_op ? WF_COMPONENTS : WF_ON_ENTITIES, &command));
    if (op->payload == WF_VALUE) {
        if (wf_is_buffer(command->type)) return wf_not_one_value(&w->env, op->call, command->type, "weft_buffer_set");
        WF_TRY(wf_command_accept(w, op, command->type, value, &command->value));
        command->count = 1;
    }
    return wf_submit(w, command);
}

/* What submit_change comes to for a plain component of an entity in use, in a scope, while the log has room. */
WEFT_FAST_ weft_result stage_change(weft_world *w, weft_entity e, const weft_type *handle, const void *value,
                                    const wf_op *op, bool has_value) {
    if (!WEFT_LIKELY_(handle && !(w->head.gate & WF_FORBID_FROZEN) && wf_in_use(w, e) && !wf_is_despawning(w, e)))
        return submit_change(w, e, handle, value, op);
    uint64_t key = WEFT_LOAD_(handle->private_key);
    const wf_type *type = wf_to_pointer(wf_map_get(&w->store->types.by_key, key ^ wf_size_fold(handle->size)));
    size_t size = has_value ? handle->size : 0;
    wf_command *command = wf_log_peek(w, size);
    if (!WEFT_LIKELY_(command && type && type->handle.private_key == key && !(type->traits & WF_FORBID_PLAIN_STAGING)))
        return submit_change(w, e, handle, value, op);
    *command = (wf_command){.op = op, .entity = e, .type = type, .value = has_value ? wf_command_tail(command) : NULL};
    wf_log_keep(w, command, size);
    if (!value) value = type->info.defaults;
    if (has_value) WF_FOR_SIZE(fixed, size, wf_copy_fixed(wf_command_tail(command), value, fixed));
    return WEFT_OK;
}

static WF_NOINLINE weft_result stage_set(weft_world *w, weft_entity e, const weft_type *handle, const void *value) {
    return stage_change(w, e, handle, value, &wf_op_set, true);
}

static WF_NOINLINE weft_result stage_without_value(weft_world *w, weft_entity e, const weft_type *handle,
                                                   const wf_op *op) {
    return stage_change(w, e, handle, NULL, op, false);
}

WEFT_FAST_ const wf_cached_move *find_cached_move(const weft_world *w, weft_entity e, const weft_type *type,
                                                  weft_archetype **archetype, uint32_t *row) {
    if (!WEFT_LIKELY_(type && wf_index_try(w, e, archetype, row))) return NULL;
    return wf_move_cache_find(*archetype, WEFT_LOAD_(type->private_key));
}

static WF_NOINLINE weft_result add_now(weft_world *w, weft_entity e, const weft_type *type, const void *value,
                                       const wf_op *op) {
    weft_archetype *archetype;
    uint32_t row;
    const wf_cached_move *entry = find_cached_move(w, e, type, &archetype, &row);
    if (!WEFT_LIKELY_(entry && wf_cached_move_adds(entry))) return submit_change(w, e, type, value, op);
    return wf_cached_add(&w->head, archetype, row, entry, value);
}

static WF_NOINLINE weft_result remove_now(weft_world *w, weft_entity e, const weft_type *type) {
    weft_archetype *archetype;
    uint32_t row;
    const wf_cached_move *entry = find_cached_move(w, e, type, &archetype, &row);
    if (!WEFT_LIKELY_(entry && entry->added == WF_REMOVES)) return submit_change(w, e, type, NULL, &wf_op_remove);
    return wf_cached_remove(&w->head, archetype, row, entry);
}

static WF_NOINLINE weft_result set_in_set(weft_world *w, weft_entity e, const weft_type *type, const void *value,
                                          wf_set *set) {
    if (WEFT_LIKELY_(!(set->traits & WF_FORBID_PLAIN_SPARSE) && put_plainly(w, set, e, value, true))) return WEFT_OK;
    return submit_change(w, e, type, value, &wf_op_set);
}

/* In a world that has sparse components, the type may be one. */
static WF_NOINLINE weft_result add_beside_sets(weft_world *w, weft_entity e, const weft_type *type) {
    wf_set *set = type ? plain_set(w, WEFT_LOAD_(type->private_key)) : NULL;
    if (set && wf_is_alive(w, e) && put_plainly(w, set, e, NULL, false)) return WEFT_OK;
    return add_now(w, e, type, NULL, &add_op);
}

static WF_NOINLINE weft_result remove_beside_sets(weft_world *w, weft_entity e, const weft_type *type) {
    wf_set *set = type ? plain_set(w, WEFT_LOAD_(type->private_key)) : NULL;
    return set ? remove_plainly(w, set, e) : remove_now(w, e, type);
}

weft_result weft_set_slow_(weft_world *w, weft_entity e, const weft_type *type, const void *value, weft_set_ *set) {
    if (set) return set_in_set(w, e, type, value, (wf_set *)set);
    if (!w) return WEFT_ERROR_ARGUMENT;
    return w->head.gate ? stage_set(w, e, type, value) : add_now(w, e, type, value, &wf_op_set);
}

weft_result weft_buffer_set_raw(weft_world *w, weft_entity e, const weft_type *type, const void *items, size_t count) {
    static const wf_op op = {"weft_buffer_set", WF_LIVING_ENTITY, WF_VALUE, .apply_now = apply_add,
                             .apply_at_turn = apply_add};
    wf_command *command;
    WF_TRY(wf_command_on_entity(w, &op, e, type, WF_COMPONENTS, &command));
    if (!wf_is_buffer(command->type)) return wf_not_a_buffer(&w->env, op.call, command->type);
    if (count > WEFT_MAX_BUFFER_ELEMENTS) return wf_buffer_too_long(&w->env, op.call, e, command->type);
    if (count && !items) return wf_null(&w->env, op.call, "the list of items");
    WF_TRY(wf_command_accept_items(w, &op, command->type, items, (uint32_t)count, &command->value));
    return wf_submit(w, command);
}

weft_result weft_add_raw(weft_world *w, weft_entity e, const weft_type *type) {
    if (!w) return WEFT_ERROR_ARGUMENT;
    if (w->head.gate) return stage_without_value(w, e, type, &add_op);
    return w->store->sets.traits ? add_beside_sets(w, e, type) : add_now(w, e, type, NULL, &add_op);
}

weft_result weft_remove_raw(weft_world *w, weft_entity e, const weft_type *type) {
    if (!w) return WEFT_ERROR_ARGUMENT;
    if (w->head.gate) return stage_without_value(w, e, type, &wf_op_remove);
    return w->store->sets.traits ? remove_beside_sets(w, e, type) : remove_now(w, e, type);
}

weft_result weft_remove_edge_raw(weft_world *w, weft_entity e, const weft_type *type, weft_entity target) {
    wf_command *command;
    WF_TRY(wf_command_on_entity(w, &wf_op_remove_edge, e, type, WF_RELATIONSHIPS, &command));
    command->other = target;
    return wf_submit(w, command);
}
