/* The first step of a poll: finding the rows that differ from their mirrors, 64 at a time. */
#include "query/tracker.h"
#include "query/walk.h"
#include "type/pack.h"

enum { ROWS_IN_A_GLANCE = 8 };

/* One archetype beside its mirror. */
typedef struct mirror_scan {
    weft_tracker *tracker;
    const char *call;
    wf_mirror *mirror;
    const weft_entity *entities;
    const weft_column_ *column; /* or else */
    wf_set *set;
    bool bytes_suffice; /* the values are side by side, and those with the same bytes are the same */
    bool bytes_decide;  /* and the others differ */
} mirror_scan;

/* ---- Bytes ---- */

WEFT_FAST_ bool glance_differs(const unsigned char *a, const unsigned char *b, size_t size) {
    uint64_t difference = 0;
    for (size_t at = 0; at < ROWS_IN_A_GLANCE * size; at += sizeof difference) {
        uint64_t x, y;
        memcpy(&x, a + at, sizeof x);
        memcpy(&y, b + at, sizeof y);
        difference |= x ^ y;
    }
    return difference != 0;
}

WEFT_FAST_ uint64_t differing_of_size(const unsigned char *a, const unsigned char *b, size_t size, uint64_t rows) {
    uint64_t differing = 0;
    if (rows == UINT64_MAX) {
        rows = 0;
        for (size_t row = 0; row < 64; row += ROWS_IN_A_GLANCE)
            rows |= (uint64_t)(glance_differs(a + row * size, b + row * size, size) ? UINT8_MAX : 0) << row;
    }
    for (; rows; rows &= rows - 1) {
        size_t row = weft_lowest_bit_(rows);
        differing |= (uint64_t)(memcmp(a + row * size, b + row * size, size) != 0) << row;
    }
    return differing;
}

/* Those of some rows, in one word, in which two arrays have different bytes. */
static uint64_t differing_rows(const void *a, const void *b, size_t item_size, uint32_t word, uint64_t rows) {
    size_t start = (size_t)word * 64 * item_size;
    uint64_t differing = 0;
    if (rows && item_size)
        WF_FOR_SIZE(size, item_size,
                    differing = differing_of_size((const unsigned char *)a + start, (const unsigned char *)b + start,
                                                  size, rows));
    return differing;
}

/* ---- Rows ---- */

static bool list_departures(weft_tracker *tracker, wf_mirror *mirror, uint32_t word, uint64_t rows) {
    for (; rows; rows &= rows - 1) {
        wf_departure departure = {.mirror = mirror, .row = word * 64 + weft_lowest_bit_(rows)};
        if (!wf_vec_push(tracker->query->heap, &tracker->departures, departure)) return false;
    }
    return true;
}

static const void *scanned_value(const mirror_scan *scan, uint32_t row) {
    if (!scan->tracker->type->value_size) return wf_empty_buffer.items;
    if (!scan->set) return wf_cell(scan->column, row);
    return wf_cell(wf_set_values(scan->set), *wf_holder_entry(scan->set, scan->entities[row]) - 1);
}

/* `come` are the rows whose entities are new to them, and `suspect` those whose values may have changed. */
static weft_result list_arrivals(const mirror_scan *scan, uint32_t word, uint64_t come, uint64_t suspect) {
    weft_tracker *tracker = scan->tracker;
    for (uint64_t rows = come | suspect; rows; rows &= rows - 1) {
        uint32_t bit = weft_lowest_bit_(rows), row = word * 64 + bit;
        wf_arrival arrival = {scan->mirror, row, suspect >> bit & 1, scan->entities[row], scanned_value(scan, row),
                              NULL,         0};
        if (arrival.is_change && !scan->bytes_decide) {
            const void *held = wf_mirror_value(tracker, scan->mirror, row);
            WF_TRY(wf_held_compare(tracker, scan->call, arrival.entity, held, arrival.value, &arrival.is_change));
            if (!arrival.is_change) continue;
        }
        if (!wf_vec_push(tracker->query->heap, &tracker->arrivals, arrival))
            return wf_no_memory(tracker->query->queries->store->env, scan->call);
    }
    return WEFT_OK;
}

/* Of some rows that have the same entities as before. */
static uint64_t suspect_rows(const mirror_scan *scan, uint32_t word, uint64_t rows) {
    if (!scan->bytes_suffice) return rows;
    return differing_rows(scan->mirror->values, scan->column->data, scan->column->size, word, rows);
}

/* The same entities are followed in the same rows. */
static weft_result scan_mirrored_values(const mirror_scan *scan) {
    for (uint32_t word = 0, words = (uint32_t)wf_bit_words(scan->mirror->rows); word < words; word++) {
        uint64_t suspect = suspect_rows(scan, word, scan->mirror->held[word]);
        if (suspect) WF_TRY(list_arrivals(scan, word, 0, suspect));
    }
    return WEFT_OK;
}

