// Buffers: components that hold any number of plain elements. The rules are those of buffer.h.
#ifndef WEFT_CPP_BUFFER_HPP
#define WEFT_CPP_BUFFER_HPP

#include "relationship.hpp"
#include "view.hpp"

namespace weft {

/// One entity's elements; `buffer<const T>` only reads them. It is false, and empty, where the entity has none. It and
/// its copies follow every change to the elements, and are good for as long as a pointer from get is.
template <class T> class buffer {
  public:
    buffer() = default;
    /// Under an open guard. Use world::buffer or world::buffer_mut.
    WEFT_ALWAYS_ buffer(weft_world *w, entity e)
        : cell_(detail::find_buffer<!std::is_const_v<T>>(w, e.id(), type())), world_(w), entity_(e) {}
    template <class Mutable, std::enable_if_t<std::is_same_v<const Mutable, T>, int> = 0>
    buffer(const buffer<Mutable> &other) : cell_(other.cell_) {}

    explicit operator bool() const { return cell_ != nullptr; }
    size_t size() const { return cell_ ? cell_->count : 0; }
    bool empty() const { return !size(); }
    /// A pointer to the elements is good only until the buffer is set or changes size.
    T *data() const { return cell_ ? reinterpret_cast<T *>(cell_->items) : nullptr; }
    T *begin() const { return data(); }
    T *end() const { return data() + size(); }
    T &operator[](size_t index) const { return reinterpret_cast<T *>(cell_->items)[index]; }

    bool push(const T &item) { return change(weft_buffer_push_raw, detail::address_of(item)); }
    /// Keeps the order of the rest.
    bool erase(size_t first, size_t count = 1) { return change(weft_buffer_erase_raw, first, count); }
    /// New elements take the defaults.
    bool resize(size_t count) { return change(weft_buffer_resize_raw, count); }
    bool clear() { return resize(0); }

  private:
    template <class> friend class buffer;

    static const weft_type *type() { return detail::handle_of<std::remove_cv_t<T>>(); }

    template <class Call, class... Args> bool change(Call call, Args... args) {
        static_assert(!std::is_const_v<T>,
                      "Weft: this buffer is only read; get it with buffer_mut, or drop the const from the term");
        return detail::guard(world_).ok(call(world_, entity_.id(), type(), args...));
    }

    const detail::buffer_cell *cell_ = nullptr;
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
