/* Making a call on Weft. */
#include "game.h"

#include <weft/json.h>

enum { BUNDLE_PARTS = 2 };
static const char *const bundle_names[BUNDLE_COUNT] = {"lantern", "heir", "drifter", "hauler", "pilgrim"};
const int bundle_requires[BUNDLE_COUNT][BUNDLE_REQUIRES] = {
    {PLAIN, NAME}, {CHILD_OF, LAMP}, {SPARSE_PLAIN, LOCAL_NEEDY}, {PATH, AIM}, {CARGO, PLAIN}};
static const value bundle_parts[BUNDLE_COUNT][BUNDLE_PARTS] = {
    {{.type = SHARED, .given = true, .number = 21}, {.type = NEEDY}},
    {{.type = WIDE, .given = true, .number = 22}, {.type = SHARED, .given = true, .number = 23}},
    {{.type = SPARSE_SHARED, .given = true, .number = 26}, {.type = SPARSE_TEXT, .given = true, .number = 27}},
    {{.type = CARGO, .given = true, .number = 30, .length = 1}, {.type = TRAIL}},
    {{.type = PATH, .given = true, .number = 31, .length = 1}, {.type = WALKER, .given = true, .number = 32}},
};

static bool make_part(void *bytes, void *ctx) {
    const value *part = ctx;
    parcel p;
    memcpy(bytes, pack(part, &p).data, handles[part->type]->size);
    return true;
}

/* The second and the last bundle make their parts, and the others hold them as values. */
void create_bundles(void) {
    for (int b = 0; b < BUNDLE_COUNT; b++) {
        weft_bundle_desc desc = {.name = bundle_names[b]};
        parcel parcels[BUNDLE_PARTS];
        bool makes = b == 1 || b == BUNDLE_COUNT - 1;
        for (int i = 0; i < BUNDLE_REQUIRES; i++) desc.required[i] = handles[bundle_requires[b][i]];
        for (int i = 0; i < BUNDLE_PARTS; i++) {
            const value *part = &bundle_parts[b][i];
            desc.with[i] = (weft_bundle_part){handles[part->type], makes ? NULL : pack(part, &parcels[i]).data,
                                              makes ? make_part : NULL, (void *)part};
        }
        game.bundles[b] = weft_bundle_create(game.w, &desc);
        REQUIRE(game.bundles[b], "a bundle was refused");
        for (int i = 0; !makes && i < BUNDLE_PARTS; i++) discard(&bundle_parts[b][i], &parcels[i], false);
    }
}

void add_bundle_parts(call *c) {
    for (int i = 0; i < BUNDLE_PARTS; i++) c->values[c->value_count++] = bundle_parts[c->index][i];
}

void note_recent(weft_entity e) { game.recent[++game.made_count % RECENT_IDS] = e; }

static weft_result result_of(bool succeeded) { return succeeded ? WEFT_OK : game.last_error; }

static weft_result note_made(call *c, weft_entity made) {
    c->made = made;
    return result_of(made);
}

/* Like any call on an entity that is despawning, a clone of one is dropped quietly. */
static weft_result clone_entity(weft_world *w, call *c) {
    uint64_t errors_before = game.error_count;
    c->made = weft_clone(w, c->subject, c->on);
    return result_of(c->made || game.error_count == errors_before);
}

static weft_result batch_spawn(weft_world *w, call *c, weft_fill fill) {
    weft_batch_desc desc = {.count = c->count, .fill = fill, .recycle = c->on};
    for (int i = 0; i < c->value_count; i++) desc.types[i] = handles[c->values[i].type];
    if (c->kind == CALL_BATCH_SPAWN_AT) {
        weft_entity ids[MAX_CHOSEN_IDS];
        memcpy(ids, trace.ids.items + c->first_id, c->count * sizeof *ids);
        return weft_batch_spawn_at(w, ids, &desc);
    }
    weft_ids ids = weft_batch_spawn(w, &desc);
    REQUIRE(!ids.count || ids.count == c->count, "a batch of %u gave %u IDs", c->count, ids.count);
    c->first_id = trace.ids.count;
    for (uint32_t i = 0; i < ids.count; i++) APPEND(trace.ids, weft_ids_at(ids, i));
    if (ids.count) note_recent(weft_ids_at(ids, ids.count / 2));
    return result_of(ids.count);
}

