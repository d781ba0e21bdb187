/* Queries with sparse terms: which rows match, in what order, what counts as a change, and the callbacks. */
#include "support/sparse.h"

#define POISON WEFT_TYPE(Poison)
#define SELECTED WEFT_TYPE(Selected)

static void note_spans(fixture *f, weft_query *query) {
    WEFT_EACH(span, query) note(f, "%u+%u", span->first_row, span->count);
}

SPARSE_TEST(each_list_takes_them) {
    weft_entity neither = weft_spawn_empty(w), poisoned = weft_spawn(w, WEFT_DEFAULT(Poison));
    weft_entity selected = weft_spawn(w, WEFT_DEFAULT(Selected), WEFT_DEFAULT(Frozen));
    weft_entity both = weft_spawn(w, WEFT_DEFAULT(Poison), WEFT_DEFAULT(Selected));
    weft_spawn(w, WEFT_DEFAULT(Poison), WEFT_DEFAULT(weft_disabled));
    assert_matches(QUERY(w, .include = {POISON}), poisoned, both);
    assert_matches(QUERY(w, .present = {POISON}), poisoned, both);
    assert_matches(QUERY(w, .exclude = {POISON}), neither, selected);
    assert_matches(QUERY(w, .absent = {POISON, SELECTED}), neither);
    assert_matches(QUERY(w, .include = {POISON, SELECTED}), both);
    assert_matches(QUERY(w, .include = {SELECTED}, .exclude = {POISON}), selected);
    assert_matches(QUERY(w, .include_any = {POISON, SELECTED}), poisoned, selected, both);
    assert_matches(QUERY(w, .include_any = {POISON, WEFT_TYPE(Frozen)}), poisoned, selected, both);
    assert_no_matches(QUERY_OF(w, Charm));
    assert_int_equal(weft_query_count(QUERY(w, .include = {POISON}, .with_disabled = true)), 3);
}

SPARSE_TEST(every_list_takes_32_of_them_at_once) {
    enum { LISTS = 5 };
    weft_query_desc desc = {0};
    const weft_type **lists[LISTS] = {desc.include, desc.present, desc.include_any, desc.exclude, desc.absent};
    weft_entity e = weft_spawn_empty(w);
    for (int i = 0; i < LISTS * WEFT_MAX_TERMS; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "S%d", i);
        assert_ok(weft_register_raw(w, &(weft_type_desc){&(weft_type){.name = name, .align = 1}, .sparse = true}));
        lists[i / WEFT_MAX_TERMS][i % WEFT_MAX_TERMS] = weft_type_find(w, name);
        if (i < 2 * WEFT_MAX_TERMS) assert_ok(weft_add_raw(w, e, weft_type_find(w, name)));
    }
    weft_query *query = checked_query(w, &desc);
    assert_no_matches(query);
    assert_ok(weft_add_raw(w, e, desc.include_any[WEFT_MAX_TERMS - 1]));
    assert_matches(query, e);
    assert_ok(weft_add_raw(w, e, desc.absent[WEFT_MAX_TERMS - 1]));
    assert_no_matches(query);
}

SPARSE_TEST(spans_are_runs_of_rows_whatever_the_order_of_the_adds) {
    weft_entity first = BATCH(w, 1000, WEFT_TYPE(Health)).first;
    const uint32_t holders[] = {700, 64, 999, 0, 128, 63};
    for (size_t i = 0; i < COUNT_OF(holders); i++) assert_ok(weft_add(w, first + holders[i], Selected));
    note_spans(f, QUERY_OF(w, Selected));
    assert_notes(f, "0+1 63+2 128+1 700+1 999+1");
    note_spans(f, QUERY(w, .exclude = {SELECTED}));
    assert_notes(f, "1+62 65+63 129+571 701+298");
    assert_ok(weft_despawn(w, first + 1));
    note_spans(f, QUERY_OF(w, Selected));
    assert_notes(f, "0+2 63+2 128+1 700+1");
}

typedef bool rule(const weft_world *w, weft_entity e);

