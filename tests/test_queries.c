/* Queries: matching, filters, order and descs. */
#include "support/support.h"

TEST(include_needs_all_and_exclude_rejects_any) {
    weft_query *early = QUERY(w, .include = {WEFT_TYPE(Position), WEFT_TYPE(Velocity)},
                              .exclude = {WEFT_TYPE(Frozen), WEFT_TYPE(Enemy)});
    weft_entity a = weft_spawn(w, WEFT_DEFAULT(Position), WEFT_DEFAULT(Velocity));
    weft_entity b = weft_spawn(w, WEFT_DEFAULT(Position), WEFT_DEFAULT(Velocity), WEFT_DEFAULT(Health));
    weft_spawn(w, WEFT_DEFAULT(Position));
    weft_spawn(w, WEFT_DEFAULT(Velocity));
    weft_spawn(w, WEFT_DEFAULT(Position), WEFT_DEFAULT(Velocity), WEFT_DEFAULT(Frozen));
    weft_spawn(w, WEFT_DEFAULT(Position), WEFT_DEFAULT(Velocity), WEFT_DEFAULT(Enemy));
    assert_matches(early, a, b);
    assert_matches(checked_query(w, weft_query_describe(early)), a, b);
}

TEST(include_any_needs_one_and_matches_once) {
    const weft_query_desc desc = {.include_any = {WEFT_TYPE(Frozen), WEFT_TYPE(Enemy)}};
    weft_query *early = checked_query(w, &desc);
    weft_entity a = weft_spawn(w, WEFT_DEFAULT(Frozen)), b = weft_spawn(w, WEFT_DEFAULT(Enemy), WEFT_DEFAULT(Position));
    weft_entity both = weft_spawn(w, WEFT_DEFAULT(Frozen), WEFT_DEFAULT(Enemy));
    weft_spawn(w, WEFT_DEFAULT(Position));
    assert_matches(early, a, b, both);
    assert_matches(checked_query(w, &desc), a, b, both);
    assert_matches(QUERY(w, .include = {WEFT_TYPE(Position)}, .include_any = {WEFT_TYPE(Frozen), WEFT_TYPE(Enemy)}), b);
}

TEST(query_without_terms_matches_every_entity) {
    weft_query *all = QUERY(w, .name = "all");
    weft_entity bare = weft_spawn_empty(w), placed = weft_spawn(w, WEFT_DEFAULT(Position));
    assert_matches(all, bare, placed);
    assert_matches(QUERY(w, .absent = {WEFT_TYPE(Position)}), bare);
}

TEST(repeated_term_counts_once_and_contradiction_matches_nothing) {
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Position), WEFT_DEFAULT(Burning));
    assert_matches(QUERY(w, .include = {WEFT_TYPE(Position), WEFT_TYPE(Position)}, .present = {WEFT_TYPE(Position)}),
                   e);
    assert_no_matches(QUERY(w, .include = {WEFT_TYPE(Position)}, .exclude = {WEFT_TYPE(Position)}));
    assert_no_matches(QUERY(w, .include = {WEFT_TYPE(Burning)}, .exclude = {WEFT_TYPE(Burning)}));
}

TEST(span_is_a_whole_archetype_with_contiguous_columns) {
    enum { COUNT = 1000 };
    weft_entity first = WEFT_NONE;
    for (int32_t i = 0; i < COUNT; i++) {
        weft_entity e = weft_spawn(w, WEFT_VALUE(Health, {i}));
        if (!i) first = e;
    }
    WEFT_EACH(span, QUERY_OF(w, Health)) {
        f->calls++;
        assert_ptr_equal(span->world, w);
        assert_ptr_equal(span->archetype, weft_archetype_of(w, first));
        assert_int_equal(span->first_row, 0);
        assert_int_equal(span->count, COUNT);
        const Health *health = weft_column(span, Health);
        for (uint32_t i = 0; i < COUNT; i++) assert_ptr_equal(weft_get(w, span->entities[i], Health), &health[i]);
        assert_ptr_equal(weft_column_mut(span, Health), health);
    }
    assert_int_equal(f->calls, 1);
}

TEST(column_that_the_query_does_not_name_is_there_or_null) {
    weft_spawn(w, WEFT_DEFAULT(Position));
    weft_spawn(w, WEFT_DEFAULT(Position), WEFT_VALUE(Health, {7}));
    weft_type by_name = {.name = "Health"};
    WEFT_EACH(span, QUERY_OF(w, Position)) {
        const Health *health = weft_column(span, Health);
        assert_ptr_equal(health, weft_get(w, span->entities[0], Health));
        assert_ptr_equal(weft_column_mut(span, Health), health);
        assert_ptr_equal(weft_column_raw(span, &by_name), health);
        assert_ptr_equal(weft_column_mut_raw(span, &by_name), health);
        assert_null(weft_column(span, Hit));
        f->calls += health ? health->points : 0;
    }
    assert_int_equal(f->calls, 7);
}

