/* Batches: one call that spawns or changes many entities. */
#include "support/sparse.h"

static void add_to_health(weft_span *span, void *ctx) {
    assert_true(weft_is_staging(span->world));
    Health *health = weft_column_mut(span, Health);
    for (uint32_t i = 0; i < span->count; i++) health[i].points += *(const int32_t *)ctx;
}

static void spawn_filled_batch(weft_world *w, UNUSED fixture *f) {
    int32_t bonus = 5;
    weft_ids ids = checked_batch(w, &(weft_batch_desc){300,
                                                       {WEFT_TYPE(Health), WEFT_TYPE(Tracked), WEFT_TYPE(Health)},
                                                       .fill = {add_to_health, &bonus, sizeof bonus}});
    bonus = 0;
    assert_ok(weft_set(w, weft_ids_at(ids, 0), weft_key, {"first"}));
    assert_ok(weft_set(w, weft_ids_at(ids, 299), weft_key, {"last"}));
    assert_ok(weft_despawn(w, weft_ids_at(ids, 150)));
    assert_int_equal(weft_ids_at(ids, 300), WEFT_NONE);
}

PATH_TEST(batch_spawn_fills_default_rows_and_its_ids_take_later_calls) {
    weft_entity old = weft_spawn(w, WEFT_VALUE(Health, {1}), WEFT_DEFAULT(Tracked));
    assert_ok(on_path(f, spawn_filled_batch));
    assert_int_equal(weft_key_find(w, "last"), weft_key_find(w, "first") + 299);
    assert_live(f, 300);
    WEFT_EACH(span, QUERY_OF(w, Health)) {
        WEFT_ROWS(i, span)
            assert_int_equal(weft_column(span, Health)[i].points, span->entities[i] == old ? 1 : FULL_HEALTH + 5);
    }
}

static void write_health_and_velocity(weft_span *span, UNUSED void *ctx) {
    Health *health = weft_column_mut(span, Health);
    Velocity *velocity = weft_column_mut(span, Velocity);
    for (uint32_t i = 0; i < span->count; i++) {
        health[i].points = (int32_t)i;
        velocity[i] = (Velocity){1, 2};
    }
}

static void spawn_without_defaults(weft_world *w, UNUSED fixture *f) {
    weft_batch_desc desc = {300,
                            {WEFT_TYPE(Health), WEFT_TYPE(Velocity), WEFT_TYPE(Tracked), WEFT_TYPE(Label),
                             WEFT_TYPE(Poison), WEFT_TYPE(weft_key), WEFT_TYPE(Owes)},
                            .fill = {.run = write_health_and_velocity},
                            .skip_defaults = true};
    checked_batch(w, &desc);
    desc.count = 1;
    assert_ok(weft_batch_spawn_at(w, &(weft_entity){1000}, &desc));
}

SPARSE_PATH_TEST(skipping_defaults_leaves_them_in_types_that_are_more_than_bytes) {
    assert_ok(on_path(f, spawn_without_defaults));
    WEFT_EACH(span, QUERY_OF(w, Health)) {
        WEFT_ROWS(i, span) {
            weft_entity e = span->entities[i];
            assert_int_equal(FIELD(w, e, Health, points), i % 300);
            assert_exactly(FIELD(w, e, Velocity, y), 2);
            assert_int_equal(FIELD(w, e, Poison, damage), MILD);
            assert_false(FIELD(w, e, Label, text) || *(const char *const *)weft_get(w, e, weft_key) ||
                         FIELD(w, e, Owes, target));
        }
    }
    assert_live(f, 301);
}

typedef Health Armour;
WEFT_DECLARE(Armour);

static void write_armour(weft_span *span, UNUSED void *ctx) {
    for (uint32_t i = 0; i < span->count; i++) {
        weft_column_mut(span, Armour)[i].points = 1;
        weft_column_mut(span, Burning)[i].damage = 4;
    }
}

TEST(skipping_defaults_leaves_them_in_unlisted_needs_and_sets_the_enable_bits) {
    assert_ok(weft_register_component(w, Armour, .needs = {WEFT_TYPE(Health), WEFT_TYPE(Shield)}));
    weft_batch_desc desc = {
        100, {WEFT_TYPE(Armour), WEFT_TYPE(Burning)}, .fill = {.run = write_armour}, .skip_defaults = true};
    weft_entity last = weft_ids_at(checked_batch(w, &desc), 99);
    assert_true(FIELD(w, last, Health, points) == FULL_HEALTH && FIELD(w, last, Shield, strength) == 0);
    assert_int_equal(weft_query_count(QUERY(w, .include = {WEFT_TYPE(Burning)}, .disabled = {WEFT_TYPE(Shield)})), 100);
}

