/* What "components", "enabled" and "parts" do to an entity that starts from a prefab. */
#include "tanks.h"

static uint32_t cargo_count(weft_world *w, weft_entity e) {
    uint32_t count;
    assert_non_null(weft_buffer(w, e, Cargo, &count));
    return count;
}

static void assert_plain_tank(weft_world *w, weft_entity hull) {
    assert_tree(w, hull, "hull(gun(barrel) hatch)");
    weft_entity gun = part_of(w, hull, "gun"), hatch = part_of(w, hull, "hatch");
    assert_true(FIELD(w, hull, Position, y) == 2 && FIELD(w, hull, Health, points) == 70);
    assert_int_equal(FIELD(w, hull, Tracked, value), 0x07070707);
    assert_int_equal(FIELD(w, hull, Aim, at), part_of(w, hull, "barrel"));
    assert_true(!weft_is_enabled(w, hull, Burning) && weft_is_enabled(w, hatch, Shield));
    const Cargo *cargo = weft_buffer(w, hull, Cargo, NULL);
    assert_true(cargo_count(w, hull) == 2 && cargo[0].packer == gun && cargo[0].count == 9 && cargo[1].packer == hatch);
    assert_string_equal(cargo[1].what, "tea");
    assert_true(weft_get_edge(w, hull, Likes, gun)->amount == 1 && weft_get_edge(w, hull, Likes, hatch)->amount == 2);
    assert_true(FIELD(w, hatch, Follows, target) == gun && FIELD(w, hatch, Follows, delay) == 0.5f);
    assert_true(FIELD(w, gun, Gun, range) == 40 && weft_has(w, gun, Velocity));
}

TEST(use_without_overrides_equals_its_prefab_in_every_kind_of_text) {
    static const char text[] = "{'entities': [{'prefab': 'tank'}]}";
    add_tank(w);
    assert_ok(load_text(w, text, NULL));
    assert_plain_tank(w, 1);
    assert_ok(load_text(w, text, &(weft_load_desc){.instantiate = true}));
    assert_plain_tank(w, 5);
    assert_plain_tank(w, spawn_named(w, "tank"));
    assert_plain_tank(w, spawn_text(w, text));
    weft_bytes save = save_of_text(w, text);
    assert_ok(LOAD(w, save, 0));
    assert_plain_tank(w, 1);
    assert_int_equal(weft_world_stats(w).entities, 4);
}

TEST(components_override_field_by_field_and_add_types) {
    add_tank(w);
    weft_entity hull = spawn_text(
        w, TANK("'components': {'Position': {'x': 8}, 'Health': {}, 'Frozen': true, 'Label': {'text': 'new'}},"
                "'parts': {'gun': {'comment': 'stronger', 'components': {'Gun': {'damage': 9}}}}"));
    assert_true(FIELD(w, hull, Position, x) == 8 && FIELD(w, hull, Position, y) == 2);
    assert_true(FIELD(w, hull, Health, points) == 70 && weft_has(w, hull, Frozen));
    assert_string_equal(FIELD(w, hull, Label, text), "new");
    const Gun *gun = weft_get(w, part_of(w, hull, "gun"), Gun);
    assert_true(gun->damage == 9 && gun->range == 40);
    assert_plain_tank(w, spawn_named(w, "tank"));
}

TEST(overrides_may_use_former_names) {
    add_tank(w);
    weft_entity hull = spawn_text(
        w, TANK("'components': {'Cannon': {'range': 1}}, 'parts': {'gun': {'components': {'Cannon': {'power': 9}}}}"));
    const Gun *gun = weft_get(w, part_of(w, hull, "gun"), Gun);
    assert_true(gun->damage == 9 && gun->range == 40 && FIELD(w, hull, Gun, range) == 1);
    hull = spawn_text(w, TANK("'parts': {'gun': {'components': {'Cannon': null}}}"));
    assert_false(weft_has(w, part_of(w, hull, "gun"), Gun));
    assert_bad_prefab(f, TANK("'components': {'Cannon': {}, 'Gun': {}}"), WEFT_ERROR_FORMAT, "two of its names");
}

