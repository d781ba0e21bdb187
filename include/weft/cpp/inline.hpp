// The quick paths of get, set, spawn and columns, which cannot fail and so need no guard. They are the inline halves of
// the C macros. No other C++ header reads private.h.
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

// A handle for these paths alone, which find nothing with it until it follows a real one.
struct trusted_handle {
    weft_type handle;

    void follow(const weft_type *real) {
        weft_word_store_(&handle.private_key, real ? weft_word_load_(&real->private_key) : 0);
    }
};

// The cell of a value that is in a column, or false.
template <size_t Size, bool Writes>
WEFT_ALWAYS_ bool find_quickly(weft_world *w, weft_entity e, const trusted_handle &type, const void *&cell) {
    weft_column_ *column;
    size_t row;
    if (!WEFT_LIKELY_(weft_locate_(w, e, &type.handle, &column, &row))) return false;
    cell = column->data + row * Size;
    return !Writes || WEFT_LIKELY_(weft_may_write_unless_(w, column, WEFT_GATE_DECLARED_));
}

// What a set that was not quick has found out.
using set_hint = weft_set_ *;

template <class T>
WEFT_ALWAYS_ bool set_quickly(weft_world *w, weft_entity e, const trusted_handle &type, const T &value,
                              set_hint &hint) {
    return WEFT_LIKELY_(weft_overwrite_(w, e, &type.handle, detail::address_of(value), sizeof value, &hint));
}

WEFT_ALWAYS_ weft_entity spawn_quickly(weft_world *w, const weft_value *values, size_t count) {
    return weft_spawn_cached_(w, values, count);
}

// The other halves, which take every case.
inline const void *get_slowly(weft_world *w, weft_entity e, const weft_type *type, bool writes) {
    return writes ? weft_get_mut_slow_(w, e, type) : weft_get_slow_(w, e, type);
}
inline weft_result set_slowly(weft_world *w, weft_entity e, const weft_type *type, const void *cell, set_hint hint) {
    return weft_set_slow_(w, e, type, cell, hint);
}
WEFT_APART_ const void *column_slowly(weft_span *span, const weft_type *type, bool writes) noexcept {
    const void *cells = nullptr;
    contain(span->world, [&] { cells = writes ? weft_column_mut_slow_(span, type) : weft_column_slow_(span, type); });
    return cells;
}
WEFT_APART_ weft_span *next_span_slowly(weft_world *w, weft_cursor *cursor) noexcept {
    weft_span *span = nullptr;
    contain(w, [&] { span = weft_cursor_next_slow_(cursor); });
    return span;
}
inline bool has_slowly(const weft_world *w, weft_entity e, const weft_type *type) { return weft_has_slow_(w, e, type); }

// What a buffer's column holds for one entity. It stays where it is as the elements grow and move.
using buffer_cell = weft_buffer_;

template <bool Writes>
WEFT_ALWAYS_ const buffer_cell *find_buffer(weft_world *w, weft_entity e, const weft_type *type) {
    if (Writes) return weft_buffer_cell_mut_(w, e, type);
    const buffer_cell *cell;
    return weft_locate_buffer_(w, e, type, &cell) ? cell : weft_buffer_slow_(w, e, type);
}

template <size_t Size> WEFT_ALWAYS_ const void *look_up(const weft_lookup &lookup, weft_entity e) {
    return weft_lookup_get_sized_(&lookup, e, lookup.private_given, Size);
}

// These can fail, and are called under a loop's guard.
WEFT_ALWAYS_ weft_span *next_span(weft_world *const &w, weft_cursor *cursor) {
    return weft_cursor_advance_(cursor) ? &cursor->private_span : next_span_slowly(w, cursor);
}

WEFT_ALWAYS_ const void *column_cells(weft_span *span, const weft_type *type, size_t size, bool writes) {
    const uint64_t key = weft_word_load_(&type->private_key);
    weft_column_ *column = weft_span_probe_(span, key, writes ? WEFT_WRITE_KEY_ : 0);
    if (WEFT_LIKELY_(column->key == key && (!writes || weft_may_write_(span->world, column))))
        return column->data + span->first_row * size;
    return column_slowly(span, type, writes);
}

} // namespace weft::detail

#endif
