// Systems, and the game loop that runs them.
#ifndef WEFT_CPP_SYSTEM_HPP
#define WEFT_CPP_SYSTEM_HPP

#include "condition.hpp"
#include "query.hpp"

namespace weft {
namespace detail {

WEFT_APART_ void start_system(selection &terms, const char *name, term_list all) {
    terms.set_text(WEFT_ONE_(system.name), name);
    terms.set(WEFT_ONE_(system.phase), weft_phase{WEFT_PHASE_UPDATE});
    terms.add_terms(all);
}

// Adds a system that has `run_function`, or else `callback` for its spans.
WEFT_APART_ bool add_system(const selection &terms, term_list all, decltype(weft_system_desc::run) run_function,
                            span_callback callback, const lambda &f) {
    weft_world *w = terms.to.raw;
    guard checking(w);
    descs whole;
    weft_system_desc &desc = whole.system;
    closures kept(terms.to);
    desc.ctx = kept.keep(enclose_for_spans(terms.to, f, callback, terms.shape));
    desc.run = run_function;
    desc.each = callback;
    bool is_whole = terms.describe(whole, kept);
    whole.query.name = desc.name;
    if (terms.concurrent) {
        for (const term_facts &term : all)
            is_whole = is_whole && append(w, term.writes ? desc.writes : desc.reads, term.type->known_handle());
        // C counts a system as declared only if it lists something.
        if (!desc.reads[0] && !desc.writes[0]) desc.reads[0] = weft_type_find(w, "weft_disabled");
    }
    if (is_whole && (desc.each || terms.selects))
        is_whole = (desc.query = weft_query_create(w, &whole.query)) != nullptr;
    is_whole = is_whole && weft_system_add(w, &desc) == WEFT_OK;
    weft_query_destroy(desc.query);
    return checking.pass(is_whole);
}

template <class F> void run_system(weft_world *w, double dt, void *ctx) {
    contain(w, [&] {
        callback_world_for<F> lent(link_in(ctx, w));
        call_with_world(payload_of<F>(ctx), lent.here, dt);
    });
}

} // namespace detail

/// Describes a system, whose terms are those of weft::query. Each call gives a changed copy, until `each`, `each_span`
/// or `run` adds it to the world. The world then owns the lambda, and destroys it with the system.
template <class... Ts> class system_builder : public detail::term_calls<system_builder<Ts...>> {
  public:
    system_builder(detail::link to, const char *name) : base(to) {
        detail::start_system(this->selection_, name, detail::list_of(detail::terms_of<Ts...>()));
    }

    /// By default, WEFT_PHASE_UPDATE.
    [[nodiscard]] system_builder phase(weft_phase which) const { return this->setting(WEFT_ONE_(system.phase), which); }
    /// Another system of the same phase. Each can be called several times.
    [[nodiscard]] system_builder before(text name) const { return this->naming(WEFT_MANY_(system.before), name); }
    [[nodiscard]] system_builder after(text name) const { return this->naming(WEFT_MANY_(system.after), name); }
    /// Several are joined as by `&&`.
    [[nodiscard]] system_builder run_if(const condition &holds) const {
        system_builder copy = *this;
        auto &joined = copy.selection_.run_if;
        const condition all = joined ? condition(joined) && holds : holds;
        joined = [all](detail::closures &kept) { return make_for_c(all, kept); };
        return copy;
    }
    /// Short for `run_if(weft::when(test))`.
    template <class F, std::enable_if_t<!std::is_same_v<F, condition>, int> = 0>
    [[nodiscard]] system_builder run_if(F test) const {
        return run_if(when(std::move(test)));
    }
    /// Takes the place, timers and inboxes of the system of this name.
    [[nodiscard]] system_builder replace() const { return this->setting(WEFT_ONE_(system.replace), true); }
    /// Events that wait for its next run: see world::inbox.
    template <class... Events> [[nodiscard]] system_builder receives() const {
        return this->template adding<Events...>(WEFT_MANY_(system.receives), true);
    }

    /// Runs the rows as jobs, which share the lambda. A job makes its calls on `row.world`.
    [[nodiscard]] system_builder parallel(uint32_t rows_per_job = 0) const {
        system_builder copy = this->setting(WEFT_ONE_(system.parallel), true);
        copy.selection_.set(WEFT_ONE_(system.rows_per_job), rows_per_job);
        return copy;
    }
    /// Declares that it reads its const terms and writes the rest, so that it can run beside its neighbours.
    [[nodiscard]] system_builder concurrent() const {
        system_builder copy = *this;
        copy.selection_.concurrent = true;
        return copy;
    }
    /// These make it concurrent too, and declare what it uses beyond its terms, such as `weft::resource<T>`.
    template <class... Used> [[nodiscard]] system_builder reads() const {
        return concurrent().template adding<Used...>(WEFT_MANY_(system.reads));
    }
    template <class... Used> [[nodiscard]] system_builder writes() const {
        return concurrent().template adding<Used...>(WEFT_MANY_(system.writes));
    }
    /// Lets a concurrent system spawn, despawn, set, add, remove and send.
    [[nodiscard]] system_builder structural() const { return this->setting(WEFT_ONE_(system.structural), true); }

    /// Adds it, with a lambda as for query::each. A system that was given no types takes them from the lambda.
    template <class F> bool each(F f) const {
        if constexpr (sizeof...(Ts) == 0)
            return each_implied(f, typename detail::implied_terms<F>::type());
        else
            return add<detail::by_row, detail::terms_of<Ts...>>(this->selection_, f);
    }
    /// Adds it, with a lambda as for query::each_span.
    template <class F> bool each_span(F f) const {
        return add<detail::by_span, detail::terms_of<Ts...>>(this->selection_, f);
    }
    /// Adds it with no query. The lambda takes (weft::world &, double dt), the world alone or nothing.
    template <class F> bool run(F f) const {
        static_assert(sizeof...(Ts) == 0,
                      "Weft: run has no query; call each, or name the types in reads<>() and writes<>()");
        return detail::add_system(this->selection_, {}, detail::run_system<F>, {}, detail::lambda(f));
    }

  private:
    using base = detail::term_calls<system_builder>;
    friend base;

    template <class F, class... Implied> bool each_implied(F &f, detail::pack<Implied...>) const {
        detail::selection terms = this->selection_;
        terms.add_terms(detail::list_of(detail::terms_of<Implied...>()));
        return add<detail::by_row, detail::terms_of<Implied...>>(terms, f);
    }
    template <class By, class Terms, class F> WEFT_ALWAYS_ static bool add(const detail::selection &terms, F &f) {
        return detail::add_system(terms, detail::list_of(Terms()), nullptr, detail::body<By, Terms, F>::callback,
                                  detail::lambda(f));
    }
};

namespace detail {

/// The calls of weft::world on systems, phases and time.
class system_calls : public query_calls {
  public:
    /// `system<Position, const Velocity>("move").phase(WEFT_PHASE_FIXED_UPDATE).each([](...) {...})`
    template <class... Ts> [[nodiscard]] system_builder<Ts...> system(text name = nullptr) {
        return {link_, name.c_str()};
    }
    bool remove_system(text name) { return guard(raw()).ok(weft_system_remove(raw(), name.c_str())); }

