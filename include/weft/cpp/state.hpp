// States: a stack of game modes. The rules are those of state.h.
#ifndef WEFT_CPP_STATE_HPP
#define WEFT_CPP_STATE_HPP

#include "system.hpp"

namespace weft {

/// Options of a state. These four take a weft_state_action.
WEFT_OPTION_(on_enter);
WEFT_OPTION_(on_exit);
WEFT_OPTION_(on_blur);
WEFT_OPTION_(on_focus);
/// These take a lambda, which is copied. It takes (weft::world &, const char *state), the world alone or nothing.
WEFT_OPTION_(entered);
WEFT_OPTION_(exited);
WEFT_OPTION_(blurred);
WEFT_OPTION_(focused);
WEFT_FLAG_(repeatable);

namespace detail {

template <class World> struct state_callbacks {
    struct callback {
        function<void(World &, const char *)> run;
        template <class F> callback &operator=(F &given) {
            return run = [given](World &here, const char *state) mutable { call_with_world(given, here, state); },
                   *this;
        }
    } entered, exited, blurred, focused;

    bool needs_destructor() const {
        return entered.run.needs_destructor() || exited.run.needs_destructor() || blurred.run.needs_destructor() ||
               focused.run.needs_destructor();
    }

    template <callback state_callbacks::*Which> weft_state_fn *for_c() const {
        weft_state_fn *run = [](weft_world *w, const char *state, void *ctx) {
            callback_world<World> lent(link_in(ctx, w));
            contain(w, [&] { (payload_of<state_callbacks>(ctx).*Which).run(lent.here, state); });
        };
        return (this->*Which).run ? run : nullptr;
    }
};

template <class World> struct state_settings : state_callbacks<World> {
    weft_state_action on_enter = {}, on_exit = {}, on_blur = {}, on_focus = {};
    bool replace = false, repeatable = false;
};

/// The calls of weft::world on states.
class state_calls : public system_calls {
  public:
    /// Gives the state's tag, for a query's `with`. It takes the options above, and weft::replace.
    template <class... Options> const weft_type *create_state(text name, Options... options) {
        using callbacks = state_callbacks<world_for<pack<Options...>>>;
        state_settings<world_for<pack<Options...>>> s;
        set_options(s, options...);
        weft_state_desc desc{name.c_str(),
                             s.on_enter,
                             s.on_exit,
                             s.on_blur,
                             s.on_focus,
                             s.template for_c<&callbacks::entered>(),
                             s.template for_c<&callbacks::exited>(),
                             s.template for_c<&callbacks::blurred>(),
                             s.template for_c<&callbacks::focused>(),
                             nullptr,
                             s.replace,
                             s.repeatable};
        guard checking(raw());
        bool calls_back = desc.entered || desc.exited || desc.blurred || desc.focused;
        held ctx = calls_back ? enclose_copy<callbacks>(link_, s, s.needs_destructor()) : held();
        desc.ctx = ctx.get();
        return checking.pass(calls_back && !desc.ctx ? nullptr : weft_state_create(raw(), &desc));
    }
    bool push_state(text name) { return guard(raw()).ok(weft_state_push(raw(), name.c_str())); }
    bool pop_state() { return guard(raw()).ok(weft_state_pop(raw())); }
    /// The name of the state on top, or null.
    const char *peek_state() const { return weft_state_peek(raw()); }
    bool is_in_state(text name) const { return weft_state_is(raw(), name.c_str()); }

  protected:
    using system_calls::system_calls;
};

} // namespace detail
} // namespace weft

#endif
