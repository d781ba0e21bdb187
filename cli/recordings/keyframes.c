/* Which steps of a recording have keyframes, in few words. */
#include "recordings.h"

enum { SHORTEST_RUN = 3 };

uint64_t next_keyframe(const weft_recording *recording, uint64_t step) {
    for (uint64_t last = weft_recording_steps(recording).last; step <= last; step++)
        if (step_at(recording, step).has_keyframe) return step;
    return WEFT_NEVER;
}

/* Prints the evenly spaced keyframes that start at `first`, or that one alone, and gives the last that it printed. */
static uint64_t show_run(FILE *stream, const weft_recording *recording, uint64_t first) {
    uint64_t last = first, next = next_keyframe(recording, first + 1), gap = next - first, count = 1;
    while (next != WEFT_NEVER && next - last == gap) {
        last = next;
        next = next_keyframe(recording, last + 1);
        count++;
    }
    fprintf(stream, "%" PRIu64, first);
    if (count < SHORTEST_RUN) return first;
    fprintf(stream, " to %" PRIu64, last);
    if (gap > 1) fprintf(stream, " every %" PRIu64, gap);
    return last;
}

void show_keyframe_steps(FILE *stream, const weft_recording *recording, uint64_t limit) {
    uint64_t step = next_keyframe(recording, weft_recording_steps(recording).first);
    for (uint64_t runs = 0; runs < limit && step != WEFT_NEVER; runs++) {
        if (runs) fputs(", ", stream);
        step = next_keyframe(recording, show_run(stream, recording, step) + 1);
    }
    if (step != WEFT_NEVER) fputs(", ... and more, which `weft info --all` lists", stream);
}
