/* Fields: schemas, run-time layouts, and access by name. */
#include "support/support.h"

#include <weft/json.h>

#define REGISTER "weft_register"

typedef struct Mixed {
    bool flag;
    double mass;
    int16_t pair[3];
    const char *text;
    char letter;
    weft_entity friend;
    uint8_t last;
} Mixed;
WEFT_DECLARE(Mixed);

typedef struct Box {
    Position low, high;
} Box;
WEFT_DECLARE(Box);

typedef struct Chases {
    weft_entity target;
    float delay, reach;
} Chases;
WEFT_DECLARE(Chases);

TEST(every_scalar_parses_from_its_name) {
    const char *names[] = {"bool",    "char",     "int8_t", "uint8_t", "int16_t", "uint16_t", "int32_t", "uint32_t",
                           "int64_t", "uint64_t", "float",  "double",  "entity",  "string",   "pointer"};
    weft_scalar scalar;
    uint32_t length;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_string_equal(weft_scalar_name((weft_scalar)i), names[i]);
        assert_true(weft_field_parse(names[i], &scalar, &length));
        assert_int_equal(scalar, i);
        assert_int_equal(length, 1);
    }
    assert_null(weft_scalar_name((weft_scalar)COUNT_OF(names)));
    assert_true(weft_field_parse("int[12]", &scalar, &length));
    assert_int_equal(scalar, WEFT_SCALAR_INT32);
    assert_int_equal(length, 12);
    assert_true(weft_field_parse(" float [ 2 ] [3] ", &scalar, &length));
    assert_int_equal(length, 6);
}

TEST(malformed_field_types_do_not_parse) {
    const char *bad[] = {NULL,
                         "",
                         "floa",
                         "floats",
                         "Float",
                         "long",
                         "[4]",
                         "float[",
                         "float[]",
                         "float[0]",
                         "float[-1]",
                         "float[4",
                         "float[4]x",
                         "float[x]",
                         "float[2][0]",
                         "float[04]",
                         "double[4096][4096]",
                         "float[4294967297]",
                         "float[99999999999999999999999]"};
    weft_scalar scalar;
    uint32_t length;
    for (size_t i = 0; i < COUNT_OF(bad); i++) assert_false(weft_field_parse(bad[i], &scalar, &length));
}

TEST(run_time_type_is_laid_out_as_the_compiler_would) {
    weft_type handle = {.name = "Mixed"};
    weft_type_desc desc = {&handle, .fields = {{.name = "flag", .type = "bool"},
                                               {.name = "mass", .type = "double"},
                                               {.name = "pair", .type = "int16_t[3]"},
                                               {.name = "text", .type = "string"},
                                               {.name = "letter", .type = "char"},
                                               {.name = "friend", .type = "entity"},
                                               {.name = "last", .type = "uint8_t"}}};
    assert_ok(weft_register_raw(w, &desc));
    const size_t offsets[] = {offsetof(Mixed, flag), offsetof(Mixed, mass),   offsetof(Mixed, pair),
                              offsetof(Mixed, text), offsetof(Mixed, letter), offsetof(Mixed, friend),
                              offsetof(Mixed, last)};
    const weft_type_info *info = weft_type_describe(w, &handle);
    assert_int_equal(info->type->size, sizeof(Mixed));
    assert_int_equal(info->type->align, alignof(Mixed));
    assert_int_equal(info->field_count, COUNT_OF(offsets));
    for (size_t i = 0; i < COUNT_OF(offsets); i++) assert_int_equal(info->fields[i].offset, offsets[i]);
    assert_int_equal(info->fields[2].scalar, WEFT_SCALAR_INT16);
    assert_int_equal(info->fields[2].length, 3);
    assert_int_equal(info->fields[2].size, 6);
    assert_int_equal(FIELD(w, weft_spawn(w, WEFT_VALUE(Mixed, {.last = 9})), Mixed, last), 9);
}

static bool keep_reach_above_one(void *value, UNUSED void *ctx) {
    Chases *edge = value;
    if (edge->reach < 1) edge->reach = 1;
    return true;
}

