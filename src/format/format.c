/* The pieces of the save format that reading and writing share. */
#include "format/format.h"

#include "type/layout.h"

uint32_t weft_scalar_packed_size(weft_scalar scalar) {
    if (scalar == WEFT_SCALAR_POINTER || !weft_scalar_name(scalar)) return 0;
    return scalar == WEFT_SCALAR_STRING ? WF_SAVE_TEXT_BYTES : wf_scalar_size(scalar);
}

uint32_t weft_document_version(const weft_document *document) {
    if (document && document->inbox_count) return 2;
    for (uint32_t i = 0; document && document->types && i < document->type_count; i++) {
        const weft_document_type *type = &document->types[i];
        if (type->buffer || type->field_count > WEFT_MAX_FIELDS + (type->kind == WEFT_KIND_RELATIONSHIP ? 1u : 0u))
            return 2;
    }
    return 1;
}

/* Whole words are copied at once where both ranges start at one. */
static uint32_t rows_in_whole_words(uint32_t to_row, uint32_t from_row, uint32_t count) {
    return (to_row | from_row) % 64 ? 0 : count / 64 * 64;
}

void wf_bits_export(unsigned char *to, uint32_t to_row, const uint64_t *from, uint32_t from_row, uint32_t count) {
    uint32_t whole = rows_in_whole_words(to_row, from_row, count);
    for (uint32_t i = 0; i < whole; i += 64)
        wf_packed_put(to + (to_row + i) / 8, sizeof *from, from[(from_row + i) / 64]);
    for (uint32_t i = whole; i < count; i++)
        to[(to_row + i) / 8] |= (unsigned char)(weft_bit_(from, from_row + i) << (to_row + i) % 8);
}

void wf_bits_import(uint64_t *to, uint32_t to_row, const unsigned char *from, uint32_t from_row, uint32_t count) {
    uint32_t whole = rows_in_whole_words(to_row, from_row, count);
    for (uint32_t i = 0; i < whole; i += 64)
        to[(to_row + i) / 64] = wf_packed_get(from + (from_row + i) / 8, sizeof *to);
    for (uint32_t i = whole; i < count; i++) weft_put_bit_(to, to_row + i, wf_saved_bit(from, from_row + i));
}

const char *wf_encoding_words(weft_encoding encoding) {
    if (encoding == WEFT_ENCODING_FIELDS) return "as fields";
    if (encoding == WEFT_ENCODING_OPAQUE) return "as opaque bytes";
    return encoding == WEFT_ENCODING_HOOKS ? "by hooks" : NULL;
}

weft_encoding wf_encoding_of(const wf_type *type) {
    bool has_payload = type->handle.size > (wf_is_relationship(type) ? sizeof(weft_entity) : 0);
    if (type->hooks.save) return WEFT_ENCODING_HOOKS;
    return type->info.opaque && has_payload ? WEFT_ENCODING_OPAQUE : WEFT_ENCODING_FIELDS;
}

bool wf_refuse_unhooked(wf_codec *codec, const wf_type *type) {
    return wf_codec_fail(codec, WEFT_ERROR_ARGUMENT, WEFT_NONE,
                         "%.100s has a drop hook, so its values own memory; give it save and load hooks, or make it "
                         "transient",
                         type->handle.name);
}
