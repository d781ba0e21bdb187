/* Making and freeing queries. */
#include "query/matches.h"
#include "query/sorted.h"
#include "query/tree.h"

static size_t query_size(uint32_t terms) { return sizeof(weft_query) + terms * sizeof(wf_term); }

/* It has no terms yet. NULL if memory ran out. */
static weft_query *allocate_query(wf_queries *queries, wf_heap *heap, const weft_query_desc *desc) {
    uint32_t room = wf_terms_room(desc);
    const char *name;
    weft_query *query = wf_resize(heap, NULL, 0, query_size(room), WF_ALIGN);
    if (!query || !wf_text_copy(heap, &name, desc->name)) return wf_resize(heap, query, query_size(room), 0, WF_ALIGN);
    memset(query, 0, offsetof(weft_query, desc));
    query->world = queries->store->env->world;
    query->queries = queries;
    query->heap = heap;
    query->users = 1;
    query->desc = *desc;
    query->desc.name = name;
    query->term_room = room;
    query->terms.items = query->term_items;
    return query;
}

static weft_result compile_query(weft_query *query, const wf_env *env, const char *call, bool temp) {
    if ((unsigned)query->desc.kind > WEFT_QUERY_RENDER)
        return wf_refuse(env, WEFT_ERROR_ARGUMENT, "%s: query %s has an unknown kind; use a WEFT_QUERY value", call,
                         wf_query_name(query));
    if (temp && wf_query_watches(query))
        return wf_refuse(env, WEFT_ERROR_ARGUMENT,
                         "%s: query %s is temporary and has callbacks; create a lasting query for them", call,
                         wf_query_name(query));
    WF_TRY(wf_terms_compile(query->queries->store, env, call, &query->desc, &query->terms));
    return (temp ? wf_query_gather_filled(query, env) : wf_query_gather(query)) ? WEFT_OK : wf_no_memory(env, call);
}

weft_result wf_query_create(wf_queries *queries, const char *call, const weft_query_desc *desc, weft_query **created) {
    const wf_env *env = queries->store->env;
    weft_query *query = *created = allocate_query(queries, env->heap, desc);
    if (!query) return wf_no_memory(env, call);
    query->holds_matches = desc->temp;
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

void wf_query_free(weft_query *query) {
    wf_queries *queries = query->queries;
    if (query->heap == queries->store->env->heap) {
        *(query->previous ? &query->previous->next : &queries->first) = query->next;
        *(query->next ? &query->next->previous : &queries->last) = query->previous;
    }
    wf_tree_free(query);
    wf_sorted_free(query);
    wf_query_drop_matches(query);
    wf_text_free(query->heap, query->desc.name);
    wf_free(query->heap, query, query_size(query->term_room), WF_ALIGN);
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
