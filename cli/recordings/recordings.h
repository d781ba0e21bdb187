/* What the parts of the command that need weft::recording share. */
#ifndef WEFT_CLI_RECORDINGS_H
#define WEFT_CLI_RECORDINGS_H

#include "../cli.h"

#include <weft/recording.h>

/* ---- open.c ---- */

/* Checks an input's file. The recording lasts as long as the world. NULL on failure. */
weft_recording *open_recording(tool *t, const input *in);

/* All false for a step that the recording does not have. */
weft_step_info step_at(const weft_recording *recording, uint64_t step);

/* Replaces an input's save and document with those of a keyframe. */
bool read_keyframe(tool *t, input *in, weft_recording *recording, uint64_t step);

/* Replaces an input's save with the inputs of a step, which may be no bytes, and leaves it without a document. */
bool read_step_inputs(tool *t, input *in, weft_recording *recording, uint64_t step);

/* ---- keyframes.c ---- */

/* The first step from `step` on that has a keyframe, or WEFT_NEVER. */
uint64_t next_keyframe(const weft_recording *recording, uint64_t step);

/* Prints the steps that have keyframes, as up to `limit` runs: "7, 120 to 600 every 120, 601 to 605". */
void show_keyframe_steps(FILE *stream, const weft_recording *recording, uint64_t limit);

/* ---- compare.c ---- */

/* Each step here is WEFT_NEVER if there is none. */
typedef struct comparison {
    weft_steps shared;
    uint64_t differing;     /* the first step whose hashes differ */
    uint64_t last_equal;    /* before that one, or of all */
    uint64_t equal_again;   /* the first after it */
    uint64_t first_inputs;  /* the first step before it, or of all, whose inputs differ */
    uint64_t recent_inputs; /* the first such step from `last_equal` on: earlier ones have left no trace */
} comparison;

/* Compares the recordings of the tool's two inputs over the steps in `shared`, and fills in the rest. */
bool compare_steps(tool *t, weft_recording *const pair[2], comparison *found);

/* Gives each of the tool's inputs a document of its recording's inputs at a step. */
bool read_inputs_of_both(tool *t, weft_recording *const pair[2], uint64_t step);

#endif
