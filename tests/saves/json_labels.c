/* The labels of parts: in variants, in nested prefabs and in scenes. */
#include "tanks.h"

#define CHILD(name, parent) "'weft_name': {'text': '" name "'}, 'weft_child_of': {'target': '" parent "'}"

static const char convoy_text[] =
    "{'entities': [{'id': 'hull', 'components': {'weft_name': {'text': 'convoy'}, 'Aim': {'at': 'right/barrel'}}},"
    " {'id': 'left', 'prefab': 'tank', 'components': {" CHILD(
        "left", "hull") "}},"
                        " {'id': 'right', 'prefab': 'tank', 'components': {" CHILD(
                            "right", "hull") "}, 'parts': {'hatch': null}}]}";

TEST(variant_of_a_variant_has_the_labels_of_both) {
    add_tank(w);
    make_prefab(
        w, "heavy",
        "{'entities': [{'id': 'sight', 'components': {" CHILD(
            "sight",
            "gun") ", 'Aim': {'at': 'heavy/hatch'}}},"
                   " {'id': 'heavy', 'prefab': 'tank', 'parts': {'gun': {'components': {'Gun': {'damage': 9}}}}}]}");
    weft_entity hull =
        spawn_text(w, "{'entities': [{'prefab': 'heavy', 'parts': {'gun': {'components': {'Gun': {'range': 1}}},"
                      "  'sight': {'components': {'Frozen': {}}}}},"
                      " {'components': {" CHILD("flag", "heavy") "}}]}");
    assert_tree(w, hull, "hull(gun(barrel sight) hatch flag)");
    const Gun *gun = weft_get(w, part_of(w, hull, "gun"), Gun);
    assert_true(gun->damage == 9 && gun->range == 1 && weft_has(w, part_of(w, hull, "sight"), Frozen));
    assert_int_equal(FIELD(w, part_of(w, hull, "sight"), Aim, at), part_of(w, hull, "hatch"));
    assert_bad_prefab(f, "{'entities': [{'prefab': 'heavy', 'parts': {'heavy/gun': {}}}]}", WEFT_ERROR_FORMAT,
                      "use one of: barrel, gun, hatch, sight");
}

TEST(nested_prefab_has_its_parts_under_its_id) {
    add_tank(w);
    weft_entity root = spawn_named(w, weft_prefab_name(make_prefab(w, "convoy", convoy_text)));
    assert_tree(w, root, "convoy(left(gun(barrel) hatch) right(gun(barrel)))");
    weft_entity left = part_of(w, root, "left"), right = part_of(w, root, "right");
    assert_int_equal(FIELD(w, root, Aim, at), part_of(w, right, "barrel"));
    assert_int_equal(FIELD(w, left, Aim, at), part_of(w, left, "barrel"));
    root = spawn_text(w, "{'entities': [{'prefab': 'convoy', 'parts': {'left/gun': null, 'right/barrel': "
                         "{'components': {'Frozen': {}}}}}]}");
    assert_tree(w, root, "convoy(left(hatch) right(gun(barrel)))");
    assert_true(weft_has(w, part_of(w, root, "barrel"), Frozen));
}

TEST(scene_names_its_own_ids_the_parts_of_a_use_and_any_part_by_path) {
    add_tank(w);
    make_prefab(w, "convoy", convoy_text);
    assert_ok(load_text(
        w,
        "{'entities': [{'id': 'flag', 'components': {'Aim': {'at': 'c/left/gun'}, 'Likes': {'target': '7/hatch'}}},"
        " {'id': 'tank1', 'prefab': 'tank', 'components': {'Aim': {'at': 'hatch'}, 'weft_key': {'text': 'one'}},"
        "  'parts': {'gun': {'components': {'Aim': {'at': 'flag'}}}, 'barrel': {'components': {'Aim': {'at': "
        "'hull'}}}}},"
        " {'id': 7, 'prefab': 'tank', 'components': {'Aim': {'at': 'tank1/gun'}}},"
        " {'id': 'c', 'prefab': 'convoy'}]}",
        NULL));
    weft_entity flag = 1, one = 2, convoy = 3;
    assert_int_equal(weft_key_find(w, "one"), one);
    assert_int_equal(FIELD(w, flag, Aim, at), part_of(w, part_of(w, convoy, "left"), "gun"));
    assert_int_equal(FIELD(w, flag, Likes, target), part_of(w, 7, "hatch"));
    assert_int_equal(FIELD(w, one, Aim, at), part_of(w, one, "hatch"));
    assert_int_equal(FIELD(w, part_of(w, one, "gun"), Aim, at), flag);
    assert_int_equal(FIELD(w, part_of(w, one, "barrel"), Aim, at), one);
    assert_int_equal(FIELD(w, 7, Aim, at), part_of(w, one, "gun"));
}

