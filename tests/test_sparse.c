/* Sparse components: registering them, and the calls on entities and batches that take them. */
#include "support/sparse.h"

typedef struct Curse {
    int32_t power;
} Curse;
WEFT_DECLARE(Curse);

typedef Wide Aura;
WEFT_DECLARE(Aura);
WEFT_DECLARE_TAG(Cursed);

typedef PartOf Haunts;
WEFT_DECLARE(Haunts);

#define REGISTER "weft_register"

SPARSE_TEST(flags_that_do_not_go_with_sparse_are_refused) {
    const weft_type_desc descs[] = {
        {WEFT_TYPE(Curse), .enableable = true, .sparse = true},
        {WEFT_TYPE(Curse), WEFT_KIND_RESOURCE, .sparse = true},
        {WEFT_TYPE(Curse), .exclusive = true, .sparse = true},
        {WEFT_TYPE(Curse), .sparse = true, .reverse_index = true},
        {WEFT_TYPE(Curse), .sparse = true, .cascade_delete = true},
    };
    for (size_t i = 0; i < COUNT_OF(descs); i++)
        assert_refused(f, weft_register_raw(w, &descs[i]), WEFT_ERROR_ARGUMENT, REGISTER, "Curse");
    assert_null(weft_type_find(w, "Curse"));
}

SPARSE_TEST(storage_is_described_and_cannot_change) {
    const weft_type_info *info = weft_type_describe(w, WEFT_TYPE(Selected));
    assert_true(info->kind == WEFT_KIND_COMPONENT && info->sparse && !info->reverse_index && !info->transient);
    assert_refused(f, weft_register_component(w, Selected), WEFT_ERROR_CONFLICT, REGISTER, "Selected");
    assert_refused(f, weft_register_component(w, Frozen, .sparse = true), WEFT_ERROR_CONFLICT, REGISTER, "Frozen");
}

SPARSE_TEST(registering_again_keeps_the_values_and_replaces_the_defaults) {
    weft_entity old = weft_spawn(w, WEFT_DEFAULT(Poison)), later = weft_spawn_empty(w);
    assert_ok(weft_register_component(w, Poison, .fields = {WEFT_FIELD(Poison, damage, "int32_t")},
                                      .defaults = &(Poison){9}, .sparse = true));
    assert_ok(weft_add(w, later, Poison));
    assert_int_equal(FIELD(w, old, Poison, damage), MILD);
    assert_int_equal(FIELD(w, later, Poison, damage), 9);
    assert_int_equal(FIELD(w, weft_spawn(w, WEFT_DEFAULT(Poison)), Poison, damage), 9);
}

static void add_set_and_remove(weft_world *w, fixture *f) {
    assert_ok(weft_add(w, f->a, Poison));
    assert_ok(weft_add(w, f->a, Selected));
    assert_ok(weft_set(w, f->b, Poison, {7}));
    assert_ok(weft_add(w, f->b, Poison));
    assert_ok(weft_remove(w, f->b, Selected));
    assert_ok(weft_set(w, f->c, Poison, {8}));
    assert_ok(weft_remove(w, f->c, Poison));
    assert_int_equal(weft_has(w, f->a, Poison), f->path == PATH_INSTANT);
    assert_int_equal(weft_has(w, f->c, Poison), f->path != PATH_INSTANT);
}

SPARSE_PATH_TEST(adding_and_removing_moves_no_row_makes_no_archetype_and_dirties_no_column) {
    assert_ok(on_path(f, no_calls));
    f->a = weft_spawn(w, WEFT_DEFAULT(Health));
    f->b = weft_spawn(w, WEFT_DEFAULT(Health));
    f->c = weft_spawn(w, WEFT_DEFAULT(Health), WEFT_DEFAULT(Poison));
    const weft_archetype *archetype = weft_archetype_of(w, f->a);
    const Health *first = weft_get(w, f->a, Health);
    uint32_t archetypes = weft_world_stats(w).archetypes;
    assert_ok(weft_frame_end(w));
    assert_ok(on_path(f, add_set_and_remove));

    assert_int_equal(FIELD(w, f->a, Poison, damage), MILD);
    assert_int_equal(FIELD(w, f->b, Poison, damage), 7);
    assert_true(weft_is_enabled(w, f->a, Selected) && !weft_is_enabled(w, f->b, Selected));
    assert_true(!weft_get(w, f->c, Poison) && !weft_get_mut(w, f->c, Poison));
    assert_true(weft_get(w, f->a, Health) == first && weft_get(w, f->c, Health) == first + 2);
    assert_int_equal(weft_world_stats(w).archetypes, archetypes);
    assert_false(weft_is_dirty(archetype, Health));
    assert_false(weft_archetype_has(archetype, Poison) || weft_archetype_type_at(archetype, 1, NULL));
}

