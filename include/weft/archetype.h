/* Archetypes, and spans of their rows. */
#ifndef WEFT_ARCHETYPE_H
#define WEFT_ARCHETYPE_H

#include "type.h"

WEFT_BEGIN_

/** Consecutive rows of one archetype. Loops, systems, jobs, fills and callbacks all get one. */
typedef struct weft_span {
    weft_world *world; /**< In a job, the job's context, which takes its calls. */
    weft_archetype *archetype;
    const weft_entity *entities; /**< `entities[0 .. count)`, like every column of the span. */
    uint32_t first_row, count;
    const uint64_t *private_mask;
    uint64_t private_words;
    const struct weft_match_ *private_next;
    const weft_archetype *private_ahead[2];
    const weft_query *private_query;
    uint32_t private_changed;
} weft_span;

typedef void weft_span_fn(weft_span *span, void *ctx);

/** The span's values of any type, named in the query or not. NULL where the archetype lacks it. Refuses a sparse
 *  component, which has no column. */
WEFT_INLINE const void *weft_column_raw(const weft_span *span, const weft_type *type);

/** The same for writing; marks the column dirty. Refuses a key or a sparse relationship. */
WEFT_INLINE void *weft_column_mut_raw(weft_span *span, const weft_type *type);

#define weft_column(span, T) WEFT_CAST_(const T *, weft_column_sized_(span, WEFT_TYPE(T), sizeof(T)))
#define weft_column_mut(span, T) WEFT_CAST_(T *, weft_column_mut_sized_(span, WEFT_TYPE(T), sizeof(T)))

/** The first matching row at or after `from`, or `span->count`. */
WEFT_API uint32_t weft_span_next_row(const weft_span *span, uint32_t from);

/** `WEFT_ROWS(i, span) { ... }` declares `uint32_t i` and visits the matching rows of any span, masked or not. */
#define WEFT_ROWS(i, span)                                                                      \
    for (weft_rows_ i##_rows_ = weft_rows_begin_(span); i##_rows_.once; i##_rows_.once = false) \
        for (uint32_t i = 0; weft_rows_next_(&i##_rows_, &i);)

/** The archetype of a living entity, or NULL. The pointer is good until a compaction prunes the archetype. */
WEFT_API weft_archetype *weft_archetype_of(const weft_world *w, weft_entity e);

/** A number that no other archetype of the world has had or will have. It is not simulation state. */
WEFT_API uint64_t weft_archetype_id(const weft_archetype *archetype);

/** The number of rows. */
WEFT_API uint32_t weft_archetype_count(const weft_archetype *archetype);

/** Fills `span` with all rows of an archetype of `w` and returns it, or NULL. Opens no scope. */
WEFT_API weft_span *weft_archetype_span(weft_world *w, weft_archetype *archetype, weft_span *span);

/** The archetype's types; NULL past the last. A dense relationship appears once per target, which is stored in
 *  `target` if that is not NULL. */
WEFT_API const weft_type *weft_archetype_type_at(const weft_archetype *archetype, uint32_t index, weft_entity *target);

WEFT_API bool weft_archetype_has_raw(const weft_archetype *archetype, const weft_type *type);

/** Overwrites one row's value at once, in a scope too, with the type's hooks; marks the column dirty.
 *  Refuses a key, a sparse component or relationship, and a change of target. */
WEFT_API weft_result weft_archetype_set_raw(weft_archetype *archetype, uint32_t row, const weft_type *type,
                                            const void *value);

#define weft_archetype_has(archetype, T) weft_archetype_has_raw(archetype, WEFT_TYPE(T))
#define weft_archetype_set(archetype, row, T, ...) \
    weft_archetype_set_raw(archetype, row, WEFT_TYPE(T), WEFT_TEMP_(T, __VA_ARGS__))

/** Visits every archetype, empty ones too, in signature order and inside a scope. No filter applies. */
WEFT_API weft_result weft_archetypes_each(weft_world *w, weft_span_fn *visit, void *ctx);

/** The same for the archetypes that have the type and hold rows. Refuses a sparse component. */
WEFT_API weft_result weft_archetypes_with_raw(weft_world *w, const weft_type *type, weft_span_fn *visit, void *ctx);

#define weft_archetypes_with(w, T, ...) weft_archetypes_with_raw(w, WEFT_TYPE(T), __VA_ARGS__)

WEFT_END_

#endif
