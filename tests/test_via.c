/* Via terms: what they match and reach, and what is refused. */
#include "support/buffers.h"
#include "support/moments.h"
#include "support/sparse.h"

#define T WEFT_TYPE
#define PARENT T(weft_child_of)
#define VIA(w, ...) QUERY(w, .include = {T(Position)}, .via = {{__VA_ARGS__}})

static weft_entity unit(weft_world *w) { return weft_spawn(w, WEFT_DEFAULT(Position)); }
static weft_entity enemy(weft_world *w) { return weft_spawn(w, WEFT_DEFAULT(Enemy)); }

static weft_entity unit_under(weft_world *w, weft_entity parent) {
    return weft_spawn(w, WEFT_DEFAULT(Position), WEFT_VALUE(weft_child_of, {parent}));
}

/* What a term reaches from an entity that a loop must visit. */
static weft_entity reached_by(weft_query *query, uint32_t term, weft_entity e) {
    WEFT_EACH(span, query) {
        WEFT_ROWS(row, span) {
            if (span->entities[row] == e) return weft_span_via(span, term, row);
        }
    }
    fail_msg("the loop did not visit the entity");
    return WEFT_NONE;
}

#define assert_reaches(query, e, wanted) assert_int_equal(reached_by(query, 0, e), wanted)

TEST(child_matches_while_its_parent_has_the_tag) {
    weft_entity red = enemy(w), blue = weft_spawn(w, WEFT_DEFAULT(Health));
    weft_entity raider = unit_under(w, red), guard = unit_under(w, blue), loner = unit(w);
    weft_query *hostile = VIA(w, .path = {PARENT}, .include = {T(Enemy)});
    assert_matches(hostile, raider);
    assert_reaches(hostile, raider, red);
    assert_ok(weft_add(w, blue, Enemy));
    assert_matches(hostile, raider, guard);
    assert_ok(weft_remove(w, red, Enemy));
    assert_matches(hostile, guard);
    assert_ok(weft_set(w, raider, weft_child_of, {blue}));
    assert_ok(weft_set(w, guard, weft_child_of, {red}));
    assert_ok(weft_set(w, loner, weft_child_of, {blue}));
    assert_matches(hostile, raider, loner);
}

TEST(path_mixes_every_kind_of_relationship) {
    weft_entity last = enemy(w), third = weft_spawn(w, WEFT_VALUE(Owes, {last, 1}));
    weft_entity second = weft_spawn(w, WEFT_VALUE(Likes, {third, 1}));
    weft_entity first = weft_spawn(w, WEFT_VALUE(Follows, {second, 1})), e = unit_under(w, first);
    weft_query *query = VIA(w, .path = {PARENT, T(Follows), T(Likes), T(Owes)}, .include = {T(Enemy)});
    assert_reaches(query, e, last);
    assert_ok(weft_remove_edge(w, second, Likes, third));
    assert_no_matches(query);
}

TEST(path_of_the_greatest_length_is_followed_to_its_end) {
    weft_entity line[WEFT_MAX_PATH + 2] = {enemy(w)};
    weft_query_desc desc = {.via = {{.include = {T(Enemy)}}}};
    for (size_t i = 1; i < COUNT_OF(line); i++) line[i] = unit_under(w, line[i - 1]);
    for (int i = 0; i < WEFT_MAX_PATH; i++) desc.via[0].path[i] = PARENT;
    assert_matches(checked_query(w, &desc), line[WEFT_MAX_PATH]);
}

TEST(term_without_lists_matches_whatever_reaches_an_entity) {
    weft_entity root = unit(w), child = unit_under(w, root), grandchild = unit_under(w, child);
    assert_matches(VIA(w, .path = {PARENT, PARENT}), grandchild);
    assert_matches(VIA(w, .path = {PARENT, PARENT}, .negate = true), root, child);
}

