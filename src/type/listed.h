/* Members that are described by an entry for each of their parts, such as structs that the world lacks. */
#ifndef WF_TYPE_LISTED_H
#define WF_TYPE_LISTED_H

#include "type/outline.h"

/* Whether an entry is for this member of the struct or union at the outline's path, or for a part of it. */
bool wf_entry_is_for(const wf_outline *o, const weft_field *entry, const wf_member *inner);

/* Whether any entry is for a part of the member at the outline's path. */
bool wf_is_listed(const wf_outline *o, const wf_member *member);

/* Adds those entries as fields, with offsets from the first of them. */
weft_result wf_listed_add(wf_outline *o, const wf_member *member, wf_extent *extent);

#endif
