// Finding the values that a lambda gets. It is no template, so each loop compiles to little more than its own body.
#ifndef WEFT_CPP_RUNS_HPP
#define WEFT_CPP_RUNS_HPP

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
};

// Rows of a span whose values lie side by side: all of them, or one at a time where a term is sparse or the span
// masked.
struct run {
    run(term_list wanted, loop_shape shape, bool by_rows)
        : terms(wanted), sparse(by_rows ? shape.sparse : 0), is_split(by_rows && (shape.sparse || shape.masked)) {}

    term_list terms;
    uint64_t sparse;
    bool is_split;
    weft_span *span = nullptr;
    uint32_t first = 0, count = 0;
    const void *cells[most_terms]; // for a term that has none, any address that is not null

    // Finds the cells of the span's columns. False after an error.
    WEFT_APART_ bool enter(weft_span *entered) {
        span = entered;
        count = entered->count;
        const void **cell = cells;
        for (const term_facts &term : terms) {
            const weft_type *type = term.type->known_handle();
            *cell = WEFT_LIKELY_(term.found_in == source::column && !sparse)
                        ? column_cells(entered, type, term.cell_size, term.writes)
                        : other_cell(term, type);
            if (!WEFT_LIKELY_(*cell++) && !term.is_optional) return false;
        }
        return true;
    }

    // Of a split span, moves to the first row that matches from `from` on. False at its end, and after an error.
    WEFT_APART_ bool seek(weft_span *entered, uint32_t from) {
        if ((first = weft_span_next_row(entered, from)) == entered->count || !enter(entered)) return false;
        for (const term_facts &term : terms) {
            const void *&cell = cells[&term - terms.first];
            if (cell && term.found_in == source::column && !is_sparse(term))
                cell = static_cast<const char *>(cell) + size_t{first} * term.cell_size;
        }
        return count = 1, true;
    }

    bool begin(weft_span *entered) { return is_split ? seek(entered, 0) : enter(entered); }
    bool go_on() { return is_split && seek(span, first + 1); }

  private:
    bool is_sparse(const term_facts &term) const { return (sparse >> term.place & 1) != 0; }

    WEFT_APART_ const void *other_cell(const term_facts &term, const weft_type *type) const {
        weft_world *w = span->world;
        if (term.found_in == source::nowhere) return span;
        if (term.found_in == source::column)
            return is_sparse(term) ? get_slowly(w, span->entities[first], type, term.writes)
                                   : column_slowly(span, type, term.writes);
        const void *cell = term.writes ? weft_resource_mut_raw(w, type) : weft_resource_raw(w, type);
        if (!cell && !term.is_optional)
            report(w, WEFT_ERROR_MISSING,
                   "weft_resource: a query has the term %s, which is not set; call set_resource first", type->name);
        return cell;
    }
};

// How the world calls a lambda with spans.
struct span_callback {
    term_list terms;
    bool by_rows;
    bool (*body)(void *lambda, shared_state *shared, const run &rows, double dt);
};

// The ctx for that. A call that is done with the lambda on returning has one on its stack.
struct span_closure : closure {
    span_callback callback;
    loop_shape shape;
    weft_query *query; // the one that holds it, if it is a query's callback
};

inline void run_spans_of_system(weft_span *span, double dt, void *ctx) {
    const auto &self = *static_cast<span_closure *>(ctx);
    contain(span->world, [&] {
        run rows(self.callback.terms, self.shape, self.callback.by_rows);
        for (bool more = rows.begin(span); more; more = rows.go_on())
            if (!self.callback.body(self.payload, self.shared, rows, dt)) break;
    });
}

inline void run_spans(weft_span *span, void *ctx) { run_spans_of_system(span, 0, ctx); }

template <class F> span_closure borrow_for_spans(link to, F &f, const span_callback &callback, loop_shape shape) {
    return {
        {{to.shared}, unconst(static_cast<const void *>(detail::address_of(f))), nullptr}, callback, shape, nullptr};
}

WEFT_APART_ held enclose_for_spans(link to, const lambda &f, const span_callback &callback, loop_shape shape,
                                   const char *name = nullptr) {
    held made = enclose(to, f, name, sizeof(span_closure));
    if (auto *own = static_cast<span_closure *>(made.get())) own->callback = callback, own->shape = shape;
    return made;
}

} // namespace weft::detail

#endif
