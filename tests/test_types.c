/* Types: handles and registration. */
#include "support/support.h"

typedef Position Place;
WEFT_DECLARE_AS(Place, "game.Place");
WEFT_DECLARE_TAG(Fresh);

typedef struct Bond {
    weft_entity target;
    float strength;
} Bond;
WEFT_DECLARE(Bond);

#define REGISTER "weft_register"

TEST(handle_works_in_worlds_that_registered_in_different_orders) {
    fixture other;
    weft_world *second = fixture_open_bare(&other, NULL);
    assert_ok(weft_register_component(second, Health));
    assert_ok(weft_register_component(second, Velocity));
    assert_ok(weft_register_component(second, Position));
    weft_entity a = weft_spawn(w, WEFT_VALUE(Position, {1, 2}), WEFT_VALUE(Velocity, {3, 4}));
    weft_entity b = weft_spawn(second, WEFT_VALUE(Position, {5, 6}), WEFT_VALUE(Velocity, {7, 8}));
    assert_exactly(FIELD(w, a, Position, x), 1);
    assert_exactly(FIELD(second, b, Position, x), 5);
    assert_exactly(FIELD(w, a, Velocity, x), 3);
    assert_exactly(FIELD(second, b, Velocity, x), 7);
    assert_ptr_equal(weft_get_raw(second, b, weft_type_find(w, "Velocity")), weft_get(second, b, Velocity));
    fixture_close(&other);
}

TEST(handle_with_only_a_name_takes_the_worlds_size) {
    weft_spawn(w, WEFT_VALUE(Position, {1, 2}));
    weft_entity e = weft_spawn(w, WEFT_VALUE(Position, {3, 4}));
    weft_type by_name = {.name = "Position"};
    for (int pass = 0; pass < 2; pass++) {
        assert_ptr_equal(weft_get_raw(w, e, &by_name), weft_get(w, e, Position));
        assert_ptr_equal(weft_get_mut_raw(w, e, &by_name), weft_get(w, e, Position));
        assert_ok(weft_set_raw(w, e, &by_name, &(Position){5, (float)pass}));
        assert_exactly(FIELD(w, e, Position, y), pass);
    }
}

TEST(handle_of_another_size_is_refused) {
    weft_entity e = weft_spawn(w, WEFT_VALUE(Position, {1, 2}));
    weft_type larger = {.name = "Position", .size = 16, .align = 4};
    float value[4] = {9, 9, 9, 9};
    for (int pass = 0; pass < 2; pass++) {
        assert_refused(f, weft_set_raw(w, e, &larger, value), WEFT_ERROR_CONFLICT, "weft_set", "Position");
        assert_nothing(f, weft_get_raw(w, e, &larger), WEFT_ERROR_CONFLICT, "weft_get", "Position");
        assert_nothing(f, weft_get_mut_raw(w, e, &larger), WEFT_ERROR_CONFLICT, "weft_get_mut", "Position");
        assert_nothing(f, weft_spawn(w, weft_make_value(&larger, value)), WEFT_ERROR_CONFLICT, "weft_spawn",
                       "Position");
    }
    assert_exactly(FIELD(w, e, Position, x), 1);
}

TEST(two_names_for_one_struct_are_two_types) {
    assert_ok(weft_register_component(w, Place));
    weft_entity e = weft_spawn(w, WEFT_VALUE(Place, {1, 2}));
    assert_false(weft_has(w, e, Position));
    assert_non_null(weft_type_find(w, "game.Place"));
    assert_null(weft_type_find(w, "Place"));
}

TEST(registration_copies_everything_it_is_given) {
    char name[] = "Mana", field[] = "amount", former[] = "Magic";
    int32_t defaults = 40;
    weft_type handle = {.name = name, .size = 4, .align = 4}, needed = {.name = "Health"};
    weft_type_desc desc = {&handle, .fields = {{field, "int32_t", 0, 4, former, 0}}, .defaults = &defaults,
                           .needs = {&needed}, .formerly = former};
    assert_ok(weft_register_raw(w, &desc));
    name[0] = field[0] = former[0] = '?';
    defaults = 0;
    handle = needed = (weft_type){0};

    const weft_type_info *info = weft_type_describe(w, weft_type_find(w, "Mana"));
    assert_string_equal(info->type->name, "Mana");
    assert_string_equal(info->formerly, "Magic");
    assert_string_equal(info->fields[0].name, "amount");
    assert_string_equal(info->fields[0].formerly, "Magic");
    weft_entity e = weft_spawn(w, weft_make_value(info->type, NULL));
    assert_int_equal(*(const int32_t *)weft_get_raw(w, e, info->type), 40);
    assert_true(weft_has(w, e, Health));
}

