/* Reading a save's bytes into a document. A count is believed only if the bytes that it implies are there. */
#include "format/format.h"
#include "stage/moment.h"

/* The fewest bytes that each kind of record can take. */
enum {
    LEAST_TEXT = 5,
    LEAST_FIELD = LEAST_TEXT + 5,
    LEAST_TYPE = LEAST_TEXT + 11,
    LEAST_TABLE = 16,
    LEAST_COLUMN = 4,
    LEAST_INBOX = LEAST_TEXT + 9,
    LEAST_BLOB = 2 * LEAST_TEXT
};

/* After an error every read gives zero or NULL, so that callers need check only where they use a pointer. */
typedef struct decoder {
    wf_codec *codec;
    weft_document *document;
    const unsigned char *start, *at, *end;
    uint32_t version;
    bool has_inboxes;
} decoder;

static bool malformed(decoder *d, const char *what) {
    return wf_codec_refuse(d->codec, "the save is malformed before byte %" PRIu64 ": %s; use another copy",
                           (uint64_t)(d->at - d->start), what);
}

static bool bytes_remain(decoder *d, uint64_t size) {
    if (size > (uint64_t)(d->end - d->at)) malformed(d, "a count runs past the end of the file");
    return d->codec->result == WEFT_OK;
}

static const unsigned char *decode_bytes(decoder *d, uint64_t size) {
    if (!bytes_remain(d, size)) return NULL;
    d->at += size;
    return d->at - size;
}

static uint32_t decode_number(decoder *d, size_t size) {
    const unsigned char *bytes = decode_bytes(d, size);
    return bytes ? (uint32_t)wf_packed_get(bytes, size) : 0;
}

/* Reads the length of a list and makes room for its items. After an error the list is empty. */
static void *decode_list(decoder *d, uint32_t *count, uint32_t limit, size_t least_bytes, size_t item_size) {
    *count = decode_number(d, sizeof *count);
    if (bytes_remain(d, (uint64_t)*count * least_bytes) && *count > limit) malformed(d, "a count is over its limit");
    void *items = wf_codec_alloc(d->codec, *count, item_size);
    if (!items) *count = 0;
    return items;
}

static weft_document_text decode_text(decoder *d) {
    uint32_t size = decode_number(d, sizeof size);
    const unsigned char *bytes = decode_bytes(d, (uint64_t)size + 1);
    if (bytes && bytes[size] != 0) malformed(d, "a text has no terminator");
    return (weft_document_text){bytes, size};
}

static const char *decode_name(decoder *d) {
    weft_document_text text = decode_text(d);
    if (text.data && memchr(text.data, 0, text.size)) malformed(d, "a name holds a NUL");
    return text.data;
}

static const weft_entity *decode_ids(decoder *d, uint32_t count) {
    size_t padding = wf_id_padding((uint64_t)(d->at - d->start));
    const unsigned char *bytes = decode_bytes(d, padding + (uint64_t)count * sizeof(weft_entity));
    if (!bytes) return NULL;
    if (wf_packed_get(bytes, padding)) malformed(d, "padding is not zero");
    bytes += padding;
    if (wf_is_little_endian() && (uintptr_t)bytes % sizeof(weft_entity) == 0) return (const void *)bytes;
    weft_entity *ids = wf_codec_take(d->codec, count, sizeof *ids);
    if (ids) wf_copy_little_endian(ids, bytes, sizeof *ids, count);
    return ids;
}

static void decode_fields(decoder *d, weft_document_type *type) {
    weft_field_info *fields =
        decode_list(d, &type->field_count, WEFT_MAX_STRUCT_FIELDS + 1, LEAST_FIELD, sizeof *fields);
    type->fields = fields;
    for (uint32_t i = 0; i < type->field_count; i++) {
        fields[i].name = decode_name(d);
        fields[i].scalar = (weft_scalar)decode_number(d, 1);
        fields[i].length = decode_number(d, sizeof(uint32_t));
        uint64_t size = (uint64_t)fields[i].length * weft_scalar_packed_size(fields[i].scalar);
        if (type->size + size > WEFT_MAX_SIZE) malformed(d, "a type is too large");
        fields[i].offset = type->size;
        fields[i].size = (uint32_t)size;
        type->size += fields[i].size;
    }
}

static void decode_type(decoder *d, weft_document_type *type) {
    type->name = decode_name(d);
    type->kind = (weft_kind)decode_number(d, 1);
    type->encoding = (weft_encoding)decode_number(d, 1);
    uint32_t flags = decode_number(d, 1);
    if (flags & ~(uint32_t)(WF_SAVE_ENABLEABLE | WF_SAVE_STARTS_OFF | WF_SAVE_BUFFER))
        malformed(d, "a type has unknown flags");
    type->enableable = flags & WF_SAVE_ENABLEABLE;
    type->starts_off = flags & WF_SAVE_STARTS_OFF;
    type->buffer = flags & WF_SAVE_BUFFER;
    decode_fields(d, type);
    type->defaults = decode_bytes(d, type->size);
    const char **needs = decode_list(d, &type->need_count, WEFT_MAX_TYPES, LEAST_TEXT, sizeof *needs);
    type->needs = needs;
    for (uint32_t i = 0; i < type->need_count; i++) needs[i] = decode_name(d);
}

