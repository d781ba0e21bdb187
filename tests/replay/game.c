/* The game. */
#include "game.h"

enum { KEYS = 8, INPUT_KINDS = 14 };

static uint32_t roll(weft_world *w, uint32_t bound) {
    return weft_random_below(weft_resource_mut(w, weft_random), bound);
}

/* Folds a number into the world, so that the order of the calls shows in its hash. */
static void tally(weft_world *w, uint64_t number) {
    Score *score = weft_resource_mut(w, Score);
    score->points = (int64_t)(((uint64_t)score->points * 31 + number) % INT32_MAX);
}

static weft_entity match_at(weft_query *query, uint32_t choice) {
    uint32_t count = weft_query_count(query), left = count ? choice % count : 0;
    WEFT_EACH(span, query) {
        if (left < span->count) return span->entities[left];
        left -= span->count;
    }
    return WEFT_NONE;
}

static void move(weft_span *span, double dt, UNUSED void *ctx) {
    Position *position = weft_column_mut(span, Position);
    const Velocity *velocity = weft_column(span, Velocity);
    for (uint32_t i = 0; i < span->count; i++) {
        position[i].x += velocity[i].x * (float)dt;
        if (position[i].x < 1) continue;
        position[i].x = 0;
        weft_entity spark = weft_spawn(span->world, WEFT_VALUE(weft_ttl, {0.1}), WEFT_DEFAULT(weft_transform));
        weft_set(span->world, spark, Likes, {span->entities[i], 1});
        weft_set(span->world, span->entities[i], Aim, {spark});
    }
}

static void burn(weft_span *span, UNUSED double dt, UNUSED void *ctx) {
    Health *health = weft_column_mut(span, Health);
    WEFT_ROWS(i, span) {
        health[i].points -= (int32_t)roll(span->world, 8);
        if (!roll(span->world, 12)) weft_set_enabled(span->world, span->entities[i], Burning, false);
        if (health[i].points <= 0) weft_despawn(span->world, span->entities[i]);
    }
}

/* Running this on rows that have not changed does nothing, as a fixed system with a `changed` list must. */
static void limit_speed(weft_span *span, UNUSED double dt, UNUSED void *ctx) {
    Velocity *velocity = weft_column_mut(span, Velocity);
    for (uint32_t i = 0; i < span->count; i++)
        if (velocity[i].x > 2) velocity[i].x = 2;
}

static void reinforce(weft_world *w, UNUSED double dt, UNUSED void *ctx) {
    weft_spawn(w, WEFT_DEFAULT(Position), WEFT_VALUE(Velocity, {(float)roll(w, 5), 0}), WEFT_DEFAULT(Enemy),
               WEFT_DEFAULT(Health), WEFT_DEFAULT(Burning));
}

static bool tally_visit(weft_entity e, uint32_t depth, void *ctx) {
    tally(ctx, e + depth);
    return true;
}

static void census(weft_span *span, UNUSED double dt, UNUSED void *ctx) {
    for (uint32_t i = 0; i < span->count; i++) {
        tally(span->world, span->entities[i]);
        weft_sources(span->world, span->entities[i], Follows, tally_visit, span->world);
        weft_traverse(span->world, span->entities[i], Owes, tally_visit, span->world);
    }
}

static int64_t by_shield(const weft_archetype *archetype, UNUSED void *ctx) {
    return -(int64_t)weft_archetype_has(archetype, Shield);
}

static void on_despawn(weft_world *w, UNUSED weft_entity address, const void *event, UNUSED void *ctx) {
    weft_entity e = ((const weft_on_despawn *)event)->entity;
    tally(w, e);
    if (weft_has(w, e, Enemy)) weft_spawn(w, WEFT_VALUE(Label, {"loot"}), WEFT_VALUE(weft_ttl, {0.5}));
}

static void on_hit(weft_world *w, weft_entity address, const void *event, UNUSED void *ctx) {
    weft_set(w, address, Tracked, {((const Hit *)event)->damage, NULL});
}