TEST(types_are_listed_in_the_order_of_registration) {
    uint32_t count = 0;
    while (weft_type_at(w, count)) count++;
    assert_ok(weft_register_component(w, Place));
    assert_ok(weft_register_component(w, Fresh));
    assert_string_equal(weft_type_at(w, count)->name, "game.Place");
    assert_int_equal(weft_type_at(w, count)->size, sizeof(Place));
    assert_ptr_equal(weft_type_at(w, count + 1), weft_type_find(w, "Fresh"));
    assert_null(weft_type_at(w, count + 2));
}

TEST(description_gives_kind_and_flags) {
    const weft_type_info *part = weft_type_describe(w, WEFT_TYPE(PartOf)),
                         *shield = weft_type_describe(w, WEFT_TYPE(Shield));
    assert_int_equal(part->kind, WEFT_KIND_RELATIONSHIP);
    assert_true(part->exclusive && part->reverse_index && part->cascade_delete && !part->sparse && !part->enableable);
    assert_true(shield->enableable && shield->starts_off && !shield->exclusive && !shield->transient &&
                !shield->opaque);
    assert_true(weft_type_describe(w, WEFT_TYPE(Owes))->sparse);
    assert_true(weft_type_describe(w, WEFT_TYPE(Owned))->transient);
    assert_true(weft_type_describe(w, WEFT_TYPE(Tracked))->has_save_hooks && !shield->has_save_hooks);
    assert_int_equal(weft_type_describe(w, WEFT_TYPE(Score))->kind, WEFT_KIND_RESOURCE);
    assert_int_equal(((const Health *)weft_type_describe(w, WEFT_TYPE(Health))->defaults)->points, FULL_HEALTH);
    assert_null(weft_type_describe(w, WEFT_TYPE(Unregistered)));
}

static void write_unregistered(weft_world *w, fixture *f) {
    assert_int_equal(weft_set_raw(w, f->a, WEFT_TYPE(Unregistered), NULL), WEFT_ERROR_MISSING);
    assert_int_equal(weft_add(w, f->a, Unregistered), WEFT_ERROR_MISSING);
    assert_int_equal(weft_spawn(w, WEFT_DEFAULT(Position), WEFT_DEFAULT(Unregistered)), WEFT_NONE);
    assert_int_equal(weft_set_enabled(w, f->a, Unregistered, true), WEFT_ERROR_MISSING);
    assert_int_equal(weft_batch_spawn(w, &(weft_batch_desc){.count = 1, .types = {WEFT_TYPE(Unregistered)}}).count, 0);
}

PATH_TEST(writing_an_unregistered_type_is_an_error_that_names_it) {
    f->a = weft_spawn_empty(w);
    on_path(f, write_unregistered);
    const char *calls[] = {"weft_set", "weft_add", "weft_spawn", "weft_set_enabled", "weft_batch_spawn"};
    for (size_t i = 0; i < COUNT_OF(calls); i++) assert_error(f, WEFT_ERROR_MISSING, calls[i], "Unregistered");
    assert_int_equal(count_with(w, Position), 0);
}

TEST(reading_an_unregistered_type_finds_nothing) {
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Position));
    assert_false(weft_has(w, e, Unregistered));
    assert_false(weft_is_enabled(w, e, Unregistered));
    assert_null(weft_get(w, e, Hit));
}

