/* Laying out members as a compiler does. Each adds its fields with offsets from its own start, and is then moved into
 * place. Where something is not known the smallest value is assumed, so no field is ever put later than it really is.
 */
#include "type/flatten.h"

#include "type/constant.h"
#include "type/entries.h"
#include "type/layout.h"
#include "type/listed.h"
#include "type/obstacles.h"
#include "type/spelling.h"
#include "type/unions.h"

#include <stdio.h>

static weft_result flatten_struct(wf_outline *o, const wf_member *members, uint32_t depth, wf_extent *extent);

/* The product of the lengths that are known, held just past any size that a type can have. */
static uint64_t known_elements(const wf_member *member) {
    uint64_t count = 1;
    for (uint32_t i = 0; i < member->rank; i++)
        count = WF_MIN(count * WF_MAX(member->lengths[i], 1), WEFT_MAX_SIZE + 1);
    return count;
}

static uint32_t unknown_lengths(const wf_member *member) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < member->rank; i++) count += !member->lengths[i];
    return count;
}

static weft_result check_extent(wf_outline *o, uint64_t size) {
    if (size <= WEFT_MAX_SIZE) return WEFT_OK;
    return wf_outline_limit(o, o->path, "takes it past %u bytes; make it smaller", WEFT_MAX_SIZE);
}

/* An array of scalars is one field. */
static weft_result flatten_scalars(wf_outline *o, weft_scalar scalar, uint64_t length, wf_extent *extent) {
    *extent = (wf_extent){.size = length * wf_scalar_size(scalar), .align = wf_scalar_align(scalar)};
    WF_TRY(check_extent(o, extent->size));
    weft_field_info info = {.scalar = scalar, .length = (uint32_t)length, .size = (uint32_t)extent->size};
    return wf_outline_add(o, "", (wf_outline_field){.info = info});
}

static weft_result flatten_by_entry(wf_outline *o, const wf_member *member, const weft_field *entry,
                                    wf_extent *extent) {
    weft_field_info field = {.scalar = member->scalar, .length = entry->size / wf_scalar_size(member->scalar)};
    if (member->form != WF_FORM_SCALAR || wf_may_own_text(o, member)) WF_TRY(wf_entry_field(o, entry, &field));
    if (!field.length) return wf_refuse_member(o, member);
    WF_TRY(flatten_scalars(o, field.scalar, field.length, extent));
    /* A typedef can hide an alignment, which that of the whole type then betrays. */
    bool is_over_aligned = o->desc->type->align > wf_scalar_align(WEFT_SCALAR_DOUBLE);
    bool is_scalar = member->form == WF_FORM_SCALAR || entry->private_holds != WEFT_HOLDS_OTHER_;
    extent->may_be_stricter = !is_scalar || (member->form != WF_FORM_SCALAR && is_over_aligned);
    return WEFT_OK;
}

static weft_result flatten_registered(wf_outline *o, const wf_type *type, wf_extent *extent) {
    WF_TRY(wf_outline_enter(o, ".", 1));
    for (uint32_t i = 0; i < type->info.field_count; i++) {
        wf_outline_field field = {.info = type->info.fields[i], .origin = &type->info.fields[i]};
        field.info.formerly = NULL;
        WF_TRY(wf_outline_add(o, field.info.name, field));
    }
    wf_outline_leave(o, o->path_length - 1);
    *extent = (wf_extent){.size = type->handle.size, .align = type->handle.align};
    return WEFT_OK;
}

/* Adds the indices of an array's element to the path. */
static weft_result enter_element(wf_outline *o, const wf_member *array, uint64_t element) {
    uint32_t indices[WF_MAX_RANK] = {0};
    for (uint32_t i = array->rank; element && i-- > 0; element /= array->lengths[i])
        indices[i] = (uint32_t)(element % array->lengths[i]);
    for (uint32_t i = 0; i < array->rank; i++) {
        char text[sizeof "[4294967295]"];
        WF_TRY(wf_outline_enter(o, text, (size_t)snprintf(text, sizeof text, "[%" PRIu32 "]", indices[i])));
    }
    return WEFT_OK;
}

