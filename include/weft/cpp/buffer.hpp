// Buffers: components that hold any number of plain elements. The rules are those of buffer.h.
#ifndef WEFT_CPP_BUFFER_HPP
#define WEFT_CPP_BUFFER_HPP

#include "relationship.hpp"
#include "view.hpp"

namespace weft {

/// One entity's elements; `buffer<const T>` only reads them. It is false, and empty, where the entity has none.
/// It follows the changes that are made through it, and otherwise is good for as long as the C call's pointer is.
template <class T> class buffer : public view<T> {
  public:
    buffer() = default;
    /// Under an open guard. Use world::buffer or world::buffer_mut.
    WEFT_ALWAYS_ buffer(weft_world *w, entity e) : world_(w), entity_(e) { find(); }
    template <class Mutable, std::enable_if_t<std::is_same_v<const Mutable, T>, int> = 0>
    buffer(const buffer<Mutable> &other) : view<T>(other) {}

    bool push(const T &item) { return change(weft_buffer_push_raw, detail::address_of(item)); }
    /// Keeps the order of the rest.
    bool erase(size_t first, size_t count = 1) { return change(weft_buffer_erase_raw, first, count); }
    /// New elements take the defaults.
    bool resize(size_t count) { return change(weft_buffer_resize_raw, count); }
    bool clear() { return resize(0); }

  private:
    static const weft_type *type() { return detail::handle_of<std::remove_cv_t<T>>(); }

    WEFT_ALWAYS_ void find() {
        uint32_t count = 0;
        const void *items = std::is_const_v<T> ? weft_buffer_raw(world_, entity_.id(), type(), &count)
                                               : weft_buffer_mut_raw(world_, entity_.id(), type(), &count);
        static_cast<view<T> &>(*this) = {items, count};
    }
    template <class Call, class... Args> bool change(Call call, Args... args) {
        static_assert(!std::is_const_v<T>,
                      "Weft: this buffer is only read; get it with buffer_mut, or drop the const from the term");
        detail::guard checking(world_);
        weft_result result = call(world_, entity_.id(), type(), args...);
        if (result == WEFT_OK) find();
        return checking.ok(result);
    }

    weft_world *world_ = nullptr;
    entity entity_;
};

namespace detail {

/// The calls of weft::world on buffers, which register a type as one. `add<weft::buffer<T>>(e)` gives an empty buffer.
class buffer_calls : public relationship_calls {
  public:
    template <class T> weft::buffer<const T> buffer(entity e) const {
        return use<weft::buffer<T>>(link_) ? guard(raw()).pass(weft::buffer<const T>(raw(), e))
                                           : weft::buffer<const T>();
    }
    /// The same for changing at once. It marks the column dirty.
    template <class T> weft::buffer<T> buffer_mut(entity e) {
        return use<weft::buffer<T>>(link_) ? guard(raw()).pass(weft::buffer<T>(raw(), e)) : weft::buffer<T>();
    }

    /// Replaces the elements with copies of these, and adds the buffer. It is staged in a scope.
    template <class T> bool set_buffer(entity e, const T *items, size_t count) {
        const weft_type *type = use<weft::buffer<T>>(link_);
        return type && guard(raw()).ok(weft_buffer_set_raw(raw(), e.id(), type, items, count));
    }
    template <class Items> auto set_buffer(entity e, const Items &items) -> decltype(void(items.data()), true) {
        return set_buffer(e, items.data(), items.size());
    }
    /// `set_buffer<Waypoint>(e, {{0, 0}, {3, 4}})`
    template <class T> bool set_buffer(entity e, std::initializer_list<T> items) {
        return set_buffer(e, items.begin(), items.size());
    }

  protected:
    using relationship_calls::relationship_calls;
};

} // namespace detail
} // namespace weft

#endif
