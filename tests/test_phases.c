/* Phases: the tree, and running parts of it. */
#include "support/support.h"

static speaker speakers[128];

static void announce(fixture *f, weft_phase phase) {
    speakers[phase] = (speaker){f, weft_phase_name(f->w, phase)};
    SYSTEM(f->w, .phase = phase, .run = system_says, .ctx = &speakers[phase]);
}

#define STEP (1.0 / 60)
#define FIXED "fixed-first fixed-pre-update fixed-update fixed-post-update fixed-last"
#define RENDER "render-first pre-render render post-render render-last"

static void announce_all(fixture *f) {
    for (weft_phase phase = WEFT_PHASE_POST_SHUTDOWN; phase > 0; phase--) announce(f, phase);
}

TEST(each_entry_point_runs_its_phases_in_order) {
    announce_all(f);
    assert_ok(weft_startup(w));
    assert_notes(f, "pre-startup startup post-startup");
    assert_ok(weft_update(w, 2 * STEP));
    assert_notes(f, "first pre-update " FIXED " " FIXED " update post-update " RENDER " last");
    assert_ok(weft_update_frame(w, 2 * STEP));
    assert_notes(f, "first pre-update update post-update " RENDER " last");
    assert_ok(weft_step(w));
    assert_notes(f, FIXED);
    assert_ok(weft_shutdown(w));
    assert_notes(f, "pre-shutdown shutdown post-shutdown");
}

TEST(phase_or_group_runs_alone) {
    announce_all(f);
    assert_ok(weft_phase_run(w, WEFT_PHASE_RENDER_GROUP, 0));
    assert_ok(weft_phase_run(w, WEFT_PHASE_FIXED_UPDATE, 0));
    assert_notes(f, RENDER " fixed-update");
    assert_ok(weft_phase_run(w, WEFT_PHASE_FIXED_GROUP, 2.5 * STEP));
    assert_notes(f, FIXED " " FIXED);
    assert_int_equal(weft_world_time(w).step, 2);
    assert_int_equal(weft_world_time(w).frame, 0);
}

TEST(disabled_group_silences_all_under_it_and_keeps_their_switches) {
    announce_all(f);
    assert_ok(weft_phase_set_enabled(w, WEFT_PHASE_PRE_RENDER, false));
    assert_ok(weft_phase_set_enabled(w, WEFT_PHASE_MAIN_GROUP, false));
    assert_false(weft_phase_is_enabled(w, WEFT_PHASE_RENDER));
    assert_true(weft_phase_is_enabled(w, WEFT_PHASE_STARTUP));
    assert_ok(weft_update(w, STEP));
    assert_ok(weft_phase_run(w, WEFT_PHASE_RENDER, 0));
    assert_notes(f, "");
    assert_ok(weft_phase_set_enabled(w, WEFT_PHASE_MAIN_GROUP, true));
    assert_ok(weft_phase_run(w, WEFT_PHASE_RENDER_GROUP, 0));
    assert_notes(f, "render-first render post-render render-last");
}

TEST(no_fixed_time_passes_while_the_fixed_group_is_off) {
    assert_ok(weft_phase_set_enabled(w, WEFT_PHASE_FIXED_GROUP, false));
    assert_ok(weft_update(w, 5 * STEP));
    assert_ok(weft_step(w));
    assert_ok(weft_phase_set_enabled(w, WEFT_PHASE_FIXED_GROUP, true));
    assert_ok(weft_update(w, STEP));
    assert_int_equal(weft_world_time(w).step, 1);
}

static weft_phase add_phase(fixture *f, weft_phase_desc desc) {
    weft_phase phase = weft_phase_register(f->w, &desc);
    assert_in_range(phase, WEFT_PHASE_SHUTDOWN_GROUP + 1, COUNT_OF(speakers) - 1);
    announce(f, phase);
    return phase;
}

