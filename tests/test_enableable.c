/* Enableable components: a bit for each row. */
#include "support/support.h"

TEST(each_list_matches_missing_off_and_on_as_documented) {
    weft_entity missing = weft_spawn(w, WEFT_DEFAULT(Position));
    weft_entity off = weft_spawn(w, WEFT_DEFAULT(Burning)), on = weft_spawn(w, WEFT_DEFAULT(Burning));
    assert_ok(weft_set_enabled(w, off, Burning, false));
    for (int masked = 0; masked < 2; masked++) {
        assert_matches(QUERY(w, .include = {WEFT_TYPE(Burning)}, .masked = masked), on);
        assert_matches(QUERY(w, .include_any = {WEFT_TYPE(Burning)}, .masked = masked), on);
        assert_matches(QUERY(w, .exclude = {WEFT_TYPE(Burning)}, .masked = masked), missing, off);
        assert_matches(QUERY(w, .disabled = {WEFT_TYPE(Burning)}, .masked = masked), off);
        assert_matches(QUERY(w, .present = {WEFT_TYPE(Burning)}, .masked = masked), off, on);
        assert_matches(QUERY(w, .absent = {WEFT_TYPE(Burning)}, .masked = masked), missing);
    }
}

TEST(include_any_matches_one_that_is_on_in_either_order) {
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Shield), WEFT_DEFAULT(Burning));
    weft_entity tagged = weft_spawn(w, WEFT_DEFAULT(Shield), WEFT_DEFAULT(Frozen));
    weft_spawn(w, WEFT_DEFAULT(Shield));
    assert_matches(QUERY(w, .include_any = {WEFT_TYPE(Shield), WEFT_TYPE(Burning)}), e);
    assert_matches(QUERY(w, .include_any = {WEFT_TYPE(Burning), WEFT_TYPE(Shield)}), e);
    assert_matches(QUERY(w, .include_any = {WEFT_TYPE(Shield), WEFT_TYPE(Frozen)}), tagged);
    assert_matches(QUERY(w, .include_any = {WEFT_TYPE(Frozen), WEFT_TYPE(Shield)}), tagged);
}

TEST(has_get_set_and_add_ignore_the_bit) {
    weft_entity e = weft_spawn(w, WEFT_VALUE(Shield, {1}), WEFT_DEFAULT(Position));
    assert_ok(weft_set(w, e, Shield, {2}));
    assert_ok(weft_add(w, e, Shield));
    assert_ok(weft_batch_add(QUERY_OF(w, Position), Shield));
    assert_int_equal(FIELD(w, e, Shield, strength), 2);
    assert_ok(weft_batch_set(QUERY_OF(w, Position), WEFT_VALUE(Shield, {3})));
    assert_true(weft_has(w, e, Shield) && !weft_is_enabled(w, e, Shield));
    assert_true(weft_is_enabled(w, e, Position) && !weft_is_enabled(w, e, Burning));
}

static void flip_remove_and_add(weft_world *w, fixture *f) {
    assert_ok(weft_set_enabled(w, f->a, Burning, false));
    assert_ok(weft_set_enabled(w, f->a, Shield, true));
    assert_ok(weft_remove(w, f->a, Burning));
    assert_ok(weft_remove(w, f->a, Shield));
    assert_ok(weft_add(w, f->a, Burning));
    assert_ok(weft_set(w, f->a, Shield, {1}));
}

PATH_TEST(component_added_again_starts_afresh) {
    f->a = weft_spawn(w, WEFT_DEFAULT(Burning), WEFT_DEFAULT(Shield));
    assert_ok(on_path(f, flip_remove_and_add));
    assert_true(weft_is_enabled(w, f->a, Burning) && !weft_is_enabled(w, f->a, Shield));
}

TEST(new_row_does_not_inherit_the_bit_of_an_old_one) {
    weft_query *all = QUERY(w, .present = {WEFT_TYPE(Burning)});
    weft_bundle *bundle = weft_bundle_create(w, &(weft_bundle_desc){"torch", .with = {{.type = WEFT_TYPE(Burning)}}});
    for (int round = 0; round < 3; round++) {
        weft_spawn(w, WEFT_DEFAULT(Burning));
        weft_spawn_bundle_raw(w, bundle, NULL, 0);
        BATCH(w, 200, WEFT_TYPE(Burning));
        BATCH(w, 70, NULL);
        assert_ok(weft_batch_add(QUERY(w, .absent = {WEFT_TYPE(Burning)}), Burning));
        assert_int_equal(weft_query_count(QUERY_OF(w, Burning)), 272);
        assert_ok(weft_batch_set_enabled(all, Burning, false));
        assert_ok(round ? weft_clear_entities(w) : weft_batch_despawn(all));
    }
}

