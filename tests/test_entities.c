/* Entities: IDs, spawning, and getting and setting components. */
#include "support/support.h"

#define LAST_GENERATION ((UINT64_C(1) << 31) - 1)

static weft_entity id_of(uint64_t generation, uint32_t slot) { return generation * WEFT_MAX_SLOTS + slot; }

TEST(spawn_places_an_entity_with_its_values) {
    weft_entity e = weft_spawn(w, WEFT_VALUE(Position, {1, 2}), WEFT_DEFAULT(Health), WEFT_DEFAULT(Frozen));
    assert_true(weft_is_alive(w, e) && weft_has(w, e, Frozen));
    assert_false(weft_has(w, e, Velocity) || weft_is_despawning(w, e));
    assert_null(weft_get(w, e, Velocity));
    assert_null(weft_get_mut(w, e, Velocity));
    assert_exactly(FIELD(w, e, Position, y), 2);
    assert_int_equal(FIELD(w, e, Health, points), FULL_HEALTH);
}

TEST(order_of_values_does_not_change_the_archetype) {
    weft_entity a = weft_spawn(w, WEFT_VALUE(Position, {1, 2}), WEFT_VALUE(Velocity, {3, 4}));
    weft_entity b = weft_spawn(w, WEFT_VALUE(Velocity, {5, 6}), WEFT_VALUE(Position, {7, 8}));
    weft_entity c = weft_spawn(w, WEFT_DEFAULT(Velocity));
    assert_ok(weft_add(w, c, Position));
    assert_ptr_equal(weft_archetype_of(w, a), weft_archetype_of(w, b));
    assert_ptr_equal(weft_archetype_of(w, a), weft_archetype_of(w, c));
    assert_exactly(FIELD(w, b, Position, x), 7);
    assert_exactly(FIELD(w, b, Velocity, x), 5);
}

TEST(last_of_a_repeated_type_wins) {
    for (int pass = 0; pass < 2; pass++) {
        assert_int_equal(FIELD(w, weft_spawn(w, WEFT_VALUE(Health, {1}), WEFT_DEFAULT(Frozen), WEFT_VALUE(Health, {2})),
                               Health, points),
                         2);
        assert_int_equal(FIELD(w, weft_spawn(w, WEFT_VALUE(Health, {1}), WEFT_DEFAULT(Frozen), WEFT_DEFAULT(Health)),
                               Health, points),
                         FULL_HEALTH);
    }
}

TEST(reused_slot_gets_the_next_generation) {
    weft_entity old = weft_spawn(w, WEFT_VALUE(Health, {1}));
    assert_ok(weft_despawn(w, old));
    weft_entity fresh = weft_spawn(w, WEFT_VALUE(Health, {2}));
    assert_int_equal(fresh, old + WEFT_MAX_SLOTS);
    assert_false(weft_is_alive(w, old));
}

TEST(generation_wraps_below_two_to_the_53) {
    w = fixture_reopen(f, &(weft_world_desc){.max_entities = 1});
    weft_entity last = id_of(LAST_GENERATION, 1);
    assert_ok(weft_spawn_at(w, last, WEFT_VALUE(Health, {1})));
    assert_int_equal(FIELD(w, last, Health, points), 1);
    assert_ok(weft_despawn(w, last));
    weft_entity wrapped = weft_spawn(w, WEFT_VALUE(Health, {2}));
    assert_int_equal(wrapped, id_of(0, 1));
    assert_false(weft_is_alive(w, last));
    assert_null(weft_get(w, last, Health));
}

TEST(generation_wraps_through_batch_despawn_and_clear) {
    w = fixture_reopen(f, &(weft_world_desc){.max_entities = 1});
    assert_ok(weft_spawn_at(w, id_of(LAST_GENERATION, 1), WEFT_DEFAULT(Health)));
    assert_ok(weft_batch_despawn(QUERY_OF(w, Health)));
    assert_int_equal(weft_spawn_empty(w), id_of(0, 1));
    assert_ok(weft_clear_entities(w));
    assert_ok(weft_spawn_at(w, id_of(LAST_GENERATION, 1), WEFT_DEFAULT(Health)));
    assert_ok(weft_clear_entities(w));
    assert_int_equal(weft_spawn_empty(w), id_of(0, 1));
}

