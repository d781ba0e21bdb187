/* The player's ship: flying, firing, getting hurt, and growing on gems. */
#include "grid.h"
#include "rules.h"

static const float SPEED = 290, AGILITY = 0.2f, SPRITE_RADIUS = 14, HIT_RADIUS = 4;
static const float GUN_SECONDS = 0.09f, GUN_SPREAD = 0.07f, MISSILE_SECONDS = 1.5f, SHIELD_SECONDS = 2;
static const float PULSE_RADIUS = 220, RECOIL_RADIUS = 110, RAM_RADIUS = 26, RAM_DAMAGE = 3, TURRET_ORBIT = 34;
static const float MAGNET_RADIUS = 150, MAGNET_SPEED = 520, GEM_DRAG = 0.92f;
static const double GEM_SECONDS = 10;
static const Tint WHITE = {235, 255, 255, 255}, CYAN = {70, 220, 255, 255}, RED = {255, 50, 50, 255};
static const Tint GREEN = {70, 255, 130, 255};
enum { GEM_SCORE = 25, BLINK_STEPS = 4 };

weft_entity ship_find(const weft_world *w) { return weft_key_find(w, "ship"); }

Vec ship_position(const weft_world *w) { return position_of(weft_get(w, ship_find(w), weft_transform)); }

int32_t ship_gems_needed(int32_t level) { return 4 + 6 * level * level; }

static void launch(weft_world *w, double dt, void *ctx) {
    (void)dt, (void)ctx;
    Vec middle = {ARENA_WIDTH / 2.0f, ARENA_HEIGHT / 2.0f};
    weft_entity ship = weft_spawn(w, WEFT_VALUE(weft_key, {"ship"}), WEFT_VALUE(Ship, {.hull = FULL_HULL, .level = 1}),
                                  WEFT_VALUE(weft_transform, transform_at(middle, 0)), WEFT_DEFAULT(Velocity),
                                  WEFT_VALUE(Sprite, {SHAPE_SHIP, SPRITE_RADIUS}), WEFT_REF(Tint, &WHITE));
    weft_spawn(w, WEFT_VALUE(weft_child_of, {ship}), WEFT_DEFAULT(weft_relative_transform), WEFT_DEFAULT(Shadow),
               WEFT_VALUE(Sprite, {SHAPE_SHADOW, 60}), WEFT_VALUE(Tint, {4, 18, 44, 235}));
}

static void send_pulse(weft_world *w, Vec from, float radius, Tint tint) {
    for (Search search = grid_search(weft_resource(w, Grid), from, radius); grid_next(&search);)
        enemy_stun(w, search.found->entity, from);
    weft_emit(w, WEFT_WORLD, Blast, {from, radius, (uint32_t)radius, tint, true});
}

void ship_hurt(weft_world *w) {
    Ship *ship = weft_get_mut(w, ship_find(w), Ship);
    if (ship->shield > 0) return;
    ship->hull--;
    ship->shield = SHIELD_SECONDS;
    send_pulse(w, ship_position(w), RECOIL_RADIUS, RED);
}

static void fly(weft_span *span, double dt, void *ctx) {
    (void)ctx;
    const Input *input = weft_resource(span->world, Input);
    bool blink = weft_resource(span->world, Round)->steps / BLINK_STEPS % 2;
    Ship *ship = weft_column_mut(span, Ship);
    weft_transform *place = weft_column_mut(span, weft_transform);
    Velocity *velocity = weft_column_mut(span, Velocity);
    Tint *tint = weft_column_mut(span, Tint);
    for (uint32_t i = 0; i < span->count; i++) {
        velocity[i] = vec_mix(velocity[i], vec_resize(input->move, SPEED), AGILITY);
        place[i].x = clamp(place[i].x, SPRITE_RADIUS, ARENA_WIDTH - SPRITE_RADIUS);
        place[i].y = clamp(place[i].y, SPRITE_RADIUS, ARENA_HEIGHT - SPRITE_RADIUS);
        place[i].rotation = vec_angle(vec_sub(input->aim, position_of(&place[i])));
        ship[i].shield -= (float)dt;
        tint[i] = ship[i].shield > 0 && blink ? RED : WHITE;
    }
}

static void fire_gun(weft_world *w, Ship *ship, Vec from, float heading) {
    ship->gun_wait = GUN_SECONDS;
    int32_t barrels = 2 + ship->level / 2;
    for (int32_t i = 0; i < barrels; i++) {
        float spread = ((float)i - (float)(barrels - 1) / 2 + random_between(w, -0.4f, 0.4f)) * GUN_SPREAD;
        bullet_fire(w, vec_add(from, vec_polar(heading, SPRITE_RADIUS)), heading + spread, WHITE);
    }
}