/* The rows are those of a loop over everything that `wanted` keeps, in that order, on each way of looping. */
static uint32_t assert_filters_like(weft_world *w, weft_query_desc desc, rule *wanted) {
    uint32_t total = weft_world_stats(w).entities, count = 0;
    weft_entity *expected = calloc(2 * (size_t)total, sizeof *expected), *found = expected + total;
    WEFT_EACH_MATCH(span, w, {.name = "all"}) {
        for (uint32_t i = 0; i < span->count; i++)
            if (wanted(w, span->entities[i])) expected[count++] = span->entities[i];
    }
    for (int form = 0; form < 4; form++) {
        desc.masked = form & 1;
        desc.temp = form & 2;
        weft_query *query = checked_query(w, &desc);
        assert_int_equal(weft_query_count(query), count);
        assert_int_equal(collect(query, found, total), count);
        assert_memory_equal(found, expected, count * sizeof *found);
        weft_query_destroy(query);
    }
    uint32_t seen = 0;
    desc.temp = false;
    WEFT_EACH_MATCH(span, w, desc) {
        WEFT_ROWS(i, span) assert_true(seen < count && span->entities[i] == expected[seen++]);
    }
    assert_int_equal(seen, count);
    free(expected);
    return count;
}

static bool is_poisoned(const weft_world *w, weft_entity e) { return weft_has(w, e, Poison); }
static bool is_clean(const weft_world *w, weft_entity e) { return !weft_has(w, e, Poison); }
static bool suffers_twice(const weft_world *w, weft_entity e) {
    return weft_has(w, e, Poison) && weft_is_enabled(w, e, Burning) && !weft_has(w, e, Selected);
}
static bool stands_out(const weft_world *w, weft_entity e) {
    return weft_has(w, e, Poison) || weft_has(w, e, Selected) || weft_is_enabled(w, e, Shield);
}

static void assert_filters_agree(weft_world *w) {
    assert_true(assert_filters_like(w, (weft_query_desc){.include = {POISON}}, is_poisoned) > 0);
    assert_filters_like(w, (weft_query_desc){.exclude = {POISON}}, is_clean);
    assert_filters_like(w, (weft_query_desc){.include = {WEFT_TYPE(Burning), POISON}, .absent = {SELECTED}},
                        suffers_twice);
    assert_filters_like(w, (weft_query_desc){.include_any = {POISON, WEFT_TYPE(Shield), SELECTED}}, stands_out);
}

static void scatter(weft_world *w, weft_random *random, uint32_t entities, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        weft_entity e = 1 + weft_random_below(random, entities), other = 1 + weft_random_below(random, entities);
        assert_ok(weft_add(w, e, Poison));
        assert_ok(weft_add(w, i % 3 ? other : e, Selected));
        if (weft_has(w, e, Burning)) assert_ok(weft_set_enabled(w, e, Burning, i % 4));
        if (weft_has(w, other, Shield)) assert_ok(weft_set_enabled(w, other, Shield, true));
        if (i % 5 == 4) assert_ok((i % 2 ? weft_add_raw : weft_remove_raw)(w, e, WEFT_TYPE(Frozen)));
    }
}

SPARSE_TEST(rare_and_common_holders_in_large_archetypes_come_in_row_order) {
    enum { ROWS = 9000 };
    weft_random random;
    weft_random_seed(&random, 1);
    BATCH(w, ROWS, WEFT_TYPE(Burning));
    BATCH(w, ROWS, WEFT_TYPE(Burning), WEFT_TYPE(Shield));
    for (uint32_t adds = 1; adds < 2 * ROWS; adds *= 7) {
        scatter(w, &random, 2 * ROWS, adds);
        assert_filters_agree(w);
    }
}

SPARSE_TEST(rare_and_common_holders_among_thousands_of_archetypes_come_in_their_order) {
    enum { TARGETS = 2200 };
    weft_random random;
    weft_random_seed(&random, 2);
    BATCH(w, TARGETS, NULL);
    for (weft_entity e = TARGETS; e > 0; e--) weft_spawn(w, WEFT_VALUE(Likes, {e, 0}), WEFT_DEFAULT(Burning));
    for (uint32_t adds = 2; adds < 2 * TARGETS; adds *= 30) {
        scatter(w, &random, 2 * TARGETS, adds);
        assert_filters_agree(w);
    }
}

