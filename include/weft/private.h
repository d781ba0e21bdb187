/* Not API: the data that inline calls read, and those calls. Each handles the common case and leaves the rest,
 * every error included, to an exported function. The layout may change with each minor version. */
#ifndef WEFT_PRIVATE_H
#define WEFT_PRIVATE_H

#include "batch.h"
#include "buffer.h"
#include "catch.h"
#include "entity.h"
#include "world.h"

#include <string.h>

/* Threads may cache a handle's key, or stamp a column, at the same moment. They all store the same value. */
#if WEFT_GNU_
typedef uint64_t weft_shared_ __attribute__((aligned(8)));
#define WEFT_LIKELY_(x) __builtin_expect(!!(x), 1)
#define WEFT_COLD_ __attribute__((cold))
#define WEFT_PREFETCH_(address) __builtin_prefetch(address)
#define WEFT_LOAD_(place) __atomic_load_n((const weft_shared_ *)&(place), __ATOMIC_RELAXED)
#define WEFT_STORE_(place, value) __atomic_store_n((weft_shared_ *)&(place), value, __ATOMIC_RELAXED)
#else
typedef uint64_t weft_shared_;
#define WEFT_LIKELY_(x) (x)
#define WEFT_COLD_
#define WEFT_PREFETCH_(address) ((void)0)
#ifdef _MSC_VER
/* On 32-bit targets a volatile access is made in two halves, and these are not. */
#include <intrin.h>
#define WEFT_LOAD_(place) ((uint64_t)__iso_volatile_load64((const volatile long long *)&(place)))
#define WEFT_STORE_(place, value) __iso_volatile_store64((volatile long long *)&(place), (long long)(value))
#else
#define WEFT_LOAD_(place) (*(const volatile uint64_t *)&(place))
#define WEFT_STORE_(place, value) (*(volatile uint64_t *)&(place) = (value))
#endif
#endif

WEFT_BEGIN_

enum {
    WEFT_SLOT_BITS_ = 22,
    WEFT_PLACE_BITS_ = 11,
    WEFT_FIRST_ARCHETYPE_ = 2,                   /* lower indices stand for none */
    WEFT_DISTANT_ = (1 << WEFT_PLACE_BITS_) - 1, /* in a record, for any archetype index that does not fit */
    WEFT_MAP_BITS_ = 8,
    WEFT_PAGE_BITS_ = 10,
    WEFT_SMALL_VALUE_ = 16,
    WEFT_FEW_MATCHES_ = 32, /* a loop over no more than these is likely to find them in the cache */
    WEFT_LOOK_AHEAD_ = 4,   /* matches */

    /* Reasons for a world to leave its fast paths. */
    WEFT_GATE_SCOPED_ = 1,  /* a scope is open */
    WEFT_GATE_LOGGED_ = 2,  /* work is staged */
    WEFT_GATE_JOB_ = 4,     /* this is a job's context */
    WEFT_GATE_SEALED_ = 8,  /* a hook that may only read is running */
    WEFT_GATE_SHARED_ = 16, /* jobs are running, and this is the world's own context */
    WEFT_GATE_FAILED_ = 32,
    WEFT_GATE_DECLARED_ = 256, /* declared systems are running: see src/stage/access.h */
    WEFT_GATE_FROZEN_ = WEFT_GATE_SEALED_ | WEFT_GATE_SHARED_ | WEFT_GATE_FAILED_,

    WEFT_CURSOR_OPEN_ = 1,

    WEFT_COLUMN_HOOKED_ = 1, /* a set is more than a copy of bytes */
    WEFT_COLUMN_GUARDED_ = 2 /* an index depends on the values, so no pointer to write through is given out */
};

#define WEFT_GENERATION_BITS_ ((uint64_t)0x7FFFFFFF << WEFT_SLOT_BITS_)

/* A buffer's column has this bit of its key flipped, so that no call which takes a value finds it. */
#define WEFT_BUFFER_KEY_ (UINT64_C(1) << 63)

/* A declared system's column indices have a key with this bit flipped for each type whose columns it may write. */
#define WEFT_WRITE_KEY_ (UINT64_C(1) << 5)

