/* Why a member cannot be described, and the way out. */
#include "type/obstacles.h"

#include "type/entries.h"
#include "type/spelling.h"

#include <stdio.h>

enum { MAX_QUOTED = 60 };

#define QUOTED(token) (int)WF_MIN((token).length, MAX_QUOTED), (token).start

/* A hook of a nested type that the outer one lacks, or NULL. Only the outer type's are called. */
static const char *missing_hook(const wf_outline *o, const wf_type *nested) {
    const weft_type_desc *outer = o->desc;
    if (nested->hooks.drop && !outer->drop) return "drop";
    if (nested->hooks.copy && !outer->copy) return "copy";
    if (nested->hooks.init && !outer->init) return "init";
    if (nested->hooks.visit_entities && !outer->visit_entities) return "visit_entities";
    if (nested->hooks.overwrite && !outer->overwrite) return "overwrite";
    return nested->hooks.save && !outer->save && !outer->transient ? "save" : NULL;
}

static bool would_be_saved_anyway(const wf_outline *o, const wf_type *nested) {
    return nested->unsaved_because && !o->desc->unsaved_because && !o->desc->save && !o->desc->transient;
}

static bool can_nest(const wf_outline *o, const wf_type *type) {
    return wf_has_fields(type) && !missing_hook(o, type) && !would_be_saved_anyway(o, type);
}

static weft_result refuse_nested(wf_outline *o, const wf_type *type) {
    if (would_be_saved_anyway(o, type))
        return wf_outline_refuse(o, o->path, "is a %.60s, which cannot be saved, as %.200s", type->handle.name,
                                 type->unsaved_because);
    if (missing_hook(o, type))
        return wf_outline_refuse(o, o->path,
                                 "is a %.60s, whose %s hook would not be called; give the outer type one too, or add a "
                                 "WEFT_FIELD to .fields for each of its members",
                                 type->handle.name, missing_hook(o, type));
    return wf_outline_refuse(o, o->path,
                             "is a %.60s, which has no fields; register that with fields, or add a WEFT_FIELD to "
                             ".fields for each of its members",
                             type->handle.name);
}

static const wf_type *type_named_by(const wf_outline *o, const weft_field *entry) {
    char name[WF_MAX_PATH];
    (void)snprintf(name, sizeof name, "%.*s", (int)WF_MIN(strcspn(entry->type, "["), sizeof name - 1), entry->type);
    return wf_types_find_name(o->types, name);
}

/* A name may stand for another type in the namespace of the text, so whatever the entries say comes first. */
static const wf_type *type_spelled_by(const wf_outline *o, const wf_member *member, const weft_field *entry) {
    if (member->form != WF_FORM_NAMED) return NULL;
    if (entry && entry->private_holds && (entry->private_holds != WEFT_HOLDS_OTHER_ || wf_entry_is_confirmed(entry)))
        return NULL;
    const wf_type *type = wf_spelling_find(o->types, member->type).same;
    return type && can_nest(o, type) && !wf_entries_rule_out(o, type) ? type : NULL;
}

weft_result wf_nested_type(wf_outline *o, const wf_member *member, const weft_field *entry, const wf_type **type) {
    *type = type_spelled_by(o, member, entry);
    if (!entry || !entry->type || strcmp(entry->type, "struct") == 0 || !wf_entry_is_of_struct(entry)) return WEFT_OK;

    const wf_type *named = type_named_by(o, entry);
    if (named && named == *type) return WEFT_OK;
    bool may_be_alias = member->form == WF_FORM_NAMED || member->form == WF_FORM_OBSCURE;
    if (named && may_be_alias && entry->size && entry->private_holds == WEFT_HOLDS_OTHER_) {
        *type = named;
        return can_nest(o, named) ? WEFT_OK : refuse_nested(o, named);
    }
    if (!*type && member->form != WF_FORM_STRUCT) return WEFT_OK;
    return wf_outline_refuse(o, o->path, "is not of the type \"%.60s\"; use \"struct\"", entry->type);
}

