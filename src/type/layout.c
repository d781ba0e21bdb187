/* Field schemas: parsing them, laying them out and checking them against a struct. */
#include "type/layout.h"

#include "type/tokens.h"

/* A member's alignment can be smaller than _Alignof says: 32-bit x86 packs 8-byte scalars at 4. */
#define MEMBER_ALIGN(T) \
    (sizeof(struct {    \
         char before;   \
         T member;      \
     }) -               \
     sizeof(T))
#define SCALAR(id, name, T) [WEFT_SCALAR_##id] = {name, sizeof(T), MEMBER_ALIGN(T)}

static const struct {
    const char *name;
    uint32_t size, align;
} scalars[] = {SCALAR(BOOL, "bool", bool),
               SCALAR(CHAR, "char", char),
               SCALAR(INT8, "int8_t", int8_t),
               SCALAR(UINT8, "uint8_t", uint8_t),
               SCALAR(INT16, "int16_t", int16_t),
               SCALAR(UINT16, "uint16_t", uint16_t),
               SCALAR(INT32, "int32_t", int32_t),
               SCALAR(UINT32, "uint32_t", uint32_t),
               SCALAR(INT64, "int64_t", int64_t),
               SCALAR(UINT64, "uint64_t", uint64_t),
               SCALAR(FLOAT, "float", float),
               SCALAR(DOUBLE, "double", double),
               SCALAR(ENTITY, "entity", weft_entity),
               SCALAR(STRING, "string", const char *),
               SCALAR(POINTER, "pointer", void *)};

_Static_assert(sizeof(int) == sizeof(int32_t), "the field type \"int\" is stored as int32_t");

const char *weft_scalar_name(weft_scalar scalar) {
    return (size_t)scalar < WF_COUNT(scalars) ? scalars[scalar].name : NULL;
}

uint32_t wf_scalar_size(weft_scalar scalar) { return scalars[scalar].size; }
uint32_t wf_scalar_align(weft_scalar scalar) { return scalars[scalar].align; }

static const char *skip_spaces(const char *text) {
    while (*text == ' ') text++;
    return text;
}

static const char *skip_identifier(const char *text) {
    if (wf_is_digit(*text)) return text;
    while (wf_is_letter(*text) || wf_is_digit(*text)) text++;
    return text;
}

static bool spells(const char *start, const char *end, const char *word) {
    return strlen(word) == (size_t)(end - start) && memcmp(start, word, strlen(word)) == 0;
}

bool weft_field_parse(const char *type, weft_scalar *scalar, uint32_t *length) {
    if (!type || !scalar || !length) return false;
    const char *start = skip_spaces(type), *at = skip_identifier(start);
    size_t found = spells(start, at, "int") ? WEFT_SCALAR_INT32 : WF_COUNT(scalars);
    for (size_t i = 0; i < WF_COUNT(scalars); i++)
        if (spells(start, at, scalars[i].name)) found = i;
    if (found == WF_COUNT(scalars)) return false;

    /* An array of arrays is one flat array. */
    uint64_t elements = 1;
    for (at = skip_spaces(at); *at == '['; at = skip_spaces(at + 1)) {
        uint64_t extent = 0;
        at = skip_spaces(at + 1);
        if (*at == '0') return false;
        for (; wf_is_digit(*at); at++) extent = WF_MIN(extent * 10 + (uint64_t)(*at - '0'), WEFT_MAX_SIZE + 1);
        at = skip_spaces(at);
        elements *= extent;
        if (*at != ']' || !elements || elements * scalars[found].size > WEFT_MAX_SIZE) return false;
    }
    if (*at) return false;
    *scalar = (weft_scalar)found;
    *length = (uint32_t)elements;
    return true;
}

/* An index is a number or, as an enumerator gives, an identifier. */
static const char *skip_indices(const char *text) {
    while (*text == '[') {
        const char *end = text + 1;
        while (wf_is_letter(*end) || wf_is_digit(*end)) end++;
        if (end == text + 1 || *end != ']') break;
        text = end + 1;
    }
    return text;
}

bool wf_is_field_name(const char *name) {
    static const char *const keywords[] = {
        "auto",   "break",    "case",     "char",     "const", "continue", "default", "do",     "double",
        "else",   "enum",     "extern",   "float",    "for",   "goto",     "if",      "inline", "int",
        "long",   "register", "restrict", "return",   "short", "signed",   "sizeof",  "static", "struct",
        "switch", "typedef",  "union",    "unsigned", "void",  "volatile", "while"};
    for (;;) {
        const char *end = skip_identifier(name);
        if (end == name) return false;
        for (size_t i = 0; i < WF_COUNT(keywords); i++)
            if (*name == *keywords[i] && spells(name, end, keywords[i])) return false;
        end = skip_indices(end);
        if (*end != '.') return !*end;
        name = end + 1;
    }
}

