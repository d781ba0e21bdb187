/* Relationships: setting, listing, removing and querying edges, in every mix of flags. */
#include "support/support.h"

typedef struct Tie {
    weft_entity target;
    Tracked payload;
} Tie;
WEFT_DECLARE(Tie);

enum { SPARSE = 1, INDEXED = 2, EXCLUSIVE = 4, MIXES = 8 };

static bool copy_tie(void *to, const void *from, void *ctx) {
    ((Tie *)to)->target = ((const Tie *)from)->target;
    return tracked_desc(ctx).copy(&((Tie *)to)->payload, &((const Tie *)from)->payload, ctx);
}

static void drop_tie(void *value, void *ctx) { tracked_desc(ctx).drop(&((Tie *)value)->payload, ctx); }

/* A fresh world with the targets 1, 2 and 3, and the source `a`. */
static weft_world *open_mix(fixture *f, int mix) {
    weft_world *w = fixture_reopen(f, NULL);
    assert_ok(weft_register_relationship(w, Tie, .copy = copy_tie, .drop = drop_tie, .ctx = &f->ledger,
                                         .exclusive = mix & EXCLUSIVE, .sparse = mix & SPARSE,
                                         .reverse_index = mix & INDEXED));
    f->defaults = f->ledger.live;
    BATCH(w, 3, WEFT_TYPE(Marked));
    f->a = weft_spawn(w, WEFT_VALUE(Health, {5}));
    return w;
}

#define TIE(target, number) ((Tie){target, {.value = (number)}})

static void note_edges(fixture *f, weft_entity e) {
    const Tie *first = weft_next_edge(f->w, e, Tie, WEFT_NONE);
    assert_ptr_equal(weft_get(f->w, e, Tie), first);
    for (const Tie *edge = first; edge; edge = weft_next_edge(f->w, e, Tie, edge->target)) {
        assert_ptr_equal(weft_get_edge(f->w, e, Tie, edge->target), edge);
        note(f, "%u=%d", slot_of(edge->target), edge->payload.value);
    }
}

static void tie_to_all(weft_world *w, fixture *f) {
    assert_ok(weft_set(w, f->a, Tie, TIE(2, 1)));
    assert_ok(weft_set(w, f->a, Tie, TIE(3, 2)));
    assert_ok(weft_set(w, f->a, Tie, TIE(1, 3)));
    assert_ok(weft_set(w, f->a, Tie, TIE(3, 4)));
    assert_ok(weft_set(w, f->a, Tie, TIE(3, 5)));
}

PATH_TEST(edges_are_ordered_by_target_and_a_set_replaces) {
    for (int mix = 0; mix < MIXES; mix++) {
        w = open_mix(f, mix);
        assert_ok(on_path(f, tie_to_all));
        note_edges(f, f->a);
        assert_notes(f, mix & EXCLUSIVE ? "3=5" : "1=3 2=1 3=5");
        assert_live(f, mix & EXCLUSIVE ? 1 : 3);
        assert_null(weft_get_edge(w, f->a, Tie, f->a));
        assert_null(weft_get_edge(w, f->a, Tie, WEFT_NONE));
        assert_null(weft_get_edge(w, f->a, Tie, 3 + WEFT_MAX_SLOTS));
        WEFT_EACH(span, QUERY_OF(w, Tie)) assert_ptr_equal(weft_column(span, Tie), weft_get(w, f->a, Tie));
    }
}

static void spawn_tied(weft_world *w, UNUSED fixture *f) {
    weft_spawn(w, WEFT_VALUE(Tie, TIE(3, 1)), WEFT_VALUE(Tie, TIE(1, 2)), WEFT_VALUE(weft_key, {"new"}),
               WEFT_VALUE(Tie, TIE(3, 3)), WEFT_VALUE(Tie, TIE(2, 4)));
}

