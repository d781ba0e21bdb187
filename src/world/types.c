/* Registering types in a world, and reflection. */
#include "stage/moment.h"
#include "type/layout.h"

weft_result weft_register_raw(weft_world *w, const weft_type_desc *desc) {
    const char *call = "weft_register";
    WF_TRY(wf_require(w, call, WF_FORBID_READERS));
    const wf_type *old = desc ? wf_types_find(&w->store->types, desc->type) : NULL;
    /* Staged values were made by the old hooks. */
    if (old && w->depth)
        return wf_refuse(&w->env, WEFT_ERROR_STATE,
                         "%s: %s is registered already and a scope is open; register it again after the scope", call,
                         old->handle.name);
    if (old && old->traits & (WF_UNIQUE | WF_PRIVATE))
        return wf_refuse(&w->env, WEFT_ERROR_CONFLICT, "%s: %s is Weft's own; give your type another name", call,
                         old->handle.name);
    return wf_store_register(w->store, desc, 0);
}

const weft_type *weft_type_find(const weft_world *w, const char *name) {
    const wf_type *type = w && name ? wf_types_find_name(&w->store->types, name) : NULL;
    return type ? &type->handle : NULL;
}

const weft_type *weft_type_at(const weft_world *w, uint32_t index) {
    return w && index < w->store->types.all.count ? &wf_store_type(w->store, index)->handle : NULL;
}

const weft_type_info *weft_type_describe(const weft_world *w, const weft_type *handle) {
    const wf_type *type = w ? wf_types_find(&w->store->types, handle) : NULL;
    return type ? &type->info : NULL;
}

bool weft_type_needs(const weft_world *w, const weft_type *handle, const weft_type *needed) {
    const wf_type *type = w ? wf_types_find(&w->store->types, handle) : NULL;
    return type && wf_needs(type, wf_types_find(&w->store->types, needed));
}

static weft_result resolve_for_value(const weft_world *w, const char *call, const weft_type *handle, const void *value,
                                     wf_type **type) {
    if (!w) return WEFT_ERROR_ARGUMENT;
    WF_TRY(wf_resolve(w, call, handle, WF_ANY_KIND, type));
    return value ? WEFT_OK : wf_null(&w->env, call, "the value or the buffer");
}

weft_result weft_field_read(const weft_world *w, const weft_type *handle, const void *value, const char *name,
                            void *out, size_t size) {
    const char *call = "weft_field_read";
    wf_type *type;
    const weft_field_info *field;
    WF_TRY(resolve_for_value(w, call, handle, out ? value : NULL, &type));
    WF_TRY(wf_field_resolve(&w->env, call, type, name, size, &field));
    memmove(out, (const unsigned char *)value + field->offset, size);
    return WEFT_OK;
}

weft_result weft_field_write(const weft_world *w, const weft_type *handle, void *value, const char *name,
                             const void *data, size_t size) {
    const char *call = "weft_field_write";
    wf_type *type;
    WF_TRY(resolve_for_value(w, call, handle, value, &type));
    const wf_env *env = &w->env;
    const weft_field_info *field;
    WF_TRY(wf_field_resolve(env, call, type, name, size, &field));
    if (field->scalar == WEFT_SCALAR_STRING && data)
        return wf_strings_write(env, &w->store->types, call, (unsigned char *)value + field->offset, data,
                                field->length);
    return wf_fields_write(env, call, type, value, &(weft_field_value){name, data, size}, 1);
}

weft_result weft_value_build(const weft_world *w, const weft_type *handle, void *out, const weft_field_value *fields,
                             size_t count) {
    const char *call = "weft_value_build";
    wf_type *type;
    WF_TRY(resolve_for_value(w, call, handle, out, &type));
    WF_TRY(wf_fields_write(&w->env, call, type, NULL, fields, count));
    memcpy(out, type->info.defaults, type->handle.size);
    return wf_fields_write(&w->env, call, type, out, fields, count);
}
