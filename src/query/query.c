/* Compiling queries, and keeping their lists of archetypes. */
#include "query/query.h"

static bool has_term(const weft_archetype *archetype, const weft_type *term) {
    return wf_column_of(archetype, wf_type_of(term)) != NULL;
}

static bool has_pair(const weft_archetype *archetype, weft_pair pair) {
    return wf_column_of_edge(archetype, wf_type_of(pair.relationship), pair.target) != NULL;
}

bool wf_query_matches(const weft_query *query, const weft_archetype *archetype) {
    const weft_query_desc *desc = &query->desc;
    WF_EACH_TERM(i, desc->include)
        if (!has_term(archetype, desc->include[i])) return false;
    WF_EACH_TERM(i, desc->disabled)
        if (!has_term(archetype, desc->disabled[i])) return false;
    WF_EACH_TERM(i, desc->present)
        if (!has_term(archetype, desc->present[i])) return false;
    WF_EACH_TERM(i, desc->absent)
        if (has_term(archetype, desc->absent[i])) return false;
    WF_EACH_TERM(i, desc->exclude)
        if (!wf_type_of(desc->exclude[i])->info.enableable && has_term(archetype, desc->exclude[i])) return false;
    WF_EACH_PAIR(i, desc->targeting)
        if (!has_pair(archetype, desc->targeting[i])) return false;
    WF_EACH_PAIR(i, desc->not_targeting)
        if (has_pair(archetype, desc->not_targeting[i])) return false;
    for (size_t i = 0; i < WF_COUNT(query->hidden); i++)
        if (query->hidden[i] && wf_column_of(archetype, query->hidden[i])) return false;
    WF_EACH_TERM(i, desc->include_any)
        if (has_term(archetype, desc->include_any[i])) return true;
    return !desc->include_any[0];
}

static weft_result resolve_terms(const wf_store *store, const char *call, weft_query *query, const weft_type **list) {
    WF_EACH_TERM(i, list) {
        wf_type *type;
        WF_TRY(wf_types_resolve(&store->env, &store->types, call, list[i], WF_ON_ENTITIES, &type));
        list[i] = &type->handle;
        if (list == query->desc.disabled && !type->info.enableable)
            return wf_refuse(&store->env, WEFT_ERROR_ARGUMENT,
                             "%s: query %s lists %s as disabled, which it can never be; register it as enableable",
                             call, wf_query_name(query), type->handle.name);
        if (list == query->desc.changed) continue;
        query->has_bits |= type->info.enableable && list != query->desc.present && list != query->desc.absent;
        for (size_t j = 0; j < WF_COUNT(query->hidden); j++)
            if (query->hidden[j] == type) query->hidden[j] = NULL;
    }
    return WEFT_OK;
}

static weft_result resolve_pairs(const wf_store *store, const char *call, const weft_query *query, weft_pair *list) {
    WF_EACH_PAIR(i, list) {
        wf_type *type;
        WF_TRY(wf_types_resolve(&store->env, &store->types, call, list[i].relationship, WF_RELATIONSHIPS, &type));
        list[i].relationship = &type->handle;
        if (type->info.sparse)
            return wf_refuse(&store->env, WEFT_ERROR_ARGUMENT,
                             "%s: query %s selects on a target of %s, which is sparse; use weft_sources instead", call,
                             wf_query_name(query), type->handle.name);
        if (!wf_index_in_use(store, list[i].target))
            return wf_fail(&store->env, WEFT_ERROR_DEAD_ENTITY, list[i].target,
                           "%s: query %s names the dead target " WF_ID " of %s; give a living one", call,
                           wf_query_name(query), list[i].target, type->handle.name);
    }
    return WEFT_OK;
}

static weft_result compile_query(const wf_store *store, const char *call, weft_query *query, bool temp) {
    weft_query_desc *desc = &query->desc;
    if ((unsigned)desc->kind > WEFT_QUERY_RENDER)
        return wf_refuse(&store->env, WEFT_ERROR_ARGUMENT, "%s: query %s has an unknown kind; use a WEFT_QUERY value",
                         call, wf_query_name(query));
    if (temp && wf_query_watches(query))
        return wf_refuse(&store->env, WEFT_ERROR_ARGUMENT,
                         "%s: query %s is temporary and has callbacks; create a lasting query for them", call,
                         wf_query_name(query));
    if (!desc->with_disabled) query->hidden[0] = wf_types_find(&store->types, WEFT_TYPE(weft_disabled));
    if (desc->kind == WEFT_QUERY_LOGIC) query->hidden[1] = wf_types_find(&store->types, WEFT_TYPE(weft_paused));
    const weft_type **lists[] = {desc->include, desc->include_any, desc->exclude, desc->disabled,
                                 desc->present, desc->absent,      desc->changed};
    for (size_t i = 0; i < WF_COUNT(lists); i++) WF_TRY(resolve_terms(store, call, query, lists[i]));
    WF_TRY(resolve_pairs(store, call, query, desc->targeting));
    return resolve_pairs(store, call, query, desc->not_targeting);
}