PATH_TEST(spawn_and_clone_take_several_edges) {
    for (int mix = 0; mix < MIXES; mix++) {
        w = open_mix(f, mix);
        assert_ok(on_path(f, spawn_tied));
        note_edges(f, weft_key_find(w, "new"));
        note_edges(f, weft_clone(w, weft_key_find(w, "new"), false));
        assert_notes(f, mix & EXCLUSIVE ? "2=4 2=4" : "1=2 2=4 3=3 1=2 2=4 3=3");
        assert_live(f, mix & EXCLUSIVE ? 2 : 6);
    }
}

static void remove_one_edge(weft_world *w, fixture *f) { assert_ok(weft_remove_edge(w, f->a, Tie, f->b)); }
static void despawn_one_target(weft_world *w, fixture *f) { assert_ok(weft_despawn(w, f->b)); }

PATH_TEST(edge_goes_alone_when_removed_or_when_its_target_dies) {
    const char *left[] = {"2=1 3=5", "1=3 3=5", "1=3 2=1"};
    for (int run = 0; run < 2 * 3 * EXCLUSIVE; run++) {
        w = open_mix(f, run % EXCLUSIVE);
        int gone = run / EXCLUSIVE % 3;
        tie_to_all(w, f);
        for (int i = 0; i < 3; i++) {
            f->b = (weft_entity)(gone + i) % 3 + 1;
            assert_ok(on_path(f, run < 3 * EXCLUSIVE ? remove_one_edge : despawn_one_target));
            if (!i) note_edges(f, f->a);
            assert_live(f, 2 - i);
        }
        assert_notes(f, left[gone]);
        assert_false(weft_has(w, f->a, Tie));
        assert_int_equal(FIELD(w, f->a, Health, points), 5);
    }
}

static void remove_all_edges(weft_world *w, fixture *f) { assert_ok(weft_remove(w, f->a, Tie)); }
static void despawn_source(weft_world *w, fixture *f) { assert_ok(weft_despawn(w, f->a)); }
static void batch_remove_edges(weft_world *w, UNUSED fixture *f) {
    assert_ok(weft_batch_remove(QUERY_OF(w, Health), Tie));
}
static void batch_despawn_sources(weft_world *w, UNUSED fixture *f) { assert_ok(weft_batch_despawn(QUERY_OF(w, Tie))); }
static void batch_despawn_targets(weft_world *w, UNUSED fixture *f) {
    assert_ok(weft_batch_despawn(QUERY_OF(w, Marked)));
}
static void clear(weft_world *w, UNUSED fixture *f) { assert_ok(weft_clear_entities(w)); }

TEST(every_way_of_losing_all_edges_drops_and_unlinks_them) {
    test_fn *ways[] = {remove_all_edges,      despawn_source,        batch_remove_edges,
                       batch_despawn_sources, batch_despawn_targets, clear};
    for (size_t run = 0; run < MIXES * COUNT_OF(ways); run++) {
        w = open_mix(f, (int)(run % MIXES));
        tie_to_all(w, f);
        ways[run / MIXES](w, f);
        assert_int_equal(count_with(w, Tie), 0);
        assert_live(f, 0);
    }
}

TEST(batch_set_links_every_match) {
    for (int mix = 0; mix < MIXES; mix++) {
        w = open_mix(f, mix);
        weft_entity same = weft_spawn(w, WEFT_DEFAULT(Health), WEFT_VALUE(Tie, TIE(2, 1)));
        weft_entity other = weft_spawn(w, WEFT_DEFAULT(Health), WEFT_VALUE(Tie, TIE(3, 1)));
        assert_ok(weft_batch_set(QUERY_OF(w, Health), WEFT_VALUE(Tie, TIE(2, 7))));
        assert_ok(weft_batch_add(QUERY_OF(w, Health), Frozen));
        note_edges(f, f->a);
        note_edges(f, same);
        note_edges(f, other);
        assert_notes(f, mix & EXCLUSIVE ? "2=7 2=7 2=7" : "2=7 2=7 2=7 3=1");
        assert_ok(weft_despawn(w, 2));
        assert_int_equal(count_with(w, Tie), mix & EXCLUSIVE ? 0 : 1);
    }
}

