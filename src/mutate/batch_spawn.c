/* Batch spawns: many entities that share one archetype. */
#include "mutate/change.h"
#include "mutate/despawn.h"
#include "mutate/gains.h"
#include "mutate/placeholder.h"

/* The value of the command. */
typedef struct spawn_batch {
    wf_fill fill;
    bool recycle, listed; /* asks for freed slots; got some, so its IDs are no range */
    bool replaces;        /* some of its chosen IDs are placeholders */
    bool skips_defaults;
    uint32_t type_count;
    const wf_type *types[WEFT_MAX_TERMS + 1];
} spawn_batch;

static spawn_batch *batch_of(const wf_command *command) { return command->value; }

/* ---- IDs ---- */

static weft_result reserve_chosen_ids(weft_world *w, const wf_command *command) {
    const char *call = command->op->call;
    const weft_entity *ids = command->list;
    uint32_t slots = 0, placeholders = 0;
    for (uint32_t i = 0; i < command->count; i++) {
        WF_TRY(wf_chosen_reserve(w, call, ids[i]));
        slots = WF_MAX(slots, wf_slot(ids[i]) + 1);
        placeholders += wf_in_use(w, ids[i]);
    }
    batch_of(command)->replaces = placeholders != 0;
    size_t size = wf_bit_words(slots) * sizeof(uint64_t);
    uint64_t *seen = wf_placeholders_reserve(w, placeholders) ? wf_alloc(w->env.scratch, size, WF_ALIGN) : NULL;
    if (!seen) return wf_no_memory(&w->env, call);
    uint32_t i = 0;
    while (i < command->count && !weft_bit_(seen, wf_slot(ids[i]))) weft_put_bit_(seen, wf_slot(ids[i++]), true);
    wf_free(w->env.scratch, seen, size, WF_ALIGN);
    if (i == command->count) return wf_taken_ids_reserve(w, i) ? WEFT_OK : wf_no_memory(&w->env, call);
    return wf_fail(&w->env, WEFT_ERROR_CONFLICT, ids[i],
                   "%s: the slot of entity " WF_ID " is listed twice; give each ID its own slot", call, ids[i]);
}

/* Decides between a range and a list, and makes room for either. */
static weft_result reserve_new_ids(weft_world *w, const wf_command *command) {
    const char *call = command->op->call;
    wf_store *store = w->store;
    uint32_t count = command->count;
    if (count <= store->index.limit - w->head.slot_count && !(batch_of(command)->recycle && store->index.free.count))
        return wf_index_grow(store, w->head.slot_count + count) ? WEFT_OK : wf_no_memory(&w->env, call);
    WF_TRY(wf_index_reserve(store, call, count));
    batch_of(command)->listed = true;
    return wf_vec_reserve(w->env.heap, &w->batch_ids, (size_t)w->batch_ids.count + count) ? WEFT_OK
                                                                                          : wf_no_memory(&w->env, call);
}

static void take_range(weft_world *w, wf_command *command) {
    command->entity = wf_id(w->store->index.fresh_generation, w->head.slot_count);
    w->head.slot_count += command->count;
}

static weft_result stage_new_batch(weft_world *w, wf_command *command) {
    WF_TRY(reserve_new_ids(w, command));
    bool listed = batch_of(command)->listed;
    if (listed) command->list = wf_log_take(w, command->count * sizeof *command->list, sizeof *command->list);
    if ((listed && !command->list) || !wf_taken_ids_reserve(w, command->count))
        return wf_no_memory(&w->env, command->op->call);
    if (!listed) take_range(w, command);
    for (uint32_t i = 0; i < command->count; i++) {
        if (listed) command->list[i] = wf_index_take(w->store);
        wf_index_hold(w->store, wf_batch_id(command, i));
        if (wf_spawns_newborns(w)) wf_newborns_add(w, wf_batch_id(command, i));
    }
    wf_log_append(w, command);
    return WEFT_OK;
}

static weft_result stage_chosen_batch(weft_world *w, wf_command *command) {
    WF_TRY(reserve_chosen_ids(w, command));
    for (uint32_t i = 0; i < command->count; i++) wf_chosen_take(w, wf_batch_id(command, i));
    wf_log_append(w, command);
    return WEFT_OK;
}

