/* Loading a save into a world whose types have changed. */
#include "saves.h"

#include <math.h>

/* Saves entity 1 with a value of "T", and leaves the fixture with a new world. */
#define SAVED_AS(f, value, ...) save_one(f, value, &(weft_type_desc){__VA_ARGS__})

static weft_bytes save_one(fixture *f, const void *value, weft_type_desc *desc) {
    weft_world *w = fixture_reopen(f, NULL);
    assert_int_equal(weft_spawn(w, weft_make_value(define_type(w, "T", desc), value)), 1);
    weft_bytes save = SAVE(w, 0);
    fixture_reopen(f, NULL);
    return save;
}

#define LOADED(f, T, type) ((const T *)checked_get((f)->w, 1, type, __FILE__, __LINE__))

TEST(fields_are_matched_by_name_or_former_name) {
    weft_bytes save = SAVED_AS(f, ((int[]){1, 2, 3}),
                               .fields = {{"a", .type = "int"}, {"b", .type = "int"}, {"gone", .type = "int"}});
    const weft_type *type =
        DEFINE(f->w, "U", .formerly = "T", .defaults = (int[]){7, 8, 9},
               .fields = {{"c", "int", .formerly = "b"}, {"added", .type = "int"}, {"a", .type = "int"}});
    assert_ok(LOAD(f->w, save, .on_dropped = note_dropped, .ctx = f));
    assert_memory_equal(LOADED(f, int, type), ((int[]){2, 8, 1}), 3 * sizeof(int));
    assert_notes(f, "T.gone");
}

TEST(fields_that_swap_places_are_not_copied_straight) {
    weft_bytes save = SAVED_AS(f, ((int[]){1, 2}), .fields = {{"a", .type = "int"}, {"b", .type = "int"}});
    const weft_type *type = DEFINE(f->w, "T", .fields = {{"b", "int", .formerly = "a"}, {"a", .type = "int"}});
    assert_ok(LOAD(f->w, save, 0));
    assert_memory_equal(LOADED(f, int, type), ((int[]){2, 1}), 2 * sizeof(int));
}

typedef struct conversion {
    const char *from;
    const void *value;
    const char *to;
    const void *result; /* NULL: refused */
    const char *complaint;
} conversion;

static void check_conversions(fixture *f, const conversion *cases, size_t count) {
    for (const conversion *c = cases; c != cases + count; c++) {
        weft_bytes save = SAVED_AS(f, c->value, .fields = {{"n", .type = c->from}});
        const weft_type *type = DEFINE(f->w, "T", .fields = {{"n", .type = c->to}});
        if (!c->result) {
            assert_load_refused(f, save, WEFT_ERROR_FORMAT, c->complaint, 0);
            continue;
        }
        assert_ok(LOAD(f->w, save, 0));
        assert_memory_equal(LOADED(f, char, type), c->result, type->size);
    }
}

#define NUMBER(T, value) \
#T, &(T) { value }

TEST(numbers_convert_where_they_fit) {
    const conversion cases[] = {
        {NUMBER(int8_t, -128), NUMBER(int64_t, -128), NULL},
        {NUMBER(int64_t, -128), NUMBER(int8_t, -128), NULL},
        {NUMBER(int64_t, -129), "int8_t", NULL, "entity 1, T.n: -129 does not fit"},
        {NUMBER(uint16_t, 128), "int8_t", NULL, "128"},
        {NUMBER(int16_t, 255), NUMBER(uint8_t, 255), NULL},
        {NUMBER(int, -1), "uint64_t", NULL, "-1"},
        {NUMBER(uint64_t, UINT64_MAX), "int64_t", NULL, "18446744073709551615"},
        {NUMBER(uint64_t, UINT64_MAX), NUMBER(double, 0x1p64), NULL},
        {NUMBER(int64_t, INT64_MIN), NUMBER(float, -0x1p63f), NULL},
        {NUMBER(int64_t, 0x1000001000000001), NUMBER(float, 0x1.000002p60f), NULL},
        {NUMBER(double, -0x1p63), NUMBER(int64_t, INT64_MIN), NULL},
        {NUMBER(double, 0x1p64), "uint64_t", NULL, "does not fit"},
        {NUMBER(float, -0.0f), NUMBER(uint32_t, 0), NULL},
        {NUMBER(float, 2.5f), "int", NULL, "2.5"},
        {NUMBER(float, NAN), "int", NULL, "nan"},
        {NUMBER(double, 0.1), NUMBER(float, 0.1f), NULL},
        {NUMBER(float, 0.1f), NUMBER(double, (double)0.1f), NULL},
        {NUMBER(double, 1e39), "float", NULL, "1e+39"},
        {NUMBER(double, -INFINITY), NUMBER(float, -INFINITY), NULL},
        {NUMBER(double, -NAN), "float", &(uint32_t){0x7FC00000}, NULL},
        {"bool", &(bool){true}, NUMBER(float, 1), NULL},
        {NUMBER(int, 1), "bool", &(bool){true}, NULL},
        {NUMBER(int, 2), "bool", NULL, "2 does not fit"},
        {NUMBER(char, -3), NUMBER(int8_t, -3), NULL},
        {NUMBER(int, 'a'), NUMBER(char, 'a'), NULL},
        {NUMBER(uint64_t, 77), "entity", &(weft_entity){77}, NULL},
        {NUMBER(float, 1), "entity", NULL, "T.n was saved as float"},
        {NUMBER(int, 1), "string", NULL, "cannot become string"},
    };
    check_conversions(f, cases, COUNT_OF(cases));
}

