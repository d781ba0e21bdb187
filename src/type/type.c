/* The registry of a world's types. */
#include "base/attachments.h"
#include "type/layout.h"
#include "type/spelling.h"
#include "type/struct.h"
#include "type/value.h"

_Static_assert(offsetof(weft_type, private_key) % sizeof(uint64_t) == 0, "threads share the key that a handle caches");

static const char *const kind_names[] = {
    [WEFT_KIND_COMPONENT] = "component", [WEFT_KIND_RELATIONSHIP] = "relationship", [WEFT_KIND_RESOURCE] = "resource"};

const char *wf_kind_noun(weft_kind kind) { return (size_t)kind < WF_COUNT(kind_names) ? kind_names[kind] : NULL; }

uint64_t wf_key_of_name(const char *name) {
    uint64_t key = wf_hash_text(name);
    return (uint32_t)key ? key : key | 1;
}

uint64_t wf_handle_cache(const weft_type *handle) {
    uint64_t cached = wf_key_of_name(handle->name) ^ wf_handle_fold(handle);
    if (WEFT_LOAD_(handle->private_key) != cached) WEFT_STORE_(((weft_type *)(uintptr_t)handle)->private_key, cached);
    return cached;
}

wf_type *wf_types_find_name(const wf_types *types, const char *name) {
    wf_type *type = wf_to_pointer(wf_map_get(&types->by_key, wf_key_of_name(name)));
    return type && strcmp(type->handle.name, name) == 0 ? type : NULL;
}

weft_result wf_types_refuse(const wf_env *env, const char *call, const weft_type *handle, const wf_type *type,
                            unsigned kinds) {
    const char *wanted = kind_names[weft_lowest_bit_(kinds)];
    if (!handle || !handle->name) return wf_null(env, call, "the type or its name");
    if (!type)
        return wf_refuse(env, WEFT_ERROR_MISSING, "%s: %s is not registered in this world; call weft_register_%s first",
                         call, handle->name, wanted);
    if (!wf_handle_fits(handle, type))
        return wf_refuse(env, WEFT_ERROR_CONFLICT,
                         "%s: %s is %" PRIu32 " bytes here but %" PRIu32 " in this world; use one definition of it",
                         call, handle->name, handle->size, type->handle.size);
    return wf_refuse(env, WEFT_ERROR_ARGUMENT, "%s: %s is a %s; this call takes a %s", call, handle->name,
                     kind_names[type->info.kind], wanted);
}

static const char *flag_problem(const weft_type_desc *desc, const wf_layout *layout) {
    bool hooked = desc->init || desc->copy || desc->drop || desc->save;
    if ((size_t)desc->kind >= WF_COUNT(kind_names)) return "has an unknown kind; use a WEFT_KIND value";
    if (desc->kind != WEFT_KIND_RELATIONSHIP && (desc->exclusive || desc->reverse_index || desc->cascade_delete))
        return "has a relationship's flags; use weft_register_relationship";
    if (desc->kind == WEFT_KIND_RESOURCE && desc->sparse)
        return "is a resource, which cannot be sparse; leave that out";
    if (desc->cascade_delete && !(desc->exclusive && (desc->sparse || desc->reverse_index)))
        return "has cascade_delete; also set exclusive, and sparse or reverse_index";
    if (desc->enableable && desc->kind != WEFT_KIND_COMPONENT) return "is enableable; only a component can be";
    if (desc->enableable && desc->sparse) return "is sparse and enableable; choose one";
    if (desc->buffer && desc->kind != WEFT_KIND_COMPONENT) return "is a buffer; only a component can be";
    if (desc->buffer && desc->sparse) return "is sparse and a buffer; choose one";
    if (desc->buffer && !layout->size) return "is a tag and a buffer; give its elements data, or count in a component";
    if (desc->buffer && (hooked || desc->load)) return "is a buffer with hooks; its elements can have only fields";
    if (desc->starts_off && !desc->enableable) return "has starts_off; also set enableable";
    if (desc->kind == WEFT_KIND_RESOURCE && desc->needs[0]) return "is a resource with needs; leave them out";
    if (desc->overwrite && (!desc->copy || desc->kind == WEFT_KIND_RELATIONSHIP))
        return "has overwrite, which is for a component or resource with a copy hook; leave it out";
    if (desc->visit_entities && !desc->copy) return "has visit_entities; give it a copy hook too";
    if (desc->load_fields && !desc->load) return "has load_fields; give it save and load hooks too";
    if (desc->move_only && !(desc->copy && desc->drop)) return "is move_only; give it both a copy and a drop hook";
    if (desc->move_only && desc->defaults && desc->field_default_count)
        return "is move_only and has both defaults and field_defaults; choose one";
    if (desc->exact_field_count && desc->fields[0].name) return "has both fields and exact_fields; choose one";
    if (desc->opaque && (desc->fields[0].name || desc->exact_field_count || desc->save))
        return "is opaque and has fields or a save hook; choose one";
    if (!desc->save != !desc->load) return "has only one of the save and load hooks; give both";
    if (hooked && !layout->size) return "is a tag with hooks; give it data or leave them out";
    if (desc->drop && !desc->copy && (desc->defaults || desc->field_default_count))
        return "has defaults that its drop hook would share; give it a copy hook";
    return NULL;
}

