/* The simulation, with nothing that shows it. */
#ifndef COLONY_GAME_H
#define COLONY_GAME_H

#include "types.h"

#define STEP_SECONDS 0.125

/* A world with the game's types, prefabs and systems, and no entities. Any error in it ends the program. */
weft_world *game_create(uint32_t workers);

/* Runs frames, each with one fixed step, until the world has taken `step` of them. */
void game_play_until(weft_world *w, uint64_t step);

#endif
