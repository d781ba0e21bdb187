/* Checking a desc's entries against a struct's text, and against what the compiler knows of each member. */
#include "type/entries.h"

#include "type/layout.h"

weft_result wf_entries_open(wf_outline *o) {
    o->entries = wf_arena_take(o->heap, o->arena, sizeof o->desc->fields, WF_ALIGN);
    if (!o->entries) return WEFT_ERROR_MEMORY;
    memcpy(o->entries, o->desc->fields, sizeof o->desc->fields);
    for (; o->entry_count < WEFT_MAX_FIELDS; o->entry_count++) {
        const weft_field *entry = &o->entries[o->entry_count];
        if (!entry->name && !entry->type) break;
        if (!entry->name || !wf_is_field_name(entry->name))
            return wf_outline_refuse(o, "", "has an entry \"%.60s\" in .fields; name a member, as x or slot[0].item",
                                     entry->name ? entry->name : "");
        if (o->desc->kind == WEFT_KIND_RELATIONSHIP && strcmp(entry->name, "target") == 0)
            return wf_outline_refuse(o, entry->name, "is implied in a relationship; leave it out of .fields");
        if (wf_outline_entry(o, entry->name, strlen(entry->name)))
            return wf_outline_refuse(o, entry->name, "is in .fields twice; remove one");
        if ((uint64_t)entry->offset + entry->size > WEFT_MAX_SIZE)
            return wf_outline_limit(o, entry->name, "ends past %u bytes; make it smaller", WEFT_MAX_SIZE);
    }
    return WEFT_OK;
}

bool wf_entry_is_of_struct(const weft_field *entry) {
    weft_scalar scalar;
    uint32_t length;
    return !weft_field_parse(entry->type, &scalar, &length);
}

static bool is_byte_scalar(weft_scalar scalar) { return scalar == WEFT_SCALAR_CHAR || scalar == WEFT_SCALAR_UINT8; }
static bool is_id_scalar(weft_scalar scalar) { return scalar == WEFT_SCALAR_ENTITY || scalar == WEFT_SCALAR_UINT64; }

/* Signs are not compared: compilers differ on an enum's. */
static bool compiler_agrees(uint32_t holds, weft_scalar scalar) {
    switch (scalar) {
    case WEFT_SCALAR_BOOL: return holds == WEFT_HOLDS_BOOL_;
    case WEFT_SCALAR_STRING: return holds == WEFT_HOLDS_TEXT_;
    case WEFT_SCALAR_POINTER: return holds == WEFT_HOLDS_TEXT_ || holds == WEFT_HOLDS_OTHER_;
    case WEFT_SCALAR_FLOAT:
    case WEFT_SCALAR_DOUBLE: return holds == WEFT_HOLDS_REAL_ + wf_scalar_size(scalar);
    default:
        return holds == WEFT_HOLDS_INTEGER_ + wf_scalar_size(scalar) ||
               (holds == WEFT_HOLDS_OTHER_ && is_byte_scalar(scalar));
    }
}

bool wf_entry_is_confirmed(const weft_field *entry) {
    weft_scalar scalar;
    uint32_t length;
    return entry->size && weft_field_parse(entry->type, &scalar, &length) &&
           compiler_agrees(entry->private_holds, scalar);
}

/* Whether the type could have the part that an entry is for. `part` is its path from there. */
static bool could_have_part(const wf_type *type, const char *part, const weft_field *entry) {
    const weft_field_info *field = wf_field_find(type, part);
    if (field)
        return field->size == entry->size &&
               (entry->private_holds == WEFT_HOLDS_OTHER_ || compiler_agrees(entry->private_holds, field->scalar));
    size_t length = entry->private_holds == WEFT_HOLDS_OTHER_ || strpbrk(part, ".[") ? strcspn(part, ".[") : 0;
    for (uint32_t i = 0; length && i < type->info.field_count; i++)
        if (wf_is_within(type->info.fields[i].name, part, length)) return true;
    return false;
}

bool wf_entries_rule_out(const wf_outline *o, const wf_type *type) {
    for (uint32_t i = 0; i < o->entry_count; i++) {
        const weft_field *entry = &o->entries[i];
        if (!entry->private_holds || !wf_is_within(entry->name, o->path, o->path_length)) continue;
        const char *dot = strchr(entry->name + o->path_length, '.');
        if (dot && !could_have_part(type, dot + 1, entry)) return true;
    }
    return false;
}

