/* Values: init, copy and drop hooks, alignment and strings. */
#include "support/support.h"

typedef struct Level {
    int32_t number;
} Level;
WEFT_DECLARE(Level);

enum { TOP_LEVEL = 10 };

static bool cap_level(void *value, void *ctx) {
    fixture *f = ctx;
    Level *level = value;
    f->calls++;
    if (level->number > TOP_LEVEL) level->number = TOP_LEVEL;
    return level->number >= 0;
}

static void register_level(fixture *f, int32_t defaults) {
    assert_ok(weft_register_component(f->w, Level, .defaults = &(Level){defaults}, .init = cap_level, .ctx = f,
                                      .opaque = true));
}

static void give_high_levels(weft_world *w, fixture *f) {
    const Level given = {50};
    assert_ok(weft_set_raw(w, f->a, WEFT_TYPE(Level), &given));
    assert_ok(weft_set(w, f->b, Level, {60}));
    weft_spawn(w, WEFT_VALUE(Level, {70}), WEFT_VALUE(weft_key, {"new"}));
    assert_int_equal(given.number, 50);
}

PATH_TEST(init_runs_once_on_each_given_value) {
    register_level(f, 0);
    f->a = weft_spawn_empty(w);
    f->b = weft_spawn(w, WEFT_DEFAULT(Level));
    f->calls = 0;
    assert_ok(on_path(f, give_high_levels));
    assert_int_equal(f->calls, 3);
    assert_int_equal(FIELD(w, f->a, Level, number), TOP_LEVEL);
    assert_int_equal(FIELD(w, f->b, Level, number), TOP_LEVEL);
    assert_int_equal(FIELD(w, weft_key_find(w, "new"), Level, number), TOP_LEVEL);
}

TEST(init_runs_once_on_the_defaults) {
    register_level(f, 99);
    weft_entity e = weft_spawn_empty(w);
    assert_ok(weft_add(w, e, Level));
    assert_int_equal(FIELD(w, e, Level, number), TOP_LEVEL);
    assert_int_equal(FIELD(w, weft_spawn(w, WEFT_DEFAULT(Level)), Level, number), TOP_LEVEL);
    assert_int_equal(FIELD(w, BATCH(w, 3, WEFT_TYPE(Level)).first, Level, number), TOP_LEVEL);
    assert_int_equal(f->calls, 1);
    assert_refused(f, weft_register_component(w, Hit, .defaults = &(Hit){-1}, .init = cap_level, .ctx = f),
                   WEFT_ERROR_ARGUMENT, "weft_register", "Hit");
}

static void give_negative_levels(weft_world *w, fixture *f) {
    assert_int_equal(weft_set(w, f->a, Level, {-1}), WEFT_ERROR_ARGUMENT);
    assert_int_equal(weft_spawn(w, WEFT_DEFAULT(Tracked), WEFT_VALUE(Tracked, {.value = 1}), WEFT_VALUE(Level, {-1})),
                     WEFT_NONE);
}

PATH_TEST(init_refuses_at_once_and_nothing_changes) {
    register_level(f, 4);
    f->a = weft_spawn(w, WEFT_DEFAULT(Level));
    on_path(f, give_negative_levels);
    assert_error(f, WEFT_ERROR_ARGUMENT, "weft_set", "Level");
    assert_error(f, WEFT_ERROR_ARGUMENT, "weft_spawn", "Level");
    assert_int_equal(FIELD(w, f->a, Level, number), 4);
    assert_int_equal(count_with(w, Level), 1);
    assert_live(f, 0);
}

TEST(init_guards_batch_and_archetype_sets) {
    register_level(f, 4);
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Level));
    assert_refused(f, weft_batch_set(QUERY_OF(w, Level), WEFT_VALUE(Level, {-1})), WEFT_ERROR_ARGUMENT,
                   "weft_batch_set", "Level");
    assert_refused(f, weft_archetype_set(weft_archetype_of(w, e), 0, Level, {-1}), WEFT_ERROR_ARGUMENT,
                   "weft_archetype_set", "Level");
    assert_int_equal(FIELD(w, e, Level, number), 4);
    assert_ok(weft_batch_set(QUERY_OF(w, Level), WEFT_VALUE(Level, {77})));
    assert_int_equal(FIELD(w, e, Level, number), TOP_LEVEL);
}