TEST(checkpoint_brings_back_every_edge) {
    for (int mix = 0; mix < MIXES; mix++) {
        w = open_mix(f, mix);
        tie_to_all(w, f);
        weft_checkpoint *checkpoint = weft_checkpoint_create(w);
        for (int round = 0; round < 2; round++) {
            assert_ok(weft_checkpoint_save(checkpoint));
            assert_ok(weft_set(w, f->a, Tie, TIE(2, 9)));
            assert_ok(weft_despawn(w, 3));
            assert_ok(weft_compact(w, NULL, NULL));
            assert_ok(weft_checkpoint_restore(checkpoint));
            note_edges(f, f->a);
            assert_notes(f, mix & EXCLUSIVE ? "3=5" : "1=3 2=1 3=5");
        }
    }
}

TEST(entity_may_target_itself_where_nothing_cascades) {
    for (int mix = 0; mix < MIXES; mix++) {
        w = open_mix(f, mix);
        assert_ok(weft_set(w, f->a, Tie, TIE(f->a, 1)));
        assert_ok(weft_set(w, 1, Tie, TIE(f->a, 1)));
        assert_ok(weft_despawn(w, f->a));
        assert_live(f, 0);
        assert_int_equal(weft_world_stats(w).entities, 3);
    }
}

TEST(many_sparse_edges_stay_ordered_by_full_id) {
    enum { COUNT = 500 };
    weft_entity e = weft_spawn_empty(w), targets[COUNT];
    for (int i = 0; i < COUNT; i++) {
        if (i % 3 == 0) dead_entity(w);
        targets[i] = weft_spawn_empty(w);
    }
    for (int32_t i = 0; i < COUNT; i++) assert_ok(weft_set(w, e, Owes, {targets[i * 7 % COUNT], i * 7 % COUNT}));
    for (int i = 0; i < COUNT; i += 2)
        assert_ok(i % 4 ? weft_despawn(w, targets[i]) : weft_remove_edge(w, e, Owes, targets[i]));
    weft_entity last = WEFT_NONE;
    for (const Owes *edge; (edge = weft_next_edge(w, e, Owes, last)) != NULL; last = edge->target, f->calls++)
        assert_true(edge->target > last && edge->amount % 2 && edge->target == targets[edge->amount]);
    assert_int_equal(f->calls, COUNT / 2);
}

TEST(dense_targets_split_archetypes_and_sparse_ones_share) {
    weft_entity a = weft_spawn_empty(w), b = weft_spawn_empty(w);
    assert_ptr_not_equal(weft_archetype_of(w, weft_spawn(w, WEFT_VALUE(Likes, {a, 0}))),
                         weft_archetype_of(w, weft_spawn(w, WEFT_VALUE(Likes, {b, 0}))));
    assert_ptr_equal(weft_archetype_of(w, weft_spawn(w, WEFT_VALUE(Owes, {a, 0}))),
                     weft_archetype_of(w, weft_spawn(w, WEFT_VALUE(Owes, {b, 0}), WEFT_VALUE(Owes, {a, 0}))));
}

