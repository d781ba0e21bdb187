/* Changes that only the binding makes. */
#include "lua/changes.h"

#include "mutate/set.h"
#include "mutate/spawn.h"
#include "stage/marks.h"
#include "store/rows.h"
#include "store/sets.h"

static weft_result set_unless_present(weft_world *w, wf_command *command) {
    return weft_has_raw(w, command->entity, &command->type->handle) ? WEFT_OK : wf_op_set.apply_now(w, command);
}

void weft_lua_supply_(weft_world *w, weft_entity e, const weft_type *type, const void *value) {
    static const wf_op op = {"weft_set", WF_LIVING_ENTITY, WF_VALUE, .apply_now = set_unless_present,
                             .apply_at_turn = set_unless_present};
    wf_command *command;
    if (wf_command_on_entity(w, &op, e, type, WF_ON_ENTITIES, &command) ||
        wf_command_accept(w, &op, command->type, value, &command->value))
        return;
    command->count = 1;
    (void)wf_submit(w, command);
}

/* False, with nothing done, unless the type is a sparse component that the entity has, and may be written now. */
static bool overwrite_sparse(weft_world *w, weft_entity e, const weft_type *handle, const void *value) {
    if (w->head.gate & WF_FORBID_FROZEN) return false;
    const wf_type *type = wf_types_find(&w->store->types, handle);
    uint32_t row;
    const weft_archetype *archetype = type && type->traits & WF_SPARSE ? wf_index_find(w->store, e, &row) : NULL;
    weft_column_ *column = archetype ? wf_column_holding(archetype, type, &row) : NULL;
    if (!column) return false;

    size_t size = WF_MAX(type->handle.size, 1);
    void *accepted = wf_resize(w->env.scratch, NULL, 0, size, type->handle.align);
    if (!accepted) return false;
    if (!wf_value_accept(&w->env, &w->store->types, "weft_set", type, accepted, value))
        wf_cell_replace(w->store, column, row, accepted);
    wf_free(w->env.scratch, accepted, size, type->handle.align);
    return true;
}

void weft_lua_overwrite_sparse_(weft_world *w, weft_entity e, const weft_type *type, const void *value) {
    if (!overwrite_sparse(w, e, type, value)) weft_set_raw(w, e, type, value);
}

void weft_lua_write_string_(weft_world *w, const char **place, const char *text) {
    (void)wf_strings_write(&w->env, &w->store->types, "weft_buffer_mut", (void *)place, (const void *)&text, 1);
}

/* What is logged now belongs to the next wave that a drain takes. */
static uint32_t next_wave(const weft_world *w) { return (uint32_t)w->stage->waves + 1; }

uint32_t weft_lua_next_wave_(const weft_world *w) { return next_wave(w); }

static bool has_staged_change(const weft_lua_mailbox_ *mailbox, weft_entity e) {
    const weft_world *w = mailbox->world;
    if (wf_slot(e) >= mailbox->waves.count) return false;
    uint32_t wave = mailbox->waves.items[wf_slot(e)];
    return wave == next_wave(w) || (w->wave && wave == next_wave(w) - 1);
}

/* False, with the error reported, if memory ran out. */
static bool note_staged_change(weft_lua_mailbox_ *mailbox, weft_entity e) {
    weft_world *w = mailbox->world;
    if (!wf_is_staging(w) || !wf_in_use(w, e)) return true;
    if (!wf_vec_cover(w->env.heap, &mailbox->waves, w->head.slot_count)) {
        (void)wf_no_memory(&w->env, "weft_set");
        return false;
    }
    mailbox->waves.items[wf_slot(e)] = next_wave(w);
    return true;
}

/* Whether a set may overwrite what the entity has now. */
static bool is_settled(const weft_lua_mailbox_ *mailbox, weft_entity e) {
    const weft_world *w = mailbox->world;
    if (!w->head.gate) return true;
    return !(w->head.gate & WF_FORBID_FROZEN) && !has_staged_change(mailbox, e) && !wf_is_despawning(w, e);
}

static WF_NOINLINE void set_with_care(weft_lua_mailbox_ *mailbox, weft_entity e, const weft_type *handle,
                                      const void *value) {
    weft_world *w = mailbox->world;
    if (w->store->sets.all.count && wf_is_staging(w) && is_settled(mailbox, e) && overwrite_sparse(w, e, handle, value))
        return;
    uint32_t row;
    weft_archetype *archetype = wf_is_staging(w) ? wf_index_find(w->store, e, &row) : NULL;
    const weft_column_ *column = archetype && is_settled(mailbox, e) ? wf_column_by_name(archetype, handle) : NULL;
    if (column && wf_is_dense(column->type))
        column = value ? wf_column_of_edge(archetype, column->type, wf_target_of(value)) : NULL;
    if (column && !(column->type->traits & WF_GUARDED))
        weft_archetype_set_raw(archetype, row, handle, value);
    else if (column || note_staged_change(mailbox, e))
        weft_set_raw(w, e, handle, value);
}

void weft_lua_set_at_once_(weft_lua_mailbox_ *mailbox, weft_entity e, const weft_type *handle, const void *value) {
    weft_world *w = mailbox->world;
    weft_column_ *column;
    size_t row;
    if (value && weft_locate_(w, e, handle, &column, &row) && !column->flags && is_settled(mailbox, e))
        wf_cell_write(&w->head, column, (uint32_t)row, value);
    else
        set_with_care(mailbox, e, handle, value);
}

int32_t weft_lua_box_to_set_(weft_lua_mailbox_ *mailbox, weft_entity e, const weft_type *handle, bool at_once) {
    weft_world *w = mailbox->world;
    weft_column_ *column;
    size_t row;
    if (!weft_locate_(w, e, handle, &column, &row) || !(at_once ? is_settled(mailbox, e) : !w->head.gate)) return 0;
    column->stamp = w->head.tick;
    return ((const int32_t *)(const void *)column->data)[row];
}

void weft_lua_add_(weft_lua_mailbox_ *mailbox, weft_entity e, const weft_type *type) {
    if (weft_has_raw(mailbox->world, e, type) || note_staged_change(mailbox, e)) weft_add_raw(mailbox->world, e, type);
}

void weft_lua_remove_(weft_lua_mailbox_ *mailbox, weft_entity e, const weft_type *type, weft_entity target) {
    weft_world *w = mailbox->world;
    bool will_move =
        wf_is_staging(w) && (target ? weft_get_edge_raw(w, e, type, target) != NULL : weft_has_raw(w, e, type));
    if (will_move && !note_staged_change(mailbox, e)) return;
    if (target)
        weft_remove_edge_raw(w, e, type, target);
    else
        weft_remove_raw(w, e, type);
}

static bool is_unborn(const weft_world *w, weft_entity e) {
    return wf_slot(e) >= w->head.slot_count || e >= wf_index_id(w->store, wf_slot(e));
}

void weft_lua_expect_(weft_world *w, weft_entity e, bool may_return) {
    if (w->detached || wf_only_reads(w) || !wf_index_can_claim(w->store, e) || !(may_return || is_unborn(w, e))) return;
    wf_scope scope = wf_scope_open(w);
    wf_spawn_placeholder(w, e);
    wf_scope_close(w, scope);
}
