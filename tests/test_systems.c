/* Systems: adding, ordering, replacing and removing them; and plugins. */
#include "support/support.h"

#define SAYER(f, word, ...) SYSTEM((f)->w, word, WEFT_PHASE_UPDATE, system_says, .ctx = SAYS(f, word), __VA_ARGS__)
#define PLAIN .parallel = false

static void assert_order(fixture *f, const char *words) {
    assert_ok(weft_update(f->w, 0));
    assert_notes(f, words);
}

TEST(systems_run_as_added_adjusted_by_before_and_after) {
    SAYER(f, "a", .after = {"d", "nobody"});
    SAYER(f, "b", .before = {"nobody"});
    SAYER(f, "c", .after = {"b"});
    assert_order(f, "a b c");
    SAYER(f, "d", .before = {"b"});
    assert_order(f, "d a b c");
    SAYER(f, "e", .after = {"b"}, .before = {"c"});
    assert_order(f, "d a b e c");
    assert_ok(weft_system_remove(w, "d"));
    assert_order(f, "a b e c");
}

TEST(name_in_another_phase_is_ignored) {
    SYSTEM(w, "draw", WEFT_PHASE_RENDER, system_says, .ctx = SAYS(f, "draw"), .before = {"a"});
    SAYER(f, "a", .before = {"draw"});
    assert_order(f, "a draw");
}

TEST(cycle_is_refused_and_named) {
    SAYER(f, "reload", .after = {"fire"});
    SAYER(f, "fire", PLAIN);
    weft_system_desc aim = {"aim", WEFT_PHASE_UPDATE, count_runs, .before = {"fire"}, .after = {"reload"}};
    assert_refused(f, weft_system_add(w, &aim), WEFT_ERROR_CONFLICT, "weft_system_add", "cycle");
    const char *message = weft_last_error(w)->message;
    assert_true(strstr(message, "aim") && strstr(message, "fire") && strstr(message, "reload"));
    assert_refused(f, weft_system_add(w, &(weft_system_desc){"self", WEFT_PHASE_UPDATE, count_runs, .after = {"self"}}),
                   WEFT_ERROR_CONFLICT, "weft_system_add", "self");
    assert_refused(f,
                   weft_system_add(w, &(weft_system_desc){"fire", WEFT_PHASE_UPDATE, count_runs, .after = {"reload"},
                                                          .replace = true}),
                   WEFT_ERROR_CONFLICT, "weft_system_add", "cycle");
    assert_order(f, "fire reload");
    assert_int_equal(weft_world_stats(w).systems, 2);
}

TEST(unnamed_systems_are_numbered_and_descs_are_copied) {
    char name[] = "early", other[] = "system 2";
    SYSTEM(w, .phase = WEFT_PHASE_UPDATE, .run = system_says, .ctx = SAYS(f, "1"));
    SYSTEM(w, .phase = WEFT_PHASE_UPDATE, .run = system_says, .ctx = SAYS(f, "2"));
    SYSTEM(w, name, WEFT_PHASE_UPDATE, system_says, .ctx = SAYS(f, "early"), .before = {other});
    name[0] = other[0] = '?';
    assert_ok(weft_system_remove(w, "system 1"));
    SYSTEM(w, .phase = WEFT_PHASE_UPDATE, .run = system_says, .ctx = SAYS(f, "3"));
    assert_order(f, "early 2 3");
    assert_ok(weft_system_remove(w, "early"));
}

TEST(given_name_does_not_block_an_unnamed_system) {
    SAYER(f, "system 1", PLAIN);
    SAYER(f, "system 3", PLAIN);
    SYSTEM(w, .phase = WEFT_PHASE_UPDATE, .run = count_runs, .ctx = &f->calls);
    SYSTEM(w, .phase = WEFT_PHASE_UPDATE, .run = count_runs, .ctx = &f->calls);
    assert_order(f, "system 1 system 3");
    assert_int_equal(f->calls, 2);
}

TEST(replacement_keeps_its_place_or_moves_to_its_new_phase) {
    SAYER(f, "a", .replace = true);
    SAYER(f, "b", PLAIN);
    SYSTEM(w, "a", WEFT_PHASE_UPDATE, system_says, .ctx = SAYS(f, "A"), .replace = true);
    assert_order(f, "A b");
    SYSTEM(w, "a", WEFT_PHASE_LAST, system_says, .ctx = SAYS(f, "last"), .replace = true);
    assert_order(f, "b last");
    assert_int_equal(weft_world_stats(w).systems, 2);
}

