/* A query's matches, walked parent first. */
#include "support/support.h"

/* Health becomes the parent's plus the entity's own Burning. */
static void accumulate(const weft_tree *tree, void *ctx) {
    fixture *f = ctx;
    f->calls++;
    assert_true(tree->world == f->w && weft_is_staging(f->w));
    for (uint32_t i = 0; i < tree->count; i++) {
        const Health *above = tree->parent_values[i];
        const Burning *own = tree->inputs[i];
        assert_ptr_equal(tree->values[i], weft_get(f->w, tree->entities[i], Health));
        assert_ptr_equal(above, weft_get(f->w, tree->parents[i], Health));
        assert_ptr_equal(own, weft_get(f->w, tree->entities[i], Burning));
        ((Health *)tree->values[i])->points = (above ? above->points : 0) + (own ? own->damage : 0);
    }
}

static weft_result walk(fixture *f, const weft_type *relationship) {
    return weft_query_parent_first(
        f->query, &(weft_tree_desc){relationship, WEFT_TYPE(Health), WEFT_TYPE(Burning), accumulate, f});
}

static weft_entity spawn_node(weft_world *w, int32_t own) {
    return weft_spawn(w, WEFT_DEFAULT(Health), WEFT_VALUE(Burning, {own}));
}

/* `a` is under `b`, which is under `c`: children lie before their parents. */
static void spawn_chain(fixture *f) {
    f->a = spawn_node(f->w, 1);
    f->b = spawn_node(f->w, 10);
    f->c = spawn_node(f->w, 100);
    assert_ok(weft_set(f->w, f->a, weft_child_of, {f->b}));
    assert_ok(weft_set(f->w, f->b, weft_child_of, {f->c}));
}

TEST(parents_come_before_children_in_a_random_forest) {
    enum { COUNT = 400 };
    const weft_type *relationships[] = {NULL, WEFT_TYPE(Follows)};
    for (size_t r = 0; r < COUNT_OF(relationships); r++) {
        w = fixture_reopen(f, NULL);
        f->query = QUERY_OF(w, Health);
        int32_t depths[COUNT + 1];
        for (int i = 0; i < COUNT; i++) spawn_node(w, 1);
        for (uint32_t e = COUNT; e > 0; e--) {
            uint32_t parent = e + 1 + weft_random_below(weft_resource_mut(w, weft_random), 20);
            depths[e] = parent > COUNT ? 1 : depths[parent] + 1;
            if (parent <= COUNT)
                assert_ok(weft_set_raw(w, e, r ? relationships[r] : WEFT_TYPE(weft_child_of), &(Follows){parent, 0}));
            if (e % 3 == 0) assert_ok(weft_add(w, e, Frozen));
        }
        assert_ok(walk(f, relationships[r]));
        for (uint32_t e = 1; e <= COUNT; e++) assert_int_equal(FIELD(w, e, Health, points), depths[e]);
        assert_int_equal(f->calls, 1);
    }
}

TEST(parent_need_not_match_nor_have_the_value) {
    spawn_chain(f);
    f->query = QUERY(w, .include = {WEFT_TYPE(Health)}, .exclude = {WEFT_TYPE(Frozen)});
    assert_ok(weft_add(w, f->b, Frozen));
    assert_ok(walk(f, NULL));
    assert_int_equal(FIELD(w, f->a, Health, points), FULL_HEALTH + 1);
    assert_ok(weft_remove(w, f->b, Health));
    assert_ok(weft_remove(w, f->c, Burning));
    assert_ok(walk(f, NULL));
    assert_int_equal(FIELD(w, f->a, Health, points), 1);
    assert_int_equal(FIELD(w, f->c, Health, points), 0);
}