TEST(init_skips_pointer_writes_moves_clones_and_restores) {
    register_level(f, 0);
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Level));
    weft_get_mut(w, e, Level)->number = 99;
    assert_ok(weft_add(w, e, Frozen));
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    assert_ok(weft_checkpoint_save(checkpoint));
    assert_ok(weft_checkpoint_restore(checkpoint));
    assert_int_equal(FIELD(w, weft_clone(w, e, false), Level, number), 99);
    assert_int_equal(f->calls, 1);
}

static void churn_tracked(weft_world *w, fixture *f) {
    assert_ok(weft_set(w, f->a, Tracked, {.value = 1}));
    assert_ok(weft_set(w, f->a, Tracked, {.value = 2}));
    assert_ok(weft_add(w, f->a, Tracked));
    assert_ok(weft_add(w, f->a, Position));
    assert_ok(weft_add(w, f->b, Tracked));
    assert_ok(weft_remove(w, f->b, Tracked));
    assert_ok(weft_set(w, f->c, Tracked, {.value = 3}));
    assert_ok(weft_despawn(w, f->c));
    assert_ok(weft_despawn(w, weft_spawn(w, WEFT_VALUE(Tracked, {.value = 4}), WEFT_VALUE(Tracked, {.value = 5}))));
}

PATH_TEST(copied_values_are_dropped_exactly_once) {
    f->a = weft_spawn_empty(w);
    f->b = weft_spawn_empty(w);
    f->c = weft_spawn(w, WEFT_DEFAULT(Tracked));
    assert_ok(on_path(f, churn_tracked));
    assert_int_equal(FIELD(w, f->a, Tracked, value), 2);
    assert_live(f, 1);
}

TEST(moving_a_row_neither_copies_nor_drops) {
    weft_entity e = weft_spawn(w, WEFT_VALUE(Tracked, {.value = 1}));
    for (int i = 0; i < 300; i++) weft_spawn(w, WEFT_DEFAULT(Tracked));
    test_ledger before = f->ledger;
    assert_ok(weft_add(w, e, Position));
    assert_ok(weft_batch_add(QUERY_OF(w, Tracked), Frozen));
    assert_ok(weft_compact(w, NULL, NULL));
    assert_int_equal(f->ledger.copies, before.copies);
    assert_int_equal(f->ledger.drops, before.drops);
}

TEST(setting_a_value_from_itself_keeps_it) {
    weft_entity e = weft_spawn(w, WEFT_VALUE(Tracked, {.value = 7}));
    assert_ok(weft_set_raw(w, e, WEFT_TYPE(Tracked), weft_get(w, e, Tracked)));
    assert_int_equal(FIELD(w, e, Tracked, value), 7);
    assert_live(f, 1);
}

TEST(failed_copy_is_a_memory_error_and_changes_nothing) {
    weft_entity e = weft_spawn(w, WEFT_VALUE(Tracked, {.value = 7})), bare = weft_spawn_empty(w);
    uint64_t hash = hash_of(w);
    f->ledger.fail_copy_at = f->ledger.copies + 1;
    assert_refused(f, weft_set(w, e, Tracked, {.value = 8}), WEFT_ERROR_MEMORY, "weft_set", "Tracked");
    f->ledger.fail_copy_at = f->ledger.copies + 1;
    assert_refused(f, weft_add(w, bare, Tracked), WEFT_ERROR_MEMORY, "weft_add", "Tracked");
    f->ledger.fail_copy_at = f->ledger.copies + 1;
    assert_nothing(f, weft_spawn(w, WEFT_DEFAULT(Tracked)), WEFT_ERROR_MEMORY, "weft_spawn", "Tracked");
    f->ledger.fail_copy_at = f->ledger.copies + 1;
    assert_nothing(f, weft_clone(w, e, false), WEFT_ERROR_MEMORY, "weft_clone", "Tracked");
    f->ledger.fail_copy_at = f->ledger.copies + 3;
    assert_nothing(f, weft_batch_spawn(w, &(weft_batch_desc){.count = 5, .types = {WEFT_TYPE(Tracked)}}).count,
                   WEFT_ERROR_MEMORY, "weft_batch_spawn", "Tracked");
    assert_int_equal(hash_of(w), hash);
    assert_live(f, 1);
}