static uint32_t length_at(const unsigned char *lengths, size_t row) {
    return (uint32_t)wf_packed_get(lengths + row * sizeof(uint32_t), sizeof(uint32_t));
}

/* Gives the elements of all the rows. */
static uint32_t decode_lengths(decoder *d, const weft_document_type *type, weft_document_column *column) {
    const unsigned char *lengths = decode_bytes(d, (uint64_t)column->count * sizeof(uint32_t));
    if (!lengths) return 0;
    uint64_t total = 0;
    for (uint32_t row = 0; row < column->count; row++) total += length_at(lengths, row);
    if (total > UINT32_MAX) malformed(d, "a count is over its limit");
    uint32_t *starts =
        bytes_remain(d, total * type->size) ? wf_codec_take(d->codec, (size_t)column->count + 1, sizeof *starts) : NULL;
    if (!starts) return 0;
    starts[0] = 0;
    for (uint32_t row = 0; row < column->count; row++) starts[row + 1] = starts[row] + length_at(lengths, row);
    column->starts = starts;
    return (uint32_t)total;
}

static const weft_document_type *decode_column_type(decoder *d, weft_document_column *column) {
    column->type = decode_number(d, sizeof column->type);
    if (column->type < d->document->type_count) return &d->document->types[column->type];
    malformed(d, "a column names no type");
    return NULL;
}

/* A table's columns take their count from it. The others, given no table, carry their own. */
static void decode_column(decoder *d, const weft_document_table *table, weft_document_column *column) {
    const weft_document_type *type = decode_column_type(d, column);
    if (!type) return;
    column->count = table ? table->count : decode_number(d, sizeof column->count);
    if (type->kind == WEFT_KIND_RELATIONSHIP) column->sources = decode_ids(d, column->count);
    uint32_t values = type->buffer ? decode_lengths(d, type, column) : column->count;
    column->values = decode_bytes(d, (uint64_t)values * type->size);
    if (type->enableable) column->enabled = decode_bytes(d, wf_bit_bytes(column->count));
}

static const weft_document_column *decode_columns(decoder *d, const weft_document_table *table, uint32_t *count) {
    uint32_t limit = table ? WEFT_MAX_ENTITY_TYPES : WEFT_MAX_TYPES;
    weft_document_column *columns = decode_list(d, count, limit, LEAST_COLUMN, sizeof *columns);
    for (uint32_t i = 0; i < *count; i++) decode_column(d, table, &columns[i]);
    return columns;
}

static void decode_inbox(decoder *d, weft_document_inbox *inbox) {
    inbox->system = decode_name(d);
    const weft_document_type *type = decode_column_type(d, &inbox->events);
    if (!type) return;
    uint32_t count = inbox->events.count = decode_number(d, sizeof count);
    const unsigned char *values = decode_bytes(d, (uint64_t)count * WF_MAX(type->size, 1));
    inbox->events.values = values;
    if (values && !type->size && wf_used_chars(values, count).size) malformed(d, "padding is not zero");
}

static void decode_inboxes(decoder *d, weft_document *document) {
    weft_document_inbox *inboxes = decode_list(d, &document->inbox_count, UINT32_MAX, LEAST_INBOX, sizeof *inboxes);
    document->inboxes = inboxes;
    if (!document->inbox_count) malformed(d, "it has no inboxes and says that it has");
    for (uint32_t i = 0; i < document->inbox_count; i++) decode_inbox(d, &inboxes[i]);
}

static void decode_body(decoder *d, weft_document *document) {
    document->slots = decode_number(d, sizeof document->slots);
    document->generation = decode_number(d, sizeof document->generation);
    document->free_count = decode_number(d, sizeof document->free_count);
    document->free_ids = decode_ids(d, document->free_count);

    weft_document_type *types = decode_list(d, &document->type_count, WEFT_MAX_TYPES, LEAST_TYPE, sizeof *types);
    document->types = types;
    for (uint32_t i = 0; i < document->type_count; i++) decode_type(d, &types[i]);
    if (weft_document_version(document) > d->version) malformed(d, "a type has what its format version cannot hold");

    weft_document_table *tables = decode_list(d, &document->table_count, WEFT_MAX_SLOTS, LEAST_TABLE, sizeof *tables);
    document->tables = tables;
    for (uint32_t i = 0; i < document->table_count; i++) {
        tables[i].count = decode_number(d, sizeof tables[i].count);
        tables[i].entities = decode_ids(d, tables[i].count);
        tables[i].columns = decode_columns(d, &tables[i], &tables[i].column_count);
    }
    document->relationships = decode_columns(d, NULL, &document->relationship_count);
    document->resources = decode_columns(d, NULL, &document->resource_count);
    if (d->has_inboxes) decode_inboxes(d, document);

    weft_document_text *texts = decode_list(d, &document->text_count, UINT32_MAX, LEAST_TEXT, sizeof *texts);
    document->texts = texts;
    for (uint32_t i = 0; i < document->text_count; i++) texts[i] = decode_text(d);

    weft_blob *blobs = decode_list(d, &document->blob_count, UINT32_MAX, LEAST_BLOB, sizeof *blobs);
    document->blobs = blobs;
    for (uint32_t i = 0; i < document->blob_count; i++) {
        const char *name = decode_name(d);
        weft_document_text content = decode_text(d);
        blobs[i] = (weft_blob){name, content.data, content.size};
    }
    if (d->at != d->end) malformed(d, "bytes follow the last blob");
}