static void fire_missiles(weft_world *w, Ship *ship, Vec from, float heading) {
    ship->missile_wait = MISSILE_SECONDS;
    for (int32_t i = 1; i <= ship->level; i++)
        missile_launch(w, from, heading + TURN * (float)i / (float)(ship->level + 1));
}

/* Spawns are staged inside a loop, so the columns stay where they are however much is fired. */
static void shoot(weft_span *span, double dt, void *ctx) {
    (void)ctx;
    weft_world *w = span->world;
    const Input *input = weft_resource(w, Input);
    Ship *ship = weft_column_mut(span, Ship);
    const weft_transform *place = weft_column(span, weft_transform);
    for (uint32_t i = 0; i < span->count; i++) {
        Vec at = position_of(&place[i]);
        ship[i].gun_wait -= (float)dt;
        ship[i].missile_wait -= (float)dt;
        ship[i].pulse_wait -= (float)dt;
        if (input->fire && ship[i].gun_wait <= 0) fire_gun(w, &ship[i], at, place[i].rotation);
        if (input->fire && ship[i].missile_wait <= 0) fire_missiles(w, &ship[i], at, place[i].rotation);
        if (input->pulse && ship[i].pulse_wait <= 0) {
            ship[i].pulse_wait = PULSE_SECONDS;
            send_pulse(w, at, PULSE_RADIUS, CYAN);
        }
    }
}

/* A stunned enemy is harmless, and shatters when the ship flies through it. */
static void collide(weft_world *w, double dt, void *ctx) {
    (void)dt, (void)ctx;
    Vec at = ship_position(w);
    for (Search search = grid_search(weft_resource(w, Grid), at, RAM_RADIUS); grid_next(&search);) {
        const Occupant *enemy = search.found;
        if (weft_is_enabled(w, enemy->entity, Stunned))
            enemy_hurt(w, enemy->entity, RAM_DAMAGE);
        else if (vec_near(enemy->at, at, enemy->radius + HIT_RADIUS))
            ship_hurt(w);
    }
}

void gem_drop(weft_world *w, Vec at) {
    Velocity toss = vec_polar(random_between(w, 0, TURN), SPEED / 2);
    weft_spawn(w, WEFT_DEFAULT(Gem), WEFT_VALUE(weft_transform, transform_at(at, 0)), WEFT_REF(Velocity, &toss),
               WEFT_VALUE(Sprite, {SHAPE_GEM, 4.5f}), WEFT_REF(Tint, &GREEN), WEFT_VALUE(weft_ttl, {GEM_SECONDS}));
}

/* Each level mends the hull and adds a turret, to the left and the right by turns. */
static void gain_gem(weft_world *w) {
    weft_entity e = ship_find(w);
    Ship *ship = weft_get_mut(w, e, Ship);
    weft_resource_mut(w, Round)->score += GEM_SCORE;
    if (ship->level == TOP_LEVEL || ++ship->gems < ship_gems_needed(ship->level)) return;

    int32_t pair = (ship->level - 1) / 2;
    float side = ship->level % 2 ? 1 : -1;
    turret_mount(w, e, vec_polar(side * TURN * (3.5f - (float)pair) / 8, TURRET_ORBIT));
    ship->level++;
    ship->gems = 0;
    if (ship->hull > 0 && ship->hull < FULL_HULL) ship->hull++;
    weft_emit(w, WEFT_WORLD, Blast, {ship_position(w), RECOIL_RADIUS, 200, GREEN, true});
}

static void attract(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    Vec ship = ship_position(span->world);
    const weft_transform *place = weft_column(span, weft_transform);
    Velocity *velocity = weft_column_mut(span, Velocity);
    for (uint32_t i = 0; i < span->count; i++) {
        Vec at = position_of(&place[i]);
        bool drawn = vec_near(at, ship, MAGNET_RADIUS);
        velocity[i] = drawn ? vec_resize(vec_sub(ship, at), MAGNET_SPEED) : vec_scale(velocity[i], GEM_DRAG);
        if (!vec_near(at, ship, SPRITE_RADIUS)) continue;
        weft_despawn(span->world, span->entities[i]);
        gain_gem(span->world);
    }
}

weft_result ship_plugin(weft_world *w, void *ctx) {
    (void)ctx;
    weft_query *ships = LOGIC_QUERY(w, WEFT_TYPE(Ship));
    weft_system_desc systems[] = {
        {.name = "fly", .query = ships, .each = fly},
        {.name = "shoot", .query = ships, .each = shoot},
        {.name = "collide", .run = collide, .run_if = weft_if_state("play")},
        {.name = "gems", .query = LOGIC_QUERY(w, WEFT_TYPE(Gem)), .each = attract},
    };
    weft_result result = add_systems(w, WEFT_PHASE_STARTUP, &(weft_system_desc){.name = "launch", .run = launch}, 1);
    return result != WEFT_OK ? result : add_systems(w, WEFT_PHASE_FIXED_UPDATE, systems, COUNT_OF(systems));
}
