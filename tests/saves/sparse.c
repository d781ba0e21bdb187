/* Sparse components in saves, where they are ordinary columns. */
#include "support/sparse.h"
#include "json_text.h"

static void fill_with_sparse_values(weft_world *w, uint64_t seed) {
    static const char *const texts[] = {"", "plain", "\"q\" \xc3\xa9", NULL};
    weft_entity all[512];
    weft_random random;
    weft_random_seed(&random, seed);
    fill_randomly(w, seed, 800);
    uint32_t count = collect(QUERY(w, .with_disabled = true), all, COUNT_OF(all));
    assert_in_range(count, 50, COUNT_OF(all));
    for (int32_t i = 0; i < 300; i++) {
        weft_entity e = all[weft_random_below(&random, count)], other = all[weft_random_below(&random, count)];
        switch (weft_random_below(&random, 7)) {
        case 0: weft_set(w, e, Poison, {i}); break;
        case 1: weft_set(w, e, Remark, {texts[(size_t)i % COUNT_OF(texts)]}); break;
        case 2: weft_set(w, e, Prey, {other}); break;
        case 3: weft_set(w, e, Charm, {.value = i}); break;
        case 4: weft_add(w, e, Selected); break;
        case 5: weft_add(w, e, Sprite); break;
        default: weft_remove(w, e, Poison); break;
        }
    }
}

TEST(random_worlds_come_back_from_a_save_and_from_json) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        fill_with_sparse_values(w = fixture_reopen_sparse(f, NULL), seed);
        weft_bytes save = SAVE(w, 0), json = assert_round_trip(w, save);
        uint64_t hash = hash_of(w);
        fill_with_sparse_values(w = fixture_reopen_sparse(f, NULL), seed + 10);
        assert_ok(seed % 2 ? LOAD(w, save, 0) : weft_json_load_memory(w, json.data, json.size, NULL));
        assert_int_equal(hash_of(w), hash);
        weft_bytes again = SAVE(w, 0);
        assert_same_bytes(again, save);
    }
}

static weft_bytes save_after_adds(fixture *f, const weft_entity *order, size_t count) {
    weft_world *w = fixture_reopen_sparse(f, NULL);
    BATCH(w, 9, WEFT_TYPE(Health));
    for (size_t i = 0; i < count; i++) assert_ok(weft_set(w, order[i], Poison, {(int32_t)order[i]}));
    return SAVE(w, 0);
}

TEST(bytes_ignore_the_order_of_adds) {
    weft_bytes one = save_after_adds(f, ID_LIST(2, 3, 7)), other = save_after_adds(f, ID_LIST(7, 3, 2));
    assert_same_bytes(one, other);
}

/* Entities 1 to 150 have Burning, off for every third, and the even ones have a "T" that holds their ID. */
static weft_bytes save_with_storage(fixture *f, weft_type_desc desc) {
    weft_world *w = fixture_reopen(f, NULL);
    desc.fields[0] = (weft_field){"n", .type = "int"};
    const weft_type *type = define_type(w, "T", &desc);
    BATCH(w, 150, WEFT_TYPE(Burning));
    for (int n = 1; n <= 150; n++) {
        assert_ok(weft_set_enabled(w, (weft_entity)n, Burning, n % 3));
        if (n % 2 == 0) assert_ok(weft_set_raw(w, (weft_entity)n, type, &n));
    }
    return SAVE(w, 0);
}

TEST(type_moves_between_sparse_and_column_storage_across_a_save) {
    for (int way = 0; way < 4; way++) {
        bool was_sparse = way & 1, is_sparse = way & 2;
        weft_bytes save = save_with_storage(f, (weft_type_desc){.sparse = was_sparse});
        w = fixture_reopen(f, NULL);
        const weft_type *type = DEFINE(w, "U", .formerly = "T", .sparse = is_sparse, .defaults = (double[]){0, 5},
                                       .fields = {{"n", .type = "double"}, {"added", .type = "double"}});
        assert_ok(LOAD(w, save, 0));
        for (weft_entity e = 1; e <= 150; e++) {
            const double *value = weft_get_raw(w, e, type);
            assert_true(e % 2 ? !value : value && value[0] == (double)e && value[1] == 5);
            assert_int_equal(weft_is_enabled(w, e, Burning), e % 3 != 0);
        }
        assert_int_equal(weft_archetype_of(w, 1) == weft_archetype_of(w, 2), is_sparse);
    }
}

