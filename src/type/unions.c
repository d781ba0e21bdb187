/* Describing a union by one of its members. */
#include "type/unions.h"

#include "type/entries.h"
#include "type/flatten.h"
#include "type/layout.h"
#include "type/listed.h"
#include "type/obstacles.h"

#define NAME_OF(member) (int)WF_MIN(wf_first_name_in(member).length, 60), wf_first_name_in(member).start
#define UNION_AS_BYTES "give the whole union one entry of \"uint8_t\" for its bytes, and a name if it has none"

static bool has_placed_entry(const wf_outline *o, const wf_member *inner) {
    for (uint32_t i = 0; i < o->entry_count; i++)
        if (o->entries[i].size && wf_entry_is_for(o, &o->entries[i], inner)) return true;
    return false;
}

/* The world rewrites these on a load or in a copy, or does not keep them, so they can stand only for their like. */
static bool keeps_any_bits(weft_scalar scalar) {
    return scalar != WEFT_SCALAR_BOOL && scalar != WEFT_SCALAR_ENTITY && scalar != WEFT_SCALAR_STRING &&
           scalar != WEFT_SCALAR_POINTER;
}

/* Whether the outline's fields from `first` on, which do not overlap, keep every byte of `other`. The search goes round
 * from `*cursor`, where the last one ended, since both lists are nearly always in order. */
static bool fields_keep(const wf_outline *o, uint32_t first, const weft_field_info *other, uint32_t *cursor) {
    uint32_t kept = 0, count = o->fields.count - first, start = *cursor;
    for (uint32_t i = 0; i < count && kept < other->size; i++) {
        *cursor = (start + i) % count;
        const weft_field_info *field = &o->fields.items[first + *cursor].info;
        uint32_t from = WF_MAX(field->offset, other->offset);
        uint32_t to = WF_MIN(field->offset + field->size, other->offset + other->size);
        uint32_t step = wf_scalar_size(field->scalar);
        bool is_its_like = field->scalar == other->scalar && field->offset % step == other->offset % step;
        if (from < to && (is_its_like || keeps_any_bits(field->scalar))) kept += to - from;
    }
    return kept == other->size;
}

/* What the text tells of a member that has no entries. */
typedef struct union_rival {
    wf_extent extent;
    bool is_known, is_kept; /* the latter by the outline's fields from `first` on */
} union_rival;

static weft_result measure_rival(const wf_outline *o, const wf_member *inner, uint32_t depth, uint32_t first,
                                 union_rival *rival) {
    wf_arena arena = {0};
    wf_outline trial = {.types = o->types, .desc = o->desc, .heap = o->heap, .arena = &arena};
    *rival = (union_rival){.is_kept = true};
    weft_result result = wf_flatten_member(&trial, inner, depth, &rival->extent);
    rival->is_known = !result;
    for (uint32_t i = 0, cursor = 0; rival->is_known && rival->is_kept && i < trial.fields.count; i++)
        rival->is_kept = fields_keep(o, first, &trial.fields.items[i].info, &cursor);
    wf_vec_free(o->heap, &trial.fields);
    wf_arena_free(o->heap, &arena);
    return result == WEFT_ERROR_MEMORY ? result : WEFT_OK;
}

static weft_result choose_union_member(wf_outline *o, const wf_member *member, const wf_member **chosen) {
    *chosen = NULL;
    for (const wf_member *inner = member->inner; inner; inner = inner->next) {
        if (!has_placed_entry(o, inner)) continue;
        if (*chosen)
            return wf_outline_refuse(o, o->path,
                                     "has a union with entries for \"%.*s\" and for \"%.*s\", which overlap; keep "
                                     "those of one member",
                                     NAME_OF(*chosen), NAME_OF(inner));
        *chosen = inner;
    }
    return WEFT_OK;
}

weft_result wf_union_flatten(wf_outline *o, const wf_member *member, uint32_t depth, wf_extent *extent) {
    const wf_member *chosen;
    WF_TRY(choose_union_member(o, member, &chosen));
    if (!chosen) return wf_refuse_union(o, member);
    uint32_t first = o->fields.count;
    WF_TRY(wf_flatten_member(o, chosen, depth, extent));
    WF_TRY(wf_entries_retype(o, first));
    for (const wf_member *inner = member->inner; inner; inner = inner->next) {
        if (inner == chosen) continue;
        union_rival rival;
        WF_TRY(measure_rival(o, inner, depth, first, &rival));
        if (!rival.is_known) {
            WF_TRY(wf_union_distrust(o, first));
            extent->may_be_larger = extent->may_be_stricter = true;
            continue;
        }
        if (!rival.is_kept)
            return wf_outline_refuse(o, o->path,
                                     "has a union whose entries leave out part of \"%.*s\", or would not keep it as it "
                                     "is; list a member that covers all the others, or " UNION_AS_BYTES,
                                     NAME_OF(inner));
        extent->size = WF_MAX(extent->size, rival.extent.size);
        extent->align = WF_MAX(extent->align, rival.extent.align);
    }
    return WEFT_OK;
}

weft_result wf_union_align(const wf_outline *o, const wf_member *member, uint32_t depth, wf_extent *extent) {
    extent->may_be_stricter = false;
    for (const wf_member *inner = member->inner; inner; inner = inner->next) {
        union_rival rival;
        WF_TRY(measure_rival(o, inner, depth, o->fields.count, &rival));
        if (rival.is_known) extent->align = WF_MAX(extent->align, rival.extent.align);
        extent->may_be_stricter |= !rival.is_known;
    }
    return WEFT_OK;
}

weft_result wf_union_refuse_field(wf_outline *o, const weft_field_info *field) {
    return wf_outline_refuse(o, field->name,
                             "is in a union with a member that Weft cannot see into, and might not keep all of "
                             "that; " UNION_AS_BYTES);
}

weft_result wf_union_distrust(wf_outline *o, uint32_t first) {
    for (uint32_t i = first; i < o->fields.count; i++) {
        if (!keeps_any_bits(o->fields.items[i].info.scalar)) return wf_union_refuse_field(o, &o->fields.items[i].info);
        o->fields.items[i].allows_no_gap = true;
    }
    return WEFT_OK;
}

/* The search starts after the field itself, where its neighbour nearly always is. */
static bool is_followed_at_once(const wf_outline *o, uint32_t index, uint32_t size) {
    uint32_t end = o->fields.items[index].info.offset + o->fields.items[index].info.size;
    for (uint32_t i = 1; end != size && i < o->fields.count; i++)
        if (o->fields.items[(index + i) % o->fields.count].info.offset == end) return true;
    return end == size;
}

weft_result wf_unions_check(wf_outline *o, uint32_t size) {
    for (uint32_t i = 0; i < o->fields.count; i++)
        if (o->fields.items[i].allows_no_gap && !is_followed_at_once(o, i, size))
            return wf_union_refuse_field(o, &o->fields.items[i].info);
    return WEFT_OK;
}
