/* Jobs on real threads: the same result however they are run. Workers make no assertion of their own. */
#define _POSIX_C_SOURCE 200809L
#include "support/host.h"
#include "support/sparse.h"

#include <pthread.h>
#include <sched.h>

enum { CROWD = 24000, FRAMES = 6 };

/* Each row's fate follows from its ID and the step. Entity 1 is the landmark, which no job writes. */
static void live(weft_span *span, UNUSED double dt, UNUSED void *ctx) {
    weft_world *w = span->world;
    Health *health = weft_column_mut(span, Health);
    WEFT_ROWS(i, span) {
        weft_entity e = span->entities[i], child;
        weft_random dice;
        weft_random_seed(&dice, e * 31 + weft_world_time(w).step);
        health[i].points += weft_get(w, 1, Shield)->strength;
        char text[16];
        switch (weft_random_below(&dice, 100)) {
        case 0: weft_despawn(w, e); break;
        case 1:
            child = weft_spawn(w, WEFT_DEFAULT(Burning), WEFT_VALUE(weft_child_of, {e}));
            weft_spawn(w, WEFT_VALUE(Owes, {child, 1}), WEFT_VALUE(Aim, {child}), WEFT_DEFAULT(Tracked));
            weft_set(w, e, Aim, {child});
            break;
        case 2: weft_set_enabled(w, e, Burning, false); break;
        case 3: weft_set_enabled(w, 1, Shield, e % 2); break;
        case 4: weft_set(w, e, Likes, {1, health[i].points}); break;
        case 5: weft_remove(w, e, Likes); break;
        case 6: weft_emit(w, WEFT_WORLD, Hit, {(int32_t)slot_of(e)}); break;
        case 7:
            (void)snprintf(text, sizeof text, "%u", slot_of(e) % 50);
            weft_set(w, e, Label, {text});
            break;
        case 8: weft_set(w, e, Tracked, {.value = health[i].points}); break;
        case 9: weft_batch_spawn(w, &(weft_batch_desc){2, .types = {WEFT_TYPE(Position)}}); break;
        case 10: weft_clone(w, e, false); break;
        default: break;
        }
    }
}

static void rekindle(weft_span *span, UNUSED double dt, UNUSED void *ctx) {
    WEFT_ROWS(i, span)
        if (span->entities[i] % 3 == 0) weft_set_enabled(span->world, span->entities[i], Burning, true);
}

static void fold(weft_world *w, uint64_t number) {
    Score *score = weft_resource_mut(w, Score);
    score->points = (int64_t)(((uint64_t)score->points * 1000003 + number) >> 1);
}

static void fold_hit(weft_world *w, UNUSED weft_entity address, const void *event, UNUSED void *ctx) {
    fold(w, (uint64_t)((const Hit *)event)->damage);
}

static void fold_entity(weft_world *w, UNUSED weft_entity address, const void *event, UNUSED void *ctx) {
    fold(w, ((const weft_on_spawn *)event)->entity);
}

/* The order of events goes into a resource, so the hash covers it along with IDs, row order and values. */
static void build_scene(weft_world *w, uint32_t crowd, bool parallel) {
    weft_spawn(w, WEFT_VALUE(Shield, {2}));
    BATCH(w, crowd, WEFT_TYPE(Health), WEFT_TYPE(Burning));
    BATCH(w, crowd / 7, WEFT_TYPE(Health), WEFT_TYPE(Burning), WEFT_TYPE(Enemy));
    assert_ok(weft_resource_set(w, Score, {0}));
    OBSERVE(w, WEFT_WORLD, Hit, .run = fold_hit);
    OBSERVE(w, WEFT_WORLD, weft_on_spawn, .run = fold_entity);
    OBSERVE(w, WEFT_WORLD, weft_on_despawn, .run = fold_entity);
    SYSTEM(w, "live", WEFT_PHASE_FIXED_UPDATE, .each = live, .parallel = parallel,
           .query = QUERY(w, .include = {WEFT_TYPE(Health), WEFT_TYPE(Burning)}));
    SYSTEM(w, "rekindle", WEFT_PHASE_FIXED_UPDATE, .each = rekindle, .parallel = parallel,
           .query = QUERY(w, .disabled = {WEFT_TYPE(Burning)}, .masked = true));
}

