/* Local components, which are sparse and transient: they belong to one machine, and the simulation does not see them.
 */
#include "support/sparse.h"

WEFT_DECLARE_TAG(Visible);

SPARSE_TEST(needs_may_not_cross_between_local_types_and_others) {
    const weft_type_desc descs[] = {
        {WEFT_TYPE(Visible), .needs = {WEFT_TYPE(Health)}, .transient = true, .sparse = true},
        {WEFT_TYPE(Visible), .needs = {WEFT_TYPE(Sprite), WEFT_TYPE(Poison)}, .transient = true, .sparse = true},
        {WEFT_TYPE(Visible), .needs = {WEFT_TYPE(Owned)}, .transient = true, .sparse = true},
        {WEFT_TYPE(Visible), .needs = {WEFT_TYPE(Sprite)}},
        {WEFT_TYPE(Visible), .needs = {WEFT_TYPE(Sprite)}, .transient = true},
        {WEFT_TYPE(Visible), .needs = {WEFT_TYPE(Sprite)}, .sparse = true},
    };
    for (size_t i = 0; i < COUNT_OF(descs); i++)
        assert_refused(f, weft_register_raw(w, &descs[i]), WEFT_ERROR_ARGUMENT, "weft_register", "Visible");
    assert_ok(weft_register_component(w, Visible, .needs = {WEFT_TYPE(Sprite)}, .transient = true, .sparse = true));
    assert_true(weft_has(w, weft_spawn(w, WEFT_DEFAULT(Visible)), Sprite));
}

static void change_at_random(weft_world *w, weft_random *random, weft_entity *e, bool draws) {
    const weft_type *parts[] = {WEFT_TYPE(Frozen), WEFT_TYPE(Health), WEFT_TYPE(Poison), WEFT_TYPE(Selected)};
    const weft_type *part = parts[weft_random_below(random, COUNT_OF(parts))];
    const weft_value values[] = {weft_make_value(part, NULL), WEFT_DEFAULT(Sprite)};
    if (!weft_is_alive(w, *e)) *e = weft_spawn_raw(w, values, draws ? 2 : 1);
    switch (weft_random_below(random, 8)) {
    case 0: weft_despawn(w, *e); break;
    case 1: weft_clone(w, *e, false); break;
    case 2: draws ? weft_remove(w, *e, Sprite) : WEFT_OK; break;
    case 3: draws ? weft_add(w, *e, Body) : WEFT_OK; break;
    case 4: weft_remove_raw(w, *e, part); break;
    default: weft_add_raw(w, *e, part); break;
    }
}

static uint64_t fold_bytes(uint64_t fold, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++) fold = fold * 1000003 + ((const unsigned char *)data)[i];
    return fold;
}

/* Folds the hash, the order of rows and the bytes of a save, at each stage of one game. */
static uint64_t play(weft_world *w, bool draws) {
    weft_entity cast[40] = {0};
    weft_random random;
    weft_random_seed(&random, 1);
    uint64_t fold = 0;
    for (int stage = 0; stage < 20; stage++) {
        for (int i = 0; i < 50; i++)
            change_at_random(w, &random, &cast[weft_random_below(&random, COUNT_OF(cast))], draws);
        if (draws && stage % 3 == 0) assert_ok(weft_batch_add(QUERY_OF(w, Health), Sprite));
        WEFT_EACH_MATCH(span, w, {.name = "all"})
            fold = fold_bytes(fold, span->entities, span->count * sizeof(weft_entity));
        weft_bytes save;
        assert_ok(weft_save_memory(w, &save, NULL));
        fold = fold_bytes(fold + hash_of(w), save.data, save.size);
        weft_bytes_free(w, &save);
    }
    return fold;
}

SPARSE_TEST(they_change_neither_the_hash_nor_the_order_of_rows_nor_a_save) {
    uint64_t with = play(w, true);
    assert_true(weft_query_count(QUERY_OF(w, Sprite)) > 10 && weft_query_count(QUERY_OF(w, Body)) > 3);
    w = fixture_reopen(f, NULL);
    assert_ok(weft_register_component(w, Selected, .sparse = true));
    assert_ok(weft_register_component(w, Poison, .fields = {WEFT_FIELD(Poison, damage, "int32_t")},
                                      .defaults = &(Poison){MILD}, .sparse = true));
    assert_int_equal(play(w, false), with);
}

