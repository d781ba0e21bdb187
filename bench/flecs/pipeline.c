/* flecs: a game's frame, the cost of a system, and workers. */
#include "../game.h"
#include "world.h"

/* How the frame stores who is burning. */
enum { AS_TAG, AS_TOGGLE };

/* Who loops over a system's query: flecs, or the system. */
enum { CALLBACK, RUN };

static ECS_COMPONENT_DECLARE(Life);

typedef struct match {
    game rules;
    ecs_entity_t *ids; /* by seat */
    const ecs_entity_t *teams;
    ecs_entity_t burning;
    bool toggled;
} match;

static void set_burning(ecs_world_t *world, const match *m, ecs_entity_t e, bool on) {
    if (m->toggled)
        ecs_enable_id(world, e, m->burning, on);
    else if (on)
        ecs_add_id(world, e, m->burning);
    else
        ecs_remove_id(world, e, m->burning);
}

/* In a system, flecs merges these commands into one move. */
static ecs_entity_t spawn_player(ecs_world_t *world, const match *m, Life life) {
    ecs_entity_t e = ecs_new(world);
    ecs_set_ptr(world, e, Position, (Position[]){seat_position(life.seat)});
    ecs_set_ptr(world, e, Velocity, (Velocity[]){velocity_of(life.seat)});
    ecs_set_ptr(world, e, Health, (Health[]){full_health()});
    ecs_set_ptr(world, e, Life, &life);
    ecs_add_id(world, e, m->teams[life.seat % TEAMS]);
    if (m->toggled) {
        ecs_add_id(world, e, m->burning);
        ecs_enable_id(world, e, m->burning, false);
    }
    return e;
}

static void fall_system(ecs_iter_t *it) {
    Velocity *velocity = ecs_field(it, Velocity, 0);
    for (int32_t i = 0, count = it->count; i < count; i++) fall(&velocity[i]);
}

static void bounce_system(ecs_iter_t *it) {
    const Position *position = ecs_field(it, Position, 0);
    Velocity *velocity = ecs_field(it, Velocity, 1);
    for (int32_t i = 0, count = it->count; i < count; i++) bounce(&position[i], &velocity[i]);
}

/* It walks no table, so it can be immediate and skip the command queue. */
static void ignite_system(ecs_iter_t *it) {
    match *m = it->ctx;
    ecs_world_t *world = it->real_world;
    uint32_t count = flip_count(&m->rules);
    const uint32_t *seats = game_pick(&m->rules, count);
    ecs_defer_suspend(world);
    for (uint32_t i = 0; i < count; i++) set_burning(world, m, m->ids[seats[i]], game_flip(&m->rules, seats[i]));
    ecs_defer_resume(world);
}

static void burn_system(ecs_iter_t *it) {
    Health *health = ecs_field(it, Health, 0);
    for (int32_t i = 0, count = it->count; i < count; i++) burn(&health[i]);
}

static void aim_system(ecs_iter_t *it) {
    match *m = it->ctx;
    const ecs_world_t *world = it->real_world;
    uint32_t count = read_count(&m->rules);
    const uint32_t *seats = game_pick(&m->rules, count);
    for (uint32_t i = 0; i < count; i++) m->rules.seen += bits_of(ecs_get_mut(world, m->ids[seats[i]], Position));
}

static void age_system(ecs_iter_t *it) {
    match *m = it->ctx;
    Life *life = ecs_field(it, Life, 0);
    for (int32_t i = 0, count = it->count; i < count; i++) {
        if (!age(&life[i])) continue;
        ecs_delete(it->world, it->entities[i]);
        m->ids[life[i].seat] = spawn_player(it->world, m, next_life(&m->rules, life[i].seat));
    }
}

static void add_system(ecs_world_t *world, ecs_iter_action_t callback, void *ctx, ecs_id_t first, ecs_id_t second) {
    ecs_system(world, {.query.terms = {{.id = first}, {.id = second}},
                       .phase = EcsOnUpdate,
                       .callback = callback,
                       .ctx = ctx,
                       .immediate = callback == ignite_system});
}

