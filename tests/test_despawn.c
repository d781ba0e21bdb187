/* The life cycle: spawn and despawn events, and what they may do. */
#include "support/support.h"

static weft_entity subject_of(const void *event) { return ((const weft_on_despawn *)event)->entity; }

static void equip_newcomer(weft_world *w, weft_entity address, const void *event, void *ctx) {
    weft_entity e = ((const weft_on_spawn *)event)->entity;
    assert_int_equal(address, WEFT_WORLD);
    assert_true(weft_is_staging(w) && !weft_is_alive(w, e));
    assert_ok(weft_set(w, e, Health, {2}));
    ++*(int *)ctx;
}

static void spawn_in_every_way(weft_world *w, UNUSED fixture *f) {
    weft_spawn(w, WEFT_VALUE(Health, {1}));
    weft_spawn_empty(w);
    weft_spawn_bundle_named_raw(w, "unit", NULL, 0);
    assert_ok(weft_spawn_at(w, 50, WEFT_VALUE(Health, {1})));
    BATCH(w, 3, WEFT_TYPE(Enemy));
}

PATH_TEST(spawn_event_fires_before_placement_but_not_for_batches) {
    weft_bundle_create(w, &(weft_bundle_desc){"unit", .with = {{.type = WEFT_TYPE(Health)}}});
    assert_ok(on_path(f, no_calls));
    OBSERVE(w, WEFT_WORLD, weft_on_spawn, .run = equip_newcomer, .ctx = &f->calls);
    assert_ok(on_path(f, spawn_in_every_way));
    assert_int_equal(f->calls, 4);
    assert_int_equal(count_with(w, Health), 4);
    WEFT_EACH(span, QUERY_OF(w, Health))
        WEFT_ROWS(i, span) assert_int_equal(weft_column(span, Health)[i].points, 2);
}

TEST(spawn_event_fires_inside_a_staged_call) {
    OBSERVE(w, WEFT_WORLD, weft_on_spawn, .run = count_events, .ctx = &f->calls);
    weft_defer(w);
    weft_spawn_empty(w);
    assert_int_equal(f->calls, 1);
    assert_ok(weft_commit(w));
    assert_int_equal(f->calls, 1);
}

static void despawn_subject(weft_world *w, UNUSED weft_entity address, const void *event, UNUSED void *ctx) {
    assert_ok(weft_despawn(w, subject_of(event)));
}

TEST(spawn_observer_may_cancel_the_spawn) {
    QUERY(w, .on_added = count_rows, .on_removed = count_rows, .ctx = &f->calls);
    OBSERVE(w, WEFT_WORLD, weft_on_spawn, .run = despawn_subject);
    assert_false(weft_is_alive(w, weft_spawn(w, WEFT_VALUE(Owned, owned_make(&f->ledger, 1)))));
    assert_int_equal(f->calls, 0);
    assert_live(f, 0);
}

static void note_death(weft_world *w, weft_entity address, const void *event, void *ctx) {
    assert_true(weft_is_staging(w) && weft_is_despawning(w, subject_of(event)));
    note(ctx, "%s:%s", address ? "own" : "world", FIELD(w, subject_of(event), weft_name, text));
}

static void note_removal(weft_span *span, void *ctx) {
    for (uint32_t i = 0; i < span->count; i++) {
        assert_false(weft_has_observers(span->world, span->entities[i], weft_on_despawn));
        note(ctx, "removed:%s", weft_column(span, weft_name)[i].text);
    }
}

static void watch_family(fixture *f) {
    f->a = weft_spawn(f->w, WEFT_VALUE(weft_name, {"parent"}), WEFT_DEFAULT(Marked));
    f->b = weft_spawn(f->w, WEFT_VALUE(weft_name, {"child"}), WEFT_VALUE(weft_child_of, {f->a}));
    OBSERVE(f->w, WEFT_WORLD, weft_on_despawn, .run = note_death, .ctx = f);
    OBSERVE(f->w, f->a, weft_on_despawn, .run = note_death, .ctx = f);
    QUERY(f->w, .include = {WEFT_TYPE(weft_name)}, .on_removed = note_removal, .ctx = f);
}

TEST(instant_despawn_cleans_edges_then_emits_then_tells_queries) {
    watch_family(f);
    assert_ok(weft_despawn(w, f->a));
    assert_notes(f, "world:child removed:child own:parent world:parent removed:parent");
}

TEST(staged_despawn_emits_at_once_and_does_the_rest_at_its_turn) {
    watch_family(f);
    weft_defer(w);
    assert_ok(weft_despawn(w, f->a));
    assert_notes(f, "own:parent world:parent");
    assert_false(weft_has_observers(w, f->a, weft_on_despawn) || weft_is_despawning(w, f->b));
    assert_ok(weft_commit(w));
    assert_notes(f, "world:child removed:child removed:parent");
}

TEST(batch_despawn_emits_once_for_each_entity) {
    watch_family(f);
    assert_ok(weft_batch_despawn(QUERY_OF(w, Marked)));
    assert_notes(f, "world:child removed:child own:parent world:parent removed:parent");
}

static void despawn_twice_and_write(weft_world *w, fixture *f) {
    assert_ok(weft_set(w, f->a, Tracked, {.value = 1}));
    assert_ok(weft_despawn(w, f->a));
    assert_ok(weft_despawn(w, f->a));
    weft_spawn(w, WEFT_VALUE(Health, {7}), WEFT_VALUE(weft_key, {"heir"}));
    assert_ok(weft_despawn(w, f->a));
    assert_ok(weft_remove(w, f->a, Health));
    if (f->path == PATH_INSTANT) return;
    assert_ok(weft_set(w, f->a, Health, {9}));
    assert_ok(weft_set(w, f->a, Tracked, {.value = 2}));
    assert_ok(weft_add(w, f->a, Frozen));
    assert_ok(weft_set_enabled(w, f->a, Burning, false));
}

