// The fields of a plain reflected type, named and laid out as WEFT_STRUCT would have them.
#ifndef WEFT_CPP_FIELDS_HPP
#define WEFT_CPP_FIELDS_HPP

#include "reflect.hpp"

namespace weft::detail {

// A path is a member's name and then its former names, with commas. It is null once memory has run out.
class field_list {
  public:
    // Without a type it only joins paths.
    field_list(weft_world *w, const weft_type *type) : world_(w) {
        if (!type) return;
        auto address = reinterpret_cast<uintptr_t>(take(size_t{type->size} + type->align));
        sample = reinterpret_cast<unsigned char *>((address + type->align - 1) / type->align * type->align);
    }
    field_list(const field_list &) = delete;
    ~field_list() { weft_scratch_free(world_, &scratch_); }

    unsigned char *sample = nullptr; // room for one value
    weft_field_info *items = nullptr;
    size_t count = 0;
    bool failed = false;

    // Past the limit there is no need to go on, since registration will refuse the type.
    bool has_room() const { return !failed && count <= WEFT_MAX_STRUCT_FIELDS; }

    // Each of the outer path's names, followed by each of the inner one's.
    WEFT_RARE_ const char *join(const char *outer, const char *dot, bytes name, const char *formerly) noexcept {
        if (failed) return nullptr;
        size_t longest = std::strlen(outer) + name.size() + std::strlen(formerly) + sizeof ",.";
        size_t room = longest * (names_in(outer) + 1) * (names_in(formerly) + 1);
        char *path = take(room), *end = path;
        for (bytes first = next_name(outer); path;) {
            const char *rest = formerly;
            for (bytes last = name; !last.empty(); last = next_name(rest))
                end += std::snprintf(end, room - static_cast<size_t>(end - path), "%s%.*s%s%.*s",
                                     end == path ? "" : ",", static_cast<int>(first.size()), first.data(),
                                     first.empty() ? "" : dot, static_cast<int>(last.size()), last.data());
            if ((first = next_name(outer)).empty()) break;
        }
        return path;
    }

    WEFT_RARE_ const char *index(const char *outer, size_t number) {
        char digits[16];
        std::snprintf(digits, sizeof digits, "[%u]", static_cast<unsigned>(number));
        return join(outer, "", digits, "");
    }

    // Keeps the fields in the order of the struct, whatever that of the list.
    WEFT_RARE_ void add(const char *path, int scalar, size_t length, size_t offset, size_t size) {
        void *grown = failed ? nullptr : weft_scratch_array(world_, &scratch_, items, count + 1, sizeof *items);
        if (!grown) return void(failed = true);
        items = static_cast<weft_field_info *>(grown);
        size_t at = count++;
        for (; at && items[at - 1].offset > offset; at--) items[at] = items[at - 1];
        char *comma = std::strchr(unconst(path), ',');
        if (comma) *comma++ = '\0';
        items[at] = {path,
                     comma,
                     static_cast<weft_scalar>(scalar),
                     static_cast<uint32_t>(length),
                     static_cast<uint32_t>(offset),
                     static_cast<uint32_t>(size)};
    }

  private:
    static size_t names_in(const char *list) {
        size_t names = 0;
        while (!next_name(list).empty()) names++;
        return names;
    }
    char *take(size_t size) {
        auto *taken = static_cast<char *>(weft_scratch_alloc(world_, &scratch_, size, 1));
        failed |= !taken;
        return taken;
    }

    weft_world *world_;
    weft_scratch scratch_;
};

// What an array of arrays holds.
template <class M> constexpr auto innermost() {
    if constexpr (array_of<M>::is_one)
        return innermost<typename array_of<M>::element>();
    else
        return identity<M>();
}

template <class M> void add_fields(field_list &list, const char *path, size_t offset) {
    using Element = typename decltype(innermost<M>())::type;
    if constexpr (!check_member<M>() || std::is_empty_v<Element> || sizeof(M) < sizeof(Element)) {
        return;
    } else if constexpr (scalar_of<Element>() != no_scalar) {
        constexpr size_t each = sizeof(Element);
        list.add(path, scalar_of<Element>(), sizeof(M) / each, offset, sizeof(M));
    } else if constexpr (array_of<M>::is_one) {
        using Item = typename array_of<M>::element;
        for (size_t i = 0; i != array_of<M>::length && list.has_room(); i++)
            add_fields<Item>(list, list.index(path, i), offset + i * sizeof(Item));
    } else {
        each_member<M>([&](auto pointer, bytes name, const char *formerly) {
            const volatile void *member = __builtin_addressof(reinterpret_cast<M *>(list.sample)->*pointer);
            size_t place = reinterpret_cast<uintptr_t>(member) - reinterpret_cast<uintptr_t>(list.sample);
            add_fields<typename decltype(type_of(pointer))::type>(list, list.join(path, ".", name, formerly),
                                                                  offset + place);
            return list.has_room();
        });
    }
}

// A type that is no struct has the one member `value`.
template <class T> WEFT_RARE_ void list_fields(field_list &list) {
    add_fields<T>(list, is_reflected<T> ? "" : list.join("", "", "value", ""), 0);
}

} // namespace weft::detail

#endif
