/* Placing what a spawn makes: new entities, the placeholders that they need, and placeholders that are filled in. */
#include "game.h"

static bool is_batch(const call *c) { return c->kind == CALL_BATCH_SPAWN || c->kind == CALL_BATCH_SPAWN_AT; }

uint32_t spawn_count(const call *c) { return is_batch(c) ? c->count : is_spawn_kind(c->kind); }

weft_entity spawn_id(const call *c, uint32_t index) {
    if (is_batch(c)) return trace.ids.items[c->first_id + index];
    return c->kind == CALL_SPAWN_AT ? c->subject : c->made;
}

bool is_overridden(const call *c, int index) {
    const value *v = &c->values[index];
    for (const value *later = v + 1; later < c->values + c->value_count; later++)
        if (later->type == v->type && (roles[v->type].exclusive || (v->target && later->target == v->target)))
            return true;
    return false;
}

value spawned_value(const call *c, int index) {
    value v = c->values[index];
    if (!is_buffer(v.type)) return v;
    for (const value *other = c->values; other < c->values + c->value_count; other++)
        if (other->type == v.type && other->given)
            v.own_elements = spliced(v.own_elements, list_of(v.own_elements).count, 0, element_of(other, 0), 1);
    return v;
}

void add_state_tag(const call *c, entity *e) {
    if (c->state_tag) add_component(e, first_type(c->state_tag));
}

static void begin_placing(weft_entity id) {
    entity *e = find(id);
    if (!e || e->despawning) return;
    e->placing = true;
    expect_removal(e);
}

/* The change's entity is NULL if the spawn was called off. */
static change bring_to_life(weft_entity id) {
    entity *e = find(id);
    if (!e || !e->placing) return (change){0};
    if (e->life == ALIVE) {
        strip(e);
        e->filling = false;
    }
    e->life = ALIVE;
    e->placing = false;
    return (change){.entity = e};
}

static void place_placeholder(weft_entity id) {
    change before = bring_to_life(id);
    if (!before.entity) return;
    add_component(before.entity, PLACEHOLDER);
    end_change(&before, true);
}

static void place(const call *c, weft_entity id, uint64_t linked) {
    change before = bring_to_life(id);
    if (!before.entity) return;
    for (int i = 0; i < c->value_count; i++) {
        value v = spawned_value(c, i);
        if (!is_overridden(c, i)) put_or_lose(before.entity, &v, linked);
    }
    add_state_tag(c, before.entity);
    fill_row(c, before.entity);
    end_change(&before, true);
}

/* Queries lose a placeholder that is filled in, while it can still be read, and then gain the entity. */
void place_spawns(const call *c, uint64_t linked) {
    size_t mark = due_mark();
    for (int i = 0; i < c->placeholder_count; i++) begin_placing(c->placeholders[i]);
    for (uint32_t i = 0; i < spawn_count(c); i++) begin_placing(spawn_id(c, i));
    settle(mark);
    for (int i = 0; i < c->placeholder_count; i++) place_placeholder(c->placeholders[i]);
    for (uint32_t i = 0; i < spawn_count(c); i++) place(c, spawn_id(c, i), linked);
}

/* A placeholder stays, and may be filled in again. */
void call_off(entity *e) {
    if (e->despawning) return;
    if (e->life == ALIVE) {
        e->filling = false;
        tell_world((notice){NOTICE_DESPAWNED, 1, e->id, digest_of(e)}, hear);
        return;
    }
    announce_despawn(e, true);
    release(e);
}
