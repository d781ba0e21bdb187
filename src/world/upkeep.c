/* The world as a whole: its stats, errors and invariants, and clearing, compacting and freeing it. */
#include "world/route.h"
#include "world/spawn.h"
#include "world/view.h"
#include "world/watch.h"

weft_stats weft_world_stats(const weft_world *w) {
    weft_stats stats = {0};
    if (!w) return stats;
    uint64_t in_use[WEFT_MAX_TYPES / 64] = {0};
    for (uint32_t i = 0; i < w->store.all.archetypes.count; i++) {
        const weft_archetype *archetype = w->store.all.archetypes.items[i];
        if (!archetype->count) continue;
        stats.entities += archetype->count;
        WF_EACH_COLUMN(column, archetype) {
            stats.components += !weft_bit_(in_use, column->type->index);
            weft_put_bit_(in_use, column->type->index, true);
        }
    }
    stats.archetypes = w->store.all.archetypes.count;
    stats.systems = w->system_count;
    wf_heap *heap = w->store.env.heap;
    wf_lock_take(&heap->lock);
    stats.bytes = heap->bytes;
    wf_lock_release(&heap->lock);
    return stats;
}

bool weft_world_failed(const weft_world *w) { return w && w->store.head.gate & WEFT_GATE_FAILED_; }

void *weft_world_resize(weft_world *w, void *block, size_t old_size, size_t new_size, size_t align) {
    if (!w || !align || align & (align - 1) || align > WEFT_MAX_ALIGN) return NULL;
    return wf_resize(w->store.env.heap, block, old_size, new_size, align);
}

weft_result weft_world_report(weft_world *w, weft_result code, weft_entity entity, const char *message) {
    return w && code ? wf_fail(&w->store.env, code, entity, "%s", message ? message : weft_result_name(code)) : code;
}

const weft_error *weft_last_error(const weft_world *w) {
    static const weft_error no_world = {WEFT_ERROR_ARGUMENT, "weft_last_error: the world is NULL; pass a valid one",
                                        WEFT_NONE};
    return w ? &w->store.env.last : &no_world;
}

void weft_bytes_free(weft_world *w, weft_bytes *bytes) {
    if (!w || !bytes) return;
    wf_free(w->store.env.heap, bytes->data, bytes->size, 1);
    *bytes = (weft_bytes){0};
}

static bool query_is_current(const weft_query *query) {
    uint32_t matching = 0;
    for (uint32_t i = 0; i < query->matches.count; i++)
        if (!wf_query_matches(query, query->matches.items[i].archetype)) return false;
    for (uint32_t i = 0; query->anchor && i < query->anchor->archetypes.count; i++)
        matching += wf_query_matches(query, query->anchor->archetypes.items[i]);
    return !query->anchor || matching == query->matches.count;
}

weft_result weft_world_check(weft_world *w) {
    const char *call = "weft_world_check";
    WF_TRY(wf_require(w, call, WF_WRITABLE | WEFT_GATE_SCOPED_));
    WF_TRY(wf_store_check(&w->store, call));
    WF_TRY(wf_keys_check(w, call));
    bool sound = true;
    for (uint32_t slot = 0; slot < w->marks.count; slot++) sound &= !w->marks.items[slot];
    for (const weft_query *query = w->first_query; query; query = query->next) sound &= query_is_current(query);
    for (uint32_t i = 1; i < w->observers.nodes.count; i++) {
        const wf_observer *observer = &w->observers.nodes.items[i];
        sound &= !observer->run || !observer->address || weft_is_alive(w, observer->address);
    }
    if (sound) return WEFT_OK;
    return wf_refuse(&w->store.env, WEFT_ERROR_STATE,
                     "%s: a query, observer or despawn is out of date; look for a write through a stale pointer", call);
}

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
    wf_store_free(&w->store);
    wf_heap_trim(&w->scratch);
}
