/* Choosing the IDs of spawn-at calls: new ones, old ones, and those of placeholders. */
#include "game.h"

/* An ID that no entity has had. In a callback the reference lags, by a generation for each call at most. */
static weft_entity choose_new_id(uint32_t slot) {
    enum { GENERATIONS_A_CALL = 256 };
    weft_entity last = slot < now.slot_count && now.slots[slot].id ? now.slots[slot].id : slot;
    return last + (1 + pick(3) + GENERATIONS_A_CALL * (weft_entity)trace.calls.count) * WEFT_MAX_SLOTS;
}

/* Usually one that is free. */
static uint32_t choose_slot(void) {
    enum { NEARBY = 8 };
    return one_in(NEARBY) ? 1 + pick(ref.max_entities + 1) : 1 + pick(now.slot_count + NEARBY);
}

static bool looks_like_placeholder(const entity *e) {
    if (trace.depth) return weft_has(game.w, e->id, weft_placeholder);
    return e->life != FREE && (e->has & ONLY(PLACEHOLDER) || (e->life == RESERVED && e->stands_in));
}

static weft_entity choose_placeholder(void) {
    uint32_t start = pick(now.slot_count + 1);
    for (uint32_t i = 0; i < now.slot_count; i++) {
        const entity *e = &now.slots[(start + i) % now.slot_count];
        if (looks_like_placeholder(e)) return e->id;
    }
    return WEFT_NONE;
}

/* A callback brings no old ID back, since calls that were staged for its last holder may still wait. */
void choose_spawn_at(call *c) {
    enum { RARE = 8 };
    if (one_in(2)) c->subject = choose_placeholder();
    if (!c->subject && !trace.depth && one_in(RARE)) c->subject = choose_entity(WEFT_NONE);
    if (!c->subject) c->subject = choose_new_id(choose_slot());
    for (value *v = c->values; v < c->values + c->value_count; v++) {
        if (!v->target) continue;
        if (one_in(2) || (trace.depth && !is_open(v->target))) {
            v->target = choose_new_id(choose_slot());
            note_recent(v->target);
        }
        if (one_in(4 * RARE)) v->target = c->subject;
    }
}

static bool lists_slot(const call *c, uint32_t count, uint32_t slot) {
    for (uint32_t i = 0; i < count; i++)
        if (slot_of(spawn_id(c, i)) == slot) return true;
    return false;
}

void choose_batch_ids(call *c) {
    c->count = 1 + c->count % MAX_CHOSEN_IDS;
    c->first_id = trace.ids.count;
    uint32_t slot = choose_slot();
    for (uint32_t i = 0; i < c->count; i++) {
        weft_entity id = one_in(2) ? choose_placeholder() : WEFT_NONE;
        while (lists_slot(c, i, slot)) slot++;
        if (!id || lists_slot(c, i, slot_of(id))) id = choose_new_id(slot);
        APPEND(trace.ids, id);
        slot += pick(2);
    }
}
