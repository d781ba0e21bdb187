/* What gets recorded: steps, their inputs, and changes between them. */
#include "game.h"

GAME_TEST(well_behaved_game_gets_keyframes_only_at_intervals) {
    weft_recording *recording = RECORD(w, .keyframe_steps = 0);
    assert_range(recording, 0, 0);
    play_until(w, 250);
    assert_range(recording, 0, 250);
    for (uint64_t step = 0; step <= 250; step++)
        assert_int_equal(step_info(recording, step).has_keyframe, step % 120 == 0);
    assert_int_equal(count_changes(recording), 0);
    assert_false(weft_recording_describe_step(recording, 251, &(weft_step_info){0}));
    weft_recording_info info = weft_recording_describe(recording);
    assert_true(info.keyframe_steps == 120 && info.timestep == 1.0 / 60 && !info.file_bytes && !info.stopped_by);
    assert_true(strcmp(info.inputs[0]->name, "Input") == 0 && !info.inputs[1]);
    assert_ok(weft_recording_close(recording));
}

GAME_TEST(recording_changes_no_step) {
    play_until(w, 130);
    uint64_t unrecorded = hashes[130];
    fixture_reopen(f, NULL);
    RECORD(w = open_game(f), .keyframe_steps = 7);
    play_until(w, 130);
    assert_int_equal(hashes[130], unrecorded);
}

static void note_hash(weft_world *w, UNUSED double dt, UNUSED void *ctx) {
    hashes[weft_world_time(w).step] = hash_of(w);
}

GAME_TEST(update_records_each_of_its_steps) {
    weft_recording *recording = RECORD(w, .keyframe_steps = 16);
    SYSTEM(w, "note", WEFT_PHASE_UPDATE, .run = note_hash);
    for (int frame = 0; frame < 20; frame++) {
        set_inputs(w);
        assert_ok(weft_update(w, 3.0 / 60));
    }
    assert_range(recording, 0, 60);
    assert_int_equal(count_changes(recording), 0);
    for (uint64_t step = 0; step <= 60; step += 3) assert_seeks(w, recording, step);
}

static void change_between_steps(weft_world *w, fixture *f) {
    switch (f->a) {
    case 0: weft_get_mut(w, RUNNER, Health)->points--; break;
    case 1: weft_spawn_empty(w); break;
    case 2: weft_despawn(w, weft_spawn_empty(w)); break;
    case 3: weft_resource_mut(w, Score)->points++; break;
    case 4: weft_set(w, RUNNER, Poison, {1}); break;
    case 5: weft_get_mut(w, RUNNER, Poison)->damage++; break;
    case 6: weft_buffer_push(w, RUNNER, Step, {2}); break;
    case 7: weft_buffer_mut(w, RUNNER, Step, NULL)->n++; break;
    case 8: weft_set(w, RUNNER, Owes, {RUNNER, 1}); break;
    case 9: weft_set(w, RUNNER, Owes, {VICTIM, 6}); break;
    case 10: weft_add(w, RUNNER, Burning); break;
    case 11: weft_set_enabled(w, RUNNER, Burning, false); break;
    case 12: weft_emit(w, WEFT_WORLD, Hit, {1}); break;
    case 13: weft_random_next(weft_resource_mut(w, weft_random)); break;
    default: weft_defer(w), weft_add(w, VICTIM, Frozen); break;
    }
}

GAME_TEST(every_kind_of_change_between_steps_forces_a_keyframe) {
    enum { KINDS = 15 };
    int runs = 0;
    SYSTEM(w, "listener", WEFT_PHASE_FIXED_FIRST, .run = count_runs, .ctx = &runs, .receives = {WEFT_TYPE(Hit)});
    weft_recording *recording = RECORD(w, .path = NULL);
    for (f->a = 0; f->a < KINDS; f->a++) {
        change_between_steps(w, f);
        play_until(w, 2 * f->a + 2);
        assert_true(step_info(recording, 2 * f->a).was_changed);
    }
    assert_int_equal(count_changes(recording), KINDS);
    for (uint64_t step = 2 * KINDS + 1; step-- > 0;) assert_seeks(w, recording, step);
}

