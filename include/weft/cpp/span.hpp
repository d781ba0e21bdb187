// What a lambda is told of where it runs: a row, or a span of rows.
#ifndef WEFT_CPP_SPAN_HPP
#define WEFT_CPP_SPAN_HPP

#include "inline.hpp"
#include "registry.hpp"
#include "view.hpp"

namespace weft {

/// The optional first parameter of a lambda that gets rows or events. One that wants only the entity can take that.
/// It is good for the call.
struct row {
    /// The world to call. In a job it is the job's context; any other lasts as long as the world does.
    weft::world &world;
    /// In an observer, the event's address.
    weft::entity entity;
    /// The system's time step; 0 elsewhere.
    double dt;
    /// The C span that the row is in, and its place there. Null in an observer.
    weft_span *span;
    uint32_t index;

    operator weft::entity() const { return entity; }
    /// The entity that the query's `via` term of that number reaches from this row.
    weft::entity via(uint32_t term = 0) const { return weft::entity(weft_span_via(span, term, index)); }
    /// The group of the row's archetype, under `group_by`.
    int64_t group() const { return weft_span_group(span); }
};

/// The optional first parameter of a lambda that gets spans: consecutive rows of one archetype. It is good for the
/// call.
class span {
  public:
    span(weft::world &here, detail::link to, weft_span *raw, double seconds)
        : world(here), dt(seconds), link_(to), raw_(raw) {}

    /// As in weft::row.
    weft::world &world;
    double dt;

    size_t size() const { return raw_->count; }
    ids entities() const { return ids({raw_->count, 0, raw_->entities}); }
    weft_span *raw() const { return raw_; }

    /// The values of any type, named in the query or not; false where the archetype lacks it. Unless `T` is const, this
    /// marks the column dirty.
    template <class T> view<T> column() const {
        const weft_type *type = detail::use<T>(link_);
        if (!type) return {};
        return {detail::guard(link_.raw).pass(
                    detail::column_cells(raw_, type, detail::cell_size<T>(), !std::is_const_v<T>)),
                size()};
    }

    /// In a `masked` query, the first matching row at or after `from`, or `size()`.
    size_t next_row(size_t from) const { return weft_span_next_row(raw_, static_cast<uint32_t>(from)); }
    /// Whether `T` is in the query's `changed` list, and is a reason that this span is visited.
    template <class T> bool changed() const {
        const weft_type *type = detail::use<T>(link_);
        return type && weft_span_changed_raw(raw_, type);
    }
    entity via(uint32_t term, size_t index) const {
        return entity(weft_span_via(raw_, term, static_cast<uint32_t>(index)));
    }
    int64_t group() const { return weft_span_group(raw_); }

  private:
    detail::link link_;
    weft_span *raw_;
};

/// What `group_by` and the callbacks on archetypes get. It is good for the call.
class archetype {
  public:
    archetype(detail::link to, const weft_archetype *raw) : link_(to), raw_(raw) {}

    template <class T> bool has() const {
        const weft_type *type = detail::use<T>(link_);
        return type && weft_archetype_has_raw(raw_, type);
    }
    /// The lowest target of its dense edges of this type, or none.
    template <class T> entity target() const {
        const weft_type *wanted = detail::use<relationship<T>>(link_), *found = nullptr;
        weft_entity id = WEFT_NONE;
        for (uint32_t i = 0; wanted && (found = weft_archetype_type_at(raw_, i, &id)) != nullptr; i++)
            if (std::strcmp(found->name, wanted->name) == 0) return entity(id);
        return {};
    }
    size_t size() const { return weft_archetype_count(raw_); }
    const weft_archetype *raw() const { return raw_; }

  private:
    detail::link link_;
    const weft_archetype *raw_;
};

} // namespace weft

#endif
