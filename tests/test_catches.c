/* Catches, weft_throw, and replacing the error handler. */
#include "support/attachments.h"
#include "support/capture.h"

static jmp_buf escape;

static void fail_with(weft_world *w, const char *message) { weft_world_report(w, WEFT_ERROR_IO, WEFT_NONE, message); }

static void throw_word(weft_world *w, fixture *f, const char *word) { weft_throw(w, word, attach_speaker(w, f, word)); }

/* Ends a catch that has what throw_word threw, and releases that. */
static void end_with_thrown(weft_catch *caught, fixture *f, const char *word) {
    if (weft_catch_end(caught) != WEFT_ERROR_STATE) {
        fail_msg("\"%s\" was not caught", word);
        return;
    }
    assert_string_equal(caught->error.message, word);
    assert_non_null(caught->thrown);
    assert_string_equal(((speaker *)caught->thrown)->word, word);
    assert_notes(f, "");
    weft_attachment_release(caught->thrown);
    assert_string_equal(f->notes + 1, word);
    f->notes[0] = '\0';
}

static void assert_prints(fixture *f, test_fn *calls, const char *wanted) {
    char printed[MAX_MESSAGE];
    assert_ok(weft_error_handler_set(f->w, NULL));
    stderr_capture capture = capture_stderr();
    calls(f->w, f);
    release_stderr(capture, printed, sizeof printed);
    assert_string_equal(printed, wanted);
}

/* ---- Catching ---- */

TEST(catch_takes_the_first_error_and_the_handler_the_rest) {
    weft_entity dead = dead_entity(w);
    weft_catch caught;
    memset(&caught, 0xAB, sizeof caught);
    weft_catch_begin(w, &caught);
    assert_int_equal(weft_add(w, dead, Frozen), WEFT_ERROR_DEAD_ENTITY);
    assert_string_equal(weft_last_error(w)->message, caught.error.message);
    fail_with(w, "second: oh");
    assert_int_equal(weft_catch_end(&caught), WEFT_ERROR_DEAD_ENTITY);
    assert_int_equal(caught.error.entity, dead);
    assert_non_null(strstr(caught.error.message, "weft_add"));
    assert_null(caught.thrown);
    fail_with(w, "third: oh");
    assert_error(f, WEFT_ERROR_IO, "second", "");
    assert_error(f, WEFT_ERROR_IO, "third", "");
}

static void fail_around_a_catch(weft_world *w, UNUSED fixture *f) {
    weft_catch caught;
    weft_catch_begin(w, &caught);
    fail_with(w, "first");
    fail_with(w, "second");
    weft_catch_end(&caught);
    fail_with(w, "third");
}

TEST(nothing_is_printed_during_a_catch) { assert_prints(f, fail_around_a_catch, "third\n"); }

static void nest_catches(weft_world *w, fixture *f) {
    weft_catch outer, inner;
    weft_catch_begin(w, &outer);
    weft_catch_begin(w, &inner);
    assert_ok(weft_catch_end(&inner));
    weft_catch_begin(w, &inner);
    throw_word(w, f, "inner");
    end_with_thrown(&inner, f, "inner");
    fail_with(w, "outer");
    assert_int_equal(weft_catch_end(&outer), WEFT_ERROR_IO);
    f->calls++;
}

TEST(innermost_catch_is_used_at_every_moment) {
    for (moment when = AT_REST; when < MOMENT_COUNT; when++) {
        fixture_reopen(f, NULL);
        at_moment(f, when, nest_catches);
        assert_int_equal(f->calls, 1);
    }
}

TEST(catch_takes_the_error_of_a_staged_call_at_its_turn) {
    weft_entity e = weft_spawn_empty(w);
    weft_spawn(w, WEFT_VALUE(weft_key, {"taken"}));
    weft_catch caught;
    weft_defer(w);
    assert_ok(weft_set(w, e, weft_key, {"taken"}));
    weft_catch_begin(w, &caught);
    assert_int_equal(weft_commit(w), WEFT_ERROR_CONFLICT);
    assert_int_equal(weft_catch_end(&caught), WEFT_ERROR_CONFLICT);
}

static void catch_in_handler(const weft_error *error, void *ctx) {
    fixture *f = ctx;
    weft_catch caught;
    weft_catch_begin(f->w, &caught);
    weft_spawn_empty(f->w);
    f->calls += weft_catch_end(&caught) == WEFT_ERROR_STATE && strstr(caught.error.message, "weft_spawn") &&
                !caught.thrown && strcmp(error->message, "outer") == 0;
}

TEST(catch_in_the_handler_takes_the_handlers_own_mistake) {
    assert_ok(weft_error_handler_set(w, &(weft_error_handler){catch_in_handler, f}));
    throw_word(w, f, "outer");
    assert_int_equal(f->calls, 1);
    assert_notes(f, "~outer");
    assert_string_equal(weft_last_error(w)->message, "outer");
}

