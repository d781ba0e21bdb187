/* Finding a registered type by the way that C spells it, which need not be its name. */
#ifndef WF_TYPE_SPELLING_H
#define WF_TYPE_SPELLING_H

#include "type/tokens.h"
#include "type/type.h"

wf_token wf_spelling_of(const weft_type *handle);

/* What follows the spelling in a handle's declaration. NULL unless it is that of a WEFT_STRUCT. */
const char *wf_declared_members(const weft_type *handle);

bool wf_is_std_array(wf_token spelling);

/* `by_spelling` has room. */
void wf_spelling_add(wf_types *types, wf_type *type);

/* What the world has for the type that a member's text names. */
typedef struct wf_match {
    const wf_type *same; /* the only type that is spelled exactly so, or NULL */
    /* The types that it may mean. The text does not tell which namespace it stands in, so a spelling that differs only
     * by namespaces that one of the two leaves out may or may not be of the same type. */
    uint32_t candidates;
    const wf_type *candidate; /* one of them */
} wf_match;

wf_match wf_spelling_find(const wf_types *types, wf_token spelling);

#endif
