/* The values that trackers hold: how they are compared, and their strings and hooks. */
#include "support/buffers.h"
#include "support/trackers.h"

#include <math.h>

WEFT_STRUCT(Padded, {
    int32_t number;
    uint8_t small;
    double real;
});

/* Each test gives it the hooks that it wants. */
typedef Tracked Held;
WEFT_DECLARE(Held);

/* ---- Comparing ---- */

TEST(padding_is_not_compared_and_floats_go_by_their_bits) {
    assert_ok(weft_register_component(w, Padded));
    weft_entity e = weft_spawn(w, WEFT_VALUE(Padded, {1, 2, (double)NAN}));
    weft_tracker *tracker = primed(TRACKER_OF(w, Padded));
    ((unsigned char *)weft_get_mut(w, e, Padded))[offsetof(Padded, small) + 1] ^= 0x55;
    assert_polls(tracker, "");
    weft_get_mut(w, e, Padded)->real = 0.0;
    assert_polls(tracker, "1:1>1");
    weft_get_mut(w, e, Padded)->real = -0.0;
    assert_polls(tracker, "1:1>1");
}

TEST(every_byte_of_every_row_counts_whatever_the_size) {
    enum { ROWS = 130, LARGEST = 70 };
    for (uint32_t size = 1; size <= LARGEST; size += size < 17 ? 1 : 47) {
        char name[16];
        sprintf(name, "Bytes%u", size);
        weft_type type = {.name = name, .size = size, .align = 1};
        assert_ok(weft_register_raw(w, &(weft_type_desc){.type = &type, .opaque = size % 2}));
        weft_entity first = BATCH(w, ROWS, &type).first;
        weft_tracker *tracker = primed(weft_tracker_create_raw(QUERY(w, .include = {&type}), &type));
        for (uint32_t at = 0; at < ROWS * size; at++) {
            ((unsigned char *)weft_get_mut_raw(w, first + at / size, &type))[at % size] = 1;
            const weft_change *change = only_change(tracker);
            assert_int_equal(change->entity, first + at / size);
            assert_int_equal(((const unsigned char *)change->before)[at % size], 0);
            assert_int_equal(((const unsigned char *)change->now)[at % size], 1);
        }
    }
}

TEST(values_are_aligned) {
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Wide));
    weft_tracker *tracker = primed(TRACKER_OF(w, Wide));
    weft_get_mut(w, e, Wide)->lanes[15] = 1;
    const weft_change *change = only_change(tracker);
    assert_aligned(change->before, WIDE_ALIGN);
    assert_aligned(change->now, WIDE_ALIGN);
}

/* ---- Strings ---- */

static const char *text_in(const void *label) { return ((const Label *)label)->text; }

TEST(strings_go_by_their_text_and_the_programs_own_are_copied) {
    weft_entity e = weft_spawn(w, WEFT_VALUE(Label, {"one"}));
    weft_tracker *tracker = primed(TRACKER_OF(w, Label));
    char own[] = "one";
    weft_get_mut(w, e, Label)->text = own;
    assert_polls(tracker, "");
    strcpy(own, "two");
    weft_get_mut(w, e, Label)->text = own;
    const weft_change *change = only_change(tracker);
    strcpy(own, "six");
    assert_string_equal(text_in(change->now), "two");
    assert_ok(weft_set(w, e, Label, {NULL}));
    assert_null(text_in(only_change(tracker)->now));
    assert_ok(weft_set(w, e, Label, {""}));
    assert_null(text_in(only_change(tracker)->before));
}

static void compact_somehow(weft_world *w, bool automatically) {
    if (!automatically) assert_ok(weft_compact(w, NULL, NULL));
    for (int turn = 0; automatically && turn < 300; turn++) assert_ok(weft_update(w, 0));
}

TEST(compaction_keeps_the_strings_of_a_tracker_for_as_long_as_it_has_them) {
    enum { LONG_TEXT = 100000 };
    static char text[LONG_TEXT];
    memset(text, 'x', LONG_TEXT - 1);
    for (int automatically = 0; automatically < 2; automatically++) {
        w = fixture_reopen(f, &(weft_world_desc){.auto_compact = automatically});
        assert_ok(register_buffers(w));
        weft_entity e = weft_spawn(w, WEFT_VALUE(Label, {text}), WEFT_VALUE(Cargo, {.name = "salt"}));
        weft_tracker *labels = primed(TRACKER_OF(w, Label)), *cargo = primed(TRACKER_OF(w, Cargo));
        assert_ok(weft_set(w, e, Label, {"short"}));
        assert_ok(weft_remove(w, e, Cargo));
        compact_somehow(w, automatically);
        const weft_change *label = only_change(labels), *load = only_change(cargo);
        assert_ok(weft_despawn(w, e));
        compact_somehow(w, automatically);
        assert_string_equal(text_in(label->before), text);
        assert_string_equal(text_in(label->now), "short");
        assert_string_equal(((const Cargo *)load->before)->name, "salt");
        size_t bytes = f->heap.bytes;
        primed(labels);
        compact_somehow(w, automatically);
        assert_true(f->heap.bytes < bytes - LONG_TEXT / 2);
    }
}