PATH_TEST(entity_is_torn_down_once_and_later_calls_are_dropped_quietly) {
    f->a = weft_spawn(w, WEFT_DEFAULT(Health));
    OBSERVE(w, WEFT_WORLD, weft_on_despawn, .run = count_events, .ctx = &f->calls);
    assert_ok(on_path(f, despawn_twice_and_write));
    assert_int_equal(f->calls, 1);
    assert_live(f, 0);
    assert_int_equal(FIELD(w, weft_key_find(w, "heir"), Health, points), 7);
    assert_int_equal(count_with(w, Frozen), 0);
}

static void spawn_and_despawn(weft_world *w, fixture *f) {
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Tracked), WEFT_VALUE(weft_key, {"taken"}));
    assert_ok(weft_set(w, e, Owned, owned_make(&f->ledger, 1)));
    assert_ok(weft_set_enabled(w, e, Burning, false));
    assert_ok(weft_despawn(w, e));
    assert_ok(weft_despawn(w, weft_spawn_bundle_named_raw(w, "unit", NULL, 0)));
    assert_ok(weft_despawn(w, weft_clone(w, f->a, false)));
    weft_ids ids = BATCH(w, 2, WEFT_TYPE(Tracked));
    assert_ok(weft_despawn(w, weft_ids_at(ids, 1)));
    assert_ok(weft_despawn(w, weft_ids_at(ids, 0)));
}

TEST(entity_spawned_and_despawned_in_one_scope_is_never_visible) {
    int added = 0;
    f->a = weft_spawn(w, WEFT_VALUE(weft_key, {"taken"}), WEFT_DEFAULT(Tracked));
    weft_bundle_create(w, &(weft_bundle_desc){"unit", .with = {{.type = WEFT_TYPE(Tracked)}}});
    QUERY(w, .include = {WEFT_TYPE(Tracked)}, .on_added = count_rows, .ctx = &added);
    OBSERVE(w, WEFT_WORLD, weft_on_despawn, .run = count_events, .ctx = &f->calls);
    for (f->path = PATH_STAGED; f->path < PATH_COUNT; f->path++) {
        f->calls = 0;
        assert_ok(on_path(f, spawn_and_despawn));
        assert_int_equal(f->calls, 5);
        assert_int_equal(added, 1);
        assert_live(f, 1);
    }
}

TEST(write_to_an_entity_that_a_cascade_takes_first_is_reported_and_skipped) {
    weft_entity parent = weft_spawn_empty(w), child = weft_spawn(w, WEFT_VALUE(weft_child_of, {parent}));
    weft_defer(w);
    assert_ok(weft_despawn(w, parent));
    assert_ok(weft_set(w, child, Tracked, {.value = 1}));
    assert_refused(f, weft_commit(w), WEFT_ERROR_DEAD_ENTITY, "weft_set", "entity");
    assert_int_equal(weft_world_stats(w).entities, 0);
    assert_live(f, 0);
}

static void despawn_child_and_parent(weft_world *w, fixture *f) {
    assert_ok(weft_despawn(w, f->a));
    assert_ok(weft_despawn(w, f->b));
}

PATH_TEST(child_despawned_by_hand_and_by_cascade_dies_once) {
    f->a = weft_spawn_empty(w);
    f->b = weft_spawn(w, WEFT_VALUE(weft_child_of, {f->a}));
    OBSERVE(w, WEFT_WORLD, weft_on_despawn, .run = count_events, .ctx = &f->calls);
    assert_ok(on_path(f, despawn_child_and_parent));
    assert_int_equal(f->calls, 2);
}

static void despawn_b_and_leave_a_corpse(weft_world *w, UNUSED weft_entity address, const void *event, void *ctx) {
    fixture *f = ctx;
    assert_ok(weft_despawn(w, subject_of(event)));
    assert_ok(weft_despawn(w, f->b));
    weft_spawn(w, WEFT_DEFAULT(Enemy), WEFT_VALUE(Aim, {subject_of(event)}));
}

static void despawn_a(weft_world *w, fixture *f) { assert_ok(weft_despawn(w, f->a)); }

PATH_TEST(despawn_observer_may_despawn_and_its_spawns_survive) {
    f->a = weft_spawn(w, WEFT_DEFAULT(Enemy), WEFT_DEFAULT(Aim));
    f->b = weft_spawn(w, WEFT_DEFAULT(Enemy), WEFT_DEFAULT(Aim));
    OBSERVE(w, WEFT_WORLD, weft_on_despawn, .run = despawn_b_and_leave_a_corpse, .ctx = f);
    assert_ok(on_path(f, despawn_a));
    assert_false(weft_is_alive(w, f->a) || weft_is_alive(w, f->b));
    assert_int_equal(count_with(w, Enemy), 2);

    weft_entity corpses[2];
    weft_query *enemies = QUERY_OF(w, Enemy);
    collect(enemies, corpses, 2);
    f->b = corpses[1];
    assert_ok(weft_batch_despawn(enemies));
    assert_false(weft_is_alive(w, corpses[0]) || weft_is_alive(w, corpses[1]));
    assert_int_equal(count_with(w, Enemy), 2);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
