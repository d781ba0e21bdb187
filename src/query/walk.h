/* Walking a query's rows: filters, change lists, and cutting spans. */
#ifndef WF_QUERY_WALK_H
#define WF_QUERY_WALK_H

#include "query/filter.h"
#include "query/sleep.h"
#include "query/via.h"

/* Brings the bits of the sets that a query names up to date, where that is allowed and worth it. Gives one that it
 * requires and that few of its matches have, which can guide a loop from one of those to the next; or NULL. */
const wf_set *wf_query_find_holders(weft_query *query);

/* The same, after answering its via terms and sparse targets. */
const wf_set *wf_query_find_bits(weft_query *query);

/* Precedes a walk, and gives that guide. Answers can fail: see query/via.h. */
static inline const wf_set *wf_query_prepare(weft_query *query) {
    wf_query_settle(query);
    wf_queries_pass(query->queries, query->matches.count);
    return query->terms.by_set ? wf_query_find_bits(query) : NULL;
}

/* The same for a call that jobs and hooks cannot make, and that needs no guide. False if memory ran out. */
static inline bool wf_query_make_ready(weft_query *query) {
    wf_query_prepare(query);
    return wf_query_has_answers(query);
}

/* A bit for each entry of the `changed` list that has changed; with no list, all bits. */
static inline uint32_t wf_query_changes(const weft_query *query, const weft_archetype *archetype) {
    return query->terms.changed ? wf_terms_changes(&query->terms, archetype, query->last_run) : UINT32_MAX;
}

/* The number of rows that the filter lets through. */
uint32_t wf_query_count_rows(const weft_query *query, const weft_archetype *archetype);

/* The number of rows that a loop would visit. */
static inline uint32_t wf_query_count_visits(const weft_query *query, const weft_archetype *archetype) {
    return archetype->count && wf_query_changes(query, archetype) ? wf_query_count_rows(query, archetype) : 0;
}

/* Lists the entities that the filter lets through, and returns the end of the list. */
weft_entity *wf_query_list_rows(const weft_query *query, const weft_archetype *archetype, weft_entity *out);

/* Points a cursor at a range of a prepared query's matches. */
static inline void wf_walk_begin(weft_cursor *cursor, weft_world *w, const weft_query *query, const weft_match_ *first,
                                 const weft_match_ *end) {
    cursor->private_span = (weft_span){.world = w, .private_next = first, .private_query = query};
    cursor->private_end = end;
    cursor->private_fast_end = NULL;
    cursor->private_guide = NULL;
    cursor->private_row = cursor->private_row_end = cursor->private_runs_end = 0;
}

/* Moves a cursor to some rows of one match. `first` is a multiple of 64. False if none of them can match. */
bool wf_walk_enter(weft_cursor *cursor, const weft_match_ *match, uint32_t first, uint32_t end, uint32_t changes);

WEFT_FAST_ weft_span *wf_walk_yield(weft_cursor *cursor, uint32_t first, uint32_t end) {
    weft_span *span = &cursor->private_span;
    span->entities = wf_entities(span->archetype) + first;
    span->first_row = first;
    span->count = end - first;
    cursor->private_row = end;
    return span;
}

/* The lowest bit of the result is the one after the word's first run. It is 0 if there is no such bit. */
static inline uint64_t wf_carry_past_run(uint64_t word) { return word + (word & (0 - word)); }

/* Cuts the next span from those rows. */
weft_span *wf_walk_cut_slowly(weft_cursor *cursor);

/* Whether there may be one, and it is a run of rows that pass every test of the filter. */
static inline bool wf_walk_has_runs(const weft_cursor *cursor) {
    return cursor->private_row < cursor->private_runs_end;
}

/* Cuts such a run. The bits are read afresh, since the loop may have flipped some. */
weft_span *wf_walk_cut_run(weft_cursor *cursor);

/* The same with no call, where the run starts and ends in the word of the last. False otherwise. */
WEFT_FAST_ bool wf_walk_cut_near(weft_cursor *cursor) {
    uint32_t row = cursor->private_row;
    uint64_t word = wf_filter_test_all(&cursor->private_filter, row / 64) & UINT64_MAX << row % 64;
    uint64_t carried = wf_carry_past_run(word);
    if (!WEFT_LIKELY_(carried)) return false;
    uint32_t base = row & ~63u, end = base + weft_lowest_bit_(carried);
    if (!WEFT_LIKELY_(end <= cursor->private_runs_end)) return false;
    wf_walk_yield(cursor, base + weft_lowest_bit_(word), end);
    return true;
}

WEFT_FAST_ weft_span *wf_walk_cut(weft_cursor *cursor) {
    if (!wf_walk_has_runs(cursor)) return wf_walk_cut_slowly(cursor);
    return wf_walk_cut_near(cursor) ? &cursor->private_span : wf_walk_cut_run(cursor);
}

/* Cuts the next span, going on to later matches. */
weft_span *wf_walk_next(weft_cursor *cursor);

static inline weft_span wf_span(weft_world *w, weft_archetype *archetype, uint32_t first, uint32_t count) {
    return (weft_span){.world = w,
                       .archetype = archetype,
                       .entities = wf_entities(archetype) + first,
                       .first_row = first,
                       .count = count};
}

#endif
