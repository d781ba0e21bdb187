/* Reading an object into a packed value: which field each key names, and what the others hold. */
#include "reader.h"

enum { FIELD_LIST_BYTES = 200 };

#define NO_FIELD UINT32_MAX
#define SEVERAL_FIELDS (UINT32_MAX - 1)

bool wf_json_index_fields(wf_json_reader *r, uint32_t type_index) {
    const weft_document_type *type = &r->types[type_index];
    wf_json_type *mention = &r->mentions[type_index];
    wf_json_name *names = mention->field_names = wf_json_alloc(r->call, type->field_count, sizeof *names);
    mention->renamed = wf_json_alloc(r->call, type->field_count, sizeof *mention->renamed);
    r->members = wf_json_reserve(r->call, r->members, type->field_count, sizeof *r->members);
    if (!r->members) return false;
    for (uint32_t i = 0; i < type->field_count; i++) {
        names[i] = (wf_json_name){type->fields[i].name, i};
        if (type->fields[i].formerly) mention->renamed[mention->renamed_count++] = i;
    }
    if (!wf_json_sort(r->call, names, type->field_count, sizeof *names, wf_json_order_by_name)) return false;
    for (uint32_t i = 1; i < type->field_count; i++) {
        if (wf_json_order_by_name(&names[i - 1], &names[i])) continue;
        r->call->at.field = names[i].name;
        return wf_json_refuse(r->call, "the type has this field already; remove or rename it");
    }
    return true;
}

/* A name in use wins over a former name. Weft writes fields in order, so `likely` mostly spares the search. */
static uint32_t find_field(const weft_document_type *type, const wf_json_type *mention, const char *key,
                           uint32_t likely) {
    if (likely < type->field_count && strcmp(type->fields[likely].name, key) == 0) return likely;
    const wf_json_name *named =
        bsearch(&key, mention->field_names, type->field_count, sizeof *named, wf_json_order_by_name);
    if (named) return named->index;
    uint32_t found = NO_FIELD;
    for (uint32_t i = 0; i < mention->renamed_count; i++)
        if (wf_json_is_listed(key, type->fields[mention->renamed[i]].formerly))
            found = found == NO_FIELD ? mention->renamed[i] : SEVERAL_FIELDS;
    return found;
}

/* Why a schema that is the world's lacks one of the type's fields, or NULL. */
static const char *why_withheld(const wf_json_type *mention, const char *key) {
    const weft_type_info *info = mention->registered;
    for (uint32_t i = 0; !mention->schema && !info->has_save_hooks && i < info->field_count; i++) {
        if (strcmp(info->fields[i].name, key) != 0) continue;
        return info->fields[i].scalar == WEFT_SCALAR_POINTER
                   ? "only code can set a pointer; leave this out"
                   : "the type has a drop hook, so only code can set its fields; leave this out, or give the type save "
                     "and load hooks";
    }
    return NULL;
}

static bool refuse_key(wf_json_reader *r, uint32_t type_index, const char *key, uint32_t found) {
    wf_json_call *call = r->call;
    const weft_document_type *type = &r->types[type_index];
    call->at.field = key;
    if (found == SEVERAL_FIELDS)
        return wf_json_refuse(call, "several fields have this former name; give each under its present one");
    if (found != NO_FIELD)
        return wf_json_refuse(call, "a field is given under its name and its former name; keep one of the two");
    const char *withheld = why_withheld(&r->mentions[type_index], key);
    if (withheld) return wf_json_refuse(call, "%s", withheld);
    char list[FIELD_LIST_BYTES] = "";
    for (uint32_t i = 0; i < type->field_count; i++)
        if (!wf_json_append_choice(list, sizeof list, type->fields[i].name)) break;
    return wf_json_refuse(call, "there is no such field; %s%s", *list ? "use one of: " : "write {}", list);
}

/* Fills `r->members`. */
static bool match_keys(wf_json_reader *r, uint32_t type_index, const wf_json_node *given) {
    const weft_document_type *type = &r->types[type_index];
    for (uint32_t i = 0; i < type->field_count; i++) r->members[i] = NULL;
    uint32_t likely = 0;
    WF_JSON_EACH_CHILD(member, given) {
        uint32_t found = find_field(type, &r->mentions[type_index], wf_json_key(member), likely);
        if (found >= type->field_count || r->members[found])
            return refuse_key(r, type_index, wf_json_key(member), found);
        r->members[found] = member;
        likely = found + 1;
    }
    return true;
}

/* No two values of a save share a text, so each takes a copy of its default's. */
static bool take_default(wf_json_reader *r, const weft_document_type *type, const weft_field_info *field,
                         unsigned char *value) {
    memcpy(value + field->offset, (const char *)type->defaults + field->offset, field->size);
    r->call->at.field = field->name;
    return wf_json_copy_texts(r, &r->document, type, field, value);
}

/* A buffer whose elements no save holds is read as a tag, which a load turns into an empty buffer. */
static bool stands_for_tag(const wf_json_type *mention, const wf_json_node *given) {
    return wf_json_is_true(given) || (mention->registered && mention->registered->buffer &&
                                      wf_json_is(given, WF_JSON_LIST) && !wf_json_first(given));
}

bool wf_json_read_value(wf_json_reader *r, uint32_t type_index, const wf_json_node *given,
                        const unsigned char *inherited, unsigned char *value) {
    const weft_document_type *type = &r->types[type_index];
    r->call->at.type = type->name;
    r->call->at.field = NULL;
    if (wf_json_is_unknown(r, type_index) || (!type->field_count && stands_for_tag(&r->mentions[type_index], given)))
        return true;
    if (given && !wf_json_is(given, WF_JSON_OBJECT))
        return wf_json_refuse(r->call, "the value is %s; make it an object of fields, or {} for the defaults",
                              wf_json_noun(given));
    if (!match_keys(r, type_index, given)) return false;
    /* In the order of the fields, whatever that of the keys, since a save numbers its texts so. */
    for (uint32_t i = 0; i < type->field_count; i++) {
        const weft_field_info *field = &type->fields[i];
        const wf_json_node *member = r->members[i];
        bool filled = member      ? wf_json_read_field(r, type, field, member, value)
                      : inherited ? wf_json_inherit_field(r, type, field, inherited, value)
                                  : take_default(r, type, field, value);
        if (!filled) return false;
    }
    r->call->at.field = NULL;
    return true;
}
