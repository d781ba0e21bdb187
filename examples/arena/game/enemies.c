/* Enemies: how they chase, burn, freeze and die. */
#include "grid.h"
#include "rules.h"

typedef struct {
    Sprite sprite;
    Tint tint;
    float health, speed, agility;
    float gems; /**< Dropped, on average. */
    uint32_t turrets, score, sparks;
} Breed;

static const Breed BREEDS[] = {
    [BREED_MITE] = {{SHAPE_MITE, 5}, {225, 70, 215, 235}, 1, 56, 0.08f, 0.1f, 0, 1, 30},
    [BREED_DART] = {{SHAPE_DART, 9}, {255, 235, 70, 255}, 2, 185, 0.022f, 0.6f, 0, 10, 50},
    [BREED_CARRIER] = {{SHAPE_CARRIER, LARGEST_ENEMY}, {170, 110, 255, 255}, 70, 34, 0.03f, 24, 3, 500, 1200},
};

static const float CROWD_PUSH = 130, CARRIER_SPIN = 0.6f, STUN_SECONDS = 2.5f, STUN_PUSH = 260, STUN_DRAG = 0.9f;
static const float BURN_SECONDS = 3, BURN_DAMAGE_RATE = 1.6f, SPREAD_RADIUS = 12, SPREAD_CHANCE = 0.22f;
static const Tint FLAME = {255, 120, 25, 255}, FROST = {110, 200, 255, 220};

void enemy_spawn(weft_world *w, BreedIndex index, Vec at) {
    const Breed *breed = &BREEDS[index];
    Enemy enemy = {index, breed->health, breed->speed * random_between(w, 0.8f, 1.25f)};
    weft_entity e = weft_spawn(w, WEFT_REF(Enemy, &enemy), WEFT_VALUE(weft_transform, transform_at(at, 0)),
                               WEFT_REF(Sprite, &breed->sprite), WEFT_REF(Tint, &breed->tint));
    for (uint32_t i = 0; i < breed->turrets; i++)
        turret_mount(w, e, vec_polar(TURN * (float)i / (float)breed->turrets, breed->sprite.radius), true);
}

void enemy_hurt(weft_world *w, weft_entity enemy, float damage) { weft_get_mut(w, enemy, Enemy)->health -= damage; }

void enemy_ignite(weft_world *w, weft_entity enemy) {
    weft_get_mut(w, enemy, Burning)->seconds = BURN_SECONDS;
    weft_set_enabled(w, enemy, Burning, true);
}

void enemy_stun(weft_world *w, weft_entity enemy, Vec from) {
    Vec away = vec_sub(position_of(weft_get(w, enemy, weft_transform)), from);
    *weft_get_mut(w, enemy, Velocity) = vec_resize(away, STUN_PUSH);
    weft_get_mut(w, enemy, Stunned)->seconds = STUN_SECONDS;
    weft_set_enabled(w, enemy, Stunned, true);
}

/* Runs on every worker. It writes only its own rows, and reads the grid and the ship, which no job writes. */
static void chase(weft_span *span, double dt, void *ctx) {
    (void)ctx;
    const Grid *grid = weft_resource(span->world, Grid);
    Vec ship = ship_position(span->world);
    const Enemy *enemy = weft_column(span, Enemy);
    weft_transform *place = weft_column_mut(span, weft_transform);
    Velocity *velocity = weft_column_mut(span, Velocity);
    WEFT_ROWS(i, span) {
        const Breed *breed = &BREEDS[enemy[i].breed];
        Vec at = position_of(&place[i]), wish = vec_resize(vec_sub(ship, at), enemy[i].speed);
        wish = vec_add(wish, vec_scale(grid_pressure(grid, at), CROWD_PUSH));
        velocity[i] = vec_mix(velocity[i], wish, breed->agility);
        place[i].rotation = breed->turrets ? place[i].rotation + CARRIER_SPIN * (float)dt : vec_angle(velocity[i]);
    }
}

