/* What a call that changes entities does when its turn comes, which with no scope open is at once. */
#include "game.h"

static bool has_key_conflict(const call *c, const entity *subject) {
    const entity *holder = NULL;
    for (int i = 0; i < c->value_count; i++)
        if (c->values[i].type == KEY) holder = find_key(stored_number(&c->values[i]));
    return holder && holder != subject;
}

static bool forms_cycle(const entity *e, const value *v) {
    return roles[v->type].cascade_delete && is_under(v->target, v->type, e->id);
}

static outcomes refusals_of_spawn_at(const call *c) {
    const entity *placeholder = find_alive(c->subject);
    if (c->fills && !placeholder) return OUTCOME(WEFT_ERROR_DEAD_ENTITY);
    bool conflicts = has_key_conflict(c, placeholder);
    for (int i = 0; placeholder && i < c->value_count; i++)
        conflicts |= !is_overridden(c, i) && forms_cycle(placeholder, &c->values[i]);
    return conflicts ? OUTCOME(WEFT_ERROR_CONFLICT) : 0;
}

outcomes refusals_at_turn(const call *c) {
    const entity *e = find_alive(c->subject);
    const value *v = &c->values[0];
    switch (c->kind) {
    case CALL_SPAWN:
    case CALL_SPAWN_BUNDLE: return has_key_conflict(c, NULL) ? OUTCOME(WEFT_ERROR_CONFLICT) : 0;
    case CALL_SPAWN_PREFAB:
        return refusals_of_prefab(c) | (has_key_conflict(c, NULL) ? OUTCOME(WEFT_ERROR_CONFLICT) : 0);
    case CALL_SPAWN_AT: return refusals_of_spawn_at(c);
    case CALL_CLONE: return refusals_of_clone(c);
    case CALL_ADD: return e ? 0 : OUTCOME(WEFT_ERROR_DEAD_ENTITY);
    case CALL_SET:
        if (!e) return OUTCOME(WEFT_ERROR_DEAD_ENTITY);
        return has_key_conflict(c, e) || forms_cycle(e, v) ? OUTCOME(WEFT_ERROR_CONFLICT) : 0;
    case CALL_SET_ENABLED:
        if (!e) return OUTCOME(WEFT_ERROR_DEAD_ENTITY);
        return e->has & ONLY(v->type) ? 0 : OUTCOME(WEFT_ERROR_MISSING);
    case CALL_BATCH_SET:
        EACH_ALIVE(row) {
            if (matches(&c->filter, row) && forms_cycle(row, v)) return OUTCOME(WEFT_ERROR_CONFLICT);
        }
        return 0;
    default: return 0;
    }
}

static bool any_doomed;

static void doom(entity *e) { e->doomed = any_doomed = true; }

static bool hangs_from_doomed(const entity *e) {
    for (size_t i = 0; i < e->edges.count; i++) {
        const entity *target = find(e->edges.items[i].target);
        if (roles[e->edges.items[i].type].cascade_delete && target && target->doomed) return true;
    }
    return false;
}

static void spread_doom(void) {
    for (bool spread = true; spread;) {
        spread = false;
        EACH_ALIVE(e) {
            if (!e->doomed && hangs_from_doomed(e)) e->doomed = spread = true;
        }
    }
}

static void drop_dangling_edges(entity *e) {
    for (size_t i = e->edges.count; i-- > 0;) {
        edge dangling = e->edges.items[i];
        if (!dangling.target || find(dangling.target)) continue;
        change c = begin_change(e);
        remove_edge(e, dangling.type, dangling.target);
        end_change(&c, true);
    }
}

static void tear_down(void) {
    size_t mark = due_mark();
    any_doomed = false;
    spread_doom();
    for (entity *e = now.slots; e < now.slots + now.slot_count; e++) {
        if (e->life == FREE || !e->doomed) continue;
        /* Rows that shed edges one by one pass through archetypes that the reference knows nothing of. */
        if (e->edges.count) ref.all_touched = ++ref.time;
        if (!e->despawning) announce_despawn(e, false);
        change c = begin_change(e);
        release(e);
        end_change(&c, true);
    }
    EACH_ALIVE(e) {
        size_t before = e->edges.count;
        drop_dangling_edges(e);
        if (before > e->edges.count + 1) ref.all_touched = ++ref.time;
    }
    settle(mark);
}

