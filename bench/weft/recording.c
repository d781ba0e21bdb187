/* Weft: what recording costs a step, what seeks cost, and how large a recording grows. */
#include "arena.h"
#include "world.h"

#include <weft/recording.h>

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { INTERVAL = 120, STEPS = 2 * INTERVAL };

WEFT_STRUCT(Controls, { float x, y; });

static weft_world *open_moving_world(trial *t) {
    weft_world *w = open_world(&t->scene);
    weft_register_resource(w, Controls);
    weft_system_add(
        w, &(weft_system_desc){.phase = WEFT_PHASE_FIXED_UPDATE, .query = movers_query(w), .each = move_system});
    populate(w, &t->scene, 0, NULL);
    return w;
}

static void set_controls(weft_world *w) { weft_resource_set(w, Controls, {(float)weft_world_time(w).step, 1}); }

/* The file loses its name at once, and so goes with the trial's process. */
static weft_recording *start_recording(weft_world *w, const weft_type *input, bool to_file) {
    char path[] = "weft-bench-XXXXXX";
    if (to_file && close(mkstemp(path)) != 0) trial_fail("cannot create a file in the working folder");
    weft_recording *recording = weft_recording_start(w, &(weft_recording_desc){{input}, .path = to_file ? path : NULL});
    if (to_file) (void)remove(path);
    if (!recording) trial_fail("the recording did not start");
    return recording;
}

static void close_trial(trial *t, weft_world *w, weft_recording *recording) {
    if (weft_recording_close(recording) != WEFT_OK) trial_fail("the recording stopped");
    check_scene(t, w);
    weft_world_destroy(w);
}

static void hash_world(weft_world *w) {
    uint64_t hash;
    if (weft_world_hash(w, &hash) != WEFT_OK) trial_fail("the hash was refused");
}

/* ---- Steps. The clock stops while their systems run. ---- */

static void stop_clock(weft_world *w, double dt, void *t) { (void)w, (void)dt, trial_stop(t); }
static void start_clock(weft_world *w, double dt, void *t) { (void)w, (void)dt, trial_start(t, WHOLE); }

static void time_steps(trial *t, weft_world *w, weft_recording *recording) {
    weft_system_add(w, &(weft_system_desc){.phase = WEFT_PHASE_FIXED_FIRST, .run = stop_clock, .ctx = t});
    weft_system_add(w, &(weft_system_desc){.phase = WEFT_PHASE_FIXED_LAST, .run = start_clock, .ctx = t});
    t->operations = STEPS;
    while (trial_next(t))
        for (int i = 0; i < STEPS; i++) {
            set_controls(w);
            trial_start(t, WHOLE);
            weft_step(w);
            if (!recording) hash_world(w);
            trial_stop(t);
        }
    close_trial(t, w, recording);
}

static void hashed_steps(trial *t) { time_steps(t, open_moving_world(t), NULL); }

static void recorded_steps(trial *t) {
    weft_world *w = open_moving_world(t);
    time_steps(t, w, start_recording(w, WEFT_TYPE(Controls), false));
}

static void recorded_steps_to_file(trial *t) {
    weft_world *w = open_moving_world(t);
    time_steps(t, w, start_recording(w, WEFT_TYPE(Controls), true));
}

/* ---- Seeks ---- */

static void load_and_steps(trial *t) {
    weft_world *w = open_moving_world(t);
    weft_bytes save;
    weft_save_memory(w, &save, NULL);
    t->operations = 1;
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        weft_load_memory(w, save.data, save.size, NULL);
        for (int i = 0; i < INTERVAL; i++) set_controls(w), weft_step(w), hash_world(w);
        trial_stop(t);
    }
    weft_bytes_free(w, &save);
    close_trial(t, w, NULL);
}

static weft_recording *record_steps(weft_world *w) {
    weft_recording *recording = start_recording(w, WEFT_TYPE(Controls), false);
    for (int i = 0; i < STEPS; i++) set_controls(w), weft_step(w);
    return recording;
}

static void seek_to(weft_recording *recording, uint64_t step) {
    if (weft_recording_seek(recording, step) != WEFT_OK) trial_fail("a seek failed");
}

/* The seek before it is to another interval, and leaves it nothing to reuse. */
static void longest_seek(trial *t) {
    weft_world *w = open_moving_world(t);
    weft_recording *recording = record_steps(w);
    t->operations = 1;
    while (trial_next(t)) {
        seek_to(recording, 0);
        trial_start(t, WHOLE);
        seek_to(recording, STEPS - 1);
        trial_stop(t);
    }
    close_trial(t, w, recording);
}

static void seeks_back(trial *t) {
    weft_world *w = open_moving_world(t);
    weft_recording *recording = record_steps(w);
    t->operations = STEPS;
    while (trial_next(t)) {
        seek_to(recording, STEPS);
        trial_start(t, WHOLE);
        for (uint64_t step = STEPS; step-- > 0;) seek_to(recording, step);
        trial_stop(t);
    }
    close_trial(t, w, recording);
}

/* ---- Size ---- */

/* The scene's entities are the steps. Asking for a keyframe has the last one written. */
static void arena_size(trial *t) {
    weft_world *w = arena_open();
    weft_recording *recording = start_recording(w, arena_input(), true);
    weft_bytes last;
    for (uint32_t step = 0; step < t->scene.entities; step++) arena_play(w);
    if (weft_recording_keyframe(recording, t->scene.entities - t->scene.entities % INTERVAL, &last) != WEFT_OK)
        trial_fail("the recording stopped");
    weft_bytes_free(w, &last);
    t->operations = 1;
    trial_size(t, ALLOCATED_BYTES, (size_t)weft_recording_describe(recording).file_bytes);
    trial_check(t, weft_world_stats(w).entities);
    weft_world_destroy(w);
}

const workload weft_recordings[] = {
    {WORK_HASHED_STEP, .run = hashed_steps},
    {WORK_RECORDED_STEP, .run = recorded_steps},
    {WORK_RECORDED_STEP_TO_FILE, .run = recorded_steps_to_file},
    {WORK_LOAD_AND_STEPS, .run = load_and_steps},
    {WORK_SEEK, .run = longest_seek},
    {WORK_SEEK_BACK, .run = seeks_back},
    {WORK_ARENA_RECORDING, .run = arena_size},
    {0},
};
