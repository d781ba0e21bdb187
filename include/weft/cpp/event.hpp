// Events, their observers, and the inboxes of systems.
#ifndef WEFT_CPP_EVENT_HPP
#define WEFT_CPP_EVENT_HPP

#include "resource.hpp"
#include "rows.hpp"
#include "span.hpp"

namespace weft {

/// Options of an observer: a name by which to stop or replace it, and that it stops after one event.
WEFT_OPTION_(named);
WEFT_FLAG_(once);

/// Says which observer, or which callback of a query, to stop. The world owns that, so this can be thrown away.
struct observer_id {
    const weft_world *owner = nullptr;
    owned_list<char> name;
    entity address;
    const weft_type *event = nullptr; ///< Null for a query's callback.

    /// False after a failure.
    explicit operator bool() const { return !name.empty(); }
};

namespace detail {

struct observer_settings {
    text_setting named;
    bool once = false, replace = false;
};

// An observer without a name gets one that is never used again, so a handle that outlives it stops no other.
WEFT_APART_ observer_id new_observer(link to, const char *name, entity address, const weft_type *event) {
    shared_state *shared = !name && weft_may_set_up(to.raw) ? state_for_setting_up(to) : nullptr;
    char made_up[48];
    std::snprintf(made_up, sizeof made_up, "weft.observer %.0f",
                  shared ? static_cast<double>(++shared->observers_named) : 0);
    if (!name) name = made_up;
    return {to.shared->own, {name, std::strlen(name)}, address, event};
}

template <class T, class F> void run_observer(weft_world *w, weft_entity address, const void *cell, void *ctx) {
    contain(w, [&] {
        F &callback = payload_of<F>(ctx);
        callback_world_for<F> lent(link_in(ctx, w));
        [[maybe_unused]] const row where{lent.here, entity(address), 0, nullptr, 0};
        [[maybe_unused]] const T &event = *static_cast<const T *>(given_in<T>(is_tag<T> ? ctx : cell).value);
        if constexpr (std::is_invocable_v<F &, const T &>)
            callback(event);
        else if constexpr (std::is_invocable_v<F &, row, const T &>)
            callback(where, event);
        else if constexpr (std::is_invocable_v<F &, row>)
            callback(where);
        else if constexpr (std::is_invocable_v<F &>)
            callback();
        else
            static_assert(never<F>, "Weft: the lambda does not fit its event; take (const T &), after a weft::row or a "
                                    "weft::entity if you need the address, or take nothing");
    });
}

/// The calls of weft::world on events. With no address, they use the world's.
class event_calls : public resource_calls {
  public:
    /// The lambda takes the event as `const T &`, a weft::row before it, just the row, or nothing. It is destroyed with
    /// the observer. Options: weft::named, weft::once, weft::replace.
    template <class T, class F, class... Options> observer_id observe(entity address, F callback, Options... options) {
        observer_settings settings;
        set_options(settings, options...);
        guard checking(raw());
        observer_id made = new_observer(link_, settings.named.c_str, address, use<T>(link_, role::event));
        held ctx = made.event ? enclose(link_, lambda(callback)) : held();
        const weft_observer_desc desc{address.id(),    made.event,        run_observer<std::remove_cv_t<T>, F>,
                                      ctx.get(),       made.name.c_str(), settings.once,
                                      settings.replace};
        return checking.pass(ctx.get() && weft_observe(raw(), &desc) == WEFT_OK) ? made : observer_id();
    }
    template <class T, class F, class... Options, std::enable_if_t<!std::is_convertible_v<F, entity>, int> = 0>
    observer_id observe(F callback, Options... options) {
        return observe<T>(entity(), std::move(callback), options...);
    }

    /// One that has stopped already is no error.
    bool stop_observing(const observer_id &which) {
        if (which.owner && which.owner != link_.shared->own)
            return guard(raw()).pass(report(raw(), WEFT_ERROR_ARGUMENT,
                                            "weft_stop_observing: %s is an observer of another world; stop it there",
                                            which.name.c_str()));
        if (which.event) return stop_named(which.event, which.address, which.name.c_str());
        void *ctx = weft_attachment_find(raw(), which.name.c_str());
        guard checking(raw());
        if (ctx) weft_query_destroy(static_cast<span_closure *>(ctx)->query);
        return checking.pass(!ctx || weft_may_set_up(raw()));
    }
    template <class T> bool stop_observing(text name, entity address = {}) {
        const weft_type *type = use<T>(link_, role::event);
        return type && stop_named(type, address, name.c_str());
    }
    bool clear_observers(entity address = {}) { return guard(raw()).ok(weft_clear_observers(raw(), address.id())); }
    template <class T> bool has_observers(entity address = {}) const {
        const weft_type *type = use<T>(link_, role::event);
        return type && weft_has_observers_raw(raw(), address.id(), type);
    }

    /// weft_emit, under a name that Qt leaves alone.
    template <class Event> bool send(entity address, Event &&event) {
        using T = bare<Event>;
        static_assert(std::is_same_v<Event, T> || is_tag<T> || is_copyable<T>(),
                      "Weft: this event is move-only, and a job has to keep it; pass it with std::move");
        const weft_type *type = use<T>(link_, role::event);
        return type && guard(raw()).ok(weft_emit_raw(raw(), address.id(), type, given<T>(event, false).cell()));
    }
    template <class Event, std::enable_if_t<!std::is_convertible_v<Event, entity>, int> = 0> bool send(Event &&event) {
        return send(entity(), std::forward<Event>(event));
    }
    /// Sends a tag.
    template <class T> bool send(entity address = {}) {
        static_assert(is_tag<T>, "Weft: this event has data; pass its value");
        const weft_type *type = use<T>(link_, role::event);
        return type && guard(raw()).ok(weft_emit_raw(raw(), address.id(), type, nullptr));
    }

    /// In a system that `receives` the type, the events that waited for this run.
    template <class T> view<const T> inbox() const {
        const weft_type *type = use<T>(link_, role::event);
        uint32_t count = 0;
        const void *cells = type ? guard(raw()).pass(weft_inbox_raw(raw(), type, &count)) : nullptr;
        return {cells, count};
    }
    /// Their number, which the system's condition may ask too.
    template <class T> uint32_t inbox_count() const {
        const weft_type *type = use<T>(link_, role::event);
        return type ? guard(raw()).pass(weft_inbox_count_raw(raw(), type)) : 0;
    }

  protected:
    using resource_calls::resource_calls;

  private:
    bool stop_named(const weft_type *type, entity address, const char *name) {
        const weft_observer_desc desc{address.id(), type, nullptr, nullptr, name, false, false};
        return guard(raw()).ok(weft_stop_observing(raw(), &desc));
    }
};

} // namespace detail
} // namespace weft

#endif
