/* Cursors: a walk over a query, with the scope that keeps its rows still. */
#include "stage/jobs.h"

enum {
    CURSOR_OPEN = WEFT_CURSOR_OPEN_,
    CURSOR_CONSUMES = 2, /* reaching the end uses up the query's changes */
    CURSOR_HOLDS = 4,    /* it has a query of its own, and no record to free that */
    CURSOR_SCOPED = 8,   /* so its rows stay where they are until the epoch changes */
    CURSOR_RESULT_SHIFT = 8
};

static weft_cursor *shut(weft_cursor *cursor, weft_result result) {
    cursor->private_fast_end = NULL;
    cursor->private_flags = (uint32_t)result << CURSOR_RESULT_SHIFT;
    return cursor;
}

/* Answers the via terms and sparse targets of a loop that is about to open. It may get a copy of its query. */
static WF_NOINLINE weft_result answer_for_loop(weft_world *w, weft_query **query, bool *fresh) {
    weft_query *answered = wf_answered_here(w, *query);
    if (!answered) return wf_no_memory(&w->env, "weft_cursor_open");
    *fresh |= answered != *query;
    *query = answered;
    return WEFT_OK;
}

/* `fresh` is a query that was made for this cursor. */
static WF_NOINLINE weft_cursor *open_cursor(weft_cursor *cursor, weft_world *w, weft_query *query, const int64_t *group,
                                            bool fresh) {
    wf_loops_rest(w);
    bool reads = wf_only_reads(w);
    weft_result result = wf_require_query(w, "weft_cursor_open", query);
    if (!result && query->terms.reaches.count) result = answer_for_loop(w, &query, &fresh);
    if (!result) result = wf_loop_open(w, "weft_cursor_open", query, NULL, &cursor->private_scope);
    if (result && fresh) wf_query_release(query);
    if (result) return shut(cursor, result);
    if (cursor->private_scope && !fresh) wf_query_retain(query);

    const wf_set *guide = wf_query_prepare(query);
    const weft_match_ *first = query->matches.items, *end = first + query->matches.count;
    if (group) wf_query_find_group(query, *group, &first, &end);
    /* A loop with no record was opened on the world's own context in a job, whose context its spans carry. */
    wf_walk_begin(cursor, cursor->private_scope ? w : wf_context_here(w), query, first, end);
    if (!reads && !query->terms.by_row && !query->terms.changed) cursor->private_fast_end = end;
    cursor->private_guide = guide;
    cursor->private_epoch = w->head.epoch;
    cursor->private_flags = CURSOR_OPEN | (reads ? 0u : CURSOR_SCOPED) |
                            (!reads && !group && query->terms.changed ? CURSOR_CONSUMES : 0u) |
                            (fresh && !cursor->private_scope ? CURSOR_HOLDS : 0u);
    return cursor;
}

/* What open_cursor comes to where every row of each match is visited, and there is nothing to prepare. */
WEFT_FAST_ bool open_plainly(weft_cursor *cursor, weft_query *query, bool guarded) {
    if (!WEFT_LIKELY_(query && wf_query_is_plain(query))) return false;
    weft_world *w = query->world;
    if (!WEFT_LIKELY_(!wf_only_reads(w) && w->loops.count < w->loops.capacity)) return false;
    if (!WEFT_LIKELY_((w->queries->credit -= query->matches.count) >= 0 || w->head.gate)) return false;
    wf_query_retain(query);
    wf_loop_open_scoped(w, query, NULL, &cursor->private_scope, guarded);
    const weft_match_ *first = query->matches.items, *end = first + query->matches.count;
    wf_walk_begin(cursor, w, query, first, end);
    cursor->private_fast_end = end;
    cursor->private_epoch = w->head.epoch;
    cursor->private_flags = CURSOR_OPEN | CURSOR_SCOPED;
    return true;
}

weft_cursor *weft_cursor_open(weft_cursor *cursor, weft_query *query) {
    if (!cursor || open_plainly(cursor, query, false)) return cursor;
    return query ? open_cursor(cursor, query->world, query, NULL, false) : shut(cursor, WEFT_ERROR_ARGUMENT);
}

static WF_NOINLINE weft_cursor *open_and_guard(weft_cursor *cursor, weft_query *query) {
    return weft_cursor_guard_(query ? open_cursor(cursor, query->world, query, NULL, false)
                                    : shut(cursor, WEFT_ERROR_ARGUMENT));
}

