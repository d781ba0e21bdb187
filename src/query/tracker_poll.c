/* A poll: turning the rows that differ into changes, and bringing the mirrors up to date. */
#include "query/tracker.h"

/* ---- All that can fail ---- */

static weft_entity departed_entity(const wf_departure *departure) {
    return departure->mirror->entities[departure->row];
}

/* The bytes of a value that is about to be overwritten. NULL if memory ran out. */
static inline void *set_value_aside(weft_tracker *tracker, const wf_mirror *mirror, uint32_t row) {
    void *aside = wf_held_room(tracker);
    if (aside) wf_copy(aside, wf_mirror_value(tracker, mirror, row), tracker->type->value_size);
    return aside;
}

static bool make_polling_room(weft_tracker *tracker) {
    wf_heap *heap = tracker->query->heap;
    const wf_type *type = tracker->type;
    size_t most = (size_t)tracker->departures.count + tracker->arrivals.count;
    uint32_t slots = tracker->query->queries->store->head->slot_count;
    bool has_provenances = tracker->provenances.count || type->hooks.copy || wf_is_tracked_by_digest(type);
    return wf_vec_reserve(heap, &tracker->changes, most) &&
           (!has_provenances || wf_vec_cover(heap, &tracker->provenances, slots)) &&
           (!(has_provenances || wf_is_buffer(type)) || wf_vec_reserve(heap, &tracker->loose, most)) &&
           (!tracker->departures.count || wf_vec_cover(heap, &tracker->departure_numbers, slots));
}

static bool prepare_departures(weft_tracker *tracker) {
    for (uint32_t i = 0; i < tracker->departures.count; i++) {
        wf_departure *departure = &tracker->departures.items[i];
        uint32_t slot = wf_slot(departed_entity(departure));
        /* A restore may have taken the slot away. */
        if (slot < tracker->departure_numbers.count) tracker->departure_numbers.items[slot] = i;
        departure->before = set_value_aside(tracker, departure->mirror, departure->row);
        if (!departure->before) return false;
    }
    return true;
}

static wf_departure *departure_of(const weft_tracker *tracker, weft_entity e) {
    if (!tracker->departures.count) return NULL;
    uint32_t number = tracker->departure_numbers.items[wf_slot(e)];
    if (number >= tracker->departures.count) return NULL;
    return departed_entity(&tracker->departures.items[number]) == e ? &tracker->departures.items[number] : NULL;
}

/* Finds out whether an entity that is new to its row has come, has changed or has only moved. */
static weft_result trace_arrival(weft_tracker *tracker, const char *call, wf_arrival *arrival) {
    wf_departure *departure = departure_of(tracker, arrival->entity);
    arrival->is_change = true;
    if (!departure) return WEFT_OK;
    departure->has_moved = true;
    arrival->before = departure->before;
    WF_TRY(wf_held_compare(tracker, call, arrival->entity, arrival->before, arrival->value, &arrival->is_change));
    if (!arrival->is_change) arrival->value = arrival->before;
    return WEFT_OK;
}

static weft_result prepare_arrivals(weft_tracker *tracker, const char *call) {
    bool needs_copies = !wf_is_tracked_as_bytes(tracker->type);
    for (uint32_t i = 0; i < tracker->arrivals.count; i++) {
        wf_arrival *arrival = &tracker->arrivals.items[i];
        if (arrival->is_change) {
            arrival->before = set_value_aside(tracker, arrival->mirror, arrival->row);
            if (!arrival->before) return wf_no_memory(tracker->query->queries->store->env, call);
        } else {
            WF_TRY(trace_arrival(tracker, call, arrival));
        }
        if (arrival->is_change && needs_copies) WF_TRY(wf_held_take(tracker, call, arrival));
    }
    return WEFT_OK;
}

/* ---- The rest ---- */

/* `before` is the value that was held for the entity, which becomes loose. Either may be NULL. */
static inline void list_change(weft_tracker *tracker, weft_entity e, void *before, void *now) {
    weft_change change = {e, before, now, before != NULL, now != NULL};
    if (wf_is_buffer(tracker->type)) {
        const weft_buffer_ *was = before, *is = now;
        if (was) change.before = was->items, change.before_count = was->count;
        if (is) change.now = is->items, change.now_count = is->count;
    }
    wf_vec_put(&tracker->changes, change);
    if (before && wf_held_owns(tracker, e)) wf_vec_put(&tracker->loose, before);
}

static void apply_departures(weft_tracker *tracker) {
    for (uint32_t i = 0; i < tracker->departures.count; i++) {
        const wf_departure *departure = &tracker->departures.items[i];
        wf_mirror *mirror = departure->mirror;
        weft_put_bit_(mirror->held, departure->row, false);
        while (mirror->rows && !weft_bit_(mirror->held, mirror->rows - 1)) mirror->rows--;
        if (!departure->has_moved) list_change(tracker, departed_entity(departure), departure->before, NULL);
    }
}

static void apply_arrivals(weft_tracker *tracker) {
    const wf_type *type = tracker->type;
    for (uint32_t i = 0; i < tracker->arrivals.count; i++) {
        const wf_arrival *arrival = &tracker->arrivals.items[i];
        wf_mirror *mirror = arrival->mirror;
        void *now = wf_mirror_value(tracker, mirror, arrival->row);
        wf_copy(now, arrival->value, type->value_size);
        if (!weft_bit_(mirror->held, arrival->row)) {
            weft_put_bit_(mirror->held, arrival->row, true);
            mirror->entities[arrival->row] = arrival->entity;
            mirror->rows = WF_MAX(mirror->rows, arrival->row + 1);
        }
        if (!arrival->is_change) continue;
        list_change(tracker, arrival->entity, arrival->before, now);
        if (tracker->provenances.count)
            tracker->provenances.items[wf_slot(arrival->entity)] =
                (wf_provenance){arrival->digest, type->hooks.copy != NULL};
    }
}

weft_result wf_trackers_poll(weft_tracker *tracker, const char *call, uint64_t scope) {
    wf_store *store = tracker->query->queries->store;
    wf_held_release_loose(tracker);
    if (tracker->is_to_shrink) wf_trackers_finish_shrinking(tracker);
    WF_TRY(wf_mirrors_scan(tracker, call));
    if (!make_polling_room(tracker) || !prepare_departures(tracker)) return wf_no_memory(store->env, call);
    WF_TRY(prepare_arrivals(tracker, call));

    /* The copies go into the mirrors. */
    tracker->loose.count = 0;
    apply_departures(tracker);
    apply_arrivals(tracker);
    wf_mirrors_prune(tracker);
    wf_seen_advance(&tracker->seen, store, scope);
    return WEFT_OK;
}