#define refuse_field(env, desc, field, problem, ...)                                                 \
    wf_refuse(env, WEFT_ERROR_ARGUMENT, "weft_register: field \"%s\" of %s " problem, (field)->name, \
              (desc)->type->name, __VA_ARGS__)

static weft_result check_field_name(const wf_env *env, const weft_type_desc *desc, const wf_layout *layout,
                                    const weft_field *field) {
    if (!wf_is_field_name(field->name))
        return refuse_field(env, desc, field, "%s", "is not a C identifier or a path such as slot[0].item; rename it");
    if (desc->kind == WEFT_KIND_RELATIONSHIP && strcmp(field->name, "target") == 0)
        return refuse_field(env, desc, field, "%s", "is implied in a relationship; leave it out");
    for (uint32_t i = 0; i < layout->field_count; i++)
        if (strcmp(layout->fields[i].name, field->name) == 0)
            return refuse_field(env, desc, field, "%s", "is declared twice; remove one");
    return WEFT_OK;
}

static weft_result add_field(const wf_env *env, const weft_type_desc *desc, wf_layout *layout,
                             const weft_field *field) {
    WF_TRY(check_field_name(env, desc, layout, field));
    weft_field_info info = {.name = field->name, .formerly = field->formerly, .offset = field->offset};
    if (!weft_field_parse(field->type, &info.scalar, &info.length))
        return refuse_field(env, desc, field,
                            "has the unknown type \"%s\"; use one such as float, int32_t, entity or bool[4], and list "
                            "a struct's members one by one, as slot[0].item",
                            field->type ? field->type : "");
    info.size = info.length * scalars[info.scalar].size;
    if (field->size && field->size != info.size)
        return refuse_field(env, desc, field, "is %" PRIu32 " bytes but %s is %" PRIu32 "; name the member's own type",
                            field->size, field->type, info.size);
    if (!field->size) info.offset = (uint32_t)wf_round_up(layout->size, scalars[info.scalar].align);
    if ((uint64_t)info.offset + info.size > WEFT_MAX_SIZE)
        return wf_refuse(env, WEFT_ERROR_LIMIT, "weft_register: field \"%s\" takes %s past %u bytes; make it smaller",
                         field->name, desc->type->name, WEFT_MAX_SIZE);
    layout->size = WF_MAX(layout->size, info.offset + info.size);
    layout->align = WF_MAX(layout->align, scalars[info.scalar].align);
    layout->fields[layout->field_count++] = info;
    return WEFT_OK;
}

static bool starts_earlier(const void *a, const void *b) {
    return (*(const weft_field_info *const *)a)->offset < (*(const weft_field_info *const *)b)->offset;
}

bool wf_is_padding(uint32_t from, uint32_t to, uint32_t least_align, uint32_t most_align) {
    for (uint32_t align = least_align; align <= most_align; align *= 2)
        if (wf_round_up(from, align) == to) return true;
    return from == to;
}

static weft_result check_coverage(const wf_env *env, const weft_type_desc *desc, const wf_layout *layout,
                                  uint32_t natural_align) {
    const weft_field_info *order[WEFT_MAX_FIELDS + 1];
    for (uint32_t i = 0; i < layout->field_count; i++) order[i] = &layout->fields[i];
    wf_sort(order, 0, layout->field_count, sizeof(void *), starts_earlier);
    uint32_t end = 0;
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const weft_field_info *field = order[i];
        if (i && field->offset < end)
            return refuse_field(env, desc, field, "overlaps \"%s\"; declare each byte once", order[i - 1]->name);
        if (field->offset + field->size > layout->size)
            return refuse_field(env, desc, field, "ends past the type's %" PRIu32 " bytes; use WEFT_FIELD",
                                layout->size);
        uint32_t own = scalars[field->scalar].align;
        /* A nested struct, or a member with _Alignas, may be aligned more strictly than its first scalar. */
        bool nested = strchr(field->name, '.') || (i && strchr(order[i - 1]->name, '.'));
        if (!wf_is_padding(end, field->offset, own, nested || layout->align > natural_align ? layout->align : own))
            return refuse_field(env, desc, field,
                                "follows %" PRIu32
                                " bytes that are no field; declare every member, or let WEFT_STRUCT do it",
                                field->offset - end);
        end = field->offset + field->size;
    }
    if (wf_is_padding(end, layout->size, layout->align, layout->align)) return WEFT_OK;
    return wf_refuse(
        env, WEFT_ERROR_ARGUMENT, "weft_register: the last %" PRIu32 " bytes of %s are no field; %s",
        layout->size - end, desc->type->name,
        desc->fields[WEFT_MAX_FIELDS - 1].name
            ? "a desc lists at most 64 fields, so use WEFT_STRUCT, or arrays of scalars, which count as one each"
            : "declare every member, or let WEFT_STRUCT do it");
}

