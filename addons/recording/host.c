/* What a recording does to its world: through the host's function where it has one, and otherwise through Weft. */
#include "recording.h"

weft_result wf_recording_step(weft_recording *r) {
    return r->host.step ? r->host.step(r->w, r->host.ctx) : weft_step(r->w);
}

weft_result wf_recording_hash(weft_recording *r, uint64_t *hash) {
    return r->host.hash ? r->host.hash(r->w, hash, r->host.ctx) : weft_world_hash_without(r->w, r->inputs, hash);
}

weft_result wf_recording_save(weft_recording *r, weft_bytes *save) {
    weft_bytes_free(r->w, save);
    return r->host.save ? r->host.save(r->w, save, r->host.ctx) : weft_save_memory(r->w, save, NULL);
}

weft_result wf_recording_save_inputs(weft_recording *r, weft_bytes *save) {
    weft_bytes_free(r->w, save);
    if (r->host.save_inputs) return r->host.save_inputs(r->w, save, r->host.ctx);
    return r->inputs[0] ? weft_resources_save(r->w, r->inputs, save) : WEFT_OK;
}

weft_result wf_recording_load(weft_recording *r, weft_bytes save) {
    if (r->host.load) return r->host.load(r->w, save.data, save.size, r->host.ctx);
    return weft_load_memory(r->w, save.data, save.size, &(weft_load_desc){.keep_frames = true});
}

weft_result wf_recording_load_inputs(weft_recording *r, weft_bytes save) {
    if (r->host.load_inputs) return r->host.load_inputs(r->w, save.data, save.size, r->host.ctx);
    if (save.size && !r->inputs[0])
        return wf_recording_fail(r, WEFT_ERROR_FORMAT, "its inputs are no resources; open it in the game that made it");
    return r->inputs[0] ? weft_resources_load(r->w, r->inputs, save.data, save.size) : WEFT_OK;
}
