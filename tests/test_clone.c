/* Cloning entities and their descendants. */
#include "support/support.h"

static weft_entity other_than(weft_query *query, weft_entity original) {
    weft_entity found[2];
    assert_int_equal(collect(query, found, 2), 2);
    return found[found[0] == original];
}

static void clone_alone(weft_world *w, fixture *f) { assert_non_null(weft_clone(w, f->a, false)); }
static void clone_with_children(weft_world *w, fixture *f) { assert_non_null(weft_clone(w, f->a, true)); }

PATH_TEST(clone_copies_values_edges_and_bits_but_not_the_key) {
    f->b = weft_spawn_empty(w);
    f->c = weft_spawn_empty(w);
    f->a = weft_spawn(w, WEFT_VALUE(Tracked, {.value = 7}), WEFT_VALUE(weft_name, {"twin"}),
                      WEFT_VALUE(weft_key, {"first"}), WEFT_DEFAULT(Burning), WEFT_DEFAULT(Shield),
                      WEFT_DEFAULT(Stunned), WEFT_VALUE(weft_child_of, {f->b}), WEFT_VALUE(Likes, {f->b, 1}),
                      WEFT_VALUE(Likes, {f->c, 2}), WEFT_VALUE(Owes, {f->b, 3}), WEFT_VALUE(Owes, {f->c, 4}));
    assert_ok(weft_set_enabled(w, f->a, Burning, false));
    assert_ok(weft_set_enabled(w, f->a, Shield, true));
    assert_ok(on_path(f, clone_alone));

    weft_entity copy = other_than(QUERY_OF(w, Tracked), f->a);
    assert_int_equal(FIELD(w, copy, Tracked, value), 7);
    assert_live(f, 2);
    assert_string_equal(FIELD(w, copy, weft_name, text), "twin");
    assert_false(weft_has(w, copy, weft_key));
    assert_int_equal(weft_key_find(w, "first"), f->a);
    assert_true(!weft_is_enabled(w, copy, Burning) && weft_is_enabled(w, copy, Shield) &&
                weft_is_enabled(w, copy, Stunned));
    assert_int_equal(weft_get_edge(w, copy, Likes, f->c)->amount, 2);
    assert_int_equal(weft_get_edge(w, copy, Owes, f->b)->amount, 3);
    assert_int_equal(weft_get_edge(w, copy, Owes, f->c)->amount, 4);
    assert_ok(weft_despawn(w, f->b));
    assert_false(weft_is_alive(w, copy));
}

TEST(clone_leaves_children_unless_asked) {
    weft_entity parent = weft_spawn(w, WEFT_DEFAULT(Position));
    weft_spawn(w, WEFT_VALUE(weft_child_of, {parent}));
    weft_clone(w, parent, false);
    assert_int_equal(weft_world_stats(w).entities, 3);
}

static bool note_name(weft_entity e, uint32_t depth, void *ctx) {
    fixture *f = ctx;
    note(f, "%s:%u", FIELD(f->w, e, weft_name, text), depth);
    return true;
}

PATH_TEST(descendants_are_copied_under_the_copy_in_order) {
    f->a = weft_spawn(w, WEFT_DEFAULT(Marked));
    weft_entity arm =
        weft_spawn(w, WEFT_VALUE(weft_child_of, {f->a}), WEFT_VALUE(weft_name, {"arm"}), WEFT_VALUE(weft_key, {"arm"}));
    weft_spawn(w, WEFT_VALUE(weft_child_of, {f->a}), WEFT_VALUE(weft_name, {"leg"}), WEFT_DEFAULT(weft_disabled));
    weft_spawn(w, WEFT_VALUE(weft_child_of, {arm}), WEFT_VALUE(weft_name, {"hand"}));
    assert_ok(on_path(f, clone_with_children));
    weft_entity copy = other_than(QUERY_OF(w, Marked), f->a);
    assert_ok(weft_despawn(w, f->a));
    assert_ok(weft_traverse(w, copy, weft_child_of, note_name, f));
    assert_notes(f, "arm:1 hand:2 leg:1");
    assert_int_equal(count_with(w, weft_key), 0);
}

