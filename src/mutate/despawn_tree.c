/* weft_despawn_tree: in a scope, a despawn is staged for each entity that the cascade will reach. */
#include "mutate/despawn.h"
#include "mutate/prefab.h"
#include "mutate/set.h"
#include "store/links.h"

/* What one command does to a cascading edge. These live in the log's memory. */
typedef struct staged_edge {
    const wf_command *command;
    const wf_type *type; /* NULL where a spawn-at replaces every edge */
    weft_entity target;  /* WEFT_NONE where the edge is removed */
    struct staged_edge *earlier_of_source, *earlier_of_target;
} staged_edge;

static bool is_waiting(const weft_world *w, const staged_edge *edge) {
    return !edge->command->had_turn && edge->command != w->log.turn;
}

/* Whether `source` will have this edge once the log is drained. The latest command that bears on it decides. */
static bool will_have_edge(const weft_world *w, weft_entity source, const wf_type *type, weft_entity target) {
    const staged_edge *edge = wf_to_pointer(wf_map_get(&w->mutations->staged_edges.by_source, source));
    for (; edge; edge = edge->earlier_of_source) {
        if (!is_waiting(w, edge)) break;
        if (edge->type && edge->type != type) continue;
        if (edge->command->op != &wf_op_remove_edge || edge->command->other == target) return edge->target == target;
    }
    uint32_t link = wf_link_first(w->store, type, source);
    return link && wf_link_target(w->store, link) == target;
}

static bool note_staged_edge(weft_world *w, const wf_command *command, const wf_type *type, weft_entity target) {
    struct wf_staged_edges *edges = &w->mutations->staged_edges;
    staged_edge *edge = wf_log_take(w, sizeof *edge, _Alignof(staged_edge));
    if (!edge || !wf_map_room(w->env.scratch, &edges->by_source) || !wf_map_room(w->env.scratch, &edges->by_target))
        return false;
    *edge = (staged_edge){.command = command, .type = type, .target = target};
    edge->earlier_of_source = wf_to_pointer(wf_map_replace(&edges->by_source, command->entity, wf_from_pointer(edge)));
    if (target)
        edge->earlier_of_target = wf_to_pointer(wf_map_replace(&edges->by_target, target, wf_from_pointer(edge)));
    return true;
}

static bool note_value(weft_world *w, const wf_command *command, const wf_type *type, const void *value) {
    return !type->info.cascade_delete || note_staged_edge(w, command, type, wf_target_of(value));
}

static bool note_values(weft_world *w, const wf_command *command, const weft_value *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (!note_value(w, command, wf_type_of(values[i].type), values[i].data)) return false;
    return true;
}

static bool note_command(weft_world *w, const wf_command *command) {
    if (command->op == &wf_op_set) return note_value(w, command, command->type, command->value);
    if (command->op == &wf_op_remove || command->op == &wf_op_remove_edge)
        return !command->type->info.cascade_delete || note_staged_edge(w, command, command->type, WEFT_NONE);
    if (command->op->subject == WF_CHOSEN_ENTITY && !note_staged_edge(w, command, NULL, WEFT_NONE)) return false;
    if (command->op == &wf_op_spawn_prefab) {
        const wf_spawn_row *root = ((const wf_prefab_version *)command->source)->parts.group.rows;
        if (!note_values(w, command, root->values, root->count)) return false;
    }
    return command->op->payload != WF_VALUES || note_values(w, command, command->values, command->count);
}

static bool note_commands(weft_world *w, const wf_command *first) {
    for (const wf_command *command = first; command; command = command->next)
        if (!note_command(w, command)) return false;
    return true;
}

/* Each command is read once: the rest of the wave that is being applied, and then the log as it grows. */
static bool read_staged_edges(weft_world *w, const wf_command *despawn) {
    const wf_log *log = &w->log;
    struct wf_staged_edges *edges = &w->mutations->staged_edges;
    if (edges->wave != w->stage->waves) wf_staged_edges_forget(w);
    edges->wave = w->stage->waves;
    w->has_scope_notes = true;
    const wf_command *read = edges->read;
    if (!read && log->turn && !note_commands(w, log->turn->next)) return false;
    if (!note_commands(w, read ? read->next : log->first)) return false;
    edges->read = despawn;
    return true;
}

typedef struct tree_step {
    weft_entity entity;
    bool is_leaving; /* its sources are done */
} tree_step;

typedef struct doomed_tree {
    WF_VEC(tree_step) steps; /* the next is the last */
    wf_map seen;
    wf_command *commands, **end; /* sources before their targets */
} doomed_tree;

