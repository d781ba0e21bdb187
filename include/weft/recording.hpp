// Recordings, for C++. These calls need the library `weft::recording`, and follow those of recording.h.
#ifndef WEFT_RECORDING_HPP
#define WEFT_RECORDING_HPP

#include "recording.h"
#include "weft.hpp"

namespace weft {

/// Options of a recording, as in weft_recording_desc. `weft::inputs<A, B>` registers its types as resources.
WEFT_TYPES_(inputs);
WEFT_OPTION_(path);
WEFT_OPTION_(keyframe_steps);
WEFT_OPTION_(max_bytes);
WEFT_FLAG_(unmarked_writes);
/// `void(const weft::error &)`: gets the error that stops the recording, which no step throws. The world keeps it.
WEFT_OPTION_(on_stop);

/// The name of the field, or of the member, whose history is wanted.
WEFT_OPTION_(field);
WEFT_MEMBER_(within)
/// A search goes from the world at step `first` to that at `last`, or with 0 to the end.
inline detail::option<detail::within_member, weft_steps> within(uint64_t first, uint64_t last = 0) {
    return {{first, last}};
}

/// When something happened. It is false if it never did.
struct moment {
    uint64_t step = WEFT_NEVER;
    /// Null between steps.
    const char *system = nullptr;

    explicit operator bool() const { return step != WEFT_NEVER; }
};

namespace detail {

template <class Error> struct recording_settings {
    struct resource_list {
        type_list types;
        template <class... Ts> void operator=(pack<Ts...>) { types = pack<resource<Ts>...>(); }
    } inputs;
    text_setting path;
    uint32_t keyframe_steps = 0;
    size_t max_bytes = 0;
    bool unmarked_writes = false;
    function<void(const Error &)> on_stop;

    static void run_on_stop(const weft_error *stop, void *ctx) {
        weft_kept_error kept{};
        weft_error_keep(stop, &kept);
        contain(world_of(ctx), [&] { payload_of<function<void(const Error &)>>(ctx)(Error(kept)); });
    }
};

struct scan_settings {
    weft_steps within{};
};
struct history_settings : scan_settings {
    text_setting field;
};

// A search's lambda, with what its callback needs.
template <class F> struct visitor {
    link to;
    F &visit;

    // One that gives nothing goes on, and one that throws does not.
    template <class... Args> bool goes_on(Args &&...args) {
        bool wants_more = false;
        contain(to.raw, [&] {
            if constexpr (std::is_void_v<decltype(visit(args...))>)
                visit(args...), wants_more = true;
            else
                wants_more = visit(args...);
        });
        return wants_more;
    }

    template <class World> bool test_on(World &here) {
        if constexpr (std::is_invocable_v<F &, World &>)
            return visit(here);
        else
            return visit();
    }
};

} // namespace detail

/// Owns a recording, and closes it when it ends. It may be destroyed after its world.
class recording {
  public:
    recording() = default;

    /// Options: weft::inputs, weft::path, weft::keyframe_steps, weft::max_bytes, weft::unmarked_writes, weft::on_stop.
    template <class... Options> [[nodiscard]] static recording start(world &of, Options... options) {
        detail::recording_settings<std::conditional_t<detail::never<Options...>, void, error>> s;
        detail::set_options(s, options...);
        weft_recording_desc desc;
        desc.path = s.path.c_str, desc.keyframe_steps = s.keyframe_steps, desc.max_bytes = s.max_bytes;
        desc.unmarked_writes = s.unmarked_writes;
        if (!s.inputs.types.append_to(link_of(of), desc.inputs)) return {};
        detail::guard checking(of.raw());
        detail::held on_stop = s.on_stop ? detail::enclose_copy(link_of(of), s.on_stop) : detail::held();
        if (s.on_stop && !on_stop.get()) return checking.pass(recording());
        if (s.on_stop) desc.on_stop = {s.run_on_stop, on_stop.get()};
        recording started(of, weft_recording_start(of.raw(), &desc));
        if (started) on_stop.leave();
        return checking.pass(std::move(started));
    }

    /// The world must know the game's types before it seeks: see world::components.
    [[nodiscard]] static recording open(world &into, text path) {
        detail::guard checking(into.raw());
        return checking.pass(recording(into, weft_recording_open(into.raw(), path.c_str())));
    }

