/* The parent-first order of a query that lives through changes is the one that the world alone gives. */
#include "support/support.h"

enum { MOST_NODES = 400, SLOTS = 4 * MOST_NODES, ROUNDS = 250 };

/* A sparse tag. */
WEFT_DECLARE_TAG(Chosen);

/* All that a walk could tell its callback. */
typedef struct sight {
    weft_entity entity, parent;
    const void *value, *input, *parent_value;
    int32_t damage, parent_points;
} sight;

typedef struct view {
    uint32_t count;
    sight rows[SLOTS];
} view;

typedef struct walker {
    weft_query *query, *plain; /* the second has no `changed` list, and is only looped over */
    bool inherits;
    int runs;
    view seen;
} walker;

typedef struct forest {
    weft_world *w;
    const weft_type *edge;
    weft_random random;
    weft_entity nodes[MOST_NODES];
    uint32_t size;
    weft_checkpoint *checkpoint;
    weft_bytes save;
} forest;

static uint32_t draw(forest *t, uint32_t below) { return weft_random_below(&t->random, below); }

static weft_entity parent_of(const forest *t, weft_entity e) {
    const weft_entity *target = weft_get_raw(t->w, e, t->edge);
    return target ? *target : WEFT_NONE;
}

/* ---- Changes ---- */

static void link_unless_cyclic(forest *t, weft_entity e, weft_entity parent) {
    for (weft_entity above = parent; above; above = parent_of(t, above))
        if (above == e) return;
    if (weft_is_alive(t->w, parent)) assert_ok(weft_set_raw(t->w, e, t->edge, &(Follows){parent, 0}));
}

static void toggle(weft_world *w, weft_entity e, const weft_type *type) {
    assert_ok(weft_has_raw(w, e, type) ? weft_remove_raw(w, e, type) : weft_add_raw(w, e, type));
}

static void change_node(forest *t) {
    weft_world *w = t->w;
    weft_entity *node = &t->nodes[draw(t, t->size)], e = *node, other = t->nodes[draw(t, t->size)];
    int32_t number = (int32_t)draw(t, 1000);
    if (!weft_is_alive(w, e)) {
        *node = weft_spawn(w, WEFT_VALUE(Health, {number}), WEFT_VALUE(Burning, {number}),
                           WEFT_VALUE(weft_relative_transform, weft_relative_transform_at((float)number, 1, 0.5f)));
        link_unless_cyclic(t, *node, other);
        return;
    }
    switch (draw(t, 15)) {
    case 0: assert_ok(weft_despawn(w, e)); break;
    case 1: assert_ok(weft_remove_raw(w, e, t->edge)); break;
    case 2: toggle(w, e, WEFT_TYPE(Health)); break;
    case 3: toggle(w, e, WEFT_TYPE(Frozen)); break;
    case 4: toggle(w, e, WEFT_TYPE(Burning)); break;
    case 5: toggle(w, e, WEFT_TYPE(weft_relative_transform)); break;
    case 6:
        if (weft_has(w, e, Burning)) assert_ok(weft_set_enabled(w, e, Burning, !weft_is_enabled(w, e, Burning)));
        break;
    case 7:
        if (weft_has(w, e, Health)) assert_ok(weft_set(w, e, Health, {number}));
        break;
    case 8:
        if (weft_has(w, e, Burning)) assert_ok(weft_set(w, e, Burning, {number}));
        break;
    case 9:
        if (!weft_has(w, e, weft_relative_transform)) toggle(w, e, WEFT_TYPE(weft_transform));
        break;
    case 10: toggle(w, e, WEFT_TYPE(Chosen)); break;
    default: link_unless_cyclic(t, e, other); break;
    }
}

static void take_save(forest *t) {
    weft_bytes_free(t->w, &t->save);
    assert_ok(weft_save_memory(t->w, &t->save, NULL));
}

