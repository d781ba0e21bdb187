/* A world's queries: their lives, counts and groups. */
#include "notify/watch.h"
#include "stage/jobs.h"

static bool is_in_scoped_loop(const weft_query *query) {
    const weft_world *w = query->world;
    for (uint32_t i = 0; i < w->loops.count; i++)
        if (w->loops.items[i].query == query && w->loops.items[i].scoped) return true;
    return false;
}

weft_query *weft_query_create(weft_world *w, const weft_query_desc *desc) {
    const char *call = "weft_query_create";
    if (wf_require(w, call, WF_FORBID_READERS)) return NULL;
    weft_query *query;
    if (desc ? wf_query_create(w->queries, call, desc, &query) : wf_null(&w->env, call, "the desc")) return NULL;
    query->is_in_loop = is_in_scoped_loop;
    if (!wf_query_watches(query)) return query;
    wf_query_retain(query);
    wf_scope scope = wf_scope_open(w);
    wf_tell_newcomer(w, query);
    wf_scope_close(w, scope);
    wf_query_release(query);
    return query;
}

void weft_query_destroy(weft_query *query) {
    if (!query || query->destroyed || wf_require(query->world, "weft_query_destroy", WF_FORBID_READERS)) return;
    wf_query_unwatch(query);
    wf_query_release(query);
}

const weft_query_desc *weft_query_describe(const weft_query *given) {
    if (!given) return NULL;
    weft_query *query = (weft_query *)(uintptr_t)given;
    wf_lock_take(&query->world->stage->job_lock);
    if (!query->described && (query->described = wf_new(query->heap, weft_query_desc)) != NULL)
        memcpy(query->described, &query->desc, query->desc_size);
    const weft_query_desc *described = query->described;
    wf_lock_release(&query->world->stage->job_lock);
    if (!described) (void)wf_no_memory(&query->world->env, "weft_query_describe");
    return described;
}

/* Gives the query to count, which may be a copy; NULL after an error. What this changes are caches, which even a reader
 * may refresh. */
static weft_query *begin_count(const weft_query *given, const char *call) {
    weft_query *query = (weft_query *)(uintptr_t)given;
    if (wf_require_query(query->world, call, query)) return NULL;
    if (query->terms.reaches.count) query = wf_answered_here(query->world, query);
    if (!query) {
        (void)wf_no_memory(&given->world->env, call);
        return NULL;
    }
    wf_query_settle(query);
    wf_queries_pass(query->queries, query->matches.count);
    if (query->terms.by_set) wf_query_find_holders(query);
    return query;
}

static uint32_t end_count(const weft_query *given, weft_query *query, uint32_t count) {
    if (query != given) wf_query_release(query);
    return count;
}

WEFT_FAST_ uint32_t count_matches(const weft_query *query, const weft_match_ *first, const weft_match_ *end) {
    uint32_t count = 0;
    for (const weft_match_ *match = first; match != end; match++)
        count += wf_query_count_visits(query, match->archetype);
    return count;
}

uint32_t weft_query_count(const weft_query *query) {
    if (!query) return 0;
    if (!query->terms.by_set && !wf_may_be_declared(query->world)) {
        wf_queries_pass(query->queries, query->matches.count);
        return count_matches(query, query->matches.items, query->matches.items + query->matches.count);
    }
    weft_query *ready = begin_count(query, "weft_query_count");
    if (!ready) return 0;
    const weft_match_ *first = ready->matches.items;
    return end_count(query, ready, count_matches(ready, first, first + ready->matches.count));
}

uint32_t weft_query_count_group(const weft_query *query, int64_t group) {
    weft_query *ready = query ? begin_count(query, "weft_query_count_group") : NULL;
    if (!ready) return 0;
    const weft_match_ *first, *end;
    wf_query_find_group(ready, group, &first, &end);
    return end_count(query, ready, count_matches(ready, first, end));
}

uint32_t weft_query_groups(const weft_query *query, int64_t *groups, uint32_t capacity) {
    weft_query *ready = query ? begin_count(query, "weft_query_groups") : NULL;
    if (!ready) return 0;
    uint32_t count = 0;
    int64_t latest = 0;
    for (uint32_t i = 0; i < ready->matches.count; i++) {
        const weft_match_ *match = &ready->matches.items[i];
        if ((count && match->group == latest) || !wf_query_count_visits(ready, match->archetype)) continue;
        latest = match->group;
        if (groups && count < capacity) groups[count] = latest;
        count++;
    }
    return end_count(query, ready, count);
}

bool weft_query_group_of(const weft_query *query, const weft_archetype *archetype, int64_t *group) {
    if (!query) return false;
    if (query->is_anchored) {
        bool matches =
            archetype && archetype->store == query->queries->store && wf_terms_match(&query->terms, archetype);
        if (matches && group) *group = wf_query_group_of(query, archetype);
        return matches;
    }
    for (uint32_t i = 0; i < query->matches.count; i++) {
        if (query->matches.items[i].archetype != archetype) continue;
        if (group) *group = query->matches.items[i].group;
        return true;
    }
    return false;
}
