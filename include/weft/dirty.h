/* Dirty tracking: which columns changed since the last frame ended. */
#ifndef WEFT_DIRTY_H
#define WEFT_DIRTY_H

#include "archetype.h"

WEFT_BEGIN_

/** Whether the column was written, flipped, or had rows come or go since the last frame ended. Of a sparse component, a
 *  write, add or remove anywhere counts in every archetype. */
WEFT_API bool weft_is_dirty_raw(const weft_archetype *archetype, const weft_type *type);

/** Whether any column of the archetype is dirty. */
WEFT_API bool weft_is_any_dirty(const weft_archetype *archetype);

/** Stores up to `capacity` of the dirty types, and returns how many there are. */
WEFT_API uint32_t weft_archetype_dirty_types(const weft_archetype *archetype, const weft_type **types,
                                             uint32_t capacity);

/** Visits the dirty archetypes, those that emptied included, as weft_archetypes_each does. */
WEFT_API weft_result weft_archetypes_dirty(weft_world *w, weft_span_fn *visit, void *ctx);

/** Marks one column dirty. WEFT_ERROR_MISSING if the archetype lacks it. */
WEFT_API weft_result weft_archetype_mark_dirty_raw(weft_archetype *archetype, const weft_type *type);

WEFT_API weft_result weft_archetype_mark_all_dirty(weft_archetype *archetype);

/** Makes one archetype clean, as weft_frame_end makes them all. */
WEFT_API weft_result weft_archetype_clear_dirty(weft_archetype *archetype);

#define weft_is_dirty(archetype, T) weft_is_dirty_raw(archetype, WEFT_TYPE(T))
#define weft_archetype_mark_dirty(archetype, T) weft_archetype_mark_dirty_raw(archetype, WEFT_TYPE(T))

/** Makes everything clean, as the end of an update does: for a host with its own loop. */
WEFT_API weft_result weft_frame_end(weft_world *w);

WEFT_END_

#endif
