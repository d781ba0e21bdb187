/* The demo: 200,000 particles move, catch fire, expire and are replaced, for 600 frames with no display. */
#include <weft/weft.h>

#include "check.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

enum { DEFAULT_ENTITIES = 200000, FRAMES = 600, FRAME_RATE = 60, WORKERS = 2, SCENERY_SHARE = 4, BAR_WIDTH = 40 };
/* A particle lives for one to five seconds, and catches fire once in every FIRE_CYCLE steps. */
enum { SHORTEST_LIFE = 60, LONGEST_LIFE = 300, FIRE_CYCLE = 64, FIRE_STEPS = 8 };

static const float FIELD_SIZE = 1000, TOP_SPEED = 50;

WEFT_STRUCT(Position, { float x, y; });
WEFT_STRUCT(Velocity, { float x, y; });
WEFT_STRUCT(Lifetime, { int32_t steps; });
WEFT_STRUCT(Burning, { int32_t steps; });

/* What the demo keeps outside the world. None of it steers the simulation. */
typedef struct {
    uint32_t entities, scenery;
    Position *mirror; /* The scenery and then the particles, as a renderer's buffer would hold them. */
    uint64_t respawned, ignited, copied;
} Demo;

static float random_between(weft_random *random, float low, float high) {
    return low + (high - low) * weft_random_float(random);
}

static Position random_position(weft_random *random) {
    Position position;
    position.x = random_between(random, 0, FIELD_SIZE);
    position.y = random_between(random, 0, FIELD_SIZE);
    return position;
}

static void spawn_particle(weft_world *w) {
    weft_random *random = weft_resource_mut(w, weft_random);
    Position position = random_position(random);
    Velocity velocity;
    velocity.x = random_between(random, -TOP_SPEED, TOP_SPEED);
    velocity.y = random_between(random, -TOP_SPEED, TOP_SPEED);
    Lifetime lifetime = {SHORTEST_LIFE + (int32_t)weft_random_below(random, LONGEST_LIFE - SHORTEST_LIFE)};
    weft_spawn(w, WEFT_REF(Position, &position), WEFT_REF(Velocity, &velocity), WEFT_REF(Lifetime, &lifetime),
               WEFT_DEFAULT(Burning));
}

static void scatter(weft_span *span, void *ctx) {
    (void)ctx;
    weft_random *random = weft_resource_mut(span->world, weft_random);
    Position *position = weft_column_mut(span, Position);
    for (uint32_t i = 0; i < span->count; i++) position[i] = random_position(random);
}

static void populate(weft_world *w, double dt, void *ctx) {
    (void)dt;
    const Demo *demo = ctx;
    weft_batch_spawn(
        w, &(weft_batch_desc){.count = demo->scenery, .types = {WEFT_TYPE(Position)}, .fill = {.run = scatter}});
    for (uint32_t i = demo->scenery; i < demo->entities; i++) spawn_particle(w);
}

static void move(weft_span *span, double dt, void *ctx) {
    (void)ctx;
    Position *position = weft_column_mut(span, Position);
    const Velocity *velocity = weft_column(span, Velocity);
    for (uint32_t i = 0; i < span->count; i++) {
        position[i].x += velocity[i].x * (float)dt;
        position[i].y += velocity[i].y * (float)dt;
    }
}

static void ignite(weft_span *span, double dt, void *ctx) {
    (void)dt;
    Demo *demo = ctx;
    const Lifetime *lifetime = weft_column(span, Lifetime);
    Burning *burning = weft_column_mut(span, Burning);
    for (uint32_t i = 0; i < span->count; i++) {
        if (lifetime[i].steps % FIRE_CYCLE != 0) continue;
        burning[i].steps = FIRE_STEPS;
        weft_set_enabled(span->world, span->entities[i], Burning, true);
        demo->ignited++;
    }
}

/* A burning particle ages twice as fast. */
static void burn(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    Lifetime *lifetime = weft_column_mut(span, Lifetime);
    Burning *burning = weft_column_mut(span, Burning);
    WEFT_ROWS(i, span) {
        lifetime[i].steps--;
        if (--burning[i].steps == 0) weft_set_enabled(span->world, span->entities[i], Burning, false);
    }
}

static void age(weft_span *span, double dt, void *ctx) {
    (void)dt;
    Demo *demo = ctx;
    Lifetime *lifetime = weft_column_mut(span, Lifetime);
    for (uint32_t i = 0; i < span->count; i++) {
        if (--lifetime[i].steps > 0) continue;
        weft_despawn(span->world, span->entities[i]);
        spawn_particle(span->world);
        demo->respawned++;
    }
}

static Position *mirror_of(const Demo *demo, const weft_span *span) {
    return demo->mirror + (weft_archetype_has(span->archetype, Velocity) ? demo->scenery : 0);
}

/* Its query has a `changed` list, so the scenery comes here in the first frame and never again. */
static void copy_out(weft_span *span, double dt, void *ctx) {
    (void)dt;
    Demo *demo = ctx;
    memcpy(mirror_of(demo, span), weft_column(span, Position), span->count * sizeof(Position));
    demo->copied += span->count;
}

static void register_types(weft_world *w) {
    weft_register_component(w, Position);
    weft_register_component(w, Velocity);
    weft_register_component(w, Lifetime);
    weft_register_component(w, Burning, .enableable = true, .starts_off = true);
}

