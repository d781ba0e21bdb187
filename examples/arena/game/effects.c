/* What only looks good: sparks, shockwaves, and a woven floor that they light up.
 * They are in the game's world so that they rewind. A networked game would give them a world of their own. */
#include "rules.h"

enum { TILE_SIZE = 8, FLOOR_COLUMNS = ARENA_WIDTH / TILE_SIZE, FLOOR_ROWS = ARENA_HEIGHT / TILE_SIZE };

static const float SPARK_DRAG = 0.95f, SPARK_SPEED_PER_RADIUS = 4.5f, LONGEST_SPARK = 1.5f, LIGHT_STRENGTH = 0.5f;
static const float SHOCKWAVE_SECONDS = 0.3f, BRIGHTEST_FLOOR = 0.5f;
static const Tint DARK_FLOOR = {14, 20, 56, 255};

static void lay_tiles(weft_span *span, void *ctx) {
    (void)ctx;
    weft_transform *place = weft_column_mut(span, weft_transform);
    Sprite *sprite = weft_column_mut(span, Sprite);
    Tint *tint = weft_column_mut(span, Tint);
    for (uint32_t i = 0; i < span->count; i++) {
        uint32_t column = i % FLOOR_COLUMNS, row = i / FLOOR_COLUMNS;
        Vec at = {((float)column + 0.5f) * TILE_SIZE, ((float)row + 0.5f) * TILE_SIZE};
        place[i] = transform_at(at, (column + row) % 2 ? TURN / 4 : 0);
        sprite[i] = (Sprite){SHAPE_THREAD, TILE_SIZE / 3.0f};
        tint[i] = DARK_FLOOR;
    }
}

static uint8_t brighten(uint8_t channel, uint8_t light, float share) {
    float goal = (float)light * BRIGHTEST_FLOOR, now = channel;
    return goal > now ? (uint8_t)(now + (goal - now) * share) : channel;
}

static void light_floor(weft_world *w, const Blast *blast) {
    weft_entity first = weft_resource(w, Floor)->first_tile;
    int left = (int)clamp((blast->at.x - blast->radius) / TILE_SIZE, 0, FLOOR_COLUMNS);
    int right = (int)clamp((blast->at.x + blast->radius) / TILE_SIZE + 1, 0, FLOOR_COLUMNS);
    int top = (int)clamp((blast->at.y - blast->radius) / TILE_SIZE, 0, FLOOR_ROWS);
    int bottom = (int)clamp((blast->at.y + blast->radius) / TILE_SIZE + 1, 0, FLOOR_ROWS);
    for (int row = top; row < bottom; row++) {
        for (int column = left; column < right; column++) {
            weft_entity tile = first + (weft_entity)(row * FLOOR_COLUMNS + column);
            float distance = vec_length(vec_sub(position_of(weft_get(w, tile, weft_transform)), blast->at));
            float share = clamp(1 - distance / blast->radius, 0, 1) * LIGHT_STRENGTH;
            Tint *tint = weft_get_mut(w, tile, Tint);
            tint->r = brighten(tint->r, blast->tint.r, share);
            tint->g = brighten(tint->g, blast->tint.g, share);
            tint->b = brighten(tint->b, blast->tint.b, share);
        }
    }
}

/* Tiles change colour and never move, so the renderer works out their corners once. */
static void dim_floor(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    Tint *tint = weft_column_mut(span, Tint);
    for (uint32_t i = 0; i < span->count; i++) {
        if (tint[i].r > DARK_FLOOR.r) tint[i].r--;
        if (tint[i].g > DARK_FLOOR.g) tint[i].g--;
        if (tint[i].b > DARK_FLOOR.b) tint[i].b--;
    }
}

static void throw_sparks(weft_span *span, void *ctx) {
    const Blast *blast = ctx;
    weft_random *random = weft_resource_mut(span->world, weft_random);
    weft_transform *place = weft_column_mut(span, weft_transform);
    Velocity *velocity = weft_column_mut(span, Velocity);
    Sprite *sprite = weft_column_mut(span, Sprite);
    Tint *tint = weft_column_mut(span, Tint);
    weft_ttl *ttl = weft_column_mut(span, weft_ttl);
    for (uint32_t i = 0; i < span->count; i++) {
        float angle = weft_random_float(random) * TURN, vigor = weft_random_float(random);
        place[i] = transform_at(blast->at, angle);
        velocity[i] = vec_polar(angle, blast->radius * SPARK_SPEED_PER_RADIUS * vigor);
        sprite[i] = (Sprite){SHAPE_SPARK, 1.5f + 2 * vigor};
        tint[i] = blast->tint;
        ttl[i].remaining = (double)(LONGEST_SPARK * (0.3f + 0.7f * weft_random_float(random)));
    }
}

