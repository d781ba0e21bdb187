/* What a via term reaches, by following every edge anew. */
#include "reference.h"

void hold_answers(uint32_t serial) {
    query_history *history = history_of(serial);
    if (history->loops++) return;
    history->bits = calloc(now.slot_count + 1, sizeof *history->bits);
    REQUIRE(history->bits, "the test itself is out of memory");
    EACH_ALIVE(e) history->bits[slot_of(e->id)] = types_on(e);
}

void release_answers(uint32_t serial) {
    query_history *history = history_of(serial);
    if (--history->loops) return;
    free(history->bits);
    history->bits = NULL;
}

static bool is_end_of(const filter *f, const via_term *term, weft_entity id) {
    const type_set *held = history_of(f->serial)->bits;
    type_set on = held ? held[slot_of(id)] : types_on(find(id));
    return (on & term->include) == term->include && !(on & term->exclude);
}

static bool lists(const id_list *list, weft_entity id) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == id) return true;
    return false;
}

/* Puts the targets of the entities' edges in their place, but for those in `left_out`. */
static void follow_edges(id_list *entities, int relationship, const id_list *left_out) {
    id_list targets = {0};
    for (size_t i = 0; i < entities->count; i++) {
        const entity *e = find(entities->items[i]);
        for (size_t j = 0; j < e->edges.count; j++) {
            weft_entity target = e->edges.items[j].target;
            if (e->edges.items[j].type != relationship || !find_alive(target)) continue;
            if (!lists(&targets, target) && !lists(left_out, target)) APPEND(targets, target);
        }
    }
    free(entities->items);
    *entities = targets;
}

static weft_entity nearest_end(const filter *f, const via_term *term, const entity *from) {
    if (!(from->has & ONLY(term->path[0]))) return WEFT_NONE;
    id_list ends = {0}, earlier_ends = {0}, none = {0};
    weft_entity lowest = WEFT_NONE;
    APPEND(ends, from->id);
    do {
        for (int i = 0; i < term->length; i++)
            follow_edges(&ends, term->path[i], i == term->length - 1 ? &earlier_ends : &none);
        for (size_t i = 0; i < ends.count; i++) {
            weft_entity end = ends.items[i];
            if (is_end_of(f, term, end) && (!lowest || end < lowest)) lowest = end;
            APPEND(earlier_ends, end);
        }
    } while (term->repeat && ends.count && !lowest);
    free(ends.items);
    free(earlier_ends.items);
    return lowest;
}

weft_entity reached_by(const filter *f, int term, const entity *from) {
    return f->vias[term].negate ? WEFT_NONE : nearest_end(f, &f->vias[term], from);
}

bool matches_vias(const filter *f, const entity *e) {
    for (int i = 0; i < f->via_count; i++)
        if ((nearest_end(f, &f->vias[i], e) != WEFT_NONE) == f->vias[i].negate) return false;
    return true;
}
