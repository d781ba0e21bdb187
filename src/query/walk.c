/* Walking a query's rows. Bits are read a word at a time, so rows that do not match are never touched. */
#include "query/walk.h"

enum {
    MASK_WORDS = 64,
    MASK_ROWS = MASK_WORDS * 64,
    HOLDERS_PER_ROW = 4,  /* asking the terms about one row costs as much as finding the rows of this many holders */
    MATCHES_PER_HOME = 32 /* and a search for the next home as much as passing this many matches */
};

static bool has_rows(const weft_query *query, uint32_t wanted) {
    uint32_t rows = 0;
    for (uint32_t i = 0; i < query->matches.count && rows < wanted; i++)
        rows += query->matches.items[i].archetype->count;
    return rows >= wanted;
}

/* No more rows match than the smallest of the sets that a query requires has holders. */
static uint32_t most_matching_rows(const weft_query *query) {
    uint32_t most = UINT32_MAX;
    WF_EACH_SELECTING(term, &query->terms)
        if (term->set && term->op == WF_TERM_HAS) most = WF_MIN(most, term->set->table.count);
    return most;
}

const wf_set *wf_query_find_holders(weft_query *query) {
    wf_store *store = query->queries->store;
    wf_set *guide = NULL;
    uint32_t most = most_matching_rows(query);
    WF_EACH_SELECTING(term, &query->terms) {
        wf_set *set = term->set;
        if (!set) continue;
        uint32_t worth = set->table.count / HOLDERS_PER_ROW;
        if (store->head->gate & WEFT_GATE_FROZEN_) {
            if (worth <= most) wf_holders_want(&set->holders);
            continue;
        }
        bool known =
            wf_holders_confirm(store, set) || (worth <= most && has_rows(query, worth) && wf_holders_find(store, set));
        if (known && term->op == WF_TERM_HAS && (!guide || set->holders.homes.count < guide->holders.homes.count))
            guide = set;
    }
    if (!guide || query->desc.group_by || guide->holders.homes.count >= query->matches.count / MATCHES_PER_HOME)
        return NULL;
    wf_holders_sort(&guide->holders);
    return guide;
}

const wf_set *wf_query_find_bits(weft_query *query) {
    if (query->terms.reaches.count) wf_query_answer(query);
    return wf_query_find_holders(query);
}

/* Counts the rows that match, and lists their entities unless `out` is NULL. */
WEFT_FAST_ uint32_t gather_rows(const weft_query *query, const weft_archetype *archetype, weft_entity *out) {
    weft_filter_ filter;
    uint32_t rows = archetype->count, words = (uint32_t)wf_bit_words(rows), count = 0;
    if (!rows || !wf_filter_build(&filter, &query->terms, archetype)) return 0;
    if (wf_filter_is_clear(&filter)) {
        if (out) memcpy(out, wf_entities(archetype), rows * sizeof *out);
        return rows;
    }
    for (uint32_t i = wf_filter_skip(&filter, 0, words); i < words; i = wf_filter_skip(&filter, i + 1, words)) {
        uint64_t word = wf_filter_test(&filter, i);
        if (filter.asks_rows || i + 1 == words)
            wf_filter_rows(&filter, &query->terms, archetype, i * 64, WF_MIN(i * 64 + 64, rows), &word);
        if (!out) count += wf_count_bits(word);
        for (; out && word; word &= word - 1) out[count++] = wf_entities(archetype)[i * 64 + weft_lowest_bit_(word)];
    }
    return count;
}

uint32_t wf_query_count_rows(const weft_query *query, const weft_archetype *archetype) {
    return gather_rows(query, archetype, NULL);
}

weft_entity *wf_query_list_rows(const weft_query *query, const weft_archetype *archetype, weft_entity *out) {
    return out ? out + gather_rows(query, archetype, out) : NULL;
}

bool wf_walk_enter(weft_cursor *cursor, const weft_match_ *match, uint32_t first, uint32_t end, uint32_t changes) {
    weft_span *span = &cursor->private_span;
    const weft_filter_ *filter = &cursor->private_filter;
    bool may_match = wf_filter_build(&cursor->private_filter, &span->private_query->terms, match->archetype);
    bool has_runs = may_match && filter->all && !filter->any && !filter->asks_rows && !span->private_query->desc.masked;
    span->archetype = match->archetype;
    span->private_next = match + 1;
    span->private_ahead[0] = NULL;
    span->private_changed = changes;
    span->private_mask = NULL;
    cursor->private_row = first;
    cursor->private_row_end = may_match ? end : first;
    cursor->private_runs_end = has_runs ? end : 0;
    return may_match;
}

/* The first row from `row` that matches, or `end`. */
static uint32_t find_match(const weft_cursor *cursor, uint32_t row, uint32_t end) {
    const weft_filter_ *filter = &cursor->private_filter;
    const weft_span *span = &cursor->private_span;
    uint32_t words = (uint32_t)wf_bit_words(end);
    uint64_t wanted = UINT64_MAX << row % 64;
    for (uint32_t i = row / 64; i < words; i = wf_filter_skip(filter, i + 1, words), wanted = UINT64_MAX)
        for (uint64_t word = wf_filter_test(filter, i) & wanted; word; word &= word - 1) {
            row = i * 64 + weft_lowest_bit_(word);
            if (row >= end) return end;
            if (!filter->asks_rows || wf_row_matches(&span->private_query->terms, span->archetype, row)) return row;
        }
    return end;
}

