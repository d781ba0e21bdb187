// Text, bytes and lists, as calls take and give them.
//
// <string>, <vector> and <functional> take longer to compile than all of Weft, so it includes none of them. These
// types turn into theirs, and are made from theirs.
#ifndef WEFT_CPP_LIST_HPP
#define WEFT_CPP_LIST_HPP

#include "base.hpp"

namespace weft {

/// A parameter that takes a C string, or anything that has `c_str()`.
class text {
  public:
    text(const char *given) : text_(given) {}
    template <class String, class = decltype(std::declval<const String &>().c_str())>
    text(const String &given) : text_(given.c_str()) {}
    const char *c_str() const { return text_; }

  private:
    const char *text_;
};

/// Bytes that something else owns. It is made from a container of them, a C string or `{data, size}`, and turns into a
/// std::string or a std::string_view.
class bytes {
  public:
    constexpr bytes() = default;
    constexpr bytes(const char *first, size_t count) : data_(first), size_(count) {}
    bytes(const void *first, size_t count) : bytes(static_cast<const char *>(first), count) {}
    constexpr bytes(const char *letters) : data_(letters) {
        while (letters[size_]) size_++;
    }
    template <class Container, std::enable_if_t<sizeof(*std::declval<const Container &>().data()) == 1, int> = 0>
    bytes(const Container &container) : bytes(static_cast<const void *>(container.data()), container.size()) {}
    template <class String, class = typename String::traits_type> operator String() const {
        return String(data_, size_);
    }

    constexpr const char *data() const { return data_; }
    constexpr size_t size() const { return size_; }
    constexpr bool empty() const { return !size_; }
    constexpr const char *begin() const { return data_; }
    constexpr const char *end() const { return data_ + size_; }

    friend constexpr bool operator==(bytes a, bytes b) {
        bool same = a.size_ == b.size_;
        for (size_t i = 0; same && i != a.size_; i++) same = a.data_[i] == b.data_[i];
        return same;
    }
    friend constexpr bool operator!=(bytes a, bytes b) { return !(a == b); }

  private:
    const char *data_ = "";
    size_t size_ = 0;
};

namespace detail {

// Bytes that grow, and always have a NUL after them. The first few take no allocation.
class byte_store {
  public:
    byte_store() { few_[0] = '\0'; }
    byte_store(const byte_store &other) : byte_store() { append(other.data(), other.size_); }
    byte_store(byte_store &&other) noexcept : byte_store() { take(other); }
    byte_store &operator=(byte_store other) noexcept { return take(other), *this; }
    ~byte_store() { ::operator delete(many_); }

    char *data() const { return many_ ? many_ : unconst(few_); }
    size_t size() const { return size_; }

    // With null, it adds zero bytes.
    WEFT_APART_ void append(const void *added, size_t count) {
        if (size_ + count >= room_) {
            size_t room = 2 * size_ + count + 1;
            void *grown = std::memcpy(::operator new(room), data(), size_);
            ::operator delete(many_);
            many_ = static_cast<char *>(grown);
            room_ = room;
        }
        added ? std::memcpy(data() + size_, added, count) : std::memset(data() + size_, 0, count);
        data()[size_ += count] = '\0';
    }

  private:
    WEFT_APART_ void take(byte_store &other) noexcept {
        ::operator delete(many_);
        many_ = std::exchange(other.many_, nullptr);
        size_ = std::exchange(other.size_, size_t{0});
        room_ = std::exchange(other.room_, sizeof few_);
        if (!many_) std::memcpy(few_, other.few_, size_ + 1);
        other.few_[0] = '\0';
    }