static void consider_anchor(const wf_store *store, wf_term *best, uint32_t *size, const weft_type *type,
                            weft_entity target) {
    const wf_bucket *bucket = wf_bucket_find(store, wf_type_of(type), target);
    uint32_t count = bucket ? bucket->archetypes.count : 0;
    if (count >= *size) return;
    *size = count;
    *best = (wf_term){wf_type_of(type), target};
}

/* The required term that the fewest archetypes have. */
static wf_term rarest_term(const wf_store *store, const weft_query_desc *desc) {
    wf_term best = {0};
    uint32_t size = UINT32_MAX;
    WF_EACH_PAIR(i, desc->targeting)
        consider_anchor(store, &best, &size, desc->targeting[i].relationship, desc->targeting[i].target);
    WF_EACH_TERM(i, desc->include) consider_anchor(store, &best, &size, desc->include[i], WEFT_NONE);
    WF_EACH_TERM(i, desc->disabled) consider_anchor(store, &best, &size, desc->disabled[i], WEFT_NONE);
    WF_EACH_TERM(i, desc->present) consider_anchor(store, &best, &size, desc->present[i], WEFT_NONE);
    return best;
}

static weft_match_ make_match(const wf_store *store, const weft_query *query, weft_archetype *archetype) {
    weft_match_ match = {archetype, 0};
    if (!query->desc.group_by) return match;
    bool sealed = wf_seal(&store->env);
    match.group = query->desc.group_by(archetype, query->desc.ctx);
    wf_unseal(&store->env, sealed);
    return match;
}

static void add_watcher(weft_archetype *archetype, weft_query *query) {
    wf_query_list *watchers = &archetype->info->watchers;
    uint32_t at = watchers->count;
    while (at && watchers->items[at - 1]->serial > query->serial) at--;
    wf_vec_open(watchers, at);
    watchers->items[at] = query;
    archetype->flags |= WF_WATCHED;
}

static void leave_anchor(weft_query *query) {
    if (!query->anchor) return;
    wf_query_list *list = &query->anchor->queries;
    weft_query *last = list->items[--list->count];
    list->items[query->anchor_position] = last;
    last->anchor_position = query->anchor_position;
}

static bool set_anchor(wf_store *store, weft_query *query, wf_bucket *bucket) {
    if (!bucket || !wf_vec_room(store->env.heap, &bucket->queries)) return false;
    leave_anchor(query);
    query->anchor = bucket;
    query->anchor_position = bucket->queries.count;
    wf_vec_put(&bucket->queries, query);
    return true;
}

/* A term that was rare when the query was made may not stay so. Looking again each time its bucket doubles keeps the
 * query from being offered every archetype. Without memory for the move, it stays. */
static void review_anchor(wf_store *store, weft_query *query) {
    uint32_t size = query->anchor->archetypes.count;
    wf_term term = size & (size - 1) ? (wf_term){0} : rarest_term(store, &query->desc);
    wf_bucket *rarest = term.type ? wf_bucket_ensure(store, term.type, term.target) : NULL;
    if (rarest && rarest->archetypes.count < size / 2) set_anchor(store, query, rarest);
}

static bool gather_matches(wf_store *store, weft_query *query, bool temp) {
    wf_term term = rarest_term(store, &query->desc);
    wf_bucket *bucket = &store->all;
    if (term.type)
        bucket = temp ? wf_bucket_find(store, term.type, term.target) : wf_bucket_ensure(store, term.type, term.target);
    if (!bucket) return temp;
    bool watches = wf_query_watches(query);
    for (uint32_t i = 0; i < bucket->archetypes.count; i++) {
        weft_archetype *archetype = bucket->archetypes.items[i];
        if ((temp && !archetype->count) || !wf_query_matches(query, archetype)) continue;
        if (!wf_vec_room(query->heap, &query->matches) ||
            (watches && !wf_vec_room(store->env.heap, &archetype->info->watchers)))
            return false;
        weft_match_ match = make_match(store, query, archetype);
        wf_vec_put(&query->matches, match);
        if (query->holds_matches) archetype->info->holds++;
    }
    if (temp) return true;
    if (!set_anchor(store, query, bucket)) return false;
    query->serial = ++store->query_serial;
    for (uint32_t i = 0; watches && i < query->matches.count; i++)
        add_watcher(query->matches.items[i].archetype, query);
    return true;
}

