/* Cloning an entity, with or without its descendants. */
#include "mutate/copier.h"
#include "mutate/despawn.h"
#include "mutate/spawn.h"
#include "store/links.h"

/* The entities to copy, depth first. */
typedef struct originals {
    WF_VEC(weft_entity) list;
    wf_map numbers; /* one more than the place of each in the list */
} originals;

static bool add_original(wf_heap *scratch, originals *tree, weft_entity e) {
    return wf_vec_push(scratch, &tree->list, e) && wf_map_add(scratch, &tree->numbers, e, tree->list.count);
}

static bool list_originals(const wf_store *store, originals *tree, weft_entity root, bool children) {
    if (!add_original(store->env->scratch, tree, root)) return false;
    if (!children) return true;
    const wf_type *child_of = wf_types_find(&store->types, WEFT_TYPE(weft_child_of));
    uint32_t depth = 0, link = wf_link_descend(store, child_of, wf_slot(root), 0, &depth);
    while (link) {
        if (!add_original(store->env->scratch, tree, wf_link_source(store, link))) return false;
        link = wf_link_descend(store, child_of, wf_slot(root), link, &depth);
    }
    return true;
}

static uint32_t number_of_original(const void *source, weft_entity e) {
    uint64_t found = wf_map_get(&((const originals *)source)->numbers, e);
    return found ? (uint32_t)found - 1 : WF_NOT_COPIED;
}

/* Stores what went wrong in the copier. */
static bool clone_value(const wf_values *original, void *ctx) {
    wf_copier *copier = ctx;
    const wf_env *env = &copier->world->env;
    const wf_type *type = original->type;
    /* A copy has a spawn event, and nothing is going to fill it in. */
    if (type->traits & WF_UNIQUE || type == copier->world->mutations->placeholder_tag) return true;
    /* What one machine alone holds must not decide whether there is a copy. */
    if (type->traits & WF_LOCAL && !wf_can_duplicate(type)) return true;
    void *value = wf_can_duplicate(type) ? wf_copier_room(copier, type) : NULL;
    if (!value) {
        copier->result =
            wf_can_duplicate(type) ? wf_no_memory(env, copier->call) : wf_cannot_duplicate(env, copier->call, type);
    } else if (!wf_values_copy(env, type, value, original->data, 1)) {
        copier->result = wf_copy_failed(env, copier->call, type);
    } else {
        wf_copier_redirect(copier, type, value);
        wf_copier_add(copier, type, value, original->on);
    }
    return !copier->result;
}

static weft_result clone_tree(wf_copier *copier, originals *tree, wf_command *command) {
    const wf_store *store = copier->world->store;
    const wf_type *state_tag = command->type;
    if (!list_originals(store, tree, command->other, command->on)) return wf_no_memory(store->env, copier->call);
    WF_TRY(wf_copier_begin(copier, tree->list.count, command->entity));
    for (; copier->current < tree->list.count; copier->current++) {
        wf_spawn_row *row = &copier->group.rows[copier->current];
        row->announces = !row->staged;
        if (!wf_store_visit_entity(store, tree->list.items[copier->current], clone_value, copier))
            return copier->result;
        if (!state_tag || wf_copier_has(copier, state_tag)) continue;
        if (!clone_value(&(wf_values){state_tag, state_tag->info.defaults, 1, .on = true}, copier))
            return copier->result;
    }
    WF_TRY(wf_copier_spawn(copier));
    command->entity = copier->group.rows[0].entity;
    return WEFT_OK;
}

/* The command has an ID if it was staged. */
static weft_result apply_clone(weft_world *w, wf_command *command) {
    if (weft_is_despawning(w, command->entity)) return WEFT_OK;
    if (!wf_in_use(w, command->other)) return wf_dead_entity(w, command->op->call, command->other);
    if (!wf_is_alive(w, command->other)) {
        wf_spawn_cancel(w, command->entity);
        return WEFT_OK;
    }
    originals tree = {0};
    wf_copier copier = {w, w->env.scratch, command->op->call, number_of_original, &tree, .keeps_outsiders = true};
    weft_result result = clone_tree(&copier, &tree, command);
    wf_copier_end(&copier);
    wf_vec_free(w->env.scratch, &tree.list);
    wf_map_free(w->env.scratch, &tree.numbers);
    return result;
}

weft_entity weft_clone(weft_world *w, weft_entity e, bool children) {
    static const wf_op op = {"weft_clone",
                             WF_NEW_ENTITY,
                             WF_ORIGINAL,
                             .apply_now = apply_clone,
                             .apply_at_turn = apply_clone,
                             .stage = wf_spawn_stage,
                             .unstage = wf_spawn_unstage,
                             .cancel = wf_spawn_call_off};
    if (wf_require(w, op.call, WF_FORBID_FROZEN)) return WEFT_NONE;
    wf_command *command = wf_command_new(w, &op, WEFT_NONE, w->mutations->spawn_tag);
    if (!command) return WEFT_NONE;
    command->other = e;
    command->on = children;
    return wf_submit(w, command) ? WEFT_NONE : command->entity;
}
