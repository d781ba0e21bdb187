/* A spatial grid of all that has a Position, as of the start of the step. */
#ifndef COLONY_GRID_H
#define COLONY_GRID_H

#include "map.h"

/* A resource. A system that searches it lists it in `reads`, with Position. */
typedef struct Grid {
    weft_tracker *moves;
    struct cell *cells;
} Grid;

WEFT_DECLARE(Grid);

typedef bool grid_test_fn(weft_entity e, const void *ctx);

/* Adds the resource, and the system that keeps it. */
void add_grid(weft_world *w);

/* The nearest entity within `radius` that passes the test, or WEFT_NONE. */
weft_entity grid_nearest(const weft_world *w, Position center, int32_t radius, grid_test_fn *test, const void *ctx);

#endif
