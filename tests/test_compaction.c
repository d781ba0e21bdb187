/* Which archetypes and strings compaction frees, on request and automatically. */
#include "support/support.h"

static weft_world *reopen_automatic(fixture *f) { return fixture_reopen(f, &(weft_world_desc){.auto_compact = true}); }

static void run_steps(weft_world *w, int count) {
    for (int i = 0; i < count; i++) assert_ok(weft_step(w));
}

/* Leaves an empty archetype for each of `count` living targets. */
static void visit_targets(weft_world *w, weft_entity e, uint32_t count) {
    weft_ids targets = BATCH(w, count, NULL);
    for (uint32_t i = 0; i < count; i++) assert_ok(weft_set(w, e, Follows, {weft_ids_at(targets, i), 0}));
    assert_ok(weft_remove(w, e, Follows));
}

static uint32_t compact(weft_world *w) {
    uint32_t pruned;
    assert_ok(weft_compact(w, &pruned, NULL));
    return pruned;
}

TEST(empty_archetypes_with_living_targets_go_once_there_are_too_many) {
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Frozen));
    const weft_archetype *plain = weft_archetype_of(w, e);
    assert_ok(weft_remove(w, e, Frozen));
    visit_targets(w, e, 1024);
    assert_int_equal(compact(w), 0);
    visit_targets(w, e, 1);
    assert_int_equal(compact(w), 1025);
    assert_true(weft_archetype_has(plain, Frozen));
}

TEST(temporary_query_keeps_its_archetypes_through_any_compaction) {
    w = reopen_automatic(f);
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Frozen));
    weft_query *frozen = QUERY(w, .include = {WEFT_TYPE(Frozen)}, .temp = true);
    assert_ok(weft_remove(w, e, Frozen));
    run_steps(w, 200);
    assert_int_equal(compact(w), 0);
    assert_ok(weft_add(w, e, Frozen));
    assert_matches(frozen, e);
    assert_ok(weft_remove(w, e, Frozen));
    weft_query_destroy(frozen);
    assert_int_equal(compact(w), 1);
}

TEST(steps_free_a_few_archetypes_each_until_none_is_empty) {
    w = reopen_automatic(f);
    weft_query *followers = QUERY_OF(w, Follows);
    weft_entity e = weft_spawn_empty(w);
    visit_targets(w, e, 1000);
    run_steps(w, 1);
    for (uint32_t step = 0, before = weft_world_stats(w).archetypes; step < 400; step++) {
        assert_ok(step % 2 ? weft_step(w) : weft_update(w, 0));
        assert_in_range(before - weft_world_stats(w).archetypes, 0, 8);
        before = weft_world_stats(w).archetypes;
    }
    assert_int_equal(weft_world_stats(w).archetypes, 1);
    assert_ok(weft_set(w, e, Follows, {e + 1, 0}));
    assert_matches(followers, e);
}

TEST(steady_frames_allocate_nothing_and_keep_what_was_reserved) {
    w = reopen_automatic(f);
    weft_spawn(w, WEFT_VALUE(weft_name, {"statue"}));
    assert_ok(weft_reserve(w, 100, (const weft_type *[]){WEFT_TYPE(Health)}, 1));
    uint64_t requests = 0;
    for (int frame = 0; frame < 1000; frame++) {
        if (frame == 300) requests = f->heap.requests;
        if (frame % 10 == 0) assert_ok(weft_despawn(w, weft_spawn(w, WEFT_DEFAULT(Frozen))));
        assert_ok(weft_update(w, 1.0 / 60));
    }
    assert_int_equal(f->heap.requests, requests);
    assert_int_equal(weft_world_stats(w).archetypes, 3);
}

static void churn_keys(weft_world *w, int first_frame, int frames) {
    for (int frame = first_frame; frame < first_frame + frames; frame++) {
        for (int i = 0; i < 10; i++) {
            char key[32];
            (void)snprintf(key, sizeof key, "bullet %d.%d", frame, i);
            assert_ok(weft_despawn(w, weft_spawn(w, WEFT_VALUE(weft_key, {key}))));
        }
        assert_ok(weft_update(w, 1.0 / 60));
    }
}

TEST(churn_of_strings_levels_off) {
    w = reopen_automatic(f);
    churn_keys(w, 0, 500);
    size_t peak = f->heap.peak_bytes;
    churn_keys(w, 500, 3000);
    assert_in_range(f->heap.peak_bytes, peak, peak + peak / 8);
}

TEST(compaction_gives_back_the_table_of_strings) {
    churn_keys(w, 0, 1);
    weft_spawn(w, WEFT_VALUE(weft_key, {"player"}));
    compact(w);
    size_t bytes = f->heap.bytes;
    churn_keys(w, 1, 1000);
    assert_true(f->heap.bytes > 2 * bytes);
    compact(w);
    assert_in_range(f->heap.bytes, 0, bytes + 1024);
    assert_true(weft_key_find(w, "player"));
}

