/* Making queries, and keeping their lists of archetypes. */
#include "query/query.h"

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
static void review_anchors(wf_queries *queries, uint64_t bucket, weft_query *first) {
    uint32_t size = wf_bucket(queries->store, bucket)->count;
    if (size & (size - 1)) return;
    for (weft_query *query = first, *next; query; query = next) {
        next = query->next_anchored;
        uint64_t rarest = rarest_bucket(query);
        if (wf_bucket(queries->store, rarest)->count < size / 2) set_anchor(query, rarest);
    }
}

/* ---- Matches ---- */

static void add_match(weft_query *query, const wf_env *env, weft_archetype *archetype) {
    weft_match_ match = {archetype, 0};
    if (query->desc.group_by) {
        bool sealed = wf_seal(env);
        match.group = query->desc.group_by(archetype, query->desc.ctx);
        wf_unseal(env, sealed);
    }
    wf_vec_put(&query->matches, match);
}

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

/* Takes the archetypes of a bucket that match and hold at least `fewest_rows`. False if memory ran out. */
static bool gather_matches(weft_query *query, const wf_env *env, uint64_t bucket, uint32_t fewest_rows) {
    const wf_archetypes offered = *wf_bucket(query->queries->store, bucket);
    for (uint32_t i = 0; i < offered.count; i++) {
        weft_archetype *archetype = offered.items[i];
        if (archetype->count < fewest_rows || !wf_terms_match(&query->terms, archetype)) continue;
        if (!wf_vec_room(query->heap, &query->matches)) return false;
        add_match(query, env, archetype);
        if (query->holds_matches) archetype->info->holds++;
    }
    wf_query_settle(query);
    return true;
}

static void watch_sets(const weft_query *query, bool watched) {
    WF_EACH_SELECTING(term, &query->terms)
        if (term->set) wf_set_watch(term->set, watched);
}

static bool gather_for_good(weft_query *query) {
    wf_queries *queries = query->queries;
    uint64_t bucket = rarest_bucket(query);
    if (!gather_matches(query, queries->store->env, bucket, 0)) return false;
    uint32_t watched = wf_query_watches(query) ? query->matches.count : 0;
    for (uint32_t i = 0; i < watched; i++)
        if (!reserve_watchers(queries, query->matches.items[i].archetype, 1)) return false;
    if (!set_anchor(query, bucket)) return false;
    query->serial = ++queries->serial;
    if (wf_query_watches(query)) watch_sets(query, true);
    for (uint32_t i = 0; i < watched; i++) add_watcher(query->matches.items[i].archetype, query);
    return true;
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
    if (!matches) return;
    *first += wf_search(&group, matches, query->matches.count, sizeof *matches, group_is_at_most);
    *end += wf_search(&group, matches, query->matches.count, sizeof *matches, group_is_below);
}

/* ---- A query's life ---- */

static size_t query_size(uint32_t terms) { return sizeof(weft_query) + terms * sizeof(wf_term); }

/* It has no terms yet. NULL if memory ran out. */
static weft_query *allocate_query(wf_queries *queries, wf_heap *heap, const weft_query_desc *desc) {
    uint32_t room = wf_terms_room(desc);
    const char *name;
    weft_query *query = wf_resize(heap, NULL, 0, query_size(room), WF_ALIGN);
    if (!query || !wf_text_copy(heap, &name, desc->name)) return wf_resize(heap, query, query_size(room), 0, WF_ALIGN);
    memset(query, 0, offsetof(weft_query, desc));
    query->world = queries->store->env->world;
    query->queries = queries;
    query->heap = heap;
    query->users = 1;
    query->desc = *desc;
    query->desc.name = name;
    query->term_room = room;
    query->terms.items = query->term_items;
    return query;
}

static weft_result compile_query(weft_query *query, const wf_env *env, const char *call, bool temp) {
    if ((unsigned)query->desc.kind > WEFT_QUERY_RENDER)
        return wf_refuse(env, WEFT_ERROR_ARGUMENT, "%s: query %s has an unknown kind; use a WEFT_QUERY value", call,
                         wf_query_name(query));
    if (temp && wf_query_watches(query))
        return wf_refuse(env, WEFT_ERROR_ARGUMENT,
                         "%s: query %s is temporary and has callbacks; create a lasting query for them", call,
                         wf_query_name(query));
    WF_TRY(wf_terms_compile(query->queries->store, env, call, &query->desc, &query->terms));
    bool gathered = temp ? gather_matches(query, env, rarest_bucket(query), 1) : gather_for_good(query);
    return gathered ? WEFT_OK : wf_no_memory(env, call);
}

weft_result wf_query_create(wf_queries *queries, const char *call, const weft_query_desc *desc, weft_query **created) {
    const wf_env *env = queries->store->env;
    weft_query *query = *created = allocate_query(queries, env->heap, desc);
    if (!query) return wf_no_memory(env, call);
    query->holds_matches = desc->temp;
    query->previous = queries->last;
    *(queries->last ? &queries->last->next : &queries->first) = query;
    queries->last = queries->unfinished = query;
    weft_result result = compile_query(query, env, call, desc->temp);
    queries->unfinished = NULL;
    if (result) wf_query_free(query);
    return result;
}