static void hand_over_owned(weft_world *w, fixture *f) {
    assert_ok(weft_set(w, f->a, Owned, owned_make(&f->ledger, 1)));
    assert_ok(weft_set(w, f->a, Owned, owned_make(&f->ledger, 2)));
    weft_spawn(w, WEFT_VALUE(Owned, owned_make(&f->ledger, 3)), WEFT_VALUE(Owned, owned_make(&f->ledger, 4)));
}

PATH_TEST(set_takes_ownership_where_there_is_no_copy) {
    f->a = weft_spawn_empty(w);
    assert_ok(on_path(f, hand_over_owned));
    assert_int_equal(FIELD(w, f->a, Owned, value), 2);
    assert_live(f, 2);
    assert_null(FIELD(w, weft_spawn(w, WEFT_DEFAULT(Owned)), Owned, token));
}

TEST(refused_call_leaves_ownership_with_the_caller) {
    Owned mine = owned_make(&f->ledger, 1);
    assert_refused(f, weft_set(w, dead_entity(w), Owned, mine), WEFT_ERROR_DEAD_ENTITY, "weft_set", "entity");
    weft_spawn(w, WEFT_VALUE(weft_key, {"taken"}));
    assert_nothing(f, weft_spawn(w, WEFT_REF(Owned, &mine), WEFT_VALUE(weft_key, {"taken"})), WEFT_ERROR_CONFLICT,
                   "weft_spawn", "taken");
    assert_nothing(f, weft_spawn(w, WEFT_REF(Owned, &mine), WEFT_DEFAULT(Unregistered)), WEFT_ERROR_MISSING,
                   "weft_spawn", "Unregistered");
    assert_int_equal(f->ledger.drops, 0);
    owned_release(&f->ledger, &mine);
}

TEST(accepted_value_is_dropped_when_its_call_is_skipped) {
    weft_entity e = weft_spawn(w, WEFT_VALUE(weft_key, {"taken"})), doomed = weft_spawn_empty(w);
    weft_defer(w);
    assert_ok(weft_despawn(w, doomed));
    assert_ok(weft_set(w, doomed, Owned, owned_make(&f->ledger, 1)));
    assert_non_null(weft_spawn(w, WEFT_VALUE(Owned, owned_make(&f->ledger, 2)), WEFT_DEFAULT(Tracked),
                               WEFT_VALUE(weft_key, {"taken"})));
    assert_refused(f, weft_commit(w), WEFT_ERROR_CONFLICT, "weft_spawn", "taken");
    assert_live(f, 0);
    assert_int_equal(weft_key_find(w, "taken"), e);
}

TEST(whatever_would_duplicate_an_owned_value_is_refused) {
    weft_entity e = weft_spawn(w, WEFT_VALUE(Owned, owned_make(&f->ledger, 1)));
    const Owned *value = weft_get(w, e, Owned);
    assert_nothing(f, weft_clone(w, e, false), WEFT_ERROR_ARGUMENT, "weft_clone", "Owned");
    assert_refused(f, weft_batch_set(QUERY_OF(w, Owned), WEFT_REF(Owned, value)), WEFT_ERROR_ARGUMENT, "weft_batch_set",
                   "Owned");
    assert_nothing(f, weft_bundle_create(w, &(weft_bundle_desc){"b", .with = {{WEFT_TYPE(Owned), .value = value}}}),
                   WEFT_ERROR_ARGUMENT, "weft_bundle_create", "Owned");
    assert_refused(f, weft_checkpoint_save(weft_checkpoint_create(w)), WEFT_ERROR_ARGUMENT, "weft_checkpoint_save",
                   "Owned");
    assert_int_equal(f->ledger.drops, 0);
}

static void spread_by_pointer(weft_world *w, fixture *f) {
    for (uint32_t i = 1; i < 600; i++) {
        assert_ok(weft_set_raw(w, f->b + i, WEFT_TYPE(Wide), weft_get(w, f->a, Wide)));
        weft_spawn(w, WEFT_REF(Wide, weft_get(w, f->a, Wide)));
    }
}

