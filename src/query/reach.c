/* Working out the bits of a reach. An archetype whose rows or edges were stamped is scanned again. Where the answer of
 * a target changes, its sources get new bits one by one, unless they are so many that a scan is faster. */
#include "query/reach.h"

#include "store/edges.h"

enum {
    UNKNOWN_TARGET = UINT16_MAX, /* in `by_slot`, whose other entries are 0 or 1 */
    SLOTS_PER_ROW = 32,          /* filling this many entries of that costs what it saves on one row */
    ROWS_PER_SOURCE = 16,        /* scanning this many rows costs as much as going to one source */
    SPARE_ENTRIES = 32
};

typedef struct reach_update {
    wf_heap *heap;
    wf_reach *reach;
    const wf_store *store;
    const weft_match_ *matches;
    uint32_t count, rows;
    bool failed;
} reach_update;

/* ---- What has changed ---- */

/* The tick up to which stamps are no news; 0 if anything may have changed. */
static uint64_t trusted_tick(const wf_reach *reach, const wf_store *store) {
    return store->floor_stamp > reach->stamp ? 0 : reach->stamp;
}

static bool rows_hold(const wf_reach *reach, const weft_archetype *archetype, uint64_t since) {
    if (!archetype->count) return true;
    if (!since || WEFT_LOAD_(archetype->stamp) > since) return !wf_column_of(archetype, reach->type);
    if (!reach->type->info.sparse || wf_pool_of(archetype->store, reach->type)->stamp <= since) return true;
    const weft_column_ *column = wf_column_of(archetype, reach->type);
    return !column || WEFT_LOAD_(column->stamp) <= since;
}

bool wf_reach_holds(const wf_reach *reach, const wf_store *store, const weft_match_ *matches, uint32_t count) {
    uint64_t since = trusted_tick(reach, store);
    if (!since || (!reach->target && !wf_paths_hold(&reach->paths, store, since))) return false;
    for (uint32_t i = 0; i < count; i++)
        if (!rows_hold(reach, matches[i].archetype, since)) return false;
    return true;
}

/* ---- One row ---- */

static bool has_one_target(const wf_store *store, const wf_type *type) {
    return type->info.exclusive || (type->info.sparse && !wf_pool_of(store, type)->count);
}

/* A row's lowest target above `after`, or WEFT_NONE. */
static inline weft_entity target_after(const weft_archetype *archetype, const weft_column_ *column, uint32_t row,
                                       weft_entity after) {
    const wf_store *store = archetype->store;
    /* A dense edge's cell may be written by a system that runs beside this one. */
    if (!after) return column->target ? column->target : wf_target_of(wf_cell(column, row));
    if (has_one_target(store, column->type)) return WEFT_NONE;
    uint32_t source = wf_slot(wf_entities(archetype)[row]);
    uint32_t link = wf_link_after(&store->links, store->head->records, column->type, source, after);
    return link ? wf_link_target(store, link) : WEFT_NONE;
}

weft_entity wf_reach_entity(const wf_reach *reach, const weft_archetype *archetype, uint32_t row) {
    const weft_column_ *column = wf_column_of(archetype, reach->type);
    if (!column) return WEFT_NONE;
    const wf_stop *best = NULL;
    for (weft_entity e = target_after(archetype, column, row, WEFT_NONE); e;
         e = target_after(archetype, column, row, e)) {
        const wf_stop *stop = wf_stop_find(&reach->paths, wf_slot(e), 1);
        if (stop && wf_stop_is_better(stop, best)) best = stop;
    }
    return best ? best->reached : WEFT_NONE;
}

static void note_by_slot(wf_reach *reach, uint32_t slot, bool reaches) {
    if (slot < reach->by_slot.count) reach->by_slot.items[slot] = reaches;
}

/* Gives every target a stop. One that is new counts as reaching nothing, until the search says otherwise. */
static bool row_reaches(reach_update *update, const weft_archetype *archetype, const weft_column_ *column,
                        uint32_t row) {
    bool reaches = false;
    for (weft_entity e = target_after(archetype, column, row, WEFT_NONE); e;
         e = target_after(archetype, column, row, e)) {
        const wf_stop *stop = wf_stop_for(update->heap, &update->reach->paths, wf_slot(e), 1);
        update->failed |= !stop;
        if (!stop) return false;
        note_by_slot(update->reach, stop->slot, stop->in_rows);
        reaches |= stop->in_rows;
    }
    return reaches;
}

/* ---- Scans ---- */

