/* The hash table of column indices, and the indices themselves. */
#include "store/column_index.h"

/* A sparse table makes a second probe rare. It ends in as many spare entries as it can hold keys, so none runs off. */
enum { FIRST_HOMES = 32, SPARSENESS = 4, FIRST_POINTERS = 8 };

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
    return store->column_indices.used < homes / SPARSENESS || rehash_entries(store, 2 * homes);
}

weft_column_index_ *wf_column_index_take(wf_store *store, uint64_t key) {
    weft_column_index_ *entry = weft_column_index_of_(store->head, key);
    store->column_indices.used += !entry->key;
    entry->key = key;
    return entry;
}

#define EACH_ENTRY(entry, head)                                                                                       \
    for (weft_column_index_ *entry = (head)->column_indices, *entry##_end = entry + count_entries(count_homes(head)); \
         entry != entry##_end; entry++) /* NOLINT */

static wf_column_table table_of(const wf_store *store, const weft_column_index_ *entry) {
    size_t numbered = store->column_indices.numbered;
    return (wf_column_table){entry->of.numbers, numbered ? numbered : (size_t)entry->count * sizeof(void *)};
}

/* There is room to keep the old one. */
static void replace_table(wf_store *store, weft_column_index_ *entry, void *items, size_t pointers) {
    wf_column_table old = table_of(store, entry);
    if (old.items) wf_vec_put(&store->column_indices.outgrown, old);
    store->column_indices.replaced++;
    entry->of.numbers = items;
    entry->count = pointers;
}

/* Gives every type a new table: of this many numbers, or with 0 of pointers. False, with nothing changed, if memory ran
 * out. */
static bool rebuild_tables(wf_store *store, uint32_t numbered) {
    wf_column_indices *indices = &store->column_indices;
    wf_heap *heap = store->env->heap;
    size_t pointers = numbered ? 0 : WF_DISTANT, size = numbered + pointers * sizeof(void *);
    WF_VEC(void *) tables = {0};
    bool ready = wf_vec_reserve(heap, &indices->outgrown, (size_t)indices->outgrown.count + indices->used) &&
                 wf_vec_reserve(heap, &tables, WF_MAX(indices->used, 1));
    EACH_ENTRY(entry, store->head)
        if (ready && entry->of.numbers) ready = wf_vec_put(&tables, wf_alloc(heap, size, WF_ALIGN)) != NULL;
    EACH_ENTRY(entry, store->head)
        if (ready && entry->of.numbers) replace_table(store, entry, tables.items[--tables.count], pointers);
    while (tables.count) wf_free(heap, tables.items[--tables.count], size, WF_ALIGN);
    wf_vec_free(heap, &tables);
    if (!ready) return false;
    indices->numbered = numbered;
    store->head->distant = numbered ? store->index.distant.items : NULL;
    for (uint32_t i = 0; i < store->all.count; i++) wf_column_indices_add(store, store->all.items[i]);
    return true;
}

static bool reserve_entry(wf_store *store, uint64_t key, uint32_t index) {
    wf_heap *heap = store->env->heap;
    weft_column_index_ *entry = weft_column_index_of_(store->head, key);
    size_t numbered = store->column_indices.numbered;
    if (numbered ? entry->of.numbers != NULL : index < entry->count) return true;
    if ((!entry->key && !wf_column_indices_room(store)) || !wf_vec_room(heap, &store->column_indices.outgrown))
        return false;
    entry = wf_column_index_take(store, key);
    size_t pointers =
        numbered ? 0 : WF_MIN(WF_MAX(2 * WF_MAX((size_t)entry->count, index), FIRST_POINTERS), WF_DISTANT);
    void *items = wf_alloc(heap, numbered + pointers * sizeof(void *), WF_ALIGN);
    if (!items) return false;
    if (entry->count) memcpy(items, entry->of.numbers, table_of(store, entry).size);
    replace_table(store, entry, items, pointers);
    return true;
}

bool wf_column_indices_reserve(wf_store *store, const weft_archetype *archetype) {
    if (archetype->index >= WF_MAX(store->column_indices.numbered, WF_DISTANT) &&
        !(wf_vec_cover(store->env->heap, &store->index.distant, store->index.capacity) &&
          rebuild_tables(store, 2 * store->directory.count)))
        return false;
    WF_EACH_COLUMN(column, archetype)
        if (!reserve_entry(store, column->key, archetype->index)) return false;
    return true;
}

static void enter_column(wf_store *store, const weft_archetype *archetype, uint64_t key, uint32_t number) {
    weft_column_index_ *entry = weft_column_index_of_(store->head, key);
    if (store->column_indices.numbered)
        entry->of.numbers[archetype->index] = (uint8_t)number;
    else
        entry->of.columns[archetype->index] = number ? weft_columns_(archetype) + number : NULL;
}

void wf_column_indices_add(wf_store *store, const weft_archetype *archetype) {
    WF_EACH_COLUMN(column, archetype)
        if (column[-1].type != column->type)
            enter_column(store, archetype, column->key, (uint32_t)(column - weft_columns_(archetype)));
}

void wf_column_indices_remove(wf_store *store, const weft_archetype *archetype) {
    WF_EACH_COLUMN(column, archetype) enter_column(store, archetype, column->key, 0);
}

void wf_column_indices_trim(wf_store *store) {
    wf_column_indices *indices = &store->column_indices;
    for (uint32_t i = 0; i < indices->outgrown.count; i++)
        wf_free(store->env->heap, indices->outgrown.items[i].items, indices->outgrown.items[i].size, WF_ALIGN);
    wf_vec_free(store->env->heap, &indices->outgrown);
}

void wf_column_indices_narrow(wf_store *store) {
    if (rebuild_tables(store, 0)) wf_vec_free(store->env->heap, &store->index.distant);
    wf_column_indices_trim(store);
}

void wf_column_indices_free(wf_store *store) {
    weft_head_ *head = store->head;
    if (!head->column_indices) return;
    wf_column_indices_trim(store);
    EACH_ENTRY(entry, head) wf_free(store->env->heap, entry->of.numbers, table_of(store, entry).size, WF_ALIGN);
    wf_free(store->env->heap, head->column_indices, count_entries(count_homes(head)) * sizeof *head->column_indices,
            WF_CACHE_LINE);
}
