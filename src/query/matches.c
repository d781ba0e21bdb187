/* Keeping the lists of archetypes that queries match. */
#include "query/matches.h"

#include "query/sleep.h"
#include "query/tree.h"

/* ---- Anchors. A query is only offered the archetypes that have the rarest of the columns that it requires. ---- */

static uint64_t rarest_bucket(const weft_query *query) {
    uint64_t rarest = 0;
    uint32_t fewest = UINT32_MAX;
    for (const wf_term *term = query->terms.items; term != query->terms.items + query->terms.selecting; term++) {
        if (!wf_term_requires(term)) continue;
        uint64_t hash = wf_column_id_hash(term->type, term->target);
        uint32_t count = wf_bucket(query->queries->store, hash)->count;
        if (count >= fewest) continue;
        fewest = count;
        rarest = hash;
    }
    return rarest;
}

static weft_query *first_anchored(const wf_queries *queries, uint64_t bucket) {
    return wf_to_pointer(wf_map_get(&queries->anchors, bucket));
}

static void leave_anchor(weft_query *query) {
    if (!query->is_anchored) return;
    if (query->next_anchored) query->next_anchored->previous_anchored = query->previous_anchored;
    if (query->previous_anchored)
        query->previous_anchored->next_anchored = query->next_anchored;
    else
        wf_map_replace(&query->queries->anchors, query->anchor, wf_from_pointer(query->next_anchored));
}

static bool set_anchor(weft_query *query, uint64_t bucket) {
    wf_map *anchors = &query->queries->anchors;
    if (!wf_map_room(query->heap, anchors)) return false;
    leave_anchor(query);
    query->is_anchored = true;
    query->anchor = bucket;
    query->previous_anchored = NULL;
    query->next_anchored = wf_to_pointer(wf_map_replace(anchors, bucket, wf_from_pointer(query)));
    if (query->next_anchored) query->next_anchored->previous_anchored = query;
    return true;
}

/* A column that was rare when a query was made may not stay so. Looking again each time its bucket doubles keeps the
 * query from being offered every archetype. Without memory for the move, it stays. */
static void review_anchors(wf_queries *queries, uint64_t bucket) {
    uint32_t size = wf_bucket(queries->store, bucket)->count;
    if (size & (size - 1)) return;
    for (weft_query *query = first_anchored(queries, bucket), *next; query; query = next) {
        next = query->next_anchored;
        uint64_t rarest = rarest_bucket(query);
        if (wf_bucket(queries->store, rarest)->count < size / 2) set_anchor(query, rarest);
    }
}

/* ---- Watchers ---- */

static bool reserve_watchers(wf_queries *queries, const weft_archetype *archetype, uint32_t count) {
    wf_heap *heap = queries->store->env->heap;
    if (!wf_vec_cover(heap, &queries->watchers, archetype->index + 1)) return false;
    wf_query_list *list = &wf_watchers_of(queries, archetype)->list;
    return wf_vec_reserve(heap, list, (size_t)list->count + count);
}

static void add_watcher(weft_archetype *archetype, weft_query *query) {
    wf_query_list *list = &wf_watchers_of(query->queries, archetype)->list;
    uint32_t at = list->count;
    while (at && list->items[at - 1]->serial > query->serial) at--;
    wf_vec_open(list, at);
    list->items[at] = query;
    archetype->traits |= WF_WATCHED;
}

static void watch_sets(const weft_query *query, bool watched) {
    WF_EACH_SELECTING(term, &query->terms)
        if (term->set) wf_set_watch(term->set, watched);
}

void wf_query_unwatch(weft_query *query) {
    bool watches = query->is_anchored && wf_query_watches(query);
    uint32_t watched = watches ? query->matches.count : 0;
    if (watches) watch_sets(query, false);
    for (uint32_t i = 0; i < watched; i++) {
        weft_archetype *archetype = query->matches.items[i].archetype;
        wf_query_list *list = &wf_watchers_of(query->queries, archetype)->list;
        uint32_t at = list->count - 1;
        while (list->items[at] != query) at--;
        wf_vec_erase(list, at);
        if (!list->count) archetype->traits &= ~(uint32_t)WF_WATCHED;
    }
    query->destroyed = true;
}