PATH_TEST(source_may_point_into_the_column_that_grows) {
    f->a = weft_spawn(w, WEFT_VALUE(Wide, {{[15] = 42}}));
    f->b = BATCH(w, 600, NULL).first;
    assert_ok(on_path(f, spread_by_pointer));
    assert_int_equal(count_with(w, Wide), 1199);
    WEFT_EACH(span, QUERY_OF(w, Wide)) {
        for (uint32_t i = 0; i < span->count; i++) assert_exactly(weft_column(span, Wide)[i].lanes[15], 42);
    }
}

TEST(plain_source_may_point_into_the_column_that_grows) {
    weft_entity first = weft_spawn(w, WEFT_VALUE(Position, {1, 2}));
    for (int i = 0; i < 600; i++)
        assert_exactly(FIELD(w, weft_spawn(w, WEFT_REF(Position, weft_get(w, first, Position))), Position, y), 2);
    for (int i = 0; i < 1200; i++) {
        weft_entity e = weft_spawn_empty(w);
        assert_ok(weft_set_raw(w, e, WEFT_TYPE(Position), weft_get(w, first, Position)));
        assert_exactly(FIELD(w, e, Position, y), 2);
    }
    weft_ids ids = BATCH(w, 5000, NULL);
    assert_ok(
        weft_batch_set(QUERY(w, .exclude = {WEFT_TYPE(Position)}), WEFT_REF(Position, weft_get(w, first, Position))));
    assert_exactly(FIELD(w, weft_ids_at(ids, 4999), Position, y), 2);
}

TEST(source_may_point_into_the_row_that_moves) {
    weft_entity e = weft_spawn(w, WEFT_VALUE(Position, {1, 2}));
    weft_spawn(w, WEFT_VALUE(Position, {8, 9}));
    assert_ok(weft_set_raw(w, e, WEFT_TYPE(Velocity), weft_get(w, e, Position)));
    assert_exactly(FIELD(w, e, Velocity, y), 2);
}

TEST(values_of_every_size_survive_moves_and_swaps) {
    enum { LARGEST = 70 };
    weft_type types[LARGEST];
    char names[LARGEST][16];
    unsigned char bytes[2 * LARGEST];
    for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (unsigned char)(i + 1);
    weft_entity pair[] = {weft_spawn_empty(w), weft_spawn_empty(w)};
    for (uint32_t i = 0; i < LARGEST; i++) {
        (void)snprintf(names[i], sizeof names[i], "Bytes%u", i + 1);
        types[i] = (weft_type){names[i], i + 1, 1, 0, NULL};
        assert_ok(weft_register_raw(w, &(weft_type_desc){.type = &types[i]}));
        for (uint32_t k = 0; k < 2; k++) assert_ok(weft_set_raw(w, pair[k], &types[i], bytes + i + k));
    }
    assert_ok(weft_add(w, pair[0], Frozen));
    for (uint32_t i = 0; i < LARGEST; i++)
        for (uint32_t k = 0; k < 2; k++) assert_memory_equal(weft_get_raw(w, pair[k], &types[i]), bytes + i + k, i + 1);
}

typedef struct Block {
    alignas(WEFT_MAX_ALIGN) int32_t number;
} Block;
WEFT_DECLARE(Block);

static bool init_aligned(void *value, UNUSED void *ctx) {
    assert_aligned(value, WEFT_MAX_ALIGN);
    return true;
}

static bool copy_aligned(void *to, const void *from, UNUSED void *ctx) {
    assert_aligned(to, WEFT_MAX_ALIGN);
    assert_aligned(from, WEFT_MAX_ALIGN);
    *(Block *)to = *(const Block *)from;
    return true;
}

static void drop_aligned(void *value, UNUSED void *ctx) { assert_aligned(value, WEFT_MAX_ALIGN); }

static void expect_aligned(UNUSED weft_world *w, UNUSED weft_entity address, const void *event, void *ctx) {
    fixture *f = ctx;
    assert_aligned(event, WEFT_MAX_ALIGN);
    assert_int_equal(((const Block *)event)->number, 5);
    f->calls++;
}

static void pass_blocks(weft_world *w, fixture *f) {
    for (int i = 0; i < 40; i++) {
        assert_ok(weft_set(w, f->a, Health, {i}));
        assert_ok(weft_set(w, f->a, Block, {i}));
        weft_spawn(w, WEFT_VALUE(Health, {1}), WEFT_VALUE(Block, {i}));
        weft_spawn_bundle_named_raw(w, "block", NULL, 0);
        assert_ok(weft_emit(w, WEFT_WORLD, Block, {5}));
    }
}