TEST(run_time_relationship_has_its_target_first_then_defaults_and_init) {
    weft_type handle = {.name = "Chases"};
    const weft_field_value defaults[] = {{"delay", &(float){0.5f}, 4}, {"reach", &(float){100}, 4}};
    assert_ok(weft_register_raw(
        w, &(weft_type_desc){&handle, WEFT_KIND_RELATIONSHIP,
                             .fields = {{.name = "delay", .type = "float"}, {.name = "reach", .type = "float"}},
                             .init = keep_reach_above_one, .field_defaults = defaults, .field_default_count = 2}));
    const weft_type_info *info = weft_type_describe(w, &handle);
    assert_int_equal(info->field_count, 3);
    assert_string_equal(info->fields[0].name, "target");
    assert_int_equal(info->fields[0].scalar, WEFT_SCALAR_ENTITY);
    assert_int_equal(info->fields[1].offset, offsetof(Chases, delay));

    weft_entity leader = weft_spawn_empty(w);
    Chases edge;
    assert_ok(weft_value_build(w, &handle, &edge,
                               (weft_field_value[]){{"target", &leader, 8}, {"reach", &(float){0}, 4}}, 2));
    weft_entity e = weft_spawn(w, weft_make_value(&handle, &edge));
    assert_int_equal(FIELD(w, e, Chases, target), leader);
    assert_exactly(FIELD(w, e, Chases, delay), 0.5);
    assert_exactly(FIELD(w, e, Chases, reach), 1);
}

TEST(run_time_type_without_fields_is_a_tag_or_a_bare_edge) {
    weft_type tag = {.name = "Tag"}, edge = {.name = "Edge"};
    assert_ok(weft_register_raw(w, &(weft_type_desc){.type = &tag}));
    assert_ok(weft_register_raw(w, &(weft_type_desc){&edge, .kind = WEFT_KIND_RELATIONSHIP}));
    assert_int_equal(weft_type_find(w, "Tag")->size, 0);
    assert_int_equal(weft_type_find(w, "Edge")->size, sizeof(weft_entity));
}

TEST(dotted_paths_name_nested_members) {
    assert_ok(weft_register_component(w, Box,
                                      .fields = {WEFT_FIELD(Box, high.y, "float"), WEFT_FIELD(Box, low.x, "float"),
                                                 WEFT_FIELD(Box, low.y, "float"), WEFT_FIELD(Box, high.x, "float")}));
    Box box = {{1, 2}, {3, 4}};
    float number = 0;
    assert_ok(weft_field_read(w, WEFT_TYPE(Box), &box, "high.x", &number, sizeof number));
    assert_exactly(number, 3);
    assert_ok(weft_field_write(w, WEFT_TYPE(Box), &box, "low.y", &number, sizeof number));
    assert_memory_equal(&box, (&(Box){{1, 3}, {3, 4}}), sizeof box);
}

TEST(field_name_must_be_an_identifier_or_a_path_of_them) {
    const char *bad[] = {"",    "1st",   "a b",   "a-b", ".a",    "a.",  "a..b",  "a.1",        "a[]",
                         "a[0", "a[-1]", "a[0]b", "[0]", "a.[0]", "int", "a.for", "caf\xC3\xA9"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        weft_type handle = {.name = "Odd"};
        assert_refused(f, weft_register_raw(w, &(weft_type_desc){&handle, .fields = {{.name = bad[i], .type = "int"}}}),
                       WEFT_ERROR_ARGUMENT, REGISTER, "Odd");
    }
    weft_type handle = {.name = "Odd"};
    assert_ok(
        weft_register_raw(w, &(weft_type_desc){&handle, .fields = {{.name = "_a1[LEFT][10].B_2[0]", .type = "int"}}}));
}

static void assert_bad_edge(fixture *f, weft_field first, weft_field second, const char *subject) {
    assert_refused(f, weft_register_relationship(f->w, Chases, .fields = {first, second}), WEFT_ERROR_ARGUMENT,
                   REGISTER, subject);
    assert_non_null(strstr(weft_last_error(f->w)->message, "Chases"));
    assert_null(weft_type_find(f->w, "Chases"));
}

