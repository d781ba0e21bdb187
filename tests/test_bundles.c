/* Bundles: named templates for spawning. */
#include "support/support.h"

static bool next_health(void *value, void *ctx) {
    fixture *f = ctx;
    ((Health *)value)->points += ++f->calls;
    return f->calls < 3;
}

static bool make_tracked(void *value, void *ctx) {
    assert_null(((Tracked *)value)->token);
    *(Tracked *)value = tracked_make(ctx, 8);
    return true;
}

static bool make_owned(void *value, void *ctx) {
    *(Owned *)value = owned_make(ctx, 9);
    return true;
}

static weft_bundle *create_unit(fixture *f) {
    weft_bundle *bundle =
        weft_bundle_create(f->w, &(weft_bundle_desc){"unit",
                                                     {WEFT_TYPE(weft_key), WEFT_TYPE(Position)},
                                                     {{WEFT_TYPE(Velocity), .value = &(Velocity){3, 4}},
                                                      {.type = WEFT_TYPE(Shield)},
                                                      {WEFT_TYPE(Tracked), .make = make_tracked, .ctx = &f->ledger},
                                                      {WEFT_TYPE(Owned), .make = make_owned, .ctx = &f->ledger},
                                                      {WEFT_TYPE(Health), .make = next_health, .ctx = f}}});
    assert_non_null(bundle);
    return bundle;
}

static void spawn_two_units(weft_world *w, UNUSED fixture *f) {
    weft_spawn_bundle(w, weft_bundle_find(w, "unit"), WEFT_VALUE(weft_key, {"a"}), WEFT_VALUE(Position, {1, 2}));
    weft_spawn_bundle_named(w, "unit", WEFT_VALUE(weft_key, {"b"}), WEFT_DEFAULT(Position));
}

PATH_TEST(parts_come_from_the_caller_a_value_the_defaults_or_a_factory) {
    create_unit(f);
    assert_ok(on_path(f, spawn_two_units));
    weft_entity a = weft_key_find(w, "a"), b = weft_key_find(w, "b");
    assert_exactly(FIELD(w, a, Position, y), 2);
    assert_exactly(FIELD(w, b, Velocity, y), 4);
    assert_true(weft_has(w, b, Shield) && !weft_is_enabled(w, b, Shield));
    assert_int_equal(FIELD(w, a, Health, points), FULL_HEALTH + 1);
    assert_int_equal(FIELD(w, b, Health, points), FULL_HEALTH + 2);
    assert_int_equal(FIELD(w, b, Tracked, value) + FIELD(w, b, Owned, value), 17);
    assert_live(f, 4);
}

static void spawn_refused_unit(weft_world *w, UNUSED fixture *f) {
    assert_int_equal(weft_spawn_bundle_named(w, "unit", WEFT_DEFAULT(weft_key), WEFT_DEFAULT(Position)), WEFT_NONE);
}

PATH_TEST(factory_may_refuse_and_what_others_made_is_dropped) {
    create_unit(f);
    f->calls = 5;
    on_path(f, spawn_refused_unit);
    assert_error(f, WEFT_ERROR_ARGUMENT, "weft_spawn_bundle", "Health");
    assert_live(f, 0);
    assert_int_equal(count_with(w, Position), 0);
}

PATH_TEST(made_values_are_dropped_when_the_spawn_fails) {
    create_unit(f);
    weft_spawn(w, WEFT_VALUE(weft_key, {"a"}));
    on_path(f, spawn_two_units);
    assert_error(f, WEFT_ERROR_CONFLICT, "weft_spawn_bundle", "\"a\"");
    assert_live(f, 2);
}

TEST(spawn_must_supply_exactly_the_required_types_in_order) {
    weft_bundle *unit = create_unit(f);
    const weft_value values[] = {WEFT_DEFAULT(weft_key), WEFT_DEFAULT(Position), WEFT_DEFAULT(weft_key)};
    const char *call = "weft_spawn_bundle";
    assert_nothing(f, weft_spawn_bundle_raw(w, unit, values, 1), WEFT_ERROR_ARGUMENT, call, "unit");
    assert_nothing(f, weft_spawn_bundle_raw(w, unit, values, 3), WEFT_ERROR_ARGUMENT, call, "unit");
    assert_nothing(f, weft_spawn_bundle_raw(w, unit, values + 1, 2), WEFT_ERROR_ARGUMENT, call, "weft_key");
    assert_nothing(f, weft_spawn_bundle_named_raw(w, "tank", values, 2), WEFT_ERROR_MISSING, "weft_spawn_bundle_named",
                   "tank");
    assert_int_equal(weft_world_stats(w).entities, 0);
}

