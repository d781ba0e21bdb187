/* Rows: making room for them, and adding, moving and removing them. */
#include "store/rows.h"

enum { FIRST_ROWS = 4 };

void wf_bits_fill(uint64_t *bits, uint32_t first, uint32_t count, bool on) {
    uint32_t row = first, end = first + count;
    for (; row < end && row % 64; row++) weft_put_bit_(bits, row, on);
    for (; end - row >= 64; row += 64) bits[row / 64] = on ? UINT64_MAX : 0;
    for (; row < end; row++) weft_put_bit_(bits, row, on);
}

static size_t column_align(const weft_column_ *column) {
    return column->type ? WF_MAX(column->type->handle.align, WF_CACHE_LINE) : WF_CACHE_LINE;
}

/* Bits get a new buffer before the values are resized, so that a failure leaves one capacity for both. */
static bool resize_column(wf_heap *heap, weft_column_ *column, uint32_t capacity) {
    size_t old_bits = wf_bit_words(column->capacity) * sizeof(uint64_t),
           new_bits = wf_bit_words(capacity) * sizeof(uint64_t);
    bool moves_bits = column->type && column->type->info.enableable && old_bits != new_bits;
    uint64_t *bits = moves_bits ? wf_alloc(heap, new_bits, WF_CACHE_LINE) : NULL;
    if (moves_bits && new_bits && !bits) return false;
    if (column->size) {
        void *data = wf_resize(heap, column->capacity ? column->data : NULL, (size_t)column->capacity * column->size,
                               wf_bytes(capacity, column->size), column_align(column));
        if (capacity && !data) {
            wf_free(heap, bits, new_bits, WF_CACHE_LINE);
            return false;
        }
        column->data = capacity ? data : (void *)column;
    }
    if (moves_bits) {
        if (bits && column->bits) memcpy(bits, column->bits, WF_MIN(old_bits, new_bits));
        wf_free(heap, column->bits, old_bits, WF_CACHE_LINE);
        column->bits = bits;
    }
    column->capacity = capacity;
    return true;
}

bool wf_column_reserve(wf_heap *heap, weft_column_ *column, uint32_t capacity) {
    return capacity <= column->capacity || resize_column(heap, column, capacity);
}

void wf_column_free(wf_heap *heap, weft_column_ *column) { resize_column(heap, column, 0); }

void wf_column_swap(weft_column_ *a, weft_column_ *b) {
    if (a->size) WF_SWAP(unsigned char *, a->data, b->data);
    WF_SWAP(uint64_t *, a->bits, b->bits);
    WF_SWAP(uint32_t, a->capacity, b->capacity);
    if (!a->capacity) a->data = (void *)a;
    if (!b->capacity) b->data = (void *)b;
}

void wf_rows_measure(wf_store *store, weft_archetype *archetype) {
    archetype->capacity = weft_columns_(archetype)->capacity;
    WF_EACH_COLUMN(column, archetype) archetype->capacity = WF_MIN(archetype->capacity, column->capacity);
    store->moved_stamp = store->head.tick;
}

bool wf_rows_grow(wf_store *store, weft_archetype *archetype, uint32_t total) {
    uint32_t doubled = WF_MIN(WF_MAX(2 * archetype->capacity, FIRST_ROWS), store->index.limit - 1);
    bool grown = true;
    for (uint32_t i = 0; grown && i < archetype->column_count; i++)
        grown = wf_column_reserve(store->env.heap, weft_columns_(archetype) + i, WF_MAX(total, doubled));
    wf_rows_measure(store, archetype);
    return grown;
}

bool wf_rows_shrink(wf_store *store, weft_archetype *archetype) {
    uint32_t wanted = archetype->count ? WF_MAX(archetype->count, FIRST_ROWS) : 0;
    bool shrunk = false;
    for (uint32_t i = 0; i < archetype->column_count; i++) {
        weft_column_ *column = weft_columns_(archetype) + i;
        if (column->capacity > wanted + wanted / 2) shrunk |= resize_column(store->env.heap, column, wanted);
    }
    if (shrunk) wf_rows_measure(store, archetype);
    return shrunk;
}

wf_column_set wf_columns_shared(const weft_archetype *to, const weft_archetype *from) {
    wf_column_set shared = {{0}};
    WF_EACH_COLUMN(column, to)
        if (wf_column_of_edge(from, column->type, column->target)) wf_column_set_add(&shared, to, column);
    return shared;
}

static void drop_prepared(wf_store *store, weft_archetype *archetype, uint32_t count, const wf_column_set *supplied,
                          uint32_t column_end) {
    const weft_column_ *columns = weft_columns_(archetype);
    for (uint32_t i = 1; i < column_end; i++)
        if (!weft_bit_(supplied->words, i))
            wf_values_drop(&store->env, columns[i].type,
                           wf_cell(&columns[i], archetype->count + archetype->info->pending), count);
}