static uint64_t run_scene(fixture *f, weft_world_desc desc, uint32_t crowd) {
    weft_world *w = fixture_reopen(f, &desc);
    build_scene(w, crowd, true);
    for (int frame = 0; frame < FRAMES; frame++) assert_ok(weft_update(w, 1.0 / 60));
    assert_true(count_with(w, Owes) > crowd / 100 && weft_resource(w, Score)->points != 0);
    return hash_of(w);
}

TEST(result_is_the_same_on_any_number_of_workers_and_on_a_backwards_host) {
    const uint32_t workers[] = {2, 3, 8, 32}, crowds[] = {300, CROWD};
    for (size_t c = 0; c < COUNT_OF(crowds); c++) {
        uint64_t alone = run_scene(f, (weft_world_desc){.workers = 1}, crowds[c]);
        for (size_t i = 0; i < COUNT_OF(workers); i++)
            assert_int_equal(run_scene(f, (weft_world_desc){.workers = workers[i]}, crowds[c]), alone);
        for (int threaded = 0; threaded < 2; threaded++) {
            host tasks = {.threaded = threaded};
            assert_int_equal(run_scene(f, hosted_by(&tasks), crowds[c]), alone);
            assert_int_equal(tasks.most > 1, crowds[c] == CROWD);
        }
    }
}

/* Jobs write their rows' sparse values in place, read others', loop over a sparse tag, and add and remove. */
static void sicken(weft_span *span, UNUSED double dt, void *selected) {
    weft_world *w = span->world;
    weft_lookup prey = weft_lookup_of(w, Prey);
    uint32_t watchers = 0;
    if (span->entities[0] % 16 == 0) watchers = collect(selected, NULL, 0);
    WEFT_ROWS(i, span) {
        weft_entity e = span->entities[i], other = 1 + (e * 7919 + weft_world_time(w).step) % CROWD;
        const Prey *hunted = weft_lookup_get(&prey, other, Prey);
        Poison *poison = weft_get_mut(w, e, Poison);
        poison->damage += (int32_t)(watchers + (hunted ? slot_of(hunted->at) : 1));
        switch ((e + weft_world_time(w).step) % 8) {
        case 0: weft_remove(w, e, Poison); break;
        case 1: weft_set(w, other, Poison, {poison->damage}); break;
        case 2: weft_set(w, e, Prey, {weft_spawn(w, WEFT_DEFAULT(Charm), WEFT_VALUE(Remark, {"young"}))}); break;
        case 3: weft_add(w, e, Frozen); break;
        case 4: weft_add(w, other, Selected); break;
        case 5: weft_mark_dirty(w, e, Poison); break;
        default: break;
        }
    }
}

static uint64_t run_epidemic(fixture *f, weft_world_desc desc, uint32_t spacing) {
    weft_world *w = fixture_reopen_sparse(f, &desc);
    BATCH(w, CROWD, WEFT_TYPE(Health));
    for (weft_entity e = 1; e <= CROWD; e += spacing) assert_ok(weft_add(w, e, Poison));
    SYSTEM(w, .phase = WEFT_PHASE_FIXED_UPDATE, .each = sicken, .parallel = true, .ctx = QUERY_OF(w, Selected),
           .query = QUERY(w, .include = {WEFT_TYPE(Poison)}, .masked = spacing < 10));
    for (int frame = 0; frame < FRAMES; frame++) assert_ok(weft_step(w));
    assert_true(weft_query_count(QUERY_OF(w, Charm)) > CROWD / spacing / 8);
    return hash_of(w);
}