static void thaw(weft_span *span, double dt, void *ctx) {
    (void)ctx;
    const Enemy *enemy = weft_column(span, Enemy);
    Stunned *stunned = weft_column_mut(span, Stunned);
    Velocity *velocity = weft_column_mut(span, Velocity);
    Tint *tint = weft_column_mut(span, Tint);
    WEFT_ROWS(i, span) {
        stunned[i].seconds -= (float)dt;
        velocity[i] = vec_scale(velocity[i], STUN_DRAG);
        tint[i] = stunned[i].seconds > 0 ? FROST : BREEDS[enemy[i].breed].tint;
        if (stunned[i].seconds <= 0) weft_set_enabled(span->world, span->entities[i], Stunned, false);
    }
}

static void burn(weft_span *span, double dt, void *ctx) {
    (void)ctx;
    Enemy *enemy = weft_column_mut(span, Enemy);
    Burning *burning = weft_column_mut(span, Burning);
    Tint *tint = weft_column_mut(span, Tint);
    WEFT_ROWS(i, span) {
        burning[i].seconds -= (float)dt;
        enemy[i].health -= BURN_DAMAGE_RATE * (float)dt;
        tint[i] = burning[i].seconds > 0 ? FLAME : BREEDS[enemy[i].breed].tint;
        if (burning[i].seconds <= 0) weft_set_enabled(span->world, span->entities[i], Burning, false);
    }
}

/* The tighter the swarm, the farther a fire runs through it. */
static void spread_fire(weft_world *w, Vec from) {
    for (Search search = grid_search(weft_resource(w, Grid), from, SPREAD_RADIUS); grid_next(&search);)
        if (random_between(w, 0, 1) < SPREAD_CHANCE) enemy_ignite(w, search.found->entity);
}

static void die(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    weft_world *w = span->world;
    Round *round = weft_resource_mut(w, Round);
    const Enemy *enemy = weft_column(span, Enemy);
    const weft_transform *place = weft_column(span, weft_transform);
    const Tint *tint = weft_column(span, Tint);
    for (uint32_t i = 0; i < span->count; i++) {
        if (enemy[i].health > 0) continue;
        const Breed *breed = &BREEDS[enemy[i].breed];
        Vec at = position_of(&place[i]);
        round->kills++;
        round->score += breed->score;
        if (weft_is_enabled(w, span->entities[i], Burning)) spread_fire(w, at);
        for (int gems = (int)(breed->gems + random_between(w, 0, 1)); gems > 0; gems--) gem_drop(w, at);
        weft_emit(w, WEFT_WORLD, Blast, {at, breed->sprite.radius * 7, breed->sparks, tint[i], breed->turrets > 0});
        weft_despawn(w, span->entities[i]);
    }
}

/* Statuses are scattered over the rows, which is what masked queries and WEFT_ROWS are for. */
static weft_query *enemies_that_are(weft_world *w, const weft_type *on, const weft_type *off) {
    weft_query_desc desc = {
        .include = {WEFT_TYPE(Enemy), on}, .exclude = {off}, .kind = WEFT_QUERY_LOGIC, .masked = true};
    return weft_query_create(w, &desc);
}

weft_result enemies_plugin(weft_world *w, void *ctx) {
    (void)ctx;
    weft_system_desc systems[] = {
        {.name = "chase", .query = enemies_that_are(w, NULL, WEFT_TYPE(Stunned)), .each = chase, .parallel = true},
        {.name = "thaw", .query = enemies_that_are(w, WEFT_TYPE(Stunned), NULL), .each = thaw},
        {.name = "burn", .query = enemies_that_are(w, WEFT_TYPE(Burning), NULL), .each = burn},
        {.name = "die", .query = LOGIC_QUERY(w, WEFT_TYPE(Enemy)), .each = die},
    };
    return add_systems(w, WEFT_PHASE_FIXED_POST_UPDATE, systems, COUNT_OF(systems));
}
