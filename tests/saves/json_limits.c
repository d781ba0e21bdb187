/* The limits of JSON: a small input cannot ask for much, and what a game stored is not held to them. */
#include "json_text.h"

enum { MIB = 1 << 20, MOST_NAME_BYTES = 65535, MOST_LEVELS = 2048 };

#define HUGE_FIELD "'fields': [{'name': 'a', 'type': 'uint8_t[4194304]'}]"

static void assert_load_too_large(fixture *f, const char *text, const char *subject, size_t most_bytes) {
    size_t before = f->heap.peak_bytes = f->heap.bytes;
    assert_refused(f, load_text(f->w, text, &(weft_load_desc){.skip_unknown = true}), WEFT_ERROR_LIMIT,
                   "weft_json_load_memory", subject);
    assert_in_range(f->heap.peak_bytes - before, 0, most_bytes);
}

TEST(small_text_cannot_ask_for_many_large_values) {
    const char *const texts[] = {
        repeated("{'types': {'T': {" HUGE_FIELD "}}, 'entities': [", "{'components': {'T': {}}},", 30, "{}]}"),
        repeated("{'types': {'T': {'kind': 'resource', " HUGE_FIELD "}}, 'entities': [], 'resources': {'T': [", "{},",
                 30, "{}]}}"),
        repeated("{'types': {'T': {'kind': 'relationship', " HUGE_FIELD "}}, 'entities': [",
                 "{'components': {'T': {'target': 1}}},", 30, "{'id': 1}]}")};
    for (size_t i = 0; i < COUNT_OF(texts); i++) assert_load_too_large(f, texts[i], "T: ", 6 * MIB);
    /* A name that the world knows does not make the text's size for it the world's. */
    assert_load_too_large(f,
                          repeated("{'types': {'Health': {" HUGE_FIELD "}}, 'entities': [",
                                   "{'components': {'Health': {}}},", 30, "{}]}"),
                          "32 MiB and 256 times", 6 * MIB);
    assert_load_too_large(
        f, repeated("{'types': {'T': {" HUGE_FIELD "}}, 'entities': [", "{'components': {'T': {}}}, {},", 30, "{}]}"),
        "T: ", 34 * MIB);
}

TEST(small_text_cannot_ask_for_many_large_defaults) {
    char text[4096] = "{'entities': [], 'types': {'T': {}";
    for (int i = 0; i < 30; i++) (void)sprintf(strchr(text, '\0'), ", 'T%d': {" HUGE_FIELD "}", i);
    assert_load_too_large(f, repeated(text, "}", 2, ""), "types, T", 34 * MIB);
    const char *schema = repeated("{'types': {'T': {'fields': [{'name': 's', 'type': 'string', 'default': '", "x",
                                  100000, "'}]}}, 'entities': [");
    assert_load_too_large(f, repeated(schema, "{'components': {'T': {}}},", 2000, "{}]}"), "T.s: ", 2 * MIB);
}

TEST(one_value_of_the_largest_size_is_within_the_limit) {
    assert_ok(load_text(w,
                        "{'types': {'T': {'fields': [{'name': 'a', 'type': 'char[16777216]'}]}},"
                        " 'entities': [{'components': {'T': {}}}]}",
                        &(weft_load_desc){.skip_unknown = true}));
}

TEST(world_loads_its_own_types_however_empty_they_are) {
    const weft_type *type = DEFINE(w, "Page", .fields = {{"text", .type = "char[1048576]"}});
    for (int i = 0; i < 40; i++) weft_spawn(w, weft_make_value(type, NULL));
    uint64_t hash = hash_of(w);
    weft_bytes json;
    assert_ok(weft_json_save_memory(w, &json, NULL));
    assert_in_range(json.size, 0, 16384);
    assert_ok(weft_json_load_memory(w, json.data, json.size, NULL));
    assert_int_equal(hash_of(w), hash);
    weft_bytes_free(w, &json);
}

TEST(slots_that_a_text_claims_are_bounded_by_the_world) {
    static const char *const texts[] = {"{'entities': [{'id': 4194303}]}",
                                        "{'entities': [], 'allocator': {'slots': 4194304}}"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        size_t before = f->heap.peak_bytes = f->heap.bytes;
        assert_refused(f, load_text(w, texts[i], NULL), WEFT_ERROR_LIMIT, "weft_load_memory", "max_entities");
        assert_in_range(f->heap.peak_bytes - before, 0, 2 * MIB);
    }
}

TEST(small_save_cannot_repeat_long_names_without_end) {
    const char *name = repeated("", "n", 50000, "");
    const weft_type *types[] = {DEFINE(w, name, 0), DEFINE(w, "Short", .fields = {{name, .type = "bool"}})};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        weft_batch_spawn(w, &(weft_batch_desc){10, .types = {types[i]}});
        assert_round_trip(w, SAVE(w, 0));
        weft_batch_spawn(w, &(weft_batch_desc){10000, .types = {types[i]}});
        weft_bytes save = SAVE(w, 0), json;
        size_t before = f->heap.peak_bytes = f->heap.bytes;
        assert_refused(f, weft_json_from_save(w, save.data, save.size, &json), WEFT_ERROR_LIMIT, "weft_json_from_save",
                       "use shorter names");
        assert_in_range(f->heap.peak_bytes - before, 0, MIB);
        assert_ok(LOAD(w, save, 0));
        assert_ok(load_text(w, "{'entities': []}", NULL));
    }
}

TEST(names_have_a_limit_in_json_alone) {
    weft_spawn(w, weft_make_value(DEFINE(w, repeated("", "n", MOST_NAME_BYTES, ""), 0), NULL));
    assert_round_trip(w, SAVE(w, 0));
    weft_spawn(w, weft_make_value(DEFINE(w, repeated("", "n", MOST_NAME_BYTES + 1, ""), 0), NULL));
    weft_bytes save = SAVE(w, 0), json;
    assert_ok(LOAD(w, save, 0));
    assert_refused(f, weft_json_save_memory(w, &json, NULL), WEFT_ERROR_LIMIT, "weft_json_save_memory", "65535 bytes");
    assert_load_too_large(f, repeated("{'entities': [], 'blobs': {'", "n", MOST_NAME_BYTES + 1, "': ''}}"),
                          "65535 bytes", MIB);
}

TEST(nesting_has_a_limit) {
    const char *start = "{'entities': [], 'comment': ";
    assert_ok(load_text(w, repeated(repeated(start, "[", MOST_LEVELS - 1, ""), "]", MOST_LEVELS - 1, "}"), NULL));
    assert_refused(f, load_text(w, repeated(start, "[", MOST_LEVELS, ""), NULL), WEFT_ERROR_FORMAT,
                   "weft_json_load_memory", "2048 levels");
}
