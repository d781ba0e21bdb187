/* weft_despawn_tree: in a scope, a despawn is staged for each entity that the cascade will reach. */
#include "world/despawn.h"

static const char despawn_tree_call[] = "weft_despawn_tree";

/* The cascading edge that an entity will have once the log is drained. These live in the log's memory. */
typedef struct staged_edge {
    weft_entity source, target; /* the target is WEFT_NONE where the edge is removed */
    const wf_type *type;
    bool replaced;               /* by a later command */
    struct staged_edge *earlier; /* with the same target */
} staged_edge;

void wf_staged_edges_free(weft_world *w) {
    wf_map_free(&w->scratch, &w->staged_edges.by_source);
    wf_map_free(&w->scratch, &w->staged_edges.by_target);
    w->staged_edges.read = NULL;
}

static staged_edge *find_staged_edge(const weft_world *w, weft_entity source, const wf_type *type) {
    uint32_t probe = 0;
    staged_edge *edge;
    do edge = wf_to_pointer(wf_map_next(&w->staged_edges.by_source, source, &probe));
    while (edge && edge->type != type);
    return edge;
}

static weft_entity future_target(const weft_world *w, weft_entity source, const wf_type *type) {
    const staged_edge *edge = find_staged_edge(w, source, type);
    if (edge) return edge->target;
    uint32_t link = wf_link_first(&w->store, type, source);
    return link ? wf_link_target(&w->store, link) : WEFT_NONE;
}

static void replace_in_map(wf_map *map, uint64_t key, const staged_edge *old, const staged_edge *edge) {
    if (old) wf_map_remove(map, key, wf_from_pointer(old));
    wf_map_put(map, key, wf_from_pointer(edge));
}

static bool note_staged_edge(weft_world *w, weft_entity source, const wf_type *type, weft_entity target) {
    wf_staged_edges *edges = &w->staged_edges;
    staged_edge *edge = wf_log_take(w, sizeof *edge, _Alignof(staged_edge));
    if (!edge || !wf_map_reserve(&w->scratch, &edges->by_source, (size_t)edges->by_source.count + 1) ||
        !wf_map_reserve(&w->scratch, &edges->by_target, (size_t)edges->by_target.count + 1))
        return false;
    staged_edge *old = find_staged_edge(w, source, type);
    if (old) old->replaced = true;
    *edge = (staged_edge){source, target, type, false, wf_to_pointer(wf_map_get(&edges->by_target, target))};
    replace_in_map(&edges->by_source, source, old, edge);
    replace_in_map(&edges->by_target, target, edge->earlier, edge);
    return true;
}

static bool note_value(weft_world *w, weft_entity source, const wf_type *type, const void *value) {
    return !type->info.cascade_delete || note_staged_edge(w, source, type, wf_target_of(value));
}

static bool note_command(weft_world *w, const wf_command *command) {
    weft_entity e = command->entity;
    if (command->op == WF_OP_SET) return note_value(w, e, command->type, command->value);
    if (command->op == WF_OP_REMOVE || command->op == WF_OP_REMOVE_EDGE) {
        if (!command->type->info.cascade_delete) return true;
        if (command->op == WF_OP_REMOVE_EDGE && command->other != future_target(w, e, command->type)) return true;
        return note_staged_edge(w, e, command->type, WEFT_NONE);
    }
    for (uint32_t i = 0; wf_op_has_values(command->op) && i < command->count; i++)
        if (!note_value(w, e, wf_type_of(command->values[i].type), command->values[i].data)) return false;
    return true;
}

static bool note_commands(weft_world *w, const wf_command *first) {
    for (const wf_command *command = first; command; command = command->next)
        if (!note_command(w, command)) return false;
    return true;
}

