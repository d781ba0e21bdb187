/* Cloning an entity, with or without its descendants. */
#include "mutate/clone.h"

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

/* Stops one past the limit. */
static bool list_originals(const wf_store *store, originals *tree, wf_tree_copy copy) {
    weft_entity root = copy.root;
    if (!add_original(store->env->scratch, tree, root)) return false;
    if (!copy.children) return true;
    const wf_type *child_of = wf_types_find(&store->types, WEFT_TYPE(weft_child_of));
    uint32_t depth = 0, link = wf_link_descend(store, child_of, wf_slot(root), 0, &depth);
    while (link && tree->list.count <= copy.limit) {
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
    const wf_type *type = original->type;
    /* A copy has a spawn event, and nothing is going to fill it in. */
    if (type->traits & WF_UNIQUE || type == copier->world->mutations->placeholder_tag) return true;
    copier->result = wf_copier_duplicate(copier, type, original->data, original->on);
    return !copier->result;
}

static weft_result copy_originals(wf_copier *copier, originals *tree, wf_tree_copy copy) {
    const wf_store *store = copier->world->store;
    if (!list_originals(store, tree, copy)) return wf_no_memory(store->env, copier->call);
    if (tree->list.count > copy.limit)
        return wf_fail(store->env, WEFT_ERROR_LIMIT, copy.root,
                       "%s: the tree of entity " WF_ID " has over %" PRIu32 " entities; split it", copier->call,
                       copy.root, copy.limit);
    WF_TRY(wf_copier_begin(copier, tree->list.count, copy.first));
    for (; copier->current < tree->list.count; copier->current++) {
        wf_spawn_row *row = &copier->group.rows[copier->current];
        row->announces = !row->staged;
        if (!wf_store_visit_entity(store, tree->list.items[copier->current], clone_value, copier))
            return copier->result;
        WF_TRY(wf_copier_supply(copier, copy.tag));
    }
    return WEFT_OK;
}

weft_result wf_copy_tree(wf_copier *copier, wf_tree_copy copy) {
    originals tree = {0};
    copier->number_of = number_of_original;
    copier->source = &tree;
    copier->keeps_outsiders = true;
    weft_result result = copy_originals(copier, &tree, copy);
    copier->source = NULL;
    wf_vec_free(copier->world->env.scratch, &tree.list);
    wf_map_free(copier->world->env.scratch, &tree.numbers);
    return result;
}

/* The command has an ID if it was staged. */
static weft_result apply_clone(weft_world *w, wf_command *command) {
    if (weft_is_despawning(w, command->entity)) return WEFT_OK;
    if (!wf_in_use(w, command->other)) return wf_dead_entity(w, command->op->call, command->other);
    if (!wf_is_alive(w, command->other)) {
        wf_spawn_cancel(w, command->entity);
        return WEFT_OK;
    }
    wf_copier copier = {w, w->env.scratch, .call = command->op->call};
    weft_result result = wf_copy_tree(
        &copier, (wf_tree_copy){command->other, command->on, command->entity, command->type, WEFT_MAX_SLOTS});
    if (!result) result = wf_copier_spawn(&copier);
    if (!result) command->entity = copier.group.rows[0].entity;
    wf_copier_drop(&copier);
    wf_copier_free(&copier);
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
