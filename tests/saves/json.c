/* Saves as JSON: exact both ways, and written by hand. */
#include "json_text.h"
#include "sample.h"

#include <math.h>

TEST(random_worlds_convert_byte_for_byte_without_their_types) {
    fixture tool;
    fixture_open_bare(&tool, NULL);
    for (uint64_t seed = 0; seed < 12; seed++) {
        fill_randomly(w = fixture_reopen(f, NULL), seed, (uint32_t)(seed * seed * 8));
        assert_round_trip(tool.w,
                          SAVE(w, .filter = seed % 3 ? NULL : QUERY_OF(w, Position), .without_resources = seed % 2));
    }
    fixture_close(&tool);
}

TEST(version_1_text_matches_the_binary_and_loads) {
    weft_bytes text = assert_round_trip(w, read_whole(w, WEFT_TEST_DATA "/version1.weft"));
    assert_string_equal(text.data, read_whole(w, WEFT_TEST_DATA "/version1.json").data);
    assert_ok(weft_json_load_file(w = sample_open(f), WEFT_TEST_DATA "/version1.json", NULL));
    sample_check(w);
}

TEST(any_bits_and_any_string_survive) {
    typedef struct Bits {
        uint64_t numbers[4];
        char chars[8];
        const char *text;
    } Bits;
    static const uint64_t edges[] = {0,          1,          0x7FF0000000000000, 0x7FEFFFFFFFFFFFFF, 0x8000000080000000,
                                     0x7F800001, 0x7F7FFFFF, 0x4340000000000001, 0x43E158E460913D00, UINT64_MAX};
    const weft_type *type = DEFINE(w, "Bits",
                                   .fields = {{"f", .type = "float[2]"},
                                              {"d", .type = "double"},
                                              {"i", .type = "int64_t"},
                                              {"u", .type = "uint64_t"},
                                              {"c", .type = "char[8]"},
                                              {"s", .type = "string"}});
    weft_random random;
    weft_random_seed(&random, 1);
    for (size_t i = 0; i < 3000; i++) {
        char text[4] = {0};
        Bits value = {.text = text};
        uint64_t bits = i < COUNT_OF(edges) ? edges[i] : weft_random_next(&random), shifted = bits >> i % 64;
        value.numbers[0] = value.numbers[1] = bits;
        value.numbers[2] = i % 2 ? 0 - shifted : shifted, value.numbers[3] = shifted;
        memcpy(value.chars, &shifted, sizeof shifted);
        memcpy(text, &bits, i % sizeof text);
        weft_spawn(w, weft_make_value(type, &value));
    }
    assert_round_trip(w, SAVE(w, 0));
}

TEST(world_goes_to_a_file_and_back) {
    fill_randomly(w, 3, 200);
    uint64_t hash = hash_of(w);
    assert_ok(weft_json_save_file(w, "world.json", NULL));
    assert_ok(weft_json_load_file(w = fixture_reopen(f, NULL), "world.json", NULL));
    assert_int_equal(hash_of(w), hash);
    assert_ok(weft_file_write(w, "world.json", "{\n ]", 4));
    assert_refused(f, weft_json_load_file(w, "world.json", NULL), WEFT_ERROR_FORMAT, "weft_json_load_file",
                   "world.json: line 2, column 2");
    assert_int_equal(remove("world.json"), 0);
    assert_refused(f, weft_json_load_file(w, "world.json", NULL), WEFT_ERROR_IO, "weft_file_read", "world.json");
    assert_refused(f, weft_json_save_file(w, "no/such.json", NULL), WEFT_ERROR_IO, "weft_file_write", "no/such");
}