static bool reach(weft_world *w, doomed_tree *tree, weft_entity source, const wf_type *type, weft_entity target) {
    if (!wf_in_use(w, source) || !will_have_edge(w, source, type, target)) return true;
    return wf_vec_push(w->env.scratch, &tree->steps, ((tree_step){source, false}));
}

static bool reach_ring(weft_world *w, doomed_tree *tree, uint32_t head, weft_entity target) {
    const wf_links *links = &w->store->links;
    const wf_type *type = wf_store_type(w->store, wf_link_at(links, head)->type);
    if (!type->info.cascade_delete) return true;
    for (uint32_t link = wf_link_at(links, head)->next; link != head; link = wf_link_at(links, link)->next)
        if (!reach(w, tree, wf_link_source(w->store, link), type, target)) return false;
    return true;
}

static bool reach_sources(weft_world *w, doomed_tree *tree, weft_entity target) {
    const wf_links *links = &w->store->links;
    for (uint32_t head = wf_ends_of(links, wf_slot(target)).in; head; head = wf_link_at(links, head)->right)
        if (!reach_ring(w, tree, head, target)) return false;
    const staged_edge *edge = wf_to_pointer(wf_map_get(&w->mutations->staged_edges.by_target, target));
    for (; edge; edge = edge->earlier_of_target)
        if (!reach(w, tree, edge->command->entity, edge->type, target)) return false;
    return true;
}

/* The sources are turned round, so that the first of them is the next step. */
static bool enter_entity(weft_world *w, doomed_tree *tree, weft_entity e) {
    if (wf_map_get(&tree->seen, e)) return true;
    if (!wf_map_add(w->env.scratch, &tree->seen, e, 1) ||
        !wf_vec_push(w->env.scratch, &tree->steps, ((tree_step){e, true})))
        return false;
    uint32_t first = tree->steps.count;
    if (!reach_sources(w, tree, e)) return false;
    for (uint32_t last = tree->steps.count - 1; first < last; first++, last--)
        WF_SWAP(tree_step, tree->steps.items[first], tree->steps.items[last]);
    return true;
}

static bool leave_entity(weft_world *w, doomed_tree *tree, weft_entity e, wf_command *root) {
    if (wf_is_despawning(w, e)) return true;
    wf_command *command = e == root->entity ? root : wf_log_take(w, sizeof *command, _Alignof(wf_command));
    if (!command) return false;
    *command = (wf_command){.op = &wf_op_despawn, .entity = e};
    *tree->end = command;
    tree->end = &command->next;
    return true;
}

/* Depth first, as a cascade goes, so that an entity with two parents in the tree comes before both. */
static bool plan_tree_despawn(weft_world *w, doomed_tree *tree, wf_command *root) {
    tree->end = &tree->commands;
    bool planned = enter_entity(w, tree, root->entity);
    while (planned && tree->steps.count) {
        tree_step step = tree->steps.items[--tree->steps.count];
        planned = step.is_leaving ? leave_entity(w, tree, step.entity, root) : enter_entity(w, tree, step.entity);
    }
    return planned;
}

static bool is_target(const weft_world *w, weft_entity e) {
    return wf_ends_of(&w->store->links, wf_slot(e)).in || wf_map_get(&w->mutations->staged_edges.by_target, e);
}

static weft_result stage_tree_despawn(weft_world *w, wf_command *root) {
    doomed_tree tree = {0};
    bool planned = wf_marks_cover(w) && read_staged_edges(w, root);
    if (planned && !is_target(w, root->entity)) {
        root->op = &wf_op_despawn;
        return root->op->stage(w, root);
    }
    planned = planned && plan_tree_despawn(w, &tree, root);
    wf_vec_free(w->env.scratch, &tree.steps);
    wf_map_free(w->env.scratch, &tree.seen);
    if (!planned) {
        wf_staged_edges_forget(w);
        return wf_no_memory(&w->env, "weft_despawn_tree");
    }
    for (wf_command *command = tree.commands, *next; command; command = next) {
        next = command->next;
        *wf_mark_of(w, command->entity) |= WF_DESPAWNING;
        wf_log_append(w, command);
    }
    /* Observers append to the log behind the root. */
    for (const wf_command *command = tree.commands; command != root; command = command->next)
        wf_despawn_announce(w, command->entity);
    wf_despawn_announce(w, root->entity);
    return WEFT_OK;
}

weft_result weft_despawn_tree(weft_world *w, weft_entity e) {
    static const wf_op op = {"weft_despawn_tree", WF_ANY_ENTITY, .apply_now = wf_despawn_now,
                             .stage = stage_tree_despawn, .despawns = true};
    return wf_despawn_submit(w, e, &op);
}
