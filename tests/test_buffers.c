/* Buffers: their calls, on every path. */
#include "support/buffers.h"
#include "support/support.h"

static weft_world *with_buffers(weft_world *w) {
    assert_ok(register_buffers(w));
    return w;
}

TEST(add_gives_an_empty_buffer_and_a_value_one_element) {
    weft_entity bare = weft_spawn_empty(with_buffers(w));
    uint32_t count = 9;
    assert_null(weft_buffer(w, bare, Step, &count));
    assert_int_equal(count, 0);
    assert_false(weft_has(w, bare, Step));
    assert_ok(weft_add(w, bare, Step));
    assert_true(weft_has(w, bare, Step));
    assert_no_steps(w, bare);
    assert_no_steps(w, weft_spawn(w, WEFT_DEFAULT(Step)));
    assert_steps(w, weft_spawn(w, WEFT_VALUE(Step, {1})), 1);
    assert_steps(
        w, weft_spawn(w, WEFT_DEFAULT(Step), WEFT_VALUE(Step, {1}), WEFT_DEFAULT(Health), WEFT_VALUE(Step, {2})), 1, 2);
    assert_null(weft_buffer(w, dead_entity(w), Step, NULL));
}

TEST(push_erase_and_resize_keep_the_order) {
    weft_entity e = spawn_steps(with_buffers(w), 1, 3);
    assert_ok(weft_buffer_push(w, e, Step, {4}));
    assert_ok(weft_buffer_push_raw(w, e, WEFT_TYPE(Step), NULL));
    assert_steps(w, e, 1, 2, 3, 4, DEFAULT_STEP);
    assert_ok(weft_buffer_erase(w, e, Step, 1, 2));
    assert_ok(weft_buffer_erase(w, e, Step, 3, 0));
    assert_steps(w, e, 1, 4, DEFAULT_STEP);
    assert_ok(weft_buffer_resize(w, e, Step, 1));
    assert_ok(weft_buffer_resize(w, e, Step, 3));
    assert_steps(w, e, 1, DEFAULT_STEP, DEFAULT_STEP);
    assert_ok(weft_add(w, e, Step));
    assert_ok(weft_add(w, e, Frozen));
    assert_steps(w, e, 1, DEFAULT_STEP, DEFAULT_STEP);
    assert_ok(weft_remove(w, e, Step));
    assert_ok(weft_add(w, e, Step));
    assert_no_steps(w, e);
}

TEST(buffer_takes_its_own_elements) {
    weft_entity e = spawn_steps(with_buffers(w), 5, 1);
    for (int i = 0; i < 4; i++) assert_ok(weft_buffer_push_raw(w, e, WEFT_TYPE(Step), weft_buffer(w, e, Step, NULL)));
    assert_steps(w, e, 5, 5, 5, 5, 5);
    e = spawn_steps(w, 1, 4);
    assert_ok(weft_buffer_set(w, e, Step, weft_buffer(w, e, Step, NULL) + 1, 3));
    assert_steps(w, e, 2, 3, 4);
}

static void set_steps(weft_world *w, fixture *f) {
    Step steps[] = {{1}, {2}, {3}};
    assert_ok(weft_buffer_set(w, f->a, Step, steps, 3));
    assert_ok(weft_buffer_set(w, f->b, Step, (Step[]){{8}, {9}}, 2));
    assert_ok(weft_buffer_set(w, f->c, Step, NULL, 0));
    steps[0].n = 0;
    if (weft_is_staging(w)) assert_steps(w, f->a, 4);
}

PATH_TEST(set_replaces_or_adds_at_its_turn) {
    f->a = spawn_steps(with_buffers(w), 4, 1);
    f->b = weft_spawn_empty(w);
    f->c = spawn_steps(w, 0, 50);
    assert_ok(on_path(f, set_steps));
    assert_steps(w, f->a, 1, 2, 3);
    assert_steps(w, f->b, 8, 9);
    assert_no_steps(w, f->c);
}

