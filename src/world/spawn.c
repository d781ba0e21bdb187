/* Spawning: plan every birth, announce it, then place them all. */
#include "world/spawn.h"

#include "world/despawn.h"
#include "world/watch.h"

#define EACH_BIRTH(birth, group) \
    for (wf_birth *birth = (group)->births; birth != (group)->births + (group)->count; birth++) /* NOLINT */

static wf_type *type_at(const wf_birth *birth, uint32_t index) { return wf_type_of(birth->values[index].type); }

static weft_entity target_at(const wf_birth *birth, uint32_t index) {
    return wf_is_relationship(type_at(birth, index)) ? wf_target_of(birth->values[index].data) : WEFT_NONE;
}

static bool is_superseded(const wf_group *group, const wf_birth *birth, uint32_t index) {
    const wf_type *type = type_at(birth, index);
    for (uint32_t later = index + 1; !group->exact && later < birth->count; later++)
        if (type_at(birth, later) == type &&
            (type->info.exclusive || target_at(birth, later) == target_at(birth, index)))
            return true;
    return false;
}

/* Whether a value is an edge whose target died while the spawn was staged. */
static bool has_lapsed(const weft_world *w, const wf_group *group, const wf_birth *birth, uint32_t index) {
    return !group->exact && target_at(birth, index) && !wf_index_in_use(&w->store, target_at(birth, index));
}

static bool is_kept(const weft_world *w, const wf_group *group, const wf_birth *birth, uint32_t index) {
    return !is_superseded(group, birth, index) && !has_lapsed(w, group, birth, index);
}

static const char *key_of(const wf_birth *birth) {
    for (uint32_t i = birth->count; i-- > 0;)
        if (type_at(birth, i)->is_key) return wf_key_text(birth->values[i].data);
    return NULL;
}

static weft_result find_birthplace(weft_world *w, const char *call, const wf_group *group, wf_birth *birth) {
    wf_signature signature;
    wf_signature_clear(&signature);
    for (uint32_t i = 0; i < birth->count; i++) {
        wf_type *type = type_at(birth, i);
        if (is_kept(w, group, birth, i))
            wf_signature_insert(&signature, type, wf_is_dense(type) ? target_at(birth, i) : WEFT_NONE);
        for (uint32_t j = 0; !group->exact && j < type->needs.count; j++)
            wf_signature_insert(&signature, type->needs.items[j], WEFT_NONE);
    }
    return wf_world_archetype(w, call, birth->entity, &signature, &birth->archetype);
}

static weft_result plan_birth(weft_world *w, const char *call, const wf_group *group, wf_birth *birth) {
    WF_TRY(wf_key_reserve(w, call, key_of(birth), birth->entity));
    WF_TRY(find_birthplace(w, call, group, birth));
    birth->supplied = (wf_column_set){{0}};
    for (uint32_t i = 0; i < birth->count; i++) {
        if (!is_kept(w, group, birth, i)) continue;
        if (!group->exact && target_at(birth, i) && wf_is_linked(&w->store.links, wf_slot(birth->entity)))
            WF_TRY(wf_check_cycle(w, call, type_at(birth, i), birth->entity, target_at(birth, i)));
        wf_column_set_add(&birth->supplied, birth->archetype,
                          wf_column_of_edge(birth->archetype, type_at(birth, i), target_at(birth, i)));
    }
    WF_TRY(wf_rows_prepare(&w->store, call, birth->archetype, 1, &birth->supplied));
    wf_key_add(w, key_of(birth), birth->entity);
    return WEFT_OK;
}

static void unplan(weft_world *w, const wf_group *group, uint32_t planned) {
    while (planned-- > 0) {
        wf_birth *birth = &group->births[planned];
        if (!birth->archetype) continue;
        wf_key_remove(w, key_of(birth), birth->entity);
        wf_rows_unprepare(&w->store, birth->archetype, 1, &birth->supplied);
    }
}

static bool reserve_group_edges(wf_store *store, const wf_group *group) {
    uint32_t edges = 0, slots = store->head.slot_count;
    EACH_BIRTH(birth, group) {
        slots = WF_MAX(slots, wf_slot(birth->entity) + 1);
        for (uint32_t i = 0; i < birth->count; i++) edges += wf_is_relationship(type_at(birth, i));
    }
    EACH_BIRTH(birth, group)
        for (uint32_t i = 0; edges && i < birth->count; i++)
            if (wf_is_relationship(type_at(birth, i)) &&
                !wf_edges_reserve(store, type_at(birth, i), edges, edges, slots - store->head.slot_count))
                return false;
    return true;
}

