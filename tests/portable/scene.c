#include "scene.h"

typedef struct {
    float x, y;
} Position;
typedef struct {
    float x, y;
} Velocity;
typedef struct {
    int32_t damage;
} Burning;
/* Its size and padding differ between 32-bit and 64-bit platforms; its hash may not. */
typedef struct {
    uint8_t rank;
    double energy;
    const char *motto;
    int16_t armour[3];
    int64_t health;
    void *user;
    bool veteran;
    weft_entity rival;
} Ship;
typedef struct {
    weft_entity target;
    float pull;
} Follows;
typedef struct {
    weft_entity target;
    uint16_t years;
} Knows;
typedef struct {
    uint64_t order; /* folds in every visit and event, so that the hash depends on their order */
    uint32_t losses;
} Log;

WEFT_DECLARE(Position);
WEFT_DECLARE(Velocity);
WEFT_DECLARE(Burning);
WEFT_DECLARE(Ship);
WEFT_DECLARE(Follows);
WEFT_DECLARE(Knows);
WEFT_DECLARE(Log);
WEFT_DECLARE_TAG(Spark);

enum { DUST = 6000, LEADERS = 5, FIRST_SHIPS = 60, FULL_HEALTH = 40, PAUSE_FRAME = 30, RESUME_FRAME = 36 };

/* C leaves the order of arguments and initialisers open, so each draw gets a statement of its own. */
static uint32_t draw(weft_world *w, uint32_t bound) {
    return weft_random_below(weft_resource_mut(w, weft_random), bound);
}

static Velocity draw_velocity(weft_world *w) {
    Velocity velocity;
    weft_sin_cos(weft_random_float(weft_resource_mut(w, weft_random)) * 40 - 20, &velocity.y, &velocity.x);
    return velocity;
}

static void note(weft_world *w, uint64_t value) {
    Log *log = weft_resource_mut(w, Log);
    log->order = log->order * 1000003 + value;
}

static void drift(weft_span *span, double dt, void *ctx) {
    (void)ctx;
    Position *position = weft_column_mut(span, Position);
    Velocity *velocity = weft_column_mut(span, Velocity);
    for (uint32_t i = 0; i < span->count; i++) {
        velocity[i].x = velocity[i].x * 0.999f - position[i].y * 0.013f;
        velocity[i].y = velocity[i].y * 0.999f + position[i].x * 0.017f;
        position[i].x += velocity[i].x * (float)dt;
        position[i].y += velocity[i].y * (float)dt;
    }
}

/* Jobs flip bits and spawn, so their merge order shows in IDs and rows. */
static void shed_sparks(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    const Position *position = weft_column(span, Position);
    uint64_t step = weft_world_time(span->world).step;
    for (uint32_t i = 0; i < span->count; i++) {
        weft_entity e = span->entities[i];
        if ((e + step) % 499 != 0) continue;
        weft_set_enabled(span->world, e, Burning, !weft_is_enabled(span->world, e, Burning));
        weft_spawn(span->world, WEFT_REF(Position, &position[i]), WEFT_DEFAULT(Spark), WEFT_VALUE(weft_ttl, {0.11}));
    }
}

static void burn(weft_span *span, double dt, void *ctx) {
    (void)ctx;
    Ship *ship = weft_column_mut(span, Ship);
    const Burning *burning = weft_column(span, Burning);
    WEFT_ROWS(i, span) {
        ship[i].health -= burning[i].damage;
        ship[i].energy = ship[i].energy * 0.97 + dt;
        if (ship[i].health <= 0) weft_despawn(span->world, span->entities[i]);
    }
}

