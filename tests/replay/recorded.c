/* A recording of a game that is changed between steps, rolled back, sought and searched at random gives back each step
 * as it was last played, from memory and from its file. */
#include "game.h"

#include <weft/recording.h>

enum { SEEDS = 3, TURNS = 120, LONGEST = 2 * TURNS, KEYFRAME_STEPS = 9, LONGEST_SEARCH = 6 };

static const char path[] = "test_replay.weftrec";

WEFT_STRUCT(Orders, { uint64_t choice; });

typedef struct session {
    peer p;
    weft_recording *recording;
    weft_random luck;
    uint64_t hashes[LONGEST], last;
} session;

static void obey_orders(weft_world *w, UNUSED double dt, void *p) {
    const Orders *orders = weft_resource(w, Orders);
    if (orders) apply_inputs(p, orders->choice);
}

static void open_obedient_peer(peer *p, uint64_t seed, uint32_t variant) {
    open_peer(p, seed, variant);
    assert_ok(weft_register_resource(p->f.w, Orders));
    SYSTEM(p->f.w, "obey", WEFT_PHASE_FIXED_FIRST, obey_orders, .ctx = p);
}

static uint32_t chance(session *s, uint64_t bound) { return weft_random_below(&s->luck, (uint32_t)bound); }

static void take_step(session *s) {
    weft_world *w = s->p.f.w;
    if (chance(s, 8))
        assert_ok(weft_resource_set(w, Orders, {weft_random_next(&s->luck)}));
    else
        assert_ok(weft_resource_remove(w, Orders));
    assert_ok(weft_step(w));
    s->last = weft_world_time(w).step;
    s->hashes[s->last] = hash_of(w);
    assert_int_equal(weft_recording_steps(s->recording).last, s->last);
}

static void assert_seeks(const session *s, weft_world *w, weft_recording *recording, uint64_t step) {
    assert_ok(weft_recording_seek(recording, step));
    assert_int_equal(hash_of(w), s->hashes[step]);
}

static uint64_t recent_step(session *s) { return s->last - chance(s, 1 + (s->last < 6 ? s->last : 6)); }

static bool never(UNUSED weft_world *w, UNUSED void *ctx) { return false; }

static void search_somewhere(session *s) {
    weft_world *w = s->p.f.w;
    uint64_t before = hash_of(w), first = chance(s, s->last + 1);
    weft_moment found;
    weft_find_desc desc = {never, .steps = {first, first + 1 + chance(s, LONGEST_SEARCH)}};
    assert_ok(weft_recording_find(s->recording, &desc, &found));
    assert_int_equal(hash_of(w), before);
    assert_ok(weft_world_check(w));
}

static void make_trouble(session *s) {
    weft_world *w = s->p.f.w;
    switch (chance(s, 24)) {
    case 0:
    case 1:
    case 2: apply_inputs(&s->p, weft_random_next(&s->luck)); break;
    case 3: assert_ok(weft_compact(w, NULL, NULL)); break;
    case 4: assert_ok(weft_update_frame(w, 0.01)); break;
    case 5: search_somewhere(s); break;
    case 6:
        for (int seeks = 0; seeks < 3; seeks++) assert_seeks(s, w, s->recording, recent_step(s));
        break;
    case 7:
        assert_ok(weft_checkpoint_save(s->p.checkpoints[0]));
        for (uint32_t guesses = 1 + chance(s, 3); guesses; guesses--) take_step(s);
        assert_ok(weft_rollback(s->p.checkpoints[0]));
        break;
    default: break;
    }
}

static void check_file(session *s, uint64_t seed) {
    static peer other;
    open_obedient_peer(&other, seed + 1, (uint32_t)seed);
    weft_recording *opened = weft_recording_open(other.f.w, path);
    assert_int_equal(weft_recording_steps(opened).last, s->last);
    for (uint64_t step = 0; step <= s->last; step++) assert_seeks(s, other.f.w, opened, step);
    for (uint64_t back = 1; back <= KEYFRAME_STEPS; back++) assert_seeks(s, other.f.w, opened, s->last - back);
    fixture_close(&other.f);
    assert_int_equal(remove(path), 0);
}

TEST(recording_of_a_troubled_world_gives_back_every_step) {
    static session s;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        open_obedient_peer(&s.p, seed, 0);
        begin_game(&s.p);
        weft_random_seed(&s.luck, seed);
        s.hashes[s.last = 0] = hash_of(s.p.f.w);
        weft_recording_desc desc = {{WEFT_TYPE(Orders)}, seed % 2 ? path : NULL, .keyframe_steps = KEYFRAME_STEPS};
        s.recording = weft_recording_start(s.p.f.w, &desc);
        for (int turn = 0; turn < TURNS; turn++) make_trouble(&s), take_step(&s);
        assert_true(s.last > TURNS / 2);
        for (uint64_t step = 0; step <= s.last; step += 5) assert_seeks(&s, s.p.f.w, s.recording, step);
        assert_ok(weft_recording_close(s.recording));
        fixture_close(&s.p.f);
        if (desc.path) check_file(&s, seed);
    }
}
