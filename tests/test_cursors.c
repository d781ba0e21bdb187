/* Cursors: the scopes that loops open, and every way of leaving one. */
#include "support/support.h"

/* Three archetypes of one row each. */
static weft_query *three_spans(fixture *f) {
    f->a = weft_spawn(f->w, WEFT_DEFAULT(Position));
    f->b = weft_spawn(f->w, WEFT_DEFAULT(Position), WEFT_DEFAULT(Frozen));
    f->c = weft_spawn(f->w, WEFT_DEFAULT(Position), WEFT_DEFAULT(Enemy));
    return f->query = QUERY(f->w, "walkers", .include = {WEFT_TYPE(Position)});
}

TEST(changes_wait_for_the_end_of_the_loop) {
    WEFT_EACH(span, three_spans(f)) {
        assert_true(weft_is_staging(w));
        assert_ok(weft_add(w, span->entities[0], Marked));
        weft_spawn(w, WEFT_DEFAULT(Position));
        assert_int_equal(count_with(w, Marked), 0);
        f->calls += (int)span->count;
    }
    assert_int_equal(f->calls, 3);
    assert_int_equal(count_with(w, Marked), 3);
    assert_int_equal(weft_query_count(f->query), 6);
}

static void mark_first_and_return(weft_world *w, weft_query *query) {
    WEFT_EACH(span, query) {
        weft_spawn(w, WEFT_DEFAULT(Marked));
        return;
    }
}

TEST(break_return_and_goto_leave_nothing_locked_or_staged) {
    WEFT_EACH(span, three_spans(f)) {
        weft_spawn(w, WEFT_DEFAULT(Marked));
        break;
    }
    assert_int_equal(count_with(w, Marked), 1);
    mark_first_and_return(w, f->query);
    assert_int_equal(count_with(w, Marked), 2);
    WEFT_EACH(outer, f->query) {
        WEFT_EACH_MATCH(inner, w, {.include = {WEFT_TYPE(Position)}}) {
            weft_spawn(w, WEFT_DEFAULT(Marked));
            goto left;
        }
    }
left:
    assert_false(weft_is_staging(w));
    assert_int_equal(count_with(w, Marked), 3);
}

TEST(nested_loops_over_one_query_drain_after_the_outermost) {
    WEFT_EACH(outer, three_spans(f)) {
        WEFT_EACH(inner, f->query) weft_spawn(w, WEFT_DEFAULT(Marked));
        assert_int_equal(count_with(w, Marked), 0);
    }
    assert_int_equal(count_with(w, Marked), 9);
}

TEST(cursor_closes_at_its_end_and_may_be_closed_again) {
    weft_cursor cursor;
    assert_ptr_equal(weft_cursor_open(&cursor, three_spans(f)), &cursor);
    while (weft_cursor_next(&cursor)) f->calls++;
    assert_int_equal(f->calls, 3);
    assert_false(weft_is_staging(w));
    weft_defer(w);
    assert_null(weft_cursor_next(&cursor));
    assert_ok(weft_cursor_close(&cursor));
    assert_ok(weft_cursor_close(&cursor));
    assert_true(weft_is_staging(w));
    assert_ok(weft_commit(w));
}

TEST(closed_cursor_yields_no_more) {
    weft_cursor cursor, zeroed = {0};
    assert_non_null(weft_cursor_next(weft_cursor_open(&cursor, three_spans(f))));
    assert_ok(weft_cursor_close(&cursor));
    assert_null(weft_cursor_next(&cursor));
    assert_null(weft_cursor_next(&zeroed));
    assert_ok(weft_cursor_close(&zeroed));
}

