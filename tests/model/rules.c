/* What a call does at the moment it is made: its checks, its events, and whether it is staged. */
#include "game.h"

/* A callback runs in the middle of a change that the reference has already finished. Whether an entity that the
 * change ends has gone yet is for Weft to say. */
bool is_going(weft_entity id, bool was_open) {
    if (!was_open || slot_of(id) >= now.slot_count) return false;
    const entity *e = &now.slots[slot_of(id)];
    return e->id == id && e->life == FREE && e->freed_in == ref.round;
}

static bool takes_calls(weft_entity id, bool was_open) { return find(id) || is_going(id, was_open); }

static outcomes refusals_of_values(const call *c) {
    outcomes refusals = 0;
    for (int i = 0; i < c->value_count; i++) {
        const value *v = &c->values[i];
        if (v->type == CHECKED && v->given && init_refuses(v->number)) refusals |= OUTCOME(WEFT_ERROR_ARGUMENT);
        if (v->target && !takes_calls(v->target, v->target_was_open) && !may_stand_in(c, v))
            refusals |= OUTCOME(WEFT_ERROR_DEAD_ENTITY);
    }
    return refusals;
}

/* A slot that was given up during this round may or may not be free yet. */
static outcomes refusals_of_room(const call *c, uint32_t wanted) {
    uint32_t perhaps_held = c->result == WEFT_ERROR_LIMIT ? ref.freed_this_round : 0;
    return now.used + perhaps_held + wanted > ref.max_entities ? OUTCOME(WEFT_ERROR_LIMIT) : 0;
}

static outcomes refusals_of_batch_spawn(const call *c) {
    outcomes refusals = c->kind == CALL_BATCH_SPAWN ? refusals_of_room(c, c->count) : 0;
    for (uint32_t i = 0; c->kind == CALL_BATCH_SPAWN_AT && i < c->count; i++)
        refusals |= refusals_of_chosen_id(c, trace.ids.items[c->first_id + i]);
    for (int i = 0; i < c->value_count; i++)
        if (is_relationship(c->values[i].type) && !roles[c->values[i].type].sparse)
            refusals |= OUTCOME(WEFT_ERROR_ARGUMENT);
    return refusals;
}

static outcomes refusals_at_once(const call *c) {
    int type = c->values[0].type;
    outcomes dead = takes_calls(c->subject, c->subject_was_open) ? 0 : OUTCOME(WEFT_ERROR_DEAD_ENTITY);
    outcomes not_component = is_relationship(type) ? OUTCOME(WEFT_ERROR_ARGUMENT) : 0;
    switch (c->kind) {
    case CALL_SPAWN:
    case CALL_SPAWN_PREFAB:
    case CALL_SPAWN_BUNDLE: return refusals_of_values(c) | refusals_of_room(c, 1);
    case CALL_SPAWN_AT:
        return refusals_of_values(c) | refusals_of_chosen_id(c, c->subject) | refusals_of_placeholders(c);
    case CALL_CLONE: return dead | refusals_of_room(c, 1);
    case CALL_BATCH_SPAWN:
    case CALL_BATCH_SPAWN_AT: return refusals_of_batch_spawn(c);
    case CALL_SET: return dead | refusals_of_values(c);
    case CALL_ADD: return dead | not_component;
    case CALL_SET_ENABLED: return dead;
    case CALL_BATCH_ADD: return not_component;
    case CALL_BATCH_SET:
        return refusals_of_values(c) | (type == KEY ? OUTCOME(WEFT_ERROR_ARGUMENT) : 0) |
               (is_unique(type) ? CANNOT_DUPLICATE : 0);
    default: return 0;
    }
}

static audience *audience_at(weft_entity address) {
    entity *e = find(address);
    if (e) return &e->audience;
    return address == WEFT_WORLD ? &ref.audience : NULL;
}

static listener *find_listener(audience *a, int index, bool of_despawn) {
    for (int i = 0; a && i < a->count; i++)
        if (a->listeners[i].index == index && a->listeners[i].of_despawn == of_despawn) return &a->listeners[i];
    return NULL;
}

static void remove_listener(audience *a, listener *l) {
    if (l) memmove(l, l + 1, (size_t)(a->listeners + --a->count - l) * sizeof *l);
}