TEST(type_that_has_become_local_or_is_unknown_is_dropped) {
    weft_bytes save = save_with_storage(f, (weft_type_desc){.sparse = true});
    w = fixture_reopen(f, NULL);
    assert_load_refused(f, save, WEFT_ERROR_MISSING, "T", 0);
    assert_ok(LOAD(w, save, .skip_unknown = true, .on_dropped = note_dropped, .ctx = f));
    assert_int_equal(weft_archetype_count(weft_archetype_of(w, 1)), 150);
    const weft_type *type = DEFINE(w, "T", .fields = {{"n", .type = "int"}}, .transient = true, .sparse = true);
    assert_ok(LOAD(w, save, .on_dropped = note_dropped, .ctx = f));
    assert_notes(f, "T T");
    assert_no_matches(QUERY(w, .include = {type}));
}

TEST(new_needs_are_added_and_removed_ones_stay_removed_in_either_storage) {
    for (int way = 0; way < 4; way++) {
        bool sparse = way & 1, instantiate = way & 2;
        w = fixture_reopen_sparse(f, NULL);
        const weft_type *type = DEFINE(w, "T", .needs = {WEFT_TYPE(Selected)}, .sparse = sparse);
        weft_entity e = weft_spawn(w, weft_make_value(type, NULL), WEFT_VALUE(weft_key, {"plain"}));
        weft_spawn(w, WEFT_VALUE(weft_key, {"other"}));
        weft_spawn(w, weft_make_value(type, NULL), WEFT_VALUE(weft_key, {"ill"}), WEFT_VALUE(Poison, {9}));
        assert_ok(weft_remove(w, e, Selected));
        weft_bytes save = SAVE(w, 0);
        w = fixture_reopen_sparse(f, NULL);
        DEFINE(w, "T", .needs = {WEFT_TYPE(Selected), WEFT_TYPE(Poison), WEFT_TYPE(Charm), WEFT_TYPE(Health)},
               .sparse = sparse);
        assert_ok(LOAD(w, save, .instantiate = instantiate));
        weft_entity plain = weft_key_find(w, "plain"), ill = weft_key_find(w, "ill");
        assert_matches(QUERY_OF(w, Selected), ill);
        assert_matches(QUERY_OF(w, Health), plain, ill);
        assert_matches(QUERY_OF(w, Charm), plain, ill);
        assert_true(FIELD(w, plain, Poison, damage) == MILD && FIELD(w, ill, Poison, damage) == 9);
    }
}

SPARSE_TEST(instantiated_copies_get_the_values_and_their_entity_fields_follow) {
    weft_entity gone = dead_entity(w), prey = weft_spawn(w, WEFT_VALUE(Prey, {gone}), WEFT_VALUE(weft_key, {"prey"}));
    weft_entity hunter = weft_spawn(w, WEFT_VALUE(Prey, {prey}), WEFT_VALUE(Charm, {.value = 4}),
                                    WEFT_VALUE(Remark, {"hungry"}), WEFT_VALUE(weft_key, {"hunter"}));
    weft_bytes save = SAVE(w, 0);
    assert_ok(weft_batch_remove(QUERY_OF(w, Prey), weft_key));
    QUERY(w, .include = {WEFT_TYPE(Charm)}, .on_added = count_rows, .ctx = &f->calls);
    assert_ok(LOAD(w, save, .instantiate = true));
    weft_entity copy = weft_key_find(w, "hunter");
    assert_int_equal(FIELD(w, hunter, Prey, at), prey);
    assert_int_equal(FIELD(w, copy, Prey, at), weft_key_find(w, "prey"));
    assert_int_equal(FIELD(w, weft_key_find(w, "prey"), Prey, at), WEFT_NONE);
    assert_string_equal(FIELD(w, copy, Remark, text), "hungry");
    assert_int_equal(f->calls, 2);
    assert_live(f, 2);
}

static bool is_even(UNUSED const weft_world *w, weft_entity e, UNUSED void *ctx) { return e % 2 == 0; }

