/* Measuring systems: timing, profiler hooks and traces. */
#define _POSIX_C_SOURCE 200809L
#include "support/host.h"
#include "support/support.h"

#include <jansson.h>
#include <pthread.h>

static weft_system_info info_of(const weft_world *w, const char *name) {
    weft_system_info info;
    for (uint32_t i = 0; weft_system_at(w, i, &info); i++)
        if (strcmp(info.name, name) == 0) return info;
    fail_msg("no system is called %s", name);
    return info;
}

TEST(systems_are_listed_in_the_order_they_were_added) {
    SYSTEM(w, "late", WEFT_PHASE_LAST, .run = count_runs);
    SYSTEM(w, "gone", WEFT_PHASE_LAST, .run = count_runs);
    SYSTEM(w, "early", WEFT_PHASE_FIRST, .run = count_runs);
    assert_ok(weft_system_remove(w, "gone"));
    weft_system_info info;
    for (uint32_t i = 0; weft_system_at(w, i, &info); i++)
        if (strncmp(info.name, "weft.", 5) != 0) note(f, "%s/%s", info.name, weft_phase_name(w, info.phase));
    assert_notes(f, "late/last early/first");
    assert_int_equal(info_of(w, "weft.ttl").phase, WEFT_PHASE_FIXED_LAST);
}

TEST(runs_are_measured_only_while_timing_is_on) {
    SYSTEM(w, "always", WEFT_PHASE_UPDATE, count_runs, .ctx = &f->calls);
    SYSTEM(w, "never", WEFT_PHASE_UPDATE, count_runs, .run_if = weft_if_after(100));
    for (int frame = 0; frame < 6; frame++) {
        assert_ok(weft_timing_set_enabled(w, frame == 2 || frame == 3));
        assert_ok(weft_update(w, 0));
    }
    weft_system_info info = info_of(w, "always");
    assert_int_equal(info.runs, 2);
    assert_true(info.last_seconds >= 0 && info.total_seconds >= info.last_seconds);
    assert_int_equal(info_of(w, "never").runs, 0);
}

static void note_begin(const char *system, void *ctx) {
    if (strncmp(system, "weft.", 5) != 0) note(ctx, "<%s", system);
}

static void note_end(const char *system, void *ctx) {
    if (strncmp(system, "weft.", 5) != 0) note(ctx, "%s>", system);
}

static void remove_self(weft_world *w, UNUSED double dt, UNUSED void *ctx) {
    assert_ok(weft_system_remove(w, "brief"));
}

TEST(profiler_hooks_bracket_each_run) {
    SYSTEM(w, "a", WEFT_PHASE_UPDATE, system_says, .ctx = SAYS(f, "run"));
    SYSTEM(w, "brief", WEFT_PHASE_UPDATE, .run = remove_self);
    assert_ok(weft_profiler_set(w, &(weft_profiler){note_begin, note_end, f}));
    assert_ok(weft_update(w, 0));
    assert_notes(f, "<a run a> <brief brief>");
    assert_ok(weft_profiler_set(w, &(weft_profiler){.end = note_end, .ctx = f}));
    assert_ok(weft_update(w, 0));
    assert_ok(weft_profiler_set(w, &(weft_profiler){.begin = note_begin, .ctx = f}));
    assert_ok(weft_update(w, 0));
    assert_ok(weft_profiler_set(w, NULL));
    assert_ok(weft_update(w, 0));
    assert_notes(f, "run a> <a run run");
}

static json_t *stop_trace(weft_world *w) {
    weft_bytes bytes = {0};
    assert_ok(weft_trace_stop(w, &bytes));
    json_error_t error;
    json_t *trace = json_loadb(bytes.data, bytes.size, 0, &error);
    if (!trace) fail_msg("%s", error.text);
    weft_bytes_free(w, &bytes);
    assert_true(!bytes.data && !bytes.size);
    return trace;
}

