/* Query callbacks: rows that enter and leave, and archetypes that fill and empty. */
#include "support/support.h"

static void note_rows(weft_span *span, fixture *f, char sign) {
    assert_true(weft_is_staging(span->world));
    const Health *health = weft_column(span, Health);
    for (uint32_t i = 0; i < span->count; i++) {
        assert_ptr_equal(weft_get(span->world, span->entities[i], Health), &health[i]);
        note(f, "%c%d", sign, health[i].points);
    }
    f->calls++;
}

static void note_added(weft_span *span, void *ctx) { note_rows(span, ctx, '+'); }
static void note_removed(weft_span *span, void *ctx) { note_rows(span, ctx, '-'); }

static weft_query *watch_health(fixture *f) {
    return f->query = QUERY(f->w, "watcher", .include = {WEFT_TYPE(Health)}, .exclude = {WEFT_TYPE(Frozen)},
                            .on_added = note_added, .on_removed = note_removed, .ctx = f);
}

static void enter_and_leave(weft_world *w, fixture *f) {
    weft_spawn(w, WEFT_VALUE(Health, {1}));
    assert_ok(weft_set(w, f->a, Health, {2}));
    assert_ok(weft_set(w, f->a, Health, {3}));
    assert_ok(weft_add(w, f->a, Position));
    assert_ok(weft_add(w, f->a, Frozen));
    assert_ok(weft_remove(w, f->a, Frozen));
    assert_ok(weft_remove(w, f->a, Health));
    assert_ok(weft_set(w, f->a, Health, {4}));
    assert_ok(weft_despawn(w, f->a));
}

PATH_TEST(rows_are_announced_as_they_enter_and_leave_but_not_between_matches) {
    watch_health(f);
    f->a = weft_spawn_empty(w);
    assert_ok(on_path(f, enter_and_leave));
    assert_notes(f, "+1 +2 -3 +3 -3 +4 -4");
}

TEST(callbacks_start_on_routes_that_were_already_in_use) {
    for (int round = 0; round < 2; round++) {
        if (round) watch_health(f);
        weft_entity e = weft_spawn(w, WEFT_VALUE(Health, {1}));
        assert_ok(weft_add(w, e, Frozen));
        assert_ok(weft_remove(w, e, Frozen));
        assert_ok(weft_despawn(w, e));
    }
    assert_notes(f, "+1 -1 +1 -1");
}

TEST(new_query_hears_of_what_matches_already) {
    weft_spawn(w, WEFT_VALUE(Health, {1}));
    weft_spawn(w, WEFT_VALUE(Health, {2}));
    weft_spawn(w, WEFT_VALUE(Health, {3}), WEFT_DEFAULT(Frozen));
    watch_health(f);
    assert_notes(f, "+1 +2");
    assert_int_equal(f->calls, 1);
}

TEST(query_created_in_a_scope_hears_of_each_row_once) {
    weft_entity e = weft_spawn(w, WEFT_VALUE(Health, {1}));
    weft_defer(w);
    weft_spawn(w, WEFT_VALUE(Health, {2}));
    assert_ok(weft_despawn(w, e));
    watch_health(f);
    assert_ok(weft_commit(w));
    assert_notes(f, "+1 +2 -1");
}

TEST(batches_are_announced_as_ranges) {
    watch_health(f);
    weft_spawn(w, WEFT_VALUE(Health, {7}));
    f->calls = 0;
    BATCH(w, 2, WEFT_TYPE(Health));
    assert_notes(f, "+7 +100 +100");
    assert_ok(weft_batch_add(f->query, Position));
    assert_notes(f, "");
    assert_ok(weft_batch_add(f->query, Frozen));
    assert_notes(f, "-7 -100 -100");
    assert_ok(weft_batch_remove(QUERY_OF(w, Frozen), Frozen));
    assert_notes(f, "+7 +100 +100");
    assert_ok(weft_batch_despawn(f->query));
    assert_notes(f, "-7 -100 -100");
    assert_int_equal(f->calls, 4);
}

static void number_rows(weft_span *span, UNUSED void *ctx) {
    for (uint32_t i = 0; i < span->count; i++) weft_column_mut(span, Health)[i].points = (int32_t)i;
}

TEST(added_rows_already_hold_what_a_batch_writes) {
    watch_health(f);
    weft_batch_spawn(w, &(weft_batch_desc){2, {WEFT_TYPE(Health)}, .fill = {.run = number_rows}});
    BATCH(w, 2, WEFT_TYPE(Enemy));
    BATCH(w, 2, WEFT_TYPE(Marked));
    assert_ok(weft_batch_set(QUERY_OF(w, Enemy), WEFT_VALUE(Health, {5})));
    assert_ok(weft_batch_fill(QUERY_OF(w, Marked), Health, {.run = number_rows}));
    assert_notes(f, "+0 +1 +5 +5 +0 +1");
}

