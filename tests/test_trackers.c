/* Trackers: what counts as a change. tests/test_following.c compares them with a naive one in a world that changes. */
#include "support/buffers.h"
#include "support/sparse.h"
#include "support/trackers.h"

static weft_entity spawn_with(weft_world *w, int32_t points) { return weft_spawn(w, WEFT_VALUE(Health, {points})); }

TEST(first_poll_reports_all_and_the_next_nothing) {
    weft_tracker *tracker = TRACKER_OF(w, Health);
    assert_polls(tracker, "");
    spawn_with(w, 10), spawn_with(w, 20);
    assert_polls(TRACKER_OF(w, Health), "1:>10 2:>20");
    assert_polls(tracker, "1:>10 2:>20");
    assert_polls(tracker, "");
    assert_non_null(weft_tracker_poll(tracker, NULL));
}

TEST(those_that_left_come_first_and_the_rest_in_loop_order) {
    weft_entity a = spawn_with(w, 10), b = spawn_with(w, 20), c = spawn_with(w, 30), d = spawn_with(w, 40);
    weft_tracker *tracker = primed(TRACKER_OF(w, Health));
    assert_ok(weft_set(w, c, Health, {31}));
    assert_ok(weft_set(w, d, Health, {41}));
    assert_ok(weft_despawn(w, b));
    assert_int_equal(slot_of(spawn_with(w, 20)), slot_of(b));
    assert_ok(weft_set(w, a, Health, {11}));
    assert_polls(tracker, "2:20> 1:10>11 4:40>41 3:30>31 2:>20");
}

TEST(same_value_a_move_and_a_change_undone_are_no_changes) {
    weft_entity a = spawn_with(w, 10), b = spawn_with(w, 20);
    weft_tracker *tracker = primed(TRACKER_OF(w, Health));
    assert_ok(weft_set(w, a, Health, {10}));
    assert_polls(tracker, "");
    assert_ok(weft_add(w, a, Frozen));
    assert_polls(tracker, "");
    assert_ok(weft_remove(w, b, Health));
    assert_ok(weft_set(w, b, Health, {20}));
    assert_ok(weft_despawn(w, spawn_with(w, 30)));
    assert_polls(tracker, "");
    assert_ok(weft_remove(w, a, Frozen));
    assert_ok(weft_set(w, a, Health, {11}));
    assert_polls(tracker, "1:10>11");
}

TEST(rollback_reports_just_what_it_undid) {
    weft_entity a = spawn_with(w, 10), b = spawn_with(w, 20);
    spawn_with(w, 30);
    weft_checkpoint *start = saved_now(w);
    weft_tracker *tracker = primed(TRACKER_OF(w, Health));
    assert_ok(weft_set(w, a, Health, {11}));
    spawn_with(w, 40);
    assert_ok(weft_despawn(w, b));
    assert_polls(tracker, "2:20> 1:10>11 4:>40");
    weft_checkpoint *end = saved_now(w);
    assert_ok(weft_rollback(start));
    assert_polls(tracker, "4:40> 1:11>10 2:>20");
    assert_ok(weft_rollback(end));
    assert_ok(weft_checkpoint_restore(start));
    assert_polls(tracker, "");
}

TEST(id_that_a_rollback_gives_out_again_is_the_same_entity) {
    weft_checkpoint *start = saved_now(w);
    weft_entity e = spawn_with(w, 10);
    weft_tracker *tracker = primed(TRACKER_OF(w, Health));
    assert_ok(weft_rollback(start));
    assert_int_equal(spawn_with(w, 10), e);
    assert_polls(tracker, "");
    assert_ok(weft_rollback(start));
    assert_int_equal(weft_spawn(w, WEFT_VALUE(Health, {11}), WEFT_DEFAULT(Frozen)), e);
    assert_polls(tracker, "1:10>11");
}

