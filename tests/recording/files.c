/* Files: playing them in another world, the kept sample, a kill and a full disk. */
#define _POSIX_C_SOURCE 200809L
#include "game.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static weft_recording *open_elsewhere(fixture *f, const char *path) {
    fixture_reopen(f, NULL);
    weft_recording *opened = weft_recording_open(add_game(f), path);
    if (!opened) fail_msg("%s", weft_last_error(f->w)->message);
    return opened;
}

WEFT_STRUCT(Window, { void *handle; });

static void open_window(weft_world *w, UNUSED double dt, UNUSED void *ctx) { assert_ok(weft_resource_add(w, Window)); }

/* It has each kind of record: a change, a rollback, and at the end a stop, which leaves a step without a hash. */
static void play_sample(weft_world *w, const char *path) {
    weft_kept_error stop = {0};
    weft_recording *recording = RECORD(w, .path = path, .keyframe_steps = 16, .on_stop = {weft_error_keep, &stop});
    play_until(w, 21);
    assert_ok(weft_set(w, VICTIM, Label, {"changed"}));
    play_until(w, 30);
    weft_checkpoint *checkpoint = saved_now(w);
    play_until(w, 36);
    assert_ok(weft_rollback(checkpoint));
    play_until(w, 39);
    assert_ok(weft_register_resource(w, Window));
    SYSTEM(w, "window", WEFT_PHASE_FIXED_LAST, .run = open_window);
    play_until(w, 40);
    assert_true(weft_recording_close(recording) == stop.code && !weft_resource_remove(w, Window));
    hashes[40] = hash_of(w);
}

/* WEFT_NEW_SAMPLE=path makes the sample of a new version. Those of released versions are never made again. */
GAME_TEST(file_of_today_and_the_sample_of_version_1_play_in_another_world) {
    const char *paths[] = {getenv("WEFT_NEW_SAMPLE") ? getenv("WEFT_NEW_SAMPLE") : scratch_path(),
                           WEFT_TEST_DATA "/version1.weftrec"};
    play_sample(w, paths[0]);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        weft_recording *opened = open_elsewhere(f, paths[i]);
        assert_range(opened, 0, 40);
        weft_recording_info info = weft_recording_describe(opened);
        assert_true(info.version == 1 && info.keyframe_steps == 16 && !info.is_cut && !weft_world_stats(f->w).entities);
        assert_true(count_changes(opened) == 1 && step_info(opened, 21).was_changed &&
                    step_info(opened, 32).has_keyframe);
        assert_true(info.stopped_by && strstr(info.stopped_by, "stopped at step 40: Window"));
        assert_true(step_info(opened, 39).has_hash && !step_info(opened, 40).has_hash);
        for (uint64_t step = 41; step-- > 0;) assert_seeks(f->w, opened, step);
    }
}

TEST(end_of_the_world_finishes_the_file) {
    RECORD(open_game(f), .path = scratch_path(), .keyframe_steps = 10);
    play_until(w, 10);
    assert_true(step_info(open_elsewhere(f, scratch_path()), 10).has_keyframe);
}

typedef struct NewHealth {
    double shield, points;
} NewHealth;
WEFT_DECLARE_AS(NewHealth, "Health");

TEST(keyframe_opens_after_a_struct_has_changed) {
    weft_spawn(w, WEFT_VALUE(Health, {42}));
    weft_recording_start(w, &(weft_recording_desc){.path = scratch_path(), .keyframe_steps = 2});
    for (int i = 0; i < 3; i++) assert_ok(weft_step(w));
    fixture_close(f);
    w = fixture_open_bare(f, NULL);
    weft_recording *opened = weft_recording_open(w, scratch_path());
    assert_refused(f, weft_recording_seek(opened, 2), WEFT_ERROR_MISSING, "weft_load_memory", "Health");
    assert_ok(weft_register_component(
        w, NewHealth, .fields = {WEFT_FIELD(NewHealth, shield, "double"), WEFT_FIELD(NewHealth, points, "double")}));
    assert_ok(weft_recording_seek(opened, 2));
    assert_exactly(FIELD(w, 1, NewHealth, points), 42);
    assert_refused(f, weft_recording_seek(opened, 3), WEFT_ERROR_CONFLICT, "weft_recording_seek", "as step 2 did");
}

GAME_TEST(other_timestep_is_named_as_the_cause) {
    play_sample(w, scratch_path());
    fixture_reopen(f, &(weft_world_desc){.timestep = 0.02});
    assert_refused(f, weft_recording_seek(weft_recording_open(add_game(f), scratch_path()), 5), WEFT_ERROR_CONFLICT,
                   "weft_recording_seek", "timestep");
}

static void die_at(weft_world *w, UNUSED double dt, void *step) {
    if (weft_world_time(w).step == *(uint64_t *)step) (void)raise(SIGKILL);
}

/* The first is killed while the keyframe of its step is being packed, and the second just after a change. */
static void play_killed(weft_world *w, uint64_t fatal, bool dies) {
    if (dies) RECORD(w, .path = scratch_path(), .keyframe_steps = 20);
    if (dies) SYSTEM(w, "kill", WEFT_PHASE_FIXED_LAST, .run = die_at, .ctx = &fatal);
    play_until(w, fatal);
    if (fatal % 20) assert_ok(weft_despawn(w, VICTIM));
    play_until(w, fatal + 1);
}