/* What the first bytes show to be wrong with a save, or NULL. */
static const char *flaw_at_start(const unsigned char *bytes, size_t size) {
    if (!size) return "the save is empty; use another copy";
    if (memcmp(bytes, WF_SAVE_MAGIC, WF_MIN(size, WF_SAVE_MAGIC_BYTES)) == 0)
        return size < WF_SAVE_HEADER_BYTES + WF_SAVE_CHECKSUM_BYTES ? "the save is truncated; use another copy" : NULL;
    if (size > strlen("\x89WEFT") && memcmp(bytes, WF_SAVE_MAGIC, strlen("\x89WEFT")) == 0)
        return "the save is damaged at its start, as by a transfer in text mode; copy it as a binary file";
    if (size > strlen("\x89WREC") && memcmp(bytes, "\x89WREC", strlen("\x89WREC")) == 0)
        return "this is a recording, and not a Weft save; open it with weft_recording_open";
    if (bytes[0] == '{') return "this is not a binary Weft save; if it is JSON, read it as JSON";
    return "this is not a Weft save; check the file's name";
}

/* The header and the checksum keep their places in every version, so damage is not mistaken for a newer format. */
static bool decode_envelope(decoder *d, size_t size) {
    d->at += WF_SAVE_MAGIC_BYTES;
    uint32_t version = decode_number(d, sizeof version), flags = decode_number(d, sizeof flags);
    unsigned long long stated = wf_packed_get(d->at, sizeof(uint64_t)), actual = size;
    d->at += sizeof(uint64_t);
    if (stated != actual)
        return wf_codec_refuse(d->codec, "the save is %s: it has %llu bytes and should have %llu; use another copy",
                               actual < stated ? "truncated" : "damaged", actual, stated);
    if (wf_hash_bytes(d->start, size - WF_SAVE_CHECKSUM_BYTES) != wf_packed_get(d->end, WF_SAVE_CHECKSUM_BYTES))
        return wf_codec_refuse(d->codec, "the save is damaged: its checksum does not match; use another copy");
    if (version > WEFT_SAVE_VERSION)
        return wf_codec_refuse(
            d->codec, "the save has format version %lu, newer than the %d that this library reads; update Weft",
            (unsigned long)version, WEFT_SAVE_VERSION);
    d->version = version;
    d->document->has_resources = flags & WF_SAVE_HAS_RESOURCES;
    d->has_inboxes = flags & WF_SAVE_HAS_INBOXES;
    uint32_t known = WF_SAVE_HAS_RESOURCES | (version > 1 ? WF_SAVE_HAS_INBOXES : 0u);
    return (version && !(flags & ~known)) || malformed(d, "its version or flags are unknown");
}

bool wf_document_decode(wf_codec *codec, const void *data, size_t size, weft_document *document) {
    *document = (weft_document){0};
    if (size && !data)
        return wf_codec_fail(codec, WEFT_ERROR_ARGUMENT, WEFT_NONE, "the data is NULL; pass the bytes of a save");
    const char *flaw = flaw_at_start(data, size);
    if (flaw) return wf_codec_refuse(codec, "%s", flaw);
    const unsigned char *bytes = data;
    decoder d = {codec, document, bytes, bytes, bytes + (size - WF_SAVE_CHECKSUM_BYTES), 0, false};
    if (decode_envelope(&d, size)) decode_body(&d, document);
    return codec->result == WEFT_OK && wf_document_check(codec, document);
}

const weft_document *weft_document_decode(weft_world *w, const void *data, size_t size) {
    if (!w) return NULL;
    wf_codec codec = {.world = w, .heap = w->env.heap, .call = __func__};
    weft_document document;
    wf_owned_document *owned = NULL;
    if (wf_document_decode(&codec, data, size, &document)) owned = wf_codec_take(&codec, 1, sizeof *owned);
    if (!owned) {
        wf_codec_end(&codec);
        return NULL;
    }
    *owned = (wf_owned_document){document, codec};
    return &owned->document;
}

void weft_document_destroy(const weft_document *document) {
    if (!document) return;
    /* A copy, because the codec lives in the memory that it frees. */
    wf_codec codec = ((const wf_owned_document *)document)->codec;
    wf_codec_end(&codec);
}
