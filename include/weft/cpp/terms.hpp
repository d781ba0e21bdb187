// The terms that select a query's or a system's rows.
#ifndef WEFT_CPP_TERMS_HPP
#define WEFT_CPP_TERMS_HPP

#include "selection.hpp"

namespace weft {

/// Options of a `via` term, as in weft_via: what the entity that is reached has, switched on, and what it lacks.
WEFT_TYPES_(with);
WEFT_TYPES_(without);
WEFT_FLAG_(repeat);
WEFT_FLAG_(negate);

namespace detail {

struct via_settings {
    type_list with, without;
    bool repeat = false, negate = false;
};

inline bool add_via(selection &terms, std::initializer_list<const weft_type *> path, const via_settings &settings) {
    weft_world *w = terms.to.raw;
    if (terms.vias == WEFT_MAX_VIA)
        return report(w, WEFT_ERROR_LIMIT, "weft_query_create: there are over %d via terms; use fewer", WEFT_MAX_VIA);
    weft_via reach;
    if (!settings.with.append_to(terms.to, reach.include) || !settings.without.append_to(terms.to, reach.exclude))
        return false;
    auto in_this = [&](desc_member member) {
        return member.offset = static_cast<uint16_t>(member.offset + terms.vias * sizeof reach), member;
    };
    for (const weft_type *type : path) terms.add(in_this(WEFT_MANY_(query.via[0].path)), type);
    for (size_t i = 0; i != WEFT_MAX_TERMS; i++) {
        if (reach.include[i]) terms.add(in_this(WEFT_MANY_(query.via[0].include)), reach.include[i]);
        if (reach.exclude[i]) terms.add(in_this(WEFT_MANY_(query.via[0].exclude)), reach.exclude[i]);
    }
    terms.set(in_this(WEFT_ONE_(query.via[0].repeat)), settings.repeat);
    terms.set(in_this(WEFT_ONE_(query.via[0].negate)), settings.negate);
    terms.vias++;
    return true;
}

/// The terms that a query and a system can add to their types. Each call gives a changed copy.
template <class Self> class term_calls {
  public:
    /// Has each, switched on, and the lambda does not get them.
    template <class... Ts> [[nodiscard]] Self with() const { return adding<Ts...>(WEFT_MANY_(query.include)); }
    /// Has at least one, switched on.
    template <class... Ts> [[nodiscard]] Self with_any() const { return adding<Ts...>(WEFT_MANY_(query.include_any)); }
    /// Lacks each, or has it switched off.
    template <class... Ts> [[nodiscard]] Self without() const { return adding<Ts...>(WEFT_MANY_(query.exclude)); }
    /// Has each, switched off.
    template <class... Ts> [[nodiscard]] Self disabled() const { return adding<Ts...>(WEFT_MANY_(query.disabled)); }
    /// Has each, on or off. The lambda can get one through a pointer term.
    template <class... Ts> [[nodiscard]] Self present() const { return adding<Ts...>(WEFT_MANY_(query.present)); }
    /// Does not have any at all.
    template <class... Ts> [[nodiscard]] Self absent() const { return adding<Ts...>(WEFT_MANY_(query.absent)); }
    /// Keeps the archetypes where one of these changed since this query's last loop. To a new query, all has changed.
    template <class... Ts> [[nodiscard]] Self changed() const { return adding<Ts...>(WEFT_MANY_(query.changed)); }

    /// The same for a type that has only a handle, such as a state's tag.
    [[nodiscard]] Self with(const weft_type *type) const { return adding_one(WEFT_MANY_(query.include), type); }
    [[nodiscard]] Self without(const weft_type *type) const { return adding_one(WEFT_MANY_(query.exclude), type); }

    /// Has, or lacks, the edge to this target.
    template <class T> [[nodiscard]] Self targeting(entity target) const {
        return adding_one(WEFT_MANY_(query.targeting), use<relationship<T>>(selection_.to), target);
    }
    template <class T> [[nodiscard]] Self not_targeting(entity target) const {
        return adding_one(WEFT_MANY_(query.not_targeting), use<relationship<T>>(selection_.to), target);
    }

    /// `via<weft::child_of>(weft::with<Frozen>, weft::repeat)`: reaches, along this path, an entity that fits the
    /// options. They are weft::with, weft::without, weft::repeat and weft::negate.
    template <class First, class... Path, class... Options> [[nodiscard]] Self via(Options... options) const {
        via_settings settings;
        set_options(settings, options...);
        Self copy = self();
        copy.selection_.failed |=
            !guard(selection_.to.raw)
                 .pass(add_via(copy.selection_,
                               {use<relationship<First>>(selection_.to), use<relationship<Path>>(selection_.to)...},
                               settings));
        return copy;
    }

    /// WEFT_QUERY_LOGIC leaves out paused entities.
    [[nodiscard]] Self kind(weft_query_kind which) const { return setting(WEFT_ONE_(query.kind), which); }
    /// Entities with weft::disabled match too.
    [[nodiscard]] Self with_disabled() const { return setting(WEFT_ONE_(query.with_disabled), true); }
    /// For `each_span`: spans may hold rows that do not match, which span::next_row skips.
    [[nodiscard]] Self masked() const {
        Self copy = setting(WEFT_ONE_(query.masked), true);
        copy.selection_.shape.masked = true;
        return copy;
    }
    /// `int64_t(weft::archetype)`, which is copied: loops go by ascending group. It runs as a hook.
    template <class F> [[nodiscard]] Self group_by(F group) const {
        Self copy = self();
        if constexpr (check_copyable<F>())
            copy.selection_.group_by = [group](descs &whole, closures &kept) {
                whole.query.ctx = kept.keep(enclose_copy(kept.to, group));
                whole.query.group_by = [](const weft_archetype *raw, void *ctx) {
                    int64_t number = 0;
                    contain(world_of(ctx),
                            [&] { number = static_cast<int64_t>(payload_of<F>(ctx)(archetype(link_in(ctx), raw))); });
                    return number;
                };
            };
        return copy;
    }

  protected:
    explicit term_calls(link to) : selection_(to) {}

    const Self &self() const { return static_cast<const Self &>(*this); }
    template <class Value> Self setting(desc_member member, Value value) const {
        Self copy = self();
        copy.selection_.set(member, value);
        return copy;
    }
    Self naming(desc_member member, text name) const {
        Self copy = self();
        copy.selection_.set_text(member, name.c_str());
        return copy;
    }
    template <class... Ts>
    Self adding([[maybe_unused]] desc_member member, [[maybe_unused]] bool are_events = false) const {
        Self copy = self();
        (copy.selection_.add(member, facts_for<Ts>(), are_events ? role::event : listed<Ts>::first_use), ...);
        return copy;
    }
    Self adding_one(desc_member member, const weft_type *type, entity target = {}) const {
        Self copy = self();
        copy.selection_.add(member, type, target);
        return copy;
    }

    selection selection_;
};

} // namespace detail
} // namespace weft

#endif
