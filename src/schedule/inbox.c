/* The inboxes of systems. A run swaps the events that wait for an empty array, so that what is emitted meanwhile moves
 * nothing that it reads. */
#include "schedule/inbox.h"

#include "notify/built_in_events.h"
#include "notify/post.h"

typedef struct wf_receiver {
    uint32_t count;
    const weft_type *types[WEFT_MAX_TERMS + 1];
    wf_inbox *waiting[WEFT_MAX_TERMS]; /* NULL once closed */
    wf_inbox *taken[WEFT_MAX_TERMS];
    bool is_reading; /* what it has taken */
    /* Whose events the system's run reads, or NULL. That is not this one if the system was replaced during the run. */
    struct wf_receiver *current;
    struct wf_receiver *interrupted; /* what was current when its own run began */
} wf_receiver;

static uint32_t find_received(const wf_receiver *receiver, const wf_type *type) {
    uint32_t i = 0;
    while (i < receiver->count && receiver->types[i] != &type->handle) i++;
    return i;
}

const weft_type *const *wf_received_types(const wf_system *system) {
    static const weft_type *const none[] = {NULL};
    return system->receiver ? system->receiver->types : none;
}

/* ---- Adding and removing ---- */

static bool is_fixed_phase(const wf_schedule *schedule, weft_phase phase) {
    return wf_phase_is_under(schedule, phase, WEFT_PHASE_FIXED_GROUP);
}

static weft_result check_received(weft_world *w, const char *call, const weft_system_desc *desc,
                                  const weft_type *handle) {
    if (!desc->name || !*desc->name)
        return wf_refuse(&w->env, WEFT_ERROR_ARGUMENT,
                         "%s: a system that receives events has no name; give it one, which its inboxes are kept under",
                         call);
    if (!handle->name) return wf_null(&w->env, call, "the name of a type in `receives`");
    if (is_fixed_phase(w->schedule, desc->phase) && wf_event_is_per_machine(handle->name))
        return wf_refuse(&w->env, WEFT_ERROR_ARGUMENT,
                         "%s: \"%s\" is a fixed system, and %s differs between peers; receive it in a frame system",
                         call, desc->name, handle->name);
    WF_TRY(wf_event_register(w->store, call, handle->name));
    wf_type *type;
    WF_TRY(wf_resolve(w, call, handle, WF_ANY_KIND, &type));
    return wf_can_duplicate(type) ? WEFT_OK : wf_cannot_duplicate(&w->env, call, type);
}

weft_result wf_receives_check(weft_world *w, const char *call, const weft_system_desc *desc) {
    WF_EACH_TERM(i, desc->receives) WF_TRY(check_received(w, call, desc, desc->receives[i]));
    return WEFT_OK;
}

static wf_inbox_owner owner_of_inbox(const wf_schedule *schedule, weft_phase phase, const wf_type *type) {
    if (is_fixed_phase(schedule, phase)) return WF_OF_STEPS;
    return wf_event_is_per_machine(type->handle.name) ? WF_OF_MACHINE : WF_OF_FRAMES;
}

static bool add_inbox(weft_world *w, wf_receiver *receiver, wf_inbox_id id) {
    uint32_t at = find_received(receiver, id.type);
    if (at < receiver->count) return true;
    receiver->taken[at] = wf_inbox_insert(w->env.heap, &w->store->inboxes.taken, id);
    if (!receiver->taken[at]) return false;
    receiver->types[receiver->count++] = &id.type->handle;
    receiver->waiting[at] = wf_inbox_open(w, id);
    return receiver->waiting[at] != NULL;
}

bool wf_receiver_create(weft_world *w, wf_system *system, const weft_system_desc *desc, const wf_system *old) {
    bool old_is_reading = old && old->receiver && old->receiver->current;
    if (!desc->receives[0] && !old_is_reading) return true;
    system->receiver = wf_new(w->env.heap, wf_receiver);
    if (!system->receiver) return false;
    WF_EACH_TERM(i, desc->receives) {
        const wf_type *type = wf_types_find(&w->store->types, desc->receives[i]);
        wf_inbox_id id = {owner_of_inbox(w->schedule, system->phase, type), system->name, type};
        if (!add_inbox(w, system->receiver, id)) return false;
    }
    return true;
}

static void delete_waiting(weft_world *w, const wf_inbox *inbox) {
    wf_inbox_delete(&w->env, wf_inbox_link(&w->store->inboxes.waiting, inbox));
}

/* Gives the inbox if nothing else receives it. */
static wf_inbox *close_inbox(weft_world *w, wf_receiver *receiver, uint32_t index) {
    wf_inbox *inbox = receiver->waiting[index];
    receiver->waiting[index] = NULL;
    if (inbox) wf_inbox_close(w, inbox);
    return inbox && !inbox->receivers ? inbox : NULL;
}

void wf_receiver_close(weft_world *w, wf_system *system) {
    for (uint32_t i = 0; system->receiver && i < system->receiver->count; i++) {
        const wf_inbox *closed = close_inbox(w, system->receiver, i);
        if (closed && !closed->events.count) delete_waiting(w, closed);
    }
}

void wf_receiver_replace(weft_world *w, wf_system *system, wf_system *old) {
    if (!old->receiver) return;
    if (system->receiver) WF_SWAP(wf_receiver *, system->receiver->current, old->receiver->current);
    for (uint32_t i = 0; i < old->receiver->count; i++) {
        const wf_inbox *closed = close_inbox(w, old->receiver, i);
        if (closed) delete_waiting(w, closed);
    }
}