/* What a buffer's column holds. Outside a column, it only points at elements that something else owns. */
typedef struct weft_buffer_ {
    unsigned char *items; /* never NULL */
    uint32_t count;
    uint8_t page, size_class; /* of its block; class 0 has none */
} weft_buffer_;

typedef struct weft_column_ {
    weft_shared_ key; /* as cached in a handle of the right name and size */
    weft_shared_ stamp;
    unsigned char *data;
    uint64_t *bits; /* enable bits, or NULL */
    uint32_t size, flags;
    weft_entity target; /* of a dense edge */
    struct wf_type *type;
    uint32_t capacity;
    uint32_t next; /* bytes on to its archetype's next column that has values or bits; 0 if none has */
} weft_column_;

/* Its columns follow it in memory: entity IDs first, then one per type in key order. */
struct weft_archetype {
    uint32_t count, capacity;
    uint32_t multiplier; /* spreads this archetype's keys over `map` */
    uint32_t index;
    uint32_t column_count, traits;
    weft_shared_ stamp;   /* when rows last came or went, which changes every column */
    uint32_t place;       /* its index as records have it */
    uint32_t move_mask;   /* in bytes */
    unsigned char *moves; /* the move cache */
    struct wf_archetype_info *info;
    struct wf_store *store;
    uint8_t map[1 << WEFT_MAP_BITS_];
};

/* The start of a sparse component's set. */
typedef struct weft_set_ {
    uint32_t **pages; /* by slot, one more than the row of its value, or 0; a page that has none may be NULL */
    uint32_t page_count, count;
    weft_column_ columns[2]; /* the holders' IDs, and their values */
} weft_set_;

/* Where one type's values are: in its set, or in the columns that a table by archetype index leads to. In a world whose
 * archetypes all fit in records, the table points at them, and stops some way after the last. In any other it has, for
 * every archetype, the column's number, which takes an eighth of the memory. Either has 0 for one that lacks the type.
 */
typedef struct weft_values_of_ {
    union {
        weft_column_ **columns;
        uint8_t *numbers;
    };
    weft_set_ *set;
} weft_values_of_;

typedef struct weft_column_index_ {
    weft_shared_ key; /* as cached in a handle; 0 in an unused entry */
    uint64_t count;   /* of `columns` */
    union {
        weft_values_of_ of;
        uint64_t padding[2]; /* to a power of two everywhere */
    };
} weft_column_index_;

/* The start of every context. A record is generation, archetype index and row, from its high bits to its low. */
typedef struct weft_head_ {
    uint64_t *records;
    weft_column_index_ *column_indices; /* a hash table whose probes end at an unused entry, never wrapping */
    size_t column_index_mask;           /* in bytes */
    weft_archetype **archetypes;
    uint32_t *distant; /* by slot, how far an archetype's index is past WEFT_DISTANT_; NULL while all fit in records */
    uint32_t slot_count; /* records in use */
    uint32_t gate;
    uint64_t tick;      /* the stamp that writes get */
    uint64_t epoch;     /* grows when cursors are closed behind their owners' backs */
    weft_catch *caught; /* the innermost */
} weft_head_;

typedef struct weft_match_ {
    weft_archetype *archetype;
    int64_t group;
} weft_match_;

WEFT_API const void *weft_get_slow_(const weft_world *w, weft_entity e, const weft_type *type);
WEFT_API bool weft_has_slow_(const weft_world *w, weft_entity e, const weft_type *type);
WEFT_API weft_buffer_ *weft_buffer_slow_(const weft_world *w, weft_entity e, const weft_type *type);
WEFT_API weft_buffer_ *weft_buffer_mut_slow_(weft_world *w, weft_entity e, const weft_type *type);
WEFT_API void *weft_get_mut_slow_(weft_world *w, weft_entity e, const weft_type *type);
/* `set` is optional: the type's, where the entity is known to be alive and no scope is open. */
WEFT_API weft_result weft_set_slow_(weft_world *w, weft_entity e, const weft_type *type, const void *value,
                                    weft_set_ *set);
