// Calling a lambda for the rows of a span, or with its columns.
#ifndef WEFT_CPP_LOOP_HPP
#define WEFT_CPP_LOOP_HPP

#include "buffer.hpp"
#include "row.hpp"

namespace weft::detail {

// What only the world can tell of a query's terms.
struct loop_shape {
    uint64_t sparse = 0; // a bit for each term that has no column
    bool masked = false;
};

WEFT_RARE_ void report_unset(weft_world *w, const weft_type *type) {
    report(w, WEFT_ERROR_MISSING, "weft_resource: a query has the term %s, which is not set; call set_resource first",
           type->name);
}

// One of the types of a query, and its place among them.
template <class Listed, size_t Place> struct term {
    using about = listed<Listed>;
    using T = typename about::type;
    using value = std::conditional_t<about::is_const, const T, T>;

    static constexpr bool is_resource = about::first_use == role::resource,
                          is_buffer = about::first_use == role::buffer;
    static constexpr bool has_column = !is_tag<T> && !is_resource && !is_buffer;
    static constexpr bool can_be_left_out = is_tag<T> && !about::is_optional;
    static constexpr uint64_t sparse_bit = has_column ? uint64_t{1} << Place % 64 : 0;

    template <class V>
    using as = std::conditional_t<is_buffer, buffer<V>, std::conditional_t<about::is_optional, V *, V &>>;
    using argument = as<value>;
    using writable_argument = as<T>;
    using span_argument = std::conditional_t<is_resource, argument, view<value>>;
    using writable_span_argument = std::conditional_t<is_resource, writable_argument, view<T>>;

    // The cells for a whole span. For a term that has none, any address that is not null.
    WEFT_ALWAYS_ static const void *open(weft_span *span, uint64_t sparse) {
        if constexpr (is_resource) {
            const void *cell = about::is_const ? weft_resource_raw(span->world, handle_of<T>())
                                               : weft_resource_mut_raw(span->world, handle_of<T>());
            if (!cell && !about::is_optional) report_unset(span->world, handle_of<T>());
            return cell;
        } else {
            if (!has_column || !WEFT_LIKELY_(!(sparse & sparse_bit))) return span;
            return column_cells<cell_size<T>(), !about::is_const>(span, handle_of<T>());
        }
    }

    // The cell of one row.
    WEFT_ALWAYS_ static const void *seek(weft_span *span, const void *cells, uint32_t index, uint64_t sparse) {
        if (!has_column) return cells;
        if (!(sparse & sparse_bit)) return cells ? cell_at<T>(cells, index) : nullptr;
        return get_slowly(span->world, span->entities[index], handle_of<T>(), !about::is_const);
    }

    WEFT_ALWAYS_ static bool is_found(const void *cells) { return about::is_optional || cells; }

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
                      "Weft: the lambda does not fit its query; after an optional weft::row or weft::entity, take each "
                      "term in order: T & for T, const T & for const T, a pointer for a pointer, and none for tags");
        static_assert(!is_by_span,
                      "Weft: the lambda does not fit its query; after an optional weft::span, take a weft::view "
                      "or a pointer for each term in order, and none for tags");
        return form<false>();
    }
}

// ---- Visiting a span. False ends the loop: the lambda has asked for that, or an error has been reported. ----