TEST(bundles_are_found_listed_and_described) {
    char name[] = "rock";
    weft_type handle = {.name = "Tracked"};
    Tracked value = {.value = 6};
    weft_bundle *unit = create_unit(f);
    weft_bundle *rock =
        weft_bundle_create(w, &(weft_bundle_desc){name, {WEFT_TYPE(Health)}, {{&handle, .value = &value}}});
    name[0] = '?';
    handle = (weft_type){0};
    value.value = 0;
    assert_ptr_equal(weft_bundle_find(w, "rock"), rock);
    assert_null(weft_bundle_find(w, "tank"));
    assert_true(weft_bundle_at(w, 0) == unit && weft_bundle_at(w, 1) == rock && !weft_bundle_at(w, 2));
    const weft_bundle_desc *desc = weft_bundle_describe(rock);
    assert_string_equal(desc->name, "rock");
    assert_string_equal(desc->required[0]->name, "Health");
    assert_string_equal(desc->with[0].type->name, "Tracked");
    assert_int_equal(FIELD(w, weft_spawn_bundle(w, rock, WEFT_DEFAULT(Health)), Tracked, value), 6);
}

TEST(bad_bundle_is_refused) {
    create_unit(f);
    const char *call = "weft_bundle_create";
    assert_nothing(f, weft_bundle_create(w, &(weft_bundle_desc){.name = "unit"}), WEFT_ERROR_CONFLICT, call, "unit");
    assert_nothing(f, weft_bundle_create(w, &(weft_bundle_desc){.name = NULL}), WEFT_ERROR_ARGUMENT, call, "name");
    assert_nothing(f, weft_bundle_create(w, &(weft_bundle_desc){"b", .required = {WEFT_TYPE(Hit)}}), WEFT_ERROR_MISSING,
                   call, "Hit");
    assert_nothing(
        f,
        weft_bundle_create(w, &(weft_bundle_desc){"b", .with = {{WEFT_TYPE(Tracked), .value = &(Tracked){.value = 1}},
                                                                {.type = WEFT_TYPE(Score)}}}),
        WEFT_ERROR_ARGUMENT, call, "Score");
    assert_nothing(f,
                   weft_bundle_create(w, &(weft_bundle_desc){"b", {WEFT_TYPE(Health)}, {{.type = WEFT_TYPE(Health)}}}),
                   WEFT_ERROR_ARGUMENT, call, "Health");
    assert_null(weft_bundle_at(w, 1));
    assert_live(f, 0);
}

static void spawn_followers(weft_world *w, fixture *f) {
    weft_spawn_bundle_named(w, "follower", WEFT_VALUE(Follows, {f->a, 1}));
    weft_spawn_bundle_named(w, "follower", WEFT_VALUE(Follows, {f->b, 2}));
}

PATH_TEST(bundle_links_edges_and_checks_their_targets_each_time) {
    f->a = weft_spawn_empty(w);
    f->b = weft_spawn_empty(w);
    f->c = weft_spawn_empty(w);
    weft_bundle_create(w, &(weft_bundle_desc){"follower",
                                              {WEFT_TYPE(Follows)},
                                              {{WEFT_TYPE(weft_child_of), .value = &(weft_child_of){f->c}}}});
    assert_ok(on_path(f, spawn_followers));
    assert_int_equal(weft_query_count(QUERY(w, .targeting = {{WEFT_TYPE(Follows), f->b}})), 1);
    assert_ok(weft_despawn(w, f->c));
    assert_int_equal(count_with(w, Follows), 0);
    on_path(f, spawn_followers);
    for (int i = 0; i < 2; i++) assert_error(f, WEFT_ERROR_DEAD_ENTITY, "weft_spawn_bundle", "weft_child_of");
}

TEST(bundle_follows_new_defaults_and_spawns_without_allocating) {
    weft_bundle *bundle = weft_bundle_create(w, &(weft_bundle_desc){"b", .with = {{.type = WEFT_TYPE(Health)}}});
    assert_ok(weft_reserve(w, 100, (const weft_type *[]){WEFT_TYPE(Health)}, 1));
    assert_ok(weft_register_component(w, Health, .fields = {WEFT_FIELD(Health, points, "int32_t")},
                                      .defaults = &(Health){7}));
    weft_spawn_bundle_raw(w, bundle, NULL, 0);
    uint64_t requests = f->heap.requests;
    for (int i = 1; i < 100; i++)
        assert_int_equal(FIELD(w, weft_spawn_bundle_raw(w, bundle, NULL, 0), Health, points), 7);
    assert_int_equal(f->heap.requests, requests);
}