/* The part of a spawn that cannot fail or call back, or WEFT_NONE. Of the handles it reads only the keys. */
WEFT_API weft_entity weft_spawn_cached_(weft_world *w, const weft_value *values, size_t count);
WEFT_API weft_result weft_set_enabled_slow_(weft_world *w, weft_entity e, const weft_type *type, bool enabled);
WEFT_API bool weft_is_enabled_slow_(const weft_world *w, weft_entity e, const weft_type *type);
WEFT_API const void *weft_column_slow_(const weft_span *span, const weft_type *type);
WEFT_API void *weft_column_mut_slow_(weft_span *span, const weft_type *type);
/* In a job, `*w` becomes its context. */
WEFT_API const weft_type *weft_lookup_bind_(const weft_world **w, const weft_type *type);
WEFT_API bool weft_lookup_check_(const weft_world *w, const weft_type *bound, const weft_type *type);
WEFT_API weft_catch **weft_catch_place_(const weft_world *w, weft_catch *caught);
WEFT_API weft_cursor *weft_cursor_open_guarded_(weft_cursor *cursor, weft_query *query);
WEFT_API weft_cursor *weft_cursor_guard_(weft_cursor *cursor);
WEFT_API weft_span *weft_cursor_next_slow_(weft_cursor *cursor);

WEFT_FAST_ const weft_head_ *weft_head_of_(const weft_world *w) { return (const weft_head_ *)(const void *)w; }

/* For C++, where the macros' casts would be warned of. */
WEFT_FAST_ uint64_t weft_word_load_(const uint64_t *word) { return WEFT_LOAD_(*word); }
WEFT_FAST_ void weft_word_store_(uint64_t *word, uint64_t value) { WEFT_STORE_(*word, value); }

WEFT_FAST_ weft_column_ *weft_columns_(const weft_archetype *archetype) {
    return (weft_column_ *)(uintptr_t)(archetype + 1);
}

/* The one column that can have this key, unless the archetype is too wide for its map. */
WEFT_FAST_ weft_column_ *weft_probe_(const weft_archetype *archetype, uint64_t key) {
    return weft_columns_(archetype) + archetype->map[((uint32_t)key * archetype->multiplier) >> (32 - WEFT_MAP_BITS_)];
}

/* An entity's archetype index and row. One comparison of the index then checks staleness and range together, since a
 * wrong generation leaves high bits in it. A free or reserved slot has the index of no archetype. */
WEFT_FAST_ bool weft_place_among_(const weft_head_ *head, uint64_t count, weft_entity e, uint64_t *index, size_t *row) {
    /* Bits above the generation stay with the slot, and so fail its check. */
    uint64_t generation = e & WEFT_GENERATION_BITS_, slot = e ^ generation;
    if (!WEFT_LIKELY_(slot < count)) return false;
    uint64_t record = head->records[slot] ^ generation << WEFT_PLACE_BITS_;
    *index = record >> WEFT_SLOT_BITS_;
    *row = (size_t)(record & (WEFT_MAX_SLOTS - 1));
    return true;
}

WEFT_FAST_ bool weft_place_(const weft_head_ *head, weft_entity e, uint64_t *index, size_t *row) {
    return weft_place_among_(head, head->slot_count, e, index, row);
}

/* A key's entry, or an unused one. It does not depend on the entity, so it is found while the record is loading. */
WEFT_FAST_ weft_column_index_ *weft_column_index_in_(weft_column_index_ *table, size_t mask, uint64_t key) {
    weft_column_index_ *entry = (weft_column_index_ *)(void *)((char *)table + (key & mask));
    while (!WEFT_LIKELY_(entry->key == key)) {
        if (!WEFT_LOAD_(entry->key)) break; /* a load of its own, or GCC tests for 0 first */
        entry++;
    }
    return entry;
}

WEFT_FAST_ weft_column_index_ *weft_column_index_of_(const weft_head_ *head, uint64_t key) {
    return weft_column_index_in_(head->column_indices, head->column_index_mask, key);
}

/* On a declared system's context. */
WEFT_FAST_ bool weft_declares_(const weft_world *w, uint64_t key) {
    return weft_column_index_of_(weft_head_of_(w), key)->key == key;
}

/* The column that a table of numbers leads to. `index` is what weft_place_ gave for the entity. */
WEFT_FAST_ weft_column_ *weft_numbered_column_(const weft_head_ *head, const uint8_t *numbers, weft_entity e,
                                               uint64_t index) {
    if (index > WEFT_DISTANT_ || !numbers) return NULL;
    /* A branch here would be a guess, and would wait for the record to load. */
    index += head->distant[e & ~WEFT_GENERATION_BITS_] & (0 - ((index + 1) >> WEFT_PLACE_BITS_));
    size_t number = numbers[index];
    return number ? weft_columns_(head->archetypes[index]) + number : NULL;
}