    alignas(uint64_t) char few_[192];
    char *many_ = nullptr;
    size_t size_ = 0, room_ = sizeof few_;
};

} // namespace detail

/// Plain values that a call gives to its caller: a save, a text, a list of groups. It outlives the world, and turns
/// into a std::vector or a std::string.
template <class T> class owned_list {
  public:
    owned_list() = default;
    /// With null, they are zero.
    owned_list(const T *first, size_t count) { store_.append(first, count * sizeof(T)); }
    template <class Container, class = typename Container::allocator_type> operator Container() const {
        return Container(begin(), end());
    }

    T *data() { return reinterpret_cast<T *>(store_.data()); }
    const T *data() const { return reinterpret_cast<const T *>(store_.data()); }
    /// The bytes, with a NUL after them.
    const char *c_str() const { return store_.data(); }
    size_t size() const { return store_.size() / sizeof(T); }
    bool empty() const { return !store_.size(); }
    T &operator[](size_t index) { return data()[index]; }
    const T &operator[](size_t index) const { return data()[index]; }
    const T *begin() const { return data(); }
    const T *end() const { return data() + size(); }
    void push_back(T item) { store_.append(&item, sizeof item); }

    friend bool operator==(const owned_list &a, const owned_list &b) {
        return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.store_.size()) == 0;
    }
    friend bool operator!=(const owned_list &a, const owned_list &b) { return !(a == b); }

  private:
    detail::byte_store store_;
};

namespace detail {

// The whole text of a call that writes as snprintf does.
template <class Write> auto whole_text(Write write) {
    owned_list<std::conditional_t<never<Write>, void, char>> whole(nullptr, write(nullptr, size_t{0}));
    if (!whole.empty()) write(whole.data(), whole.size() + 1);
    return whole;
}

template <class F> constexpr bool check_copyable() {
    static_assert(std::is_copy_constructible_v<F>,
                  "Weft copies this lambda; capture what cannot be copied by reference");
    return std::is_copy_constructible_v<F>;
}

// Holds a copy of any lambda. One of a few plain bytes lies within it, and needs no code to be copied or destroyed.
class any_function {
  public:
    any_function() = default;
    any_function(const any_function &other) : place_(other.place_), manage_(other.manage_), call_(other.call_) {
        if (manage_) place_.apart = manage_(place_.apart, true);
    }
    any_function &operator=(any_function other) noexcept {
        place_ = std::exchange(other.place_, place_);
        manage_ = std::exchange(other.manage_, manage_);
        call_ = other.call_;
        return *this;
    }
    ~any_function() {
        if (manage_) manage_(place_.apart, false);
    }
    explicit operator bool() const { return call_ != nullptr; }
    bool needs_destructor() const { return manage_ != nullptr; }

  protected:
    mutable union {
        void *apart;
        unsigned char within[4 * sizeof(void *)];
    } place_ = {};
    void *(*manage_)(void *object, bool copies) = nullptr;
    void (*call_)() = nullptr;
};

template <class Signature> class function;
template <class Result, class... Args> class function<Result(Args...)> : public any_function {
  public:
    function() = default;
    template <class F,
              std::enable_if_t<!std::is_same_v<F, function> && std::is_invocable_r_v<Result, F &, Args...>, int> = 0>
    function(F f) {
        if constexpr (std::is_trivially_copyable_v<F> && sizeof(F) <= sizeof place_ && alignof(F) <= alignof(void *)) {
            ::new (static_cast<void *>(place_.within)) F(std::move(f));
        } else {
            place_.apart = new F(std::move(f));
            manage_ = [](void *object, bool copies) -> void * {
                return copies ? new F(*static_cast<const F *>(object)) : (delete static_cast<F *>(object), nullptr);
            };
        }
        caller run = [](void *object, Args... args) {
            return static_cast<Result>((*static_cast<F *>(object))(args...));
        };
        call_ = reinterpret_cast<void (*)()>(run);
    }
    Result operator()(Args... args) const {
        return reinterpret_cast<caller>(call_)(manage_ ? place_.apart : place_.within, args...);
    }

  private:
    using caller = Result (*)(void *, Args...);
};

} // namespace detail
} // namespace weft

#endif
