/* Despawning: announcing an entity, cleaning up the edges that point at it, and removing it. */
#include "mutate/despawn.h"

#include "mutate/change.h"
#include "mutate/placeholder.h"
#include "store/links.h"

/* The observers of an entity that is no newborn may nest as deep as if they were the first. */
static void emit_despawn(weft_world *w, weft_entity e) {
    wf_observers *observers = w->observers;
    weft_on_despawn event = {e};
    uint32_t floor = observers->floor;
    if (!wf_is_newborn(w, e)) observers->floor = observers->nesting;
    if (observers->on_entities) wf_dispatch_surely(w, e, WEFT_TYPE(weft_on_despawn), &event);
    if (observers->despawns && !wf_is_unfilled(w, e))
        wf_dispatch_surely(w, WEFT_WORLD, WEFT_TYPE(weft_on_despawn), &event);
    if (observers->on_entities) wf_observers_clear(observers, e);
    observers->floor = floor;
}

static bool has_despawn_observers(const weft_world *w) { return w->observers->despawns || w->observers->on_entities; }

WEFT_FAST_ void announce(weft_world *w, weft_entity e) {
    uint32_t mark = *wf_mark_of(w, e);
    *wf_mark_of(w, e) = mark | WF_DESPAWNING | WF_ANNOUNCED;
    if (!(mark & WF_ANNOUNCED) && has_despawn_observers(w)) emit_despawn(w, e);
}

/* Observers that each despawn the next entity would nest without end, so past a depth the event waits for its turn. */
void wf_despawn_announce(weft_world *w, weft_entity e) {
    if (w->observers->nesting >= WEFT_MAX_NESTING && !wf_is_newborn(w, e))
        *wf_mark_of(w, e) |= WF_DESPAWNING;
    else
        announce(w, e);
}

WEFT_FAST_ void remove_row(weft_world *w, wf_store *store, weft_entity e, weft_archetype *archetype, uint32_t row) {
    if (wf_is_watched(archetype)) wf_tell_entity_removed(w, archetype, e);
    wf_row_remove(store, archetype, row);
}

void wf_vacate(weft_world *w, weft_entity e) {
    uint32_t row;
    weft_archetype *archetype = wf_index_find(w->store, e, &row);
    if (!archetype) return;
    remove_row(w, w->store, e, archetype, row);
    wf_rows_follow_count(archetype);
    wf_index_hold(w->store, e);
    wf_tell_emptied(w, archetype);
}

/* Nothing points at the entity any more. */
static void remove_entity(weft_world *w, wf_store *store, uint32_t slot) {
    weft_entity e = wf_index_id(store, slot);
    if (has_despawn_observers(w)) announce(w, e);
    uint32_t row;
    bool has_row = wf_record_place(store->head->records[slot]) != WF_RESERVED;
    weft_archetype *archetype = has_row ? wf_index_at(store, slot, &row) : NULL;
    if (archetype) remove_row(w, store, e, archetype, row);
    wf_drain_saw_despawns(w, &e, 1);
    wf_index_release(store, e);
    w->stage->marks.items[slot] = 0;
    if (archetype && wf_is_watched(archetype)) wf_tell_emptied(w, archetype);
}

/* Goes down to an entity with no sources, removes it, and returns by the slot in its mark: no stack is needed. */
weft_result wf_teardown(weft_world *w, const char *call, weft_entity e) {
    wf_store *store = w->store;
    uint32_t slot = wf_slot(e);
    if ((slot >= w->stage->marks.count || wf_ends_of(&store->links, slot).in) && !wf_marks_cover(w))
        return wf_world_fail(w, wf_no_memory(store->env, call));
    w->midway = true;
    w->stage->marks.items[slot] |= WF_DESPAWNING | WF_VISITING;
    while (slot) {
        uint32_t head = wf_ends_of(&store->links, slot).in;
        if (!head) {
            uint32_t above = w->stage->marks.items[slot] >> WF_MARK_BITS;
            remove_entity(w, store, slot);
            slot = above;
            continue;
        }
        uint32_t link = wf_link_at(&store->links, head)->next, source = wf_link_at(&store->links, link)->source;
        const wf_type *type = wf_store_type(store, wf_link_at(&store->links, link)->type);
        if (type->info.cascade_delete && !(w->stage->marks.items[source] & WF_VISITING)) {
            w->stage->marks.items[source] |= WF_DESPAWNING | WF_VISITING | slot << WF_MARK_BITS;
            slot = source;
        } else {
            weft_result result = wf_change_cut(w, call, wf_index_id(store, source), type, wf_index_id(store, slot));
            if (result) return wf_world_fail(w, result);
        }
    }
    return WEFT_OK;
}

