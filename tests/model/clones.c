/* What a clone copies, and where the references inside the copy lead. */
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

/* The two lists run in step. */
typedef struct pairing {
    id_list originals, copies;
} pairing;

/* Only Weft knows the copies' IDs. Their parent lists them in the order of the originals. */
static void pair_up(pairing *p, weft_entity original, weft_entity copy, bool with_children) {
    APPEND(p->originals, original);
    APPEND(p->copies, copy);
    if (!with_children) return;
    id_list originals = sources_of(original, CHILD_OF), copies = sources_of(copy, CHILD_OF);
    REQUIRE(originals.count == copies.count, ID " has the wrong number of children", ID_PARTS(copy));
    for (size_t i = 0; i < copies.count; i++) {
        REQUIRE(find_alive(originals.items[i]), ID " has a dead child", ID_PARTS(original));
        reserve(copies.items[i]);
        if (ref.hears_spawns) expect((notice){NOTICE_SPAWNED, 0, copies.items[i], 0});
        pair_up(p, originals.items[i], copies.items[i], true);
    }
    free(originals.items);
    free(copies.items);
}

static weft_entity redirected(const pairing *p, weft_entity id) {
    for (size_t i = 0; i < p->originals.count; i++)
        if (p->originals.items[i] == id) return p->copies.items[i];
    return id;
}

static int64_t redirected_list(const pairing *p, int64_t number) {
    element_list list = list_of(number);
    LIST(element) copy = {0};
    for (uint32_t i = 0; i < list.count; i++)
        APPEND(copy, (element){list.items[i].number, redirected(p, list.items[i].aim)});
    number = keep_list((element_list){copy.items, list.count});
    free(copy.items);
    return number;
}

static void copy_entity(const pairing *p, entity *copy, const entity *original, uint64_t linked) {
    copy->life = ALIVE;
    copy->has = original->has & COMPONENTS & ~ONLY(KEY) & ~ONLY(PLACEHOLDER) & ~ONLY(LOCAL_UNIQUE);
    copy->on = original->on;
    memcpy(copy->held, original->held, sizeof copy->held);
    memcpy(copy->numbers, original->numbers, sizeof copy->numbers);
    EACH_TYPE(type, AIMS) copy->numbers[type] = (int64_t)redirected(p, (weft_entity)original->numbers[type]);
    if (copy->has & ONLY(CARGO)) copy->numbers[CARGO] = redirected_list(p, original->numbers[CARGO]);
    for (size_t i = 0; i < original->edges.count; i++) {
        edge copied = original->edges.items[i];
        copied.target = redirected(p, copied.target);
        copied.linked = linked;
        APPEND(copy->edges, copied);
        copy->has |= ONLY(copied.type);
    }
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
    free(p.originals.items);
    free(p.copies.items);
}
