/* Edges, as a kind of state. */
#include "store/edges.h"

static weft_result admit_edge(const wf_store *store, wf_plan *plan, const wf_type *type, weft_entity e,
                              const void *value) {
    weft_entity target = wf_target_of(value);
    if (!target || wf_link_find(store, type, e, target)) return WEFT_OK;
    plan->values++;
    if (!type->info.cascade_delete || !wf_link_would_cycle(store, type, e, target)) return WEFT_OK;
    return wf_fail(store->env, WEFT_ERROR_CONFLICT, e,
                   "%s: %s from entity " WF_ID " to " WF_ID " would form a cycle; detach the target first", plan->call,
                   type->handle.name, e, target);
}

static bool make_room_for_edges(wf_store *store, const wf_plan *plan, const wf_type *type) {
    wf_pool *pool = wf_pool_of(store, type);
    if (!wf_links_reserve(store->env->heap, &store->links, plan->values, plan->slots)) return false;
    return !wf_edges_use_pool(type) ||
           wf_pool_reserve(store->env->heap, pool, type, (size_t)pool->count + wf_plan_count(store, plan, type));
}

static bool load_edge(const wf_store *store, wf_image *image, const wf_values *edge, wf_pool *pool) {
    weft_entity target = wf_target_of(edge->data);
    if (!target) return true;
    if (!wf_links_reserve(store->env->heap, &image->links, 1, image->records.count)) return false;
    uint32_t link = wf_link_add(&image->links, &store->types, image->records.items, edge->type, wf_slot(edge->owner),
                                wf_slot(target));
    if (!pool) return true;
    wf_vec_put(&pool->owners, link);
    wf_link_at(&image->links, link)->payload = pool->count;
    return true;
}

/* ---- Walks, by target and then in link order ---- */

static void list_ring(const wf_store *store, uint32_t head, wf_values_fn *visit, void *ctx) {
    const wf_link *nodes = store->links.nodes.items;
    weft_entity target = wf_link_target(store, head);
    wf_values edge = {.type = wf_store_type(store, nodes[head].type), .data = &target, .count = 1};
    if (edge.type->info.transient) return;
    for (uint32_t link = nodes[head].next; link != head; link = nodes[link].next) {
        if (edge.type->handle.size > sizeof target) edge.data = wf_edge_value(store, link);
        edge.owner = wf_link_source(store, link);
        visit(&edge, ctx);
    }
}

static void list_edges(const wf_store *store, wf_values_fn *visit, void *ctx) {
    const wf_links *links = &store->links;
    for (uint32_t slot = 1; slot < links->ends.count; slot++)
        for (uint32_t head = links->ends.items[slot].in; head; head = wf_link_at(links, head)->right)
            list_ring(store, head, visit, ctx);
}

static weft_result hash_ring(const wf_store *store, wf_hasher *h, uint32_t head) {
    const wf_link *nodes = store->links.nodes.items;
    const wf_type *type = wf_store_type(store, nodes[head].type);
    if (type->info.transient) return WEFT_OK;
    wf_hasher_add(h, type->key ^ nodes[head].target);
    for (uint32_t link = nodes[head].next; link != head; link = nodes[link].next) {
        wf_hasher_add(h, nodes[link].source);
        if (nodes[link].payload) WF_TRY(wf_hasher_add_values(h, type, wf_edge_value(store, link), 1));
    }
    return WEFT_OK;
}

static weft_result hash_edges(const wf_store *store, wf_hasher *h) {
    const wf_links *links = &store->links;
    if (!links->live) return WEFT_OK;
    for (uint32_t slot = 1; slot < links->ends.count; slot++)
        for (uint32_t head = links->ends.items[slot].in; head; head = wf_link_at(links, head)->right)
            WF_TRY(hash_ring(store, h, head));
    return WEFT_OK;
}

static uint64_t newest_edge_stamp(const wf_store *store) { return store->links.stamp; }

/* NULL, or what is wrong with `*culprit`. */
static const char *check_link(const wf_store *store, uint32_t link, weft_entity *culprit) {
    const wf_links *links = &store->links;
    const wf_link *node = wf_link_at(links, link), *next = wf_link_at(links, node->next);
    const wf_type *type = wf_store_type(store, node->type);
    uint32_t row;
    *culprit = wf_link_target(store, link);
    if (!wf_index_find(store, *culprit, &row)) return "an edge outlived its target";
    if (next->previous != link || next->target != node->target || next->type != node->type || next == node)
        return "a ring of sources is broken";
    if (!node->source) return wf_link_sources(links, type, node->target) == link ? NULL : "a ring of sources is lost";
    *culprit = wf_link_source(store, link);
    const weft_archetype *archetype = wf_index_find(store, *culprit, &row);
    weft_entity target = wf_link_target(store, link);
    if (!archetype || !wf_column_of_edge(archetype, type, target) ||
        wf_link_find(store, type, *culprit, target) != link)
        return "an edge is missing from its source";
    if (node->payload && wf_pool_of(store, type)->owners.items[node->payload - 1] != link)
        return "an edge lost its value";
    return NULL;
}

