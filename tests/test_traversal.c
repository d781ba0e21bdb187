/* Walks along edges: sources, traverse and walk-up. */
#include "support/support.h"

static bool note_visit(weft_entity e, uint32_t depth, void *ctx) {
    fixture *f = ctx;
    assert_true(weft_is_staging(f->w));
    note(f, "%u@%u", slot_of(e), depth);
    return e != f->c;
}

static void link_all(weft_world *w, const weft_type *type, const char *pairs) {
    for (; pairs[0] && pairs[1]; pairs += pairs[2] ? 3 : 2) {
        Likes edge = {(weft_entity)(pairs[1] - '0'), 0};
        assert_ok(weft_set_raw(w, (weft_entity)(pairs[0] - '0'), type, &edge));
    }
}

/* Under 1 are 5, 2 and 7, in that order; under 5 are 4 and 3; under 4 is 6. */
static weft_world *open_tree(fixture *f, const weft_type *type) {
    weft_world *w = fixture_reopen(f, NULL);
    BATCH(w, 8, WEFT_TYPE(Position));
    link_all(w, type, "51 21 71 45 35 64");
    return w;
}

static const weft_type *indexed(size_t i) {
    const weft_type *types[] = {WEFT_TYPE(weft_child_of), WEFT_TYPE(Follows), WEFT_TYPE(Owes), NULL};
    return types[i];
}

TEST(sources_come_in_the_order_they_were_linked) {
    for (size_t i = 0; indexed(i); i++) {
        w = open_tree(f, indexed(i));
        assert_ok(weft_add(w, 5, Frozen));
        link_all(w, indexed(i), "51");
        assert_ok(weft_sources_raw(w, 1, indexed(i), note_visit, f));
        assert_notes(f, "5@1 2@1 7@1");
        assert_ok(weft_remove_raw(w, 2, indexed(i)));
        link_all(w, indexed(i), "81 21");
        assert_ok(weft_sources_raw(w, 1, indexed(i), note_visit, f));
        assert_ok(weft_sources_raw(w, 8, indexed(i), note_visit, f));
        assert_notes(f, "5@1 7@1 8@1 2@1");
    }
}

TEST(traverse_goes_depth_first_as_a_callback_or_a_cursor) {
    for (size_t i = 0; indexed(i); i++) {
        w = open_tree(f, indexed(i));
        assert_ok(weft_traverse_raw(w, 1, indexed(i), note_visit, f));
        assert_notes(f, "5@1 4@2 6@3 3@2 2@1 7@1");
        weft_traversal walk;
        assert_ptr_equal(weft_traversal_open_raw(&walk, w, 5, indexed(i)), &walk);
        while (weft_traversal_next(&walk)) note_visit(walk.entity, walk.depth, f);
        assert_notes(f, "4@1 6@2 3@1");
        assert_false(weft_is_staging(w) || weft_traversal_next(&walk));
        assert_ok(weft_traversal_close(&walk));
        assert_ok(weft_traverse_raw(w, 6, indexed(i), note_visit, f));
        assert_notes(f, "");
    }
}

TEST(walk_up_goes_nearest_first) {
    for (size_t i = 0; indexed(i); i++) {
        w = open_tree(f, indexed(i));
        assert_ok(weft_walk_up_raw(w, 6, indexed(i), 0, note_visit, f));
        assert_ok(weft_walk_up_raw(w, 1, indexed(i), 0, note_visit, f));
        assert_notes(f, "4@1 5@2 1@3");
    }
}

TEST(false_stops_any_walk) {
    for (size_t i = 0; indexed(i); i++) {
        w = open_tree(f, indexed(i));
        f->c = 5;
        assert_ok(weft_sources_raw(w, 1, indexed(i), note_visit, f));
        assert_ok(weft_traverse_raw(w, 1, indexed(i), note_visit, f));
        assert_ok(weft_walk_up_raw(w, 6, indexed(i), 0, note_visit, f));
        assert_notes(f, "5@1 5@1 4@1 5@2");
    }
}