SPARSE_TEST(old_query_follows_holders_that_move_or_are_rolled_back) {
    weft_entity first = BATCH(w, 5000, WEFT_TYPE(Health)).first, last = first + 4999;
    weft_query *query = QUERY(w, .include = {SELECTED, WEFT_TYPE(Health)});
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    assert_ok(weft_add(w, last, Selected));
    assert_ok(weft_checkpoint_save(checkpoint));
    assert_matches(query, last);
    assert_ok(weft_despawn(w, first + 5));
    note_spans(f, query);
    assert_ok(weft_batch_add(QUERY_OF(w, Health), Frozen));
    note_spans(f, query);
    assert_ok(weft_remove(w, last, Health));
    assert_no_matches(query);
    assert_ok(weft_checkpoint_restore(checkpoint));
    note_spans(f, query);
    assert_notes(f, "5+1 5+1 4999+1");
}

SPARSE_TEST(loop_does_not_see_the_adds_and_removes_that_it_stages) {
    weft_entity first = BATCH(w, 200, WEFT_TYPE(Health)).first;
    weft_query *query = QUERY_OF(w, Selected);
    assert_ok(weft_add(w, first, Selected));
    assert_ok(weft_add(w, first + 100, Selected));
    WEFT_EACH(span, query) {
        note(f, "%u", span->first_row);
        assert_ok(weft_remove(w, first + 100, Selected));
        assert_ok(weft_add(w, first + 150, Selected));
        WEFT_EACH(inner, query) note(f, "(%u)", inner->first_row);
    }
    assert_notes(f, "0 (0) (100) 100 (0) (100)");
    assert_matches(query, first, first + 150);
}

static void note_tree(const weft_tree *tree, void *ctx) {
    note(ctx, "|");
    for (uint32_t i = 0; i < tree->count; i++) note(ctx, "%u", slot_of(tree->entities[i]));
}

SPARSE_TEST(tree_walk_follows_the_sparse_terms_of_its_query) {
    weft_entity parent = weft_spawn(w, WEFT_DEFAULT(Health), WEFT_DEFAULT(Selected));
    weft_entity child = weft_spawn(w, WEFT_DEFAULT(Health), WEFT_VALUE(weft_child_of, {parent}));
    weft_query *query = QUERY(w, .include = {WEFT_TYPE(Health), SELECTED});
    const weft_tree_desc desc = {.value = WEFT_TYPE(Health), .run = note_tree, .ctx = f};
    assert_ok(weft_query_parent_first(query, &desc));
    assert_ok(weft_add(w, child, Selected));
    assert_ok(weft_query_parent_first(query, &desc));
    assert_ok(weft_remove(w, parent, Selected));
    assert_ok(weft_query_parent_first(query, &desc));
    assert_notes(f, "| 1 | 1 2 | 2");
}

static int64_t frozen_first(const weft_archetype *archetype, UNUSED void *ctx) {
    return weft_archetype_has(archetype, Frozen) ? -1 : 1;
}

SPARSE_TEST(groups_count_only_holders) {
    weft_entity warm = BATCH(w, 100, NULL).first, cold = BATCH(w, 100, WEFT_TYPE(Frozen)).first, rows[2];
    weft_query *query = QUERY(w, .include = {SELECTED}, .group_by = frozen_first);
    int64_t groups[2];
    assert_ok(weft_add(w, warm + 3, Selected));
    assert_true(weft_query_groups(query, groups, 2) == 1 && groups[0] == 1);
    assert_ok(weft_add(w, cold + 7, Selected));
    assert_true(collect(query, rows, 2) == 2 && rows[0] == cold + 7 && rows[1] == warm + 3);
    assert_int_equal(weft_query_count_group(query, -1), 1);
    WEFT_EACH_GROUP(span, query, 1) note(f, "%u+%u", span->first_row, span->count);
    assert_notes(f, "3+1");
}

