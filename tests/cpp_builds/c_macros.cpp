// Expands every macro of the C API in C++, where the program's warnings apply to it. This is compiled and never run.
#include <weft/json.h>

WEFT_STRUCT(Point, { float x, y; });
struct Edge {
    weft_entity target;
};
WEFT_DECLARE_AS(Edge, "edge");
struct Count {
    int32_t values[2];
};
WEFT_DECLARE(Count);
struct Owner {
    ~Owner();
};
WEFT_DECLARE_RELOCATABLE(Owner);
WEFT_DECLARE_TAG(Mark);

template <class... Results> void use(const Results &...);

void constants() {
    use(WEFT_NONE, WEFT_WORLD, WEFT_ABI, WEFT_SAVE_VERSION, WEFT_CHUNK_ROWS, WEFT_VERSION_MAJOR, WEFT_VERSION_MINOR,
        WEFT_VERSION_PATCH, WEFT_MAX_SLOTS, WEFT_MAX_TYPES, WEFT_MAX_ENTITY_TYPES, WEFT_MAX_FIELDS,
        WEFT_MAX_STRUCT_FIELDS, WEFT_MAX_TERMS, WEFT_MAX_ALIGN, WEFT_MAX_SIZE, WEFT_MAX_NESTING, WEFT_MAX_MESSAGE,
        WEFT_MAX_ERROR_SYSTEM, WEFT_MAX_BUFFER_ELEMENTS, WEFT_MAX_CONDITIONS, WEFT_MAX_REAL_TEXT, WEFT_MAX_INBOX,
        WEFT_MAX_PREFAB_ENTITIES, WEFT_MAX_VIA, WEFT_MAX_PATH, WEFT_MAX_WORKERS);
    use(WEFT_TYPE(Owner), weft_field WEFT_FIELD(Count, values, "int32_t[2]"),
        weft_field WEFT_RENAMED_FIELD(Point, x, "float", "left"));
}

void entities(weft_world *w, weft_entity e, const Point *point, const weft_prefab *prefab, const weft_bundle *bundle) {
    const weft_lookup lookup = weft_lookup_of(w, Point);
    use(weft_spawn(w, WEFT_VALUE(Point, {1, 2}), WEFT_DEFAULT(Mark)), weft_spawn_at(w, e, WEFT_REF(Point, point)),
        weft_get(w, e, Point), weft_get_mut(w, e, Point), weft_lookup_get(&lookup, e, Point), weft_has(w, e, Mark),
        weft_set(w, e, Point, {1, 2}), weft_add(w, e, Mark), weft_remove(w, e, Mark), weft_mark_dirty(w, e, Point),
        weft_set_enabled(w, e, Point, true), weft_is_enabled(w, e, Point));
    use(weft_prefab_get(prefab, Point), weft_spawn_prefab(w, prefab, WEFT_DEFAULT(Mark)),
        weft_spawn_bundle(w, bundle, WEFT_DEFAULT(Mark)), weft_spawn_bundle_named(w, "b", WEFT_DEFAULT(Mark)));
}

void buffers_resources_and_events(weft_world *w, weft_entity e, const Point *points, uint32_t *count) {
    use(weft_buffer(w, e, Point, count), weft_buffer_mut(w, e, Point, count), weft_buffer_set(w, e, Point, points, 2),
        weft_buffer_push(w, e, Point, {1, 2}), weft_buffer_erase(w, e, Point, 0, 1),
        weft_buffer_resize(w, e, Point, 0));
    use(weft_resource_set(w, Point, {1, 2}), weft_resource_add(w, Point), weft_resource(w, Point),
        weft_resource_mut(w, Point), weft_resource_remove(w, Point));
    use(weft_emit(w, e, Point, {1, 2}), weft_signal(w, e, Mark), weft_has_observers(w, e, Mark),
        weft_inbox(w, Point, count), weft_inbox_count(w, Point));
}

void relationships(weft_world *w, weft_entity e, bool (*visit)(weft_entity, uint32_t, void *), weft_traversal *walk) {
    use(weft_get_edge(w, e, Edge, e), weft_get_edge_mut(w, e, Edge, e), weft_next_edge(w, e, Edge, e),
        weft_remove_edge(w, e, Edge, e), weft_sources(w, e, Edge, visit, w), weft_traverse(w, e, Edge, visit, w),
        weft_walk_up(w, e, Edge, 0, visit, w));
    weft_traversal_open(walk, w, e, Edge);
}

void queries(weft_world *w, weft_query *query, weft_archetype *archetype, weft_span_fn *fill) {
    WEFT_EACH(span, query) use(weft_column(span, Point), weft_column_mut(span, Point), weft_span_changed(span, Point));
    WEFT_EACH_GROUP(span, query, 1)
        WEFT_ROWS(i, span) use(i);
    WEFT_EACH_MATCH(span, w, {}) use(span);
    use(weft_batch_add(query, Mark), weft_batch_remove(query, Mark), weft_batch_set_enabled(query, Point, true),
        weft_batch_fill(query, Point, {fill, w, 0}), weft_tracker_create(query, Point));
    use(weft_archetype_has(archetype, Mark), weft_archetype_set(archetype, 0, Point, {1, 2}),
        weft_archetypes_with(w, Point, fill, w), weft_is_dirty(archetype, Point));
    weft_archetype_mark_dirty(archetype, Point);
}

// These take designated initialisers.
#if __cplusplus >= 202002L
void registration(weft_world *w) {
    use(weft_register_component(w, Count, .fields = {WEFT_FIELD(Count, values, "int32_t[2]")}),
        weft_register_relationship(w, Edge, .exclusive = true), weft_register_resource(w, Point));
}
#endif
