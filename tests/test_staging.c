/* Scopes: what is staged, and how the drain applies it. */
#include "support/support.h"

TEST(reads_see_nothing_that_is_staged) {
    weft_entity e = weft_spawn(w, WEFT_VALUE(Health, {1}), WEFT_DEFAULT(Frozen)), doomed = weft_spawn_empty(w);
    weft_defer(w);
    weft_entity staged = weft_spawn(w, WEFT_VALUE(Health, {5}));
    assert_ok(weft_set(w, e, Health, {2}));
    assert_ok(weft_add(w, e, Enemy));
    assert_ok(weft_remove(w, e, Frozen));
    assert_ok(weft_despawn(w, doomed));
    assert_int_equal(FIELD(w, e, Health, points), 1);
    assert_true(weft_has(w, e, Frozen) && !weft_has(w, e, Enemy));
    assert_true(weft_is_alive(w, doomed) && weft_is_despawning(w, doomed) && !weft_is_despawning(w, e));
    assert_false(weft_is_alive(w, staged) || weft_has(w, staged, Health) || weft_archetype_of(w, staged));
    assert_int_equal(weft_world_stats(w).entities, 2);
    assert_ok(weft_commit(w));
    assert_int_equal(FIELD(w, e, Health, points), 2);
    assert_true(weft_has(w, e, Enemy) && !weft_has(w, e, Frozen) && weft_has(w, staged, Health));
    assert_false(weft_is_alive(w, doomed) || weft_is_despawning(w, doomed));
}

TEST(defers_nest_and_a_spare_commit_is_harmless) {
    assert_ok(weft_commit(w));
    weft_defer(w);
    weft_defer(w);
    weft_entity e = weft_spawn_empty(w);
    assert_ok(weft_commit(w));
    assert_true(weft_is_staging(w) && !weft_is_alive(w, e));
    assert_ok(weft_commit(w));
    assert_ok(weft_commit(w));
    assert_true(!weft_is_staging(w) && weft_is_alive(w, e));
}

static void remove_then_add(weft_world *w, fixture *f) {
    assert_ok(weft_remove(w, f->a, Health));
    assert_ok(weft_add(w, f->a, Health));
    assert_ok(weft_add(w, f->b, Velocity));
    assert_ok(weft_remove(w, f->b, Health));
    assert_ok(weft_set(w, f->c, Health, {2}));
    assert_ok(weft_add(w, f->c, Health));
    assert_ok(weft_add(w, f->c, Frozen));
    assert_ok(weft_remove(w, f->c, Frozen));
}

PATH_TEST(calls_act_as_if_made_one_by_one) {
    f->a = weft_spawn(w, WEFT_VALUE(Health, {1}));
    f->b = weft_spawn(w, WEFT_VALUE(Health, {1}));
    f->c = weft_spawn_empty(w);
    assert_ok(on_path(f, remove_then_add));
    assert_int_equal(FIELD(w, f->a, Health, points), FULL_HEALTH);
    assert_true(weft_has(w, f->b, Velocity) && !weft_has(w, f->b, Health) && !weft_has(w, f->c, Frozen));
    assert_int_equal(FIELD(w, f->c, Health, points), 2);
}

static void churn(weft_world *w) {
    weft_random random;
    weft_random_seed(&random, 3);
    for (int32_t i = 0; i < 3000; i++) {
        weft_entity e = 1 + weft_random_below(&random, 40), other = 1 + weft_random_below(&random, 40);
        switch (weft_random_below(&random, 8)) {
        case 0: weft_set(w, e, Tracked, {.value = i}); break;
        case 1: weft_remove(w, e, Tracked); break;
        case 2: weft_set(w, e, Wide, {{(float)i}}); break;
        case 3: weft_remove(w, e, Wide); break;
        case 4: weft_set(w, e, Follows, {other, 0}); break;
        case 5: weft_set(w, e, Owes, {other, i}); break;
        case 6: weft_remove_edge(w, e, Owes, other); break;
        default: weft_spawn(w, WEFT_VALUE(Health, {i}), WEFT_VALUE(weft_child_of, {e}));
        }
    }
}