/* NULL if memory ran out. */
static wf_answers *add_answers(const reach_update *update, const weft_archetype *archetype) {
    wf_reach *reach = update->reach;
    uint32_t index = reach->answers.count;
    if (!wf_vec_cover(update->heap, &reach->answers, index + 1) ||
        !wf_map_add(update->heap, &reach->numbers, wf_from_pointer(archetype), index + 1))
        return NULL;
    reach->answers.items[index].stamp = update->store->head->tick;
    return &reach->answers.items[index];
}

/* With the words that it needs. NULL if memory ran out. */
static wf_answers *answers_for(reach_update *update, const weft_archetype *archetype) {
    wf_answers *answers = wf_answers_in(update->reach, archetype);
    if (!answers) answers = add_answers(update, archetype);
    size_t words = update->reach->type->info.sparse ? wf_bit_words(archetype->count) : 0;
    if (answers && wf_vec_cover(update->heap, &answers->words, words)) return answers;
    update->failed = true;
    return NULL;
}

/* The bits of eight rows that have one target each; more than a byte if any of those is unknown. */
WEFT_FAST_ uint32_t look_up_eight(const wf_reach *reach, const unsigned char *cells, size_t size) {
    const uint16_t *by_slot = reach->by_slot.items;
    uint32_t mask = reach->by_slot.count - 1;
#define WF_BIT_OF_ROW(row) ((uint32_t)by_slot[(uint32_t)wf_target_of(cells + (row)*size) & mask])
    uint32_t low = WF_BIT_OF_ROW(0) + 2 * WF_BIT_OF_ROW(1) + 4 * (WF_BIT_OF_ROW(2) + 2 * WF_BIT_OF_ROW(3));
    uint32_t high = WF_BIT_OF_ROW(4) + 2 * WF_BIT_OF_ROW(5) + 4 * (WF_BIT_OF_ROW(6) + 2 * WF_BIT_OF_ROW(7));
#undef WF_BIT_OF_ROW
    return low + 16 * high;
}

/* The same for a whole word. False if a target is unknown. */
WEFT_FAST_ bool look_up_word(const wf_reach *reach, const unsigned char *cells, size_t size, uint64_t *word) {
    uint32_t all = 0;
    *word = 0;
    for (size_t first = 64; first;) {
        first -= 8;
        uint32_t eight = look_up_eight(reach, cells + first * size, size);
        all |= eight;
        *word = *word << 8 | eight;
    }
    return all <= UINT8_MAX;
}

static uint64_t scan_word(reach_update *update, const weft_archetype *archetype, const weft_column_ *column,
                          uint32_t first) {
    uint32_t count = WF_MIN(archetype->count - first, 64);
    bool has_one = has_one_target(update->store, column->type), reaches = false;
    uint64_t word = 0;
    if (count == 64 && has_one && update->reach->by_slot.count) {
        const unsigned char *cells = wf_cell(column, first);
        if (column->size == sizeof(weft_entity) ? look_up_word(update->reach, cells, sizeof(weft_entity), &word)
                                                : look_up_word(update->reach, cells, column->size, &word))
            return word;
        word = 0;
    }
    weft_entity last = WEFT_NONE;
    for (uint32_t i = 0; i < count; i++) {
        weft_entity target = wf_target_of(wf_cell(column, first + i));
        if (target != last || !has_one) reaches = row_reaches(update, archetype, column, first + i);
        last = target;
        word |= (uint64_t)reaches << i;
    }
    return word;
}

static void scan_rows(reach_update *update, const weft_archetype *archetype) {
    const weft_column_ *column = wf_column_of(archetype, update->reach->type);
    wf_answers *answers = answers_for(update, archetype);
    if (!answers) return;
    bool is_sparse = column->type->info.sparse, shared = !is_sparse && row_reaches(update, archetype, column, 0);
    uint64_t changes = answers->shared != shared;
    answers->shared = shared;
    for (uint32_t first = 0; is_sparse && first < archetype->count; first += 64) {
        uint64_t word = scan_word(update, archetype, column, first);
        changes |= answers->words.items[first / 64] ^ word;
        answers->words.items[first / 64] = word;
    }
    if (changes) answers->stamp = update->store->head->tick;
}

static void scan_matches(reach_update *update, uint64_t since) {
    for (uint32_t i = 0; i < update->count && !update->failed; i++)
        if (!rows_hold(update->reach, update->matches[i].archetype, since))
            scan_rows(update, update->matches[i].archetype);
}

/* Makes `by_slot` cover every slot, or nothing where the rows are too few to pay for that. */
static void fit_by_slot(reach_update *update) {
    wf_reach *reach = update->reach;
    uint32_t slots = update->store->head->slot_count, size = 1;
    if (slots <= reach->by_slot.count || !reach->type->info.sparse) return;
    reach->by_slot.count = 0;
    while (size < slots) size *= 2;
    if (update->rows < 64 || update->rows < size / SLOTS_PER_ROW) return;
    update->failed = !wf_vec_reserve(update->heap, &reach->by_slot, size);
    if (update->failed) return;
    for (uint32_t slot = 0; slot < size; slot++) reach->by_slot.items[slot] = slot ? UNKNOWN_TARGET : 0;
    reach->by_slot.count = size;
}