static void change_world(forest *t) {
    switch (draw(t, 40)) {
    case 0:
    case 1:
    case 2: assert_ok(weft_checkpoint_save(t->checkpoint)); break;
    case 3:
    case 4:
    case 5: assert_ok(weft_checkpoint_restore(t->checkpoint)); break;
    case 6: take_save(t); break;
    case 7: assert_ok(weft_load_memory(t->w, t->save.data, t->save.size, NULL)); break;
    case 8: assert_ok(weft_compact(t->w, NULL, NULL)); break;
    case 9:
        for (uint32_t i = 0; i < t->size; i++) change_node(t);
        break;
    default:
        for (uint32_t left = draw(t, 6); left > 0; left--) change_node(t);
        break;
    }
}

static void register_chosen(weft_world *w) {
    assert_ok(weft_register_raw(w, &(weft_type_desc){.type = WEFT_TYPE(Chosen), .sparse = true}));
}

static void plant(forest *t, weft_world *w, const weft_type *edge, uint32_t size) {
    *t = (forest){.w = w, .edge = edge, .size = size, .checkpoint = weft_checkpoint_create(w)};
    weft_random_seed(&t->random, size);
    register_chosen(w);
    for (uint32_t i = 0; i < 3 * size; i++) change_node(t);
    assert_ok(weft_checkpoint_save(t->checkpoint));
    take_save(t);
}

/* ---- Walks ---- */

static sight see(weft_entity e, weft_entity parent, const void *value, const Burning *input, const Health *above) {
    return (sight){e, parent, value, input, above, input ? input->damage : -1, above ? above->points : -1};
}

static void record(const weft_tree *tree, void *ctx) {
    walker *k = ctx;
    k->runs++;
    k->seen.count = tree->count;
    for (uint32_t i = 0; i < tree->count; i++)
        k->seen.rows[i] =
            see(tree->entities[i], tree->parents[i], tree->values[i], tree->inputs[i], tree->parent_values[i]);
}

static weft_result walk(const forest *t, walker *k) {
    weft_tree_desc desc = {t->edge, WEFT_TYPE(Health), WEFT_TYPE(Burning), record, k};
    return (k->inherits ? weft_query_ancestor_first : weft_query_parent_first)(k->query, &desc);
}

static void take_after_ancestors(const forest *t, const walker *k, weft_entity e, bool *waiting, view *wanted) {
    if (!e) return;
    weft_entity parent = parent_of(t, e), holder = parent;
    take_after_ancestors(t, k, parent, waiting, wanted);
    if (!waiting[slot_of(e)]) return;
    waiting[slot_of(e)] = false;
    while (k->inherits && holder && !weft_has(t->w, holder, Health)) holder = parent_of(t, holder);
    wanted->rows[wanted->count++] =
        see(e, parent, weft_get(t->w, e, Health), weft_get(t->w, e, Burning), weft_get(t->w, holder, Health));
}

/* The last walk that ran saw what the manual says that one would see now. So one that was skipped missed nothing. */
static void check_sights(const forest *t, const walker *k) {
    static view wanted;
    weft_entity matches[SLOTS];
    bool waiting[SLOTS] = {0};
    uint32_t count = collect(k->plain, matches, SLOTS);
    wanted.count = 0;
    for (uint32_t i = 0; i < count; i++) waiting[slot_of(matches[i])] = true;
    for (uint32_t i = 0; i < count; i++) take_after_ancestors(t, k, matches[i], waiting, &wanted);
    assert_int_equal(k->seen.count, count);
    for (uint32_t i = 0; i < count; i++) assert_int_equal(k->seen.rows[i].entity, wanted.rows[i].entity);
    assert_memory_equal(k->seen.rows, wanted.rows, count * sizeof(sight));
}

static int64_t frozen_first(const weft_archetype *archetype, UNUSED void *ctx) {
    return !weft_archetype_has(archetype, Frozen);
}

