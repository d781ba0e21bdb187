/* An outline's path, fields and problem. */
#include "type/outline.h"

#include <stdarg.h>
#include <stdio.h>

void wf_outline_note(wf_outline *o, const char *member, const char *format, ...) {
    const char *name = o->desc->type->name;
    int used = *member ? snprintf(o->problem, sizeof o->problem, "member \"%.60s\" of %.60s ", member, name)
                       : snprintf(o->problem, sizeof o->problem, "%.60s ", name);
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized) */
    (void)vsnprintf(o->problem + used, sizeof o->problem - (size_t)used, format, arguments);
    va_end(arguments);
}

weft_result wf_outline_enter(wf_outline *o, const char *text, size_t length) {
    if (length >= WF_MAX_PATH - o->path_length)
        return wf_outline_limit(o, o->path, "has a field whose name is over %d bytes; shorten it", WF_MAX_PATH - 1);
    memcpy(o->path + o->path_length, text, length);
    wf_outline_leave(o, o->path_length + length);
    return WEFT_OK;
}

void wf_outline_leave(wf_outline *o, size_t path_length) {
    o->path_length = path_length;
    o->path[path_length] = '\0';
}

const char *wf_outline_keep(wf_outline *o, const char *text, size_t length) {
    char *copy = wf_arena_take(o->heap, o->arena, length + 1, 1);
    if (!copy) return NULL;
    memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

weft_result wf_outline_add(wf_outline *o, const char *rest, wf_outline_field field) {
    if (o->fields.count == WEFT_MAX_STRUCT_FIELDS + (o->desc->kind == WEFT_KIND_RELATIONSHIP ? 1u : 0u))
        return wf_outline_limit(o, o->path,
                                "takes it past %d fields; use a buffer, or arrays of scalars, which count as one each",
                                WEFT_MAX_STRUCT_FIELDS);
    size_t path_length = o->path_length;
    WF_TRY(wf_outline_enter(o, rest, strlen(rest)));
    field.info.name = wf_outline_keep(o, o->path, o->path_length);
    wf_outline_leave(o, path_length);
    return field.info.name && wf_vec_push(o->heap, &o->fields, field) ? WEFT_OK : WEFT_ERROR_MEMORY;
}

const weft_field *wf_outline_entry(const wf_outline *o, const char *name, size_t length) {
    for (uint32_t i = 0; i < o->entry_count; i++) {
        const weft_field *entry = &o->entries[i];
        if (strncmp(entry->name, name, length) == 0 && !entry->name[length]) return entry;
    }
    return NULL;
}
