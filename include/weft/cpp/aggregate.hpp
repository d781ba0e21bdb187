// Looking into an aggregate at compile time, by trying which lists of values can initialise it.
#ifndef WEFT_CPP_AGGREGATE_HPP
#define WEFT_CPP_AGGREGATE_HPP

#include "base.hpp"

// The lists that are tried are short, and lack braces, on purpose.
#if WEFT_GNU_
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wconversion"
#endif

namespace weft::detail {

// Longer lists would take too long to compile.
constexpr size_t most_values = 1024;

// Values that are never made. One becomes a member of any type, and the other of a type that passes a test.
struct anything {
    template <class M> operator M() const;
};
template <template <class> class Test> struct only {
    template <class M, std::enable_if_t<Test<M>::value, int> = 0> operator M() const;
};

template <class Value, size_t> using one = Value;

template <class T, class Value, size_t... Is>
constexpr auto try_values(std::index_sequence<Is...>, int) -> decltype(void(T{one<Value, Is>()...}), true) {
    return true;
}
template <class T, class Value, class List> constexpr bool try_values(List, long) { return false; }

// Whether T can be made of that many such values.
template <class T, class Value, class List> constexpr bool takes(List list) { return try_values<T, Value>(list, 0); }

// Whether T takes such a value after as many others as the list has.
template <class T, class Value, size_t... Is>
constexpr auto takes_after(std::index_sequence<Is...>, int)
    -> decltype(void(T{one<anything, Is>()..., Value()}), true) {
    return true;
}
template <class T, class Value, class List> constexpr bool takes_after(List, long) { return false; }

// The longest list that T takes, by bisection. Members that cannot be left out of a list can hide it.
template <class T, size_t Low = 0, size_t High = (sizeof(T) < most_values ? sizeof(T) + 1 : most_values)>
constexpr auto all_values() {
    constexpr size_t middle = (Low + High + 1) / 2;
    if constexpr (Low == High)
        return std::make_index_sequence<Low>();
    else if constexpr (takes<T, anything>(std::make_index_sequence<middle>()))
        return all_values<T, middle, High>();
    else
        return all_values<T, Low, middle - 1>();
}

template <class T> struct bases_of {
    template <class B> struct test : std::bool_constant<std::is_base_of_v<B, T> && !std::is_same_v<B, T>> {};
};

// A list with one value for each direct base.
template <class T, size_t Count = 0> constexpr auto base_values() {
    if constexpr (takes<T, only<bases_of<T>::template test>>(std::make_index_sequence<Count + 1>()))
        return base_values<T, Count + 1>();
    else
        return std::make_index_sequence<Count>();
}

} // namespace weft::detail

#if WEFT_GNU_
#pragma GCC diagnostic pop
#endif

#endif