SPARSE_TEST(value_stays_with_its_entity_as_rows_move_and_other_holders_go) {
    enum { COUNT = 5000 };
    weft_entity first = BATCH(w, COUNT, WEFT_TYPE(Health)).first;
    for (int32_t i = COUNT; i-- > 0;) assert_ok(weft_set(w, first + (weft_entity)i, Poison, {i}));
    for (uint32_t i = 0; i < COUNT; i += 5) {
        assert_ok(weft_add(w, first + i, Frozen));
        assert_ok(weft_remove(w, first + i + 1, Poison));
        assert_ok(weft_despawn(w, first + i + 2));
        assert_ok(weft_remove(w, first + i + 3, Health));
    }
    for (uint32_t i = 0; i < COUNT; i++) {
        const Poison *poison = weft_get(w, first + i, Poison);
        assert_int_equal(poison ? poison->damage : -1, i % 5 == 1 || i % 5 == 2 ? -1 : (int32_t)i);
    }
}

SPARSE_TEST(stale_id_does_not_reach_the_next_entity_in_its_slot) {
    w = fixture_reopen_sparse(f, &(weft_world_desc){.max_entities = 1});
    weft_entity old = weft_spawn(w, WEFT_VALUE(Poison, {1}), WEFT_DEFAULT(Selected));
    assert_ok(weft_despawn(w, old));
    weft_entity heir = weft_spawn(w, WEFT_VALUE(Poison, {2}));
    assert_false(weft_has(w, heir, Selected));
    const weft_entity strangers[] = {old, WEFT_NONE, heir + 1, heir + WEFT_MAX_SLOTS, UINT64_MAX};
    for (size_t i = 0; i < COUNT_OF(strangers); i++)
        assert_false(weft_has(w, strangers[i], Poison) || weft_get(w, strangers[i], Poison) ||
                     weft_get_mut(w, strangers[i], Poison) || weft_is_enabled(w, strangers[i], Poison));
    assert_refused(f, weft_set(w, old, Poison, {3}), WEFT_ERROR_DEAD_ENTITY, "weft_set", "");
    assert_refused(f, weft_add(w, old, Selected), WEFT_ERROR_DEAD_ENTITY, "weft_add", "");
    assert_ok(weft_remove(w, old, Poison));
    assert_int_equal(FIELD(w, heir, Poison, damage), 2);
}

SPARSE_TEST(each_further_type_in_a_far_slot_costs_a_page_and_not_an_array) {
    enum { FAR = 1000000 };
    assert_ok(weft_spawn_at(w, FAR, WEFT_DEFAULT(Selected)));
    size_t before = f->heap.bytes;
    assert_ok(weft_set(w, FAR, Poison, {5}));
    assert_in_range(f->heap.bytes - before, 0, FAR / 8);
    assert_int_equal(FIELD(w, FAR, Poison, damage), 5);
}

SPARSE_TEST(values_are_aligned_as_their_type_asks) {
    assert_ok(weft_register_component(w, Aura, .opaque = true, .sparse = true));
    for (int i = 0; i < 100; i++) {
        weft_entity e = weft_spawn(w, WEFT_VALUE(Aura, {{[15] = (float)i}}));
        assert_aligned(weft_get(w, e, Aura), WIDE_ALIGN);
        assert_exactly(FIELD(w, e, Aura, lanes[15]), i);
    }
}