TEST(cursors_may_close_in_any_order) {
    weft_cursor cursors[40];
    three_spans(f);
    for (size_t i = 0; i < COUNT_OF(cursors); i++) weft_cursor_open(&cursors[i], f->query);
    assert_ok(weft_despawn(w, f->a));
    for (size_t i = 0; i < COUNT_OF(cursors); i++) {
        assert_true(weft_is_alive(w, f->a));
        assert_non_null(weft_cursor_next(&cursors[i * 7 % COUNT_OF(cursors)]));
        assert_ok(weft_cursor_close(&cursors[i * 7 % COUNT_OF(cursors)]));
    }
    assert_false(weft_is_alive(w, f->a));
}

TEST(close_returns_the_first_error_of_its_drain) {
    weft_spawn(w, WEFT_VALUE(weft_key, {"taken"}));
    weft_query *query = three_spans(f);
    for (int exhaust = 0; exhaust < 2; exhaust++) {
        weft_cursor cursor;
        weft_cursor_open(&cursor, query);
        assert_ok(weft_set(w, f->a, weft_key, {"taken"}));
        while (exhaust && weft_cursor_next(&cursor)) continue;
        assert_refused(f, weft_cursor_close(&cursor), WEFT_ERROR_CONFLICT, "weft_set", "taken");
    }
}

TEST(commit_never_drains_under_a_running_loop) {
    weft_defer(w);
    WEFT_EACH(span, three_spans(f)) fail();
    assert_ok(weft_commit(w));
    weft_defer(w);
    WEFT_EACH(span, f->query) {
        assert_ok(weft_despawn(w, span->entities[0]));
        assert_ok(weft_commit(w));
        assert_int_equal(weft_query_count(f->query), 3);
    }
    assert_no_matches(f->query);
}

TEST(defer_opened_in_a_loop_outlasts_it) {
    WEFT_EACH(span, three_spans(f)) {
        weft_defer(w);
        assert_ok(weft_despawn(w, f->a));
        break;
    }
    assert_true(weft_is_alive(w, f->a));
    assert_ok(weft_commit(w));
    assert_false(weft_is_alive(w, f->a));
}

TEST(query_destroyed_in_its_own_loop_lasts_to_the_end) {
    WEFT_EACH(span, three_spans(f)) {
        if (!f->calls++) weft_query_destroy(f->query);
        assert_non_null(weft_column(span, Position));
    }
    assert_int_equal(f->calls, 3);
}

TEST(queries_and_archetypes_may_be_created_in_a_loop) {
    const weft_type *types[48];
    WEFT_EACH(span, three_spans(f)) {
        const weft_type **fresh = types + 16 * f->calls;
        register_numbered(w, (const char *[]){"A", "B", "C"}[f->calls++], fresh, 16);
        for (int i = 0; i < 16; i++) {
            weft_spawn(w, WEFT_DEFAULT(Position), weft_make_value(fresh[i], NULL));
            BATCH(w, 1, WEFT_TYPE(Position), WEFT_TYPE(Marked), fresh[i]);
        }
        assert_matches(QUERY_OF(w, Position), f->a, f->b, f->c);
    }
    assert_int_equal(f->calls, 3);
    assert_int_equal(weft_query_count(f->query), 99);
}

TEST(loop_from_a_desc_leaves_nothing_to_free) {
    three_spans(f);
    size_t bytes = 0;
    for (int round = 0; round < 10; round++) {
        WEFT_EACH_MATCH(span, w, {.include = {WEFT_TYPE(Position)}, .exclude = {WEFT_TYPE(Frozen)}}) f->calls++;
        if (!round) bytes = f->heap.bytes;
    }
    assert_int_equal(f->calls, 20);
    assert_int_equal(f->heap.bytes, bytes);
}

TEST(cursor_that_failed_to_open_yields_nothing_and_keeps_the_error) {
    weft_cursor cursor;
    weft_cursor_open_desc(&cursor, w, &(weft_query_desc){.include = {WEFT_TYPE(Unregistered)}});
    assert_false(weft_is_staging(w));
    assert_null(weft_cursor_next(&cursor));
    assert_refused(f, weft_cursor_close(&cursor), WEFT_ERROR_MISSING, "weft_cursor_open_desc", "Unregistered");
    weft_cursor_open_desc(&cursor, w, &(weft_query_desc){"odd", .on_added = count_rows});
    assert_refused(f, weft_cursor_close(&cursor), WEFT_ERROR_ARGUMENT, "weft_cursor_open_desc", "odd");
}