static weft_result spawn_bundle(weft_world *w, call *c, const weft_value *values) {
    if (c->on) return note_made(c, weft_spawn_bundle_named_raw(w, bundle_names[c->index], values, BUNDLE_REQUIRES));
    return note_made(c, weft_spawn_bundle_raw(w, game.bundles[c->index], values, BUNDLE_REQUIRES));
}

static weft_result spawn_at(weft_world *w, call *c, const weft_value *values) {
    weft_result result = weft_spawn_at_raw(w, c->subject, values, (size_t)c->value_count);
    if (!result) c->made = c->subject;
    return result;
}

static weft_result perform_with(weft_world *w, call *c, const weft_value *values) {
    const weft_type *type = values[0].type;
    fill_order order = {first_type(c->filled), c->salt};
    weft_fill fill = c->filled ? (weft_fill){fill_rows, &order, sizeof order} : (weft_fill){0};
    weft_query *query = game.watchers[c->index].query;
    switch (c->kind) {
    case CALL_SPAWN: return note_made(c, weft_spawn_raw(w, values, (size_t)c->value_count));
    case CALL_SPAWN_AT: return spawn_at(w, c, values);
    case CALL_SPAWN_BUNDLE: return spawn_bundle(w, c, values);
    case CALL_SPAWN_PREFAB: return note_made(c, spawn_prefab(w, c, values));
    case CALL_CLONE: return clone_entity(w, c);
    case CALL_BATCH_SPAWN:
    case CALL_BATCH_SPAWN_AT: return batch_spawn(w, c, fill);
    case CALL_DESPAWN: return (c->on ? weft_despawn_tree : weft_despawn)(w, c->subject);
    case CALL_SET:
        return is_buffer(c->values[0].type) ? set_buffer(w, c) : weft_set_raw(w, c->subject, type, values[0].data);
    case CALL_ADD: return weft_add_raw(w, c->subject, type);
    case CALL_REMOVE: return weft_remove_raw(w, c->subject, type);
    case CALL_REMOVE_EDGE: return weft_remove_edge_raw(w, c->subject, type, c->values[0].target);
    case CALL_SET_ENABLED: return weft_set_enabled_raw(w, c->subject, type, c->on);
    case CALL_BATCH_DESPAWN: return weft_batch_despawn(query);
    case CALL_BATCH_SET: return weft_batch_set(query, values[0]);
    case CALL_BATCH_ADD: return weft_batch_add_raw(query, type);
    case CALL_BATCH_FILL: return weft_batch_fill_raw(query, type, fill);
    case CALL_BATCH_REMOVE: return weft_batch_remove_raw(query, type);
    case CALL_BATCH_SET_ENABLED: return weft_batch_set_enabled_raw(query, type, c->on);
    case CALL_SET_RESOURCE: return weft_resource_set_raw(w, type, values[0].data);
    case CALL_EMIT: return weft_emit(w, c->subject, Ping, {c->salt});
    case CALL_POST: return weft_emit_raw(w, c->subject, type, values[0].data);
    default: return WEFT_ERROR_ARGUMENT;
    }
}

void perform_staged(weft_world *w, call *c) {
    int count = c->kind == CALL_SPAWN_BUNDLE ? BUNDLE_REQUIRES : c->value_count;
    parcel parcels[MAX_VALUES];
    weft_value values[MAX_VALUES] = {0};
    for (int i = 0; i < count; i++) values[i] = pack(&c->values[i], &parcels[i]);
    c->result = perform_with(w, c, values);
    for (int i = 0; i < count; i++) discard(&c->values[i], &parcels[i], c->result == WEFT_OK);
}

