/* Weft: the built-in transforms, in a tree whose root moves before every step. */
#include "world.h"

/* In a pass, so that work which is put off for a while is still counted. */
enum { STEPS = 10 };

static weft_entity spawn_child(weft_world *w, weft_entity parent, uint32_t node) {
    weft_relative_transform place = weft_relative_transform_at((float)(int32_t)node, 1, 0);
    place.z = 1;
    return weft_spawn(w, WEFT_REF(weft_relative_transform, &place), WEFT_VALUE(weft_child_of, {parent}));
}

static const weft_entity *spawn_tree(trial *t, weft_world *w) {
    weft_entity *ids = trial_array(t, t->scene.entities, sizeof *ids);
    ids[0] = weft_spawn(w, WEFT_DEFAULT(weft_transform));
    for (uint32_t node = 1; node < t->scene.entities; node++)
        ids[node] = spawn_child(w, ids[parent_of(node, t->scene.children)], node);
    return ids;
}

static void raise_and_step(weft_world *w, weft_entity root) {
    weft_get_mut(w, root, weft_transform)->z++;
    weft_step(w);
}

/* No peer has these transforms, so the result is checked by itself: every child is one above its parent. */
static void check_heights(trial *t, weft_world *w) {
    uint64_t children = 0;
    WEFT_EACH_MATCH(span, w, {.include = {WEFT_TYPE(weft_transform), WEFT_TYPE(weft_child_of)}}) {
        const weft_transform *placed = weft_column(span, weft_transform);
        const weft_child_of *parent = weft_column(span, weft_child_of);
        for (uint32_t i = 0; i < span->count; i++)
            if (placed[i].z != weft_get(w, parent[i].target, weft_transform)->z + 1)
                trial_fail("a child did not follow its parent");
        children += span->count;
    }
    trial_check(t, children);
}

static void transforms(trial *t) {
    weft_world *w = open_world(&t->scene);
    const weft_entity *ids = spawn_tree(t, w);
    uint32_t n = t->scene.entities, spawned = 0;
    const uint32_t *order = trial_order(t);
    t->operations = n * STEPS;
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        for (uint32_t step = 0; step < STEPS; step++) {
            if (t->scene.churn) spawn_child(w, ids[order[spawned++ % n]], n + step);
            raise_and_step(w, ids[0]);
        }
        trial_stop(t);
    }
    check_heights(t, w);
    weft_world_destroy(w);
}

/* Each restore takes back a step in which a child was spawned, so the tree's shape goes back too. */
static void transforms_restored(trial *t) {
    weft_world *w = open_world(&t->scene);
    const weft_entity *ids = spawn_tree(t, w);
    uint32_t n = t->scene.entities, spawned = 0;
    const uint32_t *order = trial_order(t);
    weft_checkpoint *saved = weft_checkpoint_create(w);
    t->operations = n * STEPS;
    while (trial_next(t))
        for (uint32_t step = 0; step < STEPS; step++) {
            weft_checkpoint_save(saved);
            spawn_child(w, ids[order[spawned++ % n]], n + step);
            raise_and_step(w, ids[0]);
            trial_start(t, FIRST_HALF);
            weft_checkpoint_restore(saved);
            trial_stop(t);
            trial_start(t, SECOND_HALF);
            raise_and_step(w, ids[0]);
            trial_stop(t);
        }
    check_heights(t, w);
    weft_world_destroy(w);
}

const workload weft_transforms[] = {
    {WORK_TRANSFORMS, .run = transforms},
    {WORK_TRANSFORMS_RESTORED, .run = transforms_restored},
    {0},
};