bool wf_may_own_text(const wf_outline *o, const wf_member *member) {
    return member->form == WF_FORM_SCALAR && member->scalar == WEFT_SCALAR_STRING && o->desc->drop;
}

static bool is_reference_scalar(weft_scalar scalar) {
    return scalar == WEFT_SCALAR_STRING || scalar == WEFT_SCALAR_ENTITY;
}

static bool spells_reference_holder(const wf_outline *o, wf_token spelling) {
    wf_match match = wf_spelling_find(o->types, spelling);
    if (!match.same && match.candidates > 1) return true;
    const wf_type *type = match.same ? match.same : match.candidate;
    for (uint32_t i = 0; type && i < type->info.field_count; i++)
        if (is_reference_scalar(type->info.fields[i].scalar)) return true;
    return false;
}

/* For what the parser does not see into, such as a template's arguments. */
static bool mentions_reference(const wf_outline *o, const char *start, const char *end) {
    for (wf_token at = wf_token_at(start); at.length && at.start < end; at = wf_token_after(at)) {
        wf_token second = wf_token_after(at);
        bool is_text =
            wf_token_is(wf_token_after(second), "*") && ((wf_token_is(at, "const") && wf_token_is(second, "char")) ||
                                                         (wf_token_is(at, "char") && wf_token_is(second, "const")));
        if (wf_token_is(at, "weft_entity") || (is_text && !o->desc->drop)) return true;
        if (wf_token_is_word(at) && !wf_token_among(second, "* ::") && spells_reference_holder(o, at)) return true;
    }
    return false;
}

static bool member_shows_reference(const wf_outline *o, const wf_member *member) {
    if (member->form == WF_FORM_SCALAR) return is_reference_scalar(member->scalar) && !wf_may_own_text(o, member);
    if (member->form != WF_FORM_NAMED && member->form != WF_FORM_OBSCURE) return false;
    wf_token type = member->type;
    if (member->form == WF_FORM_NAMED && spells_reference_holder(o, type)) return true;
    const char *unseen = member->form == WF_FORM_NAMED ? memchr(type.start, '<', type.length) : type.start;
    return unseen && mentions_reference(o, unseen, member->name.length ? member->name.start : unseen);
}

bool wf_shows_references(const wf_outline *o, const wf_members *members) {
    const wf_member *target = o->desc->kind == WEFT_KIND_RELATIONSHIP ? members->first : NULL;
    for (const wf_member *member = members->latest; member; member = member->earlier)
        if (member != target && member_shows_reference(o, member)) return true;
    return mentions_reference(o, members->unread, members->unread + strlen(members->unread));
}

static const char *or_without_fields(const wf_outline *o) {
    return o->has_references ? "" : ", or register the type as opaque, transient or with save hooks";
}

/* Ends with an entry that the user can copy: for the member, or for its first element `rank` dimensions down. */
static weft_result advise_entry_at(wf_outline *o, const char *problem, uint32_t rank, const char *type) {
    static const char zeros[] = "[0][0][0][0][0][0][0][0]";
    wf_token outer = wf_spelling_of(o->desc->type);
    return wf_outline_refuse(o, o->path, "%s add WEFT_FIELD(%.*s, %.60s%.*s, \"%.60s\") to .fields", problem,
                             QUOTED(outer), o->path, (int)(rank * strlen("[0]")), zeros, type);
}

static weft_result advise_entry(wf_outline *o, const char *problem, const char *type) {
    return advise_entry_at(o, problem, 0, type);
}

/* An entry for the first element works however many dimensions a typedef adds, but does not tell the lengths. */
static uint32_t rank_to_advise(const wf_member *member) {
    for (uint32_t i = 0; i < member->rank; i++)
        if (!member->lengths[i]) return 0;
    return member->rank;
}

static weft_result refuse_unknown_type(wf_outline *o, const wf_member *member, uint32_t rank, const char *problem) {
    char text[WEFT_MAX_MESSAGE];
    (void)snprintf(text, sizeof text, "has the type %.*s, %s", QUOTED(member->type), problem);
    return advise_entry_at(o, text, rank, "...");
}

