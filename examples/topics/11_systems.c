/* Systems and phases: a plugin, a fixed timestep, ordering and a run condition. */
#include <weft/weft.h>

#include "../check.h"

WEFT_STRUCT(Rocket, { float height, speed; });

static const float THRUST = 4;

static void launch(weft_world *w, double dt, void *ctx) {
    (void)dt, (void)ctx;
    weft_spawn(w, WEFT_DEFAULT(Rocket), WEFT_VALUE(weft_key, {"rocket"}));
}

static void accelerate(weft_span *span, double dt, void *ctx) {
    (void)ctx;
    Rocket *rocket = weft_column_mut(span, Rocket);
    for (uint32_t i = 0; i < span->count; i++) rocket[i].speed += THRUST * (float)dt;
}

static void climb(weft_span *span, double dt, void *ctx) {
    (void)ctx;
    Rocket *rocket = weft_column_mut(span, Rocket);
    for (uint32_t i = 0; i < span->count; i++) rocket[i].height += rocket[i].speed * (float)dt;
}

static float height_of(const weft_world *w) { return weft_get(w, weft_key_find(w, "rocket"), Rocket)->height; }

static void report(weft_world *w, double dt, void *ctx) {
    (void)dt;
    printf("height %g\n", (double)height_of(w));
    ++*(int *)ctx;
}

static weft_result rocket_plugin(weft_world *w, void *reports) {
    weft_result result = weft_register_component(w, Rocket);
    weft_query *rockets = weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Rocket)}});
    const weft_system_desc systems[] = {
        {.name = "launch", .phase = WEFT_PHASE_STARTUP, .run = launch},
        {.name = "climb", .phase = WEFT_PHASE_FIXED_UPDATE, .query = rockets, .each = climb},
        {.name = "accelerate",
         .phase = WEFT_PHASE_FIXED_UPDATE,
         .query = rockets,
         .each = accelerate,
         .before = {"climb"}},
        {.name = "report", .phase = WEFT_PHASE_RENDER, .run = report, .ctx = reports, .run_if = weft_if_every(1, 0)},
    };
    for (size_t i = 0; i < sizeof systems / sizeof *systems && result == WEFT_OK; i++)
        result = weft_system_add(w, &systems[i]);
    return result;
}

int main(void) {
    weft_world *w = weft_world_create(&(weft_world_desc){.timestep = 0.5});
    int reports = 0;
    CHECK(w != NULL && weft_plugin_add(w, rocket_plugin, &reports) == WEFT_OK);

    /* This would report a `before` or `after` that names a system in a phase on the wrong side. */
    CHECK(weft_schedule_check(w) == WEFT_OK);

    /* Two seconds are four fixed steps, whatever the frame rate. */
    weft_startup(w);
    for (int frame = 0; frame < 16; frame++) weft_update(w, 0.125);
    CHECK(weft_world_time(w).step == 4 && height_of(w) == 10 && reports == 2);

    /* With the fixed group off, the simulation stands still and frames go on. */
    weft_phase_set_enabled(w, WEFT_PHASE_FIXED_GROUP, false);
    weft_update(w, 1);
    CHECK(height_of(w) == 10 && reports == 3);

    weft_shutdown(w);
    weft_world_destroy(w);
    return 0;
}