SPARSE_TEST(change_to_any_value_counts_in_every_archetype) {
    weft_entity a = weft_spawn(w, WEFT_DEFAULT(Poison)), b = weft_spawn(w, WEFT_DEFAULT(Poison), WEFT_DEFAULT(Health));
    weft_entity c = weft_spawn(w, WEFT_DEFAULT(Frozen));
    weft_query *query = QUERY(w, .include = {POISON}, .changed = {POISON});
    assert_matches(query, a, b);
    assert_ok(weft_set(w, b, Health, {1}));
    assert_ok(weft_add(w, a, Selected));
    assert_non_null(weft_get(w, a, Poison));
    assert_no_matches(query);
    assert_ok(weft_set(w, a, Poison, {1}));
    assert_matches(query, a, b);
    weft_get_mut(w, b, Poison)->damage++;
    assert_matches(query, a, b);
    assert_ok(weft_mark_dirty(w, a, Poison));
    assert_matches(query, a, b);
    assert_ok(weft_add(w, c, Poison));
    assert_matches(query, a, b, c);
    assert_ok(weft_remove(w, c, Poison));
    assert_matches(query, a, b);
    assert_ok(weft_batch_set(QUERY_OF(w, Health), WEFT_VALUE(Poison, {2})));
    assert_matches(query, a, b);
    assert_no_matches(query);
}

SPARSE_TEST(loop_does_not_count_its_own_writes_as_changes) {
    weft_entity a = weft_spawn(w, WEFT_DEFAULT(Poison), WEFT_DEFAULT(Health));
    weft_query *query = QUERY(w, .include = {POISON, WEFT_TYPE(Health)}, .changed = {WEFT_TYPE(Health), POISON});
    WEFT_EACH(span, query) weft_get_mut(w, a, Poison)->damage++;
    assert_no_matches(query);
    assert_ok(weft_set(w, a, Poison, {0}));
    WEFT_EACH(span, query) note(f, "%d %d", weft_span_changed(span, Health), weft_span_changed(span, Poison));
    assert_notes(f, "0 1");
}

SPARSE_TEST(type_is_dirty_everywhere_until_the_frame_ends) {
    weft_entity holder = weft_spawn(w, WEFT_DEFAULT(Poison)), other = weft_spawn(w, WEFT_DEFAULT(Health));
    const weft_archetype *elsewhere = weft_archetype_of(w, other);
    assert_ok(weft_frame_end(w));
    assert_false(weft_is_dirty(elsewhere, Poison));
    weft_get_mut(w, holder, Poison)->damage++;
    assert_true(weft_is_dirty(elsewhere, Poison) && weft_is_dirty(weft_archetype_of(w, holder), Poison));
    assert_false(weft_is_dirty(elsewhere, Selected) || weft_is_dirty(elsewhere, Health));
    assert_ok(weft_frame_end(w));
    assert_false(weft_is_dirty(elsewhere, Poison));
    assert_refused(f, weft_mark_dirty(w, other, Poison), WEFT_ERROR_MISSING, "weft_mark_dirty", "Poison");
}

static void note_rows(const weft_span *span, fixture *f, char sign) {
    for (uint32_t i = 0; i < span->count; i++) {
        const Poison *poison = weft_get(span->world, span->entities[i], Poison);
        note(f, "%c%u:%d", sign, slot_of(span->entities[i]), poison ? poison->damage : 0);
    }
}

static void note_added(weft_span *span, void *ctx) { note_rows(span, ctx, '+'); }
static void note_removed(weft_span *span, void *ctx) { note_rows(span, ctx, '-'); }
#define WATCH(f, ...) QUERY((f)->w, __VA_ARGS__, .on_added = note_added, .on_removed = note_removed, .ctx = (f))

static void come_and_go(weft_world *w, fixture *f) {
    assert_ok(weft_set(w, f->a, Poison, {5}));
    assert_ok(weft_set(w, f->a, Poison, {6}));
    assert_ok(weft_add(w, f->a, Health));
    assert_ok(weft_add(w, f->a, Selected));
    assert_ok(weft_remove(w, f->a, Selected));
    assert_ok(weft_remove(w, f->a, Poison));
    assert_ok(weft_despawn(w, f->a));
    assert_ok(weft_despawn(w, f->b));
}

SPARSE_PATH_TEST(callbacks_get_the_rows_that_begin_and_cease_to_match) {
    f->a = weft_spawn_empty(w);
    f->b = weft_spawn(w, WEFT_VALUE(Poison, {9}));
    WATCH(f, .include = {POISON}, .exclude = {SELECTED});
    assert_notes(f, "+2:9");
    assert_ok(on_path(f, come_and_go));
    assert_notes(f, "+1:5 -1:6 +1:6 -1:6 -2:9");
}

