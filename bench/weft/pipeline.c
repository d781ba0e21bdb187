/* Weft: a game's frame, the cost of a system, and workers. */
#include "../game.h"
#include "world.h"

WEFT_DECLARE(Life);

typedef struct match {
    game rules;
    weft_entity *ids; /* by seat */
} match;

static weft_entity spawn_player(weft_world *w, Life life) {
    return weft_spawn(w, WEFT_VALUE(Position, seat_position(life.seat)), WEFT_VALUE(Velocity, velocity_of(life.seat)),
                      WEFT_VALUE(Health, full_health()), WEFT_REF(Life, &life), WEFT_DEFAULT(Burning),
                      weft_make_value(scene_tag(life.seat % TEAMS), NULL));
}

static void fall_system(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    Velocity *velocity = weft_column_mut(span, Velocity);
    for (uint32_t i = 0; i < span->count; i++) fall(&velocity[i]);
}

static void bounce_system(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    const Position *position = weft_column(span, Position);
    Velocity *velocity = weft_column_mut(span, Velocity);
    for (uint32_t i = 0; i < span->count; i++) bounce(&position[i], &velocity[i]);
}

static void ignite_system(weft_world *w, double dt, void *ctx) {
    (void)dt;
    match *m = ctx;
    uint32_t count = flip_count(&m->rules);
    const uint32_t *seats = game_pick(&m->rules, count);
    for (uint32_t i = 0; i < count; i++) weft_set_enabled(w, m->ids[seats[i]], Burning, game_flip(&m->rules, seats[i]));
}

static void burn_system(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    Health *health = weft_column_mut(span, Health);
    WEFT_ROWS(i, span) burn(&health[i]);
}

static void aim_system(weft_world *w, double dt, void *ctx) {
    (void)dt;
    match *m = ctx;
    uint32_t count = read_count(&m->rules);
    const uint32_t *seats = game_pick(&m->rules, count);
    for (uint32_t i = 0; i < count; i++) m->rules.seen += bits_of(weft_get(w, m->ids[seats[i]], Position));
}

static void age_system(weft_span *span, double dt, void *ctx) {
    (void)dt;
    match *m = ctx;
    Life *life = weft_column_mut(span, Life);
    for (uint32_t i = 0, count = span->count; i < count; i++) {
        if (!age(&life[i])) continue;
        weft_despawn(span->world, span->entities[i]);
        m->ids[life[i].seat] = spawn_player(span->world, next_life(&m->rules, life[i].seat));
    }
}

static void add_game_systems(weft_world *w, match *m) {
    weft_query_desc falling = {.include = {WEFT_TYPE(Velocity)}};
    weft_query_desc burning = {.include = {WEFT_TYPE(Health), WEFT_TYPE(Burning)}, .masked = true};
    weft_query_desc living = {.include = {WEFT_TYPE(Life)}};
    weft_system_desc systems[] = {
        {.query = weft_query_create(w, &falling), .each = fall_system},
        {.query = movers_query(w), .each = move_system},
        {.query = movers_query(w), .each = bounce_system},
        {.run = ignite_system},
        {.query = weft_query_create(w, &burning), .each = burn_system},
        {.run = aim_system},
        {.query = weft_query_create(w, &living), .each = age_system},
    };
    for (size_t i = 0; i < sizeof systems / sizeof *systems; i++) {
        systems[i].phase = WEFT_PHASE_UPDATE;
        systems[i].ctx = m;
        weft_system_add(w, &systems[i]);
    }
}

static void frame(trial *t) {
    weft_world *w = open_world(&t->scene);
    match m = {game_create(t), trial_array(t, t->scene.entities, sizeof(weft_entity))};
    weft_register_component(w, Life);
    weft_register_component(w, Burning, .enableable = true, .starts_off = true);
    add_game_systems(w, &m);
    for (uint32_t seat = 0; seat < m.rules.seats; seat++) {
        m.ids[seat] = spawn_player(w, first_life(seat));
        weft_set_enabled(w, m.ids[seat], Burning, m.rules.burning[seat]);
    }
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        weft_update(w, (double)FRAME_SECONDS);
        trial_stop(t);
    }
    check_scene(t, w);
    trial_check(t, sum_of(w, WEFT_TYPE(Health)));
    trial_check(t, sum_of(w, WEFT_TYPE(Life)));
    trial_check(t, sum_of(w, WEFT_TYPE(Burning)));
    for (uint32_t team = 0; team < TEAMS; team++) trial_check(t, sum_of(w, scene_tag(team)));
    trial_check(t, m.rules.seen);
    weft_world_destroy(w);
}

static void count_call(weft_world *w, double dt, void *ctx) {
    (void)w, (void)dt;
    ++*(uint64_t *)ctx;
}