/* ---- A query's matches ---- */

/* False if memory ran out. */
static bool reserve_match(weft_query *query) {
    return wf_vec_room(query->heap, &query->matches) &&
           (!query->keeps_groups || wf_map_room(query->heap, &query->groups));
}

static int64_t ask_group(weft_query *query, const wf_env *env, const weft_archetype *archetype) {
    if (!query->desc.group_by) return 0;
    bool sealed = wf_seal(env);
    int64_t group = query->desc.group_by(archetype, query->desc.ctx);
    wf_unseal(env, sealed);
    if (group && query->keeps_groups) wf_map_put(&query->groups, archetype->info->id, (uint64_t)group);
    return group;
}

/* The shorter of two lists that have every match which is awake. */
static const wf_archetypes *shortest_offer(const weft_query *query, uint64_t bucket) {
    const wf_archetypes *offered = wf_bucket(query->queries->store, bucket), *awake = &query->queries->awake;
    return awake->count < offered->count ? awake : offered;
}

static bool was_made_earlier(const void *a, const void *b) {
    return ((const weft_match_ *)a)->archetype->info->id < ((const weft_match_ *)b)->archetype->info->id;
}

bool wf_query_gather_filled(weft_query *query, const wf_env *env) {
    const wf_archetypes *offered = shortest_offer(query, rarest_bucket(query));
    if (!reserve_match(query)) return false;
    for (uint32_t i = 0; i < offered->count; i++) {
        weft_archetype *archetype = offered->items[i];
        if (!archetype->count || !wf_terms_match(&query->terms, archetype)) continue;
        if (!reserve_match(query)) return false;
        wf_vec_put(&query->matches, (weft_match_){archetype, 0});
        if (query->holds_matches) archetype->info->holds++;
    }
    wf_queries_pass(query->queries, offered->count);
    if (query->desc.group_by) {
        wf_sort(query->matches.items, 0, query->matches.count, sizeof(weft_match_), was_made_earlier);
        for (weft_match_ *match = query->matches.items; match != query->matches.items + query->matches.count; match++)
            match->group = ask_group(query, env, match->archetype);
    }
    wf_query_settle(query);
    return true;
}

bool wf_query_gather(weft_query *query) {
    wf_queries *queries = query->queries;
    uint64_t bucket = rarest_bucket(query);
    query->keeps_groups = query->desc.group_by != NULL;
    if (!reserve_match(query)) return false;
    const wf_archetypes *offered =
        query->keeps_groups ? wf_bucket(queries->store, bucket) : shortest_offer(query, bucket);
    for (uint32_t i = 0; i < offered->count; i++) {
        weft_archetype *archetype = offered->items[i];
        if (!wf_terms_match(&query->terms, archetype)) continue;
        if (!reserve_match(query)) return false;
        weft_match_ match = {archetype, ask_group(query, queries->store->env, archetype)};
        if (!wf_is_asleep(archetype)) wf_vec_put(&query->matches, match);
    }
    wf_query_settle(query);
    uint32_t watched = wf_query_watches(query) ? query->matches.count : 0;
    for (uint32_t i = 0; i < watched; i++)
        if (!reserve_watchers(queries, query->matches.items[i].archetype, 1)) return false;
    if (!set_anchor(query, bucket)) return false;
    query->serial = ++queries->serial;
    if (wf_query_watches(query)) watch_sets(query, true);
    for (uint32_t i = 0; i < watched; i++) add_watcher(query->matches.items[i].archetype, query);
    return true;
}

void wf_query_drop_matches(weft_query *query) {
    wf_query_unwatch(query);
    leave_anchor(query);
    if (query->holds_matches)
        for (uint32_t i = 0; i < query->matches.count; i++) query->matches.items[i].archetype->info->holds--;
    wf_vec_free(query->heap, &query->matches);
    if (query->keeps_groups) wf_map_free(query->heap, &query->groups);
}

