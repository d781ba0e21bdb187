/* A search leaves the world as it found it. */
#include "game.h"

#include "support/inboxes.h"
#include "support/trackers.h"

static void search(weft_recording *recording) {
    weft_moment found;
    assert_ok(weft_recording_find(recording, &(weft_find_desc){.test = never}, &found));
}

static void dress_and_listen(weft_world *w, UNUSED weft_entity address, UNUSED const void *event, void *ctx) {
    static speaker again;
    again = (speaker){ctx, "again"};
    give_body(ctx, VICTIM, 0);
    assert_ok(weft_set(w, RUNNER, Sprite, {0}));
    OBSERVE(w, RUNNER, Ping, .run = observer_says, .ctx = &again);
}

GAME_TEST(search_keeps_local_components_observers_and_what_was_not_recorded) {
    weft_recording *recording = RECORD(w, .keyframe_steps = 8);
    play_until(w, 20);
    f->a = weft_spawn(w, WEFT_VALUE(Label, {"new"}), WEFT_VALUE(Sprite, {5}), WEFT_VALUE(weft_key, {"key"}));
    give_body(f, RUNNER, 9);
    const void *token = FIELD(w, RUNNER, Body, token);
    OBSERVE(w, RUNNER, Ping, .run = observer_says, .ctx = SAYS(f, "ping"));
    OBSERVE(w, WEFT_WORLD, weft_on_after_load, .run = dress_and_listen, .ctx = f);
    assert_ok(weft_update_frame(w, 0.5));
    weft_bytes before, after;
    assert_ok(weft_save_memory(w, &before, NULL));
    int64_t live = f->ledger.live;

    search(recording);
    assert_ok(weft_save_memory(w, &after, NULL));
    assert_int_equal(after.size, before.size);
    assert_memory_equal(after.data, before.data, before.size);
    assert_true(FIELD(w, f->a, Sprite, frame) == 5 && FIELD(w, RUNNER, Body, token) == token && f->ledger.live == live);
    assert_true(!weft_has(w, VICTIM, Body) && !weft_has(w, RUNNER, Sprite) && weft_key_find(w, "key") == f->a);
    assert_ok(weft_signal(w, RUNNER, Ping));
    assert_notes(f, "ping");
    weft_bytes_free(w, &before);
    weft_bytes_free(w, &after);
}

static void count_loads(weft_world *w, UNUSED double dt, void *count) {
    *(int *)count += (int)weft_inbox_count(w, weft_on_after_load);
}

GAME_TEST(search_shows_in_no_tracker_inbox_or_checkpoint) {
    int signals = 0;
    weft_recording *recording = RECORD(w, .path = NULL);
    SYSTEM(w, "sounds", WEFT_PHASE_UPDATE, .run = note_hits, .ctx = SAYS(f, "sounds"), .receives = {WEFT_TYPE(Hit)});
    play_until(w, 4);
    weft_checkpoint *checkpoint = saved_now(w);
    play_until(w, 5);
    SYSTEM(w, "loads", WEFT_PHASE_UPDATE, .run = count_loads, .ctx = &signals,
           .receives = {WEFT_TYPE(weft_on_after_load)});
    OBSERVE(w, WEFT_WORLD, weft_on_after_restore, .run = count_events, .ctx = &signals);
    assert_ok(weft_set(w, RUNNER, Sprite, {1}));
    weft_tracker *trackers[] = {TRACKER_OF(w, Poison), TRACKER_OF(w, Sprite), TRACKER_OF(w, Tracked),
                                TRACKER_OF(w, Step)};
    for (size_t i = 0; i < COUNT_OF(trackers); i++) primed(trackers[i]);
    assert_ok(weft_set(w, RUNNER, Sprite, {2}));

    search(recording);
    for (size_t i = 0; i < COUNT_OF(trackers); i++) assert_polls(trackers[i], i == 1 ? "1:1>2" : "");
    assert_ok(weft_update_frame(w, 0));
    assert_notes(f, "sounds:0,0,0,1,1");
    assert_int_equal(signals, 1);
    play_until(w, 6);
    assert_int_equal(count_changes(recording), 0);
    assert_restores(w, checkpoint, hashes[4]);
    assert_seeks(w, recording, 2);
    assert_true(!weft_update_frame(w, 0) && signals == 3);
}

