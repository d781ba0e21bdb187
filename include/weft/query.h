/* Queries and the loops over them. */
#ifndef WEFT_QUERY_H
#define WEFT_QUERY_H

#include "archetype.h"

WEFT_BEGIN_

typedef enum weft_query_kind {
    WEFT_QUERY_PLAIN, /**< No pause filter. */
    WEFT_QUERY_LOGIC, /**< Leaves out weft_paused entities, unless a list names that tag. */
    WEFT_QUERY_RENDER /**< States that paused entities match. */
} weft_query_kind;

typedef struct weft_pair {
    const weft_type *relationship WEFT_ZERO_;
    weft_entity target WEFT_ZERO_;
} weft_pair;

#define WEFT_MAX_VIA 8  /**< `via` terms in a query. The list ends at the first that has no path. */
#define WEFT_MAX_PATH 8 /**< Relationships in a path. */

/** Matches a row whose entity reaches, along the path, one that has all of `include` and none of `exclude`, whatever
 *  else that has. Where there are several targets, any will do. A loop answers the term when it opens, and while it is
 *  open its query keeps those answers, whatever is switched on or off. That takes memory, so a loop or a count can fail
 *  with WEFT_ERROR_MEMORY. */
typedef struct weft_via {
    const weft_type *path[WEFT_MAX_PATH] WEFT_ZERO_;     /**< Relationships of any kind, from the row outwards. */
    const weft_type *include[WEFT_MAX_TERMS] WEFT_ZERO_; /**< Has each, switched on. */
    const weft_type *exclude[WEFT_MAX_TERMS] WEFT_ZERO_; /**< Lacks each, or has it switched off. */
    bool repeat WEFT_ZERO_;                              /**< Follows the whole path again until one matches. */
    bool negate WEFT_ZERO_;                              /**< Matches the rows that reach none. */
} weft_via;

typedef void weft_archetype_fn(const weft_archetype *archetype, void *ctx);

/** Every type must be registered. Naming a relationship matches any target. */
typedef struct weft_query_desc {
    const char *name WEFT_ZERO_;                             /**< For error messages. */
    const weft_type *include[WEFT_MAX_TERMS] WEFT_ZERO_;     /**< Has each, switched on. */
    const weft_type *include_any[WEFT_MAX_TERMS] WEFT_ZERO_; /**< Has at least one, switched on. */
    const weft_type *exclude[WEFT_MAX_TERMS] WEFT_ZERO_;     /**< Lacks each, or has it switched off. */
    const weft_type *disabled[WEFT_MAX_TERMS] WEFT_ZERO_;    /**< Has each, switched off. */
    const weft_type *present[WEFT_MAX_TERMS] WEFT_ZERO_;     /**< Has each, on or off. */
    const weft_type *absent[WEFT_MAX_TERMS] WEFT_ZERO_;      /**< Does not have any at all. */
    /** Keeps the archetypes where one of these columns changed since a loop over this query last ran to its end,
     *  that loop's direct writes aside. Of nested loops over it, only the outermost counts. A change to a sparse
     *  component counts in every archetype. */
    const weft_type *changed[WEFT_MAX_TERMS] WEFT_ZERO_;
    weft_pair targeting[WEFT_MAX_TERMS] WEFT_ZERO_; /**< Has each of these edges. */
    weft_query_kind kind WEFT_ZERO_;
    bool temp WEFT_ZERO_;   /**< Keeps only the archetypes that hold rows now. Takes no callbacks. */
    bool masked WEFT_ZERO_; /**< Spans may hold rows that do not match: walk them with WEFT_ROWS. */
    /** Gives each archetype its group, once. Loops go by ascending group. It may not change the world. */
    int64_t (*group_by)(const weft_archetype *archetype, void *ctx) WEFT_ZERO_;
    /** Get the rows that enter and leave by structure, sparse components included, whatever their enable bits, inside a
     *  scope. A new query gets `on_added` for what matches already; `on_removed` can still read the values. */
    weft_span_fn *on_added WEFT_ZERO_, *on_removed WEFT_ZERO_;
    void *ctx WEFT_ZERO_; /**< Passed to every callback. */
    /** Tell when a matching archetype fills or empties. They may not change the world. */
    weft_archetype_fn *on_activated WEFT_ZERO_, *on_deactivated WEFT_ZERO_;
    weft_pair not_targeting[WEFT_MAX_TERMS] WEFT_ZERO_; /**< Has none of these edges. */
    bool with_disabled WEFT_ZERO_; /**< weft_disabled entities match too, as they do once a list names that tag. */
    weft_via via[WEFT_MAX_VIA] WEFT_ZERO_; /**< Each must hold. */
} weft_query_desc;

/** Creates a query, which the world owns; the desc is copied. One with a `via` term, or with the target of a sparse
 *  relationship, takes none of the `on_` callbacks. */
WEFT_API weft_query *weft_query_create(weft_world *w, const weft_query_desc *desc);

