/* What recordings have in common, started or opened: their making, their errors and their end. */
#include "recording.h"

#include <stdarg.h>

/* Writes the keyframe that is being packed, and then the error that has stopped it, if one has. */
static void end_file(weft_recording *r) {
    wf_recording_settle(r);
    r->is_in_step_hook = true;
    if (r->stop.code) (void)wf_recording_write(r, WF_RECORD_STOP, 0, r->stop.message, strlen(r->stop.message));
    r->is_in_step_hook = false;
    r->has_file_ended = true;
}

static weft_result finish(weft_recording *r) {
    r->is_closing = true;
    end_file(r);
    FILE *file = r->file;
    r->file = NULL;
    r->is_in_step_hook = true;
    if (file && !wf_recording_os_close(file) && r->is_started && !r->stop.code)
        (void)wf_recording_fail(r, WEFT_ERROR_IO, "cannot finish %.250s: %s; check the free space", r->path->bytes,
                                wf_recording_os_reason());
    wf_recording_tell_of_stop(r);
    return r->stop.code;
}

static void free_recording(void *attachment) {
    weft_recording *r = attachment;
    wf_timeline *t = &r->timeline;
    if (!r->is_closing) (void)finish(r);
    wf_recording_drop_waypoints(r, 0);
    wf_recording_unfollow(r, &r->followed[0]);
    wf_recording_unfollow(r, &r->followed[1]);
    weft_bytes_free(r->w, &r->unpacked);
    wf_recording_release(t, r->setup);
    wf_recording_release(t, r->path);
    wf_recording_release(t, r->whole_inputs);
    wf_recording_release(t, r->latest_inputs);
    wf_recording_free_timeline(t);
}

weft_recording *wf_recording_create(weft_world *w, const char *call, const char *name, weft_recording_host host) {
    weft_recording *r =
        weft_attachment_create(w, &(weft_attachment_desc){.name = name, .size = sizeof *r, .drop = free_recording});
    if (!r) return NULL;
    r->w = r->timeline.w = w;
    r->call = call;
    r->host = host;
    r->sought = r->restarted_at = r->stamped_step = WEFT_NEVER;
    return r;
}

/* Only the world knows whether a jump has left the step hook: until then, it refuses to install another. */
static bool is_recording_step(weft_recording *r) {
    if (!r->is_in_step_hook) return false;
    weft_catch caught;
    weft_catch_begin(r->w, &caught);
    (void)weft_step_hooks_set(r->w, &(weft_step_hooks){0});
    return weft_catch_end(&caught) == WEFT_ERROR_STATE;
}

weft_result weft_recording_close(weft_recording *r) {
    if (!r || r->is_closing) return WEFT_OK;
    if (!weft_may_set_up(r->w) || weft_is_replaying(r->w) || is_recording_step(r))
        return wf_recording_refuse(r, __func__, WEFT_ERROR_STATE,
                                   "a job, a hook, a replay or a keyframe's save is running; call it afterwards");
    if (r->is_started) WF_TRY(weft_step_hooks_set(r->w, NULL));
    weft_result result = finish(r);
    weft_attachment_release(r);
    return result;
}

weft_result wf_recording_fail(weft_recording *r, weft_result code, const char *format, ...) {
    char message[WEFT_MAX_MESSAGE];
    uint64_t step = weft_world_time(r->w).step;
    bool stops = r->is_in_step_hook;
    int used = stops ? snprintf(message, sizeof message, "weft_recording: stopped at step %" PRIu64 ": ", step)
                     : snprintf(message, sizeof message, "%s: ", r->call);
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized) */
    (void)vsnprintf(message + used, sizeof message - (size_t)used, format, arguments);
    va_end(arguments);
    if (!stops) return weft_world_report(r->w, code, WEFT_NONE, message);
    weft_error_keep(&(weft_error){.code = code, .message = message, .step = step}, &r->stop);
    return code;
}

void wf_recording_tell_of_stop(weft_recording *r) {
    if (!r->stop.code || r->has_told_of_stop) return;
    r->has_told_of_stop = true;
    end_file(r);
    weft_kept_error stop = r->stop;
    if (r->on_stop.report)
        r->on_stop.report(&(weft_error){.code = stop.code, .message = stop.message, .step = stop.step}, r->on_stop.ctx);
    else
        (void)weft_world_report(r->w, stop.code, WEFT_NONE, stop.message);
}

weft_result wf_recording_refuse(const weft_recording *r, const char *call, weft_result code, const char *problem) {
    char message[WEFT_MAX_MESSAGE];
    (void)snprintf(message, sizeof message, "%s: %.450s", call, problem);
    return weft_world_report(r->w, code, WEFT_NONE, message);
}

weft_result wf_recording_no_memory(weft_recording *r) {
    (void)wf_recording_fail(r, WEFT_ERROR_MEMORY, "out of memory; free some, or lower max_bytes");
    return WEFT_ERROR_MEMORY;
}

weft_result wf_recording_allocate(weft_recording *r, weft_bytes *bytes, size_t size) {
    if (bytes->size == size) return WEFT_OK;
    weft_bytes_free(r->w, bytes);
    void *data = size ? weft_world_resize(r->w, NULL, 0, size, 1) : NULL;
    if (size && !data) return wf_recording_no_memory(r);
    *bytes = (weft_bytes){data, size};
    return WEFT_OK;
}

bool wf_recording_set_up(weft_recording *r, wf_body *setup) {
    r->setup = setup;
    if (setup->size < WF_SETUP_FIXED_BYTES) return false;
    uint64_t bits = wf_recording_get(setup->bytes, 8);
    memcpy(&r->timestep, &bits, sizeof bits);
    r->keyframe_steps = (uint32_t)wf_recording_get(setup->bytes + 8, 4);
    const char *name = (const char *)setup->bytes + WF_SETUP_FIXED_BYTES,
               *end = (const char *)setup->bytes + setup->size;
    for (uint32_t i = 0; name != end; i++, name += strlen(name) + 1) {
        if (i == WEFT_MAX_TERMS || !*name || end[-1] || !wf_recording_is_printable(name)) return false;
        r->input_handles[i].name = name;
        r->inputs[i] = &r->input_handles[i];
    }
    return r->timestep > 0 && r->keyframe_steps;
}
