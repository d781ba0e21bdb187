/* An outline: the fields of a WEFT_STRUCT while they are being worked out. */
#ifndef WF_TYPE_OUTLINE_H
#define WF_TYPE_OUTLINE_H

#include "type/members.h"
#include "type/type.h"

enum { WF_MAX_PATH = 256 }; /* bytes in a field's name, its NUL included */

typedef struct wf_outline_field {
    weft_field_info info;
    const weft_field_info *origin; /* the field of a registered type that it repeats, or NULL */
    /* Not 0 if it follows something of unknown size, and so may really be later by a multiple of this. */
    uint32_t doubt;
    bool allows_no_gap; /* it is in a union, another member of which may use the bytes after it */
    bool is_pinned;     /* the compiler has given its offset */
} wf_outline_field;

typedef struct wf_outline {
    const wf_types *types;
    const weft_type_desc *desc;
    weft_field *entries; /* a copy of the desc's `fields`, which flattening may rewrite */
    uint32_t entry_count;
    bool has_references; /* strings or IDs, which the world could not look after without fields */
    wf_heap *heap;
    wf_arena *arena;
    WF_VEC(wf_outline_field) fields;
    char path[WF_MAX_PATH]; /* of the member at hand */
    size_t path_length;
    /* A problem is not reported at once, since a type that needs no fields is forgiven it. */
    char problem[WEFT_MAX_MESSAGE];
} wf_outline;

/* The room that a member takes. */
typedef struct wf_extent {
    uint64_t size;
    uint32_t align;
    bool may_be_larger, may_be_stricter; /* than `size`, and than `align` */
} wf_extent;

/* Notes a problem with a member, or with the whole type if `member` is empty. */
WF_PRINTF(3, 4) void wf_outline_note(wf_outline *o, const char *member, const char *format, ...);
#define wf_outline_refuse(o, member, ...) (wf_outline_note(o, member, __VA_ARGS__), WEFT_ERROR_ARGUMENT)
#define wf_outline_limit(o, member, ...) (wf_outline_note(o, member, __VA_ARGS__), WEFT_ERROR_LIMIT)

#define WF_OR_DECLARE "use WEFT_DECLARE and list the fields"

/* Lengthens the path, and cuts it back. */
weft_result wf_outline_enter(wf_outline *o, const char *text, size_t length);
void wf_outline_leave(wf_outline *o, size_t path_length);

/* Adds a field whose name is the path and then `rest`. */
weft_result wf_outline_add(wf_outline *o, const char *rest, wf_outline_field field);

/* A copy in the arena. NULL if memory ran out. */
const char *wf_outline_keep(wf_outline *o, const char *text, size_t length);

/* The entry of that name, or NULL. */
const weft_field *wf_outline_entry(const wf_outline *o, const char *name, size_t length);

/* Under `#pragma pack`, the struct's alignment is the limit that the pragma set. */
static inline uint32_t wf_strictest_align(const wf_outline *o) {
    return o->desc->type->align ? o->desc->type->align : WEFT_MAX_ALIGN;
}

/* Whether `name` is the path of `length` bytes, or that of something inside it. */
static inline bool wf_is_within(const char *name, const char *path, size_t length) {
    return strncmp(name, path, length) == 0 && (!name[length] || name[length] == '.' || name[length] == '[');
}

#endif
