/* The ways of playing a scene that must all end in its golden hash. */
#ifndef PORTABLE_GOLDEN_H
#define PORTABLE_GOLDEN_H

#include "expect.h"

#include <weft/weft.h>

#include <inttypes.h>

static inline void stop_on_error(const weft_error *error, void *ctx) {
    (void)ctx;
    printf("FAILED: %s\n", error->message);
    exit(EXIT_FAILURE);
}

/* Any error in such a world ends the program. */
static inline weft_world_desc strict_desc(uint32_t workers) {
    static weft_world_desc zero;
    weft_world_desc desc = zero;
    desc.workers = workers;
    desc.on_error.report = stop_on_error;
    return desc;
}

static inline weft_world *strict_world(uint32_t workers) {
    const weft_world_desc desc = strict_desc(workers);
    return weft_world_create(&desc);
}

static inline weft_world *play(weft_world *w, int steps) {
    while (steps--) weft_step(w);
    return w;
}

static inline void expect_golden(uint64_t actual, uint64_t golden) {
    if (actual != golden) printf("got %016" PRIx64 "\n", actual);
    EXPECT(actual == golden);
}

/* Destroys the world. */
static inline void expect_hash(weft_world *w, uint64_t golden) {
    uint64_t hash = 0;
    weft_world_check(w);
    weft_world_hash(w, &hash);
    weft_world_destroy(w);
    expect_golden(hash, golden);
}

static inline weft_world *roll_back_and_compact(weft_world *w) {
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    weft_checkpoint_save(checkpoint);
    play(w, 5);
    weft_checkpoint_restore(checkpoint);
    weft_compact(w, NULL, NULL);
    return w;
}

/* FNV-1a. */
static inline uint64_t digest_of(const uint8_t *bytes, size_t size) {
    uint64_t digest = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < size; i++) digest = (digest ^ bytes[i]) * UINT64_C(0x100000001b3);
    return digest;
}

/* Loads a save of `w` into `twin`, and destroys `w`. `golden` is the digest of the save's bytes. */
static inline weft_world *hand_over(weft_world *w, weft_world *twin, uint64_t golden) {
    weft_bytes save;
    weft_save_memory(w, &save, NULL);
    expect_golden(digest_of((const uint8_t *)save.data, save.size), golden);
    weft_load_memory(twin, save.data, save.size, NULL);
    weft_bytes_free(w, &save);
    weft_world_destroy(w);
    return twin;
}

#endif
