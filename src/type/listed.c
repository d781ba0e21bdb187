/* Taking the fields of a member from the desc's entries. */
#include "type/listed.h"

#include "type/entries.h"
#include "type/layout.h"

/* The members of an anonymous struct or union go by their own names. */
static bool path_leads_into(const char *path, const wf_member *member) {
    if (member->name.length) return wf_is_within(path, member->name.start, member->name.length);
    for (const wf_member *inner = member->inner; inner; inner = inner->next)
        if (path_leads_into(path, inner)) return true;
    return false;
}

bool wf_entry_is_for(const wf_outline *o, const weft_field *entry, const wf_member *inner) {
    if (o->path_length && !wf_is_within(entry->name, o->path, o->path_length)) return false;
    const char *rest = entry->name + o->path_length;
    return path_leads_into(rest + (*rest == '.'), inner);
}

static bool is_entry_for_part(const wf_outline *o, const wf_member *member, const weft_field *entry) {
    if (!member->name.length) return wf_entry_is_for(o, entry, member);
    return wf_is_within(entry->name, o->path, o->path_length) &&
           (entry->name[o->path_length] || !wf_entry_is_of_struct(entry));
}

bool wf_is_listed(const wf_outline *o, const wf_member *member) {
    for (uint32_t i = 0; i < o->entry_count; i++)
        if (is_entry_for_part(o, member, &o->entries[i])) return true;
    return false;
}

static bool entry_starts_earlier(const void *a, const void *b) {
    return (*(const weft_field *const *)a)->offset < (*(const weft_field *const *)b)->offset;
}

weft_result wf_listed_add(wf_outline *o, const wf_member *member, wf_extent *extent) {
    const weft_field *parts[WEFT_MAX_FIELDS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < o->entry_count; i++)
        if (is_entry_for_part(o, member, &o->entries[i])) parts[count++] = &o->entries[i];
    wf_sort(parts, 0, count, sizeof(void *), entry_starts_earlier);

    /* A part may have been left out, or padding may follow the last. */
    *extent = (wf_extent){.align = 1, .may_be_larger = true, .may_be_stricter = true};
    uint32_t most_align = wf_strictest_align(o);
    for (uint32_t i = 0; i < count; i++) {
        wf_outline_field field = {0};
        WF_TRY(wf_entry_field(o, parts[i], &field.info));
        field.info.offset -= parts[0]->offset;
        uint32_t end = (uint32_t)extent->size, align = wf_scalar_align(field.info.scalar);
        if (i && field.info.offset < end)
            return wf_outline_refuse(o, parts[i]->name, "overlaps \"%.60s\"; list each byte once", parts[i - 1]->name);
        if (!wf_is_padding(end, field.info.offset, align, WF_MAX(align, most_align)))
            return wf_outline_refuse(o, parts[i]->name,
                                     "follows %" PRIu32 " bytes that are no field; list every member",
                                     field.info.offset - end);
        WF_TRY(wf_outline_add(o, parts[i]->name + o->path_length, field));
        extent->size = field.info.offset + field.info.size;
        extent->align = WF_MAX(extent->align, align);
    }
    return WEFT_OK;
}
