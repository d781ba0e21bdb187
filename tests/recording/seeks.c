/* Seeking. */
#include "game.h"

#include "support/inboxes.h"

GAME_TEST(seek_reaches_every_step_with_one_load_and_less_than_an_interval) {
    enum { INTERVAL = 20, STEPS = 70 };
    int loads = 0;
    weft_recording *recording = RECORD(w, .keyframe_steps = INTERVAL);
    play_until(w, STEPS);
    OBSERVE(w, WEFT_WORLD, weft_on_after_load, .run = count_events, .ctx = &loads);
    for (uint64_t i = 0; i <= STEPS; i++) {
        uint64_t step = i * 37 % (STEPS + 1);
        f->calls = loads = 0;
        assert_seeks(w, recording, step);
        assert_true(f->calls < INTERVAL && loads == 1 && weft_world_time(w).step == step);
    }
    assert_range(recording, 0, STEPS);
}

GAME_TEST(stepping_back_replays_little_and_going_forward_loads_nothing) {
    enum { STEPS = 239 };
    int loads = 0;
    weft_recording *recording = RECORD(w, .path = NULL);
    play_until(w, STEPS);
    f->calls = 0;
    for (uint64_t step = STEPS; step-- > 0;) assert_seeks(w, recording, step);
    assert_true(f->calls < 5 * STEPS);

    OBSERVE(w, WEFT_WORLD, weft_on_after_load, .run = count_events, .ctx = &loads);
    f->calls = 0;
    for (uint64_t step = 1; step <= STEPS; step++) assert_seeks(w, recording, step);
    assert_true(f->calls == STEPS && loads == 0);
}

GAME_TEST(seek_undoes_what_was_done_since_the_last) {
    weft_recording *recording = RECORD(w, .path = NULL);
    play_until(w, 10);
    assert_seeks(w, recording, 4);
    assert_ok(weft_despawn(w, RUNNER));
    assert_seeks(w, recording, 5);
    assert_ok(weft_resource_set(w, Input, {9, "other"}));
    assert_seeks(w, recording, 5);
}

GAME_TEST(step_after_a_seek_replaces_the_future_of_a_started_recording_alone) {
    weft_recording *recording = RECORD(w, .keyframe_steps = 8, .path = scratch_path());
    play_until(w, 30);
    assert_seeks(w, recording, 20);
    assert_seeks(w, recording, 13);
    assert_ok(weft_despawn(w, VICTIM));
    play_until(w, 18);
    assert_range(recording, 0, 18);
    for (uint64_t step = 19; step-- > 0;) assert_seeks(w, recording, step);
    assert_ok(weft_recording_close(recording));

    weft_recording *opened = weft_recording_open(w, scratch_path());
    uint64_t size = weft_recording_describe(opened).file_bytes, last = hashes[18];
    assert_seeks(w, opened, 5);
    assert_ok(weft_despawn(w, RUNNER));
    assert_ok(weft_step(w));
    assert_true(!weft_recording_seek(opened, 18) && hash_of(w) == last && !weft_recording_close(opened));
    assert_int_equal(weft_recording_describe(weft_recording_open(w, scratch_path())).file_bytes, size);
}

GAME_TEST(seek_is_a_load_but_for_frames) {
    int added = 0;
    weft_recording *recording = RECORD(w, .path = NULL);
    SYSTEM(w, "sounds", WEFT_PHASE_UPDATE, .run = note_hits, .ctx = SAYS(f, "sounds"), .receives = {WEFT_TYPE(Hit)});
    SYSTEM(w, "autosave", WEFT_PHASE_LAST, .run = system_says, .ctx = SAYS(f, "saved"), .run_if = weft_if_every(3, 0));
    QUERY(w, .include = {WEFT_TYPE(Tracked)}, .on_added = count_rows, .ctx = &added);
    play_until(w, 8);
    assert_true(!weft_update_frame(w, 1) && !weft_update_frame(w, 1));
    play_until(w, 10);
    give_body(f, RUNNER, 1);
    OBSERVE(w, RUNNER, Ping, .run = observer_says, .ctx = SAYS(f, "ping"));
    f->notes[0] = '\0', added = 0;

    assert_seeks(w, recording, 6);
    assert_true(added == 2 && !weft_has(w, RUNNER, Body) && !weft_has_observers(w, RUNNER, Ping));
    assert_true(weft_world_time(w).frame == 2 && weft_world_time(w).elapsed == 2);
    assert_ok(weft_update_frame(w, 1));
    assert_notes(f, "sounds:2,3 saved");
}

typedef struct listener {
    weft_recording *recording;
    int heard, quiet;
} listener;

static void play_sound(UNUSED weft_world *w, UNUSED weft_entity address, UNUSED const void *event, void *ctx) {
    listener *l = ctx;
    ++*(weft_recording_is_replaying(l->recording) ? &l->quiet : &l->heard);
}

GAME_TEST(game_can_ask_whether_a_step_is_replayed) {
    listener l = {.recording = RECORD(w, .path = NULL)};
    OBSERVE(w, WEFT_WORLD, Hit, .run = play_sound, .ctx = &l);
    play_until(w, 10);
    assert_seeks(w, l.recording, 4);
    assert_true(l.heard == 10 && l.quiet == 4);
    assert_false(weft_recording_is_replaying(l.recording) || weft_recording_is_replaying(NULL));
}