TEST(sparse_components_rare_and_common_give_the_same_result_on_any_workers) {
    for (uint32_t spacing = 3; spacing < 400; spacing *= 67) {
        host tasks = {.threaded = true};
        uint64_t alone = run_epidemic(f, (weft_world_desc){.workers = 1}, spacing);
        assert_int_equal(run_epidemic(f, (weft_world_desc){.workers = 4}, spacing), alone);
        assert_int_equal(run_epidemic(f, hosted_by(&tasks), spacing), alone);
    }
}

static void count_followers(weft_span *span, void *ctx) {
    uint32_t rows = 0;
    for (int i = 0; i < 100; i++) rows = collect(ctx, NULL, 0);
    for (uint32_t i = 0; i < span->count; i++) weft_column_mut(span, Health)[i].points = (int32_t)rows;
}

TEST(jobs_loop_together_over_archetypes_that_stay_empty_and_that_fill_again) {
    w = fixture_reopen(f, &(weft_world_desc){.workers = 4});
    weft_entity last = weft_ids_at(BATCH(w, CROWD, WEFT_TYPE(Health)), CROWD - 1);
    weft_query *followers = QUERY_OF(w, Follows), *crowd = QUERY_OF(w, Health);
    for (weft_entity e = 1; e <= 30; e++) assert_ok(weft_despawn(w, weft_spawn(w, WEFT_VALUE(Follows, {e, 0}))));
    for (int32_t round = 0; round < 3; round++) {
        assert_ok(weft_query_parallel(crowd, count_followers, followers));
        assert_int_equal(FIELD(w, last, Health, points), round);
        for (int i = 0; i < 300; i++) assert_int_equal(collect(followers, NULL, 0), round);
        weft_spawn(w, WEFT_VALUE(Follows, {1 + (weft_entity)round, 0}));
    }
}

TEST(parallel_is_the_only_change_that_a_system_needs) {
    uint64_t parallel = run_scene(f, (weft_world_desc){.workers = 2}, CROWD);
    w = fixture_reopen(f, NULL);
    build_scene(w, CROWD, false);
    for (int frame = 0; frame < FRAMES; frame++) assert_ok(weft_update(w, 1.0 / 60));
    assert_int_equal(hash_of(w), parallel);
}

static void stamp_span(weft_span *span, UNUSED void *ctx) {
    Position *position = weft_column_mut(span, Position);
    for (uint32_t i = 0; i < span->count; i++) position[i] = (Position){position[i].x + 1, (float)span->first_row};
}

TEST(cuts_fall_on_chunks_cover_each_row_once_and_ignore_the_worker_count) {
    uint64_t hash = 0;
    for (uint32_t workers = 1; workers <= 5; workers += 4) {
        w = fixture_reopen(f, &(weft_world_desc){.workers = workers});
        BATCH(w, CROWD + 77, WEFT_TYPE(Position));
        BATCH(w, 5, WEFT_TYPE(Position), WEFT_TYPE(Enemy));
        weft_query *query = QUERY_OF(w, Position);
        assert_ok(weft_query_parallel(query, stamp_span, NULL));
        WEFT_EACH(span, query) {
            const Position *position = weft_column(span, Position);
            WEFT_ROWS(i, span) {
                assert_true(position[i].x == 1 && (uint32_t)position[i].y % WEFT_CHUNK_ROWS == 0);
                f->calls += position[i].y == (float)i;
            }
        }
        assert_true(f->calls > 2 && (!hash || hash == hash_of(w)));
        hash = hash_of(w);
    }
}

#ifndef WEFT_NO_THREADS
static void meet(UNUSED weft_span *span, void *ctx) {
    __atomic_add_fetch((int *)ctx, 1, __ATOMIC_RELAXED);
    while (__atomic_load_n((int *)ctx, __ATOMIC_RELAXED) < 2) sched_yield();
}

