/* Move-only types, and a job's events of types that have a copy hook. */
#include "support/support.h"

/* Its copy hook takes the token of a value that is given. Being shown any other that has one counts as a stray. */
typedef struct Unique {
    weft_entity target;
    Owned owned;
    bool is_given, is_default;
} Unique;
WEFT_DECLARE(Unique);

enum { DEFAULT_VALUE = 7 };

static bool take_unique(void *to, const void *from, void *ledger) {
    Unique *given = (Unique *)(uintptr_t)from, *made = to;
    *made = (Unique){given->target, given->owned, .is_default = !given->is_given && !given->is_default};
    if (given->is_default) made->owned = owned_make(ledger, DEFAULT_VALUE);
    ((test_ledger *)ledger)->strays += given->owned.token && !given->is_given;
    given->owned.token = NULL;
    return true;
}

static void drop_unique(void *value, void *ledger) { owned_release(ledger, &((Unique *)value)->owned); }

static bool save_unique(const void *value, weft_write_fn *write, void *sink, UNUSED void *ledger) {
    return write(sink, &((const Unique *)value)->owned.value, sizeof(int32_t));
}

static bool load_unique(void *value, const void *data, size_t size, void *ledger) {
    Owned *owned = &((Unique *)value)->owned;
    *owned = owned_make(ledger, 0);
    return memcpy(&owned->value, data, size) != NULL;
}

static weft_result register_unique(fixture *f, weft_type_desc desc) {
    desc.type = WEFT_TYPE(Unique);
    desc.copy = take_unique, desc.drop = drop_unique, desc.save = save_unique, desc.load = load_unique;
    desc.ctx = &f->ledger;
    desc.move_only = true;
    return weft_register_raw(f->w, &desc);
}

#define REGISTER(f, ...) assert_ok(register_unique(f, (weft_type_desc){__VA_ARGS__}))
#define GIVEN(f, value) (&(Unique){(f)->c, owned_make(&(f)->ledger, value), .is_given = true})
#define UNIQUE(f, value) weft_make_value(WEFT_TYPE(Unique), GIVEN(f, value))

static const weft_type_desc storages[] = {{.kind = WEFT_KIND_COMPONENT},
                                          {.sparse = true},
                                          {.kind = WEFT_KIND_RELATIONSHIP},
                                          {.kind = WEFT_KIND_RELATIONSHIP, .sparse = true},
                                          {.kind = WEFT_KIND_RELATIONSHIP, .sparse = true, .exclusive = true}};

static weft_world *open_with(fixture *f, const weft_type_desc *storage) {
    weft_world *w = fixture_reopen(f, NULL);
    assert_ok(register_unique(f, *storage));
    f->a = weft_spawn_empty(w);
    f->c = weft_spawn_empty(w);
    return w;
}

static int32_t value_of(fixture *f, weft_entity e) {
    bool is_edge = weft_type_describe(f->w, WEFT_TYPE(Unique))->kind == WEFT_KIND_RELATIONSHIP;
    const Unique *unique = is_edge ? weft_get_edge(f->w, e, Unique, f->c) : weft_get(f->w, e, Unique);
    assert_true(unique && unique->owned.token);
    return unique->owned.value;
}

TEST(move_only_needs_both_hooks_and_cannot_be_changed) {
    assert_refused(f, weft_register_component(w, Unique, .drop = drop_unique, .move_only = true), WEFT_ERROR_ARGUMENT,
                   "weft_register", "move_only");
    assert_refused(f, weft_register_component(w, Unique, .copy = take_unique, .move_only = true), WEFT_ERROR_ARGUMENT,
                   "weft_register", "move_only");
    weft_type_desc tracked = tracked_desc(&f->ledger);
    tracked.move_only = true;
    assert_refused(f, weft_register_raw(w, &tracked), WEFT_ERROR_CONFLICT, "weft_register", "flags");

    REGISTER(f, .transient = true);
    f->a = weft_spawn(w, UNIQUE(f, 1));
    REGISTER(f, .transient = true);
    assert_int_equal(value_of(f, f->a), 1);
    assert_int_equal(value_of(f, weft_spawn(w, WEFT_DEFAULT(Unique))), DEFAULT_VALUE);
}

