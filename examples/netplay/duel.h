/* The game that is played: two ships shoot at rocks. It knows nothing of networks or rollback. */
#ifndef NETPLAY_DUEL_H
#define NETPLAY_DUEL_H

#include <weft/weft.h>

enum { PLAYERS = 2, FRAME_RATE = 60 };
enum { BUTTON_LEFT = 1, BUTTON_RIGHT = 2, BUTTON_THRUST = 4, BUTTON_FIRE = 8, ALL_BUTTONS = 15 };

weft_world *duel_create(void);

/** The resource that duel_step sets. */
const weft_type *duel_inputs(void);

/** Plays one frame. */
void duel_step(weft_world *w, const uint8_t buttons[PLAYERS]);

uint32_t duel_score(const weft_world *w, int player);

/** Gives a player a point that the rules did not. On one machine alone, that is a desync. */
void duel_cheat(weft_world *w, int player);

#endif
