/* The core's calls that a recording stands on, where its own tests do not reach. */
#include "game.h"

#include <inttypes.h>

static void note_before(weft_world *w, void *f) { note(f, "<%" PRIu64, weft_world_time(w).step); }

static void note_after(weft_world *w, void *ctx) {
    fixture *f = ctx;
    note(f, "%" PRIu64 ">", weft_world_time(w).step);
    assert_refused(f, weft_step_hooks_set(w, &(weft_step_hooks){0}), WEFT_ERROR_STATE, "weft_step_hooks_set",
                   "recorded");
    weft_defer(w);
    weft_spawn_empty(w);
}

TEST(step_hooks_bracket_each_step_that_is_not_replayed) {
    weft_step_hooks hooks = {note_before, note_after, f};
    SYSTEM(w, "step", WEFT_PHASE_FIXED_UPDATE, .run = system_says, .ctx = SAYS(f, "step"));
    assert_ok(weft_step_hooks_set(w, &hooks));
    assert_refused(f, weft_step_hooks_set(w, &hooks), WEFT_ERROR_CONFLICT, "weft_step_hooks_set", "already");
    assert_nothing(f, weft_recording_start(w, NULL), WEFT_ERROR_CONFLICT, "weft_recording_start", "already");
    assert_ok(weft_update(w, 2.0 / 60));
    assert_true(!weft_replay_begin(w, NULL) && !weft_step(w) && !weft_replay_look(w) && !weft_replay_end(w));
    assert_true(!weft_step_hooks_set(w, NULL) && !weft_step(w));
    assert_notes(f, "<0 step 1> <1 step 2> step step");
    assert_int_equal(weft_world_stats(w).entities, 2);
}

TEST(replay_must_begin_once_and_end_once) {
    assert_refused(f, weft_replay_end(w), WEFT_ERROR_STATE, "weft_replay_end", "no replay");
    assert_refused(f, weft_replay_look(w), WEFT_ERROR_STATE, "weft_replay_look", "no replay");
    weft_spawn(w, WEFT_VALUE(Tracked, {1, NULL}));
    assert_ok(weft_replay_begin(w, &(weft_replay_desc){.set_aside = true}));
    assert_true(weft_is_replaying(w) && !weft_is_replaying(NULL) && !weft_world_stats(w).entities);
    assert_refused(f, weft_replay_begin(w, NULL), WEFT_ERROR_STATE, "weft_replay_begin", "replayed");
    /* The world's end drops what is still aside. */
}

TEST(copy_hook_that_fails_sets_nothing_aside) {
    BATCH(w, 3, WEFT_TYPE(Tracked));
    f->ledger.fail_copy_at = f->ledger.copies + 2;
    assert_refused(f, weft_replay_begin(w, &(weft_replay_desc){.set_aside = true}), WEFT_ERROR_MEMORY,
                   "weft_replay_begin", "Tracked");
    assert_true(!weft_is_replaying(w) && count_with(w, Tracked) == 3);
    assert_live(f, 3);
}

TEST(hash_and_stamp_leave_out_the_listed_resources) {
    const weft_type *const score[] = {WEFT_TYPE(Score), NULL};
    uint64_t unset = hash_of(w), hash, stamps[3];
    assert_ok(weft_world_stamp(w, score, &stamps[0]));
    assert_ok(weft_resource_set(w, Score, {1}));
    assert_true(!weft_world_hash_without(w, score, &hash) && hash == unset);
    assert_true(!weft_world_hash_without(w, NULL, &hash) && hash == hash_of(w) && hash != unset);
    assert_true(!weft_world_stamp(w, score, &stamps[1]) && !weft_world_stamp(w, NULL, &stamps[2]));
    assert_true(stamps[1] == stamps[0] && stamps[2] != stamps[0]);
}

WEFT_STRUCT(Map, { uint8_t tiles[2000]; });

static bool has_new_stamp(weft_world *w, uint64_t *stamp) {
    uint64_t old = *stamp;
    assert_ok(weft_world_stamp(w, NULL, stamp));
    return *stamp != old;
}

