/* Resources: one value per type. */
#include "support/support.h"

typedef Tracked Treasure;
WEFT_DECLARE(Treasure);
WEFT_DECLARE_TAG(Night);

static void register_treasure(fixture *f, bool copies) {
    weft_type_desc desc = tracked_desc(&f->ledger);
    desc.type = WEFT_TYPE(Treasure);
    desc.kind = WEFT_KIND_RESOURCE;
    if (!copies) desc.copy = NULL;
    assert_ok(weft_register_raw(f->w, &desc));
    f->defaults = f->ledger.live;
}

TEST(resource_is_set_read_written_and_removed_at_once_in_a_scope_too) {
    weft_defer(w);
    assert_true(!weft_resource(w, Score) && !weft_resource_mut(w, Score));
    assert_ok(weft_resource_set(w, Score, {5}));
    const Score *score = weft_resource(w, Score);
    weft_resource_mut(w, Score)->points++;
    assert_int_equal(score->points, 6);
    assert_ok(weft_resource_set_raw(w, WEFT_TYPE(Score), NULL));
    assert_int_equal(score->points, 0);
    assert_ok(weft_resource_remove(w, Score));
    assert_ok(weft_resource_remove(w, Score));
    assert_null(weft_resource(w, Score));
    assert_ok(weft_commit(w));
}

TEST(pointer_to_a_resource_outlasts_other_changes) {
    const weft_type *types[200];
    assert_ok(weft_resource_set(w, Score, {5}));
    const Score *score = weft_resource(w, Score);
    register_numbered(w, "T", types, 200);
    assert_ok(weft_clear_entities(w));
    assert_ok(weft_compact(w, NULL, NULL));
    assert_ptr_equal(weft_resource(w, Score), score);
}

TEST(tag_can_be_a_resource) {
    assert_ok(weft_register_resource(w, Night));
    uint64_t day = hash_of(w);
    assert_ok(weft_resource_set_raw(w, WEFT_TYPE(Night), NULL));
    assert_non_null(weft_resource_raw(w, WEFT_TYPE(Night)));
    assert_int_not_equal(hash_of(w), day);
}

TEST(each_value_is_dropped_once) {
    register_treasure(f, true);
    assert_ok(weft_resource_set(w, Treasure, {.value = 1}));
    assert_ok(weft_resource_set_raw(w, WEFT_TYPE(Treasure), weft_resource(w, Treasure)));
    f->ledger.fail_copy_at = f->ledger.copies + 1;
    assert_refused(f, weft_resource_set(w, Treasure, {.value = 2}), WEFT_ERROR_MEMORY, "weft_resource_set", "Treasure");
    assert_int_equal(weft_resource(w, Treasure)->value, 1);
    assert_live(f, 1);
    assert_ok(weft_resource_remove(w, Treasure));
    assert_live(f, 0);
    assert_ok(weft_resource_set(w, Treasure, {.value = 3}));
}

TEST(resource_that_cannot_be_copied_is_taken_and_kept_out_of_checkpoints) {
    register_treasure(f, false);
    assert_ok(weft_resource_set(w, Treasure, tracked_make(&f->ledger, 1)));
    assert_live(f, 1);
    assert_refused(f, weft_checkpoint_save(weft_checkpoint_create(w)), WEFT_ERROR_ARGUMENT, "weft_checkpoint_save",
                   "Treasure");
}

static bool refuse_debt(void *value, UNUSED void *ctx) { return ((Score *)value)->points >= 0; }

TEST(init_guards_a_resource) {
    assert_ok(weft_register_resource(w, Score, .fields = {WEFT_FIELD(Score, points, "int64_t")}, .init = refuse_debt));
    assert_refused(f, weft_resource_set(w, Score, {-1}), WEFT_ERROR_ARGUMENT, "weft_resource_set", "Score");
    assert_null(weft_resource(w, Score));
}

TEST(resource_calls_refuse_other_types) {
    assert_refused(f, weft_resource_set(w, Health, {1}), WEFT_ERROR_ARGUMENT, "weft_resource_set", "Health");
    assert_refused(f, weft_resource_set(w, Hit, {1}), WEFT_ERROR_MISSING, "weft_resource_set",
                   "weft_register_resource");
    assert_refused(f, weft_resource_remove(w, Health), WEFT_ERROR_ARGUMENT, "weft_resource_remove", "Health");
    assert_nothing(f, weft_resource(w, Health), WEFT_ERROR_ARGUMENT, "weft_resource", "Health");
    assert_null(weft_resource(w, Hit));
}

static void add_score(UNUSED void *value, void *ctx) {
    fixture *f = ctx;
    f->calls += (int)weft_resource(f->w, Score)->points;
}

TEST(drop_hook_can_read_a_resource_while_the_world_is_destroyed) {
    assert_ok(weft_register_component(w, Hit, .drop = add_score, .ctx = f));
    assert_ok(weft_resource_set(w, Score, {7}));
    BATCH(w, 2, WEFT_TYPE(Hit));
    fixture_close(f);
    assert_int_equal(f->calls, 14);
}

TEST(add_gives_the_defaults_and_keeps_a_value) {
    assert_ok(weft_resource_add(w, Score));
    weft_resource_mut(w, Score)->points += 2;
    assert_ok(weft_resource_add(w, Score));
    assert_int_equal(weft_resource(w, Score)->points, 2);
}

TEST(built_in_resources_cannot_be_removed_nor_clocks_written) {
    const weft_type *clock = weft_type_find(w, "weft.step_clock");
    assert_refused(f, weft_resource_remove(w, weft_random), WEFT_ERROR_ARGUMENT, "weft_resource_remove", "weft_random");
    assert_refused(f, weft_resource_set_raw(w, clock, NULL), WEFT_ERROR_ARGUMENT, "weft_resource_set",
                   "weft.step_clock");
    assert_refused(f, weft_register_raw(w, &(weft_type_desc){.type = clock}), WEFT_ERROR_CONFLICT, "weft_register",
                   "weft.step_clock");
}

TEST(checkpoint_holds_its_own_copy_and_reports_one_that_fails) {
    register_treasure(f, true);
    assert_ok(weft_resource_set(w, Treasure, {.value = 1}));
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    f->ledger.fail_copy_at = f->ledger.copies + 1;
    assert_refused(f, weft_checkpoint_save(checkpoint), WEFT_ERROR_MEMORY, "weft_checkpoint_save", "Treasure");
    assert_ok(weft_checkpoint_save(checkpoint));
    assert_ok(weft_resource_remove(w, Treasure));
    assert_ok(weft_checkpoint_restore(checkpoint));
    assert_int_equal(weft_resource(w, Treasure)->value, 1);
    assert_live(f, 2);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
