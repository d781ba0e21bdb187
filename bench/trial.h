/* Trials: one library doing one row's work, with its clock and its checksum. Included from C and C++.
 *
 * A workload builds its world, then loops `while (trial_next(t))` and brackets the work of each pass with
 * trial_start and trial_stop. The best pass is the trial's figure, so the first one doubles as a warm-up. */
#ifndef BENCH_TRIAL_H
#define BENCH_TRIAL_H

#include "scene.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What a row measures. Some work has two halves, such as save and restore, which rows can time apart. */
typedef enum part { WHOLE, FIRST_HALF, SECOND_HALF, RESIDENT_BYTES, ALLOCATED_BYTES } part;

typedef struct trial {
    struct scene scene;
    part measured;
    int way;             /* from the workload's entry */
    uint32_t passes;     /* to run */
    uint32_t warm_ups;   /* of those, how many come first and do not count */
    uint32_t pass;       /* the current one, from 1 */
    uint32_t operations; /* in a pass: the scene's entities, unless the workload says otherwise */
    uint64_t checksum;
    double best; /* nanoseconds or bytes per operation; infinite until something is measured */
    bool running;
    uint64_t started, elapsed;
    const uint32_t *order;
    struct scratch *scratch;
} trial;

/* Ends a pass, and tells whether to run another. */
bool trial_next(trial *t);

/* Starts the clock, unless the row measures some other part. */
void trial_start(trial *t, part which);
void trial_stop(trial *t);

/* Offers a size, for all the operations together, as the trial's figure. */
void trial_size(trial *t, part which, size_t bytes);

/* Folds a value into the checksum. Every library must fold the same values in the same order. */
void trial_check(trial *t, uint64_t value);

/* Zeroed memory that is already resident, and lasts until trial_free. */
void *trial_array(trial *t, size_t count, size_t size);

/* The numbers of the scene's entities, shuffled the same way in every trial. */
const uint32_t *trial_order(trial *t);

/* Copies one ID of `size` bytes for each of the scene's entities, in that order. */
void trial_shuffle_ids(trial *t, void *to, const void *from, size_t size);

void trial_free(trial *t);

/* Ends the trial's process with a message. */
__attribute__((noreturn)) void trial_fail(const char *message);

/* This process's resident memory, files aside; 0 where the system does not tell. */
size_t resident_bytes(void);

/* MAX_CARGO_SIZE arbitrary bytes, aligned to 8, for entity i. */
const void *cargo_of(uint32_t i);

/* The kinds of work. Rows combine each with many scenes. */
typedef enum work {
    WORK_FRAME = 1,
    WORK_SPAWN,
    WORK_SPAWN_COLD,
    WORK_SPAWN_SCENE,
    WORK_SPAWN_BUNDLED,
    WORK_SPAWN_STAGED,
    WORK_BATCH_SPAWN,
    WORK_DESPAWN,
    WORK_BATCH_DESPAWN,
    WORK_GET,
    WORK_GET_KEPT,
    WORK_SET,
    WORK_SET_STAGED,
    WORK_ADD_REMOVE,
    WORK_ADD_REMOVE_STAGED,
    WORK_BATCH_ADD_REMOVE,
    WORK_ITERATE,
    WORK_TOGGLE,
    WORK_ITERATE_BURNING,
    WORK_ITERATE_SPARSE,
    WORK_QUERY_CREATE,
    WORK_ARCHETYPE_CREATE,
    WORK_TREE,
    WORK_TREE_PROPAGATE,
    WORK_TREE_CHURN,
    WORK_TRANSFORMS,
    WORK_TRANSFORMS_RESTORED,
    WORK_DESPAWN_TARGETS,
    WORK_EMIT,
    WORK_SYSTEM,
    WORK_SYSTEM_QUERY,
    WORK_PARALLEL,
    WORK_APART_LIGHT,
    WORK_APART_HEAVY,
    WORK_EMPTY_WORLD,
    WORK_CHECKPOINT,
    WORK_CHECKPOINT_PARTIAL,
    WORK_SAVE,
    WORK_HASH,
    WORK_HASHED_STEP,
    WORK_RECORDED_STEP,
    WORK_RECORDED_STEP_TO_FILE,
    WORK_LOAD_AND_STEPS,
    WORK_SEEK,
    WORK_SEEK_BACK,
    WORK_ARENA_RECORDING,
    WORK_BUFFER_ITERATE,
    WORK_BUFFER_CHECKPOINT,
    WORK_PREFAB_SPAWN,
    WORK_VIA,
    WORK_SORT_NEAR,
    WORK_SORT_FAR,
    WORK_TRACKER_POLL,
    WORK_CPP_SPAWN,
    WORK_CPP_ITERATE,
    WORK_CPP_GET,
    WORK_CPP_SET
} work;

/* One library's code for one kind of work. Where it has several ways, all are run and the fastest counts. */
typedef struct workload {
    enum work work;
    int way;
    const char *way_name; /* NULL where there is one way */
    void (*run)(trial *t);
} workload;

/* Each library's tables of workloads. A table ends with a zeroed entry, and a list of tables with NULL. */
extern const workload *const with_weft[], *const with_flecs[], *const with_entt[], *const with_raw[];

#ifdef __cplusplus
}
#endif

#endif