TEST(cursor_left_open_is_reported_and_closed_when_an_update_starts) {
    weft_cursor cursor;
    assert_non_null(weft_cursor_next(weft_cursor_open(&cursor, three_spans(f))));
    assert_ok(weft_despawn(w, f->a));
    assert_refused(f, weft_update(w, 0), WEFT_ERROR_STATE, "weft_cursor_open", "walkers");
    assert_false(weft_is_staging(w) || weft_is_alive(w, f->a));

    weft_query_destroy(f->query);
    WEFT_EACH(span, QUERY_OF(w, Position)) {
        assert_null(weft_cursor_next(&cursor));
        weft_cursor_close(&cursor);
        assert_true(weft_is_staging(w));
    }
}

static void abandon_a_cursor(weft_world *w, UNUSED double dt, void *ctx) {
    fixture *f = ctx;
    weft_cursor *cursor = malloc(sizeof *cursor);
    weft_cursor_next(f->calls++ ? weft_cursor_open_desc(cursor, w, weft_query_describe(f->query))
                                : weft_cursor_open(cursor, f->query));
    weft_spawn(w, WEFT_DEFAULT(Marked));
    free(cursor);
}

static void expect_no_scope(weft_world *w, UNUSED double dt, UNUSED void *ctx) { assert_false(weft_is_staging(w)); }

TEST(cursor_left_open_by_a_system_is_reported_and_closed) {
    three_spans(f);
    SYSTEM(w, "careless", WEFT_PHASE_UPDATE, abandon_a_cursor, .ctx = f);
    SYSTEM(w, "next", WEFT_PHASE_UPDATE, .run = expect_no_scope);
    for (uint32_t frame = 1; frame <= 2; frame++) {
        assert_refused(f, weft_update(w, 0), WEFT_ERROR_STATE, "weft_cursor_open", "walkers");
        assert_non_null(strstr(weft_last_error(w)->message, "careless"));
        assert_int_equal(count_with(w, Marked), frame);
    }
}

TEST(cursor_of_another_world_is_independent) {
    static fixture other;
    weft_world *second = fixture_open(&other, NULL);
    WEFT_EACH(span, three_spans(f)) assert_true(weft_is_alive(second, weft_spawn_empty(second)));
    fixture_close(&other);
}

static void abandon_in_callback(weft_span *span, void *ctx) {
    weft_cursor cursor;
    weft_cursor_open(&cursor, ((fixture *)ctx)->query);
    assert_ok(weft_add(span->world, span->entities[0], Marked));
}

TEST(cursor_left_open_by_a_callback_is_reported_and_closed) {
    three_spans(f);
    QUERY(w, "careless", .include = {WEFT_TYPE(Health)}, .on_added = abandon_in_callback, .ctx = f);
    assert_true(weft_has(w, weft_spawn(w, WEFT_DEFAULT(Health)), Marked));
    assert_error(f, WEFT_ERROR_STATE, "weft_cursor_open", "careless");
    assert_refused(f, weft_archetypes_with(w, Health, abandon_in_callback, f), WEFT_ERROR_STATE, "weft_cursor_open",
                   "walkers");
}

TEST(world_can_be_destroyed_with_a_cursor_and_a_traversal_open) {
    weft_cursor cursor;
    weft_traversal walk;
    three_spans(f);
    weft_cursor_open_desc(&cursor, w, weft_query_describe(f->query));
    weft_traversal_open(&walk, w, f->a, Owes);
    weft_spawn(w, WEFT_DEFAULT(Tracked));
    weft_world_destroy(w);
    f->w = NULL;
    assert_true(f->heap.bytes == 0 && f->ledger.live == 0 && f->log.count == 0);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
