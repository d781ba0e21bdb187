/* Every call that is refused or staged somewhere, and the scene that it is made in. */
#include "calls.h"

#include <weft/json.h>
#include <weft/recording.h>

call_attempt attempt;
saved_scene binary = {.path = "test_moments.weft"}, json = {.path = "test_moments.json"};
saved_scene binary_prefab = {.path = "test_moments_prefab.weft"}, json_prefab = {.path = "test_moments_prefab.json"};

/* The moments at which a kind of call works, as bits. */
enum {
    BETWEEN_FRAMES = 1 << AT_REST,
    QUIET = BETWEEN_FRAMES | 1 << IN_SYSTEM,
    UNSCOPED = QUIET | 1 << IN_STEP,
    ON_THE_WORLD = UNSCOPED | 1 << IN_LOOP | 1 << IN_CALLBACK | 1 << IN_DESPAWN_OBSERVER,
    IN_JOBS_TOO = ON_THE_WORLD | 1 << IN_JOB,
    OUTSIDE_JOBS = ~(1 << IN_JOB | 1 << BESIDE_JOB),
    EVERYWHERE = ~0
};

static void ignore_tree(UNUSED const weft_tree *tree, UNUSED void *ctx) {}

#define TRY_AS(when, in_manual, in_errors, works)       \
    if (index++ == attempt.wanted) {                    \
        attempt.listed = in_manual;                     \
        attempt.call = in_errors;                       \
        attempt.moments = when;                         \
        attempt.worked = !attempt.name_only && (works); \
    }
#define TRY(when, name, works) TRY_AS(when, name, name, works)
#define TRY_CALL(when, call, ...) TRY(when, #call, call(__VA_ARGS__) == WEFT_OK)
#define TRY_MAKE(when, call, ...) TRY(when, #call, call(__VA_ARGS__) != 0)

static int try_entity_calls(weft_world *w, fixture *f, int index) {
    TRY_MAKE(IN_JOBS_TOO, weft_spawn, w, WEFT_DEFAULT(Health))
    TRY_AS(IN_JOBS_TOO, "weft_spawn_empty", "weft_spawn", weft_spawn_empty(w))
    TRY_CALL(IN_JOBS_TOO, weft_spawn_at, w, 77, WEFT_DEFAULT(Health))
    TRY(IN_JOBS_TOO, "weft_spawn_bundle", weft_spawn_bundle_raw(w, attempt.bundle, NULL, 0))
    TRY(IN_JOBS_TOO, "weft_spawn_prefab", weft_spawn_prefab_raw(w, weft_prefab_at(w, 0), NULL, 0))
    TRY_CALL(IN_JOBS_TOO, weft_buffer_set, w, attempt.walker, Step, NULL, 0)
    TRY_MAKE(IN_JOBS_TOO, weft_buffer_mut, w, attempt.walker, Step, NULL)
    TRY_CALL(IN_JOBS_TOO, weft_buffer_push, w, attempt.walker, Step, {2})
    TRY_CALL(IN_JOBS_TOO, weft_buffer_erase, w, attempt.walker, Step, 0, 1)
    TRY_CALL(IN_JOBS_TOO, weft_buffer_resize, w, attempt.walker, Step, 3)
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
    const weft_error_handler handler = error_log_handler(&f->log);
    TRY_AS(ON_THE_WORLD, "weft_register_component", "weft_register", weft_register_component(w, Hit) == WEFT_OK)
    TRY_MAKE(ON_THE_WORLD, weft_query_create, w, &(weft_query_desc){.name = "new"})
    TRY_MAKE(ON_THE_WORLD, weft_bundle_create, w, &(weft_bundle_desc){.name = "new"})
    TRY_MAKE(ON_THE_WORLD, weft_prefab_from_entity, w, "new", f->a)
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
    TRY_CALL(ON_THE_WORLD, weft_error_handler_set, w, &handler)
    TRY_MAKE(EVERYWHERE, weft_attachment_create, w, &(weft_attachment_desc){.size = 1})
    return index;
}

