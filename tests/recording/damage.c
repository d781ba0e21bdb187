/* Files that are cut short, damaged, foreign or newer. They are read and forged as docs/recording-format.md says. */
#include "game.h"

enum { PREAMBLE = 12, HEAD = 24, CHANGE = 2, KEYFRAME = 3, INPUTS = 4, PATCH = 5, HASH = 6, STOP = 7 };
enum { MOST_BYTES = 1 << 14 };

typedef struct file {
    uint8_t bytes[MOST_BYTES];
    size_t size;
} file;

static uint64_t get(const uint8_t *at, size_t size) {
    uint64_t number = 0;
    while (size--) number = number << 8 | at[size];
    return number;
}

static void put(uint8_t *at, size_t size, uint64_t number) {
    for (size_t i = 0; i < size; i++) at[i] = (uint8_t)(number >> 8 * i);
}

static uint64_t link_sums(uint64_t first, const uint8_t *bytes, size_t size) {
    uint8_t pair[16];
    put(pair, 8, first);
    put(pair + 8, 8, weft_checksum(bytes, size));
    return weft_checksum(pair, sizeof pair);
}

static size_t end_of(const file *made, size_t record) {
    return record + HEAD + (size_t)get(made->bytes + record + 4, 4);
}

static void seal(file *made, size_t record) {
    uint8_t *head = made->bytes + record;
    size_t size = (size_t)get(head + 4, 4);
    if (end_of(made, record) <= made->size) put(head + 16, 4, size ? link_sums(0, head + HEAD, size) : 0);
    put(head + 20, 4, link_sums(record, head, 20));
}

static size_t find_record(const file *made, uint32_t kind) {
    size_t record = PREAMBLE;
    while (get(made->bytes + record, 4) != kind) record = end_of(made, record);
    return record;
}

static const file *record_file(weft_world *w) {
    static file made;
    weft_recording *recording = RECORD(w, .path = scratch_path(), .keyframe_steps = 4);
    play_until(w, 5);
    assert_ok(weft_recording_close(recording));
    FILE *in = fopen(scratch_path(), "rb");
    made.size = fread(made.bytes, 1, sizeof made.bytes, in);
    assert_true(fclose(in) == 0 && made.size < sizeof made.bytes);
    return &made;
}

static weft_recording *open_bytes(weft_world *w, const void *bytes, size_t size) {
    (void)remove(scratch_path()); /* Some file systems flush a file that is emptied and written again. */
    FILE *out = fopen(scratch_path(), "wb");
    assert_true(fwrite(bytes, 1, size, out) == size && fclose(out) == 0);
    return weft_recording_open(w, scratch_path());
}

#define assert_refuses(f, bytes, size, subject) \
    assert_nothing(f, open_bytes((f)->w, bytes, size), WEFT_ERROR_FORMAT, "weft_recording_open", subject)

GAME_TEST(file_cut_at_any_byte_opens_up_to_its_last_whole_inputs) {
    const file *made = record_file(w);
    size_t record = end_of(made, find_record(made, CHANGE));
    for (size_t size = 0; size < record; size++) assert_refuses(f, made->bytes, size, "first keyframe");
    for (uint64_t size = record, last = 0; size <= made->size; size++) {
        if (record < made->size && size == end_of(made, record)) {
            uint64_t kind = get(made->bytes + record, 4);
            last += kind == INPUTS || kind == PATCH;
            record = (size_t)size;
        }
        weft_recording *opened = open_bytes(w, made->bytes, (size_t)size);
        assert_range(opened, 0, last);
        assert_int_equal(weft_recording_describe(opened).is_cut, size != record);
        if (size - record < 2) assert_seeks(w, opened, last);
        assert_ok(weft_recording_close(opened));
    }
}

GAME_TEST(file_with_any_byte_damaged_is_refused) {
    static file copy;
    copy = *record_file(w);
    for (size_t at = 0; at < copy.size; at++) {
        copy.bytes[at] ^= (uint8_t)(1 << at % 8);
        assert_refuses(f, copy.bytes, copy.size,
                       at < 8          ? "not a recording"
                       : at < PREAMBLE ? "version"
                                       : "damaged at byte");
        copy.bytes[at] ^= (uint8_t)(1 << at % 8);
    }
    assert_non_null(open_bytes(w, copy.bytes, copy.size));
}

GAME_TEST(foreign_file_is_refused_for_what_it_is) {
    weft_bytes save;
    assert_ok(weft_save_memory(w, &save, NULL));
    assert_refuses(f, save.data, save.size, "it is a save");
    weft_bytes_free(w, &save);
    assert_refuses(f, "{\"entities\": []}", 16, "not a recording");
    assert_refuses(f, "\x89WREC\n\x1a\1\0\0\0\1", 12, "as binary");
    assert_refuses(f, "\x89WREC\r\n\x1a\2\0\0\0", 12, "newer Weft");
    assert_refused(f, weft_load_file(w, WEFT_TEST_DATA "/version1.weftrec", NULL), WEFT_ERROR_FORMAT, "weft_load_file",
                   "this is a recording");
}

typedef struct forgery {
    uint32_t kind, at, size; /* of the number that is replaced, in the first record of that kind */
    uint64_t number;
    const char *subject;
} forgery;

