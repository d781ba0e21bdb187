/* What keeps an attachment that it is given as its `ctx`, and when it lets go. */
#include "support/attachments.h"

static speaker *given;
static jmp_buf escape;

/* Makes a call in which `given` is a new attachment, and leaves that to whatever the call made. */
#define GIVING(word, ...) (given = attach_speaker(w, f, word), __VA_ARGS__, weft_attachment_release(given))

/* ---- Systems ---- */

static bool test_says(weft_world *w, double dt, void *ctx) { return system_says(w, dt, ctx), true; }

static void remove_self(weft_world *w, double dt, void *ctx) {
    assert_ok(weft_system_remove(w, "s"));
    system_says(w, dt, ctx);
}

static void replace_self(weft_world *w, double dt, void *ctx) {
    fixture *f = ((speaker *)ctx)->f;
    GIVING("new", SYSTEM(w, "s", WEFT_PHASE_UPDATE, system_says, .ctx = given, .replace = true));
    system_says(w, dt, ctx);
}

TEST(system_keeps_its_ctx_until_it_is_replaced_or_removed) {
    GIVING("a", SYSTEM(w, "s", WEFT_PHASE_UPDATE, system_says, .ctx = given));
    SYSTEM(w, "s", WEFT_PHASE_UPDATE, system_says, .ctx = given, .replace = true);
    assert_ok(weft_update(w, 0));
    assert_notes(f, "a");
    GIVING("b", SYSTEM(w, "s", WEFT_PHASE_UPDATE, system_says, .ctx = given, .replace = true));
    assert_notes(f, "~a");
    assert_ok(weft_system_remove(w, "s"));
    assert_notes(f, "~b");
}

TEST(system_that_ends_itself_keeps_its_ctx_until_the_update_ends) {
    GIVING("a", SYSTEM(w, "s", WEFT_PHASE_UPDATE, remove_self, .ctx = given));
    assert_ok(weft_update(w, 0));
    assert_notes(f, "a ~a");
    GIVING("b", SYSTEM(w, "s", WEFT_PHASE_UPDATE, replace_self, .ctx = given));
    assert_ok(weft_update(w, 0));
    assert_ok(weft_update(w, 0));
    assert_notes(f, "b ~b new");
}

TEST(each_clause_of_a_condition_is_a_user) {
    speaker *a = attach_speaker(w, f, "a"), *b = attach_speaker(w, f, "b");
    weft_condition condition = weft_if_and(weft_if(test_says, a), weft_if(test_says, SAYS(f, "plain")));
    condition = weft_if_and(weft_if_and(condition, weft_if(test_says, b)), weft_if(test_says, a));
    SYSTEM(w, "s", WEFT_PHASE_UPDATE, count_runs, .ctx = &f->calls, .run_if = condition);
    weft_attachment_release(a);
    weft_attachment_release(b);
    assert_ok(weft_update(w, 0));
    assert_notes(f, "a plain b a");
    assert_ok(weft_system_remove(w, "s"));
    assert_notes(f, "~b ~a");
}

TEST(refused_system_keeps_nothing_and_the_old_one_keeps_its_own) {
    SYSTEM(w, "first", WEFT_PHASE_UPDATE, count_runs, .ctx = &f->calls, .before = {"s"});
    GIVING("old", SYSTEM(w, "s", WEFT_PHASE_UPDATE, system_says, .ctx = given));
    GIVING("new", weft_system_add(w, &(weft_system_desc){"s", WEFT_PHASE_UPDATE, system_says, .before = {"first"},
                                                         .ctx = given, weft_if(test_says, given), .replace = true}));
    assert_error(f, WEFT_ERROR_CONFLICT, "weft_system_add", "cycle");
    assert_ok(weft_update(w, 0));
    assert_notes(f, "~new old");
}

/* ---- Observers ---- */

