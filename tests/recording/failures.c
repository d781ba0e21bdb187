/* What cannot be recorded, memory that runs out, and callbacks that never return. */
#include "game.h"

WEFT_STRUCT(Texture, { void *pixels; });

TEST(type_that_a_save_would_lose_is_reported_by_name) {
    const char *call = "weft_recording_start";
    assert_ok(weft_register_component(w, Texture));
    assert_ok(weft_register_component(w, Ping, .transient = true));
    assert_ok(weft_register_component(w, Hit));
    f->a = weft_spawn(w, WEFT_DEFAULT(Texture));
    assert_nothing(f, weft_recording_start(w, NULL), WEFT_ERROR_ARGUMENT, call,
                   "Texture is in use but no save brings back its pointer pixels");
    assert_true(!weft_remove(w, f->a, Texture) && !weft_add(w, f->a, Ping));
    assert_nothing(f, weft_recording_start(w, NULL), WEFT_ERROR_ARGUMENT, call, "sparse");
    assert_true(!weft_remove(w, f->a, Ping) && !weft_add(w, f->a, Hit));
    assert_nothing(f, weft_recording_start(w, NULL), WEFT_ERROR_ARGUMENT, call, "Hit is in use but has no fields");
    assert_ok(weft_remove(w, f->a, Hit));
    assert_non_null(weft_recording_start(w, NULL));
}

TEST(pointer_is_reported_wherever_the_simulation_holds_one) {
    weft_type handles[] = {{.name = "Sparse"}, {.name = "Single"}, {.name = "Event"}, {.name = "Local"}};
    for (size_t i = 0; i < COUNT_OF(handles); i++)
        assert_ok(weft_register_raw(w, &(weft_type_desc){&handles[i],
                                                         i == 1 ? WEFT_KIND_RESOURCE : WEFT_KIND_COMPONENT,
                                                         {{.name = "at", .type = "pointer"}},
                                                         .sparse = i % 3 == 0,
                                                         .transient = i == 3}));
    f->a = weft_spawn_raw(w, &(weft_value){&handles[3], NULL}, 1);
    SYSTEM(w, "fixed", WEFT_PHASE_FIXED_UPDATE, .run = count_runs, .ctx = &f->calls, .receives = {&handles[2]});
    assert_ok(weft_replay_check_types(w));
    assert_ok(weft_emit_raw(w, WEFT_WORLD, &handles[2], &(Texture){f}));
    assert_refused(f, weft_replay_check_types(w), WEFT_ERROR_ARGUMENT, "weft_replay_check_types", "Event");
    assert_ok(weft_resource_add_raw(w, &handles[1]));
    assert_refused(f, weft_replay_check_types(w), WEFT_ERROR_ARGUMENT, "weft_replay_check_types", "Single");
    assert_ok(weft_add_raw(w, f->a, &handles[0]));
    assert_refused(f, weft_replay_check_types(w), WEFT_ERROR_ARGUMENT, "weft_replay_check_types", "Sparse");
}

static void add_texture(weft_world *w, UNUSED double dt, UNUSED void *ctx) {
    if (weft_world_time(w).step == 3) weft_add(w, RUNNER, Texture);
}

GAME_TEST(such_a_type_that_comes_into_use_stops_the_recording) {
    weft_kept_error stop = {0};
    assert_ok(weft_register_component(w, Texture));
    SYSTEM(w, "texture", WEFT_PHASE_FIXED_UPDATE, .run = add_texture);
    weft_recording *recording = RECORD(w, .on_stop = {weft_error_keep, &stop});
    play_until(w, 10);
    assert_true(stop.code == WEFT_ERROR_ARGUMENT && stop.step == 4 &&
                strstr(stop.message, "stopped at step 4: Texture"));
    assert_range(recording, 0, 4);
    assert_seeks(w, recording, 4);
    assert_int_equal(weft_recording_close(recording), WEFT_ERROR_ARGUMENT);
}

static void close_too_soon(UNUSED weft_world *w, UNUSED weft_entity address, UNUSED const void *event,
                           void *recording) {
    assert_int_equal(weft_recording_close(recording), WEFT_ERROR_STATE);
}

GAME_TEST(handler_gets_the_errors_of_a_keyframes_observers_and_not_the_one_that_on_stop_gets) {
    weft_kept_error stop = {0};
    weft_recording *recording = RECORD(w, .keyframe_steps = 2, .on_stop = {weft_error_keep, &stop});
    OBSERVE(w, WEFT_WORLD, weft_on_before_save, .run = close_too_soon, .ctx = recording);
    play_until(w, 2);
    assert_error(f, WEFT_ERROR_STATE, "weft_recording_close", "keyframe");
    static weft_type bare = {.name = "Bare", .size = 1, .align = 1};
    assert_true(!weft_register_raw(w, &(weft_type_desc){.type = &bare}) && !weft_add_raw(w, RUNNER, &bare));
    assert_ok(weft_step(w));
    assert_int_equal(f->log.count, 0);
    assert_non_null(strstr(stop.message, "stopped at step 2: Bare"));
}

