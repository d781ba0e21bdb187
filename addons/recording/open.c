/* Opening a file: checking each record, and doing to a timeline what the game did to its own. Keyframes stay in the
 * file, and are checked a block at a time. */
#include "recording.h"

enum { BYTES_PER_REPORT = 1 << 22 };

typedef struct reader {
    weft_recording *r;
    const weft_recording_open_desc *desc;
    uint64_t offset; /* of the record in hand */
    uint64_t reported;
    wf_record_head head;
    uint64_t changed_step; /* that the record before gave a change, or WEFT_NEVER */
} reader;

static weft_result refuse_record(const reader *in, const char *problem) {
    const char *advice = in->r->timeline.count ? "cut it there to keep the steps before" : "use another copy";
    return wf_recording_fail(in->r, WEFT_ERROR_FORMAT, "%.250s is damaged at byte %" PRIu64 ", where a record %s; %s",
                             in->r->path->bytes, in->offset, problem, advice);
}

static weft_result report_progress(reader *in, uint64_t done) {
    if (!in->desc->progress || done - in->reported < BYTES_PER_REPORT) return WEFT_OK;
    in->reported = done;
    if (in->desc->progress(done, in->r->file_bytes, in->desc->ctx)) return WEFT_OK;
    return wf_recording_fail(in->r, WEFT_ERROR_STATE, "`progress` gave up on %.250s; open it again",
                             in->r->path->bytes);
}

static weft_result check_body(const reader *in, uint32_t checksum) {
    return checksum == in->head.checksum ? WEFT_OK : refuse_record(in, "fails its checksum");
}

static weft_result make_room(const reader *in, size_t size) {
    return size < in->r->unpacked.size ? WEFT_OK : wf_recording_allocate(in->r, &in->r->unpacked, size + 1);
}

static weft_result read_small_body(reader *in) {
    WF_TRY(make_room(in, in->head.size));
    WF_TRY(wf_recording_read(in->r, in->r->unpacked.data, in->head.size));
    return check_body(in, wf_recording_checksum(0, in->r->unpacked.data, in->head.size));
}

static weft_result keep_small_body(const reader *in, wf_body **body) {
    *body = wf_recording_body(&in->r->timeline, in->r->unpacked.data, in->head.size, 0);
    return *body ? WEFT_OK : wf_recording_no_memory(in->r);
}

static weft_result read_setup(reader *in) {
    wf_body *setup;
    WF_TRY(read_small_body(in));
    WF_TRY(keep_small_body(in, &setup));
    return wf_recording_set_up(in->r, setup) ? WEFT_OK : refuse_record(in, "has a setup that is not valid");
}

static weft_result check_keyframe(reader *in, wf_keyframe_head *head) {
    weft_bytes *block = &in->r->unpacked;
    uint32_t checksum = 0, size = in->head.size;
    WF_TRY(make_room(in, size < WF_CHECKED_BLOCK ? size : WF_CHECKED_BLOCK));
    uint32_t done = 0;
    do {
        uint32_t part = size - done < WF_CHECKED_BLOCK ? size - done : WF_CHECKED_BLOCK;
        WF_TRY(wf_recording_read(in->r, block->data, part));
        if (!done && !wf_recording_keyframe_decode(block->data, size, head))
            return refuse_record(in, "claims a size that its keyframe cannot have");
        checksum = wf_recording_checksum(checksum, block->data, part);
        done += part;
        WF_TRY(report_progress(in, in->offset + done));
    } while (done < size);
    return check_body(in, checksum);
}

