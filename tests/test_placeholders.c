/* Spawning under chosen IDs in any order, and the placeholders that allow it. */
#include "support/support.h"

#define LATER(slot) ((weft_entity)(slot) + 3 * (weft_entity)WEFT_MAX_SLOTS)
#define PARENT LATER(70)
#define CHILD LATER(20)

static void note_spawn(UNUSED weft_world *w, UNUSED weft_entity address, const void *event, void *ctx) {
    note(ctx, "+%u", slot_of(((const weft_on_spawn *)event)->entity));
}

static void note_despawn(UNUSED weft_world *w, UNUSED weft_entity address, const void *event, void *ctx) {
    note(ctx, "-%u", slot_of(((const weft_on_despawn *)event)->entity));
}

static void listen(weft_world *w, fixture *f) {
    on_path(f, no_calls);
    OBSERVE(w, WEFT_WORLD, weft_on_spawn, .run = note_spawn, .ctx = f);
    OBSERVE(w, WEFT_WORLD, weft_on_despawn, .run = note_despawn, .ctx = f);
}

static void spawn_child(weft_world *w, UNUSED fixture *f) {
    assert_ok(weft_spawn_at(w, CHILD, WEFT_VALUE(weft_child_of, {PARENT}), WEFT_VALUE(Likes, {PARENT, 1})));
}

static void spawn_parent(weft_world *w, UNUSED fixture *f) {
    assert_ok(weft_spawn_at(w, PARENT, WEFT_VALUE(Position, {1, 2}), WEFT_VALUE(Owes, {CHILD, 5})));
}

static void spawn_both(weft_world *w, fixture *f) {
    spawn_child(w, f);
    spawn_parent(w, f);
}

static void assert_family_is_whole(weft_world *w, fixture *f) {
    assert_int_equal(FIELD(w, CHILD, weft_child_of, target), PARENT);
    assert_int_equal(FIELD(w, PARENT, Owes, target), CHILD);
    assert_exactly(FIELD(w, PARENT, Position, y), 2);
    assert_int_equal(count_with(w, weft_placeholder), 0);
    assert_refused(f, weft_spawn_at(w, PARENT, WEFT_DEFAULT(Frozen)), WEFT_ERROR_CONFLICT, "weft_spawn_at", "already");
    assert_ok(weft_despawn(w, PARENT));
    assert_notes(f, "+20 +70 -20 -70");
}

PATH_TEST(target_is_only_a_placeholder_until_it_is_filled_in) {
    const weft_type *level = weft_state_create(w, &(weft_state_desc){.name = "level"});
    listen(w, f);
    assert_ok(weft_state_push(w, "level"));
    assert_ok(on_path(f, spawn_child));
    assert_matches(QUERY_OF(w, weft_placeholder), PARENT);
    assert_null(weft_archetype_type_at(weft_archetype_of(w, PARENT), 1, NULL));
    assert_ok(on_path(f, spawn_parent));
    assert_true(weft_has_raw(w, PARENT, level));
    assert_family_is_whole(w, f);
}

PATH_TEST(placeholder_is_filled_in_by_the_scope_that_made_it) {
    listen(w, f);
    assert_ok(on_path(f, spawn_both));
    assert_family_is_whole(w, f);
}

TEST(placeholder_survives_a_save_and_a_rollback) {
    listen(w, f);
    spawn_child(w, f);
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    assert_ok(weft_checkpoint_save(checkpoint));
    assert_ok(weft_spawn_at(w, PARENT, WEFT_DEFAULT(Frozen)));
    assert_ok(weft_checkpoint_restore(checkpoint));
    weft_bytes save;
    assert_ok(weft_save_memory(w, &save, NULL));
    assert_ok(weft_load_memory(w, save.data, save.size, NULL));
    weft_bytes_free(w, &save);
    assert_notes(f, "+20 +70");
    note(f, "+20");
    spawn_parent(w, f);
    assert_family_is_whole(w, f);
}

TEST(placeholder_that_was_never_filled_in_goes_without_an_event) {
    listen(w, f);
    spawn_child(w, f);
    assert_ok(weft_despawn(w, PARENT));
    assert_notes(f, "+20 -20");
    weft_defer(w);
    spawn_both(w, f);
    assert_ok(weft_despawn(w, PARENT));
    assert_ok(weft_commit(w));
    assert_notes(f, "+20 +70 -70 -20");
    assert_int_equal(weft_world_stats(w).entities, 0);
}

static void clone_parent(weft_world *w, UNUSED fixture *f) { assert_true(weft_clone(w, PARENT, false)); }

PATH_TEST(clone_of_a_placeholder_is_an_ordinary_entity_with_both_events) {
    spawn_child(w, f);
    OBSERVE(w, WEFT_WORLD, weft_on_despawn, .run = count_events, .ctx = &f->calls);
    assert_ok(on_path(f, clone_parent));
    assert_matches(QUERY_OF(w, weft_placeholder), PARENT);
    f->calls = 0;
    assert_ok(weft_batch_despawn(QUERY(w, .exclude = {WEFT_TYPE(weft_placeholder), WEFT_TYPE(weft_child_of)})));
    assert_int_equal(f->calls, 1);
}

