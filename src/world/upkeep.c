/* Clearing and freeing a world. */
#include "mutate/prefab.h"
#include "notify/watch.h"
#include "query/tracker.h"
#include "stage/stranded.h"
#include "store/pool.h"
#include "world/bundle.h"

void wf_world_empty(weft_world *w) {
    wf_store_clear(w->store);
    wf_observers_clear_entities(w->observers);
    w->stage->marks.count = 0;
    w->head.gate &= ~(uint32_t)WEFT_GATE_FAILED_;
}

weft_result weft_clear_entities(weft_world *w) {
    bool only_deferred = w && w->depth == w->defers;
    WF_TRY(wf_require(w, "weft_clear_entities", only_deferred ? WF_FORBID_BUSY & ~WF_FORBID_SCOPE : WF_FORBID_BUSY));
    wf_log_discard(w);
    wf_commit_all(w);
    w->midway = true;
    wf_tell_all_removed(w);
    wf_watchers_remember(w);
    wf_world_empty(w);
    wf_tell_turned(w);
    w->midway = false;
    return WEFT_OK;
}

void wf_world_drop_values(weft_world *w) {
    wf_log_discard(w);
    wf_store_forget(w->store);
    if (w->head.records) wf_world_empty(w);
    while (w->queries->trackers) wf_trackers_remove(w->queries->trackers);
    wf_bundles_free(w);
    wf_prefabs_free(w);
    for (uint32_t i = w->store->types.all.count; i-- > 0;)
        wf_pool_clear(&w->env, &w->store->pools.items[i], wf_store_type(w->store, i));
    wf_types_drop_defaults(&w->env, &w->store->types);
}

void wf_world_free(weft_world *w) {
    uint32_t awaited = wf_stranded_free(w);
    wf_vec_free(w->env.heap, &w->upkeep->idle);
    wf_mutations_end_scope(w);
    wf_observers_free(w->env.heap, w->observers);
    wf_stage_free(w);
    wf_queries_free(w->queries);
    wf_store_free(w->store);
    wf_attachments_free(w->env.attachments);
    wf_heap_trim(w->env.scratch);
    w->stage->awaited = awaited;
    if (!awaited) w->later->free_world(w);
}
