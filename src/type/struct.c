/* From the text of a WEFT_STRUCT to a layout that agrees with all that the compiler has told of it. */
#include "type/struct.h"

#include "type/entries.h"
#include "type/flatten.h"
#include "type/former_names.h"
#include "type/obstacles.h"
#include "type/spelling.h"
#include "type/unions.h"

/* A field after something of unknown size is where it was put only if the padding up to the next offset that the
 * compiler gave leaves it no room to be later. */
static weft_result check_doubts(wf_outline *o, uint32_t size) {
    const wf_outline_field *doubtful = NULL;
    int64_t latest = size;
    for (uint32_t i = o->fields.count; i-- > 0;) {
        const wf_outline_field *field = &o->fields.items[i];
        latest = field->is_pinned ? field->info.offset : latest - field->info.size;
        if (field->doubt && latest - field->info.offset >= field->doubt) doubtful = field;
    }
    if (!doubtful) return WEFT_OK;
    return wf_outline_refuse(o, doubtful->info.name,
                             "follows a struct or union whose size Weft cannot see; register that first, or list all "
                             "its members and add a WEFT_FIELD for this one too");
}

static weft_result check_struct_size(wf_outline *o, const wf_extent *extent, wf_layout *layout) {
    const weft_type *handle = o->desc->type;
    uint32_t align = handle->align ? handle->align : extent->align;
    uint32_t size = (uint32_t)wf_round_up((size_t)extent->size, align);
    uint32_t end = wf_handle_is_sized(handle) ? handle->size : size;
    WF_TRY(wf_unions_check(o, end));
    WF_TRY(check_doubts(o, end));
    if (wf_handle_is_sized(handle) && (size != handle->size || (align != extent->align && !extent->may_be_stricter)))
        return wf_outline_refuse(o, "",
                                 "is %" PRIu32 " bytes aligned to %" PRIu32 ", but its members make %" PRIu32
                                 " aligned to %" PRIu32 "; describe the structs in it in full and as they are defined, "
                                 "or " WF_OR_DECLARE,
                                 handle->size, align, (uint32_t)wf_round_up((size_t)extent->size, extent->align),
                                 extent->align);
    layout->size = size;
    layout->align = align;
    return WEFT_OK;
}

/* Only text that no compiler has seen can fail this. */
static weft_result check_distinct_names(wf_outline *o) {
    const char **names = wf_arena_take(o->heap, o->arena, o->fields.count * sizeof *names, WF_ALIGN);
    if (!names) return WEFT_ERROR_MEMORY;
    for (uint32_t i = 0; i < o->fields.count; i++) names[i] = o->fields.items[i].info.name;
    const char *repeated = wf_repeated_name(names, o->fields.count);
    return repeated ? wf_outline_refuse(o, repeated, "is declared twice; remove one") : WEFT_OK;
}

static weft_result hand_over_fields(wf_outline *o, wf_layout *layout) {
    layout->fields = wf_arena_take(o->heap, o->arena, o->fields.count * sizeof *layout->fields, WF_ALIGN);
    if (!layout->fields) return WEFT_ERROR_MEMORY;
    layout->field_count = o->fields.count;
    for (uint32_t i = 0; i < o->fields.count; i++) layout->fields[i] = o->fields.items[i].info;
    return WEFT_OK;
}

static weft_result outline_members(wf_outline *o, const wf_member *members, wf_layout *layout) {
    wf_extent extent;
    WF_TRY(wf_entries_open(o));
    WF_TRY(wf_flatten(o, members, &extent));
    WF_TRY(check_distinct_names(o));
    WF_TRY(wf_entries_apply(o));
    WF_TRY(check_struct_size(o, &extent, layout));
    WF_TRY(wf_former_names_gather(o));
    return hand_over_fields(o, layout);
}

static weft_result parse_members(wf_outline *o, wf_members *members) {
    const char *text = wf_declared_members(o->desc->type);
    if (*text == '!')
        return wf_outline_refuse(
            o, "", "is packed, yet has a member that is aligned beyond that; drop one, or " WF_OR_DECLARE);
    weft_result result = wf_members_parse(o->heap, o->arena, wf_spelling_of(o->desc->type), text, members);
    if (result != WEFT_ERROR_ARGUMENT) return result;
    return wf_outline_refuse(o, "",
                             "has text that Weft cannot read, \"%.*s\"; write it more plainly, or " WF_OR_DECLARE,
                             (int)WF_MIN(strcspn(members->unread, ";"), WF_MAX_PATH / 2), members->unread);
}

static bool is_target_member(const wf_member *member) {
    return wf_token_is(member->name, "target") && member->form == WF_FORM_SCALAR &&
           member->scalar == WEFT_SCALAR_ENTITY && !member->rank;
}

/* `opaque` is a promise, which the fields can show to be false. */
static weft_result check_opaque(wf_outline *o, const wf_layout *layout) {
    uint32_t size = 0;
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const weft_field_info *field = &layout->fields[i];
        if (field->scalar == WEFT_SCALAR_POINTER || field->scalar == WEFT_SCALAR_STRING)
            return wf_outline_refuse(o, field->name,
                                     "is a pointer, so the type cannot be opaque; leave that option out");
        size += field->size;
    }
    if (size == layout->size) return WEFT_OK;
    return wf_outline_refuse(o, "", "has padding, so it cannot be opaque; leave that option out");
}

/* Keeps the size, and no field but a relationship's target. */
static void drop_fields(const wf_outline *o, wf_layout *layout) {
    layout->fields = layout->listed;
    layout->field_count = o->desc->kind == WEFT_KIND_RELATIONSHIP;
}

/* A type that needs no fields gets them if it can. Entries show that it wants them. */
static bool can_go_without_fields(const weft_type_desc *desc) {
    bool has_entries = desc->fields[0].name || desc->fields[0].type;
    return (desc->opaque || desc->save || desc->transient) && !has_entries && wf_handle_is_sized(desc->type);
}

static weft_result describe_struct(wf_outline *o, wf_layout *layout) {
    const weft_type_desc *desc = o->desc;
    wf_members members = {.unread = ""};
    weft_result result = parse_members(o, &members);
    if (desc->kind == WEFT_KIND_RELATIONSHIP && members.first && !is_target_member(members.first))
        return wf_outline_refuse(o, "", "is a relationship; make weft_entity target its first member");
    o->has_references = wf_shows_references(o, &members);
    if (!result) result = outline_members(o, members.first, layout);

    /* The world may have gained the types that it lacked the first time, which must not make this one differ. */
    const wf_type *old = wf_types_find(o->types, desc->type);
    bool went_without = old && !wf_has_fields(old) && can_go_without_fields(desc);
    bool is_forgiven = went_without || (can_go_without_fields(desc) && (desc->opaque || !o->has_references));
    if (result == WEFT_ERROR_MEMORY || (result && !is_forgiven)) return result;
    if (!result && desc->opaque) WF_TRY(check_opaque(o, layout));
    if (result || desc->opaque || went_without) drop_fields(o, layout);
    return WEFT_OK;
}

weft_result wf_struct_layout(const wf_env *env, const wf_types *types, const weft_type_desc *desc, wf_layout *layout) {
    WF_TRY(wf_layout_build_bare(env, desc, layout));
    wf_outline o = {.types = types, .desc = desc, .heap = env->temporary, .arena = &layout->memory};
    weft_result result = describe_struct(&o, layout);
    wf_vec_free(o.heap, &o.fields);
    if (result == WEFT_ERROR_MEMORY) return wf_no_memory(env, "weft_register");
    return result ? wf_refuse(env, result, "weft_register: %s", o.problem) : WEFT_OK;
}
