/* Sorting a list that is nearly in order. An entity that is close to its place is moved there at once. The others, the
 * strays, are taken out, sorted and merged back. */
#include "query/sorted.h"

enum { FEW_SORT_ITEMS = 48, NEARBY_PLACES = 32 };

static inline wf_sort_item sort_item_of(const wf_sort_keys *keys, weft_entity e) {
    uint64_t key = keys->by_slot.items[wf_slot(e)];
    if (WEFT_LIKELY_(key != WF_LAST_KEY)) return (wf_sort_item){key, e};
    return (wf_sort_item){key, weft_bit_(keys->keyless.items, wf_slot(e)) ? e | WF_KEYLESS : e};
}

static inline bool item_precedes(wf_sort_item a, wf_sort_item b) {
    return WEFT_LIKELY_(a.key != b.key) ? a.key < b.key : a.tie < b.tie;
}

/* ---- Strays ---- */

static void insert_items(wf_sort_item *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        wf_sort_item item = items[i];
        size_t at = i;
        for (; at && item_precedes(item, items[at - 1]); at--) items[at] = items[at - 1];
        items[at] = item;
    }
}

/* Sorts by one byte of the ties or of the keys, and keeps the order of those that have the same. */
WEFT_FAST_ void sort_by_byte(wf_sort_item *to, const wf_sort_item *from, size_t count, bool of_key, unsigned shift) {
    uint32_t places[UINT8_MAX + 1] = {0}, place = 0;
    for (size_t i = 0; i < count; i++) places[(uint8_t)((of_key ? from[i].key : from[i].tie) >> shift)]++;
    for (size_t byte = 0; byte <= UINT8_MAX; byte++) {
        uint32_t items = places[byte];
        places[byte] = place;
        place += items;
    }
    for (size_t i = 0; i < count; i++) to[places[(uint8_t)((of_key ? from[i].key : from[i].tie) >> shift)]++] = from[i];
}

/* A radix sort, which skips the bits that all items share. Gives whichever of the two arrays holds the result. */
static const wf_sort_item *sort_items(wf_sort_item *items, size_t count, wf_sort_item *room) {
    if (count <= FEW_SORT_ITEMS) {
        insert_items(items, count);
        return items;
    }
    uint64_t ties = 0, keys = 0; /* the bits that differ */
    for (size_t i = 1; i < count; i++) ties |= items[i].tie ^ items->tie, keys |= items[i].key ^ items->key;
    while (ties | keys) {
        uint64_t *left = ties ? &ties : &keys;
        unsigned shift = weft_lowest_bit_(*left);
        if (ties)
            sort_by_byte(room, items, count, false, shift);
        else
            sort_by_byte(room, items, count, true, shift);
        *left &= ~((uint64_t)UINT8_MAX << shift);
        WF_SWAP(wf_sort_item *, items, room);
    }
    return items;
}

/* From the back, since the list has room there. */
static void merge_strays(weft_entity *order, size_t kept, const wf_sort_keys *keys, const wf_sort_item *strays,
                         size_t count) {
    for (; count; count--) {
        wf_sort_item stray = strays[count - 1];
        for (; kept && item_precedes(stray, sort_item_of(keys, order[kept - 1])); kept--)
            order[kept + count - 1] = order[kept - 1];
        order[kept + count - 1] = stray.tie & ~WF_KEYLESS;
    }
}

/* ---- The list ---- */

/* The length of the run that carries on in order from the entity before `to`. It is copied there. */
static WF_NOINLINE size_t keep_run(weft_entity *to, const weft_entity *from, size_t most, const wf_sort_keys *keys) {
    const uint64_t *by_slot = keys->by_slot.items;
    uint64_t last_key = by_slot[wf_slot(to[-1])];
    size_t length = 0;
    for (; length < most; length++) {
        weft_entity e = from[length];
        uint64_t key = by_slot[wf_slot(e)];
        if (!WEFT_LIKELY_(key > last_key) &&
            item_precedes(sort_item_of(keys, e), sort_item_of(keys, *(to + length - 1))))
            break;
        to[length] = e;
        last_key = key;
    }
    return length;
}

/* Adds an entity to those that are kept, unless its place is far from their end. */
static bool insert_nearby(weft_entity *order, size_t kept, const wf_sort_keys *keys, weft_entity e) {
    wf_sort_item item = sort_item_of(keys, e);
    if (kept > NEARBY_PLACES && item_precedes(item, sort_item_of(keys, order[kept - NEARBY_PLACES]))) return false;
    for (; kept && item_precedes(item, sort_item_of(keys, order[kept - 1])); kept--) order[kept] = order[kept - 1];
    order[kept] = e;
    return true;
}

/* Leaves those that are in order at the start of the list, and gives the number of strays. An entity whose key has
 * grown a lot stays at the end of those, and is found out by how many in a row have to pass it. Which of two neighbours
 * has strayed is not certain, so both go. */
static size_t split_off_strays(weft_entity *order, size_t count, const wf_sort_keys *keys, wf_sort_item *strays) {
    size_t kept = 0, next = 0, passed = 0;
    while (next < count) {
        if (!kept) order[kept++] = order[next++];
        size_t run = keep_run(order + kept, order + next, count - next, keys);
        kept += run, next += run;
        if (next == count) break;
        passed = run ? 1 : passed + 1;
        weft_entity e = order[next++];
        bool is_mostly_kept = next - kept <= kept + NEARBY_PLACES;
        if (is_mostly_kept && passed <= NEARBY_PLACES && insert_nearby(order, kept, keys, e)) {
            kept++;
        } else {
            *strays++ = sort_item_of(keys, order[--kept]);
            *strays++ = sort_item_of(keys, e);
        }
    }
    return count - kept;
}

void wf_order_mend(weft_entity *order, uint32_t count, const wf_sort_keys *keys, wf_sort_item *room) {
    size_t strays = split_off_strays(order, count, keys, room);
    merge_strays(order, count - strays, keys, sort_items(room, strays, room + strays), strays);
}