GAME_TEST(what_leaves_the_simulation_alone_forces_none) {
    assert_ok(weft_register_resource(w, Ping, .transient = true));
    weft_recording *recording = RECORD(w, .path = NULL);
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    for (int32_t step = 1; step <= 6; step++) {
        assert_ok(weft_set(w, RUNNER, Sprite, {step}));
        assert_ok(weft_resource_add_raw(w, WEFT_TYPE(Ping)));
        if (step == 2) assert_ok(weft_set(w, RUNNER, Health, *weft_get(w, RUNNER, Health)));
        if (step == 3) assert_ok(weft_compact(w, NULL, NULL));
        if (step == 4) assert_true(!weft_checkpoint_save(checkpoint) && !weft_checkpoint_restore(checkpoint));
        assert_ok(weft_update_frame(w, 0.25));
        play_until(w, (uint64_t)step);
    }
    assert_int_equal(count_changes(recording), 0);
}

GAME_TEST(write_that_marks_nothing_is_noticed_on_request) {
    for (int asks = 0; asks < 2; asks++) {
        uint64_t step = weft_world_time(w).step;
        Health *kept = weft_get_mut(w, RUNNER, Health);
        weft_recording *recording = RECORD(w, .unmarked_writes = asks);
        kept->points--;
        if (!asks) assert_ok(weft_checkpoints_mark_stale(w));
        play_until(w, step + 2);
        assert_int_equal(count_changes(recording), 1);
        assert_ok(weft_recording_close(recording));
    }
}

GAME_TEST(step_after_a_rollback_replaces_the_future) {
    weft_recording *recording = RECORD(w, .keyframe_steps = 10);
    play_until(w, 17);
    set_inputs(w);
    weft_checkpoint *checkpoint = saved_now(w);
    play_until(w, 30);
    assert_ok(weft_rollback(checkpoint));
    assert_range(recording, 0, 30);
    assert_ok(weft_resource_set(w, Input, {99, "other"}));
    assert_ok(weft_step(w));
    hashes[18] = hash_of(w);
    assert_range(recording, 0, 18);
    play_until(w, 25);
    assert_int_equal(count_changes(recording), 0);
    for (uint64_t step = 26; step-- > 0;) assert_seeks(w, recording, step);
}

GAME_TEST(load_of_a_step_that_it_lacks_starts_it_anew) {
    weft_bytes early, late;
    play_until(w, 5);
    assert_ok(weft_save_memory(w, &early, NULL));
    play_until(w, 50);
    assert_ok(weft_save_memory(w, &late, NULL));
    assert_ok(weft_load_memory(w, early.data, early.size, NULL));
    play_until(w, 10);
    weft_recording *recording = RECORD(w, .path = scratch_path());
    play_until(w, 20);
    assert_ok(weft_load_memory(w, late.data, late.size, NULL));
    play_until(w, 53);
    assert_range(recording, 50, 53);
    assert_ok(weft_load_memory(w, early.data, early.size, NULL));
    play_until(w, 8);
    assert_range(recording, 5, 8);
    weft_recording *opened = weft_recording_open(w, scratch_path());
    assert_range(opened, 5, 8);
    assert_seeks(w, opened, 7);
    weft_bytes_free(w, &early);
    weft_bytes_free(w, &late);
}

static void count_saves(weft_world *w, UNUSED weft_entity address, UNUSED const void *event, UNUSED void *ctx) {
    weft_get_mut(w, RUNNER, Health)->points++;
}

