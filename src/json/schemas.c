/* Reading schemas: those that the text gives, and the world's for the types that it only uses. */
#include "reader.h"

#include <stdlib.h>

static const weft_field_info target_field = {.name = "target", .scalar = WEFT_SCALAR_ENTITY, .length = 1};

/* Most names differ in their first byte, and this runs several times for every value. */
static int order_by_type_name(const void *left, const void *right) {
    const char *a = ((const wf_json_type *)left)->name, *b = ((const wf_json_type *)right)->name;
    return *a != *b ? (unsigned char)*a - (unsigned char)*b : strcmp(a, b);
}

static int order_by_text(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

uint32_t wf_find_type(const wf_reader *r, const char *name) {
    const wf_json_type *found = bsearch(&(wf_json_type){.name = name}, r->mentions, r->document.type_count,
                                        sizeof *r->mentions, order_by_type_name);
    return found ? (uint32_t)(found - r->mentions) : WF_JSON_NO_TYPE;
}

/* As much as the world's own type takes is the program's choice, not the text's, and so is not counted. */
unsigned char *wf_alloc_values(wf_reader *r, uint32_t type, size_t count) {
    const wf_json_type *mention = &r->mentions[type];
    uint32_t size = r->types[type].size, registered = mention->registered ? mention->registered->type->size : 0;
    uint64_t added = mention->schema && size > registered ? (uint64_t)(size - registered) * count : 0;
    r->call->at.type = mention->name;
    r->call->at.field = NULL;
    if (!wf_json_expand(r->call, added, "shorten the type's arrays, or register it in the world")) return NULL;
    return wf_json_alloc(r->call, count, size);
}

static uint32_t packed_width(weft_scalar scalar) {
    switch (scalar) {
    case WEFT_SCALAR_INT16:
    case WEFT_SCALAR_UINT16: return sizeof(uint16_t);
    case WEFT_SCALAR_INT32:
    case WEFT_SCALAR_UINT32:
    case WEFT_SCALAR_FLOAT:
    case WEFT_SCALAR_STRING: return sizeof(uint32_t);
    case WEFT_SCALAR_INT64:
    case WEFT_SCALAR_UINT64:
    case WEFT_SCALAR_DOUBLE:
    case WEFT_SCALAR_ENTITY: return sizeof(uint64_t);
    default: return 1;
    }
}

/* Makes room for `count` declared fields, after a relationship's target. */
static weft_field_info *begin_fields(wf_reader *r, weft_document_type *type, size_t count) {
    weft_field_info *fields = wf_json_alloc(r->call, count + 1, sizeof *fields);
    type->fields = fields;
    if (fields && type->kind == WEFT_KIND_RELATIONSHIP) {
        fields[type->field_count++] = target_field;
        type->size = fields->size = sizeof(weft_entity);
    }
    return fields;
}

static bool add_field(wf_reader *r, weft_document_type *type, weft_field_info *fields, weft_field_info field) {
    uint64_t size = (uint64_t)field.length * packed_width(field.scalar);
    if (type->size + size > WEFT_MAX_SIZE) return wf_json_refuse(r->call, "the type is too large; shorten its arrays");
    for (uint32_t i = 0; i < type->field_count; i++)
        if (strcmp(fields[i].name, field.name) == 0)
            return wf_json_refuse(r->call, "the type has this field already; remove or rename it");
    field.offset = type->size;
    field.size = (uint32_t)size;
    type->size += field.size;
    fields[type->field_count++] = field;
    return true;
}

/* ---- Described by the text ---- */

static bool read_word(wf_reader *r, const wf_node *schema, const char *key, const char *const words[3],
                      unsigned *index) {
    const wf_node *value = wf_node_get(schema, key);
    const char *word = wf_node_string(value);
    for (*index = 0; value && *index < 3; ++*index)
        if (word && strcmp(word, words[*index]) == 0) return true;
    return !value || wf_json_refuse(r->call, "\"%s\" is unknown; make it \"%s\", \"%s\" or \"%s\"", key, words[0],
                                    words[1], words[2]);
}

static bool read_flag(wf_reader *r, const wf_node *schema, const char *key, bool *flag) {
    *flag = wf_node_is_true(wf_node_get(schema, key));
    return wf_node_expect(r->call, wf_node_get(schema, key), WF_NODE_BOOLEAN, key);
}

static bool read_needs(wf_reader *r, weft_document_type *type, const wf_node *given) {
    if (!wf_node_expect(r->call, given, WF_NODE_LIST, "\"needs\"")) return false;
    const char **needs = wf_json_alloc(r->call, wf_node_count(given), sizeof *needs);
    if (!needs) return false;
    type->needs = needs;
    WF_EACH_CHILD(need, given) {
        if (!wf_node_expect(r->call, need, WF_NODE_STRING, "a need")) return false;
        needs[type->need_count++] = wf_node_string(need);
    }
    return wf_json_sort(r->call, needs, type->need_count, sizeof *needs, order_by_text);
}

static bool read_field_schema(wf_reader *r, weft_document_type *type, weft_field_info *fields, const wf_node *given) {
    weft_field_info field = {.name = wf_node_string(wf_node_get(given, "name"))};
    const char *spelling = wf_node_string(wf_node_get(given, "type"));
    r->call->at.field = field.name;
    if (!field.name || !spelling)
        return wf_json_refuse(r->call, "a field lacks its name or type; write {\"name\": \"x\", \"type\": \"float\"}");
    if (!weft_field_parse(spelling, &field.scalar, &field.length) || field.scalar == WEFT_SCALAR_POINTER)
        return wf_json_refuse(
            r->call, "a save has no field type \"%.100s\"; write one such as \"int32_t\" or \"float[4]\"", spelling);
    return wf_node_expect_keys(r->call, given, "name, type, default") && add_field(r, type, fields, field);
}

static bool read_field_schemas(wf_reader *r, weft_document_type *type, const wf_node *given) {
    if (!wf_node_expect(r->call, given, WF_NODE_LIST, "\"fields\"")) return false;
    size_t count = wf_node_count(given);
    if (count > WEFT_MAX_FIELDS)
        return wf_json_refuse(r->call, "the type has too many fields; list at most %d", WEFT_MAX_FIELDS);
    weft_field_info *fields = begin_fields(r, type, count);
    if (!fields) return false;
    const weft_field_info *declared = fields + type->field_count;
    WF_EACH_CHILD(field, given) {
        if (!read_field_schema(r, type, fields, field)) return false;
    }
    unsigned char *defaults = wf_alloc_values(r, (uint32_t)(type - r->types), 1);
    if (!defaults) return false;
    type->defaults = defaults;
    WF_EACH_CHILD(field, given) {
        const wf_node *value = wf_node_get(field, "default");
        if (value && !wf_read_field(r, type, declared, value, defaults)) return false;
        declared++;
    }
    return true;
}

static bool read_schema(wf_reader *r, weft_document_type *type, const wf_node *schema) {
    unsigned kind, encoding;
    if (!wf_node_expect(r->call, schema, WF_NODE_OBJECT, "the schema") ||
        !wf_node_expect_keys(r->call, schema, "kind, encoding, enableable, starts_off, needs, fields") ||
        !read_word(r, schema, "kind", wf_json_kinds, &kind) ||
        !read_word(r, schema, "encoding", wf_json_encodings, &encoding))
        return false;
    type->kind = (weft_kind)kind;
    type->encoding = (weft_encoding)encoding;
    return read_flag(r, schema, "enableable", &type->enableable) &&
           read_flag(r, schema, "starts_off", &type->starts_off) && read_needs(r, type, wf_node_get(schema, "needs")) &&
           read_field_schemas(r, type, wf_node_get(schema, "fields"));
}

/* ---- Described by the world ---- */

static const weft_type_info *find_in_world(const weft_world *w, const char *name) {
    const weft_type *handle = weft_type_find(w, name);
    if (handle) return weft_type_describe(w, handle);
    for (uint32_t i = 0; (handle = weft_type_at(w, i)) != NULL; i++) {
        const weft_type_info *info = weft_type_describe(w, handle);
        if (wf_json_is_listed(name, info->formerly)) return info;
    }
    return NULL;
}

static bool pack_default(wf_reader *r, const weft_field_info *field, const unsigned char *native,
                         unsigned char *packed) {
    const uint16_t one = 1;
    bool little_endian = *(const unsigned char *)&one == 1;
    uint32_t width = field->size / field->length;
    for (size_t i = 0; i < field->length; i++, packed += width) {
        if (field->scalar == WEFT_SCALAR_STRING) {
            const char *text;
            memcpy(&text, native + i * sizeof text, sizeof text);
            if (text && !wf_pack_text(r, (weft_document_text){text, strlen(text)}, packed)) return false;
        } else {
            for (uint32_t b = 0; b < width; b++) packed[b] = native[i * width + (little_endian ? b : width - 1 - b)];
        }
    }
    return true;
}

/* The fields that a save of this type would have, at their native offsets. */
static uint32_t saved_fields(const weft_type_info *info, weft_encoding encoding, weft_field_info *fields) {
    uint32_t first = info->kind == WEFT_KIND_RELATIONSHIP, start = first * (uint32_t)sizeof(weft_entity), count = 0;
    if (encoding == WEFT_ENCODING_HOOKS)
        fields[count++] = (weft_field_info){.name = "bytes", .scalar = WEFT_SCALAR_STRING, .length = 1};
    else if (encoding == WEFT_ENCODING_OPAQUE)
        fields[count++] = (weft_field_info){"bytes", NULL, WEFT_SCALAR_CHAR, info->type->size - start, start, 0};
    else
        for (uint32_t i = first; i < info->field_count; i++)
            if (info->fields[i].scalar != WEFT_SCALAR_POINTER) fields[count++] = info->fields[i];
    return count;
}

static bool borrow_schema(wf_reader *r, weft_document_type *type, const weft_type_info *info) {
    bool has_payload = info->type->size > (info->kind == WEFT_KIND_RELATIONSHIP ? sizeof(weft_entity) : 0);
    type->kind = info->kind;
    type->enableable = info->enableable;
    type->starts_off = info->starts_off;
    if (info->opaque && has_payload) type->encoding = WEFT_ENCODING_OPAQUE;
    if (info->has_save_hooks) type->encoding = WEFT_ENCODING_HOOKS;
    weft_field_info native[WEFT_MAX_FIELDS];
    uint32_t count = saved_fields(info, type->encoding, native);
    weft_field_info *fields = begin_fields(r, type, count);
    const weft_field_info *declared = fields ? fields + type->field_count : NULL;
    for (uint32_t i = 0; fields && i < count; i++)
        if (!add_field(r, type, fields, native[i])) return false;
    unsigned char *defaults = wf_json_alloc(r->call, type->size, 1);
    if (!fields || !defaults) return false;
    type->defaults = defaults;
    for (uint32_t i = 0; type->encoding != WEFT_ENCODING_HOOKS && info->defaults && i < count; i++)
        if (!pack_default(r, &declared[i], (const unsigned char *)info->defaults + native[i].offset,
                          defaults + declared[i].offset))
            return false;
    return true;
}

/* ---- Which types there are ---- */

/* Finds a type among those that the text has mentioned, which stay in order of name, or adds it. */
static wf_json_type *mention_type(wf_reader *r, const char *name, bool may_be_unknown) {
    uint32_t at = wf_find_type(r, name);
    if (at != WF_JSON_NO_TYPE) return &r->mentions[at];
    wf_json_type added = {.name = name, .registered = find_in_world(r->call->world, name)};
    r->call->at.type = name;
    if (r->document.type_count == WEFT_MAX_TYPES)
        wf_json_fail(r->call, WEFT_ERROR_LIMIT, "no world holds so many types; use at most %d", WEFT_MAX_TYPES);
    if (!may_be_unknown && !added.registered)
        wf_json_fail(r->call, WEFT_ERROR_MISSING,
                     "the type is unknown; check its spelling, register it, or describe it under \"types\"");
    r->mentions = wf_json_reserve(r->call, r->mentions, r->document.type_count + 1, sizeof added);
    if (!r->mentions) return NULL;
    at = r->document.type_count++;
    for (; at && strcmp(r->mentions[at - 1].name, name) > 0; at--) r->mentions[at] = r->mentions[at - 1];
    r->mentions[at] = added;
    return &r->mentions[at];
}

static bool gather_types(wf_reader *r, const wf_node *described, const wf_node *resources, bool keep_unknown) {
    wf_json_enter(r->call, "types");
    WF_EACH_CHILD(schema, described) {
        wf_json_type *type = mention_type(r, wf_node_key(schema), true);
        if (!type) return false;
        type->schema = schema;
    }
    wf_json_enter(r->call, "resources");
    WF_EACH_CHILD(resource, resources) {
        wf_json_type *type = mention_type(r, wf_node_key(resource), keep_unknown);
        if (!type) return false;
        type->resource = resource;
    }
    for (uint32_t i = 0; i < r->entity_count; i++) {
        wf_enter_entity(r, &r->entities[i]);
        WF_EACH_CHILD(value, r->entities[i].components) {
            if (!mention_type(r, wf_node_key(value), keep_unknown)) return false;
        }
    }
    return true;
}

bool wf_read_types(wf_reader *r, const wf_node *described, const wf_node *resources, bool keep_unknown) {
    r->mentions = wf_json_alloc(r->call, 0, sizeof *r->mentions);
    if (!r->mentions || !gather_types(r, described, resources, keep_unknown)) return false;
    r->document.types = r->types = wf_json_alloc(r->call, r->document.type_count, sizeof *r->types);
    if (!r->types) return false;
    for (uint32_t i = 0; i < r->document.type_count; i++) {
        const wf_json_type *mention = &r->mentions[i];
        weft_document_type *type = &r->types[i];
        type->name = mention->name;
        type->kind = mention->resource ? WEFT_KIND_RESOURCE : WEFT_KIND_COMPONENT;
        r->call->at = (wf_json_place){.owner = "types", .type = type->name};
        if (wf_is_unknown(r, i)) continue;
        if (!(mention->schema ? read_schema(r, type, mention->schema) : borrow_schema(r, type, mention->registered)))
            return false;
    }
    return true;
}