SPARSE_TEST(value_may_be_given_from_the_set_that_is_about_to_grow) {
    weft_entity last = weft_spawn(w, WEFT_VALUE(Poison, {7}), WEFT_VALUE(Charm, {.value = 8}));
    for (int i = 0; i < 600; i++) {
        weft_entity e = i % 2 ? weft_spawn_empty(w) : weft_spawn(w, WEFT_REF(Poison, weft_get(w, last, Poison)));
        if (i % 2) assert_ok(weft_set_raw(w, e, WEFT_TYPE(Poison), weft_get(w, last, Poison)));
        assert_ok(weft_set_raw(w, e, WEFT_TYPE(Charm), weft_get(w, last, Charm)));
        assert_ok(weft_set_raw(w, e, WEFT_TYPE(Charm), weft_get(w, e, Charm)));
        last = e;
    }
    for (int i = 0; i < 600; i++) {
        weft_entity e = weft_spawn_empty(w);
        assert_ok(weft_set_raw(w, e, WEFT_TYPE(Poison), weft_get(w, last, Poison)));
        assert_int_equal(FIELD(w, e, Poison, damage), 7);
    }
    assert_int_equal(FIELD(w, last, Charm, value), 8);
}

static void spawn_in_every_way(weft_world *w, UNUSED fixture *f) {
    weft_entity e = weft_spawn(w, WEFT_VALUE(Poison, {1}), WEFT_VALUE(weft_key, {"plain"}), WEFT_VALUE(Poison, {2}));
    assert_ok(weft_add(w, e, Selected));
    assert_ok(weft_spawn_at(w, 500, WEFT_VALUE(Poison, {4}), WEFT_VALUE(Prey, {e})));
    weft_spawn_bundle_named(w, "witch", WEFT_VALUE(weft_key, {"bundled"}), WEFT_VALUE(Poison, {5}));
    weft_ids ids = BATCH(w, 300, WEFT_TYPE(Poison), WEFT_TYPE(Charm), WEFT_TYPE(Enemy), WEFT_TYPE(Poison));
    assert_ok(weft_set(w, weft_ids_at(ids, 299), weft_key, {"batched"}));
    assert_ok(
        weft_batch_spawn_at(w, (weft_entity[]){9000, 3000}, &(weft_batch_desc){2, .types = {WEFT_TYPE(Selected)}}));
    assert_ok(weft_set(w, weft_clone(w, e, false), weft_key, {"cloned"}));
}

SPARSE_PATH_TEST(every_kind_of_spawn_takes_them) {
    weft_bundle_create(
        w, &(weft_bundle_desc){"witch",
                               {WEFT_TYPE(weft_key), WEFT_TYPE(Poison)},
                               {{WEFT_TYPE(Remark), .value = &(Remark){"boo"}}, {.type = WEFT_TYPE(Charm)}}});
    assert_ok(on_path(f, spawn_in_every_way));
    assert_int_equal(FIELD(w, weft_key_find(w, "plain"), Poison, damage), 2);
    assert_int_equal(FIELD(w, 500, Prey, at), weft_key_find(w, "plain"));
    assert_int_equal(FIELD(w, weft_key_find(w, "bundled"), Poison, damage), 5);
    assert_string_equal(FIELD(w, weft_key_find(w, "bundled"), Remark, text), "boo");
    assert_int_equal(FIELD(w, weft_key_find(w, "batched"), Poison, damage), MILD);
    assert_int_equal(FIELD(w, weft_key_find(w, "cloned"), Poison, damage), 2);
    assert_matches(QUERY_OF(w, Selected), weft_key_find(w, "plain"), weft_key_find(w, "cloned"), 3000, 9000);
    assert_int_equal(weft_query_count(QUERY_OF(w, Poison)), 304);
    assert_live(f, 301);
}

SPARSE_TEST(spawn_at_replaces_what_a_placeholder_had) {
    assert_ok(weft_spawn_at(w, 1, WEFT_VALUE(Owes, {2, 0})));
    assert_ok(weft_add(w, 2, Charm));
    assert_ok(weft_set(w, 2, Poison, {9}));
    assert_ok(weft_spawn_at(w, 2, WEFT_DEFAULT(Poison)));
    assert_false(weft_has(w, 2, Charm));
    assert_int_equal(FIELD(w, 2, Poison, damage), MILD);
    assert_live(f, 0);
}

static bool note_child(weft_entity e, UNUSED uint32_t depth, void *ctx) {
    *(weft_entity *)ctx = e;
    return true;
}