TEST(strings_of_entities_that_died_go_without_any_new_ones) {
    w = reopen_automatic(f);
    weft_ids ids = BATCH(w, 5000, WEFT_TYPE(Label));
    for (uint32_t i = 0; i < ids.count; i++) {
        char text[200];
        (void)snprintf(text, sizeof text, "%0150u", i);
        assert_ok(weft_set(w, weft_ids_at(ids, i), Label, {text}));
    }
    run_steps(w, 10);
    size_t full = f->heap.bytes;
    assert_ok(weft_batch_despawn(QUERY_OF(w, Label)));
    run_steps(w, 400);
    assert_true(f->heap.bytes + (size_t)ids.count * 150 < full);
}

/* Strings change holders through pointers while collections are under way, so none may be missed in between. */
TEST(string_that_only_moves_between_holders_is_never_freed) {
    enum { HOLDERS = 3000 };
    w = reopen_automatic(f);
    weft_ids ids = BATCH(w, HOLDERS, WEFT_TYPE(Label));
    for (uint32_t i = 0; i < HOLDERS; i++) {
        char text[16];
        (void)snprintf(text, sizeof text, "%u", i);
        assert_ok(weft_set(w, ids.first + i, Label, {text}));
    }
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    weft_entity ghost = weft_spawn(w, WEFT_VALUE(weft_name, {"only in the checkpoint"}));
    assert_ok(weft_checkpoint_save(checkpoint));
    assert_ok(weft_despawn(w, ghost));
    for (uint32_t step = 1; step <= 300; step++) {
        const char *first = FIELD(w, ids.first, Label, text);
        for (uint32_t i = 0; i < HOLDERS; i++)
            weft_get_mut(w, ids.first + i, Label)->text =
                i + 1 < HOLDERS ? FIELD(w, ids.first + i + 1, Label, text) : first;
        churn_keys(w, (int)step, 1);
        assert_int_equal(strtoul(FIELD(w, ids.first, Label, text), NULL, 10), step);
    }
    assert_ok(weft_checkpoint_restore(checkpoint));
    assert_string_equal(FIELD(w, ghost, weft_name, text), "only in the checkpoint");
}

enum { CAST = 24 };

static void change_at_random(weft_world *w, weft_random *random, weft_entity *cast) {
    const weft_type *parts[] = {WEFT_TYPE(Frozen), WEFT_TYPE(Health), WEFT_TYPE(Burning), WEFT_TYPE(Tracked),
                                WEFT_TYPE(Position)};
    uint32_t who = weft_random_below(random, CAST), other = weft_random_below(random, CAST);
    const weft_type *part = parts[weft_random_below(random, COUNT_OF(parts))];
    char text[16];
    (void)snprintf(text, sizeof text, "%u", weft_random_below(random, 5000));
    if (!weft_is_alive(w, cast[who])) cast[who] = weft_spawn(w, weft_make_value(part, NULL));
    switch (weft_random_below(random, 8)) {
    case 0: weft_despawn(w, cast[who]); break;
    case 1: weft_set(w, cast[who], Label, {text}); break;
    case 2:
        if (weft_is_alive(w, cast[other])) weft_set(w, cast[who], Follows, {cast[other], 0});
        break;
    case 3:
    case 4: weft_add_raw(w, cast[who], part); break;
    default: weft_remove_raw(w, cast[who], part); break;
    }
}

/* Folds the hashes of a random game that rolls back now and then, and in which allocations fail during steps. */
static uint64_t play(fixture *f, bool automatic, uint64_t seed) {
    weft_world *w = fixture_reopen(f, &(weft_world_desc){.auto_compact = automatic});
    weft_query *healthy = QUERY(w, .include = {WEFT_TYPE(Health)}, .on_added = count_rows, .ctx = &f->calls);
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    weft_entity cast[CAST] = {0}, rows[4 * CAST];
    weft_random random;
    weft_random_seed(&random, seed);
    uint64_t fold = 0;
    assert_ok(weft_step(w));
    for (uint32_t step = 0; step < 1200; step++) {
        if (step % 170 == 0) assert_ok(weft_checkpoint_save(checkpoint));
        if (step % 130 == 129) assert_ok(weft_checkpoint_restore(checkpoint));
        for (int i = 0; i < 4; i++) change_at_random(w, &random, cast);
        if (step % 3 == 0) heap_fail_after(&f->heap, step / 3 % 4, true);
        assert_ok(weft_step(w));
        heap_recover(&f->heap);
        uint32_t count = collect(healthy, rows, COUNT_OF(rows));
        fold = fold * 31 + hash_of(w) + (count ? rows[0] : 0) + (uint64_t)f->calls;
    }
    return fold;
}

TEST(automatic_compaction_never_changes_the_simulation) {
    for (uint64_t seed = 1; seed <= 2; seed++) {
        uint64_t plain = play(f, false, seed);
        uint32_t archetypes = weft_world_stats(f->w).archetypes;
        assert_int_equal(play(f, true, seed), plain);
        assert_true(weft_world_stats(f->w).archetypes < archetypes / 4);
    }
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
