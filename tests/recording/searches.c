/* History, find and scan: who changed what. */
#include "game.h"

#include <inttypes.h>
#include <math.h>

static const char *name_of(weft_moment when) { return when.system ? when.system : "-"; }

/* Notes "step system before>now" for a type that starts with an int32_t. */
static bool note_change(weft_moment when, const weft_change *change, void *f) {
    char sides[2][16] = {"", ""};
    if (change->before) (void)snprintf(sides[0], sizeof sides[0], "%d", *(const int32_t *)change->before);
    if (change->now) (void)snprintf(sides[1], sizeof sides[1], "%d", *(const int32_t *)change->now);
    note(f, "%" PRIu64 " %s %s>%s", when.step, name_of(when), sides[0], sides[1]);
    return true;
}

/* Notes "step system before>now" with the counts. */
static bool note_counts(weft_moment when, const weft_change *change, void *f) {
    note(f, "%" PRIu64 " %s %u>%u", when.step, name_of(when), change->before_count, change->now_count);
    return true;
}

#define HISTORY(recording, e, T, ...) \
    weft_recording_history(recording, &(weft_history_desc){.entity = e, .type = WEFT_TYPE(T), .ctx = f, __VA_ARGS__})

static bool has_nan(weft_world *w, UNUSED void *ctx) {
    bool found = false;
    WEFT_EACH_MATCH(span, w, {.include = {WEFT_TYPE(Velocity)}})
        for (uint32_t i = 0; i < span->count; i++) found |= isnan(weft_column(span, Velocity)[i].y);
    return found;
}

GAME_TEST(one_call_each_names_the_step_and_system_of_both_bugs) {
    weft_recording *recording = RECORD(w, .path = NULL);
    weft_moment found;
    play_until(w, 400);
    assert_ok(HISTORY(recording, VICTIM, Health, .visit = note_change));
    assert_notes(f, "212 thief 100>");
    assert_ok(weft_recording_find(recording, &(weft_find_desc){.test = has_nan}, &found));
    assert_int_equal(found.step, NAN_STEP);
    assert_string_equal(found.system, "drag");
    assert_int_equal(hash_of(w), hashes[400]);
    assert_range(recording, 0, 400);

    assert_seeks(w, recording, NAN_STEP);
    assert_false(has_nan(w, NULL));
    assert_seeks(w, recording, NAN_STEP + 1);
    assert_true(has_nan(w, NULL));
}

static void hurt(weft_world *w, UNUSED double dt, UNUSED void *ctx) {
    if (weft_world_time(w).step % 4 == 1) weft_get_mut(w, RUNNER, Health)->points -= 10;
}

static void heal(weft_world *w, UNUSED double dt, UNUSED void *ctx) {
    if (weft_world_time(w).step == 5) weft_get_mut(w, RUNNER, Health)->points += 10;
}

static bool is_badly_hurt(weft_world *w, UNUSED void *ctx) { return weft_get(w, RUNNER, Health)->points <= 80; }

static bool note_first(weft_moment when, const weft_change *change, void *f) { return !note_change(when, change, f); }

GAME_TEST(slices_add_up_to_the_whole_search) {
    static const char all[] = "1 hurt 100>90 5 hurt 90>80 5 heal 80>90 8 - 90>1 9 hurt 1>-9";
    SYSTEM(w, "hurt", WEFT_PHASE_FIXED_UPDATE, .run = hurt);
    SYSTEM(w, "heal", WEFT_PHASE_FIXED_UPDATE, .run = heal);
    weft_recording *recording = RECORD(w, .keyframe_steps = 3);
    play_until(w, 8);
    assert_ok(weft_set(w, RUNNER, Health, {1}));
    play_until(w, 10);
    assert_ok(HISTORY(recording, RUNNER, Health, .visit = note_change));
    assert_notes(f, all);
    for (uint64_t length = 1; length <= 4; length++) {
        for (uint64_t first = 0; first < 14; first += length)
            assert_ok(HISTORY(recording, RUNNER, Health, .visit = note_change, .steps = {first, first + length}));
        assert_notes(f, all);
    }
    assert_ok(HISTORY(recording, RUNNER, Health, .visit = note_first, .steps = {2, 0}));
    assert_notes(f, "5 hurt 90>80");

    weft_moment found;
    assert_ok(weft_recording_find(recording, &(weft_find_desc){is_badly_hurt, .steps = {0, 5}}, &found));
    assert_true(found.step == WEFT_NEVER && !found.system);
    assert_ok(weft_recording_find(recording, &(weft_find_desc){is_badly_hurt, .steps = {6, 9}}, &found));
    assert_true(found.step == 8 && !found.system);
    assert_ok(weft_recording_find(recording, &(weft_find_desc){is_badly_hurt, .steps = {10, 10}}, &found));
    assert_true(found.step == 10 && !found.system);
    assert_ok(weft_recording_find(recording, &(weft_find_desc){.test = is_badly_hurt}, &found));
    assert_ok(weft_system_remove(w, "hurt"));
    assert_true(!weft_recording_close(recording) && found.step == 5 && strcmp(found.system, "hurt") == 0);
}

