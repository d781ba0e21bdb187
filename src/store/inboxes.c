/* The lists of inboxes, and their memory. */
#include "store/inboxes.h"

enum { FEWEST_EVENTS = 8 };

int wf_inbox_compare(const wf_inbox *inbox, wf_inbox_id id) {
    if (inbox->owner != id.owner) return inbox->owner < id.owner ? -1 : 1;
    int order = strcmp(inbox->system, id.system);
    return order || inbox->type == id.type ? order : strcmp(inbox->type->handle.name, id.type->handle.name);
}

wf_inbox *wf_inbox_seek(wf_inbox ***link, wf_inbox_id id) {
    for (; **link; *link = &(**link)->next) {
        int order = wf_inbox_compare(**link, id);
        if (order >= 0) return order ? NULL : **link;
    }
    return NULL;
}

static size_t inbox_bytes(const char *system) { return sizeof(wf_inbox) + strlen(system) + 1; }

wf_inbox *wf_inbox_insert(wf_heap *heap, wf_inbox **link, wf_inbox_id id) {
    wf_inbox *inbox = wf_alloc(heap, inbox_bytes(id.system), WF_ALIGN);
    if (!inbox) return NULL;
    inbox->next = *link;
    inbox->type = id.type;
    inbox->owner = id.owner;
    memcpy(inbox->system, id.system, strlen(id.system) + 1);
    return *link = inbox;
}

wf_inbox *wf_inbox_ensure(wf_heap *heap, wf_inbox ***link, wf_inbox_id id) {
    wf_inbox *found = wf_inbox_seek(link, id);
    return found ? found : wf_inbox_insert(heap, *link, id);
}

/* The events of a tag have an address too. */
static size_t events_bytes(const wf_type *type, size_t capacity) {
    return capacity ? WF_MAX(wf_bytes(capacity, type->handle.size), 1) : 0;
}

static size_t events_align(const wf_type *type) { return WF_MAX(type->handle.align, WF_ALIGN); }

bool wf_inbox_grow(wf_heap *heap, wf_inbox *inbox, uint32_t total) {
    const wf_type *type = inbox->type;
    wf_events *events = &inbox->events;
    uint32_t capacity = WF_MAX(total, WF_MIN(WF_MAX(2 * events->capacity, FEWEST_EVENTS), WEFT_MAX_INBOX));
    if (!type->handle.size) capacity = WEFT_MAX_INBOX;
    void *data = wf_resize(heap, events->data, events_bytes(type, events->capacity), events_bytes(type, capacity),
                           events_align(type));
    if (!data) return false;
    events->data = data;
    events->capacity = capacity;
    return true;
}

void wf_inbox_shrink(wf_heap *heap, wf_inbox *inbox) {
    if (inbox->events.count) return;
    wf_free(heap, inbox->events.data, events_bytes(inbox->type, inbox->events.capacity), events_align(inbox->type));
    inbox->events = (wf_events){0};
}

void wf_inbox_delete(const wf_env *env, wf_inbox **link) {
    wf_inbox *inbox = *link;
    wf_inbox_truncate(env, inbox, 0);
    wf_inbox_shrink(env->heap, inbox);
    *link = inbox->next;
    wf_free(env->heap, inbox, inbox_bytes(inbox->system), WF_ALIGN);
}

void wf_inbox_delete_all(const wf_env *env, wf_inbox **first) {
    while (*first) wf_inbox_delete(env, first);
}

wf_inbox **wf_inbox_link(wf_inbox **first, const wf_inbox *inbox) {
    while (*first != inbox) first = &(*first)->next;
    return first;
}

static void forget_in_list(wf_inbox *first, const weft_archetype *gone) {
    WF_EACH_INBOX(inbox, first) {
        if (inbox->type->key != wf_handle_key(WEFT_TYPE(weft_on_archetype_created))) continue;
        for (uint32_t i = 0; i < inbox->events.count; i++) {
            weft_on_archetype_created *event = wf_inbox_at(inbox, i);
            if (event->archetype && (event->archetype == gone || event->archetype->info->doomed))
                event->archetype = NULL;
        }
    }
}

void wf_inboxes_forget_archetypes(wf_store *store, const weft_archetype *gone) {
    forget_in_list(store->inboxes.waiting, gone);
    forget_in_list(store->inboxes.taken, gone);
}