/* ---- Hooks ---- */

static weft_entity spawn_tracked(weft_world *w, int32_t value) {
    return weft_spawn(w, WEFT_VALUE(Tracked, {value, NULL}));
}

TEST(each_value_is_copied_once_and_dropped_after_its_last_list) {
    weft_entity a = spawn_tracked(w, 10), b = spawn_tracked(w, 20);
    weft_tracker *tracker = primed(TRACKER_OF(w, Tracked));
    assert_live(f, 4);
    assert_ok(weft_set(w, a, Tracked, {10, NULL}));
    assert_ok(weft_add(w, a, Frozen));
    int64_t copies = f->ledger.copies;
    assert_polls(tracker, "");
    assert_int_equal(f->ledger.copies, copies);
    assert_ok(weft_despawn(w, b));
    weft_get_mut(w, a, Tracked)->value = 11;
    assert_polls(tracker, "2:20> 1:10>11");
    assert_live(f, 4);
    assert_polls(tracker, "");
    assert_live(f, 2);
    weft_tracker_destroy(tracker);
    assert_live(f, 1);

    /* The world drops what this one holds. */
    tracker = primed(TRACKER_OF(w, Tracked));
    weft_get_mut(w, a, Tracked)->value = 12;
    assert_polls(tracker, "1:11>12");
}

static weft_type_desc held_desc(fixture *f) {
    weft_type_desc desc = tracked_desc(&f->ledger);
    desc.type = WEFT_TYPE(Held);
    return desc;
}

TEST(without_a_copy_hook_a_save_hook_stands_in_only_for_missing_fields) {
    weft_type_desc desc = held_desc(f);
    desc.copy = NULL, desc.drop = NULL;
    for (int has_fields = 0; has_fields < 2; has_fields++) {
        w = fixture_reopen(f, NULL);
        if (has_fields) {
            desc.fields[0] = (weft_field)WEFT_FIELD(Held, value, "int32_t");
            desc.fields[1] = (weft_field)WEFT_FIELD(Held, token, "pointer");
        }
        assert_ok(weft_register_raw(w, &desc));
        weft_entity e = weft_spawn(w, WEFT_VALUE(Held, {1, NULL}));
        weft_tracker *tracker = primed(TRACKER_OF(w, Held));
        weft_get_mut(w, e, Held)->token = f;
        assert_polls(tracker, has_fields ? "1:1>1" : "");
        weft_get_mut(w, e, Held)->value = 2;
        assert_polls(tracker, "1:1>2");
    }
}

TEST(deep_copy_without_a_save_hook_differs_whenever_it_is_compared) {
    weft_type_desc desc = held_desc(f);
    desc.save = NULL, desc.load = NULL;
    assert_ok(weft_register_raw(w, &desc));
    weft_entity e = weft_spawn(w, WEFT_VALUE(Held, {1, NULL}));
    weft_tracker *tracker = primed(TRACKER_OF(w, Held));
    assert_polls(tracker, "");
    assert_ok(weft_mark_dirty(w, e, Held));
    assert_polls(tracker, "1:1>1");
}

static bool save_pointee(const void *value, weft_write_fn *write, void *sink, UNUSED void *ctx) {
    return write(sink, ((const Held *)value)->token, sizeof(int));
}

TEST(save_hook_shows_a_change_behind_a_pointer_and_is_never_given_an_old_value) {
    assert_ok(weft_register_component(w, Held, .save = save_pointee, .load = held_desc(f).load));
    int *first = calloc(1, sizeof *first), second = 2;
    weft_entity e = weft_spawn(w, WEFT_VALUE(Held, {1, first}));
    weft_tracker *tracker = primed(TRACKER_OF(w, Held));
    *(int *)weft_get_mut(w, e, Held)->token = 2;
    assert_polls(tracker, "1:1>1");
    weft_get_mut(w, e, Held)->token = &second;
    free(first);
    assert_polls(tracker, "");
}

static bool save_unless_negative(const void *value, weft_write_fn *write, void *sink, UNUSED void *ctx) {
    return ((const Held *)value)->value >= 0 && write(sink, value, sizeof(int32_t));
}

TEST(save_hook_that_refuses_fails_the_poll) {
    weft_type_desc desc = held_desc(f);
    desc.save = save_unless_negative;
    assert_ok(weft_register_raw(w, &desc));
    weft_entity e = weft_spawn(w, WEFT_VALUE(Held, {1, NULL}));
    weft_tracker *tracker = primed(TRACKER_OF(w, Held));
    weft_get_mut(w, e, Held)->value = -1;
    assert_nothing(f, weft_tracker_poll(tracker, NULL), WEFT_ERROR_ARGUMENT, "weft_tracker_poll", "save hook of Held");
    weft_get_mut(w, e, Held)->value = 2;
    assert_polls(tracker, "1:1>2");
}

