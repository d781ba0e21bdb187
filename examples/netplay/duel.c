/* The rules of the duel. All its state is in the world, and all its arithmetic is the same on every machine. */
#include "duel.h"

#include "../check.h"

enum { SEED = 2024, MOST_ROCKS = 48, RELOAD_STEPS = 6 };

static const float FIELD_SIZE = 400, TURN_RATE = 4, THRUST = 200, DRAG = 0.98f;
static const float SHOT_SPEED = 300, ROCK_SPEED = 40, ROCK_RADIUS = 12;
static const double SHOT_SECONDS = 1, ROCK_INTERVAL = 0.25, ROCK_JITTER = 0.1;
static const char *const SHIP_KEYS[PLAYERS] = {"ship 1", "ship 2"};

WEFT_STRUCT(Body, { float x, y, dx, dy; });
WEFT_STRUCT(Ship, {
    float heading;
    int32_t player, reload;
    uint32_t score;
});
WEFT_STRUCT(Shot, { weft_entity shooter; });
WEFT_STRUCT(Inputs, { uint8_t buttons[PLAYERS]; });
WEFT_DECLARE_TAG(Rock);

static void fly(weft_span *span, double dt, void *ctx) {
    (void)ctx;
    const Inputs *inputs = weft_resource(span->world, Inputs);
    Ship *ship = weft_column_mut(span, Ship);
    Body *body = weft_column_mut(span, Body);
    for (uint32_t i = 0; i < span->count; i++) {
        uint8_t buttons = inputs->buttons[ship[i].player];
        if (buttons & BUTTON_LEFT) ship[i].heading -= TURN_RATE * (float)dt;
        if (buttons & BUTTON_RIGHT) ship[i].heading += TURN_RATE * (float)dt;

        float sine, cosine, push = buttons & BUTTON_THRUST ? THRUST * (float)dt : 0;
        weft_sin_cos(ship[i].heading, &sine, &cosine);
        body[i].dx = body[i].dx * DRAG + cosine * push;
        body[i].dy = body[i].dy * DRAG + sine * push;

        if (ship[i].reload > 0) ship[i].reload--;
        if (ship[i].reload > 0 || !(buttons & BUTTON_FIRE)) continue;
        ship[i].reload = RELOAD_STEPS;
        weft_spawn(span->world, WEFT_VALUE(Body, {body[i].x, body[i].y, cosine * SHOT_SPEED, sine * SHOT_SPEED}),
                   WEFT_VALUE(Shot, {span->entities[i]}), WEFT_VALUE(weft_ttl, {SHOT_SECONDS}));
    }
}

static float wrap(float x) { return x < 0 ? x + FIELD_SIZE : x >= FIELD_SIZE ? x - FIELD_SIZE : x; }

static void move(weft_span *span, double dt, void *ctx) {
    (void)ctx;
    Body *body = weft_column_mut(span, Body);
    for (uint32_t i = 0; i < span->count; i++) {
        body[i].x = wrap(body[i].x + body[i].dx * (float)dt);
        body[i].y = wrap(body[i].y + body[i].dy * (float)dt);
    }
}

static weft_entity rock_at(weft_query *rocks, const Body *shot) {
    weft_entity found = WEFT_NONE;
    WEFT_EACH(span, rocks) {
        const Body *rock = weft_column(span, Body);
        for (uint32_t i = 0; i < span->count; i++) {
            float dx = rock[i].x - shot->x, dy = rock[i].y - shot->y;
            if (dx * dx + dy * dy < ROCK_RADIUS * ROCK_RADIUS) found = span->entities[i];
        }
    }
    return found;
}

static void hit(weft_span *span, double dt, void *rocks) {
    (void)dt;
    const Body *body = weft_column(span, Body);
    const Shot *shot = weft_column(span, Shot);
    for (uint32_t i = 0; i < span->count; i++) {
        weft_entity rock = rock_at(rocks, &body[i]);
        if (rock == WEFT_NONE || weft_is_despawning(span->world, rock)) continue;
        weft_get_mut(span->world, shot[i].shooter, Ship)->score++;
        weft_despawn(span->world, rock);
        weft_despawn(span->world, span->entities[i]);
    }
}

static void add_rock(weft_world *w, double dt, void *rocks) {
    (void)dt;
    if (weft_query_count(rocks) >= MOST_ROCKS) return;
    /* One draw a statement: C does not say in which order an initialiser or an argument list is evaluated. */
    weft_random *random = weft_resource_mut(w, weft_random);
    Body body = {.dy = ROCK_SPEED};
    body.x = weft_random_float(random) * FIELD_SIZE;
    body.dx = (weft_random_float(random) * 2 - 1) * ROCK_SPEED;
    weft_spawn(w, WEFT_REF(Body, &body), WEFT_DEFAULT(Rock));
}

static void register_types(weft_world *w) {
    weft_register_component(w, Body);
    weft_register_component(w, Ship);
    weft_register_component(w, Shot);
    weft_register_component(w, Rock);
    /* The length is an enumerator, whose value the struct's text does not tell. */
    weft_register_resource(w, Inputs, .fields = {WEFT_FIELD(Inputs, buttons, "uint8_t")});
}

static weft_query *bodies_with(weft_world *w, const weft_type *type) {
    return weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Body), type}});
}

static void add_systems(weft_world *w) {
    weft_query *rocks = bodies_with(w, WEFT_TYPE(Rock));
    const weft_phase phase = WEFT_PHASE_FIXED_UPDATE;
    const weft_system_desc systems[] = {
        {.name = "fly", .phase = phase, .query = bodies_with(w, WEFT_TYPE(Ship)), .each = fly},
        {.name = "move", .phase = phase, .query = bodies_with(w, NULL), .each = move},
        {.name = "hit", .phase = phase, .query = bodies_with(w, WEFT_TYPE(Shot)), .each = hit, .ctx = rocks},
        {.name = "add rock",
         .phase = phase,
         .run = add_rock,
         .ctx = rocks,
         .run_if = weft_if_every(ROCK_INTERVAL, ROCK_JITTER)},
    };
    for (size_t i = 0; i < sizeof systems / sizeof *systems; i++) CHECK(weft_system_add(w, &systems[i]) == WEFT_OK);
}

weft_world *duel_create(void) {
    weft_world *w = weft_world_create(&(weft_world_desc){.timestep = 1.0 / FRAME_RATE, .seed = SEED});
    CHECK(w != NULL);
    register_types(w);
    add_systems(w);
    for (int player = 0; player < PLAYERS; player++) {
        Body body = {.x = FIELD_SIZE * (float)(player + 1) / (PLAYERS + 1), .y = FIELD_SIZE / 2};
        weft_spawn(w, WEFT_VALUE(weft_key, {SHIP_KEYS[player]}), WEFT_REF(Body, &body),
                   WEFT_VALUE(Ship, {.player = player}));
    }
    return w;
}

const weft_type *duel_inputs(void) { return WEFT_TYPE(Inputs); }

void duel_step(weft_world *w, const uint8_t buttons[PLAYERS]) {
    weft_resource_set(w, Inputs, {{buttons[0], buttons[1]}});
    CHECK(weft_step(w) == WEFT_OK);
}

uint32_t duel_score(const weft_world *w, int player) {
    return weft_get(w, weft_key_find(w, SHIP_KEYS[player]), Ship)->score;
}

void duel_cheat(weft_world *w, int player) { weft_get_mut(w, weft_key_find(w, SHIP_KEYS[player]), Ship)->score++; }