static void spawn_with_cargo(weft_world *w, UNUSED fixture *f) {
    char name[] = "ore";
    weft_entity owner = weft_spawn(w, WEFT_VALUE(weft_key, {"owner"}));
    weft_entity e = weft_spawn(w, WEFT_VALUE(weft_key, {"hauler"}), WEFT_VALUE(Step, {3}));
    assert_ok(weft_buffer_set(w, e, Cargo, (Cargo[]){{WEFT_NONE, NULL, 1}, {owner, name, 2}}, 2));
    name[0] = 'x';
}

PATH_TEST(elements_get_real_ids_and_the_worlds_strings) {
    with_buffers(w);
    assert_ok(on_path(f, spawn_with_cargo));
    const Cargo *cargo = weft_buffer(w, weft_key_find(w, "hauler"), Cargo, NULL);
    assert_int_equal(cargo[1].owner, weft_key_find(w, "owner"));
    assert_string_equal(cargo[1].name, "ore");
    assert_steps(w, weft_key_find(w, "hauler"), 3);
}

TEST(growing_one_buffer_moves_no_other) {
    weft_entity still = spawn_steps(with_buffers(w), 1, 2), growing = spawn_steps(w, 0, 0);
    const Step *before = weft_buffer(w, still, Step, NULL);
    for (int32_t i = 0; i < 100000; i++) assert_ok(weft_buffer_push(w, growing, Step, {i}));
    assert_ptr_equal(weft_buffer(w, still, Step, NULL), before);
    assert_steps(w, still, 1, 2);
    const Step *steps = weft_buffer(w, growing, Step, NULL);
    for (int32_t i = 0; i < 100000; i++) assert_int_equal(steps[i].n, i);
}

TEST(elements_of_any_size_are_aligned_and_apart) {
    static const uint32_t sizes[][2] = {{1, 1}, {2, 2}, {3, 1}, {12, 4}, {128, 128}, {5000, 8}};
    for (size_t s = 0; s < COUNT_OF(sizes); s++) {
        weft_type type = {.name = &"abcdef"[s], .size = sizes[s][0], .align = sizes[s][1]};
        assert_ok(weft_register_raw(w, &(weft_type_desc){.type = &type, .opaque = true, .buffer = true}));
        weft_ids ids = BATCH(w, 20, &type);
        for (uint32_t round = 0; round < 6; round++)
            for (uint32_t i = 0; i < ids.count; i++) {
                uint32_t count = (i * 5 + round * 3) % 11;
                assert_ok(weft_buffer_resize_raw(w, weft_ids_at(ids, i), &type, count));
                void *items = weft_buffer_mut_raw(w, weft_ids_at(ids, i), &type, NULL);
                assert_aligned(items, type.align);
                memset(items, (int)i, (size_t)count * type.size);
            }
        for (uint32_t i = 0, count; i < ids.count; i++) {
            const unsigned char *bytes = weft_buffer_raw(w, weft_ids_at(ids, i), &type, &count);
            for (size_t at = 0; at < (size_t)count * type.size; at++) assert_int_equal(bytes[at], i);
        }
    }
}

TEST(every_change_marks_the_column_dirty) {
    weft_entity e = spawn_steps(with_buffers(w), 1, 3);
    weft_query *changed = QUERY(w, .include = {WEFT_TYPE(Step)}, .changed = {WEFT_TYPE(Step)});
    weft_entity seen;
    for (int change = 0; change < 5; change++) {
        collect(changed, &seen, 1);
        assert_non_null(weft_buffer(w, e, Step, NULL));
        assert_int_equal(collect(changed, &seen, 1), 0);
        if (change == 0) assert_ok(weft_buffer_push(w, e, Step, {1}));
        if (change == 1) assert_ok(weft_buffer_erase(w, e, Step, 0, 1));
        if (change == 2) assert_ok(weft_buffer_resize(w, e, Step, 2));
        if (change == 3) assert_non_null(weft_buffer_mut(w, e, Step, NULL));
        if (change == 4) assert_ok(weft_buffer_set(w, e, Step, NULL, 0));
        assert_int_equal(collect(changed, &seen, 1), 1);
    }
}