TEST(column_refuses_a_handle_of_another_size) {
    weft_spawn(w, WEFT_DEFAULT(Position));
    weft_type larger = {.name = "Position", .size = 16, .align = 4};
    WEFT_EACH(span, QUERY_OF(w, Position)) {
        assert_nothing(f, weft_column_raw(span, &larger), WEFT_ERROR_CONFLICT, "weft_column", "Position");
        assert_nothing(f, weft_column_mut_raw(span, &larger), WEFT_ERROR_CONFLICT, "weft_column_mut", "Position");
    }
}

TEST(disabled_entities_match_only_where_asked_for) {
    weft_entity shown = weft_spawn(w, WEFT_DEFAULT(Position));
    weft_entity hidden = weft_spawn(w, WEFT_DEFAULT(Position), WEFT_DEFAULT(weft_disabled));
    assert_matches(QUERY_OF(w, Position), shown);
    assert_matches(QUERY(w, .include = {WEFT_TYPE(Position)}, .kind = WEFT_QUERY_RENDER), shown);
    assert_matches(QUERY(w, .include = {WEFT_TYPE(Position), WEFT_TYPE(weft_disabled)}), hidden);
    assert_matches(QUERY(w, .present = {WEFT_TYPE(weft_disabled)}), hidden);
    assert_matches(QUERY(w, .include_any = {WEFT_TYPE(Position), WEFT_TYPE(weft_disabled)}), shown, hidden);
    assert_matches(QUERY(w, .include = {WEFT_TYPE(Position)}, .with_disabled = true), shown, hidden);
    assert_matches(QUERY(w, .exclude = {WEFT_TYPE(weft_disabled)}, .with_disabled = true), shown);
}

TEST(only_logic_queries_leave_out_paused_entities) {
    weft_entity running = weft_spawn(w, WEFT_DEFAULT(Position));
    weft_entity paused = weft_spawn(w, WEFT_DEFAULT(Position), WEFT_DEFAULT(weft_paused));
    assert_matches(QUERY_OF(w, Position), running, paused);
    assert_matches(QUERY(w, .include = {WEFT_TYPE(Position)}, .kind = WEFT_QUERY_RENDER), running, paused);
    assert_matches(QUERY(w, .include = {WEFT_TYPE(Position)}, .kind = WEFT_QUERY_LOGIC), running);
    assert_matches(QUERY(w, .include = {WEFT_TYPE(weft_paused)}, .kind = WEFT_QUERY_LOGIC), paused);
    assert_matches(QUERY(w, .exclude = {WEFT_TYPE(weft_paused)}), running);
}

TEST(temp_query_keeps_the_archetypes_that_held_rows) {
    weft_entity a = weft_spawn(w, WEFT_DEFAULT(Position));
    assert_ok(weft_despawn(w, weft_spawn(w, WEFT_DEFAULT(Position), WEFT_DEFAULT(Frozen))));
    weft_query *temp = QUERY(w, .include = {WEFT_TYPE(Position)}, .temp = true);
    weft_entity b = weft_spawn(w, WEFT_DEFAULT(Position));
    weft_spawn(w, WEFT_DEFAULT(Position), WEFT_DEFAULT(Frozen));
    weft_spawn(w, WEFT_DEFAULT(Position), WEFT_DEFAULT(Enemy));
    assert_matches(temp, a, b);
    weft_query_destroy(temp);
}

TEST(destroyed_queries_return_their_memory) {
    weft_spawn(w, WEFT_DEFAULT(Position));
    size_t bytes = 0;
    for (int round = 0; round < 50; round++) {
        weft_query_destroy(QUERY(w, "temp", .include = {WEFT_TYPE(Position)}, .temp = true));
        weft_query_destroy(QUERY(w, "any", .include_any = {WEFT_TYPE(Position), WEFT_TYPE(Health)}));
        weft_query_destroy(QUERY(w, "watcher", .on_added = count_rows, .ctx = &f->calls));
        if (!round) bytes = f->heap.bytes;
    }
    assert_int_equal(f->heap.bytes, bytes);
    weft_spawn(w, WEFT_DEFAULT(Position), WEFT_DEFAULT(Health));
    assert_int_equal(f->calls, 50);
}

TEST(desc_is_copied_and_can_be_read_back) {
    char name[] = "movers";
    weft_type handle = {.name = "Position"};
    weft_query_desc desc = {name, .include = {&handle}, .exclude = {WEFT_TYPE(Frozen)}, .kind = WEFT_QUERY_LOGIC};
    weft_query *query = checked_query(w, &desc);
    name[0] = '?';
    handle = (weft_type){0};
    desc.exclude[0] = NULL;
    const weft_query_desc *kept = weft_query_describe(query);
    assert_string_equal(kept->name, "movers");
    assert_string_equal(kept->include[0]->name, "Position");
    assert_string_equal(kept->exclude[0]->name, "Frozen");
    assert_true(!kept->include[1] && !kept->exclude[1] && kept->kind == WEFT_QUERY_LOGIC);
    weft_spawn(w, WEFT_DEFAULT(Position), WEFT_DEFAULT(Frozen));
    assert_no_matches(query);
}

