/* The committed version 1 save, which every release must load. */
#include "sample.h"

#define SAMPLE WEFT_TEST_DATA "/version1.weft"

TEST(sample_made_by_calls_passes_its_own_checks) {
    sample_make(w = sample_open(f));
    sample_check(w);
}

TEST(version_1_save_loads) {
    assert_ok(weft_load_file(w = sample_open(f), SAMPLE, &(weft_load_desc){.on_blob = note_blob, .ctx = f}));
    assert_notes(f, "empty= thumbnail=\x89 title=Chapter 1");
    sample_check(w);
}

TEST(version_1_is_still_written_byte_for_byte) {
    weft_bytes made = sample_make(w = sample_open(f)), committed = read_whole(w, SAMPLE);
    assert_same_bytes(made, committed);
}