static bool match_before(const void *first, const void *second) {
    const weft_match_ *a = first, *b = second;
    return a->group != b->group ? a->group < b->group : wf_archetype_before(a->archetype, b->archetype);
}

void wf_query_sort(weft_query *query) {
    wf_sort(query->matches.items, query->sorted, query->matches.count, sizeof(weft_match_), match_before);
    query->sorted = query->matches.count;
}

static bool group_is_at_most(const void *group, const void *match) {
    return *(const int64_t *)group <= ((const weft_match_ *)match)->group;
}

static bool group_is_below(const void *group, const void *match) {
    return *(const int64_t *)group < ((const weft_match_ *)match)->group;
}

void wf_query_find_group(const weft_query *query, int64_t group, const weft_match_ **first, const weft_match_ **end) {
    const weft_match_ *matches = *first = *end = query->matches.items;
    *first += wf_search(&group, matches, query->matches.count, sizeof *matches, group_is_at_most);
    *end += wf_search(&group, matches, query->matches.count, sizeof *matches, group_is_below);
}

/* ---- Archetypes that come and go ---- */

/* Lists the queries that match an archetype, and makes room in each. False if memory ran out. */
static bool find_takers(wf_queries *queries, const weft_archetype *archetype, wf_query_list *takers) {
    uint64_t buckets[WF_MAX_BUCKETS];
    uint32_t count = wf_buckets_of(archetype, buckets), anchors = 0, watchers = 0;
    for (uint32_t i = 0; i < count; i++)
        if (first_anchored(queries, buckets[i])) buckets[anchors++] = buckets[i];
    for (uint32_t i = anchors; i-- > 0;) {
        for (weft_query *query = first_anchored(queries, buckets[i]); query; query = query->next_anchored) {
            if (!wf_terms_match(&query->terms, archetype)) continue;
            watchers += wf_query_watches(query);
            if (!reserve_match(query) || !wf_vec_push(queries->store->env->scratch, takers, query)) return false;
        }
    }
    for (uint32_t i = 0; i < anchors && !wf_is_asleep(archetype); i++) review_anchors(queries, buckets[i]);
    return !watchers || reserve_watchers(queries, archetype, watchers);
}

bool wf_queries_offer(wf_queries *queries, weft_archetype *archetype) {
    const wf_env *env = queries->store->env;
    wf_query_list takers = {0};
    bool is_new = !wf_is_asleep(archetype);
    bool ready = wf_vec_room(env->heap, &queries->awake) && find_takers(queries, archetype, &takers);
    if (ready) wf_archetype_wake(queries, wf_vec_put(&queries->awake, archetype));
    queries->offered = archetype;
    for (uint32_t i = 0; ready && i < takers.count; i++) {
        weft_query *query = takers.items[i];
        int64_t group = is_new ? ask_group(query, env, archetype) : wf_query_group_of(query, archetype);
        wf_vec_put(&query->matches, (weft_match_){archetype, group});
        if (wf_query_watches(query)) add_watcher(archetype, query);
    }
    queries->offered = NULL;
    queries->unsettled = true;
    wf_vec_free(env->scratch, &takers);
    return ready;
}

static void withdraw_match(weft_query *query, const weft_archetype *archetype) {
    wf_map_replace(&query->groups, archetype->info->id, 0);
    for (uint32_t i = wf_is_asleep(archetype) ? 0 : query->matches.count; i-- > 0;) {
        if (query->matches.items[i].archetype != archetype) continue;
        wf_vec_erase(&query->matches, i);
        query->sorted -= i < query->sorted;
        return;
    }
}

static void free_watchers(wf_queries *queries, const weft_archetype *archetype) {
    if (archetype->index < queries->watchers.count)
        wf_vec_free(queries->store->env->heap, &wf_watchers_of(queries, archetype)->list);
}