static bool take_owned(void *to, const void *from, UNUSED void *ctx) {
    *(Owned *)to = *(const Owned *)from;
    ((Owned *)(uintptr_t)from)->token = NULL;
    return true;
}

static void drop_owned(void *value, void *ledger) { owned_release(ledger, value); }

TEST(descs_defaults_are_taken_like_any_given_value) {
    Owned defaults = owned_make(&f->ledger, 1);
    weft_type_desc desc = {&(weft_type){"Held", sizeof defaults, alignof(Owned), 0, NULL},
                           .defaults = &defaults,
                           .copy = take_owned,
                           .drop = drop_owned,
                           .ctx = &f->ledger,
                           .move_only = true,
                           .field_default_count = 1};
    assert_refused(f, weft_register_raw(w, &desc), WEFT_ERROR_ARGUMENT, "weft_register", "field_defaults");
    desc.field_default_count = 0;
    assert_ok(weft_register_raw(w, &desc));
    assert_null(defaults.token);
    assert_non_null(((const Owned *)weft_type_describe(w, desc.type)->defaults)->token);
}

TEST(description_tells_of_a_copy_hook) {
    REGISTER(f, .transient = true);
    assert_true(weft_type_describe(w, WEFT_TYPE(Unique))->has_copy_hook);
    assert_true(weft_type_describe(w, WEFT_TYPE(Tracked))->has_copy_hook);
    assert_false(weft_type_describe(w, WEFT_TYPE(Owned))->has_copy_hook);
    assert_false(weft_type_describe(w, WEFT_TYPE(Health))->has_copy_hook);
}

static void give_values(weft_world *w, fixture *f) {
    assert_ok(weft_set_raw(w, f->a, WEFT_TYPE(Unique), GIVEN(f, 1)));
    assert_ok(weft_set_raw(w, f->a, WEFT_TYPE(Unique), GIVEN(f, 2)));
    assert_ok(weft_add(w, f->a, Frozen));
    weft_spawn(w, UNIQUE(f, 3), WEFT_VALUE(weft_key, {"spawned"}));
    assert_ok(weft_spawn_at(w, 77, UNIQUE(f, 4)));
    weft_spawn_prefab(w, weft_prefab_at(w, 0), UNIQUE(f, 5), WEFT_VALUE(weft_key, {"instance"}));
    weft_spawn_bundle(w, weft_bundle_at(w, 0), UNIQUE(f, 6), WEFT_VALUE(weft_key, {"bundled"}));
}

PATH_TEST(given_value_is_taken_once_and_then_only_moves) {
    for (size_t i = 0; i < COUNT_OF(storages); i++) {
        w = open_with(f, &storages[i]);
        weft_prefab_from_entity(w, "bare", f->a);
        weft_bundle_create(w, &(weft_bundle_desc){"b", .required = {WEFT_TYPE(Unique), WEFT_TYPE(weft_key)}});
        assert_ok(on_path(f, give_values));
        assert_ok(weft_compact(w, NULL, NULL));
        assert_int_equal(value_of(f, f->a), 2);
        assert_int_equal(value_of(f, weft_key_find(w, "spawned")), 3);
        assert_int_equal(value_of(f, 77), 4);
        assert_int_equal(value_of(f, weft_key_find(w, "instance")), 5);
        assert_int_equal(value_of(f, weft_key_find(w, "bundled")), 6);
        assert_live(f, 5);
    }
}

static void use_defaults(weft_world *w, fixture *f) {
    assert_ok(weft_add(w, f->a, Unique));
    assert_ok(weft_add(w, f->c, Ping));
    weft_spawn(w, WEFT_DEFAULT(Unique));
    weft_spawn_prefab(w, weft_prefab_at(w, 0), WEFT_DEFAULT(Ping));
    weft_batch_spawn(w, &(weft_batch_desc){.count = 3, .types = {WEFT_TYPE(Unique)}});
}