TEST(inputs_must_be_resources_that_a_save_holds) {
    const char *call = "weft_recording_start";
    static weft_type tabbed = {.name = "a\tb"};
    assert_ok(weft_register_raw(
        w, &(weft_type_desc){&tabbed, WEFT_KIND_RESOURCE, .fields = {{.name = "x", .type = "uint8_t"}}}));
    assert_nothing(f, weft_recording_start(w, &(weft_recording_desc){.inputs = {&tabbed}}), WEFT_ERROR_ARGUMENT, call,
                   "control character");
    assert_ok(weft_register_resource(w, Ping, .transient = true));
    assert_nothing(f, weft_recording_start(w, &(weft_recording_desc){.inputs = {WEFT_TYPE(Input)}}), WEFT_ERROR_MISSING,
                   call, "Input");
    assert_nothing(f, weft_recording_start(w, &(weft_recording_desc){.inputs = {WEFT_TYPE(Health)}}),
                   WEFT_ERROR_ARGUMENT, call, "Health");
    assert_nothing(f, weft_recording_start(w, &(weft_recording_desc){.inputs = {WEFT_TYPE(Ping)}}), WEFT_ERROR_ARGUMENT,
                   call, "Ping");
}

/* ---- Each allocation fails in turn ---- */

static bool ignore_change(UNUSED weft_moment when, UNUSED const weft_change *change, UNUSED void *ctx) { return true; }

static bool is_after_move(weft_world *w, UNUSED void *ctx) { return weft_get(w, RUNNER, Position)->x > 0.05f; }

/* Whether the allocator refused anything. Each error must have been of memory. */
static bool recover_heap(fixture *f) {
    bool has_refused = f->heap.refusals != 0;
    heap_recover(&f->heap);
    f->heap.refusals = 0;
    for (uint32_t i = 0; i < f->log.count && i < MAX_LOGGED_ERRORS; i++)
        if (f->log.errors[i].code != WEFT_ERROR_MEMORY) fail_msg("%s", f->log.errors[i].message);
    f->log.count = 0;
    return has_refused;
}

/* The steps themselves allocate nothing here, so every failure is the recording's. */
TEST(recording_that_runs_out_of_memory_stops_with_steps_that_replay) {
    weft_spawn(w, WEFT_VALUE(weft_ttl, {100}), WEFT_VALUE(Tracked, {1, NULL}));
    assert_true(!weft_resource_set(w, Score, {0}) && !weft_step(w));
    for (uint64_t granted = 0, failed = 1; failed; granted++) {
        weft_recording_desc desc = {{WEFT_TYPE(Score)}, granted % 2 ? scratch_path() : NULL, .keyframe_steps = 2};
        uint64_t start = weft_world_time(w).step, seen[4] = {hash_of(w)};
        heap_fail_after(&f->heap, granted / 2, false);
        weft_recording *recording = weft_recording_start(w, &desc);
        for (size_t i = 1; i < COUNT_OF(seen); i++) {
            weft_resource_mut(w, Score)->points++;
            if (i == 2) weft_random_next(weft_resource_mut(w, weft_random));
            assert_ok(weft_step(w));
            uint64_t fail_at = f->heap.fail_at, requests = f->heap.requests;
            f->heap.fail_at = 0;
            seen[i] = hash_of(w);
            f->heap.fail_at = fail_at, f->heap.requests = requests;
        }
        failed = recover_heap(f);
        for (uint64_t step = start; recording && step <= weft_recording_steps(recording).last; step++)
            assert_true(!weft_recording_seek(recording, step) && hash_of(w) == seen[step - start]);
        assert_int_equal(weft_recording_close(recording) || !recording, failed);
    }
}

GAME_TEST(search_that_runs_out_of_memory_leaves_the_world_as_it_was) {
    weft_recording *recording = RECORD(w, .keyframe_steps = 3);
    play_until(w, 2);
    assert_ok(weft_set(w, RUNNER, Tracked, {9, NULL}));
    play_until(w, 5);
    BATCH(w, 100, WEFT_TYPE(Tracked), WEFT_TYPE(Poison));
    give_body(f, RUNNER, 1);
    OBSERVE(w, RUNNER, Ping, .run = count_events, .ctx = &f->calls);
    uint64_t hash = hash_of(w);
    weft_history_desc desc = {RUNNER, WEFT_TYPE(Tracked), .steps = {2, 3}, .visit = ignore_change};
    for (uint64_t granted = 0, failed = 1; failed; granted++) {
        weft_moment found;
        heap_fail_after(&f->heap, granted / 2, false);
        weft_result result =
            granted % 2 ? weft_recording_history(recording, &desc)
                        : weft_recording_find(recording, &(weft_find_desc){is_after_move, .steps = {3, 0}}, &found);
        failed = recover_heap(f) || granted % 2 == 0;
        assert_true(result == WEFT_OK || (failed && result == WEFT_ERROR_MEMORY));
        assert_true(hash_of(w) == hash && weft_has(w, RUNNER, Body) && weft_has_observers(w, RUNNER, Ping));
    }
    /* A search waits for the keyframe that is being packed, and a failure there is told of later. */
    weft_result stopped_by = weft_recording_close(recording);
    assert_int_equal(f->log.count, stopped_by == WEFT_ERROR_MEMORY);
    (void)recover_heap(f);
}