weft_cursor *weft_cursor_open_guarded_(weft_cursor *cursor, weft_query *query) {
    return open_plainly(cursor, query, true) ? cursor : open_and_guard(cursor, query);
}

weft_cursor *weft_cursor_open_group(weft_cursor *cursor, weft_query *query, int64_t group) {
    if (!cursor) return NULL;
    return query ? open_cursor(cursor, query->world, query, &group, false) : shut(cursor, WEFT_ERROR_ARGUMENT);
}

weft_cursor *weft_cursor_open_desc(weft_cursor *cursor, weft_world *w, const weft_query_desc *desc) {
    const char *call = "weft_cursor_open_desc";
    if (!cursor) return NULL;
    if (!w || !desc) return shut(cursor, w ? wf_null(&w->env, call, "the desc") : WEFT_ERROR_ARGUMENT);
    weft_query *query;
    weft_result result = wf_query_create_for_loop(w->queries, &w->env, call, desc, &query);
    if (result) return shut(cursor, result);
    return open_cursor(cursor, w, query, NULL, true);
}

weft_cursor *weft_cursor_guard_(weft_cursor *cursor) {
    if (cursor->private_flags & CURSOR_OPEN && cursor->private_scope)
        wf_loop_find(cursor->private_span.world, cursor->private_scope)->guarded = true;
    return cursor;
}

/* What closing comes to for the innermost loop, where that has staged nothing and its query lives on. */
WEFT_FAST_ bool close_plainly(weft_cursor *cursor) {
    weft_world *w = cursor->private_span.world;
    if (!WEFT_LIKELY_(w->loops.count && !wf_only_reads(w))) return false;
    const wf_loop *loop = &w->loops.items[w->loops.count - 1];
    if (!WEFT_LIKELY_(loop->serial == cursor->private_scope && loop->scoped && loop->query->users > 1 &&
                      wf_scope_leave_idle(w)))
        return false;
    loop->query->users--;
    w->loops.count--;
    shut(cursor, WEFT_OK);
    return true;
}

weft_result weft_cursor_close(weft_cursor *cursor) {
    if (!cursor) return WEFT_ERROR_ARGUMENT;
    uint32_t flags = cursor->private_flags;
    if (!(flags & CURSOR_OPEN)) return (weft_result)(flags >> CURSOR_RESULT_SHIFT);
    if (close_plainly(cursor)) return WEFT_OK;
    weft_world *w = cursor->private_span.world;
    /* Shut first: the drain runs callbacks, which may reach this cursor. */
    shut(cursor, WEFT_OK);
    if (flags & CURSOR_HOLDS) wf_query_release((weft_query *)(uintptr_t)cursor->private_span.private_query);
    weft_result result = cursor->private_scope ? wf_loop_close(w, cursor->private_scope) : WEFT_OK;
    shut(cursor, result);
    return result;
}

static WF_NOINLINE weft_span *walk_on(weft_cursor *cursor) {
    weft_world *w = cursor->private_span.world;
    weft_span *span = NULL;
    if (wf_loop_holds(w, cursor->private_scope)) {
        cursor->private_epoch = w->head.epoch;
        span = wf_span_guard(wf_walk_next(cursor));
        if (!span && cursor->private_flags & CURSOR_CONSUMES && !wf_only_reads(w))
            wf_consume_changes(w, (weft_query *)(uintptr_t)cursor->private_span.private_query, cursor->private_scope);
    }
    if (!span) weft_cursor_close(cursor);
    return span;
}

static WF_NOINLINE weft_span *cut_run_or_walk_on(weft_cursor *cursor) {
    return wf_walk_cut_run(cursor) ? &cursor->private_span : walk_on(cursor);
}

weft_span *weft_cursor_next_slow_(weft_cursor *cursor) {
    if (!cursor || !(cursor->private_flags & CURSOR_OPEN)) return NULL;
    const weft_world *w = cursor->private_span.world;
    if (WEFT_LIKELY_(cursor->private_epoch == w->head.epoch && cursor->private_flags & CURSOR_SCOPED)) {
        if (wf_walk_has_runs(cursor))
            return wf_walk_cut_near(cursor) ? &cursor->private_span : cut_run_or_walk_on(cursor);
        if (cursor->private_fast_end && close_plainly(cursor)) return NULL;
    }
    return walk_on(cursor);
}