GAME_TEST(game_that_changes_as_it_saves_is_recorded_as_it_ran) {
    OBSERVE(w, WEFT_WORLD, weft_on_before_save, .run = count_saves);
    weft_recording *recording = RECORD(w, .keyframe_steps = 16);
    hashes[0] = hash_of(w);
    for (uint64_t step = 1; step <= 40; step++) {
        play_until(w, step);
        if (step % 16 == 0) assert_false(step_info(recording, step).has_keyframe);
    }
    assert_int_equal(count_changes(recording), 2);
    for (uint64_t step = 41; step-- > 0;) {
        assert_ok(weft_recording_seek(recording, step));
        if (step % 16 || !step) assert_int_equal(hash_of(w), hashes[step]);
    }
}

GAME_TEST(oldest_steps_go_when_the_budget_is_reached) {
    enum { BUDGET = 24 << 10, STEPS = 900 };
    size_t before = f->heap.bytes, most = 0;
    for (int is_restless = 0; is_restless < 2; is_restless++) {
        uint64_t start = weft_world_time(w).step, end = start + (is_restless ? STEPS / 8u : STEPS);
        weft_recording *recording = RECORD(w, .max_bytes = BUDGET, .path = scratch_path());
        for (uint64_t step = start + 1; step <= end; step++) {
            if (is_restless) weft_resource_mut(w, Score)->points++;
            play_until(w, step);
            size_t bytes = weft_recording_describe(recording).bytes;
            if (bytes > most) most = bytes;
        }
        weft_steps steps = weft_recording_steps(recording);
        assert_true(steps.first > start && steps.first + 4 < end && steps.last == end);
        assert_true(most <= BUDGET && f->heap.bytes - before < (size_t)4 * BUDGET);
        assert_refused(f, weft_recording_seek(recording, start), WEFT_ERROR_MISSING, "weft_recording_seek", "no step");
        assert_seeks(w, recording, steps.first);
        assert_seeks(w, recording, end);
        assert_ok(weft_recording_close(recording));
        weft_recording *opened = weft_recording_open(w, scratch_path());
        assert_range(opened, start, end);
        assert_ok(weft_recording_close(opened));
    }
}

GAME_TEST(budget_holds_where_every_keyframe_is_a_change) {
    enum { BUDGET = 24 << 10 };
    OBSERVE(w, WEFT_WORLD, weft_on_before_save, .run = count_saves);
    weft_recording *recording = RECORD(w, .max_bytes = BUDGET, .keyframe_steps = 8, .path = scratch_path());
    play_until(w, 201);
    uint64_t first = weft_recording_steps(recording).first;
    assert_true(first > 0 && weft_recording_describe(recording).bytes <= BUDGET);
    assert_seeks(w, recording, 201);
    assert_ok(weft_recording_seek(recording, first));
    play_until(w, first + 2);
    assert_ok(weft_recording_close(recording));
    assert_seeks(w, weft_recording_open(w, scratch_path()), first + 2);
}

GAME_TEST(only_a_step_makes_the_oldest_ones_go) {
    weft_recording *recording = RECORD(w, .keyframe_steps = 4, .max_bytes = 1);
    play_until(w, 8);
    uint64_t first = weft_recording_steps(recording).first;
    assert_seeks(w, recording, first);
    assert_range(recording, first, 8);
}

/* The memory has forgotten step 3, and starts anew there. The file has not, and must get the change each time. */
GAME_TEST(file_follows_a_rollback_to_a_step_that_memory_has_forgotten) {
    weft_recording *recording = RECORD(w, .keyframe_steps = 5, .max_bytes = 1, .path = scratch_path());
    play_until(w, 3);
    weft_resource_mut(w, Score)->points++;
    weft_checkpoint *checkpoint = saved_now(w);
    play_until(w, 20);
    for (int times = 0; times < 2; times++) {
        assert_ok(weft_rollback(checkpoint));
        play_until(w, 4);
    }
    assert_ok(weft_recording_close(recording));
    weft_recording *opened = weft_recording_open(w, scratch_path());
    assert_range(opened, 0, 4);
    for (uint64_t step = 0; step <= 4; step++) assert_seeks(w, opened, step);
}

