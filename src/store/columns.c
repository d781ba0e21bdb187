/* Columns: their memory and their enable bits. */
#include "store/columns.h"

enum { FIRST_ROWS = 4 };

void wf_bits_fill(uint64_t *bits, uint32_t first, uint32_t count, bool on) {
    uint32_t row = first, end = first + count;
    for (; row < WF_MIN(end, wf_round_up(first, 64)); row++) weft_put_bit_(bits, row, on);
    for (; end - row >= 64; row += 64) bits[row / 64] = on ? UINT64_MAX : 0;
    for (; row < end; row++) weft_put_bit_(bits, row, on);
}

void wf_columns_init(weft_column_ *columns, const wf_column_id *ids, uint32_t count) {
    columns[0] = (weft_column_){.key = WF_NO_KEY, .size = sizeof(weft_entity)};
    for (uint32_t i = 0; i < count; i++) {
        const weft_type *handle = &ids[i].type->handle;
        wf_type *type = wf_type_of(handle);
        uint64_t key = wf_is_buffer(type) ? handle->private_key ^ WEFT_BUFFER_KEY_ : handle->private_key;
        columns[i + 1] = (weft_column_){.key = key, .size = type->value_size, .target = ids[i].target, .type = type};
    }
    for (uint32_t i = 1, filled = 0; i <= count; i++) {
        if (!columns[i].size && !(columns[i].type->traits & WF_HAS_BITS)) continue;
        columns[filled].next = (i - filled) * (uint32_t)sizeof *columns;
        filled = i;
    }
    /* Until it has a buffer, and for good if it is a tag's, a column still has an address that is not NULL. */
    for (uint32_t i = 0; i <= count; i++) columns[i].data = (unsigned char *)&columns[i];
}

static size_t column_align(const weft_column_ *column) {
    return column->type ? WF_MAX(column->type->value_align, WF_CACHE_LINE) : WF_CACHE_LINE;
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

void wf_columns_measure(wf_store *store, weft_archetype *archetype) {
    archetype->capacity = weft_columns_(archetype)->capacity;
    WF_EACH_COLUMN(column, archetype) archetype->capacity = WF_MIN(archetype->capacity, column->capacity);
    store->moved_stamp = store->head->tick;
}

bool wf_columns_grow(wf_store *store, weft_archetype *archetype, uint32_t total) {
    uint32_t doubled = WF_MIN(WF_MAX(2 * archetype->capacity, FIRST_ROWS), store->index.limit - 1);
    bool grown = true;
    for (uint32_t i = 0; i < archetype->column_count; i++)
        grown = grown && wf_column_reserve(store->env->heap, weft_columns_(archetype) + i, WF_MAX(total, doubled));
    wf_columns_measure(store, archetype);
    return grown;
}

bool wf_column_shrink(wf_heap *heap, weft_column_ *column, uint32_t rows) {
    uint32_t wanted = rows ? WF_MAX(rows, FIRST_ROWS) : 0;
    return column->capacity > wanted + wanted / 2 && resize_column(heap, column, wanted);
}

bool wf_columns_shrink(wf_store *store, weft_archetype *archetype) {
    bool shrunk = false;
    for (uint32_t i = 0; i < archetype->column_count; i++)
        shrunk |= wf_column_shrink(store->env->heap, weft_columns_(archetype) + i, archetype->count);
    if (shrunk) wf_columns_measure(store, archetype);
    return shrunk;
}
