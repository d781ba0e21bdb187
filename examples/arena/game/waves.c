/* Waves: what comes over the edge of the arena, and when. */
#include "grid.h"
#include "rules.h"

typedef struct {
    const char *name, *prefab;
    double every;       /**< Seconds between packs. */
    float starts;       /**< How far into the round. */
    float fewest, most; /**< In a pack, at the start of the round and at its end. */
} Wave;

static const Wave WAVES[] = {
    {"mites", "mite", 0.6, 0, 14, 300},
    {"darts", "dart", 3.5, 0.12f, 3, 36},
    {"carriers", "carrier", 9, 0.2f, 1, 3.9f},
};

static const float MARGIN = 50, SHIP_CLEARANCE = 320, ROOM_EACH = 7;

static Vec point_outside(weft_world *w) {
    float along = random_between(w, 0, 1);
    switch (weft_random_below(weft_resource_mut(w, weft_random), 4)) {
    case 0: return (Vec){along * ARENA_WIDTH, -MARGIN};
    case 1: return (Vec){along * ARENA_WIDTH, ARENA_HEIGHT + MARGIN};
    case 2: return (Vec){-MARGIN, along * ARENA_HEIGHT};
    default: return (Vec){ARENA_WIDTH + MARGIN, along * ARENA_HEIGHT};
    }
}

static void send_pack(weft_world *w, double dt, void *ctx) {
    (void)dt;
    const Wave *wave = ctx;
    float progress = round_progress(w);
    float size = wave->fewest + (wave->most - wave->fewest) * progress * sqrtf(progress);
    if (progress < wave->starts || weft_resource(w, Grid)->count > MOST_ENEMIES * 2 / 3) return;

    Vec gate = point_outside(w), ship = ship_position(w);
    while (vec_near(gate, ship, SHIP_CLEARANCE)) gate = point_outside(w);
    float spread = sqrtf(size) * ROOM_EACH;
    Vec middle = vec_add(gate, vec_resize(vec_sub(gate, ship), spread));
    const weft_prefab *breed = weft_prefab_find(w, wave->prefab);
    for (int i = 0; i < (int)size; i++) {
        float angle = random_between(w, 0, TURN);
        enemy_spawn(w, breed, vec_add(middle, vec_polar(angle, spread * sqrtf(random_between(w, 0, 1)))));
    }
}

/* The timers of run conditions are part of the world, so waves rewind with everything else. */
weft_result waves_plugin(weft_world *w, void *ctx) {
    (void)ctx;
    weft_system_desc systems[COUNT_OF(WAVES)];
    for (size_t i = 0; i < COUNT_OF(WAVES); i++) {
        weft_condition due = weft_if_and(weft_if_state("play"), weft_if_every(WAVES[i].every, WAVES[i].every / 4));
        systems[i] =
            (weft_system_desc){.name = WAVES[i].name, .run = send_pack, .ctx = (void *)&WAVES[i], .run_if = due};
    }
    return add_systems(w, WEFT_PHASE_FIXED_UPDATE, systems, COUNT_OF(systems));
}
