/* Trackers: which of a query's entities came, left or changed one value. */
#ifndef WEFT_TRACKER_H
#define WEFT_TRACKER_H

#include "query.h"

WEFT_BEGIN_

typedef struct weft_tracker weft_tracker;

typedef struct weft_change {
    weft_entity entity;
    const void *before, *now;         /**< NULL `before`: it came. NULL `now`: it left. */
    uint32_t before_count, now_count; /**< The elements of a buffer; of any other type 1, or 0 with NULL. */
} weft_change;

/** Creates a tracker of the entities that match the query and have the type. The world owns it, and it keeps the
 *  query. Refuses a type that cannot be copied. */
WEFT_API weft_tracker *weft_tracker_create_raw(weft_query *query, const weft_type *type);
#define weft_tracker_create(query, T) weft_tracker_create_raw(query, WEFT_TYPE(T))

/** What differs from the last poll, or at the first from nothing: those that left, and then the rest in loop order.
 *  Stores their number. The list and its values are good until the next poll. Refused in a job or a hook. */
WEFT_API const weft_change *weft_tracker_poll(weft_tracker *tracker, uint32_t *count);

/** Optional: the world frees what is left. */
WEFT_API void weft_tracker_destroy(weft_tracker *tracker);

WEFT_END_

#endif
