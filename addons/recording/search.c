/* Scans, which replay steps with the world set aside, and the search for the first moment at which a test holds. */
#include "recording.h"

typedef struct scanner {
    const weft_scan_desc *desc;
    bool has_begun, is_over;
} scanner;

static bool look_at_world(weft_world *w, const char *system, void *ctx) {
    scanner *s = ctx;
    if (s->has_begun) s->is_over = !s->desc->visit(w, (weft_moment){weft_world_time(w).step, system}, s->desc->ctx);
    return !s->is_over;
}

static weft_result scan_steps(weft_recording *r, scanner *s) {
    weft_steps wanted = s->desc->steps, held = weft_recording_steps(r);
    uint64_t step = wanted.first > held.first ? wanted.first : held.first;
    uint64_t last = wanted.last && wanted.last < held.last ? wanted.last : held.last;
    if (step > last) return WEFT_OK;
    WF_TRY(wf_recording_go_to(r, step));
    s->has_begun = true;
    WF_TRY(weft_replay_look(r->w));
    if (step == last) return WEFT_OK;
    for (; step < last && !s->is_over; step++) {
        WF_TRY(wf_recording_prepare_step(r, step));
        WF_TRY(weft_replay_look(r->w));
        if (!s->is_over) WF_TRY(wf_recording_replay_step(r, step, &s->is_over));
    }
    return weft_replay_look(r->w);
}

weft_result wf_recording_scan(weft_recording *r, const char *call, const weft_scan_desc *desc) {
    if (desc->steps.last && desc->steps.first > desc->steps.last)
        return wf_recording_refuse(r, call, WEFT_ERROR_ARGUMENT, "the first of its steps is after the last; swap them");
    scanner s = {.desc = desc};
    WF_TRY(wf_recording_begin_replay(
        r, &(weft_replay_desc){.set_aside = true, .look = look_at_world, .ctx = &s, .call = call}));
    weft_result result = scan_steps(r, &s);
    weft_bytes_free(r->w, &r->unpacked);
    wf_recording_unfollow(r, &r->followed[0]);
    wf_recording_unfollow(r, &r->followed[1]);
    weft_result ended = weft_replay_end(r->w);
    return ended ? ended : result;
}

weft_result weft_recording_scan(weft_recording *r, const weft_scan_desc *desc) {
    if (!r) return WEFT_ERROR_ARGUMENT;
    if (desc && desc->visit) return wf_recording_scan(r, __func__, desc);
    return wf_recording_refuse(r, __func__, WEFT_ERROR_ARGUMENT, "the desc or its `visit` is NULL; pass a valid one");
}

typedef struct finder {
    const weft_find_desc *desc;
    weft_moment found;
    weft_result result;
} finder;

/* A system may remove itself, and its name with it. NULL after an error. */
static const char *lasting_name(weft_world *w, const char *name) {
    char key[48];
    size_t size = strlen(name) + 1;
    (void)snprintf(key, sizeof key, "weft.recording.%016" PRIx64, weft_checksum(name, size));
    char *copy = weft_attachment_find(w, key);
    if (copy) return copy;
    copy = weft_attachment_create(w, &(weft_attachment_desc){.name = key, .size = size});
    return copy ? memcpy(copy, name, size) : NULL;
}

static bool test_moment(weft_world *w, weft_moment moment, void *ctx) {
    finder *f = ctx;
    if (!f->desc->test(w, f->desc->ctx)) return true;
    f->found = (weft_moment){moment.step, moment.system ? lasting_name(w, moment.system) : NULL};
    if (moment.system && !f->found.system) f->result = WEFT_ERROR_MEMORY;
    return false;
}

weft_result weft_recording_find(weft_recording *r, const weft_find_desc *desc, weft_moment *found) {
    if (found) *found = (weft_moment){WEFT_NEVER, NULL};
    if (!r) return WEFT_ERROR_ARGUMENT;
    if (!desc || !desc->test || !found)
        return wf_recording_refuse(r, __func__, WEFT_ERROR_ARGUMENT,
                                   "the desc, its `test` or the place for the moment is NULL; pass a valid one");
    finder f = {desc, *found, WEFT_OK};
    WF_TRY(wf_recording_scan(r, __func__, &(weft_scan_desc){test_moment, &f, desc->steps}));
    if (!f.result) *found = f.found;
    return f.result;
}
