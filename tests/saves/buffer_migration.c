/* Loading buffers into a world whose types have changed, and components that have become buffers or ceased to. */
#include "saves.h"

/* Saves entity 1 with a buffer "T" of one element, and entity 2 with these. It leaves the fixture with a new world. */
#define SAVED_BUFFER(f, items, count, ...) save_buffer(f, items, count, &(weft_type_desc){__VA_ARGS__, .buffer = true})

static weft_bytes save_buffer(fixture *f, const void *items, size_t count, weft_type_desc *desc) {
    weft_world *w = fixture_reopen(f, NULL);
    const weft_type *type = define_type(w, "T", desc);
    assert_ok(weft_buffer_resize_raw(w, weft_spawn(w, weft_make_value(type, NULL)), type, 1));
    assert_ok(weft_buffer_set_raw(w, weft_spawn_empty(w), type, items, count));
    weft_bytes save = SAVE(w, 0);
    fixture_reopen(f, NULL);
    return save;
}

/* A load gives entity 2 these elements, and so does an instantiating one to its copy. */
static void assert_loads_as(fixture *f, weft_bytes save, const weft_type *type, const void *wanted, uint32_t count) {
    for (weft_entity e = 2; e <= 4; e += 2) {
        uint32_t found;
        assert_ok(LOAD(f->w, save, .instantiate = e == 4));
        const void *items = weft_buffer_raw(f->w, e, type, &found);
        assert_true(items && found == count);
        if (count) assert_memory_equal(items, wanted, (size_t)count * type->size);
    }
}

TEST(fields_of_elements_are_added_removed_and_renamed) {
    weft_bytes save = SAVED_BUFFER(f, ((int[]){1, 2, 3, 4, 5, 6}), 2,
                                   .fields = {{"a", .type = "int"}, {"b", .type = "int"}, {"gone", .type = "int"}});
    const weft_type *type =
        DEFINE(f->w, "U", .formerly = "T", .buffer = true, .defaults = (int[]){7, 8, 9},
               .fields = {{"c", "int", .formerly = "b"}, {"added", .type = "int"}, {"a", .type = "int"}});
    assert_loads_as(f, save, type, (int[]){2, 8, 1, 5, 8, 4}, 2);
    assert_ok(LOAD(f->w, save, .on_dropped = note_dropped, .ctx = f));
    assert_notes(f, "T.gone");
}

TEST(fields_of_elements_convert_where_they_fit) {
    weft_bytes save = SAVED_BUFFER(f, ((int16_t[]){1, -2, 300}), 3, .fields = {{"n", .type = "int16_t"}});
    const weft_type *type = DEFINE(f->w, "T", .fields = {{"n", .type = "double"}}, .buffer = true);
    assert_loads_as(f, save, type, (double[]){1, -2, 300}, 3);
    DEFINE(fixture_reopen(f, NULL), "T", .fields = {{"n", .type = "int8_t"}}, .buffer = true);
    assert_load_refused(f, save, WEFT_ERROR_FORMAT, "entity 2, T[2].n: 300 does not fit", 0);
    assert_load_refused(f, save, WEFT_ERROR_FORMAT, "entity 2, T[2].n: 300 does not fit", .instantiate = true);
}

TEST(chars_of_elements_become_strings) {
    weft_bytes save = SAVED_BUFFER(f, "ab\0\0xyz", 2, .fields = {{"s", .type = "char[4]"}});
    const weft_type *type = DEFINE(f->w, "T", .fields = {{"s", .type = "string"}}, .buffer = true);
    assert_ok(LOAD(f->w, save, 0));
    assert_ok(weft_compact(f->w, NULL, NULL));
    const char *const *texts = weft_buffer_raw(f->w, 2, type, NULL);
    assert_string_equal(texts[0], "ab");
    assert_string_equal(texts[1], "xyz");
}

TEST(elements_whose_fields_have_all_changed_keep_their_number) {
    weft_bytes save = SAVED_BUFFER(f, ((int[]){1, 2, 3}), 3, .fields = {{"old", .type = "int"}});
    const weft_type *type =
        DEFINE(f->w, "T", .fields = {{"new", .type = "int"}}, .defaults = &(int){9}, .buffer = true);
    assert_loads_as(f, save, type, (int[]){9, 9, 9}, 3);
}

