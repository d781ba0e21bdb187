/* Every call that changes a world, at every moment: it works, or it is refused and says so. */
#include "support/support.h"

/* The moments at which a kind of call works, as bits. */
enum {
    BETWEEN_FRAMES = 1 << AT_REST,
    QUIET = BETWEEN_FRAMES | 1 << IN_SYSTEM,
    UNSCOPED = QUIET | 1 << IN_STEP,
    ON_THE_WORLD = UNSCOPED | 1 << IN_LOOP | 1 << IN_CALLBACK | 1 << IN_DESPAWN_OBSERVER,
    IN_JOBS_TOO = ON_THE_WORLD | 1 << IN_JOB,
    OUTSIDE_JOBS = ~(1 << IN_JOB | 1 << BESIDE_JOB)
};

static struct {
    int wanted;
    const char *call;
    int moments;
    bool worked;
    weft_checkpoint *checkpoint;
    weft_bundle *bundle;
} attempt;

static void ignore_tree(UNUSED const weft_tree *tree, UNUSED void *ctx) {}

#define TRY(when, name, works)       \
    if (index++ == attempt.wanted) { \
        attempt.call = name;         \
        attempt.moments = when;      \
        attempt.worked = (works);    \
    }
#define TRY_CALL(when, call, ...) TRY(when, #call, call(__VA_ARGS__) == WEFT_OK)
#define TRY_MAKE(when, call, ...) TRY(when, #call, call(__VA_ARGS__) != 0)

static int try_entity_calls(weft_world *w, fixture *f, int index) {
    TRY_MAKE(IN_JOBS_TOO, weft_spawn, w, WEFT_DEFAULT(Health))
    TRY(IN_JOBS_TOO, "weft_spawn", weft_spawn_empty(w))
    TRY_CALL(IN_JOBS_TOO, weft_spawn_at, w, 77, WEFT_DEFAULT(Health))
    TRY(IN_JOBS_TOO, "weft_spawn_bundle", weft_spawn_bundle_raw(w, attempt.bundle, NULL, 0))
    TRY_MAKE(IN_JOBS_TOO, weft_clone, w, f->a, true)
    TRY_CALL(IN_JOBS_TOO, weft_despawn, w, f->a)
    TRY_CALL(IN_JOBS_TOO, weft_set, w, f->a, Health, {1})
    TRY_CALL(IN_JOBS_TOO, weft_set, w, f->b, Health, {1})
    TRY_CALL(IN_JOBS_TOO, weft_add, w, f->a, Frozen)
    TRY_CALL(IN_JOBS_TOO, weft_remove, w, f->a, Health)
    TRY_CALL(IN_JOBS_TOO, weft_remove_edge, w, f->a, Likes, f->b)
    TRY_CALL(IN_JOBS_TOO, weft_set_enabled, w, f->a, Burning, false)
    TRY_MAKE(IN_JOBS_TOO, weft_get_mut, w, f->a, Health)
    TRY_MAKE(IN_JOBS_TOO, weft_get_edge_mut, w, f->a, Likes, f->b)
    TRY_CALL(IN_JOBS_TOO, weft_emit, w, f->a, Hit, {1})
    TRY(IN_JOBS_TOO, "weft_batch_spawn", weft_batch_spawn(w, &(weft_batch_desc){.count = 2}).count)
    TRY_CALL(IN_JOBS_TOO, weft_batch_spawn_at, w, &(weft_entity){77}, &(weft_batch_desc){.count = 1})
    TRY_CALL(ON_THE_WORLD, weft_batch_despawn, f->query)
    TRY_CALL(ON_THE_WORLD, weft_batch_set, f->query, WEFT_VALUE(Health, {1}))
    TRY_CALL(ON_THE_WORLD, weft_batch_add, f->query, Frozen)
    TRY_CALL(ON_THE_WORLD, weft_batch_fill, f->query, Frozen, {count_rows, &f->calls, sizeof f->calls})
    TRY_CALL(ON_THE_WORLD, weft_batch_remove, f->query, Health)
    TRY_CALL(ON_THE_WORLD, weft_batch_set_enabled, f->query, Burning, false)
    TRY_CALL(ON_THE_WORLD, weft_query_parallel, f->query, count_rows, &f->calls)
    TRY_CALL(ON_THE_WORLD, weft_query_parent_first, f->query,
             &(weft_tree_desc){.value = WEFT_TYPE(Health), .run = ignore_tree})
    return index;
}

