// Trackers: which of a query's entities came, left or changed one value. The rules are those of tracker.h.
#ifndef WEFT_CPP_TRACKER_HPP
#define WEFT_CPP_TRACKER_HPP

#include "owner.hpp"
#include "registry.hpp"
#include "view.hpp"

namespace weft {
namespace detail {

// C tracks a buffer and a value by one call, and gives a list for one and a value for the other.
inline bool is_tracked_as(weft_world *w, const char *call, const weft_type *type, role listed_as) {
    const bool is_buffer = weft_type_describe(w, type)->buffer;
    return is_buffer == (listed_as == role::buffer) ||
           report(w, WEFT_ERROR_ARGUMENT, "%s: %s is %s buffer; track it %s weft::buffer<>", call, type->name,
                  is_buffer ? "a" : "no", is_buffer ? "as a" : "without");
}

} // namespace detail

/// No `before`: the entity came. No `now`: it left.
template <class T> struct change {
    weft::entity entity;
    const T *before, *now;
};
template <class T> struct change<buffer<T>> {
    weft::entity entity;
    view<const T> before, now;
};

/// What one poll found. It is good until the tracker is next polled, or destroyed.
template <class T> class changes {
  public:
    changes() = default;
    changes(const weft_change *list, size_t count) : list_(list), count_(count) {}

    size_t size() const { return count_; }
    bool empty() const { return !count_; }
    change<T> operator[](size_t index) const {
        const weft_change &raw = list_[index];
        if constexpr (detail::listed<T>::first_use == detail::role::buffer)
            return {entity(raw.entity), {raw.before, raw.before_count}, {raw.now, raw.now_count}};
        else
            return {entity(raw.entity), detail::value_or_null<const T>(raw.before),
                    detail::value_or_null<const T>(raw.now)};
    }
    detail::index_iterator<changes> begin() const { return {*this, 0}; }
    detail::index_iterator<changes> end() const { return {*this, count_}; }

  private:
    const weft_change *list_ = nullptr;
    size_t count_ = 0;
};

/// Made by query::track. It owns the C tracker, and may be destroyed after its world.
template <class T> class tracker {
  public:
    tracker() = default;
    tracker(detail::link to, weft_tracker *raw) : world_(to.raw) {
        owner_.keep(to, raw, [](void *made) { weft_tracker_destroy(static_cast<weft_tracker *>(made)); });
    }

    /// What differs from the last poll, or at the first from nothing.
    changes<T> poll() & {
        uint32_t count = 0;
        const weft_change *list = raw() ? detail::guard(world_).pass(weft_tracker_poll(raw(), &count)) : nullptr;
        return {list, count};
    }
    weft_tracker *raw() const { return static_cast<weft_tracker *>(owner_.get()); }

  private:
    weft_world *world_ = nullptr;
    detail::owner owner_;
};

} // namespace weft

#endif
