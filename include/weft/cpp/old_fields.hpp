// Loading a type that was plain when it was saved, and has since gained a member that owns memory.
#ifndef WEFT_CPP_OLD_FIELDS_HPP
#define WEFT_CPP_OLD_FIELDS_HPP

#include "fields.hpp"
#include "record.hpp"

namespace weft::detail {

class field_reader {
  public:
    field_reader(weft_world *w, const weft_document &saved, const weft_document_type &type, const void *packed)
        : paths_(w, nullptr), saved_(saved), type_(type), packed_(static_cast<const unsigned char *>(packed)) {}

    // Members that the save lacks keep what `value` has.
    template <class T> bool read_all(T &value) {
        read(value, "");
        return !problem && !paths_.failed;
    }

    const char *problem = nullptr; // null where memory ran out
    bytes member;

  private:
    template <class M> void read(M &value, const char *path) {
        using Element = typename decltype(innermost<M>())::type;
        const weft_field_info *field = find(path);
        if constexpr (kind_of<M>() == unsaved_kind) {
            return;
        } else if constexpr (scalar_of<Element>() != no_scalar) {
            constexpr size_t each = sizeof(Element);
            if (field) read_numbers<Element>(*field, detail::address_of(value), sizeof(M) / each);
        } else if constexpr (is_string<M>) {
            const bytes letters = field ? read_text(*field) : bytes();
            if (field) value.assign(letters.data(), letters.size());
        } else if constexpr (is_vector<M>) {
            if (field || find(paths_.index(path, 0), true))
                fail(field ? field->name : path, "was saved as an array or a number; give the member a new name");
        } else if constexpr (array_of<M>::is_one) {
            for (size_t i = 0; i != array_of<M>::length; i++) read(value[i], paths_.index(path, i));
        } else {
            each_member<M>([&](auto pointer, bytes name, const char *formerly) {
                read(*unconst(detail::address_of(value.*pointer)), paths_.join(path, ".", name, formerly));
                return !problem;
            });
        }
    }

    // The saved field that has the first of a path's names, or with `or_within` lies inside that.
    WEFT_APART_ const weft_field_info *find(const char *path, bool or_within = false) const {
        for (bytes name; path && !(name = next_name(path)).empty();)
            for (const weft_field_info *field = type_.fields; field != type_.fields + type_.field_count; field++)
                if (std::strncmp(field->name, name.data(), name.size()) == 0 &&
                    (or_within || !field->name[name.size()]))
                    return field;
        return nullptr;
    }

    uint64_t bits_at(const weft_field_info &field, size_t index) const {
        const size_t size = field.size / field.length;
        uint64_t bits = 0;
        for (size_t i = size; i-- > 0;) bits = bits << 8 | packed_[field.offset + index * size + i];
        return field.scalar == WEFT_SCALAR_BOOL ? bits != 0 : bits;
    }

    template <class Number> void read_numbers(const weft_field_info &field, void *numbers, size_t room) {
        for (size_t i = 0; i != field.length; i++) {
            uint64_t bits = bits_at(field, i);
            if (i >= room ? bits != 0
                          : !weft_scalar_convert(field.scalar, static_cast<weft_scalar>(scalar_of<Number>()), &bits))
                return fail(field.name,
                            "was saved with a value that does not fit now; give the member a new name or a wider type");
            const auto word = static_cast<word_of<sizeof(Number)>>(bits);
            if (i < room) std::memcpy(static_cast<char *>(numbers) + i * sizeof word, &word, sizeof word);
        }
    }

    WEFT_APART_ bytes read_text(const weft_field_info &field) {
        if (field.scalar == WEFT_SCALAR_CHAR) {
            const void *first = packed_ + field.offset, *end = std::memchr(first, 0, field.size);
            return {first, end ? static_cast<size_t>(static_cast<const char *>(end) - static_cast<const char *>(first))
                               : field.size};
        }
        if (field.scalar != WEFT_SCALAR_STRING || field.length != 1)
            fail(field.name, "was saved as another kind of thing; give the member a new name");
        const uint64_t number = problem ? 0 : bits_at(field, 0);
        return number ? bytes(saved_.texts[number - 1].data, saved_.texts[number - 1].size) : bytes();
    }

    void fail(const char *path, const char *why) {
        if (!problem) problem = why, member = next_name(path);
    }

    field_list paths_;
    const weft_document &saved_;
    const weft_document_type &type_;
    const unsigned char *packed_;
};

} // namespace weft::detail

#endif
