/* Bullets, homing missiles, turrets and the plasma that hostile ones fire. */
#include "grid.h"
#include "rules.h"

static const float BULLET_SPEED = 760, BULLET_REACH = 4, BULLET_DAMAGE = 1;
static const float MISSILE_SPEED = 380, MISSILE_AGILITY = 0.09f, MISSILE_REACH = 16;
static const float WARHEAD_RADIUS = 33, WARHEAD_DAMAGE = 6;
static const float PLASMA_SPEED = 170, PLASMA_RADIUS = 8;
static const double BULLET_LIFE = 0.75, MISSILE_LIFE = 4, PLASMA_LIFE = 8;
static const Tint CYAN = {70, 220, 255, 255}, AMBER = {255, 190, 70, 255}, RED = {255, 60, 50, 255};
enum { BULLET_HITS = 3, PREY_SAMPLES = 6 };

void bullet_fire(weft_world *w, Vec from, float angle, Tint tint) {
    weft_spawn(w, WEFT_VALUE(Bullet, {BULLET_HITS}), WEFT_VALUE(weft_transform, transform_at(from, angle)),
               WEFT_VALUE(Velocity, vec_polar(angle, BULLET_SPEED)), WEFT_VALUE(Sprite, {SHAPE_BULLET, 7}),
               WEFT_REF(Tint, &tint), WEFT_VALUE(weft_ttl, {BULLET_LIFE}));
}

/* A shot passes over enemies that are dead already, though they stay until post-update. */
static void bullets_hit(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    weft_world *w = span->world;
    const Grid *grid = weft_resource(w, Grid);
    Bullet *bullet = weft_column_mut(span, Bullet);
    const weft_transform *place = weft_column(span, weft_transform);
    for (uint32_t i = 0; i < span->count; i++) {
        Search search = grid_search(grid, position_of(&place[i]), BULLET_REACH);
        while (bullet[i].hits_left > 0 && grid_next(&search)) {
            if (weft_get(w, search.found->entity, Enemy)->health <= 0) continue;
            enemy_hurt(w, search.found->entity, BULLET_DAMAGE);
            weft_emit(w, WEFT_WORLD, Blast, {search.at, 20, 1, CYAN, false});
            bullet[i].hits_left--;
        }
        if (bullet[i].hits_left == 0) weft_despawn(w, span->entities[i]);
    }
}

void missile_launch(weft_world *w, Vec from, float angle) {
    weft_spawn(w, WEFT_DEFAULT(Missile), WEFT_VALUE(weft_transform, transform_at(from, angle)),
               WEFT_VALUE(Velocity, vec_polar(angle, MISSILE_SPEED)), WEFT_VALUE(Sprite, {SHAPE_MISSILE, 8}),
               WEFT_REF(Tint, &AMBER), WEFT_VALUE(weft_ttl, {MISSILE_LIFE}));
}

/* Its query excludes Homing, so it sees new missiles and those whose prey has died. Each picks, from a few enemies
 * taken at random, the one nearest to where the player aims. */
static void lock_on(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    weft_world *w = span->world;
    const Grid *grid = weft_resource(w, Grid);
    weft_random *random = weft_resource_mut(w, weft_random);
    Vec aim = weft_resource(w, Input)->aim;
    for (uint32_t i = 0; i < span->count && grid->count > 0; i++) {
        const Occupant *prey = NULL;
        for (int sample = 0; sample < PREY_SAMPLES; sample++) {
            const Occupant *other = &grid->occupants[weft_random_below(random, grid->count)];
            if (!prey || vec_near(other->at, aim, vec_length(vec_sub(prey->at, aim)))) prey = other;
        }
        weft_set(w, span->entities[i], Homing, {prey->entity});
    }
}

static void explode(weft_world *w, Vec at) {
    for (Search search = grid_search(weft_resource(w, Grid), at, WARHEAD_RADIUS); grid_next(&search);)
        enemy_ignite(w, search.found->entity);
    weft_emit(w, WEFT_WORLD, Blast, {at, WARHEAD_RADIUS * 1.5f, 70, AMBER, true});
}

