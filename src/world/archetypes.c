/* Archetypes as the program sees them: their types and rows. */
#include "world/archetypes.h"

#include "stage/access.h"

uint64_t weft_archetype_id(const weft_archetype *archetype) { return archetype ? archetype->info->id : 0; }

uint32_t weft_archetype_count(const weft_archetype *archetype) { return archetype ? archetype->count : 0; }

weft_span *weft_archetype_span(weft_world *w, weft_archetype *archetype, weft_span *span) {
    if (!w) return NULL;
    if (!span || wf_world_of(archetype) != w->own) {
        (void)wf_refuse(&w->env, WEFT_ERROR_ARGUMENT,
                        "weft_archetype_span: an argument is NULL or from another world; pass a span and one of this "
                        "world's archetypes");
        return NULL;
    }
    *span = wf_span(w, archetype, 0, archetype->count);
    return wf_span_guard(span);
}

const weft_type *weft_archetype_type_at(const weft_archetype *archetype, uint32_t index, weft_entity *target) {
    const weft_column_ *column =
        archetype && index < archetype->column_count - 1u ? weft_columns_(archetype) + index + 1 : NULL;
    if (target) *target = column ? column->target : WEFT_NONE;
    return column ? &column->type->handle : NULL;
}

bool weft_archetype_has_raw(const weft_archetype *archetype, const weft_type *type) {
    return archetype && wf_column_by_name(archetype, type);
}

weft_result wf_column_to_write(const weft_archetype *archetype, const char *call, const weft_type *handle,
                               wf_type **type) {
    const weft_world *w = wf_world_of(archetype);
    WF_TRY(wf_require(w, call, WF_FORBID_HOOK | WF_FORBID_FAILED));
    WF_TRY(wf_resolve(w, call, handle, WF_ON_ENTITIES, type));
    WF_TRY(wf_require_write(w, call, *type));
    if (wf_column_of(archetype, *type)) return WEFT_OK;
    if ((*type)->traits & WF_SPARSE) return wf_has_no_column(&w->env, call, *type, "use weft_set or weft_mark_dirty");
    return wf_refuse(&w->env, WEFT_ERROR_MISSING, "%s: the archetype has no %s; check weft_archetype_has first", call,
                     (*type)->handle.name);
}

static weft_result overwrite_row(const weft_archetype *archetype, const char *call, uint32_t row, const wf_type *type,
                                 void *accepted) {
    const wf_env *env = archetype->store->env;
    weft_column_ *column = wf_column_of_edge(archetype, type, wf_is_dense(type) ? wf_target_of(accepted) : WEFT_NONE);
    if (!column) {
        wf_value_decline(env, type, accepted);
        return wf_refuse(env, WEFT_ERROR_ARGUMENT, "%s: another target of %s means another archetype; use weft_set",
                         call, type->handle.name);
    }
    wf_cell_replace(archetype->store, column, row, accepted);
    return WEFT_OK;
}

weft_result weft_archetype_set_raw(weft_archetype *archetype, uint32_t row, const weft_type *handle,
                                   const void *value) {
    const char *call = "weft_archetype_set";
    wf_type *type;
    WF_TRY(wf_column_to_write(archetype, call, handle, &type));
    const wf_env *env = archetype->store->env;
    if (type->traits & WF_GUARDED) return wf_guarded(env, call, type);
    if (wf_is_buffer(type)) return wf_not_one_value(env, call, type, "weft_buffer_set");
    if (row >= archetype->count)
        return wf_refuse(env, WEFT_ERROR_ARGUMENT, "%s: there is no row %" PRIu32 " of %s; use one below %" PRIu32,
                         call, row, type->handle.name, archetype->count);
    WF_TRY(wf_require_rows(wf_world_of(archetype), call, type, archetype, row, 1));
    size_t size = WF_MAX(type->handle.size, 1);
    void *accepted = wf_resize(env->scratch, NULL, 0, size, type->handle.align);
    if (!accepted) return wf_no_memory(env, call);
    weft_result result = wf_value_accept(env, &archetype->store->types, call, type, accepted, value);
    if (!result) result = overwrite_row(archetype, call, row, type, accepted);
    wf_free(env->scratch, accepted, size, type->handle.align);
    return result;
}

weft_result wf_archetypes_visit(weft_world *w, const char *call, const wf_type *type,
                                bool (*wanted)(const weft_archetype *), weft_span_fn *visit, void *ctx) {
    if (!w) return WEFT_ERROR_ARGUMENT;
    if (!visit) return wf_null(&w->env, call, "the callback");
    const wf_archetypes *bucket = wf_bucket(w->store, type ? wf_column_id_hash(type, WEFT_NONE) : 0);
    wf_archetypes chosen = {0};
    if (!wf_vec_reserve(w->env.scratch, &chosen, bucket->count)) return wf_no_memory(&w->env, call);
    for (uint32_t i = 0; i < bucket->count; i++) {
        weft_archetype *archetype = bucket->items[i];
        if (type ? archetype->count && wf_column_of(archetype, type) : !wanted || wanted(archetype))
            wf_vec_put(&chosen, archetype);
    }
    wf_archetypes_sort(&chosen);
    wf_scope scope = wf_visit_open(w);
    for (uint32_t i = 0; i < chosen.count; i++) {
        weft_span span = wf_span(w, chosen.items[i], 0, chosen.items[i]->count);
        visit(wf_span_guard(&span), ctx);
    }
    wf_vec_free(w->env.scratch, &chosen);
    return wf_visit_close(w, scope);
}

weft_result weft_archetypes_each(weft_world *w, weft_span_fn *visit, void *ctx) {
    return wf_archetypes_visit(w, "weft_archetypes_each", NULL, NULL, visit, ctx);
}

weft_result weft_archetypes_with_raw(weft_world *w, const weft_type *handle, weft_span_fn *visit, void *ctx) {
    wf_type *type;
    if (!w) return WEFT_ERROR_ARGUMENT;
    WF_TRY(wf_resolve(w, "weft_archetypes_with", handle, WF_ON_ENTITIES, &type));
    if (type->traits & WF_SPARSE) return wf_has_no_column(&w->env, "weft_archetypes_with", type, "use a query");
    return wf_archetypes_visit(w, "weft_archetypes_with", type, NULL, visit, ctx);
}