TEST(staged_clone_reads_its_source_at_its_turn) {
    weft_entity e = weft_spawn(w, WEFT_VALUE(Health, {1}));
    weft_defer(w);
    assert_ok(weft_set(w, e, Health, {2}));
    weft_entity copy = weft_clone(w, e, false);
    weft_entity second = weft_clone(w, copy, false);
    assert_ok(weft_add(w, copy, Frozen));
    assert_ok(weft_set(w, e, Health, {3}));
    assert_false(weft_is_alive(w, copy));
    assert_ok(weft_commit(w));
    assert_int_equal(FIELD(w, copy, Health, points), 2);
    assert_int_equal(FIELD(w, second, Health, points), 2);
    assert_true(weft_has(w, copy, Frozen) && !weft_has(w, second, Frozen));
}

TEST(clone_survives_the_growth_of_its_own_archetype) {
    weft_entity e = weft_spawn(w, WEFT_VALUE(Wide, {{5}}), WEFT_VALUE(Tracked, {.value = 6}));
    for (int i = 0; i < 600; i++) {
        weft_entity copy = weft_clone(w, e, false);
        assert_exactly(FIELD(w, copy, Wide, lanes[0]), 5);
        assert_int_equal(FIELD(w, copy, Tracked, value), 6);
    }
}

TEST(clone_is_announced_like_any_spawn) {
    int added = 0;
    weft_entity parent = weft_spawn(w, WEFT_DEFAULT(Position));
    weft_spawn(w, WEFT_DEFAULT(Position), WEFT_VALUE(weft_child_of, {parent}));
    QUERY(w, .include = {WEFT_TYPE(Position)}, .on_added = count_rows, .ctx = &added);
    OBSERVE(w, WEFT_WORLD, weft_on_spawn, .run = count_events, .ctx = &f->calls);
    weft_clone(w, parent, true);
    assert_int_equal(f->calls, 2);
    assert_int_equal(added, 4);
}

TEST(clone_does_not_inherit_observers) {
    weft_entity e = weft_spawn_empty(w);
    OBSERVE(w, e, Ping, .run = count_events, .ctx = &f->calls);
    assert_false(weft_has_observers(w, weft_clone(w, e, false), Ping));
}

TEST(tree_that_cannot_be_copied_whole_is_not_copied_at_all) {
    w = fixture_reopen(f, &(weft_world_desc){.max_entities = 5});
    weft_entity root = weft_spawn(w, WEFT_DEFAULT(Tracked));
    weft_entity child = weft_spawn(w, WEFT_VALUE(weft_child_of, {root}));
    weft_entity grandchild = weft_spawn(w, WEFT_VALUE(weft_child_of, {child}));
    assert_nothing(f, weft_clone(w, root, true), WEFT_ERROR_LIMIT, "weft_clone", "max_entities");
    assert_ok(weft_despawn(w, grandchild));
    assert_ok(weft_add(w, child, Owned));
    assert_nothing(f, weft_clone(w, root, true), WEFT_ERROR_ARGUMENT, "weft_clone", "Owned");
    assert_int_equal(weft_world_stats(w).entities, 2);
    assert_live(f, 1);
}

TEST(staged_clone_of_an_entity_that_is_gone_by_its_turn_is_never_placed) {
    weft_entity parent = weft_spawn_empty(w), child = weft_spawn(w, WEFT_VALUE(weft_child_of, {parent}));
    weft_defer(w);
    weft_entity cancelled = weft_spawn_empty(w);
    weft_clone(w, cancelled, false);
    assert_ok(weft_despawn(w, cancelled));
    assert_ok(weft_despawn(w, parent));
    weft_clone(w, child, false);
    assert_refused(f, weft_commit(w), WEFT_ERROR_DEAD_ENTITY, "weft_clone", "entity");
    assert_int_equal(weft_world_stats(w).entities, 0);
}