static weft_result write_in_place(const call *c) {
    const value *v = &c->values[0];
    void *bytes = is_relationship(v->type) ? weft_get_edge_mut_raw(game.w, c->subject, handles[v->type], v->target)
                                           : weft_get_mut_raw(game.w, c->subject, handles[v->type]);
    if (bytes) overwrite(v->type, bytes, v->number);
    return bytes ? WEFT_OK : WEFT_ERROR_MISSING;
}

static weft_result set_row(const call *c) {
    weft_span span;
    if (!weft_archetype_span(game.w, weft_archetype_of(game.w, c->subject), &span)) return WEFT_ERROR_ARGUMENT;
    uint32_t row = 0;
    while (row < span.count && span.entities[row] != c->subject) row++;
    parcel p;
    weft_value packed = pack(&c->values[0], &p);
    weft_result result = weft_archetype_set_raw(span.archetype, row, packed.type, packed.data);
    discard(&c->values[0], &p, result == WEFT_OK);
    return result;
}

static weft_result replace_query(const call *c) {
    watcher *by = &game.watchers[c->index];
    weft_query_desc desc;
    describe_filter(&c->filter, &desc);
    if (c->filter.watched) watch(&desc, by);
    weft_query_destroy(by->query);
    *by = (watcher){0};
    by->query = weft_query_create(game.w, &desc);
    return result_of(by->query);
}

static weft_result advance_loop(call *c) {
    c->span = weft_cursor_next(c->cursor);
    return c->span ? WEFT_OK : weft_cursor_close(c->cursor);
}

static weft_result reserve_room(const call *c) {
    const weft_type *types[MAX_VALUES];
    for (int i = 0; i < c->value_count; i++) types[i] = handles[c->values[i].type];
    return weft_reserve(game.w, c->count, types, (size_t)c->value_count);
}

static weft_result save_world(bool as_json) {
    weft_bytes save = {0};
    weft_result result = (as_json ? weft_json_save_memory : weft_save_memory)(game.w, &save, NULL);
    if (result) return result;
    if (game.save.data) weft_bytes_free(game.w, &game.save);
    game.save = save;
    game.save_is_json = as_json;
    return WEFT_OK;
}

static weft_result load_world(void) {
    return (game.save_is_json ? weft_json_load_memory : weft_load_memory)(game.w, game.save.data, game.save.size, NULL);
}

static weft_result wipe(const call *c) {
    game.is_wiping = true;
    weft_result result = c->kind == CALL_CLEAR ? weft_clear_entities(game.w) : load_world();
    game.is_wiping = false;
    return result;
}

static weft_result change_observers(const call *c) {
    weft_observer_desc desc = describe_listener(c);
    if (c->kind == CALL_OBSERVE) return weft_observe(game.w, &desc);
    if (c->on) desc.name = NULL; /* Its function and context pick out the same observer. */
    return weft_stop_observing(game.w, &desc);
}

