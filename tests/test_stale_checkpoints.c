/* Checkpoints of values that were written without a dirty mark. */
#include "support/support.h"

/* A write as a language without `const` makes it. */
static void *unmarked(const void *value) { return (void *)(uintptr_t)value; }

TEST(stale_checkpoints_copy_unmarked_writes_both_ways) {
    weft_entity lender = weft_spawn_empty(w);
    weft_entity e = weft_spawn(w, WEFT_VALUE(Health, {1}), WEFT_VALUE(Owes, {lender, 1}));
    weft_checkpoint *first = weft_checkpoint_create(w), *second = weft_checkpoint_create(w);
    assert_ok(weft_checkpoint_save(first));
    assert_ok(weft_checkpoint_save(second));
    ((Health *)unmarked(weft_get(w, e, Health)))->points = 2;
    ((Owes *)unmarked(weft_get(w, e, Owes)))->amount = 2;
    assert_ok(weft_checkpoints_mark_stale(w));

    assert_ok(weft_checkpoint_save(second));
    assert_ok(weft_checkpoint_restore(first));
    assert_int_equal(weft_get(w, e, Health)->points, 1);
    assert_int_equal(weft_get(w, e, Owes)->amount, 1);
    assert_ok(weft_checkpoint_restore(second));
    assert_int_equal(weft_get(w, e, Health)->points, 2);
    assert_int_equal(weft_get(w, e, Owes)->amount, 2);
}

TEST(saving_a_stale_checkpoint_makes_nothing_dirty) {
    weft_entity e = weft_spawn(w, WEFT_VALUE(Health, {1}));
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    assert_ok(weft_checkpoint_save(checkpoint));
    assert_ok(weft_frame_end(w));
    assert_ok(weft_checkpoints_mark_stale(w));
    assert_ok(weft_checkpoint_save(checkpoint));
    assert_false(weft_is_any_dirty(weft_archetype_of(w, e)));
}

TEST(marking_checkpoints_stale_needs_a_world) {
    assert_int_equal(weft_checkpoints_mark_stale(NULL), WEFT_ERROR_ARGUMENT);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
