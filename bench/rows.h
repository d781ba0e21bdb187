/* Rows: what is measured, at which sizes, and the bars that Weft is held to. */
#ifndef BENCH_ROWS_H
#define BENCH_ROWS_H

#include "trial.h"

typedef enum library { WEFT, FLECS, ENTT, LIMIT, LIBRARIES } library;

/* The quantity of the scene that a row's `n` sets. */
typedef enum axis { ENTITIES, ARCHETYPES, QUERIES, OBSERVERS } axis;

enum { MAX_SIZES = 2 };

typedef struct size {
    uint32_t n, passes;
} size;

/* The most that Weft's figure may be, as a multiple of another. 0 is no bar. */
typedef struct bars {
    double flecs, entt, limit;
    double smaller; /* of its own at the row's first size */
    double base;    /* of its own in the row `base_row`, which comes earlier */
    double most;    /* the figure itself */
} bars;

typedef struct row {
    const char *name, *about;
    enum work work;
    part measured;
    size sizes[MAX_SIZES];
    struct bars bars;
    struct scene scene;
    axis varies;
    const char *base_row;
    const char *per;         /* what one operation is; NULL: an entity */
    bool without[LIBRARIES]; /* those that cannot take this scene, or would take minutes over it */
} row;

typedef struct section {
    const char *title;
    const row *rows; /* up to one with no name */
} section;

/* Up to one with no title. */
extern const section sections[];

/* NULL if there is none. */
const row *row_find(const char *name);

/* A trial of the row at one size, ready to run. */
trial row_trial(const row *r, size at);

const char *row_unit(const row *r);

#endif
