/* The entity index: slots, their generations, and where each entity's row is. */
#ifndef WF_STORE_INDEX_H
#define WF_STORE_INDEX_H

#include "store/store.h"

/* The archetype index in a record. Three values stand for no archetype. */
enum {
    WF_FREE = 0,
    WF_RESERVED = 1, /* the ID is given out and its spawn is staged */
    WF_FIRST_ARCHETYPE = WEFT_FIRST_ARCHETYPE_,
    WF_DISTANT = WEFT_DISTANT_,
    WF_GENERATION_SHIFT = WEFT_SLOT_BITS_ + WEFT_PLACE_BITS_
};

#define WF_LAST_GENERATION 0x7FFFFFFFu
#define WF_LAST_ID (((weft_entity)1 << 53) - 1)

static inline uint32_t wf_slot(weft_entity e) { return (uint32_t)e & (WEFT_MAX_SLOTS - 1); }
static inline weft_entity wf_id(uint32_t generation, uint32_t slot) {
    return (weft_entity)generation << WEFT_SLOT_BITS_ | slot;
}

/* In the record of a free slot, the generation is its next owner's and the row is its place in the free stack. */
static inline uint64_t wf_record(uint64_t generation, uint32_t place, uint32_t row) {
    return generation << WF_GENERATION_SHIFT | (uint64_t)place << WEFT_SLOT_BITS_ | row;
}

static inline uint32_t wf_record_row(uint64_t record) { return (uint32_t)record & (WEFT_MAX_SLOTS - 1); }
static inline uint32_t wf_record_place(uint64_t record) { return (uint32_t)(record >> WEFT_SLOT_BITS_) & WF_DISTANT; }
static inline uint32_t wf_record_generation(uint64_t record) { return (uint32_t)(record >> WF_GENERATION_SHIFT); }

/* The ID of a slot's owner; of a free slot, its next owner's. */
static inline weft_entity wf_index_id(const wf_store *store, uint32_t slot) {
    return wf_id(wf_record_generation(store->head->records[slot]), slot);
}

/* WF_FREE for any ID that is not in use. */
static inline uint32_t wf_index_place_of(const weft_head_ *head, weft_entity e) {
    uint64_t place;
    size_t row;
    return weft_place_(head, e, &place, &row) && place <= WF_DISTANT ? (uint32_t)place : WF_FREE;
}

/* Alive, or waiting for its staged spawn. */
static inline bool wf_index_in_use(const wf_store *store, weft_entity e) {
    return wf_index_place_of(store->head, e) != WF_FREE;
}

/* The index of the archetype that a slot's place stands for. */
static inline size_t wf_index_of_place(const weft_head_ *head, uint32_t slot, size_t place) {
    return WEFT_LIKELY_(place != WF_DISTANT) ? place : place + head->distant[slot];
}

static inline weft_archetype *wf_archetype_at(const weft_head_ *head, uint32_t slot, size_t place) {
    return head->archetypes[wf_index_of_place(head, slot, place)];
}

/* The archetype and the row of a slot whose entity is known to be alive. */
static inline weft_archetype *wf_index_at(const wf_store *store, uint32_t slot, uint32_t *row) {
    uint32_t place = wf_record_place(store->head->records[slot]);
    *row = wf_record_row(store->head->records[slot]);
    return wf_archetype_at(store->head, slot, place);
}

/* The same for any ID; NULL unless it is alive. */
static inline weft_archetype *wf_index_find(const wf_store *store, weft_entity e, uint32_t *row) {
    uint32_t place = wf_index_place_of(store->head, e);
    *row = 0;
    if (place < WF_FIRST_ARCHETYPE) return NULL;
    *row = wf_record_row(store->head->records[wf_slot(e)]);
    return wf_archetype_at(store->head, wf_slot(e), place);
}