TEST(lowest_of_the_matching_targets_is_reached) {
    weft_entity neutral = weft_spawn(w, WEFT_DEFAULT(Health)), low = enemy(w), high = enemy(w), e = unit(w);
    const weft_entity targets[] = {high, neutral, low};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        assert_ok(weft_set(w, e, Likes, {targets[i], 0}));
        assert_ok(weft_set(w, e, Owes, {targets[i], 0}));
    }
    weft_query *dense = VIA(w, .path = {T(Likes)}, .include = {T(Enemy)});
    weft_query *sparse = VIA(w, .path = {T(Owes)}, .include = {T(Enemy)});
    assert_reaches(dense, e, low);
    assert_reaches(sparse, e, low);
    assert_ok(weft_despawn(w, low));
    assert_reaches(dense, e, high);
    assert_reaches(sparse, e, high);
}

TEST(lowest_end_is_reached_whichever_way_leads_there) {
    weft_entity low = enemy(w), high = enemy(w), e = unit(w);
    assert_ok(weft_set(w, e, Owes, {weft_spawn(w, WEFT_VALUE(weft_child_of, {high})), 0}));
    assert_ok(weft_set(w, e, Owes, {weft_spawn(w, WEFT_VALUE(weft_child_of, {low})), 0}));
    assert_reaches(VIA(w, .path = {T(Owes), PARENT}, .include = {T(Enemy)}), e, low);
}

TEST(repeat_reaches_the_nearest_ancestor) {
    weft_entity root = enemy(w), upper = unit_under(w, root), middle = unit_under(w, upper);
    weft_entity leaf = unit_under(w, middle);
    weft_query *query = VIA(w, .path = {PARENT}, .include = {T(Enemy)}, .repeat = true);
    assert_reaches(query, leaf, root);
    assert_ok(weft_add(w, upper, Enemy));
    assert_reaches(query, leaf, upper);
    assert_reaches(query, upper, root);
}

TEST(repeat_tests_only_the_ends_of_whole_rounds) {
    weft_entity line[6] = {enemy(w)};
    for (size_t i = 1; i < COUNT_OF(line); i++) line[i] = unit_under(w, line[i - 1]);
    assert_matches(VIA(w, .path = {PARENT, PARENT}, .include = {T(Enemy)}, .repeat = true), line[2], line[4]);
}

TEST(cycle_ends_and_can_lead_back_to_the_row) {
    weft_entity a = unit(w), b = unit(w);
    weft_query *query = VIA(w, .path = {T(Owes)}, .include = {T(Enemy)}, .repeat = true);
    assert_ok(weft_set(w, a, Owes, {b, 0}));
    assert_ok(weft_add(w, a, Enemy));
    assert_no_matches(query);
    assert_ok(weft_set(w, b, Owes, {a, 0}));
    assert_matches(query, a, b);
    assert_reaches(query, a, a);
    assert_ok(weft_remove(w, a, Enemy));
    assert_no_matches(query);
}

TEST(negated_term_matches_the_rest_and_reaches_nothing) {
    weft_entity root = unit(w), child = unit_under(w, root);
    unit_under(w, enemy(w));
    weft_query *query = VIA(w, .path = {PARENT}, .include = {T(Enemy)}, .negate = true);
    assert_matches(query, root, child);
    assert_reaches(query, child, WEFT_NONE);
}

SPARSE_TEST(lists_take_every_kind_of_type) {
    assert_ok(register_buffers(w));
    const weft_type *types[] = {T(Health), T(Frozen), T(Burning), T(Poison), T(Selected), T(Step), T(Cargo)};
    weft_entity parent = weft_spawn(w, WEFT_DEFAULT(Velocity)), child = unit_under(w, parent);
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        weft_query *has = VIA(w, .path = {PARENT}, .include = {types[i]});
        weft_query *lacks = VIA(w, .path = {PARENT}, .exclude = {types[i]});
        assert_no_matches(has);
        assert_matches(lacks, child);
        assert_ok(weft_add_raw(w, parent, types[i]));
        assert_matches(has, child);
        assert_no_matches(lacks);
    }
    weft_query *related = VIA(w, .path = {PARENT}, .include = {T(Likes), T(Owes)});
    assert_ok(weft_set(w, parent, Likes, {child, 0}));
    assert_no_matches(related);
    assert_ok(weft_set(w, parent, Owes, {child, 0}));
    assert_matches(related, child);
}

