/* Writing a document as a save's bytes: one pass to measure, then one to copy. */
#include "base/checksum.h"
#include "format/format.h"
#include "stage/moment.h"

typedef struct encoder {
    const weft_document *document;
    unsigned char *out; /* NULL while measuring */
    uint64_t size;
    bool text_too_long;
    wf_checksum checksum;
} encoder;

static void encode_bytes(encoder *e, const void *data, uint64_t size) {
    if (e->out && size >= WF_CHECKSUM_LEAST_PIECE)
        wf_checksum_copy(&e->checksum, (size_t)e->size, data, (size_t)size);
    else if (e->out && size)
        memcpy(e->out + e->size, data, (size_t)size);
    e->size += size;
}

static void encode_number(encoder *e, uint64_t value, size_t size) {
    if (e->out) wf_packed_put(e->out + e->size, size, value);
    e->size += size;
}

static void encode_u32(encoder *e, uint32_t value) { encode_number(e, value, sizeof value); }

static void encode_text(encoder *e, const void *data, size_t size) {
    e->text_too_long |= size >= UINT32_MAX;
    encode_u32(e, (uint32_t)size);
    encode_bytes(e, data, size);
    encode_number(e, 0, 1);
}

static void encode_name(encoder *e, const char *name) { encode_text(e, name, strlen(name)); }

static void encode_ids(encoder *e, const weft_entity *ids, uint32_t count) {
    encode_number(e, 0, wf_id_padding(e->size));
    if (wf_is_little_endian())
        encode_bytes(e, ids, (uint64_t)count * sizeof *ids);
    else
        for (uint32_t i = 0; i < count; i++) encode_number(e, ids[i], sizeof *ids);
}

/* The bits past the last row are written as zero, so that equal content gives equal bytes. */
static void encode_bits(encoder *e, const unsigned char *bits, uint32_t count) {
    encode_bytes(e, bits, count / 8);
    if (count % 8) encode_number(e, bits[count / 8] & ((1u << (count % 8)) - 1), 1);
}

static void encode_type(encoder *e, const weft_document_type *type) {
    encode_name(e, type->name);
    encode_number(e, type->kind, 1);
    encode_number(e, type->encoding, 1);
    uint32_t flags = (type->enableable ? WF_SAVE_ENABLEABLE : 0u) | (type->starts_off ? WF_SAVE_STARTS_OFF : 0u);
    encode_number(e, flags | (type->buffer ? WF_SAVE_BUFFER : 0u), 1);
    encode_u32(e, type->field_count);
    for (uint32_t i = 0; i < type->field_count; i++) {
        encode_name(e, type->fields[i].name);
        encode_number(e, type->fields[i].scalar, 1);
        encode_u32(e, type->fields[i].length);
    }
    encode_bytes(e, type->defaults, type->size);
    encode_u32(e, type->need_count);
    for (uint32_t i = 0; i < type->need_count; i++) encode_name(e, type->needs[i]);
}

static void encode_columns(encoder *e, const weft_document_column *columns, uint32_t count) {
    encode_u32(e, count);
    for (uint32_t i = 0; i < count; i++) {
        const weft_document_column *column = &columns[i];
        const weft_document_type *type = &e->document->types[column->type];
        encode_u32(e, column->type);
        if (type->kind != WEFT_KIND_COMPONENT) encode_u32(e, column->count);
        if (type->kind == WEFT_KIND_RELATIONSHIP) encode_ids(e, column->sources, column->count);
        for (uint32_t row = 0; type->buffer && row < column->count; row++) encode_u32(e, wf_saved_length(column, row));
        encode_bytes(e, column->values, (uint64_t)wf_saved_start(column, column->count) * type->size);
        if (type->enableable) encode_bits(e, column->enabled, column->count);
    }
}

