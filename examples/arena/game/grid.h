/* Where the enemies are. The grid is rebuilt in each step before anything reads it, so it is a transient resource:
 * no checkpoint or save holds it. */
#ifndef ARENA_GRID_H
#define ARENA_GRID_H

#include "game.h"

/* A search can miss the rim of an enemy whose prefab gives it a larger radius. */
enum { MOST_ENEMIES = 6000, LARGEST_ENEMY = 32 };
enum { CELL_SIZE = 16, GRID_COLUMNS = ARENA_WIDTH / CELL_SIZE, GRID_ROWS = ARENA_HEIGHT / CELL_SIZE };

typedef struct Occupant {
    weft_entity entity;
    Vec at;
    float radius;
    const struct Occupant *next; /**< In the same cell. */
} Occupant;

typedef struct {
    uint32_t count;
    Occupant occupants[MOST_ENEMIES]; /**< The enemies that are inside the arena. */
    const Occupant *cells[GRID_ROWS][GRID_COLUMNS];
} Grid;

WEFT_DECLARE(Grid);

/** `for (Search s = grid_search(grid, at, reach); grid_next(&s);)` finds each enemy that touches a circle. */
typedef struct {
    const Occupant *found;
    const Grid *grid;
    Vec at;
    float reach;
    int left, right, bottom, column, row;
} Search;

Search grid_search(const Grid *grid, Vec at, float reach);
bool grid_next(Search *search);

/** NULL if no enemy is in reach. */
const Occupant *grid_nearest(const Grid *grid, Vec at, float reach);

/** Points away from the enemies that crowd a spot, and is longer the closer they are. */
Vec grid_pressure(const Grid *grid, Vec at);

#endif