TEST(observer_lets_go_in_each_way_that_it_can_end) {
    weft_entity e = weft_spawn_empty(w), other = weft_spawn_empty(w);
    GIVING("stopped", OBSERVE(w, WEFT_WORLD, Ping, observer_says, given, "o"));
    GIVING("cleared", OBSERVE(w, WEFT_WORLD, Hit, observer_says, given));
    GIVING("once", OBSERVE(w, WEFT_WORLD, Ping, observer_says, given, .once = true));
    GIVING("despawned", OBSERVE(w, e, weft_on_despawn, observer_says, given));
    GIVING("emptied", OBSERVE(w, other, Ping, observer_says, given));
    assert_ok(weft_signal(w, WEFT_WORLD, Ping));
    assert_notes(f, "stopped once ~once");
    assert_ok(weft_stop_observing(w, &(weft_observer_desc){.event = WEFT_TYPE(Ping), .name = "o"}));
    assert_notes(f, "~stopped");
    assert_ok(weft_clear_observers(w, WEFT_WORLD));
    assert_notes(f, "~cleared");
    assert_ok(weft_despawn(w, e));
    assert_notes(f, "despawned ~despawned");
    assert_ok(weft_clear_entities(w));
    assert_notes(f, "~emptied");
}

static void stop_self(weft_world *w, weft_entity address, const void *event, void *ctx) {
    assert_ok(weft_clear_observers(w, address));
    observer_says(w, address, event, ctx);
}

static void replace_self_twice(weft_world *w, weft_entity address, const void *event, void *ctx) {
    fixture *f = ((speaker *)ctx)->f;
    GIVING("b", OBSERVE(w, address, Ping, observer_says, given, "o", .replace = true));
    GIVING("c", OBSERVE(w, address, Ping, observer_says, given, "o", .replace = true));
    observer_says(w, address, event, ctx);
}

TEST(observer_that_ends_itself_keeps_its_ctx_until_the_emit_ends) {
    GIVING("a", OBSERVE(w, WEFT_WORLD, Ping, stop_self, given));
    assert_ok(weft_signal(w, WEFT_WORLD, Ping));
    assert_notes(f, "a ~a");
    GIVING("a", OBSERVE(w, WEFT_WORLD, Ping, replace_self_twice, given, "o"));
    assert_ok(weft_signal(w, WEFT_WORLD, Ping));
    assert_ok(weft_signal(w, WEFT_WORLD, Ping));
    assert_notes(f, "a ~b ~a c");
}

TEST(replacing_one_of_many_observers_keeps_the_rest) {
    for (int i = 0; i < 40; i++) OBSERVE(w, WEFT_WORLD, Ping, count_events, &f->calls);
    GIVING("a", OBSERVE(w, WEFT_WORLD, Ping, observer_says, given, "o"));
    OBSERVE(w, WEFT_WORLD, Ping, observer_says, given, "o", .replace = true);
    assert_notes(f, "");
    OBSERVE(w, WEFT_WORLD, Ping, observer_says, SAYS(f, "plain"), "o", .replace = true);
    assert_ok(weft_signal(w, WEFT_WORLD, Ping));
    assert_notes(f, "~a plain");
    assert_int_equal(f->calls, 40);
}

TEST(refused_observer_keeps_nothing) {
    OBSERVE(w, WEFT_WORLD, Ping, count_events, &f->calls, "o");
    GIVING("a", weft_observe(w, &(weft_observer_desc){WEFT_WORLD, WEFT_TYPE(Ping), observer_says, given, .name = "o"}));
    assert_error(f, WEFT_ERROR_CONFLICT, "weft_observe", "\"o\"");
    assert_notes(f, "~a");
}

TEST(checkpoint_keeps_an_entitys_observer_until_it_is_saved_over_or_destroyed) {
    weft_entity e = weft_spawn_empty(w);
    GIVING("a", OBSERVE(w, e, Ping, observer_says, given));
    weft_checkpoint *first = saved_now(w), *second = saved_now(w);
    assert_ok(weft_checkpoint_save(first));
    assert_ok(weft_clear_observers(w, e));
    GIVING("b", OBSERVE(w, e, Ping, observer_says, given));
    for (int i = 0; i < 2; i++) assert_ok(weft_rollback(first));
    assert_ok(weft_signal(w, e, Ping));
    assert_notes(f, "~b a");

    assert_ok(weft_despawn(w, e));
    assert_ok(weft_checkpoint_save(first));
    assert_notes(f, "");
    weft_checkpoint_destroy(second);
    assert_notes(f, "~a");
}

TEST(checkpoint_that_a_failed_copy_empties_keeps_nothing) {
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Tracked));
    GIVING("a", OBSERVE(w, e, Ping, observer_says, given));
    f->ledger.fail_copy_at = f->ledger.copies + 1;
    assert_refused(f, weft_checkpoint_save(weft_checkpoint_create(w)), WEFT_ERROR_MEMORY, "weft_checkpoint_save", "");
    assert_ok(weft_despawn(w, e));
    assert_notes(f, "~a");
}

