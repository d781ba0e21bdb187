/* Opening a recording, and taking saves out of it. */
#include "../progress.h"
#include "recordings.h"

/* The bytes that follow these are line ends. If a transfer has changed them, the library has the advice. */
enum { NAMING_BYTES = 5 };

bool starts_as_recording(const void *start, size_t size) {
    return weft_may_be_recording(start, size < NAMING_BYTES ? size : NAMING_BYTES);
}

static bool show_checked(uint64_t done, uint64_t total, void *ctx) {
    (void)ctx;
    progress_advance(done, total);
    return true;
}

weft_recording *open_recording(tool *t, const input *in) {
    /* These errors name the file themselves. */
    t->path = NULL;
    progress_stage("checking", in->path);
    return weft_recording_open_with(t->world, in->path, &(weft_recording_open_desc){.progress = show_checked});
}

weft_step_info step_at(const weft_recording *recording, uint64_t step) {
    weft_step_info info;
    return weft_recording_describe_step(recording, step, &info) ? info : (weft_step_info){0};
}

bool read_keyframe(tool *t, input *in, weft_recording *recording, uint64_t step) {
    empty_input(t, in);
    t->path = in->path;
    if (weft_recording_keyframe(recording, step, &in->save) != WEFT_OK) return false;
    in->size = in->save.size;
    return decode_input(t, in);
}

bool read_step_inputs(tool *t, input *in, weft_recording *recording, uint64_t step) {
    empty_input(t, in);
    t->path = in->path;
    return weft_recording_step_inputs(recording, step, &in->save) == WEFT_OK;
}

static void show_nearest_keyframes(const weft_recording *recording, uint64_t step) {
    uint64_t before = step, after = next_keyframe(recording, step);
    /* The first step always has one. */
    while (before > weft_recording_steps(recording).first && !step_at(recording, before).has_keyframe) before--;
    fprintf(stderr, "; the nearest %s at %" PRIu64, after == WEFT_NEVER ? "is" : "are", before);
    if (after != WEFT_NEVER) fprintf(stderr, " and %" PRIu64, after);
}

static void complain_of_step(const tool *t, const input *in, const weft_recording *recording) {
    uint64_t step = t->arguments.step;
    weft_steps steps = weft_recording_steps(recording);
    begin_complaint(in->path);
    if (!(t->arguments.options & OPTION_STEP)) {
        fputs("it is a recording, so pick one of its keyframes with --step", stderr);
    } else if (step < steps.first || step > steps.last) {
        fprintf(stderr, "it has no step %" PRIu64 ", only %" PRIu64 " to %" PRIu64, step, steps.first, steps.last);
    } else {
        fprintf(stderr, "step %" PRIu64 " has no keyframe, and only the game can replay it", step);
        show_nearest_keyframes(recording, step);
    }
    fputs("; steps with a keyframe: ", stderr);
    show_keyframe_steps(stderr, recording, t->arguments.limit);
    fputc('\n', stderr);
}

bool read_keyframe_of_step(tool *t, input *in) {
    weft_recording *recording = open_recording(t, in);
    if (!recording) return false;
    if (t->arguments.options & OPTION_STEP && step_at(recording, t->arguments.step).has_keyframe)
        return read_keyframe(t, in, recording, t->arguments.step);
    complain_of_step(t, in, recording);
    return false;
}
