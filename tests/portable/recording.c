/* A recording is the same bytes on every platform, under a name of any characters, and replays there. */
#include <weft/recording.h>

#include "expect.h"

#include <inttypes.h>
#include <string.h>
#include <zstd.h>

enum { STEPS = 30, INTERVAL = 8, CHANGED_STEP = 13 };

#ifdef ZSTD_IS_STOOD_IN_FOR
/* Real versions of zstd pack differently. Only a change to the scene or a format may change this. */
static const uint64_t GOLDEN_FILE = 0x2c3032f5e0dfa496;
#endif

static const char path[] = "portable-\xc3\xa9\xe6\x97\xa5.weftrec";

WEFT_STRUCT(Stick, {
    int16_t x;
    double y;
    const char *word;
});
WEFT_STRUCT(Place, { double at; });

static void push(weft_span *span, double dt, void *ctx) {
    (void)ctx;
    const Stick *stick = weft_resource(span->world, Stick);
    Place *place = weft_column_mut(span, Place);
    for (uint32_t i = 0; i < span->count; i++) place[i].at += stick->x * dt + stick->y;
}

static weft_world *create_game(void) {
    weft_world *w = weft_world_create(NULL);
    weft_register_resource(w, Stick);
    weft_register_component(w, Place);
    weft_query *places = weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Place)}});
    weft_system_add(w, &(weft_system_desc){"push", WEFT_PHASE_FIXED_UPDATE, .query = places, .each = push});
    return w;
}

/* Asking for a keyframe has it written, which would otherwise be when its thread is done. */
static void record(weft_world *w, uint64_t *hashes) {
    weft_spawn(w, WEFT_VALUE(Place, {0}));
    weft_recording *recording =
        weft_recording_start(w, &(weft_recording_desc){{WEFT_TYPE(Stick)}, path, .keyframe_steps = INTERVAL});
    for (int step = 0; step <= STEPS; step++) {
        weft_bytes keyframe = {0};
        EXPECT(weft_world_hash(w, &hashes[step]) == WEFT_OK);
        if (step % INTERVAL == 0) EXPECT(weft_recording_keyframe(recording, (uint64_t)step, &keyframe) == WEFT_OK);
        weft_bytes_free(w, &keyframe);
        if (step == CHANGED_STEP) weft_spawn(w, WEFT_VALUE(Place, {-1}));
        weft_resource_set(w, Stick, {(int16_t)step, 0.25, step < 20 ? "go" : "stop"});
        EXPECT(weft_step(w) == WEFT_OK);
    }
    EXPECT(weft_recording_steps(weft_recording_open(w, path)).last == STEPS + 1);
}

static bool is_far(weft_world *w, void *ctx) { return (void)ctx, weft_get(w, 1, Place)->at > 5; }

int main(void) {
    uint64_t hashes[STEPS + 1], hash = 0;
    weft_world *w = create_game();
    record(w, hashes);
    weft_world_destroy(w);

    w = create_game();
    weft_recording *opened = weft_recording_open(w, path);
    for (uint64_t step = STEPS + 1; step-- > 0;)
        EXPECT(weft_recording_seek(opened, step) == WEFT_OK && weft_world_hash(w, &hash) == WEFT_OK &&
               hash == hashes[step]);
    weft_moment found;
    EXPECT(weft_recording_find(opened, &(weft_find_desc){.test = is_far}, &found) == WEFT_OK);
    EXPECT(found.step == 13 && strcmp(found.system, "push") == 0);

    weft_bytes file;
    EXPECT(weft_file_read(w, path, &file) == WEFT_OK);
    printf("the file's checksum is 0x%016" PRIx64 "\n", weft_checksum(file.data, file.size));
#ifdef ZSTD_IS_STOOD_IN_FOR
    EXPECT(weft_checksum(file.data, file.size) == GOLDEN_FILE);
#endif
    weft_bytes_free(w, &file);
    weft_world_destroy(w);
    return 0;
}
