/* Reading edges: the text lists them with their sources, and a document by target, in link order. */
#include "reader.h"

#include <stdlib.h>

/* Edges that "link_order" lists rank by their place there; the others follow, in the order of the text. */
#define UNLISTED ((uint64_t)1 << 32)

typedef struct edge {
    uint32_t type;
    weft_entity target, source;
    uint64_t rank;
    const wf_json_entity *owner;
    json_t *value;
} edge;

typedef struct edge_list {
    edge *items;
    size_t count;
} edge_list;

static int order_by_target(const edge *a, const edge *b) {
    return a->type != b->type ? wf_json_order(a->type, b->type)
                              : wf_json_order(wf_json_slot(a->target), wf_json_slot(b->target));
}

static int order_by_ends(const void *a, const void *b) {
    int order = order_by_target(a, b);
    return order ? order : wf_json_order(((const edge *)a)->source, ((const edge *)b)->source);
}

static int order_by_rank(const void *a, const void *b) {
    int order = order_by_target(a, b);
    return order ? order : wf_json_order(((const edge *)a)->rank, ((const edge *)b)->rank);
}

static bool add_edge(wf_reader *r, edge_list *edges, edge found) {
    const json_t *target = json_object_get(found.value, "target");
    r->call->field = NULL;
    if (!target)
        return wf_json_refuse(r->call, "the edge has no target; write {\"target\": ...} with an entity's \"id\"");
    r->call->field = "target";
    if (!wf_read_reference(r, target, true, &found.target)) return false;
    edges->items = wf_json_grow(r->call, edges->items, edges->count, sizeof *edges->items);
    if (!edges->items) return false;
    found.rank = UNLISTED + edges->count;
    edges->items[edges->count++] = found;
    return true;
}

static bool gather_edges(wf_reader *r, edge_list *edges, const wf_json_entity *entity) {
    const char *name;
    json_t *value;
    json_object_foreach(entity->components, name, value) {
        uint32_t type = wf_find_type(r, name);
        if (r->types[type].kind != WEFT_KIND_RELATIONSHIP) continue;
        wf_enter_entity(r, entity);
        r->call->type = name;
        for (size_t i = 0; i < wf_json_count(value); i++) {
            edge found = {.type = type, .source = entity->id, .owner = entity, .value = wf_json_item(value, i)};
            if (!add_edge(r, edges, found)) return false;
        }
    }
    return true;
}

static bool refuse_repeats(wf_reader *r, const edge_list *edges) {
    for (size_t i = 1; i < edges->count; i++) {
        if (order_by_ends(&edges->items[i - 1], &edges->items[i])) continue;
        wf_enter_entity(r, edges->items[i].owner);
        r->call->type = r->types[edges->items[i].type].name;
        return wf_json_refuse(r->call, "two edges have the same target; keep one of the two");
    }
    return true;
}

static bool rank_sources(wf_reader *r, const edge_list *edges, uint32_t type, const char *target, json_t *sources) {
    edge key = {.type = type};
    json_t *reference = json_string(target);
    r->call->field = target;
    bool known = reference ? wf_read_reference(r, reference, true, &key.target) : wf_json_out_of_memory(r->call);
    json_decref(reference);
    if (!known || !wf_json_expect(r->call, sources, JSON_ARRAY, "the value")) return false;
    for (size_t i = 0; i < json_array_size(sources); i++) {
        if (!wf_read_reference(r, json_array_get(sources, i), true, &key.source)) return false;
        edge *found = edges->count ? bsearch(&key, edges->items, edges->count, sizeof key, order_by_ends) : NULL;
        if (!found || found->rank < UNLISTED)
            return wf_json_refuse(r->call, "the source at [%llu] %s; remove it from the list", (unsigned long long)i,
                                  found ? "is listed twice" : "has no edge to this target");
        found->rank = i;
    }
    return true;
}

static bool read_link_order(wf_reader *r, const edge_list *edges, json_t *link_order) {
    const char *name, *target;
    json_t *targets, *sources;
    json_object_foreach(link_order, name, targets) {
        uint32_t type = wf_find_type(r, name);
        wf_json_enter(r->call, "link_order");
        r->call->type = name;
        if (type != WF_JSON_NO_TYPE && r->unknown[type]) continue;
        if (!wf_json_expect(r->call, targets, JSON_OBJECT, "the value")) return false;
        json_object_foreach(targets, target, sources) {
            if (!rank_sources(r, edges, type, target, sources)) return false;
        }
    }
    return true;
}

static bool pack_edges(wf_reader *r, const edge *edges, size_t count, weft_document_column *column) {
    size_t size = r->types[edges->type].size;
    weft_entity *sources = wf_json_alloc(r->call, count, sizeof *sources);
    unsigned char *values = wf_json_alloc(r->call, count, size);
    if (!sources || !values) return false;
    *column =
        (weft_document_column){.type = edges->type, .count = (uint32_t)count, .values = values, .sources = sources};
    for (size_t i = 0; i < count; i++) {
        sources[i] = edges[i].source;
        wf_enter_entity(r, edges[i].owner);
        if (!wf_read_value(r, edges->type, edges[i].value, values + i * size)) return false;
    }
    return true;
}

bool wf_read_edges(wf_reader *r, json_t *link_order) {
    edge_list edges = {0};
    for (uint32_t i = 0; i < r->entity_count; i++)
        if (!gather_edges(r, &edges, &r->entities[i])) return false;
    if (edges.count) qsort(edges.items, edges.count, sizeof *edges.items, order_by_ends);
    if (!refuse_repeats(r, &edges) || !read_link_order(r, &edges, link_order)) return false;
    if (edges.count) qsort(edges.items, edges.count, sizeof *edges.items, order_by_rank);
    weft_document_column *columns = wf_json_alloc(r->call, r->document.type_count, sizeof *columns);
    r->document.relationships = columns;
    for (size_t first = 0, end = 0; columns && first < edges.count; first = end) {
        while (end < edges.count && edges.items[end].type == edges.items[first].type) end++;
        if (!pack_edges(r, edges.items + first, end - first, &columns[r->document.relationship_count++])) return false;
    }
    return columns != NULL;
}
