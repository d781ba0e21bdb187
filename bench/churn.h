/* The changes that the churn rows make to a world before each frame. They are drawn before the clock starts.
 *
 * A pass is many frames, so that work which a library puts off for a while is still counted. */
#ifndef BENCH_CHURN_H
#define BENCH_CHURN_H

#include "trial.h"

enum { CHURN_FRAMES = 20, CHURN_ONE_IN = 100 };

/* A leaf is despawned and another is spawned under its number. Then some node moves, with all that is below it. */
typedef struct tree_change {
    uint32_t leaf, leaf_parent;
    uint32_t moved, moved_parent;
} tree_change;

/* A change touches three nodes. */
static inline uint32_t tree_changes_per_frame(const scene *s) { return s->entities / (3 * CHURN_ONE_IN) + 1; }

/* The first pass works on a world as it was built, and does not count. */
static inline void churn_begin(trial *t) {
    t->operations = t->scene.entities * CHURN_FRAMES;
    t->warm_ups = 1;
    t->passes += t->warm_ups;
}

/* From `low` up to, and not including, `high`; `low` if there is nothing between them. */
static inline uint32_t draw_between(uint64_t *draws, uint32_t low, uint32_t high) {
    return low + (uint32_t)((mix(mix(++*draws)) >> 32) * (high - low) >> 32);
}

/* The changes of all the trial's frames, in order. Leaves stay leaves and a parent keeps a lower number than its
 * children, so no despawn cascades and no move makes a cycle. */
static inline const tree_change *draw_tree_changes(trial *t) {
    uint32_t n = t->scene.entities;
    if (n < 2) trial_fail("a tree that changes needs two nodes");
    uint32_t parents = parent_of(n - 1, t->scene.children) + 1;
    size_t count = (size_t)t->passes * CHURN_FRAMES * tree_changes_per_frame(&t->scene);
    tree_change *changes = (tree_change *)trial_array(t, count, sizeof *changes);
    uint64_t draws = 0;
    for (tree_change *c = changes; c < changes + count; c++) {
        c->leaf = draw_between(&draws, parents, n);
        c->leaf_parent = draw_between(&draws, 0, parents);
        c->moved = draw_between(&draws, 1, n);
        c->moved_parent = draw_between(&draws, 0, c->moved < parents ? c->moved : parents);
    }
    return changes;
}

/* One entity stops burning and another starts. A third, which is not burning, is despawned and spawned again. */
typedef struct status_change {
    uint32_t stops, starts, replaced;
} status_change;

/* One for each hundred that burn. */
static inline uint32_t status_changes_per_frame(const scene *s) {
    return (s->entities * s->percent_burning - 1) / (100 * CHURN_ONE_IN) + 1;
}

/* The changes of all the trial's frames, in order. */
static inline const status_change *draw_status_changes(trial *t) {
    uint32_t n = t->scene.entities, burning = 0, others = n;
    uint32_t *numbers = (uint32_t *)trial_array(t, n, sizeof *numbers); /* those that burn come first */
    for (uint32_t i = 0; i < n; i++) numbers[starts_burning(i, t->scene.percent_burning) ? burning++ : --others] = i;
    if (burning == 0 || burning == n) trial_fail("a status that changes needs entities with it and without it");
    size_t count = (size_t)t->passes * CHURN_FRAMES * status_changes_per_frame(&t->scene);
    status_change *changes = (status_change *)trial_array(t, count, sizeof *changes);
    uint64_t draws = 0;
    for (status_change *c = changes; c < changes + count; c++) {
        uint32_t on = draw_between(&draws, 0, burning), off = draw_between(&draws, burning, n);
        c->stops = numbers[on];
        c->starts = numbers[on] = numbers[off];
        numbers[off] = c->stops;
        c->replaced = numbers[draw_between(&draws, burning, n)];
    }
    return changes;
}

#endif
