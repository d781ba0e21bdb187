/* The placeholders that a spawn-at makes for targets that are yet to be spawned. */
#include "game.h"

bool is_unfilled(const entity *e) { return e->life == ALIVE ? e->has & ONLY(PLACEHOLDER) : e->stands_in; }

bool may_stand_in(const call *c, const value *v) {
    if (c->kind != CALL_SPAWN_AT || slot_of(v->target) > ref.max_entities) return false;
    if (v->target == c->subject && roles[v->type].cascade_delete) return false;
    return now.slots[slot_of(v->target)].life == FREE;
}

/* The target of a value if it needs a placeholder, or else WEFT_NONE. */
static weft_entity missing_target(const call *c, int index) {
    weft_entity target = c->values[index].target;
    return is_overridden(c, index) || target == c->subject || find(target) ? WEFT_NONE : target;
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

void place_placeholder(weft_entity id) {
    entity *e = find(id);
    if (e->despawning) return;
    change before = begin_change(e);
    e->life = ALIVE;
    add_component(e, PLACEHOLDER);
    end_change(&before, true);
}
