/* What format 2 adds, as JSON: buffers, and types of many fields. */
#include "json_text.h"
#include "sample2.h"

enum { MIB = 1 << 20 };

typedef struct Step {
    int32_t x, wait;
} Step;
WEFT_DECLARE(Step);

static void register_steps(weft_world *w, bool buffer) {
    assert_ok(weft_register_component(w, Step, .buffer = buffer, .defaults = &(Step){0, 7},
                                      .fields = {WEFT_FIELD(Step, x, "int"), WEFT_FIELD(Step, wait, "int")}));
}

static void assert_steps(weft_world *w, weft_entity e, const Step *wanted, uint32_t wanted_count) {
    uint32_t count;
    const Step *steps = weft_buffer(w, e, Step, &count);
    assert_non_null(steps);
    assert_int_equal(count, wanted_count);
    if (count) assert_memory_equal(steps, wanted, count * sizeof *steps);
}

TEST(version_2_text_matches_the_binary_and_loads) {
    weft_bytes text = assert_round_trip(w, read_whole(w, WEFT_TEST_DATA "/version2.weft"));
    assert_string_equal(text.data, read_whole(w, WEFT_TEST_DATA "/version2.json").data);
    assert_ok(weft_json_load_file(w = sample2_open(f), WEFT_TEST_DATA "/version2.json", NULL));
    sample2_check(w);
}

TEST(buffer_is_written_an_element_to_a_line) {
    register_steps(w, true);
    assert_non_null(strstr(assert_round_trip(w, SAVE(w, 0)).data, "\"weft\": 1,"));
    weft_spawn(w, WEFT_DEFAULT(Step));
    weft_spawn(w, WEFT_VALUE(Step, {1, 2}));
    const char *text = assert_round_trip(w, SAVE(w, 0)).data;
    assert_true(strstr(text, "\"weft\": 2,") && strstr(text, "\"buffer\": true") && strstr(text, "\"Step\": []\n"));
    assert_non_null(strstr(text, "\"Step\": [\n          {\"x\": 1, \"wait\": 2}\n        ]\n"));
}

TEST(random_buffers_of_strings_convert_byte_for_byte) {
    static const char *const words[] = {NULL, "", "a", "\xff", "two\nlines"};
    const weft_type *types[] = {DEFINE(w, "Aa", .fields = {{"a", .type = "string"}, {"b", .type = "string[2]"}},
                                       .buffer = true, .enableable = true,
                                       .defaults = (const char *[]){"x", NULL, "y"}),
                                DEFINE(w, "Zz", .fields = {{"a", .type = "string[3]"}}, .buffer = true)};
    fill_randomly(w, 5, 300);
    weft_random random;
    weft_random_seed(&random, 1);
    for (int i = 0; i < 200; i++) {
        weft_entity e = weft_spawn(w, WEFT_VALUE(Label, {"between"}));
        for (size_t t = 0; t < COUNT_OF(types); t++) {
            const char *items[4 * 3];
            for (size_t n = 0; n < COUNT_OF(items); n++) items[n] = words[weft_random_below(&random, COUNT_OF(words))];
            uint32_t count = weft_random_below(&random, 6);
            if (count < 5) assert_ok(weft_buffer_set_raw(w, e, types[t], items, count));
        }
    }
    weft_bytes text = assert_round_trip(w, SAVE(w, 0));
    uint64_t hash = hash_of(w);
    assert_ok(weft_json_load_memory(w, text.data, text.size, NULL));
    assert_int_equal(hash_of(w), hash);
}

TEST(scene_gives_a_buffer_a_list_or_one_object) {
    register_steps(w, true);
    assert_ok(load_text(w,
                        "{'weft': 1, 'entities': [{'components': {'Step': [{'x': 1}, {}, {'wait': 0, 'x': 3}]}},"
                        " {'components': {'Step': []}}, {'components': {'Step': {'x': 4}}}]}",
                        NULL));
    assert_steps(w, 1, (Step[]){{1, 7}, {0, 7}, {3, 0}}, 3);
    assert_steps(w, 2, NULL, 0);
    assert_steps(w, 3, (Step[]){{4, 7}}, 1);
}