/* Repeats the fields from `first` on, which are those of the first element, for the others. */
static weft_result repeat_element(wf_outline *o, const wf_member *array, uint32_t first, wf_extent *extent) {
    size_t array_path = o->path_length, first_path = array_path + array->rank * strlen("[0]");
    uint64_t count = known_elements(array), stride = extent->size;
    uint32_t end = o->fields.count;
    extent->size *= count;
    WF_TRY(check_extent(o, extent->size));
    for (uint64_t element = 1; element < count; element++) {
        WF_TRY(enter_element(o, array, element));
        for (uint32_t i = first; i < end; i++) {
            wf_outline_field field = o->fields.items[i];
            field.info.offset += (uint32_t)(element * stride);
            if (i == first && extent->may_be_larger) field.doubt = extent->align;
            WF_TRY(wf_outline_add(o, field.info.name + first_path, field));
        }
        wf_outline_leave(o, array_path);
    }
    return WEFT_OK;
}

/* Finds the one length that is not known from the size of the whole array. */
static weft_result solve_length(wf_outline *o, wf_member *array, uint32_t size, const wf_extent *element) {
    uint64_t step = known_elements(array) * element->size;
    if (unknown_lengths(array) > 1 || element->may_be_larger)
        return wf_outline_refuse(o, o->path,
                                 "has lengths that its size does not tell; write them with numbers and macros");
    if (size % step)
        return wf_outline_refuse(o, o->path,
                                 "is %" PRIu32 " bytes, which is no whole number of its elements; register their type "
                                 "as it is defined",
                                 size);
    for (uint32_t i = 0; i < array->rank; i++)
        if (!array->lengths[i]) array->lengths[i] = (uint32_t)(size / step);
    return WEFT_OK;
}

static weft_result flatten_in_place(wf_outline *o, const wf_member *member, uint32_t depth, wf_extent *extent) {
    if (depth == WF_MAX_STRUCT_DEPTH)
        return wf_outline_limit(o, o->path, "is over %d structs deep; nest fewer", WF_MAX_STRUCT_DEPTH);
    if (member->form == WF_FORM_STRUCT) return flatten_struct(o, member->inner, depth, extent);
    WF_TRY(wf_union_flatten(o, member, depth, extent));
    extent->align = WF_MIN(extent->align, wf_strictest_align(o));
    return WEFT_OK;
}

/* A struct or union, or an array of them. `type` is NULL for one that the text defines. */
static weft_result flatten_structs(wf_outline *o, wf_member member, const wf_type *type, const weft_field *entry,
                                   uint32_t depth, wf_extent *extent) {
    uint32_t size = entry ? entry->size : 0, first = o->fields.count;
    size_t path_length = o->path_length;
    /* The entries for a union's member tell where it is. */
    bool is_unplaced = member.attributed && member.form != WF_FORM_UNION;
    if (!size && (is_unplaced || unknown_lengths(&member))) return wf_refuse_member(o, &member);
    WF_TRY(enter_element(o, &member, 0));
    WF_TRY(type ? flatten_registered(o, type, extent) : flatten_in_place(o, &member, depth + 1, extent));
    wf_outline_leave(o, path_length);
    extent->size = wf_round_up((size_t)extent->size, extent->align);
    extent->may_be_larger |= extent->may_be_stricter;
    if (unknown_lengths(&member)) WF_TRY(solve_length(o, &member, size, extent));
    WF_TRY(repeat_element(o, &member, first, extent));
    if (!size || extent->may_be_larger || size == extent->size) return WEFT_OK;
    return wf_outline_refuse(
        o, o->path,
        "is %" PRIu32 " bytes, but %" PRIu64 " by its type; register that as it is defined, "
        "give each of its members an entry, or for a typedef of an array add [] to the entry's type",
        size, extent->size);
}

/* Whether the member's type is itself an array of the type that its entry names. Size alone does not show that, since
 * the entry may name the wrong type. */