GAME_TEST(sealed_lie_is_refused_in_little_memory) {
    static const forgery forgeries[] = {
        {1, 0, 4, CHANGE, "kind"},
        {HASH, 0, 4, 1, "kind"},
        {HASH, 0, 4, 8, "kind"},
        {1, 8, 8, 1, "limit"},
        {HASH, 0, 4, STOP, "limit"},
        {1, HEAD + 8, 4, 0, "setup"},
        {1, HEAD + 17, 1, 'x', "setup"},
        {1, HEAD + 13, 1, '\x1b', "setup"},
        {CHANGE, 4, 4, UINT32_MAX, "limit"},
        {INPUTS, 4, 4, WEFT_MAX_INPUT_BYTES + 1, "limit"},
        {CHANGE, 8, 8, UINT64_MAX, "limit"},
        {CHANGE, HEAD + 8, 4, 1 << 29, "claims a size"},
        {CHANGE, HEAD + 12, 4, 1 << 29, "claims a size"},
        {CHANGE, 0, 4, KEYFRAME, "keyframe of no step"},
        {KEYFRAME, HEAD, 8, 1, "keyframe of no step"},
        {INPUTS, 8, 8, (uint64_t)1 << 40, "inputs of no step"},
        {INPUTS, 0, 4, PATCH, "patch"},
        {HASH, 8, 8, 0, "hash of no step"},
    };
    static file copy;
    const file *made = record_file(w);
    for (const forgery *lie = forgeries; lie != forgeries + COUNT_OF(forgeries); lie++) {
        size_t record = find_record(made, lie->kind);
        copy = *made;
        put(copy.bytes + record + lie->at, lie->size, lie->number);
        seal(&copy, record);
        f->heap.peak_bytes = f->heap.bytes;
        assert_refuses(f, copy.bytes, copy.size, lie->subject);
        assert_true(f->heap.peak_bytes < f->heap.bytes + MOST_BYTES);
    }
}

static void append_stop(file *made, const char *text, size_t size) {
    size_t record = made->size;
    memset(made->bytes + record, 0, HEAD);
    put(made->bytes + record, 4, STOP);
    put(made->bytes + record + 4, 4, size);
    memcpy(made->bytes + record + HEAD, text, size);
    made->size += HEAD + size;
    seal(made, record);
}

GAME_TEST(stop_is_text_and_comes_last) {
    static file copy;
    const file *made = record_file(w);
    for (size_t size = 0; size < 3; size += 2) {
        copy = *made;
        append_stop(&copy, "a", size);
        assert_refuses(f, copy.bytes, copy.size, "no text");
    }
    copy = *made;
    append_stop(&copy, "why", 3);
    weft_recording *opened = open_bytes(w, copy.bytes, copy.size);
    assert_string_equal(weft_recording_describe(opened).stopped_by, "why");
    assert_ok(weft_recording_close(opened));
    append_stop(&copy, "and", 3);
    assert_refuses(f, copy.bytes, copy.size, "cannot stand there");
}

GAME_TEST(keyframe_that_is_sealed_but_unsound_or_since_replaced_fails_its_seek) {
    static file copy;
    copy = *record_file(w);
    size_t record = find_record(&copy, KEYFRAME);
    copy.bytes[record + HEAD + 8]++;
    seal(&copy, record);
    weft_recording *opened = open_bytes(w, copy.bytes, copy.size);
    assert_refused(f, weft_recording_seek(opened, 4), WEFT_ERROR_FORMAT, "weft_recording_seek", "damaged");
    assert_seeks(w, opened, 3);
    assert_ok(weft_recording_close(RECORD(w, .path = scratch_path())));
    assert_ok(weft_recording_close(opened));

    opened = weft_recording_open(w, scratch_path());
    assert_int_equal(fclose(fopen(scratch_path(), "wb")), 0);
    assert_refused(f, weft_recording_seek(opened, 3), WEFT_ERROR_FORMAT, "weft_recording_seek", "changed");
}

static bool give_up(uint64_t done, uint64_t total, void *calls) {
    assert_true(done > 0 && done < total);
    return ++*(int *)calls < 2;
}

TEST(long_open_tells_its_progress_and_can_be_given_up) {
    enum { NOISE = 6 << 20 };
    weft_type noise = {.name = "Noise", .size = NOISE, .align = 8};
    assert_ok(weft_register_raw(w, &(weft_type_desc){.type = &noise, .kind = WEFT_KIND_RESOURCE, .opaque = true}));
    assert_ok(weft_resource_add_raw(w, &noise));
    uint64_t *words = weft_resource_mut_raw(w, &noise);
    for (size_t i = 0; i < NOISE / sizeof *words; i++) words[i] = weft_checksum(&i, sizeof i);
    assert_ok(weft_recording_close(weft_recording_start(w, &(weft_recording_desc){.path = scratch_path()})));
    weft_recording_open_desc desc = {.progress = give_up, .ctx = &f->calls};
    f->heap.peak_bytes = f->heap.bytes;
    assert_non_null(weft_recording_open_with(w, scratch_path(), &desc));
    assert_true(f->calls == 1 && f->heap.peak_bytes < f->heap.bytes + NOISE / 32);
    assert_nothing(f, weft_recording_open_with(w, scratch_path(), &desc), WEFT_ERROR_STATE, "weft_recording_open_with",
                   "gave up");
}
