/* Updates and destruction from places where Weft, or a loop, goes on to use the world. The sanitizer is the judge. */
#include "support/support.h"

enum { ROWS = 100 };

static jmp_buf escape;

static void fill_world(weft_world *w, fixture *f) {
    for (int i = 0; i < ROWS; i++) f->a = weft_spawn(w, WEFT_VALUE(Position, {1, 2}), WEFT_VALUE(Label, {"row"}));
    f->query = QUERY(w, .name = "rows", .include = {WEFT_TYPE(Position)});
}

static void update_with_a_loop_open(weft_world *w, fixture *f) {
    assert_refused(f, weft_update(w, 0), WEFT_ERROR_STATE, "weft_cursor_open", "the caller of weft_update");
    assert_false(weft_is_staging(w));
}

TEST(body_of_a_loop_keeps_its_pointers_after_an_update_has_closed_it) {
    fill_world(w, f);
    weft_entity target = weft_spawn_empty(w);
    weft_spawn(w, WEFT_DEFAULT(Position), WEFT_VALUE(Label, {"row"}), WEFT_VALUE(Likes, {target, 0}));
    size_t while_kept = 0;
    WEFT_EACH_MATCH(span, w, {.include = {WEFT_TYPE(Position), WEFT_TYPE(Likes)}}) {
        Position *own = weft_column_mut(span, Position), *other = weft_get_mut(w, f->a, Position);
        const char *text = weft_column(span, Label)->text;
        BATCH(w, 10 * ROWS, WEFT_TYPE(Position), WEFT_TYPE(Label));
        update_with_a_loop_open(w, f);
        assert_ok(weft_clear_entities(w));
        assert_ok(weft_compact(w, NULL, NULL));
        own->x = other->x = 3;
        assert_true(span->entities[0] && weft_span_group(span) == 0 && weft_archetype_count(span->archetype) == 0);
        assert_string_equal(text, "row");
        assert_int_equal(weft_world_stats(w).bytes, while_kept = f->heap.bytes);
        f->calls++;
    }
    assert_true(f->calls == 1 && f->heap.bytes < while_kept);
}

TEST(memory_is_kept_until_the_outermost_of_several_loops_returns) {
    fill_world(w, f);
    WEFT_EACH(outer, f->query) {
        const Position *position = weft_column(outer, Position);
        weft_query_destroy(f->query);
        update_with_a_loop_open(w, f);
        WEFT_EACH_MATCH(inner, w, {.name = "inner"}) {
            BATCH(w, 10 * ROWS, WEFT_TYPE(Position), WEFT_TYPE(Label));
            assert_refused(f, weft_step(w), WEFT_ERROR_STATE, "weft_cursor_open", "inner");
        }
        assert_exactly(position[ROWS - 1].y, 2);
        assert_false(weft_span_changed(outer, Position));
    }
}

TEST(update_that_has_no_memory_to_keep_pointers_good_leaves_the_loop_open) {
    fill_world(w, f);
    WEFT_EACH(span, f->query) {
        for (uint64_t granted = 0; granted < 2; granted++) {
            heap_fail_after(&f->heap, granted, true);
            assert_refused(f, weft_update(w, 0), WEFT_ERROR_MEMORY, "weft_update", "memory");
            assert_true(weft_is_staging(w));
        }
        heap_recover(&f->heap);
    }
}

TEST(world_destroyed_in_a_loop_that_an_update_closed_goes_when_the_loop_ends) {
    fill_world(w, f);
    weft_spawn(w, WEFT_DEFAULT(Tracked), WEFT_DEFAULT(Position));
    WEFT_EACH(outer, f->query) {
        WEFT_EACH(inner, f->query) {
            update_with_a_loop_open(w, f);
            assert_error(f, WEFT_ERROR_STATE, "weft_cursor_open", "rows");
            weft_world_destroy(w);
            assert_true(f->heap.blocks == 1 && f->ledger.live == 0);
        }
        assert_int_equal(f->heap.blocks, 1);
    }
    f->w = NULL;
    assert_true(f->heap.blocks == 0 && f->log.count == 0);
}

static void jump_out_of_a_loop(weft_world *w, fixture *f) {
    if (setjmp(escape)) return;
    WEFT_EACH(span, f->query) {
        BATCH(w, ROWS, WEFT_TYPE(Position), WEFT_TYPE(Label));
        longjmp(escape, 1);
    }
}

TEST(loop_left_by_longjmp_is_closed_by_the_next_update_and_keeps_little) {
    fill_world(w, f);
    weft_cursor abandoned;
    for (int frame = 0; frame < 50; frame++) {
        weft_cursor_open(&abandoned, f->query);
        BATCH(w, 10 * ROWS, WEFT_TYPE(Health));
        update_with_a_loop_open(w, f);
        assert_ok(weft_batch_despawn(QUERY(w, .include = {WEFT_TYPE(Health)}, .temp = true)));
        assert_ok(weft_compact(w, NULL, NULL));
    }
    size_t bytes = f->heap.bytes;
    assert_ok(weft_cursor_close(&abandoned));
    assert_true(bytes < f->heap.bytes + f->heap.bytes / 4);

    jump_out_of_a_loop(w, f);
    update_with_a_loop_open(w, f);
    assert_int_equal(weft_query_count(f->query), 2 * ROWS);
    assert_ok(weft_world_recover(w));
}

static void destroy_is_refused(fixture *f) {
    weft_world_destroy(f->w);
    assert_error(f, WEFT_ERROR_STATE, "weft_world_destroy", "weft_world_recover");
    f->calls++;
}

static void destroy_before_step(UNUSED weft_world *w, UNUSED uint32_t index, void *ctx) { destroy_is_refused(ctx); }

static bool destroy_at_difference(UNUSED const weft_difference *difference, void *ctx) {
    destroy_is_refused(ctx);
    return false;
}

TEST(destroy_is_refused_in_a_sync_test_and_in_a_diff) {
    assert_ok(weft_sync_test(w, &(weft_sync_desc){.before_step = destroy_before_step, .ctx = f}));
    weft_bytes saves[2];
    const weft_document *documents[2];
    for (int i = 0; i < 2; i++) {
        weft_spawn_empty(w);
        assert_ok(weft_save_memory(w, &saves[i], NULL));
        documents[i] = weft_document_decode(w, saves[i].data, saves[i].size);
    }
    assert_ok(weft_document_diff(w, documents[0], documents[1], destroy_at_difference, f));
    assert_int_equal(f->calls, 3);
    for (int i = 0; i < 2; i++) {
        weft_document_destroy(documents[i]);
        weft_bytes_free(w, &saves[i]);
    }
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
