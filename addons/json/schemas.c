/* Reading the schemas that a text gives under "types". */
#include "reader.h"

static bool add_field(wf_json_reader *r, weft_document_type *type, weft_field_info *fields, weft_field_info field) {
    uint64_t size = (uint64_t)field.length * weft_scalar_packed_size(field.scalar);
    if (type->size + size > WEFT_MAX_SIZE) return wf_json_refuse(r->call, "the type is too large; shorten its arrays");
    field.offset = type->size;
    field.size = (uint32_t)size;
    type->size += field.size;
    fields[type->field_count++] = field;
    return true;
}

static bool read_word(wf_json_reader *r, const wf_json_node *schema, const char *key, const char *const words[3],
                      unsigned *index) {
    const wf_json_node *value = wf_json_member(schema, key);
    const char *word = wf_json_string(value);
    if (!value) return true;
    for (*index = 0; *index < 3; ++*index)
        if (word && strcmp(word, words[*index]) == 0) return true;
    return wf_json_refuse(r->call, "\"%s\" is unknown; make it \"%s\", \"%s\" or \"%s\"", key, words[0], words[1],
                          words[2]);
}

static bool read_flag(wf_json_reader *r, const wf_json_node *schema, const char *key, bool *flag) {
    *flag = wf_json_is_true(wf_json_member(schema, key));
    return wf_json_expect(r->call, wf_json_member(schema, key), WF_JSON_BOOLEAN, key);
}

static bool read_needs(wf_json_reader *r, weft_document_type *type, const wf_json_node *given) {
    if (!wf_json_expect(r->call, given, WF_JSON_LIST, "\"needs\"")) return false;
    const char **needs = wf_json_alloc(r->call, wf_json_count(given), sizeof *needs);
    if (!needs) return false;
    type->needs = needs;
    WF_JSON_EACH_CHILD(need, given) {
        if (!wf_json_expect(r->call, need, WF_JSON_STRING, "a need")) return false;
        needs[type->need_count++] = wf_json_string(need);
    }
    return wf_json_sort(r->call, needs, type->need_count, sizeof *needs, wf_json_order_by_name);
}

static bool read_field_schema(wf_json_reader *r, weft_document_type *type, weft_field_info *fields,
                              const wf_json_node *given) {
    weft_field_info field = {.name = wf_json_string(wf_json_member(given, "name"))};
    const char *spelling = wf_json_string(wf_json_member(given, "type"));
    r->call->at.field = field.name;
    if (!field.name || !spelling)
        return wf_json_refuse(r->call, "a field lacks its name or type; write {\"name\": \"x\", \"type\": \"float\"}");
    if (!weft_field_parse(spelling, &field.scalar, &field.length) || field.scalar == WEFT_SCALAR_POINTER)
        return wf_json_refuse(
            r->call, "a save has no field type \"%.100s\"; write one such as \"int32_t\" or \"float[4]\"", spelling);
    return wf_json_expect_keys(r->call, given, "name, type, default") && add_field(r, type, fields, field);
}

static bool read_field_schemas(wf_json_reader *r, weft_document_type *type, const wf_json_node *given) {
    if (!wf_json_expect(r->call, given, WF_JSON_LIST, "\"fields\"")) return false;
    size_t count = wf_json_count(given);
    if (count > WEFT_MAX_STRUCT_FIELDS)
        return wf_json_refuse(r->call, "the type has too many fields; list at most %d", WEFT_MAX_STRUCT_FIELDS);
    weft_field_info target = {.name = "target", .scalar = WEFT_SCALAR_ENTITY, .length = 1};
    weft_field_info *fields = wf_json_alloc(r->call, count + 1, sizeof *fields);
    type->fields = fields;
    if (!fields || (type->kind == WEFT_KIND_RELATIONSHIP && !add_field(r, type, fields, target))) return false;
    const weft_field_info *declared = fields + type->field_count;
    WF_JSON_EACH_CHILD(field, given) {
        if (!read_field_schema(r, type, fields, field)) return false;
    }
    unsigned char *defaults = wf_json_alloc_values(r, (uint32_t)(type - r->types), 1);
    if (!defaults) return false;
    type->defaults = defaults;
    WF_JSON_EACH_CHILD(field, given) {
        const wf_json_node *value = wf_json_member(field, "default");
        if (value && !wf_json_read_field(r, type, declared, value, defaults)) return false;
        declared++;
    }
    return true;
}

static bool check_buffer(wf_json_reader *r, const weft_document_type *type) {
    if (!type->buffer || (type->kind == WEFT_KIND_COMPONENT && type->encoding != WEFT_ENCODING_HOOKS && type->size))
        return true;
    return wf_json_refuse(r->call, "a buffer must be a component with fields and no hooks; remove \"buffer\"");
}

bool wf_json_read_schema(wf_json_reader *r, weft_document_type *type, const wf_json_node *schema) {
    unsigned kind = WEFT_KIND_COMPONENT, encoding = WEFT_ENCODING_FIELDS;
    if (!wf_json_expect(r->call, schema, WF_JSON_OBJECT, "the schema") ||
        !wf_json_expect_keys(r->call, schema, "kind, encoding, buffer, enableable, starts_off, needs, fields") ||
        !read_word(r, schema, "kind", wf_json_kinds, &kind) ||
        !read_word(r, schema, "encoding", wf_json_encodings, &encoding))
        return false;
    type->kind = (weft_kind)kind;
    type->encoding = (weft_encoding)encoding;
    return read_flag(r, schema, "buffer", &type->buffer) && read_flag(r, schema, "enableable", &type->enableable) &&
           read_flag(r, schema, "starts_off", &type->starts_off) &&
           read_needs(r, type, wf_json_member(schema, "needs")) &&
           read_field_schemas(r, type, wf_json_member(schema, "fields")) && check_buffer(r, type);
}