TEST(each_entity_is_visited_once_in_a_graph_with_cycles_and_diamonds) {
    w = open_tree(f, WEFT_TYPE(Owes));
    link_all(w, WEFT_TYPE(Owes), "16 62 33 54");
    assert_ok(weft_traverse(w, 1, Owes, note_visit, f));
    assert_notes(f, "5@1 4@2 6@3 3@2 2@1 7@1");
    w = open_tree(f, WEFT_TYPE(Follows));
    link_all(w, WEFT_TYPE(Follows), "16 88");
    assert_ok(weft_traverse(w, 4, Follows, note_visit, f));
    assert_ok(weft_traverse(w, 8, Follows, note_visit, f));
    assert_notes(f, "6@1 1@2 5@3 3@4 2@3 7@3");
}

TEST(walk_up_follows_first_edges_and_needs_no_index) {
    w = open_tree(f, WEFT_TYPE(Likes));
    link_all(w, WEFT_TYPE(Likes), "62");
    assert_ok(weft_walk_up(w, 6, Likes, 0, note_visit, f));
    assert_notes(f, "2@1 1@2");
    assert_ok(weft_walk_up(w, BATCH(w, 1, WEFT_TYPE(Owes)).first, Owes, 0, note_visit, f));
    assert_notes(f, "");
}

TEST(walk_up_stops_with_an_error_past_its_depth) {
    weft_entity e = weft_spawn_empty(w);
    for (int i = 0; i < 100; i++) e = weft_spawn(w, WEFT_VALUE(weft_child_of, {e}));
    assert_ok(weft_walk_up(w, e, weft_child_of, 0, count_visits, &f->calls));
    e = weft_spawn(w, WEFT_VALUE(weft_child_of, {e}));
    assert_refused(f, weft_walk_up(w, e, weft_child_of, 0, count_visits, &f->calls), WEFT_ERROR_LIMIT, "weft_walk_up",
                   "max_depth");
    assert_ok(weft_walk_up(w, e, weft_child_of, 101, count_visits, &f->calls));
    assert_int_equal(f->calls, 301);
    assert_ok(weft_set(w, e, Follows, {e, 0}));
    assert_refused(f, weft_walk_up(w, e, Follows, 3, count_visits, &f->calls), WEFT_ERROR_LIMIT, "weft_walk_up",
                   "Follows");
}

static bool despawn_visited(weft_entity e, uint32_t depth, void *ctx) {
    assert_ok(weft_despawn(((fixture *)ctx)->w, e));
    return note_visit(e, depth, ctx);
}

TEST(changes_made_in_a_walk_wait_for_its_end) {
    w = open_tree(f, WEFT_TYPE(weft_child_of));
    assert_ok(weft_traverse(w, 5, weft_child_of, despawn_visited, f));
    assert_ok(weft_sources(w, 1, weft_child_of, despawn_visited, f));
    assert_notes(f, "4@1 6@2 3@1 5@1 2@1 7@1");
    assert_matches(QUERY_OF(w, Position), 1, 8);
}

static bool count_descendants(weft_entity e, UNUSED uint32_t depth, void *ctx) {
    fixture *f = ctx;
    assert_ok(weft_traverse(f->w, e, Owes, count_visits, &f->calls));
    return true;
}

static void walk_from_anywhere(weft_world *w, fixture *f) {
    weft_traversal walk;
    weft_traversal_open(&walk, w, 1, Owes);
    while (weft_traversal_next(&walk)) assert_ok(weft_traverse(w, walk.entity, Owes, count_visits, &f->calls));
    assert_ok(weft_sources(w, 1, Owes, count_visits, &f->calls));
    assert_ok(weft_walk_up(w, 6, Owes, 0, count_visits, &f->calls));
}

