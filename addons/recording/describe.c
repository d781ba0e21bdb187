/* What a recording tells of itself, without replaying anything. */
#include "recording.h"

weft_steps weft_recording_steps(const weft_recording *r) {
    return r ? (weft_steps){r->timeline.first, wf_timeline_last(&r->timeline)} : (weft_steps){0};
}

weft_recording_info weft_recording_describe(const weft_recording *r) {
    if (!r) return (weft_recording_info){0};
    return (weft_recording_info){.version = WEFT_RECORDING_VERSION,
                                 .keyframe_steps = r->keyframe_steps,
                                 .timestep = r->timestep,
                                 .inputs = r->inputs,
                                 .bytes = wf_timeline_bytes(&r->timeline),
                                 .file_bytes = r->file_bytes,
                                 .is_cut = r->is_cut,
                                 .stopped_by = *r->stop.message ? r->stop.message : NULL};
}

bool weft_recording_describe_step(const weft_recording *r, uint64_t step, weft_step_info *info) {
    if (!r || !info || !wf_timeline_has(&r->timeline, step)) return false;
    const wf_step *recorded = wf_timeline_at(&r->timeline, step);
    bool is_being_packed = r->packing.save.data && r->packing.step == step;
    bool was_changed = recorded->change || (is_being_packed && r->packing.is_change);
    *info = (weft_step_info){recorded->hash, recorded->has_hash, recorded->keyframe || was_changed || is_being_packed,
                             was_changed};
    return true;
}

weft_result wf_recording_require_step(weft_recording *r, uint64_t step) {
    if (wf_timeline_has(&r->timeline, step)) return WEFT_OK;
    return wf_recording_fail(r, WEFT_ERROR_MISSING,
                             "the recording has no step %" PRIu64 "; ask for one from %" PRIu64 " to %" PRIu64, step,
                             r->timeline.first, wf_timeline_last(&r->timeline));
}

static const wf_body *keyframe_at(const weft_recording *r, uint64_t step) {
    const wf_step *recorded = wf_timeline_at(&r->timeline, step);
    return recorded->keyframe ? recorded->keyframe : recorded->change;
}

static weft_result unpack_keyframe(weft_recording *r, uint64_t step, weft_bytes *save) {
    uint64_t hash, before = step, after = step;
    if (keyframe_at(r, step)) return wf_recording_unpack(r, keyframe_at(r, step), save, &hash);
    while (!keyframe_at(r, before)) before--;
    while (wf_timeline_has(&r->timeline, after) && !keyframe_at(r, after)) after++;
    char later[32] = "";
    if (wf_timeline_has(&r->timeline, after)) (void)snprintf(later, sizeof later, " or %" PRIu64, after);
    return wf_recording_fail(r, WEFT_ERROR_MISSING,
                             "step %" PRIu64 " has no keyframe, and only the game can replay it; take step %" PRIu64
                             "%s",
                             step, before, later);
}

static weft_result unpack_inputs(weft_recording *r, uint64_t step, weft_bytes *save) {
    const wf_body *inputs = wf_timeline_at(&r->timeline, step)->inputs;
    if (inputs) return wf_recording_unpatch(r, inputs, save);
    return wf_recording_fail(r, WEFT_ERROR_MISSING,
                             "step %" PRIu64 " is the last, and has no inputs; take an earlier one", step);
}

static weft_result give_save(weft_recording *r, const char *call, uint64_t step, weft_bytes *save,
                             weft_result (*unpack)(weft_recording *r, uint64_t step, weft_bytes *save)) {
    if (save) *save = (weft_bytes){0};
    if (!r) return WEFT_ERROR_ARGUMENT;
    if (!save)
        return wf_recording_refuse(r, call, WEFT_ERROR_ARGUMENT, "the place for the save is NULL; pass a valid one");
    const char *outer_call = r->call;
    bool was_in_step_hook = r->is_in_step_hook;
    wf_recording_settle(r);
    r->call = call;
    weft_result result = wf_recording_require_step(r, step);
    if (!result) result = unpack(r, step, save);
    if (result) weft_bytes_free(r->w, save);
    r->call = outer_call;
    r->is_in_step_hook = was_in_step_hook;
    return result;
}

weft_result weft_recording_keyframe(weft_recording *r, uint64_t step, weft_bytes *save) {
    return give_save(r, __func__, step, save, unpack_keyframe);
}

weft_result weft_recording_step_inputs(weft_recording *r, uint64_t step, weft_bytes *save) {
    return give_save(r, __func__, step, save, unpack_inputs);
}