static void add_set_and_remove(weft_world *w, fixture *f) {
    assert_ok(weft_add(w, f->a, Health));
    assert_ok(weft_add(w, f->b, Health));
    assert_ok(weft_set(w, f->a, Velocity, {3, 4}));
    assert_ok(weft_set(w, f->a, Position, {5, 6}));
    assert_ok(weft_set_raw(w, f->c, WEFT_TYPE(Health), NULL));
    assert_ok(weft_remove(w, f->b, Position));
}

PATH_TEST(add_keeps_set_overwrites_and_remove_takes_away) {
    f->a = weft_spawn(w, WEFT_VALUE(Position, {1, 2}));
    f->b = weft_spawn(w, WEFT_VALUE(Position, {1, 2}), WEFT_VALUE(Health, {9}));
    f->c = weft_spawn(w, WEFT_VALUE(Position, {7, 8}), WEFT_VALUE(Health, {9}));
    assert_ok(on_path(f, add_set_and_remove));
    assert_int_equal(FIELD(w, f->a, Health, points), FULL_HEALTH);
    assert_exactly(FIELD(w, f->a, Velocity, y), 4);
    assert_exactly(FIELD(w, f->a, Position, y), 6);
    assert_int_equal(FIELD(w, f->b, Health, points), 9);
    assert_false(weft_has(w, f->b, Position));
    assert_int_equal(FIELD(w, f->c, Health, points), FULL_HEALTH);
    assert_exactly(FIELD(w, f->c, Position, y), 8);
}

static void remove_absent(weft_world *w, fixture *f) {
    assert_ok(weft_remove(w, f->a, Velocity));
    assert_ok(weft_remove(w, f->a, Likes));
    assert_ok(weft_remove(w, f->a, weft_child_of));
    assert_ok(weft_remove_edge(w, f->a, Owes, f->b));
}

PATH_TEST(removing_an_absent_component_changes_nothing) {
    f->a = weft_spawn(w, WEFT_VALUE(Position, {1, 2}));
    f->b = weft_spawn(w, WEFT_VALUE(Position, {3, 4}));
    const Position *before = weft_get(w, f->a, Position);
    assert_ok(weft_frame_end(w));
    assert_ok(on_path(f, remove_absent));
    assert_ptr_equal(weft_get(w, f->a, Position), before);
    assert_false(weft_is_any_dirty(weft_archetype_of(w, f->a)));
}

TEST(entity_outlives_its_last_component) {
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Position));
    assert_ok(weft_remove(w, e, Position));
    assert_true(weft_is_alive(w, e));
    assert_ptr_equal(weft_archetype_of(w, e), weft_archetype_of(w, weft_spawn_empty(w)));
}

TEST(neighbours_keep_their_values_as_rows_leave) {
    enum { COUNT = 300 };
    weft_entity ids[COUNT];
    for (int32_t i = 0; i < COUNT; i++) ids[i] = weft_spawn(w, WEFT_VALUE(Health, {i}));
    for (int32_t i = 0; i < COUNT; i += 3) {
        assert_ok(weft_despawn(w, ids[i]));
        assert_ok(weft_add(w, ids[i + 1], Frozen));
    }
    for (int32_t i = 0; i < COUNT; i++)
        if (i % 3) assert_int_equal(FIELD(w, ids[i], Health, points), i);
}

static void touch_the_dead(weft_world *w, fixture *f) {
    weft_entity e = f->a;
    assert_null(weft_get(w, e, Burning));
    assert_null(weft_get_mut(w, e, Burning));
    assert_null(weft_archetype_of(w, e));
    assert_null(weft_get_edge(w, e, Likes, f->b));
    assert_null(weft_get_edge_mut(w, e, Likes, f->b));
    assert_null(weft_next_edge(w, e, Likes, WEFT_NONE));
    assert_false(weft_has(w, e, Burning) || weft_is_enabled(w, e, Burning) || weft_is_alive(w, e) ||
                 weft_is_despawning(w, e));
    assert_ok(weft_remove(w, e, Burning));
    assert_ok(weft_remove_edge(w, e, Likes, f->b));
    assert_ok(weft_despawn(w, e));
    assert_int_equal(weft_set(w, e, Burning, {9}), WEFT_ERROR_DEAD_ENTITY);
    assert_int_equal(weft_add(w, e, Frozen), WEFT_ERROR_DEAD_ENTITY);
    assert_int_equal(weft_set_enabled(w, e, Burning, false), WEFT_ERROR_DEAD_ENTITY);
    assert_int_equal(weft_mark_dirty(w, e, Burning), WEFT_ERROR_DEAD_ENTITY);
    assert_int_equal(weft_clone(w, e, false), WEFT_NONE);
}