static int try_whole_world_calls(weft_world *w, int index) {
    uint64_t hash;
    TRY_CALL(UNSCOPED, weft_reserve, w, 100, NULL, 0)
    TRY_CALL(UNSCOPED, weft_world_check, w)
    TRY_CALL(QUIET, weft_clear_entities, w)
    TRY_CALL(QUIET, weft_compact, w, NULL, NULL)
    TRY_CALL(QUIET, weft_world_hash, w, &hash)
    TRY_CALL(QUIET, weft_checkpoint_save, attempt.checkpoint)
    TRY_CALL(QUIET, weft_checkpoint_restore, attempt.checkpoint)
    return index;
}

void try_one_call(weft_world *w, fixture *f) {
    try_whole_world_calls(w, try_setup_calls(w, f, try_entity_calls(w, f, 0)));
}

void open_scene(fixture *f) {
    weft_world *w = fixture_reopen(f, NULL);
    f->b = weft_spawn_empty(w);
    f->a = weft_spawn(w, WEFT_DEFAULT(Health), WEFT_DEFAULT(Burning), WEFT_VALUE(Likes, {f->b, 0}));
    f->query = QUERY_OF(w, Health);
    assert_ok(register_buffers(w));
    assert_ok(in_job(f, no_calls));
    WEFT_EACH(span, f->driver) assert_ok(weft_buffer_set(w, attempt.walker = span->entities[0], Step, &(Step){1}, 1));
    assert_non_null(weft_prefab_from_entity(w, "bare", f->b));
    assert_ok(weft_resource_set(w, Score, {0}));
    weft_state_create(w, &(weft_state_desc){"play", .on_exit = WEFT_STATE_KEEP});
    weft_state_create(w, &(weft_state_desc){.name = "menu"});
    assert_ok(weft_state_push(w, "play"));
    attempt.bundle = weft_bundle_create(w, &(weft_bundle_desc){.name = "bare"});
    attempt.tracker = weft_tracker_create(f->query, Health);
    attempt.checkpoint = weft_checkpoint_create(w);
    assert_ok(weft_checkpoint_save(attempt.checkpoint));
}

/* The rest of the calls in the manual's table, which alone says where they work. */

#define ALSO(name, works) TRY(0, name, works)
#define ALSO_CALL(call, ...) TRY(0, #call, call(__VA_ARGS__) == WEFT_OK)
#define ALSO_MAKE(call, ...) TRY(0, #call, call(__VA_ARGS__) != 0)
/* A call without a result has only its error to show that it was refused. */
#define ALSO_VOID(call, ...) TRY(0, #call, (call(__VA_ARGS__), attempt.has_no_result = true))

typedef Likes Admires;
WEFT_DECLARE(Admires);

static weft_result empty_plugin(UNUSED weft_world *w, UNUSED void *ctx) { return WEFT_OK; }

static bool list_nothing(UNUSED const weft_schedule_entry *entry, UNUSED void *ctx) { return false; }

static bool gave_bytes(weft_world *w, weft_result result, weft_bytes *bytes) {
    if (result == WEFT_OK) weft_bytes_free(w, bytes);
    return result == WEFT_OK;
}

static bool defer_and_commit(weft_world *w) {
    weft_defer(w);
    return !weft_last_error(w)->code && weft_is_staging(w) && weft_commit(w) == WEFT_OK;
}

static bool catch_a_report(weft_world *w) {
    weft_catch caught;
    weft_catch_begin(w, &caught);
    weft_world_report(w, WEFT_ERROR_IO, WEFT_NONE, NULL);
    return weft_catch_end(&caught) == WEFT_ERROR_IO;
}

static bool loop_over(weft_query *query) {
    weft_cursor cursor;
    bool has_rows = weft_cursor_next(weft_cursor_open(&cursor, query)) != NULL;
    return weft_cursor_close(&cursor) == WEFT_OK && has_rows;
}

