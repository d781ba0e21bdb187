/* A query's matches in the order of a key. */
#ifndef WEFT_SORTED_H
#define WEFT_SORTED_H

#include "batch.h"

WEFT_BEGIN_

typedef struct weft_sort_desc {
    const weft_type *by WEFT_ZERO_;
    const char *field WEFT_ZERO_;                           /**< Either a numeric field, */
    double (*key)(const void *value, void *ctx) WEFT_ZERO_; /**< or a function of the value alone. */
    void *ctx WEFT_ZERO_;
    bool descending WEFT_ZERO_;
} weft_sort_desc;

/** The entities that match, by their key, and by ascending ID where keys are equal. Those whose key is NaN, or that
 *  lack the type, come last in either direction. The query's `changed` list plays no part. No row moves. The list is
 *  good until the query is next sorted, or destroyed. Refused in a job or a hook. */
WEFT_API weft_ids weft_query_sorted(weft_query *query, const weft_sort_desc *desc);

WEFT_END_

#endif