static void note_health(weft_span *span, void *ctx) {
    Health *health = weft_column_mut(span, Health);
    note(ctx, "%s", health->points == FULL_HEALTH ? "default" : "other");
    health->points = 7;
}

/* The second batch gets the row that the first has left. */
TEST(defaults_are_skipped_only_on_request_and_only_with_a_fill) {
    weft_batch_desc desc = {1, {WEFT_TYPE(Health)}, .fill = {.run = note_health, .ctx = f}};
    assert_ok(weft_despawn(w, weft_ids_at(checked_batch(w, &desc), 0)));
    desc.skip_defaults = true;
    checked_batch(w, &desc);
    assert_notes(f, "default other");
    desc.fill = (weft_fill){0};
    assert_nothing(f, weft_batch_spawn(w, &desc).count, WEFT_ERROR_ARGUMENT, "weft_batch_spawn", "skip_defaults");
    assert_refused(f, weft_batch_spawn_at(w, &(weft_entity){9}, &desc), WEFT_ERROR_ARGUMENT, "weft_batch_spawn_at",
                   "skip_defaults");
    assert_int_equal(weft_world_stats(w).entities, 1);
}

TEST(ids_are_a_range_until_fresh_slots_run_out) {
    w = fixture_reopen(f, &(weft_world_desc){.max_entities = 10});
    weft_ids first = BATCH(w, 4, WEFT_TYPE(Position));
    assert_ok(weft_batch_despawn(QUERY_OF(w, Position)));
    weft_ids second = BATCH(w, 4, WEFT_TYPE(Position));
    assert_true(!first.list && !second.list && second.first == first.first + 4);
    assert_nothing(f, weft_batch_spawn(w, &(weft_batch_desc){.count = 7}).count, WEFT_ERROR_LIMIT, "weft_batch_spawn",
                   "max_entities");
    weft_ids mixed = BATCH(w, 6, WEFT_TYPE(Health));
    assert_non_null(mixed.list);
    for (uint32_t i = 0; i < 6; i++) assert_true(weft_has(w, weft_ids_at(mixed, i), Health));
    for (uint32_t i = 0; i < 4; i++) assert_false(weft_is_alive(w, weft_ids_at(first, i)));
    assert_int_equal(weft_world_stats(w).entities, 10);
}

static void recycle_five(weft_world *w, UNUSED fixture *f) {
    weft_ids ids = checked_batch(w, &(weft_batch_desc){5, {WEFT_TYPE(Health)}, .recycle = true});
    for (uint32_t i = 0; i < 5; i++) assert_ok(weft_add(w, weft_ids_at(ids, i), Marked));
    checked_batch(w, &(weft_batch_desc){2, {WEFT_TYPE(Health)}, .recycle = true});
}

PATH_TEST(recycling_takes_freed_slots_first) {
    assert_ok(on_path(f, no_calls));
    weft_ids old = BATCH(w, 6, WEFT_TYPE(Position));
    assert_ok(weft_batch_despawn(QUERY_OF(w, Position)));
    assert_ok(on_path(f, recycle_five));
    weft_entity marked[5];
    assert_int_equal(collect(QUERY_OF(w, Marked), marked, 5), 5);
    for (int i = 0; i < 5; i++) assert_in_range(slot_of(marked[i]), old.first, old.first + 5);
    assert_int_equal(count_with(w, Health), 7);
}

static void spawn_at_chosen_ids(weft_world *w, UNUSED fixture *f) {
    weft_entity ids[] = {900, 7 + 3 * (weft_entity)WEFT_MAX_SLOTS, 40};
    assert_ok(weft_batch_spawn_at(
        w, ids, &(weft_batch_desc){3, {WEFT_TYPE(Health)}, .fill = {add_to_health, &(int32_t){1}, 4}}));
    memset(ids, 0, sizeof ids);
}

PATH_TEST(batch_spawn_at_keeps_the_order_of_its_ids) {
    assert_ok(on_path(f, spawn_at_chosen_ids));
    weft_entity found[3], wanted[] = {900, 7 + 3 * (weft_entity)WEFT_MAX_SLOTS, 40};
    assert_int_equal(collect(QUERY_OF(w, Health), found, 3), 3);
    assert_memory_equal(found, wanted, sizeof found);
    assert_int_equal(FIELD(w, 40, Health, points), FULL_HEALTH + 1);
}

