/* Checkpoints: taking a world back. */
#include "support/support.h"

/* A few calls of every kind, chosen by the world's own generator and `input`. */
static void play(weft_world *w, uint32_t input) {
    weft_random *random = weft_resource_mut(w, weft_random);
    for (int32_t i = 0; i < 6; i++) {
        weft_entity all[256];
        weft_spawn(w, WEFT_VALUE(Health, {i}), WEFT_DEFAULT(Burning));
        weft_query *query = QUERY(w, .include = {WEFT_TYPE(Health)}, .temp = true);
        uint32_t count = collect(query, all, 256);
        weft_entity e = all[weft_random_below(random, count)], other = all[weft_random_below(random, count)];
        switch ((weft_random_below(random, 12) + input) % 12) {
        case 0: weft_despawn(w, e); break;
        case 1: weft_set(w, e, Tracked, {.value = i}); break;
        case 2: weft_set(w, e, Likes, {other, i}); break;
        case 3: weft_set(w, e, Owes, {other, i}), weft_set(w, e, Owes, {e, i}); break;
        case 4: weft_spawn(w, WEFT_VALUE(weft_child_of, {e}), WEFT_DEFAULT(Health)); break;
        case 5: weft_set_enabled(w, e, Burning, !weft_has(w, e, Burning) && weft_add(w, e, Burning) == WEFT_OK); break;
        case 6: weft_get_mut(w, e, Health)->points++; break;
        case 7: weft_set(w, e, Label, {i % 2 ? "odd" : "even"}); break;
        case 8: weft_resource_set(w, Score, {i}); break;
        case 9: weft_resource_remove(w, Score); break;
        case 10: weft_batch_add(query, Frozen); break;
        default: weft_batch_remove(query, Frozen);
        }
        if (count > 60) weft_despawn(w, all[0]), weft_despawn(w, other);
        weft_query_destroy(query);
    }
    assert_ok(weft_step(w));
}

TEST(world_that_mispredicts_compacts_and_rolls_back_matches_one_that_ran_straight) {
    enum { FRAMES = 80, RING = 4 };
    uint64_t straight[FRAMES];
    for (int frame = 0; frame < FRAMES; frame++) {
        straight[frame] = hash_of(w);
        play(w, 0);
    }
    w = fixture_reopen(f, NULL);
    weft_checkpoint *ring[RING];
    for (int i = 0; i < RING; i++) ring[i] = weft_checkpoint_create(w);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        for (uint32_t ahead = 0; ahead <= frame % RING; ahead++) {
            assert_ok(weft_checkpoint_save(ring[(frame + ahead) % RING]));
            play(w, frame + 1);
        }
        if (frame % 3 == 0) assert_ok(weft_compact(w, NULL, NULL));
        if (frame % 17 == 0) assert_ok(weft_clear_entities(w));
        assert_restores(w, ring[frame % RING], straight[frame]);
        play(w, 0);
    }
}

TEST(checkpoints_can_be_restored_in_any_order_and_as_often_as_needed) {
    enum { COUNT = 5 };
    weft_checkpoint *checkpoints[COUNT];
    uint64_t hashes[COUNT];
    for (int i = 0; i < COUNT; i++) {
        checkpoints[i] = saved_now(w);
        hashes[i] = hash_of(w);
        play(w, 0);
    }
    for (int i = 0; i < COUNT * COUNT; i++) {
        assert_restores(w, checkpoints[i / COUNT], hashes[i / COUNT]);
        assert_restores(w, checkpoints[i % COUNT], hashes[i % COUNT]);
    }
    for (int i = 0; i < COUNT; i += 2) weft_checkpoint_destroy(checkpoints[i]);
    assert_restores(w, checkpoints[1], hashes[1]);
}

TEST(used_checkpoint_notices_a_lone_write_of_any_kind) {
    weft_entity a = weft_spawn_empty(w), b = weft_spawn_empty(w);
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Burning), WEFT_VALUE(Owes, {a, 0}), WEFT_VALUE(Owes, {b, 0}));
    assert_ok(weft_resource_set(w, Score, {0}));
    Score *score = weft_resource_mut(w, Score);
    weft_checkpoint *before = saved_now(w), *after = saved_now(w);
    for (int way = 0; way < 7; way++) {
        uint64_t old_hash = hash_of(w);
        assert_ok(weft_checkpoint_save(before));
        switch (way) {
        case 0: score->points++; break;
        case 1: weft_set(w, e, Burning, {1}); break;
        case 2: weft_set_enabled(w, e, Burning, false); break;
        case 3: weft_set(w, e, Owes, {b, 1}); break;
        case 4: weft_set(w, e, Owes, {e, 1}); break;
        case 5: weft_defer(w), weft_despawn(w, weft_spawn_empty(w)), weft_commit(w); break;
        default: weft_defer(w), weft_despawn(w, weft_spawn_empty(w)), weft_commit(w), weft_frame_end(w);
        }
        uint64_t new_hash = hash_of(w);
        assert_int_not_equal(new_hash, old_hash);
        assert_ok(weft_checkpoint_save(after));
        assert_restores(w, before, old_hash);
        assert_restores(w, after, new_hash);
    }
}

