/* Weft: worlds, and spawning, despawning, reading and changing entities. */
#include "world.h"

#include <inttypes.h>
#include <stdio.h>

static void empty_world(trial *t) {
    uint32_t n = t->scene.entities;
    weft_world **worlds = trial_array(t, n, sizeof(weft_world *));
    while (trial_next(t)) {
        size_t before = resident_bytes();
        trial_start(t, FIRST_HALF);
        for (uint32_t i = 0; i < n; i++) worlds[i] = weft_world_create(NULL);
        trial_stop(t);
        trial_size(t, RESIDENT_BYTES, resident_bytes() - before);
        trial_size(t, ALLOCATED_BYTES, weft_world_stats(worlds[0]).bytes * n);
        trial_check(t, weft_is_alive(worlds[0], weft_spawn_empty(worlds[0])));
        trial_start(t, SECOND_HALF);
        for (uint32_t i = 0; i < n; i++) weft_world_destroy(worlds[i]);
        trial_stop(t);
    }
}

static void spawn_movers(weft_world *w, uint32_t n) {
    for (uint32_t i = 0; i < n; i++)
        weft_spawn(w, WEFT_VALUE(Position, position_of(i)), WEFT_VALUE(Velocity, velocity_of(i)));
}

/* Leaves the IDs to be recycled, as the peers do. weft_clear_entities would start them afresh, which is less work. */
static void despawn_movers(weft_world *w) {
    weft_query *movers = movers_query(w);
    weft_batch_despawn(movers);
    weft_query_destroy(movers);
}

static void spawn(trial *t) {
    weft_world *w = open_world(&t->scene);
    spawn_movers(w, t->scene.entities);
    while (trial_next(t)) {
        despawn_movers(w);
        trial_start(t, WHOLE);
        spawn_movers(w, t->scene.entities);
        trial_stop(t);
    }
    check_scene(t, w);
    weft_world_destroy(w);
}

static void spawn_cold(trial *t) {
    while (trial_next(t)) {
        size_t before = resident_bytes();
        weft_world *w = open_world(&t->scene);
        trial_start(t, WHOLE);
        spawn_movers(w, t->scene.entities);
        trial_stop(t);
        trial_size(t, RESIDENT_BYTES, resident_bytes() - before);
        check_scene(t, w);
        weft_world_destroy(w);
    }
}

static void spawn_scene(trial *t) {
    weft_world *w = open_world(&t->scene);
    populate(w, &t->scene, 0, NULL);
    while (trial_next(t)) {
        despawn_movers(w);
        trial_start(t, WHOLE);
        populate(w, &t->scene, 0, NULL);
        trial_stop(t);
    }
    check_scene(t, w);
    weft_world_destroy(w);
}

/* It requires a Position and a Velocity, and brings a tag for each bit of `tags`. */
static weft_bundle *create_bundle(weft_world *w, uint32_t tags) {
    char name[32];
    snprintf(name, sizeof name, "Mover%" PRIu32, tags);
    weft_bundle_desc desc = {.name = name, .required = {WEFT_TYPE(Position), WEFT_TYPE(Velocity)}};
    size_t count = 0;
    for (uint32_t bits = tags; bits; bits &= bits - 1) desc.with[count++].type = scene_tag(lowest_bit(bits));
    return weft_bundle_create(w, &desc);
}

static void spawn_from_bundles(weft_world *w, const scene *s, weft_bundle *const *bundles) {
    for (uint32_t i = 0, n = s->entities, tags = 0; i < n; i++, tags = next_tags(s, tags))
        weft_spawn_bundle(w, bundles[tags], WEFT_VALUE(Position, position_of(i)), WEFT_VALUE(Velocity, velocity_of(i)));
}

static void spawn_bundled(trial *t) {
    const scene *s = &t->scene;
    weft_world *w = open_world(s);
    weft_bundle **bundles = trial_array(t, s->archetypes + 1, sizeof(weft_bundle *));
    for (uint32_t tags = 0; !bundles[tags]; tags = next_tags(s, tags)) bundles[tags] = create_bundle(w, tags);
    spawn_from_bundles(w, s, bundles);
    while (trial_next(t)) {
        despawn_movers(w);
        trial_start(t, WHOLE);
        spawn_from_bundles(w, s, bundles);
        trial_stop(t);
    }
    check_scene(t, w);
    weft_world_destroy(w);
}

