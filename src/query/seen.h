/* What a reader of stamps has seen for good. A loop or a fill stamps a column when it takes the pointer, and may write
 * through that after the reader has looked. So a look from inside a scope is repeated once that has ended. */
#ifndef WF_QUERY_SEEN_H
#define WF_QUERY_SEEN_H

#include "store/store.h"

typedef struct wf_seen {
    uint64_t stamp;     /* stamps up to this one are not changes */
    uint64_t last_look; /* the same, had nothing been written since through an earlier pointer */
    uint64_t scope;     /* of that look */
} wf_seen;

/* Ends a look at all that was stamped after `seen->stamp`. `scope` numbers the outermost that is open, or is 0. */
static inline void wf_seen_advance(wf_seen *seen, wf_store *store, uint64_t scope) {
    uint64_t now = wf_store_tick(store);
    if (!scope)
        seen->stamp = now;
    else if (scope != seen->scope)
        seen->stamp = seen->last_look;
    seen->last_look = now;
    seen->scope = scope;
}

#endif
