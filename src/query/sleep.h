/* Sleep: an archetype that stays empty leaves the lists of the queries, so that walks no longer pass it. The shortcuts
 * refuse it, and the general way to find an archetype wakes it. No result depends on any of this. */
#ifndef WF_QUERY_SLEEP_H
#define WF_QUERY_SLEEP_H

#include "query/query.h"

static inline bool wf_is_asleep(const weft_archetype *archetype) { return (archetype->traits & WF_ASLEEP) != 0; }

/* Counts the matches that a walk is about to pass. Those that only read may be on any thread, and do not count. */
static inline void wf_queries_pass(wf_queries *queries, uint32_t count) {
    if (!(queries->store->head->gate & WEFT_GATE_FROZEN_)) queries->credit -= count;
}

/* Whether walks have done enough work to pay for a look for empty archetypes. */
static inline bool wf_queries_are_tired(const wf_queries *queries) { return queries->credit < 0; }

/* Takes that look. No scope or loop is open. */
void wf_queries_rest(wf_queries *queries);

/* For one that is new too. */
void wf_archetype_wake(wf_queries *queries, weft_archetype *archetype);

#endif
