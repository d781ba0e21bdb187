/* A query's matches in the order of a key, which it keeps between sorts. */
#ifndef WF_QUERY_SORTED_H
#define WF_QUERY_SORTED_H

#include "query/query.h"

static inline void wf_sorted_free(weft_query *query) { query->by_key = NULL; }

#endif
