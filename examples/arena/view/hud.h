/* What is written over the arena: gauges, the clock, the score and the panels of the states. */
#ifndef ARENA_HUD_H
#define ARENA_HUD_H

#include <weft/weft.h>

#include <SDL.h>

/** None of this is in the world, so it stays as it is through a rewind or a load. */
typedef struct {
    SDL_Renderer *renderer;
    bool rewinding;
    float history_left; /**< From 0 to 1. */
    const char *notice;
    double notice_seconds;
} Hud;

/** Its context is a Hud with only the renderer set. */
weft_plugin_fn hud_plugin;

/** Shows a line for a moment. The text is not copied. */
void hud_notify(Hud *hud, const char *notice);

#endif
