// What every loop shares. None of it is a template, so a loop compiles to little more than its own columns and body.
#ifndef WEFT_CPP_ROWS_HPP
#define WEFT_CPP_ROWS_HPP

#include "registry.hpp"

namespace weft::detail {

constexpr size_t most_terms = 64;

// Where a term's values are.
enum class source : uint8_t { column, resource, nowhere };

struct term_facts {
    type_facts *type;
    uint32_t cell_size;
    uint8_t place; // among all the terms of its query
    role first_use;
    source found_in;
    bool writes, is_optional;
};

struct term_list {
    const term_facts *first, *last;
    const term_facts *begin() const { return first; }
    const term_facts *end() const { return last; }
};

// What only the world can tell of a query's terms.
struct loop_shape {
    uint64_t sparse = 0; // a bit for each term that has no column
    bool masked = false;

    bool splits_spans() const { return sparse || masked; }
};

WEFT_APART_ const void *resource_cell(weft_world *w, const term_facts &term) noexcept {
    const weft_type *type = term.type->known_handle();
    const void *cell = nullptr;
    contain(w, [&] {
        cell = term.writes ? weft_resource_mut_raw(w, type) : weft_resource_raw(w, type);
        if (!cell && !term.is_optional)
            report(w, WEFT_ERROR_MISSING,
                   "weft_resource: a query has the term %s, which is not set; call set_resource first", type->name);
    });
    return cell;
}

// Where a term is sparse or the span is masked, values do not lie side by side, and rows are found one at a time.
struct single_row {
    single_row(term_list wanted, loop_shape shape) : terms(wanted), sparse(shape.sparse) {}

    term_list terms;
    uint64_t sparse;
    weft_span *span = nullptr;
    uint32_t after = 0;            // one more than its index
    const void *cells[most_terms]; // for a term that has none, any address that is not null

    // Moves to the span's next row that matches. False at its end, and after an error.
    WEFT_APART_ bool next() noexcept {
        const uint32_t index = span ? weft_span_next_row(span, after) : 0;
        bool found = span && index != span->count;
        after = index + 1;
        for (const term_facts *term = terms.first; found && term != terms.last; term++) {
            const void *&cell = cells[term - terms.first] =
                term->found_in == source::resource ? resource_cell(span->world, *term) : span;
            if (term->found_in == source::column && sparse >> term->place & 1)
                contain(span->world, [&] {
                    cell = get_slowly(span->world, span->entities[index], term->type->known_handle(), term->writes);
                });
            else if (term->found_in == source::column &&
                     (cell = column_slowly(span, term->type->known_handle(), term->writes)) != nullptr)
                cell = static_cast<const char *>(cell) + size_t{index} * term->cell_size;
            found = cell || term->is_optional;
        }
        return found;
    }
};

// What a loop over one span takes its rows from.
struct one_span {
    weft_span *waiting;
    single_row single;

    WEFT_ALWAYS_ weft_span *next_span() { return std::exchange(waiting, nullptr); }
    WEFT_ALWAYS_ bool next_row() { return single.span = waiting, single.next(); }
};

using span_callback = void (*)(weft_span *span, double dt, void *ctx);

// The ctx of a lambda that gets rows. A call that is done with the lambda on returning has one on its stack.
struct span_closure : closure {
    span_callback callback;
    loop_shape shape;
    weft_query *query; // the one that holds it, if it is a query's callback
};

inline void run_spans(weft_span *span, void *ctx) { static_cast<span_closure *>(ctx)->callback(span, 0, ctx); }

template <class F> span_closure borrow_for_spans(link to, F &f, span_callback callback, loop_shape shape) {
    return {
        {{to.shared}, unconst(static_cast<const void *>(detail::address_of(f))), nullptr}, callback, shape, nullptr};
}

WEFT_APART_ held enclose_for_spans(link to, const lambda &f, span_callback callback, loop_shape shape,
                                   const char *name = nullptr) {
    held made = enclose(to, f, name, sizeof(span_closure));
    if (auto *own = static_cast<span_closure *>(made.get())) own->callback = callback, own->shape = shape;
    return made;
}

} // namespace weft::detail

#endif