static int try_setup_calls(weft_world *w, fixture *f, int index) {
    const weft_observer_desc observer = {f->a, WEFT_TYPE(Hit), count_events, .ctx = &f->calls};
    TRY(ON_THE_WORLD, "weft_register", weft_register_component(w, Hit) == WEFT_OK)
    TRY_MAKE(ON_THE_WORLD, weft_query_create, w, &(weft_query_desc){.name = "new"})
    TRY_MAKE(ON_THE_WORLD, weft_bundle_create, w, &(weft_bundle_desc){.name = "new"})
    TRY_CALL(ON_THE_WORLD, weft_observe, w, &observer)
    TRY_CALL(ON_THE_WORLD, weft_stop_observing, w, &observer)
    TRY_CALL(ON_THE_WORLD, weft_clear_observers, w, f->a)
    TRY_CALL(ON_THE_WORLD, weft_resource_set, w, Score, {1})
    TRY_MAKE(ON_THE_WORLD, weft_resource_mut, w, Score)
    TRY_CALL(ON_THE_WORLD, weft_resource_remove, w, Score)
    TRY_MAKE(ON_THE_WORLD, weft_state_create, w, &(weft_state_desc){.name = "new"})
    TRY_CALL(ON_THE_WORLD, weft_state_push, w, "menu")
    TRY_CALL(ON_THE_WORLD, weft_state_pop, w)
    TRY_CALL(ON_THE_WORLD, weft_system_add, w, &(weft_system_desc){"new", WEFT_PHASE_STARTUP, .run = count_runs})
    TRY_CALL(ON_THE_WORLD, weft_system_remove, w, "weft.ttl")
    TRY_CALL(ON_THE_WORLD, weft_phase_set_enabled, w, WEFT_PHASE_STARTUP, false)
    TRY_CALL(ON_THE_WORLD, weft_timing_set_enabled, w, true)
    TRY_CALL(ON_THE_WORLD, weft_profiler_set, w, NULL)
    TRY_CALL(ON_THE_WORLD, weft_trace_start, w, 1)
    TRY_CALL(ON_THE_WORLD, weft_frame_end, w)
    TRY_MAKE(OUTSIDE_JOBS, weft_checkpoint_create, w)
    TRY_CALL(ON_THE_WORLD, weft_resource_add, w, Score)
    return index;
}

static void try_one_call(weft_world *w, fixture *f) {
    uint64_t hash;
    int index = try_setup_calls(w, f, try_entity_calls(w, f, 0));
    TRY_CALL(UNSCOPED, weft_reserve, w, 100, NULL, 0)
    TRY_CALL(UNSCOPED, weft_world_check, w)
    TRY_CALL(QUIET, weft_clear_entities, w)
    TRY_CALL(QUIET, weft_compact, w, NULL, NULL)
    TRY_CALL(QUIET, weft_world_hash, w, &hash)
    TRY_CALL(QUIET, weft_checkpoint_save, attempt.checkpoint)
    TRY_CALL(QUIET, weft_checkpoint_restore, attempt.checkpoint)
}

