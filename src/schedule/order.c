/* Ordering a phase's systems. The one that states a constraint is the one that moves: `before` pulls it up to the
 * other's place, and `after` holds it back until the other has run. */
#include "schedule/constraint.h"

#define NO_RANK UINT64_MAX

/* Gives a system's rank to all that are pulled up to it, directly or not, and have none yet. */
static void pull_up_to(wf_node *start) {
    wf_node *last = start;
    start->rank = start->system->serial;
    start->next_visited = NULL;
    for (const wf_node *at = start; at; at = at->next_visited) {
        for (const wf_constraint *edge = at->edges[WF_THEN]; edge; edge = edge->next[WF_THEN]) {
            wf_node *first = edge->ends[WF_FIRST];
            if (!edge->before || !wf_constraint_binds(edge) || first->rank != NO_RANK) continue;
            first->rank = start->rank;
            first->next_visited = NULL;
            last = last->next_visited = first;
        }
    }
}

static void rank_members(const wf_systems *members) {
    /* Most often they stand as they were added. */
    uint32_t sorted = 1;
    while (sorted < members->count && members->items[sorted - 1]->serial < members->items[sorted]->serial) sorted++;
    wf_sort(members->items, WF_MIN(sorted, members->count), members->count, sizeof(void *), wf_added_earlier);
    for (uint32_t i = 0; i < members->count; i++) {
        wf_node *node = members->items[i]->node;
        node->rank = NO_RANK;
        node->waiting = 0;
        for (const wf_constraint *edge = node->edges[WF_THEN]; edge; edge = edge->next[WF_THEN])
            node->waiting += wf_constraint_binds(edge);
    }
    for (uint32_t i = 0; i < members->count; i++)
        if (members->items[i]->node->rank == NO_RANK) pull_up_to(members->items[i]->node);
}

static bool runs_later(const void *first, const void *second) {
    const wf_system *a = *(wf_system *const *)first, *b = *(wf_system *const *)second;
    return a->node->rank != b->node->rank ? a->node->rank > b->node->rank : a->serial > b->serial;
}

/* `ready` is a binary heap of the systems that wait for nothing. */
static void push_ready(wf_systems *ready, wf_system *system) {
    uint32_t at = ready->count++;
    while (at && runs_later(&ready->items[(at - 1) / 2], &system)) {
        ready->items[at] = ready->items[(at - 1) / 2];
        at = (at - 1) / 2;
    }
    ready->items[at] = system;
}

static wf_system *pop_ready(wf_systems *ready) {
    wf_system *soonest = ready->items[0];
    ready->items[0] = ready->items[--ready->count];
    wf_sift_down(ready->items, 0, ready->count, sizeof(void *), runs_later);
    return soonest;
}

void wf_order_phase(wf_phase *phase) {
    rank_members(&phase->members);
    /* The heap borrows the members' array. It never outgrows the part that was read, and the order holds them all. */
    wf_systems ready = {.items = phase->members.items};
    for (uint32_t i = 0; i < phase->members.count; i++)
        if (!phase->members.items[i]->node->waiting) push_ready(&ready, phase->members.items[i]);
    phase->order.count = 0;
    while (ready.count) {
        wf_system *system = pop_ready(&ready);
        system->position = phase->order.count;
        wf_vec_put(&phase->order, system);
        for (const wf_constraint *edge = system->node->edges[WF_FIRST]; edge; edge = edge->next[WF_FIRST]) {
            wf_node *then = edge->ends[WF_THEN];
            if (wf_constraint_binds(edge) && !--then->waiting) push_ready(&ready, then->system);
        }
    }
    wf_vec_copy(&phase->members, &phase->order);
    phase->stale = phase->is_grouped = false;
}
