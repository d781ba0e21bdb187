/* Queries: select entities by their types, and loop over their columns. */
#include <weft/weft.h>

#include "../check.h"

WEFT_STRUCT(Position, { float x, y; });
WEFT_STRUCT(Velocity, { float x, y; });
WEFT_DECLARE_TAG(Frozen);

static void move(weft_query *movers, float dt) {
    WEFT_EACH(span, movers) {
        Position *position = weft_column_mut(span, Position);
        const Velocity *velocity = weft_column(span, Velocity);
        for (uint32_t i = 0; i < span->count; i++) {
            position[i].x += velocity[i].x * dt;
            position[i].y += velocity[i].y * dt;
        }
    }
}

static void count_rows(weft_span *span, void *ctx) { *(uint32_t *)ctx += span->count; }

int main(void) {
    weft_world *w = weft_world_create(NULL);
    CHECK(w != NULL);
    weft_register_component(w, Position);
    weft_register_component(w, Velocity, .needs = {WEFT_TYPE(Position)});
    weft_register_component(w, Frozen);

    /* A query is made once, and keeps up with the world from then on. */
    uint32_t arrivals = 0;
    weft_query_desc desc = {.include = {WEFT_TYPE(Position), WEFT_TYPE(Velocity)},
                            .exclude = {WEFT_TYPE(Frozen)},
                            .on_added = count_rows,
                            .ctx = &arrivals};
    weft_query *movers = weft_query_create(w, &desc);

    weft_entity arrow = weft_spawn(w, WEFT_VALUE(Velocity, {8, 0}));
    weft_entity icicle = weft_spawn(w, WEFT_VALUE(Velocity, {8, 0}), WEFT_DEFAULT(Frozen));
    weft_spawn(w, WEFT_VALUE(Position, {1, 1}));
    move(movers, 0.5f);
    CHECK(weft_get(w, arrow, Position)->x == 4 && weft_get(w, icicle, Position)->x == 0);

    weft_remove(w, icicle, Frozen);
    CHECK(weft_query_count(movers) == 2 && arrivals == 2);

    /* A question that is asked once needs no query. A column that an archetype lacks is NULL. */
    uint32_t scenery = 0;
    WEFT_EACH_MATCH(span, w, {.include = {WEFT_TYPE(Position)}}) {
        if (weft_column(span, Velocity) == NULL) scenery += span->count;
    }
    CHECK(scenery == 1);

    printf("%u entities move and %u stands still\n", weft_query_count(movers), scenery);
    weft_world_destroy(w);
    return 0;
}
