/* Matches: keeping each query's list of archetypes as those come, go, fall asleep and wake. */
#ifndef WF_QUERY_MATCHES_H
#define WF_QUERY_MATCHES_H

#include "query/query.h"

/* These give a compiled query its matches: those that hold rows now, or all of them from now on. Its list is never NULL
 * afterwards. False if memory ran out. */
bool wf_query_gather_filled(weft_query *query, const wf_env *env);
bool wf_query_gather(weft_query *query);

/* Undoes either. */
void wf_query_drop_matches(weft_query *query);

/* Adds an archetype that is new or asleep to the queries that match it. False, with nothing changed, if memory ran
 * out. */
bool wf_queries_offer(wf_queries *queries, weft_archetype *archetype);

/* Takes an empty archetype that no query holds out of those that list it, and frees it. */
void wf_queries_remove_archetype(wf_queries *queries, weft_archetype *archetype);

/* Stops listing the archetypes that are doomed, or have just fallen asleep. */
void wf_queries_prune(wf_queries *queries);

/* The same, and forgets all else about those that are doomed, and the answers in reaches. */
void wf_queries_forget_doomed(wf_queries *queries);

/* wf_archetypes_renumber, for a store with queries. */
void wf_queries_renumber(wf_queries *queries);

/* Whether each still has the lists that it was compiled from, by their lengths, and just the archetypes that match. */
bool wf_queries_are_current(const wf_queries *queries);

#endif