TEST(cached_order_follows_every_change_of_shape_or_address) {
    spawn_chain(f);
    f->query = QUERY(w, .include = {WEFT_TYPE(Health), WEFT_TYPE(Burning)});
    weft_entity outsider = weft_spawn(w, WEFT_VALUE(Health, {1000}));
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    assert_ok(weft_checkpoint_save(checkpoint));
    const int32_t wanted[] = {111, 101, 1101, 1101, 1101, 1101, 1101, 8, 8, 111};
    for (size_t change = 0; change < COUNT_OF(wanted); change++) {
        switch (change) {
        case 1: weft_set(w, f->a, weft_child_of, {f->c}); break;
        case 2: weft_set(w, f->c, weft_child_of, {outsider}); break;
        case 3: BATCH(w, 500, WEFT_TYPE(Health)); break;
        case 4: weft_add(w, outsider, Frozen); break;
        case 5: weft_reserve(w, 5000, (const weft_type *[]){WEFT_TYPE(Health), WEFT_TYPE(Frozen)}, 2); break;
        case 6: weft_compact(w, NULL, NULL); break;
        case 7:
            weft_set_enabled(w, f->c, Burning, false);
            weft_set(w, f->c, Health, {7});
            break;
        case 8: weft_despawn(w, f->b); break;
        case 9: weft_checkpoint_restore(checkpoint); break;
        default: break;
        }
        assert_ok(walk(f, NULL));
        assert_int_equal(FIELD(w, f->a, Health, points), wanted[change]);
    }
}

TEST(walk_marks_its_value_dirty_and_allocates_nothing_the_second_time) {
    spawn_chain(f);
    f->query = QUERY_OF(w, Health);
    assert_ok(walk(f, NULL));
    assert_ok(weft_frame_end(w));
    uint64_t requests = f->heap.requests;
    assert_ok(walk(f, NULL));
    assert_int_equal(f->heap.requests, requests);
    assert_true(weft_is_dirty(weft_archetype_of(w, f->a), Health) &&
                !weft_is_dirty(weft_archetype_of(w, f->a), Burning));
}

TEST(changed_list_skips_the_walk_until_an_input_a_parent_or_the_shape_changes) {
    spawn_chain(f);
    f->query = QUERY(w, .include = {WEFT_TYPE(Health), WEFT_TYPE(weft_child_of)}, .changed = {WEFT_TYPE(Burning)});
    const int32_t wanted[] = {FULL_HEALTH + 11, FULL_HEALTH + 21, 26, 6};
    for (int change = 0; change < 4; change++) {
        if (change == 1) assert_ok(weft_set(w, f->b, Burning, {20}));
        if (change == 2) assert_ok(weft_set(w, f->c, Health, {5}));
        if (change == 3) assert_ok(weft_set(w, f->a, weft_child_of, {f->c}));
        assert_ok(walk(f, NULL));
        assert_ok(walk(f, NULL));
        assert_int_equal(f->calls, change + 1);
        assert_int_equal(FIELD(w, f->a, Health, points), wanted[change]);
    }
}

TEST(changed_list_skips_the_walk_whatever_happens_outside_the_tree) {
    spawn_chain(f);
    f->query = QUERY(w, .include = {WEFT_TYPE(Health), WEFT_TYPE(Burning)}, .changed = {WEFT_TYPE(Burning)});
    weft_entity former = weft_spawn(w, WEFT_VALUE(Health, {1000}));
    assert_ok(weft_set(w, f->c, weft_child_of, {former}));
    assert_ok(walk(f, NULL));
    assert_ok(weft_set(w, f->c, weft_child_of, {weft_spawn(w, WEFT_DEFAULT(Position))}));
    assert_ok(walk(f, NULL));
    assert_ok(weft_set(w, former, Health, {5}));
    weft_spawn(w, WEFT_VALUE(weft_child_of, {f->a}));
    BATCH(w, 500, WEFT_TYPE(Velocity));
    assert_ok(walk(f, NULL));
    assert_int_equal(f->calls, 2);
}

