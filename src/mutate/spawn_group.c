/* Spawning a group: plan every row, announce it, then place them all. */
#include "mutate/spawn_group.h"

#include "mutate/despawn.h"
#include "mutate/placeholder.h"
#include "notify/watch.h"

#define EACH_SPAWN_ROW(row, group) \
    for (wf_spawn_row *row = (group)->rows; row != (group)->rows + (group)->count; row++) /* NOLINT */

static weft_result find_archetype(weft_world *w, wf_plan *plan, const wf_group *group, wf_spawn_row *row) {
    wf_signature signature;
    wf_signature_clear(&signature);
    for (uint32_t i = 0; i < row->count; i++) {
        const wf_type *type = wf_spawn_row_type(row, i);
        if (!group->exact) wf_signature_insert_needs(&signature, type);
        if (!wf_spawn_row_keeps(row, i)) continue;
        WF_TRY(wf_value_admit(w->store, plan, type, row->entity, row->values[i].data));
        wf_signature_insert(&signature, type, wf_is_dense(type) ? wf_spawn_row_target(row, i) : WEFT_NONE);
    }
    plan->slots = WF_MAX(plan->slots, wf_slot(row->entity) + 1);
    return wf_archetype_for(w, plan->call, row->entity, &signature, &row->archetype);
}

static weft_result prepare_row(weft_world *w, const wf_plan *plan, wf_spawn_row *row) {
    if (!row->archetype) return WEFT_OK;
    row->supplied = (wf_column_set){{0}};
    for (uint32_t i = 0; i < row->count; i++) {
        if (!wf_spawn_row_keeps(row, i)) continue;
        const wf_type *type = wf_spawn_row_type(row, i);
        if (!wf_values_make_room(w->store, plan, type)) return wf_no_memory(&w->env, plan->call);
        if (type->traits & WF_SPARSE) continue;
        wf_column_set_add(&row->supplied, row->archetype,
                          wf_column_of_edge(row->archetype, type, wf_spawn_row_target(row, i)));
    }
    return wf_rows_prepare(w->store, plan->call, row->archetype, 1, &row->supplied);
}

static void unprepare_rows(weft_world *w, const wf_group *group, uint32_t count) {
    while (count-- > 0) {
        const wf_spawn_row *row = &group->rows[count];
        if (row->archetype) wf_rows_unprepare(w->store, row->archetype, 1, &row->supplied);
    }
}

/* A row whose entity has been despawned gets no archetype, and is never placed. */
static weft_result plan_group(weft_world *w, const char *call, const wf_group *group) {
    if (!wf_taken_ids_reserve(w, group->count)) return wf_no_memory(&w->env, call);
    wf_map unique = {0};
    wf_plan plan = {.call = call, .slots = w->head.slot_count, .unique = group->count > 1 ? &unique : NULL};
    weft_result result = WEFT_OK;
    EACH_SPAWN_ROW(row, group) {
        row->archetype = NULL;
        if (!result && !weft_is_despawning(w, row->entity)) result = find_archetype(w, &plan, group, row);
    }
    if (unique.capacity) wf_map_free(w->env.scratch, &unique);
    WF_TRY(result);
    for (uint32_t i = 0; i < group->count; i++) {
        result = prepare_row(w, &plan, &group->rows[i]);
        if (!result) continue;
        unprepare_rows(w, group, i);
        return result;
    }
    return WEFT_OK;
}

void wf_spawn_announce(weft_world *w, weft_entity e) {
    if (w->observers->spawns) wf_dispatch_surely(w, WEFT_WORLD, WEFT_TYPE(weft_on_spawn), &(weft_on_spawn){e});
}

/* An observer may despawn what it hears of, and then the group is planned again without that. */
static weft_result announce_group(weft_world *w, const char *call, const wf_group *group) {
    EACH_SPAWN_ROW(row, group)
        if (row->announces) wf_spawn_announce(w, row->entity);
    bool cancelled = false;
    EACH_SPAWN_ROW(row, group) cancelled |= row->archetype && wf_is_despawning(w, row->entity);
    if (!cancelled) return WEFT_OK;
    unprepare_rows(w, group, group->count);
    weft_result result = plan_group(w, call, group);
    if (!result) return WEFT_OK;
    EACH_SPAWN_ROW(row, group) {
        if (row->announces)
            wf_spawn_cancel(w, row->entity);
        else if (!row->staged)
            wf_abandon(w, row->entity);
    }
    return result;
}

static void place_value(weft_world *w, const wf_spawn_row *row, uint32_t index) {
    const wf_type *type = wf_spawn_row_type(row, index);
    wf_rows_write(w->store, row->archetype, row->index, 1, type, row->values[index].data, type->value_size, true);
    if (row->enabled && type->traits & WF_HAS_BITS)
        weft_put_bit_(wf_column_of(row->archetype, type)->bits, row->index, row->enabled[index]);
}

/* Edges wait until every row is there, since they may lead to any. */
static void place_row(weft_world *w, wf_spawn_row *row) {
    row->index = row->archetype->count;
    wf_entities(row->archetype)[row->index] = row->entity;
    wf_rows_insert(w->store, row->archetype, 1);
    for (uint32_t i = 0; i < row->count; i++)
        if (wf_spawn_row_keeps(row, i) && !wf_is_relationship(wf_spawn_row_type(row, i))) place_value(w, row, i);
}

static void finish_row(weft_world *w, const wf_group *group, wf_spawn_row *row) {
    for (uint32_t i = 0; i < row->count; i++)
        if (!group->edges && wf_spawn_row_keeps(row, i) && wf_is_relationship(wf_spawn_row_type(row, i)))
            place_value(w, row, i);
    for (uint32_t i = 0; i < row->count; i++)
        if (!wf_spawn_row_keeps(row, i))
            wf_values_drop(&w->env, wf_spawn_row_type(row, i), (void *)(uintptr_t)row->values[i].data, 1);
    row->count = 0;
}

static void place_group(weft_world *w, const wf_group *group) {
    EACH_SPAWN_ROW(row, group)
        if (row->archetype && w->mutations->placeholder_stages.count) wf_placeholder_vacate(w, row->entity);
    EACH_SPAWN_ROW(row, group)
        if (row->archetype) place_row(w, row);
    for (uint32_t i = 0; i < group->edge_count; i++)
        place_value(w, &group->rows[group->edges[i].row], group->edges[i].value);
    EACH_SPAWN_ROW(row, group)
        if (row->archetype) finish_row(w, group, row);
}

static void tell_group(weft_world *w, const wf_group *group) {
    uint64_t newest = w->queries->serial;
    EACH_SPAWN_ROW(row, group)
        if (row->archetype) wf_tell_filled(w, row->archetype, row->index);
    for (uint32_t i = 0, run; i < group->count; i += run) {
        const wf_spawn_row *row = &group->rows[i];
        run = 1;
        while (i + run < group->count && row[run].archetype == row->archetype) run++;
        if (row->archetype) wf_tell_added(w, NULL, row->archetype, row->index, run, newest);
    }
}

weft_result wf_spawn_group(weft_world *w, const char *call, wf_group *group) {
    if (!group->count) return WEFT_OK;
    WF_TRY(plan_group(w, call, group));
    w->midway = true;
    EACH_SPAWN_ROW(row, group) {
        if (row->stands_in)
            wf_placeholder_take(w, row->entity);
        else if (!row->staged)
            wf_chosen_take(w, row->entity);
    }
    if (w->observers->spawns) WF_TRY(announce_group(w, call, group));
    place_group(w, group);
    tell_group(w, group);
    return WEFT_OK;
}
