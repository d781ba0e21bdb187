/* `weft info` of a recording. */
#include "../progress.h"
#include "recordings.h"

static void show_name(const char *name, uint64_t *count) {
    if ((*count)++) fputs(", ", stdout);
    show_text(stdout, name);
}

/* A binding keeps the inputs that are no resources as blobs, whose names only a step's inputs have. */
static void show_inputs(const weft_recording_info *info, const weft_document *first_inputs) {
    uint64_t count = 0;
    fputs("inputs:    ", stdout);
    for (const weft_type *const *type = info->inputs; *type; type++) show_name((*type)->name, &count);
    for (uint32_t i = 0; first_inputs && i < first_inputs->blob_count; i++) {
        show_name(first_inputs->blobs[i].name, &count);
        fputs(" (blob)", stdout);
    }
    puts(count ? "" : "none");
}

static void show_keyframes(const weft_recording *recording, uint32_t interval, uint64_t limit) {
    weft_steps steps = weft_recording_steps(recording);
    uint64_t count = 0, forced = 0;
    for (uint64_t step = steps.first; step <= steps.last; step++) {
        weft_step_info info = step_at(recording, step);
        count += info.has_keyframe;
        forced += info.was_changed;
    }
    printf("keyframes: %" PRIu64 ", at an interval of %" PRIu32 " step%s, with %" PRIu64
           " forced by changes between steps\n",
           count, interval, plural(interval), forced);
    fputs("at steps:  ", stdout);
    show_keyframe_steps(stdout, recording, limit);
    putchar('\n');
}

static void show_ending(const weft_recording *recording, const weft_recording_info *info) {
    uint64_t last = weft_recording_steps(recording).last;
    printf("file:      %s\n", info->is_cut ? "cut short, in the middle of a record" : "whole");
    printf("last step: %" PRIu64 " ", last);
    if (step_at(recording, last).has_hash)
        puts("ended");
    else if (info->stopped_by)
        puts("has no hash");
    else
        printf("never ended: the game crashed or was killed in it, or %s\n",
               info->is_cut ? "the cut took its end" : "the disk was full");
    if (!info->stopped_by) return;
    fputs("stopped:   ", stdout);
    show_text(stdout, info->stopped_by);
    putchar('\n');
}

int run_recording_info(tool *t) {
    input *in = &t->inputs[0];
    weft_recording *recording = open_recording(t, in);
    if (!recording) return STATUS_ERROR;
    weft_recording_info info = weft_recording_describe(recording);
    weft_steps steps = weft_recording_steps(recording);
    uint64_t taken = steps.last - steps.first;
    if (taken && !read_step_inputs(t, in, recording, steps.first)) return STATUS_ERROR;
    if (in->save.size && !decode_input(t, in)) return STATUS_ERROR;

    progress_erase();
    printf("format:    recording, version %" PRIu32 ", %" PRIu64 " bytes\n", info.version, info.file_bytes);
    printf("steps:     %" PRIu64 " to %" PRIu64 ", %.2f seconds\n", steps.first, steps.last,
           (double)taken * info.timestep);
    printf("timestep:  %g seconds, %g a second\n", info.timestep, 1 / info.timestep);
    show_inputs(&info, in->document);
    show_keyframes(recording, info.keyframe_steps, t->arguments.limit);
    show_ending(recording, &info);
    return STATUS_OK;
}