static bool hides_array(const wf_member *member, const wf_type *type, const weft_field *entry) {
    if (!entry || !entry->type || member->rank == WF_MAX_RANK) return false;
    if (wf_is_std_array(member->type) && !wf_is_std_array(wf_spelling_of(&type->handle))) return true;
    return strchr(entry->type, '[') && !unknown_lengths(member) &&
           entry->size > known_elements(member) * type->handle.size;
}

/* The product of the lengths in an entry's type, or 0 if one is left out. */
static uint64_t stated_elements(const char *type) {
    const char *at = strchr(type, '[');
    uint64_t count = at != NULL;
    for (; at; at = strchr(at + 1, '[')) count = WF_MIN(count * wf_constant_in(wf_token_at(at)), WEFT_MAX_SIZE + 1);
    return count;
}

static weft_result flatten_hidden_array(wf_outline *o, wf_member member, const wf_type *type, const weft_field *entry,
                                        uint32_t depth, wf_extent *extent) {
    uint64_t stated = stated_elements(entry->type);
    if (stated && stated * type->handle.size != entry->size)
        return wf_outline_refuse(o, o->path, "is %" PRIu32 " bytes, which \"%.60s\" is not; name its own type",
                                 entry->size, entry->type);
    member.lengths[member.rank++] = 0;
    return flatten_structs(o, member, type, entry, depth, extent);
}

/* The entries for the first element of an array stand for every element. */
static weft_result flatten_listed(wf_outline *o, const wf_member *member, wf_extent *extent) {
    wf_member array = *member;
    if (unknown_lengths(member)) array.rank = 0;
    size_t path_length = o->path_length;
    uint32_t first = o->fields.count;
    WF_TRY(enter_element(o, &array, 0));
    bool is_listed = wf_is_listed(o, member);
    if (is_listed) WF_TRY(wf_listed_add(o, member, extent));
    if (member->is_union) WF_TRY(wf_union_distrust(o, first));
    wf_outline_leave(o, path_length);
    return is_listed ? repeat_element(o, &array, first, extent) : wf_refuse_member(o, member);
}

static weft_result flatten_member(wf_outline *o, const wf_member *member, uint32_t depth, wf_extent *extent) {
    if (member->form == WF_FORM_BIT_FIELD || member->form == WF_FORM_FLEXIBLE) return wf_refuse_member(o, member);
    if (member->name.length) WF_TRY(wf_entries_widen(o, member));
    const weft_field *entry = member->name.length ? wf_outline_entry(o, o->path, o->path_length) : NULL;
    if (member->form == WF_FORM_SCALAR) {
        if (!member->attributed && !unknown_lengths(member) && !wf_may_own_text(o, member))
            return flatten_scalars(o, member->scalar, known_elements(member), extent);
        return entry ? flatten_by_entry(o, member, entry, extent) : wf_refuse_member(o, member);
    }
    const wf_type *type;
    WF_TRY(wf_nested_type(o, member, entry, &type));
    if (type && hides_array(member, type, entry)) return flatten_hidden_array(o, *member, type, entry, depth, extent);
    if (type || member->form == WF_FORM_STRUCT) return flatten_structs(o, *member, type, entry, depth, extent);
    bool is_scalar_entry = entry && entry->type && strcmp(entry->type, "struct") != 0;
    if (member->form != WF_FORM_UNION)
        return is_scalar_entry ? flatten_by_entry(o, member, entry, extent) : flatten_listed(o, member, extent);
    if (!is_scalar_entry) return flatten_structs(o, *member, NULL, entry, depth, extent);
    WF_TRY(flatten_by_entry(o, member, entry, extent));
    return depth + 1 < WF_MAX_STRUCT_DEPTH ? wf_union_align(o, member, depth + 1, extent) : WEFT_OK;
}

