/* Reading single edges, and the walks along them. */
#include "stage/access.h"
#include "stage/loop.h"
#include "store/edges.h"

enum { DEFAULT_MAX_DEPTH = 100 };

static weft_result resolve_edges(const weft_world *w, const char *call, const weft_type *handle, wf_type **type) {
    WF_TRY(wf_resolve(w, call, handle, WF_RELATIONSHIPS, type));
    return wf_require_read(w, call, *type);
}

/* A type that is not registered has no edges, which is no error to a reader. */
static const wf_type *edges_to_read(const weft_world *w, const char *call, weft_entity e, const weft_type *handle) {
    wf_type *type;
    if (!w || (handle && handle->name && !wf_types_find(&w->store->types, handle))) return NULL;
    return resolve_edges(w, call, handle, &type) || !weft_is_alive(w, e) ? NULL : type;
}

const void *weft_get_edge_raw(const weft_world *w, weft_entity e, const weft_type *handle, weft_entity target) {
    const wf_type *type = edges_to_read(w, "weft_get_edge", e, handle);
    uint32_t link = type && target ? wf_link_find(w->store, type, e, target) : 0;
    return link ? wf_edge_value(w->store, link) : NULL;
}

const void *weft_next_edge_raw(const weft_world *w, weft_entity e, const weft_type *handle, weft_entity after) {
    const wf_type *type = edges_to_read(w, "weft_next_edge", e, handle);
    uint32_t link = type ? wf_link_after(&w->store->links, w->head.records, type, wf_slot(e), after) : 0;
    return link ? wf_edge_value(w->store, link) : NULL;
}

static weft_result resolve_indexed(const weft_world *w, const char *call, const weft_type *handle, wf_type **type) {
    if (!w) return WEFT_ERROR_ARGUMENT;
    WF_TRY(resolve_edges(w, call, handle, type));
    if (wf_is_indexed(*type)) return WEFT_OK;
    return wf_refuse(&w->env, WEFT_ERROR_ARGUMENT,
                     "%s: %s cannot be walked from its targets; register it with reverse_index or sparse", call,
                     (*type)->handle.name);
}

weft_result weft_sources_raw(weft_world *w, weft_entity target, const weft_type *handle, weft_visit_fn *visit,
                             void *ctx) {
    wf_type *type;
    WF_TRY(resolve_indexed(w, "weft_sources", handle, &type));
    if (!visit) return wf_null(&w->env, "weft_sources", "the callback");
    const wf_links *links = &w->store->links;
    uint32_t head = wf_in_use(w, target) ? wf_link_sources(links, type, wf_slot(target)) : 0;
    wf_scope scope = wf_visit_open(w);
    uint32_t first = head ? wf_link_at(links, head)->next : head;
    for (uint32_t link = first; link != head; link = wf_link_at(links, link)->next)
        if (!visit(wf_link_source(w->store, link), 1, ctx)) break;
    return wf_visit_close(w, scope);
}

weft_result weft_walk_up_raw(weft_world *w, weft_entity e, const weft_type *handle, uint32_t max_depth,
                             weft_visit_fn *visit, void *ctx) {
    const char *call = "weft_walk_up";
    wf_type *type;
    if (!w) return WEFT_ERROR_ARGUMENT;
    WF_TRY(resolve_edges(w, call, handle, &type));
    if (!visit) return wf_null(&w->env, call, "the callback");
    if (!max_depth) max_depth = DEFAULT_MAX_DEPTH;
    weft_result result = WEFT_OK;
    wf_scope scope = wf_visit_open(w);
    uint32_t link = weft_is_alive(w, e) ? wf_link_first(w->store, type, e) : 0;
    for (uint32_t depth = 1; link; depth++) {
        weft_entity ancestor = wf_link_target(w->store, link);
        if (depth - 1 == max_depth) {
            result = wf_fail(&w->env, WEFT_ERROR_LIMIT, e,
                             "%s: entity " WF_ID " has more than %" PRIu32
                             " ancestors by %s; raise max_depth, or break the cycle",
                             call, e, max_depth, type->handle.name);
            break;
        }
        link = visit(ancestor, depth, ctx) ? wf_link_first(w->store, type, ancestor) : 0;
    }
    weft_result drained = wf_visit_close(w, scope);
    return result ? result : drained;
}

static weft_result open_traversal(weft_traversal *traversal, weft_world *w, const char *call, weft_entity root,
                                  const weft_type *handle) {
    wf_type *type;
    *traversal = (weft_traversal){.private_world = w};
    WF_TRY(resolve_indexed(w, call, handle, &type));
    wf_descent *descent = wf_new(w->env.scratch, wf_descent);
    if (!descent) return wf_no_memory(&w->env, call);
    descent->type = type;
    descent->root = wf_in_use(w, root) ? wf_slot(root) : 0;
    weft_result result = wf_loop_open(w, call, NULL, descent, &traversal->private_scope);
    if (result)
        wf_descent_free(w->env.scratch, descent);
    else
        traversal->private_descent = descent;
    return result;
}

weft_traversal *weft_traversal_open_raw(weft_traversal *traversal, weft_world *w, weft_entity root,
                                        const weft_type *type) {
    if (traversal) traversal->private_result = open_traversal(traversal, w, "weft_traversal_open", root, type);
    return traversal;
}

bool weft_traversal_next(weft_traversal *traversal) {
    if (!traversal || !traversal->private_descent) return false;
    const weft_world *w = traversal->private_world;
    const wf_store *store = w->store;
    wf_descent *descent = traversal->private_descent;
    if (wf_loop_holds(w, traversal->private_scope) && descent->root) {
        if (!wf_descent_next(store, descent)) traversal->private_result = wf_no_memory(&w->env, "weft_traverse");
        if (descent->link) {
            traversal->entity = wf_link_source(store, descent->link);
            traversal->depth = descent->depth;
            return true;
        }
    }
    weft_traversal_close(traversal);
    return false;
}

weft_result weft_traversal_close(weft_traversal *traversal) {
    if (!traversal) return WEFT_ERROR_ARGUMENT;
    weft_world *w = traversal->private_world;
    wf_descent *descent = traversal->private_descent;
    if (!descent) return traversal->private_result;
    traversal->private_descent = NULL;
    if (!traversal->private_scope) wf_descent_free(w->env.scratch, descent);
    weft_result drained = traversal->private_scope ? wf_loop_close(w, traversal->private_scope) : WEFT_OK;
    if (!traversal->private_result) traversal->private_result = drained;
    return traversal->private_result;
}

weft_result weft_traverse_raw(weft_world *w, weft_entity root, const weft_type *type, weft_visit_fn *visit, void *ctx) {
    weft_traversal traversal;
    if (!w) return WEFT_ERROR_ARGUMENT;
    if (!visit) return wf_null(&w->env, "weft_traverse", "the callback");
    wf_scope scope = wf_visit_open(w);
    traversal.private_result = open_traversal(&traversal, w, "weft_traverse", root, type);
    while (weft_traversal_next(&traversal) && visit(traversal.entity, traversal.depth, ctx)) continue;
    weft_result result = weft_traversal_close(&traversal), drained = wf_visit_close(w, scope);
    return result ? result : drained;
}
