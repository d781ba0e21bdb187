/* Worlds with more archetypes than a record has room to number, and their way back to few. */
#include "support/support.h"

enum { FEW = 2047, FANS = 2300 };

/* Each fan has an archetype of its own, and its number as its Health. Their idols have Marked. */
static weft_entity fans[FANS];

static void spawn_fans(weft_world *w, int32_t first, int32_t end) {
    for (int32_t i = first; i < end; i++)
        fans[i] = weft_spawn(w, WEFT_VALUE(Health, {i}), WEFT_VALUE(Likes, {weft_spawn(w, WEFT_DEFAULT(Marked)), 0}));
}

static void assert_fans(weft_world *w, int32_t first, int32_t end) {
    weft_lookup lookup = weft_lookup_of(w, Health);
    for (int32_t i = first; i < end; i++) {
        assert_int_equal(FIELD(w, fans[i], Health, points), i);
        assert_ptr_equal(weft_lookup_get(&lookup, fans[i], Health), weft_get(w, fans[i], Health));
        assert_false(weft_has(w, fans[i], Marked) || weft_get(w, fans[i] + WEFT_MAX_SLOTS, Health));
    }
    assert_ok(weft_world_check(w));
}

/* All but the last fans lose their edges, so the archetypes that stay were the last to be made. */
static void disband(weft_world *w, int32_t kept) {
    for (int32_t i = 0; i < FANS - kept; i++) assert_ok(weft_despawn(w, FIELD(w, fans[i], Likes, target)));
}

static void compact_to_few(weft_world *w, bool automatic) {
    for (int step = 0; automatic && step < 600; step++) assert_ok(weft_step(w));
    if (!automatic) assert_ok(weft_compact(w, NULL, NULL));
    assert_in_range(weft_world_stats(w).archetypes, 0, 100);
}

static void use_the_last_fans(weft_world *w, UNUSED fixture *f) {
    for (int32_t i = FEW - 20; i < FANS; i++) {
        assert_ok(weft_set(w, fans[i], Health, {-i}));
        assert_ok(weft_set(w, fans[i], Burning, {i}));
        assert_ok(weft_set_enabled(w, fans[i], Burning, i % 2));
        assert_ok(weft_add(w, fans[i], Frozen));
        assert_ok(i % 3 ? weft_remove(w, fans[i], Frozen) : weft_despawn(w, fans[i]));
    }
}

PATH_TEST(calls_by_id_work_on_both_sides_of_the_limit) {
    spawn_fans(w, 0, FANS);
    assert_ok(on_path(f, use_the_last_fans));
    BATCH(w, FANS, WEFT_TYPE(Health), WEFT_TYPE(Enemy));
    assert_fans(w, 0, FEW - 20);
    for (int32_t i = FEW - 20; i < FANS; i++) {
        weft_entity e = fans[i];
        assert_int_equal(weft_is_alive(w, e), i % 3 != 0);
        assert_false(weft_has(w, e, Frozen));
        if (i % 3 == 0) continue;
        assert_int_equal(weft_get_mut(w, e, Health)->points, -i);
        assert_int_equal(FIELD(w, e, Burning, damage), i);
        assert_int_equal(weft_is_enabled(w, e, Burning), i % 2);
    }
}

TEST(stale_id_does_not_reach_the_entity_that_has_its_slot_in_a_late_archetype) {
    w = fixture_reopen(f, &(weft_world_desc){.max_entities = 2 * FANS});
    spawn_fans(w, 0, FANS);
    weft_entity old = fans[FANS - 1];
    Likes likes = *weft_get(w, old, Likes);
    assert_ok(weft_despawn(w, old));
    assert_false(weft_is_alive(w, old) || weft_get(w, old, Health));
    fans[FANS - 1] = weft_spawn(w, WEFT_VALUE(Health, {FANS - 1}), WEFT_REF(Likes, &likes));
    assert_int_equal(slot_of(fans[FANS - 1]), slot_of(old));
    weft_lookup lookup = weft_lookup_of(w, Health);
    assert_false(weft_get(w, old, Health) || weft_get_mut(w, old, Health) || weft_lookup_get(&lookup, old, Health));
    assert_refused(f, weft_set(w, old, Health, {0}), WEFT_ERROR_DEAD_ENTITY, "weft_set", "");
    assert_refused(f, weft_add(w, old, Frozen), WEFT_ERROR_DEAD_ENTITY, "weft_add", "");
    assert_ok(weft_remove(w, old, Health));
    assert_ok(weft_despawn(w, old));
    assert_fans(w, 0, FANS);
}