TEST(scene_may_leave_out_ids_schemas_and_fields) {
    DEFINE(w, "Unit", .needs = {WEFT_TYPE(Velocity)});
    weft_resource_set(w, Score, {5});
    assert_ok(load_text(w,
                        "{'comment': 'a scene', 'entities': ["
                        " {'components': {'weft_child_of': {'target': 'ship'}, 'Aim': {'at': 1}, 'Shield': {},"
                        "                 'Owes': [{'target': 1, 'amount': 2}, {'target': 'ship'}], 'Tracked': {}}},"
                        " {'id': 'ship', 'components': {'Health': {}, 'Position': {'y': 2}, 'Unit': true,"
                        "                               'Burning': {}}, 'enabled': {'Burning': false}},"
                        " {'id': 1}]}",
                        NULL));
    weft_entity turret = 2, ship = 3;
    assert_int_equal(FIELD(w, turret, weft_child_of, target), ship);
    assert_true(FIELD(w, turret, Aim, at) == 1 && FIELD(w, turret, Owes, amount) == 2);
    assert_true(FIELD(w, ship, Health, points) == FULL_HEALTH && FIELD(w, ship, Position, y) == 2);
    assert_true(weft_has(w, ship, Velocity) && weft_has(w, turret, Tracked));
    assert_false(weft_is_enabled(w, ship, Burning) || weft_is_enabled(w, turret, Shield));
    assert_int_equal(weft_resource(w, Score)->points, 5);
    assert_int_equal(weft_spawn_empty(w), 4);
}

TEST(scene_takes_the_worlds_defaults_and_former_names) {
    const weft_type *type = DEFINE(w, "New", .formerly = "Newer, Old", .defaults = (const char *[]){"one", "two"},
                                   .fields = {{"a", .type = "string"}, {"b", "string", .formerly = "lately, was"}});
    const weft_type *raw =
        DEFINE(w, "Raw", .type = &(weft_type){"Raw", 2, 1, 0, NULL}, .opaque = true, .defaults = "ab");
    assert_ok(load_text(w, ONE("'Old': {'was': 'three'}, 'Raw': {}"), &(weft_load_desc){.instantiate = true}));
    const char *const *texts = weft_get_raw(w, 1, type);
    assert_string_equal(texts[0], "one");
    assert_string_equal(texts[1], "three");
    assert_memory_equal(weft_get_raw(w, 1, raw), "ab", 2);
}

TEST(spellings_of_one_scene_load_alike) {
    static const char *const texts[] = {
        "{'weft': 1, 'entities': [{'id': 7, 'components': {'Health': {'points': 500}, 'Position': {'x': 1, 'y': "
        "0.5}}}]}",
        "\xEF\xBB\xBF{\r\n\t'entities': [\r\n{'components': {'Position': {'y': 5e-1, 'x': 1.0},\r\n"
        "'Health': {'points': 500.0}}, 'id': 7.0}],\r\n'weft': 1.0}\r\n\r\n",
        "{'entities':[{'id':'7','components':{'H\\u0065alth':{'points':5E2},'Position':{'x':'1','y':0.50}}}]}"};
    uint64_t hashes[COUNT_OF(texts)];
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_ok(load_text(w = fixture_reopen(f, NULL), texts[i], NULL));
        assert_int_equal(FIELD(w, 7, Health, points), 500);
        hashes[i] = hash_of(w);
        assert_int_equal(hashes[i], hashes[0]);
    }
}

TEST(long_numbers_need_no_quotes) {
    const weft_type *type =
        DEFINE(w, "N", .fields = {{"u", .type = "uint64_t"}, {"d", .type = "double"}, {"z", .type = "double"}});
    assert_ok(load_text(w, ONE("'N': {'u': 18446744073709551615, 'd': 100000000000000000000, 'z': -0}"), NULL));
    const struct {
        uint64_t u;
        double d, z;
    } *n = weft_get_raw(w, 1, type);
    assert_true(n->u == UINT64_MAX && n->d == 1e20 && signbit(n->z));
    assert_ok(load_text(w, ONE("'N': {'u': 9007199254740993.00, 'd': 1000000000000000.05e1}"), NULL));
    n = weft_get_raw(w, 1, type);
    assert_true(n->u == 9007199254740993 && n->d == 1e16);
}

