/* Which entities a clone copies, and which copy is whose. */
#include "game.h"

static bool is_cloned(const call *c, const entity *e) {
    return c->on ? is_under(e->id, CHILD_OF, c->subject) : e->id == c->subject;
}

outcomes refusals_of_clone(const call *c) {
    if (!find_alive(c->subject)) return OUTCOME(WEFT_ERROR_DEAD_ENTITY);
    outcomes refusals = 0;
    uint32_t further_slots = 0;
    EACH_ALIVE(e) {
        if (!is_cloned(c, e)) continue;
        if (e->has & UNIQUES & ~LOCAL) refusals |= CANNOT_DUPLICATE;
        further_slots += e->id != c->subject || !is_staging();
    }
    return refusals | (now.used + further_slots > ref.max_entities ? OUTCOME(WEFT_ERROR_LIMIT) : 0);
}

/* Only Weft knows the copies' IDs. Their parent lists them in the order of the originals. */
static void pair_up(pairing *p, weft_entity original, weft_entity copy, bool with_children) {
    pair(p, original, copy);
    if (!with_children) return;
    id_list originals = sources_of(original, CHILD_OF), copies = sources_of(copy, CHILD_OF);
    REQUIRE(originals.count == copies.count, ID " has the wrong number of children", ID_PARTS(copy));
    for (size_t i = 0; i < copies.count; i++) {
        REQUIRE(find_alive(originals.items[i]), ID " has a dead child", ID_PARTS(original));
        reserve(copies.items[i]);
        tell_world((notice){NOTICE_SPAWNED, 0, copies.items[i], 0}, expect);
        pair_up(p, originals.items[i], copies.items[i], true);
    }
    free(originals.items);
    free(copies.items);
}

void place_clone(const call *c, uint64_t linked) {
    if (find(c->made)->despawning) return;
    pairing p = {0};
    pair_up(&p, c->subject, c->made, c->on);
    for (size_t i = 0; i < p.copies.count; i++) {
        change before = begin_change(find(p.copies.items[i]));
        copy_entity(&p, before.entity, find(p.originals.items[i]), linked);
        add_state_tag(c, before.entity);
        end_change(&before, true);
    }
    free_pairing(&p);
}
