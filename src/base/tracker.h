/* An allocator that knows its blocks, so that those of a call which never returned can be freed all the same. */
#ifndef WF_BASE_TRACKER_H
#define WF_BASE_TRACKER_H

#include "base/heap.h"

typedef struct wf_tracker {
    wf_heap *parent;
    struct wf_tracked_block *newest;
} wf_tracker;

/* For a heap whose memory comes from the tracker's parent. */
weft_allocator wf_tracker_allocator(wf_tracker *tracker);

void wf_tracker_free_all(wf_tracker *tracker);

#endif
