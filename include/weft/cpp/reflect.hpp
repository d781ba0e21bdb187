// Reflection: the list of a struct's members, and what kind of thing each is.
#ifndef WEFT_CPP_REFLECT_HPP
#define WEFT_CPP_REFLECT_HPP

#include "aggregate.hpp"
#include "list.hpp"
#include "map_macro.hpp"

/// `WEFT_REFLECT(Position, x, y);` lists up to 64 members, in any order, so that the type can be hashed and saved. It
/// stands in the type's namespace or the global one, before the type is used; or in the class, after `friend`.
///
/// A member is a number, a bool, an enum, a weft::entity, a reflected struct, a std::string, a std::vector, or an array
/// or std::array of those. A `const char *` is a `string` field, and other pointers are not saved.
#define WEFT_REFLECT(T, ...)                                                                                           \
    constexpr WEFT_UNUSED_ auto weft_reflect_(weft_of_<T>) {                                                           \
        using weft_listed_ = ::weft::detail::members<WEFT_MAP_(WEFT_ADDRESS_, T, __VA_ARGS__)>;                        \
        auto weft_one_more_ = [](auto weft_as_,                                                                        \
                                 auto... weft_more_) -> decltype(void(typename decltype(weft_as_)::type{               \
                                                         WEFT_MAP_(WEFT_BRACES_, T, __VA_ARGS__), weft_more_...})) {}; \
        static_assert(weft_listed_::template are_all_of<T, decltype(weft_one_more_)>(),                                \
                      "WEFT_REFLECT leaves out a member of " #T ", or has one twice; list each member once");          \
        static_cast<void>(weft_one_more_);                                                                             \
        return weft_listed_{#__VA_ARGS__};                                                                             \
    }                                                                                                                  \
    static_assert(true, "")

/// `WEFT_FORMERLY(Health, points, "hit_points, hp");` gives a reflected member's names in older saves, newest first.
/// It stands where WEFT_REFLECT does.
#define WEFT_FORMERLY(T, member, names)                                                                      \
    constexpr WEFT_UNUSED_ const char *weft_formerly_(weft_of_<T>, ::weft::detail::member_tag<&T::member>) { \
        return names;                                                                                        \
    }                                                                                                        \
    static_assert(true, "")

#define WEFT_ADDRESS_(T, member) &T::member
#define WEFT_BRACES_(T, member) \
    {}

namespace weft::detail {

template <auto Pointer> struct member_tag {};
template <class T> struct identity { using type = T; };

template <class Class, class Member> identity<Class> class_of(Member Class::*);
template <class Class, class Member> identity<std::remove_cv_t<Member>> type_of(Member Class::*);
template <auto Pointer> using member_class = typename decltype(class_of(Pointer))::type;
template <auto Pointer> using member_type = typename decltype(type_of(Pointer))::type;

// Braces that are left out make each element of an array take one value of a list.
template <class M> constexpr size_t values_taken = 1;
template <class E, size_t N> constexpr size_t values_taken<E[N]> = N *values_taken<E>;

template <auto... Pointers> struct members {
    const char *names; // with commas

    template <auto Wanted>
    static constexpr size_t times = (std::is_same_v<member_tag<Wanted>, member_tag<Pointers>> + ...);

    template <class C, class Base> static constexpr bool is_base_left_out() {
        if constexpr (!bases_of<C>::template test<Base>::value)
            return false;
        else if constexpr ((std::is_base_of_v<member_class<Pointers>, Base> || ...))
            return !cover<Base>();
        else
            return !std::is_empty_v<Base>;
    }
    template <class C> struct left_out_of {
        template <class Base> struct test : std::bool_constant<is_base_left_out<C, Base>()> {};
    };
    template <class C, size_t... Places> static constexpr bool cover_bases(std::index_sequence<Places...>) {
        return !(takes_after<C, only<left_out_of<C>::template test>>(std::make_index_sequence<Places>(), 0) || ...);
    }

    // Whether the class takes no more values than its bases and its listed members do.
    template <class C> static constexpr bool cover() {
        constexpr size_t own =
            ((std::is_same_v<C, member_class<Pointers>> ? values_taken<member_type<Pointers>> : 0) + ...);
        if constexpr (!std::is_aggregate_v<C> || own > most_values)
            return true;
        else
            return cover_bases<C>(base_values<C>()) &&
                   !takes<C, anything>(std::make_index_sequence<base_values<C>().size() + own + 1>());
    }

    // `OneMore` initialises each listed member with `{}` and then those that it is given. That costs nothing for a long
    // array, but cannot tell bases from members, and needs default constructors that are not explicit.
    template <class T, class OneMore> static constexpr bool are_all_of() {
        if constexpr (((times<Pointers> != 1) || ...))
            return false;
        else if constexpr (!std::is_aggregate_v<T>)
            return true;
        else if constexpr (base_values<T>().size() == 0 && std::is_invocable_v<OneMore, identity<T>>)
            return !std::is_invocable_v<OneMore, identity<T>, anything>;
        else
            return cover<T>() && (cover<member_class<Pointers>>() && ...);
    }
};

template <class T, class = void> constexpr bool is_reflected = false;
template <class T> constexpr bool is_reflected<T, std::void_t<decltype(weft_reflect_(weft_of_<T>()))>> = true;

template <class T, auto Pointer, class = void> constexpr bool has_former_names = false;
template <class T, auto Pointer>
constexpr bool
    has_former_names<T, Pointer, std::void_t<decltype(weft_formerly_(weft_of_<T>(), member_tag<Pointer>()))>> = true;

template <class T, auto Pointer> constexpr const char *former_names() {
    if constexpr (has_former_names<T, Pointer>)
        return weft_formerly_(weft_of_<T>(), member_tag<Pointer>());
    else if constexpr (has_former_names<member_class<Pointer>, Pointer>)
        return former_names<member_class<Pointer>, Pointer>();
    else
        return "";
}

// Takes the first off a list of names with commas. Empty at the end.
WEFT_APART_ bytes next_name(const char *&list) {
    const char *start = list + std::strspn(list, ", ");
    list = start + std::strcspn(start, ", ");
    return {start, static_cast<size_t>(list - start)};
}

// Calls `visit(pointer, name, former names)` for each member, until one gives false.
template <class T, class Visit, auto... Pointers> bool each_member(members<Pointers...> listed, Visit &&visit) {
    return (visit(Pointers, next_name(listed.names), former_names<T, Pointers>()) && ...);
}
template <class T, class Visit> bool each_member(Visit &&visit) {
    return each_member<T>(weft_reflect_(weft_of_<T>()), visit);
}

// ---- Kinds of member ----

// The standard types are known by their shapes, since their headers are not included.
template <class M, class = void> struct array_of { static constexpr bool is_one = false; };
template <class E, size_t N> struct array_of<E[N]> {
    static constexpr bool is_one = true;
    static constexpr size_t length = N;
    using element = std::remove_cv_t<E>;
};
template <template <class, size_t> class Array, class E, size_t N>
struct array_of<Array<E, N>,
                std::enable_if_t<std::tuple_size<Array<E, N>>::value == N && std::is_aggregate_v<Array<E, N>>>>
    : array_of<E[1]> {
    static constexpr size_t length = N;
};

template <class T, class = void> constexpr bool is_container = false;
template <class T>
constexpr bool is_container<T, std::void_t<typename T::value_type, typename T::allocator_type>> = true;

template <class M, class = void> constexpr bool is_string = false;
template <class M>
constexpr bool is_string<M, std::void_t<typename M::traits_type>> =
    is_container<M> &&std::is_same_v<typename M::traits_type::char_type, char>;

// Or another sequence, such as a std::deque.
template <class M, class = void> constexpr bool is_vector = false;
template <class M>
constexpr bool is_vector<M, decltype(std::declval<M &>().push_back(std::declval<typename M::value_type>()))> =
    is_container<M> && !is_string<M> && !is_reflected<M>;

template <class E, class = void> constexpr bool has_fixed_type = false;
template <class E> constexpr bool has_fixed_type<E, std::void_t<decltype(E{std::underlying_type_t<E>()})>> = true;

constexpr int no_scalar = -1;

// The weft_scalar of a member. An enum's type is the compiler's choice unless it is given, so a small one counts as
// int.
template <class M> constexpr int scalar_of() {
    if constexpr (std::is_enum_v<M>)
        return has_fixed_type<M> || sizeof(M) != sizeof(int) ? scalar_of<std::underlying_type_t<M>>()
                                                             : WEFT_SCALAR_INT32;
    else if constexpr (std::is_pointer_v<M>)
        return std::is_same_v<M, const char *> ? WEFT_SCALAR_STRING : WEFT_SCALAR_POINTER;
    else if constexpr (std::is_same_v<M, bool> || std::is_same_v<M, char>)
        return std::is_same_v<M, bool> ? WEFT_SCALAR_BOOL : WEFT_SCALAR_CHAR;
    else if constexpr (std::is_same_v<M, float> || std::is_same_v<M, double>)
        return std::is_same_v<M, float> ? WEFT_SCALAR_FLOAT : WEFT_SCALAR_DOUBLE;
    else if constexpr (std::is_integral_v<M> && sizeof(M) <= sizeof(uint64_t))
        return sizeof(M) == 1   ? (std::is_signed_v<M> ? WEFT_SCALAR_INT8 : WEFT_SCALAR_UINT8)
               : sizeof(M) == 2 ? (std::is_signed_v<M> ? WEFT_SCALAR_INT16 : WEFT_SCALAR_UINT16)
               : sizeof(M) == 4 ? (std::is_signed_v<M> ? WEFT_SCALAR_INT32 : WEFT_SCALAR_UINT32)
                                : (std::is_signed_v<M> ? WEFT_SCALAR_INT64 : WEFT_SCALAR_UINT64);
    else
        return std::is_same_v<M, entity> ? WEFT_SCALAR_ENTITY : no_scalar;
}

// Whether Weft can walk it. A reflected struct's own members are checked by the walk, which names the one at fault.
template <class M> constexpr bool is_described() {
    if constexpr (array_of<M>::is_one)
        return is_described<typename array_of<M>::element>();
    else if constexpr (is_vector<M>)
        return is_described<typename M::value_type>() && !std::is_pointer_v<typename M::value_type>;
    else
        return is_reflected<M> || is_string<M> || scalar_of<M>() != no_scalar || std::is_empty_v<M>;
}

template <class Member> constexpr bool check_member() {
    static_assert(
        is_described<Member>(),
        "Weft cannot save a member of this type. If it is your struct, give it a WEFT_REFLECT too. Otherwise "
        "take the WEFT_REFLECT off the component, and register it with weft::save_hook and weft::load_hook, or as "
        "weft::transient");
    return is_described<Member>();
}

// ---- Whether a copy would compile ----

template <class T, class... Seen> constexpr bool is_copyable();

template <class... Seen> struct copyable_within {
    template <class M> struct test : std::bool_constant<is_copyable<M, Seen...>()> {};
};

template <class T, class = void> constexpr bool is_adaptor = false;
template <class T> constexpr bool is_adaptor<T, std::void_t<typename T::value_type, typename T::container_type>> = true;
template <class T> constexpr bool is_pair = false;
template <class A, class B> constexpr bool is_pair<std::pair<A, B>> = true;

// A container claims to be copyable whatever it holds, and so does a struct that has one. So this looks inside.
template <class T, class... Seen> constexpr bool is_copyable() {
    if constexpr (!std::is_class_v<T> || (std::is_same_v<T, Seen> || ...))
        return true; // NOLINT(bugprone-branch-clone): the cases between must not be compiled for these
    else if constexpr (!std::is_copy_constructible_v<T> || std::is_trivially_copyable_v<T>)
        return std::is_copy_constructible_v<T>;
    else if constexpr (is_container<T> || is_adaptor<T>)
        return is_copyable<std::remove_cv_t<typename T::value_type>, T, Seen...>();
    else if constexpr (is_pair<T>)
        return is_copyable<bare<typename T::first_type>, Seen...>() &&
               is_copyable<bare<typename T::second_type>, Seen...>();
    else if constexpr (std::is_aggregate_v<T>)
        return takes<T, only<copyable_within<T, Seen...>::template test>>(all_values<T>()) ||
               !takes<T, anything>(all_values<T>());
    else
        return true;
}

} // namespace weft::detail

#endif