TEST(bad_schema_is_refused_and_names_the_field) {
    const weft_field delay = WEFT_FIELD(Chases, delay, "float");
    assert_bad_edge(f, delay, (weft_field){"delay", "float", 12, 4, NULL, 0}, "delay");
    assert_bad_edge(f, delay, (weft_field)WEFT_FIELD(Chases, reach, ""), "reach");
    assert_bad_edge(f, delay, (weft_field)WEFT_FIELD(Chases, reach, NULL), "reach");
    assert_bad_edge(f, delay, (weft_field)WEFT_FIELD(Chases, reach, "real"), "real");
    assert_bad_edge(f, delay, (weft_field)WEFT_FIELD(Chases, reach, "double"), "reach");
    assert_bad_edge(f, delay, (weft_field){"reach", "float", 8, 4, NULL, 0}, "reach");
    assert_bad_edge(f, delay, (weft_field){"reach", "float", 4, 4, NULL, 0}, "reach");
    assert_bad_edge(f, delay, (weft_field){"reach", "float", 16, 4, NULL, 0}, "reach");
    assert_refused(
        f, weft_register_relationship(w, Chases, .fields = {delay, {"reach", "float", UINT32_MAX - 3, 4, NULL, 0}}),
        WEFT_ERROR_LIMIT, REGISTER, "reach");
    assert_bad_edge(f, (weft_field)WEFT_FIELD(Chases, target, "entity"), delay, "target");
}

TEST(bytes_that_are_neither_field_nor_padding_are_refused) {
    const weft_field all[] = {WEFT_FIELD(Box, low.x, "float"), WEFT_FIELD(Box, low.y, "float"),
                              WEFT_FIELD(Box, high.x, "float"), WEFT_FIELD(Box, high.y, "float")};
    for (size_t omitted = 0; omitted < COUNT_OF(all); omitted++) {
        weft_type_desc desc = {.type = WEFT_TYPE(Box)};
        for (size_t i = 0; i + 1 < COUNT_OF(all); i++) desc.fields[i] = all[i + (i >= omitted)];
        assert_refused(f, weft_register_raw(w, &desc), WEFT_ERROR_ARGUMENT, REGISTER, "Box");
    }
}

TEST(padding_between_and_after_fields_is_accepted) {
    assert_ok(
        weft_register_component(w, Mixed,
                                .fields = {WEFT_FIELD(Mixed, flag, "bool"), WEFT_FIELD(Mixed, mass, "double"),
                                           WEFT_FIELD(Mixed, pair, "int16_t[3]"), WEFT_FIELD(Mixed, text, "string"),
                                           WEFT_FIELD(Mixed, letter, "char"), WEFT_FIELD(Mixed, friend, "entity"),
                                           WEFT_RENAMED_FIELD(Mixed, last, "uint8_t", "final")}));
    assert_string_equal(weft_type_describe(w, WEFT_TYPE(Mixed))->fields[6].formerly, "final");
}

TEST(value_is_built_from_defaults_and_some_fields) {
    weft_transform built;
    assert_ok(weft_value_build(w, WEFT_TYPE(weft_transform), &built, &(weft_field_value){"y", &(float){3}, 4}, 1));
    assert_memory_equal(&built, (&(weft_transform){.y = 3, .scale_x = 1, .scale_y = 1}), sizeof built);
    assert_ok(weft_value_build(w, WEFT_TYPE(weft_transform), &built, NULL, 0));
    assert_exactly(built.y, 0);
}

TEST(access_by_name_refuses_an_unknown_field_or_a_wrong_size) {
    Position position = {1, 2};
    double wide = 9;
    assert_refused(f, weft_field_read(w, WEFT_TYPE(Position), &position, "z", &wide, 4), WEFT_ERROR_MISSING,
                   "weft_field_read", "z");
    assert_refused(f, weft_field_read(w, WEFT_TYPE(Position), &position, "x", &wide, 8), WEFT_ERROR_ARGUMENT,
                   "weft_field_read", "Position");
    assert_refused(f, weft_field_write(w, WEFT_TYPE(Position), &position, "z", &wide, 4), WEFT_ERROR_MISSING,
                   "weft_field_write", "z");
    assert_refused(f, weft_field_write(w, WEFT_TYPE(Position), &position, "x", &wide, 8), WEFT_ERROR_ARGUMENT,
                   "weft_field_write", "Position");
    assert_refused(f, weft_field_read(w, WEFT_TYPE(Hit), &position, "x", &wide, 4), WEFT_ERROR_MISSING,
                   "weft_field_read", "Hit");
    const weft_field_value fields[] = {{"x", &(float){5}, 4}, {"depth", &wide, 4}};
    assert_refused(f, weft_value_build(w, WEFT_TYPE(Position), &position, fields, 2), WEFT_ERROR_MISSING,
                   "weft_value_build", "depth");
    assert_exactly(position.x, 1);
    assert_exactly(wide, 9);
}