static weft_result read_keyframe(reader *in) {
    wf_timeline *t = &in->r->timeline;
    uint64_t step = in->head.step;
    wf_keyframe_head head;
    WF_TRY(check_keyframe(in, &head));
    wf_step *known = wf_timeline_has(t, step) ? wf_timeline_at(t, step) : NULL;
    bool is_change = in->head.kind == WF_RECORD_CHANGE;
    if (!is_change && (!known || known->keyframe || !known->has_hash || known->hash != head.hash))
        return refuse_record(in, "has the keyframe of no step");
    wf_body *body = wf_recording_body(t, NULL, in->head.size, in->offset + WF_HEAD_BYTES);
    if (!body) return wf_recording_no_memory(in->r);
    body->checksum = in->head.checksum;
    if (is_change)
        wf_recording_add_change(t, step, head.hash, body);
    else
        known->keyframe = body;
    return WEFT_OK;
}

static weft_result read_inputs(reader *in) {
    weft_recording *r = in->r;
    wf_body *inputs, *base = in->head.kind == WF_RECORD_PATCH ? r->whole_inputs : NULL;
    WF_TRY(read_small_body(in));
    if (!wf_timeline_has(&r->timeline, in->head.step)) return refuse_record(in, "has the inputs of no step");
    if (in->head.kind == WF_RECORD_PATCH &&
        (!base || !wf_recording_patch_apply(r->unpacked.data, in->head.size, NULL, base->size)))
        return refuse_record(in, "has a patch that fits no inputs");
    WF_TRY(keep_small_body(in, &inputs));
    inputs->base = wf_recording_hold(base);
    if (!base) {
        wf_recording_release(&r->timeline, r->whole_inputs);
        r->whole_inputs = wf_recording_hold(inputs);
    }
    if (in->changed_step != in->head.step) wf_recording_cut(&r->timeline, in->head.step);
    wf_recording_add_step(&r->timeline, inputs);
    return WEFT_OK;
}

static weft_result read_hash(reader *in) {
    wf_timeline *t = &in->r->timeline;
    WF_TRY(read_small_body(in));
    wf_step *step = t->count && in->head.step == wf_timeline_last(t) ? wf_timeline_at(t, in->head.step) : NULL;
    if (!step || step->has_hash || in->head.size != sizeof step->hash)
        return refuse_record(in, "has the hash of no step");
    step->hash = wf_recording_get(in->r->unpacked.data, sizeof step->hash);
    step->has_hash = true;
    return WEFT_OK;
}

static weft_result read_stop(reader *in) {
    char *message = in->r->stop.message;
    _Static_assert(WF_MOST_STOP_BYTES == sizeof in->r->stop.message - 1, "the format has room for any message");
    WF_TRY(read_small_body(in));
    memcpy(message, in->r->unpacked.data, in->head.size);
    return *message && strlen(message) == in->head.size ? WEFT_OK : refuse_record(in, "has no text");
}

typedef struct record_form {
    weft_result (*read)(reader *in);
    uint32_t most_bytes;
    uint64_t last_step;
} record_form;

static const record_form forms[] = {
    [WF_RECORD_SETUP] = {read_setup, WF_MOST_SETUP_BYTES, 0},
    [WF_RECORD_CHANGE] = {read_keyframe, WF_MOST_KEYFRAME_BYTES, WF_LAST_STEP},
    [WF_RECORD_KEYFRAME] = {read_keyframe, WF_MOST_KEYFRAME_BYTES, WF_LAST_STEP},
    [WF_RECORD_INPUTS] = {read_inputs, WEFT_MAX_INPUT_BYTES, WF_LAST_STEP},
    [WF_RECORD_PATCH] = {read_inputs, WEFT_MAX_INPUT_BYTES, WF_LAST_STEP},
    [WF_RECORD_HASH] = {read_hash, sizeof(uint64_t), WF_LAST_STEP},
    [WF_RECORD_STOP] = {read_stop, WF_MOST_STOP_BYTES, 0},
};

