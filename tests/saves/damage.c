/* Saves that are truncated, damaged, newer, foreign or crafted. */
#include "saves.h"

enum { VERSION_AT = 8, FLAGS_AT = 12, SLOTS_AT = 24, HEADER_BYTES = 24, CHECKSUM_BYTES = 8, LITTLE_MEMORY = 1 << 20 };

static weft_bytes small_save(weft_world *w) {
    fill_randomly(w, 5, 45);
    weft_spawn(w, WEFT_VALUE(weft_key, {"a"}));
    weft_spawn(w, WEFT_VALUE(weft_key, {"b"}));
    return SAVE(w, .blobs = &(weft_blob){"blob", "x", 1}, .blob_count = 1);
}

static weft_bytes with_number(weft_bytes save, size_t at, uint32_t number) {
    weft_bytes edited = lasting_copy(save.data, save.size);
    for (size_t i = 0; i < sizeof number; i++)
        ((unsigned char *)edited.data)[at + i] = (unsigned char)(number >> 8 * i);
    reseal(edited);
    return edited;
}

static size_t offset_of(weft_bytes save, const void *wanted, size_t size) {
    for (size_t at = 0; at + size <= save.size; at++)
        if (memcmp((const char *)save.data + at, wanted, size) == 0) return at;
    fail();
    return 0;
}

TEST(every_truncation_and_every_changed_byte_is_refused) {
    weft_bytes save = small_save(w);
    uint64_t hash = hash_of(w), requests = f->heap.requests;
    unsigned char *bytes = save.data;
    for (size_t i = 0; i < save.size; i++) {
        assert_refused(f, weft_load_memory(w, bytes, i, NULL), WEFT_ERROR_FORMAT, "weft_load_memory",
                       i ? "truncated" : "empty");
        bytes[i] ^= (unsigned char)(1u << i % 8);
        assert_refused(f, LOAD(w, save, 0), WEFT_ERROR_FORMAT, "weft_load_memory", "");
        bytes[i] ^= (unsigned char)(1u << i % 8);
    }
    assert_int_equal(f->heap.requests, requests);
    assert_int_equal(hash_of(w), hash);
}

TEST(the_cause_is_named) {
    weft_bytes save = small_save(w), edited = with_number(save, VERSION_AT, 3);
    assert_load_refused(f, edited, WEFT_ERROR_FORMAT, "version 3, newer", 0);
    edited = with_number(save, FLAGS_AT, 3);
    assert_load_refused(f, edited, WEFT_ERROR_FORMAT, "flags", 0);
    ((char *)edited.data)[FLAGS_AT] = 1;
    assert_load_refused(f, edited, WEFT_ERROR_FORMAT, "checksum", 0);
    edited = (weft_bytes){save.data, save.size + 1};
    assert_load_refused(f, edited, WEFT_ERROR_FORMAT, "should have", 0);
    edited = lasting_copy("\x89WEFT\n\x1a", 7);
    assert_load_refused(f, edited, WEFT_ERROR_FORMAT, "text mode", 0);
    edited = lasting_copy("\x89PNG\r\n\x1a\n", 8);
    assert_load_refused(f, edited, WEFT_ERROR_FORMAT, "not a Weft save", 0);
    edited = lasting_copy("{}", 2);
    assert_load_refused(f, edited, WEFT_ERROR_FORMAT, "JSON", 0);
}