static walker *hire_walkers(const forest *t, size_t *count) {
    const weft_type *health = WEFT_TYPE(Health);
    const weft_query_desc descs[] = {
        {.include = {health}},
        {.include = {health, t->edge}, .group_by = frozen_first},
        {.include = {health, WEFT_TYPE(Burning)}},
        {.include = {health}, .exclude = {WEFT_TYPE(Frozen), WEFT_TYPE(Burning)}},
        {.include = {health, WEFT_TYPE(Chosen)}},
        {.include = {health}, .exclude = {WEFT_TYPE(Chosen)}},
    };
    static walker walkers[2 * COUNT_OF(descs)];
    for (size_t i = 0; i < COUNT_OF(walkers); i++) {
        weft_query_desc desc = descs[i / 2];
        walkers[i].plain = checked_query(t->w, &desc);
        desc.changed[0] = WEFT_TYPE(Burning);
        walkers[i].query = checked_query(t->w, &desc);
        walkers[i].inherits = i % 2;
    }
    *count = COUNT_OF(walkers);
    return walkers;
}

static void check_walks(fixture *f, const weft_type *edge, uint32_t size) {
    forest t;
    size_t count;
    plant(&t, fixture_reopen(f, &(weft_world_desc){.auto_compact = true}), edge, size);
    walker *walkers = hire_walkers(&t, &count);
    for (int round = 0; round < ROUNDS; round++) {
        change_world(&t);
        assert_ok(weft_step(t.w));
        for (walker *k = walkers; k != walkers + count; k++) {
            if (!draw(&t, 4)) continue;
            assert_ok(walk(&t, k));
            check_sights(&t, k);
            int runs = k->runs;
            assert_ok(walk(&t, k));
            assert_int_equal(k->runs, runs);
        }
    }
    weft_bytes_free(t.w, &t.save);
}

TEST(walks_follow_a_sparse_relationship_through_any_history) {
    for (uint32_t size = 5; size <= MOST_NODES; size *= 4) check_walks(f, WEFT_TYPE(weft_child_of), size);
}

TEST(walks_follow_a_dense_relationship_through_any_history) {
    for (uint32_t size = 4; size <= 64; size *= 4) check_walks(f, WEFT_TYPE(Follows), size);
}

TEST(walk_that_ran_out_of_memory_is_right_the_next_time) {
    forest t;
    size_t count;
    plant(&t, w, WEFT_TYPE(weft_child_of), 10);
    walker *walkers = hire_walkers(&t, &count);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        t.size++;
        for (int i = 0; i < 3; i++) change_node(&t);
        for (walker *k = walkers; k != walkers + count; k++) {
            for (;;) {
                heap_fail_after(&f->heap, 1, true);
                weft_result result = walk(&t, k);
                heap_recover(&f->heap);
                if (!result) break;
                assert_refused(f, result, WEFT_ERROR_MEMORY,
                               k->inherits ? "weft_query_ancestor_first" : "weft_query_parent_first", "memory");
            }
            check_sights(&t, k);
        }
    }
    assert_true(f->heap.refusals > 100);
    weft_bytes_free(t.w, &t.save);
}

TEST(transforms_are_those_of_a_fresh_world_loaded_from_a_save) {
    forest t;
    plant(&t, w, WEFT_TYPE(weft_child_of), 60);
    for (int round = 0; round < ROUNDS; round++) {
        change_world(&t);
        weft_bytes save = {0};
        fixture fresh;
        assert_ok(weft_save_memory(w, &save, NULL));
        register_chosen(fixture_open(&fresh, NULL));
        assert_ok(weft_load_memory(fresh.w, save.data, save.size, NULL));
        assert_ok(weft_step(w));
        assert_ok(weft_step(fresh.w));
        assert_int_equal(hash_of(w), hash_of(fresh.w));
        fixture_close(&fresh);
        weft_bytes_free(w, &save);
    }
    weft_bytes_free(t.w, &t.save);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
