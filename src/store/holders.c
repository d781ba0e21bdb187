/* Holders: making the cache of their rows, and telling whether it still holds. */
#include "store/sets.h"

static bool has_same_holders(const wf_store *store, const wf_set *set) {
    return set->holders.stamp && set->table.columns->stamp <= set->holders.stamp &&
           store->indices_given_up == set->holders.indices_given_up;
}

/* A holder that moves stamps the archetype that it was in, so the others need no look. */
bool wf_holders_confirm(wf_store *store, wf_set *set) {
    wf_holders *holders = &set->holders;
    bool holds = has_same_holders(store, set);
    for (uint32_t i = 0; holds && i < holders->homes.count; i++)
        holds = holders->homes.items[i].archetype->stamp <= holders->stamp;
    holders->stamp = holds ? wf_store_tick(store) : 0;
    return holds;
}

static void forget_homes(wf_holders *holders) {
    uint64_t *words = holders->words.items;
    for (uint32_t i = 0; i < holders->homes.count; i++) {
        wf_home_words *entry = &holders->by_index.items[holders->homes.items[i].index], home = *entry;
        for (uint32_t at = home.summary; at < home.bits; at++)
            for (; words[at]; words[at] &= words[at] - 1)
                words[home.bits + (at - home.summary) * 64 + weft_lowest_bit_(words[at])] = 0;
        *entry = (wf_home_words){0};
    }
    holders->stamp = holders->homes.count = holders->sorted = 0;
}

/* False if memory ran out. */
static bool add_home(wf_heap *heap, wf_holders *holders, const weft_archetype *archetype, uint32_t *used) {
    uint32_t words = (uint32_t)wf_bit_words(archetype->count);
    wf_home_words home = {*used, *used + (uint32_t)wf_bit_words(words)};
    *used = home.bits + words;
    if (!wf_vec_cover(heap, &holders->words, *used) ||
        !wf_vec_push(heap, &holders->homes, ((wf_home){archetype, archetype->index})))
        return false;
    holders->by_index.items[archetype->index] = home;
    return true;
}

bool wf_holders_find(wf_store *store, wf_set *set) {
    const weft_head_ *head = store->head;
    wf_holders *holders = &set->holders;
    forget_homes(holders);
    if (!wf_vec_cover(store->env->heap, &holders->by_index, store->directory.count)) return false;
    uint32_t used = 0;
    for (const weft_entity *e = wf_set_owners(set), *end = e + set->table.count; e != end; e++) {
        uint64_t record = head->records[wf_slot(*e)];
        size_t index = wf_index_of_place(head, wf_slot(*e), wf_record_place(record)), row = wf_record_row(record);
        const wf_home_words *home = &holders->by_index.items[index];
        if (!WEFT_LIKELY_(home->bits) && !add_home(store->env->heap, holders, head->archetypes[index], &used))
            return false;
        holders->words.items[home->bits + row / 64] |= (uint64_t)1 << row % 64;
        holders->words.items[home->summary + row / 64 / 64] |= (uint64_t)1 << row / 64 % 64;
    }
    holders->indices_given_up = store->indices_given_up;
    holders->stamp = wf_store_tick(store);
    return true;
}

void wf_holders_find_wanted(wf_store *store) {
    WF_EACH_SET(set, store)
        if (set->holders.wanted && !wf_holders_confirm(store, set)) wf_holders_find(store, set);
}

static bool home_before(const void *a, const void *b) {
    return wf_archetype_before(((const wf_home *)a)->archetype, ((const wf_home *)b)->archetype);
}

void wf_holders_sort(wf_holders *holders) {
    wf_sort(holders->homes.items, holders->sorted, holders->homes.count, sizeof(wf_home), home_before);
    holders->sorted = holders->homes.count;
}

const weft_archetype *wf_home_after(const wf_holders *holders, const weft_archetype *archetype) {
    size_t at =
        wf_search(&(wf_home){archetype, 0}, holders->homes.items, holders->homes.count, sizeof(wf_home), home_before);
    return at < holders->homes.count ? holders->homes.items[at].archetype : NULL;
}

bool wf_holders_in(const wf_set *set, const weft_archetype *archetype, const uint64_t **bits,
                   const uint64_t **summary) {
    const wf_holders *holders = &set->holders;
    *bits = *summary = NULL;
    if (!set->table.count) return true;
    if (!has_same_holders(archetype->store, set) || WEFT_LOAD_(archetype->stamp) > holders->stamp) return false;
    if (archetype->index >= holders->by_index.count || !holders->by_index.items[archetype->index].bits) return true;
    *bits = holders->words.items + holders->by_index.items[archetype->index].bits;
    *summary = holders->words.items + holders->by_index.items[archetype->index].summary;
    return true;
}

void wf_holders_free(wf_heap *heap, wf_holders *holders) {
    wf_vec_free(heap, &holders->homes);
    wf_vec_free(heap, &holders->by_index);
    wf_vec_free(heap, &holders->words);
    *holders = (wf_holders){0};
}
