/* Saves and loads that cannot be done: the wrong types, moments and arguments, and no memory. */
#include "saves.h"

static void drop_nothing(UNUSED void *value, UNUSED void *ctx) {}

TEST(types_that_cannot_be_saved_are_refused_only_in_use) {
    const weft_type *types[] = {DEFINE(w, "Bare", .type = &(weft_type){"Bare", 4, 4, 0, NULL}),
                                DEFINE(w, "Owner", .fields = {{"n", .type = "int"}}, .drop = drop_nothing)};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        weft_bytes save = SAVE(w, 0);
        weft_entity e = weft_spawn(w, weft_make_value(types[i], NULL));
        assert_refused(f, weft_save_memory(w, &save, NULL), WEFT_ERROR_ARGUMENT, "weft_save_memory", types[i]->name);
        SAVE(w, .filter = QUERY_OF(w, Health));
        weft_despawn(w, e);
    }
}

static bool refuse_to_save(UNUSED const void *value, UNUSED weft_write_fn *write, UNUSED void *sink, UNUSED void *ctx) {
    return false;
}

static bool load_only_small(void *value, const void *data, size_t size, void *ctx) {
    return *(const unsigned char *)data < 5 && tracked_desc(ctx).load(value, data, size, ctx);
}

TEST(hooks_that_refuse_leave_nothing_behind) {
    weft_type_desc desc = tracked_desc(&f->ledger);
    weft_type second = {"Second", sizeof(Tracked), alignof(Tracked), 0, NULL}, third = second;
    third.name = "Third";
    desc.type = &second;
    assert_ok(weft_register_raw(w, &desc));
    desc.type = &third;
    assert_ok(weft_register_raw(w, &desc));
    for (int32_t i = 0; i < 8; i++)
        weft_spawn(w, WEFT_VALUE(Tracked, {.value = i}), weft_make_value(&second, &(Tracked){.value = i}),
                   weft_make_value(&third, &(Tracked){.value = i}));
    weft_bytes save = SAVE(w, 0);
    const weft_type *types[] = {WEFT_TYPE(Tracked), &second, &third};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        desc.type = types[i];
        desc.load = load_only_small;
        assert_ok(weft_register_raw(w, &desc));
        assert_load_refused(f, save, WEFT_ERROR_FORMAT, "entity 6,", 0);
        desc.load = tracked_desc(NULL).load;
        assert_ok(weft_register_raw(w, &desc));
    }
    desc.save = refuse_to_save;
    assert_ok(weft_register_raw(w, &desc));
    assert_refused(f, weft_save_memory(w, &save, NULL), WEFT_ERROR_ARGUMENT, "weft_save_memory", "Third");
}

static void try_both(weft_world *w, fixture *f) {
    weft_bytes save;
    f->calls += weft_save_memory(w, &save, NULL) == WEFT_ERROR_STATE;
    f->calls += weft_load_memory(w, "", 0, NULL) == WEFT_ERROR_STATE;
}

static void try_both_in_system(weft_world *w, UNUSED double dt, void *ctx) { try_both(w, ctx); }

static void claim_both(fixture *f) {
    assert_int_equal(f->calls, 2);
    f->calls = 0;
    assert_error(f, WEFT_ERROR_STATE, "weft_save_memory", "");
    assert_error(f, WEFT_ERROR_STATE, "weft_load_memory", "");
}

static void leave_scope_open(weft_world *w, UNUSED weft_entity address, UNUSED const void *event, UNUSED void *ctx) {
    weft_defer(w);
}

