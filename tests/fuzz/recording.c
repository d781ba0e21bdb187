/* Fuzzes the reader of recordings. Each record gets the checksums that fit it, so that mutations reach past those. */
#define _POSIX_C_SOURCE 200809L
#include "fuzz.h"

#include <weft/recording.h>

#include <unistd.h>

/* As docs/recording-format.md lays a file out. No input is longer than one block of a body's checksum. */
enum { PREAMBLE_BYTES = 12, HEAD_BYTES = 24, BODY_SUM_AT = 16, HEAD_SUM_AT = 20, MOST_SEEKS = 6 };

static void put_little_endian(uint8_t *at, size_t size, uint64_t number) {
    for (size_t i = 0; i < size; i++) at[i] = (uint8_t)(number >> 8 * i);
}

static void put_sum(uint8_t *at, uint64_t first, const uint8_t *bytes, size_t size) {
    uint8_t pair[16];
    put_little_endian(pair, 8, first);
    put_little_endian(pair + 8, 8, weft_checksum(bytes, size));
    put_little_endian(at, 4, size ? weft_checksum(pair, sizeof pair) : 0);
}

static void seal(uint8_t *file, size_t size) {
    for (size_t at = PREAMBLE_BYTES, body; at + HEAD_BYTES <= size; at += HEAD_BYTES + body) {
        uint8_t *head = file + at;
        body = (size_t)head[4] | (size_t)head[5] << 8 | (size_t)head[6] << 16 | (size_t)head[7] << 24;
        if (body <= size - at - HEAD_BYTES) put_sum(head + BODY_SUM_AT, 0, head + HEAD_BYTES, body);
        put_sum(head + HEAD_SUM_AT, at, head, HEAD_SUM_AT);
    }
}

/* The file has lost its name by the time that this returns. */
static weft_recording *open_sealed(host *h, const uint8_t *data, size_t size) {
    char path[] = "/tmp/weft-fuzz-XXXXXX";
    int file = mkstemp(path);
    uint8_t *copy = malloc(size + 1);
    REQUIRE(file >= 0 && copy, "the test itself has no file or no memory");
    seal(memcpy(copy, data, size), size);
    REQUIRE(write(file, copy, size) == (ssize_t)size && !close(file), "cannot write %s", path);
    free(copy);
    weft_recording *opened = weft_recording_open(h->w, path);
    (void)remove(path);
    return opened;
}

/* Were the format to change, the fuzzer would otherwise go on finding nothing. */
static void require_seal_to_fit(host *h) {
    weft_bytes sample;
    REQUIRE_OK(weft_file_read(h->w, WEFT_TEST_DATA "/version1.weftrec", &sample));
    REQUIRE(open_sealed(h, sample.data, sample.size), "this target seals records otherwise than Weft does");
    weft_bytes_free(h->w, &sample);
}

static void read_every_step(host *h, weft_recording *opened) {
    weft_steps steps = weft_recording_steps(opened);
    for (uint64_t step = steps.first; step <= steps.last; step++) {
        weft_step_info info;
        weft_bytes save;
        REQUIRE(weft_recording_describe_step(opened, step, &info), "a step is missing");
        REQUIRE(info.has_keyframe || step != steps.first, "the first step has no keyframe");
        if (info.has_keyframe && weft_recording_keyframe(opened, step, &save) == WEFT_OK) weft_bytes_free(h->w, &save);
        if (step == steps.last) continue;
        REQUIRE_DONE(h, weft_recording_step_inputs(opened, step, &save));
        weft_bytes_free(h->w, &save);
    }
}

static bool take_change(weft_moment when, const weft_change *change, void *ctx) {
    (void)when, (void)ctx;
    return change->before || change->now;
}

static void replay(host *h, weft_recording *opened) {
    uint64_t before = host_hash(h);
    (void)weft_recording_history(opened, &(weft_history_desc){h->anchor, WEFT_TYPE(Tracked), .visit = take_change});
    REQUIRE(host_hash(h) == before, "a search changed the world");
    weft_steps steps = weft_recording_steps(opened);
    for (uint64_t back = 0; back < MOST_SEEKS && back <= steps.last - steps.first; back++) {
        long errors = h->errors;
        if (weft_recording_seek(opened, steps.last - back) == WEFT_OK)
            REQUIRE(weft_world_time(h->w).step == steps.last - back, "a seek ended at another step");
        else
            REQUIRE(h->errors > errors, "a seek failed with no error");
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static bool seal_fits;
    host h;
    host_open(&h);
    if (!seal_fits) require_seal_to_fit(&h);
    seal_fits = true;
    weft_recording *opened = open_sealed(&h, data, size);
    REQUIRE((opened != NULL) == (h.errors == 0), "an open and its errors disagree");
    if (opened) read_every_step(&h, opened);
    if (opened) replay(&h, opened);
    host_close(&h);
    return 0;
}