static bool roll_health(void *value, void *ctx) {
    fixture *f = ctx;
    ((Health *)value)->points = (int32_t)weft_random_below(weft_resource_mut(f->w, weft_random), 10);
    assert_nothing(f, weft_spawn_empty(f->w), WEFT_ERROR_STATE, "weft_spawn", "hook");
    return true;
}

TEST(factory_beats_a_value_and_may_draw_from_a_resource_but_not_spawn) {
    weft_bundle *bundle =
        weft_bundle_create(w, &(weft_bundle_desc){"b", .with = {{WEFT_TYPE(Health), &(Health){50}, roll_health, f}}});
    assert_in_range(FIELD(w, weft_spawn_bundle_raw(w, bundle, NULL, 0), Health, points), 0, 9);
}

TEST(relationship_may_repeat_unless_it_is_exclusive) {
    weft_entity a = weft_spawn_empty(w), b = weft_spawn_empty(w);
    weft_bundle *fan =
        weft_bundle_create(w, &(weft_bundle_desc){"fan", .required = {WEFT_TYPE(Likes), WEFT_TYPE(Likes)}});
    weft_entity e = weft_spawn_bundle(w, fan, WEFT_VALUE(Likes, {a, 1}), WEFT_VALUE(Likes, {b, 2}));
    assert_true(weft_get_edge(w, e, Likes, a) && weft_get_edge(w, e, Likes, b));
    assert_nothing(
        f, weft_bundle_create(w, &(weft_bundle_desc){"torn", .required = {WEFT_TYPE(Follows), WEFT_TYPE(Follows)}}),
        WEFT_ERROR_ARGUMENT, "weft_bundle_create", "twice");
}

TEST(bundle_whose_value_cannot_be_copied_is_not_created) {
    f->ledger.fail_copy_at = f->ledger.copies + 1;
    assert_nothing(f,
                   weft_bundle_create(
                       w, &(weft_bundle_desc){"b", .with = {{WEFT_TYPE(Tracked), .value = &(Tracked){.value = 1}}}}),
                   WEFT_ERROR_MEMORY, "weft_bundle_create", "Tracked");
    assert_null(weft_bundle_find(w, "b"));
}

TEST(spawns_by_a_known_route_still_link_flip_and_tell) {
    weft_entity parent = weft_spawn_empty(w);
    weft_bundle *bundle =
        weft_bundle_create(w, &(weft_bundle_desc){"b", {WEFT_TYPE(weft_child_of)}, {{.type = WEFT_TYPE(Shield)}}});
    for (int i = 0; i < 8; i++) {
        if (i == 4) QUERY(w, .include = {WEFT_TYPE(Shield)}, .on_added = count_rows, .ctx = &f->calls);
        assert_false(weft_is_enabled(w, weft_spawn_bundle(w, bundle, WEFT_VALUE(weft_child_of, {parent})), Shield));
        assert_nothing(f, weft_spawn_bundle(w, bundle, WEFT_VALUE(weft_child_of, {99})), WEFT_ERROR_DEAD_ENTITY,
                       "weft_spawn_bundle", "99");
        assert_nothing(f, weft_spawn_bundle(w, bundle, WEFT_DEFAULT(weft_child_of)), WEFT_ERROR_DEAD_ENTITY,
                       "weft_spawn_bundle", "target");
    }
    assert_int_equal(f->calls, 8);
    assert_ok(weft_despawn(w, parent));
    assert_int_equal(weft_world_stats(w).entities, 0);
}

TEST(required_value_may_point_into_the_column_that_grows) {
    weft_bundle *bundle = weft_bundle_create(w, &(weft_bundle_desc){.name = "dot", .required = {WEFT_TYPE(Position)}});
    weft_entity e = weft_spawn(w, WEFT_VALUE(Position, {3, 4}));
    for (int i = 0; i < 100; i++) {
        e = weft_spawn_bundle(w, bundle, WEFT_REF(Position, weft_get(w, e, Position)));
        assert_true(weft_get(w, e, Position)->y == 4);
    }
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
