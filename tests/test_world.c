/* Worlds: creation, stats, errors, reserve, clear and compact. */
#include "support/support.h"

#include <math.h>

TEST(null_desc_gives_a_working_world_with_default_settings) {
    weft_world *plain = weft_world_create(NULL);
    assert_non_null(plain);
    assert_exactly(weft_world_time(plain).timestep, 1.0 / 60);
    assert_int_equal(weft_world_stats(plain).entities, 0);
    assert_int_equal(weft_world_stats(plain).systems, 0);
    assert_true(weft_is_alive(plain, weft_spawn_empty(plain)));
    assert_ok(weft_world_check(plain));
    weft_world_destroy(plain);
}

TEST(default_allocator_keeps_values_and_alignment_as_blocks_grow_large) {
    enum { COUNT = 100000 };
    weft_world *plain = weft_world_create(NULL);
    assert_ok(register_common_types(plain, &f->ledger));
    weft_entity first = weft_spawn(plain, WEFT_VALUE(Wide, {{7}}), WEFT_VALUE(Position, {1, 2}));
    for (int i = 0; i < COUNT; i++) weft_spawn(plain, WEFT_DEFAULT(Wide), WEFT_DEFAULT(Position));
    assert_aligned(weft_get(plain, first, Wide), WIDE_ALIGN);
    assert_exactly(FIELD(plain, first, Wide, lanes[0]), 7);
    assert_ok(weft_clear_entities(plain));
    first = weft_spawn(plain, WEFT_VALUE(Wide, {{8}}), WEFT_VALUE(Position, {1, 2}));
    assert_ok(weft_compact(plain, NULL, NULL));
    assert_aligned(weft_get(plain, first, Wide), WIDE_ALIGN);
    assert_exactly(FIELD(plain, first, Wide, lanes[0]), 8);
    weft_world_destroy(plain);
}

TEST(version_matches_the_header) {
    char wanted[32];
    (void)snprintf(wanted, sizeof wanted, "%d.%d.%d", WEFT_VERSION_MAJOR, WEFT_VERSION_MINOR, WEFT_VERSION_PATCH);
    assert_string_equal(weft_version(), wanted);
}

TEST(results_are_named_as_they_are_spelled) {
#define NAMED(result) assert_string_equal(weft_result_name(result), #result)
    NAMED(WEFT_OK);
    NAMED(WEFT_ERROR_ARGUMENT);
    NAMED(WEFT_ERROR_DEAD_ENTITY);
    NAMED(WEFT_ERROR_MISSING);
    NAMED(WEFT_ERROR_CONFLICT);
    NAMED(WEFT_ERROR_LIMIT);
    NAMED(WEFT_ERROR_STATE);
    NAMED(WEFT_ERROR_MEMORY);
    NAMED(WEFT_ERROR_FORMAT);
    NAMED(WEFT_ERROR_IO);
    assert_non_null(weft_result_name((weft_result)15));
}

static weft_world *create_with(fixture *f, weft_world_desc desc) {
    desc.on_error = error_log_handler(&f->log);
    return weft_world_create(&desc);
}

static void wait_for_nothing(UNUSED void *ticket, UNUSED void *ctx) {}

TEST(bad_desc_is_refused_through_its_own_handler) {
    const double timesteps[] = {-1, (double)NAN, (double)INFINITY};
    for (size_t i = 0; i < COUNT_OF(timesteps); i++)
        assert_nothing(f, create_with(f, (weft_world_desc){.timestep = timesteps[i]}), WEFT_ERROR_ARGUMENT,
                       "weft_world_create", "timestep");
    assert_nothing(f, create_with(f, (weft_world_desc){.max_entities = WEFT_MAX_SLOTS + 1}), WEFT_ERROR_LIMIT,
                   "weft_world_create", "max_entities");
    assert_nothing(f, create_with(f, (weft_world_desc){.workers = WEFT_MAX_WORKERS + 1}), WEFT_ERROR_LIMIT,
                   "weft_world_create", "workers");
    assert_nothing(f, create_with(f, (weft_world_desc){.tasks = {.wait = wait_for_nothing}}), WEFT_ERROR_ARGUMENT,
                   "weft_world_create", "enqueue");
}