SPARSE_TEST(clone_points_entity_fields_at_the_copies) {
    weft_entity outsider = weft_spawn_empty(w), parent = weft_spawn(w, WEFT_VALUE(Prey, {outsider})), child = WEFT_NONE;
    weft_spawn(w, WEFT_VALUE(weft_child_of, {parent}), WEFT_VALUE(Prey, {parent}), WEFT_VALUE(Charm, {.value = 4}));
    weft_entity copy = weft_clone(w, parent, true);
    assert_ok(weft_sources(w, copy, weft_child_of, note_child, &child));
    assert_int_equal(FIELD(w, copy, Prey, at), outsider);
    assert_int_equal(FIELD(w, child, Prey, at), copy);
    assert_int_equal(FIELD(w, child, Charm, value), 4);
    assert_live(f, 2);
}

static void trade_charms(weft_world *w, fixture *f) {
    char text[] = "mine";
    assert_ok(weft_set(w, f->a, Charm, {.value = 1}));
    assert_ok(weft_set(w, f->a, Charm, {.value = 2}));
    assert_ok(weft_set(w, f->a, Remark, {text}));
    text[0] = 'w';
    assert_ok(weft_remove(w, f->b, Charm));
    assert_ok(weft_set(w, f->c, Charm, {.value = 3}));
    assert_ok(weft_despawn(w, f->c));
}

SPARSE_PATH_TEST(hooks_run_once_for_each_value_and_strings_are_copied) {
    f->a = weft_spawn_empty(w);
    f->b = weft_spawn(w, WEFT_DEFAULT(Charm));
    f->c = weft_spawn_empty(w);
    assert_ok(on_path(f, trade_charms));
    assert_int_equal(FIELD(w, f->a, Charm, value), 2);
    assert_string_equal(FIELD(w, f->a, Remark, text), "mine");
    assert_live(f, 1);
    assert_ok(weft_clear_entities(w));
    assert_live(f, 0);
}

SPARSE_TEST(cascade_drops_the_values_of_all_that_it_takes) {
    weft_entity root = weft_spawn(w, WEFT_DEFAULT(Charm)), leaf = root;
    for (int i = 0; i < 10; i++) leaf = weft_spawn(w, WEFT_VALUE(weft_child_of, {leaf}), WEFT_DEFAULT(Charm));
    assert_ok(weft_despawn(w, root));
    assert_live(f, 0);
}

static bool double_power(void *value, UNUSED void *ctx) { return (((Curse *)value)->power *= 2) >= 0; }

SPARSE_TEST(init_normalises_or_refuses_each_value) {
    assert_ok(weft_register_component(w, Curse, .defaults = &(Curse){1}, .init = double_power, .sparse = true));
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Curse)), other = weft_spawn_empty(w);
    assert_int_equal(FIELD(w, e, Curse, power), 2);
    assert_ok(weft_set(w, e, Curse, {5}));
    assert_refused(f, weft_set(w, e, Curse, {-1}), WEFT_ERROR_ARGUMENT, "weft_set", "Curse");
    assert_refused(f, weft_set(w, other, Curse, {-1}), WEFT_ERROR_ARGUMENT, "weft_set", "Curse");
    assert_int_equal(FIELD(w, e, Curse, power), 10);
    assert_false(weft_has(w, other, Curse));
}

static void add_the_needy(weft_world *w, fixture *f) {
    assert_ok(weft_add(w, f->a, Cursed));
    assert_ok(weft_set(w, f->b, Curse, {1}));
    assert_ok(weft_set(w, f->c, Haunts, {f->a}));
}