SPARSE_TEST(callbacks_of_a_batch_get_only_the_rows_that_it_changes) {
    weft_entity first = BATCH(w, 4, WEFT_TYPE(Health)).first;
    weft_query *all = QUERY_OF(w, Health);
    assert_ok(weft_set(w, first + 1, Poison, {7}));
    WATCH(f, .include = {POISON}, .absent = {WEFT_TYPE(Frozen)});
    assert_ok(weft_batch_add(all, Frozen));
    assert_ok(weft_batch_remove(all, Frozen));
    assert_notes(f, "+2:7 -2:7 +2:7");
    assert_ok(weft_batch_add(all, Poison));
    assert_notes(f, "+1:3 +3:3 +4:3");
    assert_ok(weft_remove(w, first + 2, Poison));
    assert_ok(weft_clear_entities(w));
    assert_notes(f, "-3:3 -1:3 -2:7 -4:3");
}

WEFT_DECLARE_TAG(Venomous);

SPARSE_TEST(callbacks_see_no_state_between_a_type_and_its_needs) {
    assert_ok(weft_register_component(w, Venomous, .needs = {POISON, WEFT_TYPE(Health)}, .sparse = true));
    weft_entity e = weft_spawn_empty(w);
    WATCH(f, .include = {POISON}, .exclude = {WEFT_TYPE(Health)});
    WATCH(f, .include = {WEFT_TYPE(Health)}, .exclude = {WEFT_TYPE(Venomous)});
    WATCH(f, .include = {WEFT_TYPE(Venomous)}, .exclude = {POISON});
    WATCH(f, .include = {WEFT_TYPE(Venomous)});
    assert_ok(weft_add(w, e, Venomous));
    weft_spawn(w, WEFT_DEFAULT(Venomous));
    assert_notes(f, "+1:3 +2:3");
}

static void look_for_holders(weft_world *w, fixture *f) {
    weft_entity rows[2];
    assert_true(collect(f->query, rows, 2) == 2 && rows[0] == f->a && rows[1] == f->b);
    assert_int_equal(weft_query_count(f->query), 2);
    WEFT_EACH_MATCH(span, w, {.include = {SELECTED}}) f->calls += (int)span->count;
}

SPARSE_TEST(loop_finds_them_from_every_kind_of_callback_job_and_hook) {
    for (moment when = AT_REST; when < MOMENT_COUNT; when++) {
        w = fixture_reopen_sparse(f, NULL);
        f->query = QUERY_OF(w, Selected);
        f->a = BATCH(w, 5000, WEFT_TYPE(Wide)).first + 70;
        f->b = f->a + 4500;
        assert_ok(weft_add(w, f->b, Selected));
        assert_ok(weft_add(w, f->a, Selected));
        at_moment(f, when, look_for_holders);
        assert_int_equal(f->calls, 2);
    }
}

static void check_filters(weft_world *w, fixture *f) {
    const weft_query_desc *desc = weft_query_describe(f->query);
    uint32_t rows = 0;
    WEFT_EACH_MATCH(span, w, *desc) {
        WEFT_ROWS(i, span)
            rows += desc->include[0] ? suffers_twice(w, span->entities[i]) : stands_out(w, span->entities[i]);
    }
    assert_int_equal(weft_query_count(f->query), rows);
    f->calls = (int)rows;
}

/* These loops are the first since the holders changed, and may write nothing that they learn about them. */
SPARSE_TEST(loop_in_a_job_or_hook_combines_them_with_enable_bits) {
    for (int form = 0; form < 8; form++) {
        weft_query_desc all = {.include = {WEFT_TYPE(Burning), POISON}, .absent = {SELECTED}, .masked = form & 1};
        weft_query_desc any = {.include_any = {POISON, WEFT_TYPE(Shield), SELECTED}, .masked = form & 1};
        weft_random random;
        weft_random_seed(&random, 3);
        w = fixture_reopen_sparse(f, NULL);
        BATCH(w, 300, WEFT_TYPE(Burning), WEFT_TYPE(Shield));
        f->query = checked_query(w, form & 2 ? &all : &any);
        scatter(w, &random, 300, 100);
        at_moment(f, form & 4 ? IN_JOB : IN_INIT, check_filters);
        assert_true(f->calls > 0);
        assert_int_equal(collect(f->query, NULL, 0), f->calls);
    }
}