void wf_inboxes_remove(weft_world *w, wf_system *system) {
    wf_receiver_close(w, system);
    for (wf_inbox **link = &w->store->inboxes.waiting; *link;)
        if (strcmp((*link)->system, system->name) == 0)
            wf_inbox_delete(&w->env, link);
        else
            link = &(*link)->next;
}

void wf_receiver_free(weft_world *w, wf_system *system) {
    wf_receiver *receiver = system->receiver;
    if (!receiver) return;
    wf_receiver_close(w, system);
    for (uint32_t i = 0; i < receiver->count; i++)
        wf_inbox_delete(&w->env, wf_inbox_link(&w->store->inboxes.taken, receiver->taken[i]));
    wf_delete(w->env.heap, receiver);
}

/* ---- Runs ---- */

/* A fixed system may run a phase that is not under the fixed group, whose inboxes no rollback would take back. */
static void check_fixed(weft_world *w, const wf_system *system) {
    if (!w->schedule->stepping || !system->receiver->count || !system->phase ||
        is_fixed_phase(w->schedule, system->phase))
        return;
    wf_note(w,
            wf_refuse(&w->env, WEFT_ERROR_STATE,
                      "weft_phase_run: \"%s\" receives events and runs in a fixed step, but its inboxes are not part "
                      "of the simulation; put its phase \"%s\" under the fixed group",
                      system->name, weft_phase_name(w, system->phase)));
}

void wf_inboxes_begin(weft_world *w, wf_system *system) {
    wf_receiver *receiver = system->receiver;
    if (!receiver) return;
    check_fixed(w, system);
    if (receiver->is_reading) wf_inboxes_end(w, system);
    receiver->is_reading = true;
    receiver->interrupted = receiver->current;
    receiver->current = receiver;
    for (uint32_t i = 0; i < receiver->count; i++) {
        wf_inbox *waiting = receiver->waiting[i];
        if (!waiting || !waiting->events.count) continue;
        WF_SWAP(wf_events, waiting->events, receiver->taken[i]->events);
        wf_inbox_begin_era(w->store, waiting);
    }
}

void wf_inboxes_end(weft_world *w, wf_system *system) {
    wf_receiver *ended = system->receiver ? system->receiver->current : NULL;
    if (!ended) return;
    system->receiver->current = ended->interrupted;
    ended->is_reading = false;
    for (uint32_t i = 0; i < ended->count; i++) wf_inbox_truncate(&w->env, ended->taken[i], 0);
}

static void empty_inboxes(weft_world *w, wf_inbox *first) {
    WF_EACH_INBOX(inbox, first) wf_inbox_truncate(&w->env, inbox, 0);
}

void wf_inboxes_unwind(weft_world *w) {
    const wf_systems *systems = &w->schedule->systems;
    for (uint32_t i = 0; i < systems->count; i++)
        while (systems->items[i]->receiver && systems->items[i]->receiver->current)
            wf_inboxes_end(w, systems->items[i]);
    wf_post_unwind(w);
    empty_inboxes(w, w->store->inboxes.taken);
}

void wf_inboxes_drop_events(weft_world *w) {
    empty_inboxes(w, w->store->inboxes.waiting);
    empty_inboxes(w, w->store->inboxes.taken);
}

/* ---- Reading ---- */

/* The place of a type among those of the running system. Between its runs, its condition is what is running. */
static weft_result find_inbox(const weft_world *w, const char *call, const weft_type *handle,
                              const wf_receiver **receiver, uint32_t *index) {
    if (!w) return WEFT_ERROR_ARGUMENT;
    if (!handle || !handle->name) return wf_null(&w->env, call, "the type or its name");
    const wf_system *system = wf_system_here(w);
    if (!system)
        return wf_refuse(&w->env, WEFT_ERROR_STATE, "%s: no system is running; call it from one that receives %s", call,
                         handle->name);
    *receiver = system->receiver && system->receiver->current ? system->receiver->current : system->receiver;
    for (*index = 0; *receiver && *index < (*receiver)->count; ++*index) {
        const wf_type *type = wf_type_of((*receiver)->types[*index]);
        if (type->key != wf_handle_key(handle)) continue;
        return wf_handle_fits(handle, type) ? WEFT_OK : wf_types_refuse(&w->env, call, handle, type, WF_ANY_KIND);
    }
    return wf_refuse(&w->env, WEFT_ERROR_MISSING, "%s: \"%s\" does not receive %s; list it in the system's `receives`",
                     call, system->name, handle->name);
}

static weft_result find_taken(const weft_world *w, const weft_type *handle, const uint32_t *count,
                              const wf_events **events) {
    const char *call = "weft_inbox";
    const wf_receiver *receiver;
    uint32_t index;
    WF_TRY(find_inbox(w, call, handle, &receiver, &index));
    if (!count) return wf_null(&w->env, call, "the place for the count");
    *events = &receiver->taken[index]->events;
    if (receiver->is_reading) return WEFT_OK;
    return wf_refuse(&w->env, WEFT_ERROR_STATE, "%s: \"%s\" has yet to run; in a condition, call weft_inbox_count",
                     call, receiver->taken[index]->system);
}

const void *weft_inbox_raw(const weft_world *w, const weft_type *type, uint32_t *count) {
    const wf_events *events;
    if (count) *count = 0;
    if (find_taken(w, type, count, &events)) return NULL;
    *count = events->count;
    return events->count ? events->data : wf_empty_buffer.items;
}

uint32_t weft_inbox_count_raw(const weft_world *w, const weft_type *type) {
    const wf_receiver *receiver;
    uint32_t index;
    if (find_inbox(w, "weft_inbox_count", type, &receiver, &index)) return 0;
    const wf_inbox *inbox = receiver->is_reading ? receiver->taken[index] : receiver->waiting[index];
    return inbox ? inbox->events.count : 0;
}
