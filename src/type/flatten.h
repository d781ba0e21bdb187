/* Flattening a struct's members to fields. */
#ifndef WF_TYPE_FLATTEN_H
#define WF_TYPE_FLATTEN_H

#include "type/outline.h"

/* Adds the fields, where a compiler would put them. The extent has no padding at its end. */
weft_result wf_flatten(wf_outline *o, const wf_member *members, wf_extent *extent);

/* Adds the fields of one member of the struct or union at the outline's path, with offsets from its own start. */
weft_result wf_flatten_member(wf_outline *o, const wf_member *member, uint32_t depth, wf_extent *extent);

#endif