TEST(labels_in_elements_follow_an_instantiated_scene) {
    const weft_type *crew = DEFINE(w, "Crew", .fields = {{"who", .type = "entity"}}, .buffer = true);
    weft_spawn_empty(w);
    assert_ok(load_text(
        w, "{'entities': [{'id': 'a', 'components': {'Crew': [{'who': 'b'}, {'who': 'a'}, {}]}}, {'id': 'b'}]}",
        &(weft_load_desc){.instantiate = true}));
    assert_memory_equal(weft_buffer_raw(w, 2, crew, NULL), ((weft_entity[]){3, 2, WEFT_NONE}), 3 * sizeof(weft_entity));
}

TEST(saved_text_migrates_between_a_component_and_a_buffer) {
    register_steps(w, false);
    weft_spawn(w, WEFT_VALUE(Step, {1, 2}));
    weft_bytes text = assert_round_trip(w, SAVE(w, 0));
    register_steps(w = fixture_reopen(f, NULL), true);
    assert_ok(weft_json_load_memory(w, text.data, text.size, NULL));
    assert_steps(w, 1, (Step[]){{1, 2}}, 1);
    text = assert_round_trip(w, SAVE(w, 0));
    register_steps(w = fixture_reopen(f, NULL), false);
    assert_ok(weft_json_load_memory(w, text.data, text.size, NULL));
    assert_int_equal(FIELD(w, 1, Step, wait), 2);
}

TEST(buffer_without_fields_can_only_be_empty) {
    const weft_type *raw = DEFINE(w, "Raw", .type = &(weft_type){"Raw", 4, .align = 4}, .buffer = true);
    uint32_t count;
    assert_ok(load_text(w, ONE("'Raw': []"), NULL));
    assert_true(weft_buffer_raw(w, 1, raw, &count) && !count);
    assert_refused(f, load_text(w, ONE("'Raw': [{}]"), NULL), WEFT_ERROR_FORMAT, "weft_json_load_memory", "Raw: ");
}

TEST(mistakes_in_a_buffer_name_the_element) {
    static const char *const cases[][2] = {
        {ONE("'Step': [{}, {'x': 0.5}]"), "entities[0], Step[1].x: 0.5 has a fraction"},
        {ONE("'Step': [{}, {}, {'y': 1}]"), "Step[2].y: there is no such field; use one of: x, wait"},
        {ONE("'Step': [3]"), "Step[0]: the value is a number"},
        {ONE("'Step': [null]"), "Step[0]: the value is null"},
        {ONE("'Step': [[]]"), "Step[0]: the value is a list"},
        {ONE("'Step': {'x': true}"), "Step.x: the value is a boolean"},
        {ONE("'Step': null"), "Step: the value is null; make it a list of elements, or []"},
        {ONE("'Health': [{}]"), "Health: the value is a list"},
        {"{'entities': [], 'types': {'T': {'buffer': true}}}", "types, T: a buffer must be a component with fields"},
        {"{'entities': [], 'types': {'T': {'buffer': 1}}}", "make it a boolean"},
        {"{'entities': [], 'types': {'T': {'buffer': true, 'kind': 'relationship'}}}", "a buffer must be"}};
    register_steps(w, true);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(f, load_text(w, cases[i][0], NULL), WEFT_ERROR_FORMAT, "weft_json_load_memory", cases[i][1]);
}

TEST(list_past_the_limit_of_a_buffer_is_refused) {
    register_steps(w, true);
    const char *text =
        repeated("{\"entities\": [{\"components\": {\"Step\": [", "0,", WEFT_MAX_BUFFER_ELEMENTS, "0]}}]}");
    assert_refused(f, weft_json_load_memory(w, text, strlen(text), NULL), WEFT_ERROR_LIMIT, "weft_json_load_memory",
                   "Step: the buffer has 16777217 elements");
}

