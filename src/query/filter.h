/* Filters: which rows of one archetype match. A filter has tests, each of which is a bit for every row: an enable bit,
 * one of a set's holders, or one of a reach. The first `all` must pass, and one of the last `any`. Where those do not
 * decide, because a set's bits are not at hand or there are too many, the filter also asks the terms about each row
 * that passes. */
#ifndef WF_QUERY_FILTER_H
#define WF_QUERY_FILTER_H

#include "query/terms.h"

enum { WF_MOST_TESTS = WF_COUNT(((weft_filter_ *)0)->tests) };

static inline void wf_filter_clear(weft_filter_ *filter) {
    filter->all = filter->any = 0;
    filter->asks_rows = false;
    filter->summary = NULL;
}

/* Fills a clear filter. False if no row can match. */
bool wf_filter_fill(weft_filter_ *filter, const wf_terms *terms, const weft_archetype *archetype);

static inline bool wf_filter_build(weft_filter_ *filter, const wf_terms *terms, const weft_archetype *archetype) {
    wf_filter_clear(filter);
    return !terms->by_row || wf_filter_fill(filter, terms, archetype);
}

static inline bool wf_filter_is_clear(const weft_filter_ *filter) {
    return !(filter->all | filter->any) && !filter->asks_rows;
}

/* Which of the 64 rows of one word pass the tests. Bits past the last row mean nothing. */
static inline uint64_t wf_filter_test(const weft_filter_ *filter, uint32_t index) {
    uint64_t word = filter->any ? 0 : UINT64_MAX;
    for (uint32_t i = WF_MOST_TESTS - filter->any; i < WF_MOST_TESTS; i++) word |= filter->tests[i].bits[index];
    for (uint32_t i = 0; i < filter->all; i++) word &= filter->tests[i].bits[index] ^ filter->tests[i].invert;
    return word;
}

/* The same for a filter that has some tests, all of which must pass. */
WEFT_FAST_ uint64_t wf_filter_test_all(const weft_filter_ *filter, uint32_t index) {
    uint64_t word = filter->tests->bits[index] ^ filter->tests->invert;
    for (uint32_t i = 1; !WEFT_LIKELY_(i == filter->all); i++)
        word &= filter->tests[i].bits[index] ^ filter->tests[i].invert;
    return word;
}

/* The first word from `index` in which a row may pass, or `end` if there is none before that. */
static inline uint32_t wf_filter_skip(const weft_filter_ *filter, uint32_t index, uint32_t end) {
    if (!filter->summary) return WF_MIN(index, end);
    for (; index < end; index = (index | 63) + 1) {
        uint64_t word = filter->summary[index / 64] >> index % 64;
        if (word) return WF_MIN(index + weft_lowest_bit_(word), end);
    }
    return end;
}

static inline bool wf_row_matches(const wf_terms *terms, const weft_archetype *archetype, uint32_t row) {
    return wf_terms_hold(terms, &(wf_row_view){archetype, wf_entities(archetype)[row], row, NULL, NULL});
}

/* Stores a bit for each row from `first`, which is a multiple of 64, up to `end`: whether it matches. */
void wf_filter_rows(const weft_filter_ *filter, const wf_terms *terms, const weft_archetype *archetype, uint32_t first,
                    uint32_t end, uint64_t *restrict words);

#endif
