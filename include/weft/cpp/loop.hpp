// Calling a lambda for the rows of a span, or with its columns.
#ifndef WEFT_CPP_LOOP_HPP
#define WEFT_CPP_LOOP_HPP

#include "buffer.hpp"
#include "rows.hpp"
#include "span.hpp"

namespace weft::detail {

// One of the types of a query, and its place among them.
template <class Listed, size_t Place> struct WEFT_HIDDEN_ term {
    using about = listed<Listed>;
    using T = typename about::type;
    using value = std::conditional_t<about::is_const, const T, T>;

    static constexpr bool is_resource = about::first_use == role::resource,
                          is_buffer = about::first_use == role::buffer;
    static constexpr bool has_column = !is_tag<T> && !is_resource && !is_buffer;
    static constexpr bool writes = !about::is_const && (is_resource || !is_tag<T>);
    static constexpr bool can_be_left_out = is_tag<T> && !about::is_optional;

    template <class V>
    using as = std::conditional_t<is_buffer, buffer<V>, std::conditional_t<about::is_optional, V *, V &>>;
    using argument = as<value>;
    using writable_argument = as<T>;
    using span_argument = std::conditional_t<is_resource, argument, view<value>>;
    using writable_span_argument = std::conditional_t<is_resource, writable_argument, view<T>>;

    static constexpr term_facts facts = {&facts_for<Listed>(),
                                         cell_size<T>(),
                                         Place % most_terms,
                                         about::first_use,
                                         has_column    ? source::column
                                         : is_resource ? source::resource
                                                       : source::nowhere,
                                         writes,
                                         about::is_optional};

    // The cells of a whole span. For a term that has none, any address that is not null.
    WEFT_ALWAYS_ static const void *open(weft_span *span) {
        if constexpr (has_column)
            return column_cells(span, handle_of<T>(), cell_size<T>(), !about::is_const);
        else if constexpr (is_resource)
            return resource_cell(span->world, facts);
        else
            return span;
    }

    // A lambda can remove a resource between two rows, which empties its box. Asking for it again reports that.
    WEFT_ALWAYS_ static bool is_still_there(weft_span *span, const void *cells) {
        if constexpr (is_resource && is_boxed<T> && !about::is_optional)
            return WEFT_LIKELY_(value_in<T>(cells)) || open(span);
        else
            return true;
    }

    WEFT_ALWAYS_ static argument at(weft_span *span, const void *cells, size_t index, weft_entity e) {
        if constexpr (is_buffer)
            return {span->world, entity(e)};
        else if constexpr (!about::is_optional)
            return *value_in<value>(has_column ? cell_at<T>(cells, index) : cells);
        else if constexpr (is_tag<T> && !is_resource)
            return weft_has_raw(span->world, e, handle_of<T>()) ? value_in<value>(cells) : nullptr;
        else
            return cells ? value_in<value>(has_column ? cell_at<T>(cells, index) : cells) : nullptr;
    }

    WEFT_ALWAYS_ static span_argument whole(weft_span *span, const void *cells) {
        static_assert(
            !is_buffer,
            "Weft: a buffer has no column; use each, or name it in with<>() and ask the world for each row's");
        if constexpr (is_resource)
            return at(span, cells, 0, WEFT_NONE);
        else
            return {is_tag<T> && !weft_archetype_has_raw(span->archetype, handle_of<T>()) ? nullptr : cells,
                    span->count};
    }
};

template <class... Ts, size_t... Places>
pack<term<Ts, Places>...> number_terms(pack<Ts...>, std::index_sequence<Places...>);
template <class... Ts> using terms_of = decltype(number_terms(pack<Ts...>(), std::index_sequence_for<Ts...>()));

template <class Terms> struct facts_of_terms;
template <class... Terms> struct WEFT_HIDDEN_ facts_of_terms<pack<Terms...>> {
    static_assert(sizeof...(Terms) <= most_terms, "Weft: a lambda gets at most 64 terms; name the rest in with<>()");
    static constexpr term_facts all[] = {Terms::facts..., {}};
};

template <class... Terms> WEFT_ALWAYS_ term_list list_of(pack<Terms...>) {
    return {facts_of_terms<pack<Terms...>>::all, facts_of_terms<pack<Terms...>>::all + sizeof...(Terms)};
}

template <class... Terms>
auto drop_tags(pack<Terms...>)
    -> decltype((pack<>() + ... + std::conditional_t<Terms::can_be_left_out, pack<>, pack<Terms>>()));

// ---- Which arguments a lambda takes ----

struct by_row {
    using first = row;
    template <class Term> using argument = typename Term::argument;
    template <class Term> using writable = typename Term::writable_argument;
};
struct by_span {
    using first = span;
    template <class Term> using argument = typename Term::span_argument;
    template <class Term> using writable = typename Term::writable_span_argument;
};

template <bool Fits, bool TakesFirst = false, class Terms = pack<>> struct form {
    static constexpr bool fits = Fits, takes_first = TakesFirst;
    using terms = Terms;
};

// A generic lambda is compiled for the arguments that it is asked about, so no form is tried after one has fitted.
template <class F, class First, template <class> class Argument, class... Terms>
constexpr auto form_with(pack<Terms...>) {
    if constexpr (std::is_invocable_v<F &, Argument<Terms>...>)
        return form<true, false, pack<Terms...>>();
    else
        return form<std::is_invocable_v<F &, First, Argument<Terms>...>, true, pack<Terms...>>();
}

template <class F, class First, template <class> class Argument, class Terms> constexpr auto any_form() {
    using without_tags = decltype(form_with<F, First, Argument>(decltype(drop_tags(Terms()))()));
    if constexpr (without_tags::fits)
        return without_tags();
    else
        return form_with<F, First, Argument>(Terms());
}

template <class F, class By, class Terms> constexpr auto form_of() {
    using found = decltype(any_form<F, typename By::first, By::template argument, Terms>());
    constexpr bool is_by_span = std::is_same_v<By, by_span>;
    if constexpr (found::fits)
        return found();
    else if constexpr (is_by_span && std::is_invocable_v<F &, span>)
        return form<true, true>();
    else if constexpr (decltype(any_form<F, typename By::first, By::template writable, Terms>())::fits) {
        static_assert(never<F>,
                      "Weft: the lambda writes to a term that the query has as const; take it as const in the "
                      "lambda, or drop the const from the query");
        return form<false>();
    } else {
        static_assert(is_by_span,
                      "Weft: the lambda does not fit its query; after an optional weft::row, which has the world and "
                      "dt, or weft::entity, take each term in order: T & for T, const T & for const T, a pointer "
                      "for a pointer, and none for tags");
        static_assert(!is_by_span,
                      "Weft: the lambda does not fit its query; after an optional weft::span, take a weft::view "
                      "or a pointer for each term in order, and none for tags");
        return form<false>();
    }
}

// ---- The body of a loop ----

template <class By, class F, class Form, class Places> struct body_of;

template <class By, class F, bool Fits, bool TakesFirst, class... Terms, size_t... Is>
struct body_of<By, F, form<Fits, TakesFirst, pack<Terms...>>, std::index_sequence<Is...>> {
    WEFT_ALWAYS_ static term_list terms() { return list_of(pack<Terms...>()); }

