/* Inboxes: the events of one type that wait for the system of one name. As a kind of state they are in
 * store/inboxes_kind.c. */
#ifndef WF_STORE_INBOXES_H
#define WF_STORE_INBOXES_H

#include "store/kinds.h"

/* Whose state the events are, which decides what may take them back. */
typedef enum wf_inbox_owner {
    WF_OF_STEPS,  /* a fixed system's: hashed, saved and rolled back */
    WF_OF_FRAMES, /* another system's: held by checkpoints, but left alone by weft_rollback */
    WF_OF_MACHINE /* events that no restore or load undoes, such as their own */
} wf_inbox_owner;

typedef struct wf_events {
    unsigned char *data; /* structs of the type, even if it is a buffer's */
    uint32_t count, capacity;
} wf_events;

typedef struct wf_inbox {
    struct wf_inbox *next;
    const wf_type *type;
    wf_inbox_owner owner;
    wf_events events;
    /* Within an era events are only appended, so an image's inbox of the same era has the first of the store's. */
    uint64_t era;

    /* For notify/post.c. */
    struct wf_inbox *next_open; /* of those that receive its type */
    uint32_t receivers;         /* 0 if it only keeps what a load or restore brought; 2 during a replace */
    bool has_draft;             /* an emit has put an event after the last, and has yet to count it */

    char system[];
} wf_inbox;

/* What tells inboxes apart. Their lists ascend by these, and by the type's name. */
typedef struct wf_inbox_id {
    wf_inbox_owner owner;
    const char *system;
    const wf_type *type;
} wf_inbox_id;

#define WF_EACH_INBOX(inbox, first) for (wf_inbox *inbox = (first); inbox; inbox = inbox->next) /* NOLINT */

static inline wf_inbox_id wf_inbox_id_of(const wf_inbox *inbox) {
    return (wf_inbox_id){inbox->owner, inbox->system, inbox->type};
}

/* Whether its events are in the hash and in saves. */
static inline bool wf_inbox_is_saved(const wf_inbox *inbox) {
    return inbox->owner == WF_OF_STEPS && inbox->events.count && !inbox->type->info.transient;
}

/* As strcmp. */
int wf_inbox_compare(const wf_inbox *inbox, wf_inbox_id id);

/* Moves `*link` along a list to where an ID belongs, and gives the inbox there if it has that ID. */
wf_inbox *wf_inbox_seek(wf_inbox ***link, wf_inbox_id id);

/* Puts an empty inbox into a list. NULL if memory ran out. */
wf_inbox *wf_inbox_insert(wf_heap *heap, wf_inbox **link, wf_inbox_id id);

/* The first, or else the second. */
wf_inbox *wf_inbox_ensure(wf_heap *heap, wf_inbox ***link, wf_inbox_id id);

/* These drop the events. */
void wf_inbox_delete(const wf_env *env, wf_inbox **link);
void wf_inbox_delete_all(const wf_env *env, wf_inbox **first);

/* The link that leads to an inbox of a list. */
wf_inbox **wf_inbox_link(wf_inbox **first, const wf_inbox *inbox);

bool wf_inbox_grow(wf_heap *heap, wf_inbox *inbox, uint32_t total);

static inline bool wf_inbox_reserve(wf_heap *heap, wf_inbox *inbox, uint32_t total) {
    return total <= inbox->events.capacity || wf_inbox_grow(heap, inbox, total);
}

static inline void *wf_inbox_at(const wf_inbox *inbox, uint32_t index) {
    return inbox->events.data + (size_t)index * inbox->type->handle.size;
}

/* Drops the events after the first `count`. The caller sees to the era. */
static inline void wf_inbox_truncate(const wf_env *env, wf_inbox *inbox, uint32_t count) {
    uint32_t dropped = inbox->events.count - count;
    inbox->events.count = count;
    if (dropped) wf_values_drop(env, inbox->type, wf_inbox_at(inbox, count), dropped);
}

/* Frees the memory of an empty inbox. */
void wf_inbox_shrink(wf_heap *heap, wf_inbox *inbox);

static inline void wf_inbox_begin_era(wf_store *store, wf_inbox *inbox) { inbox->era = ++store->inboxes.eras; }

/* Takes out of the events the pointers to `gone` and to doomed archetypes, which are about to be freed. */
void wf_inboxes_forget_archetypes(wf_store *store, const weft_archetype *gone);

#endif
