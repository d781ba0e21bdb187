// Prefabs: named trees of entities, to spawn copies of. The rules are those of prefab.h.
#ifndef WEFT_CPP_PREFAB_HPP
#define WEFT_CPP_PREFAB_HPP

#include "state.hpp"

namespace weft {

/// A handle that is good until the world is destroyed, and can be copied.
class prefab {
  public:
    prefab() = default;
    prefab(const detail::type_calls &owner, const weft_prefab *raw) : link_(link_of(owner)), raw_(raw) {
        if (link_.shared->own) link_.raw = link_.shared->own;
    }

    /// False if there is no such prefab.
    explicit operator bool() const { return raw_ != nullptr; }
    const char *name() const { return weft_prefab_name(raw_); }
    /// The root's value, or null. Good until a prefab is next made.
    template <class T> const T *get() const {
        const weft_type *type = raw_ ? detail::use<T>(link_) : nullptr;
        return type ? detail::value_or_null<const T>(detail::guard(link_.raw).pass(weft_prefab_get_raw(raw_, type)))
                    : nullptr;
    }
    const weft_prefab *raw() const { return raw_; }

  private:
    detail::link link_ = {};
    const weft_prefab *raw_ = nullptr;
};

namespace detail {

/// The calls of weft::world on prefabs. Those that read JSON are in <weft/json.hpp>.
class prefab_calls : public state_calls {
  public:
    /// Of a living entity and its descendants, or of a save. Under a name that is taken, it replaces that one's
    /// content.
    prefab make_prefab(text name, entity root) {
        return {*this, guard(raw()).pass(weft_prefab_from_entity(raw(), name.c_str(), root.id()))};
    }
    prefab make_prefab(text name, bytes saved) {
        return {*this, guard(raw()).pass(weft_prefab_from_save(raw(), name.c_str(), saved.data(), saved.size()))};
    }
    prefab find_prefab(text name) const { return {*this, weft_prefab_find(raw(), name.c_str())}; }

    /// Spawns a copy of the tree, with these values laid over the root's, and gives the root.
    template <class... Values> entity spawn_prefab(const prefab &original, Values &&...values) {
        return entity(call_with_values(link_, weft_spawn_prefab_raw, original.raw(),
                                       list_values(give(std::forward<Values>(values))...), WEFT_NONE));
    }

  protected:
    using state_calls::state_calls;
};

} // namespace detail
} // namespace weft

#endif