TEST(header_of_another_version_is_refused) {
    weft_world_desc desc = {.on_error = error_log_handler(&f->log)};
    assert_nothing(f, weft_world_create_abi(&desc, WEFT_ABI + 1), WEFT_ERROR_CONFLICT, "weft_world_create", "header");
}

TEST(creation_that_runs_out_of_memory_says_so_once_and_keeps_nothing) {
    for (uint64_t granted = 0;; granted++) {
        test_heap heap = {0};
        heap_fail_after(&heap, granted, true);
        weft_world *created = create_with(f, (weft_world_desc){.workers = 2, .allocator = heap_allocator(&heap)});
        weft_world_destroy(created);
        assert_int_equal(heap.bytes, 0);
        if (created) break;
        assert_true(f->log.count == 1 && f->log.errors[0].code == WEFT_ERROR_MEMORY);
        f->calls += strstr(f->log.errors[0].message, "2 workers; ") != NULL;
        f->log.count = 0;
    }
    assert_true(f->calls > 0);
}

TEST(empty_world_is_small_whatever_its_ceiling) {
    fixture bare;
    fixture_open_bare(&bare, &(weft_world_desc){.max_entities = WEFT_MAX_SLOTS});
    assert_in_range(bare.heap.bytes, 1, 64 * 1024);
    fixture_close(&bare);
}

TEST(stats_count_entities_archetypes_types_and_systems) {
    weft_stats before = weft_world_stats(w);
    assert_int_equal(before.components, 0);
    weft_spawn(w, WEFT_DEFAULT(Position), WEFT_DEFAULT(Velocity));
    weft_entity lone = weft_spawn(w, WEFT_DEFAULT(Position), WEFT_DEFAULT(Health));
    SYSTEM(w, .phase = WEFT_PHASE_UPDATE, .run = count_runs, .ctx = &f->calls);
    weft_stats stats = weft_world_stats(w);
    assert_int_equal(stats.entities, 2);
    assert_int_equal(stats.archetypes, before.archetypes + 2);
    assert_int_equal(stats.components, 3);
    assert_int_equal(stats.systems, 1);
    assert_int_equal(stats.bytes, f->heap.bytes);

    assert_ok(weft_despawn(w, lone));
    assert_int_equal(weft_world_stats(w).entities, 1);
    assert_int_equal(weft_world_stats(w).components, 2);
    assert_int_equal(weft_world_stats(w).archetypes, stats.archetypes);
}

TEST(add_on_memory_comes_from_the_allocator_and_counts) {
    size_t before = weft_world_stats(w).bytes;
    char *block = weft_world_resize(w, NULL, 0, 100, 32);
    assert_aligned(block, 32);
    block[99] = 'x';
    block = weft_world_resize(w, block, 100, 300, 32);
    assert_int_equal(block[99], 'x');
    assert_int_equal(weft_world_stats(w).bytes, before + 300);
    heap_fail_after(&f->heap, 0, false);
    assert_null(weft_world_resize(w, block, 300, 600, 32));
    assert_int_equal(weft_world_stats(w).bytes, before + 300);
    weft_world_resize(w, block, 300, 0, 32);
    assert_int_equal(weft_world_stats(w).bytes, before);
}

TEST(last_error_holds_what_the_handler_got) {
    assert_ok(weft_last_error(w)->code);
    weft_entity dead = dead_entity(w);
    weft_set(w, dead, Position, {0, 0});
    assert_int_equal(weft_last_error(w)->code, WEFT_ERROR_DEAD_ENTITY);
    assert_int_equal(weft_last_error(w)->entity, dead);
    assert_int_equal(f->log.errors[0].entity, dead);
    assert_string_equal(weft_last_error(w)->message, f->log.errors[0].message);
    assert_error(f, WEFT_ERROR_DEAD_ENTITY, "weft_set", "entity");
}

TEST(add_on_error_is_reported_like_any_other) {
    assert_refused(f, weft_world_report(w, WEFT_ERROR_FORMAT, 7, "mod_load: 100%s odd"), WEFT_ERROR_FORMAT, "mod_load",
                   "100%s odd");
    assert_int_equal(weft_last_error(w)->entity, 7);
}