static void free_defaults(wf_env *env, wf_type *type) {
    void *defaults = (void *)(uintptr_t)type->info.defaults;
    type->info.defaults = type->default_value = NULL;
    if (defaults) wf_value_decline(env, type, defaults);
    wf_free(env->heap, defaults, WF_MAX(type->handle.size, 1), WF_MAX(type->handle.align, WF_ALIGN));
}

static void free_type(wf_env *env, wf_type *type) {
    free_defaults(env, type);
    weft_field_info *fields = (weft_field_info *)(uintptr_t)type->info.fields;
    for (uint32_t i = 0; i < type->info.field_count; i++) {
        wf_text_free(env->heap, fields[i].name);
        wf_text_free(env->heap, fields[i].formerly);
    }
    wf_free(env->heap, fields, type->info.field_count * sizeof *fields, WF_ALIGN);
    wf_map_free(env->heap, &type->field_numbers);
    wf_text_free(env->heap, type->handle.name);
    wf_text_free(env->heap, type->handle.declaration);
    wf_text_free(env->heap, type->info.formerly);
    wf_text_free(env->heap, type->unsaved_because);
    wf_vec_free(env->heap, &type->needs);
    weft_attachment_release(type->attachment);
    wf_delete(env->heap, type);
}

static bool copy_fields(wf_heap *heap, wf_type *type, const wf_layout *layout) {
    if (!layout->field_count) return true;
    weft_field_info *fields = wf_alloc(heap, layout->field_count * sizeof *fields, WF_ALIGN);
    if (!fields) return false;
    type->info.fields = fields;
    type->info.field_count = layout->field_count;
    for (uint32_t i = 0; i < layout->field_count; i++) {
        fields[i] = layout->fields[i];
        fields[i].formerly = NULL;
        if (!wf_text_copy(heap, &fields[i].name, layout->fields[i].name) ||
            !wf_text_copy(heap, &fields[i].formerly, layout->fields[i].formerly))
            return false;
        if (fields[i].scalar == WEFT_SCALAR_STRING) type->traits |= WF_HAS_STRINGS | WF_HOOKED;
    }
    return wf_fields_index(heap, type);
}

static weft_result add_need(wf_env *env, wf_type *type, wf_type *needed) {
    if ((type->traits ^ needed->traits) & WF_LOCAL)
        return wf_refuse(
            env, WEFT_ERROR_ARGUMENT,
            "weft_register: %s needs %s, and only one of them is local; take it out of `needs`, and add both",
            type->handle.name, needed->handle.name);
    if ((type->traits | needed->traits) & WF_SPARSE) type->traits |= WF_SPARSE_NEEDS;
    if (wf_needs(type, needed) || wf_vec_push(env->heap, &type->needs, needed)) return WEFT_OK;
    return wf_no_memory(env, "weft_register");
}

static weft_result gather_needs(wf_env *env, const wf_types *types, wf_type *type, const weft_type_desc *desc) {
    WF_EACH_TERM(i, desc->needs) {
        wf_type *direct;
        if (desc->needs[i]->name && wf_handle_key(desc->needs[i]) == type->key) continue;
        WF_TRY(wf_types_resolve(env, types, "weft_register (needs)", desc->needs[i], WF_COMPONENTS, &direct));
        WF_TRY(add_need(env, type, direct));
        for (uint32_t j = 0; j < direct->needs.count; j++) WF_TRY(add_need(env, type, direct->needs.items[j]));
    }
    return WEFT_OK;
}

