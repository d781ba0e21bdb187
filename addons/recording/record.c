/* Recording a game. After each step the world is hashed and stamped. Before the next, the stamp shows whether anything
 * but the inputs may have changed it, and only then is it hashed again to see. */
#include "recording.h"

enum {
    DEFAULT_KEYFRAME_STEPS = 120,
    DEFAULT_MAX_BYTES = 256 << 20,
    KEYFRAMES_IN_BUDGET = 4, /* at least, since the oldest steps can only go a keyframe at a time */
    MOST_PATCH_BYTES = 4096
};

static const char attachment_name[] = "weft.recording";

static const char *without_call(const char *message) {
    const char *cause = strstr(message, ": ");
    return cause ? cause + strlen(": ") : message;
}

/* Reports what a catch took as the recording's own error. */
static weft_result pass_on(weft_recording *r, weft_catch *caught) {
    if (!weft_catch_end(caught)) return WEFT_OK;
    return wf_recording_fail(r, caught->error.code, "%s", without_call(caught->error.message));
}

static weft_result check_recordable(weft_recording *r) {
    weft_catch caught;
    weft_catch_begin(r->w, &caught);
    (void)weft_replay_check_types(r->w);
    WF_TRY(pass_on(r, &caught));
    if (weft_world_time(r->w).step < WF_LAST_STEP) return WEFT_OK;
    return wf_recording_fail(r, WEFT_ERROR_LIMIT, "the world is past step 2^62; load one whose clock is sound");
}

/* ---- Keyframes ---- */

static weft_result store_packed(weft_recording *r) {
    const wf_packing *p = &r->packing;
    if (!p->save.data) return WEFT_OK;
    wf_body *body;
    weft_result result = wf_recording_finish_packing(r, &body);
    /* The steps that follow a change cannot be reached without it. */
    if (result && p->is_change) wf_recording_cut(&r->timeline, p->step);
    WF_TRY(result);
    wf_step *step = wf_timeline_at(&r->timeline, p->step);
    *(p->is_change ? &step->change : &step->keyframe) = body;
    if (p->is_change) return WEFT_OK;
    r->added_at_keyframe += body->size;
    return wf_recording_write(r, WF_RECORD_KEYFRAME, p->step, body->bytes, body->size);
}

void wf_recording_settle(weft_recording *r) {
    r->is_in_step_hook = true;
    (void)store_packed(r);
    r->is_in_step_hook = false;
    wf_recording_drop_packing(r);
}

/* No step may run before its file has the world that it starts from, and a timeline cannot begin without one. */
static weft_result record_change(weft_recording *r, uint64_t step) {
    uint64_t hash;
    wf_body *body;
    WF_TRY(check_recordable(r));
    WF_TRY(store_packed(r));
    WF_TRY(wf_recording_save(r, &r->unpacked));
    WF_TRY(wf_recording_hash(r, &hash));
    WF_TRY(wf_recording_pack(r, &r->unpacked, step, hash, true));
    bool begins = !wf_timeline_has(&r->timeline, step);
    if (!begins && !r->file) {
        wf_recording_cut(&r->timeline, step);
        return WEFT_OK;
    }
    WF_TRY(wf_recording_finish_packing(r, &body));
    if (begins && r->timeline.count) r->restarted_at = step;
    if (begins) r->added_at_keyframe = r->timeline.added;
    wf_recording_add_change(&r->timeline, step, hash, body);
    return wf_recording_write(r, WF_RECORD_CHANGE, step, body->bytes, body->size);
}

static weft_result take_stamp(weft_recording *r, uint64_t step) {
    r->stamped_step = r->unmarked_writes ? WEFT_NEVER : step;
    return r->unmarked_writes ? WEFT_OK : weft_world_stamp(r->w, r->inputs, &r->stamp);
}

/* Whether the world is as it was when a step ended, but for its inputs. */
static weft_result compare_with_step(weft_recording *r, uint64_t step, bool *is_same) {
    *is_same = false;
    if (!wf_timeline_has(&r->timeline, step) || step == r->restarted_at) return WEFT_OK;
    const wf_step *recorded = wf_timeline_at(&r->timeline, step);
    uint64_t number;
    if (step == r->stamped_step) {
        WF_TRY(weft_world_stamp(r->w, r->inputs, &number));
        *is_same = number == r->stamp;
    }
    if (*is_same || !recorded->has_hash) return WEFT_OK;
    WF_TRY(check_recordable(r));
    WF_TRY(wf_recording_hash(r, &number));
    *is_same = number == recorded->hash;
    return WEFT_OK;
}

/* If the observers of the save change the world, it is no longer one of this step. The next step then takes another. */
static weft_result record_keyframe(weft_recording *r, uint64_t step) {
    bool is_same;
    WF_TRY(store_packed(r));
    r->added_at_keyframe = r->timeline.added;
    WF_TRY(wf_recording_save(r, &r->unpacked));
    WF_TRY(compare_with_step(r, step, &is_same));
    return is_same ? wf_recording_pack(r, &r->unpacked, step, wf_timeline_at(&r->timeline, step)->hash, false)
                   : WEFT_OK;
}