/* Each command is read once: the rest of the wave that is being applied, and then the log as it grows. */
static bool read_staged_edges(weft_world *w, const wf_command *despawn) {
    const wf_log *log = &w->local.log;
    const wf_command *read = w->staged_edges.read;
    if (!read && log->turn && !note_commands(w, log->turn->next)) return false;
    if (!note_commands(w, read ? read->next : log->first)) return false;
    w->staged_edges.read = despawn;
    return true;
}

typedef struct doomed_tree {
    WF_VEC(weft_entity) waiting;
    wf_map seen;
    wf_command *commands; /* sources before their targets */
} doomed_tree;

static bool reach(weft_world *w, doomed_tree *tree, weft_entity e) {
    if (wf_map_get(&tree->seen, e) || !wf_index_in_use(&w->store, e)) return true;
    return wf_map_add(&w->scratch, &tree->seen, e, 1) && wf_vec_push(&w->scratch, &tree->waiting, e);
}

static bool reach_ring(weft_world *w, doomed_tree *tree, uint32_t head) {
    const wf_links *links = &w->store.links;
    const wf_type *type = wf_store_type(&w->store, wf_link_at(links, head)->type);
    if (!type->info.cascade_delete) return true;
    for (uint32_t link = wf_link_at(links, head)->next; link != head; link = wf_link_at(links, link)->next) {
        weft_entity source = wf_link_source(&w->store, link);
        if (!find_staged_edge(w, source, type) && !reach(w, tree, source)) return false;
    }
    return true;
}

static bool reach_sources(weft_world *w, doomed_tree *tree, weft_entity target) {
    const wf_links *links = &w->store.links;
    for (uint32_t head = wf_ends_of(links, wf_slot(target)).in; head; head = wf_link_at(links, head)->right)
        if (!reach_ring(w, tree, head)) return false;
    const staged_edge *edge = wf_to_pointer(wf_map_get(&w->staged_edges.by_target, target));
    for (; edge; edge = edge->earlier)
        if (!edge->replaced && !reach(w, tree, edge->source)) return false;
    return true;
}

/* Visiting each target before its sources, the last of them first, and then reversing gives the order of a cascade. */
static bool plan_tree_despawn(weft_world *w, doomed_tree *tree, wf_command *root) {
    if (!reach(w, tree, root->entity)) return false;
    while (tree->waiting.count) {
        weft_entity e = tree->waiting.items[--tree->waiting.count];
        if (!reach_sources(w, tree, e)) return false;
        if (wf_is_despawning(w, e)) continue;
        wf_command *command = e == root->entity ? root : wf_log_take(w, sizeof *command, _Alignof(wf_command));
        if (!command) return false;
        *command = (wf_command){.next = tree->commands, .op = WF_OP_DESPAWN, .entity = e};
        tree->commands = command;
    }
    return true;
}

weft_result wf_despawn_tree_stage(weft_world *w, wf_command *root) {
    doomed_tree tree = {0};
    bool planned = wf_marks_cover(w) && read_staged_edges(w, root) && plan_tree_despawn(w, &tree, root);
    wf_vec_free(&w->scratch, &tree.waiting);
    wf_map_free(&w->scratch, &tree.seen);
    if (!planned) {
        wf_staged_edges_free(w);
        return wf_no_memory(&w->store.env, despawn_tree_call);
    }
    for (wf_command *command = tree.commands, *next; command; command = next) {
        next = command->next;
        w->marks.items[wf_slot(command->entity)] |= WF_DESPAWNING;
        wf_log_append(w, command);
    }
    for (const wf_command *command = tree.commands; command != root; command = command->next)
        wf_despawn_announce(w, command->entity);
    wf_despawn_announce(w, root->entity);
    return WEFT_OK;
}

weft_result weft_despawn_tree(weft_world *w, weft_entity e) {
    WF_TRY(wf_require(w, despawn_tree_call, WF_NOT_FROZEN));
    wf_command *command = wf_command_new(w, WF_OP_DESPAWN, e, NULL);
    if (!command) return WEFT_ERROR_MEMORY;
    command->on = true;
    return wf_submit(w, command);
}