/* The column of an entity whose place is known, or NULL. */
WEFT_FAST_ weft_column_ *weft_column_at_(const weft_head_ *head, const weft_column_index_ *entry, weft_entity e,
                                         uint64_t index) {
    if (WEFT_LIKELY_(index < entry->count)) return entry->of.columns[index];
    return head->distant ? weft_numbered_column_(head, entry->of.numbers, e, index) : NULL;
}

WEFT_FAST_ bool weft_locate_by_key_(const weft_world *w, weft_entity e, const weft_type *type, uint64_t flipped,
                                    weft_column_ **column, size_t *row) {
    const weft_head_ *head = weft_head_of_(w);
    uint64_t index;
    if (!WEFT_LIKELY_(w && type && weft_place_(head, e, &index, row))) return false;
    *column = weft_column_at_(head, weft_column_index_of_(head, WEFT_LOAD_(type->private_key) ^ flipped), e, index);
    return WEFT_LIKELY_(*column);
}

/* Finds the column and row of an entity's value. False if there is none, and for a handle that is not ready. */
WEFT_FAST_ bool weft_locate_(const weft_world *w, weft_entity e, const weft_type *type, weft_column_ **column,
                             size_t *row) {
    return weft_locate_by_key_(w, e, type, 0, column, row);
}

WEFT_FAST_ const void *weft_get_sized_(const weft_world *w, weft_entity e, const weft_type *type, size_t size) {
    weft_column_ *column;
    size_t row;
    if (WEFT_LIKELY_(weft_locate_(w, e, type, &column, &row))) return column->data + row * size;
    return weft_get_slow_(w, e, type);
}

/* One more than the row of the value that a slot has in a set, or 0. */
WEFT_FAST_ uint32_t weft_set_row_(const weft_set_ *set, weft_entity e) {
    uint32_t slot = (uint32_t)e & (WEFT_MAX_SLOTS - 1), number = slot >> WEFT_PAGE_BITS_;
    const uint32_t *page = number < set->page_count ? set->pages[number] : NULL;
    return page ? page[slot & ((1u << WEFT_PAGE_BITS_) - 1)] : 0;
}

/* The lookup's address is passed to no function, so its members can stay in registers. */
WEFT_FAST_ const void *weft_lookup_get_sized_(const weft_lookup *lookup, weft_entity e, const weft_type *type,
                                              size_t size) {
    uint64_t index;
    size_t row;
    if (!WEFT_LIKELY_(lookup && lookup->private_type)) return NULL;
    if (!WEFT_LIKELY_(type == lookup->private_given || WEFT_LOAD_(type->private_key) == lookup->private_key) &&
        !weft_lookup_check_(lookup->private_world, lookup->private_type, type))
        return NULL;
    const weft_head_ *head = weft_head_of_(lookup->private_world);
    if (!WEFT_LIKELY_(weft_place_among_(head, lookup->private_slots, e, &index, &row))) return NULL;
    if (WEFT_LIKELY_(index < lookup->private_count)) {
        const weft_column_ *column = lookup->private_columns[index];
        return WEFT_LIKELY_(column) ? column->data + row * size : NULL;
    }
    if (!lookup->private_set) {
        const weft_column_ *column = weft_numbered_column_(head, lookup->private_numbers, e, index);
        return column ? column->data + row * size : NULL;
    }
    row = index > WEFT_DISTANT_ ? 0 : weft_set_row_(lookup->private_set, e & ~WEFT_GENERATION_BITS_);
    return row ? lookup->private_set->columns[1].data + (row - 1) * size : NULL;
}

WEFT_FAST_ bool weft_may_write_unless_(const weft_world *w, weft_column_ *column, uint32_t also_forbidden) {
    if (!WEFT_LIKELY_(!(weft_head_of_(w)->gate & (WEFT_GATE_FROZEN_ | also_forbidden)) &&
                      !(column->flags & WEFT_COLUMN_GUARDED_)))
        return false;
    WEFT_STORE_(column->stamp, weft_head_of_(w)->tick);
    return true;
}

