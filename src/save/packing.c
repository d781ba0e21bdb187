/* Packing a world's values into a document's columns. */
#include "save/packing.h"

#include "format/schema.h"
#include "stage/context.h"

/* A failure stays in the codec, since the packer would report it again. */
static bool add_document_text(void *ctx, const void *data, size_t size, uint64_t *reference) {
    wf_packing *p = ctx;
    *reference = 0;
    if (!data) return true;
    void *copy = p->from_hook && size ? wf_codec_take(p->codec, size, 1) : NULL;
    if (copy) data = memcpy(copy, data, size);
    if (p->text_count == UINT32_MAX) wf_codec_out_of_memory(p->codec);
    p->texts = wf_codec_grow(p->codec, p->texts, p->text_count, sizeof *p->texts);
    if (p->texts) p->texts[p->text_count++] = (weft_document_text){data, size};
    *reference = p->text_count;
    return true;
}

static wf_packer packer_of(wf_packing *p, const wf_type *type) {
    p->from_hook = type->hooks.save != NULL;
    return (wf_packer){&p->codec->world->env, WF_SAVE_TEXT_BYTES, add_document_text, p};
}

bool wf_pack_schema(wf_packing *p, const wf_type *type, weft_document_type *saved) {
    wf_packer packer = packer_of(p, type);
    if (type->hooks.drop && !type->hooks.save && !type->unsaved_because) return wf_refuse_unhooked(p->codec, type);
    if (!type->described) return wf_codec_step(p->codec, wf_pack_check(packer.env, wf_say_call(p->codec).text, type));
    if (!wf_schema_of(p->codec, &packer, type, saved) || p->codec->result) return false;
    return !saved->buffer || saved->size ||
           wf_codec_fail(p->codec, WEFT_ERROR_ARGUMENT, WEFT_NONE,
                         "the elements of %.100s have only pointers, which no save holds; make it transient",
                         type->handle.name);
}

bool wf_pack_structs(wf_packing *p, const wf_type *type, const void *structs, uint32_t count, unsigned char *out) {
    wf_packer packer = packer_of(p, type);
    size_t stride = wf_packed_size(type, WF_SAVE_TEXT_BYTES);
    /* Texts are numbered value by value. */
    uint32_t step = type->traits & WF_HAS_STRINGS ? 1 : count;
    for (size_t i = 0; i < count && !p->codec->result; i += step)
        wf_codec_step(p->codec, wf_pack(&packer, p->codec->call, type, (const char *)structs + i * type->handle.size,
                                        step, out + i * stride));
    return !p->codec->result;
}

bool wf_pack_buffers(wf_packing *p, const wf_type *type, const weft_buffer_ *buffers, weft_document_column *column) {
    uint32_t *starts = wf_codec_take(p->codec, (size_t)column->count + 1, sizeof *starts);
    if (!starts) return false;
    starts[0] = 0;
    for (uint32_t row = 0; row < column->count; row++) {
        if (buffers[row].count > UINT32_MAX - starts[row]) return wf_codec_out_of_memory(p->codec);
        starts[row + 1] = starts[row] + buffers[row].count;
    }
    size_t stride = wf_packed_size(type, WF_SAVE_TEXT_BYTES);
    unsigned char *values = wf_codec_take(p->codec, starts[column->count], stride);
    if (!values) return false;
    column->starts = starts;
    column->values = values;
    bool flat = wf_packs_flat(type);
    for (uint32_t row = 0; row < column->count; row++) {
        const weft_buffer_ *buffer = &buffers[row];
        if (flat)
            memcpy(values + starts[row] * stride, buffer->items, buffer->count * stride);
        else if (!wf_pack_structs(p, type, buffer->items, buffer->count, values + starts[row] * stride))
            return false;
    }
    return true;
}
