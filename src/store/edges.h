/* Edges: keeping a relationship's values and its links in step.
 *
 * A dense edge's value is in its own column. Of a sparse relationship, each source's first edge is in the column and
 * the others are in the type's pool. */
#ifndef WF_STORE_EDGES_H
#define WF_STORE_EDGES_H

#include "store/links.h"
#include "store/rows.h"

/* Makes room for `count` more edges of a type, among `more_slots` entities yet to be spawned too. `total` counts the
 * edges of all types that the call will add. */
bool wf_edges_reserve(wf_store *store, const wf_type *type, uint32_t count, size_t total, uint32_t more_slots);

/* Moves a value into the row of an entity whose archetype already has its place. A `fresh` place holds no value. */
void wf_edge_put(wf_store *store, const weft_archetype *archetype, uint32_t row, const wf_type *type, const void *value,
                 bool fresh);

/* Indexes an edge whose value is in its column. */
uint32_t wf_edge_link(wf_store *store, const wf_type *type, weft_entity source, weft_entity target);

/* Where the value of a link is. */
void *wf_edge_value(const wf_store *store, uint32_t link);

/* The value of the sparse edge of `source` that follows `value`. NULL after the last, and for any other kind of type,
 * whose column holds all there is. */
const void *wf_edge_after(const wf_store *store, const wf_type *type, weft_entity source, const void *value);

/* Removes a sparse edge that is not its source's only one, so that no row moves. */
void wf_edge_cut(wf_store *store, uint32_t link);

/* Removes a link, with its value if that is in a pool. A value in a column goes with its row. */
void wf_edge_unlink(wf_store *store, uint32_t link);

/* The same for all of a source's edges of a type. */
void wf_edges_unlink(wf_store *store, const wf_type *type, weft_entity source);

#endif
