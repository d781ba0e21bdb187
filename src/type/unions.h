/* Unions that the text defines. One member lends its fields, which must keep whatever the others may hold. */
#ifndef WF_TYPE_UNIONS_H
#define WF_TYPE_UNIONS_H

#include "type/outline.h"

/* Adds the fields of the member that the entries are for, with offsets from the start of the union. */
weft_result wf_union_flatten(wf_outline *o, const wf_member *member, uint32_t depth, wf_extent *extent);

/* Gives a union that is taken as bytes the alignment of its members, as far as the text tells it. */
weft_result wf_union_align(const wf_outline *o, const wf_member *member, uint32_t depth, wf_extent *extent);

/* For a union that has members of unknown extent, and whose fields start at `first`: any byte may be in use. */
weft_result wf_union_distrust(wf_outline *o, uint32_t first);

/* Refuses a field of such a union. */
weft_result wf_union_refuse_field(wf_outline *o, const weft_field_info *field);

/* Checks, once every field has its place, that those of such unions leave no byte out. */
weft_result wf_unions_check(wf_outline *o, uint32_t size);

#endif