TEST(load_and_clear_are_changes_like_any_other) {
    weft_entity a = spawn_with(w, 10);
    spawn_with(w, 20);
    weft_bytes save;
    assert_ok(weft_save_memory(w, &save, NULL));
    assert_ok(weft_set(w, a, Health, {11}));
    weft_tracker *tracker = primed(TRACKER_OF(w, Health));
    assert_ok(weft_load_memory(w, save.data, save.size, NULL));
    assert_polls(tracker, "1:11>10");
    assert_ok(weft_clear_entities(w));
    assert_ok(weft_compact(w, NULL, NULL));
    assert_polls(tracker, "1:10> 2:20>");
    assert_ok(weft_load_memory(w, save.data, save.size, NULL));
    assert_polls(tracker, "1:>10 2:>20");
    weft_bytes_free(w, &save);
}

TEST(archetypes_may_be_freed_and_renumbered_between_polls) {
    enum { MANY = 2200 };
    fixture_reopen(f, &(weft_world_desc){.auto_compact = true});
    w = f->w;
    weft_entity first = BATCH(w, MANY, WEFT_TYPE(Health)).first, last = first + MANY - 1;
    for (weft_entity e = first; e <= last; e++) assert_ok(weft_set(w, e, Likes, {e, 0}));
    weft_tracker *tracker = primed(TRACKER_OF(w, Health));
    size_t bytes = f->heap.bytes;
    for (weft_entity e = first; e < last; e++) assert_ok(weft_remove(w, e, Likes));
    assert_ok(weft_compact(w, NULL, NULL));
    assert_ok(weft_set(w, last, Health, {1}));
    assert_polls(tracker, "2200:100>1");
    assert_ok(weft_compact(w, NULL, NULL));
    assert_true(f->heap.bytes < bytes / 2);
}

TEST(query_decides_what_an_enable_bit_means) {
    weft_entity e = weft_spawn(w, WEFT_VALUE(Burning, {5}));
    weft_tracker *on = primed(TRACKER_OF(w, Burning));
    weft_tracker *any = primed(weft_tracker_create(QUERY(w, .present = {WEFT_TYPE(Burning)}), Burning));
    assert_ok(weft_set_enabled(w, e, Burning, false));
    assert_polls(on, "1:5>");
    assert_polls(any, "");
    weft_get_mut(w, e, Burning)->damage = 6;
    assert_polls(on, "");
    assert_ok(weft_set_enabled(w, e, Burning, true));
    assert_polls(on, "1:>6");
    assert_polls(any, "1:5>6");
}

SPARSE_TEST(local_component_leaves_with_its_entity_and_is_not_rolled_back) {
    weft_entity kept = weft_spawn(w, WEFT_VALUE(Sprite, {1}));
    weft_checkpoint *start = saved_now(w);
    weft_spawn(w, WEFT_VALUE(Sprite, {2}));
    assert_ok(weft_set(w, kept, Sprite, {3}));
    weft_tracker *tracker = primed(TRACKER_OF(w, Sprite));
    assert_ok(weft_rollback(start));
    assert_polls(tracker, "2:2>");
}

TEST(tag_comes_and_leaves_with_pointers_that_are_not_null) {
    weft_tracker *tracker = TRACKER_OF(w, Frozen);
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Frozen));
    const weft_change *change = only_change(tracker);
    assert_true(!change->before && change->now && change->before_count == 0 && change->now_count == 1);
    assert_ok(weft_add(w, e, Health));
    assert_polls(tracker, "");
    assert_ok(weft_remove(w, e, Frozen));
    change = only_change(tracker);
    assert_true(change->before && !change->now && change->before_count == 1 && change->now_count == 0);
}

TEST(tag_that_is_only_a_name_is_tracked_too) {
    weft_type tag = {.name = "Named"};
    assert_ok(weft_register_raw(w, &(weft_type_desc){.type = &tag, .sparse = true}));
    weft_entity e = weft_spawn(w, weft_make_value(&tag, NULL));
    weft_tracker *tracker = weft_tracker_create_raw(QUERY(w, .name = "all"), &tag);
    assert_non_null(only_change(tracker)->now);
    assert_ok(weft_remove_raw(w, e, &tag));
    assert_non_null(only_change(tracker)->before);
}