TEST(type_that_is_switched_off_counts_as_lacking) {
    weft_entity parent = weft_spawn(w, WEFT_DEFAULT(Burning)), child = unit_under(w, parent);
    weft_query *on = VIA(w, .path = {PARENT}, .include = {T(Burning)});
    weft_query *off = VIA(w, .path = {PARENT}, .exclude = {T(Burning)});
    assert_matches(on, child);
    assert_no_matches(off);
    assert_ok(weft_set_enabled(w, parent, Burning, false));
    assert_no_matches(on);
    assert_matches(off, child);
}

TEST(disabled_entity_is_reached_but_stays_out_of_the_rows) {
    weft_entity parent = weft_spawn(w, WEFT_DEFAULT(weft_disabled)), child = unit_under(w, parent);
    assert_ok(weft_add(w, unit_under(w, parent), weft_disabled));
    assert_matches(VIA(w, .path = {PARENT}), child);
    assert_matches(VIA(w, .path = {PARENT}, .include = {T(weft_disabled)}), child);
}

TEST(each_of_the_most_terms_must_hold_and_has_its_own_entity) {
    const weft_type *tags[WEFT_MAX_VIA];
    weft_entity e = unit(w), targets[WEFT_MAX_VIA];
    weft_query_desc desc = {0};
    register_numbered(w, "Tag", tags, WEFT_MAX_VIA);
    for (uint32_t i = 0; i < WEFT_MAX_VIA; i++) {
        desc.via[i] = (weft_via){.path = {T(Owes)}, .include = {tags[i]}};
        assert_ok(weft_add_raw(w, targets[i] = enemy(w), tags[i]));
    }
    weft_query *query = checked_query(w, &desc);
    for (uint32_t i = 0; i < WEFT_MAX_VIA; i++) {
        assert_no_matches(query);
        assert_ok(weft_set(w, e, Owes, {targets[i], 0}));
    }
    for (uint32_t i = 0; i < WEFT_MAX_VIA; i++) assert_int_equal(reached_by(query, i, e), targets[i]);
    WEFT_EACH_MATCH(span, w,
                    {.via = {desc.via[0], desc.via[1], desc.via[2], desc.via[3], desc.via[4], desc.via[5], desc.via[6],
                             desc.via[7]}}) {
        f->calls += weft_span_via(span, WEFT_MAX_VIA - 1, 0) == targets[WEFT_MAX_VIA - 1];
    }
    assert_int_equal(f->calls, 1);
}

TEST(term_holds_beside_more_enable_bits_than_a_filter_takes) {
    enum { SWITCHES = 16 };
    weft_query_desc desc = {.via = {{.path = {PARENT}, .include = {T(Enemy)}}}};
    weft_entity raider = unit_under(w, enemy(w)), guard = unit_under(w, unit(w));
    char names[SWITCHES][8];
    weft_type switches[SWITCHES];
    for (int i = 0; i < SWITCHES; i++) {
        (void)snprintf(names[i], sizeof names[i], "On%c", 'a' + i);
        switches[i] = (weft_type){.name = names[i], .align = 1};
        assert_ok(weft_register_raw(w, &(weft_type_desc){desc.include[i] = &switches[i], .enableable = true}));
        assert_ok(weft_add_raw(w, raider, &switches[i]));
        assert_ok(weft_add_raw(w, guard, &switches[i]));
    }
    assert_matches(checked_query(w, &desc), raider);
    desc.via[0].negate = true;
    assert_matches(checked_query(w, &desc), guard);
}

TEST(span_via_gives_none_for_what_is_no_term_or_row) {
    weft_entity parent = enemy(w), child = unit_under(w, parent);
    WEFT_EACH_MATCH(span, w, {.targeting = {{PARENT, parent}}, .via = {{.path = {PARENT}}}}) {
        assert_int_equal(weft_span_via(span, 0, 0), parent);
        assert_int_equal(weft_span_via(span, 0, 1), WEFT_NONE);
        assert_int_equal(weft_span_via(span, 1, 0), WEFT_NONE);
        assert_int_equal(weft_span_via(span, UINT32_MAX, 0), WEFT_NONE);
        f->calls++;
    }
    assert_int_equal(f->calls, 1);
    weft_span whole;
    assert_int_equal(weft_span_via(weft_archetype_span(w, weft_archetype_of(w, child), &whole), 0, 0), WEFT_NONE);
    assert_int_equal(weft_span_via(NULL, 0, 0), WEFT_NONE);
}

