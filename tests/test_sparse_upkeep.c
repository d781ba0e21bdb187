/* Sparse components in the hash, in checkpoints and through compaction. */
#include "support/sparse.h"

WEFT_DECLARE_TAG(Chosen);

static uint64_t hash_after_adds(fixture *f, const weft_entity *order, size_t count) {
    weft_world *w = fixture_reopen_sparse(f, NULL);
    BATCH(w, 6000, WEFT_TYPE(Health));
    for (size_t i = 0; i < count; i++) {
        if (weft_has(w, order[i], Poison)) {
            assert_ok(weft_remove(w, order[i], Poison));
            assert_ok(weft_remove(w, order[i], Charm));
        } else {
            assert_ok(weft_set(w, order[i], Poison, {(int32_t)order[i]}));
            assert_ok(weft_set(w, order[i], Charm, {.value = (int32_t)order[i]}));
        }
    }
    return hash_of(w);
}

TEST(hash_ignores_the_order_of_adds_and_removes) {
    uint64_t hash = hash_after_adds(f, ID_LIST(1, 2, 5000));
    assert_int_equal(hash_after_adds(f, ID_LIST(5000, 2, 1)), hash);
    assert_int_equal(hash_after_adds(f, ID_LIST(2, 3000, 1, 2, 5000, 3000, 2)), hash);
    assert_int_not_equal(hash_after_adds(f, ID_LIST(1, 2)), hash);
}

static uint64_t hash_with_types(fixture *f, const weft_type *first, const weft_type *second) {
    weft_world *w = fixture_reopen(f, NULL);
    assert_ok(weft_register_raw(w, &(weft_type_desc){first, .sparse = true}));
    assert_ok(weft_register_raw(w, &(weft_type_desc){second, .sparse = true}));
    weft_spawn(w, WEFT_DEFAULT(Selected));
    weft_spawn(w, WEFT_DEFAULT(Chosen), WEFT_DEFAULT(Selected));
    return hash_of(w);
}

TEST(hash_ignores_the_order_of_registration) {
    uint64_t hash = hash_with_types(f, WEFT_TYPE(Selected), WEFT_TYPE(Chosen));
    assert_int_equal(hash_with_types(f, WEFT_TYPE(Chosen), WEFT_TYPE(Selected)), hash);
}

TEST(type_that_no_entity_holds_leaves_the_hash_alone) {
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Health));
    uint64_t hash = hash_of(w);
    fixture_add_sparse(f);
    assert_ok(weft_add(w, e, Poison));
    assert_ok(weft_remove(w, e, Poison));
    assert_int_equal(hash_of(w), hash);
}

SPARSE_TEST(hash_covers_the_type_the_holder_and_the_value) {
    assert_ok(weft_register_component(w, Chosen, .sparse = true));
    weft_entity a = weft_spawn_empty(w), b = weft_spawn_empty(w);
    const struct {
        weft_value of_a, of_b;
    } worlds[] = {
        {WEFT_DEFAULT(Selected), WEFT_DEFAULT(Chosen)},
        {WEFT_DEFAULT(Chosen), WEFT_DEFAULT(Selected)},
        {WEFT_DEFAULT(Chosen), WEFT_DEFAULT(Chosen)},
        {WEFT_DEFAULT(Selected), WEFT_DEFAULT(Selected)},
        {WEFT_VALUE(Poison, {1}), WEFT_VALUE(Poison, {2})},
        {WEFT_VALUE(Poison, {2}), WEFT_VALUE(Poison, {1})},
        {WEFT_VALUE(Remark, {"a"}), WEFT_VALUE(Charm, {.value = 1})},
        {WEFT_VALUE(Remark, {"b"}), WEFT_VALUE(Charm, {.value = 1})},
        {WEFT_VALUE(Remark, {"a"}), WEFT_VALUE(Charm, {.value = 2})},
    };
    uint64_t hashes[COUNT_OF(worlds)];
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        assert_ok(weft_set_raw(w, a, worlds[i].of_a.type, worlds[i].of_a.data));
        assert_ok(weft_set_raw(w, b, worlds[i].of_b.type, worlds[i].of_b.data));
        hashes[i] = hash_of(w);
        for (size_t j = 0; j < i; j++) assert_int_not_equal(hashes[i], hashes[j]);
        assert_ok(weft_remove_raw(w, a, worlds[i].of_a.type));
        assert_ok(weft_remove_raw(w, b, worlds[i].of_b.type));
    }
}

TEST(type_that_cannot_be_hashed_or_copied_is_refused_only_while_it_is_held) {
    weft_type_desc desc = {WEFT_TYPE(Charm), .drop = tracked_desc(NULL).drop, .ctx = &f->ledger, .sparse = true};
    assert_ok(weft_register_raw(w, &desc));
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    Charm charm = tracked_make(&f->ledger, 1);
    weft_entity e = weft_spawn(w, WEFT_REF(Charm, &charm));
    assert_refused(f, weft_world_hash(w, &(uint64_t){0}), WEFT_ERROR_ARGUMENT, "weft_world_hash", "Charm");
    assert_refused(f, weft_checkpoint_save(checkpoint), WEFT_ERROR_ARGUMENT, "weft_checkpoint_save", "Charm");
    assert_nothing(f, weft_clone(w, e, false), WEFT_ERROR_ARGUMENT, "weft_clone", "Charm");
    assert_ok(weft_remove(w, e, Charm));
    hash_of(w);
    assert_ok(weft_checkpoint_save(checkpoint));
}

