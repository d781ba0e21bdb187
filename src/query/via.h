/* Via terms and sparse targets: when a query's answers to them are worked out, and who may read which. */
#ifndef WF_QUERY_VIA_H
#define WF_QUERY_VIA_H

#include "query/query.h"

/* Brings the answers up to date, unless a loop is reading them. False if memory ran out. A query of the world is left
 * as it is in a job or a hook, and then this is false if it is out of date. */
bool wf_query_answer(weft_query *query);

/* After wf_query_prepare, by a call that jobs and hooks cannot make: false if memory ran out, which is an error. */
static inline bool wf_query_has_answers(const weft_query *query) {
    for (uint32_t i = 0; i < query->terms.reaches.count; i++)
        if (!query->terms.reaches.items[i].stamp) return false;
    return true;
}

/* For a reader at any moment: the query with its answers, or else a copy on `scratch` that has them, which the reader
 * releases. NULL if memory ran out. */
weft_query *wf_query_answered(weft_query *query, wf_heap *scratch);

/* Before jobs start, answers the queries that a job or a hook has lately read. Running out of memory is no error. */
void wf_queries_answer_wanted(wf_queries *queries);

#endif
