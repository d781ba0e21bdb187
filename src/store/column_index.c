/* The hash table of column indices, and the indices themselves. */
#include "store/column_index.h"

/* A sparse table makes a second probe rare. It ends in as many spare entries as it can hold keys, so none runs off. */
enum { FIRST_HOMES = 32, SPARSENESS = 4 };

static size_t count_homes(const weft_head_ *head) { return head->column_index_mask / sizeof(weft_column_index_) + 1; }
static size_t count_entries(size_t homes) { return homes + homes / SPARSENESS; }

static bool rehash_entries(wf_store *store, size_t homes) {
    weft_head_ *head = store->head;
    weft_column_index_ *old = head->column_indices,
                       *grown = wf_alloc(store->env->heap, count_entries(homes) * sizeof *grown, WF_CACHE_LINE);
    if (!grown) return false;
    size_t old_entries = old ? count_entries(count_homes(head)) : 0;
    head->column_indices = grown;
    head->column_index_mask = (homes - 1) * sizeof *grown;
    for (size_t i = 0; i < old_entries; i++)
        if (old[i].key) *weft_column_index_of_(head, old[i].key) = old[i];
    wf_free(store->env->heap, old, old_entries * sizeof *old, WF_CACHE_LINE);
    return true;
}

bool wf_column_indices_init(wf_store *store) { return rehash_entries(store, FIRST_HOMES); }

bool wf_column_indices_room(wf_store *store) {
    size_t homes = count_homes(store->head);
    return store->column_indices_used < homes / SPARSENESS || rehash_entries(store, 2 * homes);
}

weft_column_index_ *wf_column_index_take(wf_store *store, uint64_t key) {
    weft_column_index_ *entry = weft_column_index_of_(store->head, key);
    store->column_indices_used += !entry->key;
    entry->key = key;
    return entry;
}

static bool reserve_entry(wf_store *store, uint64_t key, uint32_t index) {
    weft_column_index_ *entry = weft_column_index_of_(store->head, key);
    if (index < entry->count) return true;
    if (!entry->key && !wf_column_indices_room(store)) return false;
    entry = wf_column_index_take(store, key);
    size_t count = WF_MIN(WF_MAX(2 * (size_t)entry->count, index + 1), WF_DISTANT),
           old_size = (size_t)entry->count * sizeof(void *);
    weft_column_ **columns = wf_resize(store->env->heap, entry->of.columns, old_size, count * sizeof(void *), WF_ALIGN);
    if (!columns) return false;
    for (size_t i = (size_t)entry->count; i < count; i++) columns[i] = NULL;
    entry->of.columns = columns;
    entry->count = count;
    return true;
}

bool wf_column_indices_reserve(wf_store *store, const weft_archetype *archetype) {
    WF_EACH_COLUMN(column, archetype)
        if (archetype->index < WF_DISTANT && !reserve_entry(store, column->key, archetype->index)) return false;
    return true;
}

void wf_column_indices_add(wf_store *store, const weft_archetype *archetype) {
    WF_EACH_COLUMN(column, archetype)
        if (archetype->index < WF_DISTANT && column[-1].type != column->type)
            weft_column_index_of_(store->head, column->key)->of.columns[archetype->index] = column;
}

void wf_column_indices_remove(wf_store *store, const weft_archetype *archetype) {
    WF_EACH_COLUMN(column, archetype)
        if (archetype->index < WF_DISTANT)
            weft_column_index_of_(store->head, column->key)->of.columns[archetype->index] = NULL;
}

void wf_column_indices_free(wf_store *store) {
    weft_column_index_ *column_indices = store->head->column_indices;
    size_t entries = column_indices ? count_entries(count_homes(store->head)) : 0;
    for (size_t i = 0; i < entries; i++)
        wf_free(store->env->heap, column_indices[i].of.columns, (size_t)column_indices[i].count * sizeof(void *),
                WF_ALIGN);
    wf_free(store->env->heap, column_indices, entries * sizeof *column_indices, WF_CACHE_LINE);
}