static void enter_grid(weft_span *span, void *rows) { *(int *)rows += (int)span->count; }

static void leave_grid(weft_span *span, void *rows) {
    *(int *)rows -= (int)span->count;
    weft_resource_mut(span->world, Score)->points += span->count;
}

GAME_TEST(queries_hear_a_search_out_and_what_they_do_meanwhile_is_undone) {
    int rows = 0;
    QUERY(w, .include = {WEFT_TYPE(Position)}, .on_added = enter_grid, .on_removed = leave_grid, .ctx = &rows);
    weft_recording *recording = RECORD(w, .path = NULL);
    play_until(w, 40);
    search(recording);
    assert_true(rows == (int)count_with(w, Position) && hash_of(w) == hashes[40]);
}

static void leave_count(weft_span *span, void *rows) { *(int *)rows -= (int)span->count; }

static void dress(weft_world *w, UNUSED weft_entity address, UNUSED const void *event, UNUSED void *ctx) {
    assert_ok(weft_set(w, VICTIM, Sprite, {0}));
}

GAME_TEST(queries_that_name_a_local_component_stay_in_step) {
    int rows[2] = {0};
    weft_query *bare = QUERY(w, .include = {WEFT_TYPE(Position)}, .exclude = {WEFT_TYPE(Sprite)},
                             .on_added = enter_grid, .on_removed = leave_count, .ctx = &rows[0]);
    QUERY(w, .include = {WEFT_TYPE(Sprite)}, .on_added = enter_grid, .on_removed = leave_count, .ctx = &rows[1]);
    assert_ok(weft_set(w, RUNNER, Sprite, {1}));
    OBSERVE(w, WEFT_WORLD, weft_on_after_load, .run = dress);
    weft_recording *recording = RECORD(w, .path = NULL);
    play_until(w, 10);
    search(recording);
    assert_true(rows[0] == (int)weft_query_count(bare) && rows[1] == 1);
    assert_ok(weft_remove(w, RUNNER, Sprite));
    assert_true(rows[0] == (int)weft_query_count(bare) && rows[1] == 0);
}

static void switch_phases(weft_world *w, UNUSED double dt, UNUSED void *ctx) {
    uint64_t step = weft_world_time(w).step;
    if (step == 2 || step == 8) assert_ok(weft_phase_set_enabled(w, WEFT_PHASE_UPDATE, step == 8));
    if (step == 3) assert_ok(weft_phase_set_enabled(w, WEFT_PHASE_FIXED_GROUP, false));
}

GAME_TEST(system_that_switches_phases_is_replayed_and_a_search_switches_them_back) {
    weft_moment found;
    SYSTEM(w, "switch", WEFT_PHASE_FIXED_LAST, .run = switch_phases);
    weft_recording *recording = RECORD(w, .path = NULL);
    play_until(w, 4);
    assert_ok(weft_phase_set_enabled(w, WEFT_PHASE_FIXED_GROUP, true));
    play_until(w, 10);
    assert_ok(weft_recording_find(recording, &(weft_find_desc){never, .steps = {0, 6}}, &found));
    assert_true(weft_phase_is_enabled(w, WEFT_PHASE_UPDATE));
    assert_seeks(w, recording, 6);
    assert_true(weft_phase_is_enabled(w, WEFT_PHASE_FIXED_GROUP) && !weft_phase_is_enabled(w, WEFT_PHASE_UPDATE));
}

static bool note_value(UNUSED weft_moment when, const weft_change *change, void *f) {
    note(f, "%d>%d", ((const Tracked *)change->before)->value, ((const Tracked *)change->now)->value);
    return true;
}

static weft_type sole = {.name = "Sole", .size = sizeof(Tracked), .align = alignof(Tracked)};
static weft_type spare = {.name = "Spare", .size = sizeof(Tracked), .align = alignof(Tracked)};
static weft_type lone = {.name = "Lone", .size = sizeof(Tracked), .align = alignof(Tracked)};

