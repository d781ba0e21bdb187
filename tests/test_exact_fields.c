/* What a binding says of a type: its exact fields, or why it cannot be saved. */
#include "support/support.h"

#include <weft/json.h>

/* `secret` is in no field. */
typedef struct Ship {
    int16_t hull;
    char secret[6];
    weft_entity escort;
    float lights[3];
    const char *flag;
} Ship;
WEFT_DECLARE(Ship);

#define EXACT(T, member, scalar, length) \
    { #member, NULL, WEFT_SCALAR_##scalar, length, offsetof(T, member), sizeof(((T *)0)->member) }
#define WITH_FIELDS(...) \
    .exact_fields = (weft_field_info[]){__VA_ARGS__}, .exact_field_count = COUNT_OF(((weft_field_info[]){__VA_ARGS__}))
#define SHIP_FIELDS                                                                                         \
    WITH_FIELDS(EXACT(Ship, hull, INT16, 1), EXACT(Ship, escort, ENTITY, 1), EXACT(Ship, lights, FLOAT, 3), \
                EXACT(Ship, flag, STRING, 1))

TEST(exact_fields_are_copied_and_may_be_registered_again) {
    char name[] = "hull";
    weft_field_info field = {name, name + 1, WEFT_SCALAR_INT16, 1, 0, 2};
    for (int i = 0; i < 2; i++)
        assert_ok(weft_register_component(w, Ship, .exact_fields = &field, .exact_field_count = 1));
    name[1] = 'a';
    const weft_type_info *info = weft_type_describe(w, WEFT_TYPE(Ship));
    assert_int_equal(info->field_count, 1);
    assert_string_equal(info->fields->name, "hull");
    assert_string_equal(info->fields->formerly, "ull");
    assert_int_equal(info->type->size, sizeof(Ship));
    assert_refused(f, weft_register_component(w, Ship, .exact_fields = &field, .exact_field_count = 1),
                   WEFT_ERROR_CONFLICT, "weft_register", "fields");
}

TEST(exact_fields_are_hashed_saved_and_remapped_and_gaps_are_not) {
    assert_ok(weft_register_component(w, Ship, SHIP_FIELDS, .defaults = &(Ship){.secret = "none"}));
    char flag[] = "red";
    weft_entity e = weft_spawn_empty(w);
    assert_ok(weft_set(w, e, Ship, {5, "gold", e, {1, 2, 3}, flag}));
    flag[0] = 'b';
    weft_entity copy = weft_clone(w, e, false);
    assert_int_equal(FIELD(w, copy, Ship, escort), copy);
    uint64_t hash = hash_of(w);

    for (int as_text = 0; as_text < 2; as_text++) {
        weft_bytes save;
        weft_get_mut(w, e, Ship)->secret[0] = 'c';
        assert_int_equal(hash_of(w), hash);
        assert_ok((as_text ? weft_json_save_memory : weft_save_memory)(w, &save, NULL));
        weft_get_mut(w, e, Ship)->lights[2] = 4;
        assert_int_not_equal(hash_of(w), hash);
        assert_ok((as_text ? weft_json_load_memory : weft_load_memory)(w, save.data, save.size, NULL));
        assert_int_equal(hash_of(w), hash);
        assert_string_equal(FIELD(w, e, Ship, flag), "red");
        assert_string_equal(FIELD(w, e, Ship, secret), "none");
        weft_bytes_free(w, &save);
    }
}

static void save_a_scene(weft_world *w, weft_bytes *save) {
    weft_entity target = weft_spawn(w, WEFT_VALUE(Position, {1, 2}));
    weft_spawn(w, WEFT_VALUE(Likes, {target, 3}));
    assert_ok(weft_save_memory(w, save, NULL));
}

TEST(exact_and_listed_fields_give_the_same_hash_and_save) {
    static fixture other;
    weft_world *exact = fixture_open_bare(&other, NULL);
    assert_ok(weft_register_component(exact, Position,
                                      WITH_FIELDS(EXACT(Position, x, FLOAT, 1), EXACT(Position, y, FLOAT, 1))));
    assert_ok(weft_register_relationship(exact, Likes,
                                         WITH_FIELDS(EXACT(Likes, target, ENTITY, 1), EXACT(Likes, amount, INT32, 1))));
    weft_bytes ours, theirs;
    save_a_scene(w, &ours);
    save_a_scene(exact, &theirs);
    assert_int_equal(hash_of(exact), hash_of(w));
    assert_int_equal(ours.size, theirs.size);
    assert_memory_equal(ours.data, theirs.data, ours.size);
    weft_bytes_free(w, &ours);
    weft_bytes_free(exact, &theirs);
    fixture_close(&other);
}

WEFT_STRUCT(Cell, { int32_t water, salt; });
WEFT_STRUCT(Pond, { Cell middle; });

TEST(exact_fields_take_the_place_of_a_declaration) {
    assert_ok(
        weft_register_component(w, Cell, WITH_FIELDS({"both", NULL, WEFT_SCALAR_INT32, 2, 0, 8}), .buffer = true));
    int32_t both[2];
    assert_ok(weft_field_read(w, WEFT_TYPE(Cell), &(Cell){1, 2}, "both", both, sizeof both));
    assert_int_equal(both[1], 2);
    assert_int_equal(weft_type_describe(w, WEFT_TYPE(Cell))->field_count, 1);
}

TEST(as_many_exact_fields_are_taken_as_a_struct_may_have) {
    enum { MOST = WEFT_MAX_STRUCT_FIELDS };
    static char names[MOST + 1][8];
    static weft_field_info fields[MOST + 1];
    static weft_type wide = {.name = "Bytes", .size = MOST + 1, .align = 1};
    static unsigned char value[MOST + 1] = {[MOST - 1] = 9};
    for (uint32_t i = 0; i <= MOST; i++) {
        (void)snprintf(names[i], sizeof names[i], "b%u", (unsigned)i);
        fields[i] = (weft_field_info){names[i], NULL, WEFT_SCALAR_UINT8, 1, i, 1};
    }
    weft_type_desc desc = {&wide, .exact_fields = fields, .exact_field_count = MOST + 1};
    assert_refused(f, weft_register_raw(w, &desc), WEFT_ERROR_LIMIT, "weft_register", "Bytes");
    desc.exact_field_count = MOST;
    assert_ok(weft_register_raw(w, &desc));
    unsigned char last;
    assert_ok(weft_field_read(w, &wide, value, names[MOST - 1], &last, 1));
    assert_int_equal(last, 9);
}

#define assert_bad_ship(subject, ...) \
    assert_refused(f, weft_register_component(w, Ship, __VA_ARGS__), WEFT_ERROR_ARGUMENT, "weft_register", subject)

TEST(bad_exact_fields_are_refused) {
    const weft_scalar byte = WEFT_SCALAR_UINT8;
    assert_bad_ship("list of exact fields", .exact_field_count = 1);
    assert_bad_ship("a field's name", WITH_FIELDS({NULL, NULL, byte, 1, 0, 1}));
    assert_bad_ship("identifier", WITH_FIELDS({"two words", NULL, byte, 1, 0, 1}));
    assert_bad_ship("do not agree", WITH_FIELDS({"a", NULL, (weft_scalar)99, 1, 0, 1}));
    assert_bad_ship("do not agree", WITH_FIELDS({"a", NULL, byte, 0, 0, 0}));
    assert_bad_ship("do not agree", WITH_FIELDS({"a", NULL, WEFT_SCALAR_INT32, 0x40000001, 0, 4}));
    assert_bad_ship("in order", WITH_FIELDS({"a", NULL, byte, 2, 0, 2}, {"b", NULL, byte, 1, 1, 1}));
    assert_bad_ship("ends past", WITH_FIELDS({"a", NULL, byte, 1, sizeof(Ship), 1}));
    assert_bad_ship("ends past", WITH_FIELDS({"a", NULL, byte, 2, UINT32_MAX, 2}));
    assert_bad_ship("twice", WITH_FIELDS({"a", NULL, byte, 1, 0, 1}, {"a", NULL, byte, 1, 1, 1}));
    assert_bad_ship("opaque", SHIP_FIELDS, .opaque = true);
    assert_bad_ship("both", SHIP_FIELDS, .fields = {WEFT_FIELD(Ship, hull, "int16_t")});
    const weft_field_info targets[] = {{"owner", NULL, WEFT_SCALAR_ENTITY, 1, 0, 8},
                                       {"target", NULL, WEFT_SCALAR_ENTITY, 1, 8, 8},
                                       {"target", NULL, WEFT_SCALAR_UINT64, 1, 0, 8},
                                       {"target", NULL, WEFT_SCALAR_ENTITY, 2, 0, 16}};
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        assert_refused(f, weft_register_relationship(w, Ship, .exact_fields = &targets[i], .exact_field_count = 1),
                       WEFT_ERROR_ARGUMENT, "weft_register", "`target`");
    assert_null(weft_type_find(w, "Ship"));
}

/* ---- Types that cannot be saved ---- */

#define REASON "its name may change; fix that"

static void assert_unsaved(fixture *f) {
    const char *subject = "is in use but " REASON;
    weft_bytes save;
    assert_refused(f, weft_world_hash(f->w, &(uint64_t){0}), WEFT_ERROR_ARGUMENT, "weft_world_hash", subject);
    assert_refused(f, weft_save_memory(f->w, &save, NULL), WEFT_ERROR_ARGUMENT, "weft_save_memory", subject);
    assert_refused(f, weft_json_save_memory(f->w, &save, NULL), WEFT_ERROR_ARGUMENT, "weft_save_memory", subject);
}

static void assert_saved(weft_world *w) {
    weft_bytes save;
    hash_of(w);
    assert_ok(weft_save_memory(w, &save, NULL));
    weft_bytes_free(w, &save);
}

static void keep_value(UNUSED void *value, UNUSED void *ctx) {}

typedef PartOf Near;
WEFT_DECLARE(Near);

/* Puts a value of the type in the world, in whichever way it is held. */
static void use_type(weft_world *w, const weft_type_desc *desc) {
    const Ship value = {0};
    if (desc->kind == WEFT_KIND_RESOURCE)
        assert_ok(weft_resource_add_raw(w, desc->type));
    else if (desc->kind == WEFT_KIND_RELATIONSHIP)
        weft_spawn(w, WEFT_VALUE(Near, {weft_spawn_empty(w)}));
    else
        weft_spawn(w, weft_make_value(desc->type, desc->type->size ? &value : NULL));
}

TEST(unsaved_type_is_refused_however_it_is_held_unless_it_is_transient) {
    const weft_type *tag = WEFT_TYPE(Ping), *ship = WEFT_TYPE(Ship), *near = WEFT_TYPE(Near);
    const weft_type_desc descs[] = {
        {.type = tag},
        {tag, .sparse = true},
        {tag, .enableable = true, .starts_off = true},
        {tag, .kind = WEFT_KIND_RESOURCE},
        {ship, SHIP_FIELDS},
        {ship, SHIP_FIELDS, .sparse = true},
        {ship, SHIP_FIELDS, .buffer = true},
        {ship, WEFT_KIND_RESOURCE, SHIP_FIELDS},
        {ship, .opaque = true},
        {ship, .drop = keep_value},
        {near, .kind = WEFT_KIND_RELATIONSHIP},
        {near, WEFT_KIND_RELATIONSHIP, .sparse = true},
        {near, WEFT_KIND_RELATIONSHIP, .exclusive = true, .sparse = true},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(descs); i++) {
        weft_type_desc desc = descs[i / 2];
        char reason[] = REASON;
        desc.unsaved_because = reason;
        desc.transient = i % 2;
        w = fixture_reopen(f, NULL);
        assert_ok(weft_register_raw(w, &desc));
        reason[0] = '?';
        assert_saved(w);
        use_type(w, &desc);
        if (desc.transient)
            assert_saved(w);
        else
            assert_unsaved(f);
    }
}

TEST(unsaved_type_is_refused_with_save_hooks_and_in_an_inbox) {
    weft_type_desc desc = tracked_desc(&f->ledger);
    desc.unsaved_because = REASON;
    assert_ok(weft_register_raw(w, &desc));
    weft_spawn(w, WEFT_DEFAULT(Tracked));
    assert_unsaved(f);
    assert_ok(weft_clear_entities(w));

    assert_ok(weft_register_component(w, Ping, .unsaved_because = REASON));
    SYSTEM(w, "r", WEFT_PHASE_FIXED_UPDATE, count_runs, .ctx = &f->calls, .receives = {WEFT_TYPE(Ping)});
    assert_ok(weft_signal(w, WEFT_WORLD, Ping));
    assert_unsaved(f);
    assert_ok(weft_step(w));
    assert_saved(w);
}

TEST(unsaved_type_rolls_back_and_is_saved_once_it_is_registered_without_a_reason) {
    assert_ok(weft_register_component(w, Cell, .unsaved_because = REASON));
    weft_entity e = weft_spawn(w, WEFT_VALUE(Cell, {1, 2}));
    weft_checkpoint *checkpoint = saved_now(w);
    assert_ok(weft_despawn(w, e));
    assert_saved(w);
    assert_ok(weft_rollback(checkpoint));
    assert_unsaved(f);

    weft_scratch scratch = {0};
    assert_refused(f, weft_prefab_export(w, &scratch, weft_prefab_from_entity(w, "p", e), &(weft_prefab_content){0}),
                   WEFT_ERROR_ARGUMENT, "weft_prefab_export", REASON);
    weft_scratch_free(w, &scratch);
    assert_ok(weft_register_component(w, Cell));
    assert_saved(w);
}

TEST(unsaved_type_is_not_saved_as_a_member_of_another) {
    assert_ok(weft_register_component(w, Cell, .unsaved_because = REASON));
    assert_refused(f, weft_register_component(w, Pond), WEFT_ERROR_ARGUMENT, "weft_register", REASON);
    assert_ok(weft_register_component(w, Pond, .unsaved_because = REASON));
    assert_int_equal(weft_type_describe(w, WEFT_TYPE(Pond))->field_count, 2);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
