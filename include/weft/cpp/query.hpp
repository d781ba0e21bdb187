// Queries, and the loops over them.
#ifndef WEFT_CPP_QUERY_HPP
#define WEFT_CPP_QUERY_HPP

#include "batch.hpp"
#include "cursor.hpp"
#include "tracker.hpp"

namespace weft {
namespace detail {

// Each callback has a C query of its own, which holds the closure by which it is found again.
template <class Callback>
observer_id watch(const selection &terms, Callback *weft_query_desc::*member, Callback *trampoline, const lambda &f,
                  span_callback callback) {
    const link to = terms.to;
    guard checking(to.raw);
    observer_id made = new_observer(to, nullptr, {}, nullptr);
    descs whole;
    closures kept(to);
    if (!terms.describe(whole, kept)) return checking.pass(observer_id());
    auto *own = static_cast<span_closure *>(kept.keep(
        enclose_for_spans(to, f, callback, terms.shape, weft_may_set_up(to.raw) ? made.name.c_str() : nullptr)));
    whole.query.group_by = nullptr;
    whole.query.*member = trampoline;
    whole.query.ctx = own;
    if (own) own->query = weft_query_create(to.raw, &whole.query);
    return checking.pass(own && own->query) ? made : observer_id();
}

} // namespace detail

/// The entities that have all of `Ts`, made by world::query. A term is one of these, and may be const:
///
///     T                        the lambda takes `T &`; a tag may be left out of the lambda
///     T *                      optional: the lambda takes a pointer, which is null where the entity lacks it
///     weft::buffer<T>          the lambda takes that
///     weft::relationship<T>    the lambda takes the first edge
///     weft::resource<T>        selects nothing, and the lambda takes `T &`
///
/// Only terms that are not const are marked dirty. A query that is kept in a variable remembers its matches from its
/// first use on, and frees them when it ends, which may be after its world. One that is used at once keeps nothing.
template <class... Ts> class query : public detail::term_calls<query<Ts...>> {
  public:
    /// Belongs to no world, and matches nothing.
    query() : base({nullptr, &detail::no_state}) {}
    explicit query(detail::link to) : base(to) { this->selection_.add_terms(detail::list_of(terms())); }

    /// For error messages.
    [[nodiscard]] query named(text name) const { return this->naming(WEFT_ONE_(query.name), name); }

    /// Calls the lambda for each row, inside a scope. It may start with a weft::row or a weft::entity, and may return
    /// false to stop.
    template <class F> WEFT_ALWAYS_ void each(F &&f) const & { loop<detail::by_row>(f, detail::open_loop::kept()); }
    template <class F> WEFT_ALWAYS_ void each(F &&f) && { loop<detail::by_row>(f, detail::open_loop::at_once()); }

    /// Calls the lambda for each span. It takes a weft::span, or a weft::view of each term, or both. A view of
    /// trivially copyable values turns into a pointer.
    template <class F> WEFT_ALWAYS_ void each_span(F &&f) const & {
        loop<detail::by_span>(f, detail::open_loop::kept());
    }
    template <class F> WEFT_ALWAYS_ void each_span(F &&f) && { loop<detail::by_span>(f, detail::open_loop::at_once()); }

    /// `each` over one group.
    template <class F> void each_in_group(int64_t group, F &&f) const {
        loop<detail::by_row>(f, detail::open_loop::group{group});
    }

    /// `each` and `each_span` as jobs, whose calls are merged before these return.
    template <class F> bool each_parallel(F f) const { return parallel<detail::by_row>(f); }
    template <class F> bool each_span_parallel(F f) const { return parallel<detail::by_span>(f); }

    /// The rows that a loop would visit.
    uint32_t count() const {
        uint32_t rows = 0;
        if (lasting_.get() || weft_may_set_up(world())) return checked(weft_query_count);
        auto count_rows = [&](span each) {
            for (size_t i = each.next_row(0); i != each.size(); i = each.next_row(i + 1)) rows++;
        };
        loop<detail::by_span, detail::pack<>>(count_rows, detail::open_loop::at_once());
        return rows;
    }
    uint32_t count_group(int64_t group) const { return checked(weft_query_count_group, group); }
    /// The groups that hold matching rows, ascending.
    owned_list<int64_t> groups() const {
        owned_list<int64_t> found(nullptr, checked(weft_query_groups, nullptr, 0u));
        checked(weft_query_groups, found.data(), static_cast<uint32_t>(found.size()));
        return found;
    }

    /// The matches in the order of a field of `T`, such as "at.y", of `&T::member`, or of `double(const T &)`. A lambda
    /// that captures is asked about every match each time. The list is good until the next sort. Options:
    /// weft::descending, weft::new_keys.
    template <class T, class Key, class... Options> ids sorted(Key &&key, Options... options) const & {
        weft_sort_desc desc;
        detail::set_options(desc, options...);
        if ((desc.by = detail::use<T>(link())) == nullptr) return {};
        if constexpr (std::is_convertible_v<Key, text>) {
            desc.field = text(key).c_str();
            return ids(checked(weft_query_sorted, &desc));
        } else {
            std::conditional_t<std::is_function_v<detail::bare<Key>>, std::decay_t<Key>, Key &> callable = key;
            using F = std::remove_reference_t<decltype(callable)>;
            desc.key = detail::sort_context::run<T, F>;
            desc.new_keys |= !std::is_empty_v<F> || lasting_.sorting.threw;
            desc.ctx = &(lasting_.sorting = {world(), detail::unconst(detail::address_of(callable)), false});
            return ids(checked(weft_query_sorted, &desc));
        }
    }
    template <class T, class... Args> ids sorted(Args &&...) && {
        static_assert(detail::never<T>, "Weft: the sorted list belongs to its query; keep the query in a variable");
        return {};
    }

    /// Calls `f(Value &, const Value *parent)` for each match, parents first: see weft_query_parent_first. The lambda
    /// may start with the entity, and with an `Input` it ends with `const Input *`.
    template <class Value, class Input = void, class Relationship = child_of, class F> bool parent_first(F &&f) const {
        return walk_tree<Value, Input, Relationship>(weft_query_parent_first, f);
    }
    /// The same with the value of the nearest ancestor that has one.
    template <class Value, class Input = void, class Relationship = child_of, class F>
    bool ancestor_first(F &&f) const {
        return walk_tree<Value, Input, Relationship>(weft_query_ancestor_first, f);
    }

    /// Follows one type, or `weft::buffer<T>`, of the matches. The tracker does not need this object.
    template <class T> [[nodiscard]] tracker<T> track() const {
        const weft_type *type = detail::use<T>(link());
        detail::guard checking(world());
        if (type && !detail::is_tracked_as(world(), "weft_tracker_create", type, detail::listed<T>::first_use))
            type = nullptr;
        return checking.pass(
            tracker<T>(link(), type ? weft_tracker_create_raw(lasting_.need(this->selection_), type) : nullptr));
    }

    /// Calls a lambda, as `each` would, for what matches now and for each row that comes to match. The world keeps it
    /// until world::stop_observing, and does not need this object.
    template <class F> observer_id on_added(F f) const { return watch_rows(&weft_query_desc::on_added, f); }
    /// The same for each row that is about to stop matching.
    template <class F> observer_id on_removed(F f) const { return watch_rows(&weft_query_desc::on_removed, f); }
    /// `void(weft::archetype)`, as a hook, when a matching archetype fills or empties.
    template <class F> observer_id on_activated(F f) const {
        return watch_archetypes(&weft_query_desc::on_activated, f);
    }
    template <class F> observer_id on_deactivated(F f) const {
        return watch_archetypes(&weft_query_desc::on_deactivated, f);
    }

    /// The batch calls of batch.h, on every match. They are staged in a scope.
    bool batch_despawn() const { return checked(weft_batch_despawn) == WEFT_OK; }
    template <class T> bool batch_set(const T &value) const {
        const weft_type *type = detail::use<T>(link());
        return type && checked(weft_batch_set, weft_value{type, detail::given<T>(value, false).cell()}) == WEFT_OK;
    }
    template <class T> bool batch_add() const { return on_type<T>(weft_batch_add_raw); }
    template <class T> bool batch_remove() const { return on_type<T>(weft_batch_remove_raw); }
    template <class T> bool batch_set_enabled(bool enabled) const {
        return on_type<T>(weft_batch_set_enabled_raw, enabled);
    }
    /// Adds `T` where it is missing, and calls `f(T &)` for each match. The lambda may start with a weft::row.
    template <class T, class F> bool batch_fill(F &&f) const {
        detail::guard checking(world());
        return checking.pass(detail::use<T>(link()) &&
                             detail::with_fill<T>(link(), std::forward<F>(f), [&](weft_fill fill) {
                                 return on_type<T>(weft_batch_fill_raw, fill);
                             }));
    }

    /// The same query for C, good for as long as this object is.
    weft_query *raw() const { return detail::guard(world()).pass(lasting_.need(this->selection_)); }

  private:
    using base = detail::term_calls<query>;
    using terms = detail::terms_of<Ts...>;
    friend base;

    detail::link link() const { return this->selection_.to; }
    weft_world *world() const { return link().raw; }

    template <class Call, class... Args> auto checked(Call call, Args... args) const {
        detail::guard checking(world());
        return checking.pass(call(lasting_.need(this->selection_), args...));
    }
    template <class T, class Call, class... Args> bool on_type(Call call, Args... args) const {
        const weft_type *type = detail::use<T>(link());
        return type && checked(call, type, args...) == WEFT_OK;
    }

    template <class By, class Terms = terms, class F, class Opening>
    WEFT_ALWAYS_ void loop(F &f, Opening opening) const {
        using body = detail::body<By, Terms, F>;
        detail::shared_state *shared = link().shared;
        detail::open_loop open(body::terms(), this->selection_, lasting_, opening);
        const bool splits = this->selection_.shape.splits_spans();
        if constexpr (std::is_empty_v<F>)
            detail::visit_apart<body>(f, shared, open, splits);
        else
            body::visit(f, shared, open, splits, 0);
        open.finish();
    }

    template <class By, class F> bool parallel(F &f) const {
        detail::span_closure jobs =
            detail::borrow_for_spans(link(), f, detail::body<By, terms, F>::callback, this->selection_.shape);
        return checked(weft_query_parallel, detail::run_spans, &jobs) == WEFT_OK;
    }

    template <class Value, class Input, class Relationship, class Call, class F> bool walk_tree(Call call, F &f) const {
        detail::tree_walk<Value, Input, F> walking{f};
        weft_tree_desc desc{detail::use<relationship<Relationship>>(link()), detail::use<Value>(link()), nullptr,
                            walking.run, &walking};
        if constexpr (!std::is_void_v<Input>) desc.input = detail::use<Input>(link());
        return desc.relationship && desc.value && (std::is_void_v<Input> || desc.input) &&
               checked(call, &desc) == WEFT_OK;
    }

    template <class F> observer_id watch_rows(weft_span_fn *weft_query_desc::*member, F &f) const {
        return detail::watch(this->selection_, member, detail::run_spans, detail::lambda(f),
                             detail::body<detail::by_row, terms, F>::callback);
    }
    template <class F> observer_id watch_archetypes(weft_archetype_fn *weft_query_desc::*member, F &f) const {
        weft_archetype_fn *trampoline = [](const weft_archetype *raw, void *ctx) {
            detail::contain(detail::world_of(ctx),
                            [&] { detail::payload_of<F>(ctx)(archetype(detail::link_in(ctx), raw)); });
        };
        return detail::watch(this->selection_, member, trampoline, detail::lambda(f), {});
    }

    mutable detail::lasting_query lasting_;
};

namespace detail {

/// The calls of weft::world that make queries.
class query_calls : public batch_calls {
  public:
    template <class... Ts> [[nodiscard]] weft::query<Ts...> query() { return weft::query<Ts...>(link_); }
    template <class... Ts> [[nodiscard]] weft::query<Ts...> query() const {
        static_assert(!(term<Ts, 0>::writes || ...),
                      "Weft: this world is const, so each of the query's terms must be const too");
        return weft::query<Ts...>(link_);
    }

    /// `each([](Position &, const Velocity &) {...})` loops over the query that the lambda's parameters imply.
    template <class F> void each(F &&f) { each_implied(*this, f, typename implied_terms<std::decay_t<F>>::type()); }
    template <class F> void each(F &&f) const {
        each_implied(*this, f, typename implied_terms<std::decay_t<F>>::type());
    }

  protected:
    using batch_calls::batch_calls;

  private:
    template <class Self, class F, class... Ts> static void each_implied(Self &self, F &f, pack<Ts...>) {
        self.template query<Ts...>().each(f);
    }
};

} // namespace detail
} // namespace weft

#endif
