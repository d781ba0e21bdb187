/* The notes under the table in docs/where-to-call.md. */
#include "calls.h"

static void flip_own_row(weft_span *span, UNUSED void *ctx) {
    assert_ok(weft_set_enabled(span->world, span->entities[0], Burning, false));
    assert_false(weft_is_enabled(span->world, span->entities[0], Burning));
}

TEST(job_flips_its_own_row_at_once) {
    open_scene(f);
    assert_ok(weft_query_parallel(f->query, flip_own_row, NULL));
    assert_false(weft_is_enabled(f->w, f->a, Burning));
}

TEST(flip_waits_for_a_staged_add) {
    weft_entity e = weft_spawn_empty(w);
    weft_defer(w);
    assert_ok(weft_add(w, e, Shield));
    assert_ok(weft_set_enabled(w, e, Shield, true));
    assert_false(weft_is_enabled(w, e, Shield));
    assert_ok(weft_commit(w));
    assert_true(weft_is_enabled(w, e, Shield));
}

static void write_resources(weft_world *w, UNUSED fixture *f) {
    assert_ok(weft_resource_add(w, Score));
    assert_ok(weft_resource_remove(w, Score));
    assert_ok(weft_resource_set(w, Score, {1}));
    weft_resource_mut(w, Score)->points++;
    assert_int_equal(weft_resource(w, Score)->points, 2);
}

TEST(make_may_write_resources) { in_make(f, write_resources); }

static void despawn_and_commit(weft_world *w, fixture *f) {
    weft_defer(w);
    assert_ok(weft_despawn(w, f->a));
    assert_ok(weft_commit(w));
    assert_true(weft_is_alive(w, f->a));
}

TEST(commit_in_a_job_applies_nothing) {
    f->a = weft_spawn_empty(w);
    assert_ok(in_job(f, despawn_and_commit));
    assert_false(weft_is_alive(w, f->a));
}

static void count_turns(UNUSED weft_world *w, UNUSED const char *state, void *ctx) { ++*(int *)ctx; }

TEST(pop_in_a_scope_changes_the_stack_at_once_and_stages_its_action) {
    weft_state_create(w, &(weft_state_desc){"menu", .exited = count_turns, .ctx = &f->calls});
    assert_ok(weft_state_push(w, "menu"));
    weft_entity button = weft_spawn_empty(w);
    weft_defer(w);
    assert_ok(weft_state_pop(w));
    assert_true(!weft_state_peek(w) && f->calls == 1 && weft_is_alive(w, button));
    assert_ok(weft_commit(w));
    assert_false(weft_is_alive(w, button));
}

TEST(clear_discards_what_a_defer_staged) {
    weft_defer(w);
    weft_spawn_empty(w);
    assert_ok(weft_clear_entities(w));
    assert_false(weft_is_staging(w));
    assert_int_equal(weft_world_stats(w).entities, 0);
}

static void make_main_loop_calls(weft_world *w, fixture *f) {
    assert_nothing(f, weft_phase_register(w, &(weft_phase_desc){.name = "new"}), WEFT_ERROR_STATE,
                   "weft_phase_register", "");
    assert_refused(f, weft_update(w, 0), WEFT_ERROR_STATE, "weft_update", "");
    assert_refused(f, weft_update_frame(w, 0), WEFT_ERROR_STATE, "weft_update_frame", "");
    assert_refused(f, weft_step(w), WEFT_ERROR_STATE, "weft_step", "");
    assert_refused(f, weft_phase_run(w, WEFT_PHASE_UPDATE, 0), WEFT_ERROR_STATE, "weft_phase_run", "running");
    weft_world_destroy(w);
    assert_error(f, WEFT_ERROR_STATE, "weft_world_destroy", "");
}

TEST(system_outside_the_fixed_group_cannot_make_the_main_loops_calls) { at_moment(f, IN_SYSTEM, make_main_loop_calls); }

static void run_the_groups_that_step(weft_world *w, fixture *f) {
    assert_refused(f, weft_phase_run(w, WEFT_PHASE_FIXED_GROUP, 0), WEFT_ERROR_STATE, "weft_phase_run", "scope");
    assert_refused(f, weft_phase_run(w, WEFT_PHASE_MAIN_GROUP, 0), WEFT_ERROR_STATE, "weft_phase_run", "scope");
}

TEST(fixed_group_runs_in_no_scope_but_a_defer) {
    at_moment(f, IN_LOOP, run_the_groups_that_step);
    weft_defer(w);
    assert_ok(weft_phase_run(w, WEFT_PHASE_FIXED_GROUP, 1.0 / 60));
    assert_int_equal(weft_world_time(w).step, 1);
}

static weft_result update_no_time(weft_world *w) { return weft_update(w, 0); }
static weft_result update_frame_no_time(weft_world *w) { return weft_update_frame(w, 0); }

TEST(update_and_step_commit_a_defer_and_close_a_loop) {
    weft_result (*const runs[])(weft_world *) = {update_no_time, update_frame_no_time, weft_step};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        open_scene(f);
        w = f->w;
        weft_defer(w);
        weft_entity staged = weft_spawn_empty(w);
        assert_ok(runs[i](w));
        assert_true(weft_is_alive(w, staged) && !weft_is_staging(w));
        WEFT_EACH(span, f->query) {
            assert_refused(f, runs[i](w), WEFT_ERROR_STATE, "weft_cursor_open", "");
            assert_false(weft_is_staging(w));
        }
        assert_int_equal(weft_world_time(w).frame + weft_world_time(w).step, 2);
    }
}

TEST(world_can_be_destroyed_under_a_defer_and_a_cursor) {
    weft_world *other = weft_world_create(&(weft_world_desc){.on_error = error_log_handler(&f->log)});
    weft_cursor cursor;
    weft_defer(other);
    weft_cursor_open(&cursor, QUERY_OF(other, weft_name));
    weft_world_destroy(other);
    assert_int_equal(f->log.count, 0);
}

static weft_cursor outer_cursor;
static weft_traversal outer_traversal;

static void close_outer_cursor(UNUSED weft_world *w, fixture *f) { f->calls = (int)weft_cursor_close(&outer_cursor); }

static void close_outer_traversal(UNUSED weft_world *w, fixture *f) {
    f->calls = (int)weft_traversal_close(&outer_traversal);
}

TEST(hook_or_job_cannot_close_a_loop_from_outside_it) {
    const moment moments[] = {IN_INIT, IN_JOB};
    for (size_t i = 0; i < 2 * COUNT_OF(moments); i++) {
        bool traverses = i % 2;
        open_scene(f);
        assert_ok(in_job(f, no_calls));
        if (traverses)
            weft_traversal_open(&outer_traversal, f->w, f->a, Owes);
        else
            weft_cursor_open(&outer_cursor, f->query);
        at_moment(f, moments[i / 2], traverses ? close_outer_traversal : close_outer_cursor);
        assert_refused(f, f->calls, WEFT_ERROR_STATE, "weft_cursor_close", "");
        assert_true(weft_is_staging(f->w));
        assert_ok(weft_world_recover(f->w));
    }
}

static void recover(weft_world *w, fixture *f) { f->calls = (int)weft_world_recover(w); }

TEST(recover_is_refused_in_a_job) {
    at_moment(f, IN_JOB, recover);
    assert_refused(f, f->calls, WEFT_ERROR_STATE, "weft_world_recover", "job");
}
