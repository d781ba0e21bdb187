/* What flecs' workloads share: the components, and building and checking a scene.
 *
 * They read with ecs_get_mut, which is quicker than ecs_get because it does not look for an inherited value. */
#ifndef BENCH_FLECS_WORLD_H
#define BENCH_FLECS_WORLD_H

#include "../trial.h"

#include <flecs.h>

extern ECS_COMPONENT_DECLARE(Position);
extern ECS_COMPONENT_DECLARE(Velocity);
extern ECS_COMPONENT_DECLARE(Health);

extern const workload flecs_entities[], flecs_queries[], flecs_links[], flecs_pipeline[], flecs_prefabs[],
    flecs_follow[];

/* A world, with the IDs and tables that a program would look up once and keep. */
typedef struct realm {
    ecs_world_t *world;
    const struct scene *scene;
    ecs_entity_t tags[MAX_TAGS], cargo[MAX_CARGO];
    ecs_table_t **tables; /* by the bits of their tags; NULL until first used */
} realm;

/* Gives `world` the scene's components and idle queries. */
realm realm_open(trial *t, ecs_world_t *world);

/* A component, or with size 0 a tag, under one of the low IDs that flecs has fast paths for. */
ecs_entity_t realm_register(ecs_world_t *world, size_t size, size_t align);
#define REALM_REGISTER(world, T) (ecs_id(T) = realm_register(world, sizeof(T), _Alignof(T)))

/* The table of the scene's entities that have these tags. */
ecs_table_t *realm_table(realm *r, uint32_t tags);

/* Creates the scene's entities. `ids` may be NULL. */
void realm_populate(realm *r, ecs_entity_t *ids);

/* The same, into a new array of IDs. */
ecs_entity_t *realm_populate_listed(trial *t, realm *r);

/* The same, with the IDs in the trial's order. */
ecs_entity_t *realm_populate_shuffled(trial *t, realm *r);

/* Deletes the scene's entities, and keeps their tables and capacity. */
void realm_clear(realm *r);

/* Position and Velocity, cached. */
ecs_query_t *realm_movers(const realm *r);

/* Position, Health and one of the tags, cached. */
ecs_query_t *realm_wounded(const realm *r, uint32_t index);

/* The sum of the digests of the entities that have a Position and this component, switched on. */
uint64_t realm_sum(const realm *r, ecs_entity_t component);

/* Checks every value and tag that realm_populate gives. */
void realm_check(trial *t, const realm *r);

/* The first two fields are Position and Velocity. */
static inline void move_fields(ecs_iter_t *it) {
    Position *position = ecs_field(it, Position, 0);
    const Velocity *velocity = ecs_field(it, Velocity, 1);
    for (int32_t i = 0, count = it->count; i < count; i++) advance(&position[i], &velocity[i]);
}

static inline void move_matches(ecs_world_t *world, const ecs_query_t *query) {
    for (ecs_iter_t it = ecs_query_iter(world, query); ecs_query_next(&it);) move_fields(&it);
}

#endif
