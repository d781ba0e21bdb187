// Systems, and the game loop that runs them.
#ifndef WEFT_CPP_SYSTEM_HPP
#define WEFT_CPP_SYSTEM_HPP

#include "condition.hpp"
#include "query.hpp"

namespace weft {
namespace detail {

// All of a system but its query and its function. Lists of names are texts that each end with a NUL.
struct system_plan {
    weft_system_desc desc;
    std::string before, after;
    condition run_if;
    bool concurrent = false;

    static bool list_names(weft_world *w, const char *(&list)[WEFT_MAX_TERMS], const std::string &names) {
        for (const char *name = names.data(); name != names.data() + names.size(); name += std::strlen(name) + 1)
            if (!append(w, list, name)) return false;
        return true;
    }

    // Adds the system, whose desc has its function by now, and `ctx` that function's closure.
    WEFT_APART_ bool add(const selection &terms, const held &ctx) {
        weft_world *w = terms.to.raw;
        condition_maker maker{terms.to, {}};
        desc.name = terms.name.empty() ? nullptr : terms.name.c_str();
        desc.ctx = ctx.get();
        desc.run_if = run_if.raw(maker);
        if (!desc.ctx || maker.failed || terms.failed || !list_names(w, desc.before, before) ||
            !list_names(w, desc.after, after))
            return false;
        // C counts a system as declared only if it lists something.
        if (concurrent && !desc.reads[0] && !desc.writes[0]) desc.reads[0] = WEFT_TYPE(weft_disabled);
        if ((desc.each || !terms.is_empty()) && (desc.query = terms.create()) == nullptr) return false;
        weft_result result = weft_system_add(w, &desc);
        weft_query_destroy(desc.query);
        return result == WEFT_OK;
    }
};

template <class F> void run_system(weft_world *w, double dt, void *ctx) {
    contain(w, [&] {
        world_for<F> here(link{w, static_cast<context *>(ctx)->shared});
        call_with_world(closure<F>::of(ctx), here, dt);
    });
}

} // namespace detail

/// Describes a system, whose terms are those of weft::query. Each call gives a changed copy, until `each`, `each_span`
/// or `run` adds it to the world. The world then owns the lambda, and destroys it with the system.
template <class... Ts> class system_builder : public detail::term_calls<system_builder<Ts...>> {
  public:
    system_builder(detail::link to, const char *name) : base(to) {
        if (name) this->selection_.name = name;
        this->selection_.add_terms(detail::terms_of<Ts...>());
        plan_.desc.phase = WEFT_PHASE_UPDATE;
    }

    /// By default, WEFT_PHASE_UPDATE.
    [[nodiscard]] system_builder phase(weft_phase which) const {
        return planning([&](plan &p) { p.desc.phase = which; });
    }
    /// Another system of the same phase. Each can be called several times.
    [[nodiscard]] system_builder before(text name) const {
        return planning([&](plan &p) { (p.before += name.c_str()) += '\0'; });
    }
    [[nodiscard]] system_builder after(text name) const {
        return planning([&](plan &p) { (p.after += name.c_str()) += '\0'; });
    }
    [[nodiscard]] system_builder run_if(const condition &holds) const {
        return planning([&](plan &p) { p.run_if = holds; });
    }
    /// Takes the place, timers and inboxes of the system of this name.
    [[nodiscard]] system_builder replace() const {
        return planning([](plan &p) { p.desc.replace = true; });
    }
    /// Events that wait for its next run: see world::inbox.
    template <class... Events> [[nodiscard]] system_builder receives() const {
        return listing<Events...>(&weft_system_desc::receives, detail::role::event);
    }

    /// Runs the rows as jobs, which share the lambda. A job makes its calls on `row.world`.
    [[nodiscard]] system_builder parallel(uint32_t rows_per_job = 0) const {
        return planning([&](plan &p) { p.desc.parallel = true, p.desc.rows_per_job = rows_per_job; });
    }
    /// Declares that it reads its const terms and writes the rest, so that it can run beside its neighbours.
    [[nodiscard]] system_builder concurrent() const {
        return planning([](plan &p) { p.concurrent = true; });
    }
    /// These make it concurrent too, and declare what it uses beyond its terms, such as `weft::resource<T>`.
    template <class... Used> [[nodiscard]] system_builder reads() const {
        return concurrent().template listing<Used...>(&weft_system_desc::reads);
    }
    template <class... Used> [[nodiscard]] system_builder writes() const {
        return concurrent().template listing<Used...>(&weft_system_desc::writes);
    }
    /// Lets a concurrent system spawn, despawn, set, add, remove and send.
    [[nodiscard]] system_builder structural() const {
        return planning([](plan &p) { p.desc.structural = true; });
    }

    /// Adds it, with a lambda as for query::each. A system that was given no types takes them from the lambda.
    template <class F> bool each(F &&f) const {
        if constexpr (sizeof...(Ts) == 0)
            return each_implied(std::forward<F>(f), typename detail::implied_terms<std::decay_t<F>>::type());
        else
            return add<detail::by_row, Ts...>(this->selection_, std::forward<F>(f));
    }
    /// Adds it, with a lambda as for query::each_span.
    template <class F> bool each_span(F &&f) const {
        return add<detail::by_span, Ts...>(this->selection_, std::forward<F>(f));
    }
    /// Adds it with no query. The lambda takes (weft::world &, double dt), the world alone or nothing.
    template <class F> bool run(F &&f) const {
        static_assert(sizeof...(Ts) == 0,
                      "Weft: run has no query; call each, or name the types in reads<>() and writes<>()");
        const detail::link to = this->selection_.to;
        plan whole = plan_;
        whole.desc.run = detail::run_system<std::decay_t<F>>;
        detail::guard checking(to.raw);
        return checking.pass(
            whole.add(this->selection_, detail::enclose<std::decay_t<F>>(to, nullptr, std::forward<F>(f))));
    }

  private:
    using base = detail::term_calls<system_builder>;
    using plan = detail::system_plan;
    using list = const weft_type *[WEFT_MAX_TERMS];
    friend base;

    template <class Change> system_builder planning(Change change) const {
        return this->changing([&](system_builder &copy) { change(copy.plan_); });
    }
    template <class... Used, class... Role>
    system_builder listing([[maybe_unused]] list weft_system_desc::*member, [[maybe_unused]] Role... first_use) const {
        return this->changing([&](system_builder &copy) {
            const detail::link to = copy.selection_.to;
            copy.selection_.failed |= !detail::guard(to.raw).pass(
                (detail::append(to.raw, copy.plan_.desc.*member, detail::use<Used>(to, first_use...)) && ...));
        });
    }

    template <class F, class... Implied> bool each_implied(F &&f, detail::pack<Implied...>) const {
        detail::selection terms = this->selection_;
        terms.add_terms(detail::terms_of<Implied...>());
        return add<detail::by_row, Implied...>(terms, std::forward<F>(f));
    }

    template <class T> static bool declare(weft_world *w, weft_system_desc &desc) {
        using about = detail::listed<T>;
        bool only_reads =
            about::is_const || (detail::is_tag<typename about::type> && about::first_use != detail::role::resource);
        return detail::append(w, only_reads ? desc.reads : desc.writes, detail::handle_of<typename about::type>());
    }

    template <class By, class... Terms, class F> bool add(const detail::selection &terms, F &&f) const {
        using callback = detail::span_callback<By, detail::terms_of<Terms...>, std::decay_t<F>>;
        plan whole = plan_;
        whole.desc.each = callback::of_system;
        detail::guard checking(terms.to.raw);
        return checking.pass(
            (!whole.concurrent || (declare<Terms>(terms.to.raw, whole.desc) && ...)) &&
            whole.add(terms, detail::enclose<callback>(terms.to, nullptr, std::forward<F>(f), terms.shape)));
    }

    plan plan_;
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
    bool update(double dt) { return guard(raw()).ok(weft_update(raw(), dt)); }
    /// One frame without them.
    bool update_frame(double dt) { return guard(raw()).ok(weft_update_frame(raw(), dt)); }
    /// One fixed step.
    bool step() { return guard(raw()).ok(weft_step(raw())); }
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
    /// The order of the systems, and which run together.
    template <class = void> std::string schedule_text() {
        return whole_text(
            [&](char *room, size_t size) { return guard(raw()).pass(weft_schedule_text(raw(), room, size)); });
    }

  protected:
    using query_calls::query_calls;
};

} // namespace detail
} // namespace weft

#endif
