/* Reading schemas: those that the text gives, and the world's for the types that it only uses. */
#include "reader.h"

uint32_t wf_json_find_type(const wf_json_reader *r, const char *name) {
    const wf_json_type *found =
        bsearch(&name, r->mentions, r->document.type_count, sizeof *found, wf_json_order_by_name);
    return found ? (uint32_t)(found - r->mentions) : WF_JSON_NO_TYPE;
}

/* As much as the world's own type takes is the program's choice, not the text's, and so is not counted. */
unsigned char *wf_json_alloc_values(wf_json_reader *r, uint32_t type, size_t count) {
    const wf_json_type *mention = &r->mentions[type];
    uint32_t size = r->types[type].size, registered = mention->registered ? mention->registered->type->size : 0;
    uint64_t added = mention->schema && size > registered ? (uint64_t)(size - registered) * count : 0;
    r->call->at.type = mention->name;
    r->call->at.field = NULL;
    if (!wf_json_expand(r->call, added, "shorten the type's arrays, or register it in the world")) return NULL;
    return wf_json_alloc(r->call, count, size);
}

/* ---- Described by the text ---- */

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

static bool read_schema(wf_json_reader *r, weft_document_type *type, const wf_json_node *schema) {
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

/* ---- Described by the world ---- */

static const weft_type_info *find_in_world(const weft_world *w, const char *name) {
    const weft_type *handle = weft_type_find(w, name);
    if (handle) return weft_type_describe(w, handle);
    for (uint32_t i = 0; weft_type_at(w, i); i++) {
        const weft_type_info *info = weft_type_describe(w, weft_type_at(w, i));
        if (wf_json_is_listed(name, info->formerly)) return info;
    }
    return NULL;
}

static bool borrow_schema(wf_json_reader *r, weft_document_type *type, const wf_json_type *mention) {
    const weft_document *described =
        weft_document_of_type(r->call->world, &r->call->scratch, mention->registered->type);
    if (!described) return wf_json_out_of_memory(r->call);
    *type = described->types[0];
    type->name = mention->name;
    /* No save holds elements that have no fields. */
    type->buffer &= type->size != 0;
    /* The text has left out no need on purpose, so a load must add them all. */
    type->need_count = 0;
    /* The description is in the call's own scratch memory, so its texts can be numbered anew in place. */
    unsigned char *defaults = (unsigned char *)(uintptr_t)type->defaults;
    for (uint32_t i = 0; i < type->field_count; i++)
        if (!wf_json_copy_texts(r, described, type, &type->fields[i], defaults)) return false;
    return true;
}

/* ---- Which types there are ---- */

/* Finds a type among those that the text has mentioned, which stay in order of name, or adds it. */
static wf_json_type *mention_type(wf_json_reader *r, const char *name, bool may_be_unknown) {
    uint32_t at = wf_json_find_type(r, name);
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
    for (at = r->document.type_count++; at; at--) {
        if (strcmp(r->mentions[at - 1].name, name) < 0) break;
        r->mentions[at] = r->mentions[at - 1];
    }
    r->mentions[at] = added;
    return &r->mentions[at];
}

static bool gather_types(wf_json_reader *r, const wf_json_node *described, const wf_json_node *resources,
                         bool keep_unknown) {
    wf_json_enter(r->call, "types", NULL);
    WF_JSON_EACH_CHILD(schema, described) {
        wf_json_type *type = mention_type(r, wf_json_key(schema), true);
        if (!type) return false;
        type->schema = schema;
    }
    wf_json_enter(r->call, "resources", NULL);
    WF_JSON_EACH_CHILD(resource, resources) {
        wf_json_type *type = mention_type(r, wf_json_key(resource), keep_unknown);
        if (!type) return false;
        type->resource = resource;
    }
    for (uint32_t i = 0; i < r->entity_count; i++) {
        wf_json_enter_entity(r, &r->entities[i], NULL);
        WF_JSON_EACH_CHILD(value, r->entities[i].components) {
            if (!mention_type(r, wf_json_key(value), keep_unknown)) return false;
        }
    }
    return true;
}

bool wf_json_read_types(wf_json_reader *r, const wf_json_node *described, const wf_json_node *resources,
                        bool keep_unknown) {
    r->mentions = wf_json_reserve(r->call, NULL, 0, sizeof *r->mentions);
    if (!r->mentions || !gather_types(r, described, resources, keep_unknown)) return false;
    r->document.types = r->types = wf_json_alloc(r->call, r->document.type_count, sizeof *r->types);
    if (!r->types) return false;
    for (uint32_t i = 0; i < r->document.type_count; i++) {
        const wf_json_type *mention = &r->mentions[i];
        weft_document_type *type = &r->types[i];
        type->name = mention->name;
        type->kind = mention->resource ? WEFT_KIND_RESOURCE : WEFT_KIND_COMPONENT;
        wf_json_enter(r->call, "types", type->name);
        if (wf_json_is_unknown(r, i)) continue;
        if (!(mention->schema ? read_schema(r, type, mention->schema) : borrow_schema(r, type, mention)) ||
            !wf_json_index_fields(r, i))
            return false;
    }
    return true;
}