static void despawn_parent(weft_world *w, UNUSED weft_entity address, UNUSED const void *event, UNUSED void *ctx) {
    assert_ok(weft_despawn(w, PARENT));
}

PATH_TEST(placeholder_that_a_spawn_observer_despawns_goes_without_an_event) {
    listen(w, f);
    OBSERVE(w, WEFT_WORLD, weft_on_spawn, .run = despawn_parent);
    assert_ok(on_path(f, spawn_child));
    assert_notes(f, "+20 -20");
}

static void fill_parent_in(weft_world *w, UNUSED weft_entity address, const void *event, void *ctx) {
    if (((const weft_on_spawn *)event)->entity == CHILD) spawn_parent(w, ctx);
}

PATH_TEST(spawn_observer_may_fill_in_the_placeholder_that_the_spawn_needs) {
    listen(w, f);
    OBSERVE(w, WEFT_WORLD, weft_on_spawn, .run = fill_parent_in, .ctx = f);
    assert_ok(on_path(f, spawn_child));
    assert_family_is_whole(w, f);
}

static void choose_parent_again(weft_world *w, UNUSED weft_entity address, UNUSED const void *event, void *ctx) {
    fixture *f = ctx;
    weft_batch_desc one = {.count = 1};
    assert_refused(f, weft_batch_spawn_at(w, &(weft_entity){PARENT}, &one), WEFT_ERROR_CONFLICT, "weft_batch_spawn_at",
                   "died");
    assert_refused(f, weft_spawn_at(w, LATER(5), WEFT_VALUE(Likes, {PARENT, 0})), WEFT_ERROR_CONFLICT, "weft_spawn_at",
                   "died");
    f->calls++;
}

TEST(id_of_a_placeholder_that_died_before_its_turn_is_free_only_after_the_drain) {
    weft_entity root = weft_spawn_empty(w);
    spawn_child(w, f);
    assert_ok(weft_set(w, PARENT, weft_child_of, {root}));
    OBSERVE(w, root, weft_on_despawn, .run = choose_parent_again, .ctx = f);
    weft_query *roots = QUERY(w, .exclude = {WEFT_TYPE(weft_child_of)});
    weft_defer(w);
    assert_ok(weft_batch_despawn(roots));
    assert_ok(weft_batch_spawn_at(w, &(weft_entity){PARENT}, &(weft_batch_desc){.count = 1}));
    assert_ok(weft_commit(w));
    assert_true(f->calls == 1 && weft_world_stats(w).entities == 0);
    assert_ok(weft_spawn_at(w, PARENT, WEFT_DEFAULT(Frozen)));
}

TEST(filling_in_replaces_what_the_placeholder_was_given) {
    spawn_child(w, f);
    assert_ok(weft_set(w, PARENT, Tracked, {.value = 1}));
    assert_ok(weft_set(w, PARENT, weft_key, {"parent"}));
    assert_ok(weft_set(w, PARENT, Follows, {CHILD, 0}));
    QUERY(w, .include = {WEFT_TYPE(weft_placeholder)}, .on_removed = count_rows, .ctx = &f->calls);
    assert_ok(weft_spawn_at(w, PARENT, WEFT_VALUE(weft_key, {"parent"})));
    assert_true(f->calls == 1 && weft_key_find(w, "parent") == PARENT && !weft_has(w, PARENT, Follows));
    assert_live(f, 0);
}

static void spawn_batch_over_placeholders(weft_world *w, UNUSED fixture *f) {
    const weft_entity ids[] = {LATER(31), LATER(40), LATER(30)};
    weft_batch_desc desc = {.count = 3, .types = {WEFT_TYPE(weft_placeholder), WEFT_TYPE(Health), WEFT_TYPE(Burning)}};
    assert_ok(weft_batch_spawn_at(w, ids, &desc));
}

/* The second batch takes rows out of the archetype that it fills. */
PATH_TEST(batch_fills_placeholders_in_beside_new_entities) {
    on_path(f, no_calls);
    assert_ok(weft_spawn_at(w, CHILD, WEFT_VALUE(Owes, {LATER(30), 1}), WEFT_VALUE(Owes, {LATER(31), 2})));
    for (int round = 0; round < 2; round++) {
        assert_ok(on_path(f, spawn_batch_over_placeholders));
        assert_matches(QUERY_OF(w, Burning), LATER(30), LATER(31), LATER(40));
        assert_int_equal(FIELD(w, LATER(31), Health, points), FULL_HEALTH);
        assert_int_equal(weft_get_edge(w, CHILD, Owes, LATER(31))->amount, 2);
        assert_ok(weft_set(w, LATER(31), Health, {1}));
        assert_ok(weft_set_enabled(w, LATER(30), Burning, false));
    }
}