static void edit_the_pipeline(weft_world *w, UNUSED double dt, void *ctx) {
    static speaker same, later, swapped;
    same = (speaker){ctx, "same"};
    later = (speaker){ctx, "later"};
    swapped = (speaker){ctx, "swapped"};
    assert_ok(weft_system_remove(w, "editor"));
    assert_ok(weft_system_remove(w, "a"));
    assert_ok(weft_system_remove(w, "b"));
    SYSTEM(w, "c", WEFT_PHASE_UPDATE, system_says, .ctx = &swapped, .replace = true);
    SYSTEM(w, "editor", WEFT_PHASE_UPDATE, system_says, .ctx = &same, .before = {"c"});
    SYSTEM(w, "later", WEFT_PHASE_LAST, system_says, .ctx = &later);
    for (int i = 0; i < 40; i++)
        SYSTEM(w, .phase = WEFT_PHASE_UPDATE, .run = count_runs, .ctx = &((fixture *)ctx)->calls);
}

TEST(systems_can_be_added_replaced_and_removed_while_the_pipeline_runs) {
    SAYER(f, "a", PLAIN);
    SYSTEM(w, "editor", WEFT_PHASE_UPDATE, edit_the_pipeline, .ctx = f);
    SAYER(f, "b", PLAIN);
    SAYER(f, "c", PLAIN);
    SAYER(f, "d", PLAIN);
    assert_ok(weft_timing_set_enabled(w, true));
    assert_order(f, "a swapped d later");
    assert_int_equal(f->calls, 0);
    assert_ok(weft_update(w, 0));
    assert_true(strstr(f->notes, "same swapped") && f->calls == 40);
}

static void freeze_rows(weft_span *span, double dt, void *ctx) {
    assert_exactly(dt, 0.001);
    for (uint32_t i = 0; i < span->count; i++) assert_ok(weft_add(span->world, span->entities[i], Frozen));
    note(ctx, "%u", count_with(span->world, Frozen));
}

static void note_frozen(weft_world *w, UNUSED double dt, void *ctx) { note(ctx, "%u", count_with(w, Frozen)); }

TEST(each_system_runs_in_one_scope_and_keeps_its_query) {
    BATCH(w, 2, WEFT_TYPE(Position));
    BATCH(w, 3, WEFT_TYPE(Position), WEFT_TYPE(Enemy));
    weft_query *query = QUERY_OF(w, Position);
    SYSTEM(w, "freeze", WEFT_PHASE_UPDATE, .query = query, .each = freeze_rows, .ctx = f);
    SYSTEM(w, "count", WEFT_PHASE_UPDATE, note_frozen, .ctx = f);
    weft_query_destroy(query);
    assert_ok(weft_update(w, 0.001));
    assert_notes(f, "0 0 5");
    weft_spawn(w, WEFT_DEFAULT(Position), WEFT_DEFAULT(Marked));
    assert_ok(weft_update(w, 0.001));
    assert_notes(f, "5 5 5 6");
    assert_ok(weft_system_remove(w, "freeze"));
}

static void remove_self(weft_span *span, UNUSED double dt, void *ctx) {
    if (!(*(int *)ctx)++) assert_ok(weft_system_remove(span->world, "brief"));
}

TEST(each_system_that_removes_itself_finishes_its_loop) {
    weft_spawn(w, WEFT_DEFAULT(Position));
    weft_spawn(w, WEFT_DEFAULT(Position), WEFT_DEFAULT(Enemy));
    weft_query *query = QUERY_OF(w, Position);
    SYSTEM(w, "brief", WEFT_PHASE_UPDATE, .query = query, .each = remove_self, .ctx = &f->calls);
    weft_query_destroy(query);
    assert_ok(weft_update(w, 0));
    assert_ok(weft_update(w, 0));
    assert_int_equal(f->calls, 2);
}

static void give_one_key(weft_span *span, UNUSED double dt, UNUSED void *ctx) {
    for (uint32_t i = 0; i < span->count; i++) assert_ok(weft_set(span->world, span->entities[i], weft_key, {"one"}));
}

