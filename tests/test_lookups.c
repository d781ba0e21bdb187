/* Lookups, which bind one type for many gets by ID. */
#include "support/sparse.h"

/* For the IDs of the first slots, in the generations around those in use, and for some that no world has. */
static uint32_t assert_agrees_with_get(weft_world *w, const weft_type *type, uint32_t slots) {
    const weft_entity strangers[] = {WEFT_MAX_SLOTS - 1, (1u << 20) + 1, UINT32_MAX, UINT64_MAX,
                                     (weft_entity)1 << 63 | 1};
    weft_lookup lookup = weft_lookup_of_raw(w, type);
    uint32_t found = 0;
    for (size_t i = 0; i < COUNT_OF(strangers); i++) assert_null(weft_lookup_get_raw(&lookup, strangers[i]));
    for (weft_entity generation = 0; generation < 3; generation++) {
        for (weft_entity e = generation * WEFT_MAX_SLOTS; slot_of(e) <= slots; e++) {
            assert_ptr_equal(weft_lookup_get_raw(&lookup, e), weft_get_raw(w, e, type));
            found += weft_lookup_get_raw(&lookup, e) != NULL;
        }
    }
    return found;
}

SPARSE_TEST(lookup_gives_what_get_gives_for_every_kind_of_type) {
    weft_entity target = weft_spawn_empty(w), other = weft_spawn_empty(w);
    const weft_value values[] = {WEFT_DEFAULT(Health),         WEFT_DEFAULT(Shield),
                                 WEFT_DEFAULT(Frozen),         WEFT_DEFAULT(Wide),
                                 WEFT_DEFAULT(Tracked),        WEFT_DEFAULT(weft_key),
                                 WEFT_DEFAULT(Poison),         WEFT_DEFAULT(Selected),
                                 WEFT_DEFAULT(Sprite),         WEFT_VALUE(Likes, {other, 1}),
                                 WEFT_VALUE(Owes, {other, 2}), WEFT_VALUE(weft_child_of, {target})};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        assert_int_equal(assert_agrees_with_get(w, values[i].type, 100), 0);
        assert_ok(weft_despawn(w, weft_spawn_raw(w, &values[i], 1)));
        weft_spawn_raw(w, &values[i], 1);
    }
    weft_entity all = weft_spawn_raw(w, values, COUNT_OF(values));
    assert_ok(weft_set(w, all, Likes, {target, 3}));
    assert_ok(weft_set(w, all, Owes, {target, 4}));
    for (size_t i = 0; i < COUNT_OF(values); i++) assert_int_equal(assert_agrees_with_get(w, values[i].type, 100), 2);
}

SPARSE_TEST(lookup_reaches_thousands_of_archetypes) {
    enum { TARGETS = 2200 };
    weft_spawn(w, WEFT_DEFAULT(Velocity));
    BATCH(w, TARGETS, NULL);
    for (weft_entity e = 1; e <= TARGETS; e++)
        weft_spawn(w, WEFT_VALUE(Likes, {e, 0}), e % 2 ? WEFT_DEFAULT(Health) : WEFT_DEFAULT(Poison));
    assert_int_equal(assert_agrees_with_get(w, WEFT_TYPE(Health), 3 * TARGETS), TARGETS / 2);
    assert_int_equal(assert_agrees_with_get(w, WEFT_TYPE(Poison), 3 * TARGETS), TARGETS / 2);
    assert_int_equal(assert_agrees_with_get(w, WEFT_TYPE(Velocity), 3 * TARGETS), 1);
}

SPARSE_TEST(lookup_sees_writes_and_marks_nothing_dirty) {
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Health), WEFT_DEFAULT(Poison));
    weft_lookup health = weft_lookup_of(w, Health), poison = weft_lookup_of(w, Poison);
    assert_ok(weft_set(w, e, Health, {1}));
    assert_ok(weft_set(w, e, Poison, {2}));
    assert_ok(weft_frame_end(w));
    assert_int_equal(weft_lookup_get(&health, e, Health)->points, 1);
    assert_int_equal(weft_lookup_get(&poison, e, Poison)->damage, 2);
    assert_false(weft_is_any_dirty(weft_archetype_of(w, e)) || weft_is_dirty(weft_archetype_of(w, e), Poison));
}

