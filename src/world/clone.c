/* Cloning an entity, with or without its descendants. */
#include "world/despawn.h"
#include "world/spawn.h"

typedef struct cloning {
    weft_world *w;
    const wf_type *tag, *child_of;
    WF_VEC(wf_birth) births;
    WF_VEC(weft_entity) ancestors; /* by depth, the copy of the latest entity there */
} cloning;

static const char *clone_call(void) { return wf_op_name(WF_OP_CLONE); }

static weft_result copy_into_birth(weft_world *w, wf_birth *birth, bool *enabled, const wf_type *type, const void *from,
                                   bool on) {
    if (!wf_can_duplicate(type)) return wf_cannot_duplicate(&w->store.env, clone_call(), type);
    void *value = wf_log_take_value(w, type);
    if (!value) return wf_no_memory(&w->store.env, clone_call());
    if (!wf_values_copy(&w->store.env, type, value, from, 1)) return wf_copy_failed(&w->store.env, clone_call(), type);
    enabled[birth->count] = on;
    birth->values[birth->count++] = (weft_value){&type->handle, value};
    return WEFT_OK;
}

/* A sparse relationship's edge after the one in the column, or after `link`. */
static uint32_t next_pooled(const wf_store *store, const weft_column_ *column, uint32_t row, weft_entity e,
                            uint32_t link) {
    if (!column->type->info.sparse || column->type->info.exclusive) return 0;
    weft_entity after = link ? wf_link_target(store, link) : wf_target_of(wf_cell(column, row));
    return wf_link_after(&store->links, store->head.records, column->type, wf_slot(e), after);
}

static weft_result copy_entity(cloning *job, weft_entity e, weft_entity copy, weft_entity parent) {
    weft_world *w = job->w;
    uint32_t row;
    const weft_archetype *archetype = wf_index_find(&w->store, e, &row);
    size_t most = archetype->column_count;
    WF_EACH_COLUMN(column, archetype)
        for (uint32_t link = 0; (link = next_pooled(&w->store, column, row, e, link)) != 0;) most++;
    weft_value *values = wf_log_take(w, most * sizeof *values, sizeof(void *));
    bool *enabled = wf_log_take(w, most, 1);
    wf_birth fresh = {.entity = copy, .values = values, .enabled = enabled};
    if (!values || !enabled || !wf_vec_push(w->store.env.scratch, &job->births, fresh))
        return wf_no_memory(&w->store.env, clone_call());
    wf_birth *birth = &job->births.items[job->births.count - 1];
    WF_EACH_COLUMN(column, archetype) {
        const wf_type *type = column->type;
        if (type->is_key) continue;
        const void *value = parent && type == job->child_of ? &parent : wf_cell(column, row);
        WF_TRY(copy_into_birth(w, birth, enabled, type, value, !column->bits || weft_bit_(column->bits, row)));
        for (uint32_t link = 0; (link = next_pooled(&w->store, column, row, e, link)) != 0;)
            WF_TRY(copy_into_birth(w, birth, enabled, type, wf_edge_value(&w->store, link), true));
    }
    return job->tag && !wf_column_of(archetype, job->tag) ? copy_into_birth(w, birth, enabled, job->tag, job, true)
                                                          : WEFT_OK;
}

static weft_result copy_subtree(cloning *job, wf_command *command, bool staged) {
    wf_store *store = &job->w->store;
    uint32_t root = wf_slot(command->other), depth = 0, fresh = !staged, taken = 0;
    for (uint32_t link = 0; command->on && (link = wf_link_descend(store, job->child_of, root, link, &depth)) != 0;)
        fresh++;
    WF_TRY(wf_index_reserve(store, clone_call(), fresh));
    weft_entity original = command->other, copy = staged ? command->entity : wf_index_peek(store, taken++);
    for (uint32_t link = depth = 0;; copy = wf_index_peek(store, taken++)) {
        if (!wf_vec_cover(store->env.scratch, &job->ancestors, depth + 1))
            return wf_no_memory(&store->env, clone_call());
        job->ancestors.items[depth] = copy;
        WF_TRY(copy_entity(job, original, copy, depth ? job->ancestors.items[depth - 1] : WEFT_NONE));
        if (taken == fresh) return WEFT_OK;
        link = wf_link_descend(store, job->child_of, root, link, &depth);
        original = wf_link_source(store, link);
    }
}

weft_result wf_clone_apply(weft_world *w, wf_command *command, bool staged) {
    if (staged && wf_is_despawning(w, command->entity)) return WEFT_OK;
    if (!wf_index_in_use(&w->store, command->other)) return wf_dead_entity(w, clone_call(), command->other);
    if (!weft_is_alive(w, command->other)) {
        wf_abandon(w, command->entity);
        return WEFT_OK;
    }
    cloning job = {.w = w, .tag = command->type, .child_of = wf_types_find(&w->store.types, WEFT_TYPE(weft_child_of))};
    weft_result result = copy_subtree(&job, command, staged);
    wf_group group = {.births = job.births.items, .count = job.births.count, .exact = true, .announces = true};
    if (!result) result = wf_spawn_group(w, clone_call(), &group);
    for (uint32_t i = 0; i < job.births.count; i++) {
        const wf_birth *birth = &job.births.items[i];
        if (!result && !i) command->entity = birth->entity;
        for (uint32_t j = 0; j < birth->count; j++)
            wf_values_drop(&w->store.env, wf_type_of(birth->values[j].type), (void *)(uintptr_t)birth->values[j].data,
                           1);
    }
    wf_vec_free(w->store.env.scratch, &job.births);
    wf_vec_free(w->store.env.scratch, &job.ancestors);
    return result;
}

weft_entity weft_clone(weft_world *w, weft_entity e, bool children) {
    if (wf_require(w, clone_call(), WF_NOT_FROZEN)) return WEFT_NONE;
    wf_command *command = wf_command_new(w, WF_OP_CLONE, WEFT_NONE, w->spawn_tag);
    if (!command) return WEFT_NONE;
    command->other = e;
    command->on = children;
    return wf_submit(w, command) ? WEFT_NONE : command->entity;
}
