/* Following a via term's path, and searching it for the entities that match. */
#include "query/paths.h"

#include "store/edges.h"

enum { RECENT_ENDS = 64 };

wf_stop *wf_stop_for(wf_heap *heap, wf_paths *paths, uint32_t slot, uint32_t steps) {
    wf_stop *known = wf_stop_find(paths, slot, steps);
    if (known) return known;
    if (!wf_vec_room(heap, &paths->stops) ||
        !wf_map_add(heap, &paths->numbers, wf_stop_key(slot, steps), paths->stops.count + 1))
        return NULL;
    wf_vec_put(&paths->stops, (wf_stop){.slot = slot, .steps = (uint8_t)steps});
    return &paths->stops.items[paths->stops.count - 1];
}

/* ---- What has changed ---- */

static bool legs_hold(const wf_paths *paths, const wf_store *store, uint64_t since) {
    for (uint32_t i = 0; i < paths->length; i++)
        if (wf_pool_of(store, wf_type_of(paths->via->path[i]))->stamp > since) return false;
    return since && paths->linked == paths->stops.count;
}

/* An entity that gains or loses a column stamps its archetype, which leaves the sets and the enable bits. */
static bool list_holds(const wf_paths *paths, const wf_store *store, const weft_type *const *list, uint64_t since) {
    WF_EACH_TERM(i, list) {
        const wf_type *type = wf_type_of(list[i]);
        const wf_set *set = wf_set_of(store, type);
        if (set && WEFT_LOAD_(set->table.columns->stamp) > since) return false;
        for (uint32_t at = 0; type->info.enableable && at < paths->ends.count; at++) {
            const weft_column_ *column = wf_column_of(paths->ends.items[at], type);
            if (column && WEFT_LOAD_(column->stamp) > since) return false;
        }
    }
    return true;
}

bool wf_paths_hold(const wf_paths *paths, const wf_store *store, uint64_t since) {
    if (paths->indices_given_up != store->indices_given_up || !legs_hold(paths, store, since)) return false;
    for (uint32_t i = 0; i < paths->ends.count; i++)
        if (WEFT_LOAD_(paths->ends.items[i]->stamp) > since) return false;
    for (uint32_t i = 0, row; i < paths->unborn.count; i++)
        if (wf_index_find(store, paths->unborn.items[i], &row)) return false;
    return list_holds(paths, store, paths->via->include, since) && list_holds(paths, store, paths->via->exclude, since);
}

/* ---- Forwards: the legs. They go on past an entity that matches, so that only edges decide them. ---- */

static bool add_legs(wf_heap *heap, wf_paths *paths, const wf_store *store, uint32_t from) {
    uint32_t slot = paths->stops.items[from].slot, step = paths->stops.items[from].steps % paths->length;
    const wf_type *type = wf_type_of(paths->via->path[step]);
    uint32_t link = wf_link_after(&store->links, store->head->records, type, slot, WEFT_NONE);
    while (link) {
        weft_entity target = wf_link_target(store, link);
        wf_stop *to = wf_stop_for(heap, paths, wf_slot(target), step + 1);
        if (!to || !wf_vec_push(heap, &paths->legs, (wf_leg){from, to->arrivals})) return false;
        to->arrivals = paths->legs.count;
        link = type->info.exclusive ? 0 : wf_link_after(&store->links, store->head->records, type, slot, target);
    }
    return true;
}

/* The list of stops grows as it is read. */
static bool link_stops(wf_heap *heap, wf_paths *paths, const wf_store *store) {
    for (uint32_t i = 0; paths->legs.count && i < paths->stops.count; i++) paths->stops.items[i].arrivals = 0;
    paths->legs.count = paths->idle = 0;
    for (uint32_t i = 0; i < paths->stops.count; i++) {
        wf_stop *stop = &paths->stops.items[i];
        stop->is_idle = !wf_link_sources(&store->links, wf_type_of(paths->via->path[stop->steps - 1]), stop->slot);
        paths->idle += stop->is_idle;
        bool goes_on = !stop->is_idle && (stop->steps < paths->length || paths->via->repeat);
        if (goes_on && !add_legs(heap, paths, store, i)) return false;
    }
    paths->linked = paths->stops.count;
    return true;
}

