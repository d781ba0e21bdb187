/* Reading an entity, and giving out pointers to its values, past the inline paths. */
#include "stage/jobs.h"
#include "store/keys.h"

static bool is_named(const wf_env *env, const char *call, const weft_type *handle) {
    if (handle && handle->name) return true;
    (void)wf_null(env, call, "the type or its name");
    return false;
}

/* A handle of another size is an error. */
static weft_column_ *if_it_fits(const wf_env *env, const char *call, weft_column_ *column, const weft_type *handle) {
    if (!column || wf_handle_fits(handle, column->type)) return column;
    wf_types_refuse(env, call, handle, column->type, WF_ON_ENTITIES);
    return NULL;
}

/* Finds the column and row of an entity's value. An absent type is no error. */
WEFT_FAST_ weft_column_ *find_value(const weft_world *w, const char *call, weft_entity e, const weft_type *handle,
                                    uint32_t *row) {
    if (!w || !is_named(&w->env, call, handle)) return NULL;
    uint64_t cached = WEFT_LOAD_(handle->private_key);
    wf_set *set = wf_set_by_key(&w->head, cached);
    if (set) {
        *row = weft_set_row_(&set->table, e) - 1;
        return *row != UINT32_MAX && wf_is_alive(w, e) ? wf_set_values(set) : NULL;
    }
    const weft_archetype *archetype = wf_index_find(w->store, e, row);
    if (archetype && weft_probe_(archetype, cached)->key == cached) return weft_probe_(archetype, cached);
    const wf_type *type = archetype ? wf_types_find(&w->store->types, handle) : NULL;
    return type ? if_it_fits(&w->env, call, wf_column_holding(archetype, type, row), handle) : NULL;
}

static const wf_type *type_to_write(weft_world *w, const char *call, const weft_type *handle, unsigned kinds) {
    wf_type *type;
    if (wf_require(w, call, WF_FORBID_WRITING) || wf_resolve(w, call, handle, kinds, &type) ||
        wf_require_write(w, call, type))
        return NULL;
    if (!(type->traits & (WF_GUARDED | WF_BUFFER))) return type;
    (void)(wf_is_buffer(type) ? wf_not_one_value(&w->env, call, type, "weft_buffer_mut")
                              : wf_guarded(&w->env, call, type));
    return NULL;
}

static void *stamped_cell(const weft_world *w, weft_column_ *column, uint32_t row) {
    if (!column) return NULL;
    WEFT_STORE_(column->stamp, w->head.tick);
    return wf_cell(column, row);
}

/* Whether the call is a declared system's, which may not read the type. */
WEFT_FAST_ bool refuses_reader(const weft_world *w, const char *call, const weft_type *handle) {
    if (WEFT_LIKELY_(!w || !wf_may_be_declared(w) || !handle)) return false;
    uint64_t cached = WEFT_LOAD_(handle->private_key);
    return !(cached && weft_declares_(w, cached)) && wf_require_read(w, call, wf_types_find(&w->store->types, handle));
}

static bool refuses_buffer(const weft_world *w, const char *call, const wf_type *type) {
    return type && wf_is_buffer(type) && wf_not_one_value(&w->env, call, type, "weft_buffer");
}

const void *weft_get_slow_(const weft_world *w, weft_entity e, const weft_type *type) {
    const char *call = "weft_get";
    uint32_t row = 0;
    if (w && w->store->buffers.heaps.count && refuses_buffer(w, call, wf_types_find(&w->store->types, type)))
        return NULL;
    if (refuses_reader(w, call, type)) return NULL;
    const weft_column_ *column = find_value(w, call, e, type, &row);
    return column ? wf_cell(column, row) : NULL;
}

bool weft_has_slow_(const weft_world *w, weft_entity e, const weft_type *type) {
    uint32_t row = 0;
    return find_value(w, "weft_get", e, type, &row) != NULL;
}

static WF_NOINLINE void *get_to_write(weft_world *w, weft_entity e, const weft_type *handle) {
    const char *call = "weft_get_mut";
    uint32_t row = 0;
    const wf_type *type = type_to_write(w, call, handle, WF_ON_ENTITIES);
    const weft_archetype *archetype = type ? wf_index_find(w->store, e, &row) : NULL;
    if (!archetype || wf_require_rows(w, call, type, archetype, row, 1)) return NULL;
    weft_column_ *column = wf_column_holding(archetype, type, &row);
    return stamped_cell(w, column, row);
}

/* The inline path leaves all of a declared system's calls to this. */
void *weft_get_mut_slow_(weft_world *w, weft_entity e, const weft_type *handle) {
    weft_column_ *column;
    size_t row;
    if (w && wf_may_be_declared(w) && weft_locate_(w, e, handle, &column, &row) &&
        weft_declares_(w, column->key ^ WEFT_WRITE_KEY_) && weft_may_write_(w, column))
        return wf_cell(column, row);
    return get_to_write(w, e, handle);
}

