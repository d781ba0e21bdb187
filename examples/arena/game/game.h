/* The game: a world, and a step that depends on nothing but that world and one Input. It knows nothing of SDL. */
#ifndef ARENA_GAME_H
#define ARENA_GAME_H

#include "types.h"

enum { ARENA_WIDTH = 1280, ARENA_HEIGHT = 720, STEP_RATE = 60, ROUND_STEPS = 120 * STEP_RATE };
enum { FULL_HULL = 5, TOP_LEVEL = 9, PULSE_SECONDS = 6 };

/** A round that is about to start, in the state "play". "pause", "won" and "lost" go on top of it. */
weft_world *game_create(uint64_t seed, uint32_t workers);

void game_step(weft_world *w, const Input *input);

weft_entity ship_find(const weft_world *w);

/** The gems that it takes to leave a level. */
int32_t ship_gems_needed(int32_t level);

#endif