WEFT_FAST_ bool weft_may_write_(const weft_world *w, weft_column_ *column) {
    return weft_may_write_unless_(w, column, 0);
}

WEFT_FAST_ void *weft_get_mut_sized_(weft_world *w, weft_entity e, const weft_type *type, size_t size) {
    weft_column_ *column;
    size_t row;
    if (WEFT_LIKELY_(weft_locate_(w, e, type, &column, &row) && weft_may_write_unless_(w, column, WEFT_GATE_DECLARED_)))
        return column->data + row * size;
    return weft_get_mut_slow_(w, e, type);
}

/* False if a set is more than a copy of bytes. `*set` is then for weft_set_slow_. */
WEFT_FAST_ bool weft_overwrite_(weft_world *w, weft_entity e, const weft_type *type, const void *value, size_t size,
                                weft_set_ **set) {
    const weft_head_ *head = weft_head_of_(w);
    uint64_t index;
    size_t row;
    if (WEFT_LIKELY_(w && type && !head->gate && weft_place_(head, e, &index, &row))) {
        const weft_column_index_ *entry = weft_column_index_of_(head, WEFT_LOAD_(type->private_key));
        weft_column_ *column = weft_column_at_(head, entry, e, index);
        if (WEFT_LIKELY_(column && !column->flags)) {
            unsigned char *place = column->data + row * size;
            column->stamp = head->tick;
            memmove(place, value, size);
            return true;
        }
        if (index >= WEFT_FIRST_ARCHETYPE_ && index <= WEFT_DISTANT_) *set = entry->of.set;
    }
    return false;
}

WEFT_FAST_ weft_result weft_set_sized_(weft_world *w, weft_entity e, const weft_type *type, const void *value,
                                       size_t size) {
    weft_set_ *set = NULL;
    if (WEFT_LIKELY_(weft_overwrite_(w, e, type, value, size, &set))) return WEFT_OK;
#if WEFT_GNU_
    /* Passing on a copy lets a small value stay in registers on the path above. */
    if (__builtin_constant_p(size) && size <= WEFT_SMALL_VALUE_) {
        __attribute__((aligned(WEFT_SMALL_VALUE_))) unsigned char copy[WEFT_SMALL_VALUE_];
        return weft_set_slow_(w, e, type, memcpy(copy, value, size), set);
    }
#endif
    return weft_set_slow_(w, e, type, value, set);
}

/* A loop will ask its next archetypes for the same type. So the values of the first, and the column of the second, can
 * be on their way from memory by then. A declared system's span uses the same branch: it has no second, and gives the
 * column of IDs, which has no handle's key, for a type whose `use` is not declared. */
WEFT_FAST_ weft_column_ *weft_span_probe_(const weft_span *span, uint64_t key, uint64_t use) {
    if (!WEFT_LIKELY_(!span->private_ahead[0])) {
        if (span->private_ahead[1]) {
            WEFT_PREFETCH_(weft_probe_(span->private_ahead[0], key)->data);
            WEFT_PREFETCH_(weft_probe_(span->private_ahead[1], key));
        } else if (!weft_declares_(span->world, key ^ use)) {
            return weft_columns_(span->archetype);
        }
    }
    return weft_probe_(span->archetype, key);
}

WEFT_FAST_ const void *weft_column_sized_(const weft_span *span, const weft_type *type, size_t size) {
    if (WEFT_LIKELY_(span && type)) {
        uint64_t key = WEFT_LOAD_(type->private_key);
        const weft_column_ *column = weft_span_probe_(span, key, 0);
        if (WEFT_LIKELY_(column->key == key)) return column->data + span->first_row * size;
    }
    return weft_column_slow_(span, type);
}

WEFT_FAST_ void *weft_column_mut_sized_(weft_span *span, const weft_type *type, size_t size) {
    if (WEFT_LIKELY_(span && type)) {
        uint64_t key = WEFT_LOAD_(type->private_key);
        weft_column_ *column = weft_span_probe_(span, key, WEFT_WRITE_KEY_);
        if (WEFT_LIKELY_(column->key == key && weft_may_write_(span->world, column)))
            return column->data + span->first_row * size;
    }
    return weft_column_mut_slow_(span, type);
}

WEFT_FAST_ bool weft_bit_(const uint64_t *bits, size_t row) { return (bits[row / 64] >> (row % 64) & 1) != 0; }

