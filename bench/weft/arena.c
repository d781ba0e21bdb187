/* The arena, played without end. */
#include "arena.h"

#include "../../examples/arena/game/game.h"

static void keep_round_going(weft_world *w, double dt, void *ctx) {
    (void)dt, (void)ctx;
    weft_get_mut(w, ship_find(w), Ship)->hull = FULL_HULL;
    weft_resource_mut(w, Round)->steps %= ROUND_STEPS - 1;
}

weft_world *arena_open(void) {
    weft_world *w = game_create(1, 1);
    weft_system_add(
        w, &(weft_system_desc){.phase = WEFT_PHASE_FIXED_LAST, .run = keep_round_going, .before = {"referee"}});
    return w;
}

const weft_type *arena_input(void) { return WEFT_TYPE(Input); }

void arena_play(weft_world *w) {
    Vec middle = {ARENA_WIDTH / 2.0F, ARENA_HEIGHT / 2.0F};
    float seconds = (float)weft_world_time(w).step / STEP_RATE;
    game_step(w, &(Input){vec_polar(seconds, 1), vec_add(middle, vec_polar(-seconds, ARENA_HEIGHT)), .fire = true});
}