TEST(registering_again_replaces_defaults_and_keeps_values) {
    weft_entity old = weft_spawn(w, WEFT_DEFAULT(Health));
    assert_ok(weft_register_component(w, Health, .fields = {WEFT_FIELD(Health, points, "int32_t")},
                                      .defaults = &(Health){7}));
    assert_int_equal(FIELD(w, old, Health, points), FULL_HEALTH);
    assert_int_equal(FIELD(w, weft_spawn(w, WEFT_DEFAULT(Health)), Health, points), 7);
}

static bool double_x(void *value, UNUSED void *ctx) {
    ((Position *)value)->x *= 2;
    return true;
}

TEST(registering_again_replaces_hooks_in_archetypes_that_exist) {
    assert_ok(weft_register_component(w, Place));
    weft_entity e = weft_spawn(w, WEFT_VALUE(Place, {1, 0})), bare = weft_spawn_empty(w), other = weft_spawn_empty(w);
    assert_ok(weft_set(w, bare, Place, {1, 0}));
    assert_ok(weft_register_component(w, Place, .init = double_x));
    assert_ok(weft_set(w, e, Place, {2, 0}));
    assert_ok(weft_set(w, other, Place, {3, 0}));
    assert_exactly(FIELD(w, e, Place, x), 4);
    assert_exactly(FIELD(w, other, Place, x), 6);
    assert_exactly(FIELD(w, weft_spawn(w, WEFT_VALUE(Place, {4, 0})), Place, x), 8);
    assert_ok(weft_register_component(w, Place));
    assert_ok(weft_set(w, e, Place, {2, 0}));
    assert_exactly(FIELD(w, e, Place, x), 2);
}

TEST(registering_again_with_any_other_difference_is_a_conflict) {
    const weft_field points = WEFT_FIELD(Health, points, "int32_t");
    weft_type wider = {.name = "Health", .size = 8, .align = 8};
    const weft_type_desc descs[] = {
        {.type = &wider},
        {.type = WEFT_TYPE(Health)},
        {WEFT_TYPE(Health), .fields = {WEFT_FIELD(Health, points, "float")}},
        {WEFT_TYPE(Health), .fields = {{"hp", "int32_t", 0, 4, NULL, 0}}},
        {WEFT_TYPE(Health), WEFT_KIND_RESOURCE, .fields = {points}},
        {WEFT_TYPE(Health), .fields = {points}, .enableable = true},
        {WEFT_TYPE(Health), .fields = {points}, .transient = true},
        {WEFT_TYPE(Health), .fields = {points}, .needs = {WEFT_TYPE(Position)}},
    };
    for (size_t i = 0; i < COUNT_OF(descs); i++)
        assert_refused(f, weft_register_raw(w, &descs[i]), WEFT_ERROR_CONFLICT, REGISTER, "Health");
    assert_int_equal(FIELD(w, weft_spawn(w, WEFT_DEFAULT(Health)), Health, points), FULL_HEALTH);
}

TEST(registering_again_is_refused_in_a_scope) {
    weft_defer(w);
    assert_ok(weft_register_component(w, Fresh));
    assert_refused(f, weft_register_component(w, Frozen), WEFT_ERROR_STATE, REGISTER, "Frozen");
    assert_ok(weft_commit(w));
}

TEST(flags_that_contradict_each_other_are_refused) {
    const weft_kind edge = WEFT_KIND_RELATIONSHIP;
    const weft_type_desc descs[] = {
        {WEFT_TYPE(Bond), .exclusive = true},
        {WEFT_TYPE(Bond), .reverse_index = true},
        {WEFT_TYPE(Bond), .cascade_delete = true},
        {WEFT_TYPE(Bond), .starts_off = true},
        {WEFT_TYPE(Bond), edge, .enableable = true},
        {WEFT_TYPE(Bond), WEFT_KIND_RESOURCE, .enableable = true},
        {WEFT_TYPE(Bond), edge, .exclusive = true, .cascade_delete = true},
        {WEFT_TYPE(Bond), edge, .sparse = true, .cascade_delete = true},
        {WEFT_TYPE(Bond), .kind = (weft_kind)3},
        {WEFT_TYPE(Bond), WEFT_KIND_RESOURCE, .needs = {WEFT_TYPE(Health)}},
        {WEFT_TYPE(Bond), edge, .fields = {WEFT_FIELD(Bond, strength, "float")}, .opaque = true},
        {WEFT_TYPE(Bond), .opaque = true, .save = tracked_desc(NULL).save, .load = tracked_desc(NULL).load},
        {WEFT_TYPE(Bond), .save = tracked_desc(NULL).save},
        {WEFT_TYPE(Bond), .load = tracked_desc(NULL).load},
        {WEFT_TYPE(Bond), .defaults = &(Bond){0, 1}, .drop = tracked_desc(NULL).drop},
    };
    for (size_t i = 0; i < COUNT_OF(descs); i++)
        assert_refused(f, weft_register_raw(w, &descs[i]), WEFT_ERROR_ARGUMENT, REGISTER, "Bond");
    assert_null(weft_type_find(w, "Bond"));
    assert_refused(f, weft_register_component(w, Fresh, .init = double_x), WEFT_ERROR_ARGUMENT, REGISTER, "tag");
}