static uint64_t save(weft_world *w, weft_checkpoint *checkpoint) {
    assert_ok(weft_checkpoint_save(checkpoint));
    return hash_of(w);
}

TEST(checkpoints_from_before_during_and_after_are_restored_in_any_order) {
    enum { BEFORE, DURING, DISBANDED, AFTER, STAGES, EARLY = 10 };
    for (int automatic = 0; automatic < 2; automatic++) {
        w = fixture_reopen(f, &(weft_world_desc){.auto_compact = automatic});
        weft_checkpoint *checkpoints[STAGES];
        uint64_t hashes[STAGES];
        for (int i = 0; i < STAGES; i++) checkpoints[i] = weft_checkpoint_create(w);
        spawn_fans(w, 0, EARLY);
        hashes[BEFORE] = save(w, checkpoints[BEFORE]);
        spawn_fans(w, EARLY, FANS);
        hashes[DURING] = save(w, checkpoints[DURING]);
        disband(w, 5);
        hashes[DISBANDED] = save(w, checkpoints[DISBANDED]);
        for (int step = 0; step < (automatic ? 600 : 0); step++) assert_ok(weft_step(w));
        assert_ok(weft_compact(w, NULL, NULL));
        hashes[AFTER] = save(w, checkpoints[AFTER]);
        static const int order[] = {DISBANDED, BEFORE, AFTER, DURING, BEFORE, DURING, AFTER, DISBANDED};
        for (size_t i = 0; i < COUNT_OF(order); i++) {
            assert_ok(weft_checkpoint_restore(checkpoints[order[i]]));
            if (i % 2) assert_ok(weft_compact(w, NULL, NULL));
            assert_int_equal(hash_of(w), hashes[order[i]]);
            assert_fans(w, 0, order[i] == BEFORE ? EARLY : FANS);
        }
    }
}

static int64_t by_idol(const weft_archetype *archetype, UNUSED void *ctx) {
    weft_entity target = WEFT_NONE;
    for (uint32_t i = 0; !target && weft_archetype_type_at(archetype, i, &target);) i++;
    return -(int64_t)target;
}

typedef struct tally {
    int rows, archetypes;
} tally;

static void rows_added(weft_span *span, void *ctx) { ((tally *)ctx)->rows += (int)span->count; }
static void rows_removed(weft_span *span, void *ctx) { ((tally *)ctx)->rows -= (int)span->count; }
static void activated(UNUSED const weft_archetype *archetype, void *ctx) { ((tally *)ctx)->archetypes++; }
static void deactivated(UNUSED const weft_archetype *archetype, void *ctx) { ((tally *)ctx)->archetypes--; }

TEST(pointers_queries_bundles_and_a_checkpoint_survive_the_way_back_to_few) {
    for (int automatic = 0; automatic < 2; automatic++) {
        w = fixture_reopen(f, &(weft_world_desc){.auto_compact = automatic});
        tally heard = {0};
        weft_query *query =
            QUERY(w, .include = {WEFT_TYPE(Likes)}, .group_by = by_idol, .on_added = rows_added,
                  .on_removed = rows_removed, .ctx = &heard, .on_activated = activated, .on_deactivated = deactivated);
        spawn_fans(w, 0, FANS);
        assert_true(heard.rows == FANS && heard.archetypes == FANS);
        weft_bundle *bundle =
            weft_bundle_create(w, &(weft_bundle_desc){"b", {WEFT_TYPE(Velocity)}, {{.type = WEFT_TYPE(Enemy)}}});
        weft_entity bundled = weft_spawn_bundle(w, bundle, WEFT_DEFAULT(Velocity));
        weft_entity mover = weft_spawn(w, WEFT_DEFAULT(Position)), moved = weft_spawn(w, WEFT_DEFAULT(Position));
        assert_ok(weft_add(w, moved, Frozen));
        disband(w, 2);
        weft_entity last = fans[FANS - 1], rows[2];
        const weft_archetype *archetype = weft_archetype_of(w, last);
        uint64_t id = weft_archetype_id(archetype);
        weft_query *temporary = QUERY(w, .include = {WEFT_TYPE(Likes)}, .temp = true);
        weft_checkpoint *checkpoint = weft_checkpoint_create(w);
        uint64_t hash = save(w, checkpoint);

        compact_to_few(w, automatic);
        assert_fans(w, 0, FANS);
        assert_true(weft_archetype_of(w, last) == archetype && weft_archetype_id(archetype) == id);
        assert_true(collect(query, rows, 2) == 2 && rows[0] == last && heard.rows == 2 && heard.archetypes == 2);
        assert_matches(temporary, last, fans[FANS - 2]);
        assert_ptr_equal(weft_archetype_of(w, weft_spawn_bundle(w, bundle, WEFT_DEFAULT(Velocity))),
                         weft_archetype_of(w, bundled));
        assert_ptr_equal(weft_archetype_of(w, weft_spawn(w, WEFT_DEFAULT(Position))), weft_archetype_of(w, mover));
        assert_ok(weft_add(w, mover, Frozen));
        assert_ptr_equal(weft_archetype_of(w, mover), weft_archetype_of(w, moved));
        assert_ok(weft_despawn(w, last));
        assert_true(heard.rows == 1 && heard.archetypes == 1);

        assert_ok(weft_checkpoint_restore(checkpoint));
        assert_int_equal(hash_of(w), hash);
        assert_int_equal(heard.archetypes, 2);
        assert_fans(w, 0, FANS);
    }
}

