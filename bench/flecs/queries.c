/* flecs: loops, toggled and sparse tags, and creating queries and tables. */
#include "../churn.h"
#include "world.h"

/* How a loop finds the holders of a sparse tag: among the cached movers, from the tag's own set, or as a list of IDs.
 */
enum { MOVERS_FIRST, TAG_FIRST, TAG_ALONE };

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

static ecs_query_t *holders_query(ecs_world_t *world, ecs_entity_t tag, int way) {
    ecs_term_t position = {.id = ecs_id(Position)}, velocity = {.id = ecs_id(Velocity), .inout = EcsIn};
    if (way == TAG_ALONE) return ecs_query(world, {.terms = {{.id = tag}}});
    if (way == TAG_FIRST) return ecs_query(world, {.terms = {{.id = tag}, position, velocity}});
    return ecs_query(world, {.terms = {position, velocity, {.id = tag}}, .cache_kind = EcsQueryCacheAuto});
}

static void move_holders(ecs_world_t *world, const ecs_query_t *holders, int way) {
    for (ecs_iter_t it = ecs_query_iter(world, holders); ecs_query_next(&it);) {
        if (way == TAG_ALONE) {
            for (int32_t i = 0; i < it.count; i++)
                advance(ecs_get_mut(world, it.entities[i], Position), ecs_get_mut(world, it.entities[i], Velocity));
        } else if (way == TAG_FIRST) {
            Position *position = ecs_field(&it, Position, 1);
            const Velocity *velocity = ecs_field(&it, Velocity, 2);
            for (int32_t i = 0; i < it.count; i++) advance(&position[i], &velocity[i]);
        } else {
            move_fields(&it);
        }
    }
}

static void change_status(realm *r, ecs_entity_t burning, ecs_entity_t *ids, const status_change *c) {
    ecs_remove_id(r->world, ids[c->stops], burning);
    ecs_add_id(r->world, ids[c->starts], burning);
    ecs_delete(r->world, ids[c->replaced]);
    ecs_entity_t e = ids[c->replaced] = ecs_new_w_table(r->world, realm_table(r, 0));
    *ecs_get_mut(r->world, e, Position) = position_of(c->replaced);
    *ecs_get_mut(r->world, e, Velocity) = velocity_of(c->replaced);
}

static void time_churn(trial *t, realm *r, ecs_entity_t burning, ecs_entity_t *ids, const ecs_query_t *holders) {
    churn_begin(t);
    const status_change *next = draw_status_changes(t);
    uint32_t count = status_changes_per_frame(&t->scene);
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        for (uint32_t frame = 0; frame < CHURN_FRAMES; frame++) {
            for (uint32_t i = 0; i < count; i++) change_status(r, burning, ids, next++);
            move_holders(r->world, holders, t->way);
        }
        trial_stop(t);
    }
}

static void iterate_sparse(trial *t) {
    ecs_world_t *world = ecs_mini();
    realm r = realm_open(t, world);
    ecs_entity_t burning = realm_register(world, 0, 0);
    ecs_add_id(world, burning, EcsDontFragment);
    ecs_entity_t *ids = realm_populate_listed(t, &r);
    for (uint32_t i = 0; i < t->scene.entities; i++)
        if (starts_burning(i, t->scene.percent_burning)) ecs_add_id(world, ids[i], burning);
    ecs_query_t *holders = holders_query(world, burning, t->way);
    if (t->scene.churn)
        time_churn(t, &r, burning, ids, holders);
    else
        while (trial_next(t)) {
            trial_start(t, WHOLE);
            move_holders(world, holders, t->way);
            trial_stop(t);
        }
    realm_check(t, &r);
    ecs_query_fini(holders);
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
    {WORK_ITERATE_SPARSE, MOVERS_FIRST, "movers_first", iterate_sparse},
    {WORK_ITERATE_SPARSE, TAG_FIRST, "tag_first", iterate_sparse},
    {WORK_ITERATE_SPARSE, TAG_ALONE, "tag_alone", iterate_sparse},
    {WORK_QUERY_CREATE, .run = query_create},
    {WORK_ARCHETYPE_CREATE, .run = archetype_create},
    {0},
};