TEST(batch_spawn_at_spawns_nothing_if_any_id_is_unusable) {
    weft_entity taken = weft_spawn_empty(w);
    dead_entity(w);
    const weft_batch_desc desc = {3, .types = {WEFT_TYPE(Tracked)}};
    const char *call = "weft_batch_spawn_at";
    uint64_t hash = hash_of(w);
    assert_refused(f, weft_batch_spawn_at(w, (weft_entity[]){2, 9, taken}, &desc), WEFT_ERROR_CONFLICT, call, "slot");
    assert_refused(f, weft_batch_spawn_at(w, (weft_entity[]){9, 2, 9 + WEFT_MAX_SLOTS}, &desc), WEFT_ERROR_CONFLICT,
                   call, "slot");
    assert_refused(f, weft_batch_spawn_at(w, (weft_entity[]){2, 9, WEFT_NONE}, &desc), WEFT_ERROR_ARGUMENT, call, "0");
    assert_refused(f, weft_batch_spawn_at(w, (weft_entity[]){2, 9, WEFT_MAX_SLOTS - 1}, &desc), WEFT_ERROR_LIMIT, call,
                   "max_entities");
    assert_int_equal(hash_of(w), hash);
}

TEST(empty_batches_do_nothing) {
    weft_query *none = QUERY_OF(w, Health);
    const weft_batch_desc desc = {0, {WEFT_TYPE(Health)}, .fill = {.run = add_to_health}};
    uint64_t hash = hash_of(w);
    assert_int_equal(weft_batch_spawn(w, &desc).count, 0);
    assert_ok(weft_batch_spawn_at(w, NULL, &desc));
    assert_ok(weft_batch_set(none, WEFT_VALUE(Tracked, {.value = 1})));
    assert_ok(weft_batch_fill(none, Health, desc.fill));
    assert_ok(weft_batch_remove(none, Health));
    assert_ok(weft_batch_despawn(none));
    assert_int_equal(hash_of(w), hash);
}

TEST(batch_spawn_takes_a_sparse_relationship_without_a_target_and_refuses_a_dense_one) {
    weft_entity parent = weft_spawn_empty(w);
    weft_ids ids = BATCH(w, 3, WEFT_TYPE(weft_child_of), WEFT_TYPE(Owes));
    assert_int_equal(FIELD(w, ids.first, weft_child_of, target), WEFT_NONE);
    assert_null(weft_next_edge(w, ids.first, Owes, WEFT_NONE));
    assert_ok(weft_set(w, ids.first, weft_child_of, {parent}));
    assert_ok(weft_set(w, ids.first + 1, Owes, {parent, 4}));
    assert_int_equal(FIELD(w, ids.first + 1, Owes, amount), 4);
    assert_ok(weft_remove(w, weft_clone(w, ids.first + 2, true), Owes));
    assert_ok(weft_world_check(w));
    assert_ok(weft_despawn(w, parent));
    assert_int_equal(weft_world_stats(w).entities, 3);
    assert_nothing(f, weft_batch_spawn(w, &(weft_batch_desc){1, .types = {WEFT_TYPE(Likes)}}).count,
                   WEFT_ERROR_ARGUMENT, "weft_batch_spawn", "Likes");
}

TEST(set_overwrites_add_keeps_and_fill_reaches_every_match_once) {
    weft_entity has = weft_spawn(w, WEFT_DEFAULT(Enemy), WEFT_VALUE(Health, {1})),
                lacks = weft_spawn(w, WEFT_DEFAULT(Enemy));
    weft_entity bystander = weft_spawn(w, WEFT_VALUE(Health, {2}));
    weft_query *enemies = QUERY_OF(w, Enemy);
    assert_ok(weft_batch_add(enemies, Health));
    assert_int_equal(FIELD(w, has, Health, points) + FIELD(w, lacks, Health, points), 1 + FULL_HEALTH);
    assert_ok(weft_remove(w, lacks, Health));
    assert_ok(weft_batch_fill(enemies, Health, {add_to_health, &(int32_t){10}, 0}));
    assert_int_equal(FIELD(w, has, Health, points), 11);
    assert_int_equal(FIELD(w, lacks, Health, points), FULL_HEALTH + 10);
    assert_ok(weft_remove(w, lacks, Health));
    assert_ok(weft_batch_set(enemies, WEFT_VALUE(Health, {7})));
    assert_int_equal(FIELD(w, has, Health, points) + FIELD(w, lacks, Health, points), 14);
    assert_ok(weft_batch_set(enemies, WEFT_DEFAULT(Health)));
    assert_int_equal(FIELD(w, has, Health, points), FULL_HEALTH);
    assert_int_equal(FIELD(w, bystander, Health, points), 2);
}