TEST(ids_repeat_after_a_restore_and_later_ones_are_dead) {
    dead_entity(w);
    weft_checkpoint *checkpoint = saved_now(w);
    weft_entity recycled = weft_spawn_empty(w), first = BATCH(w, 5000, WEFT_TYPE(Health)).first;
    assert_ok(weft_checkpoint_restore(checkpoint));
    assert_false(weft_is_alive(w, recycled) || weft_has(w, first + 4999, Health));
    assert_int_equal(weft_spawn_empty(w), recycled);
    assert_int_equal(BATCH(w, 10, NULL).first, first);
}

TEST(iteration_order_is_that_of_a_run_that_never_saw_the_new_archetypes) {
    const weft_type *tags[] = {WEFT_TYPE(Frozen), WEFT_TYPE(Enemy), WEFT_TYPE(Marked), WEFT_TYPE(Stunned)};
    weft_entity orders[2][4];
    for (int detour = 0; detour < 2; detour++) {
        w = fixture_reopen(f, NULL);
        weft_query *query = QUERY_OF(w, Position);
        weft_checkpoint *checkpoint = saved_now(w);
        for (int i = 3; detour && i >= 0; i--) BATCH(w, 1, WEFT_TYPE(Position), tags[i]);
        assert_ok(weft_checkpoint_restore(checkpoint));
        for (int i = 0; i < 4; i++) BATCH(w, 1, WEFT_TYPE(Position), tags[i]);
        assert_int_equal(collect(query, orders[detour], 4), 4);
    }
    assert_memory_equal(orders[0], orders[1], sizeof orders[0]);
}

typedef Hit Setting;
WEFT_DECLARE(Setting);

TEST(transient_components_and_clocks_go_back_but_transient_resources_stay) {
    assert_ok(weft_register_component(w, Hit, .transient = true));
    assert_ok(weft_register_resource(w, Setting, .transient = true));
    weft_entity e = weft_spawn(w, WEFT_VALUE(Hit, {1}));
    assert_ok(weft_resource_set(w, Setting, {1}));
    assert_ok(weft_update(w, 0.025));
    weft_time then = weft_world_time(w);
    weft_checkpoint *checkpoint = saved_now(w);
    assert_ok(weft_set(w, e, Hit, {2}));
    assert_ok(weft_resource_set(w, Setting, {2}));
    assert_ok(weft_update(w, 1));
    assert_ok(weft_checkpoint_restore(checkpoint));
    weft_time now = weft_world_time(w);
    assert_true(now.step == then.step && now.frame == then.frame && now.elapsed == then.elapsed &&
                now.fraction == then.fraction);
    assert_int_equal(FIELD(w, e, Hit, damage), 1);
    assert_int_equal(weft_resource(w, Setting)->damage, 2);
}

TEST(entity_observers_go_back_and_world_observers_stay) {
    weft_entity e = weft_spawn_empty(w), other = weft_spawn_empty(w);
    OBSERVE(w, e, Ping, .run = observer_says, .ctx = SAYS(f, "once"), .once = true, .name = "named");
    OBSERVE(w, e, Ping, .run = observer_says, .ctx = SAYS(f, "always"));
    weft_checkpoint *checkpoint = saved_now(w);
    assert_ok(weft_signal(w, e, Ping));
    assert_ok(weft_despawn(w, e));
    assert_ok(weft_compact(w, NULL, NULL));
    OBSERVE(w, other, Ping, .run = observer_says, .ctx = SAYS(f, "later"));
    OBSERVE(w, WEFT_WORLD, weft_on_after_restore, .run = observer_says, .ctx = SAYS(f, "restored"));
    OBSERVE(w, WEFT_WORLD, weft_on_spawn, .run = observer_says, .ctx = SAYS(f, "spawned"));
    assert_ok(weft_checkpoint_restore(checkpoint));
    assert_ok(weft_signal(w, e, Ping));
    assert_ok(weft_signal(w, other, Ping));
    assert_ok(weft_checkpoint_restore(checkpoint));
    assert_ok(weft_stop_observing(w, &(weft_observer_desc){e, WEFT_TYPE(Ping), .name = "named"}));
    assert_ok(weft_signal(w, e, Ping));
    assert_notes(f, "once always restored once always restored always");
}

