/* Cascading relationships, sparse and dense. */
#include "support/support.h"

static const weft_type *bond;

#define EACH_BOND(f) for (int dense = 0; dense < 2 && choose_bond(f, dense); dense++)

static bool choose_bond(fixture *f, bool dense) {
    fixture_reopen(f, NULL);
    bond = dense ? WEFT_TYPE(PartOf) : WEFT_TYPE(weft_child_of);
    return true;
}

static weft_entity spawn_under(weft_world *w, weft_entity parent) {
    return weft_spawn(w, weft_make_value(bond, &parent), WEFT_DEFAULT(Tracked));
}

static weft_result attach(weft_world *w, weft_entity child, weft_entity parent) {
    return weft_set_raw(w, child, bond, &parent);
}

/* `a` is the parent of `b`, and `c` stands alone. */
static weft_world *family(fixture *f) {
    f->a = weft_spawn(f->w, WEFT_DEFAULT(Marked));
    f->b = spawn_under(f->w, f->a);
    f->c = weft_spawn(f->w, WEFT_DEFAULT(Enemy));
    return f->w;
}

static void despawn_parent(weft_world *w, fixture *f) { assert_ok(weft_despawn(w, f->a)); }

PATH_TEST(descendants_die_with_their_root_and_their_edges_with_them) {
    EACH_BOND(f) {
        w = family(f);
        weft_entity leaf = spawn_under(w, spawn_under(w, f->b));
        assert_ok(weft_add(w, spawn_under(w, f->a), weft_disabled));
        assert_ok(weft_set(w, f->c, Likes, {leaf, 1}));
        OBSERVE(w, WEFT_WORLD, weft_on_despawn, .run = count_events, .ctx = &f->calls);
        assert_ok(on_path(f, despawn_parent));
        assert_int_equal(f->calls, 5);
        assert_live(f, 0);
        assert_true(weft_is_alive(w, f->c) && !weft_has(w, f->c, Likes));
    }
}

static void reparent_then_despawn(weft_world *w, fixture *f) {
    assert_ok(attach(w, f->b, f->c));
    assert_ok(weft_despawn(w, f->a));
}

PATH_TEST(reparented_child_survives_old_parent) {
    EACH_BOND(f) {
        w = family(f);
        assert_ok(on_path(f, reparent_then_despawn));
        assert_non_null(weft_get_edge_raw(w, f->b, bond, f->c));
    }
}

static void adopt_then_despawn(weft_world *w, fixture *f) {
    assert_ok(attach(w, f->c, f->a));
    spawn_under(w, f->a);
    assert_ok(weft_despawn(w, f->a));
}

PATH_TEST(adopted_child_dies_with_its_new_parent) {
    EACH_BOND(f) {
        w = family(f);
        assert_ok(on_path(f, adopt_then_despawn));
        assert_false(weft_is_alive(w, f->c));
        assert_live(f, 0);
    }
}

static void despawn_then_adopt(weft_world *w, fixture *f) {
    assert_ok(weft_despawn(w, f->a));
    assert_ok(attach(w, f->c, f->a));
    spawn_under(w, spawn_under(w, f->a));
    weft_entity cancelled = weft_spawn_empty(w);
    spawn_under(w, cancelled);
    assert_ok(weft_despawn(w, cancelled));
}

TEST(staged_edge_to_a_parent_that_dies_first_cascades) {
    for (test_path path = PATH_STAGED; path < PATH_COUNT; path++) {
        f->path = path;
        EACH_BOND(f) {
            w = family(f);
            OBSERVE(w, f->c, weft_on_despawn, .run = count_events, .ctx = &f->calls);
            assert_ok(on_path(f, despawn_then_adopt));
            assert_false(weft_is_alive(w, f->c));
            assert_int_equal(f->calls, 1);
            assert_live(f, 0);
        }
    }
}

