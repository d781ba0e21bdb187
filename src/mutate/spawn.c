/* The calls that spawn one entity. */
#include "mutate/spawn.h"

#include "mutate/despawn.h"
#include "mutate/placeholder.h"
#include "store/spawn_cache.h"

/* Up to this many values, comparing each with the rest is quicker than a map. */
enum { FEW_VALUES = 16 };

/* Values with the same one take each other's place. */
static weft_entity distinct_target(const wf_spawn_row *row, uint32_t index) {
    return wf_spawn_row_type(row, index)->info.exclusive ? WEFT_NONE : wf_spawn_row_target(row, index);
}

static bool share_a_place(const wf_spawn_row *row, uint32_t a, uint32_t b) {
    return wf_spawn_row_type(row, a) == wf_spawn_row_type(row, b) && distinct_target(row, a) == distinct_target(row, b);
}

/* Asked of each value in turn, from the last. `later` has room for them all, unless they are few. */
static bool is_superseded(const wf_spawn_row *row, uint32_t index, wf_map *later) {
    if (row->count <= FEW_VALUES) {
        for (uint32_t i = index + 1; i < row->count; i++)
            if (share_a_place(row, index, i)) return true;
        return false;
    }
    uint64_t hash = wf_hash_mix(wf_spawn_row_type(row, index)->key, distinct_target(row, index));
    uint32_t probe = 0;
    for (uint64_t found = wf_map_next(later, hash, &probe); found; found = wf_map_next(later, hash, &probe))
        if (share_a_place(row, index, (uint32_t)found - 1)) return true;
    wf_map_put(later, hash, index + 1);
    return false;
}

static bool leave_out(weft_world *w, wf_spawn_row *row, uint32_t index) {
    if (!row->left_out) {
        row->left_out = wf_log_take(w, row->count, 1);
        if (!row->left_out) return false;
        memset(row->left_out, 0, row->count);
    }
    row->left_out[index] = true;
    return true;
}

bool wf_spawn_row_settle(weft_world *w, wf_spawn_row *row) {
    wf_map later = {0};
    bool made = row->count <= FEW_VALUES || wf_map_reserve(w->env.scratch, &later, row->count);
    for (uint32_t i = row->count; i-- > 0;)
        if (made && is_superseded(row, i, &later)) made = leave_out(w, row, i);
    if (later.capacity) wf_map_free(w->env.scratch, &later);
    return made;
}

bool wf_spawn_row_check_targets(weft_world *w, wf_spawn_row *row, uint32_t first, bool *doomed) {
    for (uint32_t i = first; i < row->count; i++) {
        weft_entity target = wf_spawn_row_target(row, i);
        if (!target || !wf_spawn_row_keeps(row, i) || wf_in_use(w, target)) continue;
        *doomed |= wf_spawn_row_type(row, i)->info.cascade_delete;
        if (!leave_out(w, row, i)) return false;
    }
    return true;
}

static bool make_spawn_row(weft_world *w, const wf_command *command, wf_spawn_row *row) {
    *row = (wf_spawn_row){.entity = command->entity, .values = command->values, .count = command->count};
    return wf_spawn_row_settle(w, row);
}

/* Finds the ID for a command that spawns one entity, without taking it. */
static weft_result find_id(weft_world *w, wf_command *command) {
    const char *call = command->op->call;
    if (command->op->subject == WF_CHOSEN_ENTITY) return wf_chosen_reserve(w, call, command->entity);
    WF_TRY(wf_index_reserve(w->store, call, 1));
    command->entity = wf_index_peek(w->store, 0);
    return WEFT_OK;
}

/* Takes the command's ID, after staging the placeholders that a spawn-at needs. */
static weft_result take_staged_id(weft_world *w, wf_command *command) {
    const char *call = command->op->call;
    wf_missing missing = {0};
    WF_TRY(find_id(w, command));
    if (command->op->subject == WF_CHOSEN_ENTITY) {
        wf_spawn_row row;
        if (!make_spawn_row(w, command, &row)) return wf_no_memory(&w->env, call);
        WF_TRY(wf_missing_find(w, call, &row, &missing));
    }
    /* A spawn that fails at its turn needs a mark for its despawn event. */
    bool is_heard = w->observers->spawns || w->observers->despawns;
    bool ready = wf_taken_ids_reserve(w, missing.count + 1) &&
                 (!is_heard || wf_vec_cover(w->env.heap, &w->stage->marks, w->store->index.capacity));
    if (!ready || (missing.count && !wf_missing_stage(w, command->op, &missing))) return wf_no_memory(&w->env, call);
    wf_chosen_take(w, command->entity);
    return WEFT_OK;
}

