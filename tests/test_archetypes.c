/* Archetypes: their identity, their types, and walks over them. */
#include "support/support.h"

TEST(archetype_lists_its_types_and_each_dense_target) {
    weft_entity a = weft_spawn_empty(w), b = weft_spawn_empty(w);
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Position), WEFT_VALUE(Likes, {b, 0}), WEFT_VALUE(Likes, {a, 0}),
                               WEFT_VALUE(Owes, {a, 0}), WEFT_VALUE(Owes, {b, 0}));
    const weft_archetype *archetype = weft_archetype_of(w, e);
    weft_entity target, targets = 0;
    for (uint32_t i = 0; i < 4; i++) {
        const weft_type *type = weft_archetype_type_at(archetype, i, &target);
        assert_ptr_equal(type, weft_archetype_type_at(archetype, i, NULL));
        assert_true(weft_has_raw(w, e, type) && weft_archetype_has_raw(archetype, type));
        assert_int_equal(target != WEFT_NONE, type == weft_type_find(w, "Likes"));
        targets += target;
    }
    assert_int_equal(targets, a + b);
    assert_null(weft_archetype_type_at(archetype, 4, &target));
    assert_null(weft_archetype_type_at(archetype, UINT32_MAX, &target));
    assert_false(weft_archetype_has(archetype, Velocity) || weft_archetype_has(archetype, Unregistered));
}

TEST(archetype_id_is_never_reused) {
    uint64_t ids[20];
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        weft_entity target = weft_spawn_empty(w);
        ids[i] = weft_archetype_id(weft_archetype_of(w, weft_spawn(w, WEFT_VALUE(PartOf, {target}))));
        for (size_t k = 0; k < i; k++) assert_int_not_equal(ids[i], ids[k]);
        assert_ok(weft_despawn(w, target));
        uint32_t pruned = 0;
        assert_ok(weft_compact(w, &pruned, NULL));
        assert_int_equal(pruned, 1);
    }
}

TEST(archetype_span_has_every_row_and_opens_no_scope) {
    weft_ids ids = BATCH(w, 5, WEFT_TYPE(Shield));
    weft_archetype *archetype = weft_archetype_of(w, ids.first);
    weft_span span;
    assert_ptr_equal(weft_archetype_span(w, archetype, &span), &span);
    assert_false(weft_is_staging(w));
    assert_int_equal(span.count, 5);
    assert_int_equal(weft_archetype_count(archetype), 5);
    assert_int_equal(span.entities[4], weft_ids_at(ids, 4));
    assert_int_equal(weft_span_group(&span), 0);
    assert_false(weft_span_changed(&span, Shield));
    weft_column_mut(&span, Shield)[4].strength = 3;
    assert_int_equal(FIELD(w, weft_ids_at(ids, 4), Shield, strength), 3);
}

TEST(row_is_set_at_once_in_a_scope_and_with_hooks) {
    weft_spawn(w, WEFT_VALUE(Tracked, {.value = 1}), WEFT_VALUE(Health, {1}));
    weft_entity e = weft_spawn(w, WEFT_VALUE(Tracked, {.value = 2}), WEFT_VALUE(Health, {2}));
    WEFT_EACH(span, QUERY_OF(w, Tracked)) {
        assert_ok(weft_archetype_set(span->archetype, 1, Tracked, {.value = 3}));
        assert_ok(weft_archetype_set_raw(span->archetype, 1, WEFT_TYPE(Health), NULL));
        assert_int_equal(FIELD(w, e, Tracked, value), 3);
    }
    assert_int_equal(FIELD(w, e, Health, points), FULL_HEALTH);
    assert_live(f, 2);
}

TEST(row_set_reaches_the_payload_of_any_dense_edge) {
    weft_entity a = weft_spawn_empty(w), b = weft_spawn_empty(w);
    weft_entity e = weft_spawn(w, WEFT_VALUE(Likes, {a, 1}), WEFT_VALUE(Likes, {b, 2}));
    assert_ok(weft_archetype_set(weft_archetype_of(w, e), 0, Likes, {b, 5}));
    assert_int_equal(weft_get_edge(w, e, Likes, a)->amount, 1);
    assert_int_equal(weft_get_edge(w, e, Likes, b)->amount, 5);
}

TEST(row_set_refuses_what_would_break_an_index_or_miss_the_row) {
    weft_entity a = weft_spawn_empty(w), b = weft_spawn_empty(w);
    weft_archetype *archetype = weft_archetype_of(w, weft_spawn(w, WEFT_DEFAULT(Health), WEFT_VALUE(Likes, {a, 1}),
                                                                WEFT_VALUE(Owes, {a, 1}), WEFT_VALUE(weft_key, {"k"})));
    const char *call = "weft_archetype_set";
    uint64_t hash = hash_of(w);
    assert_refused(f, weft_archetype_set(archetype, 1, Health, {1}), WEFT_ERROR_ARGUMENT, call, "row");
    assert_refused(f, weft_archetype_set(archetype, 0, Position, {1, 2}), WEFT_ERROR_MISSING, call, "Position");
    assert_refused(f, weft_archetype_set(archetype, 0, Hit, {1}), WEFT_ERROR_MISSING, call, "Hit");
    assert_refused(f, weft_archetype_set(archetype, 0, weft_key, {"x"}), WEFT_ERROR_ARGUMENT, call, "weft_key");
    assert_refused(f, weft_archetype_set(archetype, 0, Owes, {a, 2}), WEFT_ERROR_ARGUMENT, call, "Owes");
    assert_refused(f, weft_archetype_set(archetype, 0, Likes, {b, 2}), WEFT_ERROR_ARGUMENT, call, "Likes");
    assert_int_equal(hash_of(w), hash);
}

