/* Observing and emitting events. */
#include "notify/event.h"

#include "notify/post.h"

static uint32_t event_size(const weft_type *type) { return wf_handle_is_sized(type) ? type->size : WF_UNSIZED; }

static bool sizes_agree(uint32_t a, uint32_t b) { return a == b || a == WF_UNSIZED || b == WF_UNSIZED; }

static WEFT_COLD_ weft_result refuse_size(const weft_world *w, const char *call, const weft_type *type, uint32_t size) {
    return wf_refuse(&w->env, WEFT_ERROR_CONFLICT,
                     "%s: %s is %" PRIu32 " bytes here but %" PRIu32 " to its observers; use one definition of it",
                     call, type->name, type->size, size);
}

/* Observers that each emit twice would take for ever to reach the limit on every branch, so once it is hit, nothing
 * more is dispatched until they have all returned. */
static WEFT_COLD_ weft_result refuse_nesting(weft_world *w, weft_entity address, const weft_type *type) {
    if (w->observers->runaway) return WEFT_ERROR_LIMIT;
    w->observers->runaway = true;
    return wf_fail(&w->env, WEFT_ERROR_LIMIT, address,
                   "weft_emit: %s is nested deeper than %d events; stop its observers from emitting it again",
                   type->name, WEFT_MAX_NESTING);
}

WEFT_FAST_ uint32_t first_observer(const weft_world *w, weft_entity address, uint64_t event) {
    return !address || wf_in_use(w, address) ? wf_observers_first(w->observers, address, event) : 0;
}

WEFT_FAST_ weft_result end_dispatch(wf_observers *observers, weft_result result) {
    if (!--observers->nesting && !WEFT_LIKELY_(!(observers->stopped | observers->runaway))) {
        observers->runaway = false;
        wf_observers_recycle(observers);
    }
    return result;
}

WEFT_FAST_ weft_result call_observers(weft_world *w, uint32_t node, weft_entity address, const weft_type *type,
                                      const void *event) {
    wf_observers *observers = w->observers;
    uint64_t key = wf_handle_key(type), newest = observers->serial;
    observers->nesting++;
    for (; node; node = observers->nodes.items[node].next) {
        const wf_observer *observer = &observers->nodes.items[node];
        weft_observer_fn *run = observer->run;
        if (observer->event != key || !run || observer->serial > newest) continue;
        if (!sizes_agree(observer->size, event ? event_size(type) : 0))
            return end_dispatch(observers, refuse_size(w, "weft_emit", type, observer->size));
        if (observer->once) wf_observers_stop(observers, node);
        wf_callback begun = wf_callback_begin(w);
        run(w, address, event, observer->ctx);
        wf_callback_end(w, begun, "an observer of", type->name);
    }
    return end_dispatch(observers, WEFT_OK);
}

static bool is_too_deep(const wf_observers *observers) {
    return observers->nesting - observers->floor >= WEFT_MAX_NESTING || observers->runaway;
}

/* The same as first_observer, but 0 if there is only what stands for inboxes. */
static uint32_t first_callback(const weft_world *w, weft_entity address, const weft_type *type) {
    uint32_t node = first_observer(w, address, wf_handle_key(type));
    const wf_observer *nodes = w->observers->nodes.items;
    return node && !nodes[node].run ? nodes[node].next : node;
}

static WF_NOINLINE weft_result notify_observers(weft_world *w, weft_entity address, const weft_type *type,
                                                const void *event) {
    uint32_t node = first_callback(w, address, type);
    if (!node) return WEFT_OK;
    return is_too_deep(w->observers) ? refuse_nesting(w, address, type) : call_observers(w, node, address, type, event);
}

/* What Weft's own event tells of has happened, so an inbox that cannot take it keeps it from nobody else. */
static WF_NOINLINE void post_built_in(weft_world *w, wf_inbox *inboxes, const void *event) {
    const wf_inbox *full = NULL;
    wf_note(w, wf_post(w, inboxes, event, &full));
    if (full) wf_note(w, wf_inbox_overflow(w, full));
}

weft_result wf_dispatch(weft_world *w, weft_entity address, const weft_type *type, const void *event) {
    wf_inbox *inboxes = wf_open_inboxes(w, address, type);
    if (inboxes) post_built_in(w, inboxes, event);
    return notify_observers(w, address, type, event);
}

void wf_dispatch_surely(weft_world *w, weft_entity address, const weft_type *type, const void *event) {
    if (WEFT_LIKELY_(!is_too_deep(w->observers))) {
        wf_note(w, wf_dispatch(w, address, type, event));
        return;
    }
    wf_inbox *inboxes = wf_open_inboxes(w, address, type);
    if (inboxes) post_built_in(w, inboxes, event);
    uint32_t node = first_callback(w, address, type);
    if (!node) return;
    wf_note(w, refuse_nesting(w, address, type));
    wf_muted muted = wf_mute(w);
    call_observers(w, node, address, type, event);
    wf_unmute(w, muted);
}

