/* Usage: portable VERSION_1_SAVE
 * Checks that this platform computes the same worlds as every other, and reads the same saves. */
#include "scene.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* These change only when the scene, the hash or the save format does, and then on every platform alike. */
#define GOLDEN_SCENE UINT64_C(0x0670421d4a91427a)
#define GOLDEN_SAVE_BYTES UINT64_C(0x087919752fcecb0d)
#define GOLDEN_OLD_SAVE UINT64_C(0x27ec40823545b765)

enum { MIDDLE_FRAME = 33, LAST_FRAME = 90, SEED = 2026 };

static void stop_on_error(const weft_error *error, void *ctx) {
    (void)ctx;
    printf("FAILED: %s\n", error->message);
    exit(EXIT_FAILURE);
}

static bool expect(const char *what, uint64_t actual, uint64_t golden) {
    printf("%-6s %016" PRIx64 " %s\n", actual == golden ? "ok" : "FAILED", actual, what);
    return actual == golden;
}

static weft_world *create_scene(uint32_t workers) {
    weft_world *w =
        weft_world_create(&(weft_world_desc){.workers = workers, .seed = SEED, .on_error = {stop_on_error, NULL}});
    scene_install(w);
    return w;
}

static weft_world *play_to_middle(uint32_t workers) {
    weft_world *w = create_scene(workers);
    scene_populate(w);
    scene_play(w, 0, MIDDLE_FRAME);
    return w;
}

/* Checks the world, destroys it and returns its hash. */
static uint64_t last_hash(weft_world *w) {
    weft_world_check(w);
    uint64_t hash = 0;
    weft_world_hash(w, &hash);
    weft_world_destroy(w);
    return hash;
}

static uint64_t finish(weft_world *w) {
    scene_play(w, MIDDLE_FRAME, LAST_FRAME);
    return last_hash(w);
}

static weft_world *take_a_detour(weft_world *w) {
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    weft_checkpoint_save(checkpoint);
    scene_play(w, 0, 10);
    weft_checkpoint_restore(checkpoint);
    weft_compact(w, NULL, NULL);
    return w;
}

/* The second save has to replace the first, which Windows does differently. */
static weft_world *move_through_a_file(weft_world *w) {
    const char *path = "portable-\xc3\xa9.weft";
    weft_world *twin = create_scene(1);
    weft_save_file(twin, path, NULL);
    weft_save_file(w, path, NULL);
    weft_load_file(twin, path, NULL);
    weft_world_destroy(w);
    return twin;
}

/* Destroys the world and returns the FNV-1a hash of its save. */
static uint64_t digest_of_save(weft_world *w) {
    weft_bytes save;
    weft_save_memory(w, &save, NULL);
    uint64_t digest = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < save.size; i++)
        digest = (digest ^ ((const uint8_t *)save.data)[i]) * UINT64_C(0x100000001b3);
    weft_bytes_free(w, &save);
    weft_world_destroy(w);
    return digest;
}

/* The committed save of the first format, without the types that only its own test registers. */
static uint64_t hash_of_old_save(const char *path) {
    weft_world *w = weft_world_create(&(weft_world_desc){.on_error = {stop_on_error, NULL}});
    weft_load_file(w, path, &(weft_load_desc){.skip_unknown = true});
    return last_hash(w);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        puts("Usage: portable VERSION_1_SAVE");
        return EXIT_FAILURE;
    }
    bool same = expect("one worker", finish(play_to_middle(1)), GOLDEN_SCENE);
    same &= expect("four workers", finish(play_to_middle(4)), GOLDEN_SCENE);
    same &= expect("rolled back and compacted", finish(take_a_detour(play_to_middle(1))), GOLDEN_SCENE);
    same &= expect("saved and loaded", finish(move_through_a_file(play_to_middle(1))), GOLDEN_SCENE);
    same &= expect("the bytes of a save", digest_of_save(play_to_middle(1)), GOLDEN_SAVE_BYTES);
    same &= expect("the version 1 save", hash_of_old_save(argv[1]), GOLDEN_OLD_SAVE);
    return same ? EXIT_SUCCESS : EXIT_FAILURE;
}
