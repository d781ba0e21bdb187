// Entities and their components. Staging, and how long a pointer is good, are as in entity.h.
#ifndef WEFT_CPP_ENTITY_HPP
#define WEFT_CPP_ENTITY_HPP

#include "inline.hpp"
#include "type.hpp"

namespace weft {
namespace detail {

template <class T> constexpr bool require_data() {
    constexpr bool is_one_value = listed<T>::first_use == role::component && !listed<T>::is_optional;
    static_assert(is_one_value, "Weft: this call takes a component's own type; use resource<T>(), buffer<T>(e) or "
                                "get_edge<T>(e, target) for the rest");
    if constexpr (is_one_value)
        static_assert(!is_tag<T>, "Weft: this type is a tag, which has no value; ask has<T>() instead");
    return is_one_value;
}

// ---- The general ways, which every type shares so that a call is little to compile ----

WEFT_APART_ const void *get_cell(link to, entity e, type_facts &facts, bool writes) {
    const weft_type *type = know_type(to, facts, role::component);
    return type ? guard(to.raw).pass(get_slowly(to.raw, e.id(), type, writes)) : nullptr;
}

WEFT_APART_ bool set_cell(link to, entity e, type_facts &facts, const void *cell, set_hint hint) {
    const weft_type *type = know_type(to, facts, role::component);
    return type && guard(to.raw).ok(set_slowly(to.raw, e.id(), type, cell, hint));
}

WEFT_APART_ bool change_entity(link to, weft_result (*change)(weft_world *, weft_entity, const weft_type *), entity e,
                               type_facts &facts, role first_use) {
    const weft_type *type = know_type(to, facts, first_use);
    return type && guard(to.raw).ok(change(to.raw, e.id(), type));
}

// Turns a list of values with trusted handles into one with real ones. False after an error.
WEFT_APART_ bool check_values(link to, weft_value *values, size_t count) {
    for (weft_value *value = values; value != values + count; value++)
        if ((value->type = know_type(to, *reinterpret_cast<type_facts *>(unconst(value->type)), role::component)) ==
            nullptr)
            return false;
    return true;
}

WEFT_APART_ entity spawn_values(link to, weft_value *values, size_t count) {
    return entity(check_values(to, values, count) ? guard(to.raw).pass(weft_spawn_raw(to.raw, values, count))
                                                  : WEFT_NONE);
}

// The values of a call, for as long as the expression that makes it lasts.
template <size_t Count> struct value_list { weft_value items[Count + !Count]; };

template <class... Ts> WEFT_ALWAYS_ value_list<sizeof...(Ts)> list_values(const given<Ts> &...values) {
    static_assert(!(std::is_same_v<Ts, entity> || ...),
                  "Weft: an entity is no component; put it in a struct, or in weft::child_of to make it the parent");
    return {{{&facts_of<Ts>::value.trusted.handle, values.cell()}...}};
}

// Makes a C call whose last arguments are values.
template <class Result, class... Parameters, size_t Count, class First>
Result call_with_values(link to, Result (*call)(Parameters...), First first, value_list<Count> &&values,
                        Result failure) {
    return check_values(to, values.items, Count) ? guard(to.raw).pass(call(to.raw, first, values.items, Count))
                                                 : failure;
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
        return spawn_listed(list_values(give(std::forward<Values>(values))...));
    }
    template <class... Values> bool spawn_at(entity e, Values &&...values) {
        return call_with_values(link_, weft_spawn_at_raw, e.id(), list_values(give(std::forward<Values>(values))...),
                                WEFT_ERROR_ARGUMENT) == WEFT_OK;
    }
    entity clone(entity e, bool children = false) {
        return entity(guard(raw()).pass(weft_clone(raw(), e.id(), children)));
    }
    WEFT_APART_ bool despawn(entity e) { return guard(raw()).ok(weft_despawn(raw(), e.id())); }
    bool despawn_tree(entity e) { return guard(raw()).ok(weft_despawn_tree(raw(), e.id())); }