GAME_TEST(seek_replays_while_the_fixed_group_is_off) {
    weft_recording *recording = RECORD(w, .path = NULL);
    play_until(w, 10);
    assert_ok(weft_phase_set_enabled(w, WEFT_PHASE_FIXED_GROUP, false));
    assert_seeks(w, recording, 4);
    assert_true(weft_phase_is_enabled(w, WEFT_PHASE_MAIN_GROUP) && !weft_phase_is_enabled(w, WEFT_PHASE_FIXED_GROUP));
}

static void use_outside_state(weft_world *w, UNUSED double dt, void *runs) {
    if (weft_world_time(w).step >= 33) weft_resource_mut(w, Score)->points += ++*(int *)runs;
}

GAME_TEST(mismatch_names_the_first_step_to_differ) {
    int runs = 0;
    weft_moment found;
    SYSTEM(w, "leaky", WEFT_PHASE_FIXED_UPDATE, .run = use_outside_state, .ctx = &runs);
    weft_recording *recording = RECORD(w, .path = NULL);
    play_until(w, 50);
    assert_refused(f, weft_recording_find(recording, &(weft_find_desc){.test = never}, &found), WEFT_ERROR_CONFLICT,
                   "weft_recording_find", "step 34 ");
    assert_true(hash_of(w) == hashes[50] && found.step == WEFT_NEVER);
    assert_refused(f, weft_recording_seek(recording, 45), WEFT_ERROR_CONFLICT, "weft_recording_seek", "step 34 ");
    assert_int_equal(weft_world_time(w).step, 34);
    assert_seeks(w, recording, 33);
}

static void fail_once_a_step(weft_world *w, UNUSED double dt, UNUSED void *ctx) {
    weft_throw(w, "weft_test: no; yes", NULL);
}

GAME_TEST(errors_of_the_game_stop_no_seek) {
    SYSTEM(w, "failing", WEFT_PHASE_FIXED_UPDATE, .run = fail_once_a_step);
    weft_recording *recording = RECORD(w, .path = NULL);
    set_inputs(w);
    for (int i = 0; i < 2; i++) assert_refused(f, weft_step(w), WEFT_ERROR_STATE, "weft_test", "no");
    assert_ok(weft_recording_seek(recording, 2));
    for (int i = 0; i < 2; i++) assert_error(f, WEFT_ERROR_STATE, "weft_test", "no");
}

static void misuse_recording(weft_world *w, UNUSED double dt, void *ctx) {
    fixture *f = ctx;
    weft_recording *recording = weft_attachment_find(w, "weft.recording");
    weft_moment found;
    assert_refused(f, weft_recording_seek(recording, 0), WEFT_ERROR_STATE, "weft_recording_seek", "");
    assert_refused(f, weft_recording_find(recording, &(weft_find_desc){.test = never}, &found), WEFT_ERROR_STATE,
                   "weft_recording_find", "");
    if (weft_is_replaying(w))
        assert_refused(f, weft_recording_close(recording), WEFT_ERROR_STATE, "weft_recording_close", "replay");
}

static void misuse_after_load(weft_world *w, UNUSED weft_entity address, UNUSED const void *event, void *f) {
    misuse_recording(w, 0, f);
}

GAME_TEST(seek_is_refused_in_a_system_a_scope_and_a_replay) {
    weft_recording *recording = RECORD(w, .keyframe_steps = 2);
    SYSTEM(w, "fixed", WEFT_PHASE_FIXED_UPDATE, .run = misuse_recording, .ctx = f);
    SYSTEM(w, "frame", WEFT_PHASE_UPDATE, .run = misuse_recording, .ctx = f);
    OBSERVE(w, WEFT_WORLD, weft_on_after_load, .run = misuse_after_load, .ctx = f);
    OBSERVE(w, WEFT_WORLD, weft_on_before_save, .run = misuse_after_load, .ctx = f);
    play_until(w, 3);
    assert_ok(weft_update_frame(w, 0));
    weft_defer(w);
    misuse_recording(w, 0, f);
    assert_ok(weft_commit(w));
    assert_int_equal(hash_of(w), hashes[3]);
    assert_seeks(w, recording, 1);
}

TEST(calls_refuse_null) {
    weft_moment found = {0};
    weft_bytes bytes;
    assert_true(!weft_recording_start(NULL, NULL) && !weft_recording_open(NULL, "a") && !weft_recording_close(NULL));
    assert_true(weft_recording_seek(NULL, 0) && weft_recording_history(NULL, NULL) && weft_recording_scan(NULL, NULL));
    assert_true(weft_recording_find(NULL, NULL, &found) && found.step == WEFT_NEVER);
    assert_true(weft_recording_keyframe(NULL, 0, &bytes) && weft_recording_step_inputs(NULL, 0, &bytes));
    assert_true(!weft_recording_steps(NULL).last && !weft_recording_describe(NULL).inputs &&
                !weft_may_be_recording(NULL, 1));
    assert_nothing(f, weft_recording_open(w, NULL), WEFT_ERROR_ARGUMENT, "weft_recording_open", "path");
    weft_recording *recording = weft_recording_start(w, NULL);
    assert_refused(f, weft_recording_history(recording, NULL), WEFT_ERROR_ARGUMENT, "weft_recording_history", "NULL");
    assert_refused(f, weft_recording_scan(recording, NULL), WEFT_ERROR_ARGUMENT, "weft_recording_scan", "NULL");
    assert_refused(f, weft_recording_find(recording, NULL, &found), WEFT_ERROR_ARGUMENT, "weft_recording_find", "NULL");
    assert_refused(f, weft_recording_keyframe(recording, 0, NULL), WEFT_ERROR_ARGUMENT, "weft_recording_keyframe",
                   "NULL");
}
