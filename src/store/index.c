/* The entity index: growing it, and the operations on many slots or on chosen ones. */
#include "store/index.h"

enum { FIRST_SLOTS = 64 };

bool wf_index_grow(wf_store *store, uint32_t slots) {
    wf_index *index = &store->index;
    if (slots <= index->capacity) return true;
    wf_heap *heap = store->env->heap;
    uint32_t capacity = WF_MIN(WF_MAX(WF_MAX(slots, 2 * index->capacity), FIRST_SLOTS), index->limit);
    if (capacity > index->free.capacity) {
        /* Not resized, since copying its unused part would make that resident. */
        uint32_t *free = wf_resize(heap, NULL, 0, capacity * sizeof *free, WF_ALIGN);
        if (!free) return false;
        if (index->free.count) memcpy(free, index->free.items, index->free.count * sizeof *free);
        wf_free(heap, index->free.items, index->free.capacity * sizeof *free, WF_ALIGN);
        index->free.items = free;
        index->free.capacity = capacity;
    }
    if (store->head->distant) {
        if (!wf_vec_cover(heap, &index->distant, capacity)) return false;
        store->head->distant = index->distant.items;
    }
    uint64_t *records =
        wf_resize(heap, store->head->records, index->capacity * sizeof *records, capacity * sizeof *records, WF_ALIGN);
    if (!records) return false;
    store->head->records = records;
    index->capacity = capacity;
    return true;
}

weft_result wf_index_reserve(wf_store *store, const char *call, uint32_t count) {
    const wf_index *index = &store->index;
    if (count <= index->free.count) return WEFT_OK;
    uint32_t fresh = count - index->free.count;
    if (fresh > index->limit - store->head->slot_count)
        return wf_refuse(store->env, WEFT_ERROR_LIMIT,
                         "%s: the world has no room for %" PRIu32 " more within its %" PRIu32
                         " entities; despawn some or raise max_entities",
                         call, count, index->limit - 1);
    return wf_index_grow(store, store->head->slot_count + fresh) ? WEFT_OK : wf_no_memory(store->env, call);
}

bool wf_index_can_claim(const wf_store *store, weft_entity e) {
    uint32_t slot = wf_slot(e);
    if (!slot || e > WF_LAST_ID || slot >= store->index.limit) return false;
    return slot >= store->head->slot_count || wf_record_place(store->head->records[slot]) == WF_FREE;
}

weft_result wf_index_reserve_id(wf_store *store, const char *call, weft_entity e) {
    uint32_t slot = wf_slot(e);
    if (!slot || e > WF_LAST_ID)
        return wf_fail(store->env, WEFT_ERROR_ARGUMENT, e,
                       "%s: " WF_ID " cannot be an entity; use an ID below 2^53 whose slot is not 0", call, e);
    if (slot >= store->index.limit)
        return wf_fail(store->env, WEFT_ERROR_LIMIT, e,
                       "%s: entity " WF_ID " has a slot past the world's %" PRIu32 "; raise max_entities", call, e,
                       store->index.limit - 1);
    if (wf_index_in_use(store, e))
        return wf_fail(store->env, WEFT_ERROR_CONFLICT, e,
                       "%s: entity " WF_ID " has been spawned already; despawn it first, or choose a free slot", call,
                       e);
    if (!wf_index_can_claim(store, e))
        return wf_fail(store->env, WEFT_ERROR_CONFLICT, e,
                       "%s: the slot of entity " WF_ID " is held by entity " WF_ID "; despawn that first", call, e,
                       wf_index_id(store, slot));
    return wf_index_grow(store, slot + 1) ? WEFT_OK : wf_no_memory(store->env, call);
}

void wf_index_claim(wf_store *store, weft_entity e) {
    wf_index *index = &store->index;
    uint64_t *records = store->head->records;
    uint32_t slot = wf_slot(e);
    if (slot < store->head->slot_count) {
        uint32_t position = wf_record_row(records[slot]), last = index->free.items[--index->free.count];
        index->free.items[position] = last;
        records[last] = wf_record(wf_record_generation(records[last]), WF_FREE, position);
    } else {
        for (uint32_t skipped = slot; skipped-- > store->head->slot_count;) {
            records[skipped] = wf_record(index->fresh_generation, WF_FREE, index->free.count);
            wf_vec_put(&index->free, skipped);
        }
        store->head->slot_count = slot + 1;
    }
    wf_index_hold(store, e);
}

