/* Sorting: sprites are drawn from the back to the front, and a healer helps whoever is worst off. */
#include <weft/weft.h>

#include "../check.h"

WEFT_STRUCT(Position, { float x, y; });
WEFT_STRUCT(Health, { int32_t points, most; });

static double share_left(const void *value, void *ctx) {
    (void)ctx;
    const Health *health = value;
    return (double)health->points / health->most;
}

int main(void) {
    weft_world *w = weft_world_create(NULL);
    CHECK(w != NULL);
    weft_register_component(w, Position);
    weft_register_component(w, Health);

    weft_entity knight = weft_spawn(w, WEFT_VALUE(Position, {0, 5}), WEFT_VALUE(Health, {60, 200}));
    weft_entity tree = weft_spawn(w, WEFT_VALUE(Position, {3, 2}));
    weft_entity archer = weft_spawn(w, WEFT_VALUE(Position, {8, 5}), WEFT_VALUE(Health, {40, 50}));

    /* The order runs across archetypes. Equal keys go by ID, so two sprites in one row never flicker. */
    weft_query *sprites = weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Position)}});
    const weft_sort_desc by_depth = {.by = WEFT_TYPE(Position), .field = "y"};
    weft_ids order = weft_query_sorted(sprites, &by_depth);
    CHECK(order.count == 3 && order.list[0] == tree && order.list[1] == knight && order.list[2] == archer);

    /* Ask again in each frame: the query keeps its order, and mends it where keys have changed. */
    weft_get_mut(w, archer, Position)->y = 1;
    order = weft_query_sorted(sprites, &by_depth);
    CHECK(order.list[0] == archer);
    for (uint32_t i = 0; i < order.count; i++) {
        const Position *at = weft_get(w, order.list[i], Position);
        printf("draw entity %u at %g, %g\n", weft_entity_slot(order.list[i]), (double)at->x, (double)at->y);
    }

    /* A query keeps one order, so a second order has a query of its own. */
    weft_query *patients = weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Health)}});
    order = weft_query_sorted(patients, &(weft_sort_desc){.by = WEFT_TYPE(Health), .key = share_left});
    CHECK(order.count == 2 && weft_ids_at(order, 0) == knight);

    weft_world_destroy(w);
    return 0;
}
