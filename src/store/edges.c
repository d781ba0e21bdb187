/* Edges: keeping a relationship's values and its links in step. */
#include "store/edges.h"

static bool uses_pool(const wf_type *type) { return type->info.sparse && !type->info.exclusive; }

bool wf_edges_reserve(wf_store *store, const wf_type *type, uint32_t count, size_t total, uint32_t more_slots) {
    wf_pool *pool = wf_pool_of(store, type);
    return wf_links_reserve(store->env.heap, &store->links, total, store->head.slot_count + more_slots) &&
           (!uses_pool(type) || wf_pool_reserve(store->env.heap, pool, type, (size_t)pool->count + count));
}

static void stamp_links(wf_store *store, uint32_t type_index) {
    store->links.stamp = store->pools.items[type_index].stamp = store->head.tick;
}

uint32_t wf_edge_link(wf_store *store, const wf_type *type, weft_entity source, weft_entity target) {
    stamp_links(store, type->index);
    return wf_link_add(&store->links, &store->types, store->head.records, type, wf_slot(source), wf_slot(target));
}

static void move_to_pool(wf_store *store, const wf_type *type, uint32_t link, const void *value) {
    wf_pool *pool = wf_pool_of(store, type);
    memcpy(wf_pool_at(pool, type, pool->count), value, type->handle.size);
    wf_vec_put(&pool->owners, link);
    wf_link_at(&store->links, link)->payload = ++pool->count;
}

/* Closes the hole of a value that was dropped or moved out. */
static void leave_pool(wf_store *store, const wf_type *type, uint32_t link) {
    wf_pool *pool = wf_pool_of(store, type);
    uint32_t hole = wf_link_at(&store->links, link)->payload - 1, last_owner = pool->owners.items[--pool->owners.count];
    memmove(wf_pool_at(pool, type, hole), wf_pool_at(pool, type, --pool->count), type->handle.size);
    pool->owners.items[hole] = last_owner;
    wf_link_at(&store->links, last_owner)->payload = hole + 1;
    wf_link_at(&store->links, link)->payload = 0;
}

void wf_edge_put(wf_store *store, const weft_archetype *archetype, uint32_t row, const wf_type *type, const void *value,
                 bool fresh) {
    weft_entity source = wf_entities(archetype)[row], target = wf_target_of(value);
    weft_column_ *column = wf_column_of_edge(archetype, type, target);
    uint32_t first = wf_link_first(store, type, source);
    uint32_t link = first && target ? wf_link_find(store, type, source, target) : 0;
    void *place = wf_cell(column, row);
    column->stamp = store->head.tick;
    if (link && wf_link_at(&store->links, link)->payload) {
        place = wf_edge_value(store, link);
        store->links.stamp = store->head.tick;
    } else if (!link && first && uses_pool(type)) {
        link = wf_edge_link(store, type, source, target);
        if (target > wf_link_target(store, first)) {
            move_to_pool(store, type, link, value);
            return;
        }
        move_to_pool(store, type, first, place);
        fresh = true;
    }
    if (!fresh) wf_values_drop(&store->env, type, place, 1);
    wf_copy(place, value, type->handle.size);
    if (link) return;
    if (first && type->info.exclusive) wf_edge_unlink(store, first);
    if (target) wf_edge_link(store, type, source, target);
}

void *wf_edge_value(const wf_store *store, uint32_t link) {
    const wf_link *node = wf_link_at(&store->links, link);
    const wf_type *type = wf_store_type(store, node->type);
    if (node->payload) return wf_pool_at(wf_pool_of(store, type), type, node->payload - 1);
    uint32_t row;
    const weft_archetype *archetype = wf_index_find(store, wf_link_source(store, link), &row);
    return wf_cell(wf_column_of_edge(archetype, type, wf_link_target(store, link)), row);
}

const void *wf_edge_after(const wf_store *store, const wf_type *type, weft_entity source, const void *value) {
    if (!uses_pool(type)) return NULL;
    uint32_t link = wf_link_after(&store->links, store->head.records, type, wf_slot(source), wf_target_of(value));
    return link ? wf_edge_value(store, link) : NULL;
}

void wf_edge_unlink(wf_store *store, uint32_t link) {
    const wf_link *node = wf_link_at(&store->links, link);
    stamp_links(store, node->type);
    if (node->payload) {
        const wf_type *type = wf_store_type(store, node->type);
        wf_values_drop(&store->env, type, wf_edge_value(store, link), 1);
        leave_pool(store, type, link);
    }
    wf_link_remove(&store->links, store->head.records, link);
}

void wf_edge_cut(wf_store *store, uint32_t link) {
    const wf_type *type = wf_store_type(store, wf_link_at(&store->links, link)->type);
    weft_entity source = wf_link_source(store, link);
    uint32_t row;
    weft_column_ *column = wf_column_of(wf_index_find(store, source, &row), type);
    bool in_column = !wf_link_at(&store->links, link)->payload;
    column->stamp = store->head.tick;
    if (in_column) wf_values_drop(&store->env, type, wf_cell(column, row), 1);
    wf_edge_unlink(store, link);
    if (!in_column) return;
    uint32_t heir = wf_link_first(store, type, source);
    memcpy(wf_cell(column, row), wf_edge_value(store, heir), type->handle.size);
    leave_pool(store, type, heir);
}

void wf_edges_unlink(wf_store *store, const wf_type *type, weft_entity source) {
    for (uint32_t link; (link = wf_link_first(store, type, source)) != 0;) wf_edge_unlink(store, link);
}
