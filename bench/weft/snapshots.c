/* Weft: checkpoints, saves and the hash. */
#include "world.h"

/* Changes every value, ID and slot, so that nothing can be left out of a copy. */
static void replace_all(weft_world *w, const scene *s, uint32_t first) {
    weft_clear_entities(w);
    populate(w, s, first, NULL);
}

static void checkpoint(trial *t) {
    weft_world *w = open_world(&t->scene);
    weft_system_desc move = {.phase = WEFT_PHASE_FIXED_UPDATE, .query = movers_query(w), .each = move_system};
    weft_system_add(w, &move);
    weft_checkpoint *saved = weft_checkpoint_create(w);
    while (trial_next(t)) {
        replace_all(w, &t->scene, t->pass);
        size_t before = weft_world_stats(w).bytes;
        trial_start(t, FIRST_HALF);
        weft_checkpoint_save(saved);
        trial_stop(t);
        if (t->pass == 1) trial_size(t, ALLOCATED_BYTES, weft_world_stats(w).bytes - before);
        replace_all(w, &t->scene, 0);
        trial_start(t, SECOND_HALF);
        weft_checkpoint_restore(saved);
        for (uint32_t step = 0; step < t->scene.steps; step++) weft_step(w);
        trial_stop(t);
    }
    check_scene(t, w);
    weft_world_destroy(w);
}

static void checkpoint_partial(trial *t) {
    weft_world *w = open_world(&t->scene);
    weft_query *movers = movers_query(w);
    weft_checkpoint *saved = weft_checkpoint_create(w);
    populate(w, &t->scene, 0, NULL);
    weft_checkpoint_save(saved);
    while (trial_next(t)) {
        WEFT_EACH(span, movers) move_span(span);
        trial_start(t, WHOLE);
        weft_checkpoint_save(saved);
        trial_stop(t);
    }
    replace_all(w, &t->scene, 1);
    weft_checkpoint_restore(saved);
    check_scene(t, w);
    weft_world_destroy(w);
}

static void save(trial *t) {
    weft_world *w = open_world(&t->scene);
    while (trial_next(t)) {
        weft_bytes bytes = {0};
        replace_all(w, &t->scene, t->pass);
        trial_start(t, FIRST_HALF);
        weft_save_memory(w, &bytes, NULL);
        trial_stop(t);
        trial_size(t, ALLOCATED_BYTES, bytes.size);
        replace_all(w, &t->scene, 0);
        trial_start(t, SECOND_HALF);
        weft_load_memory(w, bytes.data, bytes.size, NULL);
        trial_stop(t);
        weft_bytes_free(w, &bytes);
    }
    check_scene(t, w);
    weft_world_destroy(w);
}

static void hash(trial *t) {
    weft_world *w = open_world(&t->scene);
    uint64_t latest = 0;
    while (trial_next(t)) {
        uint64_t previous = latest;
        replace_all(w, &t->scene, t->pass);
        trial_start(t, FIRST_HALF);
        weft_world_hash(w, &latest);
        trial_stop(t);
        if (latest == previous) trial_fail("the world changed and its hash did not");
    }
    check_scene(t, w);
    weft_world_destroy(w);
}

const workload weft_snapshots[] = {
    {WORK_CHECKPOINT, .run = checkpoint},
    {WORK_CHECKPOINT_PARTIAL, .run = checkpoint_partial},
    {WORK_SAVE, .run = save},
    {WORK_HASH, .run = hash},
    {0},
};
