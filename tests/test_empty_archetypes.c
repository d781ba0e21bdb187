/* Archetypes that stay empty through many loops, and then get rows again. */
#include "support/support.h"

enum { LOOPS = 600 };

/* Three archetypes with Health, of which the one with Frozen empties and fills. */
static struct {
    weft_query *plain, *grouped, *watching, *temporary, *changed, *masked;
    weft_entity order[3], grouped_order[3];
    int groupings, rows, activations;
    weft_checkpoint *checkpoint;
    weft_bytes save;
} scene;

static int64_t frozen_last(const weft_archetype *archetype, UNUSED void *ctx) {
    scene.groupings++;
    return weft_archetype_has(archetype, Frozen);
}

static void rows_added(weft_span *span, UNUSED void *ctx) { scene.rows += (int)span->count; }
static void activated(UNUSED const weft_archetype *archetype, UNUSED void *ctx) { scene.activations++; }

static weft_entity spawn_frozen(weft_world *w) { return weft_spawn(w, WEFT_DEFAULT(Health), WEFT_DEFAULT(Frozen)); }

static void idle(weft_query *query, uint32_t rows) {
    for (int i = 0; i < LOOPS; i++) assert_int_equal(collect(query, NULL, 0), rows);
}

static void set_the_scene(weft_world *w, fixture *f) {
    memset(&scene, 0, sizeof scene);
    f->a = weft_spawn(w, WEFT_DEFAULT(Health));
    f->b = spawn_frozen(w);
    weft_spawn(w, WEFT_DEFAULT(Health), WEFT_DEFAULT(Enemy));
    f->c = weft_spawn(w, WEFT_DEFAULT(Frozen));
    const weft_type *health = WEFT_TYPE(Health);
    scene.plain = QUERY(w, .include = {health});
    scene.masked = QUERY(w, .include = {health}, .masked = true);
    scene.grouped = QUERY(w, .include = {health}, .group_by = frozen_last);
    scene.watching = QUERY(w, .include = {health}, .on_added = rows_added, .on_activated = activated);
    scene.temporary = QUERY(w, .include = {health}, .temp = true);
    scene.changed = QUERY(w, .include = {health}, .changed = {health});
    weft_bundle_create(w, &(weft_bundle_desc){"ice", .with = {{.type = health}, {.type = WEFT_TYPE(Frozen)}}});
    assert_int_equal(collect(scene.plain, scene.order, 3), 3);
    assert_int_equal(collect(scene.grouped, scene.grouped_order, 3), 3);
    assert_ok(weft_checkpoint_save(scene.checkpoint = weft_checkpoint_create(w)));
    assert_ok(weft_save_memory(w, &scene.save, NULL));
    /* Each of these leaves a shortcut to the archetype. */
    assert_ok(weft_despawn(w, spawn_frozen(w)));
    assert_ok(weft_despawn(w, weft_spawn_bundle_named_raw(w, "ice", NULL, 0)));
    assert_ok(weft_add(w, f->c, Health));
    assert_ok(weft_remove(w, f->c, Health));
    assert_ok(weft_despawn(w, f->b));

    weft_query *const all[] = {scene.plain, scene.masked, scene.grouped, scene.watching, scene.temporary};
    for (size_t i = 0; i < COUNT_OF(all); i++) idle(all[i], 2);
    collect(scene.changed, NULL, 0);
    idle(scene.changed, 0);
    scene.rows = scene.activations = 0;
}

static void assert_order(weft_query *query, const weft_entity *wanted, weft_entity old, weft_entity fresh) {
    weft_entity rows[3];
    assert_int_equal(weft_query_count(query), 3);
    assert_int_equal(collect(query, rows, 3), 3);
    for (size_t i = 0; i < 3; i++) assert_int_equal(rows[i], wanted[i] == old ? fresh : wanted[i]);
}

static void check_refill(fixture *f, test_fn *refill, int rows_heard) {
    weft_world *w = fixture_reopen(f, NULL);
    set_the_scene(w, f);
    weft_query *made_meanwhile = QUERY_OF(w, Health);
    assert_ok(on_path(f, refill));
    assert_int_equal(scene.rows, rows_heard);
    assert_in_range(scene.activations, 1, rows_heard > 1 ? 3 : 1);

    weft_entity e = WEFT_NONE;
    WEFT_EACH_MATCH(span, w, {.include = {WEFT_TYPE(Health), WEFT_TYPE(Frozen)}}) e = span->entities[0];
    weft_query *const all[] = {scene.plain,     scene.masked,   scene.watching,
                               scene.temporary, made_meanwhile, QUERY_OF(w, Health)};
    for (size_t i = 0; i < COUNT_OF(all); i++) assert_order(all[i], scene.order, f->b, e);
    assert_order(scene.grouped, scene.grouped_order, f->b, e);
    assert_int_equal(scene.groupings, 3);
    assert_int_equal(collect(scene.changed, NULL, 0), rows_heard == 1 ? 1 : 3);
    weft_bytes_free(w, &scene.save);
}

