/* Sets: where the values of sparse components are. A set is a table of two columns, in an order that never shows, with
 * pages that lead from a slot to its row. */
#ifndef WF_STORE_SETS_H
#define WF_STORE_SETS_H

#include "store/holders.h"
#include "store/rows.h"

enum { WF_PAGE_SLOTS = 1 << WEFT_PAGE_BITS_ };

typedef struct wf_set {
    weft_set_ table; /* the stamp of its IDs tells when holders came or went, and that of its values of any change */
    uint32_t capacity;
    uint32_t traits; /* its type's, and WF_WATCHED */
    const wf_type *type;
    uint32_t watchers; /* terms that name it, of queries with callbacks */
    uint32_t settled;  /* its count before the change in progress gave it holders */
    wf_holders holders;
} wf_set;

/* By the key that a handle caches. NULL for any other kind of type. */
WEFT_FAST_ wf_set *wf_set_by_key(const weft_head_ *head, uint64_t key) {
    return (wf_set *)weft_column_index_of_(head, key)->of.set;
}

static inline wf_set *wf_set_of(const wf_store *store, const wf_type *type) {
    return type->traits & WF_SPARSE ? wf_set_by_key(store->head, type->handle.private_key) : NULL;
}

static inline weft_entity *wf_set_owners(const wf_set *set) { return (weft_entity *)(void *)set->table.columns->data; }
static inline weft_column_ *wf_set_values(wf_set *set) { return &set->table.columns[1]; }
static inline bool wf_set_has(const wf_set *set, weft_entity e) { return weft_set_row_(&set->table, e) != 0; }

/* Where a slot's page has one more than its row. NULL if there is no such page. */
WEFT_FAST_ uint32_t *wf_set_entry(const wf_set *set, weft_entity e) {
    uint32_t number = wf_slot(e) / WF_PAGE_SLOTS;
    uint32_t *page = number < set->table.page_count ? set->table.pages[number] : NULL;
    return page ? page + wf_slot(e) % WF_PAGE_SLOTS : NULL;
}

/* The same where there is known to be one. */
WEFT_FAST_ uint32_t *wf_holder_entry(const wf_set *set, weft_entity e) {
    return &set->table.pages[wf_slot(e) / WF_PAGE_SLOTS][wf_slot(e) % WF_PAGE_SLOTS];
}

static inline uint32_t wf_sets_holding(const wf_store *store, weft_entity e) {
    return wf_slot(e) < store->sets.held.count ? store->sets.held.items[wf_slot(e)] : 0;
}

/* The column that has a living entity's value of any type, its archetype's or a set's; NULL if it has none. `row` is
 * the entity's, and becomes that of the value. */
static inline weft_column_ *wf_column_holding(const weft_archetype *archetype, const wf_type *type, uint32_t *row) {
    wf_set *set = wf_set_of(archetype->store, type);
    if (!set) return wf_column_of(archetype, type);
    uint32_t found = weft_set_row_(&set->table, wf_entities(archetype)[*row]);
    *row = found - 1;
    return found ? wf_set_values(set) : NULL;
}

/* Moves a value in for an entity whose entry is 0. There is room. */
WEFT_FAST_ void wf_set_insert(const weft_head_ *head, wf_store *store, wf_set *set, uint32_t *entry, weft_entity e,
                              const void *value) {
    uint32_t row = set->table.count++;
    weft_column_ *values = wf_set_values(set);
    *entry = row + 1;
    store->sets.held.items[wf_slot(e)]++;
    set->table.columns->stamp = values->stamp = head->tick;
    wf_set_owners(set)[row] = e;
    WF_FOR_SIZE(size, values->size, wf_copy_fixed(values->data + row * size, value, size));
}

/* Removes a holder whose value holds nothing to drop. The last row fills the hole. */
WEFT_FAST_ void wf_set_erase(const weft_head_ *head, wf_store *store, wf_set *set, uint32_t *entry, weft_entity e) {
    uint32_t row = *entry - 1, last = --set->table.count;
    weft_column_ *values = wf_set_values(set);
    weft_entity moved = wf_set_owners(set)[row] = wf_set_owners(set)[last];
    *wf_holder_entry(set, moved) = row + 1;
    *entry = 0;
    store->sets.held.items[wf_slot(e)]--;
    set->table.columns->stamp = values->stamp = head->tick;
    wf_cell_close(values, row, last);
}

/* Drops a holder's value, and removes it. */
void wf_set_remove(wf_store *store, wf_set *set, weft_entity e);

/* The same in every set that has the entity. */
void wf_sets_remove(wf_store *store, weft_entity e);

/* These make room: for an entity's entry, and for `total` values. False if memory ran out. */
bool wf_set_cover(wf_store *store, wf_set *set, weft_entity e);
bool wf_set_reserve(wf_heap *heap, wf_set *set, size_t total);

/* Takes the capacity from the columns, after their buffers changed. */
void wf_set_measure(wf_set *set);

/* The two steps of giving a new type its set, of which only the first can fail. */
wf_set *wf_set_allocate(wf_store *store);
void wf_set_enlist(wf_store *store, wf_set *set, const wf_type *type);

/* Derives the traits of the sets from their types and watchers. */
void wf_sets_refresh(wf_store *store);

/* Counts a term of a query with callbacks in or out. */
void wf_set_watch(wf_set *set, bool watched);

/* Gives back most spare capacity, the pages that are empty, and what is cached. */
void wf_sets_shrink(wf_store *store);

/* Drops every value. This does not rely on the pages, which a restore that was cut short leaves half written. */
void wf_sets_clear(wf_store *store);
void wf_sets_free(wf_store *store);

#define WF_EACH_SET(set, store)                                                                                  \
    for (wf_set *const *set##_at = (store)->sets.all.items, *set;                                                \
         set##_at && set##_at != (store)->sets.all.items + (store)->sets.all.count && (set = *set##_at) != NULL; \
         set##_at++) /* NOLINT */

/* An image's table for a sparse component, with room for `total` rows. NULL if memory ran out. */
struct wf_table *wf_image_set(wf_heap *heap, wf_image *image, const wf_type *type, uint32_t total);

/* The two steps of exchanging the local components with those of an image that has no other sets. A set keeps its pages
 * until a compaction, and none may come before the holders are swapped back. */
bool wf_locals_reserve(const wf_store *store, wf_image *image);
void wf_locals_swap(wf_store *store, wf_image *image);

#endif
