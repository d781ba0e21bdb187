/* What Weft's workloads share: the types, and building and checking a scene. */
#ifndef BENCH_WEFT_WORLD_H
#define BENCH_WEFT_WORLD_H

#include "../trial.h"

#include <weft/weft.h>

WEFT_DECLARE(Position);
WEFT_DECLARE(Velocity);
WEFT_DECLARE(Health);
WEFT_DECLARE_TAG(Burning);

extern const workload weft_entities[], weft_queries[], weft_statuses[], weft_links[], weft_transforms[],
    weft_pipeline[], weft_snapshots[], weft_data[], weft_follow[];

/* A world with the scene's types and idle queries, and no entities. Any error in it fails the trial. */
weft_world *open_world(const scene *s);

/* One of the scene's tags, which open_world has registered. */
const weft_type *scene_tag(uint32_t index);

/* Registers a type at run time, under the name `stem` and `number`. Size 0 makes a tag. */
const weft_type *register_numbered(weft_world *w, const char *stem, uint32_t number, uint32_t size);

/* Spawns the scene's entities, with the values of those numbered from `first`. `ids` may be NULL. */
void populate(weft_world *w, const scene *s, uint32_t first, weft_entity *ids);

/* The same from 0, into a new array of IDs. */
weft_entity *populate_listed(trial *t, weft_world *w);

/* The same, with the IDs in the trial's order. */
weft_entity *populate_shuffled(trial *t, weft_world *w);

/* Position and Velocity. */
weft_query *movers_query(weft_world *w);

/* Position, Health and one of the tags. */
weft_query *wounded_query(weft_world *w, uint32_t index);

/* The sum of the digests of the entities that have a Position and this type, switched on. */
uint64_t sum_of(weft_world *w, const weft_type *type);

/* Checks every value and tag that populate gives. */
void check_scene(trial *t, weft_world *w);

static inline void move_span(weft_span *span) {
    Position *position = weft_column_mut(span, Position);
    const Velocity *velocity = weft_column(span, Velocity);
    for (uint32_t i = 0; i < span->count; i++) advance(&position[i], &velocity[i]);
}

/* move_span as a system. */
void move_system(weft_span *span, double dt, void *ctx);

#endif
