/* What a designer is told about a wrong text: the first cause, in their own terms, with a way out that works. */
#include "tanks.h"

#define WITH_CHILD(components) "{'entities': [{'id': 'r'}, {'id': 'a', 'components': {" components "}}]}"

TEST(misspelt_parent_is_an_unknown_type_and_no_second_root) {
    assert_bad_prefab(f, WITH_CHILD("'weft_childof': {'target': 'r'}"), WEFT_ERROR_MISSING,
                      "entity \"a\", weft_childof: the type is unknown");
}

TEST(unknown_type_gets_the_nearest_name) {
    static const char *const cases[][2] = {{ONE("'health': {}"), "; use \"Health\" if you meant that"},
                                           {ONE("'Helth': {}"), "; use \"Health\""},
                                           {ONE("'Heatlh': {}"), "; use \"Health\""},
                                           {ONE("'Pozitions': {}"), "; use \"Position\""},
                                           {ONE("'ChildOf': {}"), "; use \"weft_child_of\""},
                                           {ONE("'name': {}"), "; use \"weft_name\""},
                                           {ONE("'Weft_Health': {}"), "; use \"Health\""},
                                           {ONE("'Healthz': {}"), "; use \"Health\""},
                                           {ONE("'healthyy': {}"), "; use \"Healthy\""},
                                           {ONE("'Hat': {}"), "; check its spelling"},
                                           {ONE("'_': {}"), "; check its spelling"},
                                           {"{'entities': [], 'resources': {'score': {}}}", "; use \"Score\""}};
    DEFINE(w, "Healthy", 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_bad_prefab(f, cases[i][0], WEFT_ERROR_MISSING, cases[i][1]);
        assert_refused(f, load_text(w, cases[i][0], NULL), WEFT_ERROR_MISSING, "weft_json_load_memory", cases[i][1]);
    }
}

TEST(other_unknown_names_get_the_nearest_too) {
    add_tank(w);
    assert_bad_prefab(f, "{'entities': [{'prefab': 'Tnak'}]}", WEFT_ERROR_MISSING, "; use \"tank\" if you meant that");
    assert_nothing(f, try_prefab(w, "tank", "{'entities': [{'prefab': 'tnak'}]}"), WEFT_ERROR_MISSING,
                   "weft_json_prefab_memory", "; check its spelling");
    static const char *const cases[][2] = {
        {"{'entities': [{'components': {'Burning': {}}, 'enabled': {'burning': false}}]}", "; use \"Burning\""},
        {"{'entities': [{'id': 1}], 'link_order': {'child_of': {'1': [1]}}}", "; use \"weft_child_of\""},
        {TANK("'components': {'Aim': {'at': 'barell'}}"), "; use \"barrel\""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) assert_bad_prefab(f, cases[i][0], WEFT_ERROR_FORMAT, cases[i][1]);
    assert_bad_prefab(f, repeated("{'entities': [{'id': 'a', 'components': {'Aim': {'at': 'a", "_", 200, "'}}}]}"),
                      WEFT_ERROR_FORMAT, "; check its spelling");
}

static void assert_advice(fixture *f, const char *call, const char *advice) {
    assert_string_equal(strrchr(f->log.errors[0].message, ';'), advice);
    assert_error(f, WEFT_ERROR_MISSING, call, "");
}

TEST(only_a_conversion_is_told_to_describe_a_type) {
    weft_bytes json = double_quoted(ONE("'Quux': {}")), save;
    assert_null(weft_json_prefab_memory(w, "a", json.data, json.size));
    assert_advice(f, "weft_json_prefab_memory", "; check its spelling, or register it");
    weft_json_load_memory(w, json.data, json.size, NULL);
    assert_advice(f, "weft_json_load_memory", "; check its spelling, or register it, or set skip_unknown");
    weft_json_to_save(w, json.data, json.size, &save);
    assert_advice(f, "weft_json_to_save", "; check its spelling, or describe it under \"types\"");
    assert_bad_prefab(f, "{'types': {'Quux': {}}, 'entities': [{'components': {'Quux': {}}}]}", WEFT_ERROR_MISSING,
                      "it holds Quux, which is not registered in this world; register it");
}

TEST(entity_that_is_left_open_is_not_blamed_on_quotes) {
    assert_bad_prefab(f, "{'entities': [{'id': 'r', 'components': {},\n{'id': 'a'}]}", WEFT_ERROR_FORMAT,
                      "line 2, column 1: unexpected token near '{'; look for a missing } before it");
    assert_bad_prefab(f, "{'entities': [{'id': 'r', 'components': {}]}", WEFT_ERROR_FORMAT, "missing comma or brace");
    assert_bad_prefab(f, "{'entities': [{{'id': 'r'}]}", WEFT_ERROR_FORMAT, "give it a key, or remove it");
    assert_bad_prefab(f, "{[{'id': 'r'}]}", WEFT_ERROR_FORMAT, "give it a key, or remove it");
}

TEST(edge_to_no_entity_is_no_parent) {
    assert_tree(w, spawn_text(w, ONE("'weft_child_of': {'target': 0}")), "?");
    assert_tree(w, spawn_text(w, ONE("'weft_child_of': [{'target': '0'}]")), "?");
    assert_bad_prefab(f, WITH_CHILD("'weft_child_of': {'target': 0}"), WEFT_ERROR_FORMAT,
                      "entity \"a\": it has no parent, nor has entity \"r\"");
    assert_bad_prefab(f, ONE("'weft_child_of': {}"), WEFT_ERROR_FORMAT, "weft_child_of: the edge has no target");
}

TEST(author_is_not_told_of_saves_or_chosen_ids) {
    static const char stray[] = WITH_CHILD("'weft_child_of': [{'target': null}, {'target': 'r'}]");
    static const char told[] = "entity \"a\", weft_child_of: one of several edges has no target; give it one";
    assert_bad_prefab(f, stray, WEFT_ERROR_FORMAT, told);
    assert_refused(f, load_text(w, stray, NULL), WEFT_ERROR_FORMAT, "weft_json_load_memory", told);
    make_prefab(w, "tank", "{'entities': [{'id': 'r', 'components': {'Owes': {'target': 'r'}}}]}");
    assert_bad_prefab(f, TANK("'components': {'Owes': {'target': null}}"), WEFT_ERROR_FORMAT,
                      "entities[0], Owes: one of several edges");
    assert_bad_prefab(f, "{'types': {'Frozen': {'starts_off': true}}, 'entities': [{}]}", WEFT_ERROR_FORMAT,
                      "\"bad\": type Frozen cannot be switched on and off; correct it");
}

TEST(only_a_saved_prefab_may_name_an_entity_that_it_lacks) {
    assert_bad_prefab(f, ONE("'Aim': {'at': 77}"), WEFT_ERROR_FORMAT, "Aim.at: no entity has the \"id\" 77");
    assert_bad_prefab(f, "{'entities': [{'id': 1, 'components': {'Aim': {'at': 77}}}]}", WEFT_ERROR_FORMAT,
                      "Aim.at: no entity has the \"id\" 77");
    weft_spawn(w, WEFT_VALUE(Aim, {77}));
    weft_bytes text = assert_round_trip(w, SAVE(w, 0));
    assert_non_null(weft_json_prefab_memory(w, "saved", text.data, text.size));
    assert_int_equal(FIELD(w, spawn_named(w, "saved"), Aim, at), WEFT_NONE);
    assert_int_equal(FIELD(w, spawn_text(w, ONE("'Aim': {'at': 0}")), Aim, at), WEFT_NONE);
}