TEST(long_drain_gives_the_world_that_instant_calls_give) {
    BATCH(w, 40, NULL);
    churn(w);
    uint64_t instant = hash_of(w);
    w = fixture_reopen(f, NULL);
    BATCH(w, 40, NULL);
    weft_defer(w);
    churn(w);
    assert_ok(weft_commit(w));
    assert_int_equal(hash_of(w), instant);
}

TEST(staged_set_overwrites_a_later_write_through_a_pointer) {
    weft_entity e = weft_spawn(w, WEFT_VALUE(Health, {1}));
    weft_defer(w);
    assert_ok(weft_set(w, e, Health, {2}));
    weft_get_mut(w, e, Health)->points = 3;
    assert_int_equal(FIELD(w, e, Health, points), 3);
    assert_ok(weft_commit(w));
    assert_int_equal(FIELD(w, e, Health, points), 2);
}

static void build_on_a_new_id(weft_world *w, UNUSED fixture *f) {
    Health health = {4};
    weft_entity e = weft_spawn(w, WEFT_VALUE(weft_key, {"new"}), WEFT_DEFAULT(Frozen));
    assert_ok(weft_set_raw(w, e, WEFT_TYPE(Health), &health));
    assert_ok(weft_remove(w, e, Frozen));
    health.points = 0;
}

PATH_TEST(new_id_takes_later_calls_which_own_their_values) {
    assert_ok(on_path(f, build_on_a_new_id));
    assert_int_equal(FIELD(w, weft_key_find(w, "new"), Health, points), 4);
    assert_int_equal(count_with(w, Frozen), 0);
}

TEST(call_that_fails_at_its_turn_is_skipped_and_the_first_error_returned) {
    weft_entity owner = weft_spawn(w, WEFT_VALUE(weft_key, {"taken"})), e = weft_spawn_empty(w);
    weft_defer(w);
    assert_ok(weft_set(w, e, weft_key, {"taken"}));
    assert_ok(weft_set_enabled(w, e, Burning, true));
    assert_ok(weft_add(w, owner, Frozen));
    assert_int_equal(f->log.count, 0);
    assert_refused(f, weft_commit(w), WEFT_ERROR_CONFLICT, "weft_set", "taken");
    assert_error(f, WEFT_ERROR_MISSING, "weft_set_enabled", "Burning");
    assert_true(weft_has(w, owner, Frozen) && !weft_has(w, e, weft_key));
}

TEST(spawn_that_fails_at_its_turn_frees_its_slot_and_fails_what_follows) {
    w = fixture_reopen(f, &(weft_world_desc){.max_entities = 2});
    weft_spawn(w, WEFT_VALUE(weft_key, {"taken"}));
    weft_defer(w);
    weft_entity e = weft_spawn(w, WEFT_VALUE(weft_key, {"taken"}));
    OBSERVE(w, e, Ping, .run = count_events, .ctx = &f->calls);
    assert_ok(weft_set(w, e, Tracked, {.value = 1}));
    assert_refused(f, weft_commit(w), WEFT_ERROR_CONFLICT, "weft_spawn", "taken");
    assert_error(f, WEFT_ERROR_DEAD_ENTITY, "weft_set", "entity");
    weft_entity heir = weft_spawn_empty(w);
    assert_true(weft_is_alive(w, heir) && !weft_is_alive(w, e) && !weft_has_observers(w, heir, Ping));
}

static void spawn_another(weft_span *span, void *ctx) {
    fixture *f = ctx;
    if (--f->calls > 0) weft_spawn(span->world, WEFT_DEFAULT(Tracked));
}

