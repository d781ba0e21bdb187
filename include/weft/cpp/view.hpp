// Views: values that lie side by side in a world.
#ifndef WEFT_CPP_VIEW_HPP
#define WEFT_CPP_VIEW_HPP

#include "cell.hpp"

// Only the tags are needed, and libstdc++ has them in a header that compiles many times faster.
#if __has_include(<bits/stl_iterator_base_types.h>) && defined(__GLIBCXX__)
#include <bits/stl_iterator_base_types.h>
#else
#include <iterator>
#endif

namespace weft {
namespace detail {

// Walks anything that has `operator[]` and is cheap to copy.
template <class List> class index_iterator {
  public:
    using reference = decltype(std::declval<const List &>()[0]);
    using value_type = bare<reference>;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using iterator_category = std::forward_iterator_tag;

    index_iterator() = default;
    index_iterator(const List &list, size_t index) : list_(list), index_(index) {}

    reference operator*() const { return list_[index_]; }
    index_iterator &operator++() { return ++index_, *this; }
    index_iterator operator++(int) { return {list_, index_++}; }
    friend bool operator==(const index_iterator &a, const index_iterator &b) { return a.index_ == b.index_; }
    friend bool operator!=(const index_iterator &a, const index_iterator &b) { return a.index_ != b.index_; }

  private:
    List list_;
    size_t index_ = 0;
};

} // namespace detail

/// A span's column, or an inbox's events. It is good for as long as the C call's pointer is.
template <class T> class view {
  public:
    view() = default;
    view(const void *cells, size_t count) : cells_(cells), count_(cells ? count : 0) {}
    template <class Mutable, std::enable_if_t<std::is_same_v<const Mutable, T>, int> = 0>
    view(view<Mutable> other) : view(other.cells_, other.count_) {}

    /// False where the world has no such list, as for an optional term that is absent.
    explicit operator bool() const { return cells_ != nullptr; }
    size_t size() const { return count_; }
    bool empty() const { return !count_; }
    T &operator[](size_t index) const { return *detail::value_in<T>(detail::cell_at<T>(cells_, index)); }

    /// Only values that are trivially copyable are an array, and only a view of those turns into a pointer.
    T *data() const {
        static_assert(!detail::is_boxed<T>,
                      "Weft: these values are boxed, so they are no array; index the view instead");
        return static_cast<T *>(detail::unconst(cells_));
    }
    template <class P,
              std::enable_if_t<
                  std::is_same_v<const P, const T> && std::is_convertible_v<T *, P *> && !detail::is_boxed<P>, int> = 0>
    operator P *() const {
        return data();
    }

    auto begin() const { return iterator_at(0); }
    auto end() const { return iterator_at(count_); }

  private:
    template <class> friend class view;

    auto iterator_at(size_t index) const {
        if constexpr (detail::is_plain<T>)
            return data() + index;
        else
            return detail::index_iterator<view>(*this, index);
    }

    const void *cells_ = nullptr;
    size_t count_ = 0;
};

namespace detail {

struct id_view {
    weft_ids raw;
    entity operator[](size_t index) const { return entity(weft_ids_at(raw, static_cast<uint32_t>(index))); }
};

} // namespace detail

/// A list of entities. One from a batch spawn is yours to keep; one from a span or a sort lasts as that does.
class ids {
  public:
    ids() = default;
    explicit ids(weft_ids raw) : view_{raw} {}
    /// One that does not depend on the C call's list.
    static ids copy_of(weft_ids raw) {
        const size_t room = raw.count * sizeof *raw.list;
        if (raw.list) raw.list = static_cast<weft_entity *>(std::memcpy(::operator new(room), raw.list, room));
        ids made(raw);
        made.is_copy_ = raw.list != nullptr;
        return made;
    }
    ids(const ids &other) : ids(other.is_copy_ ? copy_of(other.view_.raw) : ids(other.view_.raw)) {}
    ids(ids &&other) noexcept : view_(std::exchange(other.view_, {})), is_copy_(std::exchange(other.is_copy_, false)) {}
    ids &operator=(ids other) noexcept {
        std::swap(view_, other.view_);
        std::swap(is_copy_, other.is_copy_);
        return *this;
    }
    ~ids() {
        if (is_copy_) ::operator delete(detail::unconst(view_.raw.list));
    }
    /// To a std::vector.
    template <class Container, class = typename Container::allocator_type> operator Container() const {
        return Container(begin(), end());
    }

    size_t size() const { return view_.raw.count; }
    bool empty() const { return !size(); }
    /// No entity past the last.
    entity operator[](size_t index) const { return view_[index]; }
    template <class View = detail::id_view> detail::index_iterator<View> begin() const { return {view_, 0}; }
    template <class View = detail::id_view> detail::index_iterator<View> end() const { return {view_, size()}; }

  private:
    detail::id_view view_ = {};
    bool is_copy_ = false;
};

} // namespace weft

#endif
