/* The built-in transforms. */
#include "support/support.h"

#include <math.h>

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

TEST(tree_stays_clean_while_an_unrelated_archetype_is_freed) {
    w = fixture_reopen(f, &(weft_world_desc){.auto_compact = true});
    f->b = spawn_offset(w, spawn_root(w, 0), 1);
    assert_ok(weft_despawn(w, weft_spawn(w, WEFT_DEFAULT(Marked))));
    weft_query *moved = QUERY(w, .include = {WEFT_TYPE(weft_transform)}, .changed = {WEFT_TYPE(weft_transform)});
    int last_change = -1;
    for (int frame = 0; frame < 50; frame++) {
        assert_ok(weft_update(w, 0));
        WEFT_EACH(span, moved) last_change = frame;
    }
    assert_int_equal(last_change, 0);
    uint32_t pruned;
    assert_ok(weft_compact(w, &pruned, NULL));
    assert_int_equal(pruned, 0);
}

TEST(entity_without_a_relative_transform_or_a_parent_keeps_its_place) {
    weft_entity loose = spawn_root(w, 5), orphan = weft_spawn(w, WEFT_DEFAULT(weft_relative_transform));
    weft_entity unlinked = BATCH(w, 1, WEFT_TYPE(weft_relative_transform), WEFT_TYPE(weft_child_of)).first;
    weft_get_mut(w, unlinked, weft_transform)->x = 8;
    assert_ok(weft_set(w, loose, weft_child_of, {spawn_root(w, 100)}));
    weft_entity under_loose = spawn_offset(w, loose, 1);
    weft_get_mut(w, orphan, weft_transform)->x = 7;
    assert_ok(weft_update(w, 0));
    assert_true(X(w, loose) == 5 && X(w, under_loose) == 6 && X(w, orphan) == 7 && X(w, unlinked) == 8);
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

/* Where the unit x and the unit y go. */
typedef struct axes {
    double xx, xy, yx, yy;
} axes;

static axes axes_of(double rotation, double scale_x, double scale_y) {
    return (axes){cos(rotation) * scale_x, sin(rotation) * scale_x, -sin(rotation) * scale_y, cos(rotation) * scale_y};
}

static axes product_of(axes a, axes b) {
    return (axes){a.xx * b.xx + a.yx * b.xy, a.xy * b.xx + a.yy * b.xy, a.xx * b.yx + a.yx * b.yy,
                  a.xy * b.yx + a.yy * b.yy};
}

static bool has_axes(const weft_transform *place, axes wanted) {
    axes got = axes_of(place->rotation, place->scale_x, place->scale_y);
    return fabs(got.xx - wanted.xx) + fabs(got.xy - wanted.xy) + fabs(got.yx - wanted.yx) + fabs(got.yy - wanted.yy) <
           1e-3;
}

TEST(child_agrees_with_the_matrix_product_wherever_no_shear_arises) {
    const float scales[] = {1, -1, 2, -2, 0, -0.0f};
    const float angles[] = {0,
                            -0.0f,
                            0.5f,
                            -2,
                            0.01f,
                            QUARTER_TURN,
                            -QUARTER_TURN,
                            1.5708f,
                            2 * QUARTER_TURN,
                            3 * QUARTER_TURN,
                            -4 * QUARTER_TURN,
                            41 * QUARTER_TURN};
    const size_t n = COUNT_OF(scales);
    weft_entity parent = spawn_root(w, 0), child = spawn_offset(w, parent, 0);
    int corrected = 0, kept = 0;
    for (size_t i = 0; i < n * n * n * n * COUNT_OF(angles); i++) {
        weft_transform above = {5, 6, 0, 0, 0.7f, scales[i % n], scales[i / n % n]};
        weft_relative_transform own = {
            3, 4, 0, angles[i / n / n / n / n], scales[i / n / n % n], scales[i / n / n / n % n]};
        *weft_get_mut(w, parent, weft_transform) = above;
        *weft_get_mut(w, child, weft_relative_transform) = own;
        assert_ok(weft_step(w));
        const weft_transform *placed = weft_get(w, child, weft_transform);
        axes outer = axes_of(above.rotation, above.scale_x, above.scale_y);
        axes wanted = product_of(outer, axes_of(own.rotation, own.scale_x, own.scale_y));
        assert_near(placed->x, 5 + 3 * outer.xx + 4 * outer.yx, 1e-4);
        assert_near(placed->y, 6 + 3 * outer.xy + 4 * outer.yy, 1e-4);
        if (fabs(wanted.xx * wanted.yx + wanted.xy * wanted.yy) > 1e-3) continue;
        assert_true(has_axes(placed, wanted));
        /* Where sums and products are right, the hash of a stored game depends on their very bits. */
        weft_transform plain = *placed;
        plain.rotation = above.rotation + own.rotation;
        plain.scale_x = above.scale_x * own.scale_x;
        plain.scale_y = above.scale_y * own.scale_y;
        bool is_line = (own.scale_x == 0) != (own.scale_y == 0);
        if (!has_axes(&plain, wanted)) {
            corrected++;
        } else if (!is_line) {
            assert_memory_equal(placed, &plain, sizeof plain);
            kept++;
        }
    }
    assert_true(corrected > 1000 && kept > 1000);
}

TEST(mirrored_figure_is_the_mirror_image_even_when_stretched) {
    weft_entity body = weft_spawn(w, WEFT_VALUE(weft_transform, {.scale_x = 2, .scale_y = 3})), limb = body;
    const float turns[] = {0.5f, QUARTER_TURN, -1.2f, 0};
    for (size_t i = 0; i < COUNT_OF(turns); i++)
        limb = weft_spawn(w, WEFT_VALUE(weft_child_of, {limb}),
                          WEFT_VALUE(weft_relative_transform, weft_relative_transform_at(2, 1, turns[i])));
    assert_ok(weft_step(w));
    weft_transform right = *weft_get(w, limb, weft_transform);
    weft_get_mut(w, body, weft_transform)->scale_x = -2;
    assert_ok(weft_step(w));
    const weft_transform *left = weft_get(w, limb, weft_transform);
    assert_true(left->x == -right.x && left->y == right.y && left->rotation == -right.rotation);
    assert_true(left->scale_x == -right.scale_x && left->scale_y == right.scale_y);
}

static weft_entity spawn_group(weft_world *w, weft_entity parent) {
    return weft_spawn(w, WEFT_VALUE(weft_child_of, {parent}));
}

TEST(child_follows_the_nearest_ancestor_that_has_a_transform) {
    weft_entity ship = spawn_root(w, 100), other = weft_spawn(w, WEFT_DEFAULT(Enemy), WEFT_DEFAULT(weft_transform));
    weft_entity deck = weft_spawn(w, WEFT_DEFAULT(Marked), WEFT_VALUE(weft_child_of, {ship}));
    weft_entity gun = spawn_offset(w, spawn_group(w, deck), 1), sight = spawn_offset(w, spawn_group(w, gun), 1);
    const float wanted[] = {101, 201, 51, 201, 1, 31, 1, 41, 1};
    for (size_t change = 0; change < COUNT_OF(wanted); change++) {
        if (change == 1) weft_get_mut(w, ship, weft_transform)->x = 200;
        if (change == 2) assert_ok(weft_set(w, deck, weft_transform, weft_transform_at(50, 0, 0)));
        if (change == 3) assert_ok(weft_remove(w, deck, weft_transform));
        if (change == 4) assert_ok(weft_set(w, deck, weft_child_of, {other}));
        if (change == 5) weft_get_mut(w, other, weft_transform)->x = 30;
        if (change == 6) assert_ok(weft_remove(w, other, weft_transform));
        if (change == 7) assert_ok(weft_set(w, other, weft_transform, weft_transform_at(40, 0, 0)));
        if (change == 8) assert_ok(weft_remove(w, deck, weft_child_of));
        assert_ok(weft_step(w));
        assert_exactly(X(w, gun), wanted[change]);
        assert_exactly(X(w, sight), wanted[change] + 1);
    }
}

TEST(grouped_tree_at_rest_stays_clean_while_others_move) {
    f->a = weft_spawn(w, WEFT_DEFAULT(Enemy), WEFT_DEFAULT(weft_transform));
    f->b = spawn_offset(w, spawn_group(w, spawn_group(w, spawn_root(w, 0))), 1);
    SYSTEM(w, .phase = WEFT_PHASE_UPDATE, .run = push_root, .ctx = f);
    SYSTEM(w, .phase = WEFT_PHASE_RENDER, .run = note_dirtiness, .ctx = f);
    for (int frame = 0; frame < 3; frame++) assert_ok(weft_update(w, 1.0 / 60));
    assert_notes(f, "dirty clean clean");
}

enum { FOREST = 24 };

/* Parents have lower IDs than their children, so no change makes a cycle. */
static void disturb_forest(weft_world *w, uint64_t seed) {
    weft_random random;
    weft_random_seed(&random, seed);
    weft_entity e = 2 + weft_random_below(&random, FOREST - 1);
    weft_entity parent = 1 + weft_random_below(&random, (uint32_t)e - 1);
    float x = (float)weft_random_below(&random, 100);
    switch (weft_random_below(&random, 5)) {
    case 0: assert_ok(weft_set(w, e, weft_child_of, {parent})); break;
    case 1: assert_ok(weft_set(w, e, weft_relative_transform, weft_relative_transform_at(x, 0, 0))); break;
    case 2: assert_ok(weft_set(w, parent, weft_transform, {x, 0, 0, (int32_t)x, 0, 1, 1})); break;
    default:
        assert_ok(weft_remove(w, parent, weft_relative_transform));
        assert_ok(weft_remove(w, parent, weft_transform));
    }
}

static void check_forest(weft_world *w) {
    for (weft_entity e = 2; e <= FOREST; e++) {
        const weft_relative_transform *own = weft_get(w, e, weft_relative_transform);
        if (!own) continue;
        const weft_transform *above = NULL;
        for (weft_entity at = e; !above && at != 1;) {
            at = FIELD(w, at, weft_child_of, target);
            above = weft_get(w, at, weft_transform);
        }
        assert_exactly(X(w, e), (above ? above->x : 0) + own->x);
        assert_int_equal(FIELD(w, e, weft_transform, layer), above ? above->layer : 0);
    }
}

TEST(groups_give_the_same_world_whatever_frames_and_rollbacks_came_between) {
    fixture other = {0};
    weft_world *worlds[] = {w, fixture_open(&other, NULL)}, *busy = worlds[1];
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        weft_entity last = weft_spawn_empty(worlds[i]);
        while (last < FOREST) last = spawn_group(worlds[i], last);
    }
    weft_checkpoint *checkpoint = weft_checkpoint_create(busy);
    for (uint64_t step = 0; step < 1000; step++) {
        assert_ok(weft_checkpoint_save(checkpoint));
        disturb_forest(busy, ~step);
        assert_ok(weft_step(busy));
        assert_ok(weft_checkpoint_restore(checkpoint));
        for (size_t i = 0; i < COUNT_OF(worlds); i++) {
            disturb_forest(worlds[i], step);
            if (worlds[i] == busy && step % 2) assert_ok(weft_update_frame(busy, 0));
            assert_ok(weft_step(worlds[i]));
            check_forest(worlds[i]);
        }
        assert_int_equal(hash_of(busy), hash_of(w));
    }
    fixture_close(&other);
}