static void by_cached_spawn(weft_world *w, UNUSED fixture *f) { spawn_frozen(w); }
static void by_spawn(weft_world *w, UNUSED fixture *f) { weft_spawn(w, WEFT_DEFAULT(Frozen), WEFT_DEFAULT(Health)); }
static void by_spawn_at(weft_world *w, UNUSED fixture *f) {
    weft_spawn_at(w, 99, WEFT_DEFAULT(Frozen), WEFT_DEFAULT(Health));
}
static void by_bundle(weft_world *w, UNUSED fixture *f) { weft_spawn_bundle_named_raw(w, "ice", NULL, 0); }
static void by_cached_move(weft_world *w, fixture *f) { weft_add(w, f->c, Health); }
static void by_set(weft_world *w, fixture *f) { weft_set(w, f->c, Health, {1}); }
static void by_batch_spawn(weft_world *w, UNUSED fixture *f) { BATCH(w, 1, WEFT_TYPE(Health), WEFT_TYPE(Frozen)); }
static void by_batch_add(weft_world *w, UNUSED fixture *f) { weft_batch_add(QUERY_OF(w, Frozen), Health); }
static void by_restore(UNUSED weft_world *w, UNUSED fixture *f) { weft_checkpoint_restore(scene.checkpoint); }
static void by_load(weft_world *w, UNUSED fixture *f) { weft_load_memory(w, scene.save.data, scene.save.size, NULL); }

PATH_TEST(every_query_sees_the_archetype_again_after_a_call_on_an_entity) {
    test_fn *const ways[] = {by_cached_spawn, by_spawn, by_spawn_at, by_bundle, by_cached_move, by_set, by_batch_spawn};
    for (size_t i = 0; i < COUNT_OF(ways); i++) check_refill(f, ways[i], 1);
}

TEST(every_query_sees_the_archetype_again_after_a_batch_a_restore_or_a_load) {
    check_refill(f, by_batch_add, 1);
    check_refill(f, by_restore, 0);
    check_refill(f, by_load, 3);
}

/* With no callbacks on it, an archetype is filled by the shortcuts. */
TEST(unwatched_archetype_is_seen_again_each_time_that_it_fills) {
    test_fn *const ways[] = {by_cached_spawn, by_bundle, by_cached_move, by_set, by_batch_spawn, by_batch_add};
    weft_query *query = QUERY_OF(w, Health);
    weft_bundle_create(w,
                       &(weft_bundle_desc){"ice", .with = {{.type = WEFT_TYPE(Health)}, {.type = WEFT_TYPE(Frozen)}}});
    for (size_t i = 0; i < 3 * COUNT_OF(ways); i++) {
        f->c = weft_spawn(w, WEFT_DEFAULT(Frozen));
        idle(query, 0);
        ways[i / 3](w, f);
        weft_entity e = WEFT_NONE;
        assert_int_equal(collect(query, &e, 1), 1);
        assert_ok(weft_despawn(w, e));
        assert_ok(weft_despawn(w, f->c));
    }
}

TEST(archetype_that_loops_have_passed_is_still_listed_grouped_and_dirty) {
    weft_entity e = spawn_frozen(w);
    const weft_archetype *archetype = weft_archetype_of(w, e);
    weft_query *query = QUERY(w, .include = {WEFT_TYPE(Health)}, .group_by = frozen_last);
    assert_ok(weft_despawn(w, e));
    uint32_t archetypes = weft_world_stats(w).archetypes;
    idle(query, 0);
    int64_t group = 0;
    assert_true(weft_query_group_of(query, archetype, &group) && group == 1);
    assert_true(weft_is_dirty(archetype, Health));
    assert_int_equal(weft_world_stats(w).archetypes, archetypes);
}

TEST(filling_again_needs_no_memory) {
    weft_query *queries[20];
    for (size_t i = 0; i < COUNT_OF(queries); i++) queries[i] = QUERY_OF(w, Health);
    assert_ok(weft_despawn(w, spawn_frozen(w)));
    for (size_t i = 0; i < COUNT_OF(queries); i++) assert_no_matches(queries[i]);
    uint64_t requests = f->heap.requests;
    for (size_t i = 0; i < COUNT_OF(queries); i++) idle(queries[i], 0);
    weft_entity e = spawn_frozen(w);
    for (size_t i = 0; i < COUNT_OF(queries); i++) assert_matches(queries[i], e);
    assert_int_equal(f->heap.requests, requests);
}

