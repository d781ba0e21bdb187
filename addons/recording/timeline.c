/* Adding steps to a timeline, and forgetting them at either end. */
#include "timeline.h"

#include <string.h>

enum { FEWEST_STEPS = 16 };

static size_t body_bytes(uint32_t size, uint64_t offset) { return sizeof(wf_body) + (offset ? 0 : size); }

wf_body *wf_recording_body(wf_timeline *t, const void *bytes, uint32_t size, uint64_t offset) {
    size_t total = body_bytes(size, offset);
    wf_body *body = weft_world_resize(t->w, NULL, 0, total, _Alignof(wf_body));
    if (!body) return NULL;
    *body = (wf_body){.users = 1, .size = size, .offset = offset};
    if (size && !offset) memcpy(body->bytes, bytes, size);
    t->bytes += total;
    t->added += total;
    return body;
}

wf_body *wf_recording_hold(wf_body *body) {
    if (body) body->users++;
    return body;
}

void wf_recording_release(wf_timeline *t, wf_body *body) {
    while (body && !--body->users) {
        wf_body *base = body->base;
        size_t total = body_bytes(body->size, body->offset);
        t->bytes -= total;
        weft_world_resize(t->w, body, total, 0, _Alignof(wf_body));
        body = base;
    }
}

static void free_ring(wf_timeline *t) {
    if (t->ring) weft_world_resize(t->w, t->ring, t->capacity * sizeof *t->ring, 0, _Alignof(wf_step));
}

bool wf_recording_reserve_step(wf_timeline *t) {
    if (t->count < t->capacity) return true;
    if (t->capacity > SIZE_MAX / 4 / sizeof *t->ring) return false;
    wf_timeline grown = *t;
    grown.capacity = t->capacity ? 2 * t->capacity : FEWEST_STEPS;
    grown.ring = weft_world_resize(t->w, NULL, 0, grown.capacity * sizeof *t->ring, _Alignof(wf_step));
    if (!grown.ring) return false;
    for (uint64_t step = t->first; wf_timeline_has(t, step); step++)
        *wf_timeline_at(&grown, step) = *wf_timeline_at(t, step);
    free_ring(t);
    *t = grown;
    return true;
}

static void forget_way_on(wf_timeline *t, wf_step *step) {
    wf_recording_release(t, step->change);
    wf_recording_release(t, step->inputs);
    step->change = step->inputs = NULL;
}

static void forget_step(wf_timeline *t, uint64_t step) {
    forget_way_on(t, wf_timeline_at(t, step));
    wf_recording_release(t, wf_timeline_at(t, step)->keyframe);
    t->count--;
}

static void forget_before(wf_timeline *t, uint64_t step) {
    while (t->first < step) forget_step(t, t->first++);
}

void wf_recording_cut(wf_timeline *t, uint64_t step) {
    while (wf_timeline_last(t) > step) forget_step(t, wf_timeline_last(t));
    forget_way_on(t, wf_timeline_at(t, step));
}

void wf_recording_add_change(wf_timeline *t, uint64_t step, uint64_t hash, wf_body *keyframe) {
    if (wf_timeline_has(t, step)) {
        wf_recording_cut(t, step);
        wf_timeline_at(t, step)->change = keyframe;
        return;
    }
    forget_before(t, t->first + t->count);
    t->first = step;
    t->count = 1;
    *wf_timeline_at(t, step) = (wf_step){hash, keyframe, .has_hash = true};
}

void wf_recording_add_step(wf_timeline *t, wf_body *inputs) {
    wf_timeline_at(t, wf_timeline_last(t))->inputs = inputs;
    t->count++;
    *wf_timeline_at(t, wf_timeline_last(t)) = (wf_step){0};
}

/* A ring that is full is about to double, and it never shrinks. */
static size_t bytes_with_next_step(const wf_timeline *t) {
    return wf_timeline_bytes(t) + (t->count == t->capacity ? t->capacity * sizeof *t->ring : 0);
}

static void begin_at_change(wf_timeline *t, uint64_t step) {
    wf_step *first = wf_timeline_at(t, step);
    wf_keyframe_head head;
    forget_before(t, step);
    (void)wf_recording_keyframe_decode(first->change->bytes, first->change->size, &head);
    *first = (wf_step){.hash = head.hash, .keyframe = first->change, .inputs = first->inputs, .has_hash = true};
}

bool wf_recording_trim(wf_timeline *t, size_t most) {
    for (uint64_t step = t->first + 1; bytes_with_next_step(t) > most && wf_timeline_has(t, step); step++)
        if (wf_timeline_at(t, step)->keyframe) forget_before(t, step);
    uint64_t first = t->first;
    for (uint64_t step = first + 1; bytes_with_next_step(t) > most && wf_timeline_has(t, step); step++)
        if (wf_timeline_at(t, step)->change) begin_at_change(t, step);
    return t->first != first;
}

void wf_recording_free_timeline(wf_timeline *t) {
    forget_before(t, t->first + t->count);
    free_ring(t);
}
