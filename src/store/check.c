/* The store's invariants. */
#include "store/edges.h"

/* Each check gives NULL, or what is wrong with `*culprit`. */

static const char *check_rows(const wf_store *store, const weft_archetype *archetype, weft_entity *culprit) {
    if (archetype->count > archetype->capacity || archetype->info->pending) return "an archetype's row count is wrong";
    for (uint32_t row = 0; row < archetype->count; row++) {
        uint32_t found;
        *culprit = wf_entities(archetype)[row];
        if (wf_index_find(store, *culprit, &found) != archetype || found != row) return "a row and its record disagree";
    }
    return NULL;
}

static const char *check_slots(const wf_store *store, size_t rows, weft_entity *culprit) {
    for (uint32_t i = 0; i < store->index.free.count; i++) {
        uint64_t record = store->head.records[store->index.free.items[i]];
        *culprit = wf_index_id(store, store->index.free.items[i]);
        if (wf_record_place(record) != WF_FREE || wf_record_row(record) != i) return "the free list is damaged";
    }
    *culprit = WEFT_NONE;
    return rows + store->index.free.count + 1 == store->head.slot_count ? NULL : "a slot is neither alive nor free";
}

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
            return wf_fail(&store->env, WEFT_ERROR_STATE, e,
                           "%s: the target of %s on entity " WF_ID " was overwritten; change targets with weft_set",
                           call, column->type->handle.name, e);
    }
    return WEFT_OK;
}

weft_result wf_store_check(const wf_store *store, const char *call) {
    const wf_archetypes *all = &store->all.archetypes;
    const char *problem = NULL;
    weft_entity culprit = WEFT_NONE;
    size_t rows = 0;
    for (uint32_t i = 0; !problem && i < all->count; i++) {
        problem = check_rows(store, all->items[i], &culprit);
        rows += all->items[i]->count;
    }
    if (!problem) problem = check_slots(store, rows, &culprit);
    for (uint32_t link = 1; !problem && link < store->links.nodes.count; link++)
        if (wf_link_at(&store->links, link)->target) problem = check_link(store, link, &culprit);
    if (problem)
        return wf_fail(&store->env, WEFT_ERROR_STATE, culprit,
                       "%s: %s, at entity " WF_ID "; look for a write past a column or through a stale pointer", call,
                       problem, culprit);
    for (uint32_t i = 0; i < all->count; i++)
        WF_EACH_COLUMN(column, all->items[i])
            if (wf_is_relationship(column->type)) WF_TRY(check_targets(store, call, all->items[i], column));
    return WEFT_OK;
}
