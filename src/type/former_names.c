/* Combining the former names of a field with those of the members around it. */
#include "type/former_names.h"

enum { MAX_FORMER_NAMES = 1024 }; /* bytes for one field; renaming at every level multiplies them */

/* Names, each followed by a comma. The first is the field's own. */
typedef struct name_list {
    char text[WF_MAX_PATH + MAX_FORMER_NAMES];
    size_t length;
    bool is_full;
} name_list;

static void append_to_names(name_list *list, const char *text, size_t length) {
    list->is_full |= length >= sizeof list->text - list->length;
    if (list->is_full) return;
    memcpy(list->text + list->length, text, length);
    list->length += length;
}

/* Adds `before`, a name and `after`, for each name in `formerly`. */
static void add_former_names(name_list *list, wf_token before, const char *formerly, wf_token after) {
    for (formerly += strspn(formerly, ", "); *formerly && !list->is_full; formerly += strspn(formerly, ", ")) {
        size_t length = strcspn(formerly, ", ");
        append_to_names(list, before.start, before.length);
        append_to_names(list, formerly, length);
        append_to_names(list, after.start, after.length);
        append_to_names(list, ",", 1);
        formerly += length;
    }
}

/* Adds each name so far as it was before the member at `path` was renamed. */
static void add_renamed_member(name_list *list, wf_token path, const char *formerly) {
    for (size_t at = 0, end = list->length; at < end && !list->is_full;) {
        const char *name = list->text + at;
        size_t length = strcspn(name, ",");
        if (length > path.length && wf_is_within(name, path.start, path.length))
            add_former_names(list, (wf_token){"", 0}, formerly, (wf_token){name + path.length, length - path.length});
        at += length + 1;
    }
}

static weft_result gather_for_field(wf_outline *o, wf_outline_field *field) {
    const char *name = field->info.name;
    const wf_token nothing = {"", 0};
    size_t length = strlen(name);
    name_list list = {.length = 0};
    add_former_names(&list, nothing, name, nothing);

    const weft_field *entry = wf_outline_entry(o, name, length);
    if (entry && entry->formerly) add_former_names(&list, nothing, entry->formerly, nothing);
    if (field->origin && field->origin->formerly)
        add_former_names(&list, (wf_token){name, length - strlen(field->origin->name)}, field->origin->formerly,
                         nothing);
    for (size_t cut = length; cut-- > 0;) {
        entry = name[cut] == '.' || name[cut] == '[' ? wf_outline_entry(o, name, cut) : NULL;
        if (entry && entry->formerly) add_renamed_member(&list, (wf_token){name, cut}, entry->formerly);
    }
    if (list.is_full || list.length - length > MAX_FORMER_NAMES)
        return wf_outline_limit(o, name, "has over %d bytes of former names; drop the oldest", MAX_FORMER_NAMES);
    if (list.length == length + 1) return WEFT_OK;
    field->info.formerly = wf_outline_keep(o, list.text + length + 1, list.length - length - 2);
    return field->info.formerly ? WEFT_OK : WEFT_ERROR_MEMORY;
}

weft_result wf_former_names_gather(wf_outline *o) {
    for (uint32_t i = 0; i < o->fields.count; i++) WF_TRY(gather_for_field(o, &o->fields.items[i]));
    return WEFT_OK;
}
