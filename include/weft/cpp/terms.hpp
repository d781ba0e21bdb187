// The terms that select a query's or a system's rows.
#ifndef WEFT_CPP_TERMS_HPP
#define WEFT_CPP_TERMS_HPP

#include "loop.hpp"

namespace weft {

/// Options of a `via` term, as in weft_via: what the entity that is reached has, switched on, and what it lacks.
WEFT_TYPES_(with);
WEFT_TYPES_(without);
WEFT_FLAG_(repeat);
WEFT_FLAG_(negate);

namespace detail {

// A query's desc in a few bytes, which can be copied cheaply. The first terms take no allocation.
class selection {
  public:
    enum list : uint8_t {
        include,
        include_any,
        exclude,
        disabled,
        present,
        absent,
        changed,
        targeting,
        not_targeting,
        via_path,
        via_include,
        via_exclude
    };

    explicit selection(link world) : to(world) {}

    link to;
    loop_shape shape;
    weft_query_kind kind = WEFT_QUERY_PLAIN;
    bool with_disabled = false, failed = false;
    std::string name;
    std::function<int64_t(archetype)> group_by;

    bool is_empty() const { return !count_; }

    // A null type is a failure that has been reported.
    WEFT_APART_ void add(list where, const weft_type *type, entity target = {}) {
        failed |= !type;
        const entry added{type, target.id(), where, vias_};
        if (count_ < few)
            first_[count_] = added;
        else
            rest_.push_back(added);
        count_++;
    }

    template <class... Ts, size_t... Places> void add_terms(pack<term<Ts, Places>...>) {
        static_assert(sizeof...(Ts) <= 64, "Weft: a lambda gets at most 64 terms; name the rest in with<>()");
        (add_term(use<Ts>(to), listed<Ts>::is_optional || term<Ts, Places>::is_resource, term<Ts, Places>::sparse_bit),
         ...);
    }

    // Ends the via term whose path has been added.
    void end_via(const weft_via &via) {
        for (const weft_type *type : via.include)
            if (type) add(via_include, type);
        for (const weft_type *type : via.exclude)
            if (type) add(via_exclude, type);
        if (vias_ < WEFT_MAX_VIA) repeats_[vias_] = via.repeat, negates_[vias_] = via.negate, vias_++;
    }

    // Fills in a desc, whose ctx then needs `grouping`. False after an error.
    WEFT_APART_ bool describe(weft_query_desc &desc, held &grouping) const {
        if (failed) return false;
        desc.name = name.empty() ? nullptr : name.c_str();
        desc.kind = kind;
        desc.masked = shape.masked;
        desc.with_disabled = with_disabled;
        for (uint32_t i = 0; i != vias_; i++) desc.via[i].repeat = repeats_[i], desc.via[i].negate = negates_[i];
        for (size_t i = 0; i != count_; i++)
            if (!put(desc, i < few ? first_[i] : rest_[i - few])) return false;
        return !group_by || attach_grouping_(*this, desc, grouping);
    }

    // A lasting query, or null after an error.
    WEFT_APART_ weft_query *create() const {
        weft_query_desc desc;
        held grouping;
        return describe(desc, grouping) ? weft_query_create(to.raw, &desc) : nullptr;
    }

    template <class F> void set_grouping(F &&f) {
        group_by = std::forward<F>(f);
        attach_grouping_ = [](const selection &self, weft_query_desc &desc, held &grouping) {
            grouping = enclose<decltype(group_by)>(self.to, nullptr, self.group_by);
            desc.group_by = [](const weft_archetype *raw, void *ctx) {
                const link own{world_of(ctx), static_cast<context *>(ctx)->shared};
                int64_t group = 0;
                contain(own.raw, [&] { group = closure<decltype(group_by)>::of(ctx)(archetype(own, raw)); });
                return group;
            };
            return (desc.ctx = grouping.get()) != nullptr;
        };
    }

  private:
    struct entry {
        const weft_type *type;
        weft_entity target;
        list where;
        uint8_t via;
    };
    static constexpr size_t few = 8;

    WEFT_APART_ void add_term(const weft_type *type, bool selects_nothing, uint64_t sparse_bit) {
        failed |= !type;
        if (!selects_nothing) add(include, type);
        const weft_type_info *info = weft_type_describe(to.raw, type);
        if (info && info->sparse && info->kind == WEFT_KIND_COMPONENT) shape.sparse |= sparse_bit;
    }

    bool put(weft_query_desc &desc, const entry &added) const {
        if (added.where == targeting || added.where == not_targeting) {
            for (weft_pair &pair : added.where == targeting ? desc.targeting : desc.not_targeting)
                if (!pair.relationship) return pair = {added.type, added.target}, true;
            return report(to.raw, WEFT_ERROR_LIMIT, "weft_query_create: a list has over %d targets; use fewer",
                          WEFT_MAX_TERMS);
        }
        if (added.via == WEFT_MAX_VIA && added.where == via_path)
            return report(to.raw, WEFT_ERROR_LIMIT, "weft_query_create: there are over %d via terms; use fewer",
                          WEFT_MAX_VIA);
        switch (added.where) {
        case include: return append(to.raw, desc.include, added.type);
        case include_any: return append(to.raw, desc.include_any, added.type);
        case exclude: return append(to.raw, desc.exclude, added.type);
        case disabled: return append(to.raw, desc.disabled, added.type);
        case present: return append(to.raw, desc.present, added.type);
        case absent: return append(to.raw, desc.absent, added.type);
        case changed: return append(to.raw, desc.changed, added.type);
        case via_path: return append(to.raw, desc.via[added.via].path, added.type);
        case via_include: return append(to.raw, desc.via[added.via].include, added.type);
        default: return append(to.raw, desc.via[added.via].exclude, added.type);
        }
    }

