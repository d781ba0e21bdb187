/* A timeline: the steps that a recording has, with no gap between them. It reports no errors. */
#ifndef WF_RECORDING_TIMELINE_H
#define WF_RECORDING_TIMELINE_H

#include "format.h"

/* The body of a record, which steps share. */
typedef struct wf_body {
    uint64_t users;
    uint32_t size;
    uint32_t checksum;
    uint64_t offset;      /* of one that is only in the file; otherwise 0, and the bytes follow */
    struct wf_body *base; /* of a patch, the inputs that it is laid over */
    unsigned char bytes[];
} wf_body;

typedef struct wf_step {
    uint64_t hash;
    wf_body *keyframe;
    /* What leads to the next step: the world after a change from outside, and the inputs. */
    wf_body *change, *inputs;
    bool has_hash;
} wf_step;

typedef struct wf_timeline {
    weft_world *w;
    wf_step *ring; /* by step, modulo the capacity, which is a power of two */
    size_t capacity, count;
    uint64_t first; /* which has a keyframe */
    size_t bytes;   /* of the bodies */
    uint64_t added; /* those bytes so far, freed or not */
} wf_timeline;

static inline bool wf_timeline_has(const wf_timeline *t, uint64_t step) { return step - t->first < t->count; }
static inline uint64_t wf_timeline_last(const wf_timeline *t) { return t->first + t->count - 1; }
static inline wf_step *wf_timeline_at(const wf_timeline *t, uint64_t step) {
    return &t->ring[step & (t->capacity - 1)];
}

static inline size_t wf_timeline_bytes(const wf_timeline *t) { return t->bytes + t->capacity * sizeof *t->ring; }

/* A body with one user and a copy of `bytes`, or with none of its own if `offset` is not 0. NULL if memory ran out. */
wf_body *wf_recording_body(wf_timeline *t, const void *bytes, uint32_t size, uint64_t offset);

/* These take NULL too. */
wf_body *wf_recording_hold(wf_body *body);
void wf_recording_release(wf_timeline *t, wf_body *body);

/* Makes room for one more step, which the next two calls need. */
bool wf_recording_reserve_step(wf_timeline *t);

/* Takes a keyframe of a world that a step is about to start from. Where the timeline has that step it is a change, and
 * the steps after it go. Otherwise they all go, and the timeline begins there. */
void wf_recording_add_change(wf_timeline *t, uint64_t step, uint64_t hash, wf_body *keyframe);

/* Takes the inputs of the last step, and adds the next. */
void wf_recording_add_step(wf_timeline *t, wf_body *inputs);

/* Makes a step the last, and forgets what led on from it. */
void wf_recording_cut(wf_timeline *t, uint64_t step);

/* Forgets the oldest steps, a keyframe at a time, while it takes more than `most` bytes and has a later keyframe.
 * For want of another it ends at a change, which becomes its step's keyframe, and then gives true. */
bool wf_recording_trim(wf_timeline *t, size_t most);

void wf_recording_free_timeline(wf_timeline *t);

#endif