void wf_abandon(weft_world *w, weft_entity e) {
    if (wf_index_place_of(&w->head, e) != WF_RESERVED) return;
    if (wf_is_linked(&w->store->links, wf_slot(e))) {
        if (!wf_is_failed(w)) wf_teardown(w, "weft_spawn", e);
        return;
    }
    if (wf_is_despawning(w, e)) *wf_mark_of(w, e) = 0;
    wf_observers_clear(w->observers, e);
    wf_index_release(w->store, e);
}

void wf_spawn_cancel(weft_world *w, weft_entity e) {
    bool may_tell = !wf_is_failed(w) && wf_in_use(w, e) && wf_marks_cover(w);
    if (!wf_is_alive(w, e)) {
        if (may_tell) announce(w, e);
        wf_abandon(w, e);
    } else if (wf_placeholder_spare(w, e) && may_tell && !wf_is_despawning(w, e)) {
        wf_dispatch_surely(w, WEFT_WORLD, WEFT_TYPE(weft_on_despawn), &(weft_on_despawn){e});
    }
}

weft_result wf_despawn_now(weft_world *w, wf_command *command) {
    const char *call = wf_op_despawn.call;
    return wf_marks_cover(w) ? wf_teardown(w, call, command->entity) : wf_no_memory(&w->env, call);
}

WEFT_FAST_ weft_result despawn_row(wf_store *store, weft_archetype *archetype, uint32_t row, weft_entity e) {
    wf_row_close(store, archetype, row);
    wf_index_release(store, e);
    return WEFT_OK;
}

/* Sparse components need a command only for a drop hook. Every archetype of a world with any has their trait. */
WEFT_FAST_ bool leaves_sets_plainly(wf_store *store, weft_entity e) {
    if (!wf_sets_holding(store, e)) return true;
    if (store->sets.traits & WF_DROPS) return false;
    wf_sets_remove(store, e);
    return true;
}

static weft_result despawn_at_turn(weft_world *w, wf_command *command) {
    weft_entity e = command->entity;
    weft_archetype *archetype;
    uint32_t row;
    wf_fetch_for_next(w, command);
    if (!wf_index_try(w, e, &archetype, &row) || !wf_is_despawning(w, e)) return WEFT_OK;
    if (!WEFT_LIKELY_(
            archetype->count && *wf_mark_of(w, e) & WF_ANNOUNCED && !wf_is_linked(&w->store->links, wf_slot(e)) &&
            !(archetype->traits & (WF_FORBID_PLAIN_DESPAWN & ~WF_SPARSE)) && leaves_sets_plainly(w->store, e)))
        return wf_in_use(w, e) ? wf_teardown(w, command->op->call, e) : WEFT_OK;
    *wf_mark_of(w, e) = 0;
    wf_drain_saw_despawns(w, &command->entity, 1);
    return despawn_row(w->store, archetype, row, e);
}

static weft_result stage_despawn(weft_world *w, wf_command *command) {
    if (!wf_marks_cover(w)) return wf_no_memory(&w->env, command->op->call);
    wf_log_append(w, command);
    wf_despawn_announce(w, command->entity);
    return WEFT_OK;
}

static void unstage_despawn(weft_world *w, const wf_command *command) {
    if (weft_is_despawning(w, command->entity)) *wf_mark_of(w, command->entity) = 0;
    wf_abandon(w, command->entity);
}

const wf_op wf_op_despawn = {"weft_despawn",
                             WF_ANY_ENTITY,
                             .apply_now = wf_despawn_now,
                             .apply_at_turn = despawn_at_turn,
                             .stage = stage_despawn,
                             .unstage = unstage_despawn,
                             .despawns = true};

static bool is_heard(const weft_world *w, const weft_archetype *archetype) {
    return wf_is_watched(archetype) || has_despawn_observers(w);
}

