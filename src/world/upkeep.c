/* Clearing, compacting and freeing a world. */
#include "world/despawn.h"
#include "world/route.h"
#include "world/spawn.h"
#include "world/view.h"
#include "world/watch.h"

void wf_world_empty(weft_world *w) {
    wf_map_clear(&w->keys);
    wf_store_clear(&w->store);
    wf_observers_clear_entities(&w->observers);
    w->marks.count = 0;
    w->store.head.gate &= ~(uint32_t)WEFT_GATE_FAILED_;
}

weft_result weft_clear_entities(weft_world *w) {
    bool only_deferred = w && w->depth == w->defers;
    WF_TRY(wf_require(w, "weft_clear_entities", only_deferred ? WF_QUIET & ~WEFT_GATE_SCOPED_ : WF_QUIET));
    wf_log_discard(w);
    wf_commit_all(w);
    wf_replace_begin(w, true);
    wf_world_empty(w);
    wf_replace_end(w, false);
    return WEFT_OK;
}

void wf_world_forget(weft_world *w) {
    wf_recipes_free(w);
    for (uint32_t i = 0; i < w->store.all.archetypes.count; i++)
        wf_routes_free(&w->heap, w->store.all.archetypes.items[i]);
}

static bool has_dead_target(const wf_store *store, const weft_archetype *archetype) {
    WF_EACH_COLUMN(column, archetype)
        if (column->target && !wf_index_in_use(store, column->target)) return true;
    return false;
}

weft_result weft_compact(weft_world *w, uint32_t *pruned, uint32_t *shrunk) {
    uint32_t unused[2];
    if (!pruned) pruned = &unused[0];
    if (!shrunk) shrunk = &unused[1];
    *pruned = *shrunk = 0;
    WF_TRY(wf_require(w, "weft_compact", WF_QUIET_AND_WHOLE));
    wf_store *store = &w->store;
    /* What a hook left open may list archetypes that are about to go. */
    wf_loops_reap(w, 0, "a hook", NULL);
    wf_world_forget(w);
    for (uint32_t i = 0; i < store->all.archetypes.count; i++) {
        weft_archetype *archetype = store->all.archetypes.items[i];
        archetype->info->doomed = !archetype->count && has_dead_target(store, archetype);
        *pruned += archetype->info->doomed;
        *shrunk += !archetype->info->doomed && wf_rows_shrink(store, archetype);
    }
    for (weft_query *query = w->first_query; query; query = query->next) wf_query_prune(query);
    wf_archetypes_prune(store);

    wf_store_mark_strings(store);
    wf_bundles_mark_strings(w);
    w->mark_strings(w);
    wf_strings_sweep(&w->heap, &w->strings);
    wf_arena_free(&w->heap, &w->local.log.arena);
    wf_views_free(w);
    wf_heap_trim(&w->scratch);
    return WEFT_OK;
}

void wf_world_drop_values(weft_world *w) {
    wf_log_discard(w);
    wf_world_forget(w);
    if (w->store.head.records) wf_world_empty(w);
    wf_bundles_free(w);
    for (uint32_t i = w->store.types.all.count; i-- > 0;)
        wf_pool_clear(&w->store.env, &w->store.pools.items[i], wf_store_type(&w->store, i));
    wf_types_drop_defaults(&w->store.env, &w->store.types);
}

void wf_world_free(weft_world *w) {
    wf_local_free(w);
    wf_views_free(w);
    while (w->last_query) {
        w->last_query->users = 1;
        wf_query_release(w->last_query);
    }
    wf_observers_free(&w->heap, &w->observers);
    wf_map_free(&w->heap, &w->keys);
    wf_vec_free(&w->heap, &w->marks);
    wf_vec_free(&w->heap, &w->newborns.bits);
    wf_vec_free(&w->heap, &w->newborns.slots);
    wf_map_free(&w->scratch, &w->placeholders.stages);
    wf_staged_edges_free(w);
    wf_store_free(&w->store);
    wf_heap_trim(&w->scratch);
}
