/* The types of a text: which there are, and whether the text, a base or the world describes each. */
#include "reader.h"
#include "spelling.h"

uint32_t wf_json_find_type(const wf_json_reader *r, const char *name) {
    const wf_json_type *found =
        bsearch(&name, r->mentions, r->document.type_count, sizeof *found, wf_json_order_by_name);
    for (uint32_t i = 0; !found && i < r->alias_count; i++)
        if (strcmp(r->aliases[i].former, name) == 0)
            found =
                bsearch(&r->aliases[i].name, r->mentions, r->document.type_count, sizeof *found, wf_json_order_by_name);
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

/* A base has the world's schemas, but for leaving out the fields of a transient type that it could not pack. */
static bool borrow_schema(wf_json_reader *r, weft_document_type *type, const wf_json_type *mention) {
    const weft_document *described =
        mention->base ? mention->base->document
                      : weft_document_of_type(r->call->world, &r->call->scratch, mention->registered->type);
    if (!described) return wf_json_out_of_memory(r->call);
    *type = described->types[mention->base_type];
    type->name = mention->name;
    /* No save holds elements that have no fields. */
    type->buffer &= type->size != 0;
    /* The text has left out no need on purpose, so a load must add them all. */
    type->need_count = 0;
    unsigned char *defaults = wf_json_alloc(r->call, 1, type->size);
    if (!defaults) return false;
    type->defaults = memcpy(defaults, type->defaults, type->size);
    for (uint32_t i = 0; i < type->field_count; i++)
        if (!wf_json_copy_texts(r, described, type, &type->fields[i], defaults)) return false;
    return true;
}

/* ---- Which types there are ---- */

static bool refuse_unknown_type(wf_json_reader *r, weft_result code, const char *name, const char *other_way) {
    const weft_world *w = r->call->world;
    wf_json_spelling spelling = {.given = name};
    for (uint32_t i = 0; weft_type_at(w, i); i++) wf_json_spelling_offer(&spelling, weft_type_at(w, i)->name);
    for (uint32_t i = 0; i < r->document.type_count; i++)
        if (r->mentions[i].schema) wf_json_spelling_offer(&spelling, r->mentions[i].name);
    return wf_json_fail(r->call, code, "the type is unknown; %s, or %s", wf_json_spelling_advice(&spelling), other_way);
}

bool wf_json_check_type_name(wf_json_reader *r, const char *name) {
    return wf_json_find_type(r, name) != WF_JSON_NO_TYPE || find_in_world(r->call->world, name) ||
           refuse_unknown_type(r, WEFT_ERROR_FORMAT, name, "remove it");
}

/* A schema in the text does not let a world hold the type. */
static const char *way_to_a_type(const wf_json_reader *r) {
    if (r->is_conversion) return "describe it under \"types\"";
    return r->draft ? "register it" : "register it, or set skip_unknown";
}

/* Finds a type among those that the text has mentioned, which stay in order of name, or adds it. */
static wf_json_type *mention_type(wf_json_reader *r, const char *name, bool may_be_unknown) {
    uint32_t at = wf_json_find_type(r, name);
    if (at != WF_JSON_NO_TYPE) return &r->mentions[at];
    wf_json_type added = {.name = name, .registered = find_in_world(r->call->world, name)};
    r->call->at.type = name;
    if (r->document.type_count == WEFT_MAX_TYPES)
        wf_json_fail(r->call, WEFT_ERROR_LIMIT, "no world holds so many types; use at most %d", WEFT_MAX_TYPES);
    if (!may_be_unknown && !added.registered) refuse_unknown_type(r, WEFT_ERROR_MISSING, name, way_to_a_type(r));
    r->mentions = wf_json_reserve(r->call, r->mentions, r->document.type_count + 1, sizeof added);
    if (!r->mentions) return NULL;
    for (at = r->document.type_count++; at; at--) {
        if (strcmp(r->mentions[at - 1].name, name) < 0) break;
        r->mentions[at] = r->mentions[at - 1];
    }
    r->mentions[at] = added;
    return &r->mentions[at];
}

/* A base has each type under its present name, so a text that uses one must not have it under another too. */
static bool mention_component(wf_json_reader *r, const char *name, bool may_be_unknown) {
    if (wf_json_find_type(r, name) != WF_JSON_NO_TYPE) return true;
    const weft_type_info *registered = r->use_count ? find_in_world(r->call->world, name) : NULL;
    if (!registered || strcmp(registered->type->name, name) == 0) return mention_type(r, name, may_be_unknown) != NULL;
    if (!mention_type(r, registered->type->name, false)) return false;
    r->aliases = wf_json_reserve(r->call, r->aliases, (size_t)r->alias_count + 1, sizeof *r->aliases);
    if (!r->aliases) return false;
    r->aliases[r->alias_count++] = (wf_json_alias){name, registered->type->name};
    return true;
}

static bool mention_components(wf_json_reader *r, const wf_json_node *object, bool may_be_unknown) {
    WF_JSON_EACH_CHILD(value, object) {
        if (!mention_component(r, wf_json_key(value), may_be_unknown)) return false;
    }
    return true;
}

static bool mention_types_of_base(wf_json_reader *r, const wf_json_base *base) {
    for (uint32_t i = 0; i < base->document->type_count; i++) {
        wf_json_type *type = mention_type(r, base->document->types[i].name, false);
        if (!type) return false;
        type->base = base;
        type->base_type = i;
    }
    return true;
}

static bool mention_events(wf_json_reader *r, const wf_json_node *system, bool may_be_unknown) {
    wf_json_enter_inbox(r, wf_json_key(system));
    if (!wf_json_expect(r->call, system, WF_JSON_OBJECT, "the value")) return false;
    WF_JSON_EACH_CHILD(events, system) {
        if (!mention_type(r, wf_json_key(events), may_be_unknown)) return false;
    }
    return true;
}

bool wf_json_list_types(wf_json_reader *r, const wf_json_node *root, bool keep_unknown) {
    r->mentions = wf_json_reserve(r->call, NULL, 0, sizeof *r->mentions);
    if (!r->mentions) return false;
    wf_json_enter(r->call, "types", NULL);
    WF_JSON_EACH_CHILD(schema, wf_json_member(root, "types")) {
        wf_json_type *type = mention_type(r, wf_json_key(schema), true);
        if (!type) return false;
        type->schema = schema;
    }
    wf_json_enter(r->call, "resources", NULL);
    WF_JSON_EACH_CHILD(resource, wf_json_member(root, "resources")) {
        wf_json_type *type = mention_type(r, wf_json_key(resource), keep_unknown);
        if (!type) return false;
        type->resource = resource;
    }
    WF_JSON_EACH_CHILD(system, wf_json_member(root, "inboxes")) {
        if (!mention_events(r, system, keep_unknown)) return false;
    }
    wf_json_enter(r->call, "types", NULL);
    for (uint32_t i = 0; i < r->base_count; i++)
        if (!mention_types_of_base(r, r->bases[i])) return false;
    for (uint32_t i = 0; i < r->entity_count; i++) {
        const wf_json_entity *entity = &r->entities[i];
        wf_json_enter_entity(r, entity, NULL);
        if (!mention_components(r, entity->components, keep_unknown) ||
            (r->use_count && !mention_components(r, entity->enabled, keep_unknown)))
            return false;
    }
    return true;
}

/* ---- Beside the types of a base ---- */

static bool has_same_layout(const weft_document_type *a, const weft_document_type *b) {
    if (strcmp(a->name, b->name) != 0 || a->kind != b->kind || a->encoding != b->encoding || a->buffer != b->buffer ||
        a->enableable != b->enableable || a->field_count != b->field_count)
        return false;
    for (uint32_t i = 0; i < a->field_count; i++)
        if (strcmp(a->fields[i].name, b->fields[i].name) != 0 || a->fields[i].scalar != b->fields[i].scalar ||
            a->fields[i].length != b->fields[i].length)
            return false;
    return true;
}

/* A type has one schema in a document, so the values of a base can only join those that are laid out alike. */
static bool check_against_base(wf_json_reader *r, uint32_t type) {
    const wf_json_type *mention = &r->mentions[type];
    uint32_t present = mention->schema && mention->registered ? wf_json_find_type(r, mention->registered->type->name)
                                                              : WF_JSON_NO_TYPE;
    const wf_json_base *base = present == WF_JSON_NO_TYPE ? NULL : r->mentions[present].base;
    if (!base || has_same_layout(&r->types[type], &base->document->types[r->mentions[present].base_type])) return true;
    wf_json_enter(r->call, "types", mention->name);
    return wf_json_refuse(r->call,
                          "prefab \"%.100s\" has this type as it is now, and the text describes it otherwise; "
                          "remove it from \"types\", or load and save the text before it uses a prefab",
                          weft_prefab_name(base->prefab));
}

static bool join_bases(wf_json_reader *r) {
    for (uint32_t i = 0; i < r->document.type_count; i++)
        if (!check_against_base(r, i)) return false;
    for (uint32_t b = 0; b < r->base_count; b++)
        for (uint32_t i = 0; i < r->bases[b]->document->type_count; i++)
            r->bases[b]->types[i] = wf_json_find_type(r, r->bases[b]->document->types[i].name);
    r->kept = wf_json_alloc(r->call, r->document.type_count, sizeof *r->kept);
    return r->kept != NULL;
}

bool wf_json_describe_types(wf_json_reader *r) {
    r->document.types = r->types = wf_json_alloc(r->call, r->document.type_count, sizeof *r->types);
    if (!r->types) return false;
    for (uint32_t i = 0; i < r->document.type_count; i++) {
        const wf_json_type *mention = &r->mentions[i];
        weft_document_type *type = &r->types[i];
        type->name = mention->name;
        type->kind = mention->resource ? WEFT_KIND_RESOURCE : WEFT_KIND_COMPONENT;
        wf_json_enter(r->call, "types", type->name);
        if (wf_json_is_unknown(r, i)) continue;
        if (!(mention->schema ? wf_json_read_schema(r, type, mention->schema) : borrow_schema(r, type, mention)) ||
            !wf_json_index_fields(r, i))
            return false;
    }
    return !r->base_count || join_bases(r);
}
