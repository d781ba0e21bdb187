/* Holders: making the cache of their rows, and telling whether it still holds. */
#include "store/sets.h"

enum { PLACE_SHIFT = 32 };

static bool has_same_holders(const wf_store *store, const wf_set *set) {
    return set->holders.stamp && set->table.columns->stamp <= set->holders.stamp &&
           store->archetypes_freed == set->holders.archetypes_freed;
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
        wf_home home = holders->homes.items[i];
        for (uint32_t at = home.summary; at < home.bits; at++)
            for (; words[at]; words[at] &= words[at] - 1)
                words[home.bits + (at - home.summary) * 64 + weft_lowest_bit_(words[at])] = 0;
        wf_map_replace(&holders->by_archetype, wf_from_pointer(home.archetype), 0);
    }
    holders->stamp = holders->homes.count = holders->sorted = 0;
}

/* Gives the home's two places as one number, or 0 if memory ran out. */
static uint64_t add_home(wf_heap *heap, wf_holders *holders, const weft_archetype *archetype, uint32_t *used) {
    uint32_t words = (uint32_t)wf_bit_words(archetype->count);
    wf_home home = {archetype, *used, *used + (uint32_t)wf_bit_words(words)};
    uint64_t places = (uint64_t)home.summary << PLACE_SHIFT | home.bits;
    *used = home.bits + words;
    if (!wf_vec_cover(heap, &holders->words, *used) || !wf_vec_room(heap, &holders->homes) ||
        !wf_map_add(heap, &holders->by_archetype, wf_from_pointer(archetype), places))
        return 0;
    wf_vec_put(&holders->homes, home);
    return places;
}

bool wf_holders_find(wf_store *store, wf_set *set) {
    wf_holders *holders = &set->holders;
    forget_homes(holders);
    const weft_archetype *latest = NULL;
    uint64_t *bits = NULL, *summary = NULL;
    uint32_t used = 0;
    for (const weft_entity *e = wf_set_owners(set), *end = e + set->table.count; e != end; e++) {
        uint32_t row;
        const weft_archetype *archetype = wf_index_at(store, wf_slot(*e), &row);
        if (archetype != latest || !bits) {
            uint64_t places = wf_map_get(&holders->by_archetype, wf_from_pointer(archetype));
            if (!places) places = add_home(store->env->heap, holders, archetype, &used);
            if (!places) return false;
            latest = archetype;
            bits = holders->words.items + (uint32_t)places;
            summary = holders->words.items + (places >> PLACE_SHIFT);
        }
        bits[row / 64] |= (uint64_t)1 << row % 64;
        summary[row / 64 / 64] |= (uint64_t)1 << row / 64 % 64;
    }
    holders->archetypes_freed = store->archetypes_freed;
    holders->stamp = wf_store_tick(store);
    return true;
}

static bool home_before(const void *a, const void *b) {
    return wf_archetype_before(((const wf_home *)a)->archetype, ((const wf_home *)b)->archetype);
}

void wf_holders_sort(wf_holders *holders) {
    wf_sort(holders->homes.items, holders->sorted, holders->homes.count, sizeof(wf_home), home_before);
    holders->sorted = holders->homes.count;
}

const weft_archetype *wf_home_after(const wf_holders *holders, const weft_archetype *archetype) {
    size_t at = wf_search(&(wf_home){archetype, 0, 0}, holders->homes.items, holders->homes.count, sizeof(wf_home),
                          home_before);
    return at < holders->homes.count ? holders->homes.items[at].archetype : NULL;
}

bool wf_holders_in(const wf_set *set, const weft_archetype *archetype, const uint64_t **bits,
                   const uint64_t **summary) {
    const wf_holders *holders = &set->holders;
    *bits = *summary = NULL;
    if (!set->table.count) return true;
    if (!has_same_holders(archetype->store, set) || WEFT_LOAD_(archetype->stamp) > holders->stamp) return false;
    uint64_t places = wf_map_get(&holders->by_archetype, wf_from_pointer(archetype));
    if (!places) return true;
    *bits = holders->words.items + (uint32_t)places;
    *summary = holders->words.items + (places >> PLACE_SHIFT);
    return true;
}

void wf_holders_free(wf_heap *heap, wf_holders *holders) {
    wf_vec_free(heap, &holders->homes);
    wf_map_free(heap, &holders->by_archetype);
    wf_vec_free(heap, &holders->words);
    *holders = (wf_holders){0};
}