/* Stores a bit in `matching` for each row of the mirror: whether it is to be followed. False if memory ran out. */
static bool find_followed_rows(const mirror_scan *scan, const weft_archetype *archetype, uint32_t words) {
    weft_tracker *tracker = scan->tracker;
    const wf_terms *terms = &tracker->query->terms;
    if (!wf_vec_reserve(tracker->query->heap, &tracker->matching, words)) return false;
    uint64_t *followed = memset(tracker->matching.items, 0, words * sizeof *followed);
    weft_filter_ filter;
    if (!archetype->count || !wf_filter_build(&filter, terms, archetype)) return true;
    wf_filter_rows(&filter, terms, archetype, 0, archetype->count, followed);
    for (uint32_t word = 0; scan->set && word < words; word++)
        for (uint64_t rows = followed[word]; rows; rows &= rows - 1)
            if (!wf_set_has(scan->set, scan->entities[word * 64 + weft_lowest_bit_(rows)]))
                followed[word] ^= rows & (0 - rows);
    return true;
}

static weft_result scan_mirrored_rows(const mirror_scan *scan, const weft_archetype *archetype, bool rewritten) {
    weft_tracker *tracker = scan->tracker;
    wf_mirror *mirror = scan->mirror;
    const wf_env *env = archetype->store->env;
    uint32_t words = (uint32_t)wf_bit_words(WF_MAX(mirror->rows, archetype->count));
    if (!find_followed_rows(scan, archetype, words)) return wf_no_memory(env, scan->call);
    for (uint32_t word = 0; word < words; word++) {
        uint64_t held = mirror->held[word], followed = tracker->matching.items[word], kept = held & followed;
        kept ^= differing_rows(mirror->entities, scan->entities, sizeof(weft_entity), word, kept);
        if (!list_departures(tracker, mirror, word, held ^ kept)) return wf_no_memory(env, scan->call);
        uint64_t suspect = rewritten ? suspect_rows(scan, word, kept) : 0;
        if (suspect || followed != kept) WF_TRY(list_arrivals(scan, word, followed ^ kept, suspect));
    }
    return WEFT_OK;
}

/* ---- Archetypes ---- */

static weft_result scan_archetype(mirror_scan *scan, const weft_archetype *archetype) {
    weft_tracker *tracker = scan->tracker;
    scan->column = wf_column_of(archetype, tracker->type);
    if (!scan->column && !scan->set) return WEFT_OK;
    scan->mirror = archetype->count ? wf_mirror_of(tracker, archetype) : wf_mirror_find(tracker, archetype);
    if (!scan->mirror) return archetype->count ? wf_no_memory(archetype->store->env, scan->call) : WEFT_OK;
    scan->mirror->listed_in = tracker->polls;
    if (!archetype->count && !scan->mirror->rows) return WEFT_OK;
    scan->entities = wf_entities(archetype);

    uint64_t since = tracker->seen.stamp;
    bool rewritten = wf_type_stamp(archetype, tracker->type) > since;
    if (wf_terms_stamp(&tracker->query->terms, archetype) > since || archetype->store->floor_stamp > since ||
        (scan->set && scan->set->table.columns->stamp > since))
        return scan_mirrored_rows(scan, archetype, rewritten);
    return rewritten ? scan_mirrored_values(scan) : WEFT_OK;
}

weft_result wf_mirrors_scan(weft_tracker *tracker, const char *call) {
    weft_query *query = tracker->query;
    const wf_store *store = query->queries->store;
    const wf_type *type = tracker->type;
    mirror_scan scan = {.tracker = tracker, .call = call, .set = wf_set_of(store, type)};
    scan.bytes_suffice = !scan.set && !wf_is_buffer(type) && !wf_is_tracked_by_digest(type);
    scan.bytes_decide = scan.bytes_suffice && wf_packs_flat(type);
    tracker->polls++;
    tracker->departures.count = tracker->arrivals.count = 0;
    if (!wf_query_make_ready(query)) return wf_no_memory(store->env, call);
    for (uint32_t i = 0; i < query->matches.count; i++)
        WF_TRY(scan_archetype(&scan, query->matches.items[i].archetype));

    /* An archetype that has fallen asleep, or has been freed, was empty by then. */
    for (uint32_t i = 0; i < tracker->mirrors.count; i++) {
        wf_mirror *mirror = tracker->mirrors.items[i];
        if (mirror->listed_in == tracker->polls) continue;
        for (uint32_t word = 0; word < wf_bit_words(mirror->rows); word++)
            if (!list_departures(tracker, mirror, word, mirror->held[word])) return wf_no_memory(store->env, call);
    }
    return WEFT_OK;
}
