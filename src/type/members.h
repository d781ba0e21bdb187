/* The members of a struct, as far as its text tells. */
#ifndef WF_TYPE_MEMBERS_H
#define WF_TYPE_MEMBERS_H

#include "type/tokens.h"

enum { WF_MAX_RANK = 8, WF_MAX_STRUCT_DEPTH = 16 };

typedef enum wf_form {
    WF_FORM_SCALAR,
    WF_FORM_NAMED,  /* its type is a name, which the world may know */
    WF_FORM_STRUCT, /* defined in the text, as a union may be */
    WF_FORM_UNION,
    WF_FORM_ENUM,
    WF_FORM_VARYING, /* its size differs between platforms */
    WF_FORM_OBSCURE, /* such as an atomic type, or an alias that the text defines */
    WF_FORM_BIT_FIELD,
    WF_FORM_FLEXIBLE /* an array with empty brackets */
} wf_form;

typedef struct wf_member {
    wf_token name, type; /* an anonymous member's name has no length */
    wf_form form;
    weft_scalar scalar;
    uint32_t align;  /* what _Alignas asks for, or 0 */
    bool attributed; /* it has an attribute, or an _Alignas of unknown value, that may have moved it */
    bool is_union;   /* the text says so, even if it does not define it */
    uint32_t rank, lengths[WF_MAX_RANK]; /* 0 for one that is not known */
    const struct wf_member *inner, *next;
    const struct wf_member *earlier; /* the one that was read before it, at any depth */
} wf_member;

typedef struct wf_members {
    const wf_member *first, *latest; /* the list by `next`, and that by `earlier` */
    const char *unread;              /* the declaration that could not be read, or the end of the text */
} wf_members;

/* Parses "{ ... }" for the struct that is spelled `name`. The members, which are taken from the arena, point into the
 * text. On WEFT_ERROR_ARGUMENT they are those that could be read. */
weft_result wf_members_parse(wf_heap *heap, wf_arena *arena, wf_token name, const char *text, wf_members *members);

#endif
