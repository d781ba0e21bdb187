/* The lists that hold observers. */
#include "notify/observers.h"

bool wf_observers_reserve(wf_heap *heap, wf_observers *observers, uint32_t count, uint32_t slots) {
    uint32_t missing = count;
    for (uint32_t node = observers->free; node; node = observers->nodes.items[node].next)
        if (!--missing) break;
    return wf_vec_cover(heap, &observers->nodes, 1) &&
           wf_vec_reserve(heap, &observers->nodes, (size_t)observers->nodes.count + missing) &&
           (slots ? wf_vec_cover(heap, &observers->by_slot, slots) : wf_map_room(heap, &observers->by_event));
}

static void set_first(wf_observers *observers, const wf_observer *of, uint32_t old, uint32_t first) {
    if (of->address) {
        observers->by_slot.items[wf_slot(of->address)] = first;
        return;
    }
    if (old) wf_map_remove(&observers->by_event, (uint32_t)of->event, old);
    if (first) wf_map_put(&observers->by_event, (uint32_t)of->event, first);
    if ((uint32_t)of->event == (uint32_t)wf_handle_key(WEFT_TYPE(weft_on_spawn))) observers->spawns = first != 0;
    if ((uint32_t)of->event == (uint32_t)wf_handle_key(WEFT_TYPE(weft_on_despawn))) observers->despawns = first != 0;
}

static uint32_t take_observer_node(wf_observers *observers) {
    uint32_t node = observers->free;
    if (!node) return observers->nodes.count++;
    observers->free = observers->nodes.items[node].next;
    return node;
}

void wf_observers_append(wf_observers *observers, wf_observer observer) {
    wf_observer *nodes = observers->nodes.items;
    uint32_t first = wf_observers_first(observers, observer.address, observer.event);
    bool is_long = observers->ring_places.count && wf_observers_are_many(observers, &observer);
    uint32_t node = take_observer_node(observers);
    observer.serial = ++observers->serial;
    observer.next = 0;
    observer.in_rings = false;
    observer.previous = first ? nodes[first].previous : node;
    nodes[node] = observer;
    observers->on_entities += observer.address != WEFT_WORLD;
    if (first)
        nodes[observer.previous].next = nodes[first].previous = node;
    else
        set_first(observers, &observer, 0, node);
    if (is_long) wf_observer_join_rings(observers, node);
}

void wf_observers_recycle(wf_observers *observers) {
    while (!observers->nesting && observers->stopped) {
        wf_observer *observer = &observers->nodes.items[observers->stopped];
        observer->next = observers->free;
        observers->free = observers->stopped;
        observers->stopped = observer->previous;
        wf_ctx_release(observer->ctx, observer->holds_ctx);
    }
}

void wf_observers_retire_ctx(wf_observers *observers, void *attachment) {
    uint32_t node = take_observer_node(observers);
    observers->nodes.items[node] = (wf_observer){.ctx = attachment, .previous = observers->stopped, .holds_ctx = true};
    observers->stopped = node;
    wf_observers_recycle(observers);
}

void wf_observers_stop(wf_observers *observers, uint32_t node) {
    wf_observer *nodes = observers->nodes.items, *observer = &nodes[node];
    uint32_t first = wf_observers_first(observers, observer->address, observer->event);
    if (observer->in_rings) wf_observer_leave_rings(observers, node);
    nodes[observer->next ? observer->next : first].previous = observer->previous;
    if (node == first)
        set_first(observers, observer, first, observer->next);
    else
        nodes[observer->previous].next = observer->next;
    observers->on_entities -= observer->address != WEFT_WORLD;
    observer->run = NULL;
    observer->previous = observers->stopped;
    observers->stopped = node;
    wf_observers_recycle(observers);
}

static void stop_all(wf_observers *observers, bool on_entities) {
    for (uint32_t node = 1; node < observers->nodes.count; node++) {
        const wf_observer *observer = &observers->nodes.items[node];
        if (observer->run && (observer->address != WEFT_WORLD) == on_entities) wf_observers_stop(observers, node);
    }
}

void wf_observers_clear(wf_observers *observers, weft_entity address) {
    if (!address) {
        stop_all(observers, false);
        return;
    }
    while (wf_observers_first(observers, address, 0))
        wf_observers_stop(observers, wf_observers_first(observers, address, 0));
}

void wf_observers_clear_entities(wf_observers *observers) {
    if (observers->on_entities) stop_all(observers, true);
}

void wf_observer_list_clear(wf_observer_list *list) {
    for (uint32_t i = 0; i < list->count; i++) wf_ctx_release(list->items[i].ctx, list->items[i].holds_ctx);
    list->count = 0;
}

void wf_observers_list(const wf_observers *observers, wf_observer_list *list) {
    const wf_observer *nodes = observers->nodes.items;
    if (!observers->on_entities) return;
    for (uint32_t first = 1; first < observers->nodes.count; first++) {
        if (!nodes[first].run || !nodes[first].address ||
            wf_observers_first(observers, nodes[first].address, 0) != first)
            continue;
        for (uint32_t node = first; node; node = nodes[node].next) {
            wf_vec_put(list, nodes[node]);
            if (nodes[node].holds_ctx) wf_attachment_hold(nodes[node].ctx);
        }
    }
}

bool wf_observers_reserve_restore(wf_heap *heap, wf_observers *observers, const wf_observer_list *list,
                                  uint32_t slots) {
    if (list->count && !wf_observers_reserve(heap, observers, list->count, slots)) return false;
    return !observers->ring_places.count || wf_observers_reserve_rings(heap, observers, list->count);
}

void wf_observers_restore(wf_observers *observers, const wf_observer_list *list) {
    wf_observers_clear_entities(observers);
    for (uint32_t i = 0; i < list->count; i++) {
        wf_observers_append(observers, list->items[i]);
        if (list->items[i].holds_ctx) wf_attachment_hold(list->items[i].ctx);
    }
}

void wf_observers_free(wf_heap *heap, wf_observers *observers) {
    wf_vec_free(heap, &observers->nodes);
    wf_vec_free(heap, &observers->by_slot);
    wf_map_free(heap, &observers->by_event);
    wf_map_free(heap, &observers->rings);
    wf_map_free(heap, &observers->inboxes);
    wf_vec_free(heap, &observers->ring_places);
    *observers = (wf_observers){0};
}