    bool is_alive(entity e) const { return weft_is_alive(raw(), e.id()); }
    bool is_despawning(entity e) const { return weft_is_despawning(raw(), e.id()); }
    /// The living entity that has this weft::key, or none.
    entity find_key(text key) const { return entity(weft_key_find(raw(), key.c_str())); }
    /// A weft::owned_list of char: one line with the entity's components, for logs.
    template <class = void> auto entity_text(entity e) const {
        return whole_text(
            [&](char *room, size_t size) { return guard(raw()).pass(weft_entity_text(raw(), e.id(), room, size)); });
    }

    /// The value, on or off; of a relationship, the first edge. Null if `e` is dead or lacks the type.
    template <class T> WEFT_ALWAYS_ const T *get(entity e) const { return find<const T>(e); }
    /// The same for writing, which shows at once. It marks the column dirty.
    template <class T> WEFT_ALWAYS_ T *get_mut(entity e) { return find<T>(e); }
    template <class T> weft::lookup<T> lookup() const {
        require_data<T>();
        const weft_type *type = use<T>(link_);
        return type ? weft::lookup<T>(guard(raw()).pass(weft_lookup_of_raw(raw(), type))) : weft::lookup<T>();
    }

    /// Whether `e` has all of the types, on or off.
    template <class T, class... More> bool has(entity e) const {
        const weft_type *type = use<T>(link_);
        return type && has_slowly(raw(), e.id(), type) && (has<More>(e) && ...);
    }

    /// Adds or overwrites a value. Several are as many calls, which stop at the first that fails.
    template <class Value, class... More> WEFT_ALWAYS_ bool set(entity e, Value &&value, More &&...more) {
        using T = bare<Value>;
        bool done = false;
        set_hint hint = nullptr;
        if constexpr (!is_plain<T>) {
            done = set_cell(link_, e, facts_for<T>(), give(std::forward<Value>(value)).cell(), hint);
        } else if (!(done = set_quickly(raw(), e.id(), facts_for<T>().trusted, value, hint))) {
            // Passing on a copy lets a small value stay in registers on the quick path.
            const std::conditional_t<sizeof(T) <= 2 * sizeof(double), T, const T &> copy(value);
            done = set_cell(link_, e, facts_for<T>(), detail::address_of(copy), hint);
        }
        return done && (set(e, std::forward<More>(more)) && ...);
    }
    /// For `set<Position>(e, variable)`.
    template <class T> WEFT_ALWAYS_ bool set(entity e, const typename identity<T>::type &value) {
        return set(e, value);
    }
    /// Adds components with their defaults, and keeps values that are there.
    template <class... Ts> bool add(entity e) { return (change<Ts>(weft_add_raw, e) && ...); }
    /// Removes components, or every edge of a relationship. Does nothing where one is absent.
    template <class... Ts> bool remove(entity e) { return (change<Ts>(weft_remove_raw, e) && ...); }

    template <class T> bool set_enabled(entity e, bool enabled) {
        const weft_type *type = use<T>(link_);
        return type && guard(raw()).ok(weft_set_enabled_raw(raw(), e.id(), type, enabled));
    }
    template <class T> bool is_enabled(entity e) const {
        const weft_type *type = use<T>(link_);
        return type && guard(raw()).pass(weft_is_enabled_raw(raw(), e.id(), type));
    }
    template <class T> bool mark_dirty(entity e) { return change<T>(weft_mark_dirty_raw, e); }

  protected:
    using type_calls::type_calls;

  private:
    template <size_t Count> WEFT_ALWAYS_ entity spawn_listed(value_list<Count> &&values) {
        weft_entity e = spawn_quickly(raw(), values.items, Count);
        return WEFT_LIKELY_(e) ? entity(e) : spawn_values(link_, values.items, Count);
    }
    template <class T> WEFT_ALWAYS_ T *find(entity e) const {
        const void *cell = nullptr;
        if constexpr (!require_data<T>())
            return nullptr;
        else if (is_boxed<T> ||
                 !find_quickly<cell_size<T>(), !std::is_const_v<T>>(raw(), e.id(), facts_for<T>().trusted, cell))
            return value_or_null<T>(get_cell(link_, e, facts_for<T>(), !std::is_const_v<T>));
        else
            return value_in<T>(cell);
    }
    template <class T> bool change(weft_result (*call)(weft_world *, weft_entity, const weft_type *), entity e) {
        return change_entity(link_, call, e, facts_for<T>(), listed<T>::first_use);
    }
};

} // namespace detail
} // namespace weft

#endif
