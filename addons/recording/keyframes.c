/* Packing saves into keyframes, off the game's thread, and getting saves back out of keyframes and inputs. */
#include "recording.h"

#include <zstd.h>

/* The level that a keyframe which the game has to wait for can afford. */
enum { PACKING_LEVEL = 1 };

/* It touches nothing but the packing. zstd takes its own memory from malloc, since a world's allocator is not to be
 * called from two threads at once. */
static void pack_save(void *ctx) {
    wf_packing *p = ctx;
    unsigned char *body = p->body.data;
    size_t frame_size = ZSTD_compress(body + WF_KEYFRAME_FIXED_BYTES, p->body.size - WF_KEYFRAME_FIXED_BYTES,
                                      p->save.data, p->save.size, PACKING_LEVEL);
    if (ZSTD_isError(frame_size)) return;
    wf_recording_keyframe_encode((wf_keyframe_head){p->hash, (uint32_t)p->save.size, (uint32_t)frame_size}, body);
    p->body_size = WF_KEYFRAME_FIXED_BYTES + frame_size;
    while (p->body_size < p->save.size / WF_MOST_PACKING) body[p->body_size++] = 0;
}

weft_result wf_recording_pack(weft_recording *r, weft_bytes *save, uint64_t step, uint64_t hash, bool is_change) {
    wf_packing *p = &r->packing;
    size_t room =
        save->size < WF_MOST_KEYFRAME_BYTES ? WF_KEYFRAME_FIXED_BYTES + ZSTD_compressBound(save->size) : SIZE_MAX;
    if (room > WF_MOST_KEYFRAME_BYTES)
        return wf_recording_fail(r, WEFT_ERROR_LIMIT,
                                 "the world's save takes about 1 GiB or more; record a smaller one");
    WF_TRY(wf_recording_allocate(r, &p->body, room));
    *p = (wf_packing){
        *save, p->body, .step = step, .hash = hash, .is_change = is_change, .task = {.run = pack_save, .ctx = p}};
    *save = (weft_bytes){0};
    wf_recording_task_start(&p->task);
    return WEFT_OK;
}

void wf_recording_drop_packing(weft_recording *r) {
    wf_recording_task_wait(&r->packing.task);
    weft_bytes_free(r->w, &r->packing.save);
    weft_bytes_free(r->w, &r->packing.body);
}

weft_result wf_recording_finish_packing(weft_recording *r, wf_body **body) {
    wf_packing *p = &r->packing;
    wf_recording_task_wait(&p->task);
    weft_bytes_free(r->w, &p->save);
    *body = p->body_size ? wf_recording_body(&r->timeline, p->body.data, (uint32_t)p->body_size, 0) : NULL;
    wf_recording_drop_packing(r);
    return *body ? WEFT_OK : wf_recording_no_memory(r);
}

static weft_result unpack_body(weft_recording *r, const unsigned char *body, size_t size, weft_bytes *save,
                               uint64_t *hash) {
    wf_keyframe_head head;
    const unsigned char *frame = body + WF_KEYFRAME_FIXED_BYTES;
    if (wf_recording_keyframe_decode(body, size, &head) &&
        ZSTD_getFrameContentSize(frame, head.frame_size) == head.save_size) {
        *hash = head.hash;
        WF_TRY(wf_recording_allocate(r, save, head.save_size));
        ZSTD_DCtx *context = ZSTD_createDCtx();
        if (!context) return wf_recording_no_memory(r);
        size_t unpacked = ZSTD_decompressDCtx(context, save->data, save->size, frame, head.frame_size);
        ZSTD_freeDCtx(context);
        if (unpacked == save->size) return WEFT_OK;
    }
    return wf_recording_fail(r, WEFT_ERROR_FORMAT, "a keyframe is damaged; use another copy of the file");
}

weft_result wf_recording_unpack(weft_recording *r, const wf_body *keyframe, weft_bytes *save, uint64_t *hash) {
    if (!keyframe->offset) return unpack_body(r, keyframe->bytes, keyframe->size, save, hash);
    weft_bytes *body = &r->packing.body; /* which an opened recording has no other use for */
    weft_result result = wf_recording_fetch(r, keyframe, body);
    if (!result) result = unpack_body(r, body->data, body->size, save, hash);
    weft_bytes_free(r->w, body);
    return result;
}

weft_result wf_recording_unpatch(weft_recording *r, const wf_body *inputs, weft_bytes *save) {
    const wf_body *whole = inputs->base ? inputs->base : inputs;
    WF_TRY(wf_recording_allocate(r, save, whole->size));
    if (!save->size) return WEFT_OK;
    memcpy(save->data, whole->bytes, save->size);
    if (inputs->base) wf_recording_patch_apply(inputs->bytes, inputs->size, save->data, save->size);
    return WEFT_OK;
}
