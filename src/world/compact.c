/* Compaction: all at once on request, or a little after each update and step. */
#include "mutate/prefab.h"
#include "query/matches.h"
#include "query/tracker.h"
#include "stage/jobs.h"
#include "store/columns.h"
#include "store/kinds.h"
#include "world/bundle.h"

enum {
    MOST_EMPTY_WITH_EDGES = 1024,

    /* The work of one automatic turn. It also does a multiple of what came since the last, and so keeps up. */
    ARCHETYPES_SEEN = 64,
    ARCHETYPES_FREED = 8,
    STRINGS_SEEN = 1024,
    KEEPING_UP = 4,
    KEEPING_UP_WITH_STRINGS = 32,

    IDLE_TURNS = 32, /* for which an archetype stays empty, so that one which fills every few frames is kept */

    /* Listing what holds strings takes time in proportion to the world, so it waits for a number of new strings or
     * of turns that is in proportion too. */
    FEWEST_NEW_STRINGS = 256,
    FEWEST_TURNS = 64,
    LISTED_PER_NEW_STRING = 2,
    LISTED_PER_TURN = 64
};

static bool has_dead_target(const wf_store *store, const weft_archetype *archetype) {
    WF_EACH_COLUMN(column, archetype)
        if (column->target && !wf_index_in_use(store, column->target)) return true;
    return false;
}

static bool has_dense_edge(const weft_archetype *archetype) {
    WF_EACH_COLUMN(column, archetype)
        if (column->target) return true;
    return false;
}

static uint32_t count_empty_with_edges(const wf_archetypes *all) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < all->count; i++) count += !all->items[i]->count && has_dense_edge(all->items[i]);
    return count;
}

static bool is_doomed(const weft_world *w, const weft_archetype *archetype, bool too_many_edges) {
    if (archetype->count) return false;
    if (has_dead_target(w->store, archetype)) return true;
    return !archetype->info->holds && (w->upkeep->is_automatic || (too_many_edges && has_dense_edge(archetype)));
}

static void mark_all_strings(weft_world *w) {
    wf_store_mark_strings(w->store);
    wf_bundles_mark_strings(w);
    wf_prefabs_mark_strings(w);
    wf_trackers_mark_strings(w->queries);
    w->later->mark_strings(w);
}

weft_result weft_compact(weft_world *w, uint32_t *pruned, uint32_t *shrunk) {
    uint32_t unused[2];
    if (!pruned) pruned = &unused[0];
    if (!shrunk) shrunk = &unused[1];
    *pruned = *shrunk = 0;
    WF_TRY(wf_require(w, "weft_compact", WF_FORBID_BUSY_OR_FAILED));
    if (w->upkeep->is_suspended) return WEFT_OK;
    wf_store *store = w->store;
    /* What a hook left open may list archetypes that are about to go. */
    wf_loops_reap(w, 0, "a hook", NULL);
    wf_store_forget(store);
    bool too_many_edges = count_empty_with_edges(&store->all) > MOST_EMPTY_WITH_EDGES;
    for (uint32_t i = 0; i < store->all.count; i++) {
        weft_archetype *archetype = store->all.items[i];
        archetype->info->doomed = is_doomed(w, archetype, too_many_edges);
        archetype->info->is_reserved = false;
        *pruned += archetype->info->doomed;
        *shrunk += !archetype->info->doomed && wf_columns_shrink(store, archetype);
    }
    wf_queries_forget_doomed(w->queries);
    wf_archetypes_prune(store);
    wf_queries_renumber(w->queries);
    wf_store_shrink(store);
    wf_trackers_shrink(w->queries);

    wf_strings_begin(&w->store->strings, NULL);
    mark_all_strings(w);
    wf_strings_sweep(w->env.heap, &w->store->strings);
    wf_arena_free(w->env.heap, &w->log.arena);
    wf_jobs_trim(w);
    wf_heap_trim(w->env.scratch);
    return WEFT_OK;
}

static bool has_been_idle(weft_world *w, const weft_archetype *archetype) {
    wf_upkeep *state = w->upkeep;
    if (archetype->count || archetype->info->holds || archetype->info->is_reserved) return false;
    if (!wf_vec_cover(w->env.heap, &state->idle, w->store->directory.count)) return false;
    wf_idle *idle = &state->idle.items[archetype->index];
    if (idle->id != archetype->info->id || idle->stamp != archetype->stamp)
        *idle = (wf_idle){archetype->info->id, archetype->stamp, state->turn};
    return state->turn - idle->since >= IDLE_TURNS;
}

static void free_idle_archetypes(weft_world *w) {
    wf_upkeep *state = w->upkeep;
    const wf_archetypes *all = &w->store->all;
    uint64_t extra = KEEPING_UP * (w->store->next_archetype_id - state->archetypes_created);
    uint64_t to_see = WF_MIN(ARCHETYPES_SEEN + extra, all->count), to_free = ARCHETYPES_FREED + extra;
    state->archetypes_created = w->store->next_archetype_id;
    for (; to_see; to_see--) {
        if (state->next_archetype >= all->count) state->next_archetype = 0;
        weft_archetype *archetype = all->items[state->next_archetype];
        if (has_been_idle(w, archetype)) {
            wf_queries_remove_archetype(w->queries, archetype);
            if (!--to_free) break;
        } else {
            state->next_archetype++;
        }
    }
}

static bool is_collection_due(const weft_world *w) {
    const wf_upkeep *state = w->upkeep;
    if (w->store->strings.collection.phase != WF_AT_REST || !w->store->strings.by_text.count) return false;
    return w->store->strings.added - state->listing.added >=
               FEWEST_NEW_STRINGS + state->listing.size / LISTED_PER_NEW_STRING ||
           state->turn - state->listing.turn >= FEWEST_TURNS + state->listing.size / LISTED_PER_TURN;
}

static void free_unused_strings(weft_world *w) {
    wf_upkeep *state = w->upkeep;
    if (is_collection_due(w)) {
        wf_strings_begin(&w->store->strings, w->env.scratch);
        mark_all_strings(w);
        state->listing.size = (uint64_t)w->store->strings.collection.held.count + w->store->all.count;
        state->listing.added = w->store->strings.added;
        state->listing.turn = state->turn;
    }
    uint64_t extra = KEEPING_UP_WITH_STRINGS * (w->store->strings.added - state->strings_added);
    state->strings_added = w->store->strings.added;
    wf_strings_advance(w->env.heap, &w->store->strings, STRINGS_SEEN + extra);
}

void wf_compact_a_little(weft_world *w) {
    if (w->head.gate || w->loops.count || w->upkeep->is_suspended) return;
    w->upkeep->turn++;
    free_idle_archetypes(w);
    wf_queries_renumber(w->queries);
    free_unused_strings(w);
}