static void follow(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    const Follows *follows = weft_column(span, Follows);
    const Position *position = weft_column(span, Position);
    weft_transform *transform = weft_column_mut(span, weft_transform);
    for (uint32_t i = 0; i < span->count; i++) {
        const Position *leader = weft_get(span->world, follows[i].target, Position);
        transform[i].x = position[i].x + (leader->x - position[i].x) * follows[i].pull;
        transform[i].y = position[i].y + (leader->y - position[i].y) * follows[i].pull;
        transform[i].rotation += follows[i].pull;
        note(span->world, span->entities[i]);
    }
}

static weft_entity draw_leader(weft_world *w) {
    char key[] = "leader ?";
    key[sizeof key - 2] = (char)('0' + draw(w, LEADERS));
    return weft_key_find(w, key);
}

static void launch_ship(weft_world *w, double dt, void *ctx) {
    (void)dt, (void)ctx;
    Ship ship = {.motto = "Vorw\xc3\xa4rts", .armour = {-1, 300, 7}, .health = FULL_HEALTH, .user = w, .veteran = true};
    ship.rank = (uint8_t)draw(w, 256);
    ship.rival = draw_leader(w);
    Velocity velocity = draw_velocity(w);
    weft_entity e = weft_spawn_bundle_named(w, "ship", WEFT_REF(Ship, &ship), WEFT_REF(Velocity, &velocity));

    Follows follows = {draw_leader(w), 0.3f};
    weft_set(w, e, Follows, follows);
    for (uint16_t years = 1; years <= 2; years++) {
        Knows knows = {draw_leader(w), years};
        weft_set(w, e, Knows, knows);
    }
    weft_entity parent = e;
    for (int depth = 0; depth < 2; depth++)
        parent = weft_spawn(w, WEFT_VALUE(weft_child_of, {parent}), WEFT_DEFAULT(weft_transform),
                            WEFT_VALUE(weft_relative_transform, {1.1f, 0.7f, 0.1f, 0.3f, 0.9f, 1.3f}));
}

static void note_loss(weft_world *w, weft_entity address, const void *event, void *ctx) {
    (void)address, (void)ctx;
    weft_resource_mut(w, Log)->losses++;
    note(w, ((const weft_on_despawn *)event)->entity);
}

static void scatter(weft_span *span, void *ctx) {
    (void)ctx;
    Velocity *velocity = weft_column_mut(span, Velocity);
    for (uint32_t i = 0; i < span->count; i++) velocity[i] = draw_velocity(span->world);
}

static void register_types(weft_world *w) {
    static const Burning embers = {3};
    weft_register_component(w, Position,
                            .fields = {WEFT_FIELD(Position, x, "float"), WEFT_FIELD(Position, y, "float")});
    weft_register_component(w, Velocity, .fields = {WEFT_FIELD(Velocity, x, "float"), WEFT_FIELD(Velocity, y, "float")},
                            .needs = {WEFT_TYPE(Position)});
    weft_register_component(w, Burning, .fields = {WEFT_FIELD(Burning, damage, "int")}, .defaults = &embers,
                            .enableable = true, .starts_off = true);
    weft_register_component(w, Ship,
                            .fields = {WEFT_FIELD(Ship, rank, "uint8_t"), WEFT_FIELD(Ship, energy, "double"),
                                       WEFT_FIELD(Ship, motto, "string"), WEFT_FIELD(Ship, armour, "int16_t[3]"),
                                       WEFT_FIELD(Ship, health, "int64_t"), WEFT_FIELD(Ship, user, "pointer"),
                                       WEFT_FIELD(Ship, veteran, "bool"), WEFT_FIELD(Ship, rival, "entity")});
    weft_register_component(w, Spark);
    weft_register_relationship(w, Follows, .fields = {WEFT_FIELD(Follows, pull, "float")}, .exclusive = true);
    weft_register_relationship(w, Knows, .fields = {WEFT_FIELD(Knows, years, "uint16_t")}, .sparse = true);
    weft_register_resource(w, Log, .fields = {WEFT_FIELD(Log, order, "uint64_t"), WEFT_FIELD(Log, losses, "uint32_t")});
}