TEST(null_removes_a_type) {
    add_tank(w);
    weft_entity hull = spawn_text(w, TANK("'components': {'Health': null, 'Cargo': null, 'Likes': null},"
                                          "'parts': {'gun': {'components': {'Gun': null, 'Velocity': null}}}"));
    assert_false(weft_has(w, hull, Health) || weft_has(w, hull, Cargo) || weft_has(w, hull, Likes));
    assert_false(weft_has(w, part_of(w, hull, "gun"), Velocity));
    assert_true(weft_has(w, hull, Position));
}

TEST(null_is_refused_where_it_would_do_nothing) {
    add_tank(w);
    DEFINE(w, "Tows", .kind = WEFT_KIND_RELATIONSHIP, .needs = {WEFT_TYPE(Health)});
    assert_bad_prefab(f, TANK("'components': {'Frozen': null}"), WEFT_ERROR_FORMAT,
                      "entities[0], Frozen: prefab \"tank\" gives it no such type to remove");
    assert_bad_prefab(f, TANK("'components': {'Owes': null}"), WEFT_ERROR_FORMAT, "no such type to remove");
    assert_bad_prefab(f, TANK("'parts': {'gun': {'components': {'Velocity': null}}}"), WEFT_ERROR_FORMAT,
                      "entities[0], part \"gun\", Velocity: Gun needs it");
    assert_bad_prefab(f, TANK("'components': {'Health': null, 'Tows': {'target': 'gun'}}"), WEFT_ERROR_FORMAT,
                      "Tows needs it");
    assert_bad_prefab(f, ONE("'Health': null"), WEFT_ERROR_FORMAT, "the value is null");
}

TEST(enabled_overrides_bits_and_a_new_value_keeps_them) {
    add_tank(w);
    weft_entity hull =
        spawn_text(w, TANK("'enabled': {'Burning': true}, 'parts': {'hatch': {'enabled': {'Shield': false}}}"));
    assert_true(weft_is_enabled(w, hull, Burning) && !weft_is_enabled(w, part_of(w, hull, "hatch"), Shield));
    hull = spawn_text(w, TANK("'components': {'Burning': {'damage': 1}, 'Shield': {}}"));
    assert_false(weft_is_enabled(w, hull, Burning) || weft_is_enabled(w, hull, Shield));
    assert_bad_prefab(f, TANK("'enabled': {'Shield': true}"), WEFT_ERROR_FORMAT, "Shield: the entity lacks");
    assert_bad_prefab(f, TANK("'components': {'Burning': null}, 'enabled': {'Burning': true}"), WEFT_ERROR_FORMAT,
                      "the entity lacks");
    assert_bad_prefab(f, TANK("'enabled': {'Health': true}"), WEFT_ERROR_FORMAT, "not enableable");
}

TEST(list_replaces_a_buffer_and_an_object_changes_its_only_element) {
    add_tank(w);
    weft_entity hull = spawn_text(w, TANK("'components': {'Cargo': [{'packer': 'barrel'}]},"
                                          "'parts': {'gun': {'components': {'Cargo': {'count': 5}}},"
                                          "          'hatch': {'components': {'Cargo': {'count': 6}}}}"));
    const Cargo *cargo = weft_buffer(w, hull, Cargo, NULL);
    assert_true(cargo_count(w, hull) == 1 && !cargo->what && !cargo->count &&
                cargo->packer == part_of(w, hull, "barrel"));
    cargo = weft_buffer(w, part_of(w, hull, "gun"), Cargo, NULL);
    assert_true(cargo_count(w, part_of(w, hull, "gun")) == 1 && cargo->count == 5);
    assert_string_equal(cargo->what, "oil");
    assert_int_equal(weft_buffer(w, part_of(w, hull, "hatch"), Cargo, NULL)->count, 6);
    assert_int_equal(cargo_count(w, spawn_text(w, TANK("'components': {'Cargo': []}"))), 0);
    assert_bad_prefab(f, TANK("'components': {'Cargo': {'count': 1}}"), WEFT_ERROR_FORMAT,
                      "Cargo: the prefab gives it 2 elements");
}