TEST(arrays_and_text_change_length_without_losing_anything) {
    const conversion cases[] = {
        {"int[2]", (int[]){1, 2}, "float[3]", (float[]){1, 2, 0}, NULL},
        {"int[3]", (int[]){1, 2, 0}, "int[2]", (int[]){1, 2}, NULL},
        {"int[3]", (int[]){1, 2, 3}, "int[2]", NULL, "past the array's new end"},
        {"char[4]", "abc", "char[6]", "abc\0\0", NULL},
        {"char[6]", "abc\0\0", "char[4]", "abc", NULL},
        {"char[6]", "abcd\0", "char[4]", NULL, "the text does not fit"},
        {"string", &(const char *){"abc"}, "char[4]", "abc", NULL},
        {"string", &(const char *){"abcd"}, "char[4]", NULL, "the text does not fit"},
        {"string", &(const char *){NULL}, "char[2]", "\0", NULL},
    };
    check_conversions(f, cases, COUNT_OF(cases));
    weft_bytes save = SAVED_AS(f, "ab\0d", .fields = {{"n", .type = "char[4]"}});
    const weft_type *type = DEFINE(f->w, "T", .fields = {{"n", .type = "string"}});
    assert_ok(LOAD(f->w, save, 0));
    assert_string_equal(*LOADED(f, char *const, type), "ab");
}

TEST(unknown_type_is_refused_or_skipped_and_listed) {
    const weft_type *old = DEFINE(w, "Old", .fields = {{"n", .type = "int"}});
    const weft_type *edge = DEFINE(w, "OldEdge", .kind = WEFT_KIND_RELATIONSHIP);
    assert_ok(weft_resource_set_raw(w, DEFINE(w, "OldResource", .kind = WEFT_KIND_RESOURCE), NULL));
    weft_entity a = weft_spawn(w, WEFT_VALUE(Health, {1}), weft_make_value(old, NULL));
    weft_entity b = weft_spawn(w, WEFT_VALUE(Health, {2}), weft_make_value(edge, &a));
    weft_bytes save = SAVE(w, 0);
    w = fixture_reopen(f, NULL);
    assert_load_refused(f, save, WEFT_ERROR_MISSING, "Old,", .on_dropped = note_dropped, .ctx = f);
    assert_ok(LOAD(w, save, .skip_unknown = true, .on_dropped = note_dropped, .ctx = f));
    assert_notes(f, "Old OldEdge OldResource");
    assert_ptr_equal(weft_archetype_of(w, a), weft_archetype_of(w, b));
    assert_int_equal(FIELD(w, b, Health, points), 2);
}

TEST(name_in_use_wins_over_a_former_name) {
    weft_bytes save = SAVED_AS(f, NULL, 0);
    DEFINE(f->w, "A", .formerly = "T");
    DEFINE(f->w, "B", .formerly = "T");
    assert_load_refused(f, save, WEFT_ERROR_CONFLICT, "both A and B", 0);
    const weft_type *type = DEFINE(f->w, "T", 0);
    assert_ok(LOAD(f->w, save, 0));
    assert_true(weft_has_raw(f->w, 1, type));
}