static void listen_for_hits(weft_world *w, weft_entity e) { OBSERVE(w, e, Hit, .run = on_hit); }

static void on_load(weft_world *w, UNUSED weft_entity address, UNUSED const void *event, UNUSED void *ctx) {
    WEFT_EACH_MATCH(span, w, {.include = {WEFT_TYPE(Marked)}, .with_disabled = true}) {
        for (uint32_t i = 0; i < span->count; i++) listen_for_hits(w, span->entities[i]);
    }
}

static void give_shields(weft_span *span, UNUSED void *ctx) {
    for (uint32_t i = 0; i < span->count; i++) weft_set(span->world, span->entities[i], Shield, {(int32_t)i});
}

static void scatter(weft_span *span, UNUSED void *ctx) {
    Velocity *velocity = weft_column_mut(span, Velocity);
    for (uint32_t i = 0; i < span->count; i++)
        velocity[i].x = weft_random_float(weft_resource_mut(span->world, weft_random));
}

static void spawn_crowd(weft_world *w, uint32_t count, bool recycle) {
    checked_batch(w,
                  &(weft_batch_desc){count,
                                     {WEFT_TYPE(Position), WEFT_TYPE(Velocity), WEFT_TYPE(Health), WEFT_TYPE(Burning)},
                                     .fill = {.run = scatter},
                                     .recycle = recycle});
}

static void add_systems(peer *p) {
    weft_world *w = p->f.w;
    const weft_phase fixed = WEFT_PHASE_FIXED_UPDATE;
    SYSTEM(w, "move", fixed, .each = move, .parallel = true,
           .query = QUERY(w, .include = {WEFT_TYPE(Position), WEFT_TYPE(Velocity)}, .kind = WEFT_QUERY_LOGIC));
    SYSTEM(w, "burn", fixed, .each = burn,
           .query = QUERY(w, .include = {WEFT_TYPE(Health), WEFT_TYPE(Burning)}, .masked = true));
    SYSTEM(w, "limit", fixed, .each = limit_speed, .before = {"move"},
           .query = QUERY(w, .include = {WEFT_TYPE(Velocity)}, .changed = {WEFT_TYPE(Velocity)}));
    SYSTEM(w, "reinforce", fixed, reinforce, .run_if = weft_if_every(0.05, 0.03));
    SYSTEM(w, "census", fixed, .each = census, .query = QUERY(w, .group_by = by_shield),
           .run_if = weft_if_and(weft_if_not(weft_if_state("menu")), weft_if_cooldown(0.07)));
}

void open_peer(peer *p, uint64_t seed, uint32_t variant) {
    const weft_type *unused[3];
    *p = (peer){0};
    weft_world *w = fixture_open_bare(&p->f, &(weft_world_desc){.seed = seed, .workers = 1 + variant % 3});
    register_numbered(w, "Unused", unused, variant % COUNT_OF(unused));
    if (variant % 2) assert_ok(weft_register_component(w, Stunned, .enableable = true));
    if (variant % 2)
        assert_ok(weft_register_relationship(w, Owes, .fields = {WEFT_FIELD(Owes, amount, "int32_t")}, .sparse = true));
    assert_ok(register_common_types(w, &p->f.ledger));
    assert_non_null(
        weft_state_create(w, &(weft_state_desc){"play", .on_blur = WEFT_STATE_PAUSE, .on_focus = WEFT_STATE_RESUME}));
    assert_non_null(weft_state_create(w, &(weft_state_desc){.name = "menu"}));
    p->bodies = QUERY_OF(w, Position);
    p->enemies = QUERY_OF(w, Enemy);
    p->burning = QUERY_OF(w, Burning);
    QUERY(w, .include = {WEFT_TYPE(Follows)}, .on_added = give_shields);
    OBSERVE(w, WEFT_WORLD, weft_on_despawn, .run = on_despawn);
    OBSERVE(w, WEFT_WORLD, weft_on_after_load, .run = on_load);
    add_systems(p);
    for (int i = 0; i < CHECKPOINTS; i++) p->checkpoints[i] = weft_checkpoint_create(w);
}