/** Optional: the world frees what is left. Running loops, staged calls and systems that use the query keep it
 *  until they are done, but its callbacks stop at once. */
WEFT_API void weft_query_destroy(weft_query *query);

/** The world's copy of the desc, which lasts as long as the query. The first call allocates it, and so can fail. */
WEFT_API const weft_query_desc *weft_query_describe(const weft_query *query);

/** The number of rows that a loop would visit. Consumes no changes. 0 after an error: see weft_via. */
WEFT_API uint32_t weft_query_count(const weft_query *query);

/** The same within one group. */
WEFT_API uint32_t weft_query_count_group(const weft_query *query, int64_t group);

/** Stores up to `capacity` of the groups that hold matching rows, ascending, and returns how many there are. */
WEFT_API uint32_t weft_query_groups(const weft_query *query, int64_t *groups, uint32_t capacity);

/** Stores an archetype's group. False if the query does not match the archetype. */
WEFT_API bool weft_query_group_of(const weft_query *query, const weft_archetype *archetype, int64_t *group);

/** The group of a span that came from a loop, system or job; otherwise 0. */
WEFT_API int64_t weft_span_group(const weft_span *span);

/** Whether `type` is in the query's `changed` list and is one of the reasons that this span is visited. */
WEFT_API bool weft_span_changed_raw(const weft_span *span, const weft_type *type);
#define weft_span_changed(span, T) weft_span_changed_raw(span, WEFT_TYPE(T))

/** The entity that a `via` term reaches from the span's row `row`: of several, the lowest among the nearest. WEFT_NONE
 *  where it reaches none, as a negated term does, for a term or a row that does not exist, and for a span that did not
 *  come from a loop, system or job. */
WEFT_API weft_entity weft_span_via(const weft_span *span, uint32_t term, uint32_t row);

/* What selects the rows of one archetype: see src/query/filter.h. */
typedef struct weft_filter_ {
    uint32_t all, any;
    bool asks_rows;
    const uint64_t *summary;
    struct weft_test_ {
        const uint64_t *bits;
        uint64_t invert;
    } tests[16];
} weft_filter_;

/** One pass over a query. It stays where it was opened: do not copy it. */
typedef struct weft_cursor {
    weft_span private_span;
    const struct weft_match_ *private_fast_end, *private_end;
    uint64_t private_epoch, private_scope;
    const struct wf_set *private_guide;
    uint32_t private_row, private_row_end, private_runs_end, private_flags;
    weft_filter_ private_filter;
    uint64_t private_mask[64];
} weft_cursor;

/** Starts a loop, which opens a scope, and returns `cursor`. One that could not be opened yields nothing.
 *  In a job or a hook a loop only reads: it opens no scope and consumes no changes. */
WEFT_API weft_cursor *weft_cursor_open(weft_cursor *cursor, weft_query *query);

/** The same over one group. Consumes no changes. */
WEFT_API weft_cursor *weft_cursor_open_group(weft_cursor *cursor, weft_query *query, int64_t group);

/** The same straight from a desc, with no query to free. */
WEFT_API weft_cursor *weft_cursor_open_desc(weft_cursor *cursor, weft_world *w, const weft_query_desc *desc);

/** The next span, good until the next call. NULL at the end, which closes the cursor. */
WEFT_INLINE weft_span *weft_cursor_next(weft_cursor *cursor);

/** Ends a loop, and may be called again. Returns the error of opening it, or the first of the drain it caused. */
WEFT_API weft_result weft_cursor_close(weft_cursor *cursor);

/** `WEFT_EACH(span, query) { ... }` declares `weft_span *span`. The loop closes on `break`, and with GCC, Clang or
 *  C++ on `return` and `goto` too. After a `longjmp` out of it, it stays open until weft_world_recover, or
 *  until the next update or step, which reports it. */
#define WEFT_EACH(span, query) WEFT_LOOP_(span, WEFT_OPEN_GUARDED_(&span##_guard_.cursor, query))
/** WEFT_EACH over one group. */
#define WEFT_EACH_GROUP(span, query, group) \
    WEFT_LOOP_(span, WEFT_GUARDED_(weft_cursor_open_group(&span##_guard_.cursor, query, group)))
/** `WEFT_EACH_MATCH(span, w, {.include = {WEFT_TYPE(Position)}}) { ... }` loops straight from a desc. */
#define WEFT_EACH_MATCH(span, w, ...) \
    WEFT_LOOP_(span, WEFT_GUARDED_(   \
                         weft_cursor_open_desc(&span##_guard_.cursor, w, WEFT_TEMP_(weft_query_desc, __VA_ARGS__))))

/** Runs `run` over the query's spans as jobs, as a parallel system would, and returns when all are done and their
 *  calls are merged. The result is the same on any number of workers. */
WEFT_API weft_result weft_query_parallel(weft_query *query, weft_span_fn *run, void *ctx);

WEFT_END_

#endif