TEST(registered_phase_runs_at_its_place) {
    char name[] = "head";
    announce(f, WEFT_PHASE_UPDATE);
    announce(f, WEFT_PHASE_FIRST);
    add_phase(f, (weft_phase_desc){name, .before = WEFT_PHASE_FIRST});
    name[0] = '?';
    weft_phase ai = add_phase(f, (weft_phase_desc){"ai", .parent = WEFT_PHASE_UPDATE});
    add_phase(f, (weft_phase_desc){"plan", .parent = ai});
    add_phase(f, (weft_phase_desc){"late", .after = WEFT_PHASE_UPDATE});
    add_phase(f, (weft_phase_desc){"early", .before = WEFT_PHASE_UPDATE});
    add_phase(f, (weft_phase_desc){"tail", .parent = WEFT_PHASE_MAIN_GROUP});
    add_phase(f, (weft_phase_desc){"physics", .after = WEFT_PHASE_FIXED_UPDATE});
    weft_phase loose = add_phase(f, (weft_phase_desc){.name = "loose"});
    assert_ok(weft_update(w, 2 * STEP));
    assert_notes(f, "head first physics physics early update ai plan late tail");
    assert_ok(weft_phase_run(w, loose, 0));
    assert_notes(f, "loose");
}

TEST(bad_phase_is_refused) {
    const char *call = "weft_phase_register";
    assert_nothing(f, weft_phase_register(w, &(weft_phase_desc){.name = "update"}), WEFT_ERROR_CONFLICT, call,
                   "update");
    assert_nothing(f, weft_phase_register(w, &(weft_phase_desc){.name = NULL}), WEFT_ERROR_ARGUMENT, call, "name");
    assert_nothing(f, weft_phase_register(w, &(weft_phase_desc){"ai", .parent = 99}), WEFT_ERROR_ARGUMENT, call, "99");
    assert_nothing(f, weft_phase_register(w, &(weft_phase_desc){"ai", WEFT_PHASE_UPDATE, .after = WEFT_PHASE_LAST}),
                   WEFT_ERROR_ARGUMENT, call, "ai");
    assert_nothing(f, weft_phase_register(w, &(weft_phase_desc){"ai", .after = WEFT_PHASE_MAIN_GROUP}),
                   WEFT_ERROR_ARGUMENT, call, "never run");
    const weft_phase unknown[] = {0, WEFT_PHASE_SHUTDOWN_GROUP + 1, 1000, UINT32_MAX};
    for (size_t i = 0; i < COUNT_OF(unknown); i++) {
        assert_true(!weft_phase_name(w, unknown[i]) && !weft_phase_is_enabled(w, unknown[i]));
        assert_refused(f, weft_phase_run(w, unknown[i], 0), WEFT_ERROR_ARGUMENT, "weft_phase_run", "phase");
        assert_refused(f, weft_phase_set_enabled(w, unknown[i], true), WEFT_ERROR_ARGUMENT, "weft_phase_set_enabled",
                       "phase");
    }
}

static void run_other_phases(weft_world *w, double dt, void *ctx) {
    fixture *f = ctx;
    assert_ok(weft_phase_run(w, WEFT_PHASE_RENDER, dt));
    assert_ok(weft_phase_set_enabled(w, WEFT_PHASE_RENDER, false));
    assert_refused(f, weft_phase_run(w, WEFT_PHASE_UPDATE, dt), WEFT_ERROR_STATE, "weft_phase_run", "update");
    assert_refused(f, weft_phase_run(w, WEFT_PHASE_MAIN_GROUP, dt), WEFT_ERROR_STATE, "weft_phase_run", "");
    assert_refused(f, weft_update(w, dt), WEFT_ERROR_STATE, "weft_update", "");
    assert_refused(f, weft_update_frame(w, dt), WEFT_ERROR_STATE, "weft_update_frame", "");
    assert_nothing(f, weft_phase_register(w, &(weft_phase_desc){.name = "ai"}), WEFT_ERROR_STATE, "weft_phase_register",
                   "");
}

