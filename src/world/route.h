/* Routes: the shortcut for adding or removing one component where no hook, need or query callback is involved.
 * Each archetype remembers, by type key, where the general path last sent a row. */
#ifndef WF_WORLD_ROUTE_H
#define WF_WORLD_ROUTE_H

#include "world/world.h"

/* Remembers a move, if it qualifies. */
void wf_route_learn(wf_heap *heap, weft_archetype *from, weft_archetype *to, const wf_type *type);
void wf_routes_free(wf_heap *heap, weft_archetype *archetype);

/* The entry for a key, or the empty one where it would go. */
WEFT_FAST_ wf_route *wf_route_entry(const weft_archetype *archetype, uint64_t key) {
    for (uint32_t at = (uint32_t)key;; at++) {
        wf_route *route = &archetype->routes[at & archetype->route_mask];
        if (WEFT_LIKELY_(route->key == key) || !route->to) return route;
    }
}

/* Copies a cell to `place` and `last` over the cell, which may be `last` itself. */
WEFT_FAST_ void wf_move_cell(unsigned char *place, unsigned char *cell, const unsigned char *last, size_t size) {
    if (WEFT_LIKELY_(size == 8)) {
        memcpy(place, cell, 8), memmove(cell, last, 8);
    } else {
        wf_copy(place, cell, size), wf_copy(cell, last, size);
    }
}

/* Copies the values of `count` adjacent columns to their new row, and fills their holes from the last row. */
WEFT_FAST_ void wf_route_carry(const weft_column_ *from, const weft_column_ *to, size_t count, uint32_t row,
                               uint32_t last, uint32_t new_row) {
    for (const weft_column_ *end = from + count; from != end; from++, to++) {
        size_t size = from->size;
        unsigned char *data = from->data, *place = to->data + new_row * size;
        wf_move_cell(place, data + row * size, data + last * size, size);
    }
}

void wf_route_carry_bits(const weft_archetype *from, const wf_route *route, uint32_t row, uint32_t last,
                         uint32_t new_row);

/* Adds a component with this value (NULL: its defaults), or removes it. False if no route applies. */
WEFT_FAST_ bool wf_route_take(wf_store *store, weft_archetype *from, uint32_t row, weft_entity e, uint64_t key,
                              bool adds, const void *value) {
    const wf_route *route = wf_route_entry(from, key);
    weft_archetype *to = route->to;
    if (!WEFT_LIKELY_(to && route->adds == adds && to->count < to->capacity)) return false;
    unsigned flags = (unsigned)(from->flags | to->flags);
    if (!WEFT_LIKELY_(!(flags & WF_WATCHED))) return false;

    uint32_t last = --from->count, new_row = to->count++, at = route->column;
    const weft_column_ *source = weft_columns_(from), *target = weft_columns_(to);
    weft_entity *entities = wf_entities(from), moved = entities[last];
    from->stamp = to->stamp = store->head.tick;
    entities[row] = moved;
    wf_entities(to)[new_row] = e;
    wf_index_place(store, moved, from, row);
    wf_index_place(store, e, to, new_row);
    if (flags & WF_HAS_BITS) wf_route_carry_bits(from, route, row, last, new_row);
    /* The value goes first, since it may be in the row that is about to be overwritten. */
    if (adds)
        wf_copy(wf_cell(&target[at], new_row), value ? value : target[at].type->info.defaults, target[at].size);
    else
        wf_copy(wf_cell(&source[at], row), wf_cell(&source[at], last), source[at].size);
    wf_route_carry(source + 1, target + 1, at - 1, row, last, new_row);
    wf_route_carry(source + at + !adds, target + at + adds, from->column_count - at - !adds, row, last, new_row);
    return true;
}

#endif