TEST(instantiated_uses_go_under_the_given_parent) {
    add_tank(w);
    weft_entity camp = weft_spawn(w, WEFT_VALUE(weft_name, {"camp"}));
    assert_ok(load_text(w, "{'entities': [{'prefab': 'tank'}, {'prefab': 'tank', 'parts': {'gun': null}}]}",
                        &(weft_load_desc){.instantiate = true, .parent = camp}));
    assert_tree(w, camp, "camp(hull(gun(barrel) hatch) hull(hatch))");
}

TEST(children_keep_their_order_with_those_of_the_base_first) {
    add_tank(w);
    assert_tree(
        w,
        spawn_text(
            w, "{'entities': [{'components': {" CHILD(
                   "a",
                   "hull") "}},"
                           " {'prefab': 'tank', 'parts': {'gun': {'components': {'weft_child_of': {'target': 'hull'}}},"
                           "   'barrel': {'components': {'weft_child_of': {'target': 'hull'}}}}},"
                           " {'components': {" CHILD("b", "hull") "}}]}"),
        "hull(gun hatch a b barrel)");
    assert_tree(w,
                spawn_text(w, "{'entities': [{'prefab': 'tank'}, {'id': 'a', 'components': {" CHILD(
                                  "a", "hull") "}}],"
                                               " 'link_order': {'weft_child_of': {'hull': ['a', 'hatch']}}}"),
                "hull(a hatch gun(barrel))");
}

TEST(label_of_a_removed_part_is_free) {
    add_tank(w);
    weft_entity hull =
        spawn_text(w, "{'entities': [{'prefab': 'tank', 'parts': {'gun': null}, 'components': {'Aim': {'at': 'gun'}}},"
                      " {'id': 'gun', 'components': {" CHILD("laser", "hull") "}}]}");
    assert_tree(w, hull, "hull(hatch laser)");
    assert_int_equal(FIELD(w, hull, Aim, at), part_of(w, hull, "laser"));
}

TEST(prefab_of_living_entities_is_labelled_by_their_names) {
    weft_entity car = weft_spawn(w, WEFT_VALUE(weft_name, {"car"}));
    static const char *const names[] = {"wheel", "seat", "wheel"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        weft_spawn(w, WEFT_VALUE(weft_name, {names[i]}), WEFT_VALUE(weft_child_of, {car}));
    weft_spawn(w, WEFT_VALUE(weft_child_of, {car}));
    assert_non_null(weft_prefab_from_entity(w, "tank", car));
    assert_tree(w, spawn_text(w, TANK("'id': 'x', 'parts': {'seat': null}")), "car(wheel wheel ?)");
    assert_bad_prefab(f, TANK("'parts': {'wheel': null}"), WEFT_ERROR_FORMAT, "has several parts \"wheel\"");
    assert_bad_prefab(f, TANK("'components': {'Aim': {'at': 'wheel'}}"), WEFT_ERROR_FORMAT,
                      "several parts have the label");
    assert_refused(
        f,
        load_text(w, "{'entities': [{'id': 'x', 'prefab': 'tank'}, {'components': {'Aim': {'at': 'x/wheel'}}}]}", NULL),
        WEFT_ERROR_FORMAT, "weft_json_load_memory", "several parts have the label \"x/wheel\"");
}

TEST(label_that_could_mean_two_things_or_none_is_refused) {
    static const char *const scenes[][2] = {
        {"{'entities': [{'id': 'gun'}, {'id': 't', 'prefab': 'tank', 'components': {'Aim': {'at': 'gun'}}}]}",
         "entity \"t\", Aim.at: \"gun\" is both a part of its prefab and another entity"},
        {"{'entities': [{'id': 't/gun'}, {'id': 't', 'prefab': 'tank'}]}",
         "entity \"t/gun\": \"t/gun\" is also the label of entity \"t\", part \"gun\""},
        {"{'entities': [{'id': 'c/left', 'prefab': 'tank'}, {'id': 'c', 'prefab': 'convoy'}]}", "is also the label of"},
        {"{'entities': [{'id': 't', 'prefab': 'tank'}, {'id': 't', 'prefab': 'tank'}]}",
         "two entities have this \"id\""},
        {"{'entities': [{'id': 't', 'prefab': 'tank'}, {'components': {'Aim': {'at': 'gun'}}}]}", "as \"id/part\""},
        {"{'entities': [{'id': 't', 'prefab': 'tank'}], 'link_order': {'Likes': {'gun': []}}}",
         "no entity has the \"id\" \"gun\""},
        {"{'entities': [{'id': 1, 'prefab': 'tank', 'components': {'Aim': {'at': 2}}}]}",
         "no entity has the \"id\" 2"}};
    add_tank(w);
    make_prefab(w, "convoy", convoy_text);
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        assert_refused(f, load_text(w, scenes[i][0], NULL), WEFT_ERROR_FORMAT, "weft_json_load_memory", scenes[i][1]);
    assert_bad_prefab(f, "{'entities': [{'prefab': 'tank'}, {'id': 'gun', 'components': {" CHILD("a", "hull") "}}]}",
                      WEFT_ERROR_FORMAT, "entity \"gun\": \"gun\" is also the label of entities[0], part \"gun\"");
    assert_int_equal(weft_world_stats(w).entities, 0);
}