/* Inboxes come before observers, which may emit the type again. A full inbox outside the fixed group keeps the event
 * from nobody else, since peers that share a simulation need not share that system. */
static WF_NOINLINE weft_result emit_to_inboxes(weft_world *w, wf_inbox *inboxes, const weft_type *type,
                                               const void *event) {
    bool is_observed = first_callback(w, WEFT_WORLD, type) != 0;
    if (is_observed && is_too_deep(w->observers)) return refuse_nesting(w, WEFT_WORLD, type);
    const wf_inbox *full = NULL;
    WF_TRY(wf_post_check(w, inboxes, type, event));
    WF_TRY(wf_post(w, inboxes, event, &full));
    weft_result missed = full ? wf_inbox_overflow(w, full) : WEFT_OK;
    weft_result result = is_observed ? notify_observers(w, WEFT_WORLD, type, event) : WEFT_OK;
    return result ? result : missed;
}

/* A job's event waits for the merge. The command's type is the registered one, if there is one. */
typedef struct logged_event {
    wf_command command;
    weft_type handle;
    char name[];
} logged_event;

static weft_result emit_logged(weft_world *w, wf_command *command) {
    return weft_emit_raw(w, command->entity, &((logged_event *)command)->handle, command->value);
}

static const wf_op emit_op = {"weft_emit", WF_ANY_ENTITY, WF_EVENT, .merge = emit_logged};

/* An event that has a copy hook is a value like any other to the log, which drops it if it is never merged. */
static weft_result emit_logged_copy(weft_world *w, wf_command *command) {
    weft_result result = emit_logged(w, command);
    wf_values_drop(&w->env, command->type, command->value, 1);
    return result;
}

static const wf_op emit_copy_op = {"weft_emit", WF_ANY_ENTITY, WF_VALUE, .merge = emit_logged_copy};

static weft_result log_emit(weft_world *w, weft_entity address, const weft_type *type, const void *event) {
    const wf_type *registered = wf_types_find(&w->store->types, type);
    const weft_type *layout = registered && !wf_handle_is_sized(type) ? &registered->handle : type;
    if (event && !wf_handle_is_sized(layout))
        return wf_refuse(&w->env, WEFT_ERROR_ARGUMENT,
                         "%s: a job's event is copied, and %s has no size; give its handle one", emit_op.call,
                         type->name);
    if (registered && !wf_handle_fits(layout, registered)) registered = NULL;
    size_t name_size = strlen(type->name) + 1;
    logged_event *logged = wf_log_take(w, sizeof *logged + name_size, _Alignof(logged_event));
    void *copy = event ? wf_log_take_sized(w, layout->size) : NULL;
    if (!logged || (event && !copy)) return wf_no_memory(&w->env, emit_op.call);
    /* By the merge, what the event points at may be gone. */
    bool is_kept = event && registered && (registered->hooks.copy || wf_open_inboxes(w, address, type));
    if (is_kept)
        WF_TRY(wf_event_keep(w, registered, copy, event));
    else if (event)
        memcpy(copy, event, layout->size);
    const wf_op *op = is_kept && registered->hooks.copy ? &emit_copy_op : &emit_op;
    logged->command = (wf_command){.op = op, .entity = address, .count = 1, .type = registered, .value = copy};
    logged->handle = (weft_type){memcpy(logged->name, type->name, name_size), layout->size, layout->align, 0, NULL};
    wf_log_append(w, &logged->command);
    return WEFT_OK;
}

static WF_NOINLINE weft_result emit_with_care(weft_world *w, weft_entity address, const weft_type *type,
                                              const void *event) {
    const char *call = emit_op.call;
    WF_TRY(wf_require(w, call, WF_FORBID_FROZEN));
    if (!type || !type->name) return wf_null(&w->env, call, "the event's type or its name");
    if (type->size && !event) return wf_null(&w->env, call, "the event");
    if (w->own != w) return log_emit(w, address, type, event);
    wf_inbox *inboxes = wf_open_inboxes(w, address, type);
    return inboxes ? emit_to_inboxes(w, inboxes, type, event) : notify_observers(w, address, type, event);
}

/* The shortcut is for an address with one lasting observer, which leaves no list to walk, outside a drain. */
weft_result weft_emit_raw(weft_world *w, weft_entity address, const weft_type *type, const void *event) {
    if (WEFT_LIKELY_(w && type && (event || !type->size) && !(w->head.gate & WF_FORBID_READERS_OR_FAILED))) {
        wf_observers *observers = w->observers;
        uint64_t cached = WEFT_LOAD_(type->private_key);
        uint32_t node = first_observer(w, address, cached);
        if (!node && cached) return WEFT_OK;
        const wf_observer *observer = node ? &observers->nodes.items[node] : NULL;
        if (WEFT_LIKELY_(observer && observer->cached == cached && !(observer->next | observers->nesting | w->wave))) {
            wf_scope scope = w->loop_serial;
            observers->nesting = 1;
            observer->run(w, address, event, observer->ctx);
            if (w->loop_serial != scope) wf_loops_reap(w, scope, "an observer of", type->name);
            return end_dispatch(w->observers, WEFT_OK);
        }
    }
    return emit_with_care(w, address, type, event);
}