TEST(refused_spawn_places_no_placeholder_and_spares_the_one_it_would_fill) {
    weft_entity taken = weft_spawn(w, WEFT_VALUE(weft_key, {"taken"}));
    spawn_child(w, f);
    uint64_t hash = hash_of(w);
    const char *call = "weft_spawn_at";
    assert_refused(f, weft_spawn_at(w, PARENT, WEFT_VALUE(Owes, {LATER(9), 0}), WEFT_VALUE(weft_key, {"taken"})),
                   WEFT_ERROR_CONFLICT, call, "taken");
    assert_refused(f, weft_spawn_at(w, PARENT, WEFT_VALUE(weft_child_of, {CHILD})), WEFT_ERROR_CONFLICT, call, "cycle");
    assert_refused(f, weft_spawn_at(w, PARENT, WEFT_VALUE(weft_child_of, {PARENT})), WEFT_ERROR_CONFLICT, call,
                   "cycle");
    assert_refused(f, weft_spawn_at(w, 9, WEFT_VALUE(Owes, {LATER(9), 0})), WEFT_ERROR_CONFLICT, call, "same slot");
    assert_refused(f, weft_spawn_at(w, 9, WEFT_VALUE(Owes, {8, 0}), WEFT_VALUE(Owes, {LATER(8), 0})),
                   WEFT_ERROR_CONFLICT, call, "same slot");
    assert_refused(f, weft_spawn_at(w, 9, WEFT_VALUE(Owes, {LATER(taken), 0})), WEFT_ERROR_DEAD_ENTITY, call, "Owes");
    assert_refused(f, weft_spawn_at(w, 9, WEFT_VALUE(Owes, {WEFT_NONE, 0})), WEFT_ERROR_DEAD_ENTITY, call, "Owes");
    assert_nothing(f, weft_spawn(w, WEFT_VALUE(Owes, {LATER(9), 0})), WEFT_ERROR_DEAD_ENTITY, "weft_spawn", "Owes");
    assert_int_equal(hash_of(w), hash);

    listen(w, f);
    weft_defer(w);
    assert_ok(weft_spawn_at(w, PARENT, WEFT_VALUE(weft_key, {"taken"})));
    assert_refused(f, weft_spawn_at(w, PARENT, WEFT_DEFAULT(Frozen)), WEFT_ERROR_CONFLICT, call, "already");
    assert_refused(f, weft_commit(w), WEFT_ERROR_CONFLICT, call, "taken");
    assert_notes(f, "+70 -70");
    assert_int_equal(hash_of(w), hash);
}

enum { RESTORED = 60 };

static void restore_entity(weft_world *w, uint32_t i) {
    weft_entity e = LATER(100 + i), parent = LATER(100 + i / 2);
    weft_value values[] = {WEFT_VALUE(Likes, {LATER(100 + (i * 7) % RESTORED), 1}), WEFT_VALUE(Owes, {e, 2}),
                           WEFT_VALUE(Tracked, {.value = 3}), WEFT_VALUE(weft_child_of, {parent})};
    assert_ok(weft_spawn_at_raw(w, e, values, COUNT_OF(values) - (i == 0)));
}

static void restore_shuffled(weft_world *w, fixture *f) {
    for (uint32_t i = 0; i < RESTORED; i++) restore_entity(w, (i * 13 + (uint32_t)f->calls) % RESTORED);
}

PATH_TEST(web_of_edges_is_restored_in_any_order) {
    for (f->calls = 0; f->calls < RESTORED; f->calls += 7) {
        assert_ok(on_path(f, restore_shuffled));
        assert_true(count_with(w, Tracked) == RESTORED && count_with(w, weft_placeholder) == 0);
        assert_ok(weft_world_check(w));
        assert_ok(weft_despawn(w, LATER(100)));
        assert_live(f, 0);
    }
}

TEST(running_out_of_memory_changes_nothing_at_once_or_staged) {
    for (int staged = 0; staged < 2; staged++) {
        bool refused = true;
        for (uint64_t granted = 0; refused; granted++) {
            w = fixture_reopen(f, NULL);
            spawn_child(w, f);
            uint64_t hash = hash_of(w);
            if (staged) weft_defer(w);
            heap_fail_after(&f->heap, granted, true);
            weft_result result = weft_spawn_at(w, PARENT, WEFT_VALUE(Likes, {LATER(900), 0}),
                                               WEFT_VALUE(Owes, {LATER(901), 0}), WEFT_DEFAULT(Tracked));
            heap_recover(&f->heap);
            assert_ok(weft_commit(w));
            refused = result != WEFT_OK;
            if (refused) assert_refused(f, result, WEFT_ERROR_MEMORY, "weft_spawn_at", "memory");
            assert_int_equal(hash_of(w) == hash, refused);
            assert_int_equal(count_with(w, weft_placeholder), refused ? 1 : 2);
        }
    }
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