static void meddle(UNUSED const weft_error *error, void *ctx) {
    fixture *f = ctx;
    if (f->calls++) return;
    assert_true(weft_is_alive(f->w, f->a));
    assert_int_equal(weft_despawn(f->w, f->a), WEFT_ERROR_STATE);
}

TEST(error_handler_may_read_but_not_change_the_world) {
    fixture watched = {0};
    watched.w = weft_world_create(&(weft_world_desc){.on_error = {meddle, &watched}});
    watched.a = weft_spawn_empty(watched.w);
    assert_int_equal(weft_add(watched.w, watched.a, Unregistered), WEFT_ERROR_MISSING);
    assert_true(watched.calls > 0 && weft_is_alive(watched.w, watched.a));
    weft_world_destroy(watched.w);
}

TEST(reserved_room_takes_spawns_without_allocating) {
    enum { COUNT = 5000 };
    const weft_type *types[] = {WEFT_TYPE(Position), WEFT_TYPE(Burning)};
    assert_ok(weft_reserve(w, COUNT + 1, types, 2));
    assert_int_equal(weft_world_stats(w).entities, 0);
    weft_spawn(w, WEFT_DEFAULT(Position), WEFT_DEFAULT(Burning));
    uint64_t requests = f->heap.requests;
    for (int i = 0; i < COUNT; i++) weft_spawn(w, WEFT_DEFAULT(Position), WEFT_DEFAULT(Burning));
    assert_int_equal(f->heap.requests, requests);
}

TEST(reserve_refuses_what_it_cannot_give) {
    w = fixture_reopen(f, &(weft_world_desc){.max_entities = 10});
    assert_ok(weft_reserve(w, 10, NULL, 0));
    assert_refused(f, weft_reserve(w, 11, NULL, 0), WEFT_ERROR_LIMIT, "weft_reserve", "max_entities");
    assert_refused(f, weft_reserve(w, UINT32_MAX, NULL, 0), WEFT_ERROR_LIMIT, "weft_reserve", "max_entities");
    assert_refused(f, weft_reserve(w, 1, (const weft_type *[]){WEFT_TYPE(Unregistered)}, 1), WEFT_ERROR_MISSING,
                   "weft_reserve", "Unregistered");
}

TEST(clear_removes_entities_and_their_observers_without_despawn_events) {
    weft_entity parent = weft_spawn(w, WEFT_VALUE(Tracked, {.value = 1}), WEFT_VALUE(weft_key, {"parent"}));
    weft_entity child = weft_spawn(w, WEFT_VALUE(weft_child_of, {parent}), WEFT_VALUE(Likes, {parent, 1}),
                                   WEFT_VALUE(Owes, {parent, 1}));
    OBSERVE(w, parent, weft_on_despawn, .run = count_events, .ctx = &f->calls);
    OBSERVE(w, WEFT_WORLD, weft_on_despawn, .run = count_events, .ctx = &f->calls);
    assert_ok(weft_clear_entities(w));
    assert_int_equal(weft_world_stats(w).entities, 0);
    assert_false(weft_is_alive(w, parent) || weft_is_alive(w, child));
    assert_int_equal(f->calls, 0);
    assert_live(f, 0);
    assert_int_equal(weft_key_find(w, "parent"), WEFT_NONE);
    assert_false(weft_has_observers(w, parent, weft_on_despawn));
    assert_true(weft_has_observers(w, WEFT_WORLD, weft_on_despawn));
}

TEST(clear_keeps_systems_queries_bundles_and_resources) {
    weft_query *query = QUERY_OF(w, Position);
    weft_bundle *bundle = weft_bundle_create(
        w, &(weft_bundle_desc){"rock", .with = {{.type = WEFT_TYPE(Position)}, {.type = WEFT_TYPE(Frozen)}}});
    SYSTEM(w, .phase = WEFT_PHASE_UPDATE, .run = count_runs, .ctx = &f->calls);
    assert_ok(weft_resource_set(w, Score, {5}));
    weft_spawn(w, WEFT_DEFAULT(Position));
    assert_ok(weft_clear_entities(w));
    weft_entity rock = weft_spawn_bundle_raw(w, bundle, NULL, 0),
                novel = weft_spawn(w, WEFT_DEFAULT(Position), WEFT_DEFAULT(Enemy));
    assert_matches(query, rock, novel);
    assert_ok(weft_update(w, 0));
    assert_int_equal(f->calls, 1);
    assert_int_equal(weft_resource(w, Score)->points, 5);
}

