/* Reading edges: the text lists them with their sources, and a document by target, in link order. */
#include "reader.h"

/* Edges that "link_order" lists rank by their place there. Those of a base follow in its order, and then the rest in
 * the order of the text. */
#define UNLISTED ((uint64_t)1 << 32)
#define NOT_INHERITED (2 * UNLISTED)

typedef struct edge {
    uint32_t type;
    uint32_t inherited; /* one more than the index of the base's edge that it starts from, or 0 */
    weft_entity target, source;
    uint64_t rank;
    const wf_json_entity *owner;
    const wf_json_node *value;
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

static bool add_edge(wf_json_reader *r, edge_list *edges, edge found) {
    edges->items = wf_json_reserve(r->call, edges->items, edges->count + 1, sizeof *edges->items);
    if (!edges->items) return false;
    if (!found.rank) found.rank = NOT_INHERITED + edges->count;
    edges->items[edges->count++] = found;
    return true;
}

const wf_json_node *wf_json_target(wf_json_call *call, const wf_json_node *given) {
    const wf_json_node *target = wf_json_member(given, "target");
    call->at.field = NULL;
    if (!target) wf_json_refuse(call, "the edge has no target; write {\"target\": ...} with an entity's \"id\"");
    return target;
}

static bool read_target(wf_json_reader *r, edge *found) {
    const wf_json_node *target = wf_json_target(r->call, found->value);
    if (!target) return false;
    r->call->at.field = "target";
    return wf_json_read_reference(r, target, true, &found->target);
}

static bool add_given_edges(wf_json_reader *r, edge_list *edges, const wf_json_entity *entity, uint32_t type,
                            const wf_json_node *given) {
    WF_JSON_EACH_ITEM(item, given) {
        edge found = {.type = type, .source = entity->id, .owner = entity, .value = item};
        if (!read_target(r, &found) || !add_edge(r, edges, found)) return false;
    }
    return true;
}

/* False for an edge to a part that is removed. */
static bool inherit_edge(const wf_json_reader *r, const wf_json_entity *entity, const wf_json_base_edge *from,
                         edge *to) {
    const wf_json_use *use = wf_json_use_of(r, entity);
    weft_entity target = wf_json_base_target(use->base, from);
    *to = (edge){use->base->types[from->column->type],
                 (uint32_t)(from - use->base->edges) + 1,
                 wf_json_inherited_id(r, use, target),
                 entity->id,
                 UNLISTED + from->index,
                 .owner = entity};
    return to->target || !target;
}

/* An object changes the edge that a set with its target would: the only one of an exclusive relationship, or else the
 * one to that target. Without such an edge it adds one. */
static bool change_edge(wf_json_reader *r, edge_list *edges, const wf_json_entity *entity, uint32_t type,
                        const wf_json_node *given) {
    uint32_t count;
    const wf_json_base_edge *inherited = wf_json_inherited_edges(r, entity, type, &count);
    bool is_exclusive = count && r->mentions[type].registered->exclusive;
    edge changed = {.type = type, .source = entity->id, .owner = entity, .value = given}, old;
    if (is_exclusive && !wf_json_member(given, "target") && inherit_edge(r, entity, inherited, &old))
        changed.target = old.target;
    else if (!read_target(r, &changed))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (!inherit_edge(r, entity, &inherited[i], &old)) continue;
        if (old.target == changed.target) changed.rank = old.rank;
        if (is_exclusive || !old.target || old.target == changed.target)
            changed.inherited = old.inherited;
        else if (!add_edge(r, edges, old))
            return false;
    }
    return add_edge(r, edges, changed);
}

static bool add_untouched_edges(wf_json_reader *r, edge_list *edges, const wf_json_entity *entity) {
    const wf_json_base *base = wf_json_use_of(r, entity)->base;
    for (uint32_t i = base->edge_starts[entity->row]; i < base->edge_starts[entity->row + 1]; i++) {
        edge found;
        if (!inherit_edge(r, entity, &base->edges[i], &found) || wf_json_given(r, entity->components, found.type))
            continue;
        if (!add_edge(r, edges, found)) return false;
    }
    return true;
}

/* Of one source and relationship. The core would refuse it too, but by IDs that the author never saw. */
static bool refuse_stray_edge(wf_json_reader *r, const edge_list *edges, size_t first) {
    r->call->at.field = NULL;
    for (size_t i = first; edges->count - first > 1 && i < edges->count; i++)
        if (!edges->items[i].target)
            return wf_json_refuse(r->call, "one of several edges has no target; give it one, or remove it");
    return true;
}

