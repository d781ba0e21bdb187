/* Puts the game together, and decides when a round ends. */
#include "../../check.h"
#include "rules.h"

weft_result add_systems(weft_world *w, weft_phase phase, weft_system_desc *systems, size_t count) {
    weft_result result = WEFT_OK;
    for (size_t i = 0; i < count && result == WEFT_OK; i++) {
        systems[i].phase = phase;
        result = weft_system_add(w, &systems[i]);
    }
    return result;
}

float random_between(weft_world *w, float low, float high) {
    return low + (high - low) * weft_random_float(weft_resource_mut(w, weft_random));
}

float round_progress(const weft_world *w) { return (float)weft_resource(w, Round)->steps / ROUND_STEPS; }

static void move(weft_span *span, double dt, void *ctx) {
    (void)ctx;
    weft_transform *place = weft_column_mut(span, weft_transform);
    const Velocity *velocity = weft_column(span, Velocity);
    for (uint32_t i = 0; i < span->count; i++) {
        place[i].x += velocity[i].x * (float)dt;
        place[i].y += velocity[i].y * (float)dt;
    }
}

static void referee(weft_world *w, double dt, void *ctx) {
    (void)dt, (void)ctx;
    uint32_t steps = ++weft_resource_mut(w, Round)->steps;
    if (weft_get(w, ship_find(w), Ship)->hull <= 0)
        weft_state_push(w, "lost");
    else if (steps >= ROUND_STEPS)
        weft_state_push(w, "won");
}

/* These sparks belong to the new state, so they fly while all that belongs to "play" is paused. */
static void wreck_ship(weft_world *w, const char *state, void *ctx) {
    (void)state, (void)ctx;
    weft_emit(w, WEFT_WORLD, Blast, {ship_position(w), 260, 1500, {255, 255, 255, 255}, true});
}

static weft_result round_plugin(weft_world *w, void *ctx) {
    (void)ctx;
    weft_state_create(w,
                      &(weft_state_desc){.name = "play", .on_blur = WEFT_STATE_PAUSE, .on_focus = WEFT_STATE_RESUME});
    weft_state_create(w, &(weft_state_desc){.name = "pause"});
    weft_state_create(w, &(weft_state_desc){.name = "won"});
    weft_state_create(w, &(weft_state_desc){.name = "lost", .entered = wreck_ship});
    weft_resource_add(w, Round);

    weft_query *movers = LOGIC_QUERY(w, WEFT_TYPE(weft_transform), WEFT_TYPE(Velocity));
    weft_system_desc first = {.name = "move", .query = movers, .each = move, .parallel = true};
    weft_system_desc last = {.name = "referee", .run = referee, .run_if = weft_if_state("play")};
    weft_result result = add_systems(w, WEFT_PHASE_FIXED_PRE_UPDATE, &first, 1);
    return result != WEFT_OK ? result : add_systems(w, WEFT_PHASE_FIXED_LAST, &last, 1);
}

weft_world *game_create(uint64_t seed, uint32_t workers) {
    weft_world *w =
        weft_world_create(&(weft_world_desc){.timestep = 1.0 / STEP_RATE, .workers = workers, .seed = seed});
    CHECK(w != NULL);
    types_register(w);
    CHECK(prefabs_read(w, ARENA_PREFABS));
    weft_plugin_fn *plugins[] = {round_plugin, grid_plugin,    ship_plugin,   weapons_plugin,
                                 waves_plugin, enemies_plugin, effects_plugin};
    for (size_t i = 0; i < COUNT_OF(plugins); i++) CHECK(weft_plugin_add(w, plugins[i], NULL) == WEFT_OK);

    CHECK(weft_state_push(w, "play") == WEFT_OK && weft_startup(w) == WEFT_OK);
    return w;
}

void game_step(weft_world *w, const Input *input) {
    weft_resource_set(w, Input, *input);
    CHECK(weft_step(w) == WEFT_OK);
}
