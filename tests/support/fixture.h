/* A world under watch, and the macros that declare tests on one.
 *
 *     TEST(despawned_entity_is_dead) { ... uses `w` and `f` ... }
 *     int main(int argc, char **argv) { return run_suite(argc, argv); }
 *
 * After each test no error may be unclaimed, no scope open, the world must pass weft_world_check, and destroying it
 * must return every byte and drop every value. A program's argument picks tests: `test_entities 'despawn*'`. */
#ifndef TEST_FIXTURE_H
#define TEST_FIXTURE_H

#include "heap.h"
#include "types.h"

#include <setjmp.h>
#include <stdarg.h>

#ifdef __cplusplus
extern "C" {
#endif

#include <cmocka.h>

#define UNUSED __attribute__((unused))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum { MAX_LOGGED_ERRORS = 16, MAX_MESSAGE = 1024, MAX_NOTES = 4096 };

typedef struct logged_error {
    weft_result code;
    weft_entity entity;
    char message[MAX_MESSAGE];
} logged_error;

typedef struct error_log {
    uint32_t count; /**< Unclaimed errors, of which the first MAX_LOGGED_ERRORS are kept. */
    logged_error errors[MAX_LOGGED_ERRORS];
} error_log;

/** The ways in which a call reaches the world. */
typedef enum test_path { PATH_INSTANT, PATH_STAGED, PATH_JOB, PATH_COUNT } test_path;

typedef struct fixture {
    weft_world *w;
    test_heap heap;
    error_log log;
    test_ledger ledger;
    int64_t defaults; /**< The ledger's values that are the defaults of registered types. */
    test_path path;
    weft_query *driver; /**< Matches the one row on which PATH_JOB runs. */

    /* For a test to share with its callbacks. */
    weft_entity a, b, c;
    weft_query *query;
    int calls;
    char notes[MAX_NOTES];
} fixture;

weft_error_handler error_log_handler(error_log *log);

/** Creates `f->w` with the watched allocator and handler, and no types. The desc may be NULL. `f` must not move. */
weft_world *fixture_open_bare(fixture *f, const weft_world_desc *desc);

/** The same with the common types registered. */
weft_world *fixture_open(fixture *f, const weft_world_desc *desc);

/** Makes the checks listed above and destroys the world. Does nothing the second time. */
void fixture_close(fixture *f);

/** Closes the fixture and opens it again with another desc. */
weft_world *fixture_reopen(fixture *f, const weft_world_desc *desc);

typedef void test_fn(weft_world *w, fixture *f);

/** Makes `calls` on the fixture's path: directly, between a defer and a commit, or from a job. Returns the result of
 *  the drain or merge. An ID spawned in a job is provisional, so find such entities by key afterwards. */
weft_result on_path(fixture *f, test_fn *calls);

/** Makes `calls` from a job, whatever the fixture's path. The first use spawns one disabled entity to run on. */
weft_result in_job(fixture *f, test_fn *calls);

/** Makes no call: `on_path(f, no_calls)` spawns what the path itself needs. */
void no_calls(weft_world *w, fixture *f);

/** Claims the oldest error: it has this code, starts with the word `call`, contains `subject` and offers a way out. */
#define assert_error(f, code, call, subject) claim_error(&(f)->log, code, call, subject, __FILE__, __LINE__)

/** `result` is `code`, and that error was reported. */
#define assert_refused(f, result, code, call, subject) \
    (assert_int_equal(result, code), assert_error(f, code, call, subject))

/** `result` is NULL, WEFT_NONE, 0 or false, and this error was reported. */
#define assert_nothing(f, result, code, call, subject) (assert_true(!(result)), assert_error(f, code, call, subject))

#define assert_ok(result) assert_int_equal(result, WEFT_OK)

/** The world holds this many of the ledger's values, defaults aside. */
#define assert_live(f, count) assert_int_equal((f)->ledger.live - (f)->defaults, count)

void claim_error(error_log *log, weft_result code, const char *call, const char *subject, const char *file, int line);

/** A test that gets an open fixture `f` and its world `w`. */
#define TEST(name) DECLARE_TEST(name, 1)
/** A test that runs once for each path, and makes its calls through on_path. */
#define PATH_TEST(name) DECLARE_TEST(name, PATH_COUNT)

#define DECLARE_TEST(name, paths)                                                                     \
    static test_fn name;                                                                              \
    __attribute__((constructor)) static void enlist_##name(void) { enlist_test(#name, name, paths); } \
    static void name(UNUSED weft_world *w, UNUSED fixture *f)

void enlist_test(const char *name, test_fn *run, int paths);

/** Runs the declared tests under cmocka and returns an exit status. */
int run_suite(int argc, char **argv);

#ifdef __cplusplus
}
#endif

#endif
