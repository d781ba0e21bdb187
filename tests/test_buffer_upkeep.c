/* Buffers through the hash, checkpoints, compaction and the checker. */
#include "support/buffers.h"
#include "support/support.h"

TEST(hash_goes_by_the_elements_and_not_their_past) {
    assert_ok(register_buffers(w));
    weft_entity a = spawn_steps(w, 1, 2), b = spawn_steps(w, 3, 1);
    uint64_t hash = hash_of(w);
    assert_ok(weft_buffer_resize(w, a, Step, 50000));
    assert_ok(weft_buffer_resize(w, a, Step, 2));
    assert_int_equal(hash_of(w), hash);
    weft_buffer_mut(w, a, Step, NULL)[1].n = 0;
    assert_int_not_equal(hash_of(w), hash);
    assert_ok(weft_buffer_set(w, a, Step, &(Step){1}, 1));
    assert_ok(weft_buffer_set(w, b, Step, (Step[]){{2}, {3}}, 2));
    assert_int_not_equal(hash_of(w), hash);

    assert_ok(weft_buffer_resize(w, a, Step, 50000));
    for (uint32_t i = 0; i < 50000; i += 4999) {
        hash = hash_of(w);
        weft_buffer_mut(w, a, Step, NULL)[i].n++;
        assert_int_not_equal(hash_of(w), hash);
    }
}

TEST(restore_undoes_every_change_to_a_buffer) {
    assert_ok(register_buffers(w));
    weft_entity e = spawn_steps(w, 1, 3), other = spawn_steps(w, 4, 2);
    assert_ok(weft_add(w, other, Frozen));
    weft_checkpoint *checkpoint = saved_now(w);
    uint64_t hash = hash_of(w);
    for (int change = 0; change < 8; change++) {
        if (change == 0) weft_buffer_mut(w, e, Step, NULL)->n = 0;
        if (change == 1) assert_ok(weft_buffer_resize(w, e, Step, 100000));
        if (change == 2) assert_ok(weft_despawn(w, e));
        if (change == 3) assert_ok(weft_remove(w, other, Step));
        if (change == 4) assert_ok(weft_buffer_set(w, other, Cargo, &(Cargo){.name = "new"}, 1));
        if (change == 5) assert_ok(weft_clear_entities(w));
        if (change >= 6) weft_buffer_mut(w, e, Step, NULL)->n = 0;
        if (change >= 6) assert_ok(weft_add(w, e, Enemy));
        if (change == 7) assert_ok(weft_compact(w, NULL, NULL));
        assert_restores(w, checkpoint, hash);
    }
    assert_steps(w, e, 1, 2, 3);
}

TEST(checkpoints_outlive_compactions_and_loads) {
    assert_ok(register_buffers(w));
    weft_checkpoint *checkpoints[4];
    uint64_t hashes[4];
    for (uint32_t i = 0; i < 4; i++) {
        weft_entity large = spawn_steps(w, 0, 30000);
        for (uint32_t j = 0; j < 50; j++) spawn_steps(w, (int32_t)(i * j), j);
        assert_ok(weft_despawn(w, large));
        checkpoints[i] = saved_now(w);
        hashes[i] = hash_of(w);
        if (i == 1) assert_ok(weft_compact(w, NULL, NULL));
        if (i != 2) continue;
        weft_bytes save;
        assert_ok(weft_save_memory(w, &save, NULL));
        assert_ok(weft_load_memory(w, save.data, save.size, NULL));
        weft_bytes_free(w, &save);
    }
    for (uint32_t turn = 0; turn < 32; turn++) {
        uint32_t i = (turn * 7 + turn / 5) % 4;
        assert_restores(w, checkpoints[i], hashes[i]);
        if (turn % 3 == 0) assert_ok(weft_compact(w, NULL, NULL));
        if (turn % 6 == 0) assert_ok(weft_checkpoint_save(checkpoints[i]));
    }
}

TEST(checkpoint_from_before_the_type_restores) {
    weft_checkpoint *checkpoint = saved_now(w);
    uint64_t hash = hash_of(w);
    assert_ok(register_buffers(w));
    spawn_steps(w, 1, 9);
    assert_restores(w, checkpoint, hash);
}

TEST(steady_frames_allocate_nothing) {
    assert_ok(register_buffers(w));
    weft_entity first = BATCH(w, 200, WEFT_TYPE(Step)).first;
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    uint64_t settled = 0;
    for (uint32_t frame = 0; frame < 60; frame++) {
        if (frame == 30) settled = f->heap.requests;
        weft_defer(w);
        for (uint32_t i = 0; i < 200; i++) {
            if ((frame + i) % 10) assert_ok(weft_buffer_push(w, first + i, Step, {1}));
            if ((frame + i) % 10 == 0) assert_ok(weft_buffer_set(w, first + i, Step, &(Step){2}, 1));
        }
        assert_ok(weft_commit(w));
        assert_ok(weft_despawn(w, spawn_steps(w, 0, frame % 10)));
        assert_ok(weft_checkpoint_save(checkpoint));
        assert_ok(weft_buffer_resize(w, first, Step, 40));
        assert_ok(weft_rollback(checkpoint));
    }
    assert_int_equal(f->heap.requests, settled);
}

TEST(compaction_gives_memory_back_and_is_no_change) {
    assert_ok(register_buffers(w));
    weft_entity e = spawn_steps(w, 1, 1000000), seen;
    assert_ok(weft_buffer_resize(w, e, Step, 2));
    weft_query *changed = QUERY(w, .include = {WEFT_TYPE(Step)}, .changed = {WEFT_TYPE(Step)});
    collect(changed, &seen, 1);
    size_t before = f->heap.bytes;
    assert_ok(weft_compact(w, NULL, NULL));
    assert_true(before - f->heap.bytes > 3900000);
    assert_steps(w, e, 1, 2);
    assert_int_equal(collect(changed, &seen, 1), 0);
}

TEST(compaction_keeps_the_strings_of_elements_and_their_checkpoints) {
    assert_ok(register_buffers(w));
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Cargo));
    for (int i = 0; i < 300; i++) assert_ok(weft_buffer_push(w, e, Cargo, {.name = i < 299 ? NULL : "then"}));
    weft_checkpoint *checkpoint = saved_now(w);
    assert_ok(weft_buffer_set(w, e, Cargo, &(Cargo){.name = "now"}, 1));
    for (int i = 0; i < 2; i++) assert_ok(weft_compact(w, NULL, NULL));
    assert_string_equal(weft_buffer(w, e, Cargo, NULL)->name, "now");
    assert_ok(weft_checkpoint_restore(checkpoint));
    assert_string_equal(weft_buffer(w, e, Cargo, NULL)[299].name, "then");
}

TEST(check_finds_a_write_through_an_old_pointer) {
    assert_ok(register_buffers(w));
    weft_entity e = spawn_steps(w, 1, 1);
    Step *old = weft_buffer_mut(w, e, Step, NULL);
    assert_ok(weft_buffer_push(w, e, Step, {2}));
    Step link = *old;
    old->n = 12345;
    assert_refused(f, weft_world_check(w), WEFT_ERROR_STATE, "weft_world_check", "Step");
    *old = link;
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