TEST(steady_churn_and_restores_allocate_nothing) {
    spawn_chain(f);
    f->query = QUERY_OF(w, Health);
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    uint64_t requests = 0;
    for (int frame = 0; frame < 20; frame++) {
        if (frame == 2) requests = f->heap.requests;
        assert_ok(weft_checkpoint_save(checkpoint));
        weft_entity node = spawn_node(w, 1000);
        assert_ok(weft_set(w, node, weft_child_of, {f->c}));
        assert_ok(weft_set(w, f->a, weft_child_of, {node}));
        assert_ok(weft_despawn(w, f->b));
        assert_ok(walk(f, NULL));
        assert_int_equal(FIELD(w, f->a, Health, points), 1101);
        assert_ok(weft_checkpoint_restore(checkpoint));
        assert_ok(walk(f, NULL));
        assert_int_equal(FIELD(w, f->a, Health, points), 111);
    }
    assert_int_equal(f->heap.requests, requests);
}

static void count_without_inputs(const weft_tree *tree, void *ctx) {
    for (uint32_t i = 0; i < tree->count; i++) assert_true(!tree->inputs[i] && !tree->parents[i]);
    *(int *)ctx += (int)tree->count;
}

TEST(one_query_can_be_walked_with_different_descs) {
    spawn_chain(f);
    f->query = QUERY_OF(w, Health);
    int rows = 0;
    assert_ok(walk(f, NULL));
    assert_ok(weft_query_parent_first(
        f->query, &(weft_tree_desc){WEFT_TYPE(Follows), WEFT_TYPE(Health), NULL, count_without_inputs, &rows}));
    assert_ok(walk(f, NULL));
    assert_int_equal(rows, 3);
}

TEST(cycle_among_the_matches_is_refused) {
    spawn_chain(f);
    f->query = QUERY_OF(w, Health);
    assert_ok(weft_set(w, f->a, Follows, {f->b, 0}));
    assert_ok(weft_set(w, f->b, Follows, {f->a, 0}));
    for (int i = 0; i < 2; i++)
        assert_refused(f, walk(f, WEFT_TYPE(Follows)), WEFT_ERROR_CONFLICT, "weft_query_parent_first", "Follows");
    assert_int_equal(f->calls, 0);
    assert_ok(weft_remove(w, f->b, Follows));
    assert_ok(walk(f, WEFT_TYPE(Follows)));
    assert_int_equal(FIELD(w, f->a, Health, points), 11);
}

TEST(cycle_that_closes_above_the_matches_between_two_walks_is_refused) {
    spawn_chain(f);
    assert_ok(weft_remove(w, f->b, Burning));
    assert_ok(weft_remove(w, f->c, Burning));
    f->query = QUERY(w, .include = {WEFT_TYPE(Health), WEFT_TYPE(Burning)});
    assert_ok(weft_set(w, f->a, Follows, {f->b, 0}));
    assert_ok(weft_set(w, f->b, Follows, {f->c, 0}));
    assert_ok(walk(f, WEFT_TYPE(Follows)));
    assert_ok(weft_set(w, f->c, Follows, {f->b, 0}));
    assert_refused(f, walk(f, WEFT_TYPE(Follows)), WEFT_ERROR_CONFLICT, "weft_query_parent_first", "Follows");
    assert_ok(weft_remove(w, f->a, Follows));
    assert_ok(walk(f, WEFT_TYPE(Follows)));
    assert_int_equal(f->calls, 2);
}

