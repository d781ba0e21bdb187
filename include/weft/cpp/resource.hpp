// Resources: one value of a type, held by the world.
#ifndef WEFT_CPP_RESOURCE_HPP
#define WEFT_CPP_RESOURCE_HPP

#include "buffer.hpp"

namespace weft::detail {

/// The calls of weft::world on resources, which register a type as one.
class resource_calls : public buffer_calls {
  public:
    template <class Value> bool set_resource(Value &&value) {
        const weft_type *type = use<bare<Value>>(link_, role::resource);
        return type && guard(raw()).ok(weft_resource_set_raw(raw(), type, give(std::forward<Value>(value)).cell()));
    }
    /// Sets it to its defaults, unless it is set.
    template <class T> bool add_resource() {
        const weft_type *type = use<T>(link_, role::resource);
        return type && guard(raw()).ok(weft_resource_add_raw(raw(), type));
    }
    /// Null if it is not set. Good until it is removed, or the next restore or load.
    template <class T> const T *resource() const {
        const weft_type *type = use<T>(link_, role::resource);
        return type ? value_or_null<T>(guard(raw()).pass(weft_resource_raw(raw(), type))) : nullptr;
    }
    template <class T> T *resource_mut() {
        const weft_type *type = use<T>(link_, role::resource);
        return type ? value_or_null<T>(guard(raw()).pass(weft_resource_mut_raw(raw(), type))) : nullptr;
    }
    template <class T> bool remove_resource() {
        const weft_type *type = use<T>(link_, role::resource);
        return type && guard(raw()).ok(weft_resource_remove_raw(raw(), type));
    }

  protected:
    using buffer_calls::buffer_calls;
};

} // namespace weft::detail

#endif
