/* weft_despawn_tree. */
#include "support/support.h"

static void note_despawn(weft_world *w, UNUSED weft_entity address, const void *event, void *ctx) {
    const weft_name *name = weft_get(w, ((const weft_on_despawn *)event)->entity, weft_name);
    note(ctx, "%s", name ? name->text : "?");
}

static weft_entity child_named(weft_world *w, weft_entity parent, const char *name) {
    return weft_spawn(w, WEFT_VALUE(weft_child_of, {parent}), WEFT_VALUE(weft_name, {name}));
}

/* The root is `a`, its first child `b`, and that one's part `c`. */
static void grow_tree(weft_world *w, fixture *f) {
    f->a = weft_spawn(w, WEFT_VALUE(weft_name, {"root"}));
    f->b = child_named(w, f->a, "left");
    f->c = weft_spawn(w, WEFT_VALUE(PartOf, {f->b}), WEFT_VALUE(weft_name, {"part"}));
    child_named(w, f->a, "right");
    weft_spawn(w, WEFT_VALUE(Likes, {f->a, 0}), WEFT_VALUE(Follows, {f->b, 0}), WEFT_DEFAULT(Marked));
    OBSERVE(w, WEFT_WORLD, weft_on_despawn, .run = note_despawn, .ctx = f);
}

static void despawn_tree_of_a(weft_world *w, fixture *f) { assert_ok(weft_despawn_tree(w, f->a)); }

PATH_TEST(tree_goes_in_the_order_of_a_cascade_with_one_event_each) {
    grow_tree(w, f);
    assert_ok(on_path(f, despawn_tree_of_a));
    assert_notes(f, "part left right root");
    assert_true(count_with(w, weft_name) == 0 && count_with(w, Marked) == 1);
    assert_ok(on_path(f, despawn_tree_of_a));
}

TEST(whole_tree_is_despawning_at_once_and_takes_no_more_calls) {
    grow_tree(w, f);
    weft_defer(w);
    assert_ok(weft_despawn(w, f->b));
    assert_false(weft_is_despawning(w, f->c));
    assert_ok(weft_despawn_tree(w, f->a));
    assert_notes(f, "left part right root");
    assert_true(weft_is_alive(w, f->c) && weft_is_despawning(w, f->c));
    assert_ok(weft_set(w, f->c, Health, {1}));
    assert_ok(weft_commit(w));
    assert_notes(f, "");
    assert_int_equal(weft_world_stats(w).entities, 1);
}

TEST(staged_edges_decide_what_belongs_to_the_tree) {
    grow_tree(w, f);
    weft_entity adopted = weft_spawn(w, WEFT_VALUE(weft_name, {"adopted"})), other = weft_spawn_empty(w);
    weft_entity moved = child_named(w, f->a, "moved"), cut = child_named(w, f->a, "cut");
    weft_entity kept = child_named(w, f->a, "kept");
    weft_defer(w);
    assert_ok(weft_remove(w, f->b, weft_child_of));
    assert_ok(weft_set(w, moved, weft_child_of, {other}));
    assert_ok(weft_remove_edge(w, cut, weft_child_of, f->a));
    assert_ok(weft_remove_edge(w, kept, weft_child_of, other));
    assert_ok(weft_despawn_tree(w, weft_spawn_empty(w)));
    assert_ok(weft_set(w, adopted, weft_child_of, {other}));
    assert_ok(weft_set(w, adopted, weft_child_of, {f->a}));
    weft_entity unborn = child_named(w, adopted, "unborn");
    assert_ok(weft_despawn_tree(w, f->a));
    assert_notes(f, "? right kept ? adopted root");
    assert_true(weft_is_despawning(w, unborn));
    assert_ok(weft_commit(w));
    assert_matches(QUERY_OF(w, weft_name), f->b, f->c, moved, cut);
}

static void despawn_tree_on_added(weft_span *span, void *ctx) { despawn_tree_of_a(span->world, ctx); }