static weft_result check_handle(const wf_env *env, const weft_type *handle) {
    if (handle->align > WEFT_MAX_ALIGN || handle->size > WEFT_MAX_SIZE)
        return wf_refuse(env, WEFT_ERROR_LIMIT,
                         "weft_register: %s is over %u bytes or aligned to over %d; make it smaller", handle->name,
                         WEFT_MAX_SIZE, WEFT_MAX_ALIGN);
    if (handle->align && ((handle->align & (handle->align - 1)) || handle->size % handle->align))
        return wf_refuse(env, WEFT_ERROR_ARGUMENT,
                         "weft_register: %s has a bad alignment; use a power of two that divides its size",
                         handle->name);
    return WEFT_OK;
}

static weft_result start_layout(const wf_env *env, const weft_type_desc *desc, wf_layout *layout) {
    const weft_type *handle = desc->type;
    WF_TRY(check_handle(env, handle));
    layout->fields = layout->listed;
    layout->size = layout->field_count = 0;
    layout->align = 1;
    if (desc->kind == WEFT_KIND_RELATIONSHIP) {
        if (wf_handle_is_sized(handle) && handle->size < sizeof(weft_entity))
            return wf_refuse(env, WEFT_ERROR_ARGUMENT,
                             "weft_register: %s is too small for a relationship; start it with weft_entity target",
                             handle->name);
        layout->size = sizeof(weft_entity);
        layout->align = scalars[WEFT_SCALAR_ENTITY].align;
        layout->fields[layout->field_count++] =
            (weft_field_info){"target", NULL, WEFT_SCALAR_ENTITY, 1, 0, layout->size};
    }
    return WEFT_OK;
}

static void take_handle_size(const weft_type *handle, wf_layout *layout, uint32_t natural_align) {
    if (handle->align)
        layout->align = handle->align;
    else if (handle->size) /* the strictest that the size allows, short of over-alignment */
        layout->align = WF_MIN(handle->size & (0 - handle->size), natural_align);
    layout->size = wf_handle_is_sized(handle) ? handle->size : (uint32_t)wf_round_up(layout->size, layout->align);
}

weft_result wf_layout_build_bare(const wf_env *env, const weft_type_desc *desc, wf_layout *layout) {
    WF_TRY(start_layout(env, desc, layout));
    take_handle_size(desc->type, layout, WF_ALIGN);
    return WEFT_OK;
}

weft_result wf_layout_build(const wf_env *env, const weft_type_desc *desc, wf_layout *layout) {
    if (!desc->fields[0].name && !desc->fields[0].type) return wf_layout_build_bare(env, desc, layout);
    WF_TRY(start_layout(env, desc, layout));
    for (uint32_t i = 0; i < WEFT_MAX_FIELDS; i++) {
        weft_field field = desc->fields[i];
        if (!field.name && !field.type) break;
        if (!field.name) field.name = "";
        WF_TRY(add_field(env, desc, layout, &field));
    }
    uint32_t natural_align = layout->align;
    take_handle_size(desc->type, layout, natural_align);
    return check_coverage(env, desc, layout, natural_align);
}

static const char *exact_field_problem(const weft_field_info *field, uint32_t start, uint32_t end) {
    if (!wf_is_field_name(field->name)) return "is not a C identifier or a path such as slot[0].item; rename it";
    if (!weft_scalar_name(field->scalar) || !field->size ||
        field->size != (uint64_t)field->length * scalars[field->scalar].size)
        return "has a scalar, length and size that do not agree; correct them";
    if (field->offset < start) return "starts before the end of the one before; list the fields in order";
    return (uint64_t)field->offset + field->size > end ? "ends past the type's size; correct its offset" : NULL;
}

