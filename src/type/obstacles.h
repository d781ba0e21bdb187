/* The members that a struct's text is not enough to describe. */
#ifndef WF_TYPE_OBSTACLES_H
#define WF_TYPE_OBSTACLES_H

#include "type/outline.h"

/* The registered type whose fields a member can take, by its spelling or by its entry, which may be NULL. `*type` is
 * NULL if there is none. */
weft_result wf_nested_type(wf_outline *o, const wf_member *member, const weft_field *entry, const wf_type **type);

/* Whether the type's drop hook may own the text that a member points at, so that it must not be interned unasked. */
bool wf_may_own_text(const wf_outline *o, const wf_member *member);

/* Whether the text shows a member that is or may hold a string or an entity, other than a relationship's target. */
bool wf_shows_references(const wf_outline *o, const wf_members *members);

/* Says what is in the way of the member at the outline's path, and how to get past it. */
weft_result wf_refuse_member(wf_outline *o, const wf_member *member);

/* The same, for a union that no entry is for. */
weft_result wf_refuse_union(wf_outline *o, const wf_member *member);

/* Its name, or for an anonymous one that of its first member. */
wf_token wf_first_name_in(const wf_member *member);

#endif
