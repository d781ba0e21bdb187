/* flecs: worlds, and creating, deleting, reading and changing entities. */
#include "world.h"

enum { CLEAR_TABLES, DELETE_WITH };

/* How a deferred command gives a value. */
enum { BY_SET, BY_ENSURE };

static void empty_world(trial *t) {
    uint32_t n = t->scene.entities;
    ecs_world_t **worlds = trial_array(t, n, sizeof(ecs_world_t *));
    while (trial_next(t)) {
        size_t before = resident_bytes();
        trial_start(t, FIRST_HALF);
        for (uint32_t i = 0; i < n; i++) worlds[i] = ecs_mini();
        trial_stop(t);
        trial_size(t, RESIDENT_BYTES, resident_bytes() - before);
        trial_check(t, ecs_is_alive(worlds[0], ecs_new(worlds[0])));
        trial_start(t, SECOND_HALF);
        for (uint32_t i = 0; i < n; i++) ecs_fini(worlds[i]);
        trial_stop(t);
    }
}

/* Straight into the final table, which starts empty, and written in its columns: the shortest way that flecs has. */
static void spawn_movers(ecs_world_t *world, ecs_table_t *table, uint32_t n) {
    for (uint32_t i = 0; i < n; i++) {
        ecs_new_w_table(world, table);
        *(Position *)ecs_table_get_column(table, 0, (int32_t)i) = position_of(i);
        *(Velocity *)ecs_table_get_column(table, 1, (int32_t)i) = velocity_of(i);
    }
}

static void spawn(trial *t) {
    realm r = realm_open(t, ecs_mini());
    ecs_table_t *table = realm_table(&r, 0);
    spawn_movers(r.world, table, t->scene.entities);
    while (trial_next(t)) {
        realm_clear(&r);
        trial_start(t, WHOLE);
        spawn_movers(r.world, table, t->scene.entities);
        trial_stop(t);
    }
    realm_check(t, &r);
    ecs_fini(r.world);
}

static void spawn_cold(trial *t) {
    while (trial_next(t)) {
        size_t before = resident_bytes();
        realm r = realm_open(t, ecs_mini());
        trial_start(t, WHOLE);
        spawn_movers(r.world, realm_table(&r, 0), t->scene.entities);
        trial_stop(t);
        trial_size(t, RESIDENT_BYTES, resident_bytes() - before);
        realm_check(t, &r);
        ecs_fini(r.world);
    }
}

static void spawn_scene(trial *t) {
    realm r = realm_open(t, ecs_mini());
    realm_populate(&r, NULL);
    while (trial_next(t)) {
        realm_clear(&r);
        trial_start(t, WHOLE);
        realm_populate(&r, NULL);
        trial_stop(t);
    }
    realm_check(t, &r);
    ecs_fini(r.world);
}

/* ecs_new_w_table is not deferred. flecs merges an entity's commands into one move instead. */
static void spawn_deferred(ecs_world_t *world, ecs_entity_t *ids, uint32_t n, int way) {
    ecs_defer_begin(world);
    for (uint32_t i = 0; i < n; i++) {
        ecs_entity_t e = ids[i] = ecs_new(world);
        if (way == BY_SET) {
            ecs_set_ptr(world, e, Position, (Position[]){position_of(i)});
            ecs_set_ptr(world, e, Velocity, (Velocity[]){velocity_of(i)});
        } else {
            *ecs_ensure(world, e, Position) = position_of(i);
            *ecs_ensure(world, e, Velocity) = velocity_of(i);
        }
    }
    ecs_defer_end(world);
}

static void spawn_staged(trial *t) {
    ecs_world_t *world = ecs_mini();
    realm r = realm_open(t, world);
    uint32_t n = t->scene.entities;
    ecs_entity_t *ids = trial_array(t, n, sizeof *ids);
    while (trial_next(t)) {
        trial_start(t, FIRST_HALF);
        spawn_deferred(world, ids, n, t->way);
        trial_stop(t);
        realm_check(t, &r);
        trial_start(t, SECOND_HALF);
        ecs_defer_begin(world);
        for (uint32_t i = 0; i < n; i++) ecs_delete(world, ids[i]);
        ecs_defer_end(world);
        trial_stop(t);
        realm_check(t, &r);
    }
    ecs_fini(world);
}

/* The table is empty. */
static void spawn_in_bulk(ecs_world_t *world, ecs_table_t *table, uint32_t n) {
    ecs_bulk_init(world, &(ecs_bulk_desc_t){.count = (int32_t)n, .table = table});
    Position *position = ecs_table_get(world, table, Position, 0);
    Velocity *velocity = ecs_table_get(world, table, Velocity, 0);
    for (uint32_t i = 0; i < n; i++) {
        position[i] = position_of(i);
        velocity[i] = velocity_of(i);
    }
}