/* A birth that has been despawned gets no archetype, and is never placed. */
static weft_result plan(weft_world *w, const char *call, const wf_group *group) {
    if (!reserve_group_edges(&w->store, group)) return wf_no_memory(&w->store.env, call);
    for (uint32_t i = 0; i < group->count; i++) {
        wf_birth *birth = &group->births[i];
        birth->archetype = NULL;
        weft_result result = weft_is_despawning(w, birth->entity) ? WEFT_OK : plan_birth(w, call, group, birth);
        if (!result) continue;
        unplan(w, group, i);
        return result;
    }
    return WEFT_OK;
}

static void announce_spawn(weft_world *w, weft_entity e) {
    weft_on_spawn event = {e};
    if (w->observers.spawns) wf_note(w, wf_dispatch(w, WEFT_WORLD, WEFT_TYPE(weft_on_spawn), &event));
}

static weft_result claim_ids(weft_world *w, const char *call, const wf_group *group) {
    EACH_BIRTH(birth, group) {
        /* Until the birth is placed, `row` tells whether it has yet to be announced. */
        birth->row = !wf_index_in_use(&w->store, birth->entity);
        if (birth->row) wf_index_claim(&w->store, birth->entity);
    }
    if (!group->announces || !w->observers.spawns) return WEFT_OK;
    EACH_BIRTH(birth, group)
        if (birth->row) announce_spawn(w, birth->entity);
    bool cancelled = false;
    EACH_BIRTH(birth, group) cancelled |= birth->archetype && wf_is_despawning(w, birth->entity);
    if (!cancelled) return WEFT_OK;
    unplan(w, group, group->count);
    weft_result result = plan(w, call, group);
    EACH_BIRTH(birth, group)
        if (result) wf_abandon(w, birth->entity);
    return result;
}

static void place_row(weft_world *w, const wf_group *group, wf_birth *birth) {
    weft_archetype *archetype = birth->archetype;
    birth->row = archetype->count;
    wf_entities(archetype)[birth->row] = birth->entity;
    for (uint32_t i = 0; i < birth->count; i++) {
        const wf_type *type = type_at(birth, i);
        if (!is_kept(w, group, birth, i) || wf_is_relationship(type)) continue;
        const weft_column_ *column = wf_column_of(archetype, type);
        wf_copy(wf_cell(column, birth->row), birth->values[i].data, column->size);
        if (birth->enabled && column->bits) weft_put_bit_(column->bits, birth->row, birth->enabled[i]);
    }
    wf_rows_append(&w->store, archetype, 1);
}

static void place_edge(weft_world *w, const wf_birth *birth, uint32_t index) {
    const wf_type *type = type_at(birth, index);
    bool fresh = wf_is_dense(type) || !wf_link_first(&w->store, type, birth->entity);
    wf_edge_put(&w->store, birth->archetype, birth->row, type, birth->values[index].data, fresh);
}

static void place(weft_world *w, const wf_group *group) {
    EACH_BIRTH(birth, group)
        if (birth->archetype) place_row(w, group, birth);
    for (uint32_t i = 0; group->edges && i < group->edge_count; i++)
        place_edge(w, &group->births[group->edges[i].birth], group->edges[i].value);
    EACH_BIRTH(birth, group) {
        for (uint32_t i = 0; !group->edges && birth->archetype && i < birth->count; i++)
            if (wf_is_relationship(type_at(birth, i)) && is_kept(w, group, birth, i)) place_edge(w, birth, i);
        for (uint32_t i = 0; birth->archetype && i < birth->count; i++)
            if (!is_kept(w, group, birth, i))
                wf_values_drop(&w->store.env, type_at(birth, i), (void *)(uintptr_t)birth->values[i].data, 1);
        if (birth->archetype) birth->count = 0;
    }
}

static void tell_group(weft_world *w, const wf_group *group) {
    uint64_t newest = w->store.query_serial;
    EACH_BIRTH(birth, group)
        if (birth->archetype) wf_tell_filled(w, birth->archetype, birth->row);
    for (uint32_t i = 0, run; i < group->count; i += run) {
        const wf_birth *birth = &group->births[i];
        for (run = 1; i + run < group->count && birth[run].archetype == birth->archetype;) run++;
        if (birth->archetype) wf_tell_added(w, NULL, birth->archetype, birth->row, run, newest);
    }
}