TEST(way_back_to_few_keeps_what_is_dirty_and_what_is_clean) {
    spawn_fans(w, 0, FANS);
    disband(w, 2);
    weft_query *changed = QUERY(w, .include = {WEFT_TYPE(Likes)}, .changed = {WEFT_TYPE(Health)});
    assert_matches(changed, fans[FANS - 1], fans[FANS - 2]);
    assert_ok(weft_frame_end(w));
    assert_ok(weft_mark_dirty(w, fans[FANS - 1], Health));
    compact_to_few(w, false);
    assert_true(weft_is_dirty(weft_archetype_of(w, fans[FANS - 1]), Health));
    assert_false(weft_is_dirty(weft_archetype_of(w, fans[FANS - 2]), Health));
    assert_matches(changed, fans[FANS - 1]);
}

TEST(world_crosses_the_limit_again_and_a_save_crosses_it_too) {
    weft_bytes saved = {0};
    uint64_t hash = 0;
    for (int round = 0; round < 2; round++) {
        spawn_fans(w, 0, FANS);
        assert_fans(w, 0, FANS);
        weft_bytes_free(w, &saved);
        assert_ok(weft_save_memory(w, &saved, NULL));
        hash = hash_of(w);
        disband(w, 1);
        compact_to_few(w, false);
    }
    assert_ok(weft_load_memory(w, saved.data, saved.size, NULL));
    assert_int_equal(hash_of(w), hash);
    assert_fans(w, 0, FANS);
    weft_bytes_free(w, &saved);
}

TEST(copies_of_spans_outlive_their_query) {
    static weft_span spans[100];
    uint32_t count = 0;
    int32_t sum = 0;
    spawn_fans(w, 0, COUNT_OF(spans));
    weft_query *query = QUERY_OF(w, Health);
    WEFT_EACH(span, query) spans[count++] = *span;
    weft_query_destroy(query);
    for (uint32_t i = 0; i < count; i++) sum += weft_column(&spans[i], Health)->points;
    assert_int_equal(sum, 99 * 100 / 2);
}

/* Closing the fixture finds the leak. */
TEST(late_archetype_that_could_not_be_made_leaves_nothing_behind) {
    for (uint32_t granted = 0; granted < 12; granted++) {
        w = fixture_reopen(f, &(weft_world_desc){.auto_compact = true});
        QUERY(w, .include = {WEFT_TYPE(Health)}, .on_added = count_rows, .ctx = &f->calls);
        for (int32_t i = 0; weft_world_stats(w).archetypes <= FEW; i++) spawn_fans(w, i, i + 1);
        heap_fail_after(&f->heap, granted, false);
        weft_entity e = weft_spawn(w, WEFT_DEFAULT(Health), WEFT_DEFAULT(Frozen));
        heap_recover(&f->heap);
        if (!e) assert_refused(f, WEFT_ERROR_MEMORY, WEFT_ERROR_MEMORY, "weft_spawn", "memory");
        assert_ok(weft_clear_entities(w));
        compact_to_few(w, false);
    }
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