/* The first job waits for a second, so this returns only if they really overlap. */
TEST(pool_runs_jobs_at_the_same_time_again_and_again) {
    w = fixture_reopen(f, &(weft_world_desc){.workers = 2});
    BATCH(w, CROWD, WEFT_TYPE(Position));
    weft_query *query = QUERY_OF(w, Position);
    for (int round = 0; round < 50; round++) {
        int arrived = 0;
        assert_ok(weft_query_parallel(query, meet, &arrived));
        assert_true(arrived >= 2);
    }
}
#endif

static bool sum_visits(weft_entity e, UNUSED uint32_t depth, void *ctx) {
    *(int32_t *)ctx += (int32_t)e;
    return true;
}

static void read_widely(weft_span *span, void *ctx) {
    weft_world *w = span->world;
    const fixture *f = ctx;
    weft_type by_name = {.name = "Score"};
    int32_t sum = (int32_t)(weft_query_count(f->query) + weft_key_find(w, "root"));
    sum += (int32_t)((const Score *)weft_resource_raw(w, &by_name))->points;
    WEFT_EACH(inner, f->query) sum += (int32_t)inner->count;
    WEFT_EACH_MATCH(inner, w, {.include = {WEFT_TYPE(Owes)}}) sum += (int32_t)inner->count;
    weft_traverse(w, f->a, Owes, sum_visits, &sum);
    weft_walk_up(w, f->c, Owes, 0, sum_visits, &sum);
    weft_archetypes_with(w, Owes, count_rows, &sum);
    for (uint32_t i = 0; i < span->count; i++) weft_get_mut(w, span->entities[i], Health)->points = sum;
}

TEST(jobs_read_the_world_together) {
    w = fixture_reopen(f, &(weft_world_desc){.workers = 4});
    f->a = weft_spawn(w, WEFT_VALUE(weft_key, {"root"}));
    f->b = weft_spawn(w, WEFT_VALUE(Owes, {f->a, 0}));
    f->query = QUERY(w, .changed = {WEFT_TYPE(Owes)});
    f->c = weft_spawn(w, WEFT_VALUE(Owes, {f->b, 0}), WEFT_DEFAULT(Enemy));
    assert_ok(weft_resource_set(w, Score, {100}));
    BATCH(w, CROWD, WEFT_TYPE(Health));
    weft_query *crowd = QUERY_OF(w, Health);
    assert_ok(weft_query_parallel(crowd, read_widely, f));
    WEFT_EACH(span, crowd)
        WEFT_ROWS(i, span) assert_int_equal(weft_column(span, Health)[i].points, 2 + 1 + 100 + 2 + 2 + 5 + 3 + 2);
    assert_matches(f->query, f->b, f->c);
}

static void hunt(weft_span *span, void *ctx) {
    const fixture *f = ctx;
    for (uint32_t i = 0; i < span->count; i += 64) {
        WEFT_EACH(prey, f->query) {
            if (prey->world != span->world || weft_is_despawning(prey->world, prey->entities[0])) continue;
            weft_despawn(prey->world, prey->entities[0]);
            weft_add(prey->world, span->entities[i], Marked);
        }
    }
}

TEST(each_jobs_nested_loops_carry_its_own_context) {
    uint32_t hunters[2];
    for (uint32_t run = 0; run < 2; run++) {
        w = fixture_reopen(f, &(weft_world_desc){.workers = run ? 4 : 1});
        f->a = weft_spawn(w, WEFT_DEFAULT(Enemy));
        f->query = QUERY_OF(w, Enemy);
        BATCH(w, CROWD, WEFT_TYPE(Health));
        assert_ok(weft_query_parallel(QUERY_OF(w, Health), hunt, f));
        assert_false(weft_is_alive(w, f->a));
        hunters[run] = weft_query_count(QUERY_OF(w, Marked));
    }
    /* One for each job. */
    assert_in_range(hunters[0], 2, 65);
    assert_int_equal(hunters[1], hunters[0]);
}

static void fail_now_and_then(weft_span *span, UNUSED void *ctx) {
    for (uint32_t i = 0; i < span->count; i++)
        if (span->entities[i] % (CROWD / 8) == 0)
            weft_set_enabled(span->world, span->entities[i], Health, true),
                weft_add(span->world, span->entities[i] + WEFT_MAX_SLOTS, Frozen);
}

