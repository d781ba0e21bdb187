/* The committed version 2 save, which every later release must load. */
#include "sample2.h"

#define SAMPLE WEFT_TEST_DATA "/version2.weft"

static void count_dropped(const char *type, const char *field, void *ctx) {
    assert_true(strcmp(type, "wide_grid") == 0 && field);
    ++*(int *)ctx;
}

TEST(version_2_save_loads) {
    assert_ok(
        weft_load_file(w = sample2_open(f), SAMPLE, &(weft_load_desc){.on_dropped = count_dropped, .ctx = &f->calls}));
    assert_int_equal(f->calls, 70 - 3);
    sample2_check(w);
}

TEST(version_2_save_instantiates) {
    assert_ok(weft_load_file(w = sample2_open(f), SAMPLE, &(weft_load_desc){.instantiate = true}));
    assert_int_equal(weft_world_stats(w).entities, 13);
    assert_int_equal(count_with_raw(w, weft_type_find(w, "Order")), 9);
}

TEST(version_2_is_still_written_byte_for_byte) {
    weft_bytes made = sample2_make(w = sample2_open(f)), committed = read_whole(w, SAMPLE);
    assert_same_bytes(made, committed);
}

TEST(version_2_content_cannot_pass_for_version_1) {
    enum { VERSION_OFFSET = 8 };
    weft_bytes save = read_whole(w = sample2_open(f), SAMPLE);
    unsigned char *version = (unsigned char *)save.data + VERSION_OFFSET;
    assert_int_equal(*version, 2);
    *version = 1;
    reseal(save);
    assert_load_refused(f, save, WEFT_ERROR_FORMAT, "format version cannot hold", 0);
}
