/* What a reader of stamps has seen for good. A loop stamps a column when it takes the pointer, and may write through
 * that after the reader has looked. So a look from inside a scope is repeated once those loops have ended. */
#ifndef WF_QUERY_SEEN_H
#define WF_QUERY_SEEN_H

#include "store/store.h"

typedef struct wf_seen {
    uint64_t stamp;       /* stamps up to this one are not changes */
    uint64_t last_look;   /* the same, had nothing been written since through an earlier pointer */
    uint64_t newest_loop; /* the serial of the latest that had been opened by then */
} wf_seen;

/* Where a look is taken from. */
typedef struct wf_vantage {
    bool is_scoped;
    uint64_t oldest_loop, newest_loop; /* serials: of the first that is still open, or UINT64_MAX; of the latest */
} wf_vantage;

/* Ends a look at all that was stamped after `seen->stamp`. */
static inline void wf_seen_advance(wf_seen *seen, wf_store *store, wf_vantage from) {
    uint64_t now = wf_store_tick(store);
    if (!from.is_scoped)
        seen->stamp = now;
    else if (from.oldest_loop > seen->newest_loop)
        seen->stamp = seen->last_look;
    seen->last_look = now;
    seen->newest_loop = from.newest_loop;
}

#endif
