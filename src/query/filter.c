/* Making filters, and applying one to many rows. */
#include "query/filter.h"

static bool add_any_test(weft_filter_ *filter, const uint64_t *bits) {
    if (filter->all + filter->any == WF_MOST_TESTS) return false;
    filter->tests[WF_MOST_TESTS - ++filter->any] = (struct weft_test_){bits, 0};
    return true;
}

/* Gives the filter the terms of which any must hold. False if none can. */
static bool fill_alternatives(weft_filter_ *filter, const wf_terms *terms, const weft_archetype *archetype) {
    bool wanted = false, met = false, decides = true;
    WF_EACH_SELECTING(term, terms) {
        if (term->op != WF_TERM_HAS_ANY) continue;
        const weft_column_ *column = term->set ? NULL : wf_column_of(archetype, term->type);
        const uint64_t *bits = column ? column->bits : NULL, *summary;
        wanted = true;
        met |= column && term->source == WF_FROM_COLUMN;
        if (term->set) decides &= wf_holders_in(term->set, archetype, &bits, &summary);
        if (bits) decides &= add_any_test(filter, bits);
    }
    if (met || !decides) filter->any = 0;
    filter->asks_rows |= !met && !decides;
    return !wanted || met || !decides || filter->any;
}

/* Gives the filter the bits of via terms and sparse targets. False if no row can match. */
static WF_NOINLINE bool fill_reaches(weft_filter_ *filter, const wf_terms *terms, const weft_archetype *archetype) {
    for (const wf_reach *reach = terms->reaches.items, *end = reach + terms->reaches.count; reach != end; reach++) {
        bool shared;
        const uint64_t *bits = wf_reach_bits(reach, archetype, &shared);
        if (!bits && shared == reach->negated) return false;
        if (bits && filter->all == WF_MOST_TESTS)
            filter->asks_rows = true;
        else if (bits)
            filter->tests[filter->all++] = (struct weft_test_){bits, reach->negated ? UINT64_MAX : 0};
    }
    return true;
}

bool wf_filter_fill(weft_filter_ *filter, const wf_terms *terms, const weft_archetype *archetype) {
    bool has_alternatives = false;
    uint32_t fewest = UINT32_MAX;
    WF_EACH_SELECTING(term, terms) {
        has_alternatives |= term->op == WF_TERM_HAS_ANY;
        if (term->source == WF_FROM_COLUMN || term->op == WF_TERM_HAS_ANY) continue;
        const weft_column_ *column = term->set ? NULL : wf_column_of(archetype, term->type);
        const uint64_t *bits = column ? column->bits : NULL, *summary = NULL;
        bool wants_on = term->op == WF_TERM_HAS;
        if (filter->all == WF_MOST_TESTS || (term->set && !wf_holders_in(term->set, archetype, &bits, &summary)))
            filter->asks_rows = true;
        else if (bits)
            filter->tests[filter->all++] = (struct weft_test_){bits, wants_on ? 0 : UINT64_MAX};
        else if (wants_on)
            return false;
        if (!wants_on || !summary || term->set->table.count >= fewest) continue;
        filter->summary = summary;
        fewest = term->set->table.count;
    }
    if (terms->reaches.count && !fill_reaches(filter, terms, archetype)) return false;
    return !has_alternatives || fill_alternatives(filter, terms, archetype);
}

/* A test at a time, since its bits lie side by side. */
static void test_words(const weft_filter_ *filter, uint32_t first, uint32_t count, uint64_t *restrict words) {
    const struct weft_test_ *test = filter->tests, *end = test + filter->all;
    if (filter->any) {
        memset(words, 0, count * sizeof *words);
        for (uint32_t at = WF_MOST_TESTS - filter->any; at < WF_MOST_TESTS; at++)
            for (uint32_t i = 0; i < count; i++) words[i] |= filter->tests[at].bits[first + i];
    } else if (test != end && !test->invert) {
        memcpy(words, test++->bits + first, count * sizeof *words);
    } else {
        memset(words, UINT8_MAX, count * sizeof *words);
    }
    for (; test != end; test++)
        for (uint32_t i = 0; i < count; i++) words[i] &= test->bits[first + i] ^ test->invert;
}

void wf_filter_rows(const weft_filter_ *filter, const wf_terms *terms, const weft_archetype *archetype, uint32_t first,
                    uint32_t end, uint64_t *restrict words) {
    uint32_t count = (end - first + 63) / 64;
    if (count == 1)
        words[0] = wf_filter_test(filter, first / 64);
    else
        test_words(filter, first / 64, count, words);
    if (end % 64) words[count - 1] &= ((uint64_t)1 << end % 64) - 1;
    if (!filter->asks_rows) return;
    for (uint32_t i = 0; i < count; i++)
        for (uint64_t left = words[i]; left; left &= left - 1)
            if (!wf_row_matches(terms, archetype, first + i * 64 + weft_lowest_bit_(left)))
                words[i] ^= left & (0 - left);
}