    bool startup() { return guard(raw()).ok(weft_startup(raw())); }
    /// One frame, with the fixed steps that are due.
    WEFT_APART_ bool update(double dt) { return guard(raw()).ok(weft_update(raw(), dt)); }
    /// One frame without them.
    WEFT_APART_ bool update_frame(double dt) { return guard(raw()).ok(weft_update_frame(raw(), dt)); }
    /// One fixed step.
    WEFT_APART_ bool step() { return guard(raw()).ok(weft_step(raw())); }
    bool shutdown() { return guard(raw()).ok(weft_shutdown(raw())); }
    weft_time time() const { return weft_world_time(raw()); }

    /// The new phase, or 0.
    weft_phase register_phase(const weft_phase_desc &desc) {
        return guard(raw()).pass(weft_phase_register(raw(), &desc));
    }
    bool set_phase_enabled(weft_phase phase, bool enabled) {
        return guard(raw()).ok(weft_phase_set_enabled(raw(), phase, enabled));
    }
    bool is_phase_enabled(weft_phase phase) const { return weft_phase_is_enabled(raw(), phase); }
    bool run_phase(weft_phase phase, double dt = 0) { return guard(raw()).ok(weft_phase_run(raw(), phase, dt)); }

    bool check_schedule() { return guard(raw()).ok(weft_schedule_check(raw())); }
    /// A weft::owned_list of char: the order of the systems, and which run together.
    template <class = void> auto schedule_text() {
        return whole_text(
            [&](char *room, size_t size) { return guard(raw()).pass(weft_schedule_text(raw(), room, size)); });
    }

  protected:
    using query_calls::query_calls;
};

} // namespace detail
} // namespace weft

#endif