TEST(desc_that_cannot_work_is_refused) {
    f->query = QUERY(w, .include = {WEFT_TYPE(Health), WEFT_TYPE(weft_key)});
    const char *call = "weft_query_parent_first";
    assert_refused(f, walk(f, WEFT_TYPE(Owes)), WEFT_ERROR_ARGUMENT, call, "Owes");
    assert_refused(f, walk(f, WEFT_TYPE(Likes)), WEFT_ERROR_ARGUMENT, call, "Likes");
    assert_refused(f, walk(f, WEFT_TYPE(Health)), WEFT_ERROR_ARGUMENT, call, "Health");
    assert_refused(
        f, weft_query_parent_first(f->query, &(weft_tree_desc){.value = WEFT_TYPE(Position), .run = accumulate}),
        WEFT_ERROR_ARGUMENT, call, "Position");
    assert_refused(
        f, weft_query_parent_first(f->query, &(weft_tree_desc){.value = WEFT_TYPE(weft_key), .run = accumulate}),
        WEFT_ERROR_ARGUMENT, call, "weft_key");
    assert_refused(f,
                   weft_query_parent_first(
                       f->query, &(weft_tree_desc){NULL, WEFT_TYPE(Health), WEFT_TYPE(Hit), .run = accumulate}),
                   WEFT_ERROR_MISSING, call, "Hit");
    assert_refused(f, weft_query_parent_first(f->query, &(weft_tree_desc){.value = WEFT_TYPE(Health)}),
                   WEFT_ERROR_ARGUMENT, call, "NULL");
}

TEST(sparse_component_is_refused_as_the_value_and_as_the_input) {
    const weft_type *charge = &(weft_type){.name = "Charge", .size = sizeof(int32_t), .align = alignof(int32_t)};
    assert_ok(weft_register_raw(w, &(weft_type_desc){.type = charge, .sparse = true, .transient = true}));
    f->query = QUERY(w, .include = {WEFT_TYPE(Health), charge});
    const weft_tree_desc descs[] = {{.value = charge, .run = accumulate},
                                    {.value = WEFT_TYPE(Health), .input = charge, .run = accumulate}};
    for (size_t i = 0; i < COUNT_OF(descs); i++)
        assert_refused(f, weft_query_parent_first(f->query, &descs[i]), WEFT_ERROR_ARGUMENT, "weft_query_parent_first",
                       "Charge");
}

static void despawn_all_and_the_query(const weft_tree *tree, void *ctx) {
    weft_query_destroy(((fixture *)ctx)->query);
    for (uint32_t i = 0; i < tree->count; i++) assert_ok(weft_despawn(tree->world, tree->entities[i]));
}

TEST(callback_may_despawn_and_destroy_the_query) {
    spawn_chain(f);
    f->query = QUERY_OF(w, Health);
    assert_ok(weft_query_parent_first(
        f->query, &(weft_tree_desc){.value = WEFT_TYPE(Health), .run = despawn_all_and_the_query, .ctx = f}));
    assert_int_equal(weft_world_stats(w).entities, 0);
}

static void walk_again(UNUSED const weft_tree *tree, void *ctx) {
    assert_refused((fixture *)ctx, walk(ctx, NULL), WEFT_ERROR_STATE, "weft_query_parent_first", "already");
}

TEST(query_cannot_be_walked_from_inside_its_own_walk) {
    spawn_chain(f);
    f->query = QUERY(w, .present = {WEFT_TYPE(Health)});
    assert_ok(
        weft_query_parent_first(f->query, &(weft_tree_desc){.value = WEFT_TYPE(Health), .run = walk_again, .ctx = f}));
    assert_int_equal(f->calls, 0);
}

static void note_inherited(const weft_tree *tree, void *ctx) {
    for (uint32_t i = 0; i < tree->count; i++) {
        const Health *above = tree->parent_values[i];
        assert_int_equal(tree->parents[i], ((fixture *)ctx)->b);
        note(ctx, "%d", above ? above->points : -1);
    }
}

