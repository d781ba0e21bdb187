/* The game's past, which a recording keeps: for the rewind key, for a file, and for watching such a file. */
#ifndef ARENA_PAST_H
#define ARENA_PAST_H

#include "game/game.h"

#include <weft/recording.h>

typedef struct {
    weft_world *world;
    weft_recording *recording;
    const char *path;
    uint64_t last_played; /**< The steps since were on a screen of pause, victory or defeat. */
    bool is_replay, is_held;
} Past;

/** Starts to record, in memory and to `path` unless that is NULL. */
bool past_record(Past *past, weft_world *w, const char *path);

/** Goes to the start of a file. */
bool past_open(Past *past, weft_world *w, const char *path);

/** Starts the recording again, for when the world or its prefabs have been replaced. */
void past_forget(Past *past);

/** Plays one step. */
void past_play(Past *past, const Input *input);

/** Moves a replay on, unless it is held. Gives a notice if it can go no further, and otherwise NULL. */
const char *past_advance(Past *past, uint32_t steps);

/** Goes back by `steps`, or as far as it can. */
void past_rewind(Past *past, uint32_t steps);

/** How far back it can go, as a share of a round or of the replay. */
float past_share(const Past *past);

#endif