SPARSE_TEST(restore_keeps_the_values_of_ids_that_are_alive_afterwards_and_drops_the_rest) {
    w = fixture_reopen_sparse(f, &(weft_world_desc){.max_entities = 4});
    weft_entity stays = weft_spawn_empty(w), dies = weft_spawn_empty(w), sheds = weft_spawn(w, WEFT_DEFAULT(Sprite));
    give_body(f, stays, 1);
    give_body(f, dies, 2);
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    assert_ok(weft_checkpoint_save(checkpoint));
    assert_live(f, 2);

    give_body(f, stays, 3);
    assert_ok(weft_remove(w, sheds, Sprite));
    assert_ok(weft_despawn(w, dies));
    weft_entity late = weft_spawn_empty(w), later = weft_spawn_empty(w);
    assert_true(slot_of(late) == slot_of(dies) || slot_of(later) == slot_of(dies));
    give_body(f, late, 4);
    give_body(f, later, 5);
    assert_ok(weft_rollback(checkpoint));

    assert_int_equal(FIELD(w, stays, Body, value), 3);
    assert_true(weft_is_alive(w, dies) && !weft_has(w, dies, Body) && !weft_has(w, sheds, Sprite));
    assert_matches(QUERY_OF(w, Body), stays);
    assert_live(f, 1);
    assert_false(weft_has(w, weft_spawn_empty(w), Body));
}

static void add_sprites(weft_span *span, UNUSED double dt, UNUSED void *ctx) {
    for (uint32_t i = 0; i < span->count; i++) weft_set(span->world, span->entities[i], Sprite, {7});
}

SPARSE_TEST(system_that_excludes_the_type_gives_it_back_to_an_entity_that_a_rollback_revives) {
    SYSTEM(w, .phase = WEFT_PHASE_UPDATE, .each = add_sprites,
           .query = QUERY(w, .include = {WEFT_TYPE(Position)}, .exclude = {WEFT_TYPE(Sprite)}));
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Position)), other = weft_spawn(w, WEFT_DEFAULT(Position));
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    assert_ok(weft_update(w, 0));
    assert_ok(weft_checkpoint_save(checkpoint));
    weft_get_mut(w, other, Sprite)->frame = 8;
    assert_ok(weft_despawn(w, e));
    assert_ok(weft_rollback(checkpoint));
    assert_false(weft_has(w, e, Sprite));
    assert_ok(weft_update(w, 0));
    assert_true(FIELD(w, e, Sprite, frame) == 7 && FIELD(w, other, Sprite, frame) == 8);
}

static void animate(weft_world *w, UNUSED double dt, void *ctx) {
    fixture *f = ctx;
    weft_set(w, f->a, Sprite, {++f->calls});
}

SPARSE_TEST(sync_test_ignores_them) {
    f->a = weft_spawn_empty(w);
    SYSTEM(w, .phase = WEFT_PHASE_FIXED_UPDATE, .run = animate, .ctx = f);
    assert_ok(weft_sync_test(w, &(weft_sync_desc){.steps = 2}));
    assert_int_equal(FIELD(w, f->a, Sprite, frame), 4);
}

SPARSE_TEST(load_and_clear_drop_all_but_a_failed_or_instantiating_load_none) {
    weft_entity e = weft_spawn_empty(w);
    give_body(f, e, 1);
    QUERY(w, .include = {WEFT_TYPE(Body)}, .on_removed = count_rows, .ctx = &f->calls);
    weft_bytes save;
    assert_ok(weft_save_memory(w, &save, NULL));
    assert_refused(f, weft_load_memory(w, save.data, save.size - 1, NULL), WEFT_ERROR_FORMAT, "weft_load_memory", "");
    assert_ok(weft_load_memory(w, save.data, save.size, &(weft_load_desc){.instantiate = true}));
    assert_matches(QUERY_OF(w, Body), e);
    assert_ok(weft_load_memory(w, save.data, save.size, NULL));
    assert_true(weft_is_alive(w, e) && !weft_has(w, e, Body));
    assert_live(f, 0);
    give_body(f, e, 2);
    assert_ok(weft_clear_entities(w));
    assert_live(f, 0);
    assert_int_equal(f->calls, 2);
    weft_bytes_free(w, &save);
}

static void clone_by_key(weft_world *w, fixture *f) {
    assert_ok(weft_set(w, weft_clone(w, f->a, false), weft_key, {"copy"}));
}

SPARSE_PATH_TEST(clone_copies_what_can_be_duplicated_and_leaves_out_the_rest) {
    f->a = weft_spawn(w, WEFT_VALUE(Sprite, {5}));
    give_body(f, f->a, 1);
    assert_ok(on_path(f, clone_by_key));
    assert_int_equal(FIELD(w, weft_key_find(w, "copy"), Sprite, frame), 5);
    assert_matches(QUERY_OF(w, Body), f->a);
    assert_live(f, 1);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
