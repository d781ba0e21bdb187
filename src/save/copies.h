/* Feeding a document's entities to the copier. */
#ifndef WF_SAVE_COPIES_H
#define WF_SAVE_COPIES_H

#include "mutate/copier.h"
#include "save/outgoing.h"

typedef struct wf_saved_copies {
    wf_copier *copier;
    const wf_loader *loader;
    wf_outgoing outgoing;
    uint32_t *order;   /* by copy, its member of the saved IDs; the caller fills this in */
    uint32_t *numbers; /* the reverse */
    const wf_type *child_of;
    const wf_type *tag; /* that each copy gets, or NULL */
    weft_entity parent; /* of each that has none, or WEFT_NONE */
    /* Where the edges went: the document's by their number less one, then each copy's edge to `parent`. Unused ones
     * have the row WF_NOT_COPIED. */
    wf_edge_place *edges;
} wf_saved_copies;

/* Checks the document's edges and makes room for the lists. The first two members are set. */
bool wf_saved_copies_plan(wf_saved_copies *copies);

/* Begins the copier, with `first` as for wf_copier_begin, and gives it every value. */
bool wf_saved_copies_make(wf_saved_copies *copies, weft_entity first);

#endif
