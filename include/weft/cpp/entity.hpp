// Entities and their components. Staging, and how long a pointer is good, are as in entity.h.
#ifndef WEFT_CPP_ENTITY_HPP
#define WEFT_CPP_ENTITY_HPP

#include "inline.hpp"
#include "type.hpp"

namespace weft {
namespace detail {

template <class T> constexpr void require_data() {
    static_assert(!is_tag<T>, "Weft: this type is a tag, which has no value; ask has<T>() instead");
}

template <class... Ts, class Call> WEFT_ALWAYS_ auto call_with_cells(link to, Call call, const given<Ts> &...values) {
    const weft_value list[sizeof...(Ts) + !sizeof...(Ts)] = {{handle_of<Ts>(), values.cell()}...};
    return guard(to.raw).pass(call(list, sizeof...(Ts)));
}

// Gives a C call the list of values that it takes.
template <class Result, class Call, class... Values>
WEFT_ALWAYS_ Result call_with_values(link to, Result failure, Call call, Values &&...values) {
    static_assert(!(std::is_same_v<bare<Values>, entity> || ...),
                  "Weft: an entity is no component; put it in a struct, or in weft::child_of to make it the parent");
    if (!(use<bare<Values>>(to) && ...)) return failure;
    return call_with_cells<bare<Values>...>(to, call, give(std::forward<Values>(values))...);
}

} // namespace detail

/// One type, bound for many gets by ID. It is good for as long as a pointer from get is.
template <class T> class lookup {
  public:
    lookup() = default;
    explicit lookup(const weft_lookup &raw) : lookup_(raw) {}

    WEFT_ALWAYS_ const T *get(entity e) const {
        return detail::value_or_null<T>(detail::look_up<detail::cell_size<T>()>(lookup_, e.id()));
    }

  private:
    weft_lookup lookup_ = {};
};

namespace detail {

/// The calls of weft::world on entities.
class entity_calls : public type_calls {
  public:
    /// `spawn(Position{1, 2}, Frozen{})`. A value that is a temporary is moved into the world.
    template <class... Values> WEFT_ALWAYS_ entity spawn(Values &&...values) {
        auto call = [w = raw()](const weft_value *list, size_t count) { return weft_spawn_raw(w, list, count); };
        return entity(call_with_values(link_, WEFT_NONE, call, std::forward<Values>(values)...));
    }
    template <class... Values> bool spawn_at(entity e, Values &&...values) {
        auto call = [&](const weft_value *list, size_t count) { return weft_spawn_at_raw(raw(), e.id(), list, count); };
        return call_with_values(link_, WEFT_ERROR_ARGUMENT, call, std::forward<Values>(values)...) == WEFT_OK;
    }
    entity clone(entity e, bool children = false) {
        return entity(guard(raw()).pass(weft_clone(raw(), e.id(), children)));
    }
    bool despawn(entity e) { return guard(raw()).ok(weft_despawn(raw(), e.id())); }
    bool despawn_tree(entity e) { return guard(raw()).ok(weft_despawn_tree(raw(), e.id())); }

    bool is_alive(entity e) const { return weft_is_alive(raw(), e.id()); }
    bool is_despawning(entity e) const { return weft_is_despawning(raw(), e.id()); }
    /// The living entity that has this weft::key, or none.
    entity find_key(text key) const { return entity(weft_key_find(raw(), key.c_str())); }
    /// A weft::list of char: one line with the entity's components, for logs.
    template <class = void> auto entity_text(entity e) const {
        return whole_text(
            [&](char *room, size_t size) { return guard(raw()).pass(weft_entity_text(raw(), e.id(), room, size)); });
    }

    /// The value, on or off; of a relationship, the first edge. Null if `e` is dead or lacks the type.
    template <class T> WEFT_ALWAYS_ const T *get(entity e) const {
        require_data<T>();
        const weft_type *type = use<T>(link_);
        return type ? value_or_null<T>(get_cell<cell_size<T>()>(raw(), e.id(), type)) : nullptr;
    }
    /// The same for writing, which shows at once. It marks the column dirty.
    template <class T> WEFT_ALWAYS_ T *get_mut(entity e) {
        require_data<T>();
        const weft_type *type = use<T>(link_);
        return type ? value_or_null<T>(get_cell_mut<cell_size<T>()>(raw(), e.id(), type)) : nullptr;
    }
    template <class T> weft::lookup<T> lookup() const {
        require_data<T>();
        const weft_type *type = use<T>(link_);
        return type ? weft::lookup<T>(guard(raw()).pass(weft_lookup_of_raw(raw(), type))) : weft::lookup<T>();
    }

    /// Whether `e` has all of the types, on or off.
    template <class T, class... More> bool has(entity e) const {
        const weft_type *type = use<T>(link_);
        return type && weft_has_raw(raw(), e.id(), type) && (has<More>(e) && ...);
    }

    /// Adds or overwrites a value. Several are as many calls, which stop at the first that fails.
    template <class Value, class... More> WEFT_ALWAYS_ bool set(entity e, Value &&value, More &&...more) {
        const weft_type *type = use<bare<Value>>(link_);
        bool done = false;
        if constexpr (is_plain<bare<Value>>)
            done = type && set_plain(raw(), e.id(), type, value);
        else
            done = type && set_slowly(raw(), e.id(), type, give(std::forward<Value>(value)).cell(), nullptr);
        return done && (set(e, std::forward<More>(more)) && ...);
    }
    /// Adds components with their defaults, and keeps values that are there.
    template <class T, class... More> bool add(entity e) {
        const weft_type *type = use<T>(link_);
        return type && guard(raw()).ok(weft_add_raw(raw(), e.id(), type)) && (add<More>(e) && ...);
    }
    /// Removes components, or every edge of a relationship. Does nothing where one is absent.
    template <class T, class... More> bool remove(entity e) {
        const weft_type *type = use<T>(link_);
        return type && guard(raw()).ok(weft_remove_raw(raw(), e.id(), type)) && (remove<More>(e) && ...);
    }

    template <class T> bool set_enabled(entity e, bool enabled) {
        const weft_type *type = use<T>(link_);
        return type && guard(raw()).ok(weft_set_enabled_raw(raw(), e.id(), type, enabled));
    }
    template <class T> bool is_enabled(entity e) const {
        const weft_type *type = use<T>(link_);
        return type && guard(raw()).pass(weft_is_enabled_raw(raw(), e.id(), type));
    }
    template <class T> bool mark_dirty(entity e) {
        const weft_type *type = use<T>(link_);
        return type && guard(raw()).ok(weft_mark_dirty_raw(raw(), e.id(), type));
    }

  protected:
    using type_calls::type_calls;
};

} // namespace detail
} // namespace weft

#endif
