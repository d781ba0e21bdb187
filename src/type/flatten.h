/* Flattening a struct's members to fields. */
#ifndef WF_TYPE_FLATTEN_H
#define WF_TYPE_FLATTEN_H

#include "type/outline.h"

/* Adds the fields, where a compiler would put them. The extent has no padding at its end. */
weft_result wf_flatten(wf_outline *o, const wf_member *members, wf_extent *extent);

#endif