    entry first_[few] = {};
    std::vector<entry> rest_;
    size_t count_ = 0;
    uint8_t vias_ = 0;
    bool repeats_[WEFT_MAX_VIA] = {}, negates_[WEFT_MAX_VIA] = {};
    bool (*attach_grouping_)(const selection &, weft_query_desc &, held &) = nullptr;
};

struct via_settings {
    type_list with, without;
    bool repeat = false, negate = false;
};

/// The terms that a query and a system can add to their types. Each call gives a changed copy.
template <class Self> class term_calls {
  public:
    /// Has each, switched on, and the lambda does not get them.
    template <class... Ts> [[nodiscard]] Self with() const { return adding<Ts...>(selection::include); }
    /// Has at least one, switched on.
    template <class... Ts> [[nodiscard]] Self with_any() const { return adding<Ts...>(selection::include_any); }
    /// Lacks each, or has it switched off.
    template <class... Ts> [[nodiscard]] Self without() const { return adding<Ts...>(selection::exclude); }
    /// Has each, switched off.
    template <class... Ts> [[nodiscard]] Self disabled() const { return adding<Ts...>(selection::disabled); }
    /// Has each, on or off. The lambda can get one through a pointer term.
    template <class... Ts> [[nodiscard]] Self present() const { return adding<Ts...>(selection::present); }
    /// Does not have any at all.
    template <class... Ts> [[nodiscard]] Self absent() const { return adding<Ts...>(selection::absent); }
    /// Keeps the archetypes where one of these changed since this query's last loop. To a new query, all has changed.
    template <class... Ts> [[nodiscard]] Self changed() const { return adding<Ts...>(selection::changed); }

    /// The same for a type that has only a handle, such as a state's tag.
    [[nodiscard]] Self with(const weft_type *type) const { return adding(selection::include, type); }
    [[nodiscard]] Self without(const weft_type *type) const { return adding(selection::exclude, type); }

    /// Has, or lacks, the edge to this target.
    template <class T> [[nodiscard]] Self targeting(entity target) const {
        return adding(selection::targeting, use_relationship<T>(selection_.to), target);
    }
    template <class T> [[nodiscard]] Self not_targeting(entity target) const {
        return adding(selection::not_targeting, use_relationship<T>(selection_.to), target);
    }

    /// `via<weft::child_of>(weft::with<Frozen>, weft::repeat)`: reaches, along this path, an entity that fits the
    /// options. They are weft::with, weft::without, weft::repeat and weft::negate.
    template <class First, class... Path, class... Options> [[nodiscard]] Self via(Options... options) const {
        via_settings settings;
        set_options(settings, options...);
        Self copy = self();
        selection &terms = copy.selection_;
        for (const weft_type *type : {use_relationship<First>(terms.to), use_relationship<Path>(terms.to)...})
            terms.add(selection::via_path, type);
        weft_via reach;
        reach.repeat = settings.repeat, reach.negate = settings.negate;
        terms.failed |= !guard(terms.to.raw)
                             .pass(settings.with.append_to(terms.to, reach.include) &&
                                   settings.without.append_to(terms.to, reach.exclude));
        terms.end_via(reach);
        return copy;
    }

    /// WEFT_QUERY_LOGIC leaves out paused entities.
    [[nodiscard]] Self kind(weft_query_kind which) const {
        return changing([&](Self &copy) { copy.selection_.kind = which; });
    }
    /// Entities with weft::disabled match too.
    [[nodiscard]] Self with_disabled() const {
        return changing([](Self &copy) { copy.selection_.with_disabled = true; });
    }
    /// For `each_span`: spans may hold rows that do not match, which span::next_row skips.
    [[nodiscard]] Self masked() const {
        return changing([](Self &copy) { copy.selection_.shape.masked = true; });
    }
    /// `int64_t(weft::archetype)`, which is copied: loops go by ascending group. It runs as a hook.
    template <class F> [[nodiscard]] Self group_by(F &&group) const {
        return changing([&](Self &copy) { copy.selection_.set_grouping(std::forward<F>(group)); });
    }

  protected:
    explicit term_calls(link to) : selection_(to) {}

    const Self &self() const { return static_cast<const Self &>(*this); }
    template <class Change> Self changing(Change change) const {
        Self copy = self();
        change(copy);
        return copy;
    }

    selection selection_;

  private:
    template <class... Ts> Self adding(selection::list where) const {
        Self copy = self();
        (copy.selection_.add(where, use<Ts>(selection_.to)), ...);
        return copy;
    }
    Self adding(selection::list where, const weft_type *type, entity target = {}) const {
        Self copy = self();
        copy.selection_.add(where, type, target);
        return copy;
    }
};

} // namespace detail
} // namespace weft

#endif