SPARSE_PATH_TEST(needs_reach_across_both_kinds_of_storage) {
    assert_ok(weft_register_component(w, Curse, .needs = {WEFT_TYPE(Health), WEFT_TYPE(Poison)}, .sparse = true));
    assert_ok(weft_register_component(w, Cursed, .needs = {WEFT_TYPE(Curse)}));
    assert_ok(weft_register_relationship(w, Haunts, .needs = {WEFT_TYPE(Curse)}));
    f->a = weft_spawn_empty(w);
    f->b = weft_spawn(w, WEFT_VALUE(Poison, {9}), WEFT_VALUE(Health, {8}));
    f->c = weft_spawn_empty(w);
    assert_ok(on_path(f, add_the_needy));
    weft_entity spawned = weft_spawn(w, WEFT_DEFAULT(Cursed)), batched = BATCH(w, 1, WEFT_TYPE(Cursed)).first;
    assert_matches(QUERY(w, .include = {WEFT_TYPE(Curse), WEFT_TYPE(Health), WEFT_TYPE(Poison)}), f->a, f->b, f->c,
                   spawned, batched);
    assert_int_equal(FIELD(w, f->a, Poison, damage), MILD);
    assert_int_equal(FIELD(w, f->b, Poison, damage), 9);
    assert_int_equal(FIELD(w, f->b, Health, points), 8);
}

SPARSE_TEST(need_is_added_by_a_move_that_an_earlier_one_has_prepared) {
    assert_ok(weft_register_component(w, Cursed, .needs = {WEFT_TYPE(Poison)}));
    assert_ok(weft_add(w, weft_spawn(w, WEFT_DEFAULT(Poison)), Cursed));
    for (int i = 0; i < 3; i++) {
        weft_entity e = weft_spawn_empty(w);
        assert_ok(weft_add(w, e, Cursed));
        assert_true(weft_has(w, e, Poison) && weft_has(w, weft_spawn(w, WEFT_DEFAULT(Cursed)), Poison));
    }
}

static void double_poison(weft_span *span, void *ctx) {
    for (uint32_t i = 0; i < span->count; i++) weft_get_mut(span->world, span->entities[i], Poison)->damage *= 2;
    count_rows(span, ctx);
}

SPARSE_TEST(batch_calls_take_them_and_move_no_row) {
    weft_entity first = BATCH(w, 700, WEFT_TYPE(Health)).first, bystander = weft_spawn(w, WEFT_DEFAULT(Poison));
    weft_query *all = QUERY_OF(w, Health);
    const Health *row = weft_get(w, first + 699, Health);
    assert_ok(weft_set(w, first + 1, Poison, {10}));
    assert_ok(weft_set(w, first + 1, Charm, {.value = 10}));
    assert_ok(weft_batch_fill(all, Poison, {.run = double_poison, .ctx = &f->calls}));
    assert_ok(weft_batch_add(all, Charm));
    assert_int_equal(f->calls, 700);
    assert_true(FIELD(w, first, Poison, damage) == 2 * MILD && FIELD(w, first + 1, Poison, damage) == 20);
    assert_int_equal(FIELD(w, first + 1, Charm, value), 10);
    assert_ok(weft_batch_set(all, WEFT_VALUE(Charm, {.value = 5})));
    assert_int_equal(FIELD(w, first + 1, Charm, value), 5);
    assert_live(f, 700);
    assert_ok(weft_batch_remove(all, Poison));
    assert_matches(QUERY_OF(w, Poison), bystander);
    assert_ptr_equal(weft_get(w, first + 699, Health), row);
    assert_ok(weft_batch_despawn(all));
    assert_live(f, 0);
}

SPARSE_TEST(batch_fixes_its_rows_before_it_changes_the_type_that_selects_them) {
    weft_entity first = BATCH(w, 300, WEFT_TYPE(Health)).first;
    weft_query *selected = QUERY_OF(w, Selected);
    for (uint32_t i = 0; i < 300; i += 3) assert_ok(weft_add(w, first + i, Selected));
    assert_ok(weft_batch_add(selected, Frozen));
    assert_ok(weft_batch_remove(selected, Selected));
    assert_int_equal(weft_query_count(selected), 0);
    assert_ok(weft_batch_add(QUERY(w, .exclude = {WEFT_TYPE(Selected), WEFT_TYPE(Frozen)}), Selected));
    assert_ok(weft_batch_despawn(selected));
    for (uint32_t i = 0; i < 300; i++) assert_int_equal(weft_is_alive(w, first + i), i % 3 == 0);
}