PATH_TEST(each_default_is_made_afresh) {
    for (int sparse = 0; sparse < 2; sparse++) {
        w = open_with(f, &storages[sparse]);
        assert_ok(weft_register_component(w, Ping, .needs = {WEFT_TYPE(Unique)}));
        weft_prefab_from_entity(w, "bare", f->a);
        assert_ok(on_path(f, use_defaults));
        BATCH(w, 2, WEFT_TYPE(Health));
        assert_ok(weft_batch_add(QUERY_OF(w, Health), Unique));
        assert_live(f, 9);
        WEFT_EACH(span, QUERY_OF(w, Unique))
            for (uint32_t i = 0; i < span->count; i++) assert_int_equal(value_of(f, span->entities[i]), DEFAULT_VALUE);
    }
}

static bool make_unique(void *value, void *f) { return *(Unique *)value = *GIVEN((fixture *)f, 8), true; }

TEST(resource_row_and_bundles_factory_take_a_value_too) {
    REGISTER(f, .transient = true);
    f->a = weft_spawn_bundle_raw(
        w, weft_bundle_create(w, &(weft_bundle_desc){"b", .with = {{WEFT_TYPE(Unique), NULL, make_unique, f}}}), NULL,
        0);
    assert_int_equal(value_of(f, f->a), 8);
    assert_ok(weft_archetype_set_raw(weft_archetype_of(w, f->a), 0, WEFT_TYPE(Unique), GIVEN(f, 9)));
    assert_int_equal(value_of(f, f->a), 9);
    assert_live(f, 1);

    w = open_with(f, &(weft_type_desc){.kind = WEFT_KIND_RESOURCE});
    assert_ok(weft_resource_add(w, Unique));
    assert_int_equal(weft_resource(w, Unique)->owned.value, DEFAULT_VALUE);
    assert_ok(weft_resource_set_raw(w, WEFT_TYPE(Unique), GIVEN(f, 1)));
    assert_refused(f, weft_checkpoint_save(weft_checkpoint_create(w)), WEFT_ERROR_ARGUMENT, "weft_checkpoint_save",
                   "Unique is move-only and cannot be duplicated; make it copyable, or transient");
    assert_int_equal(weft_resource(w, Unique)->owned.value, 1);
    assert_live(f, 1);
}

#define assert_not_duplicated(f, failed, call) \
    (assert_true(failed), assert_error(f, WEFT_ERROR_ARGUMENT, call, "Unique is move-only"))

TEST(whatever_would_duplicate_a_value_is_refused_by_name) {
    for (size_t i = 0; i < COUNT_OF(storages); i++) {
        w = open_with(f, &storages[i]);
        weft_checkpoint *checkpoint = saved_now(w);
        f->b = weft_spawn(w, UNIQUE(f, 1));
        weft_query *query = QUERY_OF(w, Unique);
        Unique given = *GIVEN(f, 2);
        const weft_system_desc receiver = {"r", WEFT_PHASE_UPDATE, count_runs, .receives = {WEFT_TYPE(Unique)}};
        assert_not_duplicated(f, weft_checkpoint_save(checkpoint), "weft_checkpoint_save");
        assert_not_duplicated(f, !weft_clone(w, f->b, false), "weft_clone");
        assert_not_duplicated(f, !weft_prefab_from_entity(w, "p", f->b), "weft_prefab_from_entity");
        assert_not_duplicated(f, weft_batch_set(query, WEFT_REF(Unique, &given)), "weft_batch_set");
        assert_not_duplicated(f, !weft_tracker_create(query, Unique), "weft_tracker_create");
        assert_not_duplicated(f, weft_system_add(w, &receiver), "weft_system_add");
        assert_not_duplicated(
            f, !weft_bundle_create(w, &(weft_bundle_desc){"b", .with = {{WEFT_TYPE(Unique), .value = &given}}}),
            "weft_bundle_create");
        assert_int_equal(value_of(f, f->b), 1);
        assert_non_null(given.owned.token);
        owned_release(&f->ledger, &given.owned);

        assert_ok(weft_rollback(checkpoint));
        assert_live(f, 0);
    }
}