WEFT_STRUCT(Gear, {
    int32_t wear;
    int32_t slot[2];
    const char *maker;
});

static void edit_values(weft_world *w, UNUSED double dt, UNUSED void *ctx) {
    switch (weft_world_time(w).step) {
    case 0: weft_set(w, RUNNER, Gear, {1, {0, 0}, "ann"}), weft_add(w, RUNNER, Selected); break;
    case 1: weft_get_mut(w, RUNNER, Gear)->wear = 2, weft_buffer_push(w, RUNNER, Step, {2}); break;
    case 2: weft_get_mut(w, RUNNER, Gear)->slot[1] = 1, weft_buffer_mut(w, RUNNER, Step, NULL)[1].n = 3; break;
    case 3: weft_set(w, RUNNER, Gear, {2, {0, 1}, "bob"}), weft_buffer_resize(w, RUNNER, Step, 0); break;
    case 4: weft_set(w, RUNNER, Tracked, {RUNNER, NULL}), weft_set(w, RUNNER, Owes, {VICTIM, 6}); break;
    case 5: weft_set(w, RUNNER, Tracked, {7, NULL}), weft_despawn(w, VICTIM); break;
    default: weft_despawn(w, RUNNER); break;
    }
}

static bool note_maker(UNUSED weft_moment when, const weft_change *change, void *f) {
    const Gear *before = change->before, *now = change->now;
    note(f, "%s>%s", before ? before->maker : "", now ? now->maker : "");
    return true;
}

TEST(history_follows_fields_and_every_kind_of_value) {
    fixture_reopen(f, &(weft_world_desc){.auto_compact = true});
    w = open_game(f);
    assert_ok(weft_register_component(w, Gear));
    SYSTEM(w, "edit", WEFT_PHASE_FIXED_UPDATE, .run = edit_values);
    weft_recording *recording = RECORD(w, .path = NULL);
    play_until(w, 8);
    assert_ok(HISTORY(recording, RUNNER, Gear, .field = "wear", .visit = note_change));
    assert_notes(f, "0 edit >1 1 edit 1>2 6 edit 2>");
    assert_ok(HISTORY(recording, RUNNER, Gear, .field = "slot", .visit = note_change, .steps = {1, 6}));
    assert_notes(f, "2 edit 2>2");
    assert_ok(HISTORY(recording, RUNNER, Gear, .field = "maker", .visit = note_maker));
    assert_notes(f, ">ann ann>bob bob>");
    assert_ok(HISTORY(recording, RUNNER, Step, .field = "n", .visit = note_counts));
    assert_notes(f, "1 edit 1>2 2 edit 2>2 3 edit 2>0 6 edit 0>0");
    assert_ok(HISTORY(recording, RUNNER, Selected, .visit = note_counts));
    assert_notes(f, "0 edit 0>1 6 edit 1>0");
    assert_ok(HISTORY(recording, RUNNER, Tracked, .visit = note_change));
    assert_notes(f, "5 edit 1>7 6 edit 7>");
    assert_ok(HISTORY(recording, RUNNER, Owes, .visit = note_counts));
    assert_notes(f, "4 edit 1>1 5 edit 1>0");
    assert_ok(HISTORY(recording, WEFT_NONE, Input, .visit = note_change));
    assert_notes(f, "0 - >0 3 - 0>1 6 - 1>2");
}

GAME_TEST(history_refuses_what_it_cannot_follow) {
    const char *call = "weft_recording_history";
    weft_recording *recording = RECORD(w, .path = NULL);
    assert_refused(f, HISTORY(recording, RUNNER, Unregistered, .visit = note_change), WEFT_ERROR_MISSING, call,
                   "Unregistered");
    assert_refused(f, HISTORY(recording, RUNNER, Health, .field = "point", .visit = note_change), WEFT_ERROR_MISSING,
                   call, "point");
    assert_refused(f, HISTORY(recording, RUNNER, Sprite, .visit = note_change), WEFT_ERROR_ARGUMENT, call, "Sprite");
    assert_refused(f, HISTORY(recording, RUNNER, Score, .visit = note_change), WEFT_ERROR_ARGUMENT, call, "resource");
    assert_refused(f, HISTORY(recording, WEFT_NONE, Health, .visit = note_change), WEFT_ERROR_ARGUMENT, call, "entity");
    assert_refused(f, HISTORY(recording, RUNNER, Health, .visit = note_change, .steps = {2, 1}), WEFT_ERROR_ARGUMENT,
                   call, "steps");
}

static void set_points(weft_world *w, UNUSED double dt, void *points) {
    weft_set(w, RUNNER, Health, {*(int32_t *)points});
}

static void defer_points(weft_world *w, double dt, void *points) { weft_defer(w), set_points(w, dt, points); }

static void write_points(weft_world *w, UNUSED double dt, void *points) {
    weft_get_mut(w, RUNNER, Health)->points = *(int32_t *)points;
}

static void set_points_in_job(weft_span *span, double dt, void *points) { set_points(span->world, dt, points); }

