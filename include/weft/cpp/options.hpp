// Options: the trailing arguments of a call, in any order. Most have the name and meaning of a member of the C desc.
#ifndef WEFT_CPP_OPTIONS_HPP
#define WEFT_CPP_OPTIONS_HPP

#include "registry.hpp"

namespace weft {
namespace detail {

template <class Member, class Value> struct option { Value value; };

// `weft::sparse` alone is true, and `weft::sparse(is_rare)` decides at run time.
template <class Member> struct flag : option<Member, bool> {
    constexpr option<Member, bool> operator()(bool on) const { return {on}; }
};

template <class Member, class Settings, class = void> constexpr bool has_member = false;
template <class Member, class Settings>
constexpr bool has_member<Member, Settings, std::void_t<decltype(Member::in(std::declval<Settings &>()))>> = true;

// Whether a setting only points at its value.
template <class Member, class Settings, class = void> constexpr bool borrows = false;
template <class Member, class Settings>
constexpr bool borrows<Member, Settings, std::void_t<decltype(Member::in(std::declval<Settings &>()).value)>> = true;

template <class Settings, class Member, class Value> void set_option(Settings &settings, option<Member, Value> *given) {
    if constexpr (!has_member<Member, Settings>)
        static_assert(never<Member>, "Weft: this call does not take that option; its comment lists those that it does");
    else if constexpr (!std::is_copy_constructible_v<Value> && !borrows<Member, Settings>)
        check_copyable<Value>();
    else if constexpr (!std::is_assignable_v<decltype(Member::in(settings)), Value &>)
        static_assert(
            never<Member>,
            "Weft: this option does not take such a value; its comment gives the type or the lambda's parameters");
    else
        Member::in(settings) = given->value;
}
template <class Settings> void set_option(Settings &, const void *) {
    static_assert(never<Settings>,
                  "Weft: this argument is no option; pass one such as weft::sparse or weft::named(\"x\")");
}

// The settings may point at the options, which are the caller's parameters.
template <class Settings, class... Options> void set_options([[maybe_unused]] Settings &settings, Options &...options) {
    (set_option(settings, detail::address_of(options)), ...);
}

// A setting that takes a list of types, and registers them once there is a world.
struct type_list {
    bool (*append_to)(link to, const weft_type *(&types)[WEFT_MAX_TERMS]) =
        [](link, const weft_type *(&)[WEFT_MAX_TERMS]) { return true; };

    template <class... Ts> type_list &operator=(pack<Ts...>) {
        append_to = []([[maybe_unused]] link to, [[maybe_unused]] const weft_type *(&types)[WEFT_MAX_TERMS]) {
            return (append(to.raw, types, use<Ts>(to)) && ...);
        };
        return *this;
    }
};

// A setting that takes a text, and is null without one.
struct text_setting {
    const char *c_str = nullptr;
    text_setting &operator=(text given) { return c_str = given.c_str(), *this; }
};

} // namespace detail

#define WEFT_MEMBER_(name)                                                                          \
    namespace detail {                                                                              \
    struct name##_member {                                                                          \
        template <class Settings> static auto in(Settings &settings) -> decltype((settings.name)) { \
            return settings.name;                                                                   \
        }                                                                                           \
    };                                                                                              \
    }
#define WEFT_FLAG_(name)                                                                     \
    WEFT_MEMBER_(name)                                                                       \
    WEFT_HIDDEN_ inline constexpr ::weft::detail::flag<::weft::detail::name##_member> name { \
        { true }                                                                             \
    }
#define WEFT_TYPES_(name)                                                                                            \
    WEFT_MEMBER_(name)                                                                                               \
    template <class... Ts>                                                                                           \
    WEFT_HIDDEN_ inline constexpr ::weft::detail::option<::weft::detail::name##_member, ::weft::detail::pack<Ts...>> \
        name {}
#define WEFT_OPTION_(name)                                                                                 \
    WEFT_MEMBER_(name)                                                                                     \
    template <class Value>::weft::detail::option<::weft::detail::name##_member, Value> name(Value value) { \
        return {std::move(value)};                                                                         \
    }                                                                                                      \
    static_assert(true, "")

/// Takes the place of the observer or state that has this name, if there is one.
WEFT_FLAG_(replace);

} // namespace weft

#endif