static void frame(trial *t) {
    ecs_world_t *world = ecs_init();
    realm r = realm_open(t, world);
    REALM_REGISTER(world, Life);
    match m = {game_create(t), trial_array(t, t->scene.entities, sizeof(ecs_entity_t)), r.tags,
               realm_register(world, 0, 0), t->way == AS_TOGGLE};
    if (m.toggled) ecs_add_id(world, m.burning, EcsCanToggle);
    add_system(world, fall_system, &m, ecs_id(Velocity), 0);
    add_system(world, move_fields, &m, ecs_id(Position), ecs_id(Velocity));
    add_system(world, bounce_system, &m, ecs_id(Position), ecs_id(Velocity));
    add_system(world, ignite_system, &m, 0, 0);
    add_system(world, burn_system, &m, ecs_id(Health), m.burning);
    add_system(world, aim_system, &m, 0, 0);
    add_system(world, age_system, &m, ecs_id(Life), 0);
    for (uint32_t seat = 0; seat < m.rules.seats; seat++) {
        m.ids[seat] = spawn_player(world, &m, first_life(seat));
        set_burning(world, &m, m.ids[seat], m.rules.burning[seat]);
    }
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        ecs_progress(world, FRAME_SECONDS);
        trial_stop(t);
    }
    realm_check(t, &r);
    trial_check(t, realm_sum(&r, ecs_id(Health)));
    trial_check(t, realm_sum(&r, ecs_id(Life)));
    trial_check(t, realm_sum(&r, m.burning));
    for (uint32_t team = 0; team < TEAMS; team++) trial_check(t, realm_sum(&r, m.teams[team]));
    trial_check(t, m.rules.seen);
    ecs_fini(world);
}

static void count_call(ecs_iter_t *it) { ++*(uint64_t *)it->ctx; }

static void time_frames(trial *t, ecs_world_t *world) {
    t->operations = SYSTEMS * SYSTEM_FRAMES;
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        for (uint32_t i = 0; i < SYSTEM_FRAMES; i++) ecs_progress(world, FRAME_SECONDS);
        trial_stop(t);
    }
}

static void empty_systems(trial *t) {
    ecs_world_t *world = ecs_init();
    uint64_t calls = 0;
    for (uint32_t i = 0; i < SYSTEMS; i++) add_system(world, count_call, &calls, 0, 0);
    time_frames(t, world);
    trial_check(t, calls);
    ecs_fini(world);
}

static void run_movers(ecs_iter_t *it) {
    while (ecs_query_next(it)) move_fields(it);
}

static void query_systems(trial *t) {
    ecs_world_t *world = ecs_init();
    realm r = realm_open(t, world);
    realm_populate(&r, NULL);
    for (uint32_t i = 0; i < SYSTEMS; i++)
        ecs_system(world, {.query.terms = {{.id = ecs_id(Position)}, {.id = ecs_id(Velocity), .inout = EcsIn}},
                           .phase = EcsOnUpdate,
                           .callback = t->way == CALLBACK ? move_fields : NULL,
                           .run = t->way == RUN ? run_movers : NULL});
    time_frames(t, world);
    realm_check(t, &r);
    ecs_fini(world);
}

static void heavy_system(ecs_iter_t *it) {
    Position *position = ecs_field(it, Position, 0);
    const Velocity *velocity = ecs_field(it, Velocity, 1);
    for (int32_t i = 0, count = it->count; i < count; i++) advance_slowly(&position[i], &velocity[i]);
}

static void parallel(trial *t) {
    ecs_world_t *world = ecs_init();
    realm r = realm_open(t, world);
    realm_populate(&r, NULL);
    ecs_system(world, {.query.terms = {{.id = ecs_id(Position)}, {.id = ecs_id(Velocity), .inout = EcsIn}},
                       .phase = EcsOnUpdate,
                       .callback = heavy_system,
                       .multi_threaded = true});
    ecs_set_threads(world, (int32_t)t->scene.workers);
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        ecs_progress(world, FRAME_SECONDS);
        trial_stop(t);
    }
    realm_check(t, &r);
    ecs_fini(world);
}

const workload flecs_pipeline[] = {
    {WORK_FRAME, AS_TAG, "tag", frame},
    {WORK_FRAME, AS_TOGGLE, "toggle", frame},
    {WORK_SYSTEM, .run = empty_systems},
    {WORK_SYSTEM_QUERY, CALLBACK, "callback", query_systems},
    {WORK_SYSTEM_QUERY, RUN, "run", query_systems},
    {WORK_PARALLEL, .run = parallel},
    {0},
};