/* The test's allocator moves each block that grows, so the sanitizer would see a pointer that was kept. */
static void stage_much(weft_world *w, fixture *f) {
    weft_lookup health = weft_lookup_of(w, Health), poison = weft_lookup_of(w, Poison);
    for (int32_t i = 0; i < 3000; i++) {
        weft_entity e = weft_spawn(w, WEFT_DEFAULT(Health), WEFT_DEFAULT(Poison), WEFT_VALUE(Owes, {f->a, i}));
        if (i % 30 == 0) weft_spawn(w, WEFT_DEFAULT(Health), WEFT_VALUE(Likes, {e, 0}));
        assert_false(weft_lookup_get(&health, e, Health) || weft_lookup_get(&poison, e, Poison));
    }
    BATCH(w, 20000, WEFT_TYPE(Health), WEFT_TYPE(Poison), WEFT_TYPE(Frozen));
    assert_ok(weft_spawn_at(w, 100000, WEFT_DEFAULT(Poison)));
    assert_ok(weft_despawn(w, f->a));
    assert_int_equal(weft_lookup_get(&health, f->a, Health)->points, 1);
    assert_int_equal(weft_lookup_get(&poison, f->a, Poison)->damage, 2);
    assert_false(weft_lookup_get(&health, 100000, Health) || weft_lookup_get(&poison, 100000, Poison));
    f->calls++;
}

SPARSE_TEST(lookup_stays_good_through_staged_calls) {
    for (f->path = PATH_STAGED; f->path < PATH_COUNT; f->path++) {
        w = fixture_reopen_sparse(f, NULL);
        f->a = weft_spawn(w, WEFT_VALUE(Health, {1}), WEFT_VALUE(Poison, {2}));
        assert_ok(on_path(f, stage_much));
        assert_int_equal(f->calls, 1);
    }
}

SPARSE_TEST(lookup_stays_good_while_types_and_queries_are_added) {
    const weft_type *types[200];
    weft_entity e = weft_spawn(w, WEFT_VALUE(Health, {1}), WEFT_VALUE(Poison, {2}));
    weft_lookup health = weft_lookup_of(w, Health), poison = weft_lookup_of(w, Poison);
    register_numbered(w, "T", types, COUNT_OF(types));
    assert_matches(QUERY_OF(w, Poison), e);
    assert_int_equal(weft_lookup_get(&health, e, Health)->points, 1);
    assert_int_equal(weft_lookup_get(&poison, e, Poison)->damage, 2);
}

static void look_up(weft_world *w, fixture *f) {
    weft_lookup wide = weft_lookup_of(w, Wide), poison = weft_lookup_of(w, Poison);
    f->calls = (int)weft_lookup_get(&wide, f->a, Wide)->lanes[0] + weft_lookup_get(&poison, f->a, Poison)->damage;
}

SPARSE_TEST(lookup_can_be_made_in_every_kind_of_callback_job_and_hook) {
    for (moment when = AT_REST; when < MOMENT_COUNT; when++) {
        w = fixture_reopen_sparse(f, NULL);
        f->a = weft_spawn(w, WEFT_VALUE(Wide, {{10}}), WEFT_VALUE(Poison, {2}));
        at_moment(f, when, look_up);
        assert_int_equal(f->calls, 12);
    }
}

SPARSE_TEST(type_that_get_refuses_gives_the_same_error_and_a_lookup_that_finds_nothing) {
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Health));
    weft_type misdeclared = {.name = "Health", .size = 64, .align = 4};
    const weft_type *types[] = {WEFT_TYPE(Unregistered), WEFT_TYPE(Score), &misdeclared, NULL};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        assert_null(weft_get_raw(w, e, types[i]));
        weft_result code = f->log.count ? f->log.errors[0].code : WEFT_OK;
        if (code) assert_error(f, code, "weft_get", "");
        weft_lookup lookup = weft_lookup_of_raw(w, types[i]);
        if (code) assert_error(f, code, "weft_lookup_of", "");
        assert_null(weft_lookup_get_raw(&lookup, e));
    }
}

/* As other modules might declare Health. */
typedef Health SameHealth;
typedef Wide WiderHealth;
WEFT_DECLARE_AS(SameHealth, "Health");
WEFT_DECLARE_AS(WiderHealth, "Health");

TEST(another_handle_of_the_type_will_do_if_its_size_is_the_same) {
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Health));
    weft_lookup lookup = weft_lookup_of(w, Health);
    assert_int_equal(weft_lookup_get(&lookup, e, SameHealth)->points, FULL_HEALTH);
    assert_nothing(f, weft_lookup_get(&lookup, e, WiderHealth), WEFT_ERROR_CONFLICT, "weft_lookup_get", "Health");
}

SPARSE_TEST(get_as_another_type_is_refused) {
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Health), WEFT_DEFAULT(Poison));
    weft_lookup health = weft_lookup_of(w, Health), poison = weft_lookup_of(w, Poison);
    assert_nothing(f, weft_lookup_get(&health, e, Wide), WEFT_ERROR_ARGUMENT, "weft_lookup_get", "Health");
    assert_nothing(f, weft_lookup_get(&poison, e, Wide), WEFT_ERROR_ARGUMENT, "weft_lookup_get", "Poison");
    assert_nothing(f, weft_lookup_get(&poison, e, Health), WEFT_ERROR_ARGUMENT, "weft_lookup_get", "Poison");
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
