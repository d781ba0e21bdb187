/* Size and endurance. Quadratic work at these sizes would not finish, so nothing here needs a clock. */
#define _POSIX_C_SOURCE 200809L
#include "support/support.h"

#include <pthread.h>

enum { MILLION = 1000000, SMALL_STACK = 256 * 1024, MIB = 1024 * 1024 };

static void on_small_stack(void *(*run)(void *), fixture *f) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstacksize(&attributes, SMALL_STACK), 0);
    assert_int_equal(pthread_create(&thread, &attributes, run, f), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
}

static void *build_and_fell_a_chain(void *ctx) {
    fixture *f = ctx;
    weft_entity root = weft_spawn_empty(f->w), leaf = root;
    for (int i = 0; i < MILLION; i++) leaf = weft_spawn(f->w, WEFT_VALUE(weft_child_of, {leaf}));
    weft_set(f->w, root, weft_child_of, {leaf});
    weft_traverse(f->w, root, weft_child_of, count_visits, &f->calls);
    weft_despawn(f->w, root);
    return NULL;
}

TEST(chain_a_million_deep_builds_refuses_a_cycle_and_cascades_on_a_small_stack) {
    on_small_stack(build_and_fell_a_chain, f);
    assert_error(f, WEFT_ERROR_CONFLICT, "weft_set", "cycle");
    assert_int_equal(f->calls, MILLION);
    assert_int_equal(weft_world_stats(w).entities, 0);
}

static void *build_and_fell_a_family(void *ctx) {
    fixture *f = ctx;
    weft_entity parent = weft_spawn_empty(f->w);
    for (int i = 0; i < MILLION; i++) weft_spawn(f->w, WEFT_VALUE(weft_child_of, {parent}));
    weft_sources(f->w, parent, weft_child_of, count_visits, &f->calls);
    weft_despawn(f->w, parent);
    return NULL;
}

TEST(parent_of_a_million_builds_and_cascades_on_a_small_stack) {
    on_small_stack(build_and_fell_a_family, f);
    assert_int_equal(f->calls, MILLION);
    assert_int_equal(weft_world_stats(w).entities, 0);
}

enum { DEEP = 40000 };

/* The chain is linked from its leaf upward and then from its root downward: a naive cycle check is slow on one. */
static void *use_a_deep_chain(void *ctx) {
    fixture *f = ctx;
    weft_world *w = f->w;
    weft_entity first =
        weft_batch_spawn(w, &(weft_batch_desc){DEEP, .types = {WEFT_TYPE(weft_relative_transform)}}).first;
    for (weft_entity e = first + DEEP / 2 - 1; e > first; e--) weft_set(w, e, weft_child_of, {e - 1});
    for (weft_entity e = first + DEEP / 2; e < first + DEEP; e++) weft_set(w, e, weft_child_of, {e - 1});
    for (weft_entity e = first + 1; e < first + DEEP; e++) weft_set(w, e, Owes, {e - 1, 0});
    weft_get_mut(w, first, weft_transform)->layer = 5;
    weft_step(w);
    f->calls = weft_get(w, first + DEEP - 1, weft_transform)->layer;
    weft_traverse(w, first, Owes, count_visits, &f->calls);
    f->a = weft_clone(w, first, true);
    weft_defer(w);
    weft_despawn(w, first);
    weft_commit(w);
    return NULL;
}

TEST(deep_chain_is_linked_composed_walked_and_cloned_on_a_small_stack) {
    on_small_stack(use_a_deep_chain, f);
    assert_int_equal(f->calls, 5 + DEEP - 1);
    assert_int_equal(weft_world_stats(w).entities, DEEP);
    assert_true(weft_is_alive(w, f->a));
}

TEST(one_source_takes_many_sparse_edges) {
    weft_entity source = weft_spawn_empty(w);
    weft_ids targets = BATCH(w, DEEP, WEFT_TYPE(Marked));
    for (uint32_t i = 0; i < DEEP; i++) assert_ok(weft_set(w, source, Owes, {targets.first + DEEP - 1 - i, 1}));
    assert_ok(weft_batch_despawn(QUERY_OF(w, Marked)));
    assert_false(weft_has(w, source, Owes));
}

TEST(ten_thousand_dense_targets_take_under_64_mib) {
    weft_query *query = QUERY_OF(w, Likes);
    for (int i = 0; i < 10000; i++)
        weft_spawn(w, WEFT_DEFAULT(Position), WEFT_DEFAULT(Burning), WEFT_VALUE(Likes, {weft_spawn_empty(w), 0}));
    assert_int_equal(collect(query, NULL, 0), 10000);
    assert_in_range(f->heap.peak_bytes, 0, 64 * MIB);
}

TEST(memory_levels_off_as_dense_targets_come_and_go) {
    enum { FANS = 40, ROUNDS = 100 };
    weft_ids fans = BATCH(w, FANS, WEFT_TYPE(Position));
    weft_query *any = QUERY(w, .include = {WEFT_TYPE(Likes)}, .on_added = count_rows, .ctx = &f->calls);
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    weft_stats settled = {0};
    for (int round = 0; round < ROUNDS; round++) {
        for (uint32_t i = 0; i < FANS; i++) {
            weft_entity idol = weft_spawn(w, WEFT_DEFAULT(Marked));
            assert_ok(weft_set(w, fans.first + i, Likes, {idol, 0}));
            assert_ok(weft_add(w, weft_spawn(w, WEFT_VALUE(PartOf, {idol})), Frozen));
            weft_query_destroy(QUERY(w, .targeting = {{WEFT_TYPE(Follows), idol}}));
        }
        assert_int_equal(collect(any, NULL, 0), FANS);
        assert_ok(weft_checkpoint_save(checkpoint));
        WEFT_EACH_MATCH(span, w, {.include = {WEFT_TYPE(Marked)}})
            WEFT_ROWS(i, span) weft_despawn(w, span->entities[i]);
        uint32_t pruned = 0;
        assert_ok(weft_compact(w, &pruned, NULL));
        assert_int_equal(pruned, 3 * FANS);
        if (round == 10) settled = weft_world_stats(w);
    }
    assert_int_equal(f->calls, FANS * ROUNDS);
    assert_int_equal(weft_world_stats(w).archetypes, settled.archetypes);
    assert_in_range(weft_world_stats(w).bytes, 0, settled.bytes);
}