static void dispatch(weft_entity address, bool of_despawn, uint64_t digest, void (*deliver)(notice)) {
    audience at_start = *audience_at(address);
    for (int i = 0; i < at_start.count; i++) {
        listener *l = find_listener(audience_at(address), at_start.listeners[i].index, of_despawn);
        if (!l || l->added != at_start.listeners[i].added) continue;
        notice n = {of_despawn ? NOTICE_HEARD_DESPAWN : NOTICE_HEARD_PING, l->index, address, digest};
        if (l->once) remove_listener(audience_at(address), l);
        deliver(n);
    }
}

void announce_despawn(entity *e, bool in_order) {
    void (*deliver)(notice) = in_order ? hear : expect;
    uint64_t digest = e->life == ALIVE && !ref.callbacks ? digest_of(e) : 0;
    e->despawning = true;
    dispatch(e->id, true, digest, deliver);
    if (!is_unfilled(e)) tell_world((notice){NOTICE_DESPAWNED, 0, e->id, digest}, deliver);
    e->audience.count = 0;
}

void drop_calls_if_unborn(const entity *e) {
    if (e->life != RESERVED || e->placing) return;
    for (size_t i = 0; i < ref.log.count; i++) {
        call *earlier = &ref.log.items[i];
        if (earlier->subject == e->id && earlier->kind != CALL_SPAWN_AT) earlier->dropped = true;
    }
}

static void stage_despawn(const call *c, entity *e) {
    if (c->on) {
        stage_tree_despawn(c);
    } else if (e) {
        drop_calls_if_unborn(e);
        APPEND(ref.log, *c);
        announce_despawn(e, true);
    } else {
        hear_what_is_due();
    }
}

static void begin_spawn(const call *c) {
    for (uint32_t i = 0; i < spawn_count(c); i++) {
        if (chooses_ids(c->kind))
            take_chosen_id(spawn_id(c, i));
        else
            reserve(spawn_id(c, i));
    }
    if (c->made) tell_world((notice){NOTICE_SPAWNED, 0, c->made, 0}, hear);
}

static outcomes run_turn(const call *c) {
    entity *made = find(c->made);
    if (c->dropped) {
        if (made) call_off(made);
        return 0;
    }
    outcomes refusals = made && made->despawning ? 0 : refusals_at_turn(c);
    if (!refusals) take_turn(c);
    if (refusals && made) call_off(made);
    return refusals;
}

outcomes drain(void) {
    if (is_staging()) return SUCCESS;
    outcomes allowed = SUCCESS;
    ref.holds++;
    for (size_t i = 0; i < ref.log.count; i++) {
        call c = ref.log.items[i];
        ref.turns_begun = i + 1;
        outcomes refusals = run_turn(&c);
        if (!refusals || !(allowed & SUCCESS)) continue;
        allowed |= refusals;
        if (!c.may_pass_quietly) allowed &= ~SUCCESS;
    }
    ref.log.count = ref.turns_begun = 0;
    ref.holds--;
    return allowed;
}

static outcomes apply_at_once(call *c) {
    ref.holds++;
    if (is_spawn_kind(c->kind) && c->kind != CALL_SPAWN_PREFAB) {
        reserve_placeholders(c);
        begin_spawn(c);
    }
    take_turn(c);
    ref.holds--;
    drain();
    return SUCCESS;
}

/* A flip shows at once, and is logged as well where other work is staged. */
static outcomes stage_flip(call *c, entity *e) {
    int type = c->values[0].type;
    bool shows = e && e->has & ONLY(type) && (c->subject_had_type || !ref.callbacks);
    if (shows) flip(e, type, c->on);
    if (shows && !ref.log.count) return SUCCESS;
    if (!shows && c->result == WEFT_ERROR_MISSING && (!ref.log.count || ref.callbacks))
        return OUTCOME(WEFT_ERROR_MISSING);
    c->may_pass_quietly = true;
    APPEND(ref.log, *c);
    return SUCCESS;
}

/* Their IDs take calls at once, so they are placed whatever becomes of the spawn-at. */
static void stage_placeholders(call *c) {
    reserve_placeholders(c);
    for (int i = 0; i < c->placeholder_count; i++)
        APPEND(ref.log, (call){.kind = CALL_PLACEHOLDER, .placeholders = {c->placeholders[i]}, .placeholder_count = 1});
    c->placeholder_count = 0;
}