static void write_in_place(weft_world *w, fixture *f) { weft_get_mut(w, f->a, Poison)->damage++; }
static void overwrite(weft_world *w, fixture *f) { weft_set(w, f->a, Poison, {FIELD(w, f->a, Poison, damage) + 1}); }
static void add(weft_world *w, fixture *f) { weft_add(w, f->b, Poison); }
static void take_away(weft_world *w, fixture *f) { weft_remove(w, f->a, Charm); }
static void spawn(weft_world *w, UNUSED fixture *f) { weft_spawn(w, WEFT_DEFAULT(Selected)); }
static void despawn(weft_world *w, fixture *f) { weft_despawn(w, f->a); }
static void set_all(weft_world *w, UNUSED fixture *f) { weft_batch_set(QUERY_OF(w, Poison), WEFT_VALUE(Poison, {-1})); }
static void clear(weft_world *w, UNUSED fixture *f) { weft_clear_entities(w); }
static void write_in_a_job(UNUSED weft_world *w, fixture *f) { in_job(f, write_in_place); }

static void write_unseen(weft_world *w, fixture *f) {
    ((Poison *)(uintptr_t)weft_get(w, f->a, Poison))->damage++;
    weft_checkpoints_mark_stale(w);
}

TEST(checkpoint_notices_each_kind_of_change_alone) {
    test_fn *const changes[] = {write_in_place, overwrite, add,   take_away,      spawn,
                                despawn,        set_all,   clear, write_in_a_job, write_unseen};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        w = fixture_reopen_sparse(f, NULL);
        assert_ok(in_job(f, no_calls));
        f->a = weft_spawn(w, WEFT_DEFAULT(Poison), WEFT_DEFAULT(Charm));
        f->b = weft_spawn_empty(w);
        weft_checkpoint *before = weft_checkpoint_create(w), *after = weft_checkpoint_create(w);
        uint64_t old_hash = hash_of(w);
        assert_ok(weft_checkpoint_save(before));
        assert_ok(weft_checkpoint_save(after));
        changes[i](w, f);
        uint64_t new_hash = hash_of(w);
        assert_int_not_equal(new_hash, old_hash);
        assert_ok(weft_checkpoint_save(after));
        assert_ok(weft_checkpoint_restore(before));
        assert_int_equal(hash_of(w), old_hash);
        assert_ok(weft_checkpoint_restore(after));
        assert_int_equal(hash_of(w), new_hash);
    }
}

SPARSE_TEST(checkpoint_does_not_copy_a_set_that_has_not_changed) {
    weft_entity e = BATCH(w, 100, WEFT_TYPE(Charm), WEFT_TYPE(Poison)).first;
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    assert_ok(weft_checkpoint_save(checkpoint));
    assert_live(f, 200);
    int64_t copies = f->ledger.copies;
    assert_ok(weft_set(w, e, Poison, {1}));
    assert_ok(weft_checkpoint_save(checkpoint));
    assert_ok(weft_checkpoint_restore(checkpoint));
    assert_int_equal(f->ledger.copies, copies);
    weft_checkpoint_destroy(checkpoint);
    assert_live(f, 100);
}

TEST(restore_empties_a_type_that_was_registered_since) {
    weft_entity e = weft_spawn_empty(w);
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    assert_ok(weft_checkpoint_save(checkpoint));
    fixture_add_sparse(f);
    assert_ok(weft_add(w, e, Charm));
    assert_ok(weft_checkpoint_restore(checkpoint));
    assert_false(weft_has(w, e, Charm));
    assert_live(f, 0);
}

static void cheat(weft_world *w, UNUSED double dt, void *ctx) {
    fixture *f = ctx;
    weft_set(w, f->a, Poison, {++f->calls});
}

SPARSE_TEST(sync_test_names_the_field_that_differs) {
    f->a = weft_spawn(w, WEFT_DEFAULT(Health));
    SYSTEM(w, .phase = WEFT_PHASE_FIXED_UPDATE, .run = cheat, .ctx = f);
    assert_refused(f, weft_sync_test(w, &(weft_sync_desc){0}), WEFT_ERROR_CONFLICT, "weft_sync_test", "Poison.damage");
}

/* Enough strings come and go for an automatic compaction to collect several times. */
static void compact_either_way(weft_world *w, bool automatic) {
    for (int i = 0; i < 2000; i++) {
        char text[32];
        (void)snprintf(text, sizeof text, "passing %d", i);
        assert_ok(weft_despawn(w, weft_spawn(w, WEFT_VALUE(Remark, {text}))));
        if (automatic && i % 4 == 0) assert_ok(weft_step(w));
    }
    if (!automatic) assert_ok(weft_compact(w, NULL, NULL));
}

