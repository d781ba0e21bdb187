/* Which IDs a spawn-at may choose, and the placeholders that it makes for targets that are yet to be spawned. */
#include "game.h"

bool is_unfilled(const entity *e) {
    return !e->filling && (e->life == ALIVE ? (e->has & ONLY(PLACEHOLDER)) != 0 : e->stands_in);
}

/* A slot that was given up during this round may or may not be free yet. */
static bool is_free(const entity *e, bool was_refused) {
    return e->life == FREE && !(was_refused && e->freed_in == ref.round);
}

outcomes refusals_of_chosen_id(const call *c, weft_entity id) {
    if (slot_of(id) > ref.max_entities) return OUTCOME(WEFT_ERROR_LIMIT);
    const entity *e = &now.slots[slot_of(id)];
    bool was_refused = c->result == WEFT_ERROR_CONFLICT;
    bool is_available = e->life == FREE ? is_free(e, was_refused) : e->id == id && is_unfilled(e) && !e->despawning;
    return is_available ? 0 : OUTCOME(WEFT_ERROR_CONFLICT);
}

void take_chosen_id(weft_entity id) {
    if (find(id) || is_going(id, ref.callbacks))
        now.slots[slot_of(id)].filling = true;
    else
        reserve_chosen(id);
}

bool may_stand_in(const call *c, const value *v) {
    if (c->kind != CALL_SPAWN_AT || slot_of(v->target) > ref.max_entities) return false;
    if (v->target == c->subject && roles[v->type].cascade_delete) return false;
    return is_free(&now.slots[slot_of(v->target)], ref.callbacks && c->result == WEFT_ERROR_DEAD_ENTITY);
}

/* The target of a value if it needs a placeholder, or else WEFT_NONE. */
static weft_entity missing_target(const call *c, int index) {
    weft_entity target = c->values[index].target;
    bool exists = target == c->subject || find(target) || c->values[index].target_was_open;
    return exists || is_overridden(c, index) ? WEFT_NONE : target;
}

static bool share_a_slot(weft_entity a, weft_entity b) { return a != b && slot_of(a) == slot_of(b); }

outcomes refusals_of_placeholders(const call *c) {
    for (int i = 0; i < c->value_count; i++) {
        bool conflicts = share_a_slot(missing_target(c, i), c->subject);
        for (int j = 0; j < i; j++) conflicts |= share_a_slot(missing_target(c, i), missing_target(c, j));
        if (conflicts) return OUTCOME(WEFT_ERROR_CONFLICT);
    }
    return 0;
}

void reserve_placeholders(call *c) {
    for (int i = 0; c->kind == CALL_SPAWN_AT && i < c->value_count; i++) {
        weft_entity id = missing_target(c, i);
        if (!id) continue;
        reserve_chosen(id)->stands_in = true;
        c->placeholders[c->placeholder_count++] = id;
    }
}