static weft_result make_defaults(wf_env *env, const wf_types *types, wf_type *type, const weft_type_desc *desc) {
    const char *call = "weft_register (defaults)";
    size_t size = WF_MAX(type->handle.size, 1), align = WF_MAX(type->handle.align, WF_ALIGN);
    void *given = wf_alloc(env->heap, size, align);
    if (!given) return wf_no_memory(env, call);
    if (desc->drop && !desc->copy) {
        type->info.defaults = type->default_value = given;
        return WEFT_OK;
    }
    if (desc->defaults) memcpy(given, desc->defaults, type->handle.size);
    void *made = wf_alloc(env->heap, size, align);
    weft_result result = made ? wf_fields_write(env, call, type, given, desc->field_defaults, desc->field_default_count)
                              : wf_no_memory(env, call);
    /* The hook may take what the value owns, which the caller's own must then show. */
    const void *from = desc->move_only && desc->defaults ? desc->defaults : given;
    if (!result) result = wf_value_accept(env, types, call, type, made, from);
    wf_free(env->heap, given, size, align);
    if (result) {
        wf_free(env->heap, made, size, align);
        return result;
    }
    if (wf_is_relationship(type)) memset(made, 0, sizeof(weft_entity));
    type->info.defaults = made;
    type->default_value = wf_is_buffer(type) ? (const void *)&wf_empty_buffer : made;
    return WEFT_OK;
}

static uint32_t traits_of(const weft_type_desc *desc, const wf_layout *layout) {
    uint32_t traits = desc->init ? WF_HOOKED : 0;
    if (desc->copy) traits |= WF_HOOKED | WF_COPIES;
    if (desc->drop) traits |= WF_DROPS;
    if (desc->enableable) traits |= WF_HAS_BITS;
    if (layout->align > WF_PLAIN_ALIGN) traits |= WF_OVERALIGNED;
    if (desc->sparse) traits |= desc->kind == WEFT_KIND_COMPONENT ? WF_SPARSE : WF_GUARDED;
    if (desc->buffer) traits |= WF_BUFFER;
    if (desc->sparse && desc->exclusive) traits |= WF_ONE_EDGE;
    if (desc->transient && (desc->kind == WEFT_KIND_RESOURCE || traits & WF_SPARSE)) traits |= WF_LOCAL;
    return traits;
}

static weft_result fill_type(wf_env *env, const wf_types *types, wf_type *type, const weft_type_desc *desc,
                             const wf_layout *layout) {
    type->handle = (weft_type){.size = layout->size, .align = layout->align};
    type->key = wf_key_of_name(desc->type->name);
    type->handle.private_key = type->key ^ wf_handle_fold(&type->handle);
    type->index = types->all.count;
    type->hooks = (wf_hooks){desc->init, desc->copy,           desc->drop,        desc->save,     desc->load,
                             desc->ctx,  desc->visit_entities, desc->load_fields, desc->overwrite};
    type->attachment = wf_ctx_hold(env, desc->ctx) ? desc->ctx : NULL;
    type->move_only = desc->move_only;
    type->info = (weft_type_info){.type = &type->handle,
                                  .kind = desc->kind,
                                  .opaque = desc->opaque,
                                  .transient = desc->transient,
                                  .enableable = desc->enableable,
                                  .starts_off = desc->starts_off,
                                  .exclusive = desc->exclusive,
                                  .sparse = desc->sparse,
                                  .reverse_index = desc->reverse_index,
                                  .cascade_delete = desc->cascade_delete,
                                  .has_save_hooks = desc->save != NULL,
                                  .buffer = desc->buffer,
                                  .has_copy_hook = desc->copy != NULL};
    type->value_size = desc->buffer ? sizeof(weft_buffer_) : layout->size;
    type->value_align = desc->buffer ? _Alignof(weft_buffer_) : layout->align;
    if (!wf_text_copy(env->heap, &type->handle.name, desc->type->name) ||
        !wf_text_copy(env->heap, &type->handle.declaration, desc->type->declaration) ||
        !wf_text_copy(env->heap, &type->info.formerly, desc->formerly) ||
        !wf_text_copy(env->heap, &type->unsaved_because, desc->transient ? NULL : desc->unsaved_because) ||
        !copy_fields(env->heap, type, layout))
        return wf_no_memory(env, "weft_register");
    type->described = !type->unsaved_because && (wf_has_fields(type) || !layout->size || desc->opaque || desc->save);
    type->traits |= traits_of(desc, layout);
    return gather_needs(env, types, type, desc);
}

static const char *first_difference(const wf_type *old, const wf_type *fresh) {
    const weft_type_info *a = &old->info, *b = &fresh->info;
    if (old->handle.size != fresh->handle.size || old->handle.align != fresh->handle.align) return "size or alignment";
    if (a->kind != b->kind || a->opaque != b->opaque || a->transient != b->transient ||
        a->enableable != b->enableable || a->starts_off != b->starts_off || a->exclusive != b->exclusive ||
        a->sparse != b->sparse || a->reverse_index != b->reverse_index || a->cascade_delete != b->cascade_delete ||
        a->buffer != b->buffer || old->move_only != fresh->move_only)
        return "kind or flags";
    if (a->field_count != b->field_count) return "fields";
    for (uint32_t i = 0; i < a->field_count; i++) {
        const weft_field_info *x = &a->fields[i], *y = &b->fields[i];
        if (strcmp(x->name, y->name) != 0 || x->scalar != y->scalar || x->length != y->length || x->offset != y->offset)
            return "fields";
    }
    for (uint32_t i = 0; i < old->needs.count; i++)
        if (!wf_needs(fresh, old->needs.items[i])) return "needs";
    return old->needs.count == fresh->needs.count ? NULL : "needs";
}