    // Visits all that `rows` gives, until the lambda returns false or there is an error. It calls the lambda in one
    // place, so the compiler inlines that however long it is.
    template <class Rows>
    WEFT_ALWAYS_ static void visit([[maybe_unused]] F &f, shared_state *shared, Rows &rows, const bool splits,
                                   [[maybe_unused]] double dt) {
        while (Fits) {
            weft_span *raw = nullptr;
            [[maybe_unused]] uint32_t first = 0, count = 1;
            [[maybe_unused]] const void *cells[sizeof...(Is) + 1];
            if (std::is_same_v<By, by_span> || WEFT_LIKELY_(!splits)) {
                if (!(raw = rows.next_span()) ||
                    !WEFT_LIKELY_((((cells[Is] = Terms::open(raw)) != nullptr || Terms::about::is_optional) && ...)))
                    return;
                count = raw->count;
            } else {
                if (!rows.next_row()) return;
                raw = rows.single.span, first = rows.single.after - 1;
                ((cells[Is] = rows.single.cells[Is]), ...);
            }
            [[maybe_unused]] callback_world_for<F> lent(link{raw->world, shared});
            if constexpr (!Fits) {
                return;
            } else if constexpr (std::is_same_v<By, by_span> && TakesFirst) {
                if (!goes_on(f, span(lent.here, {raw->world, shared}, raw, dt), Terms::whole(raw, cells[Is])...))
                    return;
            } else if constexpr (std::is_same_v<By, by_span>) {
                if (!goes_on(f, Terms::whole(raw, cells[Is])...)) return;
            } else {
                [[maybe_unused]] const weft_entity *entities = raw->entities + first;
                for (size_t i = 0; i != count; i++) {
                    if (!(Terms::is_still_there(raw, cells[Is]) && ...)) return;
                    if constexpr (TakesFirst) {
                        row where{lent.here, entity(entities[i]), dt, raw, first + static_cast<uint32_t>(i)};
                        if (!goes_on(f, where, Terms::at(raw, cells[Is], i, entities[i])...)) return;
                    } else if (!goes_on(f, Terms::at(raw, cells[Is], i, entities[i])...)) {
                        return;
                    }
                }
            }
        }
    }