TEST(batch_calls_copy_and_drop_each_value_once) {
    BATCH(w, 3, WEFT_TYPE(Enemy));
    BATCH(w, 4, WEFT_TYPE(Enemy), WEFT_TYPE(Tracked));
    weft_query *enemies = QUERY_OF(w, Enemy);
    assert_ok(weft_batch_set(enemies, WEFT_VALUE(Tracked, {.value = 1})));
    assert_live(f, 7);
    assert_ok(weft_batch_remove(enemies, Tracked));
    assert_live(f, 0);
    assert_ok(weft_batch_add(enemies, Tracked));
    assert_ok(weft_batch_add(enemies, Owned));
    assert_live(f, 7);
    assert_ok(weft_batch_despawn(enemies));
    assert_live(f, 0);
}

TEST(batch_set_whose_copy_fails_changes_nothing) {
    BATCH(w, 3, WEFT_TYPE(Enemy));
    BATCH(w, 3, WEFT_TYPE(Enemy), WEFT_TYPE(Tracked));
    weft_query *enemies = QUERY_OF(w, Enemy);
    uint64_t hash = hash_of(w);
    for (int64_t copy = 1; copy <= 6; copy++) {
        f->ledger.fail_copy_at = f->ledger.copies + copy;
        assert_refused(f, weft_batch_set(enemies, WEFT_VALUE(Tracked, {.value = 1})), WEFT_ERROR_MEMORY,
                       "weft_batch_set", "Tracked");
        assert_int_equal(hash_of(w), hash);
        assert_live(f, 3);
    }
}

TEST(batch_remove_into_an_archetype_with_rows_then_growth) {
    weft_entity ids[2000];
    for (int32_t i = 0; i < 200; i++)
        ids[i] =
            i % 4 ? weft_spawn(w, WEFT_VALUE(Health, {i}), WEFT_DEFAULT(Wide)) : weft_spawn(w, WEFT_VALUE(Health, {i}));
    assert_ok(weft_batch_remove(QUERY_OF(w, Health), Wide));
    for (int32_t i = 200; i < 2000; i++)
        ids[i] =
            i % 2 ? weft_spawn(w, WEFT_VALUE(Health, {i}), WEFT_DEFAULT(Wide)) : weft_spawn(w, WEFT_VALUE(Health, {i}));
    for (int32_t i = 0; i < 2000; i++) assert_int_equal(FIELD(w, ids[i], Health, points), i);
    assert_int_equal(count_with(w, Wide), 900);
}

TEST(columns_are_handed_over_where_the_destination_is_empty) {
    weft_entity e = BATCH(w, 1000, WEFT_TYPE(Health), WEFT_TYPE(Burning)).first;
    const Health *column = weft_get(w, e, Health);
    weft_query *all = QUERY_OF(w, Health);
    assert_ok(weft_batch_add(all, Position));
    assert_ptr_equal(weft_get(w, e, Health), column);
    assert_ok(weft_batch_remove(all, Burning));
    assert_ptr_equal(weft_get(w, e, Health), column);
    BATCH(w, 2000, WEFT_TYPE(Health), WEFT_TYPE(Burning));
    BATCH(w, 2000, WEFT_TYPE(Health), WEFT_TYPE(Burning), WEFT_TYPE(Position));
    assert_int_equal(weft_query_count(all), 5000);
}

TEST(staged_batch_fixes_its_rows_at_its_turn) {
    weft_entity leaves = weft_spawn(w, WEFT_DEFAULT(Enemy)), stays = weft_spawn(w, WEFT_DEFAULT(Enemy));
    weft_query *enemies = QUERY_OF(w, Enemy);
    weft_defer(w);
    assert_ok(weft_remove(w, leaves, Enemy));
    weft_entity before = weft_spawn(w, WEFT_DEFAULT(Enemy), WEFT_DEFAULT(Position));
    assert_ok(weft_batch_add(enemies, Marked));
    weft_spawn(w, WEFT_DEFAULT(Enemy));
    assert_int_equal(count_with(w, Marked), 0);
    assert_ok(weft_commit(w));
    assert_matches(QUERY_OF(w, Marked), stays, before);
}

