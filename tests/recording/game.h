/* A small game to record, with two bugs in it. */
#ifndef RECORDING_GAME_H
#define RECORDING_GAME_H

#include "support/buffers.h"
#include "support/sparse.h"

#include <weft/recording.h>

WEFT_STRUCT(Input, {
    int32_t push;
    const char *chat;
});

/** The system "thief" takes Health from VICTIM by a staged call, and "drag" gives RUNNER a NaN. */
enum { THEFT_STEP = 212, NAN_STEP = 307, RUNNER = 1, VICTIM = 2, MOST_STEPS = 1024 };

/** The world's hash at each step, as that was last played. */
extern uint64_t hashes[MOST_STEPS];

/** Registers the types and systems. Each step adds one to `f->calls`, and emits a Hit of Input's `push`. */
weft_world *add_game(fixture *f);

/** The same, and then spawns the entities. */
weft_world *open_game(fixture *f);

/** Starts to record with Input as the input, and any other options. */
#define RECORD(w, ...) checked_start(w, &(weft_recording_desc){.inputs = {WEFT_TYPE(Input)}, __VA_ARGS__})
weft_recording *checked_start(weft_world *w, const weft_recording_desc *desc);

/** Sets the inputs that the script has for this step. */
void set_inputs(weft_world *w);

/** Plays the script until the world is at a step. */
void play_until(weft_world *w, uint64_t step);

#define assert_seeks(w, recording, step) \
    (assert_ok(weft_recording_seek(recording, step)), assert_int_equal(hash_of(w), hashes[step]))

#define assert_range(recording, from, to)                           \
    (assert_int_equal(weft_recording_steps(recording).first, from), \
     assert_int_equal(weft_recording_steps(recording).last, to))

/** Describes a step that it must have. */
weft_step_info step_info(const weft_recording *recording, uint64_t step);

/** How many of its steps were changed by more than their inputs. */
uint32_t count_changes(const weft_recording *recording);

/** A test that never holds. */
bool never(weft_world *w, void *ctx);

/** A file in the working folder that no other process uses. */
const char *scratch_path(void);

/** A TEST in a world that has the game. */
#define GAME_TEST(name)                         \
    static test_fn run_##name;                  \
    TEST(name) { run_##name(open_game(f), f); } \
    static void run_##name(UNUSED weft_world *w, UNUSED fixture *f)

#endif