TEST(queries_select_any_target_one_target_or_all_but_one) {
    weft_entity a = weft_spawn_empty(w), b = weft_spawn_empty(w);
    weft_query *early = QUERY(w, .targeting = {{WEFT_TYPE(Likes), a}}), *any = QUERY_OF(w, Likes);
    weft_entity likes_a = weft_spawn(w, WEFT_VALUE(Likes, {a, 0})), likes_b = weft_spawn(w, WEFT_VALUE(Likes, {b, 0}));
    weft_entity both = weft_spawn(w, WEFT_VALUE(Likes, {a, 0}), WEFT_VALUE(Likes, {b, 0}));
    assert_matches(any, likes_a, likes_b, both);
    assert_matches(QUERY_OF(w, Likes), likes_a, likes_b, both);
    assert_matches(early, likes_a, both);
    assert_matches(QUERY(w, .targeting = {{WEFT_TYPE(Likes), a}, {WEFT_TYPE(Likes), b}}), both);
    assert_matches(QUERY(w, .include = {WEFT_TYPE(Likes)}, .not_targeting = {{WEFT_TYPE(Likes), a}}), likes_b);
    assert_matches(QUERY(w, .exclude = {WEFT_TYPE(Likes)}), a, b);

    assert_ok(weft_despawn(w, a));
    assert_ok(weft_compact(w, NULL, NULL));
    weft_entity heir = weft_spawn_empty(w), fan = weft_spawn(w, WEFT_VALUE(Likes, {heir, 0}));
    assert_no_matches(early);
    assert_matches(any, likes_b, both, fan);
}

TEST(targeting_takes_only_a_relationship_and_a_living_target) {
    weft_entity a = weft_spawn_empty(w);
    const char *call = "weft_query_create";
    assert_nothing(f, weft_query_create(w, &(weft_query_desc){.not_targeting = {{WEFT_TYPE(Health), a}}}),
                   WEFT_ERROR_ARGUMENT, call, "Health");
    assert_nothing(f, weft_query_create(w, &(weft_query_desc){.targeting = {{WEFT_TYPE(Likes), dead_entity(w)}}}),
                   WEFT_ERROR_DEAD_ENTITY, call, "Likes");
}

TEST(dense_payload_is_writable_and_sparse_is_not) {
    weft_entity a = weft_spawn_empty(w), b = weft_spawn_empty(w);
    weft_entity e = weft_spawn(w, WEFT_VALUE(Likes, {a, 1}), WEFT_VALUE(Likes, {b, 2}), WEFT_VALUE(Owes, {a, 3}));
    weft_get_mut(w, e, Likes)->amount += 10;
    weft_get_edge_mut(w, e, Likes, b)->amount += 20;
    assert_null(weft_get_edge_mut(w, e, Likes, e));
    assert_nothing(f, weft_get_mut(w, e, Owes), WEFT_ERROR_ARGUMENT, "weft_get_mut", "Owes");
    assert_nothing(f, weft_get_edge_mut(w, e, Owes, a), WEFT_ERROR_ARGUMENT, "weft_get_edge_mut", "Owes");
    WEFT_EACH(span, QUERY_OF(w, Owes)) {
        weft_column_mut(span, Likes)->amount += 100;
        assert_nothing(f, weft_column_mut(span, Owes), WEFT_ERROR_ARGUMENT, "weft_column_mut", "Owes");
    }
    assert_int_equal(weft_get_edge(w, e, Likes, a)->amount, 111);
    assert_int_equal(weft_get_edge(w, e, Likes, b)->amount, 22);
}

static void tie_to_the_dead(weft_world *w, fixture *f) {
    assert_int_equal(weft_set(w, f->a, Tie, TIE(f->b, 1)), WEFT_ERROR_DEAD_ENTITY);
    assert_int_equal(weft_spawn(w, WEFT_VALUE(Tie, TIE(f->b, 1))), WEFT_NONE);
    assert_int_equal(weft_set_raw(w, f->a, WEFT_TYPE(Tie), NULL), WEFT_ERROR_DEAD_ENTITY);
    assert_int_equal(weft_add(w, f->a, Tie), WEFT_ERROR_ARGUMENT);
}