static int runs_in(const json_t *trace, const char *name) {
    const json_t *events = json_object_get(trace, "traceEvents");
    int runs = 0;
    assert_true(json_is_array(events));
    for (size_t i = 0; i < json_array_size(events); i++) {
        const char *found, *phase;
        double start, length;
        int process, thread;
        assert_int_equal(json_unpack(json_array_get(events, i), "{s:s, s:s, s:F, s:F, s:i, s:i}", "name", &found, "ph",
                                     &phase, "ts", &start, "dur", &length, "pid", &process, "tid", &thread),
                         0);
        assert_true(strcmp(phase, "X") == 0 && start >= 0 && length >= 0);
        runs += !name || strcmp(found, name) == 0;
    }
    return runs;
}

TEST(trace_is_json_with_updates_steps_and_escaped_names) {
    const char *name = "say \"hi\" \\ \n\t\x01 caf\xC3\xA9 %s";
    SYSTEM(w, name, WEFT_PHASE_FIXED_UPDATE, count_runs, .ctx = &f->calls);
    SYSTEM(w, "brief", WEFT_PHASE_UPDATE, .run = remove_self);
    assert_ok(weft_trace_start(w, 0));
    assert_ok(weft_update(w, 2.0 / 60));
    assert_ok(weft_step(w));
    assert_ok(weft_system_remove(w, name));
    assert_ok(weft_compact(w, NULL, NULL));
    json_t *trace = stop_trace(w);
    assert_int_equal(runs_in(trace, name), 3);
    assert_int_equal(runs_in(trace, "brief"), 1);
    assert_int_equal(runs_in(trace, "weft_step"), 3);
    assert_int_equal(runs_in(trace, "weft_update"), 1);
    json_decref(trace);
}

static void meet(UNUSED weft_world *w, UNUSED double dt, void *barrier) { pthread_barrier_wait(barrier); }
static void meet_on_rows(weft_span *span, double dt, void *barrier) { meet(span->world, dt, barrier); }

/* The event of this name and step, which there must be. */
static json_int_t track_of(const json_t *trace, const char *name, json_int_t step) {
    const json_t *events = json_object_get(trace, "traceEvents");
    for (size_t i = 0; i < json_array_size(events); i++) {
        const char *found;
        json_int_t track, at;
        if (!json_unpack(json_array_get(events, i), "{s:s, s:I, s:{s:I}}", "name", &found, "tid", &track, "args",
                         "step", &at) &&
            at == step && strcmp(found, name) == 0)
            return track;
    }
    fail_msg("%s did not run in step %d", name, (int)step);
    return 0;
}

TEST(trace_has_a_track_for_each_worker_and_the_step_of_each_run) {
    pthread_barrier_t barrier;
    assert_int_equal(pthread_barrier_init(&barrier, NULL, 2), 0);
    w = fixture_reopen(f, &(weft_world_desc){.workers = 2});
    BATCH(w, 2, WEFT_TYPE(Health));
    SYSTEM(w, "left", WEFT_PHASE_FIXED_UPDATE, meet, .ctx = &barrier, .reads = {WEFT_TYPE(Health)});
    SYSTEM(w, "right", WEFT_PHASE_FIXED_UPDATE, meet, .ctx = &barrier, .reads = {WEFT_TYPE(Health)},
           .structural = true);
    SYSTEM(w, "rows", WEFT_PHASE_FIXED_UPDATE, .query = QUERY_OF(w, Health), .each = meet_on_rows, .parallel = true,
           .ctx = &barrier, .rows_per_job = 1);
    assert_ok(weft_trace_start(w, 0));
    assert_ok(weft_timing_set_enabled(w, true));
    for (int i = 0; i < 2; i++) assert_ok(weft_step(w));
    json_t *trace = stop_trace(w), *events = json_object_get(trace, "traceEvents");
    for (int step = 0; step < 2; step++) {
        assert_int_equal(track_of(trace, "left", step) * track_of(trace, "right", step), 1 * 2);
        assert_int_equal(track_of(trace, "rows (job 1)", step) * track_of(trace, "rows (job 2)", step), 1 * 2);
        assert_int_equal(track_of(trace, "weft_step", step) * track_of(trace, "rows", step), 1);
        assert_int_equal(track_of(trace, "merge", step), 1);
    }
    const char *kind, *track;
    assert_ok(json_unpack(json_array_get(events, json_array_size(events) - 1), "{s:s, s:{s:s}}", "ph", &kind, "args",
                          "name", &track));
    assert_true(strcmp(kind, "M") == 0 && strcmp(track, "worker 2") == 0);
    assert_true(info_of(w, "left").runs == 2 && info_of(w, "right").runs == 2 && info_of(w, "left").total_seconds > 0);
    json_decref(trace);
    assert_int_equal(pthread_barrier_destroy(&barrier), 0);
}