TEST(buffer_gives_its_elements_and_their_count) {
    assert_ok(register_buffers(w));
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Step));
    weft_tracker *tracker = TRACKER_OF(w, Step);
    const weft_change *change = only_change(tracker);
    assert_true(!change->before && change->now && change->now_count == 0);
    assert_ok(weft_buffer_resize(w, e, Step, 300));
    change = only_change(tracker);
    assert_true(change->before && change->before_count == 0 && change->now_count == 300);
    weft_buffer_mut(w, e, Step, NULL)[299].n = 1;
    change = only_change(tracker);
    assert_ok(weft_buffer_resize(w, e, Step, 1));
    assert_ok(weft_compact(w, NULL, NULL));
    assert_int_equal(((const Step *)change->before)[299].n, DEFAULT_STEP);
    assert_int_equal(((const Step *)change->now)[299].n, 1);
    assert_int_equal(only_change(tracker)->now_count, 1);
    assert_ok(weft_buffer_resize(w, e, Step, 900));
    assert_ok(weft_buffer_resize(w, e, Step, 1));
    assert_polls(tracker, "");
}

TEST(relationship_is_followed_by_its_first_edge) {
    weft_entity x = weft_spawn_empty(w), y = weft_spawn_empty(w), e = weft_spawn(w, WEFT_VALUE(Owes, {x, 1}));
    weft_tracker *tracker = primed(TRACKER_OF(w, Owes));
    assert_ok(weft_set(w, e, Owes, {y, 2}));
    assert_polls(tracker, "");
    assert_ok(weft_despawn(w, x));
    const weft_change *change = only_change(tracker);
    assert_int_equal(((const Owes *)change->before)->target, x);
    assert_int_equal(((const Owes *)change->now)->target, y);
}

TEST(write_after_a_poll_through_an_earlier_pointer_is_seen) {
    spawn_with(w, 10);
    weft_query *query = QUERY_OF(w, Health);
    weft_tracker *tracker = primed(weft_tracker_create(query, Health));
    WEFT_EACH(span, query) {
        Health *health = weft_column_mut(span, Health);
        for (int i = 0; i < 3; i++)
            WEFT_EACH(inner, query) assert_polls(tracker, "");
        health->points = 11;
        assert_polls(tracker, "1:10>11");
        health->points = 12;
    }
    assert_polls(tracker, "1:11>12");
}

TEST(staged_changes_show_once_they_are_applied) {
    weft_entity e = spawn_with(w, 10);
    weft_tracker *tracker = primed(TRACKER_OF(w, Health));
    weft_defer(w);
    spawn_with(w, 20);
    assert_ok(weft_set(w, e, Health, {11}));
    assert_polls(tracker, "");
    assert_ok(weft_commit(w));
    assert_polls(tracker, "1:10>11 2:>20");
}

TEST(changed_list_is_neither_read_nor_consumed) {
    weft_entity e = spawn_with(w, 10);
    weft_query *query = QUERY(w, .include = {WEFT_TYPE(Health)}, .changed = {WEFT_TYPE(Health)});
    weft_tracker *tracker = primed(weft_tracker_create(query, Health));
    assert_matches(query, e);
    assert_polls(tracker, "");
    assert_ok(weft_set(w, e, Health, {11}));
    assert_matches(query, e);
    assert_polls(tracker, "1:10>11");
}

TEST(tracker_keeps_a_query_that_was_destroyed) {
    weft_query *query = QUERY_OF(w, Health);
    weft_tracker *first = weft_tracker_create(query, Health), *second = weft_tracker_create(query, Health);
    weft_tracker *third = weft_tracker_create(query, Health);
    weft_query_destroy(query);
    weft_tracker_destroy(second);
    weft_spawn(w, WEFT_VALUE(Health, {10}), WEFT_DEFAULT(Enemy));
    assert_polls(first, "1:>10");
    weft_tracker_destroy(first);
    assert_polls(third, "1:>10");
}