TEST(types_registered_after_the_save_are_emptied) {
    weft_entity e = weft_spawn_empty(w);
    uint64_t hash = hash_of(w);
    weft_checkpoint *checkpoint = saved_now(w);
    assert_ok(weft_register_component(w, Hit, .opaque = true));
    assert_ok(weft_register_resource(w, Setting, .opaque = true));
    assert_ok(weft_set(w, e, Hit, {1}));
    assert_ok(weft_resource_set(w, Setting, {1}));
    assert_restores(w, checkpoint, hash);
    assert_true(!weft_has(w, e, Hit) && !weft_resource(w, Setting));
}

TEST(used_checkpoint_copies_only_changed_columns_and_allocates_nothing) {
    weft_entity e = BATCH(w, 100, WEFT_TYPE(Tracked), WEFT_TYPE(Position)).first;
    weft_checkpoint *checkpoint = saved_now(w);
    assert_live(f, 200);
    assert_ok(weft_checkpoint_restore(checkpoint));
    int64_t copies = f->ledger.copies;
    uint64_t requests = f->heap.requests;
    for (int round = 0; round < 3; round++) {
        assert_ok(weft_set(w, e, Position, {1, 2}));
        assert_ok(weft_checkpoint_save(checkpoint));
        assert_ok(weft_set(w, e, Position, {3, 4}));
        assert_ok(weft_checkpoint_restore(checkpoint));
    }
    assert_int_equal(f->ledger.copies, copies);
    assert_int_equal(f->heap.requests, requests);
    weft_checkpoint_destroy(checkpoint);
    assert_live(f, 100);
}

TEST(empty_checkpoint_cannot_be_restored_and_a_failed_copy_empties_it) {
    BATCH(w, 3, WEFT_TYPE(Tracked));
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    assert_refused(f, weft_checkpoint_restore(checkpoint), WEFT_ERROR_STATE, "weft_checkpoint_restore",
                   "weft_checkpoint_save");
    assert_ok(weft_checkpoint_save(checkpoint));
    BATCH(w, 3, WEFT_TYPE(Tracked));
    f->ledger.fail_copy_at = f->ledger.copies + 5;
    assert_refused(f, weft_checkpoint_save(checkpoint), WEFT_ERROR_MEMORY, "weft_checkpoint_save", "Tracked");
    assert_live(f, 6);
    assert_refused(f, weft_checkpoint_restore(checkpoint), WEFT_ERROR_STATE, "weft_checkpoint_restore",
                   "weft_checkpoint_save");
}

TEST(refused_save_keeps_what_the_checkpoint_held) {
    uint64_t hash = hash_of(w);
    weft_checkpoint *checkpoint = saved_now(w);
    weft_entity e = weft_spawn(w, WEFT_VALUE(Owned, owned_make(&f->ledger, 1)));
    assert_refused(f, weft_checkpoint_save(checkpoint), WEFT_ERROR_ARGUMENT, "weft_checkpoint_save", "Owned");
    assert_ok(weft_despawn(w, e));
    BATCH(w, 1000, WEFT_TYPE(Position));
    heap_fail_after(&f->heap, 0, false);
    assert_refused(f, weft_checkpoint_save(checkpoint), WEFT_ERROR_MEMORY, "weft_checkpoint_save", "memory");
    weft_spawn(w, WEFT_VALUE(Owned, owned_make(&f->ledger, 1)));
    assert_restores(w, checkpoint, hash);
    assert_live(f, 0);
}

TEST(restore_that_fails_midway_marks_the_world_until_a_restore_or_clear) {
    for (int cure = 0; cure < 2; cure++) {
        w = fixture_reopen(f, NULL);
        weft_entity e = BATCH(w, 4, WEFT_TYPE(Tracked)).first;
        uint64_t hash = hash_of(w);
        weft_checkpoint *checkpoint = saved_now(w);
        assert_ok(weft_despawn(w, e));
        f->ledger.fail_copy_at = f->ledger.copies + 3;
        assert_refused(f, weft_checkpoint_restore(checkpoint), WEFT_ERROR_MEMORY, "weft_checkpoint_restore", "Tracked");
        assert_true(weft_world_failed(w));
        assert_nothing(f, weft_spawn_empty(w), WEFT_ERROR_STATE, "weft_spawn", "clear");
        assert_refused(f, weft_checkpoint_save(checkpoint), WEFT_ERROR_STATE, "weft_checkpoint_save", "");
        assert_refused(f, weft_update(w, 0), WEFT_ERROR_STATE, "weft_update", "");
        WEFT_EACH(span, QUERY(w, .name = "all"))
            WEFT_ROWS(i, span) assert_true(weft_is_alive(w, span->entities[i]));
        if (cure)
            assert_ok(weft_clear_entities(w));
        else
            assert_restores(w, checkpoint, hash);
        assert_false(weft_world_failed(w));
        assert_true(weft_is_alive(w, weft_spawn_empty(w)));
    }
}