static void run_inner_phase(weft_world *w, double dt, void *phase) {
    write_points(w, dt, &(int32_t){6});
    weft_phase_run(w, *(weft_phase *)phase, dt);
}

static void defer_freezing(weft_world *w, UNUSED double dt, UNUSED void *ctx) { weft_add(w, RUNNER, Frozen); }
static void chill(weft_span *span, UNUSED void *ctx) { set_points(span->world, 0, &(int32_t){10}); }

TEST(history_names_the_system_whose_call_it_was_on_every_path) {
    static int32_t points[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
    const weft_phase fixed = WEFT_PHASE_FIXED_UPDATE;
    int runs = 0;
    fixture_reopen(f, &(weft_world_desc){.workers = 2});
    w = open_game(f);
    weft_phase inner = weft_phase_register(w, &(weft_phase_desc){.name = "inner"});
    SYSTEM(w, "instant", fixed, .run = set_points, .ctx = &points[1]);
    SYSTEM(w, "job", fixed, .query = QUERY_OF(w, Owes), .each = set_points_in_job, .parallel = true, .ctx = &points[2]);
    SYSTEM(w, "reader", fixed, .run = count_runs, .ctx = &runs, .reads = {WEFT_TYPE(Position)});
    SYSTEM(w, "declared", fixed, .run = write_points, .ctx = &points[3], .writes = {WEFT_TYPE(Health)});
    SYSTEM(w, "other", fixed, .run = system_says, .ctx = SAYS(f, "."), .reads = {WEFT_TYPE(Position)});
    SYSTEM(w, "structural", fixed, .run = set_points, .ctx = &points[4], .writes = {WEFT_TYPE(Health)},
           .structural = true);
    SYSTEM(w, "outer", fixed, .run = run_inner_phase, .ctx = &inner);
    SYSTEM(w, "idle", inner, .run = count_runs, .ctx = &runs);
    SYSTEM(w, "nested", inner, .run = set_points, .ctx = &points[7]);
    SYSTEM(w, "deferring", fixed, .run = defer_points, .ctx = &points[8]);
    SYSTEM(w, "deferred", fixed, .run = set_points, .ctx = &points[9]);
    SYSTEM(w, "freezing", fixed, .run = defer_freezing);
    SYSTEM(w, "later", fixed, .run = count_runs, .ctx = &runs);
    QUERY(w, .include = {WEFT_TYPE(Frozen)}, .on_added = chill);
    weft_recording *recording = RECORD(w, .path = NULL);
    play_until(w, 1);
    f->notes[0] = '\0';
    assert_ok(HISTORY(recording, RUNNER, Health, .visit = note_change));
    assert_notes(f, "0 instant 100>1 0 job 1>2 0 declared 2>3 . 0 structural 3>4 0 outer 4>6 0 nested 6>7 "
                    "0 deferring 7>8 0 deferred 8>9 0 freezing 9>10");
}

static bool note_moment(weft_world *w, weft_moment when, void *ctx) {
    fixture *f = ctx;
    if (when.system && strncmp(when.system, "weft.", 5) == 0) return true;
    note(f, "%" PRIu64 "%s", when.step, name_of(when));
    assert_refused(f, weft_despawn(w, RUNNER), WEFT_ERROR_STATE, "weft_despawn", "may only read");
    return when.step < 3 || !when.system;
}

GAME_TEST(scan_may_only_read_and_runs_no_system_once_it_has_seen_enough) {
    int runs = 0;
    SYSTEM(w, "crash", WEFT_PHASE_FIXED_LAST, .run = count_runs, .ctx = &runs);
    weft_recording *recording = RECORD(w, .path = NULL);
    play_until(w, 6);
    runs = 0;
    assert_ok(weft_recording_scan(recording, &(weft_scan_desc){note_moment, f, {2, 0}}));
    assert_notes(f, "2- 2- 2steer 2move 2thief 2drag 2bystander 2crash 3- 3steer");
    assert_true(runs == 3 && hash_of(w) == hashes[6]);
    play_until(w, 7);
    assert_int_equal(runs, 4);
}

static bool is_at_step(weft_world *w, void *step) { return weft_world_time(w).step == *(uint64_t *)step; }

GAME_TEST(search_sees_both_ends_of_its_range_and_nothing_of_steps_that_are_not_recorded) {
    weft_moment found;
    play_until(w, 3);
    weft_recording *recording = RECORD(w, .path = NULL);
    play_until(w, 6);
    for (uint64_t step = 3; step <= 6; step += 3) {
        assert_ok(weft_recording_find(recording, &(weft_find_desc){is_at_step, &step, {1, 9}}, &found));
        assert_true(found.step == step && !found.system);
    }
    const weft_steps outside[] = {{1, 2}, {7, 0}};
    for (size_t i = 0; i < COUNT_OF(outside); i++) {
        assert_ok(weft_recording_find(recording, &(weft_find_desc){is_at_step, &(uint64_t){6}, outside[i]}, &found));
        assert_true(found.step == WEFT_NEVER);
    }
}
