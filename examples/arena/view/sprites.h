/* The renderer. It keeps vertices for each archetype, and rebuilds only those that come from a column that changed. */
#ifndef ARENA_SPRITES_H
#define ARENA_SPRITES_H

#include "atlas.h"

/** The vertices of one archetype, four to a row. */
typedef struct {
    uint64_t archetype;
    uint32_t capacity;
    Vec *corners;      /**< From weft_transform and Sprite. */
    Vec *texels;       /**< From Sprite. */
    SDL_Color *colors; /**< From Tint. */
    int *indices;
} Mesh;

typedef struct {
    SDL_Renderer *renderer;
    Atlas atlas;
    Mesh *meshes;
    size_t mesh_count;
    uint32_t placed, colored; /**< The sprites whose corners, and whose colours, the last frame rebuilt. */
} Sprites;

/** Its context is a Sprites with only the renderer set. */
weft_plugin_fn sprites_plugin;

void sprites_free(Sprites *sprites);

#endif
