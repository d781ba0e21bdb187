/* Observers: lists of callbacks, one per event at the world's address and one per entity. */
#ifndef WF_NOTIFY_OBSERVERS_H
#define WF_NOTIFY_OBSERVERS_H

#include "base/attachments.h"
#include "store/index.h"

#define WF_UNSIZED UINT32_MAX

typedef struct wf_observer {
    uint64_t cached;       /* its key as its handle caches it, for the shortcut of an emit */
    uint64_t event;        /* its key */
    weft_observer_fn *run; /* NULL once stopped, and in one that stands for inboxes */
    void *ctx;
    uint64_t serial;         /* order of addition */
    uint32_t next, previous; /* the first one's `previous` is the last; of a stopped one, the next stopped */
    uint32_t size;           /* of the event, or WF_UNSIZED */
    bool once;
    bool in_rings;
    bool holds_ctx; /* until its node is free again */
    uint64_t name;  /* its hash, or 0 */
    weft_entity address;
} wf_observer;

typedef WF_VEC(wf_observer) wf_observer_list;

/* What an observer is looked for by, beside its address and event. */
typedef enum wf_observer_key { WF_BY_EVENT, WF_BY_NAME, WF_BY_CALLBACK, WF_OBSERVER_KEYS } wf_observer_key;

typedef struct wf_ring_place {
    uint32_t next, previous;
} wf_ring_place;

typedef struct wf_observers {
    wf_observer_list nodes; /* node 0 is none */
    wf_map by_event;        /* the first at the world's address, by the half of the key that no handle changes */
    WF_VEC(uint32_t) by_slot;
    uint32_t free, stopped; /* a stopped node keeps its `next` until no dispatch is running */
    uint32_t on_entities, nesting;
    uint32_t floor; /* the nesting from which the limit is counted */
    uint64_t serial;
    uint32_t runaway;                  /* the nesting limit was hit, and the outermost dispatch has yet to return */
    bool spawns, despawns;             /* whether the world's address has observers of these, or inboxes */
    wf_map rings;                      /* the oldest node of each: see notify/observer_index.c */
    WF_VEC(wf_ring_place) ring_places; /* by node and key; empty until a list has been long */
    wf_map inboxes;                    /* by type key, the first that is open: see notify/post.c */
    bool posts_nothing_to_frames;      /* steps are being replayed */
    bool posts_signals_to_nobody;      /* of saves, loads and restores, since those of a search are undone */
} wf_observers;

/* The first observer that may be for this event at an address in use; 0 if there is none. */
static inline uint32_t wf_observers_first(const wf_observers *observers, weft_entity address, uint64_t event) {
    if (!address) return (uint32_t)wf_map_get(&observers->by_event, (uint32_t)event);
    return wf_slot(address) < observers->by_slot.count ? observers->by_slot.items[wf_slot(address)] : 0;
}

/* Makes room for `count` more observers, at least one, at the world's address or in the first `slots` slots. */
bool wf_observers_reserve(wf_heap *heap, wf_observers *observers, uint32_t count, uint32_t slots);
void wf_observers_append(wf_observers *observers, wf_observer observer);

/* Gives the ctx of a replaced observer, which may be running, to a stopped node, for which there is room. */
void wf_observers_retire_ctx(wf_observers *observers, void *attachment);
void wf_observers_stop(wf_observers *observers, uint32_t node);

/* An observer with the address, event and key of `like`; 0 if there is none. */
uint32_t wf_observers_find(const wf_observers *observers, const wf_observer *like, wf_observer_key key);

/* Whether the list of `like` is long, so that one more observer in it needs room in the rings too. */
bool wf_observers_are_many(const wf_observers *observers, const wf_observer *like);
bool wf_observers_reserve_rings(wf_heap *heap, wf_observers *observers, uint32_t count);
void wf_observer_join_rings(wf_observers *observers, uint32_t node);
void wf_observer_leave_rings(wf_observers *observers, uint32_t node);

/* Frees the nodes of stopped observers, once no dispatch is running. */
void wf_observers_recycle(wf_observers *observers);

/* Stops the observers of an entity, or of the world's address. */
void wf_observers_clear(wf_observers *observers, weft_entity address);
void wf_observers_clear_entities(wf_observers *observers);

/* Copies the entities' observers into an empty list that has room for `on_entities`. */
void wf_observers_list(const wf_observers *observers, wf_observer_list *list);
void wf_observer_list_clear(wf_observer_list *list);

/* The two steps of putting those of a list, whose entities are in the first `slots`, in place of the entities'. */
bool wf_observers_reserve_restore(wf_heap *heap, wf_observers *observers, const wf_observer_list *list, uint32_t slots);
void wf_observers_restore(wf_observers *observers, const wf_observer_list *list);
void wf_observers_free(wf_heap *heap, wf_observers *observers);

#endif