static void raise_sole(weft_world *w, UNUSED double dt, UNUSED void *ctx) {
    ((Tracked *)weft_get_mut_raw(w, RUNNER, &sole))->value++;
}

GAME_TEST(values_that_cannot_be_duplicated_are_moved) {
    weft_type_desc desc = tracked_desc(&f->ledger);
    desc.type = &sole, desc.copy = NULL;
    assert_ok(weft_register_raw(w, &desc));
    desc.type = &lone, desc.kind = WEFT_KIND_RESOURCE;
    assert_ok(weft_register_raw(w, &desc));
    Tracked values[] = {tracked_make(&f->ledger, 1), tracked_make(&f->ledger, 8)};
    assert_true(!weft_set_raw(w, RUNNER, &sole, &values[0]) && !weft_resource_set_raw(w, &lone, &values[1]));
    SYSTEM(w, "raise", WEFT_PHASE_FIXED_UPDATE, .run = raise_sole);
    weft_recording *recording = RECORD(w, .path = NULL);
    play_until(w, 2);
    int64_t live = f->ledger.live;
    assert_ok(weft_recording_history(recording, &(weft_history_desc){RUNNER, &sole, .visit = note_value, .ctx = f}));
    assert_notes(f, "1>2 2>3");
    assert_ptr_equal(((const Tracked *)weft_get_raw(w, RUNNER, &sole))->token, values[0].token);
    assert_ptr_equal(((const Tracked *)weft_resource_raw(w, &lone))->token, values[1].token);
    assert_int_equal(f->ledger.live, live);
}

static void renew_values(weft_span *span, void *ledger) {
    Tracked *values[] = {weft_column_mut_raw(span, &sole), weft_get_mut_raw(span->world, RUNNER, &spare),
                         weft_resource_mut_raw(span->world, &lone)};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        Tracked fresh = tracked_make(ledger, values[i]->value);
        tracked_desc(ledger).drop(values[i], ledger);
        *values[i] = fresh;
    }
}

GAME_TEST(moved_values_may_be_replaced_by_a_query_that_hears_them_leave) {
    weft_type *const types[] = {&sole, &spare, &lone};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        weft_type_desc desc = tracked_desc(&f->ledger);
        desc.type = types[i], desc.copy = NULL, desc.sparse = i == 1;
        desc.kind = i == 2 ? WEFT_KIND_RESOURCE : WEFT_KIND_COMPONENT;
        Tracked value = tracked_make(&f->ledger, 1);
        assert_ok(weft_register_raw(w, &desc));
        assert_ok(i == 2 ? weft_resource_set_raw(w, types[i], &value) : weft_set_raw(w, RUNNER, types[i], &value));
    }
    QUERY(w, .include = {&sole}, .on_removed = renew_values, .ctx = &f->ledger);
    weft_recording *recording = RECORD(w, .path = NULL);
    play_until(w, 2);
    int64_t live = f->ledger.live;
    search(recording);
    assert_true(hash_of(w) == hashes[2] && f->ledger.live == live);
}

static void compact_world(weft_world *w, UNUSED weft_entity address, UNUSED const void *event, UNUSED void *ctx) {
    assert_ok(weft_compact(w, NULL, NULL));
}

TEST(compaction_frees_nothing_that_is_set_aside) {
    fixture_reopen(f, &(weft_world_desc){.auto_compact = true});
    weft_recording *recording = RECORD(w = open_game(f), .path = NULL);
    play_until(w, 150);
    f->a = weft_spawn(w, WEFT_VALUE(Label, {"only now"}), WEFT_VALUE(Likes, {RUNNER, 1}), WEFT_VALUE(Sprite, {5}));
    OBSERVE(w, WEFT_WORLD, weft_on_after_load, .run = compact_world);
    search(recording);
    assert_string_equal(FIELD(w, f->a, Label, text), "only now");
    assert_int_equal(FIELD(w, f->a, Sprite, frame), 5);
}
