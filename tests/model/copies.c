/* What the copy of an entity holds, and where the references inside it lead. Clones and prefabs share this. */
#include "game.h"

void pair(pairing *p, weft_entity original, weft_entity copy) {
    APPEND(p->originals, original);
    APPEND(p->copies, copy);
}

void free_pairing(pairing *p) {
    free(p->originals.items);
    free(p->copies.items);
}

static size_t place_in(const id_list *list, weft_entity id) {
    size_t i = 0;
    while (i < list->count && list->items[i] != id) i++;
    return i;
}

static weft_entity redirected(const pairing *p, weft_entity id) {
    size_t i = place_in(&p->originals, id);
    if (i < p->originals.count) return p->copies.items[i];
    return p->outsiders == OUTSIDERS_GO ? WEFT_NONE : id;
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

/* After a restore or a load, a copy may get the very ID that a dead target had. */
static bool is_left_out(const pairing *p, weft_entity target) {
    if (p->outsiders != LIVING_OUTSIDERS_STAY || !target) return false;
    if (place_in(&p->originals, target) < p->originals.count) return false;
    return !find_alive(target) || place_in(&p->copies, target) < p->copies.count;
}

void copy_entity(const pairing *p, entity *copy, const entity *original, uint64_t linked) {
    copy->life = ALIVE;
    copy->has = original->has & COMPONENTS & ~ONLY(KEY) & ~ONLY(PLACEHOLDER) & ~ONLY(LOCAL_UNIQUE);
    copy->on = original->on;
    memcpy(copy->held, original->held, sizeof copy->held);
    memcpy(copy->numbers, original->numbers, sizeof copy->numbers);
    EACH_TYPE(type, AIMS) copy->numbers[type] = (int64_t)redirected(p, (weft_entity)original->numbers[type]);
    if (copy->has & ONLY(CARGO)) copy->numbers[CARGO] = redirected_list(p, original->numbers[CARGO]);
    for (size_t i = 0; i < original->edges.count; i++) {
        edge copied = original->edges.items[i];
        if (is_left_out(p, copied.target)) continue;
        copied.target = redirected(p, copied.target);
        copied.linked = linked;
        APPEND(copy->edges, copied);
        copy->has |= ONLY(copied.type);
    }
}