TEST(callbacks_follow_structure_and_not_enable_bits) {
    QUERY(w, .include = {WEFT_TYPE(Health), WEFT_TYPE(Shield)}, .on_added = note_added, .on_removed = note_removed,
          .ctx = f);
    weft_entity e = weft_spawn(w, WEFT_VALUE(Health, {1}), WEFT_DEFAULT(Shield));
    assert_notes(f, "+1");
    assert_ok(weft_set_enabled(w, e, Shield, true));
    assert_ok(weft_set_enabled(w, e, Shield, false));
    assert_ok(weft_add(w, e, weft_disabled));
    assert_notes(f, "-1");
}

TEST(edge_clean_up_and_cascades_are_announced) {
    QUERY(w, .include = {WEFT_TYPE(Health)},
          .include_any = {WEFT_TYPE(Likes), WEFT_TYPE(Owes), WEFT_TYPE(weft_child_of)}, .on_added = note_added,
          .on_removed = note_removed, .ctx = f);
    const weft_type *types[] = {WEFT_TYPE(Likes), WEFT_TYPE(Owes), WEFT_TYPE(weft_child_of)};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        Likes edge = {weft_spawn_empty(w), 0};
        weft_spawn(w, WEFT_VALUE(Health, {1}), weft_make_value(types[i], &edge));
        assert_ok(weft_despawn(w, edge.target));
        assert_notes(f, "+1 -1");
    }
}

static void note_and_spawn(weft_span *span, void *ctx) {
    note_removed(span, ctx);
    weft_spawn(span->world, WEFT_DEFAULT(Tracked));
}

TEST(clear_removes_each_added_row_and_drops_what_that_stages) {
    weft_spawn(w, WEFT_VALUE(Health, {1}));
    QUERY(w, .include = {WEFT_TYPE(Health)}, .on_removed = note_and_spawn, .ctx = f);
    assert_ok(weft_clear_entities(w));
    assert_notes(f, "-1");
    assert_int_equal(weft_world_stats(w).entities, 0);
    assert_live(f, 0);
}

TEST(restore_and_destroying_the_query_are_silent) {
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    weft_entity e = weft_spawn(w, WEFT_VALUE(Health, {1}));
    assert_ok(weft_checkpoint_save(checkpoint));
    watch_health(f);
    assert_ok(weft_despawn(w, e));
    weft_spawn(w, WEFT_VALUE(Health, {2}), WEFT_DEFAULT(Enemy));
    assert_notes(f, "+1 -1 +2");
    assert_ok(weft_checkpoint_restore(checkpoint));
    weft_query_destroy(f->query);
    assert_ok(weft_despawn(w, e));
    assert_notes(f, "");
}

static void add_and_remove_again(weft_span *span, void *ctx) {
    note_removed(span, ctx);
    assert_ok(weft_add(span->world, span->entities[0], Marked));
    assert_ok(weft_remove(span->world, span->entities[0], Health));
}

static void remove_health(weft_world *w, fixture *f) { assert_ok(weft_remove(w, f->a, Health)); }

PATH_TEST(removal_callback_may_add_to_and_remove_again_from_its_entity) {
    f->query = QUERY(w, .include = {WEFT_TYPE(Health)}, .on_removed = add_and_remove_again, .ctx = f);
    f->a = weft_spawn(w, WEFT_VALUE(Health, {1}));
    assert_ok(on_path(f, remove_health));
    f->b = weft_spawn(w, WEFT_VALUE(Health, {2}));
    assert_ok(weft_batch_remove(f->query, Health));
    assert_ok(weft_despawn(w, weft_spawn(w, WEFT_VALUE(Health, {3}))));
    assert_notes(f, "-1 -2 -3");
    assert_matches(QUERY_OF(w, Marked), f->a, f->b);
}

static void despawn_rows(weft_span *span, UNUSED void *ctx) {
    for (uint32_t i = 0; i < span->count; i++) assert_ok(weft_despawn(span->world, span->entities[i]));
}

