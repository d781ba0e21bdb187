/* The rules of the `frame` row. No result depends on the order in which a system meets its entities.
 *
 * The systems, in order: fall, move, bounce, ignite (5% flips by ID), burn, aim (reads by ID), and age (1% despawn
 * and spawn a successor from inside the loop). */
#ifndef BENCH_GAME_H
#define BENCH_GAME_H

#include "trial.h"

#define ARENA_SIZE 1000.0F
#define GRAVITY 10.0F

enum { LIFE_FRAMES = 100, FLIPS_ONE_IN = 20, READS = 1000, TEAMS = 4 };

/* A seat is the game's own number for an entity, which its successor inherits. */
typedef struct Life {
    uint32_t seat, frames_left;
} Life;

typedef struct game {
    uint32_t seats, next_pick;
    const uint32_t *picks;
    bool *burning; /* by seat */
    uint64_t seen; /* the sum of what aim has read */
} game;

static inline game game_create(trial *t) {
    uint32_t seats = t->scene.entities;
    game g = {seats, 0, trial_order(t), (bool *)trial_array(t, seats, sizeof(bool)), 0};
    for (uint32_t seat = 0; seat < seats; seat++) g.burning[seat] = starts_burning(seat, t->scene.percent_burning);
    t->operations = 1;
    /* A new world lies in the order of its seats. Frames count once every entity has been replaced. */
    t->warm_ups = LIFE_FRAMES;
    t->passes += t->warm_ups;
    return g;
}

static inline uint32_t flip_count(const game *g) { return g->seats / FLIPS_ONE_IN; }

static inline uint32_t read_count(const game *g) { return g->seats < READS ? g->seats : (uint32_t)READS; }

/* The next `count` random seats. */
static inline const uint32_t *game_pick(game *g, uint32_t count) {
    if (g->next_pick + count > g->seats) g->next_pick = 0;
    g->next_pick += count;
    return g->picks + g->next_pick - count;
}

/* Flips the game's own record of a seat's status, and gives the new one. */
static inline bool game_flip(game *g, uint32_t seat) { return g->burning[seat] = !g->burning[seat]; }

static inline Position seat_position(uint32_t seat) {
    enum { COLUMNS = 1000 };
    uint32_t row = seat / COLUMNS;
    Position position = {(float)(int32_t)(seat % COLUMNS), (float)(int32_t)row};
    return position;
}

static inline Life first_life(uint32_t seat) {
    Life life = {seat, 1 + (uint32_t)(mix(~(uint64_t)seat) % LIFE_FRAMES)};
    return life;
}

/* A successor starts out not burning. */
static inline Life next_life(game *g, uint32_t seat) {
    Life life = {seat, LIFE_FRAMES};
    g->burning[seat] = false;
    return life;
}

static inline void fall(Velocity *velocity) { velocity->y -= GRAVITY * FRAME_SECONDS; }

static inline void bounce(const Position *position, Velocity *velocity) {
    if (position->x < 0 || position->x > ARENA_SIZE) velocity->x = -velocity->x;
    if (position->y < 0 || position->y > ARENA_SIZE) velocity->y = -velocity->y;
}

static inline void burn(Health *health) { health->points--; }

/* True when the life is over. */
static inline bool age(Life *life) { return --life->frames_left == 0; }

#endif
