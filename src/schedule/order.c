/* Ordering a phase's systems. The one that states a constraint is the one that moves: `before` pulls it up to the
 * other's place, and `after` holds it back until the other has run. */
#include "schedule/schedule.h"

#include <stdio.h>

#define PLACED UINT32_MAX

typedef struct order_edge {
    uint32_t first, then;
    bool pulls;
} order_edge;

typedef struct order_node {
    uint32_t rank, waiting; /* waiting for this many, or PLACED */
} order_node;

typedef struct ordering {
    wf_systems members;
    WF_VEC(order_edge) edges;
    WF_VEC(order_node) nodes;
} ordering;

static bool gather_constraints(weft_world *w, weft_phase phase, ordering *graph) {
    const wf_schedule *schedule = w->schedule;
    for (uint32_t i = 0; i < schedule->systems.count; i++) {
        wf_system *system = schedule->systems.items[i];
        if (system->phase != phase) continue;
        system->position = graph->members.count;
        if (!wf_vec_push(&w->scratch, &graph->members, system) ||
            !wf_vec_push(&w->scratch, &graph->nodes, (order_node){system->position, 0}))
            return false;
    }
    for (uint32_t i = 0; i < graph->members.count; i++) {
        const wf_system *system = graph->members.items[i];
        for (uint32_t j = 0; j < system->constraints.count; j++) {
            wf_constraint constraint = system->constraints.items[j];
            const wf_system *other = wf_to_pointer(wf_map_get(&schedule->systems_by_name, constraint.name));
            if (!other || other->phase != phase) continue;
            order_edge edge = {constraint.before ? i : other->position, constraint.before ? other->position : i,
                               constraint.before};
            if (!wf_vec_push(&w->scratch, &graph->edges, edge)) return false;
            graph->nodes.items[edge.then].waiting++;
        }
    }
    return true;
}

static void pull_ranks(ordering *graph) {
    order_node *nodes = graph->nodes.items;
    for (bool moved = true; moved;) {
        moved = false;
        for (uint32_t i = 0; i < graph->edges.count; i++) {
            order_edge edge = graph->edges.items[i];
            if (!edge.pulls || nodes[edge.first].rank <= nodes[edge.then].rank) continue;
            nodes[edge.first].rank = nodes[edge.then].rank;
            moved = true;
        }
    }
}

/* False if those that are left all wait for each other. */
static bool place_next(ordering *graph, wf_systems *order) {
    order_node *nodes = graph->nodes.items;
    uint32_t best = PLACED;
    for (uint32_t i = 0; i < graph->nodes.count; i++)
        if (!nodes[i].waiting && (best == PLACED || nodes[i].rank < nodes[best].rank)) best = i;
    if (best == PLACED) return false;
    nodes[best].waiting = PLACED;
    wf_vec_put(order, graph->members.items[best]);
    for (uint32_t i = 0; i < graph->edges.count; i++)
        if (graph->edges.items[i].first == best) nodes[graph->edges.items[i].then].waiting--;
    return true;
}

/* There was no cycle without the culprit, so going back through what each system waits for comes round to it. */
static weft_result refuse_cycle(const weft_world *w, const char *call, const ordering *graph,
                                const wf_system *culprit) {
    char path[WEFT_MAX_MESSAGE / 2] = "", longer[WEFT_MAX_MESSAGE];
    const char *nearest = NULL;
    uint32_t at = culprit->position;
    do {
        const order_edge *edge = graph->edges.items;
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a cycle has edges */
        while (edge->then != at || graph->nodes.items[edge->first].waiting == PLACED) edge++;
        at = edge->first;
        if (!nearest) nearest = graph->members.items[at]->name;
        (void)snprintf(longer, sizeof longer, "%s -> %s", graph->members.items[at]->name, path);
        if (strlen(longer) < sizeof path) memcpy(path, longer, strlen(longer) + 1);
    } while (at != culprit->position);
    return wf_refuse(&w->store.env, WEFT_ERROR_CONFLICT,
                     "%s: \"%s\" cannot run after \"%s\": %s%s would form a cycle; drop one before or after", call,
                     culprit->name, nearest, path, culprit->name);
}

weft_result wf_order_phase(weft_world *w, const char *call, weft_phase phase, const wf_system *culprit,
                           wf_systems *order) {
    ordering graph = {0};
    weft_result result = WEFT_OK;
    if (!gather_constraints(w, phase, &graph) || !wf_vec_reserve(&w->scratch, order, graph.members.count))
        result = wf_no_memory(&w->store.env, call);
    if (!result && !graph.edges.count) WF_SWAP(wf_systems, *order, graph.members);
    if (!result) pull_ranks(&graph);
    while (!result && order->count < graph.members.count)
        if (!place_next(&graph, order)) result = refuse_cycle(w, call, &graph, culprit);
    wf_vec_free(&w->scratch, &graph.members);
    wf_vec_free(&w->scratch, &graph.edges);
    wf_vec_free(&w->scratch, &graph.nodes);
    return result;
}
