/* Running out of memory with via terms and sparse targets. A reader either fails or sees every match. */
#include "scenes.h"

#define T WEFT_TYPE

enum { LEADER, SQUAD, OUTSIDER, UNITS = 130 };

/* All but every tenth unit are in the squad, under the leader. */
static weft_result muster(weft_world *w, stage *s) {
    s->e[LEADER] = weft_spawn(w, WEFT_DEFAULT(Enemy));
    s->e[SQUAD] = weft_spawn(w, WEFT_VALUE(weft_child_of, {s->e[LEADER]}));
    s->e[OUTSIDER] = weft_spawn(w, WEFT_VALUE(Owes, {s->e[SQUAD], 0}));
    for (int i = 0; i < UNITS; i++)
        weft_spawn(w, WEFT_DEFAULT(Position), WEFT_VALUE(weft_child_of, {s->e[i % 10 ? SQUAD : OUTSIDER]}));
    return weft_set(w, s->e[OUTSIDER], Owes, {s->e[LEADER], 0});
}

static weft_query_desc hostile(const stage *s) {
    return (weft_query_desc){.include = {T(Position)},
                             .not_targeting = {{T(weft_child_of), s->e[LEADER]}},
                             .via = {{.path = {T(weft_child_of)}, .include = {T(Enemy)}, .repeat = true},
                                     {.path = {T(weft_child_of), T(Owes)}, .include = {T(Enemy)}, .negate = true}}};
}

static weft_result create_query(weft_world *w, stage *s) {
    weft_query_desc desc = hostile(s);
    return GIVES(s->query = weft_query_create(w, &desc));
}

static weft_result expect_all(weft_result result, uint32_t rows) {
    assert_int_equal(rows, result ? 0 : UNITS - UNITS / 10);
    return result;
}

static weft_result walk(weft_cursor *cursor) {
    uint32_t rows = 0;
    for (weft_span *span = weft_cursor_next(cursor); span; span = weft_cursor_next(cursor)) rows += span->count;
    return expect_all(weft_cursor_close(cursor), rows);
}

static weft_result walk_query(stage *s) {
    weft_cursor cursor;
    return walk(weft_cursor_open(&cursor, s->query));
}

static weft_result walk_desc(weft_world *w, stage *s) {
    weft_cursor cursor;
    weft_query_desc desc = hostile(s);
    return walk(weft_cursor_open_desc(&cursor, w, &desc));
}

static weft_result count_query(weft_world *w, stage *s) {
    uint32_t rows = weft_query_count(s->query);
    return expect_all(GIVES(rows), rows);
}

static void add_rows(weft_span *span, void *ctx) { *(uint32_t *)ctx += span->count; }

static weft_result run_jobs(stage *s) {
    uint32_t rows = 0;
    weft_result result = weft_query_parallel(s->query, add_rows, &rows);
    return expect_all(result, rows);
}

static void walk_nested(weft_span *span, void *ctx) {
    (void)span;
    walk_query(ctx);
}

static weft_result walk_in_job(weft_world *w, stage *s) {
    weft_query *driver = weft_query_create(w, &(weft_query_desc){.include = {T(Enemy)}});
    weft_result result = driver ? weft_query_parallel(driver, walk_nested, s) : WEFT_ERROR_MEMORY;
    weft_query_destroy(driver);
    return result;
}

static void add_tree(const weft_tree *tree, void *ctx) { *(uint32_t *)ctx += tree->count; }

static weft_result walk_tree(stage *s) {
    uint32_t rows = 0;
    weft_tree_desc desc = {.value = T(Position), .run = add_tree, .ctx = &rows};
    weft_result result = weft_query_parent_first(s->query, &desc);
    return expect_all(result, rows);
}

static weft_result sort_query(weft_world *w, stage *s) {
    uint32_t rows = weft_query_sorted(s->query, &(weft_sort_desc){.by = T(Position), .field = "x"}).count;
    return expect_all(GIVES(rows), rows);
}

static weft_result poll_query(weft_world *w, stage *s) {
    uint32_t rows = 0;
    weft_tracker *tracker = weft_tracker_create(s->query, Position);
    if (tracker) weft_tracker_poll(tracker, &rows);
    weft_tracker_destroy(tracker);
    return expect_all(GIVES(rows), rows);
}

ACT(army, IN_PART, muster(w, s));
ACT(query, WHOLE, create_query(w, s));
ACT(loop, WHOLE, walk_query(s));
ACT(loop_from_desc, WHOLE, walk_desc(w, s));
ACT(count, WHOLE, count_query(w, s));
ACT(jobs, WHOLE, run_jobs(s));
ACT(loop_in_job, WHOLE, walk_in_job(w, s));
ACT(tree, WHOLE, walk_tree(s));
ACT(sort, WHOLE, sort_query(w, s));
ACT(poll, WHOLE, poll_query(w, s));
ACT(batch, WHOLE, weft_batch_add(s->query, Marked));
ACT(forget, WHOLE, weft_compact(w, NULL, NULL));

TEST(via_loops_and_counts) { SWEEP_AFTER(1, &army, &query, &loop, &loop_from_desc, &forget, &count, &batch, &loop); }
TEST(via_jobs) { SWEEP_AFTER(2, &army, &query, &loop_in_job, &loop_in_job, &forget, &jobs); }
TEST(via_orders) { SWEEP_AFTER(2, &army, &query, &tree, &forget, &sort, &forget, &poll, &forget, &batch); }
