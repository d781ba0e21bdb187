/* Buffers in binary saves: what comes back, and what is refused. */
#include "support/buffers.h"
#include "saves.h"

enum { LITTLE_MEMORY = 1 << 14 };

static weft_world *open_with_buffers(fixture *f) {
    assert_ok(register_buffers(fixture_reopen(f, NULL)));
    return f->w;
}

/* Buffers of many lengths, in several archetypes and among sparse edges. */
static void fill_with_buffers(weft_world *w, uint32_t count) {
    static const char *const names[] = {NULL, "", "salt", "\xff"};
    weft_entity previous = WEFT_NONE;
    for (uint32_t i = 0; i < count; i++) {
        weft_entity e = spawn_steps(w, (int32_t)i, i * i % 67);
        if (i % 2) weft_set(w, e, Position, {(float)i, 0});
        if (i % 5 == 1) weft_set(w, e, Likes, {previous, 1});
        if (i % 3) weft_add(w, e, Cargo), weft_set_enabled(w, e, Cargo, i % 4 != 0);
        for (uint32_t n = 0; i % 3 && n < i % 4; n++)
            assert_ok(weft_buffer_push(w, e, Cargo, {previous, names[(i + n) % COUNT_OF(names)], (uint8_t)n}));
        if (i % 7 == 6) weft_despawn(w, previous);
        previous = e;
    }
}

static uint32_t version_of(weft_bytes save) { return ((const unsigned char *)save.data)[strlen("\x89WEFT\r\n\x1a")]; }

TEST(buffers_come_back_with_the_same_hash_and_bytes) {
    fill_with_buffers(w = open_with_buffers(f), 300);
    fill_randomly(w, 3, 200);
    uint64_t hash = hash_of(w);
    weft_bytes save = SAVE(w, 0);
    assert_int_equal(version_of(save), 2);
    spawn_steps(w = open_with_buffers(f), 0, 1000);
    weft_bytes lent = lasting_copy(save.data, save.size);
    assert_ok(LOAD(w, lent, 0));
    memset(lent.data, 0, lent.size);
    assert_ok(weft_compact(w, NULL, NULL));
    assert_int_equal(hash_of(w), hash);
    weft_bytes again = SAVE(w, 0);
    assert_same_bytes(again, save);
}

TEST(loaded_buffers_grow_apart) {
    weft_entity a = spawn_steps(w = open_with_buffers(f), 1, 2), b = spawn_steps(w, 0, 0), c = spawn_steps(w, 5, 2);
    weft_bytes save = SAVE(w, 0);
    assert_ok(LOAD(w, save, 0));
    assert_ok(weft_buffer_push(w, a, Step, {3}));
    assert_ok(weft_buffer_push(w, b, Step, {4}));
    assert_steps(w, a, 1, 2, 3);
    assert_steps(w, b, 4);
    assert_steps(w, c, 5, 6);
}

static bool has_odd_id(UNUSED const weft_world *w, weft_entity e, UNUSED void *ctx) { return e % 2; }

TEST(partial_save_has_the_elements_of_its_own_entities) {
    w = open_with_buffers(f);
    for (int32_t i = 1; i <= 4; i++) spawn_steps(w, 10 * i, (uint32_t)i);
    weft_bytes save = SAVE(w, .keep = has_odd_id);
    assert_ok(LOAD(w, save, 0));
    assert_int_equal(count_with(w, Step), 2);
    assert_steps(w, 1, 10);
    assert_steps(w, 3, 30, 31, 32);
}

TEST(world_without_a_saved_buffer_writes_format_1) {
    weft_spawn(w, WEFT_VALUE(Position, {1, 2}));
    weft_bytes plain = SAVE(w, 0);
    assert_ok(register_buffers(w));
    weft_bytes registered = SAVE(w, 0);
    assert_int_equal(version_of(plain), 1);
    assert_same_bytes(registered, plain);

    const weft_type *sparks = DEFINE(w, "Sparks", .fields = {{"n", .type = "int"}}, .buffer = true, .transient = true);
    assert_ok(weft_buffer_set_raw(w, 1, sparks, (int[]){1, 2}, 2));
    assert_int_equal(version_of(SAVE(w, 0)), 1);
    weft_entity holder = spawn_steps(w, 0, 0);
    assert_int_equal(version_of(SAVE(w, 0)), 2);
    assert_int_equal(version_of(SAVE(w, .keep = has_odd_id)), 1);
    assert_ok(weft_despawn(w, holder));
    assert_int_equal(version_of(SAVE(w, 0)), 1);
}