static void batch_spawn(trial *t) {
    realm r = realm_open(t, ecs_mini());
    ecs_table_t *table = realm_table(&r, 0);
    spawn_in_bulk(r.world, table, t->scene.entities);
    while (trial_next(t)) {
        realm_clear(&r);
        trial_start(t, WHOLE);
        spawn_in_bulk(r.world, table, t->scene.entities);
        trial_stop(t);
    }
    realm_check(t, &r);
    ecs_fini(r.world);
}

static void despawn(trial *t) {
    ecs_world_t *world = ecs_mini();
    realm r = realm_open(t, world);
    ecs_entity_t *ids = trial_array(t, t->scene.entities, sizeof *ids);
    ecs_entity_t *victims = trial_array(t, t->scene.entities, sizeof *victims);
    uint32_t n = t->operations = victim_count(&t->scene);
    while (trial_next(t)) {
        realm_clear(&r);
        realm_populate(&r, ids);
        trial_shuffle_ids(t, victims, ids, sizeof *ids);
        trial_start(t, WHOLE);
        for (uint32_t i = 0; i < n; i++) ecs_delete(world, victims[i]);
        trial_stop(t);
    }
    realm_check(t, &r);
    ecs_fini(world);
}

static void batch_despawn(trial *t) {
    ecs_world_t *world = ecs_mini();
    realm r = realm_open(t, world);
    ecs_entity_t *ids = trial_array(t, t->scene.entities, sizeof *ids);
    for (uint32_t i = 0; i < SURVIVORS; i++) *ecs_ensure(world, ecs_new(world), Position) = position_of(i);
    while (trial_next(t)) {
        r.tables[0] = NULL; /* ecs_delete_with takes the table too */
        realm_populate(&r, ids);
        trial_start(t, WHOLE);
        if (t->way == DELETE_WITH)
            ecs_delete_with(world, ecs_id(Velocity));
        else
            realm_clear(&r);
        trial_stop(t);
        for (uint32_t i = 0; i < t->scene.entities; i++) trial_check(t, ecs_is_alive(world, ids[i]));
        trial_check(t, realm_sum(&r, ecs_id(Position)));
    }
    ecs_fini(world);
}

static void get(trial *t) {
    ecs_world_t *world = ecs_mini();
    realm r = realm_open(t, world);
    const ecs_entity_t *ids = realm_populate_shuffled(t, &r);
    uint32_t n = t->scene.entities;
    while (trial_next(t)) {
        uint64_t sum = 0;
        trial_start(t, WHOLE);
        for (uint32_t i = 0; i < n; i++) sum += bits_of(ecs_get_mut(world, ids[i], Position));
        trial_stop(t);
        trial_check(t, sum);
    }
    ecs_fini(world);
}

/* In place of each ID, the program keeps a reference to that entity's Position. */
static void get_through_refs(trial *t) {
    ecs_world_t *world = ecs_mini();
    realm r = realm_open(t, world);
    const ecs_entity_t *ids = realm_populate_shuffled(t, &r);
    uint32_t n = t->scene.entities;
    ecs_ref_t *refs = trial_array(t, n, sizeof *refs);
    for (uint32_t i = 0; i < n; i++) refs[i] = ecs_ref_init(world, ids[i], Position);
    while (trial_next(t)) {
        uint64_t sum = 0;
        trial_start(t, WHOLE);
        for (uint32_t i = 0; i < n; i++) sum += bits_of(ecs_ref_get(world, &refs[i], Position));
        trial_stop(t);
        trial_check(t, sum);
    }
    ecs_fini(world);
}

static void set(trial *t) {
    ecs_world_t *world = ecs_mini();
    realm r = realm_open(t, world);
    const ecs_entity_t *ids = realm_populate_shuffled(t, &r);
    uint32_t n = t->scene.entities;
    while (trial_next(t)) {
        uint32_t pass = t->pass;
        trial_start(t, WHOLE);
        if (t->scene.bare)
            for (uint32_t i = 0; i < n; i++) *ecs_get_mut(world, ids[i], Position) = position_of(pass + i);
        else
            for (uint32_t i = 0; i < n; i++) ecs_set_ptr(world, ids[i], Position, (Position[]){position_of(pass + i)});
        trial_stop(t);
    }
    realm_check(t, &r);
    ecs_fini(world);
}

static void set_staged(trial *t) {
    ecs_world_t *world = ecs_mini();
    realm r = realm_open(t, world);
    ecs_query_t *movers = realm_movers(&r);
    realm_populate(&r, NULL);
    while (trial_next(t)) {
        uint32_t pass = t->pass;
        trial_start(t, WHOLE);
        ecs_defer_begin(world);
        for (ecs_iter_t it = ecs_query_iter(world, movers); ecs_query_next(&it);) {
            const Position *position = ecs_field(&it, Position, 0);
            for (int32_t i = 0; i < it.count; i++)
                ecs_set_ptr(world, it.entities[i], Velocity, (Velocity[]){velocity_at(&position[i], pass)});
        }
        ecs_defer_end(world);
        trial_stop(t);
    }
    realm_check(t, &r);
    ecs_fini(world);
}