// The lambda is called in one place, so the compiler inlines it however long it is. Where a term is sparse or the span
// is masked, each run is one row.
template <bool TakesRow, class F, class... Terms, size_t... I>
WEFT_ALWAYS_ bool visit_rows(F &f, shared_state *shared, weft_span *span, double dt, loop_shape shape, pack<Terms...>,
                             std::index_sequence<I...>) {
    [[maybe_unused]] const void *const columns[] = {Terms::open(span, shape.sparse)..., nullptr};
    if (!WEFT_LIKELY_((Terms::is_found(columns[I]) && ...))) return false;
    world_for<F> here(link{span->world, shared});
    const bool is_whole = WEFT_LIKELY_(!shape.masked && !(shape.sparse & (uint64_t{0} | ... | Terms::sparse_bit)));
    for (uint32_t first = 0;; first++) {
        [[maybe_unused]] const void *cells[] = {columns[I]..., nullptr};
        size_t count = span->count;
        if (!is_whole) {
            if ((first = weft_span_next_row(span, first)) == count) return true;
            ((cells[I] = Terms::seek(span, columns[I], first, shape.sparse)), ...);
            if (!(Terms::is_found(cells[I]) && ...)) return false;
            count = 1;
        }
        [[maybe_unused]] const weft_entity *entities = span->entities + first;
        for (size_t i = 0; i != count; i++) {
            if constexpr (TakesRow) {
                row where{here, entity(entities[i]), dt, span, first + static_cast<uint32_t>(i)};
                if (!goes_on(f, where, Terms::at(span, cells[I], i, entities[i])...)) return false;
            } else if (!goes_on(f, Terms::at(span, cells[I], i, entities[i])...)) {
                return false;
            }
        }
        if (is_whole) return true;
    }
}

template <bool TakesSpan, class F, class... Terms, size_t... I>
WEFT_ALWAYS_ bool visit_columns(F &f, shared_state *shared, weft_span *raw, [[maybe_unused]] double dt, pack<Terms...>,
                                std::index_sequence<I...>) {
    [[maybe_unused]] const void *const columns[] = {Terms::open(raw, 0)..., nullptr};
    if (!WEFT_LIKELY_((Terms::is_found(columns[I]) && ...))) return false;
    const link to{raw->world, shared};
    world_for<F> here(to);
    if constexpr (TakesSpan)
        return goes_on(f, span(here, to, raw, dt), Terms::whole(raw, columns[I])...);
    else
        return goes_on(f, Terms::whole(raw, columns[I])...);
}

template <class... Terms> constexpr auto places_of(pack<Terms...>) { return std::index_sequence_for<Terms...>(); }

template <class By, class Terms, class F>
WEFT_ALWAYS_ bool visit([[maybe_unused]] F &f, [[maybe_unused]] shared_state *shared, [[maybe_unused]] weft_span *span,
                        [[maybe_unused]] double dt, [[maybe_unused]] loop_shape shape) {
    using found = decltype(form_of<F, By, Terms>());
    using passed = typename found::terms;
    if constexpr (!found::fits)
        return false;
    else if constexpr (std::is_same_v<By, by_row>)
        return visit_rows<found::takes_first>(f, shared, span, dt, shape, passed(), places_of(passed()));
    else
        return visit_columns<found::takes_first>(f, shared, span, dt, passed(), places_of(passed()));
}

// A lambda that the world calls with spans. It holds the lambda, or with `F` a reference, borrows it.
template <class By, class Terms, class F> struct span_callback {
    F f;
    loop_shape shape;

    void run(shared_state *shared, weft_span *span, double dt) {
        contain(span->world, [&] { visit<By, Terms>(f, shared, span, dt, shape); });
    }
    static void of_system(weft_span *span, double dt, void *ctx) {
        closure<span_callback>::of(ctx).run(static_cast<context *>(ctx)->shared, span, dt);
    }
    static void of_closure(weft_span *span, void *ctx) { of_system(span, 0, ctx); }
};

// The same for a call that is done with it on returning.
template <class By, class Terms, class F> struct borrowed_callback {
    shared_state *shared;
    span_callback<By, Terms, F &> callback;

    static void run(weft_span *span, void *ctx) {
        auto &self = *static_cast<borrowed_callback *>(ctx);
        self.callback.run(self.shared, span, 0);
    }
};

// ---- The terms that a lambda's parameters imply ----

template <class P> struct term_for {
    using type = std::conditional_t<
        std::is_pointer_v<bare<P>> || listed<bare<P>>::first_use == role::buffer, bare<P>,
        std::conditional_t<std::is_lvalue_reference_v<P>, std::remove_reference_t<P>, const bare<P>>>;
};
template <class P> constexpr bool is_row_or_entity = std::is_same_v<bare<P>, row> || std::is_same_v<bare<P>, entity>;

template <class... Ps>
using terms_for =
    decltype((pack<>() + ... + std::conditional_t<is_row_or_entity<Ps>, pack<>, pack<typename term_for<Ps>::type>>()));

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