TEST(staged_batches_own_their_query_value_and_context) {
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Enemy), WEFT_DEFAULT(Frozen)),
                doomed = weft_spawn(w, WEFT_DEFAULT(Marked));
    weft_query *enemies = QUERY_OF(w, Enemy), *marked = QUERY(w, .include = {WEFT_TYPE(Marked)}, .temp = true);
    Health health = {1};
    int32_t bonus = 2;
    weft_defer(w);
    assert_ok(weft_batch_set(enemies, WEFT_REF(Health, &health)));
    assert_ok(weft_batch_remove(enemies, Frozen));
    assert_ok(weft_batch_fill(enemies, Health, {add_to_health, &bonus, sizeof bonus}));
    assert_ok(weft_batch_despawn(marked));
    weft_query_destroy(enemies);
    weft_query_destroy(marked);
    health.points = bonus = 0;
    assert_ok(weft_commit(w));
    assert_int_equal(FIELD(w, e, Health, points), 3);
    assert_false(weft_has(w, e, Frozen) || weft_is_alive(w, doomed));
}

TEST(staged_fill_refuses_a_context_without_a_size) {
    const weft_fill fill = {count_rows, &f->calls, 0};
    weft_defer(w);
    assert_refused(f, weft_batch_fill(QUERY_OF(w, Enemy), Health, fill), WEFT_ERROR_ARGUMENT, "weft_batch_fill",
                   "ctx_size");
    assert_nothing(f, weft_batch_spawn(w, &(weft_batch_desc){1, .fill = fill}).count, WEFT_ERROR_ARGUMENT,
                   "weft_batch_spawn", "ctx_size");
    assert_ok(weft_commit(w));
}

static void escort_each(weft_span *span, UNUSED void *ctx) {
    checked_batch(span->world, &(weft_batch_desc){50, {WEFT_TYPE(Health)}, .recycle = true});
    for (uint32_t i = 0; i < span->count; i++) assert_ok(weft_add(span->world, span->entities[i], Marked));
}

TEST(fill_may_spawn_into_its_own_archetype_without_spoiling_the_ids) {
    BATCH(w, 100, WEFT_TYPE(Position));
    assert_ok(weft_batch_despawn(QUERY_OF(w, Position)));
    weft_ids ids = checked_batch(w, &(weft_batch_desc){3, {WEFT_TYPE(Health)}, {.run = escort_each}, .recycle = true});
    assert_matches(QUERY_OF(w, Marked), weft_ids_at(ids, 0), weft_ids_at(ids, 1), weft_ids_at(ids, 2));
    assert_int_equal(count_with(w, Health), 53);
}

TEST(batch_calls_refuse_types_that_make_no_sense_for_them) {
    weft_spawn(w, WEFT_DEFAULT(Enemy));
    weft_query *query = QUERY_OF(w, Enemy);
    const weft_fill fill = {count_rows, &f->calls, 0};
    assert_refused(f, weft_batch_add(query, Likes), WEFT_ERROR_ARGUMENT, "weft_batch_add", "Likes");
    assert_refused(f, weft_batch_fill(query, Owes, fill), WEFT_ERROR_ARGUMENT, "weft_batch_fill", "Owes");
    assert_refused(f, weft_batch_set(query, WEFT_VALUE(weft_key, {"k"})), WEFT_ERROR_ARGUMENT, "weft_batch_set",
                   "weft_key");
    assert_refused(f, weft_batch_set(query, WEFT_VALUE(Score, {1})), WEFT_ERROR_ARGUMENT, "weft_batch_set", "Score");
    assert_refused(f, weft_batch_fill(query, weft_key, fill), WEFT_ERROR_ARGUMENT, "weft_batch_fill", "weft_key");
    assert_refused(f, weft_batch_add(query, Hit), WEFT_ERROR_MISSING, "weft_batch_add", "Hit");
    assert_refused(f, weft_batch_set(query, WEFT_DEFAULT(Hit)), WEFT_ERROR_MISSING, "weft_batch_set", "Hit");
    assert_refused(f, weft_batch_fill(query, Health, {.run = NULL}), WEFT_ERROR_ARGUMENT, "weft_batch_fill", "NULL");
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
