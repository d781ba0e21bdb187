/* Building and checking a scene in Weft. Included from C and C++, so it declares no type to Weft: a C++ program need
 * not, and its types are reached in another way if it does. */
#ifndef BENCH_WEFT_SETUP_H
#define BENCH_WEFT_SETUP_H

#include "../trial.h"

#include <weft/weft.h>

#ifdef __cplusplus
extern "C" {
#endif

extern const workload weft_entities[], weft_queries[], weft_statuses[], weft_links[], weft_transforms[],
    weft_pipeline[], weft_snapshots[], weft_recordings[], weft_data[], weft_follow[], weft_cpp[];

/* A world with the scene's types and idle queries, and no entities. Any error in it fails the trial. */
weft_world *open_world(const scene *s);

/* Spawns the scene's entities, with the values of those numbered from `first`. `ids` may be NULL. */
void populate(weft_world *w, const scene *s, uint32_t first, weft_entity *ids);

/* The same from 0, into a new array of IDs. */
weft_entity *populate_listed(trial *t, weft_world *w);

/* The same, with the IDs in the trial's order. */
weft_entity *populate_shuffled(trial *t, weft_world *w);

/* Checks every value and tag that populate gives. */
void check_scene(trial *t, weft_world *w);

#ifdef __cplusplus
}
#endif

#endif