TEST(stamp_goes_by_the_marks_of_a_large_resource_and_the_value_of_a_small_one) {
    const weft_type *const map[] = {WEFT_TYPE(Map), NULL};
    uint64_t stamp = 0;
    weft_bytes alone, whole;
    assert_true(!weft_register_resource(w, Map) && !weft_resource_add(w, Map) && !weft_resource_add(w, Score));
    assert_ok(weft_resources_save(w, map, &alone));
    assert_ok(weft_save_memory(w, &whole, NULL));
    weft_checkpoint *checkpoint = saved_now(w);
    Score *kept = weft_resource_mut(w, Score);
    assert_true(has_new_stamp(w, &stamp) && weft_resource(w, Map) && !has_new_stamp(w, &stamp));
    kept->points++;
    assert_true(has_new_stamp(w, &stamp));
    kept->points--;
    for (int way = 0; way < 5; way++) {
        (void)has_new_stamp(w, &stamp);
        weft_resource_mut(w, Map)->tiles[7] = 1;
        assert_true(has_new_stamp(w, &stamp));
        assert_ok(way == 0   ? weft_rollback(checkpoint)
                  : way == 1 ? weft_resources_load(w, map, alone.data, alone.size)
                  : way == 2 ? weft_load_memory(w, whole.data, whole.size, NULL)
                  : way == 3 ? weft_resource_set(w, Map, {{0}})
                             : weft_resource_remove(w, Map));
        assert_true(has_new_stamp(w, &stamp) && !has_new_stamp(w, &stamp));
    }
    weft_bytes_free(w, &alone);
    weft_bytes_free(w, &whole);
}

TEST(resources_load_all_or_none_and_nothing_else) {
    const weft_type *const both[] = {WEFT_TYPE(weft_random), WEFT_TYPE(Score), NULL};
    weft_bytes without, with;
    assert_ok(weft_resources_save(w, both + 1, &without));
    assert_ok(weft_resource_set(w, Score, {5}));
    assert_ok(weft_resources_save(w, both, &with));
    f->a = weft_spawn_empty(w);
    uint64_t hash = hash_of(w);
    assert_refused(f, weft_resources_load(w, both, with.data, with.size - 1), WEFT_ERROR_FORMAT, "weft_resources_load",
                   "");
    assert_ok(weft_resources_load(w, both, without.data, without.size));
    assert_true(!weft_resource(w, Score) && weft_resource(w, weft_random));
    weft_random_next(weft_resource_mut(w, weft_random));
    assert_true(!weft_resources_load(w, both, with.data, with.size) && hash_of(w) == hash);
    weft_bytes_free(w, &without);
    weft_bytes_free(w, &with);
    const weft_type *const clock[] = {weft_type_find(w, "weft.step_clock"), NULL};
    assert_refused(f, weft_resources_save(w, clock, &with), WEFT_ERROR_ARGUMENT, "weft_resources_save", "only by Weft");
}

TEST(values_are_copied_hashed_and_dropped_outside_the_world) {
    char text[] = "mine";
    Label label = {text}, label_copy;
    Tracked tracked[] = {tracked_make(&f->ledger, 1), tracked_make(&f->ledger, 2)}, copies[2];
    uint64_t seen[3];
    assert_ok(weft_values_copy(w, WEFT_TYPE(Label), &label_copy, &label, 1));
    text[0] = 'l';
    assert_string_equal(label_copy.text, "mine");
    assert_ok(weft_values_copy(w, WEFT_TYPE(Tracked), copies, tracked, 2));
    assert_live(f, 4);
    assert_true(!weft_values_hash(w, WEFT_TYPE(Tracked), tracked, 2, &seen[0]) &&
                !weft_values_hash(w, WEFT_TYPE(Tracked), copies, 2, &seen[1]));
    assert_true(!weft_values_hash(w, WEFT_TYPE(Tracked), copies, 1, &seen[2]) && seen[0] == seen[1] &&
                seen[1] != seen[2]);
    assert_true(!weft_values_drop(w, WEFT_TYPE(Tracked), copies, 2) &&
                !weft_values_drop(w, WEFT_TYPE(Tracked), tracked, 2));
    assert_refused(f, weft_values_copy(w, WEFT_TYPE(Owned), copies, tracked, 1), WEFT_ERROR_ARGUMENT,
                   "weft_values_copy", "Owned");
    assert_refused(f, weft_values_drop(w, WEFT_TYPE(Tracked), NULL, 1), WEFT_ERROR_ARGUMENT, "weft_values_drop",
                   "NULL");
}
