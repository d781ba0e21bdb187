/* The memory of JSON calls: where it comes from, how much it is, and what happens when it runs out. */
#include "json_text.h"
#include "sample.h"
#include "sample2.h"

typedef weft_result conversion(weft_world *w, const void *input, size_t size, weft_bytes *output);

static void fail_each_allocation(fixture *f, conversion *convert, weft_bytes input, weft_result in_the_end) {
    size_t blocks = f->heap.blocks;
    for (uint64_t granted = 0;; granted++) {
        weft_bytes out;
        uint64_t refusals = f->heap.refusals;
        heap_fail_after(&f->heap, granted, false);
        weft_result result = convert(f->w, input.data, input.size, &out);
        heap_recover(&f->heap);
        bool refused = f->heap.refusals != refusals;
        assert_int_equal(result, refused ? WEFT_ERROR_MEMORY : in_the_end);
        assert_int_equal(f->log.count, result != WEFT_OK);
        assert_true(result == WEFT_OK || (f->log.errors[0].code == result && !out.data));
        f->log.count = 0;
        weft_bytes_free(f->w, &out);
        assert_int_equal(f->heap.blocks, blocks);
        if (!refused) return;
    }
}

TEST(each_failed_allocation_of_a_conversion_is_reported_once) {
    weft_bytes save = sample_make(w = sample_open(f));
    fail_each_allocation(f, weft_json_from_save, save, WEFT_OK);
    fail_each_allocation(f, weft_json_to_save, assert_round_trip(w, save), WEFT_OK);
}

TEST(each_failed_allocation_of_converting_buffers_is_reported_once) {
    weft_bytes save = sample2_make(w = sample2_open(f));
    fail_each_allocation(f, weft_json_from_save, save, WEFT_OK);
    fail_each_allocation(f, weft_json_to_save, assert_round_trip(w, save), WEFT_OK);
}

/* The parser takes memory for a string with escapes, for a token that is cut off, and for deep nesting. */
TEST(each_failed_allocation_of_the_parser_is_reported_once) {
    const char *start = repeated("{'entities': [], 'comment': ", "[", 300, "'");
    const char *cut = repeated(start, "line\\n", 10000, "");
    fail_each_allocation(f, weft_json_to_save, double_quoted(cut), WEFT_ERROR_FORMAT);
    fail_each_allocation(f, weft_json_to_save, double_quoted(repeated(repeated(cut, "'", 1, ""), "]", 300, "}")),
                         WEFT_OK);
}

TEST(foreign_file_is_refused_from_its_first_bytes) {
    enum { PADDING = 1 << 21 };
    static const char *const cases[][2] = {{"GIF89a", "not a Weft save"},
                                           {"[1, 2,", "not a Weft save"},
                                           {"{'type': 'FeatureCollection',", "not a Weft save"},
                                           {"{\\rtf1", "line 1, column 2"},
                                           {"// A scene", "no comments"},
                                           {"\xFF\xFE{", "UTF-16"},
                                           {"\x89WEFT", "binary save"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        weft_bytes file = double_quoted(repeated(cases[i][0], " ", PADDING, ""));
        assert_ok(weft_file_write(w, "foreign.json", file.data, file.size));
        size_t before = f->heap.peak_bytes = f->heap.bytes;
        assert_refused(f, weft_json_load_file(w, "foreign.json", NULL), WEFT_ERROR_FORMAT, "weft_json_load_file",
                       cases[i][1]);
        assert_in_range(f->heap.peak_bytes - before, 0, PADDING / 100);
    }
    weft_bytes start;
    assert_ok(weft_file_read_if(w, "foreign.json", weft_json_may_be_save, &start));
    assert_int_equal(start.size, 4096);
    weft_bytes_free(w, &start);
    /* Wherever its start is cut off, a save is read on. */
    weft_bytes scene = double_quoted("\xEF\xBB\xBF {\n 'entities': []}");
    for (size_t size = 0; size <= scene.size; size++) assert_true(weft_json_may_be_save(scene.data, size));
    scene = double_quoted(repeated("", " ", PADDING, "{'entities': []}"));
    assert_ok(weft_file_write(w, "foreign.json", scene.data, scene.size));
    assert_ok(weft_json_load_file(w, "foreign.json", NULL));
    assert_int_equal(remove("foreign.json"), 0);
}

TEST(reading_takes_less_than_twice_the_text) {
    for (int i = 0; i < 20000; i++)
        weft_spawn(w, WEFT_VALUE(Position, {(float)i / 7, 2.5f}), WEFT_VALUE(Velocity, {1, (float)i / 3}),
                   WEFT_DEFAULT(Health), WEFT_VALUE(Label, {"a soldier of the second army"}));
    weft_bytes text = assert_round_trip(w, SAVE(w, 0)), save;
    size_t before = f->heap.peak_bytes = f->heap.bytes;
    assert_ok(weft_json_to_save(w, text.data, text.size, &save));
    assert_in_range(f->heap.peak_bytes - before, 0, 2 * text.size);
    weft_bytes_free(w, &save);
}

#ifdef __SANITIZE_ADDRESS__
int __sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void *, size_t),
                                              void (*on_free)(const volatile void *));

static const test_heap *watched;
static int strays;

static void count_stray(UNUSED const volatile void *block, UNUSED size_t size) { strays += watched && !watched->busy; }

static void ignore_free(UNUSED const volatile void *block) {}

TEST(all_memory_comes_from_the_worlds_allocator) {
    fill_randomly(w, 1, 2000);
    weft_bytes save = SAVE(w, 0), text, back;
    assert_true(__sanitizer_install_malloc_and_free_hooks(count_stray, ignore_free));
    watched = &f->heap;
    weft_result written = weft_json_from_save(w, save.data, save.size, &text);
    weft_result read = weft_json_to_save(w, text.data, text.size, &back);
    watched = NULL;
    assert_true(written == WEFT_OK && read == WEFT_OK);
    assert_int_equal(strays, 0);
    weft_bytes_free(w, &text);
    weft_bytes_free(w, &back);
}
#endif