TEST(elements_that_are_only_pointers_are_not_saved) {
    weft_spawn(w, weft_make_value(DEFINE(w, "Handles", .fields = {{"p", .type = "pointer"}}, .buffer = true), NULL));
    weft_bytes save;
    assert_refused(f, weft_save_memory(w, &save, NULL), WEFT_ERROR_ARGUMENT, "weft_save_memory", "Handles");
}

TEST(entity_fields_of_elements_follow_an_instantiated_save) {
    weft_entity cart = spawn_steps(w = open_with_buffers(f), 1, 2), left_out = weft_spawn_empty(w);
    weft_entity driver = weft_spawn(w, WEFT_VALUE(Position, {3, 0}));
    const Cargo load[] = {{driver, "salt", 1}, {cart, NULL, 2}, {left_out, "tar", 3}, {WEFT_NONE, "", 4}};
    assert_ok(weft_buffer_set(w, cart, Cargo, load, COUNT_OF(load)));
    weft_bytes save = SAVE(w, .keep = has_odd_id);
    assert_ok(LOAD(w, save, .instantiate = true));

    weft_entity carts[2];
    uint32_t count;
    assert_int_equal(collect(QUERY_OF(w, Cargo), carts, 2), 2);
    const Cargo *copy = weft_buffer(w, carts[1], Cargo, &count);
    assert_int_equal(count, COUNT_OF(load));
    assert_true(copy[0].owner != driver && FIELD(w, copy[0].owner, Position, x) == 3);
    assert_true(copy[1].owner == carts[1] && copy[2].owner == WEFT_NONE && copy[3].owner == WEFT_NONE);
    assert_string_equal(copy[2].name, "tar");
    assert_steps(w, carts[1], 1, 2);
    assert_int_equal(weft_buffer(w, cart, Cargo, NULL)->owner, driver);
}

/* The save of two entities whose buffers of bytes have these lengths. `*lengths` is where the file says so. */
static weft_bytes save_two_buffers(weft_world *w, uint32_t first, uint32_t second, unsigned char **lengths) {
    const weft_type *type = DEFINE(w, "Bytes", .fields = {{"n", .type = "uint8_t"}}, .buffer = true);
    assert_ok(weft_buffer_resize_raw(w, weft_spawn(w, weft_make_value(type, NULL)), type, first));
    assert_ok(weft_buffer_resize_raw(w, weft_spawn(w, weft_make_value(type, NULL)), type, second));
    weft_bytes save = SAVE(w, .without_resources = true);
    /* Four empty lists and the checksum follow the elements. */
    *lengths = (unsigned char *)save.data + save.size - (4 * 4 + 8) - first - second - 2 * sizeof(uint32_t);
    return save;
}

static void claim_lengths(weft_bytes save, unsigned char *lengths, uint32_t first, uint32_t second) {
    for (size_t i = 0; i < sizeof first; i++) {
        lengths[i] = (unsigned char)(first >> 8 * i);
        lengths[sizeof first + i] = (unsigned char)(second >> 8 * i);
    }
    reseal(save);
}

static void assert_refused_in_little_memory(fixture *f, weft_bytes save, const char *cause) {
    uint64_t hash = hash_of(f->w);
    size_t held = f->heap.peak_bytes = f->heap.bytes;
    assert_refused(f, LOAD(f->w, save, 0), WEFT_ERROR_FORMAT, "weft_load_memory", cause);
    assert_refused(f, LOAD(f->w, save, .instantiate = true), WEFT_ERROR_FORMAT, "weft_load_memory", cause);
    assert_nothing(f, weft_prefab_from_save(f->w, "p", save.data, save.size), WEFT_ERROR_FORMAT,
                   "weft_prefab_from_save", cause);
    assert_in_range(f->heap.peak_bytes - held, 0, LITTLE_MEMORY);
    assert_int_equal(hash_of(f->w), hash);
}

