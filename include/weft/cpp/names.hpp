// The names of C++ types, and so their handles.
#ifndef WEFT_CPP_NAMES_HPP
#define WEFT_CPP_NAMES_HPP

#include "list.hpp"

/// `WEFT_NAME(Inventory, "inventory");` gives a type its name in saves, the hash and C. A template, a number or a
/// struct without a name needs one to be hashed or saved. It stands in the type's namespace or the global one.
#define WEFT_NAME(T, name)                                                         \
    constexpr WEFT_UNUSED_ const char *weft_name_of_(weft_of_<T>) { return name; } \
    static_assert(true, "")

// It is in the global namespace because GCC spells a type relative to the function's.
template <class T> constexpr const char *weft_signature_() {
#if WEFT_GNU_
    return __PRETTY_FUNCTION__;
#else
    return __FUNCSIG__;
#endif
}

namespace weft::detail {

constexpr bool starts_with(const char *letters, const char *start) {
    while (*start && *start == *letters) start++, letters++;
    return !*start;
}

constexpr size_t place_of(const char *wanted, bytes within) {
    size_t place = 0;
    while (place != within.size() && !starts_with(within.data() + place, wanted)) place++;
    return place;
}

constexpr size_t before_spelling = place_of("double", weft_signature_<double>());
constexpr size_t around_spelling = bytes(weft_signature_<double>()).size() - bytes("double").size();

// A type as this compiler spells it.
template <class T> constexpr bytes spelling() {
    return {weft_signature_<T>() + before_spelling, bytes(weft_signature_<T>()).size() - around_spelling};
}

template <size_t Room> struct fixed_name {
    char letters[Room];
    bool is_portable;
};

// Up to and with the first `::` that is in no brackets, or else all.
constexpr bytes first_scope(bytes rest) {
    int depth = 0;
    for (size_t i = 0; i + 1 < rest.size(); i++) {
        char c = rest.data()[i];
        depth += (c == '<' || c == '(') - (depth && (c == '>' || c == ')'));
        if (!depth && starts_with(rest.data() + i, "::")) return {rest.data(), i + 2};
    }
    return rest;
}

constexpr bool is_in_qualified_name(char c) {
    return (c >= '0' && c <= ':') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || c == '_' || (c & 0x80) != 0;
}

// Leaves out what compilers spell differently: unnamed namespaces, and the function that a local type is in.
constexpr bool write_qualified_name(bytes rest, char *name) {
    for (bytes word : {"struct ", "class ", "union ", "enum "})
        if (starts_with(rest.data(), word.data())) rest = {rest.data() + word.size(), rest.size() - word.size()};
    char *end = name;
    while (!rest.empty()) {
        bytes scope = first_scope(rest);
        rest = {scope.end(), rest.size() - scope.size()};
        if (scope == "{anonymous}::" || scope == "(anonymous namespace)::" || scope == "`anonymous-namespace'::")
            continue;
        if (!rest.empty() &&
            (*scope.data() == '<' || scope.end()[-3] == ')' || place_of(") const::", scope) != scope.size()))
            end = name;
        else
            for (char c : scope) *end++ = c;
    }
    *end = '\0';
    while (is_in_qualified_name(*name)) name++;
    return name == end;
}

template <class T> constexpr auto qualified_name() {
    fixed_name<spelling<T>().size() + 1> name{};
    name.is_portable = write_qualified_name(spelling<T>(), name.letters);
    return name;
}

template <class T> struct WEFT_HIDDEN_ own_name { static constexpr auto value = qualified_name<T>(); };

// ---- What the program has said of a type, which is found by its argument's namespaces ----

struct undeclared {};
undeclared weft_handle_(...); // NOLINT(cert-dcl50-cpp): it only has to lose to every other overload

struct declared_twice : undeclared {};

template <class T, class = void> struct declaration { using type = declared_twice; };
template <class T> struct declaration<T, std::void_t<decltype(weft_handle_(weft_of_<T>(), weft_word_<0>()))>> {
    using type = decltype(weft_handle_(weft_of_<T>(), weft_word_<0>()));
};

template <class T> constexpr bool is_declared = !std::is_base_of_v<undeclared, typename declaration<T>::type>;
template <class T> constexpr bool has_two_declarations = std::is_same_v<typename declaration<T>::type, declared_twice>;

template <class T, class = void> constexpr bool is_named = false;
template <class T> constexpr bool is_named<T, std::void_t<decltype(weft_name_of_(weft_of_<T>()))>> = true;

template <class T> constexpr const char *name_of() {
    if constexpr (is_named<T>)
        return weft_name_of_(weft_of_<T>());
    else
        return own_name<T>::value.letters;
}

// Whether every compiler gives it the same name.
template <class T> constexpr bool has_lasting_name() {
    if constexpr (is_declared<T> || is_named<T>)
        return true;
    else
        return own_name<T>::value.is_portable && (std::is_class_v<T> || std::is_union_v<T> || std::is_enum_v<T>);
}

} // namespace weft::detail

#endif