static void spawn_staged(trial *t) {
    weft_world *w = open_world(&t->scene);
    uint32_t n = t->scene.entities;
    weft_entity *ids = trial_array(t, n, sizeof *ids);
    while (trial_next(t)) {
        trial_start(t, FIRST_HALF);
        weft_defer(w);
        for (uint32_t i = 0; i < n; i++)
            ids[i] = weft_spawn(w, WEFT_VALUE(Position, position_of(i)), WEFT_VALUE(Velocity, velocity_of(i)));
        weft_commit(w);
        trial_stop(t);
        check_scene(t, w);
        trial_start(t, SECOND_HALF);
        weft_defer(w);
        for (uint32_t i = 0; i < n; i++) weft_despawn(w, ids[i]);
        weft_commit(w);
        trial_stop(t);
        check_scene(t, w);
    }
    weft_world_destroy(w);
}

static void fill_movers(weft_span *span, void *ctx) {
    (void)ctx;
    Position *position = weft_column_mut(span, Position);
    Velocity *velocity = weft_column_mut(span, Velocity);
    for (uint32_t i = 0; i < span->count; i++) {
        position[i] = position_of(span->first_row + i);
        velocity[i] = velocity_of(span->first_row + i);
    }
}

static void batch_spawn(trial *t) {
    weft_world *w = open_world(&t->scene);
    weft_batch_desc movers = {.count = t->scene.entities,
                              .types = {WEFT_TYPE(Position), WEFT_TYPE(Velocity)},
                              .fill = {.run = fill_movers},
                              .recycle = true,
                              .skip_defaults = true};
    weft_batch_spawn(w, &movers);
    while (trial_next(t)) {
        despawn_movers(w);
        trial_start(t, WHOLE);
        weft_batch_spawn(w, &movers);
        trial_stop(t);
    }
    check_scene(t, w);
    weft_world_destroy(w);
}

static void despawn(trial *t) {
    weft_world *w = open_world(&t->scene);
    weft_entity *ids = trial_array(t, t->scene.entities, sizeof *ids);
    weft_entity *victims = trial_array(t, t->scene.entities, sizeof *victims);
    uint32_t n = t->operations = victim_count(&t->scene);
    while (trial_next(t)) {
        despawn_movers(w);
        populate(w, &t->scene, 0, ids);
        trial_shuffle_ids(t, victims, ids, sizeof *ids);
        trial_start(t, WHOLE);
        for (uint32_t i = 0; i < n; i++) weft_despawn(w, victims[i]);
        trial_stop(t);
    }
    check_scene(t, w);
    weft_world_destroy(w);
}

static void batch_despawn(trial *t) {
    weft_world *w = open_world(&t->scene);
    weft_query *movers = movers_query(w);
    weft_entity *ids = trial_array(t, t->scene.entities, sizeof *ids);
    for (uint32_t i = 0; i < SURVIVORS; i++) weft_spawn(w, WEFT_VALUE(Position, position_of(i)));
    while (trial_next(t)) {
        populate(w, &t->scene, 0, ids);
        trial_start(t, WHOLE);
        weft_batch_despawn(movers);
        trial_stop(t);
        for (uint32_t i = 0; i < t->scene.entities; i++) trial_check(t, weft_is_alive(w, ids[i]));
        trial_check(t, sum_of(w, WEFT_TYPE(Position)));
    }
    weft_world_destroy(w);
}

static void get(trial *t) {
    weft_world *w = open_world(&t->scene);
    const weft_entity *ids = populate_shuffled(t, w);
    uint32_t n = t->scene.entities;
    while (trial_next(t)) {
        uint64_t sum = 0;
        trial_start(t, WHOLE);
        if (t->scene.bare) {
            weft_lookup positions = weft_lookup_of(w, Position);
            for (uint32_t i = 0; i < n; i++) sum += bits_of(weft_lookup_get(&positions, ids[i], Position));
        } else {
            for (uint32_t i = 0; i < n; i++) sum += bits_of(weft_get(w, ids[i], Position));
        }
        trial_stop(t);
        trial_check(t, sum);
    }
    weft_world_destroy(w);
}