TEST(local_value_is_left_out_of_checkpoints_clones_and_prefabs) {
    REGISTER(f, .sparse = true, .transient = true);
    f->a = weft_spawn(w, UNIQUE(f, 1));
    assert_ok(weft_rollback(saved_now(w)));
    assert_false(weft_has(w, weft_clone(w, f->a, false), Unique));
    assert_false(weft_has(w, weft_spawn_prefab_raw(w, weft_prefab_from_entity(w, "p", f->a), NULL, 0), Unique));
    assert_int_equal(value_of(f, f->a), 1);
    assert_live(f, 1);
}

TEST(save_hooks_carry_a_value_through_a_load_but_not_into_a_prefab) {
    for (size_t i = 0; i < COUNT_OF(storages); i++) {
        w = open_with(f, &storages[i]);
        assert_ok(weft_set(w, f->c, weft_child_of, {f->a}));
        assert_ok(weft_set_raw(w, f->a, WEFT_TYPE(Unique), GIVEN(f, 3)));
        uint64_t hash = hash_of(w);
        weft_bytes save;
        assert_ok(weft_save_memory(w, &save, NULL));
        assert_ok(weft_load_memory(w, save.data, save.size, NULL));
        assert_int_equal(hash_of(w), hash);
        assert_int_equal(value_of(f, f->a), 3);
        assert_ok(weft_load_memory(w, save.data, save.size, &(weft_load_desc){.instantiate = true}));
        assert_not_duplicated(f, !weft_prefab_from_save(w, "p", save.data, save.size), "weft_prefab_from_save");
        assert_live(f, 2);
        weft_bytes_free(w, &save);
    }
}

/* ---- Events ---- */

static void note_unique(UNUSED weft_world *w, UNUSED weft_entity address, const void *event, void *f) {
    const Owned *owned = &((const Unique *)event)->owned;
    note(f, "%d%s", (int)owned->value, owned->token ? "" : "?");
}

static void note_tracked(UNUSED weft_world *w, UNUSED weft_entity address, const void *event, void *f) {
    const Tracked *tracked = event;
    memset(tracked->token, 0, 1);
    note(f, "%d", (int)tracked->value);
}

static void emit_and_release(weft_world *w, fixture *f) {
    Unique *unique = GIVEN(f, 1);
    Tracked tracked = tracked_make(&f->ledger, 2);
    assert_ok(weft_emit_raw(w, f->a, WEFT_TYPE(Unique), unique));
    assert_ok(weft_emit_raw(w, f->a, WEFT_TYPE(Tracked), &tracked));
    assert_ok(weft_emit_raw(w, f->b, WEFT_TYPE(Tracked), &tracked));
    owned_release(&f->ledger, &unique->owned);
    owned_release(&f->ledger, &(Owned){0, tracked.token});
}

PATH_TEST(event_with_a_copy_hook_reaches_its_observers_whole) {
    REGISTER(f, .transient = true);
    f->a = weft_spawn_empty(w);
    f->b = dead_entity(w);
    OBSERVE(w, f->a, Unique, note_unique, f);
    OBSERVE(w, f->a, Tracked, note_tracked, f);
    assert_ok(on_path(f, emit_and_release));
    assert_notes(f, "1 2");
    assert_live(f, 0);
}

static void emit_without_memory(weft_world *w, fixture *f) {
    f->ledger.fail_copy_at = f->ledger.copies + 1;
    assert_int_equal(weft_emit(w, WEFT_WORLD, Tracked, {1, NULL}), WEFT_ERROR_MEMORY);
}

TEST(jobs_event_that_cannot_be_copied_reaches_nobody) {
    OBSERVE(w, WEFT_WORLD, Tracked, note_tracked, f);
    assert_refused(f, in_job(f, emit_without_memory), WEFT_ERROR_MEMORY, "weft_emit", "copy hook of Tracked");
    assert_notes(f, "");
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