static void add_then_switch_off(weft_world *w, fixture *f) {
    assert_ok(weft_add(w, f->a, Burning));
    assert_ok(weft_set_enabled(w, f->a, Burning, false));
    assert_ok(weft_remove(w, f->b, Burning));
    assert_ok(weft_add(w, f->b, Burning));
    assert_ok(weft_set_enabled(w, f->b, Burning, false));
    assert_ok(weft_set_enabled(w, weft_spawn(w, WEFT_DEFAULT(Burning)), Burning, false));
}

PATH_TEST(add_then_switch_off_ends_off) {
    f->a = weft_spawn_empty(w);
    f->b = weft_spawn(w, WEFT_DEFAULT(Burning));
    assert_ok(on_path(f, add_then_switch_off));
    assert_int_equal(weft_query_count(QUERY(w, .disabled = {WEFT_TYPE(Burning)})), 3);
}

TEST(flip_shows_at_once_in_a_scope_and_moves_nothing) {
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Stunned), WEFT_DEFAULT(Position));
    const Position *position = weft_get(w, e, Position);
    weft_query *query = QUERY_OF(w, Stunned);
    weft_defer(w);
    assert_ok(weft_set_enabled(w, e, Stunned, false));
    assert_no_matches(query);
    weft_spawn_empty(w);
    assert_ok(weft_set_enabled(w, e, Stunned, true));
    assert_matches(query, e);
    assert_ok(weft_commit(w));
    assert_matches(query, e);
    assert_ptr_equal(weft_get(w, e, Position), position);
}

TEST(flip_after_a_staged_batch_flip_wins) {
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Burning));
    weft_defer(w);
    assert_ok(weft_batch_set_enabled(QUERY_OF(w, Burning), Burning, false));
    assert_true(weft_is_enabled(w, e, Burning));
    assert_ok(weft_set_enabled(w, e, Burning, true));
    assert_ok(weft_commit(w));
    assert_true(weft_is_enabled(w, e, Burning));
}

TEST(flip_needs_an_enableable_component_that_is_there) {
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Position));
    assert_refused(f, weft_set_enabled(w, e, Position, false), WEFT_ERROR_ARGUMENT, "weft_set_enabled", "Position");
    assert_refused(f, weft_set_enabled(w, e, Burning, false), WEFT_ERROR_MISSING, "weft_set_enabled", "Burning");
    assert_refused(f, weft_batch_set_enabled(QUERY_OF(w, Position), Position, false), WEFT_ERROR_ARGUMENT,
                   "weft_batch_set_enabled", "Position");
    assert_ok(weft_batch_set_enabled(QUERY_OF(w, Position), Burning, false));
    weft_defer(w);
    assert_ok(weft_add(w, e, Frozen));
    assert_ok(weft_set_enabled(w, e, Burning, false));
    assert_refused(f, weft_commit(w), WEFT_ERROR_MISSING, "weft_set_enabled", "Burning");
}

static void note_spans(fixture *f, weft_query *query) {
    WEFT_EACH(span, query) {
        assert_ptr_equal(weft_column(span, Burning), weft_get(f->w, span->entities[0], Burning));
        note(f, "%u+%u", span->first_row, span->count);
    }
}

TEST(spans_are_runs_of_matching_rows_across_words_and_chunks) {
    weft_ids ids = BATCH(w, 1000, WEFT_TYPE(Burning));
    weft_query *on = QUERY_OF(w, Burning), *off = QUERY(w, .disabled = {WEFT_TYPE(Burning)});
    note_spans(f, on);
    note_spans(f, off);
    assert_notes(f, "0+1000");
    const uint32_t gaps[] = {0, 63, 64, 128, 700, 999};
    for (size_t i = 0; i < COUNT_OF(gaps); i++) assert_ok(weft_set_enabled(w, ids.first + gaps[i], Burning, false));
    note_spans(f, on);
    assert_notes(f, "1+62 65+63 129+571 701+298");
    note_spans(f, off);
    assert_notes(f, "0+1 63+2 128+1 700+1 999+1");
}

