// Batches: one call that spawns many entities. Those that change a query's matches are calls of weft::query.
#ifndef WEFT_CPP_BATCH_HPP
#define WEFT_CPP_BATCH_HPP

#include "event.hpp"
#include "terms.hpp"

namespace weft {

/// Options of a batch spawn, as in weft_batch_desc.
WEFT_FLAG_(recycle);
WEFT_FLAG_(skip_defaults);

namespace detail {

// Gives a C call a fill that runs a lambda for each row. One that will run later is moved into a closure.
template <class... Ts, class F, class Call> bool with_fill(link to, F f, Call call) {
    selection terms(to);
    terms.add_terms(list_of(terms_of<Ts...>()));
    const span_callback callback = body<by_row, terms_of<Ts...>, F>::callback;
    span_closure now = borrow_for_spans(to, f, callback, terms.shape);
    if (!weft_is_staging(to.raw)) return call(weft_fill{run_spans, &now, 0});
    held later = enclose_for_spans(to, lambda(f), callback, terms.shape);
    return later.get() && call(weft_fill{run_spans, later.get(), 0});
}

template <class T> constexpr bool is_option = false;
template <class Member, class Value> constexpr bool is_option<option<Member, Value>> = true;
template <class Member> constexpr bool is_option<flag<Member>> = true;

/// The calls of weft::world that spawn batches.
class batch_calls : public event_calls {
  public:
    /// Spawns `count` entities with the defaults of these types. A lambda, which takes what one over `query<Ts...>`
    /// would, then fills each row; in a scope it is kept until the batch's turn. Options: weft::recycle,
    /// weft::skip_defaults.
    template <class... Ts, class... FillAndOptions> ids batch_spawn(uint32_t count, FillAndOptions &&...rest) {
        weft_ids made = {};
        spawn_many<Ts...>(
            count, [&](const weft_batch_desc &desc) { return (made = weft_batch_spawn(raw(), &desc)).count == count; },
            std::forward<FillAndOptions>(rest)...);
        return ids::copy_of(made);
    }
    /// The same under chosen IDs, which are any range of weft::entity.
    template <class... Ts, class Entities, class... FillAndOptions>
    bool batch_spawn_at(const Entities &chosen, FillAndOptions &&...rest) {
        weft::owned_list<std::conditional_t<never<Entities>, void, weft_entity>> list;
        for (entity e : chosen) list.push_back(e.id());
        return spawn_many<Ts...>(
            static_cast<uint32_t>(list.size()),
            [&](const weft_batch_desc &desc) { return weft_batch_spawn_at(raw(), list.data(), &desc) == WEFT_OK; },
            std::forward<FillAndOptions>(rest)...);
    }

  protected:
    using event_calls::event_calls;

  private:
    template <class... Ts, class Call, class... Options, std::enable_if_t<(is_option<Options> && ...), int> = 0>
    bool spawn_many(uint32_t count, Call call, Options... options) {
        weft_batch_desc desc;
        desc.count = count;
        set_options(desc, options...);
        guard checking(raw());
        return checking.pass((append(raw(), desc.types, use<Ts>(link_)) && ...) && call(desc));
    }
    template <class... Ts, class Call, class F, class... Options, std::enable_if_t<!is_option<bare<F>>, int> = 0>
    bool spawn_many(uint32_t count, Call call, F &&fill, Options... options) {
        auto filled = [&](weft_batch_desc &desc) {
            return with_fill<Ts...>(link_, std::forward<F>(fill),
                                    [&](weft_fill made) { return desc.fill = made, call(desc); });
        };
        return spawn_many<Ts...>(count, filled, options...);
    }
};

} // namespace detail
} // namespace weft

#endif