TEST(catches_may_end_after_their_world) {
    weft_catch outer, inner;
    weft_catch_begin(w, &outer);
    throw_word(w, f, "a");
    weft_catch_begin(w, &inner);
    fixture_close(f);
    assert_notes(f, "~a");
    assert_ok(weft_catch_end(&inner));
    assert_int_equal(weft_catch_end(&outer), WEFT_ERROR_STATE);
    assert_null(outer.thrown);
}

/* ---- Throwing ---- */

static void throw_from_system(weft_world *w, UNUSED double dt, void *ctx) {
    throw_word(w, ((speaker *)ctx)->f, ((speaker *)ctx)->word);
}

TEST(update_runs_to_its_end_and_returns_the_throw) {
    SYSTEM(w, "thrower", WEFT_PHASE_FIXED_UPDATE, throw_from_system, .ctx = SAYS(f, "a"));
    SYSTEM(w, "later", WEFT_PHASE_FIXED_LAST, count_runs, .ctx = &f->calls);
    for (int step = 0; step < 2; step++) {
        weft_catch caught;
        weft_catch_begin(w, &caught);
        assert_int_equal(weft_step(w), WEFT_ERROR_STATE);
        end_with_thrown(&caught, f, "a");
        assert_string_equal(caught.error.system, "thrower");
        assert_int_equal(caught.error.step, step);
    }
    assert_int_equal(f->calls, 2);
}

static void run_render_phase(weft_world *w, UNUSED double dt, void *ctx) {
    fixture *f = ctx;
    weft_catch caught;
    if (f->calls) weft_catch_begin(w, &caught);
    assert_int_equal(weft_phase_run(w, WEFT_PHASE_RENDER, 0), WEFT_ERROR_STATE);
    if (f->calls) end_with_thrown(&caught, f, "a: oh");
}

TEST(update_does_not_return_what_a_catch_inside_it_took) {
    SYSTEM(w, "outer", WEFT_PHASE_FIXED_UPDATE, run_render_phase, .ctx = f);
    SYSTEM(w, "inner", WEFT_PHASE_RENDER, throw_from_system, .ctx = SAYS(f, "a: oh"));
    f->calls = 1;
    assert_ok(weft_step(w));
    f->calls = 0;
    assert_refused(f, weft_step(w), WEFT_ERROR_STATE, "a", "oh");
}

TEST(throw_outside_an_update_does_not_show_in_the_next) {
    weft_throw(w, NULL, NULL);
    assert_string_equal(weft_last_error(w)->message, "WEFT_ERROR_STATE");
    f->log.count = 0;
    assert_ok(weft_update(w, 0));
}

TEST(what_no_catch_takes_is_dropped_at_once) {
    weft_catch caught;
    throw_word(w, f, "a: uncaught");
    assert_notes(f, "~a: uncaught");
    weft_catch_begin(w, &caught);
    throw_word(w, f, "b");
    throw_word(w, f, "c: late");
    assert_notes(f, "~c: late");
    end_with_thrown(&caught, f, "b");
    assert_error(f, WEFT_ERROR_STATE, "a", "uncaught");
    assert_error(f, WEFT_ERROR_STATE, "c", "late");
    weft_throw(NULL, "nowhere", attach_speaker(w, f, "d"));
    assert_notes(f, "~d");
}

TEST(message_may_be_long_or_the_last_errors) {
    char text[2 * WEFT_MAX_MESSAGE] = {0};
    weft_throw(w, memset(text, 'x', sizeof text - 1), NULL);
    weft_throw(w, weft_last_error(w)->message + 1, NULL);
    assert_int_equal(strlen(weft_last_error(w)->message), WEFT_MAX_MESSAGE - 2);
    assert_int_equal(f->log.count, 2);
    f->log.count = 0;
}

/* ---- Errors that wait until a call has undone its work ---- */

static bool throw_from_copy(UNUSED void *to, UNUSED const void *from, void *f) {
    throw_word(((fixture *)f)->w, f, "copy");
    return false;
}

TEST(hooks_throw_comes_before_the_failure_that_it_causes) {
    weft_catch caught;
    weft_catch_begin(w, &caught);
    assert_refused(f, weft_register_component(w, Hit, .copy = throw_from_copy, .ctx = f), WEFT_ERROR_MEMORY,
                   "weft_register", "copy hook");
    end_with_thrown(&caught, f, "copy");
}

static fixture *reading;

static weft_result read_and_throw(weft_world *w, UNUSED const weft_prefab_source *source,
                                  UNUSED weft_prefab_draft *draft) {
    for (int i = 0; i < 2; i++) {
        weft_catch own;
        weft_catch_begin(w, &own);
        throw_word(w, reading, "own");
        end_with_thrown(&own, reading, "own");
        if (!i) throw_word(w, reading, "reader");
    }
    return WEFT_ERROR_STATE;
}

TEST(prefabs_reader_can_catch_and_throw) {
    weft_catch caught;
    reading = f;
    weft_catch_begin(w, &caught);
    assert_null(weft_prefab_from_source(w, "p", &(weft_prefab_source){"f", read_and_throw, "", .call = "read"}));
    end_with_thrown(&caught, f, "reader");
    assert_string_equal(weft_last_error(w)->message, "reader");
}

