/* The rules of a document. Whatever passes can be walked without further checks, in time linear in its size. */
#include "format/saved_ids.h"

typedef struct validator {
    wf_codec *codec;
    const weft_document *document;
    uint64_t *slots_seen, *texts_seen;
} validator;

#define refuse_invalid(v, entity, advice, format, ...)                                 \
    wf_codec_fail((v)->codec, WEFT_ERROR_FORMAT, entity, "%s" format "; %s",           \
                  (v)->codec->is_authored ? "" : "the save is invalid: ", __VA_ARGS__, \
                  (v)->codec->is_authored ? "correct it" : advice "use another copy")

static bool invalid(validator *v, const char *what) { return refuse_invalid(v, WEFT_NONE, "", "%s", what); }

static bool invalid_type(validator *v, const weft_document_type *type, const char *what) {
    return refuse_invalid(v, WEFT_NONE, "correct it or ", "type %.100s %s", type->name, what);
}

static bool invalid_id(validator *v, weft_entity e, const char *what) {
    return refuse_invalid(v, e, "correct it or ", "ID " WF_ID " %s", e, what);
}

static bool invalid_edge(validator *v, const weft_document_column *edges, uint32_t index, const char *what) {
    weft_entity source = edges->sources[index], target = wf_saved_target(v->document, edges, index);
    return refuse_invalid(v, source, "correct it or ", "the %.100s edge from entity " WF_ID " to " WF_ID " %s",
                          v->document->types[edges->type].name, source, target, what);
}

static bool name_follows(const char *previous, const char *name) {
    return name && *name && (!previous || strcmp(previous, name) < 0);
}

static bool validate_string(validator *v, const weft_document_type *type, const unsigned char *packed) {
    uint32_t number = (uint32_t)wf_packed_get(packed, WF_SAVE_TEXT_BYTES);
    if (!number) return true;
    if (number > v->document->text_count || weft_bit_(v->texts_seen, number - 1))
        return invalid_type(v, type, "has a value whose text is missing or shared");
    weft_put_bit_(v->texts_seen, number - 1, true);
    const weft_document_text *text = &v->document->texts[number - 1];
    if (type->encoding == WEFT_ENCODING_FIELDS && text->size && memchr(text->data, 0, text->size))
        return invalid_type(v, type, "has a string with a NUL in it");
    return true;
}

static bool validate_values(validator *v, const weft_document_type *type, const unsigned char *values, uint32_t count) {
    if (type->size && count && !values) return invalid_type(v, type, "lacks its values");
    for (uint32_t f = 0; f < type->field_count; f++) {
        const weft_field_info *field = &type->fields[f];
        if (field->scalar != WEFT_SCALAR_STRING) continue;
        for (size_t row = 0; row < count; row++)
            for (uint32_t at = 0; at < field->size; at += WF_SAVE_TEXT_BYTES)
                if (!validate_string(v, type, values + row * type->size + field->offset + at)) return false;
    }
    return true;
}

static bool has_distinct_names(validator *v, const weft_document_type *type) {
    const char **names = wf_codec_take(v->codec, type->field_count, sizeof *names);
    if (!names) return false;
    for (uint32_t f = 0; f < type->field_count; f++) names[f] = type->fields[f].name;
    return !wf_repeated_name(names, type->field_count) || invalid_type(v, type, "has two fields of one name");
}

static bool validate_fields(validator *v, const weft_document_type *type) {
    if (type->field_count > WEFT_MAX_STRUCT_FIELDS + (type->kind == WEFT_KIND_RELATIONSHIP ? 1u : 0u))
        return invalid_type(v, type, "has too many fields");
    if (type->field_count && !type->fields) return invalid_type(v, type, "lacks its fields");
    uint64_t size = 0;
    for (uint32_t f = 0; f < type->field_count; f++) {
        const weft_field_info *field = &type->fields[f];
        if (!name_follows(NULL, field->name)) return invalid_type(v, type, "has a field with no name");
        if (!field->size || field->size != (uint64_t)field->length * weft_scalar_packed_size(field->scalar) ||
            field->offset != size)
            return invalid_type(v, type, "has a field of no known type, size or place");
        size += field->size;
    }
    if (!has_distinct_names(v, type)) return false;
    return (size == type->size && size <= WEFT_MAX_SIZE) || invalid_type(v, type, "has a wrong or too large size");
}

static bool field_is(const weft_field_info *field, const char *name, weft_scalar scalar) {
    return strcmp(field->name, name) == 0 && field->scalar == scalar &&
           (field->length == 1 || scalar == WEFT_SCALAR_CHAR);
}

static bool validate_shape(validator *v, const weft_document_type *type) {
    uint32_t first = type->kind == WEFT_KIND_RELATIONSHIP;
    if (first && !(type->field_count && field_is(type->fields, "target", WEFT_SCALAR_ENTITY)))
        return invalid_type(v, type, "is a relationship that does not start with its target");
    if (type->encoding == WEFT_ENCODING_FIELDS) return true;
    weft_scalar scalar = type->encoding == WEFT_ENCODING_OPAQUE ? WEFT_SCALAR_CHAR : WEFT_SCALAR_STRING;
    return (type->field_count == first + 1 && field_is(&type->fields[first], WF_SAVE_PAYLOAD, scalar)) ||
           invalid_type(v, type, "has fields that do not suit its encoding");
}