TEST(callback_sees_the_edges_that_the_rest_of_its_wave_will_change) {
    grow_tree(w, f);
    QUERY(w, .include = {WEFT_TYPE(Frozen)}, .on_added = despawn_tree_on_added, .ctx = f);
    weft_defer(w);
    weft_spawn(w, WEFT_DEFAULT(Frozen));
    assert_ok(weft_remove(w, f->b, weft_child_of));
    assert_ok(weft_commit(w));
    assert_matches(QUERY_OF(w, weft_name), f->b, f->c);
}

static void despawn_tree_of_row(weft_span *span, UNUSED void *ctx) {
    assert_ok(weft_despawn_tree(span->world, span->entities[0]));
}

TEST(staged_edge_counts_only_until_its_turn) {
    grow_tree(w, f);
    weft_entity visitor = weft_spawn(w, WEFT_DEFAULT(Health));
    weft_query *visitors = QUERY_OF(w, Health);
    QUERY(w, .include = {WEFT_TYPE(Position)}, .on_added = despawn_tree_of_row);
    QUERY(w, .include = {WEFT_TYPE(Frozen)}, .on_added = despawn_tree_on_added, .ctx = f);
    weft_defer(w);
    weft_spawn(w, WEFT_DEFAULT(Position));
    assert_ok(weft_set(w, visitor, weft_child_of, {f->a}));
    assert_ok(weft_batch_remove_raw(visitors, WEFT_TYPE(weft_child_of)));
    weft_spawn(w, WEFT_DEFAULT(Frozen));
    assert_ok(weft_commit(w));
    assert_true(weft_is_alive(w, visitor) && !weft_is_alive(w, f->a));
}

TEST(placeholder_that_is_being_filled_in_leaves_the_tree) {
    weft_entity root = weft_spawn_empty(w), awaited = 50;
    assert_ok(weft_spawn_at(w, 40, WEFT_VALUE(Likes, {awaited, 0})));
    assert_ok(weft_set(w, awaited, weft_child_of, {root}));
    weft_defer(w);
    assert_ok(weft_spawn_at(w, awaited, WEFT_DEFAULT(Health)));
    assert_ok(weft_despawn_tree(w, root));
    assert_ok(weft_commit(w));
    assert_matches(QUERY_OF(w, Health), awaited);
}

PATH_TEST(entity_with_two_parents_has_its_event_before_both) {
    f->a = weft_spawn(w, WEFT_VALUE(weft_name, {"root"}));
    weft_entity left = child_named(w, f->a, "left"), right = child_named(w, f->a, "right");
    assert_ok(weft_set(w, right, PartOf, {left}));
    OBSERVE(w, WEFT_WORLD, weft_on_despawn, .run = note_despawn, .ctx = f);
    assert_ok(on_path(f, despawn_tree_of_a));
    assert_notes(f, "right left root");
}

TEST(cycle_through_two_relationships_and_a_deep_chain_both_end) {
    enum { DEPTH = 20000 };
    weft_entity root = weft_spawn_empty(w), last = root;
    for (int i = 0; i < DEPTH; i++) last = weft_spawn(w, WEFT_VALUE(weft_child_of, {last}));
    assert_ok(weft_set(w, root, PartOf, {last}));
    OBSERVE(w, WEFT_WORLD, weft_on_despawn, .run = count_events, .ctx = &f->calls);
    weft_defer(w);
    assert_ok(weft_despawn_tree(w, root));
    assert_int_equal(f->calls, DEPTH + 1);
    assert_ok(weft_commit(w));
    assert_true(f->calls == DEPTH + 1 && weft_world_stats(w).entities == 0);
}

TEST(running_out_of_memory_dooms_nothing) {
    grow_tree(w, f);
    weft_defer(w);
    child_named(w, f->b, "unborn");
    for (uint64_t granted = 0;; granted++) {
        heap_fail_after(&f->heap, granted, true);
        weft_result result = weft_despawn_tree(w, f->a);
        heap_recover(&f->heap);
        if (result == WEFT_OK) break;
        assert_refused(f, result, WEFT_ERROR_MEMORY, "weft_despawn_tree", "memory");
        assert_false(weft_is_despawning(w, f->a) || weft_is_despawning(w, f->c));
    }
    assert_true(f->heap.refusals > 0);
    assert_ok(weft_commit(w));
    assert_int_equal(count_with(w, weft_name), 0);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