TEST(sixty_four_waves_are_applied_and_no_more) {
    QUERY(w, "breeder", .include = {WEFT_TYPE(Tracked)}, .on_added = spawn_another, .ctx = f);
    for (int extra = 0; extra < 2; extra++) {
        assert_ok(weft_clear_entities(w));
        f->calls = WEFT_MAX_NESTING + extra;
        weft_defer(w);
        weft_spawn(w, WEFT_DEFAULT(Tracked));
        assert_int_equal(weft_commit(w), extra ? WEFT_ERROR_LIMIT : WEFT_OK);
        assert_int_equal(count_with(w, Tracked), WEFT_MAX_NESTING);
    }
    assert_error(f, WEFT_ERROR_LIMIT, "weft_commit", "breeder");
    assert_live(f, WEFT_MAX_NESTING);
}

static void doom_a_new_family(weft_world *w, UNUSED weft_entity address, UNUSED const void *event, void *ctx) {
    fixture *f = ctx;
    weft_entity parent = f->a;
    f->a = weft_spawn_empty(w);
    weft_entity child = weft_spawn(w, WEFT_VALUE(weft_child_of, {f->a}));
    OBSERVE(w, child, weft_on_despawn, .run = doom_a_new_family, .ctx = f);
    assert_ok(weft_despawn(w, parent));
}

TEST(runaway_observer_is_stopped_and_its_event_named) {
    f->a = weft_spawn_empty(w);
    weft_entity child = weft_spawn(w, WEFT_VALUE(weft_child_of, {f->a})), trigger = weft_spawn_empty(w);
    OBSERVE(w, child, weft_on_despawn, .run = doom_a_new_family, .ctx = f);
    OBSERVE(w, trigger, weft_on_despawn, .run = doom_a_new_family, .ctx = f);
    assert_ok(weft_despawn(w, trigger));
    assert_error(f, WEFT_ERROR_LIMIT, "weft_commit", "weft_on_despawn");
    WEFT_EACH(span, QUERY(w, .name = "all"))
        WEFT_ROWS(i, span) assert_false(weft_is_despawning(w, span->entities[i]));
}

static void set_second_wave(weft_span *span, void *ctx) {
    assert_ok(weft_set(span->world, ((fixture *)ctx)->a, Health, {2}));
}

TEST(work_from_callbacks_comes_after_the_wave_that_caused_it) {
    f->a = weft_spawn_empty(w);
    QUERY(w, .include = {WEFT_TYPE(Marked)}, .on_added = set_second_wave, .ctx = f);
    weft_defer(w);
    weft_spawn(w, WEFT_DEFAULT(Marked));
    assert_ok(weft_set(w, f->a, Health, {1}));
    assert_ok(weft_commit(w));
    assert_int_equal(FIELD(w, f->a, Health, points), 2);
}

static void take_the_key(weft_span *span, UNUSED void *ctx) {
    assert_ok(weft_set(span->world, span->entities[0], weft_key, {"taken"}));
}

TEST(instant_call_returns_its_own_result_and_not_that_of_its_callbacks) {
    weft_spawn(w, WEFT_VALUE(weft_key, {"taken"}));
    QUERY(w, .include = {WEFT_TYPE(Marked)}, .on_added = take_the_key);
    assert_ok(weft_add(w, weft_spawn_empty(w), Marked));
    assert_error(f, WEFT_ERROR_CONFLICT, "weft_set", "taken");
}

static void defer_and_spawn(weft_world *w, UNUSED double dt, void *ctx) {
    weft_defer(w);
    ((fixture *)ctx)->a = weft_spawn_empty(w);
}

static void note_life(weft_world *w, UNUSED double dt, void *ctx) {
    fixture *f = ctx;
    note(f, weft_is_alive(w, f->a) ? "alive" : "staged");
}

TEST(defer_stays_open_between_systems_until_the_next_update) {
    SYSTEM(w, .phase = WEFT_PHASE_FIRST, .run = note_life, .ctx = f);
    SYSTEM(w, .phase = WEFT_PHASE_UPDATE, .run = defer_and_spawn, .ctx = f);
    SYSTEM(w, .phase = WEFT_PHASE_LAST, .run = note_life, .ctx = f);
    defer_and_spawn(w, 0, f);
    assert_ok(weft_update(w, 0));
    assert_ok(weft_update(w, 0));
    assert_notes(f, "alive staged alive staged");
    assert_ok(weft_commit(w));
}

