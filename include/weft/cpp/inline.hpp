// The inline paths of get, set and columns. These are what the C macros expand to, cut in two, so that only the half
// which can fail pays for a guard. No other C++ header reads private.h.
#ifndef WEFT_CPP_INLINE_HPP
#define WEFT_CPP_INLINE_HPP

#include "base.hpp"

namespace weft::detail {

// A word that threads may read and write at the same time, in no order. <atomic> is slow to compile.
struct shared_word {
    alignas(8) uint64_t value;

    WEFT_ALWAYS_ uint64_t load() const { return weft_word_load_(&value); }
    void store(uint64_t word) { weft_word_store_(&value, word); }
};

WEFT_APART_ const void *get_slowly(const weft_world *w, weft_entity e, const weft_type *type) {
    return guard(w).pass(weft_get_slow_(w, e, type));
}

WEFT_APART_ void *get_mut_slowly(weft_world *w, weft_entity e, const weft_type *type) {
    return guard(w).pass(weft_get_mut_slow_(w, e, type));
}

WEFT_APART_ bool set_slowly(weft_world *w, weft_entity e, const weft_type *type, const void *cell, weft_set_ *set) {
    return guard(w).ok(weft_set_slow_(w, e, type, cell, set));
}

template <size_t Size> WEFT_ALWAYS_ const void *get_cell(const weft_world *w, weft_entity e, const weft_type *type) {
    weft_column_ *column;
    size_t row;
    return weft_locate_(w, e, type, &column, &row) ? column->data + row * Size : get_slowly(w, e, type);
}

template <size_t Size> WEFT_ALWAYS_ void *get_cell_mut(weft_world *w, weft_entity e, const weft_type *type) {
    weft_column_ *column;
    size_t row;
    if (WEFT_LIKELY_(weft_locate_(w, e, type, &column, &row) && weft_may_write_unless_(w, column, WEFT_GATE_DECLARED_)))
        return column->data + row * Size;
    return get_mut_slowly(w, e, type);
}

// Passing on a copy lets a small value stay in registers on the quick path.
template <class T> WEFT_ALWAYS_ bool set_plain(weft_world *w, weft_entity e, const weft_type *type, const T &value) {
    weft_set_ *set = nullptr;
    if (WEFT_LIKELY_(weft_overwrite_(w, e, type, detail::address_of(value), sizeof value, &set))) return true;
    const std::conditional_t<sizeof value <= WEFT_SMALL_VALUE_, T, const T &> copy(value);
    return set_slowly(w, e, type, detail::address_of(copy), set);
}

template <size_t Size> WEFT_ALWAYS_ const void *look_up(const weft_lookup &lookup, weft_entity e) {
    return weft_lookup_get_sized_(&lookup, e, lookup.private_given, Size);
}

// A loop's guard covers these.
template <size_t Size, bool Writes> WEFT_ALWAYS_ const void *column_cells(weft_span *span, const weft_type *type) {
    return Writes ? weft_column_mut_sized_(span, type, Size) : weft_column_sized_(span, type, Size);
}

} // namespace weft::detail

#endif