TEST(loaded_elements_are_aligned) {
    enum { ALIGN = 64 };
    weft_bytes save = SAVED_BUFFER(f, ((int[]){1, 2, 3}), 3, .fields = {{"n", .type = "int"}});
    const weft_type *type = DEFINE(f->w, "T", .type = &(weft_type){"T", ALIGN, .align = ALIGN}, .buffer = true,
                                   .fields = {{"n", .type = "int", .size = sizeof(int)}});
    assert_ok(LOAD(f->w, save, 0));
    const int *items = weft_buffer_raw(f->w, 2, type, NULL);
    assert_aligned(items, ALIGN);
    assert_int_equal(items[2 * ALIGN / sizeof *items], 3);
}

/* The same two entities, with a "T" that is no buffer. */
static weft_bytes save_plain(fixture *f, const void *value, weft_type_desc *desc) {
    const weft_type *type = define_type(fixture_reopen(f, NULL), "T", desc);
    weft_spawn(f->w, weft_make_value(type, NULL));
    weft_spawn(f->w, weft_make_value(type, value));
    weft_bytes save = SAVE(f->w, 0);
    fixture_reopen(f, NULL);
    return save;
}

TEST(plain_component_becomes_a_buffer_of_one) {
    weft_bytes save = save_plain(f, &(int){5}, &(weft_type_desc){.fields = {{"n", .type = "int"}}});
    assert_loads_as(f, save, DEFINE(f->w, "T", .fields = {{"n", .type = "int"}}, .buffer = true), &(int){5}, 1);
    const weft_type *wider = DEFINE(fixture_reopen(f, NULL), "T", .defaults = (float[]){8, 9}, .buffer = true,
                                    .fields = {{"added", .type = "float"}, {"n", .type = "float"}});
    assert_loads_as(f, save, wider, (float[]){8, 5}, 1);
}

TEST(tag_becomes_an_empty_buffer) {
    weft_bytes save = save_plain(f, NULL, &(weft_type_desc){0});
    assert_loads_as(f, save, DEFINE(f->w, "T", .fields = {{"n", .type = "int"}}, .buffer = true), NULL, 0);
}

TEST(new_need_of_a_buffer_gives_an_empty_one) {
    weft_bytes save = save_plain(f, NULL, &(weft_type_desc){0});
    const weft_type *path = DEFINE(f->w, "Path", .fields = {{"n", .type = "int"}}, .buffer = true);
    DEFINE(f->w, "T", .needs = {path});
    assert_loads_as(f, save, path, NULL, 0);
}

TEST(buffer_becomes_plain_only_with_exactly_one_element) {
    for (int sparse = 0; sparse < 2; sparse++)
        for (uint32_t count = 0; count < 3; count++) {
            weft_bytes save = SAVED_BUFFER(f, ((int[]){5, 6}), count, .fields = {{"n", .type = "int"}});
            const weft_type *type = DEFINE(f->w, "T", .fields = {{"n", .type = "int64_t"}}, .sparse = sparse);
            const char *cause = count ? "entity 2, T: it was saved as a buffer of 2" : "a buffer of 0 elements";
            for (weft_entity e = 2; e <= 4; e += 2) {
                if (count != 1) {
                    assert_load_refused(f, save, WEFT_ERROR_FORMAT, cause, .instantiate = e == 4);
                    continue;
                }
                assert_ok(LOAD(f->w, save, .instantiate = e == 4));
                assert_memory_equal(weft_get_raw(f->w, e, type), &(int64_t){5}, sizeof(int64_t));
            }
        }
}

TEST(buffer_that_is_now_a_tag_or_unknown_is_dropped) {
    weft_bytes save = SAVED_BUFFER(f, ((int[]){5, 6}), 2, .fields = {{"n", .type = "int"}});
    assert_ok(LOAD(f->w, save, .skip_unknown = true, .on_dropped = note_dropped, .ctx = f));
    assert_notes(f, "T");
    const weft_type *tag = define_type(f->w, "T", &(weft_type_desc){0});
    assert_ok(LOAD(f->w, save, .on_dropped = note_dropped, .ctx = f));
    assert_notes(f, "T.n");
    assert_int_equal(count_with_raw(f->w, tag), 2);
}