weft_result wf_layout_take(const wf_env *env, const weft_type_desc *desc, wf_layout *layout) {
    const weft_field_info *fields = desc->exact_fields;
    size_t count = desc->exact_field_count;
    WF_TRY(wf_layout_build_bare(env, desc, layout));
    if (!fields) return wf_null(env, "weft_register", "the list of exact fields");
    if (count > WEFT_MAX_STRUCT_FIELDS)
        return wf_refuse(env, WEFT_ERROR_LIMIT,
                         "weft_register: %s has over %d fields; use a buffer for its long arrays", desc->type->name,
                         WEFT_MAX_STRUCT_FIELDS);
    const char **names = wf_arena_take(env->temporary, &layout->memory, count * sizeof *names, WF_ALIGN);
    if (!names) return wf_no_memory(env, "weft_register");
    for (size_t i = 0; i < count; i++) {
        if (!fields[i].name) return wf_null(env, "weft_register", "a field's name");
        const char *problem =
            exact_field_problem(&fields[i], i ? fields[i - 1].offset + fields[i - 1].size : 0, layout->size);
        if (problem) return refuse_field(env, desc, &fields[i], "%s", problem);
        names[i] = fields[i].name;
    }
    const weft_field repeated = {.name = wf_repeated_name(names, count)};
    if (repeated.name) return refuse_field(env, desc, &repeated, "%s", "is declared twice; remove one");
    if (desc->kind == WEFT_KIND_RELATIONSHIP && (strcmp(fields->name, "target") != 0 || fields->offset ||
                                                 fields->scalar != WEFT_SCALAR_ENTITY || fields->length != 1))
        return wf_refuse(env, WEFT_ERROR_ARGUMENT,
                         "weft_register: %s is a relationship; start it with the entity `target`", desc->type->name);
    layout->fields = (weft_field_info *)(uintptr_t)fields;
    layout->field_count = (uint32_t)count;
    return WEFT_OK;
}

bool wf_fields_index(wf_heap *heap, wf_type *type) {
    if (type->info.field_count <= WEFT_MAX_FIELDS) return true;
    if (!wf_map_reserve(heap, &type->field_numbers, type->info.field_count)) return false;
    for (uint32_t i = 0; i < type->info.field_count; i++)
        wf_map_put(&type->field_numbers, wf_hash_text(type->info.fields[i].name), i + 1);
    return true;
}

const weft_field_info *wf_field_find(const wf_type *type, const char *name) {
    const weft_field_info *fields = type->info.fields;
    if (!type->field_numbers.count) {
        for (uint32_t i = 0; i < type->info.field_count; i++)
            if (strcmp(fields[i].name, name) == 0) return &fields[i];
        return NULL;
    }
    uint64_t hash = wf_hash_text(name);
    for (uint32_t probe = 0;;) {
        uint64_t number = wf_map_next(&type->field_numbers, hash, &probe);
        if (!number) return NULL;
        if (strcmp(fields[number - 1].name, name) == 0) return &fields[number - 1];
    }
}

weft_result wf_field_resolve(const wf_env *env, const char *call, const wf_type *type, const char *name, size_t size,
                             const weft_field_info **field) {
    if (!name) return wf_null(env, call, "the field's name");
    *field = wf_field_find(type, name);
    if (!*field)
        return wf_refuse(env, WEFT_ERROR_MISSING, "%s: %s has no field \"%s\"; weft_type_describe lists those it has",
                         call, type->handle.name, name);
    if ((*field)->size == size) return WEFT_OK;
    return wf_refuse(env, WEFT_ERROR_ARGUMENT, "%s: %s.%s is %" PRIu32 " bytes, not %" PRIu64 "; pass its own type",
                     call, type->handle.name, name, (*field)->size, (uint64_t)size);
}

weft_result wf_fields_write(const wf_env *env, const char *call, const wf_type *type, void *value,
                            const weft_field_value *fields, size_t count) {
    const weft_field_info *field;
    if (count && !fields) return wf_null(env, call, "the list of fields");
    for (size_t i = 0; i < count; i++) {
        WF_TRY(wf_field_resolve(env, call, type, fields[i].name, fields[i].size, &field));
        if (!fields[i].data) return wf_null(env, call, "a field's data");
    }
    if (!value) return WEFT_OK;
    for (size_t i = 0; i < count; i++) {
        WF_TRY(wf_field_resolve(env, call, type, fields[i].name, fields[i].size, &field));
        memmove((unsigned char *)value + field->offset, fields[i].data, field->size);
    }
    return WEFT_OK;
}
