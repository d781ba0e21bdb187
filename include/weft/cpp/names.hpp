// The names of C++ types, and so their handles.
#ifndef WEFT_CPP_NAMES_HPP
#define WEFT_CPP_NAMES_HPP

#include "base.hpp"

/// `WEFT_NAME(Inventory, "inventory");` gives a type its name in saves, the hash and C. A template, a number or a
/// struct without a name needs one to be hashed or saved. It stands in the type's namespace or the global one.
#define WEFT_NAME(T, name)                                                         \
    constexpr const char *WEFT_UNUSED_ weft_name_of_(weft_of_<T>) { return name; } \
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

// A type as this compiler spells it.
template <class T> constexpr std::string_view spelling() {
    constexpr std::string_view sample = weft_signature_<double>(), whole = weft_signature_<T>();
    return whole.substr(sample.find("double"), whole.size() - sample.size() + std::string_view("double").size());
}

template <size_t Room> struct fixed_name {
    char letters[Room];
    bool is_portable;
};

constexpr size_t end_of_scope(std::string_view rest) {
    int depth = 0;
    for (size_t i = 0; i + 1 < rest.size(); i++) {
        depth += (rest[i] == '<' || rest[i] == '(') - (depth && (rest[i] == '>' || rest[i] == ')'));
        if (!depth && rest[i] == ':' && rest[i + 1] == ':') return i + 2;
    }
    return rest.size();
}

constexpr bool is_in_qualified_name(char c) {
    return (c >= '0' && c <= ':') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || c == '_' || (c & 0x80) != 0;
}

// Leaves out what compilers spell differently: unnamed namespaces, and the function that a local type is in.
template <size_t Room> constexpr fixed_name<Room> qualified_name(std::string_view rest) {
    for (std::string_view word : {"struct ", "class ", "union ", "enum "})
        if (rest.substr(0, word.size()) == word) rest.remove_prefix(word.size());
    fixed_name<Room> name{{}, true};
    size_t length = 0;
    while (!rest.empty()) {
        std::string_view scope = rest.substr(0, end_of_scope(rest));
        rest.remove_prefix(scope.size());
        if (scope == "{anonymous}::" || scope == "(anonymous namespace)::" || scope == "`anonymous-namespace'::")
            continue;
        bool is_function = !rest.empty() && (scope[0] == '<' || scope[scope.size() - 3] == ')' ||
                                             scope.find(") const::") != std::string_view::npos);
        if (is_function) length = 0;
        for (size_t i = 0; !is_function && i < scope.size(); i++) name.letters[length++] = scope[i];
    }
    name.letters[length] = '\0';
    for (size_t i = 0; i < length; i++) name.is_portable = name.is_portable && is_in_qualified_name(name.letters[i]);
    return name;
}

template <class T> struct WEFT_HIDDEN_ own_name {
    static constexpr auto value = qualified_name<spelling<T>().size() + 1>(spelling<T>());
};

// ---- What the program has said of a type, which is found by its argument's namespaces ----

struct undeclared {};
undeclared weft_handle_(...); // NOLINT(cert-dcl50-cpp): it only has to lose to every other overload

template <class T, class = void> struct declaration {
    static_assert(never<T>,
                  "Weft: this struct is declared under two names, so C++ cannot tell which component is meant; "
                  "give each a struct of its own");
    using type = undeclared;
};
template <class T> struct declaration<T, std::void_t<decltype(weft_handle_(weft_of_<T>(), weft_word_<0>()))>> {
    using type = decltype(weft_handle_(weft_of_<T>(), weft_word_<0>()));
};

template <class T> constexpr bool is_declared = !std::is_same_v<typename declaration<T>::type, undeclared>;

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
