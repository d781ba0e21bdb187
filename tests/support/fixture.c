/* A world under watch: its errors, its memory and its values. */
#include "fixture.h"

#include <stdio.h>
#include <string.h>

WEFT_DECLARE_TAG(JobDriver);

static void record_error(const weft_error *error, void *ctx) {
    error_log *log = ctx;
    if (log->count++ >= MAX_LOGGED_ERRORS) return;
    logged_error *entry = &log->errors[log->count - 1];
    entry->code = error->code;
    entry->entity = error->entity;
    (void)snprintf(entry->message, sizeof entry->message, "%s", error->message);
}

weft_error_handler error_log_handler(error_log *log) { return (weft_error_handler){record_error, log}; }

static bool names_call(const char *message, const char *call) {
    size_t length = strlen(call);
    return strncmp(message, call, length) == 0 && (message[length] == ':' || message[length] == ' ');
}

/* Weft's own messages end in "; what to do", unless a long name took up the room. */
static bool offers_a_way_out(const char *message) {
    return strncmp(message, "weft_", 5) != 0 || strstr(message, "; ") || strlen(message) == WEFT_MAX_MESSAGE - 1;
}

void claim_error(error_log *log, weft_result code, const char *call, const char *subject, const char *file, int line) {
    const logged_error *oldest = &log->errors[0];
    if (!log->count || oldest->code != code || !names_call(oldest->message, call) ||
        !strstr(oldest->message, subject) || !offers_a_way_out(oldest->message)) {
        print_error("wanted %s from %s about \"%s\"\n", weft_result_name(code), call, subject);
        if (log->count) print_error("   got %s, %s\n", weft_result_name(oldest->code), oldest->message);
        _fail(file, line);
    }
    log->count--;
    memmove(&log->errors[0], &log->errors[1], sizeof log->errors - sizeof log->errors[0]);
}

static void assert_no_errors(const error_log *log) {
    for (uint32_t i = 0; i < log->count && i < MAX_LOGGED_ERRORS; i++)
        print_error("unclaimed %s, %s\n", weft_result_name(log->errors[i].code), log->errors[i].message);
    assert_int_equal(log->count, 0);
}

weft_world *fixture_open_bare(fixture *f, const weft_world_desc *desc) {
    memset(f, 0, sizeof *f);
    weft_world_desc watched = desc ? *desc : (weft_world_desc){0};
    watched.allocator = heap_allocator(&f->heap);
    watched.on_error = error_log_handler(&f->log);
    f->w = weft_world_create(&watched);
    assert_no_errors(&f->log);
    assert_non_null(f->w);
    return f->w;
}

weft_world *fixture_open(fixture *f, const weft_world_desc *desc) {
    weft_result result = register_common_types(fixture_open_bare(f, desc), &f->ledger);
    assert_no_errors(&f->log);
    assert_ok(result);
    f->defaults = f->ledger.live;
    return f->w;
}

void fixture_close(fixture *f) {
    if (!f->w) return;
    heap_recover(&f->heap);
    assert_no_errors(&f->log);
    assert_false(weft_is_staging(f->w));
    weft_result checked = weft_world_failed(f->w) ? WEFT_OK : weft_world_check(f->w);
    assert_no_errors(&f->log);
    assert_ok(checked);
    assert_int_equal(weft_world_stats(f->w).bytes, f->heap.bytes);

    weft_world_destroy(f->w);
    f->w = NULL;
    assert_no_errors(&f->log);
    assert_int_equal(f->heap.bytes, 0);
    assert_int_equal(f->heap.blocks, 0);
    assert_int_equal(f->heap.misuses, 0);
    assert_int_equal(f->ledger.live, 0);
    assert_int_equal(f->ledger.strays, 0);
}

weft_world *fixture_reopen(fixture *f, const weft_world_desc *desc) {
    test_path path = f->path;
    fixture_close(f);
    fixture_open(f, desc);
    f->path = path;
    return f->w;
}

typedef struct job_calls {
    fixture *f;
    test_fn *calls;
    int runs;
} job_calls;

static void run_job_calls(weft_span *span, void *ctx) {
    job_calls *job = ctx;
    job->runs++;
    job->calls(span->world, job->f);
}

weft_result in_job(fixture *f, test_fn *calls) {
    if (!f->driver) {
        assert_ok(weft_register_component(f->w, JobDriver));
        f->driver = weft_query_create(
            f->w, &(weft_query_desc){"driver", .include = {WEFT_TYPE(JobDriver), WEFT_TYPE(weft_disabled)}});
    }
    if (!weft_query_count(f->driver)) weft_spawn(f->w, WEFT_DEFAULT(JobDriver), WEFT_DEFAULT(weft_disabled));
    job_calls job = {f, calls, 0};
    weft_result result = weft_query_parallel(f->driver, run_job_calls, &job);
    assert_int_equal(job.runs, 1);
    return result;
}

weft_result on_path(fixture *f, test_fn *calls) {
    if (f->path == PATH_JOB) return in_job(f, calls);
    if (f->path == PATH_STAGED) weft_defer(f->w);
    calls(f->w, f);
    return f->path == PATH_STAGED ? weft_commit(f->w) : WEFT_OK;
}

void no_calls(UNUSED weft_world *w, UNUSED fixture *f) {}
