/* Errors: the handlers, the invariant checker and failed worlds. */
#include "support/capture.h"
#include "support/support.h"

TEST(default_handler_writes_one_line_to_stderr) {
    char line[WEFT_MAX_MESSAGE];
    weft_world *plain = weft_world_create(NULL);
    stderr_capture capture = capture_stderr();
    weft_set(plain, weft_spawn_empty(plain), Velocity, {0, 0});
    release_stderr(capture, line, sizeof line);
    assert_string_equal(line,
                        "weft_set: Velocity is not registered in this world; call weft_register_component first\n");
    weft_world_destroy(plain);
}

TEST(keeping_handler_holds_the_first_error_until_it_is_reset) {
    weft_kept_error kept = {0};
    weft_world *own = weft_world_create(&(weft_world_desc){.on_error = {weft_error_keep, &kept}});
    weft_add(own, 7, weft_paused);
    weft_state_pop(own);
    assert_true(kept.code == WEFT_ERROR_DEAD_ENTITY && kept.entity == 7 && strstr(kept.message, "weft_add"));
    kept.code = WEFT_OK;
    weft_error_keep(NULL, &kept);
    weft_error_keep(weft_last_error(own), NULL);
    weft_state_pop(own);
    assert_int_equal(kept.code, WEFT_ERROR_STATE);
    weft_world_destroy(own);
}

TEST(add_on_may_report_without_a_message_and_success_is_no_error) {
    assert_ok(weft_world_report(w, WEFT_OK, WEFT_NONE, "mod: fine"));
    assert_int_equal(weft_world_report(w, WEFT_ERROR_IO, WEFT_NONE, NULL), WEFT_ERROR_IO);
    assert_int_equal(f->log.count--, 1);
    assert_string_equal(weft_last_error(w)->message, "WEFT_ERROR_IO");
}

TEST(add_on_memory_refuses_an_impossible_size_or_alignment) {
    const size_t aligns[] = {0, 24, 2 * WEFT_MAX_ALIGN};
    for (size_t i = 0; i < COUNT_OF(aligns); i++) assert_null(weft_world_resize(w, NULL, 0, 8, aligns[i]));
    assert_null(weft_world_resize(w, NULL, 0, SIZE_MAX, 8));
}

TEST(check_finds_an_id_overwritten_through_a_span) {
    weft_span span;
    weft_entity e = BATCH(w, 2, WEFT_TYPE(Position)).first;
    weft_entity *ids = (weft_entity *)weft_archetype_span(w, weft_archetype_of(w, e), &span)->entities;
    const weft_entity wrong[] = {e + 1, 99};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        ids[0] = wrong[i];
        assert_refused(f, weft_world_check(w), WEFT_ERROR_STATE, "weft_world_check", "stale pointer");
    }
    ids[0] = e;
}

TEST(check_finds_a_key_blanked_through_a_pointer) {
    weft_spawn(w, WEFT_VALUE(weft_key, {"other"}));
    weft_entity e = weft_spawn(w, WEFT_VALUE(weft_key, {"right"}));
    weft_key *key = (weft_key *)weft_get(w, e, weft_key), right = *key;
    key->text = NULL;
    assert_refused(f, weft_world_check(w), WEFT_ERROR_STATE, "weft_world_check", "key");
    assert_int_equal(weft_last_error(w)->entity, e);
    *key = right;
}

TEST(check_finds_a_query_whose_desc_was_overwritten) {
    weft_spawn(w, WEFT_DEFAULT(Position));
    weft_query_desc *desc = (weft_query_desc *)weft_query_describe(QUERY_OF(w, Position));
    desc->absent[0] = desc->include[0];
    assert_refused(f, weft_world_check(w), WEFT_ERROR_STATE, "weft_world_check", "query");
    desc->absent[0] = NULL;
}

/* Cleaning up the fan's edge needs an archetype that does not exist yet. */
TEST(cascade_that_runs_out_of_memory_leaves_a_readable_world_until_a_clear) {
    weft_entity idol = weft_spawn_empty(w), other = weft_spawn(w, WEFT_VALUE(Health, {3}));
    weft_spawn(w, WEFT_VALUE(Likes, {idol, 0}), WEFT_DEFAULT(Tracked));
    weft_query *query = QUERY_OF(w, Health);
    weft_defer(w);
    assert_ok(weft_despawn(w, idol));
    assert_ok(weft_set(w, other, Tracked, {.value = 1}));
    BATCH(w, 2, WEFT_TYPE(Health));
    heap_fail_after(&f->heap, 0, true);
    assert_refused(f, weft_commit(w), WEFT_ERROR_MEMORY, "weft_despawn", "memory");
    heap_recover(&f->heap);
    assert_true(weft_world_failed(w));
    assert_matches(query, other);
    assert_refused(f, weft_set(w, other, Health, {4}), WEFT_ERROR_STATE, "weft_set", "clear");
    assert_nothing(f, weft_get_mut(w, other, Health), WEFT_ERROR_STATE, "weft_get_mut", "clear");
    assert_refused(f, weft_batch_despawn(query), WEFT_ERROR_STATE, "weft_batch_despawn", "clear");
    assert_int_equal(FIELD(w, other, Health, points), 3);
    assert_ok(weft_clear_entities(w));
    assert_false(weft_world_failed(w));
    assert_live(f, 0);
}

static void misuse(weft_world *w, UNUSED double dt, UNUSED void *ctx) {
    if (weft_world_time(w).step == 2) weft_add(w, 7777, Frozen);
}

static void misuse_in_job(weft_span *span, double dt, void *ctx) { misuse(span->world, dt, ctx); }

static void run_shutdown_then_misuse(weft_world *w, double dt, void *ctx) {
    assert_ok(weft_shutdown(w));
    misuse(w, dt, ctx);
}

static void assert_blamed(weft_world *w, fixture *f, const char *name) {
    assert_ok(weft_step(w));
    assert_ok(weft_step(w));
    weft_step(w);
    assert_error(f, WEFT_ERROR_DEAD_ENTITY, "weft_add", "7777");
    assert_ok(weft_system_remove(w, name));
    assert_string_equal(weft_last_error(w)->system, name);
    assert_int_equal(weft_last_error(w)->step, 2);
    weft_kept_error kept = {0};
    weft_error_keep(weft_last_error(w), &kept);
    assert_true(strcmp(kept.system, name) == 0 && kept.step == 2);

    assert_refused(f, weft_add(w, 7777, Frozen), WEFT_ERROR_DEAD_ENTITY, "weft_add", "7777");
    assert_null(weft_last_error(w)->system);
    assert_int_equal(weft_last_error(w)->step, 3);
}

TEST(error_names_the_system_and_the_step) {
    SYSTEM(w, .name = "inner", .phase = WEFT_PHASE_SHUTDOWN, .run = count_runs, .ctx = &f->calls);
    SYSTEM(w, .name = "outer", .phase = WEFT_PHASE_FIXED_UPDATE, .run = run_shutdown_then_misuse);
    assert_blamed(w, f, "outer");
}

TEST(error_of_a_job_names_its_system) {
    weft_spawn(w, WEFT_DEFAULT(Health));
    SYSTEM(w, .name = "heal", .phase = WEFT_PHASE_FIXED_UPDATE, .query = QUERY_OF(w, Health), .each = misuse_in_job,
           .parallel = true);
    assert_blamed(w, f, "heal");
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
