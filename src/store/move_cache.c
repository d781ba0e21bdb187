/* The move cache: each archetype's hash table. */
#include "store/move_cache.h"

enum { FIRST_MOVES = 4, SMALLEST_MOVE_ENTRY = 32 };

static size_t move_entry_size(const weft_archetype *archetype) {
    return archetype->move_mask & (0 - archetype->move_mask);
}
static size_t move_table_size(const weft_archetype *archetype) {
    return archetype->move_mask + move_entry_size(archetype);
}

static wf_cached_move *move_entry_at(unsigned char *table, size_t at) { return (wf_cached_move *)(void *)(table + at); }

void wf_move_cache_init(weft_archetype *archetype) {
    static const wf_cached_move unused = {0};
    archetype->moves = (unsigned char *)(uintptr_t)&unused;
    archetype->move_mask = archetype->info->cached_moves = 0;
}

void wf_move_cache_free(wf_heap *heap, weft_archetype *archetype) {
    if (archetype->move_mask) wf_free(heap, archetype->moves, move_table_size(archetype), WF_ALIGN);
    wf_move_cache_init(archetype);
}

/* Every move from one archetype has the same number of pairs. */
static bool reserve_move(wf_heap *heap, weft_archetype *from, wf_move move) {
    size_t old_size = move_table_size(from), entry_size = SMALLEST_MOVE_ENTRY;
    while (entry_size < offsetof(wf_cached_move, pairs) + (move.carried + move.left) * sizeof *move.pairs)
        entry_size *= 2;
    if (2 * (from->info->cached_moves + 1) * entry_size <= old_size) return true;
    size_t size = WF_MAX(2 * old_size, FIRST_MOVES * entry_size);
    unsigned char *old = from->moves, *grown = wf_alloc(heap, size, WF_ALIGN);
    if (!grown) return false;
    from->moves = grown;
    from->move_mask = (uint32_t)(size - entry_size);
    for (size_t at = 0; at < old_size; at += entry_size)
        if (move_entry_at(old, at)->to)
            wf_copy(wf_move_cache_entry(from, move_entry_at(old, at)->key), old + at, entry_size);
    if (old_size) wf_free(heap, old, old_size, WF_ALIGN);
    return true;
}

static void put_move(weft_archetype *from, uint64_t key, wf_move move, uint16_t added) {
    wf_cached_move *entry = wf_move_cache_entry(from, key);
    *entry = (wf_cached_move){key, move.to, added, (uint8_t)move.carried, (uint8_t)move.left};
    wf_copy(entry->pairs, move.pairs, (move.carried + move.left) * sizeof *move.pairs);
    from->info->cached_moves++;
}

void wf_move_cache_learn(wf_heap *heap, weft_archetype *from, weft_archetype *to, const wf_type *type) {
    weft_archetype *with = to->column_count > from->column_count ? to : from, *without = with == to ? from : to;
    uint64_t key = type->handle.private_key;
    if (type->traits & WF_FORBID_CACHED_VALUE || with->column_count != without->column_count + 1) return;
    if (wf_move_cache_entry(from, key)->to) return;
    for (uint32_t i = 0; i < type->needs.count; i++)
        if (!wf_column_of(without, type->needs.items[i])) return;
    wf_column_pair pairs[2][WEFT_MAX_ENTITY_TYPES];
    wf_move add = wf_move_plan(without, with, pairs[0]), remove = wf_move_plan(with, without, pairs[1]);
    /* This is only a shortcut, so having no memory for it is no error. */
    if (!reserve_move(heap, without, add) || !reserve_move(heap, with, remove)) return;
    put_move(without, key, add, wf_column_offset(with, wf_column_of(with, type)));
    put_move(with, key, remove, type->traits & WF_DROPS ? WF_DROPS_AND_REMOVES : WF_REMOVES);
}

/* The entries after it are put in again, so that no search is cut short. */
static void remove_move(weft_archetype *from, uint64_t key) {
    size_t size = move_entry_size(from);
    wf_cached_move *entry = wf_move_cache_entry(from, key);
    *entry = (wf_cached_move){0};
    from->info->cached_moves--;
    for (;;) {
        entry = move_entry_at(from->moves, ((size_t)((unsigned char *)entry - from->moves) + size) & from->move_mask);
        if (!entry->to) return;
        wf_cached_move *place = wf_move_cache_entry(from, entry->key);
        if (place == entry) continue;
        memcpy(place, entry, size);
        *entry = (wf_cached_move){0};
    }
}

void wf_move_cache_cut(wf_heap *heap, weft_archetype *archetype) {
    for (size_t at = 0; at < move_table_size(archetype); at += move_entry_size(archetype)) {
        const wf_cached_move *entry = move_entry_at(archetype->moves, at);
        if (entry->to) remove_move(entry->to, entry->key);
    }
    wf_move_cache_free(heap, archetype);
}