void wf_index_place_rows(wf_store *store, const weft_archetype *archetype, uint32_t first, uint32_t count) {
    const weft_entity *entities = (const weft_entity *)(const void *)weft_columns_(archetype)->data;
    uint64_t *records = store->head->records;
    uint64_t rest = wf_record(0, archetype->place, first);
    for (const weft_entity *e = entities + first, *end = e + count; e != end; e++)
        records[wf_slot(*e)] = wf_record(*e >> WEFT_SLOT_BITS_, 0, 0) | rest++;
    if (archetype->place != WF_DISTANT) return;
    for (uint32_t row = first; row < first + count; row++)
        store->head->distant[wf_slot(entities[row])] = archetype->index - WF_DISTANT;
}

void wf_index_take_rows(wf_store *store, const weft_archetype *archetype, uint32_t first, uint32_t count,
                        weft_entity *list) {
    weft_entity *entities = (weft_entity *)(void *)weft_columns_(archetype)->data + first;
    uint64_t *records = store->head->records, rest = wf_record(0, archetype->place, first);
    const uint32_t *top = store->index.free.items + store->index.free.count;
    uint32_t reused = archetype->place == WF_DISTANT ? 0 : WF_MIN(count, store->index.free.count);
    for (size_t i = 0; i < reused; i++) {
        uint32_t slot = *--top, generation = wf_record_generation(records[slot]);
        entities[i] = list[i] = wf_id(generation, slot);
        records[slot] = wf_record(generation, 0, 0) + rest + i;
    }
    store->index.free.count -= reused;
    for (uint32_t i = reused; i < count; i++) entities[i] = list[i] = wf_index_take(store);
    wf_index_place_rows(store, archetype, first + reused, count - reused);
}

void wf_index_release_all(wf_store *store, const weft_entity *entities, uint32_t count) {
    uint64_t *records = store->head->records;
    uint32_t *free = store->index.free.items, position = store->index.free.count;
    for (uint32_t i = count; i-- > 0; position++) {
        weft_entity e = entities[i];
        free[position] = wf_slot(e);
        records[wf_slot(e)] = wf_record(((e >> WEFT_SLOT_BITS_) + 1) & WF_LAST_GENERATION, WF_FREE, position);
    }
    store->index.free.count = position;
}

void wf_index_hide(wf_store *store) {
    store->index.hidden_slots = store->head->slot_count;
    store->head->slot_count = 0;
}

void wf_index_reveal(wf_store *store) {
    if (store->index.hidden_slots) store->head->slot_count = store->index.hidden_slots;
    store->index.hidden_slots = 0;
}

/* Starting every slot afresh, past the highest generation so far, retires all IDs and lets batches have ranges
 * again. Where that generation would wrap, each slot moves on by itself instead. */
void wf_index_clear(wf_store *store) {
    const uint64_t *records = store->head->records;
    uint64_t highest = wf_record(store->index.fresh_generation, 0, 0);
    for (uint32_t slot = 1; slot < store->head->slot_count; slot++) highest = WF_MAX(highest, records[slot]);
    store->index.stamp = store->head->tick;
    if (wf_record_generation(highest) == WF_LAST_GENERATION) {
        for (uint32_t slot = store->head->slot_count; slot-- > 1;)
            if (wf_record_place(records[slot]) != WF_FREE) wf_index_release(store, wf_index_id(store, slot));
    } else if (store->head->slot_count > 1) {
        store->index.fresh_generation = wf_record_generation(highest) + 1;
        store->index.free.count = 0;
        store->head->slot_count = 1;
    }
}

void wf_index_free(wf_store *store) {
    wf_heap *heap = store->env->heap;
    wf_free(heap, store->head->records, store->index.capacity * sizeof(uint64_t), WF_ALIGN);
    wf_vec_free(heap, &store->index.free);
    wf_vec_free(heap, &store->index.distant);
    store->head->records = NULL;
    store->head->distant = NULL;
    store->head->slot_count = 0;
}
