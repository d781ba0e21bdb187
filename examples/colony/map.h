/* The land. It never changes, so it is no part of the world's state. */
#ifndef COLONY_MAP_H
#define COLONY_MAP_H

#include "types.h"

#include <stdlib.h>

enum { MAP_WIDTH = 72, MAP_HEIGHT = 20 };

/* Spawns the plants and the camps that a new game starts with. */
void map_populate(weft_world *w);

/* Whether a tile is on the map, and is no rock. */
bool map_is_open(Position tile);

/* A random open tile within `radius` of `center`, or else `center`. */
Position map_near(weft_random *random, Position center, int32_t radius);

/* In moves, of which a diagonal is one. */
static inline int32_t distance(Position a, Position b) {
    int32_t across = abs(a.x - b.x), down = abs(a.y - b.y);
    return across > down ? across : down;
}

#endif
