/* Posting events to inboxes. A type that has open inboxes also has one observer without a callback, so that every
 * shortcut which steps aside for observers does so for inboxes, at no cost of its own. */
#include "notify/post.h"

static const char post_call[] = "weft_emit";

static wf_observer stand_in_for(const wf_type *type) {
    return (wf_observer){.cached = WF_NO_KEY, .event = type->key, .size = type->handle.size};
}

static bool reserve_opening(weft_world *w, const wf_type *type) {
    wf_observers *observers = w->observers;
    wf_observer stand_in = stand_in_for(type);
    return wf_map_room(w->env.heap, &observers->inboxes) && wf_observers_reserve(w->env.heap, observers, 1, 0) &&
           (!wf_observers_are_many(observers, &stand_in) || wf_observers_reserve_rings(w->env.heap, observers, 1));
}

wf_inbox *wf_inbox_open(weft_world *w, wf_inbox_id id) {
    wf_inbox **link = &w->store->inboxes.waiting;
    wf_inbox *inbox = reserve_opening(w, id.type) ? wf_inbox_ensure(w->env.heap, &link, id) : NULL;
    if (!inbox || inbox->receivers++) return inbox;
    inbox->next_open = wf_to_pointer(wf_map_replace(&w->observers->inboxes, id.type->key, wf_from_pointer(inbox)));
    if (!inbox->next_open) wf_observers_append(w->observers, stand_in_for(id.type));
    return inbox;
}

void wf_inbox_close(weft_world *w, wf_inbox *inbox) {
    if (--inbox->receivers) return;
    wf_observers *observers = w->observers;
    const wf_type *type = inbox->type;
    wf_inbox *first = wf_to_pointer(wf_map_get(&observers->inboxes, type->key)), **link = &first;
    while (*link && *link != inbox) link = &(*link)->next_open;
    *link = inbox->next_open;
    wf_map_replace(&observers->inboxes, type->key, wf_from_pointer(first));
    wf_observer stand_in = stand_in_for(type);
    if (!first) wf_observers_stop(observers, wf_observers_find(observers, &stand_in, WF_BY_CALLBACK));
}

static bool is_full(const wf_inbox *inbox) { return inbox->events.count == WEFT_MAX_INBOX; }

weft_result wf_inbox_overflow(const weft_world *w, const wf_inbox *inbox) {
    return wf_refuse(&w->env, WEFT_ERROR_LIMIT,
                     "%s: %u events of %s wait for \"%s\" already; let it run, or remove it while it is not needed",
                     post_call, WEFT_MAX_INBOX, inbox->type->handle.name, inbox->system);
}

weft_result wf_post_check(const weft_world *w, const wf_inbox *first, const weft_type *type, const void *event) {
    if (!wf_handle_fits(type, first->type)) return wf_types_refuse(&w->env, post_call, type, first->type, WF_ANY_KIND);
    if (first->type->handle.size && !event) return wf_null(&w->env, post_call, "the event");
    for (const wf_inbox *inbox = first; inbox; inbox = inbox->next_open)
        if (is_full(inbox) && inbox->owner == WF_OF_STEPS) return wf_inbox_overflow(w, inbox);
    return WEFT_OK;
}

weft_result wf_event_keep(const weft_world *w, const wf_type *type, void *to, const void *event) {
    if (type->hooks.drop && !type->hooks.copy) return wf_cannot_duplicate(&w->env, post_call, type);
    if (!wf_structs_copy(&w->env, type, to, event, 1)) return wf_copy_failed(&w->env, post_call, type);
    weft_result result = wf_structs_intern(&w->env, &w->store->types, post_call, type, to, 1);
    if (result) wf_value_decline(&w->env, type, to);
    return result;
}

void wf_post_unwind(weft_world *w) {
    WF_EACH_INBOX(inbox, w->store->inboxes.waiting) {
        if (!inbox->has_draft) continue;
        inbox->has_draft = false;
        wf_values_drop(&w->env, inbox->type, wf_inbox_at(inbox, inbox->events.count), 1);
    }
}

static weft_result write_draft(weft_world *w, wf_inbox *inbox, const void *event) {
    if (!wf_inbox_reserve(w->env.heap, inbox, inbox->events.count + 1)) return wf_no_memory(&w->env, post_call);
    const wf_type *type = inbox->type;
    void *draft = wf_inbox_at(inbox, inbox->events.count);
    if (type->traits & (WF_HOOKED | WF_DROPS))
        WF_TRY(wf_event_keep(w, type, draft, event));
    else
        wf_copy(draft, event, type->handle.size);
    inbox->has_draft = true;
    return WEFT_OK;
}

static bool is_shut(const wf_observers *observers, const wf_inbox *inbox) {
    if (WEFT_LIKELY_(!observers->posts_nothing_to_frames) || inbox->owner == WF_OF_STEPS) return false;
    return inbox->owner == WF_OF_FRAMES || (observers->posts_signals_to_nobody && !inbox->type->handle.size);
}

weft_result wf_post(weft_world *w, wf_inbox *first, const void *event, const wf_inbox **full) {
    for (wf_inbox *inbox = first; inbox; inbox = inbox->next_open) {
        weft_result result = is_full(inbox) || is_shut(w->observers, inbox) ? WEFT_OK : write_draft(w, inbox, event);
        if (!result) continue;
        wf_post_unwind(w);
        return result;
    }
    for (wf_inbox *inbox = first; inbox; inbox = inbox->next_open) {
        if (!inbox->has_draft && !is_shut(w->observers, inbox)) *full = inbox;
        inbox->events.count += inbox->has_draft;
        inbox->has_draft = false;
    }
    return WEFT_OK;
}