TEST(buffer_can_be_switched_off_and_needed) {
    weft_entity e = weft_spawn(with_buffers(w), WEFT_VALUE(Cargo, {.amount = 2}));
    assert_ok(weft_set_enabled(w, e, Cargo, false));
    assert_no_matches(QUERY_OF(w, Cargo));
    assert_ok(weft_buffer_set(w, e, Cargo, &(Cargo){.amount = 3}, 1));
    assert_false(weft_is_enabled(w, e, Cargo));
    assert_int_equal(weft_buffer(w, e, Cargo, NULL)->amount, 3);

    weft_type walker = {.name = "Walker"};
    assert_ok(weft_register_raw(w, &(weft_type_desc){.type = &walker, .needs = {WEFT_TYPE(Step)}}));
    for (int i = 0; i < 3; i++) assert_no_steps(w, weft_spawn(w, weft_make_value(&walker, NULL)));
}

static void push_row_numbers(weft_span *span, UNUSED void *ctx) {
    for (uint32_t i = 0; i < span->count; i++)
        assert_ok(weft_buffer_push(span->world, span->entities[i], Step, {(int32_t)i}));
}

TEST(batches_give_each_entity_a_buffer_of_its_own) {
    weft_ids ids = checked_batch(
        with_buffers(w), &(weft_batch_desc){3, {WEFT_TYPE(Step)}, {.run = push_row_numbers}, .skip_defaults = true});
    weft_entity first = weft_ids_at(ids, 0), last = weft_ids_at(ids, 2);
    assert_steps(w, last, 2);
    weft_query *all = QUERY_OF(w, Step);
    assert_ok(weft_batch_set(all, WEFT_VALUE(Step, {5})));
    assert_ok(weft_batch_fill(all, Step, {.run = push_row_numbers}));
    assert_steps(w, first, 5, 0);
    assert_steps(w, last, 5, 2);
    assert_ok(weft_batch_set(all, WEFT_VALUE(Cargo, {.name = "salt"})));
    assert_string_equal(weft_buffer(w, last, Cargo, NULL)->name, "salt");
    assert_ok(weft_batch_set(all, WEFT_DEFAULT(Step)));
    assert_no_steps(w, first);
    assert_ok(weft_batch_remove(all, Cargo));
    assert_ok(weft_world_check(w));
    assert_ok(weft_batch_despawn(all));
}

static bool make_step(void *value, UNUSED void *ctx) { return ((Step *)value)->n++ == DEFAULT_STEP; }

TEST(bundle_gives_one_element_or_none) {
    char name[] = "tin";
    weft_bundle *valued = weft_bundle_create(
        with_buffers(w),
        &(weft_bundle_desc){"valued", {WEFT_TYPE(Step)}, {{WEFT_TYPE(Cargo), .value = &(Cargo){.name = name}}}});
    weft_bundle *made = weft_bundle_create(
        w, &(weft_bundle_desc){"made", .with = {{WEFT_TYPE(Step), .make = make_step}, {.type = WEFT_TYPE(Cargo)}}});
    name[0] = 'x';
    assert_ok(weft_compact(w, NULL, NULL));
    for (int32_t i = 0; i < 3; i++) {
        uint32_t count;
        weft_entity e = weft_spawn_bundle(w, valued, WEFT_VALUE(Step, {i}));
        assert_steps(w, e, i);
        assert_string_equal(weft_buffer(w, e, Cargo, NULL)->name, "tin");
        e = weft_spawn_bundle_raw(w, made, NULL, 0);
        assert_steps(w, e, DEFAULT_STEP + 1);
        assert_true(weft_buffer(w, e, Cargo, &count) && !count);
    }
}