weft_result wf_spawn_group(weft_world *w, const char *call, wf_group *group) {
    if (!group->count) return WEFT_OK;
    WF_TRY(plan(w, call, group));
    WF_TRY(claim_ids(w, call, group));
    place(w, group);
    tell_group(w, group);
    return WEFT_OK;
}

/* Finds the ID for a command that spawns one entity, without taking it. */
static weft_result find_id(weft_world *w, wf_command *command) {
    const char *call = wf_op_name(command->op);
    if (command->op == WF_OP_SPAWN_AT) return wf_index_reserve_id(&w->store, call, command->entity);
    WF_TRY(wf_index_reserve(&w->store, call, 1));
    command->entity = wf_index_peek(&w->store, 0);
    return WEFT_OK;
}

weft_result wf_spawn_stage(weft_world *w, wf_command *command) {
    if (!w->detached) {
        WF_TRY(find_id(w, command));
        wf_index_claim(&w->store, command->entity);
    } else if (command->op != WF_OP_SPAWN_AT) {
        WF_TRY(wf_provisional_take(w, wf_op_name(command->op), 1, &command->entity));
    }
    wf_log_append(w, command);
    if (!w->detached) announce_spawn(w, command->entity);
    return WEFT_OK;
}

weft_result wf_spawn_apply(weft_world *w, wf_command *command, bool staged) {
    const char *call = wf_op_name(command->op);
    if (!staged) WF_TRY(find_id(w, command));
    if (staged && wf_is_despawning(w, command->entity)) return WEFT_OK;
    if (staged && wf_recipe_place(w, command->entity, command->values, command->count)) {
        command->count = 0;
        return WEFT_OK;
    }
    wf_birth birth = {.entity = command->entity, .values = command->values, .count = command->count};
    wf_group group = {.births = &birth, .count = 1, .announces = true};
    bool lapsed = false, doomed = false;
    for (uint32_t i = 0; i < birth.count; i++) {
        if (!has_lapsed(w, &group, &birth, i)) continue;
        lapsed = true;
        doomed |= type_at(&birth, i)->info.cascade_delete && !is_superseded(&group, &birth, i);
    }
    WF_TRY(wf_spawn_group(w, call, &group));
    if (birth.archetype && !lapsed) wf_recipe_learn(w, command->values, command->count, birth.archetype);
    command->count = birth.count;
    return doomed ? wf_teardown(w, call, birth.entity) : WEFT_OK;
}

static weft_result accept_values(weft_world *w, wf_command *command, const weft_value *values, size_t count) {
    const char *call = wf_op_name(command->op);
    command->values = count < UINT32_MAX ? wf_log_take(w, wf_bytes(count + 1, sizeof *values), sizeof(void *)) : NULL;
    if (!command->values) return wf_no_memory(&w->store.env, call);
    for (size_t i = 0; i < count; i++) {
        wf_type *type;
        void *value;
        WF_TRY(wf_resolve(w, call, values[i].type, WF_ON_ENTITIES, &type));
        WF_TRY(wf_command_accept(w, command->op, type, values[i].data, &value));
        command->values[command->count++] = (weft_value){&type->handle, value};
    }
    if (w->spawn_tag) command->values[command->count++] = (weft_value){&w->spawn_tag->handle, command};
    return WEFT_OK;
}

weft_result wf_spawn(weft_world *w, wf_op op, weft_entity *e, const weft_value *values, size_t count) {
    WF_TRY(wf_require(w, wf_op_name(op), WF_NOT_FROZEN));
    if (count && !values) return wf_null(&w->store.env, wf_op_name(op), "the list of values");
    wf_command *command = wf_command_new(w, op, *e, NULL);
    if (!command) return WEFT_ERROR_MEMORY;
    weft_result result = accept_values(w, command, values, count);
    if (result) {
        wf_command_release(w, command, true);
        return result;
    }
    WF_TRY(wf_submit(w, command));
    *e = command->entity;
    return WEFT_OK;
}

weft_entity weft_spawn_empty(weft_world *w) { return weft_spawn_raw(w, NULL, 0); }

weft_result weft_spawn_at_raw(weft_world *w, weft_entity e, const weft_value *values, size_t count) {
    return wf_spawn(w, WF_OP_SPAWN_AT, &e, values, count);
}