static weft_result enter_and_flatten(wf_outline *o, const wf_member *member, uint32_t depth, wf_extent *extent) {
    if (member->name.length && o->path_length) WF_TRY(wf_outline_enter(o, ".", 1));
    if (member->name.length) WF_TRY(wf_outline_enter(o, member->name.start, member->name.length));
    WF_TRY(flatten_member(o, member, depth, extent));
    extent->align = WF_MAX(extent->align, member->align);
    extent->may_be_stricter |= member->attributed;
    return WEFT_OK;
}

weft_result wf_flatten_member(wf_outline *o, const wf_member *member, uint32_t depth, wf_extent *extent) {
    size_t path_length = o->path_length;
    WF_TRY(enter_and_flatten(o, member, depth, extent));
    wf_outline_leave(o, path_length);
    return WEFT_OK;
}

/* Where the entries put the outermost member whose fields start at `first`. False if none has an offset. */
static bool find_given_start(const wf_outline *o, uint32_t first, int64_t *start) {
    const weft_field *whole = wf_outline_entry(o, o->path, o->path_length);
    if (whole && whole->size) {
        *start = whole->offset;
        return true;
    }
    for (uint32_t k = 0; k < o->entry_count; k++) {
        const weft_field *entry = &o->entries[k];
        size_t length = strlen(entry->name);
        uint32_t lowest = UINT32_MAX;
        for (uint32_t i = first; entry->size && i < o->fields.count; i++) {
            const weft_field_info *field = &o->fields.items[i].info;
            if (wf_is_within(field->name, entry->name, length)) lowest = WF_MIN(lowest, field->offset);
        }
        if (lowest == UINT32_MAX) continue;
        *start = (int64_t)entry->offset - lowest;
        return true;
    }
    return false;
}

/* Puts the member whose fields start at `first` after those that `whole` has so far. */
static weft_result place_member(wf_outline *o, uint32_t first, const wf_extent *own, bool is_outermost,
                                wf_extent *whole) {
    uint32_t most_align = wf_strictest_align(o);
    uint32_t align = WF_MIN(own->align, most_align), end = (uint32_t)whole->size;
    int64_t start = (int64_t)wf_round_up(end, align);
    if (is_outermost && (whole->may_be_larger || own->may_be_stricter) && find_given_start(o, first, &start)) {
        if (start < end)
            return wf_outline_refuse(o, o->path, "starts inside the member before it; correct the entries of both");
        if (start > end && first && o->fields.items[first - 1].allows_no_gap)
            return wf_union_refuse_field(o, &o->fields.items[first - 1].info);
        if (!wf_is_padding(end, (uint32_t)start, 1, most_align))
            return wf_outline_refuse(o, o->path, "follows %" PRId64 " bytes that are no field; list every member",
                                     start - end);
    } else if (whole->may_be_larger) {
        o->fields.items[first].doubt = align;
    }
    whole->size = (uint64_t)start + own->size;
    WF_TRY(check_extent(o, whole->size));
    for (uint32_t i = first; i < o->fields.count; i++) o->fields.items[i].info.offset += (uint32_t)start;
    whole->align = WF_MAX(whole->align, align);
    whole->may_be_larger = own->may_be_larger;
    whole->may_be_stricter |= own->may_be_stricter;
    return WEFT_OK;
}

static weft_result flatten_struct(wf_outline *o, const wf_member *members, uint32_t depth, wf_extent *extent) {
    if (!members) return wf_outline_refuse(o, o->path, "has no members; give it some, or use WEFT_DECLARE_TAG");
    *extent = (wf_extent){.align = 1};
    size_t path_length = o->path_length;
    for (const wf_member *member = members; member; member = member->next) {
        uint32_t first = o->fields.count;
        wf_extent own = {0};
        WF_TRY(enter_and_flatten(o, member, depth, &own));
        WF_TRY(place_member(o, first, &own, depth == 0, extent));
        wf_outline_leave(o, path_length);
    }
    return WEFT_OK;
}

weft_result wf_flatten(wf_outline *o, const wf_member *members, wf_extent *extent) {
    return flatten_struct(o, members, 0, extent);
}