TEST(frame_goes_on_after_an_error_and_returns_it) {
    BATCH(w, 2, WEFT_TYPE(Position));
    SYSTEM(w, .phase = WEFT_PHASE_FIXED_UPDATE, .query = QUERY_OF(w, Position), .each = give_one_key);
    SAYER(f, "later", PLAIN);
    assert_refused(f, weft_update(w, 1.0 / 60), WEFT_ERROR_CONFLICT, "weft_set", "one");
    assert_refused(f, weft_step(w), WEFT_ERROR_CONFLICT, "weft_set", "one");
    assert_order(f, "later later");
}

TEST(bad_system_is_refused_by_name) {
    weft_query *query = QUERY_OF(w, Position);
    const weft_system_desc descs[] = {
        {"odd", .phase = WEFT_PHASE_UPDATE},
        {"odd", WEFT_PHASE_UPDATE, .query = query},
        {"odd", WEFT_PHASE_UPDATE, .each = give_one_key},
        {"odd", WEFT_PHASE_UPDATE, count_runs, query, .each = give_one_key},
        {"odd", WEFT_PHASE_UPDATE, count_runs, .parallel = true},
    };
    for (size_t i = 0; i < COUNT_OF(descs); i++)
        assert_refused(f, weft_system_add(w, &descs[i]), WEFT_ERROR_ARGUMENT, "weft_system_add", "odd");
    assert_refused(f, weft_system_add(w, &(weft_system_desc){"odd", .run = count_runs}), WEFT_ERROR_ARGUMENT,
                   "weft_system_add", "phase");
    SAYER(f, "a", PLAIN);
    assert_refused(f, weft_system_add(w, &(weft_system_desc){"a", WEFT_PHASE_LAST, .run = count_runs}),
                   WEFT_ERROR_CONFLICT, "weft_system_add", "\"a\"");
    assert_refused(f, weft_system_remove(w, "odd"), WEFT_ERROR_MISSING, "weft_system_remove", "odd");
}

static weft_result score_plugin(weft_world *w, void *ctx) { return weft_resource_set(w, Score, {*(int *)ctx}); }
static weft_result failing_plugin(weft_world *w, void *ctx) {
    assert_ok(weft_plugin_add(w, score_plugin, ctx));
    return WEFT_ERROR_IO;
}

TEST(plugin_gets_its_context_may_add_others_and_gives_its_result) {
    assert_int_equal(weft_plugin_add(w, failing_plugin, &(int){4}), WEFT_ERROR_IO);
    assert_int_equal(weft_resource(w, Score)->points, 4);
}

TEST(long_cycle_is_refused_and_the_message_keeps_its_way_out) {
    char names[40][32];
    for (int i = 0; i < 40; i++) (void)snprintf(names[i], sizeof names[i], "a system with a long name %d", i);
    for (int i = 1; i < 40; i++)
        SYSTEM(w, names[i], WEFT_PHASE_UPDATE, count_runs, .after = {"weft.transforms", names[i - 1]});
    assert_refused(
        f, weft_system_add(w, &(weft_system_desc){names[0], WEFT_PHASE_UPDATE, count_runs, .after = {names[39]}}),
        WEFT_ERROR_CONFLICT, "weft_system_add", "drop one");
}

static uint64_t hash_after_a_step(fixture *f, const char *earlier, const char *timed) {
    weft_world *w = fixture_reopen(f, NULL);
    SYSTEM(w, earlier, WEFT_PHASE_RENDER, count_runs, .ctx = &f->calls);
    SYSTEM(w, timed, WEFT_PHASE_FIXED_UPDATE, count_runs, .ctx = &f->calls, .run_if = weft_if_every(1, 0));
    assert_ok(weft_step(w));
    return hash_of(w);
}

TEST(timers_of_an_unnamed_system_go_by_its_place_among_the_unnamed) {
    assert_int_equal(hash_after_a_step(f, "draw", NULL), hash_after_a_step(f, "draw", "system 1"));
    assert_int_equal(hash_after_a_step(f, NULL, NULL), hash_after_a_step(f, "draw", "system 2"));
    assert_int_not_equal(hash_after_a_step(f, NULL, NULL), hash_after_a_step(f, "draw", NULL));
    assert_int_equal(hash_after_a_step(f, NULL, "waves"), hash_after_a_step(f, "draw", "waves"));
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