TEST(described_desc_has_the_terms) {
    const weft_via *via = weft_query_describe(VIA(w, .path = {PARENT}, .exclude = {T(Enemy)}, .repeat = true))->via;
    assert_string_equal(via[0].path[0]->name, "weft_child_of");
    assert_string_equal(via[0].exclude[0]->name, "Enemy");
    assert_true(via[0].repeat);
    assert_null(via[WEFT_MAX_VIA - 1].path[0]);
}

/* ---- Changes ---- */

TEST(entity_in_the_slot_of_a_dead_target_is_judged_for_itself) {
    weft_entity old = enemy(w), e = weft_spawn(w, WEFT_DEFAULT(Position), WEFT_VALUE(Owes, {old, 0}));
    weft_query *query = VIA(w, .path = {T(Owes)}, .include = {T(Enemy)});
    assert_matches(query, e);
    assert_ok(weft_despawn(w, old));
    weft_entity heir = weft_spawn(w, WEFT_DEFAULT(Health));
    assert_int_equal(slot_of(heir), slot_of(old));
    assert_ok(weft_set(w, e, Owes, {heir, 0}));
    assert_no_matches(query);
    assert_ok(weft_add(w, heir, Enemy));
    assert_reaches(query, e, heir);
}

static void count_hostile(weft_span *span, void *ctx) {
    fixture *f = ctx;
    (void)span;
    f->calls += 1 + (int)weft_query_count(f->query);
}

TEST(placeholder_is_judged_anew_once_it_is_filled_in) {
    enum { SOURCE = 100, LATER };
    f->query = VIA(w, .path = {T(Owes)}, .include = {T(Enemy)});
    QUERY(w, .include = {T(Owes)}, .on_added = count_hostile, .ctx = f);
    weft_defer(w);
    assert_ok(weft_spawn_at(w, SOURCE, WEFT_DEFAULT(Position), WEFT_VALUE(Owes, {LATER, 0})));
    assert_ok(weft_spawn_at(w, LATER, WEFT_DEFAULT(Enemy)));
    assert_ok(weft_commit(w));
    assert_int_equal(f->calls, 1);
    assert_reaches(f->query, SOURCE, LATER);
}

/* The batch takes the first placeholder's row away before it tells of the second. */
TEST(target_that_had_no_row_during_one_count_is_found_by_the_next) {
    const weft_entity parents[] = {10, 11};
    f->query = VIA(w, .path = {PARENT}, .include = {T(Enemy)});
    QUERY(w, .include = {T(weft_placeholder)}, .on_removed = count_hostile, .ctx = f);
    assert_ok(weft_spawn_at(w, 1, WEFT_DEFAULT(Position), WEFT_VALUE(weft_child_of, {parents[0]})));
    assert_ok(weft_spawn_at(w, 2, WEFT_VALUE(weft_child_of, {parents[1]})));
    assert_ok(weft_batch_spawn_at(w, parents, &(weft_batch_desc){.count = 2, .types = {T(Enemy)}}));
    assert_reaches(f->query, 1, parents[0]);
}

TEST(flip_in_a_loop_shows_when_the_loop_has_ended) {
    weft_entity parents[3], children[3];
    for (int i = 0; i < 3; i++) {
        parents[i] = weft_spawn(w, WEFT_DEFAULT(Burning));
        children[i] = unit_under(w, parents[i]);
    }
    assert_ok(weft_set_enabled(w, parents[1], Burning, false));
    weft_query *query = VIA(w, .path = {PARENT}, .include = {T(Burning)});
    weft_query *other = VIA(w, .path = {PARENT}, .include = {T(Burning)});
    WEFT_EACH(span, query) {
        for (int i = 0; i < 3; i++) assert_ok(weft_set_enabled(w, parents[i], Burning, i == 1));
        assert_matches(query, children[0], children[2]);
        assert_matches(other, children[1]);
        assert_int_equal(span->count, 1);
        assert_int_equal(weft_span_via(span, 0, 0), parents[2 * f->calls++]);
    }
    assert_int_equal(f->calls, 2);
    assert_matches(query, children[1]);
}