static void unstage_batch(weft_world *w, const wf_command *command) {
    for (uint32_t i = 0; i < command->count; i++) wf_abandon(w, wf_batch_id(command, i));
}

/* The lists that calls in progress will return form a stack, since a fill may spawn a batch of its own. */
static void push_batch_ids(weft_world *w, const weft_entity *ids, uint32_t count) {
    memcpy(w->batch_ids.items + w->batch_ids.count, ids, count * sizeof *ids);
    w->batch_ids.count += count;
}

/* ---- Rows ---- */

/* The rows of a batch that is being spawned. */
typedef struct batch_rows {
    weft_archetype *archetype;
    uint32_t count;
    wf_gains gains;
} batch_rows;

/* The ID that an entity of the batch has, or is about to be given. */
static weft_entity coming_id(const weft_world *w, const wf_command *command, uint32_t index) {
    if (command->list || command->entity) return wf_batch_id(command, index);
    if (batch_of(command)->listed) return wf_index_peek(w->store, index);
    return wf_id(w->store->index.fresh_generation, w->head.slot_count + index);
}

static weft_result make_batch_gains(weft_world *w, const wf_command *command, wf_gains *gains) {
    const spawn_batch *batch = batch_of(command);
    bool ready = true;
    for (uint32_t i = 0; ready && i < batch->type_count; i++)
        ready = wf_gains_add(w, gains, batch->types[i]) && wf_gains_add_needs(w, gains, batch->types[i]);
    for (uint32_t i = 0; ready && gains->list.count && i < command->count; i++)
        ready = wf_gains_admit(w, gains, coming_id(w, command, i));
    return ready ? wf_gains_make(w, command->op->call, gains) : wf_no_memory(&w->env, command->op->call);
}

static wf_column_set columns_left_to_fill(const spawn_batch *batch, const weft_archetype *archetype) {
    wf_column_set left = {{0}};
    for (uint32_t i = 0; batch->skips_defaults && i < batch->type_count; i++) {
        const wf_type *type = batch->types[i];
        if (!(type->traits & WF_FORBID_PLAIN_SET) && !type->hooks.save)
            wf_column_set_add(&left, archetype, wf_column_of(archetype, type));
    }
    return left;
}

/* Unless this fails, finish_batch follows. */
static weft_result prepare_batch(weft_world *w, const wf_command *command, batch_rows *rows) {
    const spawn_batch *batch = batch_of(command);
    wf_signature signature;
    wf_signature_clear(&signature);
    for (uint32_t i = 0; i < batch->type_count; i++) wf_signature_add(&signature, batch->types[i], WEFT_NONE);
    WF_TRY(wf_archetype_for(w, command->op->call, WEFT_NONE, &signature, &rows->archetype));
    wf_column_set left = columns_left_to_fill(batch, rows->archetype);
    weft_result result = make_batch_gains(w, command, &rows->gains);
    if (!result) result = wf_rows_prepare(w->store, command->op->call, rows->archetype, rows->count, &left);
    if (result)
        wf_gains_free(w, &rows->gains);
    else
        w->midway = true;
    return result;
}

/* Whether an ID that was taken has been despawned since. */
static bool is_called_off(const weft_world *w, weft_entity e) { return !wf_in_use(w, e) || wf_is_despawning(w, e); }

/* Gives the prepared rows to the IDs that were taken, of which `count` have not been called off. */
static void insert_batch(weft_world *w, const wf_command *command, weft_archetype *archetype, uint32_t count) {
    weft_entity *entities = wf_entities(archetype) + archetype->count, first = command->entity;
    if (count < command->count || command->list) {
        for (uint32_t i = 0; i < command->count; i++)
            if (!is_called_off(w, wf_batch_id(command, i))) *entities++ = wf_batch_id(command, i);
    } else {
        for (uint32_t i = 0; i < count; i++) entities[i] = first + i;
    }
    if (batch_of(command)->replaces)
        for (uint32_t i = 0; i < count; i++) wf_placeholder_vacate(w, wf_entities(archetype)[archetype->count + i]);
    wf_rows_insert(w->store, archetype, count);
}