TEST(relationship_must_have_room_for_its_target) {
    weft_type small = {.name = "Small", .size = 4, .align = 4};
    assert_refused(f, weft_register_raw(w, &(weft_type_desc){&small, .kind = WEFT_KIND_RELATIONSHIP}),
                   WEFT_ERROR_ARGUMENT, REGISTER, "Small");
}

TEST(handle_needs_a_name_and_a_sound_layout) {
    weft_type unnamed = {0}, empty = {.name = ""}, odd = {"Odd", 12, 3, 0, NULL}, ragged = {"Ragged", 6, 4, 0, NULL};
    assert_refused(f, weft_register_raw(w, &(weft_type_desc){.type = &unnamed}), WEFT_ERROR_ARGUMENT, REGISTER, "name");
    assert_refused(f, weft_register_raw(w, &(weft_type_desc){.type = &empty}), WEFT_ERROR_ARGUMENT, REGISTER, "name");
    assert_refused(f, weft_register_raw(w, &(weft_type_desc){.type = &odd}), WEFT_ERROR_ARGUMENT, REGISTER, "Odd");
    assert_refused(f, weft_register_raw(w, &(weft_type_desc){.type = &ragged}), WEFT_ERROR_ARGUMENT, REGISTER,
                   "Ragged");
}

TEST(needs_takes_only_registered_components) {
    assert_refused(f, weft_register_component(w, Fresh, .needs = {WEFT_TYPE(Unregistered)}), WEFT_ERROR_MISSING,
                   REGISTER, "Unregistered");
    assert_refused(f, weft_register_component(w, Fresh, .needs = {WEFT_TYPE(Likes)}), WEFT_ERROR_ARGUMENT, REGISTER,
                   "Likes");
    assert_refused(f, weft_register_component(w, Fresh, .needs = {WEFT_TYPE(Score)}), WEFT_ERROR_ARGUMENT, REGISTER,
                   "Score");
    assert_null(weft_type_find(w, "Fresh"));
}

WEFT_DECLARE_TAG(Knight);

/* Knight needs Place, which needs Health and Shield. */
static void register_knight(weft_world *w) {
    assert_ok(
        weft_register_component(w, Place, .defaults = &(Place){1, 2}, .needs = {WEFT_TYPE(Health), WEFT_TYPE(Shield)}));
    assert_ok(weft_register_component(w, Knight, .needs = {WEFT_TYPE(Place)}));
}

static void assert_equipped(weft_world *w, weft_entity e, int32_t points) {
    assert_true(weft_has(w, e, Knight) && weft_has(w, e, Shield));
    assert_false(weft_is_enabled(w, e, Shield));
    assert_exactly(FIELD(w, e, Place, y), 2);
    assert_int_equal(FIELD(w, e, Health, points), points);
}

static void make_knights(weft_world *w, fixture *f) {
    assert_ok(weft_add(w, f->a, Knight));
    assert_ok(weft_set_raw(w, f->b, WEFT_TYPE(Knight), NULL));
    weft_spawn(w, WEFT_DEFAULT(Knight), WEFT_VALUE(Health, {6}), WEFT_VALUE(weft_key, {"spawned"}));
    weft_spawn_bundle_named(w, "knight", WEFT_VALUE(weft_key, {"bundled"}));
}

