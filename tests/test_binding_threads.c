/* Attachments, catches and throws in jobs that run at the same time. */
#include "support/host.h"
#include "support/support.h"

#include <pthread.h>

enum { ROWS = 2048, ROWS_PER_JOB = 64, WORKERS = 4 };

static int drops;

static void count_drop(UNUSED void *attachment) { __atomic_add_fetch(&drops, 1, __ATOMIC_RELAXED); }

static uint32_t *attach_number(weft_world *w, uint32_t number, const char *name) {
    uint32_t *made = weft_attachment_create(w, &(weft_attachment_desc){name, sizeof *made, .drop = count_drop});
    *made = number;
    return made;
}

static weft_world *open_with_jobs(fixture *f, const weft_world_desc *desc,
                                  void (*each)(weft_span *span, double dt, void *ctx)) {
    weft_world *w = fixture_reopen(f, desc);
    drops = 0;
    BATCH(w, ROWS, WEFT_TYPE(Health));
    SYSTEM(w, "jobs", WEFT_PHASE_UPDATE, .query = QUERY_OF(w, Health), .each = each, .parallel = true, .ctx = f,
           .rows_per_job = ROWS_PER_JOB);
    return w;
}

static void add_rows(weft_span *span, void *total) { *(uint32_t *)total += span->count; }

static void attach_and_fill(weft_span *span, UNUSED double dt, UNUSED void *ctx) {
    weft_world *w = span->world;
    for (uint32_t i = 0; i < span->count; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "row %u", (unsigned)(span->first_row + i));
        uint32_t *own = attach_number(w, i, name);
        weft_batch_spawn(w,
                         &(weft_batch_desc){.count = 1, .fill = {add_rows, .ctx = weft_attachment_find(w, "total")}});
        weft_attachment_release(weft_attachment_find(w, name) == own ? own : NULL);
    }
}

TEST(jobs_make_their_own_attachments_and_share_another) {
    w = open_with_jobs(f, &(weft_world_desc){.workers = WORKERS}, attach_and_fill);
    uint32_t *total = attach_number(w, 0, "total");
    assert_ok(weft_update(w, 0));
    assert_int_equal(*total, ROWS);
    assert_int_equal(drops, ROWS);
    weft_attachment_release(total);
    assert_int_equal(drops, ROWS + 1);
}

/* Odd rows begin their catch on the world itself. */
static void catch_own_throws(weft_span *span, UNUSED double dt, void *ctx) {
    Health *health = weft_column_mut(span, Health);
    for (uint32_t i = 0; i < span->count; i++) {
        weft_world *w = i % 2 ? ((fixture *)ctx)->w : span->world;
        weft_catch caught;
        weft_catch_begin(w, &caught);
        weft_throw(w, "row", attach_number(w, span->first_row + i, NULL));
        if (!weft_catch_end(&caught)) continue;
        health[i].points = (int32_t) * (uint32_t *)caught.thrown;
        weft_attachment_release(caught.thrown);
    }
}

TEST(each_job_catches_its_own_throws) {
    host tasks = {.threaded = true};
    const weft_world_desc descs[] = {{.workers = WORKERS}, hosted_by(&tasks)};
    for (size_t d = 0; d < COUNT_OF(descs); d++) {
        w = open_with_jobs(f, &descs[d], catch_own_throws);
        assert_ok(weft_update(w, 0));
        assert_int_equal(drops, ROWS);
        WEFT_EACH(span, QUERY_OF(w, Health))
            for (uint32_t i = 0; i < span->count; i++) assert_int_equal(weft_column(span, Health)[i].points, i);
    }
    fixture_close(f);
}

static void throw_first_row(weft_span *span, UNUSED double dt, UNUSED void *ctx) {
    if (span->first_row) weft_throw(span->world, "job", attach_number(span->world, span->first_row, NULL));
}

TEST(outer_catch_takes_the_throw_of_the_earliest_rows) {
    w = open_with_jobs(f, &(weft_world_desc){.workers = WORKERS}, throw_first_row);
    weft_catch caught;
    weft_catch_begin(w, &caught);
    assert_int_equal(weft_update(w, 0), WEFT_ERROR_STATE);
    assert_int_equal(weft_catch_end(&caught), WEFT_ERROR_STATE);
    assert_int_equal(*(uint32_t *)caught.thrown, ROWS_PER_JOB);
    assert_int_equal(drops, ROWS / ROWS_PER_JOB - 2);
    assert_int_equal(f->log.count, drops);
    f->log.count = 0;
}

static void *throw_from_outside(void *ctx) {
    fixture *f = ctx;
    weft_catch caught;
    weft_catch_begin(f->w, &caught);
    weft_throw(f->w, "outside: oh", attach_number(f->w, 0, NULL));
    f->calls = weft_catch_end(&caught) == WEFT_OK;
    return NULL;
}

static void start_a_thread(UNUSED weft_world *w, fixture *f) {
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, throw_from_outside, f), 0);
    pthread_join(thread, NULL);
}

TEST(catch_stays_empty_on_a_thread_that_runs_no_job) {
    drops = 0;
    assert_refused(f, in_job(f, start_a_thread), WEFT_ERROR_STATE, "outside", "");
    assert_true(f->calls);
    assert_int_equal(drops, 1);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