enum { MIXES = 32 };

static void spawn_mix(weft_world *w, int32_t mix) {
    const weft_type *types[] = {WEFT_TYPE(Position), WEFT_TYPE(Velocity), WEFT_TYPE(Frozen), WEFT_TYPE(Enemy),
                                WEFT_TYPE(Marked)};
    weft_entity e = weft_spawn(w, WEFT_VALUE(Health, {mix}));
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (mix >> i & 1) assert_ok(weft_add_raw(w, e, types[i]));
}

static void note_health(weft_span *span, void *ctx) {
    for (uint32_t i = 0; i < span->count; i++) note(ctx, "%d", weft_column(span, Health)[i].points);
}

TEST(archetype_order_depends_on_signatures_alone) {
    static fixture other;
    weft_world *second = fixture_open_bare(&other, NULL);
    const weft_type *reversed[] = {WEFT_TYPE(Marked), WEFT_TYPE(Enemy),    WEFT_TYPE(Frozen),
                                   WEFT_TYPE(Health), WEFT_TYPE(Velocity), WEFT_TYPE(Position)};
    for (size_t i = 0; i < COUNT_OF(reversed); i++)
        assert_ok(weft_register_raw(second, &(weft_type_desc){.type = reversed[i]}));
    weft_query *early = QUERY_OF(w, Health);
    for (int32_t i = 0; i < MIXES; i++) {
        spawn_mix(w, i);
        spawn_mix(second, (i * 13 + 5) % MIXES);
        if (i % 8 == 0) assert_int_equal(collect(early, NULL, 0), i + 1);
    }
    WEFT_EACH(span, early) note_health(span, f);
    WEFT_EACH(span, QUERY_OF(second, Health)) note_health(span, &other);
    assert_notes(&other, f->notes);
    WEFT_EACH_MATCH(span, second, {.include = {WEFT_TYPE(Health)}}) note_health(span, &other);
    assert_notes(&other, f->notes);
    assert_ok(weft_archetypes_with(second, Health, note_health, &other));
    assert_notes(&other, f->notes);
    assert_ok(weft_archetypes_each(second, note_health, &other));
    assert_notes(&other, f->notes);
    fixture_close(&other);
}

TEST(every_list_refuses_an_unregistered_type_or_a_resource) {
    weft_query_desc desc = {.name = "odd"};
    const weft_type **lists[] = {desc.include,
                                 desc.include_any,
                                 desc.exclude,
                                 desc.disabled,
                                 desc.present,
                                 desc.absent,
                                 desc.changed,
                                 &desc.targeting[0].relationship,
                                 &desc.not_targeting[0].relationship};
    desc.targeting[0].target = desc.not_targeting[0].target = weft_spawn_empty(w);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        *lists[i] = WEFT_TYPE(Unregistered);
        assert_nothing(f, weft_query_create(w, &desc), WEFT_ERROR_MISSING, "weft_query_create", "Unregistered");
        *lists[i] = WEFT_TYPE(Score);
        assert_nothing(f, weft_query_create(w, &desc), WEFT_ERROR_ARGUMENT, "weft_query_create", "Score");
        *lists[i] = NULL;
    }
}

static void ignore_archetype(UNUSED const weft_archetype *archetype, UNUSED void *ctx) {}

TEST(desc_that_cannot_work_is_refused_by_name) {
    const weft_query_desc descs[] = {
        {"odd", .temp = true, .on_added = count_rows},
        {"odd", .temp = true, .on_removed = count_rows},
        {"odd", .temp = true, .on_activated = ignore_archetype},
        {"odd", .temp = true, .on_deactivated = ignore_archetype},
        {"odd", .kind = (weft_query_kind)3},
        {"odd", .disabled = {WEFT_TYPE(Position)}},
    };
    for (size_t i = 0; i < COUNT_OF(descs); i++)
        assert_nothing(f, weft_query_create(w, &descs[i]), WEFT_ERROR_ARGUMENT, "weft_query_create", "odd");
}

TEST(query_still_finds_its_matches_after_its_first_term_becomes_common) {
    weft_query *query = QUERY(w, .include = {WEFT_TYPE(Position), WEFT_TYPE(Health)});
    for (int32_t i = 0; i < 40; i++) weft_spawn(w, WEFT_DEFAULT(Position), WEFT_VALUE(Likes, {weft_spawn_empty(w), i}));
    weft_spawn(w, WEFT_DEFAULT(Position), WEFT_DEFAULT(Health));
    for (int32_t i = 0; i < 200; i++) weft_spawn(w, WEFT_DEFAULT(Health), WEFT_VALUE(Likes, {weft_spawn_empty(w), i}));
    weft_spawn(w, WEFT_DEFAULT(Position), WEFT_DEFAULT(Health), WEFT_DEFAULT(Velocity));
    assert_int_equal(weft_query_count(query), 2);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
