/* A world that keeps mispredicting, compacting, rolling back, saving and loading has, frame by frame, the hash of
 * one that ran straight. */
#include "game.h"

#include <weft/json.h>

enum { SEEDS = 6, FRAMES = 240, MAX_GUESSES = 6 };

typedef struct replay {
    uint64_t seed;
    uint64_t hashes[FRAMES + 1]; /* Of the straight run, after that many frames. */
    weft_random troubles;
    peer peers[2], *p;
    uint32_t frame, wrong_guesses;
} replay;

static uint64_t true_inputs(const replay *r, uint32_t frame) { return r->seed * FRAMES + frame; }

static void assert_in_step(const replay *r, uint64_t hash, const char *after) {
    if (hash != r->hashes[r->frame]) fail_msg("seed %u: frame %u differs after %s", (unsigned)r->seed, r->frame, after);
}

static void run_straight(replay *r) {
    peer *p = &r->peers[0];
    open_peer(p, r->seed, 0);
    begin_game(p);
    r->hashes[0] = hash_of(p->f.w);
    for (uint32_t frame = 0; frame < FRAMES; frame++) r->hashes[frame + 1] = play_frame(p, true_inputs(r, frame));
    assert_true(weft_query_count(p->bodies) > WEFT_CHUNK_ROWS / 2);
    fixture_close(&p->f);
}

static void keep(replay *r, uint32_t index) {
    assert_ok(weft_checkpoint_save(r->p->checkpoints[index]));
    r->p->checkpoint_frames[index] = r->frame;
}

static void keep_all(replay *r) {
    for (uint32_t i = 0; i < CHECKPOINTS; i++) keep(r, i);
}

static void roll_back(replay *r, uint32_t index) {
    assert_ok(weft_checkpoint_restore(r->p->checkpoints[index]));
    r->frame = r->p->checkpoint_frames[index];
}

static void guess_ahead(replay *r) {
    uint32_t guesses = 1 + weft_random_below(&r->troubles, MAX_GUESSES);
    for (uint32_t i = 1; i <= guesses && r->frame + i <= FRAMES; i++) {
        r->wrong_guesses += play_frame(r->p, weft_random_next(&r->troubles)) != r->hashes[r->frame + i];
        if (!weft_random_below(&r->troubles, 4)) assert_ok(weft_compact(r->p->f.w, NULL, NULL));
    }
    if (!weft_random_below(&r->troubles, 8)) assert_ok(weft_clear_entities(r->p->f.w));
}

/* Loads into the same world once it has gone astray, or into a new one. */
static void save_and_load(replay *r, bool as_json, bool into_new_world) {
    peer *from = r->p;
    weft_bytes save = {0};
    assert_ok((as_json ? weft_json_save_memory : weft_save_memory)(from->f.w, &save, NULL));
    if (into_new_world) {
        r->p = &r->peers[from == r->peers];
        open_peer(r->p, r->seed, weft_random_below(&r->troubles, 6));
    } else {
        guess_ahead(r);
    }
    assert_ok((as_json ? weft_json_load_memory : weft_load_memory)(r->p->f.w, save.data, save.size, NULL));
    weft_bytes_free(from->f.w, &save);
    if (!into_new_world) return;
    fixture_close(&from->f);
    keep_all(r);
}

static const char *make_trouble(replay *r) {
    uint32_t index = weft_random_below(&r->troubles, CHECKPOINTS), trouble = weft_random_below(&r->troubles, 24);
    if (trouble < 8) {
        keep(r, index);
        if (trouble < 4) return "a checkpoint";
        guess_ahead(r);
        roll_back(r, index);
        return "a misprediction";
    }
    switch (trouble) {
    case 8: roll_back(r, index); return "a rollback";
    case 9:
    case 10: assert_ok(weft_compact(r->p->f.w, NULL, NULL)); return "a compaction";
    case 11: save_and_load(r, index == 0, false); return "a load";
    case 12: save_and_load(r, index == 0, true); return "a load into a new world";
    case 13: assert_ok(weft_reserve(r->p->f.w, CROWD, (const weft_type *[]){WEFT_TYPE(Label)}, 1)); return "a reserve";
    case 14: assert_ok(weft_frame_end(r->p->f.w)); return "the end of a frame";
    default: return "nothing";
    }
}

static void run_troubled(replay *r) {
    r->p = &r->peers[0];
    weft_random_seed(&r->troubles, r->seed);
    open_peer(r->p, r->seed, (uint32_t)r->seed);
    begin_game(r->p);
    keep_all(r);
    while (r->frame < FRAMES) {
        const char *trouble = make_trouble(r);
        assert_in_step(r, hash_of(r->p->f.w), trouble);
        uint64_t hash = play_frame(r->p, true_inputs(r, r->frame++));
        assert_in_step(r, hash, "a step");
        assert_ok(weft_world_check(r->p->f.w));
    }
    fixture_close(&r->p->f);
}

TEST(troubled_world_keeps_the_hashes_of_a_straight_run) {
    static replay r;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        r = (replay){.seed = seed};
        run_straight(&r);
        run_troubled(&r);
        assert_true(r.wrong_guesses > FRAMES / 4);
    }
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
