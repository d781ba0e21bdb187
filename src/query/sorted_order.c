/* Sorting a list that is nearly in order: the few items that are out of place are taken out, sorted and merged back. */
#include "query/sorted.h"

enum { FEW_SORT_ITEMS = 8, SORT_ITEMS_AHEAD = 16 };

static inline bool item_precedes(wf_sort_item a, wf_sort_item b) {
    return (a.key < b.key) | ((a.key == b.key) & (a.tie < b.tie));
}

static void insert_items(wf_sort_item *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        wf_sort_item item = items[i];
        size_t at = i;
        for (; at && item_precedes(item, items[at - 1]); at--) items[at] = items[at - 1];
        items[at] = item;
    }
}

/* A merge sort, with room for half of the items. Which side goes next is a toss-up, so no branch depends on it. */
static void sort_items(wf_sort_item *items, size_t count, wf_sort_item *room) {
    if (count <= FEW_SORT_ITEMS) {
        insert_items(items, count);
        return;
    }
    size_t half = count / 2;
    sort_items(items, half, room);
    sort_items(items + half, count - half, room);
    if (item_precedes(items[half - 1], items[half])) return;
    memcpy(room, items, half * sizeof *items);
    const wf_sort_item *low = room, *low_end = room + half, *high = items + half, *high_end = items + count;
    while (low != low_end && high != high_end) {
        size_t is_high = item_precedes(*high, *low);
        *items++ = *(is_high ? high : low);
        high += is_high;
        low += 1 - is_high;
    }
    memcpy(items, low, (size_t)(low_end - low) * sizeof *items);
}

/* Of two neighbours in the wrong order it is not known which has strayed, so both go. That takes out at most twice as
 * many as have to be. Gives the number that are kept. */
static size_t split_off_strays(const weft_entity *order, size_t count, const wf_sort_item *by_slot, wf_sort_item *kept,
                               wf_sort_item *strays) {
    size_t kept_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + SORT_ITEMS_AHEAD < count) WEFT_PREFETCH_(&by_slot[wf_slot(order[i + SORT_ITEMS_AHEAD])]);
        wf_sort_item item = by_slot[wf_slot(order[i])];
        if (WEFT_LIKELY_(!kept_count || !item_precedes(item, kept[kept_count - 1]))) {
            kept[kept_count++] = item;
        } else {
            *strays++ = kept[--kept_count];
            *strays++ = item;
        }
    }
    return kept_count;
}

void wf_order_mend(weft_entity *order, uint32_t count, const wf_sort_item *by_slot, wf_sort_item *room) {
    wf_sort_item *kept = room, *strays = room + count;
    size_t kept_count = split_off_strays(order, count, by_slot, kept, strays), stray_count = count - kept_count, at = 0;
    sort_items(strays, stray_count, kept + kept_count);
    for (size_t i = 0; i < stray_count; i++) {
        wf_sort_item stray = strays[i];
        for (; at < kept_count && item_precedes(kept[at], stray); at++) *order++ = kept[at].tie & ~WF_KEYLESS;
        *order++ = stray.tie & ~WF_KEYLESS;
    }
    for (; at < kept_count; at++) *order++ = kept[at].tie & ~WF_KEYLESS;
}