static void turn_over(weft_span *span, UNUSED double dt, void *ctx) {
    weft_world *w = span->world;
    uint64_t step = weft_world_time(w).step;
    for (uint32_t i = 0; i < span->count; i++) {
        weft_entity e = span->entities[i];
        if (e % 64) continue;
        weft_set_enabled(w, e, Burning, step % 2);
        if (step % 2)
            weft_add(w, e, Frozen);
        else
            weft_remove(w, e, Frozen);
        weft_entity spark = weft_spawn(w, WEFT_VALUE(weft_ttl, {0.05}), WEFT_VALUE(Label, {"spark"}));
        weft_spawn(w, WEFT_VALUE(weft_child_of, {spark}), WEFT_DEFAULT(weft_relative_transform),
                   WEFT_VALUE(Owes, {*(weft_entity *)ctx, 1}));
        weft_emit(w, WEFT_WORLD, Hit, {1});
    }
}

static void look_around(weft_world *w, UNUSED double dt, void *ctx) {
    fixture *f = ctx;
    WEFT_EACH_MATCH(span, w, {.include = {WEFT_TYPE(Burning)}}) count_rows(span, &f->calls);
    assert_ok(weft_traverse(w, f->a, Owes, count_visits, &f->calls));
    assert_ok(weft_archetypes_dirty(w, count_rows, &f->calls));
    checked_batch(w, &(weft_batch_desc){10, {WEFT_TYPE(Velocity)}, .recycle = true});
    assert_ok(weft_batch_add(f->query, Marked));
    assert_ok(weft_batch_despawn(f->query));
}

TEST(steady_frame_allocates_nothing) {
    for (uint32_t workers = 0; workers < 3; workers++) {
        w = fixture_reopen(f, &(weft_world_desc){.workers = workers});
        f->a = weft_spawn_empty(w);
        f->query = QUERY_OF(w, Velocity);
        BATCH(w, 10000, WEFT_TYPE(Position), WEFT_TYPE(Burning));
        weft_query *all = QUERY_OF(w, Position);
        OBSERVE(w, WEFT_WORLD, Hit, .run = count_events, .ctx = &f->calls);
        OBSERVE(w, WEFT_WORLD, weft_on_despawn, .run = count_events, .ctx = &f->calls);
        QUERY(w, .include = {WEFT_TYPE(Label)}, .on_added = count_rows, .ctx = &f->calls);
        SYSTEM(w, .phase = WEFT_PHASE_FIXED_UPDATE, .query = all, .each = turn_over, .parallel = workers > 0,
               .ctx = &f->a);
        SYSTEM(w, .phase = WEFT_PHASE_UPDATE, .run = look_around, .ctx = f, .run_if = weft_if_every(0.03, 0.01));
        weft_checkpoint *checkpoint = weft_checkpoint_create(w);
        uint64_t requests = 0;
        for (int frame = 0; frame < 40; frame++) {
            if (frame == 20) requests = f->heap.requests;
            assert_ok(weft_update(w, 1.0 / 60));
            assert_ok(weft_checkpoint_save(checkpoint));
            assert_ok(weft_checkpoint_restore(checkpoint));
            hash_of(w);
        }
        assert_int_equal(f->heap.requests, requests);
    }
}

static void replace_the_oldest(weft_world *w, UNUSED double dt, void *ctx) {
    fixture *f = ctx;
    uint64_t frame = weft_world_time(w).frame;
    weft_entity fresh = weft_spawn(w, WEFT_DEFAULT(Position));
    weft_despawn(w, f->a);
    f->a = fresh;
    if (frame % 64) return;
    char key[24];
    (void)snprintf(key, sizeof key, "%07u", (unsigned)frame);
    weft_entity child = weft_spawn(w, WEFT_VALUE(PartOf, {fresh}), WEFT_VALUE(weft_key, {key}), WEFT_DEFAULT(Tracked));
    OBSERVE(w, child, weft_on_despawn, .run = count_events, .ctx = &f->calls, .name = key);
    weft_spawn(w, WEFT_VALUE(weft_ttl, {0.5}), WEFT_VALUE(Owes, {child, 0}));
}

TEST(memory_stays_flat_through_a_million_frames_of_churn) {
    enum { BETWEEN_COMPACTIONS = 10000 };
    SYSTEM(w, .phase = WEFT_PHASE_UPDATE, .run = replace_the_oldest, .ctx = f);
    size_t early_peak = 0;
    for (int frame = 1; frame <= MILLION; frame++) {
        assert_ok(weft_update(w, 1.0 / 1000));
        if (frame % BETWEEN_COMPACTIONS == 0) assert_ok(weft_compact(w, NULL, NULL));
        if (frame == MILLION / 10) early_peak = f->heap.peak_bytes;
    }
    assert_int_equal(weft_world_time(w).step, 60000);
    assert_int_equal(f->calls, MILLION / 64);
    assert_int_equal(f->heap.peak_bytes, early_peak);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
