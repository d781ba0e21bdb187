/* The grid: a list of enemies for each cell of the arena. */
#include "grid.h"

#include "rules.h"

#include <string.h>

static int column_of(float x) { return (int)clamp(x / CELL_SIZE, 0, GRID_COLUMNS - 1); }
static int row_of(float y) { return (int)clamp(y / CELL_SIZE, 0, GRID_ROWS - 1); }

static void rebuild(weft_world *w, double dt, void *enemies) {
    (void)dt;
    Grid *grid = weft_resource_mut(w, Grid);
    grid->count = 0;
    memset(grid->cells, 0, sizeof grid->cells);
    WEFT_EACH(span, enemies) {
        const weft_transform *place = weft_column(span, weft_transform);
        const Sprite *sprite = weft_column(span, Sprite);
        for (uint32_t i = 0; i < span->count && grid->count < MOST_ENEMIES; i++) {
            Vec at = position_of(&place[i]);
            if (at.x < 0 || at.x > ARENA_WIDTH || at.y < 0 || at.y > ARENA_HEIGHT) continue;
            const Occupant **cell = &grid->cells[row_of(at.y)][column_of(at.x)];
            grid->occupants[grid->count] = (Occupant){span->entities[i], at, sprite[i].radius, *cell};
            *cell = &grid->occupants[grid->count++];
        }
    }
}

static Search search_cells(const Grid *grid, Vec at, float reach) {
    Search search = {.grid = grid, .at = at, .left = column_of(at.x - reach), .right = column_of(at.x + reach)};
    search.row = row_of(at.y - reach);
    search.bottom = row_of(at.y + reach);
    search.column = search.left - 1;
    return search;
}

static bool next_in_cells(Search *search) {
    if (search->found) search->found = search->found->next;
    while (!search->found) {
        if (++search->column > search->right) {
            if (++search->row > search->bottom) return false;
            search->column = search->left;
        }
        search->found = search->grid->cells[search->row][search->column];
    }
    return true;
}

Search grid_search(const Grid *grid, Vec at, float reach) {
    Search search = search_cells(grid, at, reach + LARGEST_ENEMY);
    search.reach = reach;
    return search;
}

bool grid_next(Search *search) {
    while (next_in_cells(search))
        if (vec_near(search->found->at, search->at, search->reach + search->found->radius)) return true;
    return false;
}

const Occupant *grid_nearest(const Grid *grid, Vec at, float reach) {
    const Occupant *nearest = NULL;
    for (Search search = grid_search(grid, at, reach); grid_next(&search);) {
        nearest = search.found;
        search.reach = vec_length(vec_sub(nearest->at, at)) - nearest->radius;
    }
    return nearest;
}

Vec grid_pressure(const Grid *grid, Vec at) {
    const float elbow_room = 12;
    Vec pressure = {0, 0};
    for (Search search = search_cells(grid, at, elbow_room); next_in_cells(&search);) {
        Vec away = vec_sub(at, search.found->at);
        float overlap = 1 - vec_dot(away, away) / (elbow_room * elbow_room);
        if (overlap > 0) pressure = vec_add(pressure, vec_resize(away, overlap));
    }
    return pressure;
}

weft_result grid_plugin(weft_world *w, void *ctx) {
    (void)ctx;
    weft_register_resource(w, Grid, .transient = true);
    weft_resource_add(w, Grid);
    weft_system_desc system = {
        .name = "grid", .run = rebuild, .after = {"move"}, .ctx = LOGIC_QUERY(w, WEFT_TYPE(Enemy))};
    return add_systems(w, WEFT_PHASE_FIXED_PRE_UPDATE, &system, 1);
}