/* The same for the fast paths: perhaps true, with `nowhere`, for an ID that is not alive. */
WEFT_FAST_ bool wf_index_try(const weft_world *w, weft_entity e, weft_archetype **archetype, uint32_t *row) {
    uint64_t index;
    size_t found;
    if (!WEFT_LIKELY_(weft_place_(weft_head_of_(w), e, &index, &found))) return false;
    if (!WEFT_LIKELY_(index < WF_DISTANT)) {
        if (index != WF_DISTANT) return false;
        index += weft_head_of_(w)->distant[wf_slot(e)];
    }
    *archetype = weft_head_of_(w)->archetypes[index];
    *row = (uint32_t)found;
    return true;
}

/* This is all that it takes where the entity stays in its archetype, or that is not WF_FAR. */
static inline void wf_index_write(weft_head_ *head, weft_entity e, const weft_archetype *archetype, uint32_t row) {
    head->records[wf_slot(e)] = wf_record(e >> WEFT_SLOT_BITS_, archetype->place, row);
}

static inline void wf_index_place(weft_head_ *head, weft_entity e, const weft_archetype *archetype, uint32_t row) {
    if (!WEFT_LIKELY_(archetype->place != WF_DISTANT)) head->distant[wf_slot(e)] = archetype->index - WF_DISTANT;
    wf_index_write(head, e, archetype, row);
}

/* Points the records of a range of rows at them. */
void wf_index_place_rows(wf_store *store, const weft_archetype *archetype, uint32_t first, uint32_t count);

/* Makes room for `slots` records. */
bool wf_index_grow(wf_store *store, uint32_t slots);

/* Makes sure that `count` IDs can be taken, or reports why not. */
weft_result wf_index_reserve(wf_store *store, const char *call, uint32_t count);

/* The ID that the take after `skip` others will give. */
static inline weft_entity wf_index_peek(const wf_store *store, uint32_t skip) {
    uint32_t free = store->index.free.count;
    return skip < free ? wf_index_id(store, store->index.free.items[free - 1 - skip])
                       : wf_id(store->index.fresh_generation, store->head->slot_count + skip - free);
}

/* Takes an ID, freed slots first. The caller then places it or holds it. */
static inline weft_entity wf_index_take(wf_store *store) {
    if (store->index.free.count) return wf_index_id(store, store->index.free.items[--store->index.free.count]);
    return wf_id(store->index.fresh_generation, store->head->slot_count++);
}

/* Starts to fetch the record that the next take will read. */
static inline void wf_index_fetch_free(const wf_store *store) {
    uint32_t free = store->index.free.count;
    if (free) WEFT_PREFETCH_(&store->head->records[store->index.free.items[free - 1]]);
}

/* Takes IDs for a range of rows, writes them there and to `list`, and points their records at the rows. */
void wf_index_take_rows(wf_store *store, const weft_archetype *archetype, uint32_t first, uint32_t count,
                        weft_entity *list);

/* Marks an ID that was taken as reserved. */
static inline void wf_index_hold(wf_store *store, weft_entity e) {
    store->head->records[wf_slot(e)] = wf_record(e >> WEFT_SLOT_BITS_, WF_RESERVED, 0);
    store->index.stamp = store->head->tick;
}

/* Whether an ID could be an entity's, and its slot is free. */
bool wf_index_can_claim(const wf_store *store, weft_entity e);

/* Checks that a chosen ID can be claimed, and makes room for it. */
weft_result wf_index_reserve_id(wf_store *store, const char *call, weft_entity e);

/* Takes and holds a chosen ID. */
void wf_index_claim(wf_store *store, weft_entity e);

/* Frees an ID's slot for the next generation. */
static inline void wf_index_release(wf_store *store, weft_entity e) {
    uint32_t position = store->index.free.count++;
    store->index.free.items[position] = wf_slot(e);
    store->head->records[wf_slot(e)] = wf_record(((e >> WEFT_SLOT_BITS_) + 1) & WF_LAST_GENERATION, WF_FREE, position);
}

/* Releases a list so that later takes go through it in order. */
void wf_index_release_all(wf_store *store, const weft_entity *entities, uint32_t count);

/* Between these no ID is valid, so that no hook can reach a value that is gone. The second alone does nothing. */
void wf_index_hide(wf_store *store);
void wf_index_reveal(wf_store *store);

void wf_index_clear(wf_store *store);
void wf_index_free(wf_store *store);

#endif