static void pass_it_on(weft_span *span, UNUSED double dt, UNUSED void *ctx) {
    WEFT_ROWS(i, span) {
        weft_entity e = span->entities[i];
        weft_get_mut(span->world, e, Poison)->damage++;
        weft_remove(span->world, e, Poison);
        weft_add(span->world, (e + 49) % 10000 + 1, Poison);
        weft_spawn(span->world, WEFT_VALUE(weft_ttl, {0.05}), WEFT_VALUE(Remark, {"ouch"}), WEFT_DEFAULT(Sprite));
    }
}

SPARSE_TEST(steady_frame_allocates_nothing) {
    for (uint32_t workers = 0; workers < 3; workers++) {
        w = fixture_reopen_sparse(f, &(weft_world_desc){.workers = workers});
        BATCH(w, 10000, WEFT_TYPE(Health));
        for (weft_entity e = 1; e <= 10000; e += 100) assert_ok(weft_add(w, e, Poison));
        QUERY(w, .include = {POISON}, .on_added = count_rows, .ctx = &f->calls);
        SYSTEM(w, .phase = WEFT_PHASE_FIXED_UPDATE, .query = QUERY_OF(w, Poison), .each = pass_it_on,
               .parallel = workers > 0);
        weft_query *poisoned = QUERY_OF(w, Poison), *selected = QUERY_OF(w, Selected);
        weft_checkpoint *checkpoint = weft_checkpoint_create(w);
        uint64_t requests = 0;
        for (int frame = 0; frame < 30; frame++) {
            if (frame == 15) requests = f->heap.requests;
            assert_ok(weft_step(w));
            assert_ok(weft_batch_remove(selected, Selected));
            assert_ok(weft_batch_add(poisoned, Selected));
            assert_ok(weft_checkpoint_save(checkpoint));
            assert_ok(weft_checkpoint_restore(checkpoint));
            hash_of(w);
        }
        assert_int_equal(f->heap.requests, requests);
        assert_int_equal(f->calls, 31 * 100);
    }
}

static void note_inner_spans(UNUSED weft_span *span, void *ctx) {
    fixture *f = ctx;
    WEFT_EACH_MATCH(inner, span->world, {.include = {WEFT_TYPE(Health)}, .exclude = {SELECTED}, .masked = true})
        note(f, "%u+%u", inner->first_row, inner->count);
}

/* A job may seed a generator from its span, so a read by a display must not move the cuts. */
SPARSE_TEST(masked_spans_end_at_the_same_rows_whatever_was_read_before) {
    BATCH(w, 5000, WEFT_TYPE(Health));
    weft_query *plain = QUERY(w, .include = {WEFT_TYPE(Health)}, .exclude = {SELECTED}, .masked = true);
    note_spans(f, plain);
    assert_notes(f, "0+4096 4096+904");
    weft_spawn(w, WEFT_DEFAULT(Frozen));
    weft_batch_spawn(w, &(weft_batch_desc){.count = 30000, .types = {SELECTED}});
    for (int read = 0; read < 2; read++) {
        if (read) assert_int_equal(weft_query_count(QUERY_OF(w, Selected)), 30000);
        note_spans(f, plain);
        assert_notes(f, "0+4096 4096+904");
        assert_ok(weft_query_parallel(QUERY_OF(w, Frozen), note_inner_spans, f));
        assert_notes(f, "0+4096 4096+904");
    }
}

SPARSE_TEST(rare_type_beside_a_common_one_matches_as_both_change) {
    weft_entity first = weft_batch_spawn(w, &(weft_batch_desc){.count = 9000, .types = {POISON}}).first;
    weft_query *both = QUERY(w, .include = {SELECTED, POISON}), *poisoned = QUERY_OF(w, Poison);
    for (uint32_t i = 0; i < 4; i++) {
        assert_ok(weft_add(w, first + 8000 + i, Selected));
        assert_ok(weft_remove(w, first + 7999 + i, Poison));
        if (i % 2) assert_int_equal(weft_query_count(poisoned), 8999 - i);
        assert_matches(both, first + 8000 + i);
    }
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