/* ---- Inputs ---- */

static bool is_body(const wf_body *body, const wf_body *base, const void *bytes, size_t size) {
    return body && body->base == base && body->size == size && (!size || memcmp(body->bytes, bytes, size) == 0);
}

/* Makes `latest_inputs` these: a patch of the last whole ones if that is much smaller, and shared if they are held. */
static weft_result note_inputs(weft_recording *r, weft_bytes save) {
    unsigned char patch[MOST_PATCH_BYTES];
    wf_body *base = r->whole_inputs;
    size_t size, most = save.size / 2 < sizeof patch ? save.size / 2 : sizeof patch;
    if (!base || base->size != save.size ||
        !wf_recording_patch_make(base->bytes, save.data, save.size, patch, most, &size))
        base = NULL, size = save.size;
    const void *bytes = base ? patch : save.data;
    if (base && is_body(r->latest_inputs, base, bytes, size)) return WEFT_OK;
    wf_body *body = wf_recording_body(&r->timeline, bytes, (uint32_t)size, 0);
    if (!body) return wf_recording_no_memory(r);
    body->base = wf_recording_hold(base);
    wf_recording_release(&r->timeline, r->latest_inputs);
    r->latest_inputs = body;
    if (base) return WEFT_OK;
    wf_recording_release(&r->timeline, r->whole_inputs);
    r->whole_inputs = wf_recording_hold(body);
    return WEFT_OK;
}

static weft_result save_inputs(weft_recording *r) {
    WF_TRY(wf_recording_save_inputs(r, &r->unpacked));
    if (r->unpacked.size <= WEFT_MAX_INPUT_BYTES) return WEFT_OK;
    return wf_recording_fail(r, WEFT_ERROR_LIMIT,
                             "one step's inputs take over %u bytes; list fewer or smaller resources",
                             WEFT_MAX_INPUT_BYTES);
}

static weft_result record_inputs(weft_recording *r, uint64_t step) {
    WF_TRY(save_inputs(r));
    WF_TRY(note_inputs(r, r->unpacked));
    wf_body *inputs = r->latest_inputs;
    WF_TRY(wf_recording_write(r, inputs->base ? WF_RECORD_PATCH : WF_RECORD_INPUTS, step, inputs->bytes, inputs->size));
    wf_recording_add_step(&r->timeline, wf_recording_hold(inputs));
    return WEFT_OK;
}

/* ---- Steps ---- */

static weft_result record_start_of_step(weft_recording *r, uint64_t step) {
    const wf_packing *p = &r->packing;
    bool is_same;
    wf_recording_drop_waypoints(r, 0);
    r->sought = WEFT_NEVER;
    WF_TRY(compare_with_step(r, step, &is_same));
    r->stamped_step = WEFT_NEVER;
    if (p->save.data && wf_timeline_has(&r->timeline, step) && p->step + p->is_change > step) {
        wf_recording_cut(&r->timeline, step);
        wf_recording_drop_packing(r);
    }
    if (!wf_recording_reserve_step(&r->timeline)) return wf_recording_no_memory(r);
    if (is_same)
        wf_recording_cut(&r->timeline, step);
    else
        WF_TRY(record_change(r, step));
    return record_inputs(r, step);
}

/* A world that has failed cannot be hashed. It takes no more steps until it is replaced, which is a change. */
static weft_result record_end_of_step(weft_recording *r, uint64_t step) {
    wf_timeline *t = &r->timeline;
    wf_step *ended = wf_timeline_at(t, wf_timeline_last(t));
    if (weft_world_failed(r->w) || step != wf_timeline_last(t) || ended->has_hash) return WEFT_OK;
    unsigned char hash[sizeof ended->hash];
    WF_TRY(check_recordable(r));
    WF_TRY(wf_recording_hash(r, &ended->hash));
    ended->has_hash = true;
    wf_recording_put(hash, sizeof hash, ended->hash);
    WF_TRY(wf_recording_write(r, WF_RECORD_HASH, step, hash, sizeof hash));
    WF_TRY(take_stamp(r, step));
    if (wf_recording_task_is_done(&r->packing.task)) WF_TRY(store_packed(r));
    if (wf_recording_trim(t, r->max_bytes)) r->restarted_at = t->first;
    bool is_due = step % r->keyframe_steps == 0 || t->added > r->added_at_keyframe + r->max_bytes / KEYFRAMES_IN_BUDGET;
    return is_due ? record_keyframe(r, step) : WEFT_OK;
}

static void run_step_hook(weft_recording *r, weft_result (*record)(weft_recording *r, uint64_t step)) {
    if (r->timeline.count && !r->stop.code && !weft_world_failed(r->w)) {
        r->is_in_step_hook = true;
        weft_result result = record(r, weft_world_time(r->w).step);
        if (result && !r->stop.code)
            (void)wf_recording_fail(r, result, "%s", without_call(weft_last_error(r->w)->message));
        weft_bytes_free(r->w, &r->unpacked);
    }
    r->is_in_step_hook = false;
    wf_recording_tell_of_stop(r);
}