/* Makes an archetype for each of 40 targets, and leaves a row in every fourth. */
static weft_query *leave_gaps(weft_world *w) {
    BATCH(w, 40, NULL);
    for (weft_entity target = 1; target <= 40; target++) {
        weft_entity e = weft_spawn(w, WEFT_VALUE(Follows, {target, 0}));
        if (target % 4) assert_ok(weft_despawn(w, e));
    }
    return QUERY_OF(w, Follows);
}

TEST(open_loop_keeps_its_place_while_inner_ones_pass_the_empty_archetypes) {
    weft_query *query = leave_gaps(w);
    WEFT_EACH(span, query) {
        note(f, "%u", slot_of(weft_column(span, Follows)->target));
        idle(query, 10);
        weft_spawn(w, WEFT_VALUE(Follows, {weft_column(span, Follows)->target - 1, 0}));
    }
    assert_notes(f, "4 8 12 16 20 24 28 32 36 40");
    WEFT_EACH(span, query) note(f, "%u", slot_of(weft_column(span, Follows)->target));
    assert_notes(f, "3 4 7 8 11 12 15 16 19 20 23 24 27 28 31 32 35 36 39 40");
}

static void count_followers(weft_world *w, fixture *f) {
    uint32_t rows = 0;
    assert_int_equal(collect(f->query, NULL, 0), 11);
    WEFT_EACH_MATCH(span, w, {.include = {WEFT_TYPE(Follows)}}) rows += span->count;
    f->calls = (int)rows;
}

TEST(first_loop_after_a_refill_may_be_in_any_callback_job_or_hook) {
    for (moment when = AT_REST; when < MOMENT_COUNT; when++) {
        w = fixture_reopen(f, NULL);
        idle(f->query = leave_gaps(w), 10);
        weft_spawn(w, WEFT_VALUE(Follows, {1, 0}));
        at_moment(f, when, count_followers);
        assert_int_equal(f->calls, 11);
    }
}

static void count_in_a_system(weft_span *span, UNUSED double dt, void *ctx) { count_rows(span, ctx); }

TEST(systems_and_batches_see_an_archetype_that_fills_again) {
    for (int parallel = 0; parallel < 2; parallel++) {
        w = fixture_reopen(f, NULL);
        weft_query *query = leave_gaps(w);
        SYSTEM(w, .phase = WEFT_PHASE_FIXED_UPDATE, .query = query, .each = count_in_a_system, .ctx = &f->calls,
               .parallel = parallel);
        for (int i = 0; i < LOOPS; i++) assert_ok(weft_step(w));
        weft_spawn(w, WEFT_VALUE(Follows, {1, 0}));
        assert_ok(weft_step(w));
        assert_int_equal(f->calls, 10 * LOOPS + 11);
        weft_spawn(w, WEFT_VALUE(Follows, {2, 0}));
        assert_ok(weft_batch_despawn(query));
        assert_int_equal(weft_world_stats(w).entities, 40);
    }
}

TEST(compaction_frees_archetypes_that_loops_have_passed_and_their_heirs_are_seen) {
    weft_query *query = leave_gaps(w);
    idle(query, 10);
    for (weft_entity target = 1; target <= 3; target++) assert_ok(weft_despawn(w, target));
    uint32_t pruned;
    assert_ok(weft_compact(w, &pruned, NULL));
    assert_int_equal(pruned, 3);
    weft_spawn(w, WEFT_DEFAULT(Frozen));
    weft_spawn(w, WEFT_VALUE(Follows, {5, 0}), WEFT_DEFAULT(Frozen));
    weft_spawn(w, WEFT_VALUE(Follows, {6, 0}));
    idle(query, 12);
}

TEST(archetypes_stay_bounded_while_dense_edges_move_among_living_targets) {
    enum { ENTITIES = 300, TARGETS = 100, EDGES = 3, KEPT_EMPTY = 1024 };
    weft_entity likes[ENTITIES][EDGES] = {0};
    weft_random random;
    weft_random_seed(&random, 1);
    BATCH(w, ENTITIES, WEFT_TYPE(Position));
    weft_query *query = QUERY_OF(w, Position);
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < 1500; i++) {
            uint32_t who = weft_random_below(&random, ENTITIES);
            weft_entity *target = &likes[who][weft_random_below(&random, EDGES)];
            if (*target) assert_ok(weft_remove_edge(w, who + 1, Likes, *target));
            *target = 1 + weft_random_below(&random, TARGETS);
            assert_ok(weft_set(w, who + 1, Likes, {*target, 0}));
            if (i % 10 == 9) assert_int_equal(collect(query, NULL, 0), ENTITIES);
        }
        assert_ok(weft_compact(w, NULL, NULL));
        assert_in_range(weft_world_stats(w).archetypes, 0, ENTITIES + KEPT_EMPTY + 2);
    }
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
