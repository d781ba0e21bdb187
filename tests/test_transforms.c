/* The built-in transforms. */
#include "support/support.h"

#define QUARTER_TURN 1.57079633f

static weft_entity spawn_root(weft_world *w, float x) {
    return weft_spawn(w, WEFT_VALUE(weft_transform, weft_transform_at(x, 0, 0)));
}

static weft_entity spawn_offset(weft_world *w, weft_entity parent, float x) {
    return weft_spawn(w, WEFT_VALUE(weft_child_of, {parent}),
                      WEFT_VALUE(weft_relative_transform, weft_relative_transform_at(x, 0, 0)));
}

#define X(w, e) FIELD(w, e, weft_transform, x)

TEST(child_is_scaled_rotated_and_moved_and_takes_the_layer) {
    weft_entity parent = weft_spawn(w, WEFT_VALUE(weft_transform, {10, 20, 30, 7, QUARTER_TURN, 2, 3}));
    weft_entity child =
        weft_spawn(w, WEFT_VALUE(weft_child_of, {parent}), WEFT_VALUE(weft_relative_transform, {1, 2, 4, 0.5f, 5, 6}));
    assert_ok(weft_update(w, 0));
    const weft_transform *placed = weft_get(w, child, weft_transform);
    assert_near(placed->x, 10 - 2 * 3, 1e-5);
    assert_near(placed->y, 20 + 1 * 2, 1e-5);
    assert_near(placed->rotation, QUARTER_TURN + 0.5f, 1e-6);
    assert_true(placed->z == 34 && placed->layer == 7 && placed->scale_x == 10 && placed->scale_y == 18);
}

TEST(default_relative_transform_copies_the_parent) {
    const weft_transform place = {1, 2, 3, 4, 0.5f, 6, 7};
    weft_entity child = weft_spawn(w, WEFT_VALUE(weft_child_of, {weft_spawn(w, WEFT_REF(weft_transform, &place))}),
                                   WEFT_DEFAULT(weft_relative_transform));
    assert_ok(weft_step(w));
    assert_memory_equal(weft_get(w, child, weft_transform), &place, sizeof place);
}

TEST(chain_linked_backwards_is_composed_in_one_pass) {
    weft_entity root = spawn_root(w, 100), leaf = spawn_offset(w, root, 1), last = leaf;
    for (int i = 1; i < 50; i++) {
        weft_entity above = spawn_offset(w, root, 1);
        assert_ok(weft_set(w, last, weft_child_of, {above}));
        last = above;
    }
    assert_ok(weft_update(w, 0));
    assert_exactly(X(w, leaf), 150);
}

static void push_root(weft_world *w, UNUSED double dt, void *ctx) {
    weft_get_mut(w, ((fixture *)ctx)->a, weft_transform)->x += 10;
}
static void note_child(weft_world *w, UNUSED double dt, void *ctx) {
    note(ctx, "%g", (double)X(w, ((fixture *)ctx)->b));
}

TEST(composed_as_a_step_starts_and_ends_and_in_post_update) {
    f->a = spawn_root(w, 0);
    f->b = spawn_offset(w, f->a, 1);
    const weft_phase pushes[] = {WEFT_PHASE_PRE_UPDATE, WEFT_PHASE_FIXED_LAST, WEFT_PHASE_UPDATE};
    const weft_phase looks[] = {WEFT_PHASE_FIXED_FIRST, WEFT_PHASE_UPDATE, WEFT_PHASE_RENDER};
    for (size_t i = 0; i < COUNT_OF(pushes); i++) SYSTEM(w, .phase = looks[i], .run = note_child, .ctx = f);
    for (size_t i = 0; i < COUNT_OF(pushes); i++) SYSTEM(w, .phase = pushes[i], .run = push_root, .ctx = f);
    assert_ok(weft_update(w, 1.0 / 60));
    assert_notes(f, "11 21 31");
}

TEST(child_follows_each_kind_of_change) {
    weft_entity first = spawn_root(w, 10), second = spawn_root(w, 20), child = spawn_offset(w, first, 1);
    const float wanted[] = {11, 12, 32, 22, 22, 42};
    for (size_t change = 0; change < COUNT_OF(wanted); change++) {
        if (change == 1) weft_get_mut(w, child, weft_relative_transform)->x = 2;
        if (change == 2) weft_get_mut(w, first, weft_transform)->x = 30;
        if (change == 3) assert_ok(weft_set(w, child, weft_child_of, {second}));
        if (change == 4) weft_get_mut(w, child, weft_transform)->x = 99;
        if (change == 5) {
            assert_ok(weft_add(w, child, weft_paused));
            weft_get_mut(w, second, weft_transform)->x = 40;
        }
        assert_ok(weft_update(w, 0));
        assert_exactly(X(w, child), wanted[change]);
    }
}

static void note_dirtiness(weft_world *w, UNUSED double dt, void *ctx) {
    note(ctx, weft_is_dirty(weft_archetype_of(w, ((fixture *)ctx)->b), weft_transform) ? "dirty" : "clean");
}

TEST(tree_at_rest_stays_clean) {
    f->a = spawn_root(w, 0);
    f->b = spawn_offset(w, spawn_offset(w, f->a, 1), 1);
    SYSTEM(w, .phase = WEFT_PHASE_RENDER, .run = note_dirtiness, .ctx = f);
    for (int frame = 0; frame < 4; frame++) {
        if (frame == 2) push_root(w, 0, f);
        assert_ok(weft_update(w, 1.0 / 60));
    }
    assert_notes(f, "dirty clean dirty clean");
}

TEST(child_without_a_relative_transform_or_a_placed_parent_keeps_its_place) {
    weft_entity loose = spawn_root(w, 5), orphan = spawn_offset(w, weft_spawn_empty(w), 1);
    assert_ok(weft_set(w, loose, weft_child_of, {spawn_root(w, 100)}));
    weft_entity under_loose = spawn_offset(w, loose, 1);
    weft_get_mut(w, orphan, weft_transform)->x = 7;
    assert_ok(weft_update(w, 0));
    assert_true(X(w, loose) == 5 && X(w, under_loose) == 6 && X(w, orphan) == 7);
}

static void move_parent_deferred(weft_world *w, UNUSED double dt, void *ctx) {
    weft_defer(w);
    weft_set(w, ((fixture *)ctx)->a, weft_transform, weft_transform_at(5, 0, 0));
}

TEST(step_composes_what_its_systems_left_deferred) {
    f->a = weft_spawn(w, WEFT_DEFAULT(weft_transform));
    weft_entity child = weft_spawn(w, WEFT_DEFAULT(weft_relative_transform), WEFT_VALUE(weft_child_of, {f->a}));
    assert_ok(
        weft_system_add(w, &(weft_system_desc){.phase = WEFT_PHASE_FIXED_LAST, .run = move_parent_deferred, .ctx = f}));
    assert_ok(weft_step(w));
    assert_true(weft_get(w, child, weft_transform)->x == 5);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