TEST(staged_batch_edge_to_a_parent_that_dies_first_cascades) {
    EACH_BOND(f) {
        w = family(f);
        weft_defer(w);
        assert_ok(weft_despawn(w, f->a));
        assert_ok(weft_batch_set(QUERY_OF(w, Enemy), weft_make_value(bond, &f->a)));
        assert_ok(weft_commit(w));
        assert_int_equal(weft_world_stats(w).entities, 0);
    }
}

static void detach_then_despawn(weft_world *w, fixture *f) {
    assert_ok(weft_remove_edge_raw(w, f->b, bond, f->a));
    assert_ok(weft_remove_raw(w, f->c, bond));
    assert_ok(weft_despawn(w, f->a));
}

PATH_TEST(removing_an_edge_never_cascades) {
    EACH_BOND(f) {
        w = family(f);
        assert_ok(attach(w, f->c, f->a));
        assert_ok(on_path(f, detach_then_despawn));
        assert_true(weft_is_alive(w, f->b) && weft_is_alive(w, f->c));
    }
}

static void close_cycles(weft_world *w, fixture *f) {
    attach(w, f->c, f->b);
    attach(w, f->a, f->a);
    attach(w, f->a, f->c);
    attach(w, f->b, f->c);
}

PATH_TEST(entity_cannot_become_its_own_ancestor) {
    EACH_BOND(f) {
        w = family(f);
        on_path(f, close_cycles);
        for (int i = 0; i < 3; i++) assert_error(f, WEFT_ERROR_CONFLICT, "weft_set", "cycle");
        assert_false(weft_has_raw(w, f->a, bond));
        assert_non_null(weft_get_edge_raw(w, f->b, bond, f->a));
    }
}

TEST(batch_set_that_would_close_a_cycle_links_nothing) {
    EACH_BOND(f) {
        w = family(f);
        uint64_t hash = hash_of(w);
        weft_query *roots = QUERY(w, .include_any = {WEFT_TYPE(Marked), WEFT_TYPE(Enemy)});
        assert_refused(f, weft_batch_set(roots, weft_make_value(bond, &f->b)), WEFT_ERROR_CONFLICT, "weft_batch_set",
                       "cycle");
        assert_refused(f, weft_batch_set(roots, weft_make_value(bond, &f->c)), WEFT_ERROR_CONFLICT, "weft_batch_set",
                       "cycle");
        assert_int_equal(hash_of(w), hash);
    }
}

TEST(spawn_cannot_be_its_own_parent) {
    EACH_BOND(f) {
        weft_entity chosen = 9;
        assert_refused(f, weft_spawn_at(f->w, chosen, weft_make_value(bond, &chosen)), WEFT_ERROR_DEAD_ENTITY,
                       "weft_spawn_at", bond->name);
    }
}

TEST(cycle_through_two_cascading_relationships_dies_once) {
    weft_entity a = weft_spawn_empty(w), b = weft_spawn(w, WEFT_VALUE(weft_child_of, {a}));
    assert_ok(weft_set(w, a, PartOf, {b}));
    weft_spawn(w, WEFT_VALUE(weft_child_of, {a}), WEFT_VALUE(PartOf, {b}), WEFT_VALUE(Likes, {a, 0}));
    OBSERVE(w, WEFT_WORLD, weft_on_despawn, .run = count_events, .ctx = &f->calls);
    assert_ok(weft_despawn(w, a));
    assert_int_equal(f->calls, 3);
    assert_int_equal(weft_world_stats(w).entities, 0);
}

PATH_TEST(entity_that_clean_up_moves_does_not_escape_the_cascade) {
    EACH_BOND(f) {
        w = family(f);
        for (int i = 0; i < 6; i++) {
            weft_entity e = spawn_under(w, f->a);
            assert_ok(weft_set(w, e, Likes, {i % 2 ? f->a : f->b, 0}));
            assert_ok(weft_set(w, e, Follows, {i % 3 ? e - 1 : f->a, 0}));
            assert_ok(weft_set(w, f->b, Likes, {e, 0}));
        }
        assert_ok(on_path(f, despawn_parent));
        assert_int_equal(count_with(w, Tracked), 0);
    }
}