SPARSE_TEST(what_asks_for_a_column_is_told_what_to_use) {
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Poison), WEFT_DEFAULT(Health));
    weft_archetype *archetype = weft_archetype_of(w, e);
    weft_span span;
    weft_archetype_span(w, archetype, &span);
    assert_nothing(f, weft_column(&span, Poison), WEFT_ERROR_ARGUMENT, "weft_column", "weft_get");
    assert_nothing(f, weft_column_mut(&span, Poison), WEFT_ERROR_ARGUMENT, "weft_column_mut", "weft_get_mut");
    assert_refused(f, weft_archetype_set(archetype, 0, Poison, {1}), WEFT_ERROR_ARGUMENT, "weft_archetype_set",
                   "use weft_set");
    assert_refused(f, weft_archetype_mark_dirty(archetype, Poison), WEFT_ERROR_ARGUMENT, "weft_archetype_mark_dirty",
                   "or weft_mark_dirty");
    assert_refused(f, weft_archetypes_with(w, Poison, count_rows, &f->calls), WEFT_ERROR_ARGUMENT,
                   "weft_archetypes_with", "a query");
    assert_int_equal(FIELD(w, e, Poison, damage), MILD);
}

static void refuse_tree(UNUSED const weft_tree *tree, UNUSED void *ctx) { fail(); }

SPARSE_TEST(tree_walk_refuses_them_as_its_value_or_input) {
    weft_spawn(w, WEFT_DEFAULT(Poison), WEFT_DEFAULT(Health));
    weft_query *query = QUERY(w, .include = {WEFT_TYPE(Poison), WEFT_TYPE(Health)});
    const weft_tree_desc descs[] = {{.value = WEFT_TYPE(Poison), .run = refuse_tree},
                                    {.value = WEFT_TYPE(Health), .input = WEFT_TYPE(Poison), .run = refuse_tree}};
    for (size_t i = 0; i < COUNT_OF(descs); i++)
        assert_refused(f, weft_query_parent_first(query, &descs[i]), WEFT_ERROR_ARGUMENT, "weft_query_parent_first",
                       "weft_get");
}

SPARSE_TEST(they_have_no_bit_and_no_edges) {
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Prey));
    assert_refused(f, weft_set_enabled(w, e, Prey, false), WEFT_ERROR_ARGUMENT, "weft_set_enabled", "Prey");
    assert_refused(f, weft_batch_set_enabled(QUERY_OF(w, Prey), Prey, false), WEFT_ERROR_ARGUMENT,
                   "weft_batch_set_enabled", "Prey");
    assert_nothing(f, weft_query_create(w, &(weft_query_desc){.disabled = {WEFT_TYPE(Prey)}}), WEFT_ERROR_ARGUMENT,
                   "weft_query_create", "Prey");
    assert_refused(f, weft_remove_edge(w, e, Prey, e), WEFT_ERROR_ARGUMENT, "weft_remove_edge", "Prey");
    assert_refused(f, weft_sources(w, e, Prey, count_visits, &f->calls), WEFT_ERROR_ARGUMENT, "weft_sources", "Prey");
    assert_true(weft_is_enabled(w, e, Prey));
}

SPARSE_TEST(text_and_stats_count_them) {
    char text[256];
    weft_entity e = weft_spawn(w, WEFT_VALUE(Poison, {7}), WEFT_DEFAULT(Frozen), WEFT_DEFAULT(Selected));
    weft_entity_text(w, e, text, sizeof text);
    assert_true(strstr(text, "Poison {damage: 7}") && strstr(text, "Selected") && strstr(text, "Frozen"));
    assert_int_equal(weft_world_stats(w).components, 3);
    assert_ok(weft_remove(w, e, Poison));
    assert_int_equal(weft_world_stats(w).components, 2);
}

SPARSE_TEST(reserve_makes_room_for_their_values_too) {
    const weft_type *types[] = {WEFT_TYPE(Health), WEFT_TYPE(Poison)};
    weft_spawn(w, WEFT_DEFAULT(Health), WEFT_DEFAULT(Poison));
    assert_ok(weft_reserve(w, 10000, types, COUNT_OF(types)));
    uint64_t requests = f->heap.requests;
    for (int i = 0; i < 10000; i++) weft_spawn(w, WEFT_DEFAULT(Health), WEFT_DEFAULT(Poison));
    assert_int_equal(f->heap.requests, requests);
    assert_int_equal(weft_query_count(QUERY_OF(w, Poison)), 10001);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