static void time_frames(trial *t, weft_world *w, uint32_t systems, uint32_t frames) {
    t->operations = systems * frames;
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        for (uint32_t i = 0; i < frames; i++) weft_update(w, (double)FRAME_SECONDS);
        trial_stop(t);
    }
}

static void empty_systems(trial *t) {
    weft_world *w = open_world(&t->scene);
    uint64_t calls = 0;
    for (uint32_t i = 0; i < SYSTEMS; i++)
        weft_system_add(w, &(weft_system_desc){.phase = WEFT_PHASE_UPDATE, .run = count_call, .ctx = &calls});
    time_frames(t, w, SYSTEMS, SYSTEM_FRAMES);
    trial_check(t, calls);
    weft_world_destroy(w);
}

static void query_systems(trial *t) {
    weft_world *w = open_world(&t->scene);
    populate(w, &t->scene, 0, NULL);
    weft_system_desc desc = {
        .phase = WEFT_PHASE_UPDATE, .each = move_system, .writes = {t->scene.declared ? WEFT_TYPE(Position) : NULL}};
    for (uint32_t i = 0; i < SYSTEMS; i++) {
        desc.query = movers_query(w);
        weft_system_add(w, &desc);
    }
    time_frames(t, w, SYSTEMS, SYSTEM_FRAMES);
    check_scene(t, w);
    weft_world_destroy(w);
}

static void heavy_system(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    Position *position = weft_column_mut(span, Position);
    const Velocity *velocity = weft_column(span, Velocity);
    for (uint32_t i = 0; i < span->count; i++) advance_slowly(&position[i], &velocity[i]);
}

static void parallel(trial *t) {
    weft_world *w = open_world(&t->scene);
    populate(w, &t->scene, 0, NULL);
    weft_system_desc heavy = {
        .phase = WEFT_PHASE_UPDATE, .query = movers_query(w), .each = heavy_system, .parallel = true};
    weft_system_add(w, &heavy);
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        weft_update(w, (double)FRAME_SECONDS);
        trial_stop(t);
    }
    check_scene(t, w);
    weft_world_destroy(w);
}

static void move_own(weft_span *span, double dt, void *type) {
    (void)dt;
    Position *position = weft_column_mut_raw(span, *(const weft_type **)type);
    const Velocity *velocity = weft_column(span, Velocity);
    for (uint32_t i = 0; i < span->count; i++) advance(&position[i], &velocity[i]);
}

static void move_own_slowly(weft_span *span, double dt, void *type) {
    (void)dt;
    Position *position = weft_column_mut_raw(span, *(const weft_type **)type);
    const Velocity *velocity = weft_column(span, Velocity);
    for (uint32_t i = 0; i < span->count; i++) advance_slowly(&position[i], &velocity[i]);
}

/* Each system writes a type of its own, laid out as a Position, in entities of its own. All read Velocity. */
static void systems_apart(trial *t, uint32_t systems, uint32_t frames, void (*each)(weft_span *, double, void *)) {
    weft_world *w = open_world(&t->scene);
    const weft_type *types[SYSTEMS];
    for (uint32_t k = 0; k < systems; k++) {
        types[k] = register_numbered(w, "Own", k, sizeof(Position));
        for (uint32_t i = 0; i < t->scene.entities; i++) {
            Position position = position_of(i);
            weft_spawn(w, weft_make_value(types[k], &position), WEFT_VALUE(Velocity, velocity_of(k)));
        }
        weft_query *query = weft_query_create(w, &(weft_query_desc){.include = {types[k], WEFT_TYPE(Velocity)}});
        weft_system_add(w, &(weft_system_desc){.phase = WEFT_PHASE_UPDATE,
                                               .query = query,
                                               .each = each,
                                               .ctx = (void *)&types[k],
                                               .writes = {t->scene.declared ? types[k] : NULL}});
    }
    time_frames(t, w, systems, frames);
    for (uint32_t k = 0; k < systems; k++)
        WEFT_EACH_MATCH(span, w, {.include = {types[k]}}) {
            const Position *position = weft_column_raw(span, types[k]);
            for (uint32_t i = 0; i < span->count; i++) trial_check(t, bits_of(&position[i]));
        }
    weft_world_destroy(w);
}

static void apart_light(trial *t) { systems_apart(t, SYSTEMS, SYSTEM_FRAMES, move_own); }

static void apart_heavy(trial *t) { systems_apart(t, HEAVY_SYSTEMS, HEAVY_FRAMES, move_own_slowly); }

const workload weft_pipeline[] = {
    {WORK_FRAME, .run = frame},
    {WORK_SYSTEM, .run = empty_systems},
    {WORK_SYSTEM_QUERY, .run = query_systems},
    {WORK_PARALLEL, .run = parallel},
    {WORK_APART_LIGHT, .run = apart_light},
    {WORK_APART_HEAVY, .run = apart_heavy},
    {0},
};
