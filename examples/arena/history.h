/* Rewinding. A checkpoint every few steps and the input of every step are enough to reach any of them, because the
 * same inputs always give the same world. */
#ifndef ARENA_HISTORY_H
#define ARENA_HISTORY_H

#include "game/game.h"

enum { KEYFRAMES = 32, KEYFRAME_STEPS = 12, HISTORY_STEPS = KEYFRAMES * KEYFRAME_STEPS };

typedef struct {
    weft_world *world;
    weft_checkpoint *keyframes[KEYFRAMES];
    Input inputs[HISTORY_STEPS];
    uint32_t oldest, now; /**< The steps that can be reached. */
} History;

void history_init(History *history, weft_world *w);

/** For when the world has been replaced. */
void history_forget(History *history);

/** Plays one step, and remembers it. */
void history_step(History *history, const Input *input);

/** Goes back by `steps`, or as far as it can. */
void history_rewind(History *history, uint32_t steps);

#endif