PATH_TEST(alignment_holds_in_columns_staging_bundles_events_and_checkpoints) {
    assert_ok(weft_register_component(w, Block, .init = init_aligned, .copy = copy_aligned, .drop = drop_aligned));
    weft_bundle_create(w, &(weft_bundle_desc){"block", .with = {{.type = WEFT_TYPE(Health)},
                                                                {WEFT_TYPE(Block), .value = &(Block){1}}}});
    OBSERVE(w, WEFT_WORLD, Block, .run = expect_aligned, .ctx = f);
    f->a = weft_spawn_empty(w);
    assert_ok(on_path(f, pass_blocks));
    assert_int_equal(f->calls, 40);
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    assert_ok(weft_checkpoint_save(checkpoint));
    assert_ok(weft_checkpoint_restore(checkpoint));
    WEFT_EACH(span, QUERY_OF(w, Block)) assert_aligned(weft_column(span, Block), WEFT_MAX_ALIGN);
    assert_int_equal(FIELD(w, f->a, Block, number), 39);
}

static void count_drops(UNUSED void *value, void *ctx) { ++*(int *)ctx; }

TEST(registering_again_hands_values_and_old_defaults_to_the_new_hooks) {
    weft_entity e = weft_spawn(w, WEFT_VALUE(Tracked, {.value = 1}));
    weft_type_desc desc = tracked_desc(&f->ledger);
    desc.defaults = &(Tracked){.value = 9};
    assert_ok(weft_register_raw(w, &desc));
    assert_live(f, 1);
    assert_int_equal(FIELD(w, weft_spawn(w, WEFT_DEFAULT(Tracked)), Tracked, value), 9);

    assert_ok(weft_register_component(w, Hit));
    assert_ok(weft_set(w, e, Hit, {1}));
    assert_ok(weft_register_component(w, Hit, .drop = count_drops, .ctx = &f->calls));
    assert_ok(weft_remove(w, e, Hit));
    assert_int_equal(f->calls, 1);
}

TEST(old_defaults_are_dropped_when_a_type_gives_up_its_copy_hook) {
    weft_type_desc desc = tracked_desc(&f->ledger);
    desc.copy = NULL;
    desc.defaults = NULL;
    int64_t before = f->ledger.live;
    assert_ok(weft_register_raw(w, &desc));
    assert_int_equal(f->ledger.live, before - 1);
}

typedef struct Rope {
    weft_entity target;
    int32_t number;
} Rope;
WEFT_DECLARE(Rope);

static void note_dropped_rope(void *value, void *ctx) {
    if (((const Rope *)value)->number) note(ctx, "%d", ((const Rope *)value)->number);
}

TEST(removed_edges_are_dropped_in_the_order_of_their_targets) {
    assert_ok(weft_register_relationship(w, Rope, .drop = note_dropped_rope, .ctx = f, .transient = true));
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Position), WEFT_DEFAULT(Velocity), WEFT_DEFAULT(Health),
                               WEFT_DEFAULT(Burning), WEFT_DEFAULT(weft_name));
    for (int32_t number = 1; number <= 3; number++) assert_ok(weft_set(w, e, Rope, {weft_spawn_empty(w), number}));
    assert_ok(weft_remove(w, e, Rope));
    assert_notes(f, "1 2 3");
}

static void note_who_is_alive(void *value, void *ctx) {
    fixture *f = ctx;
    if (((const Level *)value)->number) note(f, weft_is_alive(f->w, f->a) ? "alive" : "nobody");
}

TEST(resource_that_a_load_lacks_is_dropped_before_the_loaded_entities_come) {
    weft_bytes save;
    f->a = weft_spawn_empty(w);
    assert_ok(weft_save_memory(w, &save, NULL));
    assert_ok(weft_register_resource(w, Level, .drop = note_who_is_alive, .ctx = f, .opaque = true));
    assert_ok(weft_resource_set(w, Level, {1}));
    assert_ok(weft_load_memory(w, save.data, save.size, NULL));
    assert_notes(f, "nobody");
    weft_bytes_free(w, &save);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