weft_result wf_spawn_stage(weft_world *w, wf_command *command) {
    WF_TRY(take_staged_id(w, command));
    wf_log_append(w, command);
    wf_spawn_announce(w, command->entity);
    return WEFT_OK;
}

void wf_spawn_unstage(weft_world *w, const wf_command *command) { wf_abandon(w, command->entity); }
void wf_spawn_call_off(weft_world *w, const wf_command *command) { wf_spawn_cancel(w, command->entity); }

/* Spawns one entity and, before it, the placeholders that it needs. */
static weft_result spawn_with_placeholders(weft_world *w, const char *call, wf_spawn_row *row) {
    wf_missing missing;
    WF_TRY(wf_missing_find(w, call, row, &missing));
    wf_spawn_row *rows = wf_log_take(w, wf_bytes(missing.count + 1, sizeof *rows), _Alignof(wf_spawn_row));
    if (!rows) return wf_no_memory(&w->env, call);
    for (uint32_t i = 0; i < missing.count; i++)
        rows[i] = (wf_spawn_row){.entity = missing.ids[i], .stands_in = true, .values = missing.tag, .count = 1};
    rows[missing.count] = *row;
    weft_result result = wf_spawn_group(w, call, &(wf_group){.rows = rows, .count = missing.count + 1});
    *row = rows[missing.count];
    return result;
}

static weft_result spawn_now(weft_world *w, wf_command *command) {
    const char *call = command->op->call;
    wf_spawn_row row;
    WF_TRY(find_id(w, command));
    if (!make_spawn_row(w, command, &row)) return wf_no_memory(&w->env, call);
    row.announces = true;
    WF_TRY(command->op->subject == WF_CHOSEN_ENTITY ? spawn_with_placeholders(w, call, &row)
                                                    : wf_spawn_group(w, call, &(wf_group){.rows = &row, .count = 1}));
    if (row.archetype) wf_spawn_cache_learn(w->store, command->values, command->count, row.archetype);
    command->count = row.count;
    return WEFT_OK;
}

static weft_result spawn_with_care(weft_world *w, wf_command *command) {
    const char *call = command->op->call;
    wf_spawn_row row;
    bool doomed = false;
    if (!make_spawn_row(w, command, &row) || !wf_spawn_row_check_targets(w, &row, 0, &doomed))
        return wf_no_memory(&w->env, call);
    row.staged = true;
    WF_TRY(wf_spawn_group(w, call, &(wf_group){.rows = &row, .count = 1}));
    if (row.archetype && !row.left_out) wf_spawn_cache_learn(w->store, command->values, command->count, row.archetype);
    command->count = row.count;
    return doomed ? wf_teardown(w, call, row.entity) : WEFT_OK;
}

static WF_NOINLINE weft_result spawn_unlike_the_last(weft_world *w, wf_command *command) {
    weft_entity e = command->entity;
    uint32_t place = wf_index_place_of(&w->head, e);
    /* Only a placeholder can have died before its spawn's turn. */
    if (place == WF_FREE) return wf_missed_turn(w, command);
    if (wf_is_despawning(w, e)) return WEFT_OK;
    const wf_cached_spawn *entry =
        place == WF_RESERVED ? wf_spawn_cache_follow(w->store, command->values, command->count, NULL) : NULL;
    if (!entry || !(entry->complete || wf_cached_spawn_complete(w->store, entry, e)))
        return spawn_with_care(w, command);
    wf_spawn_cache_note(w->store, entry);
    wf_row_insert(w->store, entry->archetype, e);
    command->count = 0;
    return WEFT_OK;
}