/* Another job may be flipping other bits of the word. */
WEFT_FAST_ bool weft_is_on_(const weft_column_ *column, size_t row) {
    return !column->bits || (WEFT_LOAD_(column->bits[row / 64]) >> (row % 64) & 1) != 0;
}

WEFT_FAST_ void weft_put_bit_(uint64_t *bits, size_t row, bool on) {
    bits[row / 64] = (bits[row / 64] & ~((uint64_t)1 << (row % 64))) | (uint64_t)on << (row % 64);
}

/* `word` is not 0. */
WEFT_FAST_ uint32_t weft_lowest_bit_(uint64_t word) {
#if WEFT_GNU_
    return (uint32_t)__builtin_ctzll(word);
#else
    uint32_t bit = 0;
    word &= 0 - word;
    for (uint32_t step = 32; step; step /= 2)
        if (word >> (bit + step)) bit += step;
    return bit;
#endif
}

/* The state of WEFT_ROWS. A masked span has up to 64 words of row bits, and a word that tells which are not 0. */
typedef struct weft_rows_ {
    const uint64_t *mask;
    uint64_t words, word;
    uint32_t base, next, count;
    bool once;
} weft_rows_;

WEFT_FAST_ weft_rows_ weft_rows_begin_(const weft_span *span) {
    weft_rows_ rows = {NULL, 0, 0, 0, 0, 0, true};
    if (!span) return rows;
    rows.mask = span->private_mask;
    if (rows.mask)
        rows.words = span->private_words;
    else
        rows.count = span->count;
    return rows;
}

WEFT_FAST_ bool weft_rows_next_(weft_rows_ *rows, uint32_t *row) {
    if (!rows->word) {
        if (!rows->words) {
            *row = rows->next++;
            return *row < rows->count;
        }
        uint32_t index = weft_lowest_bit_(rows->words);
        rows->words &= rows->words - 1;
        rows->word = rows->mask[index];
        rows->base = index * 64;
    }
    *row = rows->base + weft_lowest_bit_(rows->word);
    rows->word &= rows->word - 1;
    return true;
}

WEFT_INLINE weft_world *weft_world_create(const weft_world_desc *desc) { return weft_world_create_abi(desc, WEFT_ABI); }

/* Errors are no part of the world's state, so it may be const. */
WEFT_INLINE void weft_catch_begin(const weft_world *w, weft_catch *caught) {
    if (!caught) return;
    weft_head_ *head = (weft_head_ *)(uintptr_t)w;
    weft_catch **place =
        WEFT_LIKELY_(w && !(head->gate & WEFT_GATE_SHARED_)) ? &head->caught : weft_catch_place_(w, caught);
    caught->error.code = WEFT_OK;
    caught->private_place = place;
    caught->private_outer = *place;
    *place = caught;
}

WEFT_INLINE weft_result weft_catch_end(weft_catch *caught) {
    if (!caught) return WEFT_ERROR_ARGUMENT;
    /* After weft_world_recover there is no innermost, and the outer one may be gone. */
    if (*caught->private_place) *caught->private_place = caught->private_outer;
    return caught->error.code;
}

WEFT_INLINE uint32_t weft_entity_slot(weft_entity e) { return (uint32_t)e & (WEFT_MAX_SLOTS - 1); }

WEFT_INLINE weft_value weft_make_value(const weft_type *type, const void *data) {
    weft_value value = {type, data};
    return value;
}

WEFT_INLINE const void *weft_get_raw(const weft_world *w, weft_entity e, const weft_type *type) {
    return weft_get_sized_(w, e, type, type ? type->size : 0);
}

WEFT_INLINE void *weft_get_mut_raw(weft_world *w, weft_entity e, const weft_type *type) {
    return weft_get_mut_sized_(w, e, type, type ? type->size : 0);
}

WEFT_INLINE weft_lookup weft_lookup_of_raw(const weft_world *w, const weft_type *type) {
    const weft_type *bound = weft_lookup_bind_(&w, type);
    weft_lookup lookup = {w, type, bound, 0, 0, 0, NULL, NULL, NULL};
    if (!lookup.private_type) return lookup;
    lookup.private_key = lookup.private_type->private_key;
    const weft_column_index_ *entry = weft_column_index_of_(weft_head_of_(w), lookup.private_key);
    lookup.private_slots = weft_head_of_(w)->slot_count;
    lookup.private_count = entry->count;
    if (entry->count)
        lookup.private_columns = entry->of.columns;
    else
        lookup.private_numbers = entry->of.numbers;
    lookup.private_set = entry->of.set;
    return lookup;
}