/* A head has a checksum of its own, which is what tells a file that was cut short from one whose sizes are damaged. */
static weft_result read_record(reader *in) {
    weft_recording *r = in->r;
    const wf_record_head *head = &in->head;
    unsigned char bytes[WF_HEAD_BYTES];
    r->is_cut = r->file_bytes - in->offset < sizeof bytes;
    if (r->is_cut) return WEFT_OK;
    WF_TRY(wf_recording_read(r, bytes, sizeof bytes));
    if (!wf_recording_head_decode(bytes, in->offset, &in->head)) return refuse_record(in, "fails its checksum");
    if (!head->kind || head->kind >= sizeof forms / sizeof *forms || (head->kind == WF_RECORD_SETUP) != !r->setup ||
        *r->stop.message)
        return refuse_record(in, "is of a kind that cannot stand there");
    if (head->size > forms[head->kind].most_bytes || head->step > forms[head->kind].last_step)
        return refuse_record(in, "claims a size or a step past the limit");
    r->is_cut = r->file_bytes - in->offset - sizeof bytes < head->size;
    if (r->is_cut) return WEFT_OK;
    if (!wf_recording_reserve_step(&r->timeline)) return wf_recording_no_memory(r);
    WF_TRY(forms[head->kind].read(in));
    in->changed_step = head->kind == WF_RECORD_CHANGE ? head->step : WEFT_NEVER;
    in->offset += sizeof bytes + head->size;
    return report_progress(in, in->offset);
}

static weft_result refuse_short_file(weft_recording *r) {
    return wf_recording_fail(r, WEFT_ERROR_FORMAT, "%.250s ends before its first keyframe does; use a whole copy",
                             r->path->bytes);
}

static weft_result read_preamble(weft_recording *r) {
    unsigned char bytes[WF_PREAMBLE_BYTES];
    size_t size = r->file_bytes < sizeof bytes ? (size_t)r->file_bytes : sizeof bytes;
    WF_TRY(wf_recording_read(r, bytes, size));
    if (size && !weft_may_be_recording(bytes, size)) {
        const char *advice = "check the path";
        if (size == sizeof bytes && memcmp(bytes, "\x89WEFT", 5) == 0) advice = "it is a save, so load it";
        if (size == sizeof bytes && memcmp(bytes + 1, "WREC", 4) == 0) advice = "copy it as binary, and not as text";
        return wf_recording_fail(r, WEFT_ERROR_FORMAT, "%.250s is not a recording; %s", r->path->bytes, advice);
    }
    if (size < sizeof bytes) return refuse_short_file(r);
    uint64_t version = wf_recording_get(bytes + WF_MAGIC_BYTES, 4);
    if (version == WEFT_RECORDING_VERSION) return WEFT_OK;
    return wf_recording_fail(r, WEFT_ERROR_FORMAT,
                             "%.250s has version %" PRIu64 ", and this library reads version %d; %s", r->path->bytes,
                             version, WEFT_RECORDING_VERSION, version ? "use a newer Weft" : "use another copy");
}

static weft_result read_file(weft_recording *r, const char *path, const weft_recording_open_desc *desc) {
    reader in = {r, desc, WF_PREAMBLE_BYTES, .changed_step = WEFT_NEVER};
    WF_TRY(wf_recording_open_file(r, path, false));
    WF_TRY(read_preamble(r));
    while (in.offset < r->file_bytes && !r->is_cut) WF_TRY(read_record(&in));
    weft_bytes_free(r->w, &r->unpacked);
    return r->timeline.count ? WEFT_OK : refuse_short_file(r);
}

static weft_recording *open_recording(weft_world *w, const char *call, const char *path,
                                      weft_recording_open_desc desc) {
    weft_recording *r = w ? wf_recording_create(w, call, NULL, desc.host) : NULL;
    if (!r || read_file(r, path, &desc) == WEFT_OK) return r;
    weft_attachment_release(r);
    return NULL;
}

weft_recording *weft_recording_open(weft_world *w, const char *path) {
    return open_recording(w, __func__, path, (weft_recording_open_desc){0});
}

weft_recording *weft_recording_open_with(weft_world *w, const char *path, const weft_recording_open_desc *desc) {
    return open_recording(w, __func__, path, desc ? *desc : (weft_recording_open_desc){0});
}
