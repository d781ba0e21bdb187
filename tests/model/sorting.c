/* A query's matches in the order of a key, against a sort from scratch. */
#include "game.h"

#include <math.h>

typedef struct keyed {
    double key;
    weft_entity id;
} keyed;

/* Few keys, so that many tie, and among them every odd kind of number. */
static double key_of(int64_t number, int offset) {
    static const double keys[] = {-INFINITY, -2.5, -0.0, 0.0, NAN, 1, 1e300, INFINITY, -NAN, -1e-320, 7};
    return keys[(uint64_t)(number + offset) % COUNT_OF(keys)];
}

/* Two contexts for each type, which give two orders. */
enum { OFFSETS = 2 };
static char contexts[TYPE_COUNT * OFFSETS];

static double give_key(const void *bytes, void *ctx) {
    int context = (int)((char *)ctx - contexts);
    return key_of(unpack(context / OFFSETS, bytes), context % OFFSETS);
}

static type_set sortable_types(void) {
    type_set types = 0;
    EACH_TYPE(type, (COMPONENTS | RELATIONSHIPS) & ~BUFFERS) types |= handles[type]->size ? ONLY(type) : 0;
    return types;
}

/* Weft keeps a query's last order, so most sorts are like the one before, and the rest differ in one thing. */
void choose_sort(call *c) {
    enum { TYPE, FIELD, OFFSET, DIRECTION, ODDS = 24 };
    c->index = (int)pick(1 + pick(QUERY_COUNT));
    sort_plan *plan = &game.sorts[c->index];
    uint32_t altered = pick(ODDS);
    if (altered == TYPE || !(game.palette & ONLY(plan->type))) plan->type = choose_type(sortable_types());
    plan->by_field = (plan->by_field != (altered == FIELD)) && roles[plan->type].shape == SHAPE_NUMBER;
    plan->offset ^= altered == OFFSET;
    plan->descending ^= altered == DIRECTION;
    c->values[c->value_count++] = (value){.type = plan->type};
    c->on = plan->descending;
}

weft_result sort_query(const call *c) {
    const sort_plan *plan = &game.sorts[c->index];
    weft_sort_desc desc = {.by = handles[plan->type], .descending = plan->descending};
    if (plan->by_field) {
        desc.field = "n";
    } else {
        desc.key = give_key;
        desc.ctx = &contexts[plan->type * OFFSETS + plan->offset];
    }
    uint64_t errors_before = game.error_count;
    game.sorted = weft_query_sorted(game.watchers[c->index].query, &desc);
    return game.error_count == errors_before ? WEFT_OK : game.last_error;
}

static int compare_keyed(const void *first, const void *second) {
    const keyed *a = first, *b = second;
    if (!isnan(a->key) != !isnan(b->key)) return isnan(a->key) ? 1 : -1;
    if (a->key < b->key || a->key > b->key) return a->key < b->key ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

static double ascending_key(const sort_plan *plan, const entity *e) {
    if (!(e->has & ONLY(plan->type))) return NAN;
    int64_t number = first_value(e, plan->type).number;
    double key = plan->by_field ? (double)number : key_of(number, plan->offset);
    return plan->descending ? -key : key;
}

void check_sorted(int index) {
    static keyed wanted[MAX_POPULATION];
    uint32_t count = 0;
    EACH_ALIVE(e) {
        if (matches(&ref.queries[index], e)) wanted[count++] = (keyed){ascending_key(&game.sorts[index], e), e->id};
    }
    qsort(wanted, count, sizeof *wanted, compare_keyed);
    REQUIRE(game.sorted.count == count, "query #%d sorts %u entities, not %u", index, game.sorted.count, count);
    for (uint32_t i = 0; i < count; i++)
        REQUIRE(weft_ids_at(game.sorted, i) == wanted[i].id, "query #%d does not sort " ID " to place %u", index,
                ID_PARTS(wanted[i].id), i);
}
