// Worlds: their life, upkeep and scopes.
#ifndef WEFT_CPP_WORLD_HPP
#define WEFT_CPP_WORLD_HPP

#include "save.hpp"

namespace weft {

/// A world, which it owns or has borrowed from C. It has the calls of every topic, and can be moved but not copied.
class world : public detail::save_calls {
  public:
    /// Creates a world. Where exceptions are off and that fails, the result is false and every call on it does nothing.
    world() : world(weft_world_desc()) {}
    explicit world(const weft_world_desc &desc) : save_calls(create(desc)), is_owner_(true) {}
    /// Borrows a world that C has made, or the context that a C job or callback is given.
    explicit world(weft_world *borrowed) : save_calls(detail::guard(borrowed).pass(detail::link_to(borrowed))) {}
    WEFT_ALWAYS_ explicit world(detail::link to) : save_calls(to) {}

    world(world &&other) noexcept
        : save_calls(std::exchange(other.link_, {nullptr, &detail::no_state})), is_owner_(other.is_owner_) {}
    world &operator=(world &&other) noexcept {
        world old(std::move(other));
        std::swap(link_, old.link_);
        std::swap(is_owner_, old.is_owner_);
        return *this;
    }
    WEFT_ALWAYS_ ~world() {
        if (is_owner_) weft_world_destroy(raw());
    }

    explicit operator bool() const { return raw() != nullptr; }

    /// `call(weft_trace_start, 0u)` makes any C call that takes the world first, and throws its error as the others do.
    template <class Function, class... Args> auto call(Function function, Args &&...args) const {
        detail::guard checking(raw());
        if constexpr (std::is_void_v<decltype(function(raw(), std::forward<Args>(args)...))>)
            function(raw(), std::forward<Args>(args)...), checking.pass(true);
        else
            return checking.pass(function(raw(), std::forward<Args>(args)...));
    }

    /// Opens a scope, in which changes are staged until `commit`.
    void defer() { call(weft_defer); }
    bool commit() { return detail::guard(raw()).ok(weft_commit(raw())); }
    /// Runs a lambda in a scope, which is committed even if it throws.
    template <class F> bool defer(F &&changes) {
        detail::guard checking(raw());
        weft_defer(raw());
        detail::contain(raw(), changes);
        return checking.ok(weft_commit(raw()));
    }
    bool is_staging() const { return weft_is_staging(raw()); }

    /// Makes room for `count` more entities and, if types are listed, for their rows.
    template <class... Ts> bool reserve(uint32_t count) {
        const weft_type *types[] = {detail::handle_of<typename detail::listed<Ts>::type>()..., nullptr};
        return components<Ts...>() && detail::guard(raw()).ok(weft_reserve(raw(), count, types, sizeof...(Ts)));
    }
    bool clear_entities() { return detail::guard(raw()).ok(weft_clear_entities(raw())); }
    bool compact() { return detail::guard(raw()).ok(weft_compact(raw(), nullptr, nullptr)); }
    /// Verifies every internal invariant.
    bool check_invariants() const { return detail::guard(raw()).ok(weft_world_check(raw())); }
    bool failed() const { return weft_world_failed(raw()); }
    weft_stats stats() const { return weft_world_stats(raw()); }
    /// What explains a false or a null, where exceptions are off.
    const weft_error &last_error() const { return *weft_last_error(raw()); }

  private:
    // No guard can be open on a world that is not made yet, so a handler keeps its error for that long.
    WEFT_APART_ static detail::link create(weft_world_desc desc) {
        weft_kept_error kept{};
        const weft_error_handler lasting = desc.on_error;
        if (WEFT_EXCEPTIONS_) desc.on_error = {weft_error_keep, &kept};
        weft_world *w = weft_world_create(&desc);
        detail::link made = detail::link_to(w);
        weft_error_handler_set(w, &lasting);
        if (made.shared->own) return made;
        weft_world_destroy(w);
#if WEFT_EXCEPTIONS_
        throw error(kept);
#else
        return {nullptr, made.shared};
#endif
    }

    bool is_owner_ = false;
};

namespace detail {

inline void make_lasting_world(shared_state &shared) { ::new (shared.lasting_world) world(link{shared.own, &shared}); }

} // namespace detail
} // namespace weft

#endif