PATH_TEST(edge_without_a_living_target_is_refused) {
    for (int mix = 0; mix < MIXES; mix++) {
        w = open_mix(f, mix);
        f->b = dead_entity(w);
        on_path(f, tie_to_the_dead);
        assert_error(f, WEFT_ERROR_DEAD_ENTITY, "weft_set", "Tie");
        assert_error(f, WEFT_ERROR_DEAD_ENTITY, "weft_spawn", "Tie");
        assert_error(f, WEFT_ERROR_DEAD_ENTITY, "weft_set", "Tie");
        assert_error(f, WEFT_ERROR_ARGUMENT, "weft_add", "Tie");
        assert_refused(f, weft_batch_set(QUERY_OF(w, Health), WEFT_VALUE(Tie, TIE(f->b, 1))), WEFT_ERROR_DEAD_ENTITY,
                       "weft_batch_set", "Tie");
        assert_live(f, 0);
    }
}

static void tie_to_a_new_entity(weft_world *w, fixture *f) {
    weft_entity target = weft_spawn(w, WEFT_VALUE(weft_key, {"target"}));
    assert_ok(weft_set(w, f->a, Tie, TIE(target, 1)));
    weft_spawn(w, WEFT_VALUE(Tie, TIE(target, 2)), WEFT_VALUE(weft_key, {"source"}));
}

PATH_TEST(id_of_a_staged_spawn_resolves_as_a_target) {
    for (int mix = 0; mix < MIXES; mix++) {
        w = open_mix(f, mix);
        assert_ok(on_path(f, tie_to_a_new_entity));
        assert_int_equal(FIELD(w, f->a, Tie, target), weft_key_find(w, "target"));
        assert_int_equal(FIELD(w, weft_key_find(w, "source"), Tie, target), weft_key_find(w, "target"));
    }
}

TEST(staged_edge_whose_target_dies_first_acts_as_if_linked_just_before) {
    for (int mix = 0; mix < MIXES; mix++) {
        w = open_mix(f, mix);
        assert_ok(weft_set(w, f->a, Tie, TIE(1, 1)));
        weft_entity batched = weft_spawn(w, WEFT_DEFAULT(Enemy));
        weft_defer(w);
        assert_ok(weft_despawn(w, 2));
        assert_ok(weft_set(w, f->a, Tie, TIE(2, 2)));
        assert_ok(weft_batch_set(QUERY_OF(w, Enemy), WEFT_VALUE(Tie, TIE(2, 3))));
        weft_entity spawned = weft_spawn(w, WEFT_VALUE(Tie, TIE(2, 4)), WEFT_DEFAULT(Frozen));
        assert_ok(weft_commit(w));
        note_edges(f, f->a);
        assert_notes(f, mix & EXCLUSIVE ? "" : "1=1");
        assert_true(weft_has(w, spawned, Frozen) && !weft_has(w, spawned, Tie) && !weft_has(w, batched, Tie));
    }
}

TEST(edge_calls_refuse_a_component) {
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Health));
    assert_nothing(f, weft_get_edge(w, e, Health, e), WEFT_ERROR_ARGUMENT, "weft_get_edge", "Health");
    assert_nothing(f, weft_get_edge_mut(w, e, Health, e), WEFT_ERROR_ARGUMENT, "weft_get_edge_mut", "Health");
    assert_nothing(f, weft_next_edge(w, e, Health, e), WEFT_ERROR_ARGUMENT, "weft_next_edge", "Health");
    assert_refused(f, weft_remove_edge(w, e, Health, e), WEFT_ERROR_ARGUMENT, "weft_remove_edge", "Health");
}

TEST(removing_the_edge_to_no_entity_removes_none) {
    weft_entity a = weft_spawn_empty(w), e = weft_spawn(w, WEFT_VALUE(Likes, {a, 0}), WEFT_VALUE(Owes, {a, 0}));
    assert_ok(weft_remove_edge(w, e, Likes, WEFT_NONE));
    assert_ok(weft_remove_edge(w, e, Owes, WEFT_NONE));
    assert_true(weft_has(w, e, Likes) && weft_has(w, e, Owes));
}

