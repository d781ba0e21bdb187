/* The grid follows a tracker, to which a rollback or a load is one more change. So there is no code for either here. */
#include "grid.h"

#include "../check.h"

#include <string.h>

enum { CELL_SIZE = 4, COLUMNS = (MAP_WIDTH - 1) / CELL_SIZE + 1, ROWS = (MAP_HEIGHT - 1) / CELL_SIZE + 1 };

/* Sorted by ID. The order of a tracker's changes depends on past rollbacks, and must not decide a tie in a search. */
typedef struct cell {
    weft_entity *entities;
    size_t count, capacity;
} cell;

static size_t place_in(const cell *c, weft_entity e) {
    size_t place = 0;
    while (place < c->count && c->entities[place] < e) place++;
    return place;
}

static void cell_insert(cell *c, weft_entity e) {
    if (c->count == c->capacity) {
        c->capacity = 2 * c->capacity + 4;
        c->entities = realloc(c->entities, c->capacity * sizeof e);
        CHECK(c->entities != NULL);
    }
    size_t place = place_in(c, e);
    memmove(&c->entities[place + 1], &c->entities[place], (c->count - place) * sizeof e);
    c->entities[place] = e;
    c->count++;
}

static void cell_erase(cell *c, weft_entity e) {
    size_t place = place_in(c, e);
    c->count--;
    memmove(&c->entities[place], &c->entities[place + 1], (c->count - place) * sizeof e);
}

static cell *cell_at(const Grid *grid, const Position *at) {
    return at ? &grid->cells[at->y / CELL_SIZE * COLUMNS + at->x / CELL_SIZE] : NULL;
}

static void update_grid(weft_world *w, double dt, void *ctx) {
    (void)dt, (void)ctx;
    Grid *grid = weft_resource_mut(w, Grid);
    uint32_t count;
    const weft_change *changes = weft_tracker_poll(grid->moves, &count);
    for (uint32_t i = 0; i < count; i++) {
        cell *from = cell_at(grid, changes[i].before), *to = cell_at(grid, changes[i].now);
        if (from == to) continue;
        if (from) cell_erase(from, changes[i].entity);
        if (to) cell_insert(to, changes[i].entity);
    }
}

static void drop_grid(void *value, void *ctx) {
    (void)ctx;
    Grid *grid = value;
    for (size_t i = 0; grid->cells && i < ROWS * COLUMNS; i++) free(grid->cells[i].entities);
    free(grid->cells);
}

void add_grid(weft_world *w) {
    weft_query *placed = weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Position)}});
    cell *cells = calloc(ROWS * COLUMNS, sizeof *cells);
    CHECK(cells != NULL);
    weft_register_resource(w, Grid, .transient = true, .drop = drop_grid);
    weft_resource_set(w, Grid, {weft_tracker_create(placed, Position), cells});
    /* It declares nothing, because a job cannot poll a tracker. */
    weft_system_add(
        w, &(weft_system_desc){.name = "update grid", .phase = WEFT_PHASE_FIXED_PRE_UPDATE, .run = update_grid});
}

static int32_t cell_number(int32_t tile, int32_t tiles) {
    return (tile < 0 ? 0 : tile < tiles ? tile : tiles - 1) / CELL_SIZE;
}

weft_entity grid_nearest(const weft_world *w, Position center, int32_t radius, grid_test_fn *test, const void *ctx) {
    const Grid *grid = weft_resource(w, Grid);
    weft_lookup positions = weft_lookup_of(w, Position);
    int32_t left = cell_number(center.x - radius, MAP_WIDTH), right = cell_number(center.x + radius, MAP_WIDTH);
    int32_t top = cell_number(center.y - radius, MAP_HEIGHT), bottom = cell_number(center.y + radius, MAP_HEIGHT);
    weft_entity nearest = WEFT_NONE;
    int32_t least = radius + 1;
    for (int32_t row = top; row <= bottom; row++)
        for (int32_t column = left; column <= right; column++) {
            const cell *c = &grid->cells[row * COLUMNS + column];
            for (size_t i = 0; i < c->count; i++) {
                int32_t away = distance(center, *weft_lookup_get(&positions, c->entities[i], Position));
                if (away >= least || !test(c->entities[i], ctx)) continue;
                nearest = c->entities[i];
                least = away;
            }
        }
    return nearest;
}