static weft_result spawn_at_turn(weft_world *w, wf_command *command) {
    const wf_cached_spawn *entry = w->store->repeated_spawn;
    weft_entity e = command->entity;
    wf_fetch_for_next(w, command);
    if (!WEFT_LIKELY_(entry && wf_index_place_of(&w->head, e) == WF_RESERVED && !wf_is_despawning(w, e) &&
                      wf_cached_spawn_write(entry, command->values, command->count, NULL)))
        return spawn_unlike_the_last(w, command);
    command->count = 0;
    wf_row_insert(w->store, entry->archetype, e);
    return WEFT_OK;
}

#define SPAWN_OP(call, subject)                                                                                \
    call, subject, WF_VALUES, .apply_now = spawn_now, .apply_at_turn = spawn_at_turn, .stage = wf_spawn_stage, \
                              .unstage = wf_spawn_unstage, .cancel = wf_spawn_call_off

static const wf_op spawn_op = {SPAWN_OP("weft_spawn", WF_NEW_ENTITY)};
static const wf_op spawn_at_op = {SPAWN_OP("weft_spawn_at", WF_CHOSEN_ENTITY)};
const wf_op wf_op_spawn_bundle = {SPAWN_OP("weft_spawn_bundle", WF_NEW_ENTITY)};
const wf_op wf_op_spawn_marked = {SPAWN_OP("weft_spawn", WF_NEW_ENTITY), .takes_markers = true};

/* A sparse need has no column to be given defaults, so it gets a value of its own. The list keeps room for one more. */
static weft_result accept_sparse_needs(weft_world *w, wf_command *command) {
    size_t given = command->count, most = given + w->store->sets.all.count + 1;
    weft_value *values = wf_log_take(w, wf_bytes(most, sizeof *values), sizeof(void *));
    if (!values) return wf_no_memory(&w->env, command->op->call);
    command->values = memcpy(values, command->values, given * sizeof *values);
    for (size_t i = 0; i < given; i++) {
        const wf_type *type = wf_type_of(values[i].type);
        for (uint32_t j = 0; j < type->needs.count; j++) {
            const wf_type *need = type->needs.items[j];
            void *value;
            if (!(need->traits & WF_SPARSE) || wf_command_has_value(command, need)) continue;
            WF_TRY(wf_command_accept(w, command->op, need, NULL, &value));
            values[command->count++] = (weft_value){&need->handle, value};
        }
    }
    return WEFT_OK;
}

/* The first value is of a buffer. It and the others of its type give an element each, unless they are the defaults. */
static WF_NOINLINE weft_result accept_elements(weft_world *w, const wf_op *op, const wf_type *type,
                                               const weft_value *values, size_t count, void **buffer) {
    size_t size = type->handle.size, length = 0;
    for (size_t i = 0; i < count; i++)
        length += values[i].data && wf_types_find(&w->store->types, values[i].type) == type;
    if (length > WEFT_MAX_BUFFER_ELEMENTS) return wf_buffer_too_long(&w->env, op->call, WEFT_NONE, type);
    unsigned char *items = wf_log_take(w, wf_bytes(length, size), 1), *next = items;
    for (size_t i = 0; items && i < count; i++)
        if (values[i].data && wf_types_find(&w->store->types, values[i].type) == type)
            next = (unsigned char *)memcpy(next, values[i].data, size) + size;
    return wf_command_keep_items(w, op, type, items, (uint32_t)length, buffer);
}

WEFT_FAST_ weft_result accept_given(weft_world *w, wf_command *command, const weft_value *values, size_t count,
                                    uint32_t *traits) {
    const char *call = command->op->call;
    command->values = count < UINT32_MAX ? wf_log_take(w, wf_bytes(count + 1, sizeof *values), sizeof(void *)) : NULL;
    if (!command->values) return wf_no_memory(&w->env, call);
    for (size_t i = 0; i < count; i++) {
        wf_type *type;
        void *value;
        WF_TRY(wf_resolve(w, call, values[i].type, WF_ON_ENTITIES, &type));
        if (wf_is_buffer(type) && wf_command_has_value(command, type)) continue;
        WF_TRY(wf_is_buffer(type) ? accept_elements(w, command->op, type, values + i, count - i, &value)
                                  : wf_command_accept(w, command->op, type, values[i].data, &value));
        command->values[command->count++] = (weft_value){&type->handle, value};
        *traits |= type->traits;
    }
    return WEFT_OK;
}