WEFT_INLINE const void *weft_lookup_get_raw(const weft_lookup *lookup, weft_entity e) {
    if (!lookup || !lookup->private_type) return NULL;
    return weft_lookup_get_sized_(lookup, e, lookup->private_type, lookup->private_type->size);
}

WEFT_INLINE bool weft_has_raw(const weft_world *w, weft_entity e, const weft_type *type) {
    weft_column_ *column;
    size_t row;
    return weft_locate_(w, e, type, &column, &row) || weft_has_slow_(w, e, type);
}

WEFT_FAST_ void *weft_buffer_items_(const weft_buffer_ *buffer, uint32_t *count) {
    if (count) *count = buffer ? buffer->count : 0;
    return buffer ? buffer->items : NULL;
}

/* False leaves it to weft_buffer_slow_. A reader that has found the cell need not test it for NULL. */
WEFT_FAST_ bool weft_locate_buffer_(const weft_world *w, weft_entity e, const weft_type *type,
                                    const weft_buffer_ **cell) {
    weft_column_ *column;
    size_t row;
    if (!WEFT_LIKELY_(weft_locate_by_key_(w, e, type, WEFT_BUFFER_KEY_, &column, &row))) return false;
    *cell = (const weft_buffer_ *)(void *)column->data + row;
    return true;
}

WEFT_FAST_ const weft_buffer_ *weft_buffer_cell_mut_(weft_world *w, weft_entity e, const weft_type *type) {
    weft_column_ *column;
    size_t row;
    if (WEFT_LIKELY_(weft_locate_by_key_(w, e, type, WEFT_BUFFER_KEY_, &column, &row) &&
                     weft_may_write_unless_(w, column, WEFT_GATE_JOB_)))
        return (const weft_buffer_ *)(void *)column->data + row;
    return weft_buffer_mut_slow_(w, e, type);
}

WEFT_INLINE const void *weft_buffer_raw(const weft_world *w, weft_entity e, const weft_type *type, uint32_t *count) {
    const weft_buffer_ *buffer;
    if (!weft_locate_buffer_(w, e, type, &buffer)) return weft_buffer_items_(weft_buffer_slow_(w, e, type), count);
    if (count) *count = buffer->count;
    return buffer->items;
}

WEFT_INLINE void *weft_buffer_mut_raw(weft_world *w, weft_entity e, const weft_type *type, uint32_t *count) {
    return weft_buffer_items_(weft_buffer_cell_mut_(w, e, type), count);
}

WEFT_INLINE weft_result weft_set_raw(weft_world *w, weft_entity e, const weft_type *type, const void *value) {
    return type && value ? weft_set_sized_(w, e, type, value, type->size) : weft_set_slow_(w, e, type, value, NULL);
}

WEFT_INLINE weft_result weft_set_enabled_raw(weft_world *w, weft_entity e, const weft_type *type, bool enabled) {
    weft_column_ *column;
    size_t row;
    if (WEFT_LIKELY_(weft_locate_(w, e, type, &column, &row) && column->bits &&
                     weft_head_of_(w)->gate <= WEFT_GATE_SCOPED_)) {
        column->stamp = weft_head_of_(w)->tick;
        weft_put_bit_(column->bits, row, enabled);
        return WEFT_OK;
    }
    return weft_set_enabled_slow_(w, e, type, enabled);
}

WEFT_INLINE bool weft_is_enabled_raw(const weft_world *w, weft_entity e, const weft_type *type) {
    weft_column_ *column;
    size_t row;
    if (WEFT_LIKELY_(weft_locate_(w, e, type, &column, &row))) return weft_is_on_(column, row);
    return weft_is_enabled_slow_(w, e, type);
}

WEFT_INLINE const void *weft_column_raw(const weft_span *span, const weft_type *type) {
    return weft_column_sized_(span, type, type ? type->size : 0);
}