typedef Remark Caption;
WEFT_DECLARE(Caption);

TEST(compaction_keeps_the_strings_of_sets_and_of_checkpoints) {
    for (int automatic = 0; automatic < 2; automatic++) {
        w = fixture_reopen_sparse(f, &(weft_world_desc){.auto_compact = automatic});
        assert_ok(weft_register_component(w, Caption, .fields = {WEFT_FIELD(Caption, text, "string")},
                                          .transient = true, .sparse = true));
        weft_entity e = weft_spawn(w, WEFT_VALUE(Remark, {"only in the checkpoint"}), WEFT_VALUE(Caption, {"local"}));
        weft_checkpoint *checkpoint = weft_checkpoint_create(w);
        assert_ok(weft_checkpoint_save(checkpoint));
        assert_ok(weft_set(w, e, Remark, {"only in the world"}));
        compact_either_way(w, automatic);
        assert_string_equal(FIELD(w, e, Remark, text), "only in the world");
        assert_ok(weft_checkpoint_restore(checkpoint));
        assert_string_equal(FIELD(w, e, Remark, text), "only in the checkpoint");
        assert_string_equal(FIELD(w, e, Caption, text), "local");
    }
}

SPARSE_TEST(compaction_gives_back_the_memory_of_values_that_were_removed) {
    enum { COUNT = 32000, SLACK = 32768 };
    weft_entity last = weft_ids_at(BATCH(w, COUNT, WEFT_TYPE(Health)), COUNT - 1);
    weft_query *all = QUERY_OF(w, Health);
    assert_ok(weft_add(w, last, Remark));
    assert_ok(weft_compact(w, NULL, NULL));
    size_t bytes = f->heap.bytes;
    for (weft_entity e = 1; e <= last; e++) {
        char text[32];
        (void)snprintf(text, sizeof text, "remark %u", slot_of(e));
        assert_ok(weft_set(w, e, Remark, {text}));
    }
    assert_ok(weft_batch_add(all, Sprite));
    assert_true(f->heap.bytes > bytes + (size_t)COUNT * 16);
    assert_ok(weft_batch_remove(all, Sprite));
    for (weft_entity e = 1; e < last; e++) assert_ok(weft_remove(w, e, Remark));
    uint64_t hash = hash_of(w);
    assert_ok(weft_compact(w, NULL, NULL));
    assert_in_range(f->heap.bytes, 0, bytes + SLACK);
    assert_int_equal(hash_of(w), hash);
    assert_string_equal(FIELD(w, last, Remark, text), "remark 32000");
    assert_ok(weft_add(w, 1, Remark));
    assert_matches(QUERY_OF(w, Remark), 1, last);
}

SPARSE_TEST(compaction_gives_back_nearly_all_once_the_last_holder_has_gone) {
    weft_entity last = weft_ids_at(BATCH(w, 50000, WEFT_TYPE(Health)), 49999);
    assert_ok(weft_compact(w, NULL, NULL));
    size_t bytes = f->heap.bytes;
    assert_ok(weft_add(w, last, Poison));
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    assert_ok(weft_checkpoint_save(checkpoint));
    assert_ok(weft_remove(w, last, Poison));
    assert_ok(weft_compact(w, NULL, NULL));
    assert_ok(weft_checkpoint_restore(checkpoint));
    assert_int_equal(FIELD(w, last, Poison, damage), MILD);
    weft_checkpoint_destroy(checkpoint);
    assert_ok(weft_remove(w, last, Poison));
    assert_ok(weft_compact(w, NULL, NULL));
    assert_in_range(f->heap.bytes, 0, bytes + 4096);
}

typedef struct Atlas {
    unsigned char pixels[4096];
} Atlas;
WEFT_DECLARE(Atlas);

typedef struct Route {
    weft_entity target;
    unsigned char steps[4096];
} Route;
WEFT_DECLARE(Route);

SPARSE_TEST(copy_of_a_tree_takes_room_for_only_the_large_values_that_it_has) {
    enum { CHILDREN = 2000 };
    assert_ok(weft_register_component(w, Atlas, .sparse = true));
    assert_ok(weft_register_relationship(w, Route, .sparse = true));
    weft_entity root = weft_spawn(w, WEFT_DEFAULT(Atlas), WEFT_VALUE(Route, {.target = weft_spawn_empty(w)}));
    for (int i = 0; i < CHILDREN; i++) weft_spawn(w, WEFT_VALUE(weft_child_of, {root}), WEFT_DEFAULT(Selected));
    size_t bytes = f->heap.bytes;
    assert_true(weft_has(w, weft_clone(w, root, true), Atlas));
    assert_in_range(f->heap.bytes - bytes, 0, CHILDREN * sizeof(Atlas) / 2);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