/* ---- Going from a target to its sources ---- */

/* Gives new bits to the sources of a target, until `*budget` runs out. */
static void mend_sources(reach_update *update, uint32_t target, uint32_t *budget) {
    const wf_reach *reach = update->reach;
    const wf_links *links = &update->store->links;
    uint32_t head = wf_link_sources(links, reach->type, target), row;
    if (!head) return;
    for (uint32_t link = wf_link_at(links, head)->next; link != head && *budget; link = wf_link_at(links, link)->next) {
        --*budget;
        const weft_archetype *archetype = wf_index_find(update->store, wf_link_source(update->store, link), &row);
        wf_answers *answers = archetype ? wf_answers_in(reach, archetype) : NULL;
        const weft_column_ *column = answers ? wf_column_of(archetype, reach->type) : NULL;
        /* What a freed archetype had is found by one that has taken its address, and that may be no match. */
        if (!column || row / 64 >= answers->words.count) continue;
        bool reaches = reach->target || row_reaches(update, archetype, column, row);
        if (weft_bit_(answers->words.items, row) == reaches) continue;
        weft_put_bit_(answers->words.items, row, reaches);
        answers->stamp = update->store->head->tick;
    }
}

/* Brings the bits into line with a search. */
static void mend_rows(reach_update *update) {
    wf_reach *reach = update->reach;
    uint32_t budget = reach->type->info.sparse && reach->stamp ? update->rows / ROWS_PER_SOURCE : 0;
    bool changed = false;
    for (uint32_t i = 0; i < reach->paths.stops.count; i++) {
        wf_stop *stop = &reach->paths.stops.items[i];
        if (stop->steps != 1 || stop->in_rows == (stop->reached != WEFT_NONE)) continue;
        changed = true;
        stop->in_rows = !stop->in_rows;
        note_by_slot(reach, stop->slot, stop->in_rows);
        if (budget) mend_sources(update, stop->slot, &budget);
    }
    if (changed && !budget) scan_matches(update, 0);
}

/* ---- Updates ---- */

static void update_via(reach_update *update, uint64_t since) {
    wf_paths *paths = &update->reach->paths;
    fit_by_slot(update);
    scan_matches(update, since);
    if (update->failed || wf_paths_hold(paths, update->store, since)) return;
    update->failed = !wf_paths_search(update->heap, paths, update->store, since);
    if (!update->failed) mend_rows(update);
}

static void update_target(reach_update *update, uint64_t since) {
    for (uint32_t i = 0; i < update->count; i++) {
        if (rows_hold(update->reach, update->matches[i].archetype, since)) continue;
        wf_answers *answers = answers_for(update, update->matches[i].archetype);
        if (!answers) return;
        memset(answers->words.items, 0, answers->words.count * sizeof *answers->words.items);
        answers->stamp = update->store->head->tick;
    }
    if (wf_index_in_use(update->store, update->reach->target))
        mend_sources(update, wf_slot(update->reach->target), &(uint32_t){UINT32_MAX});
}

/* Whether most of what it keeps is about entities that are no targets now, or archetypes that are no matches. */
static bool is_mostly_waste(const wf_reach *reach, uint32_t matches) {
    return reach->paths.idle > reach->paths.stops.count / 2 + SPARE_ENTRIES ||
           reach->answers.count / 2 > matches + SPARE_ENTRIES;
}

bool wf_reach_update(wf_heap *heap, wf_reach *reach, const wf_store *store, const weft_match_ *matches,
                     uint32_t count) {
    reach_update update = {heap, reach, store, matches, count, 0, false};
    for (uint32_t i = 0; i < count; i++) update.rows += matches[i].archetype->count;
    if (is_mostly_waste(reach, count)) wf_reach_free(heap, reach);
    if (reach->target)
        update_target(&update, trusted_tick(reach, store));
    else
        update_via(&update, trusted_tick(reach, store));
    reach->stamp = store->head->tick;
    if (update.failed) wf_reach_free(heap, reach);
    return !update.failed;
}

void wf_reach_free(wf_heap *heap, wf_reach *reach) {
    wf_paths_free(heap, &reach->paths);
    for (uint32_t i = 0; i < reach->answers.count; i++) wf_vec_free(heap, &reach->answers.items[i].words);
    wf_vec_free(heap, &reach->answers);
    wf_map_free(heap, &reach->numbers);
    wf_vec_free(heap, &reach->by_slot);
    reach->stamp = 0;
}
