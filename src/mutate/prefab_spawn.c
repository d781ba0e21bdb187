/* Spawning a prefab, by feeding its parts to the copier. */
#include "mutate/despawn.h"
#include "mutate/prefab.h"
#include "mutate/spawn.h"

static uint32_t number_of_part(const void *version, weft_entity e) { return wf_part_number(version, e); }

/* A dead target's ID can be given out again, after a restore or by a spawn-at, and even to the staged root itself. So
 * an ID that is only reserved does not count. */
static bool has_died(const weft_world *w, const wf_prefab_version *version, weft_entity target) {
    return target && wf_part_number(version, target) == WF_NOT_COPIED && !wf_is_alive(w, target);
}

/* As in a set, a given edge takes the place of one that has no target. */
static weft_result copy_part(wf_copier *copier, const wf_command *command) {
    const wf_prefab_version *version = command->source;
    const wf_spawn_row *part = &version->parts.group.rows[copier->current];
    wf_spawn_row *row = &copier->group.rows[copier->current];
    row->announces = !row->staged;
    for (uint32_t i = 0; i < part->count; i++) {
        const wf_type *type = wf_spawn_row_type(part, i);
        weft_entity target = wf_spawn_row_target(part, i);
        if (has_died(copier->world, version, target)) continue;
        if (!target && wf_is_relationship(type) && !copier->current && wf_command_has_value(command, type)) continue;
        WF_TRY(wf_copier_duplicate(copier, type, part->values[i].data, part->enabled[i]));
    }
    return wf_copier_supply(copier, wf_given_state_tag(command));
}

/* As a set does, a given value leaves alone the enable bit and the needs of a type that the root has. */
static weft_result lay_over_root(wf_copier *copier, const wf_command *command) {
    const weft_value *given = command->values, *end = given + command->count - command->on;
    for (const weft_value *value = given; value != end; value++) {
        const wf_type *type = wf_type_of(value->type);
        for (uint32_t i = 0; i < type->needs.count && wf_copier_find(copier, type) == WF_NOT_COPIED; i++)
            WF_TRY(wf_copier_supply(copier, type->needs.items[i]));
    }
    for (const weft_value *value = given; value != end; value++) {
        const wf_type *type = wf_type_of(value->type);
        uint32_t own = wf_copier_find(copier, type);
        if (!wf_copier_room(copier, type) || !wf_copier_redirect(copier, type, (void *)(uintptr_t)value->data))
            return wf_no_memory(&copier->world->env, copier->call);
        bool on = own == WF_NOT_COPIED ? wf_starts_on(type) : copier->enabled.items[own];
        wf_copier_add(copier, type, (void *)(uintptr_t)value->data, on);
        copier->borrowed++;
    }
    return WEFT_OK;
}

static weft_result copy_parts(wf_copier *copier, wf_command *command) {
    weft_world *w = copier->world;
    wf_prefab_version *version = command->source;
    WF_TRY(wf_copier_begin(copier, version->parts.group.count, command->entity));
    for (; copier->current < copier->group.count; copier->current++) {
        WF_TRY(copy_part(copier, command));
        if (!copier->current) WF_TRY(lay_over_root(copier, command));
    }
    wf_copier_finish(copier);
    wf_spawn_row *root = copier->group.rows;
    bool doomed = false;
    if (copier->borrowed && (!wf_spawn_row_settle(w, root) ||
                             !wf_spawn_row_check_targets(w, root, root->count - copier->borrowed, &doomed)))
        return wf_no_memory(&w->env, copier->call);
    WF_TRY(wf_copier_spawn(copier));
    wf_prefab_cache_learn(w->store, &version->cache, command, root);
    command->entity = root->entity;
    if (!root->count) command->count = 0;
    /* A root that an observer has despawned was not placed, and goes at the turn of that despawn. */
    return doomed && root->archetype ? wf_teardown(w, copier->call, root->entity) : WEFT_OK;
}

/* The command has an ID if it was staged. */
static weft_result apply_prefab(weft_world *w, wf_command *command) {
    if (weft_is_despawning(w, command->entity)) return WEFT_OK;
    wf_prefab_cache *cache = &((wf_prefab_version *)command->source)->cache;
    if (wf_prefab_cache_serves(w, cache, command)) return wf_prefab_cache_spawn(w, cache, command);
    wf_copier copier = {w, w->env.scratch, command->op->call, number_of_part, command->source, .keeps_outsiders = true};
    weft_result result = copy_parts(&copier, command);
    wf_copier_drop(&copier);
    wf_copier_free(&copier);
    return result;
}

const wf_op wf_op_spawn_prefab = {"weft_spawn_prefab",
                                  WF_NEW_ENTITY,
                                  WF_VALUES,
                                  .apply_now = apply_prefab,
                                  .apply_at_turn = apply_prefab,
                                  .stage = wf_spawn_stage,
                                  .unstage = wf_spawn_unstage,
                                  .cancel = wf_spawn_call_off};

static weft_result submit_prefab(weft_world *w, const weft_prefab *prefab, const weft_value *values, size_t count,
                                 weft_entity *root) {
    const wf_op *op = &wf_op_spawn_prefab;
    WF_TRY(wf_require(w, op->call, WF_FORBID_FROZEN));
    WF_TRY(wf_prefab_check(w, op->call, prefab));
    if (count && !values) return wf_null(&w->env, op->call, "the list of values");
    wf_command *command = wf_command_new(w, op, WEFT_NONE, NULL);
    if (!command) return WEFT_ERROR_MEMORY;
    command->source = prefab->version;
    weft_result result = wf_spawn_accept(w, command, values, count);
    if (result) {
        wf_command_release(w, command, true);
        return result;
    }
    command->on = w->mutations->spawn_tag != NULL;
    if (command->on) command->values[command->count++] = (weft_value){&w->mutations->spawn_tag->handle, command};
    WF_TRY(wf_submit(w, command));
    *root = command->entity;
    return WEFT_OK;
}

weft_entity weft_spawn_prefab_raw(weft_world *w, const weft_prefab *prefab, const weft_value *values, size_t count) {
    weft_entity root = WEFT_NONE;
    submit_prefab(w, prefab, values, count, &root);
    return root;
}