/* The rows are all of their archetype, and none of their entities has an edge. */
static void despawn_range(weft_world *w, const wf_row_selection *rows) {
    weft_archetype *archetype = rows->from;
    const weft_entity *entities = wf_entities(archetype);
    if (is_heard(w, archetype)) {
        for (uint32_t i = 0; i < rows->count; i++) *wf_mark_of(w, entities[i]) |= WF_DESPAWNING;
        for (uint32_t i = 0; i < rows->count; i++) announce(w, entities[i]);
        wf_tell_removed(w, rows);
        for (uint32_t i = 0; i < rows->count; i++) *wf_mark_of(w, entities[i]) = 0;
    } else if (w->head.gate & WEFT_GATE_LOGGED_) {
        for (uint32_t i = 0; i < rows->count; i++)
            if (wf_is_despawning(w, entities[i])) *wf_mark_of(w, entities[i]) = 0;
    }
    wf_drain_saw_despawns(w, entities, rows->count);
    wf_rows_remove_all(w->store, archetype);
    wf_tell_emptied(w, archetype);
}

static bool is_range(const weft_world *w, const wf_row_selection *rows) {
    if (!rows->whole || rows->from->count != rows->count) return false;
    if (!rows->entities) return true;
    for (uint32_t i = 0; i < rows->count; i++) {
        weft_entity e = rows->entities[i];
        if (wf_entities(rows->from)[i] != e || wf_is_linked(&w->store->links, wf_slot(e))) return false;
    }
    return true;
}

weft_result wf_despawn_selection(weft_world *w, const char *call, const wf_selection *selection) {
    bool needs_marks = selection->entities.capacity != 0;
    for (uint32_t i = 0; i < selection->parts.count; i++) needs_marks |= is_heard(w, selection->parts.items[i].from);
    if (needs_marks && !wf_marks_cover(w)) return wf_no_memory(&w->env, call);
    w->midway = true;
    for (uint32_t i = 0; i < selection->parts.count; i++) {
        const wf_row_selection *rows = &selection->parts.items[i];
        if (is_range(w, rows)) {
            despawn_range(w, rows);
            continue;
        }
        for (uint32_t j = 0; j < rows->count; j++)
            if (wf_is_alive(w, rows->entities[j])) WF_TRY(wf_teardown(w, call, rows->entities[j]));
    }
    return WEFT_OK;
}

WF_NOINLINE weft_result wf_despawn_submit(weft_world *w, weft_entity e, const wf_op *op) {
    WF_TRY(wf_require(w, op->call, WF_FORBID_FROZEN));
    wf_command *command = wf_command_new(w, op, e, NULL);
    return command ? wf_submit(w, command) : WEFT_ERROR_MEMORY;
}

/* What wf_despawn_submit comes to in a scope, while the log has room and nobody is listening. */
static WF_NOINLINE weft_result despawn_in_scope(weft_world *w, weft_entity e) {
    wf_command *command = wf_log_peek(w, 0);
    if (!WEFT_LIKELY_(command && wf_stages_plainly(w) && !has_despawn_observers(w) &&
                      w->observers->nesting < WEFT_MAX_NESTING && wf_in_use(w, e) &&
                      wf_slot(e) < w->stage->marks.count && !*wf_mark_of(w, e)))
        return wf_despawn_submit(w, e, &wf_op_despawn);
    *wf_mark_of(w, e) = WF_DESPAWNING | WF_ANNOUNCED;
    *command = (wf_command){.op = &wf_op_despawn, .entity = e};
    wf_log_keep(w, command, 0);
    return WEFT_OK;
}

static WF_NOINLINE weft_result despawn_beside_sets(weft_world *w, weft_entity e) {
    weft_archetype *archetype;
    uint32_t row;
    if (wf_is_only_a_row(w, e, WF_FORBID_PLAIN_DESPAWN & ~WF_SPARSE, &archetype, &row) &&
        leaves_sets_plainly(w->store, e))
        return despawn_row(w->store, archetype, row, e);
    return wf_despawn_submit(w, e, &wf_op_despawn);
}

static WF_NOINLINE weft_result despawn_at_once(weft_world *w, weft_entity e) {
    weft_archetype *archetype;
    uint32_t row;
    if (WEFT_LIKELY_(wf_is_only_a_row(w, e, WF_FORBID_PLAIN_DESPAWN, &archetype, &row)))
        return despawn_row(w->store, archetype, row, e);
    return w->store->sets.traits ? despawn_beside_sets(w, e) : wf_despawn_submit(w, e, &wf_op_despawn);
}

weft_result weft_despawn(weft_world *w, weft_entity e) {
    if (!w) return WEFT_ERROR_ARGUMENT;
    return w->head.gate ? despawn_in_scope(w, e) : despawn_at_once(w, e);
}