static weft_result check_place(wf_env *env, wf_types *types, const wf_type *old, const wf_type *fresh) {
    const char *name = fresh->handle.name;
    if (old && strcmp(old->handle.name, name) != 0)
        return wf_refuse(env, WEFT_ERROR_CONFLICT, "weft_register: %s and %s have the same hash; rename one", name,
                         old->handle.name);
    if (old && first_difference(old, fresh))
        return wf_refuse(env, WEFT_ERROR_CONFLICT,
                         "weft_register: %s is already registered and differs in its %s; repeat them or rename it",
                         name, first_difference(old, fresh));
    if (old) return WEFT_OK;
    if (types->all.count == WEFT_MAX_TYPES)
        return wf_refuse(env, WEFT_ERROR_LIMIT,
                         "weft_register: %s would be one more than a world's %d types; use fewer", name,
                         WEFT_MAX_TYPES);
    if (!wf_vec_room(env->heap, &types->all) || !wf_map_room(env->heap, &types->by_key) ||
        !wf_map_room(env->heap, &types->by_spelling))
        return wf_no_memory(env, "weft_register");
    return WEFT_OK;
}

/* The old hooks may be in code that was unloaded, so the old defaults leave with the new ones. */
static void take_hooks(wf_type *old, wf_type *fresh) {
    WF_SWAP(void *, old->attachment, fresh->attachment);
    WF_SWAP(const char *, old->unsaved_because, fresh->unsaved_because);
    /* `copy` is never called again: it only tells whether the old defaults own anything. */
    bool (*copy)(void *to, const void *from, void *ctx) = old->hooks.copy;
    old->hooks = fresh->hooks;
    fresh->hooks.copy = copy;
    old->described = fresh->described;
    old->traits = (old->traits & ~(uint32_t)(WF_HOOKED | WF_COPIES | WF_DROPS)) | fresh->traits;
    WF_SWAP(weft_type_info, old->info, fresh->info);
    old->info.type = &old->handle;
    old->default_value = fresh->default_value;
}

static weft_result make_type(wf_env *env, const wf_types *types, const weft_type_desc *desc, const wf_layout *layout,
                             wf_type **type) {
    const char *problem = flag_problem(desc, layout);
    if (problem) return wf_refuse(env, WEFT_ERROR_ARGUMENT, "weft_register: %s %s", desc->type->name, problem);
    wf_handle_cache(desc->type);
    *type = wf_new(env->heap, wf_type);
    return *type ? fill_type(env, types, *type, desc, layout) : wf_no_memory(env, "weft_register");
}

weft_result wf_types_register(wf_env *env, wf_types *types, const weft_type_desc *desc) {
    if (!desc || !desc->type || !desc->type->name || !*desc->type->name)
        return wf_refuse(env, WEFT_ERROR_ARGUMENT, "weft_register: the type has no name; give the desc a named handle");
    wf_type *fresh = NULL, *old = wf_types_find(types, desc->type);
    wf_layout layout = {0};
    weft_result result = desc->exact_field_count           ? wf_layout_take(env, desc, &layout)
                         : wf_declared_members(desc->type) ? wf_struct_layout(env, types, desc, &layout)
                                                           : wf_layout_build(env, desc, &layout);
    if (!result) result = make_type(env, types, desc, &layout, &fresh);
    wf_arena_free(env->temporary, &layout.memory);
    if (!fresh) return result;
    if (!result) result = check_place(env, types, old, fresh);
    if (!result) result = make_defaults(env, types, fresh, desc);
    if (!result && old) take_hooks(old, fresh);
    if (result || old) {
        free_type(env, fresh);
        return result;
    }
    wf_vec_put(&types->all, fresh);
    wf_map_put(&types->by_key, fresh->key, wf_from_pointer(fresh));
    wf_spelling_add(types, fresh);
    return WEFT_OK;
}

void wf_types_drop_defaults(wf_env *env, wf_types *types) {
    for (uint32_t i = 0; i < types->all.count; i++) free_defaults(env, types->all.items[i]);
}

void wf_types_free(wf_env *env, wf_types *types) {
    for (uint32_t i = 0; i < types->all.count; i++) free_type(env, types->all.items[i]);
    wf_vec_free(env->heap, &types->all);
    wf_map_free(env->heap, &types->by_key);
    wf_map_free(env->heap, &types->by_spelling);
    wf_strings_free(env->heap, types->strings);
}