TEST(span_is_cut_from_the_bits_as_they_are_when_the_cursor_advances) {
    weft_ids ids = BATCH(w, 10, WEFT_TYPE(Burning));
    assert_ok(weft_set_enabled(w, ids.first + 2, Burning, false));
    assert_ok(weft_set_enabled(w, ids.first + 7, Burning, false));
    WEFT_EACH(span, QUERY_OF(w, Burning)) {
        note(f, "%u+%u", span->first_row, span->count);
        assert_ok(weft_set_enabled(w, ids.first + 4, Burning, false));
        assert_ok(weft_set_enabled(w, ids.first + 7, Burning, true));
    }
    assert_notes(f, "0+2 3+1 5+5");
}

/* Each run decides the next, in its own word of bits and in later ones. With work staged, a flip is logged too. */
TEST(plain_loop_sees_flips_of_later_rows_near_and_far) {
    static const uint32_t path[] = {0, 2, 5, 63, 65, 67, 130, 4095, 4097, 4999};
    weft_entity first = BATCH(w, 5000, WEFT_TYPE(Shield)).first;
    weft_query *query = QUERY_OF(w, Shield);
    for (int staged = 0; staged < 2; staged++) {
        size_t step = 0;
        assert_ok(weft_batch_set_enabled(query, Shield, false));
        for (uint32_t row = 0; row < 5000; row += 7) assert_ok(weft_set_enabled(w, first + row, Shield, true));
        WEFT_EACH(span, query) {
            assert_true(step < COUNT_OF(path) && span->first_row == path[step] && span->count == 1);
            uint32_t next = ++step < COUNT_OF(path) ? path[step] : 5000;
            if (staged) assert_ok(weft_add(w, first, Shield));
            for (uint32_t row = span->first_row + 1; row <= next + 1 && row < 5000; row++)
                assert_ok(weft_set_enabled(w, first + row, Shield, row == next));
        }
        assert_int_equal(step, COUNT_OF(path));
    }
}

static bool pattern(weft_entity e, uint32_t salt) { return (e * 2654435761u + salt * 40503u) >> (7 + salt) & 1; }

static void scatter(weft_world *w, weft_ids ids) {
    for (weft_entity e = ids.first; e < ids.first + ids.count; e++) {
        assert_ok(weft_set_enabled(w, e, Burning, pattern(e, 0)));
        assert_ok(weft_set_enabled(w, e, Shield, pattern(e, 1)));
        assert_ok(weft_set_enabled(w, e, Stunned, pattern(e, 2)));
    }
}

static weft_ids spawn_scattered(weft_world *w, uint32_t count) {
    weft_ids ids = BATCH(w, count, WEFT_TYPE(Burning), WEFT_TYPE(Shield), WEFT_TYPE(Stunned), WEFT_TYPE(Position));
    scatter(w, ids);
    return ids;
}

TEST(masked_and_plain_loops_and_counts_agree_with_the_bits) {
    static weft_entity wanted[9000], found[9000];
    const uint32_t sizes[] = {1, 63, 64, 65, 128, 129, 4096, 4097, 9000};
    for (size_t i = 0; i < 2 * COUNT_OF(sizes); i++) {
        assert_ok(weft_clear_entities(w));
        weft_ids ids = spawn_scattered(w, sizes[i / 2]);
        uint32_t count = 0, stepped = 0;
        for (weft_entity e = ids.first; e < ids.first + ids.count; e++)
            if ((pattern(e, 0) || pattern(e, 1)) && !pattern(e, 2)) wanted[count++] = e;
        weft_query *query = QUERY(w, .include_any = {WEFT_TYPE(Burning), WEFT_TYPE(Shield)},
                                  .exclude = {WEFT_TYPE(Stunned)}, .masked = i % 2);
        assert_int_equal(weft_query_count(query), count);
        assert_int_equal(collect(query, found, count), count);
        assert_memory_equal(found, wanted, count * sizeof *found);
        WEFT_EACH(span, query) {
            for (uint32_t row = weft_span_next_row(span, 0); row < span->count; row = weft_span_next_row(span, row + 1))
                assert_int_equal(span->entities[row], wanted[stepped++]);
            assert_int_equal(weft_span_next_row(span, UINT32_MAX), span->count);
        }
        assert_int_equal(stepped, count);
    }
}