static void adopt_and_flee(weft_world *w, UNUSED weft_entity address, UNUSED const void *event, void *ctx) {
    fixture *f = ctx;
    spawn_under(w, f->a);
    assert_ok(attach(w, f->b, f->c));
}

PATH_TEST(children_linked_during_a_cascade_die_too) {
    EACH_BOND(f) {
        w = family(f);
        OBSERVE(w, f->b, weft_on_despawn, .run = adopt_and_flee, .ctx = f);
        assert_ok(on_path(f, despawn_parent));
        assert_int_equal(count_with(w, Tracked), 0);
        assert_true(weft_is_alive(w, f->c));
    }
}

TEST(batch_despawn_of_parents_and_children_together_takes_each_once) {
    EACH_BOND(f) {
        w = f->w;
        weft_entity e = weft_spawn(w, WEFT_DEFAULT(Tracked));
        for (int i = 0; i < 200; i++) e = spawn_under(w, i % 3 ? e : 1);
        weft_spawn(w, weft_make_value(bond, &e));
        OBSERVE(w, WEFT_WORLD, weft_on_despawn, .run = count_events, .ctx = &f->calls);
        assert_ok(weft_batch_despawn(QUERY_OF(w, Tracked)));
        assert_int_equal(f->calls, 202);
        assert_int_equal(weft_world_stats(w).entities, 0);
    }
}

TEST(cascade_is_no_wave_however_deep) {
    EACH_BOND(f) {
        w = family(f);
        for (int i = 0; i < 3 * WEFT_MAX_NESTING; i++) f->b = spawn_under(w, f->b);
        QUERY(w, .include = {WEFT_TYPE(Tracked)}, .on_removed = count_rows, .ctx = &f->calls);
        weft_defer(w);
        despawn_parent(w, f);
        assert_ok(weft_commit(w));
        assert_int_equal(f->calls, 3 * WEFT_MAX_NESTING + 1);
    }
}

static void adopt_the_parent(weft_world *w, UNUSED weft_entity address, const void *event, void *ctx) {
    assert_ok(attach(w, ((fixture *)ctx)->c, ((const weft_on_spawn *)event)->entity));
}

TEST(spawn_observer_cannot_close_a_cycle) {
    EACH_BOND(f) {
        w = family(f);
        OBSERVE(w, WEFT_WORLD, weft_on_spawn, .run = adopt_the_parent, .ctx = f);
        assert_true(weft_is_alive(w, spawn_under(w, f->c)));
        assert_error(f, WEFT_ERROR_CONFLICT, "weft_set", "cycle");
    }
}

static void link_to_b(weft_span *span, void *ctx) { attach(span->world, ((fixture *)ctx)->c, ((fixture *)ctx)->b); }

TEST(child_of_a_spawn_that_fails_at_its_turn_goes_with_it) {
    EACH_BOND(f) {
        w = family(f);
        weft_spawn(w, WEFT_VALUE(weft_key, {"taken"}));
        QUERY(w, .include = {WEFT_TYPE(Frozen)}, .on_added = link_to_b, .ctx = f);
        weft_defer(w);
        assert_ok(weft_add(w, f->a, Frozen));
        f->b = weft_spawn(w, WEFT_VALUE(weft_key, {"taken"}));
        weft_entity child = spawn_under(w, f->b);
        assert_refused(f, weft_commit(w), WEFT_ERROR_CONFLICT, "weft_spawn", "taken");
        assert_false(weft_is_alive(w, child) || weft_is_alive(w, f->c));
    }
}

TEST(superseded_edge_to_a_dying_parent_does_not_cascade) {
    EACH_BOND(f) {
        w = family(f);
        weft_defer(w);
        assert_ok(weft_despawn(w, f->a));
        weft_entity e = weft_spawn(w, weft_make_value(bond, &f->a), weft_make_value(bond, &f->c));
        assert_ok(weft_commit(w));
        assert_non_null(weft_get_edge_raw(w, e, bond, f->c));
    }
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