static uint32_t find_observer(const weft_world *w, const wf_observer *like, wf_observer_key key) {
    return first_observer(w, like->address, like->event) ? wf_observers_find(w->observers, like, key) : 0;
}

bool weft_has_observers_raw(const weft_world *w, weft_entity address, const weft_type *type) {
    if (!w || !type || !type->name) return false;
    return find_observer(w, &(wf_observer){.event = wf_handle_key(type), .address = address}, WF_BY_EVENT) != 0;
}

static weft_result read_observer_desc(const weft_world *w, const char *call, const weft_observer_desc *desc,
                                      wf_observer *observer) {
    WF_TRY(wf_require(w, call, WF_FORBID_READERS));
    if (!desc || !desc->event || !desc->event->name) return wf_null(&w->env, call, "the desc or its event");
    *observer = (wf_observer){.event = wf_handle_key(desc->event),
                              .run = desc->run,
                              .ctx = desc->ctx,
                              .size = event_size(desc->event),
                              .once = desc->once,
                              .name = desc->name ? wf_key_of_name(desc->name) : 0,
                              .address = desc->address};
    observer->cached = desc->once ? WF_NO_KEY : observer->event ^ wf_handle_fold(desc->event);
    return WEFT_OK;
}

static weft_result replace_observer(weft_world *w, const char *call, uint32_t node, const wf_observer *fresh) {
    wf_observers *observers = w->observers;
    const wf_observer old = observers->nodes.items[node];
    if ((old.holds_ctx && !wf_observers_reserve(w->env.heap, observers, 1, 0)) ||
        (old.in_rings && !wf_observers_reserve_rings(w->env.heap, observers, 1)))
        return wf_no_memory(&w->env, call);
    if (old.in_rings) wf_observer_leave_rings(observers, node);
    wf_observer *kept = &observers->nodes.items[node];
    kept->run = fresh->run, kept->ctx = fresh->ctx, kept->once = fresh->once, kept->cached = fresh->cached;
    kept->holds_ctx = wf_ctx_hold(&w->env, fresh->ctx);
    if (old.in_rings) wf_observer_join_rings(observers, node);
    if (old.holds_ctx) wf_observers_retire_ctx(observers, old.ctx);
    return WEFT_OK;
}

weft_result weft_observe(weft_world *w, const weft_observer_desc *desc) {
    const char *call = "weft_observe";
    wf_observer fresh;
    WF_TRY(read_observer_desc(w, call, desc, &fresh));
    weft_entity address = desc->address;
    if (!desc->run) return wf_null(&w->env, call, "the observer's `run`");
    if (wf_is_provisional(w, address) || weft_is_despawning(w, address)) return WEFT_OK;
    if (address && !wf_in_use(w, address)) return wf_dead_entity(w, call, address);
    uint32_t node = find_observer(w, &fresh, WF_BY_EVENT);
    if (node && !sizes_agree(w->observers->nodes.items[node].size, fresh.size))
        return refuse_size(w, call, desc->event, w->observers->nodes.items[node].size);
    node = node && fresh.name ? find_observer(w, &fresh, WF_BY_NAME) : 0;
    if (node && desc->replace) return replace_observer(w, call, node, &fresh);
    if (node)
        return wf_fail(&w->env, WEFT_ERROR_CONFLICT, address,
                       "%s: \"%s\" observes %s at this address already; stop it, or set replace", call, desc->name,
                       desc->event->name);
    if (!wf_observers_reserve(w->env.heap, w->observers, 1, address ? wf_slot(address) + 1 : 0) ||
        (wf_observers_are_many(w->observers, &fresh) && !wf_observers_reserve_rings(w->env.heap, w->observers, 1)))
        return wf_no_memory(&w->env, call);
    fresh.holds_ctx = wf_ctx_hold(&w->env, fresh.ctx);
    wf_observers_append(w->observers, fresh);
    return WEFT_OK;
}

weft_result weft_stop_observing(weft_world *w, const weft_observer_desc *desc) {
    const char *call = "weft_stop_observing";
    wf_observer wanted;
    WF_TRY(read_observer_desc(w, call, desc, &wanted));
    if (!desc->name && !desc->run) return wf_null(&w->env, call, "the observer's name, like its `run`,");
    wf_observer_key key = wanted.name ? WF_BY_NAME : WF_BY_CALLBACK;
    for (uint32_t node = find_observer(w, &wanted, key); node; node = find_observer(w, &wanted, key))
        wf_observers_stop(w->observers, node);
    return WEFT_OK;
}

weft_result weft_clear_observers(weft_world *w, weft_entity address) {
    WF_TRY(wf_require(w, "weft_clear_observers", WF_FORBID_READERS));
    if (!address || wf_in_use(w, address)) wf_observers_clear(w->observers, address);
    return WEFT_OK;
}