/* No edge outlives its target, so the prey needs no check. */
static void home_in(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    weft_world *w = span->world;
    const Homing *homing = weft_column(span, Homing);
    weft_transform *place = weft_column_mut(span, weft_transform);
    Velocity *velocity = weft_column_mut(span, Velocity);
    for (uint32_t i = 0; i < span->count; i++) {
        Vec at = position_of(&place[i]), prey = position_of(weft_get(w, homing[i].target, weft_transform));
        velocity[i] = vec_mix(velocity[i], vec_resize(vec_sub(prey, at), MISSILE_SPEED), MISSILE_AGILITY);
        place[i].rotation = vec_angle(velocity[i]);
        weft_emit(w, WEFT_WORLD, Blast, {at, 5, 2, AMBER, false});

        if (!vec_near(at, prey, MISSILE_REACH)) continue;
        enemy_hurt(w, homing[i].target, WARHEAD_DAMAGE);
        explode(w, at);
        weft_despawn(w, span->entities[i]);
    }
}

/* Weft carries a turret along with its parent, and despawns it when the parent dies. */
void turret_mount(weft_world *w, weft_entity parent, Vec offset) {
    weft_spawn_prefab(w, weft_prefab_find(w, "turret"), WEFT_VALUE(weft_child_of, {parent}),
                      WEFT_VALUE(weft_relative_transform, weft_relative_transform_at(offset.x, offset.y, 0)));
}

static void plasma_fire(weft_world *w, Vec from, float angle) {
    weft_spawn(w, WEFT_DEFAULT(Plasma), WEFT_VALUE(weft_transform, transform_at(from, angle)),
               WEFT_VALUE(Velocity, vec_polar(angle, PLASMA_SPEED)), WEFT_VALUE(Sprite, {SHAPE_PLASMA, PLASMA_RADIUS}),
               WEFT_REF(Tint, &RED), WEFT_VALUE(weft_ttl, {PLASMA_LIFE}));
}

static bool find_mark(const weft_world *w, const Turret *turret, Vec from, Vec *mark) {
    const Occupant *enemy = turret->hostile ? NULL : grid_nearest(weft_resource(w, Grid), from, turret->range);
    *mark = enemy ? enemy->at : ship_position(w);
    return enemy || turret->hostile;
}

static void turrets_fire(weft_span *span, double dt, void *ctx) {
    (void)ctx;
    weft_world *w = span->world;
    Turret *turret = weft_column_mut(span, Turret);
    weft_relative_transform *mount = weft_column_mut(span, weft_relative_transform);
    const weft_transform *place = weft_column(span, weft_transform);
    const weft_child_of *parent = weft_column(span, weft_child_of);
    for (uint32_t i = 0; i < span->count; i++) {
        Vec at = position_of(&place[i]), mark;
        if (weft_is_enabled(w, parent[i].target, Stunned) || !find_mark(w, &turret[i], at, &mark)) continue;
        float angle = vec_angle(vec_sub(mark, at));
        mount[i].rotation = angle - weft_get(w, parent[i].target, weft_transform)->rotation;

        turret[i].wait -= (float)dt;
        if (turret[i].wait > 0) continue;
        turret[i].wait = turret[i].seconds;
        if (turret[i].hostile)
            plasma_fire(w, at, angle);
        else
            bullet_fire(w, at, angle, CYAN);
    }
}

static void plasma_hits(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    Vec ship = ship_position(span->world);
    const weft_transform *place = weft_column(span, weft_transform);
    for (uint32_t i = 0; i < span->count; i++) {
        if (!vec_near(position_of(&place[i]), ship, PLASMA_RADIUS + BULLET_REACH)) continue;
        ship_hurt(span->world);
        weft_despawn(span->world, span->entities[i]);
    }
}

weft_result weapons_plugin(weft_world *w, void *ctx) {
    (void)ctx;
    weft_query_desc seeking = {
        .include = {WEFT_TYPE(Missile)}, .exclude = {WEFT_TYPE(Homing)}, .kind = WEFT_QUERY_LOGIC};
    weft_query *turrets =
        LOGIC_QUERY(w, WEFT_TYPE(Turret), WEFT_TYPE(weft_child_of), WEFT_TYPE(weft_relative_transform));
    weft_system_desc systems[] = {
        {.name = "bullets", .query = LOGIC_QUERY(w, WEFT_TYPE(Bullet)), .each = bullets_hit},
        {.name = "lock on", .query = weft_query_create(w, &seeking), .each = lock_on},
        {.name = "missiles", .query = LOGIC_QUERY(w, WEFT_TYPE(Missile), WEFT_TYPE(Homing)), .each = home_in},
        {.name = "turrets", .query = turrets, .each = turrets_fire},
        {.name = "plasma", .query = LOGIC_QUERY(w, WEFT_TYPE(Plasma)), .each = plasma_hits},
    };
    return add_systems(w, WEFT_PHASE_FIXED_UPDATE, systems, COUNT_OF(systems));
}