/* ---- Queries, states and types ---- */

static void destroy_own_query(weft_span *span, void *ctx) {
    weft_query_destroy(((speaker *)ctx)->f->query);
    span_says(span, ctx);
}

TEST(query_keeps_its_ctx_through_its_own_callback_and_for_its_tracker) {
    GIVING("a", f->query = QUERY(w, .include = {WEFT_TYPE(Health)}, .on_added = destroy_own_query, .ctx = given));
    weft_spawn(w, WEFT_DEFAULT(Health));
    assert_notes(f, "a ~a");

    GIVING("b", f->query = QUERY(w, .include = {WEFT_TYPE(Health)}, .ctx = given));
    weft_tracker *tracker = weft_tracker_create(f->query, Health);
    weft_query_destroy(f->query);
    assert_notes(f, "");
    weft_tracker_destroy(tracker);
    assert_notes(f, "~b");
}

TEST(temporary_or_refused_query_lets_go) {
    GIVING("a", f->query = QUERY(w, .include = {WEFT_TYPE(Health)}, .ctx = given, .temp = true));
    assert_notes(f, "");
    weft_query_destroy(f->query);
    GIVING("b", weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Unregistered)}, .ctx = given}));
    assert_error(f, WEFT_ERROR_MISSING, "weft_query_create", "Unregistered");
    assert_notes(f, "~a ~b");
}

static void state_says(weft_world *w, UNUSED const char *state, void *ctx) { system_says(w, 0, ctx); }

static void replace_own_state(weft_world *w, const char *state, void *ctx) {
    fixture *f = ((speaker *)ctx)->f;
    GIVING("new", weft_state_create(w, &(weft_state_desc){state, .exited = state_says, .ctx = given, .replace = true}));
    state_says(w, state, ctx);
    if (f->calls) longjmp(escape, 1);
}

TEST(state_keeps_its_ctx_until_it_is_replaced_and_its_transition_has_ended) {
    GIVING("old", weft_state_create(w, &(weft_state_desc){"menu", .entered = replace_own_state, .ctx = given}));
    assert_ok(weft_state_push(w, "menu"));
    assert_ok(weft_state_pop(w));
    assert_notes(f, "old ~old new");
    weft_state_create(w, &(weft_state_desc){"menu", .replace = true});
    assert_notes(f, "~new");
}

static bool copy_says(void *to, const void *from, void *ctx) {
    system_says(NULL, 0, ctx);
    return memcpy(to, from, sizeof(Hit)) != NULL;
}

static void drop_says(UNUSED void *value, void *ctx) { note(((speaker *)ctx)->f, "-%s", ((speaker *)ctx)->word); }

TEST(type_keeps_its_ctx_until_it_is_registered_again_and_past_its_last_value) {
    GIVING("a", weft_register_component(w, Hit, .copy = copy_says, .drop = drop_says, .ctx = given));
    GIVING("b", weft_register_component(w, Hit, .copy = copy_says, .drop = drop_says, .ctx = given));
    assert_notes(f, "a b -b ~a");
    GIVING("c", weft_register_component(w, Hit, .copy = copy_says, .drop = drop_says, .ctx = given, .sparse = true));
    assert_error(f, WEFT_ERROR_CONFLICT, "weft_register", "Hit");
    assert_notes(f, "~c");
    weft_spawn(w, WEFT_DEFAULT(Hit));
    fixture_close(f);
    assert_notes(f, "b -b -b ~b");
}

/* ---- Fills ---- */

static void spawn_filled(weft_world *w, fixture *f) {
    GIVING("a", weft_batch_spawn(w, &(weft_batch_desc){.count = 2, .fill = {span_says, .ctx = given}}));
    GIVING("b", weft_batch_spawn_at(w, &(weft_entity){77},
                                    &(weft_batch_desc){.count = 1, .fill = {span_says, .ctx = given}}));
}

PATH_TEST(fill_keeps_its_ctx_until_it_has_run) {
    assert_ok(on_path(f, spawn_filled));
    assert_notes(f, "a ~a b ~b");
}

