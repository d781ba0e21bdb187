/* Groups: queries whose archetypes are sorted under integers. */
#include "support/support.h"

static int64_t by_side(const weft_archetype *archetype, void *ctx) {
    ++*(int *)ctx;
    if (weft_archetype_has(archetype, Enemy)) return INT64_MAX;
    return weft_archetype_has(archetype, Frozen) ? INT64_MIN : 5;
}

static weft_query *by_sides(fixture *f) {
    return QUERY(f->w, .include = {WEFT_TYPE(Burning)}, .group_by = by_side, .ctx = &f->calls);
}

static void spawn_sides(fixture *f) {
    f->a = BATCH(f->w, 1, WEFT_TYPE(Burning), WEFT_TYPE(Enemy)).first;
    f->b = BATCH(f->w, 2, WEFT_TYPE(Burning)).first;
    f->c = BATCH(f->w, 3, WEFT_TYPE(Burning), WEFT_TYPE(Frozen)).first;
    BATCH(f->w, 4, WEFT_TYPE(Burning), WEFT_TYPE(Marked));
}

TEST(groups_come_in_ascending_order_and_are_computed_once) {
    weft_query *early = by_sides(f);
    spawn_sides(f);
    weft_query *queries[] = {early, by_sides(f), early};
    const int64_t wanted[] = {INT64_MIN, 5, 5, INT64_MAX};
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        size_t spans = 0;
        WEFT_EACH(span, queries[i]) assert_int_equal(weft_span_group(span), wanted[spans++]);
        assert_int_equal(spans, COUNT_OF(wanted));
    }
    assert_int_equal(f->calls, 8);
}

TEST(groups_that_hold_matching_rows_are_listed) {
    spawn_sides(f);
    weft_query *query = by_sides(f);
    int64_t groups[3] = {0};
    assert_int_equal(weft_query_groups(query, NULL, 0), 3);
    assert_int_equal(weft_query_groups(query, groups, 2), 3);
    assert_memory_equal(groups, ((int64_t[]){INT64_MIN, 5, 0}), sizeof groups);
    assert_ok(weft_batch_despawn(QUERY_OF(w, Frozen)));
    assert_ok(weft_set_enabled(w, f->a, Burning, false));
    assert_int_equal(weft_query_groups(query, groups, 3), 1);
    assert_int_equal(groups[0], 5);
}

TEST(one_group_can_be_walked_and_counted) {
    spawn_sides(f);
    weft_query *query = by_sides(f);
    assert_ok(weft_set_enabled(w, f->b, Burning, false));
    const int64_t groups[] = {INT64_MIN, 4, 5, 6, INT64_MAX};
    const uint32_t sizes[] = {3, 0, 5, 0, 1};
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        uint32_t rows = 0;
        WEFT_EACH_GROUP(span, query, groups[i]) {
            assert_int_equal(weft_span_group(span), groups[i]);
            rows += span->count;
        }
        assert_int_equal(rows, sizes[i]);
        assert_int_equal(weft_query_count_group(query, groups[i]), sizes[i]);
    }
}

TEST(archetype_can_be_asked_for_its_group) {
    spawn_sides(f);
    weft_query *query = by_sides(f);
    int64_t group = 0;
    assert_true(weft_query_group_of(query, weft_archetype_of(w, f->c), &group));
    assert_int_equal(group, INT64_MIN);
    assert_false(weft_query_group_of(query, weft_archetype_of(w, weft_spawn_empty(w)), &group));
}

TEST(query_without_groups_is_all_group_zero) {
    weft_query *query = QUERY_OF(w, Position);
    BATCH(w, 2, WEFT_TYPE(Position));
    int64_t group = 9;
    assert_int_equal(weft_query_groups(query, &group, 1), 1);
    assert_int_equal(group, 0);
    assert_int_equal(weft_query_count_group(query, 0), 2);
    WEFT_EACH_GROUP(span, query, 1) fail();
    WEFT_EACH_GROUP(span, query, 0) f->calls += (int)span->count;
    assert_int_equal(f->calls, 2);
}

static int64_t by_leader(const weft_archetype *archetype, UNUSED void *ctx) {
    weft_entity target = WEFT_NONE;
    for (uint32_t i = 0; !target && weft_archetype_type_at(archetype, i, &target);) i++;
    return -(int64_t)target;
}

static void note_group(weft_span *span, void *ctx) { note(ctx, "%d", (int)weft_span_group(span)); }
static void note_group_in_system(weft_span *span, UNUSED double dt, void *ctx) { note_group(span, ctx); }

TEST(systems_jobs_and_loops_from_a_desc_see_groups_and_pruning_keeps_them) {
    weft_ids leaders = BATCH(w, 3, NULL);
    const weft_query_desc desc = {.include = {WEFT_TYPE(Follows)}, .group_by = by_leader};
    weft_query *query = checked_query(w, &desc);
    for (uint32_t i = 0; i < 3; i++) weft_spawn(w, WEFT_VALUE(Follows, {weft_ids_at(leaders, i), 0}));
    SYSTEM(w, .phase = WEFT_PHASE_UPDATE, .query = query, .each = note_group_in_system, .ctx = f);
    assert_ok(weft_update(w, 0));
    assert_notes(f, "-3 -2 -1");
    WEFT_EACH_MATCH(span, w, desc) note_group(span, f);
    assert_notes(f, "-3 -2 -1");
    assert_ok(weft_despawn(w, weft_ids_at(leaders, 1)));
    assert_ok(weft_compact(w, NULL, NULL));
    assert_ok(weft_query_parallel(query, note_group, f));
    assert_notes(f, "-3 -1");
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