TEST(tags_gain_and_lose_data) {
    weft_bytes save = SAVED_AS(f, NULL, 0);
    weft_type_desc desc = tracked_desc(&f->ledger);
    desc.type = &(weft_type){"T", sizeof(Tracked), alignof(Tracked), 0, NULL};
    desc.defaults = &(Tracked){.value = 5};
    const weft_type *type = define_type(f->w, "T", &desc);
    assert_ok(LOAD(f->w, save, 0));
    assert_int_equal(LOADED(f, Tracked, type)->value, 5);
    f->ledger.fail_copy_at = f->ledger.copies + 1;
    assert_load_refused(f, save, WEFT_ERROR_MEMORY, "copy hook", 0);

    save = SAVED_AS(f, NULL, .fields = {{"n", .type = "int"}});
    type = DEFINE(f->w, "T", 0);
    assert_ok(LOAD(f->w, save, .on_dropped = note_dropped, .ctx = f));
    assert_true(weft_has_raw(f->w, 1, type));
    assert_notes(f, "T.n");
}

TEST(type_that_became_transient_is_dropped) {
    weft_bytes save = SAVED_AS(f, NULL, 0);
    const weft_type *type = DEFINE(f->w, "T", .transient = true);
    assert_ok(LOAD(f->w, save, .on_dropped = note_dropped, .ctx = f));
    assert_true(weft_is_alive(f->w, 1) && !weft_has_raw(f->w, 1, type));
    assert_notes(f, "T");
}

TEST(type_that_became_enableable_is_on) {
    weft_bytes save = SAVED_AS(f, NULL, 0);
    const weft_type *type = DEFINE(f->w, "T", .enableable = true, .starts_off = true);
    assert_ok(LOAD(f->w, save, 0));
    assert_true(weft_is_enabled_raw(f->w, 1, type));
}

TEST(type_that_stopped_being_enableable_loads_only_if_on) {
    weft_bytes on = SAVED_AS(f, NULL, .enableable = true),
               off = SAVED_AS(f, NULL, .enableable = true, .starts_off = true);
    DEFINE(f->w, "T", 0);
    assert_ok(LOAD(f->w, on, 0));
    for (int instantiate = 0; instantiate < 2; instantiate++)
        assert_load_refused(f, off, WEFT_ERROR_FORMAT, "entity 1, T: it was saved switched off",
                            .instantiate = instantiate);
}

TEST(first_of_several_former_names_that_was_saved_wins) {
    weft_bytes save = SAVED_AS(f, ((int[]){1, 2}), .fields = {{"a", .type = "int"}, {"ab", .type = "int"}});
    const weft_type *type = DEFINE(f->w, "V", .formerly = "U, T",
                                   .fields = {{"x", "int", .formerly = "c,ab, a"}, {"y", "int", .formerly = "abc, a"}});
    assert_ok(LOAD(f->w, save, 0));
    assert_memory_equal(LOADED(f, int, type), ((int[]){2, 1}), 2 * sizeof(int));
    weft_spawn(f->w, weft_make_value(DEFINE(f->w, "Pair<a, b>", 0), NULL));
    save = SAVE(f->w, 0);
    type = DEFINE(fixture_reopen(f, NULL), "Couple", .formerly = "Pair<a, b>");
    assert_ok(LOAD(f->w, save, .skip_unknown = true));
    assert_true(weft_has_raw(f->w, 2, type));
}

static void drop_no_memory(UNUSED void *value, UNUSED void *ctx) {}

TEST(change_of_kind_or_encoding_is_refused) {
    weft_bytes save = SAVED_AS(f, NULL, .fields = {{"n", .type = "int"}});
    DEFINE(f->w, "T", .kind = WEFT_KIND_RESOURCE);
    assert_load_refused(f, save, WEFT_ERROR_FORMAT, "saved as a component and is now a resource", 0);
    DEFINE(fixture_reopen(f, NULL), "T", .fields = {{"n", .type = "int"}}, .drop = drop_no_memory);
    assert_load_refused(f, save, WEFT_ERROR_ARGUMENT, "save and load hooks", 0);
    DEFINE(fixture_reopen(f, NULL), "T", .type = &(weft_type){"T", 4, 4, 0, NULL}, .opaque = true);
    assert_load_refused(f, save, WEFT_ERROR_FORMAT, "saved as fields and is now saved as opaque", 0);
    save = SAVED_AS(f, NULL, .type = &(weft_type){"T", 8, 4, 0, NULL}, .opaque = true);
    DEFINE(f->w, "T", .type = &(weft_type){"T", 4, 4, 0, NULL}, .opaque = true);
    assert_load_refused(f, save, WEFT_ERROR_FORMAT, "8 bytes, not 4", 0);
}

