/* Keeping a query's answers to its via terms and sparse targets. */
#include "query/via.h"

/* In a job or a hook. */
static bool may_only_read(const wf_store *store) {
    return (store->head->gate & (WEFT_GATE_SEALED_ | WEFT_GATE_SHARED_)) != 0;
}

bool wf_query_answer(weft_query *query) {
    wf_store *store = query->queries->store;
    bool is_for_one_reader = query->heap != store->env->heap;
    if (is_for_one_reader ? wf_query_has_answers(query) : query->is_in_loop && query->is_in_loop(query)) return true;
    bool updated = false, answered = true;
    for (uint32_t i = 0; answered && i < query->terms.reaches.count; i++) {
        wf_reach *reach = &query->terms.reaches.items[i];
        if (wf_reach_holds(reach, store, query->matches.items, query->matches.count)) continue;
        if (!is_for_one_reader && may_only_read(store)) return false;
        answered = wf_reach_update(query->heap, reach, store, query->matches.items, query->matches.count);
        updated = true;
    }
    if (updated && !is_for_one_reader) wf_store_tick(store);
    return answered;
}

weft_query *wf_query_answered(weft_query *query, wf_heap *scratch) {
    if (wf_query_answer(query)) return query;
    const wf_store *store = query->queries->store;
    if (query->heap != store->env->heap || !may_only_read(store)) return NULL;
    WEFT_STORE_(query->is_wanted, 1);
    WEFT_STORE_(query->queries->any_is_wanted, 1);
    weft_query *copy = wf_query_copy(query, scratch);
    if (!copy || wf_query_answer(copy)) return copy;
    wf_query_free(copy);
    return NULL;
}

void wf_queries_answer_wanted(wf_queries *queries) {
    for (weft_query *query = queries->any_is_wanted ? queries->first : NULL; query; query = query->next)
        if (query->is_wanted) wf_query_answer(query);
}

weft_entity weft_span_via(const weft_span *span, uint32_t term, uint32_t row) {
    if (!span || !span->private_query || row >= span->count) return WEFT_NONE;
    const wf_terms *terms = &span->private_query->terms;
    const wf_reach *reach = term < terms->reaches.count ? &terms->reaches.items[term] : NULL;
    if (!reach || reach->target || reach->negated) return WEFT_NONE;
    return wf_reach_entity(reach, span->archetype, span->first_row + row);
}