TEST(clone_has_its_own_elements_which_follow_the_copy) {
    weft_entity outside = weft_spawn_empty(with_buffers(w)), root = spawn_steps(w, 1, 2);
    assert_ok(weft_buffer_set(w, root, Cargo, (Cargo[]){{.owner = root}, {.owner = outside}}, 2));
    weft_entity copy = weft_clone(w, root, true);
    weft_buffer_mut(w, root, Step, NULL)->n = 9;
    assert_steps(w, copy, 1, 2);
    assert_int_equal(weft_buffer(w, copy, Cargo, NULL)[0].owner, copy);
    assert_int_equal(weft_buffer(w, copy, Cargo, NULL)[1].owner, outside);
    assert_int_equal(weft_buffer(w, root, Cargo, NULL)[0].owner, root);
}

static void grow_another(weft_world *w, UNUSED weft_entity address, UNUSED const void *event, void *ctx) {
    fixture *f = ctx;
    weft_entity e = weft_ids_at((weft_ids){100, f->a, NULL}, (uint32_t)f->calls++);
    assert_ok(weft_buffer_resize(w, e, Step, 96));
}

TEST(observer_may_grow_buffers_while_a_spawn_waits_for_its_own) {
    f->a = BATCH(with_buffers(w), 100, WEFT_TYPE(Step)).first;
    weft_entity original = spawn_steps(w, 1, 128);
    OBSERVE(w, WEFT_WORLD, weft_on_spawn, .run = grow_another, .ctx = f);
    for (int i = 0; i < 100; i++)
        assert_int_equal(weft_buffer(w, weft_clone(w, original, false), Step, NULL)[127].n, 128);
}

static void churn_own_rows(weft_span *span, UNUSED void *ctx) {
    for (uint32_t i = 0; i < span->count; i++) {
        weft_entity e = span->entities[i];
        uint32_t count;
        for (uint32_t n = 0; n < slot_of(e) % 9; n++) weft_buffer_push(span->world, e, Step, {(int32_t)n});
        Step *steps = weft_buffer_mut(span->world, e, Step, &count);
        if (count) steps[count - 1].n += 100;
        if (count > 3) weft_buffer_erase(span->world, e, Step, 1, 2);
        weft_buffer_push(span->world, e, Cargo, {e, slot_of(e) % 2 ? "odd" : "even", 1});
    }
}

