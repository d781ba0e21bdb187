/* Relaying spawn and despawn events. Observers must find the entity as it is at its event, so an event can be listed
 * only by a call that stages its change. Where it comes in the middle of a change, Lua has to be called back. */
#include "lua/events.h"

#include "mutate/despawn.h"
#include "mutate/placeholder.h"
#include "mutate/prefab.h"
#include "mutate/spawn.h"
#include "store/rows.h"

static bool can_forward(const weft_lua_mailbox_ *mailbox) { return mailbox->forward && mailbox->signals->interpreted; }

static void relay_event(weft_lua_mailbox_ *mailbox, int32_t kind, weft_entity e) {
    weft_lua_event_ event = {(double)(int64_t)e, kind};
    if (can_forward(mailbox))
        mailbox->forward(mailbox->id, kind, event.entity);
    else if (wf_vec_push(mailbox->world->env.heap, &mailbox->events, event))
        wf_lua_signal(mailbox);
    else
        (void)wf_no_memory(&mailbox->world->env, "weft_emit");
}

static void relay_spawn(weft_world *w, weft_entity address, const void *event, void *mailbox) {
    (void)w, (void)address;
    relay_event(mailbox, WEFT_LUA_SPAWN_, ((const weft_on_spawn *)event)->entity);
}

/* Inboxes, and observers that are written in C, may be there without one. */
static bool world_has_relay(weft_lua_mailbox_ *mailbox, const weft_type *event, weft_observer_fn *relay) {
    const wf_observer like = {.event = wf_handle_key(event), .run = relay, .ctx = mailbox};
    const wf_observers *observers = mailbox->world->observers;
    return wf_observers_first(observers, WEFT_WORLD, like.event) && wf_observers_find(observers, &like, WF_BY_CALLBACK);
}

static void relay_despawn(weft_world *w, weft_entity address, const void *event, void *mailbox) {
    weft_entity e = ((const weft_on_despawn *)event)->entity;
    if (address && wf_is_unfilled(w, e))
        relay_event(mailbox, WEFT_LUA_PRIVATE_DESPAWN_, e);
    else if (!address)
        relay_event(mailbox, WEFT_LUA_DESPAWN_, e);
    else if (!world_has_relay(mailbox, WEFT_TYPE(weft_on_despawn), relay_despawn))
        /* The entity's observers may give the world its first, and its relay. */
        relay_event(mailbox, can_forward(mailbox) ? WEFT_LUA_PRIVATE_DESPAWN_ : WEFT_LUA_DESPAWN_, e);
}

weft_result weft_lua_relay_(weft_lua_mailbox_ *mailbox, weft_entity address, int32_t kind, bool on) {
    weft_observer_desc relay = {address, WEFT_TYPE(weft_on_despawn), relay_despawn, mailbox, .name = NULL};
    if (kind == WEFT_LUA_SPAWN_) relay.event = WEFT_TYPE(weft_on_spawn), relay.run = relay_spawn;
    if (!on) return weft_stop_observing(mailbox->world, &relay);
    bool is_there = address ? weft_has_observers_raw(mailbox->world, address, relay.event)
                            : world_has_relay(mailbox, relay.event, relay.run);
    return is_there ? WEFT_OK : weft_observe(mailbox->world, &relay);
}

bool weft_lua_in_use_(const weft_world *w, weft_entity e) { return wf_in_use(w, e); }

bool weft_lua_is_unfilled_(const weft_world *w, weft_entity e) { return wf_is_unfilled(w, e); }

void wf_lua_hand_over_scope(weft_lua_mailbox_ *mailbox) {
    mailbox->holds_scope = true;
    wf_lua_signal(mailbox);
}

/* A staged spawn would be heard of before it fails. */
static bool has_taken_key(const weft_world *w, const weft_value *values, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        const wf_type *type = wf_types_find(&w->store->types, values[i].type);
        if (!type || !(type->traits & WF_UNIQUE) || !values[i].data) continue;
        const char *text = ((const weft_key *)values[i].data)->text;
        if (text && weft_key_find(w, text)) return true;
    }
    return false;
}

bool wf_lua_hold_for_spawn(weft_lua_mailbox_ *mailbox, const weft_value *values, int32_t count) {
    weft_world *w = mailbox->world;
    bool holds = w->observers->spawns && !w->head.gate && !can_forward(mailbox) && !has_taken_key(w, values, count);
    if (holds) wf_scope_open(w);
    return holds;
}

weft_entity weft_lua_spawn_(weft_lua_mailbox_ *mailbox, weft_entity at, const weft_value *values, int32_t count,
                            bool markers) {
    weft_world *w = mailbox->world;
    bool holds = wf_lua_hold_for_spawn(mailbox, values, count);
    weft_entity e = at;
    if (at)
        weft_spawn_at_raw(w, at, values, (size_t)count);
    else if (markers)
        e = wf_spawn(w, values, (size_t)count, &wf_op_spawn_marked);
    else
        e = weft_spawn_raw(w, values, (size_t)count);
    if (holds) wf_lua_hand_over_scope(mailbox);
    return e;
}