TEST(rendering_sees_what_post_update_and_later_phases_moved) {
    f->a = spawn_root(w, 0);
    f->b = spawn_offset(w, f->a, 1);
    weft_phase late = weft_phase_register(w, &(weft_phase_desc){"late", .before = WEFT_PHASE_RENDER_GROUP});
    SYSTEM(w, .phase = WEFT_PHASE_POST_UPDATE, .run = push_root, .ctx = f, .before = {"weft.transforms"});
    SYSTEM(w, .phase = WEFT_PHASE_POST_UPDATE, .run = note_child, .ctx = f, .after = {"weft.transforms"});
    SYSTEM(w, .phase = WEFT_PHASE_POST_UPDATE, .run = push_root, .ctx = f);
    SYSTEM(w, .phase = late, .run = push_root, .ctx = f);
    SYSTEM(w, .phase = WEFT_PHASE_RENDER_GROUP, .run = note_child, .ctx = f);
    assert_ok(weft_update(w, 0));
    assert_notes(f, "11 31");
    assert_ok(weft_schedule_check(w));
}

static void move_and_render(weft_world *w, double dt, void *ctx) {
    push_root(w, dt, ctx);
    assert_ok(weft_phase_run(w, WEFT_PHASE_RENDER_GROUP, dt));
    push_root(w, dt, ctx);
    assert_ok(weft_phase_run(w, WEFT_PHASE_RENDER, dt));
}