TEST(edge_whose_target_dies_first_takes_a_batch_placeholder_with_it) {
    weft_entity target = weft_spawn_empty(w), e = BATCH(w, 1, WEFT_TYPE(Owes)).first;
    weft_defer(w);
    assert_ok(weft_despawn(w, target));
    assert_ok(weft_set(w, e, Owes, {target, 1}));
    assert_ok(weft_commit(w));
    assert_false(weft_has(w, e, Owes));
}

TEST(overwriting_a_sparse_edge_moves_no_other) {
    weft_entity e = weft_spawn_empty(w), last = WEFT_NONE;
    for (int32_t i = 0; i < 20; i++) {
        assert_ok(weft_set(w, e, Owes, {last = weft_spawn_empty(w), i}));
        const Owes *edge = weft_get_edge(w, e, Owes, last);
        assert_ok(weft_set(w, e, Owes, {weft_get(w, e, Owes)->target, i}));
        assert_ptr_equal(weft_get_edge(w, e, Owes, last), edge);
    }
}

static void expect_no_edges(weft_world *w, weft_entity address, UNUSED const void *event, void *ctx) {
    ((fixture *)ctx)->calls++;
    assert_false(weft_has(w, address, Likes));
    assert_false(weft_has(w, address, Owes));
}

TEST(despawn_observer_sees_no_edge_to_a_child_that_died_first) {
    weft_entity knight = weft_spawn_empty(w), sword = weft_spawn(w, WEFT_VALUE(weft_child_of, {knight}));
    assert_ok(weft_set(w, knight, Likes, {sword, 1}));
    assert_ok(weft_set(w, knight, Owes, {sword, 1}));
    OBSERVE(w, knight, weft_on_despawn, .run = expect_no_edges, .ctx = f);
    assert_ok(weft_despawn(w, knight));
    assert_int_equal(f->calls, 1);
}

TEST(batch_that_is_refused_for_a_cycle_moves_no_value) {
    weft_entity root = weft_spawn(w, WEFT_DEFAULT(Health), WEFT_DEFAULT(Position));
    weft_entity child = weft_spawn(w, WEFT_DEFAULT(Position), WEFT_VALUE(weft_child_of, {root}));
    BATCH(w, 100, WEFT_TYPE(Position));
    const Position *held = weft_get(w, child, Position);
    weft_query *rootless = QUERY(w, .include = {WEFT_TYPE(Position)}, .exclude = {WEFT_TYPE(weft_child_of)});
    assert_refused(f, weft_batch_set(rootless, WEFT_VALUE(weft_child_of, {child})), WEFT_ERROR_CONFLICT,
                   "weft_batch_set", "cycle");
    assert_ptr_equal(weft_get(w, child, Position), held);
}

TEST(last_value_for_each_edge_wins_among_very_many) {
    enum { TARGETS = 10000, VALUES = 3 * TARGETS };
    static Owes edges[VALUES];
    static weft_value values[VALUES + 2];
    weft_entity first = BATCH(w, TARGETS, NULL).first;
    for (int32_t i = 0; i < VALUES; i++) {
        edges[i] = (Owes){first + (weft_entity)(i % TARGETS), i};
        values[i + 1] = WEFT_REF(Owes, &edges[i]);
    }
    Follows old = {first, 1}, later = {first + 1, 2};
    values[0] = WEFT_REF(Follows, &old);
    values[VALUES + 1] = WEFT_REF(Follows, &later);
    weft_entity e = weft_spawn_raw(w, values, COUNT_OF(values));
    for (int32_t i = 0; i < TARGETS; i++)
        assert_int_equal(weft_get_edge(w, e, Owes, first + (weft_entity)i)->amount, 2 * TARGETS + i);
    assert_true(!weft_get_edge(w, e, Follows, first) && weft_get_edge(w, e, Follows, first + 1));
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