TEST(jobs_grow_their_own_rows_alike_on_any_number_of_workers) {
    uint64_t hashes[2];
    for (uint32_t i = 0; i < 2; i++) {
        w = with_buffers(fixture_reopen(f, &(weft_world_desc){.workers = i ? 4 : 1}));
        BATCH(w, 20000, WEFT_TYPE(Step), WEFT_TYPE(Cargo));
        weft_query *all = QUERY_OF(w, Step);
        for (int round = 0; round < 3; round++) assert_ok(weft_query_parallel(all, churn_own_rows, NULL));
        hashes[i] = hash_of(w);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static void change_another_row(weft_world *w, fixture *f) {
    weft_buffer_push(w, f->a, Step, {1});
    weft_buffer_erase(w, f->a, Step, 0, 1);
    weft_buffer_resize(w, f->a, Step, 0);
    assert_null(weft_buffer_mut(w, f->a, Step, NULL));
    assert_steps(w, f->a, 1, 2);
}

TEST(job_may_only_read_the_buffers_of_other_rows) {
    f->a = spawn_steps(with_buffers(w), 1, 2);
    assert_int_equal(in_job(f, change_another_row), WEFT_ERROR_STATE);
    assert_error(f, WEFT_ERROR_STATE, "weft_buffer_push", "weft_buffer_set");
    assert_error(f, WEFT_ERROR_STATE, "weft_buffer_erase", "Step");
    assert_error(f, WEFT_ERROR_STATE, "weft_buffer_resize", "Step");
    assert_error(f, WEFT_ERROR_STATE, "weft_buffer_mut", "Step");
}

static void load_cargo(weft_world *w, weft_entity address, const void *event, UNUSED void *ctx) {
    assert_ok(weft_buffer_push_raw(w, address, WEFT_TYPE(Cargo), event));
}

static void spawn_owner_and_emit(weft_span *span, UNUSED void *ctx) {
    weft_entity owner = weft_spawn(span->world, WEFT_VALUE(Health, {12}));
    weft_emit(span->world, span->entities[0], Cargo, {owner, "ore", 3});
}

TEST(event_of_a_buffers_type_is_one_element_whose_ids_the_merge_replaces) {
    weft_entity cart = weft_spawn(with_buffers(w), WEFT_DEFAULT(Cargo));
    OBSERVE(w, cart, Cargo, .run = load_cargo);
    assert_ok(weft_query_parallel(QUERY_OF(w, Cargo), spawn_owner_and_emit, NULL));
    assert_int_equal(FIELD(w, weft_buffer(w, cart, Cargo, NULL)->owner, Health, points), 12);
}

static void spawn_owner_and_push(weft_span *span, UNUSED void *ctx) {
    weft_entity cart = span->entities[0], owner = weft_spawn(span->world, WEFT_VALUE(Health, {12}));
    weft_buffer_push(span->world, cart, Cargo, {cart, "hay", 1});
    weft_buffer_push(span->world, cart, Cargo, {owner, "ore", 3});
}

TEST(job_cannot_push_an_id_that_would_stay_provisional) {
    weft_entity cart = weft_spawn(with_buffers(w), WEFT_DEFAULT(Cargo));
    assert_refused(f, weft_query_parallel(QUERY_OF(w, Cargo), spawn_owner_and_push, NULL), WEFT_ERROR_STATE,
                   "weft_buffer_push", "use weft_buffer_set");
    uint32_t count;
    assert_true(weft_buffer(w, cart, Cargo, &count)->owner == cart && count == 1);
}

TEST(calls_for_one_value_refuse_a_buffer) {
    weft_entity e = spawn_steps(with_buffers(w), 1, 2);
    for (int staged = 0; staged < 2; staged++) {
        if (staged) weft_defer(w);
        assert_nothing(f, weft_get(w, e, Step), WEFT_ERROR_ARGUMENT, "weft_get", "use weft_buffer");
        assert_nothing(f, weft_get_mut(w, e, Step), WEFT_ERROR_ARGUMENT, "weft_get_mut", "weft_buffer_mut");
        assert_refused(f, weft_set(w, e, Step, {1}), WEFT_ERROR_ARGUMENT, "weft_set", "weft_buffer_set");
        assert_refused(f, weft_archetype_set(weft_archetype_of(w, e), 0, Step, {1}), WEFT_ERROR_ARGUMENT,
                       "weft_archetype_set", "Step");
        weft_lookup lookup = weft_lookup_of(w, Step);
        assert_nothing(f, weft_lookup_get(&lookup, e, Step), WEFT_ERROR_ARGUMENT, "weft_lookup_of", "Step");
    }
    assert_ok(weft_commit(w));
    WEFT_EACH(span, QUERY_OF(w, Step)) {
        assert_nothing(f, weft_column(span, Step), WEFT_ERROR_ARGUMENT, "weft_column", "use weft_buffer");
        assert_nothing(f, weft_column_mut(span, Step), WEFT_ERROR_ARGUMENT, "weft_column_mut", "Step");
    }
    assert_steps(w, e, 1, 2);
}

TEST(buffer_calls_refuse_what_they_cannot_do) {
    weft_entity e = spawn_steps(with_buffers(w), 1, 2), plain = weft_spawn(w, WEFT_DEFAULT(Health));
    assert_nothing(f, weft_buffer(w, plain, Health, NULL), WEFT_ERROR_ARGUMENT, "weft_buffer", "not a buffer");
    assert_refused(f, weft_buffer_set(w, plain, Health, NULL, 0), WEFT_ERROR_ARGUMENT, "weft_buffer_set", "Health");
    assert_refused(f, weft_buffer_push(w, plain, Health, {1}), WEFT_ERROR_ARGUMENT, "weft_buffer_push", "Health");
    assert_refused(f, weft_buffer_push(w, plain, Step, {1}), WEFT_ERROR_MISSING, "weft_buffer_push", "has no Step");
    assert_refused(f, weft_buffer_resize(w, dead_entity(w), Step, 1), WEFT_ERROR_DEAD_ENTITY, "weft_buffer_resize", "");
    assert_refused(f, weft_buffer_erase(w, e, Step, 1, 2), WEFT_ERROR_ARGUMENT, "weft_buffer_erase", "past its end");
    assert_refused(f, weft_buffer_erase(w, e, Step, 3, 0), WEFT_ERROR_ARGUMENT, "weft_buffer_erase", "Step");
    assert_refused(f, weft_buffer_erase(w, e, Step, 1, SIZE_MAX), WEFT_ERROR_ARGUMENT, "weft_buffer_erase", "Step");
    assert_refused(f, weft_buffer_set(w, e, Step, NULL, 1), WEFT_ERROR_ARGUMENT, "weft_buffer_set", "NULL");
    assert_refused(f, weft_buffer_resize(w, e, Step, WEFT_MAX_BUFFER_ELEMENTS + 1), WEFT_ERROR_LIMIT,
                   "weft_buffer_resize", "Step");
    assert_refused(f, weft_buffer_set(w, e, Step, &(Step){1}, SIZE_MAX), WEFT_ERROR_LIMIT, "weft_buffer_set", "Step");
    weft_type wider = {.name = "Step", .size = 8, .align = 4};
    assert_nothing(f, weft_buffer_raw(w, e, &wider, NULL), WEFT_ERROR_CONFLICT, "weft_buffer", "8 bytes");
    weft_defer(w);
    weft_entity staged = weft_spawn(w, WEFT_DEFAULT(Step));
    assert_refused(f, weft_buffer_push(w, staged, Step, {1}), WEFT_ERROR_MISSING, "weft_buffer_push", "staged");
    assert_ok(weft_commit(w));
    assert_steps(w, e, 1, 2);
}

TEST(longest_buffer_takes_no_more) {
    weft_type bytes = {.name = "Byte", .size = 1, .align = 1};
    assert_ok(weft_register_raw(w, &(weft_type_desc){.type = &bytes, .opaque = true, .buffer = true}));
    weft_entity e = weft_spawn(w, weft_make_value(&bytes, NULL));
    assert_ok(weft_buffer_resize_raw(w, e, &bytes, WEFT_MAX_BUFFER_ELEMENTS - 1));
    assert_ok(weft_buffer_push_raw(w, e, &bytes, "x"));
    assert_refused(f, weft_buffer_push_raw(w, e, &bytes, "y"), WEFT_ERROR_LIMIT, "weft_buffer_push", "16777216");
}

TEST(only_a_plain_component_with_data_can_be_a_buffer) {
    const char *call = "weft_register";
    weft_type_desc hooked = tracked_desc(&f->ledger);
    hooked.buffer = true;
    assert_refused(f, weft_register_raw(w, &hooked), WEFT_ERROR_ARGUMENT, call, "hooks");
    assert_refused(f, weft_register_component(w, Step, .buffer = true, .sparse = true), WEFT_ERROR_ARGUMENT, call,
                   "sparse");
    assert_refused(f, weft_register_resource(w, Step, .buffer = true), WEFT_ERROR_ARGUMENT, call, "component");
    assert_refused(f, weft_register_relationship(w, Cargo, .buffer = true), WEFT_ERROR_ARGUMENT, call, "component");
    assert_refused(f, weft_register_component(w, Unregistered, .buffer = true), WEFT_ERROR_ARGUMENT, call, "tag");
    assert_ok(weft_register_component(w, Step, .buffer = true));
    assert_refused(f, weft_register_component(w, Step), WEFT_ERROR_CONFLICT, call, "flags");
    assert_ok(weft_register_component(w, Step, .defaults = &(Step){3}, .buffer = true));
    assert_true(weft_type_describe(w, WEFT_TYPE(Step))->buffer);
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Step));
    assert_ok(weft_buffer_resize(w, e, Step, 1));
    assert_steps(w, e, 3);
}

TEST(entity_text_lists_the_elements) {
    char text[100];
    weft_entity_text(w, spawn_steps(with_buffers(w), 1, 2), text, sizeof text);
    assert_string_equal(text, "entity 1: Step [{n: 1}, {n: 2}]");
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