static void set(trial *t) {
    weft_world *w = open_world(&t->scene);
    const weft_entity *ids = populate_shuffled(t, w);
    uint32_t n = t->scene.entities;
    while (trial_next(t)) {
        uint32_t pass = t->pass;
        trial_start(t, WHOLE);
        if (t->scene.bare)
            for (uint32_t i = 0; i < n; i++) *weft_get_mut(w, ids[i], Position) = position_of(pass + i);
        else
            for (uint32_t i = 0; i < n; i++) weft_set(w, ids[i], Position, position_of(pass + i));
        trial_stop(t);
    }
    check_scene(t, w);
    weft_world_destroy(w);
}

static void set_staged(trial *t) {
    weft_world *w = open_world(&t->scene);
    weft_query *movers = movers_query(w);
    populate(w, &t->scene, 0, NULL);
    while (trial_next(t)) {
        uint32_t pass = t->pass;
        trial_start(t, WHOLE);
        WEFT_EACH(span, movers) {
            const Position *position = weft_column(span, Position);
            for (uint32_t i = 0; i < span->count; i++)
                weft_set(w, span->entities[i], Velocity, velocity_at(&position[i], pass));
        }
        trial_stop(t);
    }
    check_scene(t, w);
    weft_world_destroy(w);
}

static void add_remove(trial *t) {
    weft_world *w = open_world(&t->scene);
    const weft_entity *ids = populate_listed(t, w);
    uint32_t n = t->scene.entities;
    while (trial_next(t)) {
        trial_start(t, FIRST_HALF);
        for (uint32_t i = 0; i < n; i++) weft_set(w, ids[i], Health, full_health());
        trial_stop(t);
        trial_check(t, sum_of(w, WEFT_TYPE(Health)));
        trial_start(t, SECOND_HALF);
        for (uint32_t i = 0; i < n; i++) weft_remove(w, ids[i], Health);
        trial_stop(t);
        trial_check(t, sum_of(w, WEFT_TYPE(Health)));
    }
    check_scene(t, w);
    weft_world_destroy(w);
}

static void add_remove_staged(trial *t) {
    weft_world *w = open_world(&t->scene);
    weft_query *movers = movers_query(w);
    populate(w, &t->scene, 0, NULL);
    while (trial_next(t)) {
        trial_start(t, FIRST_HALF);
        WEFT_EACH(span, movers) {
            for (uint32_t i = 0; i < span->count; i++) weft_set(w, span->entities[i], Health, full_health());
        }
        trial_stop(t);
        trial_check(t, sum_of(w, WEFT_TYPE(Health)));
        trial_start(t, SECOND_HALF);
        WEFT_EACH(span, movers) {
            for (uint32_t i = 0; i < span->count; i++) weft_remove(w, span->entities[i], Health);
        }
        trial_stop(t);
        trial_check(t, sum_of(w, WEFT_TYPE(Health)));
    }
    check_scene(t, w);
    weft_world_destroy(w);
}

static void batch_add_remove(trial *t) {
    weft_world *w = open_world(&t->scene);
    weft_query *movers = movers_query(w);
    populate(w, &t->scene, 0, NULL);
    while (trial_next(t)) {
        trial_start(t, FIRST_HALF);
        weft_batch_set(movers, WEFT_VALUE(Health, full_health()));
        trial_stop(t);
        trial_check(t, sum_of(w, WEFT_TYPE(Health)));
        trial_start(t, SECOND_HALF);
        weft_batch_remove(movers, Health);
        trial_stop(t);
        trial_check(t, sum_of(w, WEFT_TYPE(Health)));
    }
    check_scene(t, w);
    weft_world_destroy(w);
}

const workload weft_entities[] = {
    {WORK_EMPTY_WORLD, .run = empty_world},
    {WORK_SPAWN, .run = spawn},
    {WORK_SPAWN_COLD, .run = spawn_cold},
    {WORK_SPAWN_SCENE, .run = spawn_scene},
    {WORK_SPAWN_BUNDLED, .run = spawn_bundled},
    {WORK_SPAWN_STAGED, .run = spawn_staged},
    {WORK_BATCH_SPAWN, .run = batch_spawn},
    {WORK_DESPAWN, .run = despawn},
    {WORK_BATCH_DESPAWN, .run = batch_despawn},
    {WORK_GET, .run = get},
    {WORK_GET_KEPT, .run = get},
    {WORK_SET, .run = set},
    {WORK_SET_STAGED, .run = set_staged},
    {WORK_ADD_REMOVE, .run = add_remove},
    {WORK_ADD_REMOVE_STAGED, .run = add_remove_staged},
    {WORK_BATCH_ADD_REMOVE, .run = batch_add_remove},
    {0},
};