#define FOR_ITS_PARTS \
    "give each of its members an entry, or add one for its first scalar, as m[0][0], or use uint8_t for its bytes"

/* The scalar that suits what the compiler saw. */
static const char *advice_for_holder(const weft_field *entry) {
    switch (entry->private_holds) {
    case WEFT_HOLDS_BOOL_: return "use bool";
    case WEFT_HOLDS_TEXT_: return "use string or pointer";
    case WEFT_HOLDS_REAL_ + 4: return "use float";
    case WEFT_HOLDS_REAL_ + 8: return "use double";
    case WEFT_HOLDS_INTEGER_ + 1: return "use int8_t or uint8_t";
    case WEFT_HOLDS_INTEGER_ + 2: return "use int16_t or uint16_t";
    case WEFT_HOLDS_INTEGER_ + 4: return "use int32_t or uint32_t";
    case WEFT_HOLDS_INTEGER_ + 8: return "use int64_t, uint64_t or entity";
    default:
        return entry->size == wf_scalar_size(WEFT_SCALAR_POINTER) ? "use pointer if it is one; otherwise " FOR_ITS_PARTS
                                                                  : FOR_ITS_PARTS;
    }
}

static weft_result refuse_entry_type(wf_outline *o, const weft_field *entry, const char *advice) {
    return wf_outline_refuse(o, entry->name, "is not of the type \"%.60s\"; %s", entry->type ? entry->type : "",
                             advice);
}

weft_result wf_entry_field(wf_outline *o, const weft_field *entry, weft_field_info *field) {
    *field = (weft_field_info){.offset = entry->offset, .size = entry->size};
    if (!entry->size || !entry->private_holds)
        return wf_outline_refuse(o, entry->name,
                                 "has an entry that the compiler has not checked; make it with WEFT_FIELD");
    uint32_t stated;
    if (!weft_field_parse(entry->type, &field->scalar, &stated) ||
        !compiler_agrees(entry->private_holds, field->scalar))
        return refuse_entry_type(o, entry, advice_for_holder(entry));
    field->length = entry->size / wf_scalar_size(field->scalar);
    if (entry->size % wf_scalar_size(field->scalar) || (stated > 1 && stated != field->length))
        return wf_outline_refuse(o, entry->name, "is %" PRIu32 " bytes, which \"%.60s\" is not; name its own type",
                                 entry->size, entry->type);
    return WEFT_OK;
}

/* The entry of a scalar type whose name is the path and then only "[0]", as many times as `*rank` says. */
static weft_field *find_first_element(const wf_outline *o, uint32_t *rank) {
    for (uint32_t i = 0; i < o->entry_count; i++) {
        weft_field *entry = &o->entries[i];
        if (!wf_is_within(entry->name, o->path, o->path_length) || wf_entry_is_of_struct(entry)) continue;
        const char *rest = entry->name + o->path_length;
        for (*rank = 0; strncmp(rest, "[0]", strlen("[0]")) == 0; rest += strlen("[0]")) ++*rank;
        if (*rank && !*rest) return entry;
    }
    return NULL;
}

weft_result wf_entries_widen(wf_outline *o, const wf_member *member) {
    uint32_t rank;
    weft_field *element = find_first_element(o, &rank);
    if (!element) return WEFT_OK;
    const weft_field *whole = wf_outline_entry(o, o->path, o->path_length);
    uint64_t size = rank <= member->rank ? element->size : 0;
    for (uint32_t i = 0; size && i < rank; i++) size = WF_MIN(size * member->lengths[i], WEFT_MAX_SIZE + 1);
    if (whole && whole->size) size = whole->size;
    if (!size) return WEFT_OK;

    weft_field_info field;
    WF_TRY(wf_entry_field(o, element, &field));
    element->name = wf_outline_keep(o, o->path, o->path_length);
    if (!element->name) return WEFT_ERROR_MEMORY;
    element->size = (uint32_t)size;
    element->type = whole && !wf_entry_is_of_struct(whole) ? whole->type : weft_scalar_name(field.scalar);
    if (!whole) return WEFT_OK;
    if (whole->formerly) element->formerly = whole->formerly;
    o->entries[whole - o->entries] = o->entries[--o->entry_count];
    return WEFT_OK;
}

