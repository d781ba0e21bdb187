// Run conditions: when a system runs. They combine with !, && and ||, and count time as those of condition.h do.
#ifndef WEFT_CPP_CONDITION_HPP
#define WEFT_CPP_CONDITION_HPP

#include "selection.hpp"

namespace weft {

/// A value that can be kept, and given to several systems. By default it always holds.
class condition {
  public:
    condition() = default;
    /// From a function that gives the C condition.
    template <class Make, std::enable_if_t<std::is_invocable_r_v<weft_condition, Make &, detail::closures &>, int> = 0>
    explicit condition(Make make) : make_(std::move(make)) {}

  private:
    friend weft_condition make_for_c(const condition &given, detail::closures &maker) {
        return given.make_ ? given.make_(maker) : weft_condition{};
    }
    detail::function<weft_condition(detail::closures &)> make_;
};

namespace detail {
template <class C> using if_condition = std::enable_if_t<std::is_same_v<C, condition>, condition>;
}

// These are templates so that a file which does not use them does not compile them.

/// Whenever a lambda says so. It takes (weft::world &, double dt), the world alone or nothing, and is copied.
template <class F> condition when(F test) {
    if constexpr (!detail::check_copyable<F>())
        return {};
    else
        return condition([test = std::move(test)](detail::closures &maker) {
            weft_test_fn *run = [](weft_world *w, double dt, void *ctx) {
                bool holds = false;
                detail::contain(w, [&] {
                    F &own = detail::payload_of<F>(ctx);
                    detail::callback_world_for<F> lent(detail::link_in(ctx, w));
                    holds = static_cast<bool>(detail::call_with_world(own, lent.here, dt));
                });
                return holds;
            };
            return weft_if(run, maker.keep(detail::enclose_copy(maker.to, test)));
        });
}

/// Once, after a delay.
template <class Seconds> condition once_after(Seconds seconds) {
    return condition([seconds](detail::closures &) { return weft_if_after(seconds); });
}
/// Every interval, each longer or shorter by up to `jitter` seconds.
template <class Seconds> condition every(Seconds seconds, double jitter = 0) {
    return condition([seconds, jitter](detail::closures &) { return weft_if_every(seconds, jitter); });
}
/// At once, and then no sooner than `seconds` after the last time.
template <class Seconds> condition cooldown(Seconds seconds) {
    return condition([seconds](detail::closures &) { return weft_if_cooldown(seconds); });
}
/// While the named state is on top of the stack.
template <class Name> condition in_state(const Name &state) {
    return condition([name = owned_list<char>(text(state).c_str(), std::strlen(text(state).c_str()))](
                         detail::closures &) { return weft_if_state(name.c_str()); });
}

template <class C> detail::if_condition<C> operator!(C only) {
    return condition([only](detail::closures &maker) { return weft_if_not(make_for_c(only, maker)); });
}
template <class C> detail::if_condition<C> operator&&(C first, C second) {
    return condition([first, second](detail::closures &maker) {
        return weft_if_and(make_for_c(first, maker), make_for_c(second, maker));
    });
}
template <class C> detail::if_condition<C> operator||(C first, C second) {
    return condition([first, second](detail::closures &maker) {
        return weft_if_or(make_for_c(first, maker), make_for_c(second, maker));
    });
}

} // namespace weft

#endif