TEST(loop_from_a_desc_keeps_its_answers_too) {
    weft_entity last = WEFT_NONE;
    for (int i = 0; i < 3; i++) unit_under(w, last = i == 1 ? unit(w) : weft_spawn(w, WEFT_DEFAULT(Burning)));
    WEFT_EACH_MATCH(span, w, {.via = {{.path = {PARENT}, .include = {T(Burning)}}}}) {
        assert_ok(weft_set_enabled(w, last, Burning, false));
        f->calls += (int)span->count;
    }
    assert_int_equal(f->calls, 2);
}

TEST(staged_batch_selects_at_its_turn) {
    weft_entity parent = weft_spawn(w, WEFT_DEFAULT(Health)), child = unit_under(w, parent);
    unit_under(w, unit(w));
    f->query = VIA(w, .path = {PARENT}, .include = {T(Enemy)});
    WEFT_EACH(span, QUERY_OF(w, Health)) {
        assert_no_matches(f->query);
        assert_ok(weft_add(w, parent, Enemy));
        assert_ok(weft_batch_add(f->query, Marked));
    }
    assert_matches(QUERY_OF(w, Marked), child);
}

TEST(batch_that_changes_what_is_reached_selects_first) {
    weft_entity root = enemy(w), child = unit_under(w, root);
    unit_under(w, child);
    assert_ok(weft_batch_add(VIA(w, .path = {PARENT}, .include = {T(Enemy)}), Enemy));
    assert_matches(QUERY_OF(w, Enemy), root, child);
}

static void count_tree(const weft_tree *tree, void *ctx) { *(int *)ctx = (int)tree->count; }

TEST(parent_first_order_follows_a_change_far_up) {
    weft_entity root = weft_spawn(w, WEFT_DEFAULT(Burning));
    unit_under(w, unit_under(w, root));
    weft_query *query = VIA(w, .path = {PARENT}, .include = {T(Burning)}, .repeat = true);
    for (int round = 0; round < 3; round++) {
        assert_ok(weft_set_enabled(w, root, Burning, round != 1));
        f->calls = 0;
        assert_ok(weft_query_parent_first(
            query, &(weft_tree_desc){.value = T(Position), .run = count_tree, .ctx = &f->calls}));
        assert_int_equal(f->calls, round != 1 ? 2 : 0);
    }
}

TEST(tracker_hears_of_a_change_at_the_far_end) {
    weft_entity root = weft_spawn(w, WEFT_DEFAULT(Burning)), leaf = unit_under(w, unit_under(w, root));
    weft_tracker *tracker = weft_tracker_create(VIA(w, .path = {PARENT, PARENT}, .include = {T(Burning)}), Position);
    for (int round = 0; round < 3; round++) {
        uint32_t count;
        assert_ok(weft_set_enabled(w, root, Burning, round != 1));
        const weft_change *changes = weft_tracker_poll(tracker, &count);
        assert_int_equal(count, 1);
        assert_int_equal(changes->entity, leaf);
        assert_int_equal(changes->now != NULL, round != 1);
    }
}

static void expect_only_b(weft_world *w, fixture *f) {
    weft_entity found[2];
    assert_int_equal(weft_query_count(f->query), 1);
    assert_int_equal(collect(f->query, found, 2), 1);
    assert_int_equal(found[0], f->b);
    assert_reaches(f->query, f->b, f->a);
    WEFT_EACH_MATCH(span, w, {.via = {{.path = {PARENT}, .include = {T(Enemy)}}}}) f->calls += (int)span->count;
}

TEST(loops_and_counts_are_right_at_every_moment) {
    for (moment when = AT_REST; when < MOMENT_COUNT; when++) {
        w = fixture_reopen(f, NULL);
        f->query = VIA(w, .path = {PARENT}, .include = {T(Enemy)});
        f->b = unit_under(w, f->a = weft_spawn(w, WEFT_DEFAULT(Health)));
        assert_no_matches(f->query);
        assert_ok(weft_add(w, f->a, Enemy));
        f->calls = 0;
        at_moment(f, when, expect_only_b);
        assert_int_equal(f->calls, 1);
    }
}

