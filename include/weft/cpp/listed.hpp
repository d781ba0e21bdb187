// What an entry in a list of types says about its type.
#ifndef WEFT_CPP_LISTED_HPP
#define WEFT_CPP_LISTED_HPP

#include "base.hpp"

namespace weft {

template <class T> class buffer;

/// In a list of types, says that `T` is a resource. As a term, it gives the lambda a reference to the resource.
template <class T> struct resource;

/// In a list of types, says that `T` is a relationship. As a term, it gives the lambda the first edge.
template <class T> struct relationship;

namespace detail {

// What a type becomes, if this is its first use.
enum class role { component, relationship, resource, buffer, event };

// What a list of types may have: a type, which may be const or a pointer, or a buffer, resource or relationship of one.
template <class Listed> struct listed {
    using type = std::remove_cv_t<Listed>;
    static constexpr role first_use = role::component;
    static constexpr bool is_const = std::is_const_v<Listed>, is_optional = false;
};
template <class Listed> struct listed<Listed *> : listed<Listed> { static constexpr bool is_optional = true; };
template <class T> struct listed<buffer<T>> : listed<T> { static constexpr role first_use = role::buffer; };
template <class T> struct listed<resource<T>> : listed<T> { static constexpr role first_use = role::resource; };
template <class T> struct listed<relationship<T>> : listed<T> { static constexpr role first_use = role::relationship; };
template <class T> struct listed<const relationship<T>> : listed<relationship<const T>> {};
template <class T> struct listed<const buffer<T>> : listed<buffer<const T>> {};
template <class T> struct listed<const resource<T>> : listed<resource<const T>> {};

} // namespace detail
} // namespace weft

#endif