static weft_result finish_batch(weft_world *w, const wf_command *command, batch_rows *rows) {
    weft_archetype *archetype = rows->archetype;
    uint32_t first = archetype->count - rows->count;
    wf_gains_give(w, &rows->gains, wf_entities(archetype) + first, rows->count);
    wf_gains_free(w, &rows->gains);
    uint64_t newest = w->queries->serial;
    wf_tell_filled(w, archetype, first);
    wf_fill_run(w, &batch_of(command)->fill, archetype, first, rows->count);
    wf_tell_added(w, NULL, archetype, first, rows->count, newest);
    return WEFT_OK;
}

static weft_result spawn_new_batch(weft_world *w, wf_command *command) {
    batch_rows rows = {.count = command->count};
    WF_TRY(reserve_new_ids(w, command));
    WF_TRY(prepare_batch(w, command, &rows));
    if (batch_of(command)->listed) {
        wf_rows_insert_taking_ids(w->store, rows.archetype, rows.count, w->batch_ids.items + w->batch_ids.count);
        w->batch_ids.count += rows.count;
    } else {
        take_range(w, command);
        insert_batch(w, command, rows.archetype, rows.count);
    }
    return finish_batch(w, command, &rows);
}

static weft_result spawn_chosen_batch(weft_world *w, wf_command *command) {
    batch_rows rows = {.count = command->count};
    WF_TRY(reserve_chosen_ids(w, command));
    WF_TRY(prepare_batch(w, command, &rows));
    for (uint32_t i = 0; i < command->count; i++) wf_chosen_take(w, wf_batch_id(command, i));
    insert_batch(w, command, rows.archetype, rows.count);
    return finish_batch(w, command, &rows);
}

static weft_result spawn_batch_at_turn(weft_world *w, wf_command *command) {
    batch_rows rows = {.count = command->count};
    if (w->stage->marks.count || batch_of(command)->replaces)
        for (uint32_t i = 0; i < command->count; i++) rows.count -= is_called_off(w, wf_batch_id(command, i));
    if (!rows.count) return WEFT_OK;
    WF_TRY(prepare_batch(w, command, &rows));
    insert_batch(w, command, rows.archetype, rows.count);
    return finish_batch(w, command, &rows);
}

/* ---- Calls ---- */

static weft_result resolve_batch_type(weft_world *w, const char *call, const weft_type *handle, wf_type **type) {
    WF_TRY(wf_resolve(w, call, handle, WF_ON_ENTITIES, type));
    if (!wf_is_dense(*type)) return WEFT_OK;
    return wf_refuse(&w->env, WEFT_ERROR_ARGUMENT,
                     "%s: the archetype of %s depends on its target; leave it out and set it afterwards", call,
                     (*type)->handle.name);
}

static weft_result submit_spawn_batch(weft_world *w, const wf_op *op, const weft_entity *ids,
                                      const weft_batch_desc *desc, wf_command **made) {
    WF_TRY(wf_require(w, op->call, WF_FORBID_FROZEN));
    if (!desc || (op->subject == WF_CHOSEN_BATCH && desc->count && !ids))
        return wf_null(&w->env, op->call, desc ? "the list of IDs" : "the desc");
    wf_command *command = *made = wf_command_new(w, op, WEFT_NONE, NULL);
    if (!command) return WEFT_ERROR_MEMORY;
    spawn_batch *batch = command->value = wf_log_take(w, sizeof *batch, _Alignof(spawn_batch));
    if (!batch) return wf_no_memory(&w->env, op->call);
    if (desc->skip_defaults && !desc->fill.run)
        return wf_refuse(&w->env, WEFT_ERROR_ARGUMENT,
                         "%s: skip_defaults would leave the values unwritten; give a fill", op->call);
    *batch = (spawn_batch){.recycle = desc->recycle, .skips_defaults = desc->skip_defaults};
    WF_EACH_TERM(i, desc->types) {
        wf_type *type;
        WF_TRY(resolve_batch_type(w, op->call, desc->types[i], &type));
        batch->types[batch->type_count++] = type;
    }
    if (w->mutations->spawn_tag) batch->types[batch->type_count++] = w->mutations->spawn_tag;
    if (ids && desc->count) {
        command->list = wf_log_take(w, wf_bytes(desc->count, sizeof *ids), sizeof *ids);
        if (!command->list) return wf_no_memory(&w->env, op->call);
        memcpy(command->list, ids, desc->count * sizeof *ids);
    }
    WF_TRY(wf_fill_accept(w, op->call, &desc->fill, &batch->fill));
    command->count = desc->count;
    if (command->count) return wf_submit(w, command);
    wf_command_release(w, command, false);
    return WEFT_OK;
}

