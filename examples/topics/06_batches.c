/* Batches: spawn, change and despawn many entities in one call each. */
#include <weft/weft.h>

#include "../check.h"

WEFT_STRUCT(Position, { float x, y; });
WEFT_STRUCT(Velocity, { float x, y; });
WEFT_DECLARE_TAG(Landed);

enum { FLAKES = 10000 };

static void line_up(weft_span *span, void *ctx) {
    const float *spacing = ctx;
    Position *position = weft_column_mut(span, Position);
    for (uint32_t i = 0; i < span->count; i++) position[i].x = (float)i * *spacing;
}

int main(void) {
    weft_world *w = weft_world_create(NULL);
    CHECK(w != NULL);
    weft_register_component(w, Position);
    weft_register_component(w, Velocity);
    weft_register_component(w, Landed);

    /* With its size given, the context is copied, so the same call also works inside a loop. */
    float spacing = 2;
    weft_batch_desc snow = {
        .count = FLAKES, .types = {WEFT_TYPE(Position)}, .fill = {line_up, &spacing, sizeof spacing}};
    weft_ids ids = weft_batch_spawn(w, &snow);
    weft_entity flake = weft_ids_at(ids, 10);
    CHECK(ids.count == FLAKES && weft_get(w, flake, Position)->x == 20);

    weft_query *flakes = weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Position)}});
    weft_batch_set(flakes, WEFT_VALUE(Velocity, {0, -1}));
    CHECK(weft_get(w, flake, Velocity)->y == -1);

    weft_batch_remove(flakes, Velocity);
    weft_batch_add(flakes, Landed);
    CHECK(weft_has(w, flake, Landed) && !weft_has(w, flake, Velocity));

    weft_batch_despawn(flakes);
    CHECK(weft_world_stats(w).entities == 0);

    printf("%u flakes fell and melted\n", ids.count);
    weft_world_destroy(w);
    return 0;
}