TEST(system_may_run_or_disable_another_phase_but_not_its_own) {
    announce(f, WEFT_PHASE_RENDER);
    announce(f, WEFT_PHASE_POST_UPDATE);
    SYSTEM(w, .phase = WEFT_PHASE_UPDATE, .run = run_other_phases, .ctx = f);
    assert_ok(weft_update(w, 0));
    assert_notes(f, "render post-update");
    assert_ok(weft_phase_set_enabled(w, WEFT_PHASE_RENDER, true));
    assert_ok(weft_phase_set_enabled(w, WEFT_PHASE_UPDATE, false));
    assert_ok(weft_phase_run(w, WEFT_PHASE_UPDATE, 0));
}

static void step_again(weft_world *w, UNUSED double dt, void *ctx) {
    assert_refused((fixture *)ctx, weft_step(w), WEFT_ERROR_STATE, "weft_step", "");
    assert_refused((fixture *)ctx, weft_update(w, 0), WEFT_ERROR_STATE, "weft_update", "");
}

TEST(steps_never_nest) {
    SYSTEM(w, .phase = WEFT_PHASE_FIXED_UPDATE, .run = step_again, .ctx = f);
    assert_ok(weft_step(w));
    assert_int_equal(weft_world_time(w).step, 1);
}

static void render_before_stepping(weft_world *w, double dt, void *ctx) {
    note(ctx, "frame");
    assert_ok(weft_phase_run(w, WEFT_PHASE_RENDER, dt));
    assert_ok(weft_phase_run(w, WEFT_PHASE_FIXED_GROUP, dt));
}

TEST(frame_hook_replaces_the_order) {
    w = fixture_reopen(f, &(weft_world_desc){.frame = render_before_stepping, .ctx = f});
    announce_all(f);
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Position));
    assert_ok(weft_update(w, STEP));
    assert_notes(f, "frame render " FIXED);
    assert_ok(weft_update_frame(w, STEP));
    assert_notes(f, "frame render");
    assert_int_equal(weft_world_time(w).frame, 2);
    assert_false(weft_is_any_dirty(weft_archetype_of(w, e)));
}

static void stop_time(weft_world *w, UNUSED double dt, UNUSED void *ctx) {
    assert_ok(weft_phase_set_enabled(w, WEFT_PHASE_FIXED_GROUP, false));
}

TEST(group_switched_off_from_inside_runs_no_further) {
    announce(f, WEFT_PHASE_FIXED_LAST);
    SYSTEM(w, .phase = WEFT_PHASE_FIXED_UPDATE, .run = stop_time);
    assert_ok(weft_update(w, 3 * STEP));
    assert_int_equal(weft_world_time(w).step, 1);
    assert_notes(f, "");
}

TEST(loop_may_run_a_phase_but_no_fixed_step) {
    announce(f, WEFT_PHASE_RENDER);
    weft_spawn(w, WEFT_DEFAULT(Position));
    WEFT_EACH(span, QUERY_OF(w, Position)) {
        assert_ok(weft_phase_run(w, WEFT_PHASE_RENDER, 0));
        assert_refused(f, weft_phase_run(w, WEFT_PHASE_FIXED_GROUP, 1), WEFT_ERROR_STATE, "weft_phase_run", "scope");
    }
    assert_notes(f, "render");
}

TEST(phases_that_share_a_parent_or_a_neighbour_keep_their_order) {
    weft_phase a = add_phase(f, (weft_phase_desc){"a", .parent = WEFT_PHASE_FIXED_UPDATE});
    weft_phase b = add_phase(f, (weft_phase_desc){"b", .after = a});
    add_phase(f, (weft_phase_desc){"c", .before = a});
    add_phase(f, (weft_phase_desc){"d", .before = b});
    add_phase(f, (weft_phase_desc){"e", .parent = WEFT_PHASE_FIXED_UPDATE});
    add_phase(f, (weft_phase_desc){"f", .after = b});
    add_phase(f, (weft_phase_desc){"g", .parent = WEFT_PHASE_FIXED_GROUP});
    add_phase(f, (weft_phase_desc){"h", .parent = WEFT_PHASE_FIXED_GROUP});
    assert_ok(weft_step(w));
    assert_notes(f, "c a d b f e g h");
    assert_nothing(f, weft_phase_register(w, &(weft_phase_desc){.name = "d"}), WEFT_ERROR_CONFLICT,
                   "weft_phase_register", "\"d\"");
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