static void show_blast(weft_world *w, weft_entity address, const void *event, void *ctx) {
    (void)address, (void)ctx;
    Blast blast = *(const Blast *)event;
    light_floor(w, &blast);
    weft_batch_spawn(w, &(weft_batch_desc){.count = blast.sparks,
                                           .types = {WEFT_TYPE(Spark), WEFT_TYPE(weft_transform), WEFT_TYPE(Velocity),
                                                     WEFT_TYPE(Sprite), WEFT_TYPE(Tint), WEFT_TYPE(weft_ttl)},
                                           .fill = {throw_sparks, &blast, sizeof blast},
                                           .recycle = true});
    if (!blast.shockwave) return;
    weft_spawn(w, WEFT_VALUE(Shockwave, {blast.radius / SHOCKWAVE_SECONDS}), WEFT_VALUE(Sprite, {SHAPE_RING, 0}),
               WEFT_VALUE(weft_transform, transform_at(blast.at, 0)), WEFT_REF(Tint, &blast.tint),
               WEFT_VALUE(weft_ttl, {SHOCKWAVE_SECONDS}));
}

static uint8_t opacity(float share) { return (uint8_t)(clamp(share, 0, 1) * UINT8_MAX); }

static void fade_sparks(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    const weft_ttl *ttl = weft_column(span, weft_ttl);
    Velocity *velocity = weft_column_mut(span, Velocity);
    Tint *tint = weft_column_mut(span, Tint);
    for (uint32_t i = 0; i < span->count; i++) {
        velocity[i] = vec_scale(velocity[i], SPARK_DRAG);
        tint[i].a = opacity((float)ttl[i].remaining / LONGEST_SPARK);
    }
}

static void widen_shockwaves(weft_span *span, double dt, void *ctx) {
    (void)ctx;
    const Shockwave *shockwave = weft_column(span, Shockwave);
    const weft_ttl *ttl = weft_column(span, weft_ttl);
    Sprite *sprite = weft_column_mut(span, Sprite);
    Tint *tint = weft_column_mut(span, Tint);
    for (uint32_t i = 0; i < span->count; i++) {
        sprite[i].radius += shockwave[i].speed * (float)dt;
        tint[i].a = opacity(2 * (float)ttl[i].remaining / SHOCKWAVE_SECONDS);
    }
}

static void set_off_firework(weft_world *w, double dt, void *ctx) {
    (void)dt, (void)ctx;
    Blast blast = {.radius = 130, .sparks = 900, .tint = {.b = 255, .a = 255}, .shockwave = true};
    blast.at.x = random_between(w, 0, ARENA_WIDTH);
    blast.at.y = random_between(w, 0, ARENA_HEIGHT);
    blast.tint.r = opacity(random_between(w, 0, 1));
    blast.tint.g = (uint8_t)(UINT8_MAX - blast.tint.r / 2);
    weft_emit(w, WEFT_WORLD, Blast, blast);
}

weft_result effects_plugin(weft_world *w, void *ctx) {
    (void)ctx;
    weft_batch_desc tiles = {.count = FLOOR_COLUMNS * FLOOR_ROWS,
                             .types = {WEFT_TYPE(Tile), WEFT_TYPE(weft_transform), WEFT_TYPE(Sprite), WEFT_TYPE(Tint)},
                             .fill = {.run = lay_tiles}};
    weft_resource_set(w, Floor, {weft_batch_spawn(w, &tiles).first});
    weft_observe(w, &(weft_observer_desc){.address = WEFT_WORLD, .event = WEFT_TYPE(Blast), .run = show_blast});

    weft_condition dusk = weft_if_and(weft_if_not(weft_if_state("pause")), weft_if_every(0.05, 0));
    weft_condition party = weft_if_and(weft_if_state("won"), weft_if_every(0.2, 0.1));
    weft_system_desc systems[] = {
        {.name = "sparks", .query = LOGIC_QUERY(w, WEFT_TYPE(Spark)), .each = fade_sparks, .parallel = true},
        {.name = "shockwaves", .query = LOGIC_QUERY(w, WEFT_TYPE(Shockwave)), .each = widen_shockwaves},
        {.name = "floor", .query = LOGIC_QUERY(w, WEFT_TYPE(Tile)), .each = dim_floor, .run_if = dusk},
        {.name = "fireworks", .run = set_off_firework, .run_if = party},
    };
    return add_systems(w, WEFT_PHASE_FIXED_POST_UPDATE, systems, COUNT_OF(systems));
}
