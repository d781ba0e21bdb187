// How a value lies in a column. One that `memcpy` cannot move is boxed: the column has a pointer to it.
#ifndef WEFT_CPP_CELL_HPP
#define WEFT_CPP_CELL_HPP

#include "link.hpp"
#include "names.hpp"
#include "reflect.hpp"

namespace weft::detail {

enum class storage { tag, plain, boxed, relocatable };

template <class T> constexpr storage storage_of() {
    static_assert(!has_two_declarations<T>,
                  "Weft: this struct is declared under two names, so C++ cannot tell which component is meant; "
                  "give each a struct of its own");
    if constexpr (is_declared<T>) {
        if constexpr (declaration<T>::type::is_tag)
            return storage::tag;
        else
            return std::is_trivially_copyable_v<T> ? storage::plain : storage::relocatable;
    } else if constexpr (std::is_empty_v<T>) {
        static_assert(
            std::is_trivially_destructible_v<T>,
            "Weft: an empty struct is a tag, which is never constructed or destroyed; give this one a member");
        return storage::tag;
    } else {
        static_assert(std::is_object_v<T> && !std::is_array_v<T> && !std::is_pointer_v<T>,
                      "Weft: a pointer, a reference or an array is no component; put it in a struct");
        static_assert(std::is_move_constructible_v<T> || std::is_array_v<T>,
                      "Weft: a component must be movable; give it a move constructor, or hold it in a std::unique_ptr");
        static_assert(alignof(T) <= WEFT_MAX_ALIGN,
                      "Weft: a component is aligned to at most 128 bytes; lower its alignas");
        return std::is_trivially_copyable_v<T> && std::is_copy_constructible_v<T> ? storage::plain : storage::boxed;
    }
}

template <class T> constexpr bool is_tag = storage_of<std::remove_cv_t<T>>() == storage::tag;
template <class T> constexpr bool is_plain = storage_of<std::remove_cv_t<T>>() == storage::plain;
template <class T> constexpr bool is_boxed = storage_of<std::remove_cv_t<T>>() == storage::boxed;

// A box is the address of a value in the world's memory, which is even. On its way in it can be one of these instead.
using box = uintptr_t;
constexpr box box_of_defaults = 0; // stands for T(), so a type that has none is still a component
constexpr box box_to_register = 1; // is copied to that
struct lent_value {                // an odd box points one byte into this
    void *value;
    bool may_move;
};

template <class T> constexpr size_t cell_size() {
    if constexpr (is_tag<T>)
        return 0;
    else
        return is_boxed<T> ? sizeof(box) : sizeof(T);
}
template <class T> constexpr size_t cell_align() {
    if constexpr (is_tag<T>)
        return 1;
    else
        return is_boxed<T> ? alignof(box) : alignof(T);
}

template <class T> struct WEFT_HIDDEN_ own_handle {
    static inline weft_type value = {name_of<T>(), cell_size<T>(), cell_align<T>(), 0, nullptr};
};

template <class T> WEFT_ALWAYS_ const weft_type *handle_of() {
    if constexpr (is_declared<T>)
        return weft_handle_(weft_of_<T>(), weft_word_<0>()).get();
    else
        return &own_handle<T>::value;
}

// The value in a cell of the world. For a tag, any address that is not null will do.
template <class T> WEFT_ALWAYS_ T *value_in(const void *cell) {
    if constexpr (is_boxed<T>)
        return reinterpret_cast<T *>(*static_cast<const box *>(cell));
    else
        return static_cast<T *>(unconst(cell));
}

template <class T> WEFT_ALWAYS_ T *value_or_null(const void *cell) { return cell ? value_in<T>(cell) : nullptr; }

template <class T> WEFT_ALWAYS_ const void *cell_at(const void *cells, size_t index) {
    return static_cast<const unsigned char *>(cells) + index * cell_size<T>();
}

// The value in a cell that may be the caller's, as an event's is.
template <class T> lent_value given_in(const void *cell) {
    if constexpr (is_boxed<T>) {
        box given = *static_cast<const box *>(cell);
        return given & 1 ? *reinterpret_cast<const lent_value *>(given - 1)
                         : lent_value{reinterpret_cast<void *>(given), false};
    } else {
        return {unconst(cell), false};
    }
}

// An argument in the form of a cell, for the length of a call. Only a box can say that its value may be moved from.
template <class T, bool Boxed = is_boxed<T>> class given {
  public:
    given(const T &value, bool) : value_(detail::address_of(value)) {}
    const void *cell() const { return is_tag<T> ? nullptr : value_; }

  private:
    const T *value_;
};

template <class T> class given<T, true> {
  public:
    given(const T &value, bool may_move) : lent_{unconst(detail::address_of(value)), may_move} {}
    given(const given &) = delete;
    const void *cell() const { return &box_; }

  private:
    lent_value lent_;
    box box_ = reinterpret_cast<box>(&lent_) + 1;
};

template <class Value> WEFT_ALWAYS_ given<bare<Value>> give(Value &&value) {
    constexpr bool may_move = std::is_same_v<Value, bare<Value>>;
    static_assert(may_move || is_tag<bare<Value>> || is_copyable<bare<Value>>(),
                  "Weft: this component is move-only, so it cannot be copied into the world; pass it with std::move");
    return {value, may_move};
}

template <class T> constexpr size_t box_align = alignof(T) < 2 ? 2 : alignof(T);

template <class T> void free_box(weft_world *w, void *room) { weft_world_resize(w, room, sizeof(T), 0, box_align<T>); }

// Fills a cell with what `make(room)` constructs. False if memory ran out or it threw.
template <class T, class Make> bool fill_cell(weft_world *w, void *cell, Make make) {
    void *room = is_boxed<T> ? weft_world_resize(w, nullptr, 0, sizeof(T), box_align<T>) : cell;
    bool is_made = room ? contain(w, [&] { make(room); }) : report_no_memory(w);
    if constexpr (is_boxed<T>) {
        if (is_made) *static_cast<box *>(cell) = reinterpret_cast<box>(room);
        if (!is_made && room) free_box<T>(w, room);
    }
    return is_made;
}

template <class T> bool fill_with_defaults(weft_world *w, void *cell) {
    if constexpr (!is_boxed<T> && std::is_nothrow_default_constructible_v<T>)
        return ::new (cell) T(), true;
    else if constexpr (std::is_default_constructible_v<T>)
        return fill_cell<T>(w, cell, [](void *room) { ::new (room) T(); });
    else
        return report(w, WEFT_ERROR_ARGUMENT,
                      "weft: %s has no default constructor; give a value, or register it with weft::defaults",
                      handle_of<T>()->name);
}

template <class T> void empty_cell(weft_world *w, void *cell) {
    T *value = value_in<T>(cell);
    if (!value) return;
    value->~T();
    if constexpr (is_boxed<T>) free_box<T>(w, value), *static_cast<box *>(cell) = box_of_defaults;
}

} // namespace weft::detail

#endif