TEST(frame_hook_renders_current_transforms_by_group_or_by_phase) {
    w = fixture_reopen(f, &(weft_world_desc){.frame = move_and_render, .ctx = f});
    f->a = spawn_root(w, 0);
    f->b = spawn_offset(w, f->a, 1);
    SYSTEM(w, .phase = WEFT_PHASE_RENDER_GROUP, .run = count_runs, .ctx = &f->calls);
    SYSTEM(w, .phase = WEFT_PHASE_RENDER, .run = note_child, .ctx = f);
    assert_ok(weft_update(w, 0));
    assert_notes(f, "11 21");
    assert_int_equal(f->calls, 1);
}

TEST(program_that_removes_the_frames_system_draws_its_own_places) {
    f->b = spawn_offset(w, spawn_root(w, 0), 1);
    assert_ok(weft_system_remove(w, "weft.transforms"));
    SYSTEM(w, .phase = WEFT_PHASE_RENDER, .run = note_child, .ctx = f);
    weft_get_mut(w, f->b, weft_transform)->x = 7;
    assert_ok(weft_update(w, 0));
    assert_notes(f, "7");
}

static void place_child(weft_world *w, UNUSED double dt, void *ctx) {
    weft_get_mut(w, ((fixture *)ctx)->b, weft_transform)->x += 100;
}

