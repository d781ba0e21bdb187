/* Query callbacks. They may create and destroy queries, so lists of queries are walked by serial. */
#include "notify/watch.h"

static bool is_older(const void *serial, const void *query) {
    return *(const uint64_t *)serial < (*(weft_query *const *)query)->serial;
}

static weft_query *next_watcher(const weft_world *w, const weft_archetype *archetype, uint64_t *serial) {
    if (!archetype || !wf_is_watched(archetype)) return NULL;
    const wf_query_list *watchers = &wf_watchers_of(w->queries, archetype)->list;
    size_t at = wf_search(serial, watchers->items, watchers->count, sizeof(void *), is_older);
    if (at == watchers->count) return NULL;
    *serial = watchers->items[at]->serial;
    return watchers->items[at];
}

static bool watches_too(const weft_world *w, const weft_query *query, const weft_archetype *other) {
    uint64_t serial = query->serial - 1;
    return next_watcher(w, other, &serial) == query;
}

/* Local components leave and return with the world, untold. So a query that names one hears of nothing meanwhile. */
static bool is_set_aside(const weft_world *w, const weft_query *query) {
    return query->terms.names_local && query->serial <= w->queries->serial_when_aside;
}

/* The caller holds the query. */
static void call_with_rows(weft_world *w, const weft_query *query, weft_span_fn *callback, weft_archetype *archetype,
                           uint32_t first, uint32_t count) {
    if (!callback || !count || query->destroyed || is_set_aside(w, query)) return;
    weft_span span = wf_span(w, archetype, first, count);
    wf_callback begun = wf_callback_begin(w);
    callback(&span, query->desc.ctx);
    wf_callback_end(w, begun, "a callback of query", wf_query_name(query));
}

static void call_with_archetype(weft_world *w, const weft_query *query, const weft_archetype *archetype) {
    weft_archetype_fn *callback = archetype->count ? query->desc.on_activated : query->desc.on_deactivated;
    if (!callback || is_set_aside(w, query)) return;
    bool sealed = wf_seal(&w->env);
    callback(archetype, query->desc.ctx);
    wf_unseal(&w->env, sealed);
}

static void tell_of_turn(weft_world *w, const weft_archetype *archetype) {
    if (!wf_is_watched(archetype)) return;
    const wf_query_list *watchers = &wf_watchers_of(w->queries, archetype)->list;
    for (uint32_t i = 0; i < watchers->count; i++) call_with_archetype(w, watchers->items[i], archetype);
}

void wf_tell_emptied(weft_world *w, const weft_archetype *archetype) {
    if (!archetype->count) tell_of_turn(w, archetype);
}

void wf_tell_filled(weft_world *w, const weft_archetype *archetype, uint32_t first) {
    if (!first) tell_of_turn(w, archetype);
}

/* ---- Rows that enter and leave. A query that names a sparse component is asked about each. ---- */

static bool is_gained(const wf_set *set, const wf_row_selection *change) {
    return change->gained && (set->type == change->gained || wf_needs(change->gained, set->type));
}

/* Whether an entity is in a set on the other side of a change: one that is about to be made, or has just been. */
static bool will_have(const wf_set *set, weft_entity e, const void *ctx) {
    const wf_row_selection *change = ctx;
    return set->type != change->lost && (wf_set_has(set, e) || is_gained(set, change));
}

static bool used_to_have(const wf_set *set, weft_entity e, const void *ctx) {
    const wf_row_selection *change = ctx;
    if (set->type == change->lost || set->type == change->gained) return set->type == change->lost;
    return wf_set_has(set, e) && !(is_gained(set, change) && weft_set_row_(&set->table, e) > set->settled);
}

static bool matches_only_here(const weft_query *query, const weft_archetype *here, uint32_t row, wf_row_view *other) {
    weft_entity e = other->entity = wf_entities(here)[row];
    if (!wf_terms_hold(&query->terms, &(wf_row_view){here, e, WF_BY_STRUCTURE, NULL, NULL})) return false;
    return !other->archetype || !wf_terms_hold(&query->terms, other);
}

/* Calls back with those of some rows that match where they are, and not on the other side of their change. That has no
 * archetype if the query does not watch it. */
static void call_with_changed(weft_world *w, const weft_query *query, weft_span_fn *callback, weft_archetype *here,
                              uint32_t first, uint32_t count, wf_row_view other) {
    if (!callback) return;
    uint32_t end = first + count;
    for (uint32_t row = first; query->terms.by_set && row < end; row++) {
        if (matches_only_here(query, here, row, &other)) continue;
        call_with_rows(w, query, callback, here, first, row - first);
        first = row + 1;
    }
    call_with_rows(w, query, callback, here, first, end - first);
}

