/* Entries: what a desc's `fields` add to the text of a WEFT_STRUCT. */
#ifndef WF_TYPE_ENTRIES_H
#define WF_TYPE_ENTRIES_H

#include "type/outline.h"

/* Copies the entries, and checks their names. */
weft_result wf_entries_open(wf_outline *o);

/* Whether its type is "struct" or a type's name, and not a scalar. */
bool wf_entry_is_of_struct(const weft_field *entry);

/* Whether the compiler has confirmed that its member is of the scalar type that it gives. */
bool wf_entry_is_confirmed(const weft_field *entry);

/* Whether the entries for the parts of the member at the outline's path show that it is not of this type. */
bool wf_entries_rule_out(const wf_outline *o, const wf_type *type);

/* The field that an entry describes, where the text cannot. The compiler must agree with its type. */
weft_result wf_entry_field(wf_outline *o, const weft_field *entry, weft_field_info *field);

/* Turns an entry for the first element of the array at the outline's path into one for all of it. C can tell what an
 * array holds only to two dimensions, and a field must not depend on the language that registered it. */
weft_result wf_entries_widen(wf_outline *o, const wf_member *member);

/* Gives the fields from `first` on the types of their entries, ahead of wf_entries_apply. */
weft_result wf_entries_retype(wf_outline *o, uint32_t first);

/* Checks every entry against the finished fields, and gives those its type. */
weft_result wf_entries_apply(wf_outline *o);

#endif