TEST(type_that_gains_hooks_has_only_their_copies_dropped) {
    assert_ok(weft_register_raw(w, &(weft_type_desc){.type = WEFT_TYPE(Held)}));
    weft_entity a = weft_spawn(w, WEFT_VALUE(Held, {1, NULL})), b = weft_spawn(w, WEFT_VALUE(Held, {2, NULL}));
    weft_tracker *tracker = primed(TRACKER_OF(w, Held));
    weft_type_desc desc = held_desc(f);
    assert_ok(weft_register_raw(w, &desc));
    assert_ok(weft_mark_dirty(w, a, Held));
    assert_polls(tracker, "");
    *weft_get_mut(w, a, Held) = tracked_make(&f->ledger, 3);
    assert_polls(tracker, "1:1>3");
    assert_ok(weft_set(w, a, Held, {3, NULL}));
    assert_polls(tracker, "");
    *weft_get_mut(w, b, Held) = tracked_make(&f->ledger, 4);
    weft_tracker_destroy(tracker);
    assert_int_equal(f->ledger.strays, 0);
}

static void drop_if_made(void *value, void *ledger) { owned_release(ledger, &(Owned){0, ((Held *)value)->token}); }

TEST(type_that_loses_its_copy_hook_cannot_be_polled_until_it_has_one_again) {
    weft_type_desc desc = held_desc(f);
    desc.drop = drop_if_made;
    assert_ok(weft_register_raw(w, &desc));
    weft_entity e = weft_spawn(w, WEFT_VALUE(Held, {1, NULL}));
    weft_tracker *tracker = primed(TRACKER_OF(w, Held));
    assert_ok(weft_register_component(w, Held, .drop = drop_if_made, .ctx = &f->ledger));
    weft_get_mut(w, e, Held)->value = 2;
    assert_nothing(f, weft_tracker_poll(tracker, NULL), WEFT_ERROR_ARGUMENT, "weft_tracker_poll", "Held");
    assert_ok(weft_register_raw(w, &desc));
    assert_polls(tracker, "1:1>2");
}

/* ---- Hooks that never return ---- */

static jmp_buf escape;
static int hooks_before_jump;

static void perhaps_jump(void) {
    if (hooks_before_jump && --hooks_before_jump == 0) longjmp(escape, 1);
}

static bool jumping_copy(void *to, const void *from, void *ledger) {
    perhaps_jump();
    return tracked_desc(ledger).copy(to, from, ledger);
}

static bool jumping_save(const void *value, weft_write_fn *write, void *sink, void *ledger) {
    bool saved = tracked_desc(ledger).save(value, write, sink, ledger);
    perhaps_jump();
    return saved;
}

static void jumping_drop(void *value, void *ledger) {
    tracked_desc(ledger).drop(value, ledger);
    perhaps_jump();
}

/* Its next poll has values to drop, compare and copy. */
static weft_tracker *tracker_with_work(fixture *f) {
    weft_world *w = fixture_reopen(f, NULL);
    weft_type_desc desc = held_desc(f);
    desc.copy = jumping_copy, desc.save = jumping_save, desc.drop = jumping_drop;
    assert_ok(weft_register_raw(w, &desc));
    weft_entity first = BATCH(w, 4, WEFT_TYPE(Held)).first;
    weft_tracker *tracker = primed(TRACKER_OF(w, Held));
    for (int32_t i = 0; i < 4; i++) assert_ok(weft_set(w, first + (uint32_t)i, Held, {i + 1, NULL}));
    primed(tracker);
    assert_ok(weft_set(w, first, Held, {5, NULL}));
    assert_ok(weft_despawn(w, first + 1));
    weft_spawn(w, WEFT_VALUE(Held, {6, NULL}));
    return tracker;
}

static bool jumps_out(weft_tracker *tracker, int hooks, bool destroying) {
    hooks_before_jump = hooks;
    if (setjmp(escape)) return true;
    if (destroying)
        weft_tracker_destroy(tracker);
    else
        primed(tracker);
    hooks_before_jump = 0;
    return false;
}

TEST(poll_that_a_hook_jumped_out_of_loses_no_change_and_no_value) {
    int hooks = 1;
    for (weft_tracker *tracker; jumps_out(tracker = tracker_with_work(f), hooks, false); hooks++) {
        assert_ok(weft_world_recover(f->w));
        assert_ok(weft_compact(f->w, NULL, NULL));
        assert_polls(tracker, "2:2> 1:1>5 2:>6");
    }
    assert_true(hooks > 10);
}

TEST(tracker_that_a_drop_hook_kept_from_going_is_still_the_worlds) {
    int hooks = 1;
    for (; jumps_out(tracker_with_work(f), hooks, true); hooks++) assert_ok(weft_world_recover(f->w));
    assert_int_equal(hooks, 9);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
