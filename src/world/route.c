/* Routes: each archetype's table of them. */
#include "world/route.h"

enum { FIRST_ROUTES = 4 };

static size_t route_bytes(const weft_archetype *archetype) { return (archetype->route_mask + 1) * sizeof(wf_route); }

void wf_routes_free(wf_heap *heap, weft_archetype *archetype) {
    if (archetype->route_mask) wf_free(heap, archetype->routes, route_bytes(archetype), WF_ALIGN);
    archetype->routes = &archetype->info->no_route;
    archetype->route_mask = archetype->info->route_count = 0;
}

static bool grow_routes(wf_heap *heap, weft_archetype *archetype) {
    wf_route *old = archetype->routes;
    uint32_t old_mask = archetype->route_mask, capacity = WF_MAX(2 * (old_mask + 1), FIRST_ROUTES);
    size_t old_bytes = route_bytes(archetype);
    wf_route *grown = wf_alloc(heap, capacity * sizeof *grown, WF_ALIGN);
    if (!grown) return false;
    archetype->routes = grown;
    archetype->route_mask = capacity - 1;
    for (uint32_t i = 0; i <= old_mask; i++)
        if (old[i].to) *wf_route_entry(archetype, old[i].key) = old[i];
    if (old_mask) wf_free(heap, old, old_bytes, WF_ALIGN);
    return true;
}

void wf_route_learn(wf_heap *heap, weft_archetype *from, weft_archetype *to, const wf_type *type) {
    bool adds = to->column_count == from->column_count + 1;
    if (wf_has_hooks(type) || wf_is_relationship(type) || !(adds || to->column_count + 1 == from->column_count)) return;
    uint64_t key = type->handle.private_key;
    if (wf_route_entry(from, key)->to) return;
    /* A route is only a shortcut, so having no memory for one is no error. */
    if (2 * (from->info->route_count + 1) > from->route_mask + 1 && !grow_routes(heap, from)) return;
    const weft_archetype *holder = adds ? to : from;
    *wf_route_entry(from, key) =
        (wf_route){key, to, (uint32_t)(wf_column_of(holder, type) - weft_columns_(holder)), adds};
    from->info->route_count++;
}

weft_result wf_route_finish(const weft_archetype *from, const wf_route *route, uint32_t row) {
    uint32_t last = from->count, new_row = route->to->count - 1;
    if (row != last) wf_index_place(from->store, wf_entities(from)[row], from, row);
    wf_index_place(from->store, wf_entities(route->to)[new_row], route->to, new_row);
    const weft_column_ *source = weft_columns_(from), *target = weft_columns_(route->to);
    uint32_t at = route->column;
    if (route->adds && target[at].bits) weft_put_bit_(target[at].bits, new_row, !target[at].type->info.starts_off);
    for (uint32_t i = 1; i < from->column_count; i++) {
        if (!source[i].bits) continue;
        if (route->adds || i != at) {
            uint32_t j = i < at ? i : route->adds ? i + 1 : i - 1;
            weft_put_bit_(target[j].bits, new_row, weft_bit_(source[i].bits, row));
        }
        weft_put_bit_(source[i].bits, row, weft_bit_(source[i].bits, last));
    }
    return WEFT_OK;
}