WEFT_INLINE void *weft_column_mut_raw(weft_span *span, const weft_type *type) {
    return weft_column_mut_sized_(span, type, type ? type->size : 0);
}

/* Makes a span all the rows of one of the matches before `end`. False if it has none. */
WEFT_FAST_ bool weft_span_enter_(weft_span *span, const weft_match_ *match, const weft_match_ *end) {
    weft_archetype *archetype = match->archetype;
    if (!WEFT_LIKELY_(archetype->count)) return false;
    span->private_next = match + 1;
    span->private_ahead[0] = NULL;
    if (!WEFT_LIKELY_(end - match <= WEFT_FEW_MATCHES_)) {
        span->private_ahead[0] = match[1].archetype;
        span->private_ahead[1] = match[2].archetype;
        WEFT_PREFETCH_(match[WEFT_LOOK_AHEAD_].archetype);
        WEFT_PREFETCH_(weft_columns_(match[WEFT_LOOK_AHEAD_].archetype));
    }
    /* Volatile, or GCC pairs it with the next store in a vector register, and every column waits for that. */
    *(weft_archetype *volatile *)&span->archetype = archetype;
    span->entities = (const weft_entity *)(const void *)weft_columns_(archetype)->data;
    span->count = archetype->count;
    return true;
}

/* Where no filter or change list is involved, a span is simply the next archetype that holds rows. */
WEFT_FAST_ bool weft_cursor_advance_(weft_cursor *cursor) {
    if (WEFT_LIKELY_(cursor && cursor->private_fast_end &&
                     cursor->private_epoch == weft_head_of_(cursor->private_span.world)->epoch)) {
        weft_span *span = &cursor->private_span;
        for (const weft_match_ *match = span->private_next; match != cursor->private_fast_end; match++)
            if (weft_span_enter_(span, match, cursor->private_fast_end)) return true;
        span->private_next = cursor->private_fast_end;
    }
    return false;
}

WEFT_INLINE weft_span *weft_cursor_next(weft_cursor *cursor) {
    return weft_cursor_advance_(cursor) ? &cursor->private_span : weft_cursor_next_slow_(cursor);
}

WEFT_INLINE weft_entity weft_ids_at(weft_ids ids, uint32_t index) {
    if (index >= ids.count) return WEFT_NONE;
    return ids.list ? ids.list[index] : ids.first + index;
}

WEFT_FAST_ void weft_cursor_end_(weft_cursor *cursor) {
    if (cursor->private_flags & WEFT_CURSOR_OPEN_) weft_cursor_close(cursor);
}

/* The cursor of a WEFT_EACH, closed however the loop is left. */
typedef struct weft_guard_ {
    weft_cursor cursor;
#ifdef __cplusplus
    weft_guard_() { cursor.private_flags = 0; }
    weft_guard_(const weft_guard_ &) = delete;
    ~weft_guard_() noexcept(false) { weft_cursor_end_(&cursor); } /* closing runs callbacks */
#endif
} weft_guard_;

/* A guarded cursor will come back to its world however the loop is left, so the world must not go first. */
#if WEFT_GNU_ || defined(__cplusplus)
#define WEFT_GUARDED_(cursor) weft_cursor_guard_(cursor)
#define WEFT_OPEN_GUARDED_ weft_cursor_open_guarded_
#else
#define WEFT_GUARDED_(cursor) cursor
#define WEFT_OPEN_GUARDED_ weft_cursor_open
#endif

WEFT_FAST_ weft_guard_ *weft_guard_of_(weft_cursor *cursor) { return (weft_guard_ *)(void *)cursor; }

#if WEFT_GNU_ && !defined(__cplusplus)
static inline void weft_guard_close_(weft_guard_ *guard) { weft_cursor_end_(&guard->cursor); }
#define WEFT_GUARD_ __attribute__((cleanup(weft_guard_close_)))
#else
#define WEFT_GUARD_
#endif

#define WEFT_LOOP_(span, open)                                                                      \
    for (weft_guard_ span##_guard_ WEFT_GUARD_, *span##_once_ = weft_guard_of_(open); span##_once_; \
         weft_cursor_end_(&span##_guard_.cursor), span##_once_ = NULL)                              \
        for (weft_span * span; (span = weft_cursor_next(&span##_guard_.cursor)) != NULL;)

WEFT_END_

#endif