void wf_queries_remove_archetype(wf_queries *queries, weft_archetype *archetype) {
    for (weft_query *query = queries->first; query; query = query->next)
        if (query->tree) wf_tree_forget(query, archetype);
    uint64_t buckets[WF_MAX_BUCKETS];
    uint32_t count = wf_buckets_of(archetype, buckets);
    for (uint32_t i = 0; i < count; i++)
        for (weft_query *query = first_anchored(queries, buckets[i]); query; query = query->next_anchored)
            if (wf_terms_match(&query->terms, archetype)) withdraw_match(query, archetype);
    for (uint32_t i = wf_is_asleep(archetype) ? 0 : queries->awake.count; i-- > 0;)
        if (queries->awake.items[i] == archetype)
            queries->awake.items[i] = queries->awake.items[--queries->awake.count];
    free_watchers(queries, archetype);
    wf_archetype_remove(queries->store, archetype);
}

/* A temporary query is offered nothing, so it keeps those that sleep. */
static void prune_matches(weft_query *query) {
    uint32_t kept = 0, sorted = query->sorted;
    for (uint32_t i = 0; i < query->matches.count; i++) {
        const weft_archetype *archetype = query->matches.items[i].archetype;
        if (archetype->count || !(archetype->info->doomed || (query->is_anchored && wf_is_asleep(archetype)))) {
            query->matches.items[kept++] = query->matches.items[i];
            continue;
        }
        if (query->tree) wf_tree_forget(query, archetype);
        query->sorted -= i < sorted;
    }
    query->matches.count = kept;
}

void wf_queries_prune(wf_queries *queries) {
    for (weft_query *query = queries->first; query; query = query->next) prune_matches(query);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < queries->awake.count; i++) {
        weft_archetype *archetype = queries->awake.items[i];
        if (archetype->count || !(wf_is_asleep(archetype) || archetype->info->doomed)) {
            queries->awake.items[kept++] = archetype;
        } else if (archetype->traits & WF_WATCHED) {
            wf_watchers_of(queries, archetype)->list.count = 0;
            archetype->traits &= ~(uint32_t)WF_WATCHED;
        }
    }
    queries->awake.count = kept;
}

void wf_queries_forget_doomed(wf_queries *queries) {
    const wf_archetypes *all = &queries->store->all;
    wf_queries_prune(queries);
    for (uint32_t i = 0; i < all->count; i++)
        if (all->items[i]->info->doomed) free_watchers(queries, all->items[i]);
    for (weft_query *query = queries->first; query; query = query->next) {
        wf_query_forget_answers(query);
        for (uint32_t i = 0; query->groups.count && i < all->count; i++)
            if (all->items[i]->info->doomed) wf_map_replace(&query->groups, all->items[i]->info->id, 0);
    }
}

static void move_watchers(uint32_t from, uint32_t to, void *ctx) {
    wf_queries *queries = ctx;
    if (from < queries->watchers.count)
        WF_SWAP(wf_watchers, queries->watchers.items[from], queries->watchers.items[to]);
}

void wf_queries_renumber(wf_queries *queries) {
    wf_archetypes_renumber(queries->store, move_watchers, queries);
    queries->watchers.count = WF_MIN(queries->watchers.count, queries->store->directory.count);
}

bool wf_queries_are_current(const wf_queries *queries) {
    for (const weft_query *query = queries->first; query; query = query->next) {
        if (wf_terms_room(&query->desc) != query->term_room) return false;
        if (query->described && memcmp(query->described, &query->desc, query->desc_size) != 0) return false;
        for (uint32_t i = 0; i < query->matches.count; i++)
            if (!wf_terms_match(&query->terms, query->matches.items[i].archetype)) return false;
        if (!query->is_anchored) continue;
        const wf_archetypes *offered = wf_bucket(queries->store, query->anchor);
        uint32_t matching = 0;
        for (uint32_t i = 0; i < offered->count; i++)
            matching += !wf_is_asleep(offered->items[i]) && wf_terms_match(&query->terms, offered->items[i]);
        if (matching != query->matches.count) return false;
    }
    const wf_archetypes *all = &queries->store->all;
    uint32_t awake = 0;
    for (uint32_t i = 0; i < all->count; i++) {
        if (wf_is_asleep(all->items[i]) && all->items[i]->count) return false;
        awake += !wf_is_asleep(all->items[i]);
    }
    return awake == queries->awake.count;
}