static bool gather_edges(wf_json_reader *r, edge_list *edges, const wf_json_entity *entity) {
    WF_JSON_EACH_CHILD(value, entity->components) {
        uint32_t type = wf_json_find_type(r, wf_json_key(value));
        if (r->types[type].kind != WEFT_KIND_RELATIONSHIP || (entity->use && wf_json_is(value, WF_JSON_NULL))) continue;
        wf_json_enter_entity(r, entity, r->types[type].name);
        bool changes_one = entity->use && wf_json_is(value, WF_JSON_OBJECT);
        size_t first = edges->count;
        if (!(changes_one ? change_edge : add_given_edges)(r, edges, entity, type, value) ||
            !refuse_stray_edge(r, edges, first))
            return false;
    }
    return !entity->use || add_untouched_edges(r, edges, entity);
}

static bool refuse_repeats(wf_json_reader *r, const edge_list *edges) {
    for (size_t i = 1; i < edges->count; i++) {
        if (order_by_ends(&edges->items[i - 1], &edges->items[i])) continue;
        wf_json_enter_entity(r, edges->items[i].owner, r->types[edges->items[i].type].name);
        return wf_json_refuse(r->call, "two edges have the same target; keep one of the two");
    }
    return true;
}

static bool rank_sources(wf_json_reader *r, const edge_list *edges, uint32_t type, const wf_json_node *sources) {
    edge key = {.type = type};
    r->call->at.field = wf_json_key(sources);
    if (!wf_json_read_reference_text(r, wf_json_key(sources), true, &key.target) ||
        !wf_json_expect(r->call, sources, WF_JSON_LIST, "the value"))
        return false;
    uint64_t i = 0;
    WF_JSON_EACH_CHILD(source, sources) {
        if (!wf_json_read_reference(r, source, true, &key.source)) return false;
        edge *found = edges->count ? bsearch(&key, edges->items, edges->count, sizeof key, order_by_ends) : NULL;
        if (!found && !wf_json_check_type_name(r, r->call->at.type)) return false;
        if (!found || found->rank < UNLISTED)
            return wf_json_refuse(r->call, "the source at [%llu] %s; remove it from the list", (unsigned long long)i,
                                  found ? "is listed twice" : "has no edge to this target");
        found->rank = i++;
    }
    return true;
}

static bool read_link_order(wf_json_reader *r, const edge_list *edges, const wf_json_node *link_order) {
    WF_JSON_EACH_CHILD(targets, link_order) {
        uint32_t type = wf_json_find_type(r, wf_json_key(targets));
        wf_json_enter(r->call, "link_order", wf_json_key(targets));
        if (type != WF_JSON_NO_TYPE && wf_json_is_unknown(r, type)) continue;
        if (!wf_json_expect(r->call, targets, WF_JSON_OBJECT, "the value")) return false;
        WF_JSON_EACH_CHILD(sources, targets) {
            if (!rank_sources(r, edges, type, sources)) return false;
        }
    }
    return true;
}

static const unsigned char *inherited_value(const wf_json_reader *r, const edge *found) {
    if (!found->inherited) return NULL;
    const wf_json_base *base = wf_json_use_of(r, found->owner)->base;
    const wf_json_base_edge *from = &base->edges[found->inherited - 1];
    return wf_json_base_value(base, from->column, from->index);
}

static bool pack_edges(wf_json_reader *r, const edge *edges, size_t count, weft_document_column *column) {
    size_t size = r->types[edges->type].size;
    weft_entity *sources = wf_json_alloc(r->call, count, sizeof *sources);
    unsigned char *values = wf_json_alloc_values(r, edges->type, count);
    if (!sources || !values) return false;
    *column =
        (weft_document_column){.type = edges->type, .count = (uint32_t)count, .values = values, .sources = sources};
    for (size_t i = 0; i < count; i++) {
        sources[i] = edges[i].source;
        wf_json_enter_entity(r, edges[i].owner, NULL);
        if (!wf_json_read_value(r, edges->type, edges[i].value, inherited_value(r, &edges[i]), values + i * size))
            return false;
    }
    return true;
}

bool wf_json_read_edges(wf_json_reader *r, const wf_json_node *link_order) {
    edge_list edges = {0};
    for (uint32_t i = 0; i < r->entity_count; i++)
        if (r->entities[i].has_edges && !gather_edges(r, &edges, &r->entities[i])) return false;
    if (!wf_json_sort(r->call, edges.items, edges.count, sizeof *edges.items, order_by_ends) ||
        !refuse_repeats(r, &edges) || !read_link_order(r, &edges, link_order) ||
        !wf_json_sort(r->call, edges.items, edges.count, sizeof *edges.items, order_by_rank))
        return false;
    weft_document_column *columns = wf_json_alloc(r->call, r->document.type_count, sizeof *columns);
    r->document.relationships = columns;
    if (!columns) return false;
    for (size_t first = 0, end = 0; first < edges.count; first = end) {
        while (end < edges.count && edges.items[end].type == edges.items[first].type) end++;
        if (!pack_edges(r, edges.items + first, end - first, &columns[r->document.relationship_count++])) return false;
    }
    wf_json_free(r->call, edges.items);
    return true;
}