/* ---- Shapes that a search from each row would never finish ---- */

static void count_all_reaching_a(weft_world *w, fixture *f) {
    (void)w;
    f->calls = 0;
    WEFT_EACH(span, f->query) {
        for (uint32_t i = 0; i < span->count; i++) f->calls += weft_span_via(span, 0, i) == f->a;
    }
}

TEST(deep_chain_is_searched_once) {
    enum { DEPTH = 100000 };
    weft_entity last = f->a = weft_spawn(w, WEFT_DEFAULT(Health));
    for (int i = 0; i < DEPTH; i++) last = unit_under(w, last);
    f->query = VIA(w, .path = {PARENT}, .include = {T(Enemy)}, .repeat = true);
    assert_no_matches(f->query);
    assert_ok(weft_add(w, f->a, Enemy));
    assert_ok(in_job(f, count_all_reaching_a));
    assert_int_equal(f->calls, DEPTH);
    count_all_reaching_a(w, f);
    assert_int_equal(f->calls, DEPTH);
}

TEST(diamonds_are_searched_once) {
    enum { LAYERS = 40, WIDTH = 20 };
    weft_entity layers[LAYERS][WIDTH];
    for (int layer = 0; layer < LAYERS; layer++)
        for (int i = 0; i < WIDTH; i++) {
            layers[layer][i] = unit(w);
            for (int above = 0; layer && above < WIDTH; above++)
                assert_ok(weft_set(w, layers[layer][i], Owes, {layers[layer - 1][above], 0}));
        }
    weft_query_desc desc = {.via = {{.include = {T(Enemy)}, .repeat = true}}};
    for (int i = 0; i < WEFT_MAX_PATH; i++) desc.via[0].path[i] = T(Owes);
    f->query = checked_query(w, &desc);
    assert_no_matches(f->query);
    assert_ok(weft_add(w, f->a = layers[0][WIDTH - 1], Enemy));
    count_all_reaching_a(w, f);
    assert_int_equal(f->calls, (LAYERS - 1) / WEFT_MAX_PATH * WIDTH);
}

/* ---- Memory ---- */

TEST(steady_passes_allocate_nothing) {
    weft_entity parent = enemy(w);
    for (int i = 0; i < 200; i++) unit_under(w, parent);
    weft_query *query = VIA(w, .path = {PARENT}, .include = {T(Enemy)});
    uint64_t requests = 0;
    for (int round = 0; round < 10; round++) {
        if (round == 4) requests = f->heap.requests;
        assert_ok(round % 2 ? weft_add(w, parent, Enemy) : weft_remove(w, parent, Enemy));
        assert_int_equal(collect(query, NULL, 0), round % 2 ? 200 : 0);
    }
    assert_int_equal(f->heap.requests, requests);
}

TEST(targets_that_were_left_are_forgotten) {
    enum { TARGETS = 4000 };
    weft_ids targets = BATCH(w, TARGETS, T(Enemy));
    weft_entity e = unit(w);
    weft_query *query = VIA(w, .path = {PARENT}, .include = {T(Enemy)});
    size_t bytes = 0;
    for (uint32_t i = 0; i < TARGETS; i++) {
        if (i == 100) bytes = f->heap.bytes;
        assert_ok(weft_set(w, e, weft_child_of, {weft_ids_at(targets, i)}));
        assert_reaches(query, e, weft_ids_at(targets, i));
    }
    assert_true(f->heap.bytes < bytes + 16384);
}

/* ---- Refusals ---- */

#define assert_bad_query(f, code, subject, ...) \
    assert_nothing(f, weft_query_create((f)->w, &(weft_query_desc){__VA_ARGS__}), code, "weft_query_create", subject)