PATH_TEST(dead_stale_and_made_up_ids_reach_nothing) {
    f->b = weft_spawn_empty(w);
    weft_entity stale = dead_entity(w);
    weft_entity heir = weft_spawn(w, WEFT_VALUE(Burning, {1}), WEFT_VALUE(Likes, {f->b, 1}));
    assert_ok(on_path(f, no_calls));
    const weft_entity ids[] = {stale,
                               dead_entity(w),
                               WEFT_NONE,
                               heir + WEFT_MAX_SLOTS,
                               5000,
                               WEFT_MAX_SLOTS - 1,
                               WEFT_MAX_SLOTS,
                               heir + (UINT64_C(1) << 53),
                               heir + (UINT64_C(1) << 63),
                               UINT64_MAX};
    const char *calls[] = {"weft_set", "weft_add", "weft_set_enabled", "weft_mark_dirty", "weft_clone"};
    uint64_t hash = hash_of(w);
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        f->a = ids[i];
        on_path(f, touch_the_dead);
        for (size_t k = 0; k < COUNT_OF(calls); k++) assert_error(f, WEFT_ERROR_DEAD_ENTITY, calls[k], "entity");
    }
    assert_int_equal(hash_of(w), hash);
}

TEST(id_that_a_free_slot_will_get_is_not_alive_yet) {
    weft_entity next = dead_entity(w) + WEFT_MAX_SLOTS;
    assert_false(weft_is_alive(w, next));
    assert_refused(f, weft_add(w, next, Frozen), WEFT_ERROR_DEAD_ENTITY, "weft_add", "entity");
    assert_ok(weft_despawn(w, next));
    assert_int_equal(weft_spawn_empty(w), next);
}

TEST(spawn_at_uses_the_chosen_id_and_leaves_other_slots_free) {
    w = fixture_reopen(f, &(weft_world_desc){.max_entities = 10});
    weft_entity chosen = id_of(5, 7);
    assert_ok(weft_spawn_at(w, chosen, WEFT_VALUE(Health, {3})));
    assert_ok(weft_spawn_at_raw(w, 3, NULL, 0));
    for (int i = 0; i < 8; i++) assert_true(weft_is_alive(w, weft_spawn_empty(w)));
    assert_int_equal(weft_world_stats(w).entities, 10);
    assert_int_equal(FIELD(w, chosen, Health, points), 3);
}

TEST(spawn_at_takes_any_slot_out_of_the_free_list) {
    enum { COUNT = 5 };
    for (uint32_t taken = 1; taken <= COUNT; taken++) {
        w = fixture_reopen(f, &(weft_world_desc){.max_entities = COUNT});
        BATCH(w, COUNT, WEFT_TYPE(Position));
        assert_ok(weft_batch_despawn(QUERY_OF(w, Position)));
        assert_ok(weft_spawn_at(w, id_of(9, taken), WEFT_DEFAULT(Health)));
        assert_ok(weft_world_check(w));
        for (int i = 1; i < COUNT; i++) assert_int_not_equal(slot_of(weft_spawn_empty(w)), taken);
    }
}

TEST(spawn_at_refuses_a_slot_in_use_and_ids_out_of_range) {
    w = fixture_reopen(f, &(weft_world_desc){.max_entities = 10});
    weft_entity e = weft_spawn(w, WEFT_VALUE(Health, {1}));
    assert_refused(f, weft_spawn_at(w, e, WEFT_DEFAULT(Health)), WEFT_ERROR_CONFLICT, "weft_spawn_at", "slot");
    assert_refused(f, weft_spawn_at(w, e + WEFT_MAX_SLOTS, WEFT_DEFAULT(Health)), WEFT_ERROR_CONFLICT, "weft_spawn_at",
                   "slot");
    assert_refused(f, weft_spawn_at(w, 11, WEFT_DEFAULT(Health)), WEFT_ERROR_LIMIT, "weft_spawn_at", "max_entities");
    assert_refused(f, weft_spawn_at(w, WEFT_NONE, WEFT_DEFAULT(Health)), WEFT_ERROR_ARGUMENT, "weft_spawn_at", "0");
    assert_refused(f, weft_spawn_at(w, id_of(1, 0), WEFT_DEFAULT(Health)), WEFT_ERROR_ARGUMENT, "weft_spawn_at",
                   "4194304");
    assert_refused(f, weft_spawn_at(w, id_of(LAST_GENERATION + 1, 2), WEFT_DEFAULT(Health)), WEFT_ERROR_ARGUMENT,
                   "weft_spawn_at", "9007199254740994");
    assert_ok(weft_spawn_at(w, 10, WEFT_DEFAULT(Health)));
    assert_int_equal(FIELD(w, e, Health, points), 1);
}

