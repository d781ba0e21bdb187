/* Units find a way round the rocks to their goal, and walk it. */
#include "map.h"
#include "systems.h"

enum { DIRECTIONS = 8 };

/* For each tile that a search has reached, the next one on the way to its goal. */
typedef struct signposts {
    bool reached[MAP_HEIGHT][MAP_WIDTH];
    Position next[MAP_HEIGHT][MAP_WIDTH];
} signposts;

/* Searches breadth first from the goal, and tells whether that came to the start. */
static bool search(signposts *signs, Position start, Position goal) {
    static const Position moves[DIRECTIONS] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}};
    Position queue[MAP_WIDTH * MAP_HEIGHT];
    size_t count = 0;
    queue[count++] = goal;
    signs->reached[goal.y][goal.x] = true;
    for (size_t done = 0; done < count; done++) {
        for (size_t k = 0; k < DIRECTIONS; k++) {
            Position tile = {queue[done].x + moves[k].x, queue[done].y + moves[k].y};
            if (!map_is_open(tile) || signs->reached[tile.y][tile.x]) continue;
            signs->reached[tile.y][tile.x] = true;
            signs->next[tile.y][tile.x] = queue[done];
            queue[count++] = tile;
        }
        if (signs->reached[start.y][start.x]) return true;
    }
    return false;
}

static void plan_path(weft_world *w, weft_entity unit, Position at, Position goal) {
    signposts signs = {0};
    weft_buffer_resize(w, unit, Waypoint, 0);
    if (!search(&signs, at, goal)) return;
    while (distance(at, goal) > 0) {
        at = signs.next[at.y][at.x];
        weft_buffer_push(w, unit, Waypoint, {at});
    }
}

static void plan_paths(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    const Position *at = weft_column(span, Position);
    const Goal *goal = weft_column(span, Goal);
    for (uint32_t i = 0; i < span->count; i++) {
        uint32_t count;
        const Waypoint *path = weft_buffer(span->world, span->entities[i], Waypoint, &count);
        Position end = count ? path[count - 1].at : at[i];
        if (distance(end, goal[i].at) > 0) plan_path(span->world, span->entities[i], at[i], goal[i].at);
    }
}

/* The rows are few and heavy. Without `rows_per_job` they would all go to one job. */
void add_plan_paths(weft_world *w) {
    weft_query_desc rows = {.include = {WEFT_TYPE(Position), WEFT_TYPE(Goal), WEFT_TYPE(Waypoint)}};
    weft_system_add(w, &(weft_system_desc){.name = "plan paths",
                                           .phase = WEFT_PHASE_FIXED_UPDATE,
                                           .query = weft_query_create(w, &rows),
                                           .each = plan_paths,
                                           .parallel = true,
                                           .rows_per_job = 8,
                                           .writes = {WEFT_TYPE(Waypoint)}});
}

static void walk(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    Position *at = weft_column_mut(span, Position);
    Legs *legs = weft_column_mut(span, Legs);
    for (uint32_t i = 0; i < span->count; i++) {
        uint32_t count;
        const Waypoint *path = weft_buffer(span->world, span->entities[i], Waypoint, &count);
        if (count == 0 || --legs[i].wait > 0) continue;
        at[i] = path[0].at;
        legs[i].wait = legs[i].pace;
        weft_buffer_erase(span->world, span->entities[i], Waypoint, 0, 1);
    }
}

void add_walk(weft_world *w) {
    weft_query_desc rows = {.include = {WEFT_TYPE(Position), WEFT_TYPE(Legs)}};
    weft_system_add(w, &(weft_system_desc){.name = "walk",
                                           .phase = WEFT_PHASE_FIXED_UPDATE,
                                           .query = weft_query_create(w, &rows),
                                           .each = walk,
                                           .writes = {WEFT_TYPE(Position), WEFT_TYPE(Legs), WEFT_TYPE(Waypoint)}});
}
