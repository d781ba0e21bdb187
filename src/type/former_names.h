/* The former names of a WEFT_STRUCT's fields. */
#ifndef WF_TYPE_FORMER_NAMES_H
#define WF_TYPE_FORMER_NAMES_H

#include "type/outline.h"

/* Gives each field every name that it may have had: by its entry, in a nested type, and by the entries of the members
 * that it is inside. */
weft_result wf_former_names_gather(wf_outline *o);

#endif