TEST(only_the_ancestor_walk_looks_past_a_parent_that_lacks_the_value) {
    weft_entity top = weft_spawn(w, WEFT_VALUE(Health, {5}));
    f->b = weft_spawn(w, WEFT_VALUE(weft_child_of, {weft_spawn(w, WEFT_VALUE(weft_child_of, {top}))}));
    for (int i = 0; i < 2; i++) assert_ok(weft_set(w, spawn_node(w, 1), weft_child_of, {f->b}));
    weft_query *query = QUERY(w, .include = {WEFT_TYPE(Health), WEFT_TYPE(Burning)}, .changed = {WEFT_TYPE(Burning)});
    weft_tree_desc desc = {.value = WEFT_TYPE(Health), .run = note_inherited, .ctx = f};
    assert_ok(weft_query_parent_first(query, &desc));
    assert_ok(weft_set(w, top, Health, {6}));
    assert_ok(weft_query_parent_first(query, &desc));
    assert_notes(f, "-1 -1");
    assert_ok(weft_query_ancestor_first(query, &desc));
    assert_ok(weft_query_ancestor_first(query, &desc));
    assert_ok(weft_set(w, top, Health, {7}));
    assert_ok(weft_query_ancestor_first(query, &desc));
    assert_notes(f, "6 6 7 7");
    assert_ok(weft_query_parent_first(query, &desc));
    assert_notes(f, "-1 -1");
    assert_refused(f, weft_query_ancestor_first(query, NULL), WEFT_ERROR_ARGUMENT, "weft_query_ancestor_first", "desc");
    assert_int_equal(weft_query_ancestor_first(NULL, &desc), WEFT_ERROR_ARGUMENT);
}

static void count_walks(UNUSED const weft_tree *tree, void *ctx) { ++*(int *)ctx; }

TEST(walk_is_skipped_after_many_archetypes_have_come_and_gone) {
    weft_entity root = weft_spawn(w, WEFT_DEFAULT(Health));
    weft_entity child = weft_spawn(w, WEFT_DEFAULT(Health), WEFT_VALUE(weft_child_of, {root}));
    weft_query *query =
        QUERY(w, .include = {WEFT_TYPE(Health), WEFT_TYPE(weft_child_of)}, .changed = {WEFT_TYPE(Health)});
    weft_tree_desc desc = {.value = WEFT_TYPE(Health), .run = count_walks, .ctx = &f->calls};
    for (int i = 1; i <= 40; i++) {
        weft_entity parent = weft_spawn(w, WEFT_DEFAULT(Health), WEFT_VALUE(Likes, {weft_spawn_empty(w), 0}));
        assert_ok(weft_set(w, child, weft_child_of, {parent}));
        for (int walk = 0; walk < 3; walk++) assert_ok(weft_query_parent_first(query, &desc));
        assert_int_equal(f->calls, i);
    }
}

static void count_parent_values(const weft_tree *tree, void *ctx) {
    *(int *)ctx = 0;
    for (uint32_t i = 0; i < tree->count; i++) *(int *)ctx += tree->parent_values[i] != NULL;
}

static int walk_for_parent_values(weft_query *query) {
    int count = 0;
    weft_tree_desc desc = {.value = WEFT_TYPE(Health), .run = count_parent_values, .ctx = &count};
    assert_ok(weft_query_parent_first(query, &desc));
    return count;
}

static void walk_meanwhile(UNUSED weft_span *span, void *ctx) { walk_for_parent_values(ctx); }

TEST(parent_that_had_no_row_during_one_walk_is_found_by_the_next) {
    weft_query *query = QUERY(w, .include = {WEFT_TYPE(Health), WEFT_TYPE(weft_child_of)});
    QUERY(w, .include = {WEFT_TYPE(weft_placeholder)}, .on_removed = walk_meanwhile, .ctx = query);
    const weft_entity parents[] = {10, 11};
    for (weft_entity e = 1; e <= 2; e++)
        assert_ok(weft_spawn_at(w, e, WEFT_DEFAULT(Health), WEFT_VALUE(weft_child_of, {parents[e - 1]})));
    assert_ok(weft_batch_spawn_at(w, parents, &(weft_batch_desc){.count = 2, .types = {WEFT_TYPE(Health)}}));
    assert_int_equal(walk_for_parent_values(query), 2);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