TEST(fill_that_never_runs_lets_go) {
    weft_entity taken = weft_spawn(w, WEFT_DEFAULT(Health));
    weft_query *none = QUERY_OF(w, Frozen);
    weft_defer(w);
    GIVING("empty", weft_batch_spawn(w, &(weft_batch_desc){.fill = {span_says, .ctx = given}}));
    GIVING("taken", weft_batch_spawn_at(w, &taken, &(weft_batch_desc){.count = 1, .fill = {span_says, .ctx = given}}));
    assert_error(f, WEFT_ERROR_CONFLICT, "weft_batch_spawn_at", "");
    GIVING("unmatched", weft_batch_fill(none, Health, {span_says, given, 0}));
    assert_notes(f, "~empty ~taken");
    assert_ok(weft_commit(w));
    assert_notes(f, "~unmatched");

    weft_defer(w);
    spawn_filled(w, f);
    assert_ok(weft_clear_entities(w));
    assert_notes(f, "~a ~b");
}

TEST(staged_fill_copies_an_attachment_whose_size_is_given) {
    weft_spawn(w, WEFT_DEFAULT(Health));
    weft_defer(w);
    GIVING("a", weft_batch_fill(QUERY_OF(w, Health), Frozen, {span_says, given, sizeof *given}));
    assert_ok(weft_commit(w));
    assert_notes(f, "~a a");
}

/* ---- Calls that never return ---- */

static void leave_fill(UNUSED weft_span *span, UNUSED void *ctx) { longjmp(escape, 1); }

static void end_and_leave(weft_world *w, UNUSED weft_entity address, UNUSED const void *event, UNUSED void *ctx) {
    assert_ok(weft_clear_observers(w, WEFT_WORLD));
    weft_system_remove(w, "s");
    longjmp(escape, 1);
}

static void signal_ping(weft_world *w, UNUSED double dt, UNUSED void *ctx) { weft_signal(w, WEFT_WORLD, Ping); }

TEST(recover_lets_go_for_an_observer_and_a_system_that_had_ended) {
    GIVING("observer", OBSERVE(w, WEFT_WORLD, Ping, end_and_leave, given));
    GIVING("system", SYSTEM(w, "s", WEFT_PHASE_UPDATE, signal_ping, .ctx = given));
    if (!setjmp(escape)) weft_update(w, 0);
    assert_notes(f, "");
    assert_ok(weft_world_recover(w));
    assert_notes(f, "~observer ~system");
}

TEST(recover_lets_go_for_a_transition_that_was_left) {
    GIVING("old", weft_state_create(w, &(weft_state_desc){"menu", .entered = replace_own_state, .ctx = given}));
    f->calls = 1;
    if (!setjmp(escape)) weft_state_push(w, "menu");
    assert_ok(weft_world_recover(w));
    assert_notes(f, "old ~old");
}

TEST(recover_lets_go_for_the_fill_that_was_left_and_those_after_it) {
    weft_defer(w);
    GIVING("left", weft_batch_spawn(w, &(weft_batch_desc){.count = 1, .fill = {leave_fill, .ctx = given}}));
    spawn_filled(w, f);
    if (!setjmp(escape)) weft_commit(w);
    assert_int_equal(weft_world_recover(w), WEFT_ERROR_STATE);
    assert_notes(f, "~left ~a ~b");
}

static void signal_and_spawn(weft_world *w, fixture *f) {
    weft_signal(w, WEFT_WORLD, Ping);
    spawn_filled(w, f);
}

static void leave_observer(UNUSED weft_world *w, UNUSED weft_entity at, UNUSED const void *event, UNUSED void *ctx) {
    longjmp(escape, 1);
}

TEST(recover_lets_go_for_the_fills_that_a_merge_did_not_reach) {
    OBSERVE(w, WEFT_WORLD, Ping, leave_observer);
    if (!setjmp(escape)) in_job(f, signal_and_spawn);
    assert_ok(weft_world_recover(w));
    assert_notes(f, "~b ~a");
}

/* ---- Any other ctx ---- */

TEST(ctx_that_points_into_an_attachment_is_no_user) {
    speaker *a = attach_speaker(w, f, "a");
    OBSERVE(w, WEFT_WORLD, Ping, count_events, &a->word);
    weft_attachment_release(a);
    assert_notes(f, "~a");
    assert_ok(weft_clear_observers(w, WEFT_WORLD));
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