TEST(program_that_replaces_the_frames_system_draws_its_own_places) {
    f->b = spawn_offset(w, spawn_root(w, 0), 1);
    SYSTEM(w, .name = "weft.transforms", .phase = WEFT_PHASE_POST_UPDATE, .run = place_child, .ctx = f,
           .replace = true);
    SYSTEM(w, .phase = WEFT_PHASE_RENDER, .run = note_child, .ctx = f);
    assert_ok(weft_update(w, 0));
    assert_notes(f, "100");
}

static void render_by_phases(weft_world *w, double dt, UNUSED void *ctx) {
    assert_ok(weft_phase_run(w, WEFT_PHASE_RENDER_FIRST, dt));
    assert_ok(weft_phase_run(w, WEFT_PHASE_RENDER, dt));
}

TEST(adjustment_in_render_first_lasts_while_render_phases_run_one_by_one) {
    w = fixture_reopen(f, &(weft_world_desc){.frame = render_by_phases});
    f->b = spawn_offset(w, spawn_root(w, 0), 1);
    SYSTEM(w, .phase = WEFT_PHASE_RENDER_FIRST, .run = place_child, .ctx = f);
    SYSTEM(w, .phase = WEFT_PHASE_RENDER, .run = note_child, .ctx = f);
    for (int frame = 0; frame < 2; frame++) assert_ok(weft_update(w, 0));
    assert_ok(weft_phase_run(w, WEFT_PHASE_UPDATE, 0));
    render_by_phases(w, 0, NULL);
    assert_notes(f, "101 101 101");
}

TEST(built_in_systems_have_the_names_and_phases_that_the_manual_gives) {
    weft_system_info info;
    for (uint32_t i = 0; weft_system_at(w, i, &info); i++) note(f, "%s/%s", info.name, weft_phase_name(w, info.phase));
    assert_notes(f, "weft.ttl/fixed-last weft.transforms.step-start/fixed-group weft.transforms.step-end/weft.step-end "
                    "weft.transforms/post-update weft.transforms.render-start/render-group");
    assert_int_equal(weft_phase_register(w, &(weft_phase_desc){.name = "first of the program's"}), 65);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