static weft_result perform(call *c) {
    weft_world *w = game.w;
    if (is_edit_kind(c->kind)) return perform_edit(c);
    switch (c->kind) {
    case CALL_WRITE: return write_in_place(c);
    case CALL_MISUSE: return misuse_type(c);
    case CALL_SET_ROW: return set_row(c);
    case CALL_REMOVE_RESOURCE: return weft_resource_remove_raw(w, handles[TREASURE]);
    case CALL_OBSERVE:
    case CALL_STOP_OBSERVING: return change_observers(c);
    case CALL_CLEAR_OBSERVERS: return weft_clear_observers(w, c->subject);
    case CALL_SORT: return sort_query(c);
    case CALL_TRACK: return replace_tracker(c);
    case CALL_POLL: return poll_tracker(c);
    case CALL_ADD_SYSTEM: return add_system(c);
    case CALL_REMOVE_SYSTEM: return remove_system(c);
    case CALL_PUSH_STATE: return weft_state_push(w, roles[FIRST_STATE + c->index].name);
    case CALL_POP_STATE: return weft_state_pop(w);
    case CALL_DEFER: weft_defer(w); return WEFT_OK;
    case CALL_COMMIT: return weft_commit(w);
    case CALL_OPEN_LOOP: return WEFT_OK; /* Opening runs no callback, and the loop has done it. */
    case CALL_ADVANCE_LOOP: return advance_loop(c);
    case CALL_CLOSE_LOOP: return weft_cursor_close(c->cursor);
    case CALL_PARALLEL_LOOP: return weft_query_parallel(game.watchers[c->index].query, run_job, NULL);
    case CALL_PREFAB_FROM_ENTITY:
    case CALL_PREFAB_FROM_SAVE: return make_prefab(c);
    case CALL_REPLACE_QUERY: return replace_query(c);
    case CALL_FRAME_END: return weft_frame_end(w);
    case CALL_RESERVE: return reserve_room(c);
    case CALL_COMPACT: return weft_compact(w, NULL, NULL);
    case CALL_CHECKPOINT: return weft_checkpoint_save(game.checkpoints[c->index]);
    case CALL_RESTORE: return (c->on ? weft_rollback : weft_checkpoint_restore)(game.checkpoints[c->index]);
    case CALL_SAVE: return save_world(c->salt % 4 == 0);
    case CALL_CLEAR:
    case CALL_LOAD: return wipe(c);
    default: perform_staged(w, c); return c->result;
    }
}

bool is_open(weft_entity e) { return e && (weft_is_alive(game.w, e) || weft_is_despawning(game.w, e)); }

static void note_families(weft_span *span, void *ctx) {
    (void)ctx;
    for (uint32_t row = 0; row < span->count; row++) {
        family f = {.id = span->entities[row]};
        EACH_TYPE(type, CASCADES) {
            const weft_entity *target = weft_get_raw(game.w, f.id, handles[type]);
            if (target) f.parents[cascade_index(type)] = *target;
        }
        APPEND(trace.families, f);
    }
}

static void note_what_weft_says(call *c) {
    c->first_family = trace.families.count;
    if (c->kind == CALL_DESPAWN && c->on && trace.depth) weft_archetypes_each(game.w, note_families, NULL);
    c->family_count = trace.families.count - c->first_family;
    c->subject_was_open = is_open(c->subject);
    c->subject_was_despawning = weft_is_despawning(game.w, c->subject);
    c->subject_had_type = (c->kind == CALL_SET_ENABLED || is_edit_kind(c->kind)) &&
                          weft_has_raw(game.w, c->subject, handles[c->values[0].type]);
    for (int i = 0; i < c->value_count; i++) c->values[i].target_was_open = is_open(c->values[i].target);
}

size_t begin_call(call *c) {
    note_what_weft_says(c);
    if (!trace.depth) limit_memory(c);
    return trace_begin_call(c);
}

void end_call(size_t begun, const call *c) {
    trace_end_call(begun, c);
    if (trace.depth) return;
    /* A call that runs out of memory counts as a structural change. */
    if (game.lacked_memory || !weft_is_staging(game.w)) game.looked_up = 0;
    if (!lift_memory_limit(c)) follow_trace();
}

void make_call(call *c) {
    uint64_t errors_before = game.error_count;
    size_t begun = begin_call(c);
    c->result = perform(c);
    REQUIRE(!is_reported(c) || game.error_count > errors_before, "%s failed without a report", call_name(c->kind));
    if (c->made) note_recent(c->made);
    if (c->kind != CALL_ADVANCE_LOOP && c->kind != CALL_CLOSE_LOOP) game.call_count++;
    end_call(begun, c);
}