static int try_more_entity_calls(weft_world *w, fixture *f, int index) {
    weft_archetype *archetype = weft_archetype_of(w, f->a);
    weft_span span;
    ALSO_MAKE(weft_get, w, f->a, Health)
    ALSO_MAKE(weft_buffer, w, attempt.walker, Step, NULL)
    ALSO_MAKE(weft_resource, w, Score)
    ALSO_MAKE(weft_query_count, f->query)
    ALSO("weft_cursor_open", loop_over(f->query))
    ALSO_CALL(weft_traverse, w, f->a, Owes, count_visits, &f->calls)
    ALSO("weft_spawn_bundle_named", weft_spawn_bundle_named_raw(w, "bare", NULL, 0))
    ALSO_CALL(weft_despawn_tree, w, f->a)
    ALSO_MAKE(weft_column_mut, weft_archetype_span(w, archetype, &span), Health)
    ALSO_CALL(weft_archetype_set, archetype, 0, Health, {1})
    ALSO_CALL(weft_mark_dirty, w, f->a, Health)
    ALSO_CALL(weft_archetype_mark_dirty, archetype, Health)
    ALSO_CALL(weft_archetype_mark_all_dirty, archetype)
    ALSO_CALL(weft_archetype_clear_dirty, archetype)
    ALSO_CALL(weft_signal, w, f->a, Ping)
    ALSO("weft_defer", defer_and_commit(w))
    ALSO_CALL(weft_commit, w)
    ALSO_CALL(weft_query_ancestor_first, f->query, &(weft_tree_desc){.value = WEFT_TYPE(Health), .run = ignore_tree})
    ALSO("weft_query_sorted",
         weft_query_sorted(f->query, &(weft_sort_desc){WEFT_TYPE(Health), .field = "points"}).count)
    ALSO_MAKE(weft_tracker_poll, attempt.tracker, NULL)
    return index;
}

static int try_more_setup_calls(weft_world *w, fixture *f, int index) {
    weft_bytes trace;
    ALSO_CALL(weft_register_relationship, w, Admires)
    ALSO_CALL(weft_register_resource, w, Hit)
    ALSO("registering a type again", weft_register_component(w, Frozen) == WEFT_OK)
    ALSO_VOID(weft_query_destroy, f->query)
    ALSO_CALL(weft_plugin_add, w, empty_plugin, NULL)
    ALSO_VOID(weft_attachment_release, weft_attachment_create(w, &(weft_attachment_desc){.size = 1}))
    ALSO("weft_catch_begin", catch_a_report(w))
    ALSO_CALL(weft_schedule_check, w)
    ALSO_CALL(weft_schedule_each, w, list_nothing, NULL)
    ALSO_MAKE(weft_schedule_text, w, NULL, 0)
    ALSO_MAKE(weft_tracker_create, f->query, Health)
    ALSO_VOID(weft_tracker_destroy, attempt.tracker)
    ALSO("weft_trace_stop", gave_bytes(w, weft_trace_stop(w, &trace), &trace))
    ALSO_CALL(weft_checkpoints_mark_stale, w)
    ALSO_VOID(weft_checkpoint_destroy, attempt.checkpoint)
    ALSO_MAKE(weft_phase_register, w, &(weft_phase_desc){.name = "new"})
    ALSO_CALL(weft_phase_run, w, WEFT_PHASE_RENDER, 0)
    ALSO_CALL(weft_startup, w)
    ALSO_CALL(weft_shutdown, w)
    ALSO_CALL(weft_update, w, 0)
    ALSO_CALL(weft_update_frame, w, 0)
    ALSO_CALL(weft_step, w)
    ALSO_VOID(weft_world_destroy, w)
    return index;
}

