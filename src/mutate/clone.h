/* Feeding the copier from the world. */
#ifndef WF_MUTATE_CLONE_H
#define WF_MUTATE_CLONE_H

#include "mutate/copier.h"

typedef struct wf_tree_copy {
    weft_entity root; /* alive */
    bool children;
    weft_entity first;  /* as for wf_copier_begin */
    const wf_type *tag; /* that each copy gets, or NULL */
    uint32_t limit;     /* of entities, past which it gives WEFT_ERROR_LIMIT */
} wf_tree_copy;

/* Begins a copier, and gives it copies of an entity and, depth first, of its descendants. */
weft_result wf_copy_tree(wf_copier *copier, wf_tree_copy copy);

#endif