/* An event that has no bytes is written as a zero, so that the size of a file bounds the memory of its load. */
static void encode_inboxes(encoder *e, const weft_document_inbox *inboxes, uint32_t count) {
    encode_u32(e, count);
    for (uint32_t i = 0; i < count; i++) {
        const weft_document_column *events = &inboxes[i].events;
        uint32_t size = e->document->types[events->type].size;
        encode_name(e, inboxes[i].system);
        encode_u32(e, events->type);
        encode_u32(e, events->count);
        encode_bytes(e, events->values, (uint64_t)events->count * size);
        for (uint32_t event = 0; !size && event < events->count; event++) encode_number(e, 0, 1);
    }
}

static void encode_all_but_checksum(encoder *e, uint64_t total) {
    const weft_document *document = e->document;
    encode_bytes(e, WF_SAVE_MAGIC, WF_SAVE_MAGIC_BYTES);
    encode_u32(e, weft_document_version(document));
    uint32_t flags = document->has_resources ? WF_SAVE_HAS_RESOURCES : 0u;
    encode_u32(e, flags | (document->inbox_count ? WF_SAVE_HAS_INBOXES : 0u));
    encode_number(e, total, sizeof total);

    encode_u32(e, document->slots);
    encode_u32(e, document->generation);
    encode_u32(e, document->free_count);
    encode_ids(e, document->free_ids, document->free_count);
    encode_u32(e, document->type_count);
    for (uint32_t i = 0; i < document->type_count; i++) encode_type(e, &document->types[i]);
    encode_u32(e, document->table_count);
    for (uint32_t i = 0; i < document->table_count; i++) {
        const weft_document_table *table = &document->tables[i];
        encode_u32(e, table->count);
        encode_ids(e, table->entities, table->count);
        encode_columns(e, table->columns, table->column_count);
    }
    encode_columns(e, document->relationships, document->relationship_count);
    encode_columns(e, document->resources, document->resource_count);
    if (document->inbox_count) encode_inboxes(e, document->inboxes, document->inbox_count);
    encode_u32(e, document->text_count);
    for (uint32_t i = 0; i < document->text_count; i++)
        encode_text(e, document->texts[i].data, document->texts[i].size);
    encode_u32(e, document->blob_count);
    for (uint32_t i = 0; i < document->blob_count; i++) {
        encode_name(e, document->blobs[i].name);
        encode_text(e, document->blobs[i].data, document->blobs[i].size);
    }
}

size_t wf_document_measure(wf_codec *codec, const weft_document *document) {
    encoder e = {.document = document};
    encode_all_but_checksum(&e, 0);
    uint64_t total = e.size + WF_SAVE_CHECKSUM_BYTES;
    if (e.text_too_long)
        wf_codec_fail(codec, WEFT_ERROR_LIMIT, WEFT_NONE, "a blob or value has 4 GiB or more; split it");
    if (total > SIZE_MAX / 2) wf_codec_out_of_memory(codec);
    return codec->result ? 0 : (size_t)total;
}

void wf_document_write(const weft_document *document, void *out, size_t size) {
    encoder e = {.document = document, .out = out, .checksum = {out, .size = size - WF_SAVE_CHECKSUM_BYTES}};
    encode_all_but_checksum(&e, size);
    encode_number(&e, wf_checksum_end(&e.checksum), WF_SAVE_CHECKSUM_BYTES);
}

bool wf_document_encode(wf_codec *codec, const weft_document *document, weft_bytes *save) {
    size_t size = wf_document_measure(codec, document);
    if (!size) return false;
    void *out = weft_world_resize(codec->world, NULL, 0, size, 1);
    if (!out) return wf_codec_out_of_memory(codec);
    wf_document_write(document, out, size);
    *save = (weft_bytes){out, size};
    return true;
}

weft_result weft_document_encode(weft_world *w, const weft_document *document, weft_bytes *save) {
    if (save) *save = (weft_bytes){0};
    if (!w) return WEFT_ERROR_ARGUMENT;
    wf_codec codec = {.world = w, .heap = w->env.heap, .call = __func__};
    if (!document || !save)
        wf_codec_fail(&codec, WEFT_ERROR_ARGUMENT, WEFT_NONE, "`document` or `save` is NULL; pass both");
    else if (wf_document_check(&codec, document))
        wf_document_encode(&codec, document, save);
    return wf_codec_end(&codec);
}