static bool validate_type(validator *v, const weft_document_type *type) {
    if (!wf_kind_noun(type->kind) || !wf_encoding_words(type->encoding))
        return invalid_type(v, type, "has an unknown kind or encoding");
    if (type->enableable ? type->kind != WEFT_KIND_COMPONENT : type->starts_off)
        return invalid_type(v, type, "cannot be switched on and off");
    /* Nothing in the file would bound the number of elements that take no bytes. */
    if (type->buffer && (type->kind != WEFT_KIND_COMPONENT || type->encoding == WEFT_ENCODING_HOOKS || !type->size))
        return invalid_type(v, type, "is a buffer, but no component with fields");
    for (uint32_t i = 0; i < type->need_count; i++)
        if (!type->needs || !name_follows(i ? type->needs[i - 1] : NULL, type->needs[i]))
            return invalid_type(v, type, "has needs that are unnamed, repeated or out of order");
    if (!validate_fields(v, type) || !validate_shape(v, type) || !validate_values(v, type, type->defaults, 1))
        return false;
    return type->kind != WEFT_KIND_RELATIONSHIP || !wf_packed_get(type->defaults, sizeof(weft_entity)) ||
           invalid_type(v, type, "has a default target");
}

static bool validate_ids(validator *v, const weft_entity *ids, uint32_t count) {
    if (count && !ids) return invalid(v, "a list of IDs is missing");
    /* Neighbours mostly share a word of the set, which stays in a register until they do not. */
    uint64_t *seen = v->slots_seen, word = seen[0];
    uint32_t slots = v->document->slots, index = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = wf_slot(ids[i]);
        uint64_t bit = (uint64_t)1 << (slot % 64);
        if (ids[i] > WF_LAST_ID || slot - 1 >= slots - 1) return invalid_id(v, ids[i], "is out of range");
        if (slot / 64 != index) {
            seen[index] = word;
            index = slot / 64;
            word = seen[index];
        }
        if (word & bit) return invalid_id(v, ids[i], "repeats the slot of another ID");
        word |= bit;
    }
    seen[index] = word;
    return true;
}

static bool validate_lengths(validator *v, const weft_document_type *type, const weft_document_column *column) {
    if (type->buffer != (column->starts != NULL) || wf_saved_start(column, 0))
        return invalid_type(v, type, "has lengths and is no buffer, or the reverse");
    for (uint32_t row = 0; type->buffer && row < column->count; row++)
        if (column->starts[row + 1] < column->starts[row] || wf_saved_length(column, row) > WEFT_MAX_BUFFER_ELEMENTS)
            return invalid_type(v, type, "has a buffer whose length is over the limit");
    return true;
}

static bool validate_columns(validator *v, const weft_document_column *columns, uint32_t count, weft_kind kind) {
    if (count && !columns) return invalid(v, "a list of columns is missing");
    for (uint32_t i = 0; i < count; i++) {
        const weft_document_column *column = &columns[i];
        if (column->type >= v->document->type_count || (i && column->type <= columns[i - 1].type))
            return invalid(v, "columns are repeated, out of order or of no type");
        const weft_document_type *type = &v->document->types[column->type];
        if (type->kind != kind) return invalid_type(v, type, "is used as another kind of type than it is");
        /* Nothing in the file would bound the number of values that take no bytes. */
        if (!column->count || (kind == WEFT_KIND_RESOURCE && !type->size && column->count > 1))
            return invalid_type(v, type, "has a wrong number of values");
        if ((type->enableable && !column->enabled) || (kind == WEFT_KIND_RELATIONSHIP && !column->sources))
            return invalid_type(v, type, "lacks its enable bits or sources");
        if (!validate_lengths(v, type, column) ||
            !validate_values(v, type, column->values, wf_saved_start(column, column->count)))
            return false;
    }
    return true;
}

static bool validate_table(validator *v, const weft_document_table *table) {
    if (!table->count) return invalid(v, "a table is empty");
    if (!validate_ids(v, table->entities, table->count)) return false;
    if (table->column_count > WEFT_MAX_ENTITY_TYPES) return invalid_id(v, table->entities[0], "has too many types");
    for (uint32_t i = 0; i < table->column_count; i++)
        if (table->columns && table->columns[i].count != table->count)
            return invalid(v, "a column differs in length from its table");
    return validate_columns(v, table->columns, table->column_count, WEFT_KIND_COMPONENT);
}