static void cancel_second(weft_world *w, UNUSED weft_entity address, const void *event, void *ctx) {
    if (++*(int *)ctx == 2) assert_ok(weft_despawn(w, ((const weft_on_spawn *)event)->entity));
}

PATH_TEST(spawn_observer_may_cancel_part_of_a_copied_tree) {
    f->a = weft_spawn(w, WEFT_DEFAULT(Tracked));
    weft_entity arm = weft_spawn(w, WEFT_DEFAULT(Tracked), WEFT_VALUE(weft_child_of, {f->a}));
    weft_spawn(w, WEFT_DEFAULT(Tracked), WEFT_VALUE(weft_child_of, {arm}));
    weft_spawn(w, WEFT_DEFAULT(Tracked), WEFT_VALUE(weft_child_of, {f->a}));
    assert_ok(on_path(f, no_calls));
    OBSERVE(w, WEFT_WORLD, weft_on_spawn, .run = cancel_second, .ctx = &f->calls);
    assert_ok(on_path(f, clone_with_children));
    assert_live(f, 6);
    assert_int_equal(count_with(w, Tracked), 6);
}

static void clone_a_with_children(weft_world *w, fixture *f) {
    weft_set(w, weft_clone(w, f->a, true), weft_key, {"copy"});
}

static bool keep_source(weft_entity e, UNUSED uint32_t depth, void *ctx) {
    *(weft_entity *)ctx = e;
    return false;
}

PATH_TEST(references_inside_a_cloned_tree_follow_the_copy_and_others_stay) {
    weft_entity outsider = weft_spawn_empty(w), hull = f->a = weft_spawn(w, WEFT_VALUE(Follows, {outsider, 1}));
    weft_entity gun =
        weft_spawn(w, WEFT_VALUE(weft_child_of, {hull}), WEFT_VALUE(Aim, {hull}), WEFT_VALUE(PartOf, {hull}),
                   WEFT_VALUE(Owes, {outsider, 1}), WEFT_VALUE(Owes, {hull, 2}));
    weft_set(w, hull, Likes, {gun, 3});
    weft_set(w, hull, Aim, {outsider});
    assert_ok(on_path(f, clone_a_with_children));
    weft_entity new_hull = weft_key_find(w, "copy"), new_gun = WEFT_NONE;
    assert_ok(weft_sources(w, new_hull, weft_child_of, keep_source, &new_gun));
    assert_ok(weft_despawn(w, hull));
    assert_int_equal(FIELD(w, new_gun, Aim, at), new_hull);
    assert_int_equal(FIELD(w, new_gun, PartOf, target), new_hull);
    assert_int_equal(weft_get_edge(w, new_gun, Owes, outsider)->amount, 1);
    assert_int_equal(weft_get_edge(w, new_gun, Owes, new_hull)->amount, 2);
    assert_int_equal(weft_get_edge(w, new_hull, Likes, new_gun)->amount, 3);
    assert_int_equal(FIELD(w, new_hull, Aim, at), outsider);
    assert_int_equal(FIELD(w, new_hull, Follows, target), outsider);
}

TEST(clone_of_one_entity_refers_to_itself_and_to_the_children_it_left_behind) {
    weft_entity e = weft_spawn_empty(w), child = weft_spawn(w, WEFT_VALUE(weft_child_of, {e}));
    weft_set(w, e, Aim, {e});
    weft_set(w, e, Likes, {e, 1});
    weft_set(w, e, Follows, {child, 0});
    weft_entity copy = weft_clone(w, e, false);
    assert_int_equal(FIELD(w, copy, Aim, at), copy);
    assert_int_equal(FIELD(w, copy, Likes, target), copy);
    assert_int_equal(FIELD(w, copy, Follows, target), child);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