TEST(new_needs_are_added_and_removed_ones_stay_removed) {
    const weft_type *type = DEFINE(w, "T", .needs = {WEFT_TYPE(Velocity), WEFT_TYPE(Owned)});
    weft_entity e = weft_spawn(w, weft_make_value(type, NULL));
    weft_entity hurt = weft_spawn(w, weft_make_value(type, NULL), WEFT_VALUE(Health, {1}));
    weft_remove(w, e, Velocity);
    weft_bytes save = SAVE(w, 0);
    w = fixture_reopen(f, NULL);
    DEFINE(w, "T", .needs = {WEFT_TYPE(Velocity), WEFT_TYPE(Owned), WEFT_TYPE(Health), WEFT_TYPE(Shield)});
    assert_ok(LOAD(w, save, 0));
    assert_false(weft_has(w, e, Velocity));
    assert_true(weft_has(w, e, Owned) && weft_has(w, e, Shield) && !weft_is_enabled(w, e, Shield));
    assert_int_equal(FIELD(w, e, Health, points), FULL_HEALTH);
    assert_int_equal(FIELD(w, hurt, Health, points), 1);
}

typedef struct Debt {
    weft_entity target;
    double sum;
} Debt;

#define DEFINE_DEBT(w, ...) \
    DEFINE(w, "Debt", .kind = WEFT_KIND_RELATIONSHIP, .fields = {{"sum", "double", .formerly = "amount"}}, __VA_ARGS__)

static weft_world *reopen_without_types(fixture *f) {
    fixture_close(f);
    return fixture_open_bare(f, NULL);
}

TEST(relationships_change_between_dense_and_sparse) {
    weft_entity a = weft_spawn_empty(w), b = weft_spawn_empty(w);
    weft_entity e = weft_spawn(w, WEFT_VALUE(Likes, {b, 2}));
    weft_set(w, e, Likes, {a, 1});
    weft_bytes save = SAVE(w, 0);
    for (int sparse = 1; sparse >= 0; sparse--) {
        const weft_type *debt = DEFINE_DEBT(w = reopen_without_types(f), .formerly = "Likes", .sparse = sparse);
        assert_ok(LOAD(w, save, 0));
        assert_exactly(((const Debt *)weft_get_raw(w, e, debt))->sum, 1);
        assert_exactly(((const Debt *)weft_get_edge_raw(w, e, debt, b))->sum, 2);
        save = SAVE(w, 0);
    }
}

TEST(edges_that_a_relationship_no_longer_allows_are_refused) {
    weft_ids ids = BATCH(w, 300, NULL);
    weft_entity a = ids.first, b = a + 1;
    weft_set(w, a, Owes, {b, 0});
    weft_set(w, b, Owes, {a, 0});
    weft_bytes cycle = SAVE(w, 0);
    for (uint32_t i = 0; i < ids.count; i++) weft_set(w, a, Owes, {ids.first + i, 0});
    weft_bytes many = SAVE(w, 0);
    BATCH(w, 1, WEFT_TYPE(Owes));
    weft_bytes unlinked = SAVE(w, 0);
    DEFINE_DEBT(reopen_without_types(f), .formerly = "Owes", .exclusive = true, .sparse = true, .cascade_delete = true);
    for (int instantiate = 0; instantiate < 2; instantiate++) {
        assert_load_refused(f, cycle, WEFT_ERROR_FORMAT, "its own ancestor", .instantiate = instantiate);
        assert_load_refused(f, many, WEFT_ERROR_FORMAT, "entity 1, Debt: the relationship is exclusive",
                            .instantiate = instantiate);
    }
    DEFINE_DEBT(reopen_without_types(f), .formerly = "Owes");
    for (int instantiate = 0; instantiate < 2; instantiate++) {
        assert_load_refused(f, many, WEFT_ERROR_LIMIT, "255", .instantiate = instantiate);
        assert_load_refused(f, unlinked, WEFT_ERROR_FORMAT, "no target", .instantiate = instantiate);
    }
}