void *weft_get_edge_mut_raw(weft_world *w, weft_entity e, const weft_type *handle, weft_entity target) {
    const char *call = "weft_get_edge_mut";
    uint32_t row = 0;
    const wf_type *type = type_to_write(w, call, handle, WF_RELATIONSHIPS);
    const weft_archetype *archetype = type ? wf_index_find(w->store, e, &row) : NULL;
    if (!archetype || wf_require_rows(w, call, type, archetype, row, 1)) return NULL;
    return stamped_cell(w, wf_column_of_edge(archetype, type, target), row);
}

const weft_type *weft_lookup_bind_(const weft_world **context, const weft_type *handle) {
    const weft_world *w = *context = *context ? wf_context_here(*context) : NULL;
    const char *call = "weft_lookup_of";
    wf_type *type;
    if (!w || !is_named(&w->env, call, handle) || !wf_types_find(&w->store->types, handle)) return NULL;
    if (wf_resolve(w, call, handle, WF_ANY_KIND, &type) || refuses_buffer(w, call, type)) return NULL;
    return wf_require_read(w, call, type) ? NULL : &type->handle;
}

bool weft_lookup_check_(const weft_world *w, const weft_type *bound, const weft_type *handle) {
    const char *call = "weft_lookup_get";
    wf_type *type;
    if (wf_handle_key(handle) == wf_type_of(bound)->key)
        return wf_resolve(w, call, handle, WF_ANY_KIND, &type) == WEFT_OK;
    (void)wf_refuse(&w->env, WEFT_ERROR_ARGUMENT, "%s: the lookup is of %s, not of %s; make one for each type", call,
                    bound->name, handle->name);
    return false;
}

static weft_column_ *column_of_span(const weft_span *span, const char *call, const wf_type *type) {
    if (type && type->traits & WF_SPARSE)
        (void)wf_has_no_column(&span->world->env, call, type, "use weft_get, weft_get_mut or a lookup");
    if (refuses_buffer(span->world, call, type)) return NULL;
    return type && span->archetype ? wf_column_of(span->archetype, type) : NULL;
}

const void *weft_column_slow_(const weft_span *span, const weft_type *handle) {
    const char *call = "weft_column";
    if (!span || !is_named(&span->world->env, call, handle) || refuses_reader(span->world, call, handle)) return NULL;
    weft_column_ *column = column_of_span(span, call, wf_types_find(&span->world->store->types, handle));
    return if_it_fits(&span->world->env, call, column, handle) ? wf_cell(column, span->first_row) : NULL;
}

void *weft_column_mut_slow_(weft_span *span, const weft_type *handle) {
    const char *call = "weft_column_mut";
    if (!span) return NULL;
    const wf_type *type = type_to_write(span->world, call, handle, WF_ON_ENTITIES);
    weft_column_ *column = column_of_span(span, call, type);
    if (!column || wf_require_rows(span->world, call, type, span->archetype, span->first_row, span->count)) return NULL;
    return stamped_cell(span->world, column, span->first_row);
}

bool weft_is_enabled_slow_(const weft_world *w, weft_entity e, const weft_type *type) {
    uint32_t row = 0;
    const char *call = "weft_is_enabled";
    const weft_column_ *column = refuses_reader(w, call, type) ? NULL : find_value(w, call, e, type, &row);
    return column && wf_cell_is_on(column, row);
}

bool weft_is_alive(const weft_world *w, weft_entity e) { return w && wf_is_alive(w, e); }

weft_archetype *weft_archetype_of(const weft_world *w, weft_entity e) {
    uint32_t row;
    return w ? wf_index_find(w->store, e, &row) : NULL;
}

weft_result weft_mark_dirty_raw(weft_world *w, weft_entity e, const weft_type *handle) {
    const char *call = "weft_mark_dirty";
    wf_type *type;
    WF_TRY(wf_require(w, call, WF_FORBID_WRITING));
    WF_TRY(wf_resolve(w, call, handle, WF_ON_ENTITIES, &type));
    WF_TRY(wf_require_write(w, call, type));
    uint32_t row;
    const weft_archetype *archetype = wf_index_find(w->store, e, &row);
    if (!archetype) return wf_dead_entity(w, call, e);
    if (type->traits & WF_SPARSE && stamped_cell(w, wf_column_holding(archetype, type, &row), 0)) return WEFT_OK;
    return wf_type_mark(archetype, type) ? WEFT_OK : wf_lacks_type(w, call, e, type);
}

weft_entity weft_key_find(const weft_world *w, const char *text) {
    weft_key key = {w && text ? wf_strings_find(&w->store->strings, text) : NULL};
    weft_entity e = key.text ? wf_key_holder(&w->store->keys, &key) : WEFT_NONE;
    return weft_is_alive(w, e) ? e : WEFT_NONE;
}
