/* Keeping a query's answers to its via terms and sparse targets. */
#include "query/via.h"

/* After this many updates that no job or hook has read, a query is no longer kept ready for them. */
enum { WANTED_UPDATES = 8 };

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

static void want_answers(weft_query *query) {
    if (WEFT_LOAD_(query->wanted_for) != WANTED_UPDATES) WEFT_STORE_(query->wanted_for, WANTED_UPDATES);
    if (!WEFT_LOAD_(query->queries->any_is_wanted)) WEFT_STORE_(query->queries->any_is_wanted, 1);
}

weft_query *wf_query_answered(weft_query *query, wf_heap *scratch) {
    const wf_store *store = query->queries->store;
    bool is_shared = query->heap == store->env->heap && may_only_read(store);
    if (is_shared) want_answers(query);
    if (wf_query_answer(query)) return query;
    weft_query *copy = is_shared ? wf_query_copy(query, scratch) : NULL;
    if (!copy || wf_query_answer(copy)) return copy;
    wf_query_free(copy);
    return NULL;
}

void wf_queries_answer_wanted(wf_queries *queries) {
    if (!queries->any_is_wanted) return;
    queries->any_is_wanted = 0;
    for (weft_query *query = queries->first; query; query = query->next) {
        if (!query->wanted_for) continue;
        uint64_t before = queries->store->head->tick;
        wf_query_answer(query);
        query->wanted_for -= queries->store->head->tick != before;
        queries->any_is_wanted |= query->wanted_for;
    }
}

weft_entity weft_span_via(const weft_span *span, uint32_t term, uint32_t row) {
    if (!span || !span->private_query || row >= span->count) return WEFT_NONE;
    const wf_terms *terms = &span->private_query->terms;
    const wf_reach *reach = term < terms->reaches.count ? &terms->reaches.items[term] : NULL;
    if (!reach || reach->target || reach->negated) return WEFT_NONE;
    return wf_reach_entity(reach, span->archetype, span->first_row + row);
}
