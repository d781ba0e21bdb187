/* The parent-first walks. */
#include "query/tree.h"
#include "query/walk.h"
#include "stage/loop.h"

static bool is_required(const wf_terms *terms, const wf_type *type) {
    for (uint32_t i = 0; i < terms->selecting; i++)
        if (terms->items[i].type == type && wf_term_requires(&terms->items[i])) return true;
    return false;
}

static bool is_handle_of(const weft_type *handle, const wf_type *type) {
    return handle && type ? WEFT_LOAD_(handle->private_key) == type->handle.private_key : !handle && !type;
}

/* Sets the tree up for a desc's types. Those of the walk before have passed the checks, and skip them. */
static weft_result adopt_types(weft_query *query, const char *call, const weft_tree_desc *desc) {
    const weft_type *edge = desc->relationship ? desc->relationship : WEFT_TYPE(weft_child_of);
    wf_tree *tree = query->tree;
    if (tree && tree->running)
        return wf_refuse(&query->world->env, WEFT_ERROR_STATE,
                         "%s: query %s is being walked already; use a second query", call, wf_query_name(query));
    if (tree && is_handle_of(edge, tree->relationship) && is_handle_of(desc->value, tree->value) &&
        is_handle_of(desc->input, tree->input))
        return WEFT_OK;
    const weft_world *w = query->world;
    const wf_env *env = &w->env;
    wf_type *relationship, *value, *input = NULL;
    WF_TRY(wf_resolve(w, call, edge, WF_RELATIONSHIPS, &relationship));
    WF_TRY(wf_resolve(w, call, desc->value, WF_COMPONENTS, &value));
    if (desc->input) WF_TRY(wf_resolve(w, call, desc->input, WF_ON_ENTITIES, &input));
    if (!relationship->info.exclusive || !wf_is_indexed(relationship))
        return wf_refuse(env, WEFT_ERROR_ARGUMENT,
                         "%s: %s does not form a tree; register it as exclusive, with sparse or reverse_index", call,
                         relationship->handle.name);
    const wf_type *sparse = input && input->traits & WF_SPARSE ? input : value;
    if (sparse->traits & WF_SPARSE) return wf_has_no_column(env, call, sparse, "use weft_get in `run`");
    if (value->traits & WF_GUARDED) return wf_guarded(env, call, value);
    if (!is_required(&query->terms, value))
        return wf_refuse(env, WEFT_ERROR_ARGUMENT, "%s: query %s does not require %s; add it to `include`", call,
                         wf_query_name(query), value->handle.name);
    if (!tree) tree = query->tree = wf_new(query->heap, wf_tree);
    if (!tree) return wf_no_memory(env, call);
    if (tree->relationship != relationship || tree->value != value || tree->input != input) tree->stamp = 0;
    tree->relationship = relationship, tree->value = value, tree->input = input;
    return WEFT_OK;
}

static weft_result walk_tree(weft_query *query, const char *call, const weft_tree_desc *desc, bool inherits) {
    if (!query) return WEFT_ERROR_ARGUMENT;
    weft_world *w = query->world;
    WF_TRY(wf_require(w, call, WF_FORBID_READERS_OR_FAILED));
    if (!desc || !desc->run) return wf_null(&w->env, call, "the desc or its `run`");
    WF_TRY(adopt_types(query, call, desc));
    wf_tree *tree = query->tree;
    if (tree->inherits != inherits) tree->stamp = 0;
    tree->call = call, tree->inherits = inherits;
    wf_loops_rest(w);
    if (!wf_query_make_ready(query)) return wf_no_memory(&w->env, call);
    bool changed;
    WF_TRY(wf_tree_refresh(w->store, query, &changed));
    if (!changed) return WEFT_OK;
    for (uint32_t i = 0; i < query->matches.count; i++)
        if (query->matches.items[i].archetype->count) wf_type_mark(query->matches.items[i].archetype, tree->value);
    weft_tree rows = {w,
                      tree->entities.count,
                      tree->entities.items,
                      tree->parents.items,
                      tree->values.items,
                      tree->parent_values.items,
                      tree->inputs.items};
    wf_query_retain(query);
    wf_scope scope = wf_scope_open(w);
    tree->running = true;
    desc->run(&rows, desc->ctx);
    tree->running = false;
    wf_consume_changes(w, query, 0);
    wf_query_release(query);
    return wf_scope_close(w, scope);
}

weft_result weft_query_parent_first(weft_query *query, const weft_tree_desc *desc) {
    return walk_tree(query, "weft_query_parent_first", desc, false);
}

weft_result weft_query_ancestor_first(weft_query *query, const weft_tree_desc *desc) {
    return walk_tree(query, "weft_query_ancestor_first", desc, true);
}