TEST(killed_game_replays_up_to_and_through_its_last_step) {
    for (uint64_t fatal = 40; fatal <= 47; fatal += 7) {
        int status = 0;
        assert_non_null(scratch_path());
        fixture_reopen(f, NULL);
        open_game(f);
        pid_t child = fork();
        play_killed(f->w, fatal, child == 0);
        if (child == 0) _exit(EXIT_FAILURE);
        assert_true(waitpid(child, &status, 0) == child && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);

        weft_recording *opened = open_elsewhere(f, scratch_path());
        assert_range(opened, 0, fatal + 1);
        assert_false(step_info(opened, fatal + 1).has_hash);
        assert_seeks(f->w, opened, fatal);
        assert_seeks(f->w, opened, fatal + 1);
    }
}

/* Files can then grow to this size and no further, as on a full disk. */
static void limit_files(rlim_t bytes) {
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
    assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR && setrlimit(RLIMIT_FSIZE, &limit) == 0);
}

TEST(full_disk_stops_the_recording_and_not_the_game) {
    for (rlim_t room = 1; room < 6000; room += 397) {
        weft_catch caught;
        fixture_reopen(f, NULL);
        weft_recording *recording = RECORD(w = open_game(f), .path = scratch_path(), .keyframe_steps = 8);
        limit_files(weft_recording_describe(recording).file_bytes + room);
        weft_catch_begin(w, &caught);
        play_until(w, 60);
        limit_files(RLIM_INFINITY);
        assert_ok(weft_catch_end(&caught));
        assert_error(f, WEFT_ERROR_IO, "weft_recording", scratch_path());
        uint64_t last = weft_recording_steps(recording).last;
        assert_true(last < 60 && strstr(weft_recording_describe(recording).stopped_by, "cannot write"));
        assert_seeks(w, recording, last);
        assert_int_equal(weft_recording_close(recording), WEFT_ERROR_IO);
        weft_recording *opened = weft_recording_open(w, scratch_path());
        assert_seeks(w, opened, weft_recording_steps(opened).last);
    }
}

typedef struct closer {
    weft_recording *recording;
    int stops;
} closer;

static void close_on_stop(const weft_error *error, void *ctx) {
    closer *c = ctx;
    weft_result result = weft_recording_close(c->recording);
    assert_true(error->code == WEFT_ERROR_IO && (result == WEFT_OK || result == WEFT_ERROR_IO));
    c->stops++;
}

/* The write that fails is a step's, or that of a keyframe which a close or a question has waited for. */
GAME_TEST(on_stop_may_close_the_recording) {
    for (uint64_t way = 0; way < 3; way++) {
        closer c = {0};
        weft_bytes keyframe = {0};
        c.recording = RECORD(w, .path = scratch_path(), .keyframe_steps = 4, .on_stop = {close_on_stop, &c});
        play_until(w, 8 * way + 4);
        limit_files(weft_recording_describe(c.recording).file_bytes);
        weft_result result = way == 1   ? weft_recording_keyframe(c.recording, 12, &keyframe)
                             : way == 2 ? weft_recording_close(c.recording)
                                        : WEFT_OK;
        play_until(w, 8 * way + 8);
        limit_files(RLIM_INFINITY);
        assert_true(result == (way == 2 ? WEFT_ERROR_IO : WEFT_OK) && c.stops == 1);
        weft_bytes_free(w, &keyframe);
    }
}

GAME_TEST(file_that_cannot_be_written_refuses_the_start) {
    const char *call = "weft_recording_start";
    assert_nothing(f, weft_recording_start(w, &(weft_recording_desc){.path = "no/such/folder"}), WEFT_ERROR_IO, call,
                   "no/such");
    assert_nothing(f, weft_recording_start(w, &(weft_recording_desc){.path = "/dev/null"}), WEFT_ERROR_IO, call,
                   "regular");
    assert_nothing(f, weft_recording_open(w, "no/such/file"), WEFT_ERROR_IO, "weft_recording_open", "no/such");
    assert_nothing(f, weft_recording_open(w, "."), WEFT_ERROR_IO, "weft_recording_open", "regular");
    limit_files(100);
    weft_recording *refused = weft_recording_start(w, &(weft_recording_desc){.path = scratch_path()});
    limit_files(RLIM_INFINITY);
    assert_nothing(f, refused, WEFT_ERROR_IO, call, scratch_path());

    fixture other;
    RECORD(w, .path = scratch_path());
    assert_nothing(f, weft_recording_start(w, NULL), WEFT_ERROR_CONFLICT, call, "already");
    assert_nothing(&other,
                   weft_recording_start(fixture_open(&other, NULL), &(weft_recording_desc){.path = scratch_path()}),
                   WEFT_ERROR_IO, call, "another recording");
    assert_non_null(weft_recording_open(other.w, scratch_path()));
    fixture_close(&other);
}