weft_ids weft_batch_spawn(weft_world *w, const weft_batch_desc *desc) {
    static const wf_op op = {"weft_batch_spawn",
                             WF_NEW_BATCH,
                             WF_FILL,
                             .apply_now = spawn_new_batch,
                             .apply_at_turn = spawn_batch_at_turn,
                             .stage = stage_new_batch,
                             .unstage = unstage_batch};
    if (!w) return (weft_ids){0};
    wf_command *command;
    uint32_t count = desc ? desc->count : 0, base = w->batch_ids.count;
    if (submit_spawn_batch(w, &op, NULL, desc, &command)) return (weft_ids){0};
    /* The log's memory is intact until the next command. */
    if (!batch_of(command)->listed) return (weft_ids){count, command->entity, NULL};
    if (command->list) push_batch_ids(w, command->list, count);
    w->batch_ids.count = base;
    return (weft_ids){count, WEFT_NONE, w->batch_ids.items + base};
}

weft_result weft_batch_spawn_at(weft_world *w, const weft_entity *ids, const weft_batch_desc *desc) {
    static const wf_op op = {"weft_batch_spawn_at",
                             WF_CHOSEN_BATCH,
                             WF_FILL,
                             .apply_now = spawn_chosen_batch,
                             .apply_at_turn = spawn_batch_at_turn,
                             .stage = stage_chosen_batch,
                             .unstage = unstage_batch};
    wf_command *command;
    return submit_spawn_batch(w, &op, ids, desc, &command);
}

/* Makes room in the sets of a type and its needs, for `count` holders more in any of `slots`. */
static bool reserve_holders(wf_store *store, const wf_type *type, uint32_t count, uint32_t slots) {
    for (uint32_t i = 0; i <= type->needs.count; i++) {
        wf_set *set = wf_set_of(store, i ? type->needs.items[i - 1] : type);
        if (set && !wf_set_reserve(store->env->heap, set, (size_t)set->table.count + count)) return false;
        for (uint32_t slot = 0; set && slot < slots; slot += WF_PAGE_SLOTS)
            if (!wf_set_cover(store, set, slot)) return false;
    }
    return true;
}

weft_result weft_reserve(weft_world *w, uint32_t count, const weft_type *const *types, size_t type_count) {
    const char *call = "weft_reserve";
    WF_TRY(wf_require(w, call, WF_FORBID_READERS_OR_FAILED | WF_FORBID_SCOPE));
    if (type_count && !types) return wf_null(&w->env, call, "the list of types");
    wf_signature signature;
    wf_signature_clear(&signature);
    for (size_t i = 0; i < type_count; i++) {
        wf_type *type;
        WF_TRY(resolve_batch_type(w, call, types[i], &type));
        wf_signature_add(&signature, type, WEFT_NONE);
    }
    wf_store *store = w->store;
    WF_TRY(wf_index_reserve(store, call, count));
    /* A batch takes slots that were never used, even while there are free ones. */
    uint32_t slots = WF_MIN(store->head->slot_count + count, store->index.limit);
    if (!wf_index_grow(store, slots)) return wf_no_memory(store->env, call);
    for (size_t i = 0; i < type_count; i++)
        if (!reserve_holders(store, wf_types_find(&store->types, types[i]), count, slots))
            return wf_no_memory(store->env, call);
    if (!type_count) return WEFT_OK;
    if (w->mutations->spawn_tag) wf_signature_add(&signature, w->mutations->spawn_tag, WEFT_NONE);
    weft_archetype *archetype;
    WF_TRY(wf_archetype_for(w, call, WEFT_NONE, &signature, &archetype));
    archetype->info->is_reserved = true;
    return wf_columns_reserve(store, archetype, archetype->count + count) ? WEFT_OK : wf_no_memory(store->env, call);
}