weft_result wf_query_create_for_loop(wf_queries *queries, const wf_env *env, const char *call,
                                     const weft_query_desc *desc, weft_query **created) {
    *created = allocate_query(queries, env->scratch, desc);
    if (!*created) return wf_no_memory(env, call);
    weft_result result = compile_query(*created, env, call, true);
    if (result) wf_query_free(*created);
    return result;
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

void wf_query_free(weft_query *query) {
    wf_queries *queries = query->queries;
    if (query->heap == queries->store->env->heap) {
        *(query->previous ? &query->previous->next : &queries->first) = query->next;
        *(query->next ? &query->next->previous : &queries->last) = query->previous;
    }
    wf_tree_free(query);
    wf_query_unwatch(query);
    leave_anchor(query);
    if (query->holds_matches)
        for (uint32_t i = 0; i < query->matches.count; i++) query->matches.items[i].archetype->info->holds--;
    wf_vec_free(query->heap, &query->matches);
    wf_text_free(query->heap, query->desc.name);
    wf_free(query->heap, query, query_size(query->term_room), WF_ALIGN);
}

void wf_queries_unwind(wf_queries *queries) {
    if (queries->unfinished) wf_query_free(queries->unfinished);
    if (queries->offered) wf_queries_remove_archetype(queries, queries->offered);
    queries->unfinished = NULL;
    queries->offered = NULL;
    for (weft_query *query = queries->first; query; query = query->next) wf_tree_free(query);
}

void wf_queries_free(wf_queries *queries) {
    wf_heap *heap = queries->store->env->heap;
    while (queries->last) wf_query_free(queries->last);
    for (uint32_t i = 0; i < queries->watchers.count; i++) wf_vec_free(heap, &queries->watchers.items[i].list);
    wf_vec_free(heap, &queries->watchers);
    wf_map_free(heap, &queries->anchors);
}

/* ---- Archetypes that come and go ---- */

/* Lists the queries that match a new archetype, and makes room in each. False if memory ran out. */
static bool find_takers(wf_queries *queries, const weft_archetype *archetype, wf_query_list *takers) {
    uint64_t buckets[WF_MAX_BUCKETS];
    uint32_t count = wf_buckets_of(archetype, buckets), watchers = 0;
    for (uint32_t i = count; i-- > 0;) {
        weft_query *first = first_anchored(queries, buckets[i]);
        for (weft_query *query = first; query; query = query->next_anchored) {
            if (!wf_terms_match(&query->terms, archetype)) continue;
            watchers += wf_query_watches(query);
            if (!wf_vec_room(query->heap, &query->matches) || !wf_vec_push(queries->store->env->scratch, takers, query))
                return false;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        weft_query *first = first_anchored(queries, buckets[i]);
        if (first) review_anchors(queries, buckets[i], first);
    }
    return !watchers || reserve_watchers(queries, archetype, watchers);
}

bool wf_queries_offer(wf_queries *queries, weft_archetype *archetype) {
    wf_query_list takers = {0};
    bool ready = find_takers(queries, archetype, &takers);
    if (!ready) takers.count = 0;
    queries->offered = archetype;
    for (uint32_t i = 0; i < takers.count; i++) {
        add_match(takers.items[i], queries->store->env, archetype);
        if (wf_query_watches(takers.items[i])) add_watcher(archetype, takers.items[i]);
    }
    queries->offered = NULL;
    queries->unsettled = true;
    wf_vec_free(queries->store->env->scratch, &takers);
    return ready;
}

static void withdraw_match(weft_query *query, const weft_archetype *archetype) {
    for (uint32_t i = query->matches.count; i-- > 0;) {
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
    free_watchers(queries, archetype);
    wf_archetype_remove(queries->store, archetype);
}

void wf_queries_prune(wf_queries *queries) {
    for (weft_query *query = queries->first; query; query = query->next) {
        uint32_t kept = 0;
        wf_query_settle(query);
        for (uint32_t i = 0; i < query->matches.count; i++)
            if (!query->matches.items[i].archetype->info->doomed)
                query->matches.items[kept++] = query->matches.items[i];
        query->sorted = query->matches.count = kept;
    }
    const wf_archetypes *all = &queries->store->all;
    for (uint32_t i = 0; i < all->count; i++)
        if (all->items[i]->info->doomed) free_watchers(queries, all->items[i]);
}

bool wf_queries_are_current(const wf_queries *queries) {
    for (const weft_query *query = queries->first; query; query = query->next) {
        if (wf_terms_room(&query->desc) != query->term_room) return false;
        for (uint32_t i = 0; i < query->matches.count; i++)
            if (!wf_terms_match(&query->terms, query->matches.items[i].archetype)) return false;
        if (!query->is_anchored) continue;
        const wf_archetypes *offered = wf_bucket(queries->store, query->anchor);
        uint32_t matching = 0;
        for (uint32_t i = 0; i < offered->count; i++) matching += wf_terms_match(&query->terms, offered->items[i]);
        if (matching != query->matches.count) return false;
    }
    return true;
}