/* The first row after one that matches which does not, or `end`. */
static uint32_t find_gap(const weft_cursor *cursor, uint32_t row, uint32_t end) {
    const weft_span *span = &cursor->private_span;
    if (cursor->private_filter.asks_rows) {
        while (++row < end && wf_row_matches(&span->private_query->terms, span->archetype, row)) continue;
        return row;
    }
    for (; row < end; row = (row | 63) + 1) {
        uint64_t word = ~wf_filter_test(&cursor->private_filter, row / 64) >> row % 64;
        if (word) return WF_MIN(row + weft_lowest_bit_(word), end);
    }
    return end;
}

/* Spans are cut at the same rows whether or not a summary lets some be skipped. */
static weft_span *cut_masked(weft_cursor *cursor) {
    weft_span *span = &cursor->private_span;
    const weft_filter_ *filter = &cursor->private_filter;
    uint64_t *mask = cursor->private_mask;
    uint32_t last = cursor->private_row_end;
    for (uint32_t first = cursor->private_row; first < last; first += MASK_ROWS) {
        uint32_t end = WF_MIN(first + MASK_ROWS, last), end_word = (uint32_t)wf_bit_words(end);
        if (wf_filter_skip(filter, first / 64, end_word) == end_word) continue;
        wf_filter_rows(filter, &span->private_query->terms, span->archetype, first, end, mask);
        uint64_t words = 0;
        for (size_t i = end_word - first / 64; i-- > 0;) words = 2 * words + (mask[i] != 0);
        if (!words) continue;
        span->private_words = words;
        span->private_mask = mask;
        return wf_walk_yield(cursor, first, end);
    }
    cursor->private_row = last;
    return NULL;
}

weft_span *wf_walk_cut_run(weft_cursor *cursor) {
    const weft_filter_ *filter = &cursor->private_filter;
    uint32_t row = cursor->private_row, end = cursor->private_row = cursor->private_runs_end, index = row / 64;
    uint64_t word = wf_filter_test_all(filter, index) & UINT64_MAX << row % 64;
    while (!word) {
        index = wf_filter_skip(filter, index + 1, (uint32_t)wf_bit_words(end));
        if (index * 64 >= end) return NULL;
        word = wf_filter_test_all(filter, index);
    }
    row = index * 64 + weft_lowest_bit_(word);
    if (row >= end) return NULL;
    for (word = wf_carry_past_run(word); !word;) word = ++index * 64 < end ? ~wf_filter_test_all(filter, index) : 1;
    return wf_walk_yield(cursor, row, WF_MIN(index * 64 + weft_lowest_bit_(word), end));
}

weft_span *wf_walk_cut_slowly(weft_cursor *cursor) {
    uint32_t row = cursor->private_row, end = cursor->private_row_end;
    if (row >= end) return NULL;
    const weft_query *query = cursor->private_span.private_query;
    bool is_clear = wf_filter_is_clear(&cursor->private_filter);
    /* Whether a sparse term leaves a filter clear depends on a cache, and where spans end must not. */
    if (query->desc.masked && (query->terms.by_set || !is_clear)) return cut_masked(cursor);
    if (is_clear) return wf_walk_yield(cursor, row, end);
    cursor->private_row = row = find_match(cursor, row, end);
    return row < end ? wf_walk_yield(cursor, row, find_gap(cursor, row, end)) : NULL;
}

static bool is_at_most(const void *archetype, const void *match) {
    return !wf_archetype_before(((const weft_match_ *)match)->archetype, archetype);
}

/* The first match after one without holders of the guide that may have some. */
static const weft_match_ *follow_guide(const weft_cursor *cursor, const weft_match_ *match) {
    const wf_holders *holders = &cursor->private_guide->holders;
    if (!holders->stamp || holders->sorted != holders->homes.count) return match + 1;
    const weft_archetype *home = wf_home_after(holders, match->archetype);
    if (!home) return cursor->private_end;
    return match + wf_search(home, match, (size_t)(cursor->private_end - match), sizeof *match, is_at_most);
}

weft_span *wf_walk_next(weft_cursor *cursor) {
    weft_span *span = wf_walk_cut_slowly(cursor);
    for (const weft_match_ *match = cursor->private_span.private_next; !span && match != cursor->private_end;) {
        uint32_t count = match->archetype->count;
        uint32_t changes = count ? wf_query_changes(cursor->private_span.private_query, match->archetype) : 0;
        if (changes && wf_walk_enter(cursor, match, 0, count, changes)) span = wf_walk_cut_slowly(cursor);
        match = !span && cursor->private_guide ? follow_guide(cursor, match) : match + 1;
    }
    return span;
}

uint32_t weft_span_next_row(const weft_span *span, uint32_t from) {
    if (!span) return 0;
    if (!span->private_mask) return WF_MIN(from, span->count);
    for (; from < span->count; from = (from | 63) + 1) {
        uint64_t word = span->private_mask[from / 64] >> from % 64;
        if (word) return from + weft_lowest_bit_(word);
    }
    return span->count;
}

int64_t weft_span_group(const weft_span *span) {
    return span && span->private_query ? span->private_next[-1].group : 0;
}

bool weft_span_changed_raw(const weft_span *span, const weft_type *type) {
    if (!span || !span->private_query || !type || !type->name) return false;
    const wf_terms *terms = &span->private_query->terms;
    for (uint32_t i = 0; i < terms->changed; i++)
        if (terms->items[terms->selecting + i].type->key == wf_handle_key(type)) return span->private_changed >> i & 1;
    return false;
}