TEST(object_changes_the_edge_of_an_exclusive_relationship) {
    add_tank(w);
    weft_entity hull = spawn_text(w, TANK("'parts': {'hatch': {'components': {'Follows': {'delay': 2}}}}"));
    const Follows *edge = weft_get(w, part_of(w, hull, "hatch"), Follows);
    assert_true(edge->target == part_of(w, hull, "gun") && edge->delay == 2);
    hull = spawn_text(w, TANK("'parts': {'hatch': {'components': {'Follows': {'target': 'hull'}}}}"));
    edge = weft_get(w, part_of(w, hull, "hatch"), Follows);
    assert_true(edge->target == hull && edge->delay == 0.5f);
    assert_bad_prefab(f, TANK("'components': {'Follows': {'delay': 2}}"), WEFT_ERROR_FORMAT, "the edge has no target");
}

TEST(object_changes_or_adds_one_of_several_edges_and_a_list_replaces_them) {
    add_tank(w);
    weft_entity hull = spawn_text(w, TANK("'components': {'Likes': {'target': 'gun', 'amount': 8}}"));
    assert_int_equal(weft_get_edge(w, hull, Likes, part_of(w, hull, "gun"))->amount, 8);
    assert_int_equal(weft_get_edge(w, hull, Likes, part_of(w, hull, "hatch"))->amount, 2);
    hull = spawn_text(w, TANK("'components': {'Likes': {'target': 'barrel'}}"));
    assert_int_equal(weft_get_edge(w, hull, Likes, part_of(w, hull, "gun"))->amount, 1);
    assert_int_equal(weft_get_edge(w, hull, Likes, part_of(w, hull, "barrel"))->amount, 0);
    hull = spawn_text(w, TANK("'components': {'Likes': [{'target': 'hatch'}]}"));
    assert_null(weft_get_edge(w, hull, Likes, part_of(w, hull, "gun")));
    assert_int_equal(weft_get_edge(w, hull, Likes, part_of(w, hull, "hatch"))->amount, 0);
    assert_false(weft_has(w, spawn_text(w, TANK("'components': {'Likes': []}")), Likes));
    assert_bad_prefab(f, TANK("'components': {'Likes': {'amount': 3}}"), WEFT_ERROR_FORMAT, "the edge has no target");
}

TEST(null_removes_a_part_with_its_descendants_and_all_that_names_them) {
    add_tank(w);
    weft_entity hull = spawn_text(w, TANK("'parts': {'gun': null, 'barrel': null}")), hatch = part_of(w, hull, "hatch");
    assert_tree(w, hull, "hull(hatch)");
    assert_int_equal(weft_world_stats(w).entities, 2);
    const Cargo *cargo = weft_buffer(w, hull, Cargo, NULL);
    assert_true(FIELD(w, hull, Aim, at) == WEFT_NONE && cargo[0].packer == WEFT_NONE && cargo[1].packer == hatch);
    assert_true(FIELD(w, hull, Likes, target) == hatch && !weft_has(w, hatch, Follows));
    assert_bad_prefab(f, TANK("'parts': {'gun': null, 'barrel': {}}"), WEFT_ERROR_FORMAT,
                      "part \"barrel\": it is below a part that is removed");
    assert_bad_prefab(f, TANK("'parts': {'gun': null}, 'components': {'Aim': {'at': 'barrel'}}"), WEFT_ERROR_FORMAT,
                      "Aim.at: the part \"barrel\" is removed");
    assert_bad_prefab(f, TANK("'parts': {'gun': null, 'hatch': {'components': {'Follows': {'delay': 1}}}}"),
                      WEFT_ERROR_FORMAT, "the edge has no target");
}

TEST(text_that_describes_a_type_as_the_world_does_may_use_prefabs) {
    add_tank(w);
    assert_ok(load_text(w,
                        "{'types': {'Health': {'fields': [{'name': 'points', 'type': 'int32_t', 'default': 1}]},"
                        "           'Label': {'fields': [{'name': 'gone', 'type': 'bool'}]}},"
                        " 'entities': [{'prefab': 'tank'}, {'components': {'Health': {}, 'Label': {}}}]}",
                        NULL));
    assert_plain_tank(w, 1);
    assert_int_equal(FIELD(w, 2, Health, points), 1);
}