TEST(errors_reach_the_handler_in_row_order) {
    host tasks = {.threaded = true};
    const weft_world_desc descs[] = {{.workers = 8}, hosted_by(&tasks)};
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        w = fixture_reopen(f, &descs[i]);
        BATCH(w, CROWD, WEFT_TYPE(Health));
        assert_int_equal(weft_query_parallel(QUERY_OF(w, Health), fail_now_and_then, NULL), WEFT_ERROR_ARGUMENT);
        for (weft_entity e = CROWD / 8; e <= CROWD; e += CROWD / 8) {
            assert_error(f, WEFT_ERROR_ARGUMENT, "weft_set_enabled", "Health");
            assert_int_equal(f->log.errors[0].entity, e + WEFT_MAX_SLOTS);
            assert_error(f, WEFT_ERROR_DEAD_ENTITY, "weft_add", "entity");
        }
    }
}

static void change_the_real_world(weft_span *span, UNUSED double dt, void *ctx) {
    weft_world *real = ctx;
    weft_despawn(real, span->entities[0]);
    weft_set(real, span->entities[0], Health, {0});
    weft_spawn_empty(real);
}

TEST(jobs_that_all_change_the_real_world_are_refused_without_a_race) {
    w = fixture_reopen(f, &(weft_world_desc){.workers = 4});
    BATCH(w, CROWD, WEFT_TYPE(Health));
    SYSTEM(w, "rogue", WEFT_PHASE_UPDATE, .query = QUERY_OF(w, Health), .each = change_the_real_world, .parallel = true,
           .ctx = w);
    uint64_t hash = hash_of(w);
    assert_refused(f, weft_update(w, 0), WEFT_ERROR_STATE, "weft_despawn", "rogue");
    assert_int_equal(hash_of(w), hash);
}

static void *run_frames(void *world) {
    for (int frame = 0; frame < FRAMES; frame++) weft_update(world, 1.0 / 60);
    return NULL;
}

TEST(separate_worlds_run_on_separate_threads) {
    static fixture worlds[3];
    pthread_t threads[COUNT_OF(worlds)];
    uint64_t wanted = run_scene(f, (weft_world_desc){0}, CROWD / 4);
    for (uint32_t i = 0; i < COUNT_OF(worlds); i++)
        build_scene(fixture_open(&worlds[i], &(weft_world_desc){.workers = i + 1}), CROWD / 4, true);
    for (size_t i = 0; i < COUNT_OF(worlds); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_frames, worlds[i].w), 0);
    for (size_t i = 0; i < COUNT_OF(worlds); i++) pthread_join(threads[i], NULL);
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        assert_int_equal(hash_of(worlds[i].w), wanted);
        fixture_close(&worlds[i]);
    }
}

TEST(most_workers_allowed_start_and_stop) {
    w = fixture_reopen(f, &(weft_world_desc){.workers = WEFT_MAX_WORKERS});
    weft_entity last = weft_ids_at(BATCH(w, CROWD, WEFT_TYPE(Position)), CROWD - 1);
    assert_ok(weft_query_parallel(QUERY_OF(w, Position), stamp_span, NULL));
    assert_exactly(FIELD(w, last, Position, x), 1);
}

TEST(query_too_large_for_the_smallest_jobs_is_still_covered_once) {
    w = fixture_reopen(f, &(weft_world_desc){.workers = 3});
    BATCH(w, 8 * CROWD + 1, WEFT_TYPE(Position));
    weft_query *query = QUERY_OF(w, Position);
    assert_ok(weft_query_parallel(query, stamp_span, NULL));
    WEFT_EACH(span, query)
        WEFT_ROWS(i, span) f->calls += weft_column(span, Position)[i].x == 1;
    assert_int_equal(f->calls, 8 * CROWD + 1);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
