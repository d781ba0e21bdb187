/* A world's trackers: creating, polling and destroying them. */
#include "mutate/mutations.h"
#include "query/tracker.h"

static weft_result require_copies(const weft_world *w, const char *call, const wf_type *type) {
    if (wf_can_duplicate(type)) return WEFT_OK;
    return wf_refuse(&w->env, WEFT_ERROR_ARGUMENT, "%s: %s %s and cannot be duplicated, so it cannot be tracked; %s",
                     call, type->handle.name, wf_why_unique(type), wf_way_to_copy(type));
}

weft_tracker *weft_tracker_create_raw(weft_query *query, const weft_type *handle) {
    const char *call = "weft_tracker_create";
    if (!query || wf_require(query->world, call, WF_FORBID_READERS)) return NULL;
    weft_world *w = query->world;
    wf_type *type;
    if (wf_resolve(w, call, handle, WF_ON_ENTITIES, &type) || require_copies(w, call, type)) return NULL;
    weft_tracker *tracker = wf_trackers_add(query, type);
    if (!tracker) (void)wf_no_memory(&w->env, call);
    return tracker;
}

const weft_change *weft_tracker_poll(weft_tracker *tracker, uint32_t *count) {
    static const weft_change no_changes[1] = {{0}};
    const char *call = "weft_tracker_poll";
    if (count) *count = 0;
    if (!tracker) return NULL;
    weft_world *w = tracker->query->world;
    if (wf_require(w, call, WF_FORBID_READERS) || require_copies(w, call, tracker->type) ||
        wf_trackers_poll(tracker, call, wf_scope_number(w)))
        return NULL;
    if (count) *count = tracker->changes.count;
    return tracker->changes.count ? tracker->changes.items : no_changes;
}

void weft_tracker_destroy(weft_tracker *tracker) {
    if (tracker && !wf_require(tracker->query->world, "weft_tracker_destroy", WF_FORBID_READERS))
        wf_trackers_remove(tracker);
}