/* `latest` holds one more than the index of each member's last edge, and is left zeroed for the next relationship. */
static bool validate_edges(validator *v, const wf_saved_ids *saved_ids, uint32_t *latest,
                           const weft_document_column *edges) {
    weft_entity previous = WEFT_NONE;
    for (uint32_t i = 0; i < edges->count; i++) {
        weft_entity target = wf_saved_target(v->document, edges, i);
        uint32_t source = wf_saved_ids_find(saved_ids, edges->sources[i]);
        if (source == WF_NOT_SAVED || (target && wf_saved_ids_find(saved_ids, target) == WF_NOT_SAVED))
            return invalid_edge(v, edges, i, "names an entity that is not there");
        if (wf_slot(target) < wf_slot(previous)) return invalid_edge(v, edges, i, "is out of order");
        if (latest[source]) {
            weft_entity earlier = wf_saved_target(v->document, edges, latest[source] - 1);
            if (earlier == target) return invalid_edge(v, edges, i, "is repeated");
            if (!earlier) return invalid_edge(v, edges, i, "stands beside one with no target");
        }
        latest[source] = i + 1;
        previous = target;
    }
    for (uint32_t i = 0; i < edges->count; i++) latest[wf_saved_ids_find(saved_ids, edges->sources[i])] = 0;
    return true;
}

static bool validate_relationships(validator *v) {
    const weft_document *document = v->document;
    if (!document->relationship_count) return true;
    wf_saved_ids saved_ids;
    if (!validate_columns(v, document->relationships, document->relationship_count, WEFT_KIND_RELATIONSHIP) ||
        !wf_saved_ids_build(v->codec, document, &saved_ids))
        return false;
    uint32_t *latest = wf_codec_alloc(v->codec, saved_ids.count, sizeof *latest);
    if (!latest) return false;
    for (uint32_t i = 0; i < document->relationship_count; i++)
        if (!validate_edges(v, &saved_ids, latest, &document->relationships[i])) return false;
    return true;
}

static bool inbox_follows(const weft_document_inbox *previous, const weft_document_inbox *inbox) {
    if (!name_follows(NULL, inbox->system)) return false;
    int order = previous ? strcmp(previous->system, inbox->system) : -1;
    return order ? order < 0 : previous->events.type < inbox->events.type;
}

static bool validate_inboxes(validator *v) {
    const weft_document *document = v->document;
    for (uint32_t i = 0; i < document->inbox_count; i++) {
        const weft_document_inbox *inbox = &document->inboxes[i];
        const weft_document_column *events = &inbox->events;
        if (events->type >= document->type_count || !inbox_follows(i ? inbox - 1 : NULL, inbox))
            return invalid(v, "inboxes are unnamed, repeated, out of order or of no type");
        const weft_document_type *type = &document->types[events->type];
        if (!events->count || events->count > WEFT_MAX_INBOX)
            return invalid_type(v, type, "has a wrong number of events");
        if (events->enabled || events->sources || events->starts)
            return invalid_type(v, type, "has events with enable bits, sources or lengths");
        if (!validate_values(v, type, events->values, events->count)) return false;
    }
    return true;
}

static bool validate_lists(validator *v) {
    const weft_document *d = v->document;
    if ((d->type_count && !d->types) || (d->table_count && !d->tables) || (d->text_count && !d->texts) ||
        (d->blob_count && !d->blobs) || (d->inbox_count && !d->inboxes))
        return invalid(v, "a list is missing");
    if (!d->slots || d->slots > WEFT_MAX_SLOTS || d->generation > WF_LAST_GENERATION)
        return invalid(v, "its number of slots or its generation is out of range");
    if (d->type_count > WEFT_MAX_TYPES) return invalid(v, "it has too many types");
    if (d->resource_count && !d->has_resources) return invalid(v, "it has resources and says that it has none");
    if (d->inbox_count && !d->has_resources) return invalid(v, "it has inboxes, which go only with resources");
    for (uint32_t i = 0; i < d->type_count; i++)
        if (!name_follows(i ? d->types[i - 1].name : NULL, d->types[i].name))
            return invalid(v, "types are unnamed, repeated or out of order");
    for (uint32_t i = 0; i < d->text_count; i++)
        if (d->texts[i].size && !d->texts[i].data) return invalid(v, "a text lacks its bytes");
    for (uint32_t i = 0; i < d->blob_count; i++)
        if (!name_follows(i ? d->blobs[i - 1].name : NULL, d->blobs[i].name) || (d->blobs[i].size && !d->blobs[i].data))
            return invalid(v, "blobs are unnamed, repeated, out of order or lack their bytes");
    return true;
}

bool wf_document_check(wf_codec *codec, const weft_document *document) {
    validator v = {.codec = codec, .document = document};
    if (!validate_lists(&v)) return false;
    v.slots_seen = wf_codec_alloc(codec, document->slots / 64 + 1, sizeof(uint64_t));
    v.texts_seen = wf_codec_alloc(codec, document->text_count / 64 + 1, sizeof(uint64_t));
    if (!v.slots_seen || !v.texts_seen) return false;
    for (uint32_t i = 0; i < document->type_count; i++)
        if (!validate_type(&v, &document->types[i])) return false;
    for (uint32_t i = 0; i < document->table_count; i++)
        if (!validate_table(&v, &document->tables[i])) return false;
    return validate_ids(&v, document->free_ids, document->free_count) && validate_relationships(&v) &&
           validate_columns(&v, document->resources, document->resource_count, WEFT_KIND_RESOURCE) &&
           validate_inboxes(&v);
}