TEST(repeated_or_huge_ids_and_counts_are_refused_in_little_memory) {
    assert_ok(weft_spawn_at(w, 0x1111000005, WEFT_DEFAULT(Health)));
    assert_ok(weft_spawn_at(w, 0x2222000006, WEFT_DEFAULT(Health)));
    weft_bytes save = SAVE(w, 0);
    size_t first = offset_of(save, "\x05\0\0\x11\x11", 5), second = first + sizeof(weft_entity);
    size_t count = offset_of(save, "\1\0\0\0\2\0\0\0", 8) + 4;
    assert_in_range(first - count, 4, 11);
    const struct {
        size_t at;
        uint32_t number;
        weft_result code;
        const char *cause;
    } edits[] = {{second, 5, WEFT_ERROR_FORMAT, "repeats the slot"},
                 {second, 0, WEFT_ERROR_FORMAT, "out of range"},
                 {second, WEFT_MAX_SLOTS - 1, WEFT_ERROR_FORMAT, "out of range"},
                 {second + 4, UINT32_MAX, WEFT_ERROR_FORMAT, "out of range"},
                 {count, UINT32_MAX, WEFT_ERROR_FORMAT, "past the end"},
                 {count - 4, UINT32_MAX, WEFT_ERROR_FORMAT, "past the end"},
                 {SLOTS_AT, UINT32_MAX, WEFT_ERROR_FORMAT, "out of range"},
                 {SLOTS_AT, WEFT_MAX_SLOTS, WEFT_ERROR_LIMIT, "max_entities"}};
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        weft_bytes edited = with_number(save, edits[i].at, edits[i].number);
        size_t held = f->heap.peak_bytes = f->heap.bytes;
        assert_load_refused(f, edited, edits[i].code, edits[i].cause, 0);
        assert_in_range(f->heap.peak_bytes - held, 0, LITTLE_MEMORY);
    }
}

TEST(world_of_exactly_enough_room_takes_a_save) {
    BATCH(w, 10, WEFT_TYPE(Health));
    weft_bytes save = SAVE(w, 0);
    fixture_reopen(f, &(weft_world_desc){.max_entities = 9});
    assert_load_refused(f, save, WEFT_ERROR_LIMIT, "room for 10 entities", 0);
    assert_ok(LOAD(fixture_reopen(f, &(weft_world_desc){.max_entities = 10}), save, 0));
}

TEST(repeated_key_is_refused) {
    weft_spawn(w, WEFT_VALUE(weft_key, {"key1"}));
    weft_spawn(w, WEFT_VALUE(weft_key, {"key2"}), WEFT_DEFAULT(Frozen));
    weft_bytes save = SAVE(w, 0);
    ((char *)save.data)[offset_of(save, "key2", 4) + 3] = '1';
    reseal(save);
    assert_load_refused(f, save, WEFT_ERROR_FORMAT, "\"key1\"", 0);
}

TEST(control_characters_in_a_name_do_not_reach_the_handler) {
    weft_spawn(w, weft_make_value(DEFINE(w, "a\x1b[2J\xc2\x9b", 0), NULL));
    weft_bytes save = SAVE(w, 0);
    fixture_reopen(f, NULL);
    assert_load_refused(f, save, WEFT_ERROR_MISSING, "a\\x1b[2J\\xc2\\x9b", 0);
}

TEST(any_nonzero_byte_is_true) {
    const weft_type *type = DEFINE(w, "Flags", .fields = {{"mark", .type = "char[4]"}, {"on", .type = "bool"}});
    weft_entity e = weft_spawn(w, weft_make_value(type, "mark"));
    weft_bytes save = SAVE(w, 0);
    ((char *)save.data)[offset_of(save, "mark\0\0", 6) + 4] = 7;
    reseal(save);
    assert_ok(LOAD(w, save, 0));
    assert_int_equal(((const char *)weft_get_raw(w, e, type))[4], 1);
}

/* Past the checksum, any byte may be anything. */
TEST(resealed_edits_load_soundly_or_change_nothing) {
    weft_bytes original = small_save(w), save = lasting_copy(original.data, original.size);
    uint64_t hash = hash_of(w);
    uint32_t refused = 0, loaded = 0;
    unsigned char *bytes = save.data;
    for (size_t i = HEADER_BYTES; i < save.size - CHECKSUM_BYTES; i++) {
        const unsigned char kept = bytes[i], edits[] = {(unsigned char)(kept + 1), (unsigned char)(kept - 1)};
        for (size_t j = 0; j < COUNT_OF(edits); j++) {
            bytes[i] = edits[j];
            reseal(save);
            if (LOAD(w, save, .skip_unknown = true) == WEFT_OK) {
                assert_ok(weft_world_check(w));
                assert_ok(LOAD(w, original, 0));
                loaded++;
            } else {
                assert_int_equal(f->log.count--, 1);
                assert_int_equal(hash_of(w), hash);
                refused++;
            }
        }
        bytes[i] = kept;
    }
    assert_true(refused > 1000 && loaded > 1000);
}