static void roll_back(weft_world *w, UNUSED double dt, void *ctx) {
    assert_ok(weft_checkpoint_restore(ctx));
    assert_ok(weft_compact(w, NULL, NULL));
    assert_ok(weft_checkpoint_save(ctx));
}

TEST(system_outside_the_fixed_group_may_roll_back) {
    SYSTEM(w, .phase = WEFT_PHASE_PRE_UPDATE, .run = roll_back, .ctx = saved_now(w), .run_if = weft_if_cooldown(0));
    weft_entity e = weft_spawn_empty(w);
    for (int frame = 0; frame < 3; frame++) assert_ok(weft_update(w, 1.0 / 60));
    assert_false(weft_is_alive(w, e));
    assert_int_equal(weft_world_time(w).step, 1);
}

typedef Tracked Spare;
WEFT_DECLARE(Spare);

TEST(copy_that_fails_in_any_column_loses_and_repeats_no_value) {
    for (int64_t copy = 1; copy <= 12; copy++) {
        w = fixture_reopen(f, NULL);
        weft_type_desc desc = tracked_desc(&f->ledger);
        desc.type = WEFT_TYPE(Spare);
        assert_ok(weft_register_raw(w, &desc));
        weft_entity e = BATCH(w, 4, WEFT_TYPE(Tracked), WEFT_TYPE(Spare)).first;
        weft_checkpoint *earlier = saved_now(w), *later = saved_now(w);
        uint64_t hash = hash_of(w);
        assert_ok(weft_despawn(w, e));
        f->ledger.fail_copy_at = f->ledger.copies + copy;
        const char *call = copy <= 6 ? "weft_checkpoint_save" : "weft_checkpoint_restore";
        weft_result result = weft_checkpoint_save(later);
        assert_refused(f, result ? result : weft_checkpoint_restore(earlier), WEFT_ERROR_MEMORY, call, "copy");
        assert_restores(w, earlier, hash);
    }
}

TEST(restore_takes_back_an_id_that_came_and_went_in_an_empty_archetype) {
    assert_ok(weft_despawn(w, weft_spawn_empty(w)));
    weft_checkpoint *checkpoint = saved_now(w);
    uint64_t hash = hash_of(w);
    weft_entity e = weft_spawn_empty(w);
    assert_ok(weft_despawn(w, e));
    assert_restores(w, checkpoint, hash);
    assert_int_equal(weft_spawn_empty(w), e);
}

TEST(rollback_takes_steps_back_and_lets_frames_go_on) {
    enum { FRAMES = 120 };
    int in_frames = 0, in_steps = 0;
    SYSTEM(w, .name = "autosave", .phase = WEFT_PHASE_UPDATE, .run = count_runs, .ctx = &in_frames,
           .run_if = weft_if_every(0.5, 0));
    SYSTEM(w, .name = "spawner", .phase = WEFT_PHASE_FIXED_UPDATE, .run = count_runs, .ctx = &in_steps,
           .run_if = weft_if_every(0.5, 0));
    OBSERVE(w, WEFT_WORLD, weft_on_after_restore, .run = count_events, .ctx = &f->calls);
    weft_checkpoint *start = weft_checkpoint_create(w);
    assert_refused(f, weft_rollback(start), WEFT_ERROR_STATE, "weft_rollback", "empty");
    assert_ok(weft_checkpoint_save(start));
    uint64_t hash = hash_of(w);
    for (int frame = 0; frame < FRAMES; frame++) {
        weft_spawn_empty(w);
        assert_ok(weft_update(w, 1.0 / 60));
        assert_ok(weft_rollback(start));
    }
    weft_time time = weft_world_time(w);
    assert_true(time.step == 0 && time.frame == FRAMES && hash_of(w) == hash);
    assert_near(time.elapsed, 2, 1e-9);
    assert_true(in_frames == 4 && in_steps == 0 && f->calls == FRAMES);
    assert_ok(weft_checkpoint_restore(start));
    assert_int_equal(weft_world_time(w).frame, 0);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
