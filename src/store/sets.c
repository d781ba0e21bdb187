/* Sets: their memory, and removing holders. */
#include "store/sets.h"

#include "store/column_index.h"

enum { FIRST_HOLDERS = 16, PAGE_BYTES = WF_PAGE_SLOTS * sizeof(uint32_t) };

void wf_set_remove(wf_store *store, wf_set *set, weft_entity e) {
    uint32_t *entry = wf_holder_entry(set, e);
    wf_values_drop(store->env, set->type, wf_cell(wf_set_values(set), *entry - 1), 1);
    wf_set_erase(store->head, store, set, entry, e);
}

void wf_sets_remove(wf_store *store, weft_entity e) {
    for (wf_set **set = store->sets.all.items; wf_sets_holding(store, e); set++)
        if (wf_set_has(*set, e)) wf_set_remove(store, *set, e);
}

static bool cover_pages(wf_store *store, weft_set_ *table, uint32_t needed) {
    if (needed <= table->page_count) return true;
    wf_heap *heap = store->env->heap;
    uint32_t count = WF_MAX(needed, WF_MIN(2 * table->page_count, store->index.capacity / WF_PAGE_SLOTS));
    if (!wf_vec_cover(heap, &store->sets.held, (size_t)count * WF_PAGE_SLOTS)) return false;
    uint32_t **pages =
        wf_resize(heap, (void *)table->pages, table->page_count * sizeof *pages, count * sizeof *pages, WF_ALIGN);
    if (!pages) return false;
    while (table->page_count < count) pages[table->page_count++] = NULL;
    table->pages = pages;
    return true;
}

bool wf_set_cover(wf_store *store, wf_set *set, weft_entity e) {
    if (wf_set_entry(set, e)) return true;
    uint32_t number = wf_slot(e) / WF_PAGE_SLOTS;
    if (!cover_pages(store, &set->table, number + 1)) return false;
    set->table.pages[number] = wf_alloc(store->env->heap, PAGE_BYTES, WF_ALIGN);
    return set->table.pages[number] != NULL;
}

void wf_set_measure(wf_set *set) {
    set->capacity = WF_MIN(set->table.columns[0].capacity, set->table.columns[1].capacity);
}

bool wf_set_reserve(wf_heap *heap, wf_set *set, size_t total) {
    if (total <= set->capacity) return true;
    uint32_t capacity = (uint32_t)WF_MIN(WF_MAX(WF_MAX(total, 2 * set->capacity), FIRST_HOLDERS), WEFT_MAX_SLOTS);
    bool grown = wf_column_reserve(heap, &set->table.columns[0], capacity) &&
                 wf_column_reserve(heap, &set->table.columns[1], capacity);
    wf_set_measure(set);
    return grown;
}

wf_set *wf_set_allocate(wf_store *store) {
    wf_heap *heap = store->env->heap;
    return wf_vec_room(heap, &store->sets.all) && wf_column_indices_room(store) ? wf_new(heap, wf_set) : NULL;
}

void wf_set_enlist(wf_store *store, wf_set *set, const wf_type *type) {
    set->type = type;
    wf_columns_init(set->table.columns, &(wf_column_id){type, WEFT_NONE}, 1);
    wf_column_index_take(store, type->handle.private_key)->of.set = &set->table;
    uint32_t at = store->sets.all.count;
    while (at && store->sets.all.items[at - 1]->type->key > type->key) at--;
    wf_vec_open(&store->sets.all, at);
    store->sets.all.items[at] = set;
}

static void refresh_set(wf_set *set) { set->traits = set->type->traits | (set->watchers ? WF_WATCHED : 0); }

void wf_sets_refresh(wf_store *store) {
    store->sets.traits = 0;
    WF_EACH_SET(set, store) {
        refresh_set(set);
        store->sets.traits |= set->type->traits;
    }
}

void wf_set_watch(wf_set *set, bool watched) {
    set->watchers = watched ? set->watchers + 1 : set->watchers - 1;
    refresh_set(set);
}

static void free_empty_pages(wf_heap *heap, weft_set_ *table) {
    static const uint32_t empty[WF_PAGE_SLOTS];
    for (uint32_t i = 0; i < table->page_count; i++) {
        if (!table->pages[i] || memcmp(table->pages[i], empty, PAGE_BYTES) != 0) continue;
        wf_free(heap, table->pages[i], PAGE_BYTES, WF_ALIGN);
        table->pages[i] = NULL;
    }
    if (table->count) return;
    wf_free(heap, (void *)table->pages, table->page_count * sizeof(void *), WF_ALIGN);
    table->pages = NULL;
    table->page_count = 0;
}

void wf_sets_shrink(wf_store *store) {
    wf_heap *heap = store->env->heap;
    bool any = false;
    WF_EACH_SET(set, store) {
        any |= set->table.count != 0;
        wf_holders_free(heap, &set->holders);
        free_empty_pages(heap, &set->table);
        wf_column_shrink(heap, &set->table.columns[0], set->table.count);
        wf_column_shrink(heap, &set->table.columns[1], set->table.count);
        wf_set_measure(set);
    }
    if (!any) wf_vec_free(heap, &store->sets.held);
}

void wf_sets_clear(wf_store *store) {
    if (store->sets.held.count) memset(store->sets.held.items, 0, store->sets.held.count * sizeof(uint16_t));
    WF_EACH_SET(set, store) {
        uint32_t count = set->table.count;
        for (uint32_t i = 0; i < set->table.page_count; i++)
            if (set->table.pages[i]) memset(set->table.pages[i], 0, PAGE_BYTES);
        set->table.count = 0;
        set->table.columns[0].stamp = set->table.columns[1].stamp = store->head->tick;
        wf_values_drop(store->env, set->type, wf_set_values(set)->data, count);
    }
}

void wf_sets_free(wf_store *store) {
    wf_heap *heap = store->env->heap;
    wf_sets_shrink(store);
    WF_EACH_SET(set, store) wf_delete(heap, set);
    wf_vec_free(heap, &store->sets.all);
}