/* A target is the one thing here that a program can break, so this error says how. */
static weft_result check_targets(const wf_store *store, const char *call, const weft_archetype *archetype,
                                 const weft_column_ *column) {
    for (uint32_t row = 0; row < archetype->count; row++) {
        weft_entity e = wf_entities(archetype)[row];
        uint32_t link = column->target ? wf_link_find(store, column->type, e, column->target)
                                       : wf_link_first(store, column->type, e);
        weft_entity linked = link ? wf_link_target(store, link) : WEFT_NONE;
        if (wf_target_of(wf_cell(column, row)) != linked || (column->target && !link))
            return wf_fail(store->env, WEFT_ERROR_STATE, e,
                           "%s: the target of %s on entity " WF_ID " was overwritten; change targets with weft_set",
                           call, column->type->handle.name, e);
    }
    return WEFT_OK;
}

static weft_result check_edges(const wf_store *store, const char *call) {
    for (uint32_t link = 1; link < store->links.nodes.count; link++) {
        weft_entity culprit;
        const char *problem = wf_link_at(&store->links, link)->target ? check_link(store, link, &culprit) : NULL;
        if (problem) return wf_damaged(store, call, culprit, problem);
    }
    for (uint32_t i = 0; i < store->all.count; i++)
        WF_EACH_COLUMN(column, store->all.items[i])
            if (wf_is_relationship(column->type)) WF_TRY(check_targets(store, call, store->all.items[i], column));
    return WEFT_OK;
}

/* ---- Copies. The stamp of the links covers the pools too. ---- */

static weft_result reserve_saved_edges(wf_transfer *t) {
    return wf_links_reserve_copy(t->store->env->heap, &t->image->links, &t->store->links)
               ? WEFT_OK
               : wf_no_memory(t->store->env, t->call);
}

static weft_result reserve_restored_edges(wf_transfer *t) {
    return wf_links_reserve_copy(t->store->env->heap, &t->store->links, &t->image->links)
               ? WEFT_OK
               : wf_no_memory(t->store->env, t->call);
}

static void save_edges(wf_transfer *t) {
    if (t->store->links.stamp > t->since)
        wf_links_copy(&t->image->links, &t->store->links);
    else
        t->skipped |= WF_KEPT_BY(WF_KIND_EDGES);
}

static void restore_edges(wf_transfer *t) {
    if (t->store->links.stamp > t->since) {
        wf_links_copy(&t->store->links, &t->image->links);
        t->store->links.stamp = t->store->head->tick;
    } else {
        t->skipped |= WF_KEPT_BY(WF_KIND_EDGES);
    }
}

static void install_edges(wf_transfer *t) {
    WF_SWAP(wf_links, t->store->links, t->image->links);
    t->store->links.stamp = t->store->head->tick;
}

static void clear_edges(wf_store *store) {
    wf_links_clear(&store->links);
    store->links.stamp = store->head->tick;
    for (uint32_t i = 0; i < store->types.all.count; i++) {
        if (!wf_is_relationship(wf_store_type(store, i))) continue;
        wf_pool_clear(store->env, &store->pools.items[i], wf_store_type(store, i));
        store->pools.items[i].stamp = store->head->tick;
    }
}

static void free_edges(wf_store *store) { wf_links_free(store->env->heap, &store->links); }
static void free_saved_edges(const wf_store *store, wf_image *image) { wf_links_free(store->env->heap, &image->links); }

const wf_kind wf_edges = {
    .keeps = wf_is_relationship,
    .admit = admit_edge,
    .make_room = make_room_for_edges,
    .put = wf_edge_put,
    .remove_all = wf_edges_remove_all,
    .remove = wf_edges_remove,
    .load = load_edge,
    .list = list_edges,
    .hash = hash_edges,
    .newest_stamp = newest_edge_stamp,
    .check = check_edges,
    .reserve = {[WF_SAVE] = reserve_saved_edges, [WF_RESTORE] = reserve_restored_edges},
    .copy = {[WF_SAVE] = save_edges, [WF_RESTORE] = restore_edges, [WF_INSTALL] = install_edges},
    .clear = clear_edges,
    .free = free_edges,
    .free_image = free_saved_edges,
};