void wf_tell_removed(weft_world *w, const wf_row_selection *rows) {
    uint64_t serial = 0;
    for (weft_query *query = next_watcher(w, rows->from, &serial); query;
         query = next_watcher(w, rows->from, &serial)) {
        if (!query->desc.on_removed) continue;
        bool stays = watches_too(w, query, rows->to);
        if (stays && !query->terms.by_set) continue;
        wf_row_view after = {stays ? rows->to : NULL, WEFT_NONE, WF_BY_STRUCTURE, will_have, rows};
        wf_query_retain(query);
        for (uint32_t i = 0, row, run; i < rows->count; i += run) {
            run = wf_selected_run(rows, i, &row);
            call_with_changed(w, query, query->desc.on_removed, rows->from, row, run, after);
        }
        wf_query_release(query);
    }
}

void wf_tell_entity_removed(weft_world *w, weft_archetype *archetype, weft_entity e) {
    wf_tell_removed(w, &(wf_row_selection){.from = archetype, .entities = &e, .count = 1});
}

void wf_tell_added(weft_world *w, const wf_row_selection *change, weft_archetype *to, uint32_t first, uint32_t count,
                   uint64_t newest) {
    uint64_t serial = 0;
    for (weft_query *query = next_watcher(w, to, &serial); query; query = next_watcher(w, to, &serial)) {
        if (serial > newest) break;
        const weft_archetype *from = change && watches_too(w, query, change->from) ? change->from : NULL;
        if (from && !query->terms.by_set) continue;
        wf_row_view before = {from, WEFT_NONE, WF_BY_STRUCTURE, used_to_have, change};
        wf_query_retain(query);
        call_with_changed(w, query, query->desc.on_added, to, first, count, before);
        wf_query_release(query);
    }
}

static void tell_all_rows(weft_world *w, weft_query *query, weft_span_fn *callback) {
    wf_query_settle(query);
    if (!callback) return;
    for (uint32_t i = 0; i < query->matches.count; i++) {
        weft_archetype *archetype = query->matches.items[i].archetype;
        call_with_changed(w, query, callback, archetype, 0, archetype->count, (wf_row_view){0});
    }
}

void wf_tell_newcomer(weft_world *w, weft_query *query) {
    for (uint32_t i = 0; i < query->matches.count; i++)
        if (query->matches.items[i].archetype->count) call_with_archetype(w, query, query->matches.items[i].archetype);
    tell_all_rows(w, query, query->desc.on_added);
}

/* Lets go of a query that is held, and gives the one after it. */
static weft_query *pass_query(weft_query *query) {
    weft_query *next = query->next;
    wf_query_release(query);
    return next;
}

/* A query that an `on_removed` creates still has rows to lose. */
void wf_tell_all_removed(weft_world *w) {
    wf_muted muted = wf_mute(w);
    for (weft_query *query = w->queries->first; query; query = pass_query(query)) {
        wf_query_retain(query);
        tell_all_rows(w, query, query->desc.on_removed);
    }
    wf_unmute(w, muted);
}

/* A query that an `on_added` creates has been told already. */
void wf_tell_all_added(weft_world *w) {
    uint64_t newest = w->queries->serial;
    wf_muted muted = wf_mute(w);
    for (weft_query *query = w->queries->first; query; query = pass_query(query)) {
        wf_query_retain(query);
        if (query->serial <= newest) tell_all_rows(w, query, query->desc.on_added);
    }
    wf_unmute(w, muted);
}

void wf_watchers_remember(weft_world *w) {
    for (uint32_t i = 0; i < w->queries->watchers.count; i++)
        w->queries->watchers.items[i].was_filled = w->head.archetypes[i]->count != 0;
}

void wf_tell_turned(weft_world *w) {
    for (weft_query *query = w->queries->first; query; query = query->next) {
        if (!wf_query_watches(query)) continue;
        wf_query_settle(query);
        for (uint32_t i = 0; i < query->matches.count; i++) {
            const weft_archetype *archetype = query->matches.items[i].archetype;
            bool was_filled = wf_watchers_of(w->queries, archetype)->was_filled;
            if (was_filled != (archetype->count != 0)) call_with_archetype(w, query, archetype);
        }
    }
}