weft_result wf_spawn_accept(weft_world *w, wf_command *command, const weft_value *values, size_t count) {
    return accept_given(w, command, values, count, &(uint32_t){0});
}

static weft_result accept_values(weft_world *w, wf_command *command, const weft_value *values, size_t count) {
    uint32_t traits = 0;
    WF_TRY(accept_given(w, command, values, count, &traits));
    if (traits & WF_SPARSE_NEEDS) WF_TRY(accept_sparse_needs(w, command));
    if (w->mutations->spawn_tag)
        command->values[command->count++] = (weft_value){&w->mutations->spawn_tag->handle, command};
    return WEFT_OK;
}

static weft_result submit_spawn(weft_world *w, const wf_op *op, weft_entity *e, const weft_value *values,
                                size_t count) {
    WF_TRY(wf_require(w, op->call, WF_FORBID_FROZEN));
    if (count && !values) return wf_null(&w->env, op->call, "the list of values");
    wf_command *command = wf_command_new(w, op, *e, NULL);
    if (!command) return WEFT_ERROR_MEMORY;
    weft_result result = accept_values(w, command, values, count);
    if (result) {
        wf_command_release(w, command, true);
        return result;
    }
    WF_TRY(wf_submit(w, command));
    *e = command->entity;
    return WEFT_OK;
}

static WF_NOINLINE weft_entity submit_new(weft_world *w, const weft_value *values, size_t count, const wf_op *op) {
    weft_entity e = WEFT_NONE;
    submit_spawn(w, op, &e, values, count);
    return e;
}

static bool names_living_target(const weft_world *w, const wf_cached_spawn *entry, const weft_value *values) {
    return entry->edge == WF_NO_EDGE || wf_in_use(w, wf_target_of(values[entry->edge].data));
}

/* What submit_new comes to in a scope, for a list that the spawn cache knows, while the log has room and nobody is
 * listening. WEFT_NONE if the list is not the entry's. */
WEFT_FAST_ weft_entity stage_cached(weft_world *w, const wf_cached_spawn *entry, const weft_value *values, size_t count,
                                    const wf_op *op) {
    const wf_type *tag = w->mutations->spawn_tag;
    if (!WEFT_LIKELY_(entry && wf_cached_spawn_fits(entry, count, tag))) return WEFT_NONE;
    uint64_t size = wf_round_up(entry->given * sizeof *values, WF_PLAIN_ALIGN) + (uint64_t)entry->staged_size;
    wf_command *command = wf_log_peek(w, size);
    if (!WEFT_LIKELY_(command)) return WEFT_NONE;
    weft_value *copies = wf_command_tail(command);
    unsigned char *data = (unsigned char *)copies + size - entry->staged_size;
    for (size_t i = 0; i < count; i++) {
        const struct wf_spawn_step *step = &entry->steps[i];
        if (!wf_spawn_step_takes(step, &values[i])) return WEFT_NONE;
        const wf_type *type = step->column->type;
        copies[i] = (weft_value){&type->handle, data};
        wf_copy(data, values[i].data ? values[i].data : type->info.defaults, step->size);
        data += wf_round_up(step->size, WF_PLAIN_ALIGN);
    }
    if (tag) copies[count] = (weft_value){&tag->handle, command};
    if (!names_living_target(w, entry, copies)) return WEFT_NONE;
    weft_entity e = wf_index_take(w->store);
    wf_index_hold(w->store, e);
    wf_index_fetch_free(w->store);
    *command = (wf_command){.op = op, .count = entry->given, .entity = e, .values = copies};
    wf_log_keep(w, command, size);
    return e;
}