TEST(steady_poll_allocates_nothing) {
    enum { ROWS = 300 };
    assert_ok(register_buffers(w));
    weft_entity first = BATCH(w, ROWS, WEFT_TYPE(Health), WEFT_TYPE(Step), WEFT_TYPE(Tracked)).first;
    weft_tracker *trackers[] = {TRACKER_OF(w, Health), TRACKER_OF(w, Step), TRACKER_OF(w, Tracked)};
    for (int32_t frame = 0; frame < 12; frame++) {
        for (weft_entity e = first; e < first + ROWS; e += 3) {
            assert_ok(weft_set(w, e, Health, {frame}));
            assert_ok(weft_set(w, e, Tracked, {frame, NULL}));
            assert_ok(weft_buffer_resize(w, e, Step, (uint32_t)(1 + frame % 2 * 40)));
            assert_ok(frame % 2 ? weft_remove(w, e, Frozen) : weft_add(w, e, Frozen));
        }
        uint64_t requests = f->heap.requests;
        for (size_t i = 0; i < COUNT_OF(trackers); i++) primed(trackers[i]);
        if (frame >= 4) assert_int_equal(f->heap.requests, requests);
    }
}

TEST(compaction_and_a_poll_give_back_what_a_crowd_needed) {
    enum { CROWD = 20000 };
    weft_entity first = BATCH(w, CROWD, WEFT_TYPE(Health)).first;
    weft_tracker *tracker = primed(TRACKER_OF(w, Health));
    for (weft_entity e = first + 1; e < first + CROWD; e++) assert_ok(weft_despawn(w, e));
    primed(tracker);
    assert_ok(weft_compact(w, NULL, NULL));
    assert_ok(weft_set(w, first, Health, {1}));
    assert_polls(tracker, "1:100>1");
    size_t bytes = f->heap.bytes;
    weft_tracker_destroy(tracker);
    assert_true(bytes - f->heap.bytes < CROWD);
}

TEST(poll_without_memory_loses_no_change) {
    weft_tracker *tracker = TRACKER_OF(w, Health);
    spawn_with(w, 10);
    uint32_t count = 9;
    heap_fail_after(&f->heap, 0, true);
    assert_nothing(f, weft_tracker_poll(tracker, &count), WEFT_ERROR_MEMORY, "weft_tracker_poll", "memory");
    heap_recover(&f->heap);
    assert_int_equal(count, 0);
    assert_polls(tracker, "1:>10");
}

TEST(what_cannot_be_tracked_is_refused_by_name) {
    weft_query *query = QUERY_OF(w, Health);
    const char *call = "weft_tracker_create";
    assert_nothing(f, weft_tracker_create(query, Owned), WEFT_ERROR_ARGUMENT, call, "Owned");
    assert_nothing(f, weft_tracker_create(query, Score), WEFT_ERROR_ARGUMENT, call, "Score");
    assert_nothing(f, weft_tracker_create(query, Unregistered), WEFT_ERROR_MISSING, call, "Unregistered");
    assert_nothing(f, weft_tracker_create_raw(query, NULL), WEFT_ERROR_ARGUMENT, call, "type");
    uint32_t count = 9;
    assert_null(weft_tracker_create(NULL, Health));
    assert_null(weft_tracker_poll(NULL, &count));
    assert_int_equal(count, 0);
    weft_tracker_destroy(NULL);
}

static weft_tracker *shared_tracker;

static void use_trackers(UNUSED weft_world *w, fixture *f) {
    f->calls += weft_tracker_create(f->query, Health) != NULL;
    f->calls += weft_tracker_poll(shared_tracker, NULL) != NULL;
    weft_tracker_destroy(shared_tracker);
}

TEST(calls_work_in_scopes_and_steps_but_not_in_jobs_or_hooks) {
    for (moment when = AT_REST; when < MOMENT_COUNT; when++) {
        f->query = QUERY_OF(fixture_reopen(f, NULL), Health);
        shared_tracker = weft_tracker_create(f->query, Health);
        f->calls = 0;
        at_moment(f, when, use_trackers);
        assert_int_equal(f->calls, when < IN_JOB ? 2 : 0);
        if (when < IN_JOB) continue;
        assert_error(f, WEFT_ERROR_STATE, "weft_tracker_create", "");
        /* Of a job's errors only the first is passed on. */
        if (when > BESIDE_JOB) {
            assert_error(f, WEFT_ERROR_STATE, "weft_tracker_poll", "hook");
            assert_error(f, WEFT_ERROR_STATE, "weft_tracker_destroy", "hook");
        }
        primed(shared_tracker);
    }
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