SPARSE_TEST(filter_may_name_them_and_the_values_of_the_rest_stay_out) {
    BATCH(w, 200, WEFT_TYPE(Health));
    for (int32_t n = 1; n <= 200; n++) {
        if (n % 3 == 0) assert_ok(weft_set(w, (weft_entity)n, Poison, {n}));
        if (n % 50 == 0 || n == 99) assert_ok(weft_add(w, (weft_entity)n, Selected));
    }
    assert_ok(weft_add(w, 1, Charm));
    weft_bytes save = SAVE(w, .filter = QUERY_OF(w, Selected), .keep = is_even);
    assert_ok(LOAD(w, save, 0));
    assert_matches(QUERY(w, .name = "all"), 50, 100, 150, 200);
    assert_matches(QUERY_OF(w, Poison), 150);
    assert_int_equal(FIELD(w, 150, Poison, damage), 150);
    assert_live(f, 0);
}

static bool note_difference(const weft_difference *difference, void *ctx) {
    note(ctx, "[%s]", difference->message);
    return true;
}

SPARSE_TEST(diff_names_the_values_that_differ_and_nothing_else) {
    BATCH(w, 5, WEFT_TYPE(Health));
    assert_ok(weft_set(w, 2, Poison, {1}));
    assert_ok(weft_add(w, 3, Selected));
    weft_bytes before = SAVE(w, 0);
    assert_ok(weft_set(w, 2, Poison, {2}));
    assert_ok(weft_remove(w, 3, Selected));
    assert_ok(weft_add(w, 4, Selected));
    weft_bytes after = SAVE(w, 0);
    const weft_document *a = weft_document_decode(w, before.data, before.size);
    const weft_document *b = weft_document_decode(w, after.data, after.size);
    assert_ok(weft_document_diff(w, a, b, note_difference, f));
    assert_notes(f, "[entity 2, Poison.damage: 1 != 2] [entity 3, Selected: only in the first] "
                    "[entity 4, Selected: only in the second]");
    weft_document_destroy(a);
    weft_document_destroy(b);
}

SPARSE_TEST(scene_written_by_hand_takes_them) {
    assert_ok(load_text(w,
                        "{'entities': [{'id': 'deer', 'components': {'Poison': {}, 'Selected': {}}},"
                        "{'components': {'Prey': {'at': 'deer'}, 'Poison': {'damage': 8}}}]}",
                        NULL));
    weft_entity both[2];
    assert_int_equal(collect(QUERY_OF(w, Poison), both, 2), 2);
    assert_matches(QUERY_OF(w, Selected), both[0]);
    assert_true(FIELD(w, both[0], Poison, damage) == MILD && FIELD(w, both[1], Poison, damage) == 8);
    assert_int_equal(FIELD(w, both[1], Prey, at), both[0]);
}

TEST(save_refuses_an_entity_with_more_than_255_components_in_all) {
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Frozen));
    for (int i = 0; i < WEFT_MAX_ENTITY_TYPES; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "S%d", i);
        assert_ok(weft_add_raw(w, e, DEFINE(w, name, .sparse = true)));
    }
    assert_refused(f, weft_save_memory(w, &(weft_bytes){0}, NULL), WEFT_ERROR_LIMIT, "weft_save_memory", "255");
    assert_ok(weft_remove(w, e, Frozen));
    uint64_t hash = hash_of(w);
    weft_bytes save = SAVE(w, 0);
    assert_ok(LOAD(w, save, 0));
    assert_int_equal(hash_of(w), hash);
}

SPARSE_TEST(load_that_fails_at_a_late_value_drops_the_earlier_ones_and_keeps_the_world) {
    const weft_type *wide = DEFINE(w, "T", .fields = {{"n", .type = "int"}}, .sparse = true);
    for (int n = 100; n < 130; n++) weft_spawn(w, WEFT_DEFAULT(Charm), weft_make_value(wide, &n));
    weft_bytes save = SAVE(w, 0);
    w = fixture_reopen_sparse(f, NULL);
    DEFINE(w, "T", .fields = {{"n", .type = "int8_t"}}, .sparse = true);
    weft_spawn(w, WEFT_DEFAULT(Charm));
    assert_load_refused(f, save, WEFT_ERROR_FORMAT, "128", 0);
    assert_load_refused(f, save, WEFT_ERROR_FORMAT, "128", .instantiate = true);
    assert_live(f, 1);
}