TEST(clear_keeps_capacity) {
    for (int i = 0; i < 1000; i++) weft_spawn(w, WEFT_DEFAULT(Position));
    assert_ok(weft_clear_entities(w));
    uint64_t requests = f->heap.requests;
    for (int i = 0; i < 1000; i++) weft_spawn(w, WEFT_DEFAULT(Position));
    assert_int_equal(f->heap.requests, requests);
}

TEST(no_old_id_comes_back_after_a_clear) {
    enum { COUNT = 8, ROUNDS = 4 };
    weft_entity old[COUNT * ROUNDS];
    for (uint32_t round = 0; round < ROUNDS; round++) {
        weft_ids batch = BATCH(w, COUNT / 2, WEFT_TYPE(Position));
        for (uint32_t i = 0; i < COUNT; i++)
            old[round * COUNT + i] = i < batch.count ? weft_ids_at(batch, i) : weft_spawn_empty(w);
        for (uint32_t i = 0; i < round * COUNT; i++) assert_false(weft_is_alive(w, old[i]));
        assert_ok(weft_despawn(w, old[round * COUNT + round]));
        assert_ok(weft_clear_entities(w));
    }
}

TEST(clear_discards_and_closes_an_open_defer) {
    weft_entity e = weft_spawn_empty(w);
    weft_defer(w);
    weft_defer(w);
    weft_entity staged = weft_spawn(w, WEFT_VALUE(Tracked, {.value = 1}));
    assert_ok(weft_set(w, e, Tracked, {.value = 2}));
    assert_ok(weft_despawn(w, e));
    assert_ok(weft_clear_entities(w));
    assert_false(weft_is_staging(w));
    assert_live(f, 0);
    assert_ok(weft_commit(w));
    BATCH(w, 3, WEFT_TYPE(Position));
    for (int i = 0; i < 3; i++) weft_spawn_empty(w);
    assert_false(weft_is_alive(w, staged) || weft_is_alive(w, e));
    assert_int_equal(weft_world_stats(w).entities, 6);
}

TEST(compact_shrinks_storage_and_keeps_rows_in_order) {
    enum { COUNT = 4000, KEPT = 10 };
    weft_query *query = QUERY_OF(w, Position);
    weft_ids ids = BATCH(w, COUNT, WEFT_TYPE(Position), WEFT_TYPE(Burning), WEFT_TYPE(Tracked));
    for (uint32_t i = KEPT; i < COUNT; i++) assert_ok(weft_despawn(w, weft_ids_at(ids, i)));
    assert_ok(weft_set_enabled(w, weft_ids_at(ids, 3), Burning, false));
    weft_entity before[KEPT], after[KEPT];
    collect(query, before, KEPT);
    size_t bytes = f->heap.bytes;
    uint64_t hash = hash_of(w);
    uint32_t pruned = 99, shrunk = 0;
    assert_ok(weft_compact(w, &pruned, &shrunk));
    assert_int_equal(pruned, 0);
    assert_int_equal(shrunk, 1);
    assert_true(f->heap.bytes + (COUNT / 2) * sizeof(Tracked) < bytes);
    assert_int_equal(collect(query, after, KEPT), KEPT);
    assert_memory_equal(before, after, sizeof before);
    assert_int_equal(hash_of(w), hash);

    assert_ok(weft_compact(w, &pruned, &shrunk));
    assert_int_equal(pruned + shrunk, 0);
}

TEST(archetype_emptied_and_compacted_takes_rows_again) {
    weft_entity e = weft_spawn(w, WEFT_VALUE(Position, {1, 2}));
    assert_ok(weft_add(w, e, Burning));
    assert_ok(weft_remove(w, e, Burning));
    assert_ok(weft_compact(w, NULL, NULL));
    assert_ok(weft_set(w, e, Burning, {3}));
    assert_exactly(FIELD(w, e, Position, y), 2);
    assert_true(weft_is_enabled(w, e, Burning));
}