/* ---- Jobs ---- */

static void throw_in_job(weft_world *w, fixture *f) { throw_word(w, f, "job"); }
static void throw_beside_job(UNUSED weft_world *w, fixture *f) { throw_word(f->w, f, "job"); }

TEST(outer_catch_takes_a_jobs_throw_at_the_merge) {
    for (int beside = 0; beside < 2; beside++) {
        weft_catch caught;
        weft_catch_begin(w, &caught);
        assert_int_equal(in_job(f, beside ? throw_beside_job : throw_in_job), WEFT_ERROR_STATE);
        end_with_thrown(&caught, f, "job");
    }
}

static void stray_twice(weft_world *w, fixture *f) {
    weft_catch caught;
    weft_catch_begin(w, &caught);
    weft_spawn_empty(f->w);
    fail_with(w, "late");
    assert_int_equal(weft_catch_end(&caught), WEFT_ERROR_STATE);
    weft_despawn(f->w, f->a);
}

TEST(job_reports_only_what_its_own_catch_did_not_cover) {
    f->a = weft_spawn_empty(w);
    assert_refused(f, in_job(f, stray_twice), WEFT_ERROR_STATE, "weft_despawn", "jobs are running");
}

static void update_with_and_without_a_catch(weft_world *w, fixture *f) {
    weft_catch caught;
    weft_catch_begin(w, &caught);
    f->calls = weft_update(w, 0) == WEFT_ERROR_STATE;
    f->calls += weft_catch_end(&caught) == WEFT_ERROR_STATE && strcmp(caught.error.system, "declared") == 0;
    weft_attachment_release(caught.thrown);
    weft_update(w, 0);
}

TEST(declared_systems_error_is_printed_once_unless_a_catch_waits_for_it) {
    SYSTEM(w, "declared", WEFT_PHASE_UPDATE, throw_from_system, .ctx = SAYS(f, "a"), .reads = {WEFT_TYPE(Health)});
    assert_prints(f, update_with_and_without_a_catch, "a (system \"declared\", step 0)\n");
    assert_int_equal(f->calls, 2);
    assert_notes(f, "~a ~a");
}

/* ---- Recovering ---- */

static void leave_handler(UNUSED const weft_error *error, UNUSED void *ctx) { longjmp(escape, 1); }

static void leave_a_catch_open(weft_world *w, UNUSED double dt, void *caught) {
    weft_catch_begin(w, caught);
    longjmp(escape, 1);
}

TEST(catch_around_a_recover_brings_back_none_that_was_left_open) {
    weft_catch *left = malloc(sizeof *left), around;
    SYSTEM(w, "s", WEFT_PHASE_UPDATE, leave_a_catch_open, .ctx = left);
    if (!setjmp(escape)) weft_update(w, 0);
    free(left);
    weft_catch_begin(w, &around);
    assert_ok(weft_world_recover(w));
    assert_ok(weft_catch_end(&around));
    fail_with(w, "after: oh");
    assert_error(f, WEFT_ERROR_IO, "after", "");
}

PATH_TEST(recover_drops_what_was_thrown_at_a_handler_that_never_returned) {
    assert_ok(weft_error_handler_set(w, &(weft_error_handler){leave_handler, NULL}));
    if (!setjmp(escape)) on_path(f, throw_in_job);
    assert_notes(f, "");
    assert_ok(weft_world_recover(w));
    assert_notes(f, "~job");
}

/* ---- The handler ---- */

TEST(handler_is_copied_and_replaces_the_descs) {
    weft_kept_error kept = {0};
    weft_error_handler handler = {weft_error_keep, &kept};
    assert_ok(weft_error_handler_set(w, &handler));
    handler.ctx = NULL;
    fail_with(w, "kept");
    assert_string_equal(kept.message, "kept");
}

static void set_the_fixtures_handler(weft_world *w, UNUSED weft_entity at, UNUSED const void *event, void *f) {
    const weft_error_handler handler = error_log_handler(&((fixture *)f)->log);
    weft_error_handler_set(w, &handler);
}

static void signal_and_fail(weft_world *w, UNUSED double dt, UNUSED void *ctx) {
    weft_signal(w, WEFT_WORLD, Ping);
    fail_with(w, "job: oh");
}

static void update_and_fail(weft_world *w, UNUSED fixture *f) {
    weft_update(w, 0);
    fail_with(w, "after: oh");
}

TEST(handler_that_is_set_during_a_merge_stays) {
    OBSERVE(w, WEFT_WORLD, Ping, set_the_fixtures_handler, f);
    SYSTEM(w, "s", WEFT_PHASE_UPDATE, signal_and_fail, .reads = {WEFT_TYPE(Health)}, .structural = true);
    assert_prints(f, update_and_fail, "job: oh (system \"s\", step 0)\n");
    assert_error(f, WEFT_ERROR_IO, "job", "");
    assert_error(f, WEFT_ERROR_IO, "after", "");
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
