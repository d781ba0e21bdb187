// The bytes of a reflected value that owns memory. They name each member, so that they load after the struct changes.
// docs/save-format.md specifies them.
#ifndef WEFT_CPP_RECORD_HPP
#define WEFT_CPP_RECORD_HPP

#include "reflect.hpp"

namespace weft::detail {

// Saves store these numbers. Those below them are a weft_scalar.
enum record_kind : int {
    text_kind = WEFT_SCALAR_STRING,
    list_kind = 32,
    struct_kind = 33,
    unsaved_kind = WEFT_SCALAR_POINTER
};

// Lists and structs within each other. It bounds the stack that a save can make a load use.
constexpr unsigned deepest_record = 256;

template <class M> constexpr int kind_of() {
    static_assert(!std::is_same_v<M, const char *>,
                  "Weft keeps the text of a const char * only in a plain struct; make this member a std::string");
    if constexpr (array_of<M>::is_one)
        return kind_of<typename array_of<M>::element>() == unsaved_kind ? unsaved_kind : list_kind;
    else if constexpr (scalar_of<M>() != no_scalar)
        return scalar_of<M>() == text_kind ? int{unsaved_kind} : scalar_of<M>();
    else
        return is_string<M> ? text_kind : is_vector<M> ? list_kind : is_reflected<M> ? struct_kind : unsaved_kind;
}

template <size_t Size>
using word_of =
    std::conditional_t<Size == 1, uint8_t,
                       std::conditional_t<Size == 2, uint16_t, std::conditional_t<Size == 4, uint32_t, uint64_t>>>;

template <class M> constexpr auto element_of() {
    if constexpr (array_of<M>::is_one)
        return identity<typename array_of<M>::element>();
    else
        return identity<typename M::value_type>();
}

template <class T, auto... Pointers> constexpr uint32_t saved_members(members<Pointers...>) {
    return ((kind_of<member_type<Pointers>>() != unsaved_kind ? 1u : 0u) + ...);
}

class record_writer {
  public:
    record_writer(weft_write_fn *take, void *sink) : write_(take), sink_(sink) {}

    // False if memory ran out, or the value is too deep to be loaded.
    template <class T> bool write_all(const T &value) {
        number(kind_of<T>(), 1);
        write(value, 0);
        flush();
        return is_whole_;
    }

    bool is_too_deep = false;

  private:
    void enter(unsigned depth) {
        if (depth >= deepest_record) is_too_deep = true, is_whole_ = false;
    }

    template <class M> void write(const M &value, unsigned depth) {
        if constexpr (!check_member<M>() || kind_of<M>() == unsaved_kind) {
            return;
        } else if constexpr (kind_of<M>() == text_kind) {
            write_text({value.data(), value.size()});
        } else if constexpr (kind_of<M>() == list_kind) {
            using Element = typename decltype(element_of<M>())::type;
            enter(depth);
            number(kind_of<Element>(), 1);
            if constexpr (is_vector<M>)
                number(value.size(), 4);
            else
                number(array_of<M>::length, 4);
            for (const auto &element : value)
                if (is_whole_) write<Element>(element, depth + 1);
        } else if constexpr (kind_of<M>() == struct_kind) {
            enter(depth);
            number(saved_members<M>(weft_reflect_(weft_of_<M>())), 4);
            each_member<M>([&](auto pointer, bytes name, const char *) {
                using Member = typename decltype(type_of(pointer))::type;
                if (kind_of<Member>() != unsaved_kind) write_text(name), number(kind_of<Member>(), 1);
                write<Member>(value.*pointer, depth + 1);
                return is_whole_;
            });
        } else {
            word_of<sizeof(M)> bits;
            std::memcpy(&bits, &value, sizeof bits);
            number(bits, sizeof bits);
        }
    }

    template <class Number> void number(Number value, size_t size) {
        if (used_ + size > sizeof waiting_) flush();
        for (size_t i = 0; i < size; i++)
            waiting_[used_++] = static_cast<unsigned char>(static_cast<uint64_t>(value) >> 8 * i);
    }
    WEFT_APART_ void write_text(bytes letters) {
        number(letters.size(), 4);
        if (used_ + letters.size() <= sizeof waiting_) {
            std::memcpy(waiting_ + used_, letters.data(), letters.size());
            used_ += letters.size();
            return;
        }
        flush();
        is_whole_ = is_whole_ && write_(sink_, letters.data(), letters.size());
    }
    WEFT_APART_ void flush() {
        is_whole_ = is_whole_ && write_(sink_, waiting_, used_);
        used_ = 0;
    }

    weft_write_fn *write_;
    void *sink_;
    unsigned char waiting_[256];
    size_t used_ = 0;
    bool is_whole_ = true;
};

} // namespace weft::detail

#endif
