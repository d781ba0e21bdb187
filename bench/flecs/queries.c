/* flecs: loops, toggled components, and creating queries and tables. */
#include "world.h"

static void iterate(trial *t) {
    ecs_world_t *world = ecs_mini();
    realm r = realm_open(t, world);
    ecs_query_t *movers = realm_movers(&r);
    realm_populate(&r, NULL);
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        move_matches(world, movers);
        trial_stop(t);
    }
    realm_check(t, &r);
    ecs_fini(world);
}

/* Gives every entity a tag that can be toggled, and returns the tag. */
static ecs_entity_t add_burning(const realm *r, const ecs_entity_t *ids) {
    ecs_entity_t burning = realm_register(r->world, 0, 0);
    ecs_add_id(r->world, burning, EcsCanToggle);
    for (uint32_t i = 0; i < r->scene->entities; i++) {
        ecs_add_id(r->world, ids[i], burning);
        ecs_enable_id(r->world, ids[i], burning, starts_burning(i, r->scene->percent_burning));
    }
    return burning;
}

static void toggle(trial *t) {
    ecs_world_t *world = ecs_mini();
    realm r = realm_open(t, world);
    const ecs_entity_t *listed = realm_populate_listed(t, &r);
    ecs_entity_t burning = add_burning(&r, listed);
    ecs_entity_t *ids = trial_array(t, t->scene.entities, sizeof *ids);
    trial_shuffle_ids(t, ids, listed, sizeof *ids);
    uint32_t n = victim_count(&t->scene);
    t->operations = 2 * n;
    while (trial_next(t))
        for (int on = 1; on >= 0; on--) {
            trial_start(t, WHOLE);
            for (uint32_t i = 0; i < n; i++) ecs_enable_id(world, ids[i], burning, on);
            trial_stop(t);
            trial_check(t, realm_sum(&r, burning));
        }
    ecs_fini(world);
}

static void iterate_burning(trial *t) {
    ecs_world_t *world = ecs_mini();
    realm r = realm_open(t, world);
    ecs_entity_t burning = add_burning(&r, realm_populate_listed(t, &r));
    ecs_query_t *query = ecs_query(
        world, {.terms = {{.id = ecs_id(Position)}, {.id = ecs_id(Velocity), .inout = EcsIn}, {.id = burning}},
                .cache_kind = EcsQueryCacheAuto});
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        move_matches(world, query);
        trial_stop(t);
    }
    realm_check(t, &r);
    ecs_fini(world);
}

static void query_create(trial *t) {
    ecs_world_t *world = ecs_mini();
    realm r = realm_open(t, world);
    realm_populate(&r, NULL);
    for (uint32_t k = 0; k < MAX_TAGS; k++)
        ecs_entity(world, {.add = ecs_ids(ecs_id(Position), ecs_id(Health), r.tags[k])});
    t->operations = NEW_QUERIES;
    while (trial_next(t)) {
        ecs_query_t *queries[NEW_QUERIES];
        uint64_t matches = 0;
        trial_start(t, WHOLE);
        for (uint32_t i = 0; i < NEW_QUERIES; i++) {
            queries[i] = realm_wounded(&r, i);
            matches += (uint64_t)ecs_query_count(queries[i]).entities;
        }
        trial_stop(t);
        trial_check(t, matches);
        for (uint32_t i = 0; i < NEW_QUERIES; i++) ecs_query_fini(queries[i]);
    }
    ecs_fini(world);
}

static void archetype_create(trial *t) {
    t->operations = t->scene.entities = t->scene.archetypes;
    while (trial_next(t)) {
        realm r = realm_open(t, ecs_mini());
        ecs_query_t *movers = realm_movers(&r);
        trial_start(t, WHOLE);
        realm_populate(&r, NULL);
        move_matches(r.world, movers);
        trial_stop(t);
        realm_check(t, &r);
        ecs_fini(r.world);
    }
}

const workload flecs_queries[] = {
    {WORK_ITERATE, .run = iterate},
    {WORK_TOGGLE, .run = toggle},
    {WORK_ITERATE_BURNING, .run = iterate_burning},
    {WORK_QUERY_CREATE, .run = query_create},
    {WORK_ARCHETYPE_CREATE, .run = archetype_create},
    {0},
};