PATH_TEST(needs_are_transitive_and_given_values_beat_defaults) {
    register_knight(w);
    weft_bundle_create(w, &(weft_bundle_desc){"knight", {WEFT_TYPE(weft_key)}, {{.type = WEFT_TYPE(Knight)}}});
    f->a = weft_spawn_empty(w);
    f->b = weft_spawn(w, WEFT_VALUE(Health, {5}));
    assert_ok(on_path(f, make_knights));
    assert_equipped(w, f->a, FULL_HEALTH);
    assert_equipped(w, f->b, 5);
    assert_equipped(w, weft_key_find(w, "spawned"), 6);
    assert_equipped(w, weft_key_find(w, "bundled"), FULL_HEALTH);
}

TEST(world_tells_what_a_type_needs) {
    register_knight(w);
    assert_true(weft_type_needs(w, WEFT_TYPE(Knight), WEFT_TYPE(Place)));
    assert_true(weft_type_needs(w, WEFT_TYPE(Knight), &(weft_type){.name = "Shield"}));
    assert_false(weft_type_needs(w, WEFT_TYPE(Place), WEFT_TYPE(Knight)));
    assert_false(weft_type_needs(w, WEFT_TYPE(Knight), WEFT_TYPE(Knight)));
    assert_false(weft_type_needs(w, WEFT_TYPE(Knight), WEFT_TYPE(Unregistered)));
    assert_false(weft_type_needs(w, WEFT_TYPE(Unregistered), WEFT_TYPE(Health)));
    assert_false(weft_type_needs(w, WEFT_TYPE(Knight), NULL) || weft_type_needs(w, NULL, WEFT_TYPE(Health)));
    assert_false(weft_type_needs(NULL, WEFT_TYPE(Knight), WEFT_TYPE(Place)));
    assert_int_equal(weft_last_error(w)->code, WEFT_OK);
}

TEST(needs_apply_to_every_batch_call) {
    register_knight(w);
    assert_equipped(w, BATCH(w, 1, WEFT_TYPE(Knight)).first, FULL_HEALTH);
    weft_entity a = weft_spawn(w, WEFT_DEFAULT(Enemy)),
                b = weft_spawn(w, WEFT_DEFAULT(Frozen), WEFT_VALUE(Health, {5})),
                c = weft_spawn(w, WEFT_DEFAULT(Marked));
    assert_ok(weft_batch_add(QUERY_OF(w, Enemy), Knight));
    assert_ok(weft_batch_set(QUERY_OF(w, Frozen), WEFT_DEFAULT(Knight)));
    assert_ok(weft_batch_fill(QUERY_OF(w, Marked), Knight, {count_rows, &f->calls, 0}));
    assert_equipped(w, a, FULL_HEALTH);
    assert_equipped(w, b, 5);
    assert_equipped(w, c, FULL_HEALTH);
}

TEST(relationship_brings_what_it_needs) {
    for (int sparse = 0; sparse < 2; sparse++) {
        w = fixture_reopen(f, NULL);
        assert_ok(weft_register_relationship(w, Bond, .needs = {WEFT_TYPE(Health)}, .sparse = sparse));
        weft_entity target = weft_spawn_empty(w), e = weft_spawn_empty(w);
        assert_ok(weft_set(w, e, Bond, {target, 1}));
        assert_int_equal(FIELD(w, e, Health, points), FULL_HEALTH);
        assert_true(weft_has(w, weft_spawn(w, WEFT_VALUE(Bond, {target, 1})), Health));
    }
}

TEST(needed_component_can_be_removed_and_outlives_what_needed_it) {
    register_knight(w);
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Knight));
    assert_ok(weft_remove(w, e, Health));
    assert_false(weft_has(w, e, Health));
    assert_ok(weft_remove(w, e, Knight));
    assert_true(weft_has(w, e, Place));
}