void begin_game(peer *p) {
    assert_ok(weft_resource_set(p->f.w, Score, {0}));
    assert_ok(weft_state_push(p->f.w, "play"));
    spawn_crowd(p->f.w, CROWD, false);
}

static void name_entity(weft_world *w, weft_entity e, uint32_t number) {
    char text[16];
    (void)snprintf(text, sizeof text, "hero %u", number % KEYS);
    if (!weft_key_find(w, text)) weft_set(w, e, weft_key, {text});
    weft_set(w, e, weft_name, {text + number % KEYS / 2});
}

static void attach_turret(weft_world *w, weft_entity e, uint32_t number) {
    weft_set(w, e, weft_transform, {(float)(number % 100), .rotation = 0.5f, .scale_x = 1, .scale_y = 2});
    weft_entity turret = weft_spawn(w, WEFT_VALUE(weft_child_of, {e}), WEFT_DEFAULT(weft_transform),
                                    WEFT_VALUE(weft_relative_transform, {1, 2, .scale_x = 1, .scale_y = 1}));
    weft_spawn(w, WEFT_VALUE(PartOf, {turret}), WEFT_DEFAULT(Wide));
}

static void apply_batch(peer *p, weft_entity e, uint32_t number) {
    weft_world *w = p->f.w;
    switch (number % 6) {
    case 0: weft_batch_set(p->enemies, WEFT_VALUE(Follows, {e, 1})); break;
    case 1: weft_batch_remove(p->burning, Shield); break;
    case 2: weft_batch_add(p->burning, Stunned); break;
    case 3: weft_batch_despawn(p->enemies); break;
    case 4: weft_batch_set_enabled(p->enemies, Burning, true); break;
    default: spawn_crowd(w, 1 + number % 40, number & 64); break;
    }
}

static void apply_input(peer *p, weft_random *input) {
    weft_world *w = p->f.w;
    uint32_t number = weft_random_below(input, UINT32_MAX);
    weft_entity e = match_at(p->bodies, weft_random_below(input, UINT32_MAX));
    weft_entity leader = match_at(p->bodies, number % 4);
    if (!e) return;
    switch (weft_random_below(input, INPUT_KINDS)) {
    case 0: weft_despawn(w, number % 4 ? e : leader); break;
    case 1: weft_set(w, e, Follows, {leader, 0.5f}); break;
    case 2: weft_set(w, e, Owes, {leader, (int32_t)(number % 100)}); break;
    case 3: weft_set(w, leader, Likes, {e, 2}); break;
    case 4: weft_set(w, e, Velocity, {(float)(number % 6), 0}); break;
    case 5: weft_set_enabled(w, e, Burning, number % 2); break;
    case 6: name_entity(w, e, number); break;
    case 7: attach_turret(w, e, number); break;
    case 8:
        if (!weft_has(w, e, Marked)) weft_clone(w, e, true);
        break;
    case 9:
        if (!weft_has(w, leader, Marked)) listen_for_hits(w, leader);
        weft_add(w, leader, Marked);
        break;
    case 10: weft_emit(w, leader, Hit, {(int32_t)(number % 100)}); break;
    case 11: weft_remove(w, e, Likes); break;
    case 12: apply_batch(p, leader, number); break;
    default:
        if (!strcmp(weft_state_peek(w), "menu"))
            weft_state_pop(w);
        else if (number % 4 == 0)
            weft_state_push(w, "menu");
        break;
    }
}

void apply_inputs(peer *p, uint64_t inputs) {
    weft_random input;
    weft_random_seed(&input, inputs);
    for (uint32_t left = 1 + weft_random_below(&input, 4); left; left--) apply_input(p, &input);
}

uint64_t play_frame(peer *p, uint64_t inputs) {
    apply_inputs(p, inputs);
    assert_ok(weft_step(p->f.w));
    return hash_of(p->f.w);
}