TEST(small_fields_take_numbers_and_no_more_than_fits) {
    const weft_type *type = DEFINE(w, "S", .fields = {{"c", .type = "char"}, {"b", .type = "bool", .formerly = "a"}});
    DEFINE(w, "Raw", .type = &(weft_type){"Raw", 2, 1, 0, NULL}, .opaque = true);
    assert_ok(load_text(w, ONE("'S': {'c': -1, 'b': 1}"), NULL));
    assert_memory_equal(weft_get_raw(w, 1, type), "\xff\1", 2);
    const char *const cases[][2] = {{ONE("'S': {'c': 256}"), "from -128 to 255"},
                                    {ONE("'S': {'b': 'yes'}"), "make it a boolean"},
                                    {ONE("'S': {'a': true, 'b': true}"), "its former name"},
                                    {ONE("'Raw': {'bytes': {'hex': 'FF'}}"), "exactly 2 bytes"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(f, load_text(w, cases[i][0], NULL), WEFT_ERROR_FORMAT, "weft_json_load_memory", cases[i][1]);
}

static weft_result load_with_unknown_tags(weft_world *w, int count) {
    static char text[WEFT_MAX_TYPES * 16];
    int used = sprintf(text, "{'entities': [{'components': {'T': {}");
    for (int i = 1; i < count; i++) used += sprintf(text + used, ", 'T%d': {}", i);
    (void)sprintf(text + used, "}}]}");
    return load_text(w, text, &(weft_load_desc){.skip_unknown = true});
}

TEST(limits_on_types_hold) {
    assert_ok(load_with_unknown_tags(w, WEFT_MAX_ENTITY_TYPES));
    assert_refused(f, load_with_unknown_tags(w, WEFT_MAX_ENTITY_TYPES + 1), WEFT_ERROR_LIMIT, "weft_json_load_memory",
                   "at most 255");
    assert_refused(f, load_with_unknown_tags(w, WEFT_MAX_TYPES + 1), WEFT_ERROR_LIMIT, "weft_json_load_memory",
                   "at most 4096");
}

TEST(unknown_types_are_refused_or_skipped) {
    const char *text = "{'resources': {'Fog': 3}, 'entities': [{'components': {'Helth': {'a': 1}, 'Frozen': {}}}]}";
    assert_refused(f, load_text(w, text, NULL), WEFT_ERROR_MISSING, "weft_json_load_memory", "resources, Fog");
    assert_ok(load_text(w, text, &(weft_load_desc){.skip_unknown = true, .on_dropped = note_dropped, .ctx = f}));
    assert_notes(f, "Fog Helth");
    assert_true(weft_has(w, 1, Frozen));
}

#define TYPE(schema) "{'entities': [], 'types': {'T': " schema "}}"
#define LINKED(order) \
    "{'entities': [{'id': 1, 'components': {'Owes': {'target': 1}}}, {'id': 2}], 'link_order': " order "}"

TEST(what_is_wrong_or_ambiguous_is_placed_and_explained) {
    static const char *const cases[][2] = {
        {"", "the text is empty"},
        {"\x89WEFT", "binary save"},
        {"\xFF\xFE{", "UTF-16"},
        {"[]", "not a Weft save"},
        {"{'entities': [\n{},\n]}", "line 3, column 1: unexpected token near ']'; remove the comma"},
        {"{'entities': [] // none\n}", "no comments"},
        {"{entities: []}", "double quotes"},
        {"{'entities': [", "ends too early"},
        {"{'entities': [], 'entities': []}", "keep one of the two"},
        {"{'weft': 100000000000000000000 'entities': []}", "column 41"},
        {"{'entities': [], 'comment': 'caf\xe9'}", "UTF-8"},
        {"{'weft': 3, 'entities': []}", "newer"},
        {"{'weft': 0, 'entities': []}", "no format version 0"},
        {"{'entities': {}}", "entities is an object; make it a list"},
        {"{'entities': [], 'resource': {}}", "\"resource\" is unknown"},
        {"{'entities': [3]}", "entities[0]: the entity is a number"},
        {"{'entities': [{'Health': {}}]}", "\"Health\" is unknown; use one of: id, components"},
        {"{'entities': [{'id': 0}]}", "never an entity's"},
        {"{'entities': [{'id': 1}, {'id': 4194305}]}", "slot of another"},
        {"{'entities': [{'id': 1}], 'allocator': {'free': [1]}}", "allocator: the ID 1"},
        {"{'entities': [{'id': 'a'}, {'id': 'a'}]}", "entity \"a\": two entities"},
        {"{'entities': [{'id': 4, 'enabled': {'Burning': true}}]}", "entity 4, Burning: the entity lacks"},
        {"{'entities': [{'components': {'Frozen': {}}, 'enabled': {'Frozen': true}}]}", "not enableable"},
        {"{'entities': [], 'resources': {'Health': {}}}", "give it to an entity"},
        {"{'entities': [], 'blobs': {'b': {'hex': 'abc'}}}", "blob \"b\": \"hex\" is malformed"},
        {ONE("'Score': {}"), "move it to \"resources\""},
        {ONE("'Health': 5"), "entities[0], Health: the value is a number"},
        {ONE("'Frozen': false"), "Frozen: the value is a boolean"},
        {ONE("'Health': {'pionts': 5}"), "Health.pionts: there is no such field; use one of: points"},
        {ONE("'Health': {'points': 2.5}"), "Health.points: 2.5 has a fraction"},
        {ONE("'Health': {'points': 2147483648}"), "from -2147483648 to 2147483647"},
        {ONE("'Health': {'points': 1e17}"), "too large to be exact"},
        {ONE("'Health': {'points': null}"), "the value is null"},
        {ONE("'Position': {'x': '1,5'}"), "Position.x: the value is a string"},
        {ONE("'Position': {'x': 1e39}"), "does not fit a float"},
        {ONE("'Position': {'x': NaN}"), "write \"nan\""},
        {ONE("'Position': {'x': 'nan:0x3f800000'}"), "the value is a string"},
        {ONE("'Wide': {'lanes': [1, 2]}"), "the number of values is 2; make it 16"},
        {ONE("'Label': {'text': 12345678901234567890}"), "Label.text: the value is a number"},
        {ONE("'Label': {'text': 5}"), "make it a string"},
        {ONE("'Label': {'text': {'hex': '6100'}}"), "cannot hold a NUL"},
        {ONE("'Aim': {'at': 'nobody'}"), "no entity has the \"id\" \"nobody\""},
        {ONE("'Aim': {'at': 1}"), "give it to the entity that is meant"},
        {ONE("'Likes': {'amount': 1}"), "the edge has no target"},
        {ONE("'Likes': {'target': 9}"), "no entity has the \"id\" 9"},
        {"{'entities': [{'id': 1, 'components': {'Owes': [{'target': 1}, {'target': 1}]}}]}", "the same target"},
        {TYPE("{'needs': ['b', 'a', 3]}"), "a need is a number"},
        {TYPE("{'fields': [{'name': 'x', 'type': 'char[16777216]'}, {'name': 'y', 'type': 'int'}]}"), "too large"},
        {LINKED("{'Owes': {'1': [2]}}"), "has no edge to this target"},
        {LINKED("{'Owes': {'1': [1, 1]}}"), "listed twice"},
        {TYPE("{'kind': 'tag'}"), "types, T: \"kind\" is unknown"},
        {TYPE("{'fields': [{'name': 'x'}]}"), "lacks its name or type"},
        {TYPE("{'fields': [{'name': 'x', 'type': 'real'}]}"), "no field type \"real\""},
        {TYPE("{'fields': [{'name': 'x', 'type': 'int'}, {'name': 'x', 'type': 'int'}]}"), "has this field already"},
        {TYPE("{'fields': [{'name': 'x', 'type': 'char[3]', 'default': 'abc'}]}"), "write at most 2"},
    };
    fill_randomly(w, 1, 20);
    uint64_t hash = hash_of(w);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(f, load_text(w, cases[i][0], NULL), WEFT_ERROR_FORMAT, "weft_json_load_memory", cases[i][1]);
    assert_refused(f, load_text(w, "{'entities': [], 'resources': {'Score': [{}, {}]}}", NULL), WEFT_ERROR_FORMAT,
                   "weft_load_memory", "several values");
    assert_refused(f, load_text(w, TYPE("{'starts_off': true}"), NULL), WEFT_ERROR_FORMAT, "weft_document_encode",
                   "type T cannot be switched");
    assert_refused(f, load_text(w, "{'entities': [{'id': 9, 'x': 1}]}", NULL), WEFT_ERROR_FORMAT,
                   "weft_json_load_memory", "entity 9");
    assert_int_equal(weft_last_error(w)->entity, 9);
    assert_int_equal(hash_of(w), hash);
}

TEST(errors_of_the_load_use_the_authors_names) {
    static const char *const cases[][2] = {
        {"{'entities': [{'id': 'a', 'components': {'weft_key': {'text': 'k'}}}, {'components': {'weft_key': {'text': "
         "'k'}}}]}",
         "entity \"a\" and entities[1] both have the key"},
        {"{'entities': [{'id': 1}, {'id': 'a', 'components': {'weft_child_of': {'target': 'a'}}}]}",
         "entity \"a\", weft_child_of: the entity is its own ancestor"},
        {"{'entities': [{'id': 'a'}, {'id': 9}, {'components': {'PartOf': [{'target': 'a'}, {'target': 9}]}}]}",
         "entities[2], PartOf: the relationship is exclusive"},
        {"{'entities': [{}, {'id': 9, 'components': {'Tracked': {'bytes': 'x'}}}]}",
         "entity 9, Tracked: the load hook"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(f, load_text(w, cases[i][0], NULL), WEFT_ERROR_FORMAT, "weft_load_memory", cases[i][1]);
}

TEST(json_calls_refuse_null_and_names_that_are_not_text) {
    weft_bytes out;
    assert_int_equal(weft_json_save_memory(NULL, &out, NULL), WEFT_ERROR_ARGUMENT);
    assert_int_equal(weft_json_load_memory(NULL, "{}", 2, NULL), WEFT_ERROR_ARGUMENT);
    assert_int_equal(weft_json_load_file(NULL, "a", NULL), WEFT_ERROR_ARGUMENT);
    assert_refused(f, weft_json_save_memory(w, NULL, NULL), WEFT_ERROR_ARGUMENT, "weft_json_save_memory", "NULL");
    assert_refused(f, weft_json_to_save(w, NULL, 5, &out), WEFT_ERROR_ARGUMENT, "weft_json_to_save", "NULL");
    assert_refused(f, weft_json_from_save(w, "{}", 2, &out), WEFT_ERROR_FORMAT, "weft_document_decode", "JSON");
    weft_spawn(w, weft_make_value(DEFINE(w, "caf\xe9", 0), NULL));
    assert_refused(f, weft_json_save_memory(w, &out, NULL), WEFT_ERROR_FORMAT, "weft_json_save_memory", "UTF-8");
}

TEST(field_names_with_indices_are_ordinary_keys) {
    const char *text = "{'types': {'Bag': {'fields': [{'name': 'slot[0].item', 'type': 'int'}]}},"
                       " 'entities': [{'components': {'Bag': {'slot[0].item': 7}}}]}";
    assert_non_null(strstr(assert_round_trip(w, save_of_text(w, text)).data, "\"Bag\": {\"slot[0].item\": 7}"));
}

TEST(escapes_stand_for_their_characters) {
    assert_ok(load_text(w, ONE("'weft_name': {'text': '\\ud83d\\uDE00 \\\\ud800 \\\\u0000 \\u00e9\\/\\f'}"), NULL));
    assert_string_equal(weft_get(w, 1, weft_name)->text, "\xF0\x9F\x98\x80 \\ud800 \\u0000 \xC3\xA9/\f");
    assert_ok(weft_json_load_memory(w, "{\"entities\": []}", sizeof "{\"entities\": []}", NULL));
}

#define NOTE(value) "{'entities': [], 'comment': " value "}"

TEST(text_that_is_not_json_is_placed_and_explained) {
    static const char *const cases[][2] = {
        {" \r\n", "the text is empty"},
        {"name,x\nship,10", "not a Weft save"},
        {"{'type': 'FeatureCollection', 'features': [", "\"type\" is unknown, so this JSON is not a Weft save"},
        {"\n// a scene\n{'entities': []}", "line 2, column 1: unexpected token near '/'; JSON has no comments"},
        {"```json\n{'entities': []}", "Markdown fence"},
        {"{\xE2\x80\x9C", "use plain double quotes"},
        {"{'entities':\xC2\xA0[]}", "invisible character"},
        {"{'entities': [\n", "line 2, column 1"},
        {"{'entities' []}", "column 13: unexpected token near '['; put a colon"},
        {"{'entities': [{} {}]}", "missing comma or bracket"},
        {"{'entities': [] 'weft': 1}", "missing comma or brace"},
        {"{'entities': [],}", "remove the comma"},
        {"{'entities': []} 'more", "remove what follows"},
        {"{'entities': []} 1", "remove what follows"},
        {"{'entities':\f[]}", "column 13: this is a control character"},
        {ONE("'Position': {'x': 10,5}"), "near '5'; write a number with a decimal point"},
        {ONE("'Position': {'x': '10,5'}"), "a decimal point"},
        {ONE("'Position': {'x': [10,5]}"), "a decimal point"},
        {ONE("'Position': {'x': 1.5f}"), "write a plain number"},
        {ONE("'Position': {'x': .5}"), "near '.5'; write a number"},
        {ONE("'Position': {'x': -Infinity}"), "\"-inf\", in quotes"},
        {NOTE("'\xC3\xA9\xC3\xA9' x"), "column 34"},
        {NOTE("1e400"), "column 33: this number does not fit a double"},
        {NOTE("'one\ntwo'"), "line 1, column 32: a string holds a line break"},
        {NOTE("'C:\\users'"), "write a backslash as"},
        {NOTE("'\\u0000'"), "column 30: a string cannot hold"},
        {NOTE("'\\ud800'"), "half of a surrogate pair"},
        {NOTE("'\\udc00'"), "half of a surrogate pair"},
        {NOTE("'\\ud800\\u0041'"), "half of a surrogate pair"},
        {NOTE("'\\ud800\\\\u'"), "half of a surrogate pair"},
        {NOTE("'\xC0\x80'"), "not UTF-8"},
        {NOTE("'\xED\xA0\x80 and enough to fill a block'"), "not UTF-8"},
        {NOTE("{'b': 1, 'a': {'b': 2}, 'c': 3,\n'\\u0062': 4}"), "line 2, column 8: duplicate object key \"b\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(f, load_text(w, cases[i][0], NULL), WEFT_ERROR_FORMAT, "weft_json_load_memory", cases[i][1]);
    assert_refused(f, weft_json_load_memory(w, "\0{\0}", 4, NULL), WEFT_ERROR_FORMAT, "weft_json_load_memory",
                   "UTF-16");
}

TEST(text_that_is_cut_anywhere_ends_too_early) {
    weft_bytes text = double_quoted("{'comment': ['a\\n\\u00e9', -1.5e3, true, null], 'entities': [{}]}");
    for (size_t size = 1; size < text.size; size++)
        assert_refused(f, weft_json_load_memory(w, text.data, size, NULL), WEFT_ERROR_FORMAT, "weft_json_load_memory",
                       "ends too early");
}