static weft_result refuse_unplaced(wf_outline *o, const wf_member *member) {
    const char *type = member->form == WF_FORM_SCALAR ? weft_scalar_name(member->scalar) : "struct";
    if (member->attributed) return advise_entry(o, "has an attribute or an alignment that Weft cannot work out;", type);
    return advise_entry(o, "has a length that Weft cannot work out; write it with numbers and macros, or", type);
}

static weft_result refuse_guess(wf_outline *o, const wf_member *member, const wf_type *candidate) {
    char text[WEFT_MAX_MESSAGE];
    (void)snprintf(text, sizeof text,
                   "has the type %.*s, which no registered type is spelled as; register it or give its own type, or if "
                   "it is this one,",
                   QUOTED(member->type));
    return advise_entry(o, text, candidate->handle.name);
}

static weft_result refuse_named(wf_outline *o, const wf_member *member) {
    wf_match match = wf_spelling_find(o->types, member->type);
    if (match.same && !can_nest(o, match.same)) return refuse_nested(o, match.same);
    if (match.same && type_spelled_by(o, member, wf_outline_entry(o, o->path, o->path_length)))
        return refuse_unplaced(o, member);
    if (match.same)
        return refuse_unknown_type(o, member, 0, "which its entries show not to be this world's; with its own type,");
    if (match.candidates == 1) return refuse_guess(o, member, match.candidate);
    if (match.candidates)
        return refuse_unknown_type(o, member, 0, "which several of this world's types could be; with the name of one,");
    if (wf_is_std_array(member->type))
        return refuse_unknown_type(
            o, member, 0, "which Weft cannot see into; with the scalar or the registered struct that it holds,");
    return refuse_unknown_type(o, member, rank_to_advise(member),
                               "which this world lacks; if it is a struct, register it first; if it is an enum or a "
                               "typedef, then with a type such as int32_t or float,");
}

wf_token wf_first_name_in(const wf_member *member) {
    while (!member->name.length && member->inner) member = member->inner;
    return member->name.length ? member->name : (wf_token){"", 0};
}

weft_result wf_refuse_union(wf_outline *o, const wf_member *member) {
    const char *way_out = "add a WEFT_FIELD to .fields for a member that covers all the others, or one of \"uint8_t\" "
                          "for a named union's bytes";
    if (member->name.length || !member->inner)
        return wf_outline_refuse(o, o->path, "is a union; %s%s", way_out, or_without_fields(o));
    return wf_outline_refuse(o, o->path, "has \"%.*s\" in an anonymous union; %s%s", QUOTED(wf_first_name_in(member)),
                             way_out, or_without_fields(o));
}

weft_result wf_refuse_member(wf_outline *o, const wf_member *member) {
    switch (member->form) {
    case WF_FORM_NAMED: return refuse_named(o, member);
    case WF_FORM_ENUM:
        return advise_entry_at(o, "is an enum, whose size the text does not tell;", rank_to_advise(member), "int32_t");
    case WF_FORM_VARYING:
        return wf_outline_refuse(o, o->path,
                                 "has the type %.*s, whose size differs between platforms; use one of a fixed size, "
                                 "such as int64_t, uint32_t or double",
                                 QUOTED(member->type));
    case WF_FORM_OBSCURE:
        return refuse_unknown_type(o, member, rank_to_advise(member),
                                   "which Weft cannot see into; for it or for each of its members,");
    case WF_FORM_UNION:
        return advise_entry(o, "is an array of unions with a length that Weft cannot work out;", "uint8_t");
    case WF_FORM_BIT_FIELD:
        return wf_outline_refuse(o, o->path, "%s; use a whole integer or a bool%s",
                                 member->name.length ? "is a bit-field" : "has a bit-field without a name",
                                 or_without_fields(o));
    case WF_FORM_FLEXIBLE:
        return wf_outline_refuse(o, o->path, "is an array without a length; give it one, or use a buffer");
    default:
        if (!wf_may_own_text(o, member)) return refuse_unplaced(o, member);
        return advise_entry_at(o, "is text that the drop hook might free; with \"string\" instead if it does not,",
                               rank_to_advise(member), "pointer");
    }
}