static void add_fixed_system(weft_world *w, weft_system_desc system, const weft_query_desc *query) {
    system.phase = WEFT_PHASE_FIXED_UPDATE;
    if (query) system.query = weft_query_create(w, query);
    weft_system_add(w, &system);
}

static void add_systems(weft_world *w) {
    add_fixed_system(w, (weft_system_desc){.name = "drift", .each = drift, .parallel = true},
                     &(weft_query_desc){.include = {WEFT_TYPE(Velocity)}, .kind = WEFT_QUERY_LOGIC});
    add_fixed_system(w, (weft_system_desc){.name = "sparks", .each = shed_sparks, .parallel = true},
                     &(weft_query_desc){.present = {WEFT_TYPE(Burning)}});
    add_fixed_system(w, (weft_system_desc){.name = "burn", .each = burn, .before = {"sparks"}},
                     &(weft_query_desc){.include = {WEFT_TYPE(Ship), WEFT_TYPE(Burning)}, .masked = true});
    add_fixed_system(w, (weft_system_desc){.name = "follow", .each = follow},
                     &(weft_query_desc){.include = {WEFT_TYPE(Follows)}});
    weft_condition now_and_then = weft_if_and(weft_if_state("battle"), weft_if_every(0.05, 0.02));
    add_fixed_system(w, (weft_system_desc){.name = "launch", .run = launch_ship, .run_if = now_and_then}, NULL);
}

void scene_install(weft_world *w) {
    register_types(w);
    add_systems(w);
    weft_bundle_create(
        w, &(weft_bundle_desc){.name = "ship",
                               .required = {WEFT_TYPE(Ship), WEFT_TYPE(Velocity)},
                               .with = {{.type = WEFT_TYPE(Burning)}, {.type = WEFT_TYPE(weft_transform)}}});
    weft_observe(w, &(weft_observer_desc){.event = WEFT_TYPE(weft_on_despawn), .run = note_loss});
    weft_state_create(w,
                      &(weft_state_desc){.name = "battle", .on_blur = WEFT_STATE_PAUSE, .on_focus = WEFT_STATE_RESUME});
    weft_state_create(w, &(weft_state_desc){.name = "menu"});
}

void scene_populate(weft_world *w) {
    static const char *const keys[LEADERS] = {"leader 0", "leader 1", "leader 2", "leader 3", "leader 4"};
    weft_resource_set(w, Log, {0});
    weft_state_push(w, "battle");
    for (int i = 0; i < LEADERS; i++)
        weft_spawn(w, WEFT_VALUE(weft_key, {keys[i]}), WEFT_VALUE(Velocity, {(float)i, 0.1f}));
    weft_batch_spawn(w, &(weft_batch_desc){.count = DUST,
                                           .types = {WEFT_TYPE(Velocity), WEFT_TYPE(Burning)},
                                           .fill = {.run = scatter}});
    for (int i = 0; i < FIRST_SHIPS; i++) launch_ship(w, 0, NULL);
}

static void ignite_followers(weft_world *w) {
    weft_query_desc followers = {.targeting = {{WEFT_TYPE(Follows), draw_leader(w)}}, .temp = true};
    weft_query *query = weft_query_create(w, &followers);
    weft_batch_set_enabled(query, Burning, true);
    weft_query_destroy(query);
}

void scene_play(weft_world *w, uint32_t first, uint32_t end) {
    for (uint32_t frame = first; frame < end; frame++) {
        if (frame == PAUSE_FRAME) weft_state_push(w, "menu");
        if (frame == RESUME_FRAME) weft_state_pop(w);
        if (frame % 16 == 0) ignite_followers(w);
        if (frame % 25 == 0) weft_clone(w, draw_leader(w), true);
        /* Uneven frames, so that the clock's rounding decides how many steps each takes. */
        weft_update(w, frame % 3 ? 1.0 / 144 : 1.0 / 24);
    }
}
