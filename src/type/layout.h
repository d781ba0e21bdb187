/* Field schemas: parsing them, laying them out and checking them against a struct. */
#ifndef WF_TYPE_LAYOUT_H
#define WF_TYPE_LAYOUT_H

#include "type/type.h"

/* Its names point into the desc. */
typedef struct wf_layout {
    uint32_t size, align, field_count;
    weft_field_info fields[WEFT_MAX_FIELDS + 1];
} wf_layout;

weft_result wf_layout_build(const wf_env *env, const weft_type_desc *desc, wf_layout *layout);

/* Bytes of one element in memory. */
uint32_t wf_scalar_size(weft_scalar scalar);

/* Finds a field that the caller takes to be `size` bytes, or reports why not. */
weft_result wf_field_resolve(const wf_env *env, const char *call, const wf_type *type, const char *name, size_t size,
                             const weft_field_info **field);

/* Copies named fields into a value, all of them or none. With a NULL value it only checks them. */
weft_result wf_fields_write(const wf_env *env, const char *call, const wf_type *type, void *value,
                            const weft_field_value *fields, size_t count);

#endif