weft_result wf_rows_prepare(wf_store *store, const char *call, weft_archetype *archetype, uint32_t count,
                            const wf_column_set *supplied) {
    uint32_t first = archetype->count + archetype->info->pending;
    if (!wf_rows_reserve(store, archetype, first + count)) return wf_no_memory(&store->env, call);
    const weft_column_ *columns = weft_columns_(archetype);
    for (uint32_t i = 1; i < archetype->column_count; i++) {
        const wf_type *type = columns[i].type;
        if (columns[i].bits) wf_bits_fill(columns[i].bits, first, count, !type->info.starts_off);
        if (weft_bit_(supplied->words, i)) continue;
        if (!wf_values_repeat(&store->env, type, wf_cell(&columns[i], first), type->info.defaults, count)) {
            drop_prepared(store, archetype, count, supplied, i);
            return wf_copy_failed(&store->env, call, type);
        }
    }
    archetype->info->pending += count;
    return WEFT_OK;
}

void wf_rows_unprepare(wf_store *store, weft_archetype *archetype, uint32_t count, const wf_column_set *supplied) {
    archetype->info->pending -= count;
    drop_prepared(store, archetype, count, supplied, archetype->column_count);
}

void wf_rows_follow_count(weft_archetype *archetype) {
    uint32_t first = archetype->count, pending = archetype->info->pending;
    for (uint32_t i = 0; pending && i < archetype->column_count; i++) {
        weft_column_ *column = weft_columns_(archetype) + i;
        memmove(wf_cell(column, first), wf_cell(column, first + 1), (size_t)pending * column->size);
        for (uint32_t row = first; column->bits && row < first + pending; row++)
            weft_put_bit_(column->bits, row, weft_bit_(column->bits, row + 1));
    }
}

static void count_rows_in(const wf_store *store, weft_archetype *archetype, uint32_t count) {
    archetype->count += count;
    archetype->info->pending -= count;
    archetype->stamp = store->head.tick;
}

void wf_rows_append(wf_store *store, weft_archetype *archetype, uint32_t count) {
    wf_index_place_rows(store, archetype, archetype->count, count);
    count_rows_in(store, archetype, count);
}

void wf_rows_append_taken(wf_store *store, weft_archetype *archetype, uint32_t count) {
    wf_index_take_rows(store, archetype, archetype->count, count);
    count_rows_in(store, archetype, count);
}

/* Drop hooks may read the world, so they run before anything has moved. */
static void drop_left_behind(const wf_store *store, const weft_archetype *from, const weft_archetype *to,
                             uint32_t first, uint32_t count) {
    if (!(from->flags & WF_DROPS)) return;
    WF_EACH_COLUMN(column, from)
        if (!wf_column_of_edge(to, column->type, column->target))
            wf_values_drop(&store->env, column->type, wf_cell(column, first), count);
}

static void copy_cells(weft_column_ *to, uint32_t to_row, const weft_column_ *from, uint32_t row, uint32_t count) {
    if (count == 1)
        wf_copy(wf_cell(to, to_row), wf_cell(from, row), from->size);
    else
        memcpy(wf_cell(to, to_row), wf_cell(from, row), (size_t)count * from->size);
    for (uint32_t i = 0; from->bits && i < count; i++)
        weft_put_bit_(to->bits, to_row + i, weft_bit_(from->bits, row + i));
}

static void carry_rows(weft_archetype *from, uint32_t first, uint32_t count, weft_archetype *to, bool hand_over) {
    uint32_t to_row = to->count;
    for (uint32_t i = 0; i < from->column_count; i++) {
        weft_column_ *source = weft_columns_(from) + i;
        weft_column_ *column = i ? wf_column_of_edge(to, source->type, source->target) : weft_columns_(to);
        if (column && hand_over)
            wf_column_swap(column, source);
        else if (column)
            copy_cells(column, to_row, source, first, count);
    }
}

void wf_row_move(wf_store *store, weft_archetype *from, uint32_t row, weft_archetype *to) {
    drop_left_behind(store, from, to, row, 1);
    carry_rows(from, row, 1, to, false);
    wf_row_close(store, from, row);
    wf_rows_append(store, to, 1);
}

void wf_rows_move_all(wf_store *store, weft_archetype *from, weft_archetype *to) {
    uint32_t count = from->count;
    bool hand_over = !to->count && to->info->pending == count;
    drop_left_behind(store, from, to, 0, count);
    carry_rows(from, 0, count, to, hand_over);
    if (hand_over) {
        wf_rows_measure(store, from);
        wf_rows_measure(store, to);
    }
    from->count = 0;
    from->stamp = store->head.tick;
    wf_rows_append(store, to, count);
}

void wf_rows_drop(const wf_store *store, const weft_archetype *archetype, uint32_t first, uint32_t count) {
    if (archetype->flags & WF_DROPS)
        WF_EACH_COLUMN(column, archetype) wf_values_drop(&store->env, column->type, wf_cell(column, first), count);
}

void wf_rows_clear(wf_store *store, weft_archetype *archetype) {
    if (!archetype->count) return;
    wf_rows_drop(store, archetype, 0, archetype->count);
    archetype->count = 0;
    archetype->stamp = store->head.tick;
}