TEST(text_that_describes_a_prefabs_type_otherwise_is_refused) {
    static const char *const schemas[] = {
        "'Health': {'fields': [{'name': 'points', 'type': 'float'}]}",
        "'Health': {'fields': [{'name': 'points', 'type': 'int[2]'}]}",
        "'Health': {'fields': [{'name': 'points', 'type': 'int'}], 'buffer': true}",
        "'Health': {'fields': [{'name': 'points', 'type': 'int'}], 'enableable': true}",
        "'Position': {'fields': [{'name': 'y', 'type': 'float'}, {'name': 'x', 'type': 'float'}]}",
        "'Cannon': {'fields': [{'name': 'damage', 'type': 'int'}, {'name': 'range', 'type': 'int'}]}",
        "'Likes': {}"};
    add_tank(w);
    for (size_t i = 0; i < COUNT_OF(schemas); i++)
        assert_bad_prefab(f, repeated("{'entities': [{'prefab': 'tank'}], 'types': {", schemas[i], 1, "}}"),
                          WEFT_ERROR_FORMAT, "prefab \"tank\" has this type as it is now");
}

TEST(variant_keeps_transient_components_and_a_scene_drops_them) {
    const weft_type *glow =
        DEFINE(w, "Glow", .fields = {{"a", .type = "int"}, {"b", .type = "int"}}, .transient = true);
    const weft_type *raw =
        DEFINE(w, "Raw", .type = &(weft_type){"Raw", 4, .align = 4}, .buffer = true, .transient = true);
    const weft_type *sound = DEFINE(w, "Sound", .type = &(weft_type){"Sound", 4, .align = 4}, .transient = true);
    make_prefab(w, "lamp", ONE("'Glow': {'a': 1, 'b': 2}, 'Sound': {}, 'Raw': []"));
    static const char text[] = "{'entities': [{'prefab': 'lamp', 'components': {'Glow': {'b': 3}}}]}";
    weft_entity lamp = spawn_text(w, text);
    assert_memory_equal(weft_get_raw(w, lamp, glow), ((int32_t[]){1, 3}), 2 * sizeof(int32_t));
    assert_true(weft_has_raw(w, lamp, sound) && weft_has_raw(w, lamp, raw));
    assert_ok(load_text(w, text, NULL));
    assert_false(weft_has_raw(w, 1, glow));
}

static bool save_aim(const void *value, weft_write_fn *write, void *sink, UNUSED void *ctx) {
    return write(sink, value, sizeof(Aim));
}

static bool load_aim(void *value, const void *data, size_t size, UNUSED void *ctx) {
    return size == sizeof(Aim) && memcpy(value, data, size);
}

TEST(sparse_components_are_overridden_as_others_are) {
    const weft_type *mood = DEFINE(w, "Mood", .sparse = true, .fields = {{"a", .type = "int"}, {"b", .type = "int"}});
    make_prefab(w, "tank", ONE("'Mood': {'a': 1, 'b': 2}"));
    weft_entity e = spawn_text(w, TANK("'components': {'Mood': {'b': 3}}"));
    assert_memory_equal(weft_get_raw(w, e, mood), ((int[]){1, 3}), 2 * sizeof(int));
    assert_false(weft_has_raw(w, spawn_text(w, TANK("'components': {'Mood': null}")), mood));
}

TEST(ids_that_a_save_hook_wrote_are_not_inherited_wrongly) {
    const weft_type *type =
        DEFINE(w, "Hooked", .fields = {{"at", .type = "entity"}}, .save = save_aim, .load = load_aim);
    weft_entity root = weft_spawn_empty(w);
    assert_ok(weft_set_raw(w, root, type, &root));
    assert_non_null(weft_prefab_from_entity(w, "tank", root));
    assert_bad_prefab(f, TANK("'components': {}"), WEFT_ERROR_FORMAT, "Hooked.bytes: the IDs that a save hook wrote");
    assert_false(weft_has_raw(w, spawn_text(w, TANK("'components': {'Hooked': null}")), type));
}

TEST(base_that_no_save_could_hold_is_refused_by_name) {
    const weft_type *type = DEFINE(w, "Raw", .type = &(weft_type){"Raw", 4, .align = 4});
    assert_non_null(weft_prefab_from_entity(w, "tank", weft_spawn(w, weft_make_value(type, NULL))));
    assert_bad_prefab(f, TANK("'components': {}"), WEFT_ERROR_ARGUMENT, "Raw");
}
