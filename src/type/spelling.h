/* Finding a registered type by the way that C spells it, which need not be its name. */
#ifndef WF_TYPE_SPELLING_H
#define WF_TYPE_SPELLING_H

#include "type/tokens.h"
#include "type/type.h"

wf_token wf_spelling_of(const weft_type *handle);

/* What follows the spelling in a handle's declaration. NULL unless it is that of a WEFT_STRUCT. */
const char *wf_declared_members(const weft_type *handle);

/* `by_spelling` has room. */
void wf_spelling_add(wf_types *types, wf_type *type);

/* The type that a member's text may mean: either may have namespaces that the other leaves out. NULL if there is none,
 * or more than one, which sets `*ambiguous`. */
const wf_type *wf_spelling_find(const wf_types *types, wf_token spelling, bool *ambiguous);

#endif