GAME_TEST(keyframes_and_inputs_are_ordinary_saves) {
    weft_recording *recording = RECORD(w, .keyframe_steps = 10);
    weft_bytes saved, keyframe, inputs;
    play_until(w, 30);
    assert_ok(weft_save_memory(w, &saved, NULL));
    assert_ok(weft_recording_keyframe(recording, 30, &keyframe));
    assert_int_equal(keyframe.size, saved.size);
    assert_memory_equal(keyframe.data, saved.data, saved.size);
    assert_ok(weft_recording_step_inputs(recording, 25, &inputs));
    assert_ok(weft_load_memory(w, inputs.data, inputs.size, NULL));
    assert_string_equal(weft_resource(w, Input)->chat, "hello");
    weft_bytes *all[] = {&saved, &keyframe, &inputs};
    for (size_t i = 0; i < COUNT_OF(all); i++) weft_bytes_free(w, all[i]);

    assert_refused(f, weft_recording_keyframe(recording, 14, &keyframe), WEFT_ERROR_MISSING, "weft_recording_keyframe",
                   "step 10 or 20");
    assert_refused(f, weft_recording_step_inputs(recording, 30, &inputs), WEFT_ERROR_MISSING,
                   "weft_recording_step_inputs", "last");
    assert_refused(f, weft_recording_step_inputs(recording, 31, &inputs), WEFT_ERROR_MISSING,
                   "weft_recording_step_inputs", "31");
}

TEST(world_without_inputs_is_recorded_by_a_null_desc) {
    weft_spawn(w, WEFT_VALUE(weft_ttl, {0.1}));
    weft_recording *recording = weft_recording_start(w, NULL);
    for (uint64_t step = 1; step <= 10; step++) assert_true(!weft_step(w) && (hashes[step] = hash_of(w)));
    assert_int_equal(step_info(recording, 4).hash, hashes[4]);
    assert_seeks(w, recording, 4);
}

TEST(inputs_with_hooks_are_recorded) {
    weft_type_desc desc = tracked_desc(&f->ledger);
    weft_type handle = {.name = "Order", .size = sizeof(Tracked), .align = alignof(Tracked)};
    desc.type = &handle;
    desc.kind = WEFT_KIND_RESOURCE;
    assert_ok(weft_register_raw(w, &desc));
    weft_recording *recording = weft_recording_start(w, &(weft_recording_desc){.inputs = {&handle, &handle}});
    for (int32_t step = 0; step < 5; step++)
        assert_true(!weft_resource_set_raw(w, &handle, &(Tracked){step, NULL}) && !weft_step(w));
    assert_ok(weft_recording_seek(recording, 3));
    assert_int_equal(((const Tracked *)weft_resource_raw(w, &handle))->value, 2);
    assert_ok(weft_recording_seek(recording, 0));
    assert_null(weft_resource_raw(w, &handle));
}

TEST(world_that_packs_to_almost_nothing_opens) {
    enum { ZEROS = 1 << 20 };
    weft_type blank = {.name = "Blank", .size = ZEROS, .align = 1};
    assert_ok(weft_register_raw(w, &(weft_type_desc){.type = &blank, .kind = WEFT_KIND_RESOURCE, .opaque = true}));
    assert_ok(weft_resource_add_raw(w, &blank));
    assert_ok(weft_recording_close(weft_recording_start(w, &(weft_recording_desc){.path = scratch_path()})));
    assert_ok(weft_recording_seek(weft_recording_open(w, scratch_path()), 0));
    assert_nothing(f, weft_recording_start(w, &(weft_recording_desc){.inputs = {&blank}}), WEFT_ERROR_LIMIT,
                   "weft_recording_start", "inputs");
}
