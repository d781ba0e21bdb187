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

outcomes refusals_at_turn(const call *c) {
    const entity *e = find_alive(c->subject);
    const value *v = &c->values[0];
    switch (c->kind) {
    case CALL_SPAWN:
    case CALL_SPAWN_AT:
    case CALL_SPAWN_BUNDLE: return has_key_conflict(c, NULL) ? OUTCOME(WEFT_ERROR_CONFLICT) : 0;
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

void call_off(entity *e) {
    if (e->despawning) return;
    announce_despawn(e, true);
    release(e);
}

/* An edge whose target has died by its turn acts as if it was linked just before. */
static void put_or_lose(entity *e, const value *v, uint64_t linked) {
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

static void fill_row(const call *c, entity *e) {
    if (!c->filled) return;
    expect((notice){NOTICE_FILLED, 0, e->id, digest_of(e)});
    write_number(e, first_type(c->filled), filled_number(c->salt, e->id));
}

static void change_matches(const call *c) {
    uint64_t linked = ++ref.time;
    EACH_ALIVE(e) {
        if (c->kind == CALL_BATCH_SET_ENABLED && matches_structure(&c->filter, e))
            touch_column(e->has, c->values[0].type);
        if (!matches(&c->filter, e)) continue;
        change_entity(c, e, linked);
        fill_row(c, e);
    }
}

void add_state_tag(const call *c, entity *e) {
    if (c->state_tag) add_component(e, first_type(c->state_tag));
}

bool is_overridden(const call *c, int index) {
    const value *v = &c->values[index];
    for (int later = index + 1; later < c->value_count; later++)
        if (c->values[later].type == v->type && roles[v->type].exclusive) return true;
    return false;
}

static void place(const call *c, weft_entity id, uint64_t linked) {
    entity *e = find(id);
    if (e->despawning) return;
    change before = begin_change(e);
    e->life = ALIVE;
    for (int i = 0; i < c->value_count; i++)
        if (!is_overridden(c, i)) put_or_lose(e, &c->values[i], linked);
    add_state_tag(c, e);
    fill_row(c, e);
    end_change(&before, true);
}

void take_turn(const call *c) {
    size_t mark = due_mark();
    uint64_t linked = ++ref.time;
    for (int i = 0; i < c->placeholder_count; i++) place_placeholder(c->placeholders[i]);
    if (c->kind == CALL_BATCH_SPAWN || c->kind == CALL_BATCH_SPAWN_AT) {
        for (uint32_t i = 0; i < c->count; i++) place(c, trace.ids.items[c->first_id + i], linked);
    } else if (c->kind == CALL_CLONE) {
        place_clone(c, linked);
    } else if (is_spawn_kind(c->kind)) {
        place(c, c->made, linked);
    } else if (is_query_batch_kind(c->kind)) {
        change_matches(c);
    } else if (find_alive(c->subject)) {
        change_entity(c, find(c->subject), linked);
    } else if (c->kind == CALL_DESPAWN && find(c->subject)) {
        doom(find(c->subject));
    }
    settle(mark);
    if (any_doomed) tear_down();
}
