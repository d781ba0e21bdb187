/* Terms: what a query asks of a row. The lists of a desc are compiled to one array of them. */
#ifndef WF_QUERY_TERMS_H
#define WF_QUERY_TERMS_H

#include "query/reach.h"

typedef enum wf_operator {
    WF_TERM_HAS,
    WF_TERM_HAS_OFF,
    WF_TERM_HAS_ANY, /* of the terms with this operator */
    WF_TERM_LACKS,
    WF_TERM_READS, /* asks nothing itself: a via term or a sparse target names the type */
    WF_TERM_CHANGED
} wf_operator;

/* Where the answer is found. */
typedef enum wf_source {
    WF_FROM_COLUMN, /* in whether the archetype has the column, so it is the same for all its rows */
    WF_FROM_BIT,    /* in the row's enable bit too */
    WF_FROM_SET     /* in whether a sparse component's set has the row's entity, whatever the archetype */
} wf_source;

typedef struct wf_term {
    const wf_type *type;
    weft_entity target; /* of a dense edge; otherwise WEFT_NONE */
    wf_operator op;
    wf_source source;
    wf_set *set; /* of a sparse component */
} wf_term;

/* Every type that a desc names has a term in `items`, those in the paths and lists of its via terms too. */
typedef struct wf_terms {
    wf_term *items; /* those that select, and then those of the `changed` list in its order */
    uint32_t selecting, changed;
    bool by_row;              /* some term may split an archetype */
    bool by_set;              /* and one of those names a sparse component, or has a reach: its bits need preparing */
    bool names_local;         /* some term names a local component */
    WF_VEC(wf_reach) reaches; /* of the via terms in their order, and then of the sparse targets */
} wf_terms;

/* The number of a desc's via terms. */
static inline uint32_t wf_via_count(const weft_query_desc *desc) {
    uint32_t count = 0;
    while (count < WEFT_MAX_VIA && desc->via[count].path[0]) count++;
    return count;
}

/* The most terms that a desc compiles to. */
uint32_t wf_terms_room(const weft_query_desc *desc);

static inline const char *wf_query_name_in(const weft_query_desc *desc) {
    return desc->name ? desc->name : "(unnamed)";
}

/* Checks a desc, gives it the world's own handles, and fills zeroed terms whose array has that room. Their reaches
 * are on `heap`, and point into the desc. */
weft_result wf_terms_compile(const wf_store *store, const wf_env *env, wf_heap *heap, const char *call,
                             weft_query_desc *desc, wf_terms *terms);

/* Whether any row of the archetype could match. */
bool wf_terms_match(const wf_terms *terms, const weft_archetype *archetype);

/* Whether only archetypes that have its column match. */
static inline bool wf_term_requires(const wf_term *term) {
    return (term->op == WF_TERM_HAS || term->op == WF_TERM_HAS_OFF) && term->source != WF_FROM_SET;
}

#define WF_EACH_SELECTING(term, terms) \
    for (const wf_term *term = (terms)->items; term != (terms)->items + (terms)->selecting; term++) /* NOLINT */

/* How a row is looked at. */
typedef struct wf_row_view {
    const weft_archetype *archetype;
    weft_entity entity;
    uint32_t row;                                                   /* WF_BY_STRUCTURE: enable bits do not count */
    bool (*has)(const wf_set *set, weft_entity e, const void *ctx); /* in place of the sets themselves, unless NULL */
    const void *ctx;
} wf_row_view;

#define WF_BY_STRUCTURE UINT32_MAX

/* Whether one row of an archetype that matches does so too. The reaches, if any, need a row and not the structure. */
bool wf_terms_hold(const wf_terms *terms, const wf_row_view *view);

/* The latest stamp of all that decides which rows of an archetype match. The query has been prepared. */
uint64_t wf_terms_stamp(const wf_terms *terms, const weft_archetype *archetype);

/* A bit for each of the `changed` terms that has been stamped after `since`. */
uint32_t wf_terms_changes(const wf_terms *terms, const weft_archetype *archetype, uint64_t since);

#endif
