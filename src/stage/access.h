/* Declared access: which types a job may read and write.
 *
 * Inline calls find a column through the column indices in their context's head. A declared system's context has a
 * table of its own there, with only the types that it may read. So a call on any other type takes its slow path, which
 * refuses it, and programs that declare nothing pay for no check. What it may write is in that table too, under keys
 * with some bits flipped. */
#ifndef WF_STAGE_ACCESS_H
#define WF_STAGE_ACCESS_H

#include "stage/moment.h"

typedef struct wf_access {
    weft_column_index_ *table;
    size_t mask;   /* as in the head */
    uint32_t gate; /* of its contexts */
    bool is_parallel;
    const struct wf_owner *first_beside, *next_beside; /* those of its group */
} wf_access;

/* Whose jobs some are. */
typedef struct wf_owner {
    wf_access access; /* with no table, it declares nothing */
    const char *kind, *name;
    const weft_query *query;        /* whose rows they visit, or NULL */
    const struct wf_system *system; /* of a group, which tells it from the others that are running */
} wf_owner;

/* Makes a table with room for `count` types to read and write. False if memory ran out. */
bool wf_access_init(wf_heap *heap, wf_access *access, uint32_t count);
void wf_access_free(wf_heap *heap, wf_access *access);

void wf_access_allow_read(wf_access *access, const wf_type *type);
void wf_access_allow_write(wf_access *access, const wf_type *type);
bool wf_access_reads(const wf_access *access, const wf_type *type);
bool wf_access_writes(const wf_access *access, const wf_type *type);

/* Copies the world's column index of a type that it reads. That lasts until `column_indices.replaced` grows. */
void wf_access_refresh(wf_access *access, const wf_store *store, const wf_type *type);

/* Whether a call on this context may be a declared system's. */
static inline bool wf_may_be_declared(const weft_world *w) { return (w->head.gate & WEFT_GATE_DECLARED_) != 0; }

/* The declared system that a call on this context comes from, or NULL. */
const wf_owner *wf_declarer(const weft_world *w);

weft_result wf_check_read(const weft_world *w, const char *call, const wf_type *type);
weft_result wf_check_write(const weft_world *w, const char *call, const wf_type *type);
weft_result wf_check_rows(const weft_world *w, const char *call, const wf_type *type, const weft_archetype *archetype,
                          uint32_t first, uint32_t count);
weft_result wf_check_query(const weft_world *w, const char *call, const weft_query *query);

/* These refuse what a declared system may not do: use a type, which may be NULL; write rows that are another job's; and
 * loop over a query whose result depends on what it has not declared. */
static inline weft_result wf_require_read(const weft_world *w, const char *call, const wf_type *type) {
    return wf_may_be_declared(w) && type ? wf_check_read(w, call, type) : WEFT_OK;
}

static inline weft_result wf_require_write(const weft_world *w, const char *call, const wf_type *type) {
    return wf_may_be_declared(w) && type ? wf_check_write(w, call, type) : WEFT_OK;
}

static inline weft_result wf_require_rows(const weft_world *w, const char *call, const wf_type *type,
                                          const weft_archetype *archetype, uint32_t first, uint32_t count) {
    return wf_may_be_declared(w) ? wf_check_rows(w, call, type, archetype, first, count) : WEFT_OK;
}

static inline weft_result wf_require_query(const weft_world *w, const char *call, const weft_query *query) {
    return wf_may_be_declared(w) ? wf_check_query(w, call, query) : WEFT_OK;
}

/* Has weft_column look at the declaration, if the span's context has one. Gives the span, which may be NULL. */
static inline weft_span *wf_span_guard(weft_span *span) {
    if (!span || !wf_may_be_declared(span->world)) return span;
    span->private_ahead[0] = span->archetype;
    span->private_ahead[1] = NULL;
    return span;
}

/* Calls `visit` with each type that a query's lists and paths name, and stops at its first error. `by_value` says that
 * the result can change where no row moves: by an enable bit, or by a write that `changed` sees. */
typedef weft_result wf_named_type_fn(const wf_type *type, bool by_value, void *ctx);
weft_result wf_query_types_each(const weft_query *query, wf_named_type_fn *visit, void *ctx);

#endif