TEST(masked_span_keeps_its_gaps_and_skips_empty_stretches) {
    weft_ids ids = BATCH(w, 20000, WEFT_TYPE(Shield));
    weft_query *query = QUERY(w, .include = {WEFT_TYPE(Shield)}, .masked = true);
    WEFT_EACH(span, query) fail();
    for (uint32_t i = 0; i < 3; i++) assert_ok(weft_set_enabled(w, ids.first + 17000 + 2 * i, Shield, true));
    WEFT_EACH(span, query) {
        f->calls++;
        WEFT_ROWS(i, span) {
            note(f, "%u", span->first_row + i);
            if (span->first_row + i > 17000) break;
        }
    }
    assert_int_equal(f->calls, 1);
    assert_notes(f, "17000 17002");
}

static void assert_scattered(weft_world *w, weft_ids ids) {
    for (weft_entity e = ids.first; e < ids.first + ids.count; e++) {
        if (weft_has(w, e, Burning)) assert_int_equal(weft_is_enabled(w, e, Burning), pattern(e, 0));
        if (weft_has(w, e, Shield)) assert_int_equal(weft_is_enabled(w, e, Shield), pattern(e, 1));
        if (weft_has(w, e, Stunned)) assert_int_equal(weft_is_enabled(w, e, Stunned), pattern(e, 2));
    }
}

static void shuffle_rows(weft_world *w, fixture *f) {
    for (weft_entity e = f->a; e < f->a + 500; e += 5) {
        assert_ok(weft_despawn(w, e));
        assert_ok(weft_remove(w, e + 1, Burning));
        assert_ok(weft_remove(w, e + 2, Shield));
        assert_ok(weft_add(w, e + 3, Frozen));
    }
}

PATH_TEST(every_bit_stays_with_its_entity_and_type) {
    weft_ids ids = spawn_scattered(w, 777);
    f->a = ids.first;
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    assert_ok(weft_checkpoint_save(checkpoint));
    assert_ok(on_path(f, shuffle_rows));
    assert_scattered(w, ids);
    assert_ok(weft_batch_remove(QUERY_OF(w, Frozen), Frozen));
    assert_scattered(w, ids);
    assert_ok(weft_batch_add(QUERY_OF(w, Stunned), Marked));
    assert_scattered(w, ids);
    assert_ok(weft_batch_remove(QUERY_OF(w, Position), Burning));
    assert_ok(weft_batch_despawn(QUERY(w, .disabled = {WEFT_TYPE(Shield)})));
    assert_ok(weft_compact(w, NULL, NULL));
    assert_scattered(w, ids);
    assert_ok(weft_batch_add(QUERY_OF(w, Position), Burning));
    assert_int_equal(weft_query_count(QUERY_OF(w, Burning)), count_with(w, Position));
    assert_ok(weft_checkpoint_restore(checkpoint));
    assert_int_equal(count_with(w, Burning), ids.count);
    assert_scattered(w, ids);
}

TEST(batch_calls_see_exactly_the_rows_of_a_loop) {
    for (int masked = 0; masked < 2; masked++) {
        assert_ok(weft_clear_entities(w));
        weft_ids ids = spawn_scattered(w, 500);
        weft_query *burning = QUERY(w, .include = {WEFT_TYPE(Burning)}, .masked = masked);
        assert_ok(weft_batch_set(burning, WEFT_VALUE(Position, {1, 0})));
        assert_ok(weft_batch_set_enabled(burning, Stunned, true));
        assert_ok(weft_batch_set(burning, WEFT_VALUE(Health, {1})));
        assert_ok(weft_batch_set_enabled(burning, Burning, false));
        assert_no_matches(burning);
        assert_ok(weft_batch_despawn(QUERY(w, .include = {WEFT_TYPE(Shield)}, .masked = masked)));
        for (weft_entity e = ids.first; e < ids.first + ids.count; e++) {
            assert_int_equal(weft_is_alive(w, e), !pattern(e, 1));
            if (pattern(e, 1)) continue;
            assert_exactly(FIELD(w, e, Position, x), pattern(e, 0));
            assert_int_equal(weft_has(w, e, Health), pattern(e, 0));
            assert_int_equal(weft_is_enabled(w, e, Stunned), pattern(e, 0) || pattern(e, 2));
        }
    }
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