static void add_systems(weft_world *w, Demo *demo) {
    weft_query *movers =
        weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Position), WEFT_TYPE(Velocity)}});
    weft_query *mortals =
        weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Lifetime)}, .present = {WEFT_TYPE(Burning)}});
    weft_query *on_fire =
        weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Lifetime), WEFT_TYPE(Burning)}, .masked = true});
    weft_query *moved =
        weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Position)}, .changed = {WEFT_TYPE(Position)}});
    const weft_system_desc systems[] = {
        {.name = "populate", .phase = WEFT_PHASE_STARTUP, .run = populate, .ctx = demo},
        {.name = "move", .phase = WEFT_PHASE_FIXED_UPDATE, .query = movers, .each = move, .parallel = true},
        {.name = "ignite", .phase = WEFT_PHASE_FIXED_UPDATE, .query = mortals, .each = ignite, .ctx = demo},
        {.name = "burn", .phase = WEFT_PHASE_FIXED_UPDATE, .query = on_fire, .each = burn},
        {.name = "age", .phase = WEFT_PHASE_FIXED_UPDATE, .query = mortals, .each = age, .ctx = demo},
        {.name = "copy out", .phase = WEFT_PHASE_RENDER, .query = moved, .each = copy_out, .ctx = demo},
    };
    for (size_t i = 0; i < sizeof systems / sizeof *systems; i++) CHECK(weft_system_add(w, &systems[i]) == WEFT_OK);
}

static double milliseconds_now(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void show_progress(int frame) {
    printf("\r[");
    for (int i = 0; i < BAR_WIDTH; i++) putchar(i < frame * BAR_WIDTH / FRAMES ? '#' : '.');
    printf("] frame %d of %d%s", frame, FRAMES, frame == FRAMES ? "\n" : "");
    fflush(stdout);
}

/* Returns the milliseconds that a frame took on average. */
static double run_frames(weft_world *w) {
    enum { STANDARD_OUTPUT = 1 };
    bool on_terminal = isatty(STANDARD_OUTPUT);
    double total = 0;
    for (int frame = 1; frame <= FRAMES; frame++) {
        double start = milliseconds_now();
        CHECK(weft_update(w, 1.0 / FRAME_RATE) == WEFT_OK);
        total += milliseconds_now() - start;
        if (on_terminal && frame % (FRAMES / BAR_WIDTH) == 0) show_progress(frame);
    }
    return total / FRAMES;
}

static void check_result(weft_world *w, const Demo *demo) {
    uint32_t particles = demo->entities - demo->scenery;
    CHECK(weft_world_stats(w).entities == demo->entities && demo->respawned >= particles);
    CHECK(demo->copied == demo->scenery + (uint64_t)particles * FRAMES);
    WEFT_EACH_MATCH(span, w, {.include = {WEFT_TYPE(Position)}}) {
        const void *positions = weft_column(span, Position);
        CHECK(memcmp(mirror_of(demo, span), positions, span->count * sizeof(Position)) == 0);
    }
}

static void print_report(weft_world *w, const Demo *demo, double frame_time) {
    weft_system_info system;
    for (uint32_t i = 0; weft_system_at(w, i, &system); i++)
        if (system.runs == FRAMES && strncmp(system.name, "weft.", strlen("weft.")) != 0)
            printf("  %-10s %7.3f ms\n", system.name, system.total_seconds * 1e3 / FRAMES);

    uint64_t hash = 0;
    CHECK(weft_world_hash(w, &hash) == WEFT_OK);
    printf("%" PRIu64 " respawned, %" PRIu64 " caught fire, %.0f%% of positions copied, hash %016" PRIx64 "\n",
           demo->respawned, demo->ignited, 100.0 * (double)demo->copied / demo->entities / FRAMES, hash);
    printf("%u entities, %d frames: %.3f ms per frame\n", demo->entities, FRAMES, frame_time);
}

int main(int argc, char **argv) {
    char *rest = NULL;
    unsigned long entities = argc > 1 ? strtoul(argv[1], &rest, 10) : DEFAULT_ENTITIES;
    if (argc > 2 || (rest && *rest) || entities < SCENERY_SHARE || entities > WEFT_MAX_SLOTS / 2) {
        fprintf(stderr, "usage: weft_demo [ENTITIES], from %d to %u\n", SCENERY_SHARE, WEFT_MAX_SLOTS / 2);
        return 2;
    }
    Demo demo = {.entities = (uint32_t)entities, .scenery = (uint32_t)entities / SCENERY_SHARE};
    demo.mirror = calloc(demo.entities, sizeof(Position));
    /* A replacement takes its slot while the particle that it replaces still holds one. */
    weft_world *w = weft_world_create(&(weft_world_desc){.max_entities = 2 * demo.entities, .workers = WORKERS});
    CHECK(w != NULL && demo.mirror != NULL);

    register_types(w);
    add_systems(w, &demo);
    CHECK(weft_startup(w) == WEFT_OK);
    weft_timing_set_enabled(w, true);
    double frame_time = run_frames(w);
    check_result(w, &demo);
    print_report(w, &demo, frame_time);

    weft_world_destroy(w);
    free(demo.mirror);
    return 0;
}
