/* Listing, sorting and tracking a query's matches for Lua. */
#include "lua/matches.h"

#include "query/sorted.h"
#include "query/walk.h"
#include "stage/moment.h"

int32_t weft_lua_list_matches_(weft_query *query, const char *call, int64_t *ids, int32_t room) {
    if (wf_require(query->world, call, WF_FORBID_READERS)) return 0;
    if (!wf_query_make_ready(query)) {
        (void)wf_no_memory(&query->world->env, call);
        return 0;
    }
    uint32_t total = 0;
    for (uint32_t i = 0; i < query->matches.count; i++) {
        const weft_archetype *archetype = query->matches.items[i].archetype;
        uint32_t count = archetype->count ? wf_query_count_rows(query, archetype) : 0;
        if (count && total + count <= (uint32_t)room) wf_query_list_rows(query, archetype, (weft_entity *)ids + total);
        total += count;
    }
    return (int32_t)total;
}

double weft_lua_via_(weft_query *query, uint32_t term, weft_entity e) {
    weft_world *w = query->world;
    uint32_t row;
    weft_archetype *archetype = wf_index_find(w->store, e, &row);
    if (!archetype || !weft_query_group_of(query, archetype, NULL)) return 0;
    weft_query *answered = wf_query_answered(query, w->env.scratch);
    if (!answered) {
        (void)wf_no_memory(&w->env, "weft_span_via");
        return 0;
    }
    weft_span span = wf_span(w, archetype, row, 1);
    span.private_query = answered;
    weft_entity reached = weft_span_via(&span, term, 0);
    if (answered != query) wf_query_free(answered);
    return (double)(int64_t)reached;
}

void weft_lua_sort_(weft_lua_order_ *order, weft_query *query, const weft_sort_desc *desc) {
    weft_ids sorted = weft_query_sorted(query, desc);
    *order = (weft_lua_order_){(const int64_t *)sorted.list, (int32_t)sorted.count};
}

typedef struct served_keys {
    const weft_world *w;
    const weft_type *type;
    const int64_t *ids;
    const double *keys;
    int32_t count, next;
    bool is_stale; /* it was asked for some other value than the next */
} served_keys;

/* A sort asks in loop order, and passes over the entities that lack the type. */
static double serve_key(const void *value, void *ctx) {
    served_keys *served = ctx;
    const void *expected = NULL;
    while (!expected && served->next < served->count)
        expected = weft_get_raw(served->w, (weft_entity)served->ids[served->next++], served->type);
    served->is_stale |= expected != value;
    return served->is_stale ? 0 : served->keys[served->next - 1];
}

void weft_lua_sort_by_keys_(weft_lua_order_ *order, weft_query *query, const weft_sort_desc *desc, const int64_t *ids,
                            const double *keys, int32_t count) {
    served_keys served = {query->world, desc->by, ids, keys, .count = count};
    weft_ids sorted = weft_query_sorted(
        query, &(weft_sort_desc){desc->by, NULL, serve_key, &served, desc->descending, .new_keys = true});
    *order = (weft_lua_order_){(const int64_t *)sorted.list, (int32_t)sorted.count};
    if (!sorted.list || (!served.is_stale && order->count == count)) return;
    order->count = 0;
    (void)wf_refuse(&query->world->env, WEFT_ERROR_STATE,
                    "weft_query_sorted: the key function for %s changed what the query matches; let it only read",
                    desc->by->name);
}

int32_t weft_lua_poll_(weft_lua_changes_ *changes, weft_tracker *tracker) {
    uint32_t count;
    changes->items = weft_tracker_poll(tracker, &count);
    return (int32_t)count;
}

weft_query *weft_lua_keep_query_(weft_query *query) {
    wf_query_retain(query);
    return query;
}

void weft_lua_let_go_of_query_(weft_query *query) { wf_query_release(query); }
