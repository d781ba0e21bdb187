/* One texture with every shape, drawn at startup as glowing white outlines. */
#ifndef ARENA_ATLAS_H
#define ARENA_ATLAS_H

#include "../game/types.h"

#include <SDL.h>

/** A shape's square reaches this many of its radii from the centre, to leave room for the glow. */
#define ATLAS_REACH 1.5f

typedef struct {
    SDL_Texture *texture;
    SDL_FRect frames[SHAPE_COUNT]; /**< In texture coordinates. */
} Atlas;

Atlas atlas_create(SDL_Renderer *renderer);

#endif
