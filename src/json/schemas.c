/* Reading schemas: those that the text gives, and the world's for the types that it only uses. */
#include "reader.h"

#include <stdlib.h>

static const weft_field_info target_field = {.name = "target", .scalar = WEFT_SCALAR_ENTITY, .length = 1};

static int order_by_type_name(const void *a, const void *b) {
    return strcmp(((const weft_document_type *)a)->name, ((const weft_document_type *)b)->name);
}

static int order_by_text(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

uint32_t wf_find_type(const wf_reader *r, const char *name) {
    const weft_document_type *found = bsearch(&(weft_document_type){.name = name}, r->types, r->document.type_count,
                                              sizeof *r->types, order_by_type_name);
    return found ? (uint32_t)(found - r->types) : WF_JSON_NO_TYPE;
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

static bool read_word(wf_reader *r, json_t *schema, const char *key, const char *const words[3], unsigned *index) {
    const json_t *value = json_object_get(schema, key);
    const char *word = json_string_value(value);
    for (*index = 0; value && *index < 3; ++*index)
        if (word && strcmp(word, words[*index]) == 0) return true;
    return !value || wf_json_refuse(r->call, "\"%s\" is unknown; make it \"%s\", \"%s\" or \"%s\"", key, words[0],
                                    words[1], words[2]);
}

static bool read_flag(wf_reader *r, json_t *schema, const char *key, bool *flag) {
    *flag = json_is_true(json_object_get(schema, key));
    return wf_json_expect(r->call, json_object_get(schema, key), JSON_TRUE, key);
}

static bool read_needs(wf_reader *r, weft_document_type *type, const json_t *given) {
    if (!wf_json_expect(r->call, given, JSON_ARRAY, "\"needs\"")) return false;
    const char **needs = wf_json_alloc(r->call, json_array_size(given), sizeof *needs);
    if (!needs) return false;
    type->needs = needs;
    for (; type->need_count < json_array_size(given); type->need_count++) {
        const json_t *need = json_array_get(given, type->need_count);
        if (!wf_json_expect(r->call, need, JSON_STRING, "a need")) return false;
        needs[type->need_count] = json_string_value(need);
    }
    qsort(needs, type->need_count, sizeof *needs, order_by_text);
    return true;
}

static bool read_field_schema(wf_reader *r, weft_document_type *type, weft_field_info *fields, json_t *given) {
    weft_field_info field = {.name = json_string_value(json_object_get(given, "name"))};
    const char *spelling = json_string_value(json_object_get(given, "type"));
    r->call->field = field.name;
    if (!field.name || !spelling)
        return wf_json_refuse(r->call, "a field lacks its name or type; write {\"name\": \"x\", \"type\": \"float\"}");
    if (!weft_field_parse(spelling, &field.scalar, &field.length) || field.scalar == WEFT_SCALAR_POINTER)
        return wf_json_refuse(
            r->call, "a save has no field type \"%.100s\"; write one such as \"int32_t\" or \"float[4]\"", spelling);
    return wf_json_expect_keys(r->call, given, "name, type, default") && add_field(r, type, fields, field);
}

static bool read_field_schemas(wf_reader *r, weft_document_type *type, const json_t *given) {
    if (!wf_json_expect(r->call, given, JSON_ARRAY, "\"fields\"")) return false;
    size_t count = json_array_size(given);
    if (count > WEFT_MAX_FIELDS)
        return wf_json_refuse(r->call, "the type has too many fields; list at most %d", WEFT_MAX_FIELDS);
    weft_field_info *fields = begin_fields(r, type, count);
    const weft_field_info *declared = fields ? fields + type->field_count : NULL;
    for (size_t i = 0; fields && i < count; i++)
        if (!read_field_schema(r, type, fields, json_array_get(given, i))) return false;
    unsigned char *defaults = wf_json_alloc(r->call, type->size, 1);
    if (!fields || !defaults) return false;
    type->defaults = defaults;
    for (size_t i = 0; i < count; i++) {
        json_t *value = json_object_get(json_array_get(given, i), "default");
        if (value && !wf_read_field(r, type, &declared[i], value, defaults)) return false;
    }
    return true;
}

static bool read_schema(wf_reader *r, weft_document_type *type, json_t *schema) {
    unsigned kind, encoding;
    if (!wf_json_expect(r->call, schema, JSON_OBJECT, "the schema") ||
        !wf_json_expect_keys(r->call, schema, "kind, encoding, enableable, starts_off, needs, fields") ||
        !read_word(r, schema, "kind", wf_json_kinds, &kind) ||
        !read_word(r, schema, "encoding", wf_json_encodings, &encoding))
        return false;
    type->kind = (weft_kind)kind;
    type->encoding = (weft_encoding)encoding;
    return read_flag(r, schema, "enableable", &type->enableable) &&
           read_flag(r, schema, "starts_off", &type->starts_off) &&
           read_needs(r, type, json_object_get(schema, "needs")) &&
           read_field_schemas(r, type, json_object_get(schema, "fields"));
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

/* `names` maps each name to what it was first used as: false for a component, true for a resource. */
static bool gather_names(wf_reader *r, json_t *names, json_t *users, bool resources, bool keep_unknown) {
    const char *name;
    json_t *value;
    json_object_foreach(users, name, value) {
        if (json_object_get(names, name)) continue;
        r->call->type = name;
        if (json_object_size(names) == WEFT_MAX_TYPES)
            return wf_json_fail(r->call, WEFT_ERROR_LIMIT, "no world holds so many types; use at most %d",
                                WEFT_MAX_TYPES);
        if (!keep_unknown && !find_in_world(r->call->world, name))
            return wf_json_fail(r->call, WEFT_ERROR_MISSING,
                                "the type is unknown; check its spelling, register it, or describe it under \"types\"");
        if (json_object_set_new(names, name, json_boolean(resources))) return wf_json_out_of_memory(r->call);
    }
    return true;
}

static bool gather_all_names(wf_reader *r, json_t *names, json_t *described, json_t *resources, bool keep_unknown) {
    wf_json_enter(r->call, "types");
    if (!gather_names(r, names, described, false, true)) return false;
    wf_json_enter(r->call, "resources");
    if (!gather_names(r, names, resources, true, keep_unknown)) return false;
    for (uint32_t i = 0; i < r->entity_count; i++) {
        wf_enter_entity(r, &r->entities[i]);
        if (!gather_names(r, names, r->entities[i].components, false, keep_unknown)) return false;
    }
    return true;
}

static bool list_types(wf_reader *r, json_t *names) {
    r->types = wf_json_alloc(r->call, json_object_size(names), sizeof *r->types);
    r->unknown = wf_json_alloc(r->call, json_object_size(names), sizeof *r->unknown);
    const char *name;
    json_t *is_resource;
    json_object_foreach(names, name, is_resource) {
        char *copy = wf_json_alloc(r->call, strlen(name) + 1, 1);
        if (!copy) return false;
        r->types[r->document.type_count++] =
            (weft_document_type){.name = memcpy(copy, name, strlen(name) + 1),
                                 .kind = json_is_true(is_resource) ? WEFT_KIND_RESOURCE : WEFT_KIND_COMPONENT};
    }
    if (!r->unknown) return false;
    qsort(r->types, r->document.type_count, sizeof *r->types, order_by_type_name);
    r->document.types = r->types;
    return true;
}

bool wf_read_types(wf_reader *r, json_t *described, json_t *resources, bool keep_unknown) {
    json_t *names = json_object();
    if (!names) return wf_json_out_of_memory(r->call);
    bool listed = gather_all_names(r, names, described, resources, keep_unknown) && list_types(r, names);
    json_decref(names);
    for (uint32_t i = 0; listed && i < r->document.type_count; i++) {
        weft_document_type *type = &r->types[i];
        json_t *schema = json_object_get(described, type->name);
        const weft_type_info *info = schema ? NULL : find_in_world(r->call->world, type->name);
        wf_json_enter(r->call, "types");
        r->call->type = type->name;
        r->unknown[i] = !schema && !info;
        if (schema ? !read_schema(r, type, schema) : info && !borrow_schema(r, type, info)) return false;
    }
    return listed;
}