static outcomes stage(call *c) {
    entity *e = is_spawn_kind(c->kind) ? NULL : find(c->subject);
    if (e && e->despawning) return SUCCESS;
    if (!is_spawn_kind(c->kind) && c->subject && !takes_calls(c->subject, c->subject_was_open)) return SUCCESS;
    if (c->kind == CALL_SET_ENABLED) return stage_flip(c, e);
    if (c->kind == CALL_DESPAWN) {
        stage_despawn(c, e);
        return SUCCESS;
    }
    c->fills = c->kind == CALL_SPAWN_AT && takes_calls(c->subject, c->subject_was_open);
    c->may_pass_quietly = is_going(c->subject, c->subject_was_open);
    stage_placeholders(c);
    APPEND(ref.log, *c);
    if (is_spawn_kind(c->kind)) begin_spawn(c);
    return SUCCESS;
}

static bool is_dropped_quietly(const call *c) {
    if (c->kind == CALL_SPAWN_AT || c->result || c->made) return false;
    const entity *e = find(c->subject);
    return e ? e->despawning : c->subject_was_despawning && is_going(c->subject, true);
}

outcomes submit(call c) {
    if (is_dropped_quietly(&c)) return SUCCESS;
    if (c.kind == CALL_SPAWN_PREFAB) c.prefab = ref.prefabs[c.index];
    outcomes refusals = refusals_at_once(&c);
    if (!is_staging()) refusals |= refusals_at_turn(&c);
    if (refusals) return refusals;
    if (c.result && is_spawn_kind(c.kind)) return SUCCESS; /* There is no ID to go on with. */
    if (now.state_depth) c.state_tag = ONLY(FIRST_STATE + now.states[now.state_depth - 1]);
    return is_staging() ? stage(&c) : apply_at_once(&c);
}

static outcomes follow_write(const call *c) {
    const value *v = &c->values[0];
    entity *e = find_alive(c->subject);
    bool is_held = e && (is_relationship(v->type) ? find_edge(e, v->type, v->target) != NULL : e->has & ONLY(v->type));
    if (!is_held) return OUTCOME(WEFT_ERROR_MISSING);
    if (is_relationship(v->type))
        put_value(e, v, 0);
    else
        write_number(e, v->type, c->kind == CALL_WRITE ? v->number : stored_number(v));
    return SUCCESS;
}

static outcomes follow_observer_call(const call *c) {
    audience *a = audience_at(c->subject);
    if (!a) { /* The address is on its way out. */
        hear_the_rest();
        return OUTCOME(c->result);
    }
    listener *l = find_listener(a, c->index, c->of_despawn);
    switch (c->kind) {
    case CALL_OBSERVE:
        if (l) return OUTCOME(WEFT_ERROR_CONFLICT);
        a->listeners[a->count++] = (listener){c->index, c->of_despawn, c->on, ++ref.time};
        break;
    case CALL_STOP_OBSERVING: remove_listener(a, l); break;
    case CALL_CLEAR_OBSERVERS: a->count = 0; break;
    default:
        if (c->subject == WEFT_WORLD) post(PING_EVENT, c->salt);
        dispatch(c->subject, false, c->salt + 1, hear);
        break;
    }
    return SUCCESS;
}

static outcomes close_scope(int *open) {
    if (!*open) return SUCCESS;
    --*open;
    return drain();
}

void begin_loop(uint32_t serial) {
    hold_answers(serial);
    ref.loops++;
}

outcomes end_loop(uint32_t serial) {
    release_answers(serial);
    return close_scope(&ref.loops);
}

static outcomes replace_query(const call *c) {
    size_t mark = due_mark();
    ref.queries[c->index] = c->filter;
    EACH_ALIVE(e) {
        if (c->filter.watched && matches_structure(&c->filter, e))
            expect((notice){NOTICE_ADDED, c->index, e->id, digest_of(e)});
    }
    settle(mark);
    drain();
    return SUCCESS;
}