PATH_TEST(walks_nest_and_run_in_scopes_and_jobs) {
    w = open_tree(f, WEFT_TYPE(Owes));
    assert_ok(weft_traverse(w, 1, Owes, count_descendants, f));
    assert_int_equal(f->calls, 4);
    assert_ok(on_path(f, walk_from_anywhere));
    assert_int_equal(f->calls, 4 + 4 + 3 + 3);
}

TEST(traversal_closed_early_drains_and_yields_no_more) {
    w = open_tree(f, WEFT_TYPE(Owes));
    weft_traversal walk;
    assert_true(weft_traversal_next(weft_traversal_open(&walk, w, 1, Owes)));
    assert_ok(weft_despawn(w, walk.entity));
    assert_ok(weft_traversal_close(&walk));
    assert_ok(weft_traversal_close(&walk));
    assert_false(weft_is_alive(w, 5) || weft_traversal_next(&walk));
}

TEST(traversal_left_open_is_reported_and_closed) {
    w = open_tree(f, WEFT_TYPE(Owes));
    weft_traversal walk;
    assert_true(weft_traversal_next(weft_traversal_open(&walk, w, 1, Owes)));
    assert_refused(f, weft_update(w, 0), WEFT_ERROR_STATE, "weft_traversal_open", "weft_update");
    assert_false(weft_is_staging(w) || weft_traversal_next(&walk));
    weft_traversal_close(&walk);
}

TEST(walk_from_a_dead_entity_visits_nothing) {
    w = open_tree(f, WEFT_TYPE(Owes));
    weft_entity stale = 5 + WEFT_MAX_SLOTS;
    assert_ok(weft_sources(w, stale, Owes, note_visit, f));
    assert_ok(weft_traverse(w, stale, Owes, note_visit, f));
    assert_ok(weft_walk_up(w, stale, Owes, 0, note_visit, f));
    assert_notes(f, "");
}

TEST(walks_from_a_target_need_an_indexed_relationship) {
    weft_entity e = weft_spawn_empty(w);
    assert_refused(f, weft_sources(w, e, Likes, note_visit, f), WEFT_ERROR_ARGUMENT, "weft_sources", "reverse_index");
    assert_refused(f, weft_traverse(w, e, Likes, note_visit, f), WEFT_ERROR_ARGUMENT, "weft_traverse", "Likes");
    assert_refused(f, weft_walk_up(w, e, Health, 0, note_visit, f), WEFT_ERROR_ARGUMENT, "weft_walk_up", "Health");
    weft_traversal walk;
    assert_false(weft_traversal_next(weft_traversal_open(&walk, w, e, Hit)));
    assert_refused(f, weft_traversal_close(&walk), WEFT_ERROR_MISSING, "weft_traversal_open", "Hit");
}

typedef struct tally {
    int *total, step;
} tally;

static bool add_step(UNUSED weft_entity e, UNUSED uint32_t depth, void *ctx) {
    *((tally *)ctx)->total += ((tally *)ctx)->step;
    return true;
}

static void add_step_for_span(UNUSED weft_span *span, void *ctx) { add_step(WEFT_NONE, 0, ctx); }

TEST(macros_take_a_compound_literal_with_commas) {
    weft_entity root = weft_spawn(w, WEFT_REF(Position, &(Position){1, 2}));
    weft_entity child = weft_spawn(w, WEFT_VALUE(weft_child_of, {root}));
    assert_ok(weft_sources(w, root, weft_child_of, add_step, &(tally){&f->calls, 1}));
    assert_ok(weft_traverse(w, root, weft_child_of, add_step, &(tally){&f->calls, 10}));
    assert_ok(weft_walk_up(w, child, weft_child_of, 0, add_step, &(tally){&f->calls, 100}));
    assert_ok(weft_archetypes_with(w, Position, add_step_for_span, &(tally){&f->calls, 1000}));
    assert_int_equal(f->calls, 1111);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
