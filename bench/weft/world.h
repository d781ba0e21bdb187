/* What Weft's workloads in C share: the types, the queries and the moving loop. */
#ifndef BENCH_WEFT_WORLD_H
#define BENCH_WEFT_WORLD_H

#include "setup.h"

WEFT_DECLARE(Position);
WEFT_DECLARE(Velocity);
WEFT_DECLARE(Health);
WEFT_DECLARE_TAG(Burning);

/* One of the scene's tags, which open_world has registered. */
const weft_type *scene_tag(uint32_t index);

/* Registers a type at run time, under the name `stem` and `number`. Size 0 makes a tag. */
const weft_type *register_numbered(weft_world *w, const char *stem, uint32_t number, uint32_t size);

/* Position and Velocity. */
weft_query *movers_query(weft_world *w);

/* Position, Health and one of the tags. */
weft_query *wounded_query(weft_world *w, uint32_t index);

/* The sum of the digests of the entities that have a Position and this type, switched on. */
uint64_t sum_of(weft_world *w, const weft_type *type);

static inline void move_span(weft_span *span) {
    Position *position = weft_column_mut(span, Position);
    const Velocity *velocity = weft_column(span, Velocity);
    for (uint32_t i = 0; i < span->count; i++) advance(&position[i], &velocity[i]);
}

/* move_span as a system. */
void move_system(weft_span *span, double dt, void *ctx);

#endif
