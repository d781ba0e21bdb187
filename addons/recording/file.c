/* A recording's file: opening it, appending records and reading bytes. */
#include "recording.h"

static weft_result refuse_file(weft_recording *r, bool writes, const char *reason) {
    r->has_file_ended |= writes;
    return wf_recording_fail(r, WEFT_ERROR_IO, "cannot %s %.250s: %s; %s", writes ? "write" : "read", r->path->bytes,
                             reason, writes ? "mend that, or name another file" : "check the path and its permissions");
}

static weft_result write_bytes(weft_recording *r, const void *bytes, size_t size) {
    if (size && fwrite(bytes, 1, size, r->file) != size) return refuse_file(r, true, wf_recording_os_reason());
    r->file_bytes += size;
    return WEFT_OK;
}

weft_result wf_recording_open_file(weft_recording *r, const char *path, bool writes) {
    if (!path || !*path) return wf_recording_fail(r, WEFT_ERROR_ARGUMENT, "the path is NULL or empty; name a file");
    r->path = wf_recording_body(&r->timeline, path, (uint32_t)strlen(path) + 1, 0);
    if (!r->path) return wf_recording_no_memory(r);
    const char *problem = wf_recording_os_open(path, writes, &r->file, &r->file_bytes);
    if (problem) return refuse_file(r, writes, problem);
    if (!writes) return WEFT_OK;
    unsigned char preamble[WF_PREAMBLE_BYTES] = WF_RECORDING_MAGIC;
    wf_recording_put(preamble + WF_MAGIC_BYTES, 4, WEFT_RECORDING_VERSION);
    return write_bytes(r, preamble, sizeof preamble);
}

weft_result wf_recording_write(weft_recording *r, wf_record_kind kind, uint64_t step, const void *body, size_t size) {
    if (!r->file || r->has_file_ended) return WEFT_OK;
    unsigned char head[WF_HEAD_BYTES];
    wf_recording_head_encode((wf_record_head){kind, (uint32_t)size, step, wf_recording_checksum(0, body, size)},
                             r->file_bytes, head);
    WF_TRY(write_bytes(r, head, sizeof head));
    WF_TRY(write_bytes(r, body, size));
    return fflush(r->file) == 0 ? WEFT_OK : refuse_file(r, true, wf_recording_os_reason());
}

static weft_result refuse_replaced_file(weft_recording *r) {
    return wf_recording_fail(r, WEFT_ERROR_FORMAT, "%.250s has changed since it was opened; open it again",
                             r->path->bytes);
}

weft_result wf_recording_read(weft_recording *r, void *bytes, size_t size) {
    if (!size || fread(bytes, 1, size, r->file) == size) return WEFT_OK;
    return ferror(r->file) ? refuse_file(r, false, wf_recording_os_reason()) : refuse_replaced_file(r);
}

weft_result wf_recording_fetch(weft_recording *r, const wf_body *body, weft_bytes *bytes) {
    WF_TRY(wf_recording_allocate(r, bytes, body->size));
    clearerr(r->file);
    if (!wf_recording_os_seek(r->file, body->offset)) return refuse_file(r, false, wf_recording_os_reason());
    WF_TRY(wf_recording_read(r, bytes->data, bytes->size));
    return wf_recording_checksum(0, bytes->data, bytes->size) == body->checksum ? WEFT_OK : refuse_replaced_file(r);
}
