/* Making and freeing queries. */
#include "base/attachments.h"
#include "query/matches.h"
#include "query/sorted.h"
#include "query/tree.h"

static size_t query_size(size_t desc_size, uint32_t terms) {
    return offsetof(weft_query, desc) + desc_size + terms * sizeof(wf_term);
}

/* It has no terms yet. NULL if memory ran out. */
static weft_query *allocate_query(wf_queries *queries, wf_heap *heap, const weft_query_desc *desc) {
    uint32_t room = wf_terms_room(desc), vias = wf_via_count(desc);
    size_t desc_size = offsetof(weft_query_desc, via) + WF_MIN(vias + 1, WEFT_MAX_VIA) * sizeof(weft_via);
    desc_size = wf_round_up(desc_size, _Alignof(weft_query_desc));
    size_t size = query_size(desc_size, room);
    const char *name;
    weft_query *query = wf_resize(heap, NULL, 0, size, WF_ALIGN);
    if (!query || !wf_text_copy(heap, &name, desc->name)) return wf_resize(heap, query, size, 0, WF_ALIGN);
    memset(query, 0, offsetof(weft_query, desc));
    query->world = queries->store->env->world;
    query->queries = queries;
    query->heap = heap;
    query->users = 1;
    memcpy(&query->desc, desc, desc_size);
    query->desc_size = (uint32_t)desc_size;
    query->desc.name = name;
    query->term_room = room;
    query->terms.items = (wf_term *)((uintptr_t)&query->desc + desc_size);
    return query;
}

/* A new target, or a change at the far end of a path, moves no row of the source, so nothing would call them. */
static weft_result refuse_callbacks(const weft_query *query, const wf_env *env, const char *call) {
    const wf_reach *reach = query->terms.reaches.items;
    return wf_refuse(env, WEFT_ERROR_ARGUMENT, "%s: query %s has callbacks and %s %s; follow it with a tracker instead",
                     call, wf_query_name(query), reach->target ? "a target of the sparse" : "a via term along",
                     reach->type->handle.name);
}

static weft_result compile_query(weft_query *query, const wf_env *env, const char *call, bool temp) {
    if ((unsigned)query->desc.kind > WEFT_QUERY_RENDER)
        return wf_refuse(env, WEFT_ERROR_ARGUMENT, "%s: query %s has an unknown kind; use a WEFT_QUERY value", call,
                         wf_query_name(query));
    if (temp && wf_query_watches(query))
        return wf_refuse(env, WEFT_ERROR_ARGUMENT,
                         "%s: query %s is temporary and has callbacks; create a lasting query for them", call,
                         wf_query_name(query));
    WF_TRY(wf_terms_compile(query->queries->store, env, query->heap, call, &query->desc, &query->terms));
    if (query->terms.reaches.count && wf_query_watches(query)) return refuse_callbacks(query, env, call);
    return (temp ? wf_query_gather_filled(query, env) : wf_query_gather(query)) ? WEFT_OK : wf_no_memory(env, call);
}

weft_result wf_query_create(wf_queries *queries, const char *call, const weft_query_desc *desc, weft_query **created) {
    const wf_env *env = queries->store->env;
    weft_query *query = *created = allocate_query(queries, env->heap, desc);
    if (!query) return wf_no_memory(env, call);
    query->holds_matches = desc->temp;
    query->holds_ctx = wf_ctx_hold(env, desc->ctx);
    query->previous = queries->last;
    *(queries->last ? &queries->last->next : &queries->first) = query;
    queries->last = queries->unfinished = query;
    weft_result result = compile_query(query, env, call, desc->temp);
    queries->unfinished = NULL;
    if (result) wf_query_free(query);
    return result;
}

weft_result wf_query_create_for_loop(wf_queries *queries, const wf_env *env, const char *call,
                                     const weft_query_desc *desc, weft_query **created) {
    *created = allocate_query(queries, env->scratch, desc);
    if (!*created) return wf_no_memory(env, call);
    weft_result result = compile_query(*created, env, call, true);
    if (result) wf_query_free(*created);
    return result;
}

weft_query *wf_query_copy(const weft_query *query, wf_heap *scratch) {
    weft_query *copy = allocate_query(query->queries, scratch, &query->desc);
    if (!copy) return NULL;
    wf_terms *terms = &copy->terms;
    wf_term *items = terms->items;
    *terms = query->terms;
    terms->items = memcpy(items, query->terms.items, (terms->selecting + terms->changed) * sizeof(wf_term));
    memset(&terms->reaches, 0, sizeof terms->reaches);
    if (!wf_vec_reserve(scratch, &copy->matches, (size_t)query->matches.count + 1) ||
        !wf_vec_reserve(scratch, &terms->reaches, query->terms.reaches.count)) {
        wf_query_free(copy);
        return NULL;
    }
    wf_vec_copy(&copy->matches, &query->matches);
    copy->sorted = query->sorted;
    copy->last_run = query->last_run;
    for (uint32_t i = 0; i < query->terms.reaches.count; i++) {
        const wf_reach *reach = &query->terms.reaches.items[i];
        wf_paths paths = {.via = reach->target ? NULL : &copy->desc.via[i], .length = reach->paths.length};
        wf_vec_put(&terms->reaches, (wf_reach){reach->type, reach->target, reach->negated, .paths = paths});
    }
    return copy;
}

void wf_query_forget_answers(weft_query *query) {
    for (uint32_t i = 0; i < query->terms.reaches.count; i++)
        wf_reach_free(query->heap, &query->terms.reaches.items[i]);
}

void wf_query_free(weft_query *query) {
    wf_queries *queries = query->queries;
    if (query->heap == queries->store->env->heap) {
        *(query->previous ? &query->previous->next : &queries->first) = query->next;
        *(query->next ? &query->next->previous : &queries->last) = query->previous;
    }
    wf_tree_free(query);
    wf_sorted_free(query);
    wf_query_drop_matches(query);
    if (query->terms.reaches.items) {
        wf_query_forget_answers(query);
        wf_vec_free(query->heap, &query->terms.reaches);
    }
    wf_ctx_release(query->desc.ctx, query->holds_ctx);
    wf_text_free(query->heap, query->desc.name);
    wf_delete(query->heap, query->described);
    wf_free(query->heap, query, query_size(query->desc_size, query->term_room), WF_ALIGN);
}

void wf_queries_unwind(wf_queries *queries) {
    if (queries->unfinished) wf_query_free(queries->unfinished);
    if (queries->offered) wf_queries_remove_archetype(queries, queries->offered);
    queries->unfinished = NULL;
    queries->offered = NULL;
    for (weft_query *query = queries->first; query; query = query->next) wf_tree_free(query);
}

void wf_queries_free(wf_queries *queries) {
    wf_heap *heap = queries->store->env->heap;
    while (queries->last) wf_query_free(queries->last);
    for (uint32_t i = 0; i < queries->watchers.count; i++) wf_vec_free(heap, &queries->watchers.items[i].list);
    wf_vec_free(heap, &queries->watchers);
    wf_vec_free(heap, &queries->awake);
    wf_map_free(heap, &queries->anchors);
}