static void before_step(weft_world *w, void *r) { (void)w, run_step_hook(r, record_start_of_step); }
static void after_step(weft_world *w, void *r) { (void)w, run_step_hook(r, record_end_of_step); }

/* ---- Starting ---- */

static weft_result refuse_input(weft_recording *r, weft_result code, const weft_type *input, const char *problem) {
    return wf_recording_fail(r, code, "the input %.100s is %s; register it as a resource that is not transient",
                             input->name ? input->name : "with no name", problem);
}

static weft_result check_input(weft_recording *r, const weft_type *input) {
    const weft_type_info *info = weft_type_describe(r->w, input);
    if (!info) return refuse_input(r, WEFT_ERROR_MISSING, input, "not registered");
    if (info->kind != WEFT_KIND_RESOURCE) return refuse_input(r, WEFT_ERROR_ARGUMENT, input, "no resource");
    if (info->transient) return refuse_input(r, WEFT_ERROR_ARGUMENT, input, "transient");
    if (wf_recording_is_printable(input->name)) return WEFT_OK;
    return wf_recording_fail(r, WEFT_ERROR_ARGUMENT, "an input's name has a control character; rename it");
}

static weft_result make_setup(weft_recording *r, const weft_recording_desc *desc) {
    size_t size = WF_SETUP_FIXED_BYTES, count = 0;
    for (; count < WEFT_MAX_TERMS && desc->inputs[count]; count++) {
        WF_TRY(check_input(r, desc->inputs[count]));
        size += strlen(desc->inputs[count]->name) + 1;
    }
    if (size > WF_MOST_SETUP_BYTES)
        return wf_recording_fail(r, WEFT_ERROR_LIMIT, "the names of the inputs take over 64 KiB; shorten them");
    WF_TRY(wf_recording_allocate(r, &r->unpacked, size));
    unsigned char *bytes = r->unpacked.data;
    double timestep = weft_world_time(r->w).timestep;
    uint64_t bits;
    memcpy(&bits, &timestep, sizeof bits);
    wf_recording_put(bytes, 8, bits);
    wf_recording_put(bytes + 8, 4, desc->keyframe_steps ? desc->keyframe_steps : DEFAULT_KEYFRAME_STEPS);
    for (size_t i = 0, at = WF_SETUP_FIXED_BYTES; i < count; i++) {
        size_t name_size = strlen(desc->inputs[i]->name) + 1;
        memcpy(bytes + at, desc->inputs[i]->name, name_size);
        at += name_size;
    }
    wf_body *setup = wf_recording_body(&r->timeline, bytes, (uint32_t)size, 0);
    return setup && wf_recording_set_up(r, setup) ? WEFT_OK : wf_recording_no_memory(r);
}

/* A save of no resources is refused wherever one of the world is, and runs none of the game's code. */
static weft_result hook_steps(weft_recording *r) {
    weft_catch caught;
    weft_catch_begin(r->w, &caught);
    if (weft_resources_save(r->w, NULL, &r->unpacked) == WEFT_OK)
        r->is_started = weft_step_hooks_set(r->w, &(weft_step_hooks){before_step, after_step, r}) == WEFT_OK;
    return pass_on(r, &caught);
}

/* The file comes last, so that a start which is refused leaves the old one alone. */
static weft_result start_recording(weft_recording *r, const weft_recording_desc *desc) {
    uint64_t step = weft_world_time(r->w).step;
    WF_TRY(hook_steps(r));
    WF_TRY(make_setup(r, desc));
    if (!wf_recording_reserve_step(&r->timeline)) return wf_recording_no_memory(r);
    WF_TRY(record_change(r, step));
    WF_TRY(take_stamp(r, step));
    WF_TRY(save_inputs(r));
    weft_bytes_free(r->w, &r->unpacked);
    if (!desc->path) return WEFT_OK;
    const wf_body *keyframe = wf_timeline_at(&r->timeline, step)->keyframe;
    WF_TRY(wf_recording_open_file(r, desc->path, true));
    WF_TRY(wf_recording_write(r, WF_RECORD_SETUP, 0, r->setup->bytes, r->setup->size));
    return wf_recording_write(r, WF_RECORD_CHANGE, step, keyframe->bytes, keyframe->size);
}

weft_recording *weft_recording_start(weft_world *w, const weft_recording_desc *given) {
    weft_recording_desc desc = given ? *given : (weft_recording_desc){0};
    if (!w) return NULL;
    if (weft_attachment_find(w, attachment_name)) {
        (void)weft_world_report(
            w, WEFT_ERROR_CONFLICT, WEFT_NONE,
            "weft_recording_start: the world is being recorded already; close that recording first");
        return NULL;
    }
    weft_recording *r = wf_recording_create(w, __func__, attachment_name, desc.host);
    if (!r) return NULL;
    r->max_bytes = desc.max_bytes ? desc.max_bytes : DEFAULT_MAX_BYTES;
    r->unmarked_writes = desc.unmarked_writes;
    r->on_stop = desc.on_stop;
    if (start_recording(r, &desc) == WEFT_OK) return r;
    if (r->is_started) (void)weft_step_hooks_set(w, NULL);
    weft_attachment_release(r);
    return NULL;
}
