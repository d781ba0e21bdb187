/* Relationships: structs that start with `weft_entity target`, set like components, and the walks along them.
 *
 * No edge outlives its target. The walks run inside a scope, and those that go from a target to its sources need a
 * relationship that is `sparse` or has a `reverse_index`. */
#ifndef WEFT_RELATIONSHIP_H
#define WEFT_RELATIONSHIP_H

#include "query.h"

WEFT_BEGIN_

/** The edge from `e` to `target`, or NULL. */
WEFT_API const void *weft_get_edge_raw(const weft_world *w, weft_entity e, const weft_type *type, weft_entity target);

/** The same for writing a dense edge's payload, never its target; marks the column dirty. */
WEFT_API void *weft_get_edge_mut_raw(weft_world *w, weft_entity e, const weft_type *type, weft_entity target);

/** The edge of `e` with the lowest target above `after`, or NULL. Start from WEFT_NONE to list them all. */
WEFT_API const void *weft_next_edge_raw(const weft_world *w, weft_entity e, const weft_type *type, weft_entity after);

/** Removes one edge, if it exists. This never cascades. */
WEFT_API weft_result weft_remove_edge_raw(weft_world *w, weft_entity e, const weft_type *type, weft_entity target);

/** Gets an entity and its distance from the start. False stops the walk. */
typedef bool weft_visit_fn(weft_entity e, uint32_t depth, void *ctx);

/** Visits the entities with an edge to `target`, in the order they were linked. */
WEFT_API weft_result weft_sources_raw(weft_world *w, weft_entity target, const weft_type *type, weft_visit_fn *visit,
                                      void *ctx);

/** Visits everything under `root`, depth first, its sources at depth 1, each entity once and never the root. */
WEFT_API weft_result weft_traverse_raw(weft_world *w, weft_entity root, const weft_type *type, weft_visit_fn *visit,
                                       void *ctx);

/** Visits the ancestors of `e` by first edges, nearest first. WEFT_ERROR_LIMIT beyond `max_depth` (0: 100). */
WEFT_API weft_result weft_walk_up_raw(weft_world *w, weft_entity e, const weft_type *type, uint32_t max_depth,
                                      weft_visit_fn *visit, void *ctx);

#define weft_get_edge(w, e, T, target) WEFT_CAST_(const T *, weft_get_edge_raw(w, e, WEFT_TYPE(T), target))
#define weft_get_edge_mut(w, e, T, target) WEFT_CAST_(T *, weft_get_edge_mut_raw(w, e, WEFT_TYPE(T), target))
#define weft_next_edge(w, e, T, after) WEFT_CAST_(const T *, weft_next_edge_raw(w, e, WEFT_TYPE(T), after))
#define weft_remove_edge(w, e, T, target) weft_remove_edge_raw(w, e, WEFT_TYPE(T), target)
/* The rest of the arguments is `visit, ctx`, which may hold commas, as `&(Ctx){1, 2}` does. */
#define weft_sources(w, target, T, ...) weft_sources_raw(w, target, WEFT_TYPE(T), __VA_ARGS__)
#define weft_traverse(w, root, T, ...) weft_traverse_raw(w, root, WEFT_TYPE(T), __VA_ARGS__)
#define weft_walk_up(w, e, T, ...) weft_walk_up_raw(w, e, WEFT_TYPE(T), __VA_ARGS__)

/** weft_traverse as a cursor. */
typedef struct weft_traversal {
    weft_entity entity; /**< Set by weft_traversal_next, like `depth`. */
    uint32_t depth;
    weft_result private_result;
    weft_world *private_world;
    struct wf_descent *private_descent;
    uint64_t private_scope;
} weft_traversal;

/** Starts a traversal, which opens a scope, and returns `traversal`. One that failed to open yields nothing. */
WEFT_API weft_traversal *weft_traversal_open_raw(weft_traversal *traversal, weft_world *w, weft_entity root,
                                                 const weft_type *type);
#define weft_traversal_open(traversal, w, root, T) weft_traversal_open_raw(traversal, w, root, WEFT_TYPE(T))

/** Moves to the next entity. False at the end, which closes the traversal. */
WEFT_API bool weft_traversal_next(weft_traversal *traversal);

/** Ends a traversal, and may be called again. Returns its own error, or the first of the drain it caused. */
WEFT_API weft_result weft_traversal_close(weft_traversal *traversal);

/** A query's matches, as arrays of `count`. They come in the order of a loop, except that each is preceded by those of
 *  its ancestors that match and have not come yet. So equal worlds give the same order, whatever their histories. */
typedef struct weft_tree {
    weft_world *world;
    uint32_t count;
    const weft_entity *entities;
    const weft_entity *parents;       /**< WEFT_NONE for an entity without one. */
    void *const *values;              /**< The entity's `value`. */
    const void *const *parent_values; /**< The parent's `value`, whether or not the parent matches; or NULL. */
    const void *const *inputs;        /**< The entity's `input`, or NULL. */
} weft_tree;

typedef struct weft_tree_desc {
    const weft_type *relationship WEFT_ZERO_; /**< Exclusive and indexed. NULL: weft_child_of. */
    const weft_type *value WEFT_ZERO_;        /**< Written, and marked dirty. The query must require it. */
    const weft_type *input WEFT_ZERO_;        /**< Read. Optional. Like `value`, it cannot be a sparse component. */
    void (*run)(const weft_tree *tree, void *ctx) WEFT_ZERO_;
    void *ctx WEFT_ZERO_;
} weft_tree_desc;

/** Calls `run` once, inside a scope, with the matches parent first. The query keeps the order, and mends it where
 *  the tree has changed. With a `changed` list, the call is skipped unless one of those columns, a parent's `value` or
 *  the shape changed; a restore, a load and a compaction count as changes. A cycle is WEFT_ERROR_CONFLICT. Refused
 *  in a job. */
WEFT_API weft_result weft_query_parent_first(weft_query *query, const weft_tree_desc *desc);

/** The same, except that `parent_values` holds the `value` of the nearest ancestor that has one, and a change of that
 *  value counts. The built-in transforms are composed with it. */
WEFT_API weft_result weft_query_ancestor_first(weft_query *query, const weft_tree_desc *desc);

WEFT_END_

#endif