    /// Closes it now. False if an error had stopped it, which was reported then.
    bool close() {
        if (!raw()) return true;
        detail::guard checking(link_.raw);
        const bool is_refused = !weft_may_set_up(link_.raw) || is_replaying();
        const bool was_whole = weft_recording_close(raw()) == WEFT_OK;
        if (!is_refused) owner_.disown();
        return checking.pass(was_whole);
    }

    explicit operator bool() const { return raw() != nullptr; }
    weft_steps steps() const { return weft_recording_steps(raw()); }
    weft_recording_info info() const { return weft_recording_describe(raw()); }
    bool is_replaying() const { return weft_recording_is_replaying(raw()); }
    bool seek(uint64_t step) { return raw() && detail::guard(link_.raw).ok(weft_recording_seek(raw(), step)); }

    /// Lists the changes to an entity's `T`, which may be a `weft::buffer<>` or a `weft::relationship<>`. The lambda
    /// takes (weft::moment, weft::change<T>), and may give false to stop. Options: weft::field, weft::within.
    template <class T, class F, class... Options> bool history(entity of, F &&visit, Options... options) {
        using listed = detail::listed<T>;
        using value = std::conditional_t<listed::first_use == detail::role::buffer, buffer<typename listed::type>,
                                         typename listed::type>;
        detail::history_settings s;
        detail::set_options(s, options...);
        const weft_type *type = raw() ? detail::use<T>(link_) : nullptr;
        if (!type) return false;
        detail::guard checking(link_.raw);
        detail::visitor<F> borrowed{link_, visit};
        auto run = [](weft_moment when, const weft_change *raw_change, void *ctx) {
            return static_cast<detail::visitor<F> *>(ctx)->goes_on(moment{when.step, when.system},
                                                                   changes<value>(raw_change, 1)[0]);
        };
        const weft_history_desc desc{of.id(), type, s.field.c_str, s.within, run, &borrowed};
        const bool is_listed_well = detail::is_tracked_as(link_.raw, "weft_recording_history", type, listed::first_use);
        return checking.ok(is_listed_well ? weft_recording_history(raw(), &desc) : WEFT_ERROR_ARGUMENT);
    }
    /// The same for a resource.
    template <class T, class F, class... Options> bool resource_history(F &&visit, Options... options) {
        return history<resource<T>>(entity(), visit, options...);
    }

    /// The first moment after which a lambda gives true. It takes the world, which it may only read, or nothing.
    /// Option: weft::within.
    template <class F, class... Options> moment find(F &&test, Options... options) {
        detail::scan_settings s;
        detail::set_options(s, options...);
        detail::visitor<F> borrowed{link_, test};
        auto run = [](weft_world *w, void *ctx) {
            auto &own = *static_cast<detail::visitor<F> *>(ctx);
            detail::callback_world_for<F> lent(own.to);
            bool holds = true;
            detail::contain(w, [&] { holds = own.test_on(lent.here); });
            return holds;
        };
        const weft_find_desc desc{run, &borrowed, s.within};
        weft_moment found{WEFT_NEVER, nullptr};
        if (raw()) detail::guard(link_.raw).ok(weft_recording_find(raw(), &desc, &found));
        return {found.step, found.system};
    }

    /// Shows a lambda each moment. It takes (weft::world &, weft::moment), may only read, and may give false to stop.
    /// Option: weft::within.
    template <class F, class... Options> bool scan(F &&visit, Options... options) {
        detail::scan_settings s;
        detail::set_options(s, options...);
        detail::visitor<F> borrowed{link_, visit};
        auto run = [](weft_world *, weft_moment when, void *ctx) {
            auto &own = *static_cast<detail::visitor<F> *>(ctx);
            return own.goes_on(detail::callback_world_for<F>(own.to).here, moment{when.step, when.system});
        };
        const weft_scan_desc desc{run, &borrowed, s.within};
        return raw() && detail::guard(link_.raw).ok(weft_recording_scan(raw(), &desc));
    }

    weft_recording *raw() const { return static_cast<weft_recording *>(owner_.get()); }

  private:
    recording(world &of, weft_recording *made) : link_(link_of(of)) {
        owner_.keep(link_, made, [](void *kept) { weft_recording_close(static_cast<weft_recording *>(kept)); });
    }

    detail::link link_{nullptr, &detail::no_state};
    detail::owner owner_;
};

} // namespace weft

#endif
