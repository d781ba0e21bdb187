/* The sync test. */
#include "saves.h"

static void drift(weft_span *span, UNUSED double dt, UNUSED void *ctx) {
    Position *p = weft_column_mut(span, Position);
    for (uint32_t i = 0; i < span->count; i++) p[i].x += weft_random_float(weft_resource_mut(span->world, weft_random));
}

static void note_input(weft_world *w, uint32_t index, void *ctx) {
    note(ctx, "%u", index);
    weft_spawn(w, WEFT_DEFAULT(Position));
}

TEST(honest_game_passes_and_advances) {
    int saves = 0;
    SYSTEM(w, .phase = WEFT_PHASE_FIXED_UPDATE, .query = QUERY_OF(w, Position), .each = drift);
    OBSERVE(w, WEFT_WORLD, weft_on_before_save, .run = count_events, .ctx = &saves);
    assert_ok(weft_sync_test(w, &(weft_sync_desc){3, note_input, f}));
    assert_notes(f, "0 1 2 0 1 2");
    assert_int_equal(weft_world_time(w).step, 3);
    assert_int_equal(count_with(w, Position), 3);
    assert_ok(weft_sync_test(w, NULL));
    assert_int_equal(weft_world_time(w).step, 4);
    assert_int_equal(saves, 0);
}

/* The fixture's count of calls is not rolled back. The next step would hide the difference again. */
static void leak_state(weft_world *w, UNUSED double dt, void *ctx) {
    fixture *f = ctx;
    f->calls++;
    weft_get_mut(w, f->b, Health)->points = weft_world_time(w).step == 2 ? f->calls : 0;
}

TEST(state_outside_the_world_is_named_by_step_entity_type_and_field) {
    f->a = weft_spawn(w, WEFT_DEFAULT(Health));
    f->b = weft_spawn(w, WEFT_DEFAULT(Health));
    SYSTEM(w, .phase = WEFT_PHASE_FIXED_UPDATE, .run = leak_state, .ctx = f);
    assert_refused(f, weft_sync_test(w, &(weft_sync_desc){.steps = 5}), WEFT_ERROR_CONFLICT, "weft_sync_test",
                   "step 2 came out differently when it was replayed: entity 2, Health.points: 3 != 8");
    assert_int_equal(weft_last_error(w)->entity, f->b);
    assert_int_equal(FIELD(w, f->b, Health, points), 3);
}

TEST(sync_test_is_refused_where_it_cannot_run) {
    assert_int_equal(weft_sync_test(NULL, NULL), WEFT_ERROR_ARGUMENT);
    weft_defer(w);
    assert_refused(f, weft_sync_test(w, NULL), WEFT_ERROR_STATE, "weft_sync_test", "scope");
    assert_ok(weft_commit(w));
    heap_fail_after(&f->heap, 0, false);
    assert_refused(f, weft_sync_test(w, NULL), WEFT_ERROR_MEMORY, "weft_sync_test", "memory");
    weft_spawn(w, weft_make_value(DEFINE(w, "Bare", .type = &(weft_type){"Bare", 4, 4, 0, NULL}), NULL));
    assert_refused(f, weft_sync_test(w, NULL), WEFT_ERROR_ARGUMENT, "weft_world_hash", "Bare");
    assert_int_equal(weft_world_time(w).step, 0);
}
