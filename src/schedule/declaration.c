/* Checking and keeping what a system declares. */
#include "schedule/declaration.h"

#include "stage/jobs.h"

static bool is_listed(const wf_type_list *list, const wf_type *type) {
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i] == &type->handle) return true;
    return false;
}

/* False if memory ran out. */
static bool list_type(wf_heap *heap, wf_type_list *list, const wf_type *type) {
    return is_listed(list, type) || wf_vec_push(heap, list, &type->handle);
}

static bool end_list(wf_heap *heap, wf_type_list *list) {
    if (!wf_vec_room(heap, list)) return false;
    list->items[list->count] = NULL;
    return true;
}

typedef struct declaring {
    weft_world *w;
    const char *call;
    wf_declaration *declared;
} declaring;

static weft_result declare_read(const wf_type *type, bool by_value, void *ctx) {
    (void)by_value;
    const declaring *d = ctx;
    if (is_listed(&d->declared->writes, type) || list_type(d->w->env.heap, &d->declared->reads, type)) return WEFT_OK;
    return wf_no_memory(&d->w->env, d->call);
}

static weft_result declare_write(const declaring *d, const wf_type *type) {
    const wf_owner *owner = &d->declared->owner;
    if (owner->access.is_parallel && type->info.kind == WEFT_KIND_RESOURCE)
        return wf_refuse(&d->w->env, WEFT_ERROR_ARGUMENT,
                         "%s: \"%s\" is parallel, so its jobs would all write the resource %s; only read that, or do "
                         "not make the system parallel",
                         d->call, owner->name, type->handle.name);
    return list_type(d->w->env.heap, &d->declared->writes, type) ? WEFT_OK : wf_no_memory(&d->w->env, d->call);
}

static weft_result list_declared_types(declaring *d, const weft_system_desc *desc) {
    wf_type *type;
    WF_EACH_TERM(i, desc->writes) {
        WF_TRY(wf_resolve(d->w, d->call, desc->writes[i], WF_ANY_KIND, &type));
        WF_TRY(declare_write(d, type));
    }
    WF_EACH_TERM(i, desc->reads) {
        WF_TRY(wf_resolve(d->w, d->call, desc->reads[i], WF_ANY_KIND, &type));
        WF_TRY(declare_read(type, true, d));
    }
    return desc->query ? wf_query_types_each(desc->query, declare_read, d) : WEFT_OK;
}

static void refresh_list(const weft_world *w, wf_access *access, const wf_type_list *list) {
    for (uint32_t i = 0; i < list->count; i++) wf_access_refresh(access, w->store, wf_type_of(list->items[i]));
}

static void refresh_declaration(const weft_world *w, wf_declaration *declared) {
    refresh_list(w, &declared->owner.access, &declared->reads);
    refresh_list(w, &declared->owner.access, &declared->writes);
}

/* False if memory ran out. */
static bool fill_access(const weft_world *w, wf_declaration *declared) {
    wf_heap *heap = w->env.heap;
    wf_access *access = &declared->owner.access;
    wf_type_list *reads = &declared->reads, *writes = &declared->writes;
    if (!end_list(heap, reads) || !end_list(heap, writes) ||
        !wf_access_init(heap, access, reads->count + 2 * writes->count))
        return false;
    for (uint32_t i = 0; i < writes->count; i++) wf_access_allow_write(access, wf_type_of(writes->items[i]));
    for (uint32_t i = 0; i < reads->count; i++) wf_access_allow_read(access, wf_type_of(reads->items[i]));
    for (uint32_t i = 0; i < writes->count; i++) wf_access_allow_read(access, wf_type_of(writes->items[i]));
    refresh_declaration(w, declared);
    return true;
}

weft_result wf_declaration_create(weft_world *w, const char *call, wf_system *system, const weft_system_desc *desc) {
    if (!desc->reads[0] && !desc->writes[0]) return WEFT_OK;
    wf_declaration *declared = system->declared = wf_new(w->env.heap, wf_declaration);
    if (!declared) return wf_no_memory(&w->env, call);
    uint32_t gate = WF_GATE_OF_JOB | WEFT_GATE_DECLARED_ | (desc->structural ? 0 : WF_FORBID_STAGING);
    declared->owner =
        (wf_owner){{.gate = gate, .is_parallel = desc->parallel}, "system", system->name, desc->query, NULL};
    declared->structural = desc->structural;
    WF_TRY(list_declared_types(&(declaring){w, call, declared}, desc));
    return fill_access(w, declared) ? WEFT_OK : wf_no_memory(&w->env, call);
}

void wf_declaration_free(weft_world *w, wf_system *system) {
    wf_declaration *declared = system->declared;
    if (!declared) return;
    wf_access_free(w->env.heap, &declared->owner.access);
    wf_vec_free(w->env.heap, &declared->reads);
    wf_vec_free(w->env.heap, &declared->writes);
    wf_delete(w->env.heap, declared);
}

void wf_declarations_refresh(weft_world *w) {
    wf_schedule *schedule = w->schedule;
    for (uint32_t i = 0; i < schedule->systems.count; i++)
        if (schedule->systems.items[i]->declared) refresh_declaration(w, schedule->systems.items[i]->declared);
    schedule->indices_replaced = w->store->column_indices.replaced;
}