static void open_scene(fixture *f) {
    weft_world *w = fixture_reopen(f, NULL);
    f->b = weft_spawn_empty(w);
    f->a = weft_spawn(w, WEFT_DEFAULT(Health), WEFT_DEFAULT(Burning), WEFT_VALUE(Likes, {f->b, 0}));
    f->query = QUERY_OF(w, Health);
    assert_ok(weft_resource_set(w, Score, {0}));
    weft_state_create(w, &(weft_state_desc){"play", .on_exit = WEFT_STATE_KEEP});
    weft_state_create(w, &(weft_state_desc){.name = "menu"});
    assert_ok(weft_state_push(w, "play"));
    attempt.bundle = weft_bundle_create(w, &(weft_bundle_desc){.name = "bare"});
    attempt.checkpoint = weft_checkpoint_create(w);
    assert_ok(weft_checkpoint_save(attempt.checkpoint));
}

TEST(each_call_works_or_is_refused_with_nothing_changed) {
    for (moment when = AT_REST; when < MOMENT_COUNT; when++) {
        open_scene(f);
        at_moment(f, when, no_calls);
        uint64_t untouched = hash_of(f->w);
        for (attempt.wanted = 0;; attempt.wanted++) {
            attempt.call = NULL;
            open_scene(f);
            at_moment(f, when, try_one_call);
            if (!attempt.call) break;
            if (attempt.worked != (attempt.moments >> when & 1))
                fail_msg("%s %s at moment %d", attempt.call, attempt.worked ? "worked" : "failed", when);
            if (attempt.worked) continue;
            assert_error(f, WEFT_ERROR_STATE, attempt.call, "");
            assert_int_equal(hash_of(f->w), untouched);
        }
    }
}

static void read_everything(weft_world *w, fixture *f) {
    int rows = 0;
    assert_int_equal(FIELD(w, f->a, Health, points), FULL_HEALTH);
    assert_true(weft_is_enabled(w, f->a, Burning) && weft_get_edge(w, f->a, Likes, f->b) && weft_resource(w, Score));
    assert_string_equal(weft_state_peek(w), "play");
    assert_ptr_equal(weft_bundle_find(w, "bare"), attempt.bundle);
    assert_true(weft_type_find(w, "Health") && weft_phase_is_enabled(w, WEFT_PHASE_UPDATE) &&
                weft_world_stats(w).entities >= 2);
    assert_matches(f->query, f->a);
    WEFT_EACH_MATCH(span, w, {.include = {WEFT_TYPE(Burning)}}) count_rows(span, &rows);
    assert_ok(weft_archetypes_with(w, Health, count_rows, &rows));
    assert_ok(weft_walk_up(w, f->a, Likes, 0, count_visits, &rows));
    assert_ok(weft_traverse(w, f->a, Owes, count_visits, &rows));
    assert_int_equal(rows, 3);
}

TEST(reading_works_at_every_moment) {
    for (moment when = AT_REST; when < MOMENT_COUNT; when++) {
        open_scene(f);
        at_moment(f, when, read_everything);
    }
}

static void run_the_pipeline(weft_world *w, fixture *f) { f->calls = weft_update(w, 0) == WEFT_ERROR_STATE; }

TEST(update_is_refused_from_any_callback) {
    for (moment when = IN_SYSTEM; when < MOMENT_COUNT; when++) {
        open_scene(f);
        at_moment(f, when, run_the_pipeline);
        assert_true(f->calls);
        assert_error(f, WEFT_ERROR_STATE, when == IN_LOOP ? "weft_cursor_open" : "weft_update", "");
    }
}

TEST(defer_blocks_the_calls_that_need_a_quiet_world) {
    open_scene(f);
    w = f->w;
    uint64_t hash;
    weft_defer(w);
    assert_refused(f, weft_compact(w, NULL, NULL), WEFT_ERROR_STATE, "weft_compact", "scope");
    assert_refused(f, weft_world_hash(w, &hash), WEFT_ERROR_STATE, "weft_world_hash", "scope");
    assert_refused(f, weft_checkpoint_save(attempt.checkpoint), WEFT_ERROR_STATE, "weft_checkpoint_save", "scope");
    assert_refused(f, weft_checkpoint_restore(attempt.checkpoint), WEFT_ERROR_STATE, "weft_checkpoint_restore",
                   "scope");
    assert_ok(weft_commit(w));
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