TEST(small_text_cannot_ask_for_many_large_elements) {
    const char *text = repeated("{'types': {'T': {'buffer': true, 'fields': [{'name': 'a', 'type': 'char[1048576]'}]}},"
                                " 'entities': [{'components': {'T': [",
                                "{},", 40, "{}]}}]}");
    size_t before = f->heap.peak_bytes = f->heap.bytes;
    assert_refused(f, load_text(w, text, &(weft_load_desc){.skip_unknown = true}), WEFT_ERROR_LIMIT,
                   "weft_json_load_memory", "T: ");
    assert_in_range(f->heap.peak_bytes - before, 0, 2 * MIB);
}

TEST(small_save_cannot_repeat_a_long_name_with_each_element) {
    const weft_type *type =
        DEFINE(w, "Bits", .fields = {{repeated("", "n", 50000, ""), .type = "bool"}}, .buffer = true);
    weft_entity e = weft_spawn(w, weft_make_value(type, NULL));
    assert_ok(weft_buffer_resize_raw(w, e, type, 10));
    assert_round_trip(w, SAVE(w, 0));
    assert_ok(weft_buffer_resize_raw(w, e, type, 10000));
    weft_bytes save = SAVE(w, 0), json;
    assert_refused(f, weft_json_from_save(w, save.data, save.size, &json), WEFT_ERROR_LIMIT, "weft_json_from_save",
                   "use shorter names");
}

/* A type of `count` fields, and a value that gives them last first. Field `i` holds `i`. */
static const char *wide_text(int count, const char *more_keys) {
    char *text = malloc((size_t)count * 64 + 256), *at = text;
    at += sprintf(at, "{'types': {'T': {'fields': [");
    for (int i = 0; i < count; i++) at += sprintf(at, "%s{'name': 'f%d', 'type': 'int'}", i ? ", " : "", i);
    at += sprintf(at, "]}}, 'entities': [{'components': {'T': {");
    for (int i = count - 1; i >= 0; i--) at += sprintf(at, "'f%d': %d%s", i, i, i ? ", " : more_keys);
    const char *whole = repeated(text, "}}}]}", 1, "");
    free(text);
    return whole;
}

TEST(type_may_have_as_many_fields_as_a_struct) {
    const weft_type *type = DEFINE(w, "T", .fields = {{"f4095", .type = "int"}, {"f77", .type = "int"}});
    weft_bytes save = save_of_text(w, wide_text(WEFT_MAX_STRUCT_FIELDS, ""));
    assert_non_null(strstr(assert_round_trip(w, save).data, "\"weft\": 2,"));
    assert_ok(LOAD(w, save, 0));
    assert_memory_equal(weft_get_raw(w, 1, type), ((int32_t[]){4095, 77}), 2 * sizeof(int32_t));
    assert_non_null(strstr(assert_round_trip(w, save_of_text(w, wide_text(WEFT_MAX_FIELDS, ""))).data, "\"weft\": 1,"));
    assert_refused(f, load_text(w, wide_text(WEFT_MAX_STRUCT_FIELDS + 1, ""), NULL), WEFT_ERROR_FORMAT,
                   "weft_json_load_memory", "list at most 4096");
    assert_refused(f, load_text(w, wide_text(100, ", 'g': 1"), NULL), WEFT_ERROR_FORMAT, "weft_json_load_memory",
                   "f39, f40, ...");
}

TEST(present_name_of_a_field_wins_over_a_former_one) {
    const weft_type *type = DEFINE(w, "T", .fields = {{"a", "int", .formerly = "b, z"}, {"b", "int", .formerly = "z"}});
    assert_ok(load_text(w, ONE("'T': {'b': 2}"), NULL));
    assert_memory_equal(weft_get_raw(w, 1, type), ((int32_t[]){0, 2}), 2 * sizeof(int32_t));
    assert_refused(f, load_text(w, ONE("'T': {'z': 2}"), NULL), WEFT_ERROR_FORMAT, "weft_json_load_memory",
                   "several fields have this former name");
}
