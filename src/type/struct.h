/* The layout of a type whose handle carries the text of its members. */
#ifndef WF_TYPE_STRUCT_H
#define WF_TYPE_STRUCT_H

#include "type/layout.h"

/* The caller frees the layout's memory, after a failure too. */
weft_result wf_struct_layout(const wf_env *env, const wf_types *types, const weft_type_desc *desc, wf_layout *layout);

#endif