static void count_archetypes(weft_span *span, void *ctx) {
    assert_true(weft_is_staging(span->world));
    ++*(int *)ctx;
}

TEST(walks_apply_no_filter_and_only_the_full_one_sees_empty_archetypes) {
    weft_spawn(w, WEFT_DEFAULT(Shield));
    weft_spawn(w, WEFT_DEFAULT(Shield), WEFT_DEFAULT(weft_disabled));
    weft_spawn(w, WEFT_DEFAULT(Position));
    assert_ok(weft_despawn(w, weft_spawn(w, WEFT_DEFAULT(Shield), WEFT_DEFAULT(Frozen))));
    int all = 0, with = 0, none = 0;
    assert_ok(weft_archetypes_each(w, count_archetypes, &all));
    assert_ok(weft_archetypes_with(w, Shield, count_archetypes, &with));
    assert_ok(weft_archetypes_with(w, Wide, count_archetypes, &none));
    assert_int_equal(all, weft_world_stats(w).archetypes);
    assert_int_equal(with, 2);
    assert_int_equal(none, 0);
    assert_refused(f, weft_archetypes_with(w, Hit, count_archetypes, &none), WEFT_ERROR_MISSING, "weft_archetypes_with",
                   "Hit");
}

static void mark_rows(weft_span *span, UNUSED void *ctx) {
    for (uint32_t i = 0; i < span->count; i++) assert_ok(weft_add(span->world, span->entities[i], Marked));
}

TEST(changes_made_in_a_walk_wait_for_its_end) {
    BATCH(w, 3, WEFT_TYPE(Position));
    BATCH(w, 4, WEFT_TYPE(Health));
    assert_ok(weft_archetypes_each(w, mark_rows, NULL));
    assert_int_equal(count_with(w, Marked), 7);
}

TEST(hundreds_of_types_never_mix_up_signatures) {
    enum { TYPES = 600, ENTITIES = 3000, EACH = 3 };
    static const weft_type *types[TYPES];
    register_numbered(w, "T", types, TYPES);
    weft_entity first = BATCH(w, ENTITIES, NULL).first;
    for (int pass = 0; pass < 2; pass++) {
        weft_random random;
        weft_random_seed(&random, 1);
        for (int32_t i = 0; i < ENTITIES; i++) {
            weft_entity e = first + (uint32_t)i;
            for (uint32_t k = 0; k < EACH; k++) {
                uint32_t pick = weft_random_below(&random, TYPES / EACH - 1) * EACH + k;
                int32_t value = i * TYPES + (int32_t)pick;
                if (!pass) assert_ok(weft_set_raw(w, e, types[pick], &value));
                assert_memory_equal(checked_get(w, e, types[pick], __FILE__, __LINE__), &value, sizeof value);
                assert_false(weft_has_raw(w, e, types[pick + EACH]));
            }
            assert_null(weft_archetype_type_at(weft_archetype_of(w, e), EACH, NULL));
        }
    }
    assert_true(weft_world_stats(w).archetypes > 5000);
}

TEST(every_call_works_among_thousands_of_archetypes) {
    enum { TARGETS = 2500 };
    weft_ids targets = BATCH(w, TARGETS, WEFT_TYPE(Marked));
    for (uint32_t i = 0; i < TARGETS; i++) weft_spawn(w, WEFT_VALUE(Likes, {weft_ids_at(targets, i), 0}));
    weft_ids late = BATCH(w, 5000, WEFT_TYPE(Health), WEFT_TYPE(Burning));
    weft_entity e = weft_ids_at(late, 7);
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    uint64_t hash = hash_of(w);
    assert_ok(weft_checkpoint_save(checkpoint));

    assert_ok(weft_set(w, e, Health, {1}));
    weft_get_mut(w, e, Health)->points++;
    assert_ok(weft_set_enabled(w, e, Burning, false));
    assert_ok(weft_add(w, e, Frozen));
    assert_ok(weft_despawn(w, late.first));
    assert_ok(weft_batch_add(QUERY_OF(w, Health), Enemy));
    assert_true(weft_has(w, e, Enemy) && !weft_is_enabled(w, e, Burning) && weft_is_enabled(w, e, Health));
    assert_ok(weft_batch_despawn(QUERY_OF(w, Marked)));
    assert_ok(weft_compact(w, NULL, NULL));
    assert_int_equal(FIELD(w, e, Health, points), 2);
    assert_ok(weft_world_check(w));

    assert_ok(weft_checkpoint_restore(checkpoint));
    assert_int_equal(FIELD(w, e, Health, points), FULL_HEALTH);
    assert_int_equal(hash_of(w), hash);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