static void remove_b(const char *system, void *w) {
    if (strcmp(system, "b") == 0) assert_ok(weft_system_remove(w, "b"));
}

TEST(profiler_has_declared_systems_run_one_by_one) {
    host tasks = {0};
    weft_world_desc desc = hosted_by(&tasks);
    w = fixture_reopen(f, &desc);
    SYSTEM(w, "a", WEFT_PHASE_STARTUP, system_says, .ctx = SAYS(f, "1"), .reads = {WEFT_TYPE(Health)});
    SYSTEM(w, "b", WEFT_PHASE_STARTUP, system_says, .ctx = SAYS(f, "2"), .reads = {WEFT_TYPE(Health)});
    assert_ok(weft_startup(w));
    assert_notes(f, "2 1");
    assert_ok(weft_profiler_set(w, &(weft_profiler){note_begin, note_end, f}));
    assert_ok(weft_startup(w));
    assert_notes(f, "<a 1 a> <b 2 b>");
    assert_ok(weft_profiler_set(w, &(weft_profiler){.begin = remove_b, .ctx = w}));
    assert_ok(weft_startup(w));
    assert_notes(f, "1");
}

TEST(trace_stops_recording_at_its_capacity_and_may_be_empty) {
    for (int frames = 0; frames <= 20; frames += 20) {
        assert_ok(weft_trace_start(w, 5));
        for (int i = 0; i < frames; i++) assert_ok(weft_update(w, 0));
        json_t *trace = stop_trace(w);
        assert_int_equal(runs_in(trace, NULL), frames ? 5 : 0);
        json_decref(trace);
    }
}

static void toggle_trace(weft_world *w, UNUSED double dt, void *ctx) {
    if ((*(int *)ctx)++ % 2)
        json_decref(stop_trace(w));
    else
        assert_ok(weft_trace_start(w, 0));
}

TEST(system_may_start_and_stop_a_trace) {
    SYSTEM(w, .phase = WEFT_PHASE_UPDATE, .run = toggle_trace, .ctx = &f->calls);
    for (int i = 0; i < 3; i++) assert_ok(weft_update(w, 0));
    json_t *trace = stop_trace(w);
    assert_true(runs_in(trace, NULL) > 0);
    json_decref(trace);
}

TEST(trace_must_be_started_once_before_it_is_stopped) {
    weft_bytes bytes = {0};
    assert_refused(f, weft_trace_stop(w, &bytes), WEFT_ERROR_STATE, "weft_trace_stop", "weft_trace_start");
    assert_ok(weft_trace_start(w, 1));
    assert_refused(f, weft_trace_start(w, 1), WEFT_ERROR_STATE, "weft_trace_start", "weft_trace_stop");
}

TEST(trace_keeps_good_utf8_and_escapes_every_other_byte) {
    const char *good = "\xE0\xA0\x80 \xED\x9F\xBF \xE2\x82\xAC \xF0\x9F\x98\x80 \xF4\x8F\xBF\xBF";
    const char *names[] = {good,   "\x80",        "\xC0\xAF", "\xE0\x80\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80",
                           "\xFF", "cut \xE2\x82"};
    for (size_t i = 0; i < COUNT_OF(names); i++) SYSTEM(w, names[i], WEFT_PHASE_UPDATE, count_runs, .ctx = &f->calls);
    assert_ok(weft_trace_start(w, 0));
    assert_ok(weft_update(w, 0));
    json_t *trace = stop_trace(w);
    assert_int_equal(runs_in(trace, good), 1);
    assert_int_equal(runs_in(trace, "\xC3\xBF"), 1);
    json_decref(trace);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
