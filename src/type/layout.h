/* Field schemas: parsing them, laying them out and checking them against a struct. */
#ifndef WF_TYPE_LAYOUT_H
#define WF_TYPE_LAYOUT_H

#include "type/type.h"

/* Its fields and their names are in `listed` and the desc, or else in `memory`, which is of the temporary heap. */
typedef struct wf_layout {
    uint32_t size, align, field_count;
    weft_field_info *fields;
    weft_field_info listed[WEFT_MAX_FIELDS + 1];
    wf_arena memory;
} wf_layout;

/* From the desc's list of fields. */
weft_result wf_layout_build(const wf_env *env, const weft_type_desc *desc, wf_layout *layout);

/* From its exact fields. */
weft_result wf_layout_take(const wf_env *env, const weft_type_desc *desc, wf_layout *layout);

/* With no fields but a relationship's target. */
weft_result wf_layout_build_bare(const wf_env *env, const weft_type_desc *desc, wf_layout *layout);

/* Bytes of one element in memory, and its alignment as a member. */
uint32_t wf_scalar_size(weft_scalar scalar);
uint32_t wf_scalar_align(weft_scalar scalar);

/* Whether it is an identifier, or a path such as slot[0].item. */
bool wf_is_field_name(const char *name);

/* Whether a compiler could have left this gap, before something whose alignment is in the given range. */
bool wf_is_padding(uint32_t from, uint32_t to, uint32_t least_align, uint32_t most_align);

/* Makes the fields of a type that has many quick to find by name. False if memory ran out. */
bool wf_fields_index(wf_heap *heap, wf_type *type);

/* NULL if it has none of that name. */
const weft_field_info *wf_field_find(const wf_type *type, const char *name);

/* Finds a field that the caller takes to be `size` bytes, or reports why not. */
weft_result wf_field_resolve(const wf_env *env, const char *call, const wf_type *type, const char *name, size_t size,
                             const weft_field_info **field);

/* Copies named fields into a value, all of them or none. With a NULL value it only checks them. */
weft_result wf_fields_write(const wf_env *env, const char *call, const wf_type *type, void *value,
                            const weft_field_value *fields, size_t count);

#endif