TEST(refused_in_a_scope_a_job_and_a_fixed_step) {
    weft_defer(w);
    try_both(w, f);
    assert_ok(weft_commit(w));
    claim_both(f);
    in_job(f, try_both);
    claim_both(f);
    SYSTEM(w, .phase = WEFT_PHASE_FIXED_UPDATE, .run = try_both_in_system, .ctx = f);
    weft_step(w);
    claim_both(f);
    weft_bytes save;
    OBSERVE(w, WEFT_WORLD, weft_on_before_save, .run = leave_scope_open);
    assert_refused(f, weft_save_memory(w, &save, NULL), WEFT_ERROR_STATE, "weft_save_memory", "");
    assert_ok(weft_commit(w));
}

static void save_spawn_and_load(weft_world *w, UNUSED double dt, UNUSED void *ctx) {
    weft_bytes save = SAVE(w, 0);
    weft_spawn_empty(w);
    assert_ok(LOAD(w, save, 0));
}

TEST(allowed_in_a_system_outside_the_fixed_group) {
    weft_spawn_empty(w);
    SYSTEM(w, .phase = WEFT_PHASE_UPDATE, .run = save_spawn_and_load);
    assert_ok(weft_update(w, 0.02));
    assert_int_equal(weft_world_stats(w).entities, 1);
}

TEST(null_arguments_are_refused) {
    weft_bytes save;
    assert_int_equal(weft_save_memory(NULL, &save, NULL), WEFT_ERROR_ARGUMENT);
    assert_int_equal(weft_load_memory(NULL, "", 0, NULL), WEFT_ERROR_ARGUMENT);
    assert_int_equal(weft_save_file(NULL, "x", NULL), WEFT_ERROR_ARGUMENT);
    assert_int_equal(weft_load_file(NULL, "x", NULL), WEFT_ERROR_ARGUMENT);
    assert_int_equal(weft_file_read(NULL, "x", &save), WEFT_ERROR_ARGUMENT);
    assert_int_equal(weft_file_write(NULL, "x", "", 0), WEFT_ERROR_ARGUMENT);
    assert_refused(f, weft_save_memory(w, NULL, NULL), WEFT_ERROR_ARGUMENT, "weft_save_memory", "NULL");
    assert_refused(f, weft_load_memory(w, NULL, 99, NULL), WEFT_ERROR_ARGUMENT, "weft_load_memory", "NULL");
    assert_refused(f, weft_save_file(w, NULL, NULL), WEFT_ERROR_ARGUMENT, "weft_save_file", "NULL");
    assert_refused(f, weft_load_file(w, "", NULL), WEFT_ERROR_ARGUMENT, "weft_load_file", "empty");
    assert_refused(f, weft_file_read(w, "x", NULL), WEFT_ERROR_ARGUMENT, "weft_file_read", "NULL");
    assert_refused(f, weft_file_write(w, "x", NULL, 1), WEFT_ERROR_ARGUMENT, "weft_file_write", "NULL");
}

TEST(each_failed_allocation_changes_nothing) {
    fill_randomly(w, 3, 60);
    weft_spawn(w, WEFT_VALUE(weft_key, {"one"}));
    weft_bytes wanted = SAVE(w, 0), save;
    weft_save_desc filtered = {.filter = QUERY_OF(w, Position)};
    for (int kind = 0; kind < 4; kind++) {
        weft_result result = WEFT_ERROR_MEMORY;
        for (uint64_t granted = 0; result != WEFT_OK; granted++) {
            if (kind >= 2) fill_randomly(w = fixture_reopen(f, NULL), 4, 12);
            uint64_t before = hash_of(w);
            heap_fail_after(&f->heap, granted, false);
            result = kind < 2 ? weft_save_memory(w, &save, kind ? &filtered : NULL)
                              : LOAD(w, wanted, .instantiate = kind == 3);
            heap_recover(&f->heap);
            if (result == WEFT_OK) break;
            assert_true(result == WEFT_ERROR_MEMORY && f->log.errors[0].code == result);
            assert_int_equal(f->log.count--, 1);
            assert_int_equal(hash_of(w), before);
        }
        assert_true(kind >= 2 || save.size);
        weft_bytes_free(w, &save);
    }
}