GAME_TEST(world_that_cannot_be_put_back_has_failed_until_a_seek) {
    weft_recording *recording = RECORD(w, .path = NULL);
    uint32_t failures = 0;
    play_until(w, 2);
    for (uint64_t granted = 0, failed = 1; failed; granted += 3) {
        weft_moment found;
        BATCH(w, 100, WEFT_TYPE(Position), WEFT_TYPE(Velocity), WEFT_TYPE(Health), WEFT_TYPE(Tracked), WEFT_TYPE(Step));
        give_body(f, RUNNER, 1);
        uint64_t hash = hash_of(w);
        heap_fail_after(&f->heap, granted, true);
        weft_result result = weft_recording_find(recording, &(weft_find_desc){never, .steps = {0, 1}}, &found);
        failed = recover_heap(f);
        failures += weft_world_failed(w);
        assert_true(weft_world_failed(w) ? result == WEFT_ERROR_MEMORY : hash_of(w) == hash);
        assert_seeks(w, recording, 2);
    }
    assert_true(failures > 0);
}

GAME_TEST(open_and_seek_survive_each_allocation_failing) {
    weft_recording *recording = RECORD(w, .path = scratch_path());
    play_until(w, 3);
    assert_ok(weft_recording_close(recording));
    for (uint64_t granted = 0, failed = 1; failed; granted++) {
        heap_fail_after(&f->heap, granted, false);
        weft_recording *opened = weft_recording_open(w, scratch_path());
        weft_result result = opened ? weft_recording_seek(opened, 1) : WEFT_ERROR_MEMORY;
        failed = recover_heap(f);
        assert_true(result == WEFT_OK ? hash_of(w) == hashes[1] : failed && result == WEFT_ERROR_MEMORY);
        if (opened) assert_seeks(w, opened, 3);
        assert_ok(weft_recording_close(opened));
    }
}

/* ---- Jumps ---- */

static jmp_buf escape;
static int calls_left;

static void maybe_jump(void) {
    if (calls_left && !--calls_left) longjmp(escape, 1);
}

static void jump_from_system(UNUSED weft_world *w, UNUSED double dt, UNUSED void *ctx) { maybe_jump(); }
static void jump_from_query(UNUSED weft_span *span, UNUSED void *ctx) { maybe_jump(); }

static void jump_from_observer(UNUSED weft_world *w, UNUSED weft_entity at, UNUSED const void *event,
                               UNUSED void *ctx) {
    maybe_jump();
}

static bool jump_from_visit(UNUSED weft_moment when, UNUSED const weft_change *change, UNUSED void *ctx) {
    return maybe_jump(), true;
}

static bool survives(weft_world *w, weft_recording *recording) {
    if (setjmp(escape)) return false;
    play_until(w, 6);
    assert_ok(
        weft_recording_history(recording, &(weft_history_desc){RUNNER, WEFT_TYPE(Position), .visit = jump_from_visit}));
    for (uint64_t step = 6; step > 2; step--) assert_ok(weft_recording_seek(recording, step));
    return true;
}

GAME_TEST(world_and_recording_recover_from_a_jump_out_of_any_callback) {
    SYSTEM(w, "jump", WEFT_PHASE_FIXED_LAST, .run = jump_from_system);
    QUERY(w, .include = {WEFT_TYPE(Tracked)}, .on_added = jump_from_query, .on_removed = jump_from_query);
    OBSERVE(w, WEFT_WORLD, weft_on_before_save, .run = jump_from_observer);
    OBSERVE(w, WEFT_WORLD, weft_on_after_load, .run = jump_from_observer);
    weft_recording *recording = RECORD(w, .keyframe_steps = 6);
    for (int call = 1; !calls_left; call++) {
        give_body(f, RUNNER, 1);
        calls_left = call;
        if (survives(w, recording)) break;
        (void)weft_world_recover(w);
        assert_false(weft_recording_is_replaying(recording));
        assert_seeks(w, recording, 0);
        assert_ok(weft_world_check(w));
    }
    calls_left = 0;
    assert_seeks(w, recording, 6);
    assert_ok(weft_recording_close(recording));
}