/* These three fail where the spawn cache cannot serve. They report nothing and call nobody. */
WEFT_FAST_ weft_entity try_staging(weft_world *w, const weft_value *values, size_t count, const wf_op *op) {
    if (!WEFT_LIKELY_((values || !count) && wf_stages_plainly(w) && wf_spawns_unheard(w) && !wf_spawns_newborns(w) &&
                      !w->mutations->placeholder_stages.count))
        return WEFT_NONE;
    return stage_cached(w, wf_spawn_cache_find(w->store, values, count, w->mutations->spawn_tag), values, count, op);
}

WEFT_FAST_ weft_entity try_at_once(weft_world *w, const weft_value *values, size_t count) {
    if (!WEFT_LIKELY_(w && (values || !count) && wf_spawns_unheard(w))) return WEFT_NONE;
    wf_store *store = w->store;
    const wf_cached_spawn *entry = wf_spawn_cache_follow(store, values, count, w->mutations->spawn_tag);
    wf_spawn_cache_note(store, entry);
    if (!entry || !(entry->complete || wf_cached_spawn_complete(store, entry, wf_index_peek(store, 0))))
        return WEFT_NONE;
    return wf_spawn_written(store, entry->archetype);
}

WEFT_FAST_ bool try_repeating(weft_world *w, const weft_value *values, size_t count, weft_entity *e) {
    const wf_cached_spawn *entry = w && !w->head.gate ? w->store->repeated_spawn : NULL;
    if (!WEFT_LIKELY_(entry && (values || !count) && wf_spawns_unheard(w))) return false;
    wf_store *store = w->store;
    weft_archetype *archetype = entry->archetype;
    if (!WEFT_LIKELY_(wf_cached_spawn_write(entry, values, count, w->mutations->spawn_tag))) return false;
    *e = wf_spawn_written(store, archetype);
    return true;
}

static WF_NOINLINE weft_entity stage_spawn(weft_world *w, const weft_value *values, size_t count, const wf_op *op) {
    weft_entity e = try_staging(w, values, count, op);
    return WEFT_LIKELY_(e) ? e : submit_new(w, values, count, op);
}

static WF_NOINLINE weft_entity spawn_at_once(weft_world *w, const weft_value *values, size_t count, const wf_op *op) {
    weft_entity e = try_at_once(w, values, count);
    return WEFT_LIKELY_(e) ? e : submit_new(w, values, count, op);
}

weft_entity wf_spawn(weft_world *w, const weft_value *values, size_t count, const wf_op *op) {
    return w && w->head.gate ? stage_spawn(w, values, count, op) : spawn_at_once(w, values, count, op);
}

weft_entity weft_spawn_raw(weft_world *w, const weft_value *values, size_t count) {
    weft_entity e;
    return try_repeating(w, values, count, &e) ? e : wf_spawn(w, values, count, &spawn_op);
}

static WF_NOINLINE weft_entity try_any_entry(weft_world *w, const weft_value *values, size_t count) {
    return w && w->head.gate ? try_staging(w, values, count, &spawn_op) : try_at_once(w, values, count);
}

weft_entity weft_spawn_cached_(weft_world *w, const weft_value *values, size_t count) {
    weft_entity e;
    return try_repeating(w, values, count, &e) ? e : try_any_entry(w, values, count);
}

weft_entity weft_spawn_empty(weft_world *w) { return weft_spawn_raw(w, NULL, 0); }

weft_result weft_spawn_at_raw(weft_world *w, weft_entity e, const weft_value *values, size_t count) {
    return submit_spawn(w, &spawn_at_op, &e, values, count);
}

weft_result wf_spawn_placeholder(weft_world *w, weft_entity e) {
    const char *call = spawn_at_op.call;
    WF_TRY(wf_require(w, call, WF_FORBID_FROZEN));
    WF_TRY(wf_chosen_reserve(w, call, e));
    wf_missing missing = {&e, 1, wf_log_take(w, sizeof(weft_value), _Alignof(weft_value))};
    if (!missing.tag || !wf_placeholders_reserve(w, 1) || !wf_taken_ids_reserve(w, 1))
        return wf_no_memory(&w->env, call);
    *missing.tag = (weft_value){&w->mutations->placeholder_tag->handle, missing.tag};
    return wf_missing_stage(w, &spawn_at_op, &missing) ? WEFT_OK : wf_no_memory(&w->env, call);
}