TEST(fixed_step_commits_as_it_starts_and_ends) {
    SYSTEM(w, .phase = WEFT_PHASE_PRE_UPDATE, .run = defer_and_spawn, .ctx = f);
    SYSTEM(w, .phase = WEFT_PHASE_FIXED_FIRST, .run = note_life, .ctx = f);
    SYSTEM(w, .phase = WEFT_PHASE_FIXED_UPDATE, .run = defer_and_spawn, .ctx = f);
    SYSTEM(w, .phase = WEFT_PHASE_FIXED_LAST, .run = note_life, .ctx = f);
    SYSTEM(w, .phase = WEFT_PHASE_UPDATE, .run = note_life, .ctx = f);
    assert_ok(weft_update(w, 1.0 / 60));
    assert_notes(f, "alive staged alive");
}

static void defer_in_callback(weft_span *span, void *ctx) { defer_and_spawn(span->world, 0, ctx); }
static void commit_in_callback(weft_span *span, void *ctx) {
    defer_in_callback(span, ctx);
    assert_ok(weft_commit(span->world));
    assert_ok(weft_commit(span->world));
    note_life(span->world, 0, ctx);
}

TEST(callback_may_defer_and_commit_without_draining_under_its_caller) {
    QUERY(w, .include = {WEFT_TYPE(Marked)}, .on_added = commit_in_callback, .ctx = f);
    QUERY(w, .include = {WEFT_TYPE(Enemy)}, .on_added = defer_in_callback, .ctx = f);
    weft_spawn(w, WEFT_DEFAULT(Marked));
    note_life(w, 0, f);
    weft_defer(w);
    weft_spawn(w, WEFT_DEFAULT(Enemy));
    assert_ok(weft_commit(w));
    assert_ok(weft_commit(w));
    note_life(w, 0, f);
    assert_notes(f, "staged alive alive");
}

static void stage_one_of_each(weft_span *span, void *ctx) {
    fixture *f = ctx;
    weft_spawn(span->world, WEFT_DEFAULT(Marked));
    if (++f->calls < WEFT_MAX_NESTING) return;
    f->b = BATCH(span->world, 2, WEFT_TYPE(Tracked)).first;
    assert_ok(weft_batch_set(f->query, WEFT_VALUE(Tracked, {.value = 1})));
    assert_ok(weft_despawn(span->world, f->a));
}

TEST(skipped_wave_gives_back_its_ids_and_values_and_ends_what_it_announced) {
    f->a = weft_spawn_empty(w);
    f->query = QUERY(w, .include = {WEFT_TYPE(Marked)}, .on_added = stage_one_of_each, .ctx = f);
    weft_defer(w);
    weft_spawn(w, WEFT_DEFAULT(Marked));
    assert_refused(f, weft_commit(w), WEFT_ERROR_LIMIT, "weft_commit", "64");
    assert_false(weft_is_alive(w, f->a) || weft_is_alive(w, f->b));
    assert_live(f, 0);
}

TEST(batch_despawn_and_a_later_despawn_take_an_entity_once) {
    weft_entity e = BATCH(w, 3, WEFT_TYPE(Enemy)).first, child = weft_spawn(w, WEFT_DEFAULT(Burning));
    weft_defer(w);
    assert_ok(weft_batch_despawn(QUERY(w, .name = "all")));
    assert_ok(weft_despawn(w, e));
    assert_ok(weft_set_enabled(w, child, Burning, false));
    weft_entity heir = weft_spawn_empty(w);
    assert_refused(f, weft_commit(w), WEFT_ERROR_DEAD_ENTITY, "weft_set_enabled", "entity");
    assert_matches(QUERY(w, .name = "left"), heir);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