TEST(term_without_a_path_is_refused) {
    const weft_via pathless[] = {{.include = {T(Enemy)}}, {.exclude = {T(Enemy)}}, {.repeat = true}, {.negate = true}};
    for (size_t i = 0; i < COUNT_OF(pathless); i++) {
        assert_bad_query(f, WEFT_ERROR_ARGUMENT, "via term 0 of query lost", .name = "lost", .via = {pathless[i]});
        WEFT_EACH_MATCH(span, w, {.via = {{.path = {PARENT}}, pathless[i]}}) fail();
        assert_error(f, WEFT_ERROR_ARGUMENT, "weft_cursor_open_desc", "via term 1");
    }
}

TEST(wrong_types_are_refused_by_name) {
    const weft_type *unknown = T(Unregistered);
    assert_bad_query(f, WEFT_ERROR_MISSING, "Unregistered", .via = {{.path = {unknown}}});
    assert_bad_query(f, WEFT_ERROR_MISSING, "Unregistered", .via = {{.path = {PARENT}, .include = {unknown}}});
    assert_bad_query(f, WEFT_ERROR_MISSING, "Unregistered",
                     .via = {{.path = {PARENT}}, {.path = {PARENT}, .exclude = {unknown}}});
    assert_bad_query(f, WEFT_ERROR_ARGUMENT, "Aim", .via = {{.path = {T(Aim)}}});
    assert_bad_query(f, WEFT_ERROR_ARGUMENT, "Health", .via = {{.path = {PARENT, T(Health)}}});
    assert_bad_query(f, WEFT_ERROR_ARGUMENT, "Score", .via = {{.path = {PARENT}, .include = {T(Score)}}});
}

static void never_activated(const weft_archetype *archetype, void *ctx) {
    (void)archetype, (void)ctx;
    fail();
}

TEST(callbacks_are_refused) {
    const weft_via via = {.path = {PARENT}};
    unit_under(w, unit(w));
    assert_bad_query(f, WEFT_ERROR_ARGUMENT, "query eager", .name = "eager", .on_added = count_hostile, .via = {via});
    assert_bad_query(f, WEFT_ERROR_ARGUMENT, "via term", .on_removed = count_hostile, .via = {via});
    assert_bad_query(f, WEFT_ERROR_ARGUMENT, "weft_child_of", .on_activated = never_activated, .via = {via});
    assert_bad_query(f, WEFT_ERROR_ARGUMENT, "sparse Owes", .targeting = {{T(Owes), unit(w)}},
                     .on_added = count_hostile);
}

/* ---- Sparse targets ---- */

TEST(sparse_target_selects_its_sources) {
    weft_entity smith = enemy(w), baker = enemy(w), both = unit(w), one = unit(w), none = unit(w);
    weft_query *owing = QUERY(w, .targeting = {{T(Owes), baker}});
    weft_query *owing_both = QUERY(w, .targeting = {{T(Owes), baker}, {T(Owes), smith}});
    weft_query *clear = QUERY(w, .include = {T(Position)}, .not_targeting = {{T(Owes), baker}});
    assert_ok(weft_set(w, both, Owes, {smith, 1}));
    assert_ok(weft_set(w, one, Owes, {smith, 1}));
    assert_no_matches(owing);
    assert_ok(weft_set(w, both, Owes, {baker, 1}));
    assert_matches(owing, both);
    assert_matches(owing_both, both);
    assert_matches(clear, one, none);
    assert_ok(weft_remove_edge(w, both, Owes, baker));
    assert_no_matches(owing);
    assert_matches(clear, both, one, none);
}

TEST(sparse_target_that_died_has_no_sources_until_it_is_restored) {
    weft_entity parent = enemy(w), child = unit_under(w, parent);
    weft_query *children = QUERY(w, .targeting = {{PARENT, parent}});
    weft_checkpoint *before = weft_checkpoint_create(w);
    assert_ok(weft_checkpoint_save(before));
    assert_matches(children, child);
    assert_ok(weft_despawn(w, parent));
    weft_entity a = enemy(w), b = enemy(w);
    unit_under(w, slot_of(a) == slot_of(parent) ? a : b);
    assert_no_matches(children);
    assert_ok(weft_checkpoint_restore(before));
    assert_matches(children, child);
    assert_bad_query(f, WEFT_ERROR_DEAD_ENTITY, "weft_child_of", .targeting = {{PARENT, dead_entity(w)}});
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
