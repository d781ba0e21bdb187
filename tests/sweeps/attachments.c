/* Running out of memory with attachments and their users, throws and exact fields. */
#include "scenes.h"

static int attachments; /* that have yet to be dropped */

static void count_drop(UNUSED void *attachment) { attachments--; }

static int *attach(weft_world *w, const char *name) {
    int *made = weft_attachment_create(w, &(weft_attachment_desc){name, sizeof *made, .drop = count_drop});
    attachments += made != NULL;
    return made;
}

/* Makes a call in which `given` is a new attachment. If the call fails, it must not have kept that. */
#define GIVING(name, promise, ...)                                             \
    static weft_result give_##name(weft_world *w, UNUSED stage *s) {           \
        int before = attachments, *given = attach(w, NULL);                    \
        if (!given) return weft_last_error(w)->code;                           \
        weft_result result = (__VA_ARGS__);                                    \
        weft_attachment_release(given);                                        \
        if (result && promise == WHOLE) assert_int_equal(attachments, before); \
        return result;                                                         \
    }                                                                          \
    ACT(name, promise, give_##name(w, s))

static bool count_test(weft_world *w, double dt, void *ctx) { return count_runs(w, dt, ctx), true; }

static weft_result observe(weft_world *w, weft_entity address, int *ctx) {
    return weft_observe(w, &(weft_observer_desc){address, WEFT_TYPE(Ping), count_events, ctx, "o", .replace = true});
}

ACT(make_named, WHOLE, GIVES(attach(w, "state")));
GIVING(add_system, WHOLE,
       weft_system_add(w,
                       &(weft_system_desc){"s", WEFT_PHASE_UPDATE, count_runs, .ctx = given, .replace = true,
                                           .run_if = weft_if_or(weft_if_state("menu"), weft_if(count_test, given))}));
GIVING(observe_world, WHOLE, observe(w, WEFT_WORLD, given));
GIVING(observe_entity, WHOLE, observe(w, s->e[LONER], given));
GIVING(make_query, WHOLE,
       GIVES(weft_query_create(w, &(weft_query_desc){"q", .include = {WEFT_TYPE(Position)}, .on_added = count_rows,
                                                     .ctx = given})));
GIVING(make_state, IN_PART, GIVES(weft_state_create(w, &(weft_state_desc){"menu", .ctx = given, .replace = true})));
GIVING(register_exact, WHOLE,
       weft_register_component(w, Hit, .ctx = given, .unsaved_because = "it is a test; leave it",
                               .exact_field_count = 1,
                               .exact_fields = &(weft_field_info){"damage", "harm", WEFT_SCALAR_INT32, 1, 0, 4}));
ACT(make_checkpoint, WHOLE, GIVES(s->checkpoint = weft_checkpoint_create(w)));
ACT(save_checkpoint, WHOLE, weft_checkpoint_save(s->checkpoint));
ACT(roll_back, OR_FAILED, weft_rollback(s->checkpoint));
ACT(use_them, IN_PART,
    weft_signal(w, WEFT_WORLD, Ping) || weft_signal(w, s->e[LONER], Ping) ? WEFT_ERROR_STATE : weft_update(w, 0));

TEST(users_of_attachments) {
    SWEEP_AFTER(1, &population, &make_named, &make_state, &make_state, &add_system, &add_system, &observe_world,
                &observe_world, &observe_entity, &make_query, &register_exact, &register_exact, &make_checkpoint,
                &save_checkpoint, &observe_entity, &roll_back, &use_them);
    assert_int_equal(attachments, 0);
}

static void spawn_filled(weft_world *w, int *ctx) {
    weft_batch_spawn(w,
                     &(weft_batch_desc){.count = 3, .types = {WEFT_TYPE(Tracked)}, .fill = {count_rows, .ctx = ctx}});
}

static weft_result stage_fills(weft_world *w, stage *s, int *ctx) {
    weft_defer(w);
    spawn_filled(w, ctx);
    weft_batch_spawn_at(w, &(weft_entity){4000}, &(weft_batch_desc){.count = 1, .fill = {count_rows, .ctx = ctx}});
    weft_batch_fill(s->query, Health, {count_rows, ctx, 0});
    return weft_commit(w);
}

static void fill_and_throw(weft_span *span, void *ctx) {
    spawn_filled(span->world, ctx);
    weft_emit(span->world, span->entities[0], Tracked, {1, NULL});
    int *thrown = attach(span->world, NULL);
    if (thrown) weft_throw(span->world, "job: thrown", thrown);
}

/* The throws are what is meant to happen, so only the other errors are passed on. */
static void pass_on_others(const weft_error *error, void *log) {
    if (error->code != WEFT_ERROR_STATE) error_log_handler(log).report(error, log);
}

static weft_result throw_in_jobs(weft_world *w, stage *s, int *ctx) {
    weft_catch caught = {0};
    weft_error_handler_set(w, &(weft_error_handler){pass_on_others, &s->f.log});
    weft_catch_begin(w, &caught);
    weft_query_parallel(s->query, fill_and_throw, ctx);
    weft_result result = weft_catch_end(&caught);
    assert_true(result == WEFT_ERROR_STATE ? caught.thrown != NULL : result == WEFT_ERROR_MEMORY);
    weft_attachment_release(caught.thrown);
    return result == WEFT_ERROR_MEMORY ? weft_world_report(w, result, WEFT_NONE, caught.error.message) : WEFT_OK;
}

/* Whatever fails, no attachment outlasts these. */
static weft_result leave_none(weft_world *w, stage *s, weft_result (*play)(weft_world *w, stage *s, int *ctx)) {
    int *given = attach(w, NULL);
    weft_result result = given ? play(w, s, given) : WEFT_ERROR_MEMORY;
    weft_attachment_release(given);
    assert_int_equal(attachments, 0);
    return result;
}

ACT(positions, WHOLE, GIVES(s->query = weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Position)}})));
ACT(staged_fills, IN_PART, leave_none(w, s, stage_fills));
ACT(throwing_jobs, IN_PART, leave_none(w, s, throw_in_jobs));

TEST(fills_and_throws) { SWEEP_AFTER(2, &population, &positions, &throwing_jobs, &staged_fills); }