/* Whether the same bytes can be read in that other way and keep their meaning. */
static bool may_become(weft_scalar from, weft_scalar to, const weft_field *entry) {
    if (from == WEFT_SCALAR_CHAR) return to == from || to == WEFT_SCALAR_INT8 || to == WEFT_SCALAR_UINT8;
    if (to == WEFT_SCALAR_STRING)
        return to == from || (from == WEFT_SCALAR_POINTER && entry->private_holds == WEFT_HOLDS_TEXT_);
    if (to == WEFT_SCALAR_POINTER) return to == from || from == WEFT_SCALAR_STRING;
    return to == from || (is_id_scalar(from) && is_id_scalar(to));
}

static weft_result retype_field(wf_outline *o, const weft_field *entry, weft_field_info *field) {
    weft_scalar scalar;
    uint32_t stated;
    if (!weft_field_parse(entry->type, &scalar, &stated) || !may_become(field->scalar, scalar, entry))
        return wf_outline_refuse(o, entry->name, "is of the type %s, not \"%.60s\"; say so in its entry",
                                 weft_scalar_name(field->scalar), entry->type);
    if (stated > 1 && stated != field->length)
        return wf_outline_refuse(o, entry->name, "has %" PRIu32 " elements, not %" PRIu32 "; leave the length out",
                                 field->length, stated);
    field->scalar = scalar;
    return WEFT_OK;
}

weft_result wf_entries_retype(wf_outline *o, uint32_t first) {
    for (uint32_t i = first; i < o->fields.count; i++) {
        weft_field_info *field = &o->fields.items[i].info;
        const weft_field *entry = wf_outline_entry(o, field->name, strlen(field->name));
        if (entry && entry->type) WF_TRY(retype_field(o, entry, field));
    }
    return WEFT_OK;
}

/* The fields that an entry names, and the bytes that they span. */
typedef struct entry_reach {
    wf_outline_field *lowest;
    uint32_t end, room_end; /* of the last of them, and where the next other field starts */
} entry_reach;

static entry_reach reach_of_entry(const wf_outline *o, const weft_field *entry) {
    entry_reach reach = {.room_end = UINT32_MAX};
    size_t length = strlen(entry->name);
    for (uint32_t i = 0; i < o->fields.count; i++) {
        wf_outline_field *field = &o->fields.items[i];
        if (wf_is_within(field->info.name, entry->name, length)) {
            if (!reach.lowest || field->info.offset < reach.lowest->info.offset) reach.lowest = field;
            reach.end = WF_MAX(reach.end, field->info.offset + field->info.size);
        } else if (field->info.offset >= entry->offset) {
            reach.room_end = WF_MIN(reach.room_end, field->info.offset);
        }
    }
    return reach;
}

static weft_result apply_entry(wf_outline *o, const weft_field *entry) {
    entry_reach reach = reach_of_entry(o, entry);
    if (!reach.lowest)
        return wf_outline_refuse(
            o, "", "has no member \"%.60s\" for that entry of .fields to amend; correct or remove it", entry->name);
    weft_field_info *field = &reach.lowest->info;
    bool is_whole_field = strcmp(field->name, entry->name) == 0;
    if (is_whole_field && entry->type) WF_TRY(retype_field(o, entry, field));
    if (!is_whole_field && !wf_entry_is_of_struct(entry))
        return refuse_entry_type(o, entry, "use \"struct\", or name one of its members");
    if (!entry->size) return WEFT_OK;
    uint32_t end = entry->offset + entry->size;
    if (entry->offset != field->offset || (is_whole_field ? end != reach.end : end < reach.end || end > reach.room_end))
        return wf_outline_refuse(o, entry->name,
                                 "takes bytes %" PRIu32 " to %" PRIu32 ", but %" PRIu32 " to %" PRIu32
                                 " by the struct's "
                                 "text; register the structs that it holds as they are defined, or " WF_OR_DECLARE,
                                 entry->offset, end, field->offset, reach.end);
    reach.lowest->is_pinned = true;
    return WEFT_OK;
}

weft_result wf_entries_apply(wf_outline *o) {
    for (uint32_t i = 0; i < o->entry_count; i++) WF_TRY(apply_entry(o, &o->entries[i]));
    return WEFT_OK;
}
