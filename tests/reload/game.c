/* The reloadable module. Every effect of its code is scaled by VERSION, so the host can tell which one ran. */
#include "game.h"

#include <stdlib.h>

static void run(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    Distance *distance = weft_column_mut(span, Distance);
    for (uint32_t i = 0; i < span->count; i++) distance[i].value += VERSION;
}

static void ring(weft_world *w, double dt, void *ctx) {
    (void)dt, (void)ctx;
    weft_resource_mut(w, Tally)->alarms += VERSION;
}

static void count_ping(weft_world *w, weft_entity address, const void *event, void *ctx) {
    (void)address, (void)event, (void)ctx;
    weft_resource_mut(w, Tally)->pings += VERSION;
}

static void count_arrivals(weft_span *span, void *ctx) {
    (void)ctx;
    weft_resource_mut(span->world, Tally)->arrivals += VERSION * (int32_t)span->count;
}

static void ping_on_exit(weft_world *w, const char *state, void *ctx) {
    (void)state, (void)ctx;
    weft_signal(w, WEFT_WORLD, Ping);
}

static bool copy_battery(void *to, const void *from, void *ctx) {
    (void)ctx;
    const int32_t *charge = ((const Battery *)from)->charge;
    int32_t *copy = malloc(sizeof *copy);
    if (copy) *copy = charge ? *charge : 0;
    ((Battery *)to)->charge = copy;
    return copy != NULL;
}

static void drop_battery(void *value, void *ctx) {
    *(int *)ctx = VERSION;
    free(((Battery *)value)->charge);
}

static void register_types(weft_world *w, game_memory *memory) {
    static const Distance head_start = {HEAD_START * VERSION};
    weft_register_component(w, Battery, .copy = copy_battery, .drop = drop_battery, .ctx = &memory->last_dropper,
                            .transient = true);
    weft_register_component(w, Distance, .fields = {WEFT_FIELD(Distance, value, "int32_t")}, .defaults = &head_start);
}

static void add_systems(weft_world *w, game_memory *memory) {
    if (!memory->runners)
        memory->runners = weft_query_create(w, &(weft_query_desc){.name = "runners", .include = {WEFT_TYPE(Distance)}});
    weft_system_add(w, &(weft_system_desc){.name = "run",
                                           .phase = WEFT_PHASE_FIXED_UPDATE,
                                           .query = memory->runners,
                                           .each = run,
                                           .parallel = true,
                                           .replace = true});
    weft_system_add(w, &(weft_system_desc){.name = "alarm",
                                           .phase = WEFT_PHASE_FIXED_UPDATE,
                                           .run = ring,
                                           .after = {"run"},
                                           .run_if = weft_if_every(weft_world_time(w).timestep * STEPS_PER_ALARM, 0),
                                           .replace = true});
}

static void attach(weft_world *w, game_memory *memory) {
    register_types(w, memory);
    add_systems(w, memory);
    weft_observe(w,
                 &(weft_observer_desc){.event = WEFT_TYPE(Ping), .run = count_ping, .name = "count", .replace = true});
    weft_state_create(w, &(weft_state_desc){.name = "race", .exited = ping_on_exit, .replace = true});
    memory->arrivals =
        weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Battery)}, .on_added = count_arrivals});
}

static void populate(weft_world *w, game_memory *memory) {
    weft_state_push(w, "race");
    weft_batch_spawn(w, &(weft_batch_desc){.count = RUNNERS, .types = {WEFT_TYPE(Distance)}});
    int32_t charge = FULL_CHARGE;
    memory->captain =
        weft_spawn(w, WEFT_VALUE(Distance, {0}), WEFT_VALUE(Battery, {&charge}), WEFT_VALUE(weft_key, {"captain"}));
    weft_spawn(w, WEFT_VALUE(weft_child_of, {memory->captain}), WEFT_VALUE(weft_name, {"flag"}));
    memory->checkpoint = weft_checkpoint_create(w);
    weft_checkpoint_save(memory->checkpoint);
}

static void detach(game_memory *memory) { weft_query_destroy(memory->arrivals); }

const game_module game = {attach, populate, weft_step, detach};
