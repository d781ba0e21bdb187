// Relationships: edges are set like components, as in `world.set(turret, weft::child_of{tank})`.
#ifndef WEFT_CPP_RELATIONSHIP_HPP
#define WEFT_CPP_RELATIONSHIP_HPP

#include "builtin.hpp"
#include "entity.hpp"

namespace weft::detail {

// Calls a lambda, and tells whether to go on: one that returns a bool stops with false.
template <class F, class... Args> WEFT_ALWAYS_ bool goes_on(F &f, Args &&...args) {
    if constexpr (std::is_same_v<decltype(f(std::forward<Args>(args)...)), bool>)
        return f(std::forward<Args>(args)...);
    else
        return static_cast<void>(f(std::forward<Args>(args)...)), true;
}

template <class F> struct walk {
    weft_world *w;
    F &visit;

    static bool step(weft_entity e, uint32_t depth, void *ctx) {
        walk &self = *static_cast<walk *>(ctx);
        bool more = false;
        contain(self.w, [&] {
            if constexpr (std::is_invocable_v<F &, entity>)
                more = goes_on(self.visit, entity(e));
            else if constexpr (std::is_invocable_v<F &, entity, uint32_t>)
                more = goes_on(self.visit, entity(e), depth);
            else
                static_assert(never<F>,
                              "Weft: a walk's lambda takes (weft::entity), or (weft::entity, uint32_t depth)");
        });
        return more;
    }
};

/// The calls of weft::world on edges. A walk's lambda takes an entity and, if it likes, its depth. One that returns
/// false stops the walk. These calls register a type as a relationship.
class relationship_calls : public entity_calls {
  public:
    /// The edge from `e` to `target`, or null.
    template <class T> const T *get_edge(entity e, entity target) const {
        const weft_type *type = use<relationship<T>>(link_);
        return type ? static_cast<const T *>(guard(raw()).pass(weft_get_edge_raw(raw(), e.id(), type, target.id())))
                    : nullptr;
    }
    /// The same for writing a dense edge's payload.
    template <class T> T *get_edge_mut(entity e, entity target) {
        const weft_type *type = use<relationship<T>>(link_);
        return type ? static_cast<T *>(guard(raw()).pass(weft_get_edge_mut_raw(raw(), e.id(), type, target.id())))
                    : nullptr;
    }
    template <class T> bool remove_edge(entity e, entity target) {
        const weft_type *type = use<relationship<T>>(link_);
        return type && guard(raw()).ok(weft_remove_edge_raw(raw(), e.id(), type, target.id()));
    }

    /// Calls `visit(const T &)` for each edge of `e`, by ascending target. It is given a copy, so it may change the
    /// world.
    template <class T, class F> void each_edge(entity e, F &&visit) const {
        const weft_type *type = use<relationship<T>>(link_);
        for (entity after; type;) {
            const void *found = guard(raw()).pass(weft_next_edge_raw(raw(), e.id(), type, after.id()));
            if (!found) return;
            const T edge = *static_cast<const T *>(found);
            after = entity(edge.target);
            if (!goes_on(visit, edge)) return;
        }
    }

    /// Visits the entities that have an edge to `target`: by default, its children.
    template <class T = child_of, class F> bool sources(entity target, F &&visit) {
        const weft_type *type = use<relationship<T>>(link_);
        walk<F> walking{raw(), visit};
        return type && guard(raw()).ok(weft_sources_raw(raw(), target.id(), type, walking.step, &walking));
    }
    /// Visits everything under `root`, depth first.
    template <class T = child_of, class F> bool traverse(entity root, F &&visit) {
        const weft_type *type = use<relationship<T>>(link_);
        walk<F> walking{raw(), visit};
        return type && guard(raw()).ok(weft_traverse_raw(raw(), root.id(), type, walking.step, &walking));
    }
    /// Visits the ancestors of `e`, nearest first.
    template <class T = child_of, class F> bool walk_up(entity e, F &&visit, uint32_t max_depth = 0) {
        const weft_type *type = use<relationship<T>>(link_);
        walk<F> walking{raw(), visit};
        return type && guard(raw()).ok(weft_walk_up_raw(raw(), e.id(), type, max_depth, walking.step, &walking));
    }

  protected:
    using entity_calls::entity_calls;
};

} // namespace weft::detail

#endif