/* These have all shown before the merge begins. */
static void follow_edits_of_jobs(void) {
    for (size_t i = 0; i < game.job_calls.count; i++) {
        const call *c = &game.job_calls.items[i];
        if (!is_edit_kind(c->kind)) continue;
        outcomes allowed = c->is_trespass ? OUTCOME(WEFT_ERROR_STATE) : follow_edit(c);
        REQUIRE(allowed & OUTCOME(c->result), "a job's %s " ID " gave %s", call_name(c->kind), ID_PARTS(c->subject),
                weft_result_name(c->result));
    }
}

/* Only the spawn events tell what the provisional IDs became. Gives the refusals. */
static outcomes merge_call(call c, weft_entity *spawned) {
    if (is_edit_kind(c.kind)) return is_reported(&c) ? OUTCOME(c.result) : 0;
    resolve_provisional(&c, *spawned);
    if (is_provisional_kind(c.kind)) {
        REQUIRE(peek_notice(), "a job's spawn fired no event");
        c.made = *spawned = peek_notice()->entity;
    }
    if (c.kind == CALL_SPAWN_AT) c.made = c.subject;
    outcomes allowed = follow(&c);
    REQUIRE(allowed == SUCCESS || chooses_ids(c.kind), "a job's %s should have been refused", call_name(c.kind));
    return allowed == SUCCESS ? 0 : allowed;
}

/* Jobs' calls count as made in row order, in one scope. */
outcomes merge_job_calls(const call_range *ranges, size_t count) {
    weft_entity spawned = WEFT_NONE;
    outcomes first_refusals = 0;
    ref.holds++;
    for (const call_range *range = ranges; range < ranges + count; range++) {
        for (size_t i = range->first; i < range->end; i++) {
            outcomes refusals = merge_call(game.job_calls.items[i], &spawned);
            if (!first_refusals) first_refusals = refusals;
        }
    }
    ref.holds--;
    outcomes drained = drain();
    return first_refusals ? first_refusals : drained;
}

outcomes follow(const call *c) {
    if (is_staged_kind(c->kind)) return submit(*c);
    if (is_edit_kind(c->kind)) return follow_edit(c);
    switch (c->kind) {
    case CALL_WRITE:
    case CALL_SET_ROW: return follow_write(c);
    case CALL_MISUSE: return OUTCOME(WEFT_ERROR_ARGUMENT);
    case CALL_SET_RESOURCE: now.treasure = stored_number(&c->values[0]); return SUCCESS;
    case CALL_REMOVE_RESOURCE: now.treasure = 0; return SUCCESS;
    case CALL_OBSERVE:
    case CALL_STOP_OBSERVING:
    case CALL_CLEAR_OBSERVERS:
    case CALL_EMIT: return follow_observer_call(c);
    case CALL_POST:
        if (c->subject == WEFT_WORLD) post(c->values[0].type, c->values[0].number);
        return SUCCESS;
    case CALL_SORT:
    case CALL_POLL: return SUCCESS;
    case CALL_TRACK: return is_unique(c->values[0].type) ? CANNOT_DUPLICATE : SUCCESS;
    case CALL_ADD_SYSTEM:
    case CALL_REMOVE_SYSTEM: return follow_system_call(c);
    case CALL_PUSH_STATE: return push_state(c->index);
    case CALL_POP_STATE: return pop_state();
    case CALL_DEFER: ref.defers++; return SUCCESS;
    case CALL_COMMIT: return close_scope(&ref.defers);
    case CALL_OPEN_LOOP: begin_loop(c->first); return SUCCESS;
    case CALL_ADVANCE_LOOP: return c->span ? SUCCESS : end_loop(c->first);
    case CALL_CLOSE_LOOP: return end_loop(c->first);
    case CALL_PARALLEL_LOOP: follow_edits_of_jobs(); return merge_job_calls(&(call_range){0, game.job_calls.count}, 1);
    case CALL_PREFAB_FROM_ENTITY:
    case CALL_PREFAB_FROM_SAVE: return follow_making(c);
    case CALL_REPLACE_QUERY: return replace_query(c);
    case CALL_FRAME_END: ref.frame_ended = ref.time; return SUCCESS;
    case CALL_STEP:
    case CALL_UPDATE: return follow_stretch(c);
    default: return follow_upkeep(c);
    }
}