weft_result wf_query_create(wf_store *store, wf_heap *heap, const char *call, const weft_query_desc *desc, bool temp,
                            weft_query **created) {
    weft_query *query = wf_resize(heap, NULL, 0, sizeof *query, WF_ALIGN);
    if (!query) return wf_no_memory(&store->env, call);
    memset(query, 0, offsetof(weft_query, desc));
    query->heap = heap;
    query->users = 1;
    query->desc = *desc;
    query->holds_matches = temp && heap == store->env.heap;
    *created = query;
    weft_result result = wf_text_copy(heap, &query->desc.name, desc->name) ? compile_query(store, call, query, temp)
                                                                           : wf_no_memory(&store->env, call);
    if (!result && !gather_matches(store, query, temp)) result = wf_no_memory(&store->env, call);
    if (result) {
        wf_query_free(query);
        *created = NULL;
        return result;
    }
    wf_query_settle(query);
    return WEFT_OK;
}

void wf_query_unwatch(weft_query *query) {
    for (uint32_t i = 0; query->anchor && wf_query_watches(query) && i < query->matches.count; i++) {
        weft_archetype *archetype = query->matches.items[i].archetype;
        wf_query_list *watchers = &archetype->info->watchers;
        uint32_t at = watchers->count - 1;
        while (watchers->items[at] != query) at--;
        wf_vec_erase(watchers, at);
        if (!watchers->count) archetype->flags &= (uint16_t)~WF_WATCHED;
    }
    query->destroyed = true;
}

void wf_query_free(weft_query *query) {
    wf_query_unwatch(query);
    leave_anchor(query);
    for (uint32_t i = 0; query->holds_matches && i < query->matches.count; i++)
        query->matches.items[i].archetype->info->holds--;
    wf_vec_free(query->heap, &query->matches);
    wf_text_free(query->heap, query->desc.name);
    wf_delete(query->heap, query);
}

bool wf_queries_offer(wf_store *store, weft_archetype *archetype) {
    wf_bucket *buckets[WF_MAX_BUCKETS];
    wf_query_list takers = {0};
    uint32_t watchers = 0;
    bool ready = true;
    for (uint32_t b = wf_buckets_of(store, archetype, buckets); ready && b-- > 0;) {
        for (uint32_t i = buckets[b]->queries.count; ready && i-- > 0;) {
            weft_query *query = buckets[b]->queries.items[i];
            if (!wf_query_matches(query, archetype)) {
                review_anchor(store, query);
                continue;
            }
            watchers += wf_query_watches(query);
            ready = wf_vec_room(query->heap, &query->matches) && wf_vec_push(store->env.scratch, &takers, query);
        }
    }
    ready = ready && wf_vec_reserve(store->env.heap, &archetype->info->watchers, watchers);
    for (uint32_t i = 0; ready && i < takers.count; i++) {
        weft_query *query = takers.items[i];
        weft_match_ match = make_match(store, query, archetype);
        wf_vec_put(&query->matches, match);
        if (wf_query_watches(query)) add_watcher(archetype, query);
    }
    wf_vec_free(store->env.scratch, &takers);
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

void wf_queries_withdraw(wf_store *store, const weft_archetype *archetype) {
    wf_bucket *buckets[WF_MAX_BUCKETS];
    for (uint32_t b = wf_buckets_of(store, archetype, buckets); b-- > 0;) {
        for (uint32_t i = 0; i < buckets[b]->queries.count; i++) {
            weft_query *query = buckets[b]->queries.items[i];
            if (wf_query_matches(query, archetype)) withdraw_match(query, archetype);
        }
    }
}

static bool match_before(const void *first, const void *second) {
    const weft_match_ *a = first, *b = second;
    return a->group != b->group ? a->group < b->group : wf_archetype_before(a->archetype, b->archetype);
}

void wf_query_sort(weft_query *query) {
    wf_sort(query->matches.items, query->sorted, query->matches.count, sizeof(weft_match_), match_before);
    query->sorted = query->matches.count;
}

const weft_match_ *wf_query_seek(const weft_query *query, int64_t group, bool past) {
    uint32_t low = 0;
    for (uint32_t high = query->matches.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        int64_t found = query->matches.items[middle].group;
        if (found < group || (past && found == group))
            low = middle + 1;
        else
            high = middle;
    }
    return low ? query->matches.items + low : query->matches.items;
}

void wf_query_prune(weft_query *query) {
    uint32_t kept = 0;
    wf_query_settle(query);
    for (uint32_t i = 0; i < query->matches.count; i++)
        if (!query->matches.items[i].archetype->info->doomed) query->matches.items[kept++] = query->matches.items[i];
    query->sorted = query->matches.count = kept;
}
