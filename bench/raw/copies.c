/* `memcpy` of the state, between arrays that are already resident: the measure of checkpoints, saves and the hash. */
#include "table.h"

static size_t copy_array(void *to, const void *from, size_t bytes) {
    memcpy(to, from, bytes);
    return bytes;
}

/* Returns the bytes copied. */
static size_t copy_state(table *to, const table *from, const scene *s) {
    size_t n = to->count = from->count;
    size_t bytes = copy_array(to->ids, from->ids, n * sizeof *to->ids);
    bytes += copy_array(to->rows, from->rows, n * sizeof *to->rows);
    bytes += copy_array(to->position, from->position, n * sizeof(Position));
    bytes += copy_array(to->velocity, from->velocity, n * sizeof(Velocity));
    for (uint32_t k = 0; k < to->cargo_count; k++) bytes += copy_array(to->cargo[k], from->cargo[k], n * s->cargo[k]);
    return bytes;
}

static void copy_and_back(trial *t) {
    table rows = table_create(t), saved = table_create(t);
    while (trial_next(t)) {
        table_fill(&rows, &t->scene, t->pass);
        trial_start(t, FIRST_HALF);
        size_t bytes = copy_state(&saved, &rows, &t->scene);
        trial_stop(t);
        trial_size(t, ALLOCATED_BYTES, bytes);
        table_fill(&rows, &t->scene, 0);
        trial_start(t, SECOND_HALF);
        copy_state(&rows, &saved, &t->scene);
        for (uint32_t step = 0; step < t->scene.steps; step++) table_move(&rows);
        trial_stop(t);
    }
    table_check(t, &rows);
}

static void copy_positions(trial *t) {
    table rows = table_filled(t), saved = table_filled(t);
    while (trial_next(t)) {
        table_move(&rows);
        trial_start(t, WHOLE);
        memcpy(saved.position, rows.position, rows.count * sizeof(Position));
        trial_stop(t);
    }
    table_check(t, &saved);
}

const workload raw_copies[] = {
    {WORK_CHECKPOINT, .run = copy_and_back},
    {WORK_CHECKPOINT_PARTIAL, .run = copy_positions},
    {WORK_SAVE, .run = copy_and_back},
    {WORK_HASH, .run = copy_and_back},
    {0},
};