static void add_remove(trial *t) {
    ecs_world_t *world = ecs_mini();
    realm r = realm_open(t, world);
    if (t->scene.sparse) ecs_add_id(world, ecs_id(Health), EcsDontFragment);
    const ecs_entity_t *ids = realm_populate_listed(t, &r);
    uint32_t n = t->scene.entities;
    Health health = full_health();
    while (trial_next(t)) {
        trial_start(t, FIRST_HALF);
        for (uint32_t i = 0; i < n; i++) ecs_set_ptr(world, ids[i], Health, &health);
        trial_stop(t);
        trial_check(t, realm_sum(&r, ecs_id(Health)));
        trial_start(t, SECOND_HALF);
        for (uint32_t i = 0; i < n; i++) ecs_remove(world, ids[i], Health);
        trial_stop(t);
        trial_check(t, realm_sum(&r, ecs_id(Health)));
    }
    realm_check(t, &r);
    ecs_fini(world);
}

static void add_remove_staged(trial *t) {
    ecs_world_t *world = ecs_mini();
    realm r = realm_open(t, world);
    ecs_query_t *movers = realm_movers(&r);
    realm_populate(&r, NULL);
    Health health = full_health();
    while (trial_next(t)) {
        trial_start(t, FIRST_HALF);
        ecs_defer_begin(world);
        for (ecs_iter_t it = ecs_query_iter(world, movers); ecs_query_next(&it);)
            for (int32_t i = 0; i < it.count; i++) ecs_set_ptr(world, it.entities[i], Health, &health);
        ecs_defer_end(world);
        trial_stop(t);
        trial_check(t, realm_sum(&r, ecs_id(Health)));
        trial_start(t, SECOND_HALF);
        ecs_defer_begin(world);
        for (ecs_iter_t it = ecs_query_iter(world, movers); ecs_query_next(&it);)
            for (int32_t i = 0; i < it.count; i++) ecs_remove(world, it.entities[i], Health);
        ecs_defer_end(world);
        trial_stop(t);
        trial_check(t, realm_sum(&r, ecs_id(Health)));
    }
    realm_check(t, &r);
    ecs_fini(world);
}

/* flecs has no batch add. Listing the matches avoids its command queue, and going backwards leaves no hole to fill. */
static void add_to_matches(ecs_world_t *world, const ecs_query_t *query, ecs_entity_t *matches) {
    Health health = full_health();
    size_t count = 0;
    for (ecs_iter_t it = ecs_query_iter(world, query); ecs_query_next(&it); count += (size_t)it.count)
        memcpy(matches + count, it.entities, (size_t)it.count * sizeof *matches);
    while (count) ecs_set_ptr(world, matches[--count], Health, &health);
}

static void batch_add_remove(trial *t) {
    ecs_world_t *world = ecs_mini();
    realm r = realm_open(t, world);
    ecs_query_t *movers = realm_movers(&r);
    ecs_entity_t *matches = trial_array(t, t->scene.entities, sizeof *matches);
    realm_populate(&r, NULL);
    while (trial_next(t)) {
        trial_start(t, FIRST_HALF);
        add_to_matches(world, movers, matches);
        trial_stop(t);
        trial_check(t, realm_sum(&r, ecs_id(Health)));
        trial_start(t, SECOND_HALF);
        ecs_remove_all(world, ecs_id(Health));
        trial_stop(t);
        trial_check(t, realm_sum(&r, ecs_id(Health)));
    }
    realm_check(t, &r);
    ecs_fini(world);
}

const workload flecs_entities[] = {
    {WORK_EMPTY_WORLD, .run = empty_world},
    {WORK_SPAWN, .run = spawn},
    {WORK_SPAWN_COLD, .run = spawn_cold},
    {WORK_SPAWN_SCENE, .run = spawn_scene},
    {WORK_SPAWN_BUNDLED, .run = spawn_scene},
    {WORK_SPAWN_STAGED, BY_SET, "set", spawn_staged},
    {WORK_SPAWN_STAGED, BY_ENSURE, "ensure", spawn_staged},
    {WORK_BATCH_SPAWN, .run = batch_spawn},
    {WORK_DESPAWN, .run = despawn},
    {WORK_BATCH_DESPAWN, CLEAR_TABLES, "clear_tables", batch_despawn},
    {WORK_BATCH_DESPAWN, DELETE_WITH, "delete_with", batch_despawn},
    {WORK_GET, .run = get},
    {WORK_GET_KEPT, .run = get_through_refs},
    {WORK_SET, .run = set},
    {WORK_SET_STAGED, .run = set_staged},
    {WORK_ADD_REMOVE, .run = add_remove},
    {WORK_ADD_REMOVE_STAGED, .run = add_remove_staged},
    {WORK_BATCH_ADD_REMOVE, .run = batch_add_remove},
    {0},
};
