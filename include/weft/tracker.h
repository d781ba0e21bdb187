/* Trackers: which of a query's entities came, left or changed one value. */
#ifndef WEFT_TRACKER_H
#define WEFT_TRACKER_H

#include "query.h"

WEFT_BEGIN_

/** It is not simulation state: no hash, checkpoint or save holds it, and to it a restore is one more change. */
typedef struct weft_tracker weft_tracker;

typedef struct weft_change {
    weft_entity entity;
    /** The tracker's copies. NULL `before`: it came. NULL `now`: it left. Otherwise neither is NULL, even for a tag or
     *  an empty buffer. */
    const void *before, *now;
    uint32_t before_count, now_count; /**< The elements of a buffer; of any other type 1, or 0 with NULL. */
} weft_change;

/** Creates a tracker of the entities that match the query and have the type, switched on or not. Of a relationship it
 *  follows the first edge. The query's `changed` list plays no part. The world owns the tracker, which keeps its query.
 *  Refuses a type that has a drop hook and no copy hook. These three calls are refused in a job or a hook. */
WEFT_API weft_tracker *weft_tracker_create_raw(weft_query *query, const weft_type *type);
#define weft_tracker_create(query, T) weft_tracker_create_raw(query, WEFT_TYPE(T))

/** What differs from the last poll, or at the first from nothing: those that left, and then the rest in loop order.
 *  Stores their number, unless `count` is NULL. Fields are compared, strings by their text and all others by their
 *  bits; a type with a save hook, and with a copy hook or no fields, is compared by what that writes. The list and its
 *  values are good until the tracker is next polled, or destroyed. Only a poll that fails gives NULL, with a count of
 *  0, and it leaves its changes for the next. */
WEFT_API const weft_change *weft_tracker_poll(weft_tracker *tracker, uint32_t *count);

/** Drops its copies. Optional: the world frees what is left. */
WEFT_API void weft_tracker_destroy(weft_tracker *tracker);

WEFT_END_

#endif
