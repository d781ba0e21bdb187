/* A query's matches in the order of a key. */
#ifndef WEFT_SORTED_H
#define WEFT_SORTED_H

#include "batch.h"

WEFT_BEGIN_

typedef struct weft_sort_desc {
    /** The type whose value gives the key; of a relationship, its first edge. Not a tag or a buffer. */
    const weft_type *by WEFT_ZERO_;
    /** Either a number, bool or entity in it, by its field's name: `y`, `at.x`, or an element such as `lanes[2]`. */
    const char *field WEFT_ZERO_;
    /** Or a function of the value alone, which is called only where that may have changed. It runs as a hook. */
    double (*key)(const void *value, void *ctx) WEFT_ZERO_;
    void *ctx WEFT_ZERO_; /**< Passed to `key`. Another address has every key read again. */
    bool descending WEFT_ZERO_;
    bool new_keys WEFT_ZERO_; /**< What `key` reads through `ctx` has changed, so it is called for every match. */
} weft_sort_desc;

/** The entities that match, by their key, and by ascending ID where keys are equal. Those whose key is NaN, or that
 *  lack the type, come last in either direction. The query's groups and `changed` list play no part. No row moves.
 *  The query keeps the order of its last sort, and mends it. `list` is good until the query is next sorted, or
 *  destroyed. It is NULL, with a count of 0, only if the call failed. Refused in a job or a hook. */
WEFT_API weft_ids weft_query_sorted(weft_query *query, const weft_sort_desc *desc);

WEFT_END_

#endif
