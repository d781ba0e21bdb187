/* Enemies: how they chase, burn, freeze and die. */
#include "grid.h"
#include "rules.h"

static const float CROWD_PUSH = 130, STUN_SECONDS = 2.5f, STUN_PUSH = 260, STUN_DRAG = 0.9f;
static const float BURN_SECONDS = 3, BURN_DAMAGE_RATE = 1.6f, SPREAD_RADIUS = 12, SPREAD_CHANCE = 0.22f;
static const Tint FLAME = {255, 120, 25, 255}, FROST = {110, 200, 255, 220};

/* A designer's edit may have left the prefab without these. */
void enemy_spawn(weft_world *w, const weft_prefab *breed, Vec at) {
    if (!weft_prefab_get(breed, Enemy) || !weft_prefab_get(breed, Tint)) return;
    Enemy enemy = *weft_prefab_get(breed, Enemy);
    enemy.speed *= random_between(w, 0.8f, 1.25f);
    enemy.tint = *weft_prefab_get(breed, Tint);
    weft_spawn_prefab(w, breed, WEFT_REF(Enemy, &enemy), WEFT_VALUE(weft_transform, transform_at(at, 0)));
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
        Vec at = position_of(&place[i]), wish = vec_resize(vec_sub(ship, at), enemy[i].speed);
        wish = vec_add(wish, vec_scale(grid_pressure(grid, at), CROWD_PUSH));
        velocity[i] = vec_mix(velocity[i], wish, enemy[i].agility);
        place[i].rotation = enemy[i].spin != 0 ? place[i].rotation + enemy[i].spin * (float)dt : vec_angle(velocity[i]);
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
        tint[i] = stunned[i].seconds > 0 ? FROST : enemy[i].tint;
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
        tint[i] = burning[i].seconds > 0 ? FLAME : enemy[i].tint;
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
    const Bounty *bounty = weft_column(span, Bounty);
    const Sprite *sprite = weft_column(span, Sprite);
    const Tint *tint = weft_column(span, Tint);
    for (uint32_t i = 0; i < span->count; i++) {
        if (enemy[i].health > 0) continue;
        Vec at = position_of(&place[i]);
        round->kills++;
        round->score += bounty[i].score;
        if (weft_is_enabled(w, span->entities[i], Burning)) spread_fire(w, at);
        for (int gems = (int)(bounty[i].gems + random_between(w, 0, 1)); gems > 0; gems--) gem_drop(w, at);
        weft_emit(w, WEFT_WORLD, Blast, {at, sprite[i].radius * 7, bounty[i].sparks, tint[i], bounty[i].shockwave});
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