TEST(length_that_lies_is_refused_before_its_memory_is_taken) {
    const struct {
        uint32_t first, second;
        const char *cause;
    } lies[] = {{WEFT_MAX_BUFFER_ELEMENTS, 5, "past the end"},
                {3, UINT32_MAX - 3, "past the end"},
                {UINT32_MAX, 9, "over its limit"}, /* In 32 bits, these add up to the truth. */
                {3, 6, "malformed"},
                {0, 0, "malformed"}};
    unsigned char *lengths;
    weft_bytes save = save_two_buffers(w, 3, 5, &lengths);
    for (size_t i = 0; i < COUNT_OF(lies); i++) {
        claim_lengths(save, lengths, lies[i].first, lies[i].second);
        assert_refused_in_little_memory(f, save, lies[i].cause);
    }
    uint32_t count;
    claim_lengths(save, lengths, 7, 1);
    assert_ok(LOAD(w, save, 0));
    assert_true(weft_buffer_raw(w, 1, weft_type_find(w, "Bytes"), &count) && count == 7);
}

TEST(length_past_the_limit_is_refused_although_its_bytes_are_there) {
    unsigned char *lengths;
    uint32_t count;
    weft_bytes save = save_two_buffers(w, WEFT_MAX_BUFFER_ELEMENTS, 1, &lengths);
    assert_ok(LOAD(w, save, 0));
    assert_true(weft_buffer_raw(w, 1, weft_type_find(w, "Bytes"), &count) && count == WEFT_MAX_BUFFER_ELEMENTS);
    claim_lengths(save, lengths, WEFT_MAX_BUFFER_ELEMENTS + 1, 0);
    assert_refused_in_little_memory(f, save, "type Bytes has a buffer whose length is over the limit");
}

static bool note_difference(const weft_difference *difference, void *ctx) {
    note(ctx, "%s (%s)", difference->message, difference->field ? difference->field : "whole");
    return true;
}

/* Notes what changed since `*before`, which then moves on. */
static void note_changes(fixture *f, weft_bytes *before) {
    const weft_document *first = weft_document_decode(f->w, before->data, before->size);
    *before = SAVE(f->w, 0);
    const weft_document *second = weft_document_decode(f->w, before->data, before->size);
    assert_ok(weft_document_diff(f->w, first, second, note_difference, f));
    weft_document_destroy(first);
    weft_document_destroy(second);
}

TEST(diff_names_the_element_and_its_field) {
    weft_entity a = spawn_steps(w = open_with_buffers(f), 1, 3), b = spawn_steps(w, 1, 3);
    assert_ok(weft_buffer_set(w, a, Cargo, ((Cargo[]){{a, "salt", 1}, {b, "tar", 2}}), 2));
    weft_bytes save = SAVE(w, 0);
    note_changes(f, &save);
    assert_notes(f, "");
    weft_buffer_mut(w, b, Step, NULL)[2].n = -1;
    note_changes(f, &save);
    assert_notes(f, "entity 2, Step[2].n: 3 != -1 (n)");
    assert_ok(weft_buffer_set(w, a, Cargo, ((Cargo[]){{a, "salt", 1}, {b, "tea", 2}}), 2));
    note_changes(f, &save);
    assert_notes(f, "entity 1, Cargo[1].name: \"tar\" != \"tea\" (name)");
    assert_ok(weft_buffer_erase(w, a, Step, 1, 1));
    note_changes(f, &save);
    assert_notes(f, "entity 1, Step: 3 elements != 2 (whole) entity 1, Step[1].n: 2 != 3 (n)");
    weft_set_enabled(w, a, Cargo, false);
    note_changes(f, &save);
    assert_notes(f, "entity 1, Cargo: on != off (whole)");
}

TEST(each_failed_allocation_leaves_the_buffers_as_they_were) {
    enum { SAVING, LOADING, INSTANTIATING, CALLS };
    fill_with_buffers(w = open_with_buffers(f), 20);
    weft_bytes wanted = SAVE(w, 0), save = {0};
    for (int call = SAVING; call < CALLS; call++)
        for (uint64_t granted = 0;; granted++) {
            fill_with_buffers(w = open_with_buffers(f), 6);
            uint64_t hash = hash_of(w);
            heap_fail_after(&f->heap, granted, granted % 2);
            weft_result result = call == SAVING ? weft_save_memory(w, &save, NULL)
                                                : LOAD(w, wanted, .instantiate = call == INSTANTIATING);
            heap_recover(&f->heap);
            weft_bytes_free(w, &save);
            if (result == WEFT_OK) break;
            assert_refused(f, result, WEFT_ERROR_MEMORY, call == SAVING ? "weft_save_memory" : "weft_load_memory",
                           "memory");
            assert_int_equal(hash_of(w), hash);
        }
}