TEST(callback_may_despawn_the_rows_that_it_is_given) {
    QUERY(w, .include = {WEFT_TYPE(Health)}, .on_added = despawn_rows, .on_removed = despawn_rows);
    watch_health(f);
    OBSERVE(w, WEFT_WORLD, weft_on_despawn, .run = observer_says, .ctx = SAYS(f, "gone"));
    assert_false(weft_is_alive(w, weft_spawn(w, WEFT_VALUE(Health, {1}))));
    assert_notes(f, "gone +1 -1");
    BATCH(w, 2, WEFT_TYPE(Health));
    assert_notes(f, "gone gone +100 +100 -100 -100");
}

static void destroy_watcher(UNUSED weft_span *span, void *ctx) {
    fixture *f = ctx;
    weft_query_destroy(f->query);
    f->query = NULL;
}

TEST(query_destroyed_by_a_callback_hears_no_more) {
    int added = 0;
    weft_query *first = QUERY(w, .include = {WEFT_TYPE(Health)}, .on_added = destroy_watcher, .ctx = f);
    watch_health(f);
    QUERY(w, .include = {WEFT_TYPE(Health)}, .on_added = count_rows, .ctx = &added);
    weft_spawn(w, WEFT_DEFAULT(Health));
    f->query = first;
    weft_spawn(w, WEFT_DEFAULT(Health));
    weft_spawn(w, WEFT_DEFAULT(Health));
    assert_notes(f, "");
    assert_int_equal(added, 3);
}

static void start_watching(UNUSED weft_span *span, void *ctx) {
    fixture *f = ctx;
    if (!f->query) watch_health(f);
}

TEST(query_created_by_a_callback_gets_balanced_calls) {
    QUERY(w, .include = {WEFT_TYPE(Health)}, .on_added = start_watching, .on_removed = start_watching, .ctx = f);
    weft_entity e = weft_spawn(w, WEFT_VALUE(Health, {1}));
    assert_notes(f, "+1");
    weft_query_destroy(f->query);
    f->query = NULL;
    assert_ok(weft_despawn(w, e));
    assert_notes(f, "+1 -1");
}

static void note_filled(UNUSED const weft_archetype *archetype, void *ctx) { note(ctx, "filled"); }

static void note_emptied(const weft_archetype *archetype, void *ctx) {
    assert_int_equal(weft_archetype_count(archetype), 0);
    note(ctx, "emptied");
}

static weft_query *watch_archetypes(fixture *f) {
    return QUERY(f->w, .include = {WEFT_TYPE(Health)}, .on_removed = note_removed, .ctx = f,
                 .on_activated = note_filled, .on_deactivated = note_emptied);
}

TEST(archetypes_tell_when_they_fill_and_empty) {
    weft_entity a = weft_spawn(w, WEFT_VALUE(Health, {1}));
    weft_query *query = watch_archetypes(f);
    assert_notes(f, "filled");
    weft_entity b = weft_spawn(w, WEFT_VALUE(Health, {2}));
    assert_ok(weft_add(w, a, Enemy));
    assert_notes(f, "filled");
    assert_ok(weft_add(w, b, Enemy));
    assert_notes(f, "emptied");
    assert_ok(weft_batch_despawn(query));
    assert_notes(f, "-1 -2 emptied");
    BATCH(w, 1, WEFT_TYPE(Health));
    assert_ok(weft_clear_entities(w));
    assert_notes(f, "filled -100 emptied");
}

TEST(restore_tells_which_archetypes_filled_or_emptied) {
    weft_checkpoint *empty = weft_checkpoint_create(w), *full = weft_checkpoint_create(w);
    assert_ok(weft_checkpoint_save(empty));
    weft_spawn(w, WEFT_DEFAULT(Health));
    assert_ok(weft_checkpoint_save(full));
    watch_archetypes(f);
    assert_ok(weft_checkpoint_restore(full));
    assert_notes(f, "filled");
    assert_ok(weft_checkpoint_restore(empty));
    assert_notes(f, "emptied");
    assert_ok(weft_checkpoint_restore(full));
    assert_notes(f, "filled");
}

static void douse(weft_span *span, UNUSED void *ctx) {
    for (uint32_t i = 0; i < span->count; i++)
        assert_ok(weft_set_enabled(span->world, span->entities[i], Burning, false));
}

TEST(flips_of_on_added_are_dropped_during_a_load) {
    QUERY(w, .include = {WEFT_TYPE(Burning)}, .on_added = douse);
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Burning));
    assert_false(weft_is_enabled(w, e, Burning));
    assert_ok(weft_set_enabled(w, e, Burning, true));
    weft_bytes save;
    assert_ok(weft_save_memory(w, &save, NULL));
    assert_ok(weft_load_memory(w, save.data, save.size, NULL));
    weft_bytes_free(w, &save);
    assert_true(weft_is_enabled(w, e, Burning));
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
