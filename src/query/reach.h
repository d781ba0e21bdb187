/* Reaches: the answers to one via term or sparse target, as a bit for each row that a filter reads as it does enable
 * bits. Calls that change the world do nothing for them. The next reader finds by the stamps what to work out again. */
#ifndef WF_QUERY_REACH_H
#define WF_QUERY_REACH_H

#include "query/paths.h"

/* Of one archetype. */
typedef struct wf_answers {
    WF_VEC(uint64_t) words; /* along a sparse relationship */
    bool shared;            /* along a dense one, where all rows have the same targets */
    uint64_t stamp;         /* when a bit last changed */
} wf_answers;

typedef struct wf_reach {
    const wf_type *type; /* of the edges that the rows themselves have */
    weft_entity target;  /* of a sparse target; WEFT_NONE for a via term, which has the paths */
    bool negated;        /* the bits are those of the rows that reach something, either way */
    wf_paths paths;

    uint64_t stamp; /* when the answers were last brought up to date; 0 if there are none */
    WF_VEC(wf_answers) answers;
    wf_map numbers;           /* one more than an index of `answers`, by the address of the archetype */
    WF_VEC(uint16_t) by_slot; /* where rows are many, what the stops one step away count as; a power of two */
} wf_reach;

/* Whether the answers are right for these matches. This only reads. */
bool wf_reach_holds(const wf_reach *reach, const wf_store *store, const weft_match_ *matches, uint32_t count);

/* Makes them right, as of the current tick, which the caller then ends if it is to ask again. False, with no answers
 * left, if memory ran out. */
bool wf_reach_update(wf_heap *heap, wf_reach *reach, const wf_store *store, const weft_match_ *matches, uint32_t count);

/* Leaves it with its term and no answers. */
void wf_reach_free(wf_heap *heap, wf_reach *reach);

static inline wf_answers *wf_answers_in(const wf_reach *reach, const weft_archetype *archetype) {
    uint64_t number = wf_map_get(&reach->numbers, wf_from_pointer(archetype));
    return number ? &reach->answers.items[number - 1] : NULL;
}

/* The bits of a match's rows; or NULL, and then `shared` is the bit of them all. */
static inline const uint64_t *wf_reach_bits(const wf_reach *reach, const weft_archetype *archetype, bool *shared) {
    const wf_answers *answers = wf_column_of(archetype, reach->type) ? wf_answers_in(reach, archetype) : NULL;
    *shared = answers && answers->shared;
    return answers && answers->words.count >= wf_bit_words(archetype->count) ? answers->words.items : NULL;
}

/* The entity that a via term reaches from a row of a match, negated or not. */
weft_entity wf_reach_entity(const wf_reach *reach, const weft_archetype *archetype, uint32_t row);

#endif