static int try_saves_and_loads(weft_world *w, int index) {
    const weft_load_desc beside = {.instantiate = true};
    weft_bytes bytes;
    ALSO("weft_save_memory", gave_bytes(w, weft_save_memory(w, &bytes, NULL), &bytes))
    ALSO("weft_json_save_memory", gave_bytes(w, weft_json_save_memory(w, &bytes, NULL), &bytes))
    ALSO("weft_save_file", weft_save_file(w, "test_moments.out", NULL) == WEFT_OK && !remove("test_moments.out"))
    ALSO("weft_json_save_file",
         weft_json_save_file(w, "test_moments.out", NULL) == WEFT_OK && !remove("test_moments.out"))
    ALSO_CALL(weft_load_memory, w, binary.data, binary.size, NULL)
    ALSO_CALL(weft_load_file, w, binary.path, NULL)
    ALSO_CALL(weft_json_load_memory, w, json.data, json.size, NULL)
    ALSO_CALL(weft_json_load_file, w, json.path, NULL)
    ALSO("a load with `instantiate`", weft_load_memory(w, binary.data, binary.size, &beside) == WEFT_OK)
    ALSO("a load with `instantiate`", weft_json_load_file(w, json.path, &beside) == WEFT_OK)
    ALSO_MAKE(weft_prefab_from_save, w, "new", binary_prefab.data, binary_prefab.size)
    ALSO_MAKE(weft_json_prefab_memory, w, "new", json_prefab.data, json_prefab.size)
    ALSO_MAKE(weft_json_prefab_file, w, "new", json_prefab.path)
    ALSO_CALL(weft_rollback, attempt.checkpoint)
    ALSO_CALL(weft_sync_test, w, NULL)
    return index;
}

static bool holds_never(UNUSED weft_world *w, UNUSED void *ctx) { return false; }
static bool scan_no_further(UNUSED weft_world *w, UNUSED weft_moment when, UNUSED void *ctx) { return false; }
static bool take_no_more(UNUSED weft_moment when, UNUSED const weft_change *change, UNUSED void *ctx) { return false; }

/* Some moments are brought about by a transient component, which the check reports. */
static bool may_check_replay(weft_world *w) {
    weft_catch caught;
    weft_catch_begin(w, &caught);
    weft_replay_check_types(w);
    return weft_catch_end(&caught) != WEFT_ERROR_STATE || weft_replay_check_types(w) == WEFT_OK;
}

static int try_recorders_calls(weft_world *w, fixture *f, int index) {
    weft_bytes bytes;
    weft_moment found;
    uint64_t number;
    Health copy;
    ALSO_CALL(weft_step_hooks_set, w, NULL)
    ALSO_CALL(weft_world_hash_without, w, NULL, &number)
    ALSO_CALL(weft_world_stamp, w, NULL, &number)
    ALSO("weft_resources_save", gave_bytes(w, weft_resources_save(w, NULL, &bytes), &bytes))
    ALSO_CALL(weft_resources_load, w, NULL, binary.data, binary.size)
    ALSO("weft_replay_check_types", may_check_replay(w))
    ALSO_CALL(weft_values_hash, w, WEFT_TYPE(Health), &(Health){1}, 1, &number)
    ALSO_CALL(weft_values_copy, w, WEFT_TYPE(Health), &copy, &(Health){1}, 1)
    ALSO_CALL(weft_values_drop, w, WEFT_TYPE(Health), &(Health){1}, 1)
    ALSO("weft_replay_begin", weft_replay_begin(w, NULL) == WEFT_OK && weft_replay_end(w) == WEFT_OK)
    ALSO_MAKE(weft_recording_start, w, NULL)
    ALSO_CALL(weft_recording_close, attempt.recording)
    ALSO_CALL(weft_recording_seek, attempt.recording, 0)
    ALSO_CALL(weft_recording_scan, attempt.recording, &(weft_scan_desc){.visit = scan_no_further})
    ALSO_CALL(weft_recording_find, attempt.recording, &(weft_find_desc){.test = holds_never}, &found)
    ALSO_CALL(weft_recording_history, attempt.recording,
              &(weft_history_desc){f->a, WEFT_TYPE(Health), .visit = take_no_more})
    return index;
}

void try_any_call(weft_world *w, fixture *f) {
    int index = try_whole_world_calls(w, try_setup_calls(w, f, try_entity_calls(w, f, 0)));
    index = try_saves_and_loads(w, try_more_setup_calls(w, f, try_more_entity_calls(w, f, index)));
    try_recorders_calls(w, f, index);
}

const char *choose_call(fixture *f, int number) {
    attempt.wanted = number;
    attempt.listed = NULL;
    attempt.name_only = true;
    try_any_call(f->w, f);
    attempt.name_only = false;
    return attempt.listed;
}