/* An edge whose target has died by its turn acts as if it was linked just before. */
void put_or_lose(entity *e, const value *v, uint64_t linked) {
    bool target_died = v->target && !find(v->target);
    if (target_died && roles[v->type].cascade_delete) {
        doom(e);
        return;
    }
    put_value(e, v, linked);
    if (target_died) remove_edge(e, v->type, v->target);
}

static void change_entity(const call *c, entity *e, uint64_t linked) {
    const value *v = &c->values[0];
    change before = begin_change(e);
    switch (c->kind) {
    case CALL_SET:
    case CALL_BATCH_SET: put_or_lose(e, v, linked); break;
    case CALL_ADD:
    case CALL_BATCH_ADD:
    case CALL_BATCH_FILL: add_component(e, v->type); break;
    case CALL_REMOVE:
    case CALL_BATCH_REMOVE: remove_type(e, v->type); break;
    case CALL_REMOVE_EDGE: remove_edge(e, v->type, v->target); break;
    case CALL_SET_ENABLED:
    case CALL_BATCH_SET_ENABLED:
        if (e->has & ONLY(v->type)) flip(e, v->type, c->on);
        break;
    default: doom(e); break;
    }
    end_change(&before, !c->filled);
}

void fill_row(const call *c, entity *e) {
    if (!c->filled) return;
    expect((notice){NOTICE_FILLED, 0, e->id, digest_of(e)});
    write_row(e, first_type(c->filled), filled_number(c->salt, e->id));
}

/* A state takes hold of the entities that lack its effect, and lets go of only those that it holds. */
static bool concerns_holder(const call *c, entity *e) {
    type_set effect = ONLY(c->values[0].type), *held = &e->held[first_type(c->holder) - FIRST_STATE];
    if (c->kind == CALL_BATCH_ADD && !(e->has & effect)) *held |= effect;
    return (*held & effect) != 0;
}

static void change_matches(const call *c) {
    uint64_t linked = ++ref.time;
    /* Rows move as the state's own tags come and go. */
    if (c->holder) ref.all_touched = ref.time;
    id_list chosen = {0};
    EACH_ALIVE(e) {
        if (c->kind == CALL_BATCH_SET_ENABLED && matches_archetype(&c->filter, e))
            touch_column(e->has, c->values[0].type);
        if (matches(&c->filter, e) && (!c->holder || concerns_holder(c, e))) APPEND(chosen, e->id);
    }
    for (size_t i = 0; i < chosen.count; i++) {
        change_entity(c, find(chosen.items[i]), linked);
        fill_row(c, find(chosen.items[i]));
    }
    free(chosen.items);
}

/* A tree's despawn lists all that it made despawning. */
static void doom_despawned(const call *c) {
    for (uint32_t i = 0; i < (c->count ? c->count : 1); i++) {
        entity *e = find(c->count ? trace.ids.items[c->first_id + i] : c->subject);
        if (e) doom(e);
    }
}

void take_turn(const call *c) {
    size_t mark = due_mark();
    uint64_t linked = ++ref.time;
    if (c->kind == CALL_CLONE) {
        place_clone(c, linked);
    } else if (c->kind == CALL_SPAWN_PREFAB) {
        place_prefab(c);
    } else if (is_spawn_kind(c->kind) || c->kind == CALL_PLACEHOLDER) {
        place_spawns(c, linked);
    } else if (is_query_batch_kind(c->kind)) {
        change_matches(c);
    } else if (c->kind == CALL_DESPAWN) {
        doom_despawned(c);
    } else if (find_alive(c->subject)) {
        change_entity(c, find(c->subject), linked);
    }
    settle(mark);
    if (any_doomed) tear_down();
}
