/* A game that makes each step depend on row order, link order, IDs and timers. */
#ifndef REPLAY_GAME_H
#define REPLAY_GAME_H

#include "support/support.h"

enum { CROWD = 300, CHECKPOINTS = 3 };

typedef struct peer {
    fixture f;
    weft_query *bodies, *enemies, *burning;
    weft_checkpoint *checkpoints[CHECKPOINTS];
    uint32_t checkpoint_frames[CHECKPOINTS];
} peer;

/** `variant` changes what must not matter: the workers, and which types the world knows and in what order. */
void open_peer(peer *p, uint64_t seed, uint32_t variant);
void begin_game(peer *p);

/** Makes a few calls of every kind, which the number chooses. */
void apply_inputs(peer *p, uint64_t inputs);

/** The same, and then a step. Gives the hash. */
uint64_t play_frame(peer *p, uint64_t inputs);

#endif