static bool has_sources(const weft_world *w, weft_entity e) { return wf_ends_of(&w->store->links, wf_slot(e)).in != 0; }

static bool may_be_heard(const weft_world *w, weft_entity e) {
    const wf_observers *observers = w->observers;
    return observers->despawns ||
           (observers->on_entities && (wf_observers_first(observers, e, 0) || has_sources(w, e)));
}

/* Dropping a box runs none of the program's code, so it needs no scope. */
WEFT_FAST_ bool despawn_unheard(weft_world *w, weft_entity e) {
    weft_archetype *archetype;
    uint32_t row;
    if (!wf_is_only_a_row(w, e, WF_FORBID_PLAIN_DESPAWN & ~WF_DROPS, &archetype, &row)) return false;
    wf_row_remove(w->store, archetype, row);
    wf_index_release(w->store, e);
    return true;
}

bool weft_lua_despawn_(weft_lua_mailbox_ *mailbox, weft_entity e) {
    weft_world *w = mailbox->world;
    if (despawn_unheard(w, e)) return true;
    bool holds = !w->head.gate && !can_forward(mailbox) && wf_in_use(w, e) && may_be_heard(w, e);
    if (holds && has_sources(w, e)) return false;
    if (holds) wf_scope_open(w);
    weft_despawn(w, e);
    if (holds) wf_lua_hand_over_scope(mailbox);
    return true;
}

void weft_lua_despawn_tree_(weft_lua_mailbox_ *mailbox, weft_entity e) {
    weft_world *w = mailbox->world;
    if (despawn_unheard(w, e)) return;
    if (w->head.gate) {
        weft_despawn_tree(w, e);
    } else if (wf_in_use(w, e) && may_be_heard(w, e)) {
        wf_scope_open(w);
        if (has_sources(w, e))
            weft_despawn_tree(w, e);
        else
            weft_despawn(w, e);
        wf_lua_hand_over_scope(mailbox);
    } else {
        weft_despawn(w, e);
    }
}

/* ---- What a drain will emit ---- */

static bool dooms_a_source(const weft_world *w, weft_entity target) {
    const wf_links *links = &w->store->links;
    for (uint32_t head = wf_ends_of(links, wf_slot(target)).in; head; head = wf_link_at(links, head)->right) {
        if (!wf_store_type(w->store, wf_link_at(links, head)->type)->info.cascade_delete) continue;
        for (uint32_t link = wf_link_at(links, head)->next; link != head; link = wf_link_at(links, link)->next)
            if (!wf_is_despawning(w, wf_link_source(w->store, link))) return true;
    }
    return false;
}

static bool is_doomed_edge(const weft_world *w, const wf_type *type, const void *value) {
    return type->info.cascade_delete && weft_is_despawning(w, wf_target_of(value));
}

/* Only the root has had its event. Its own edges may lead outside, and so doom it as a given one does. */
static bool prefab_may_emit(const weft_world *w, const wf_prefab_version *version) {
    const wf_group *parts = &version->parts.group;
    if (parts->count > 1) return true;
    for (uint32_t i = 0; i < parts->rows->count; i++)
        if (is_doomed_edge(w, wf_spawn_row_type(parts->rows, i), parts->rows->values[i].data)) return true;
    return false;
}

static bool may_emit_at_turn(const weft_world *w, const wf_command *command) {
    const wf_op *op = command->op;
    if (op->payload == WF_ORIGINAL || (op == &wf_op_spawn_prefab && prefab_may_emit(w, command->source))) return true;
    if (op->subject == WF_QUERY)
        return !command->type || (op->payload == WF_VALUE && is_doomed_edge(w, command->type, command->value));
    weft_entity e = command->entity;
    if (op->despawns) return weft_is_despawning(w, e) && (!(*wf_mark_of(w, e) & WF_ANNOUNCED) || dooms_a_source(w, e));
    if (op->payload == WF_VALUE) return is_doomed_edge(w, command->type, command->value) && !weft_is_despawning(w, e);
    if (op->payload != WF_VALUES) return false;
    for (uint32_t i = 0; i < command->count; i++)
        if (is_doomed_edge(w, wf_type_of(command->values[i].type), command->values[i].data))
            return !weft_is_despawning(w, e);
    return false;
}

static bool log_may_emit(const weft_world *w) {
    for (const wf_command *command = w->log.first; command; command = command->next)
        if (may_emit_at_turn(w, command)) return true;
    return false;
}

bool weft_lua_commit_may_emit_(const weft_world *w) { return w->depth == 1 && log_may_emit(w); }

bool weft_lua_run_may_emit_(const weft_world *w) {
    const wf_type *ttl = wf_types_find(&w->store->types, WEFT_TYPE(weft_ttl));
    return wf_bucket(w->store, wf_column_id_hash(ttl, WEFT_NONE))->count || log_may_emit(w);
}