TEST(moves_made_before_do_not_skip_or_take_away_what_is_needed) {
    register_knight(w);
    for (int round = 0; round < 3; round++) {
        weft_entity e = weft_spawn_empty(w);
        assert_ok(weft_add(w, e, Knight));
        assert_ok(weft_remove(w, e, Knight));
        assert_true(weft_has(w, e, Place));
        assert_ok(weft_add(w, e, Knight));
        assert_ok(weft_remove(w, e, Health));
        assert_ok(weft_remove(w, e, Knight));
        assert_ok(weft_add(w, e, Knight));
        assert_equipped(w, e, FULL_HEALTH);
    }
}

TEST(registering_again_compares_every_flag_field_and_need) {
    const weft_kind edge = WEFT_KIND_RELATIONSHIP;
    const weft_type_desc pairs[][2] = {
        {{WEFT_TYPE(Bond), .opaque = true}, {.type = WEFT_TYPE(Bond)}},
        {{WEFT_TYPE(Bond), .enableable = true}, {WEFT_TYPE(Bond), .enableable = true, .starts_off = true}},
        {{WEFT_TYPE(Bond), .kind = edge}, {WEFT_TYPE(Bond), edge, .exclusive = true}},
        {{WEFT_TYPE(Bond), .kind = edge}, {WEFT_TYPE(Bond), edge, .sparse = true}},
        {{WEFT_TYPE(Bond), .kind = edge}, {WEFT_TYPE(Bond), edge, .reverse_index = true}},
        {{WEFT_TYPE(Bond), edge, .exclusive = true, .sparse = true},
         {WEFT_TYPE(Bond), edge, .exclusive = true, .sparse = true, .cascade_delete = true}},
        {{WEFT_TYPE(Bond), .needs = {WEFT_TYPE(Health)}}, {WEFT_TYPE(Bond), .needs = {WEFT_TYPE(Frozen)}}},
        {{WEFT_TYPE(Bond), .fields = {{"a", "int[1]", 0, 4, NULL, 0}, {"b", "int[3]", 4, 12, NULL, 0}}},
         {WEFT_TYPE(Bond), .fields = {{"a", "int[2]", 0, 8, NULL, 0}, {"b", "int[2]", 8, 8, NULL, 0}}}},
        {{WEFT_TYPE(Bond), .fields = {{"a", "int[2]", 0, 8, NULL, 0}, {"b", "int[2]", 8, 8, NULL, 0}}},
         {WEFT_TYPE(Bond), .fields = {{"a", "int[2]", 8, 8, NULL, 0}, {"b", "int[2]", 0, 8, NULL, 0}}}},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        w = fixture_reopen(f, NULL);
        assert_ok(weft_register_raw(w, &pairs[i][0]));
        assert_ok(weft_register_raw(w, &pairs[i][0]));
        assert_refused(f, weft_register_raw(w, &pairs[i][1]), WEFT_ERROR_CONFLICT, REGISTER, "Bond");
    }
    assert_refused(f, weft_register_component(w, weft_key), WEFT_ERROR_CONFLICT, REGISTER, "own");
}

TEST(type_may_need_itself_or_one_type_twice) {
    register_knight(w);
    assert_ok(weft_register_component(w, Fresh, .needs = {WEFT_TYPE(Fresh), WEFT_TYPE(Health), WEFT_TYPE(Knight)}));
    assert_equipped(w, weft_spawn(w, WEFT_DEFAULT(Fresh)), FULL_HEALTH);
}

TEST(edge_whose_target_died_first_still_brings_what_it_needs) {
    assert_ok(weft_register_relationship(w, Bond, .needs = {WEFT_TYPE(Health)}));
    weft_entity target = weft_spawn_empty(w), e = weft_spawn_empty(w);
    weft_defer(w);
    assert_ok(weft_despawn(w, target));
    assert_ok(weft_set(w, e, Bond, {target, 1}));
    assert_ok(weft_commit(w));
    assert_true(weft_has(w, e, Health) && !weft_has(w, e, Bond));
}

TEST(handle_with_a_size_and_no_alignment_gets_one_that_divides_it) {
    assert_ok(weft_register_raw(w, &(weft_type_desc){.type = &(weft_type){.name = "Blob", .size = 12}}));
    assert_int_equal(weft_type_find(w, "Blob")->align, 4);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