TEST(staged_spawn_holds_its_slot) {
    weft_defer(w);
    weft_entity staged = weft_spawn_empty(w);
    assert_refused(f, weft_spawn_at(w, staged, WEFT_DEFAULT(Health)), WEFT_ERROR_CONFLICT, "weft_spawn_at", "slot");
    assert_ok(weft_spawn_at(w, staged + 1, WEFT_DEFAULT(Health)));
    assert_int_not_equal(slot_of(weft_spawn_empty(w)), slot_of(staged + 1));
    assert_ok(weft_commit(w));
    assert_int_equal(weft_world_stats(w).entities, 3);
}

static void spawn_five(weft_world *w, UNUSED fixture *f) {
    for (int32_t i = 0; i < 5; i++) weft_spawn(w, WEFT_VALUE(Tracked, {.value = i}));
}

PATH_TEST(spawn_past_capacity_is_an_error_and_aliases_no_id) {
    w = fixture_reopen(f, &(weft_world_desc){.max_entities = f->path == PATH_JOB ? 5 : 4});
    on_path(f, spawn_five);
    assert_error(f, WEFT_ERROR_LIMIT, "weft_spawn", "max_entities");
    weft_entity ids[4];
    assert_int_equal(collect(QUERY_OF(w, Tracked), ids, 4), 4);
    for (int32_t i = 0; i < 4; i++) assert_int_equal(FIELD(w, ids[i], Tracked, value), i);
    assert_live(f, 4);
    assert_nothing(f, weft_clone(w, ids[0], false), WEFT_ERROR_LIMIT, "weft_clone", "max_entities");
    weft_bundle *bundle = weft_bundle_create(w, &(weft_bundle_desc){"b", .with = {{.type = WEFT_TYPE(Tracked)}}});
    assert_nothing(f, weft_spawn_bundle_raw(w, bundle, NULL, 0), WEFT_ERROR_LIMIT, "weft_spawn_bundle", "max_entities");
    assert_ok(weft_despawn(w, ids[0]));
    assert_true(weft_is_alive(w, weft_spawn_empty(w)));
}

TEST(refused_spawn_uses_up_no_id) {
    weft_spawn(w, WEFT_VALUE(weft_key, {"taken"}));
    uint64_t hash = hash_of(w);
    assert_nothing(f, weft_spawn(w, WEFT_VALUE(weft_key, {"taken"})), WEFT_ERROR_CONFLICT, "weft_spawn", "taken");
    assert_nothing(f, weft_spawn(w, WEFT_VALUE(Likes, {99, 0})), WEFT_ERROR_DEAD_ENTITY, "weft_spawn", "99");
    assert_int_equal(hash_of(w), hash);
}

TEST(resource_type_cannot_go_on_an_entity) {
    weft_entity e = weft_spawn_empty(w);
    assert_refused(f, weft_set(w, e, Score, {1}), WEFT_ERROR_ARGUMENT, "weft_set", "Score");
    assert_refused(f, weft_add(w, e, Score), WEFT_ERROR_ARGUMENT, "weft_add", "Score");
    assert_nothing(f, weft_spawn(w, WEFT_DEFAULT(Score)), WEFT_ERROR_ARGUMENT, "weft_spawn", "Score");
}

TEST(slot_is_reused_and_a_chosen_id_that_is_alive_is_named_once) {
    weft_entity old = dead_entity(w), e = weft_spawn_empty(w);
    assert_true(e != old && weft_entity_slot(e) == weft_entity_slot(old));
    assert_int_equal(weft_entity_slot(5 * (weft_entity)WEFT_MAX_SLOTS + 9), 9);
    assert_refused(f, weft_spawn_at(w, e, WEFT_DEFAULT(Frozen)), WEFT_ERROR_CONFLICT, "weft_spawn_at",
                   "spawned already");
    assert_refused(f, weft_spawn_at(w, old, WEFT_DEFAULT(Frozen)), WEFT_ERROR_CONFLICT, "weft_spawn_at", "is held by");
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