TEST(destroy_runs_no_callback_and_drops_staged_values) {
    fixture doomed;
    weft_world *d = fixture_open(&doomed, NULL);
    QUERY(d, .include = {WEFT_TYPE(Tracked)}, .on_removed = count_rows, .ctx = &f->calls);
    OBSERVE(d, WEFT_WORLD, weft_on_despawn, .run = count_events, .ctx = &f->calls);
    weft_entity e = weft_spawn(d, WEFT_DEFAULT(Tracked));
    assert_ok(weft_checkpoint_save(weft_checkpoint_create(d)));
    weft_query *gone = QUERY_OF(d, Tracked);
    weft_defer(d);
    weft_spawn(d, WEFT_DEFAULT(Tracked));
    assert_ok(weft_set(d, e, Tracked, {.value = 1}));
    assert_ok(weft_batch_set(gone, WEFT_VALUE(Tracked, {.value = 2})));
    weft_query_destroy(gone);
    weft_world_destroy(d);
    assert_int_equal(f->calls, 0);
    assert_int_equal(doomed.ledger.live, 0);
    assert_int_equal(doomed.heap.bytes, 0);
    assert_int_equal(doomed.log.count, 0);
}

static void destroy_world(weft_world *w, UNUSED double dt, UNUSED void *ctx) { weft_world_destroy(w); }
static void destroy_on_event(weft_world *w, UNUSED weft_entity address, UNUSED const void *event, UNUSED void *ctx) {
    weft_world_destroy(w);
}
static void destroy_from_job(weft_world *w, UNUSED fixture *f) { weft_world_destroy(w); }

TEST(destroy_is_refused_inside_a_system_observer_or_job) {
    SYSTEM(w, .phase = WEFT_PHASE_UPDATE, .run = destroy_world);
    weft_update(w, 0);
    assert_error(f, WEFT_ERROR_STATE, "weft_world_destroy", "");
    OBSERVE(w, WEFT_WORLD, Ping, .run = destroy_on_event);
    weft_signal(w, WEFT_WORLD, Ping);
    assert_error(f, WEFT_ERROR_STATE, "weft_world_destroy", "");
    in_job(f, destroy_from_job);
    assert_error(f, WEFT_ERROR_STATE, "weft_world_destroy", "");
}

TEST(check_finds_a_target_overwritten_through_a_pointer) {
    weft_entity a = weft_spawn_empty(w), b = weft_spawn_empty(w);
    weft_entity e = weft_spawn(w, WEFT_VALUE(Likes, {a, 1}), WEFT_VALUE(weft_child_of, {a}), WEFT_VALUE(Owes, {a, 1}));
    const weft_type *types[] = {WEFT_TYPE(Likes), WEFT_TYPE(weft_child_of), WEFT_TYPE(Owes)};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        weft_entity *target = (weft_entity *)weft_get_raw(w, e, types[i]);
        *target = b;
        assert_refused(f, weft_world_check(w), WEFT_ERROR_STATE, "weft_world_check", types[i]->name);
        *target = a;
        assert_ok(weft_world_check(w));
    }
}

TEST(check_finds_a_key_overwritten_through_a_pointer) {
    weft_entity e = weft_spawn(w, WEFT_VALUE(weft_key, {"right"}));
    weft_key *key = (weft_key *)weft_get(w, e, weft_key);
    weft_key right = *key;
    key->text = "wrong";
    assert_refused(f, weft_world_check(w), WEFT_ERROR_STATE, "weft_world_check", "key");
    *key = right;
}

TEST(world_cannot_be_destroyed_under_a_loop_that_will_close_itself) {
    weft_spawn(w, WEFT_DEFAULT(Health));
    WEFT_EACH_MATCH(span, w, {.include = {WEFT_TYPE(Health)}}) weft_world_destroy(w);
    assert_error(f, WEFT_ERROR_STATE, "weft_world_destroy", "WEFT_EACH");
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
