/* Puts the game together. */
#include "game.h"

#include "grid.h"
#include "systems.h"

#include <stdio.h>

/* The result is that of running these one by one. Neighbours run at the same time unless one writes what another
 * touches, and a structural one is the last of its group. So the order puts those together that share nothing. */
static void add_systems(weft_world *w) {
    add_regrow(w);
    add_give_orders(w);
    add_take_hits(w);

    add_find_work(w);
    add_mourn(w);
    add_bleed(w);

    add_harvest(w);
    add_follow_orders(w);
    add_attack(w);

    add_deliver(w);
    add_plan_paths(w);
    add_heal(w);
    add_negotiate(w);

    add_walk(w);
    add_die(w);

    add_breed(w);

    add_build(w);
}

static void give_up(const weft_error *error, void *ctx) {
    (void)ctx;
    fprintf(stderr, "%s\n", error->message);
    exit(EXIT_FAILURE);
}

weft_world *game_create(uint32_t workers) {
    weft_world *w = weft_world_create(
        &(weft_world_desc){.timestep = STEP_SECONDS, .workers = workers, .on_error = {.report = give_up}});
    types_register(w);
    prefabs_read(w, COLONY_PREFABS);
    add_grid(w);
    add_systems(w);
    return w;
}

void game_play_until(weft_world *w, uint64_t step) {
    while (weft_world_time(w).step < step) weft_update(w, STEP_SECONDS);
}
