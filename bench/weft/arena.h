/* The game of `make play`, whose types have the names of the scene's and so stay in a file of their own. */
#ifndef BENCH_WEFT_ARENA_H
#define BENCH_WEFT_ARENA_H

#include <weft/weft.h>

/* An arena that sets no limit to a round: its ship is never lost, and its waves start again when they end. */
weft_world *arena_open(void);

/* Its one input. */
const weft_type *arena_input(void);

/* One step, in which the ship circles and fires. */
void arena_play(weft_world *w);

#endif