TEST(default_for_an_unknown_field_is_refused) {
    weft_type handle = {.name = "Mana"};
    weft_type_desc desc = {&handle, .fields = {{.name = "amount", .type = "int"}},
                           .field_defaults = &(weft_field_value){"level", &(int32_t){1}, 4}, .field_default_count = 1};
    assert_refused(f, weft_register_raw(w, &desc), WEFT_ERROR_MISSING, REGISTER, "level");
    desc.field_defaults = &(weft_field_value){"amount", &(int64_t){1}, 8};
    assert_refused(f, weft_register_raw(w, &desc), WEFT_ERROR_ARGUMENT, REGISTER, "amount");
    assert_null(weft_type_find(w, "Mana"));
}

TEST(field_with_a_type_and_no_name_is_refused) {
    assert_refused(f, weft_register_raw(w, &(weft_type_desc){&(weft_type){.name = "Odd"}, .fields = {{.type = "int"}}}),
                   WEFT_ERROR_ARGUMENT, REGISTER, "Odd");
}

typedef struct Bag {
    struct {
        weft_entity item;
        int32_t count;
    } slot[2];
} Bag;
WEFT_DECLARE(Bag);

static void keep_bag(UNUSED weft_entity saved, weft_entity loaded, void *ctx) {
    fixture *f = ctx;
    *(weft_has(f->w, loaded, Bag) ? &f->a : &f->b) = loaded;
}

TEST(array_of_structs_is_saved_and_its_ids_follow_the_copies) {
    assert_ok(weft_register_component(
        w, Bag,
        .fields = {WEFT_FIELD(Bag, slot[0].item, "entity"), WEFT_FIELD(Bag, slot[0].count, "int32_t"),
                   WEFT_FIELD(Bag, slot[1].item, "entity"), WEFT_FIELD(Bag, slot[1].count, "int32_t")}));
    weft_spawn(w, WEFT_VALUE(Bag, {{{WEFT_NONE, 1}, {weft_spawn_empty(w), 3}}}));
    weft_bytes json;
    assert_ok(weft_json_save_memory(w, &json, NULL));
    assert_ok(weft_json_load_memory(w, json.data, json.size,
                                    &(weft_load_desc){.instantiate = true, .on_entity = keep_bag, .ctx = f}));
    weft_bytes_free(w, &json);
    assert_int_equal(FIELD(w, f->a, Bag, slot[1].item), f->b);
    assert_int_equal(FIELD(w, f->a, Bag, slot[1].count), 3);
}

TEST(writing_a_string_field_takes_a_copy_of_the_text_or_changes_nothing) {
    weft_entity e = weft_spawn(w, WEFT_VALUE(Label, {"old"}));
    char buffer[] = "first";
    const char *text = buffer;
    heap_fail_after(&f->heap, 0, true);
    assert_refused(f, weft_field_write(w, WEFT_TYPE(Label), weft_get_mut(w, e, Label), "text", &text, sizeof text),
                   WEFT_ERROR_MEMORY, "weft_field_write", "memory");
    heap_recover(&f->heap);
    assert_string_equal(FIELD(w, e, Label, text), "old");
    assert_ok(weft_field_write(w, WEFT_TYPE(Label), weft_get_mut(w, e, Label), "text", &text, sizeof text));
    buffer[0] = 'w';
    assert_ok(weft_compact(w, NULL, NULL));
    assert_string_equal(FIELD(w, e, Label, text), "first");
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