    // For a span_closure.
    static void callback(weft_span *span, double dt, void *ctx) {
        const auto &own = *static_cast<span_closure *>(ctx);
        one_span rows{span, {terms(), own.shape}};
        contain(span->world,
                [&]() WEFT_INLINED_ { visit(payload_of<F>(ctx), own.shared, rows, own.shape.splits_spans(), dt); });
    }
};

template <class... Terms> std::index_sequence_for<Terms...> places_of(pack<Terms...>);

template <class By, class Terms, class F, class Form = decltype(form_of<F, By, Terms>())>
using body = body_of<By, F, Form, decltype(places_of(typename Form::terms()))>;

// ---- The terms that a lambda's parameters imply ----

template <class P> struct term_for {
    using type = std::conditional_t<
        std::is_pointer_v<bare<P>> || listed<bare<P>>::first_use == role::buffer, bare<P>,
        std::conditional_t<std::is_lvalue_reference_v<P>, std::remove_reference_t<P>, const bare<P>>>;
};
// Nor is a world or a number such as a time step a term, and the lambda is then told that it does not fit.
template <class P>
constexpr bool is_no_term =
    std::is_same_v<bare<P>, row> || std::is_same_v<bare<P>, entity> || std::is_same_v<bare<P>, world> ||
    std::is_same_v<bare<P>, span> || std::is_arithmetic_v<bare<P>>;

template <class... Ps>
using terms_for =
    decltype((pack<>() + ... + std::conditional_t<is_no_term<Ps>, pack<>, pack<typename term_for<Ps>::type>>()));

template <class R, class... Ps> terms_for<Ps...> implied_by(R (*)(Ps...));
template <class R, class C, class... Ps> terms_for<Ps...> implied_by(R (C::*)(Ps...));
template <class R, class C, class... Ps> terms_for<Ps...> implied_by(R (C::*)(Ps...) const);

template <class F, class = void> struct implied_terms {
    static_assert(
        never<F>,
        "Weft cannot see the parameters of a generic lambda; name the terms, as in query<Position>().each(...)");
    using type = pack<>;
};
template <class F> struct implied_terms<F, std::void_t<decltype(implied_by(&F::operator()))>> {
    using type = decltype(implied_by(&F::operator()));
};
template <class F> struct implied_terms<F *> { using type = decltype(implied_by(std::declval<F *>())); };

} // namespace weft::detail

#endif