/* ---- Backwards: the search ---- */

static bool has_switched_on(const weft_archetype *archetype, uint32_t row, const weft_type *own) {
    const weft_column_ *column = wf_column_holding(archetype, wf_type_of(own), &row);
    return column && wf_cell_is_on(column, row);
}

static bool end_matches(const weft_via *via, const weft_archetype *archetype, uint32_t row) {
    WF_EACH_TERM(i, via->include)
        if (!has_switched_on(archetype, row, via->include[i])) return false;
    WF_EACH_TERM(i, via->exclude)
        if (has_switched_on(archetype, row, via->exclude[i])) return false;
    return true;
}

/* Starts the queue with the ends that match. An archetype that is listed twice in `ends` does no harm. */
static bool find_matching_ends(wf_heap *heap, wf_paths *paths, const wf_store *store) {
    const weft_archetype *recent[RECENT_ENDS] = {0};
    paths->ends.count = paths->queue.count = paths->unborn.count = 0;
    paths->indices_given_up = store->indices_given_up;
    for (uint32_t i = 0, row; i < paths->stops.count; i++) {
        wf_stop *stop = &paths->stops.items[i];
        stop->reached = WEFT_NONE;
        if (stop->steps != paths->length || stop->is_idle) continue;
        weft_entity e = wf_index_id(store, stop->slot);
        const weft_archetype *archetype = wf_index_find(store, e, &row);
        if (!archetype && !wf_vec_push(heap, &paths->unborn, e)) return false;
        if (!archetype) continue;
        if (recent[archetype->index % RECENT_ENDS] != archetype && !wf_vec_push(heap, &paths->ends, archetype))
            return false;
        recent[archetype->index % RECENT_ENDS] = archetype;
        if (!end_matches(paths->via, archetype, row)) continue;
        stop->reached = e;
        stop->distance = 0;
        if (stop->arrivals) wf_vec_put(&paths->queue, i);
    }
    return true;
}

/* Breadth first, so a stop has heard from all that are nearer to a match before it passes its answer on. */
static void pass_answers_back(wf_paths *paths) {
    wf_stop *stops = paths->stops.items;
    for (uint32_t i = 0; i < paths->queue.count; i++) {
        const wf_stop *to = &stops[paths->queue.items[i]];
        for (uint32_t leg = to->arrivals; leg; leg = paths->legs.items[leg - 1].next) {
            wf_stop *from = &stops[paths->legs.items[leg - 1].from];
            if (!from->reached) {
                from->reached = to->reached;
                from->distance = to->distance + 1;
                wf_vec_put(&paths->queue, paths->legs.items[leg - 1].from);
            } else if (from->distance == to->distance + 1) {
                from->reached = WF_MIN(from->reached, to->reached);
            }
        }
    }
}

bool wf_paths_search(wf_heap *heap, wf_paths *paths, const wf_store *store, uint64_t since) {
    if (!legs_hold(paths, store, since) && !link_stops(heap, paths, store)) return false;
    if (paths->legs.count && !wf_vec_reserve(heap, &paths->queue, paths->stops.count)) return false;
    if (!find_matching_ends(heap, paths, store)) return false;
    pass_answers_back(paths);
    return true;
}

void wf_paths_free(wf_heap *heap, wf_paths *paths) {
    wf_vec_free(heap, &paths->stops);
    wf_map_free(heap, &paths->numbers);
    wf_vec_free(heap, &paths->legs);
    wf_vec_free(heap, &paths->queue);
    wf_vec_free(heap, &paths->ends);
    wf_vec_free(heap, &paths->unborn);
    *paths = (wf_paths){.via = paths->via, .length = paths->length};
}
