/* Weft's own threads on a POSIX system: their signals, their stacks, and a system that refuses to make them. The
 * linker sends the library's calls through the wrappers here. */
#define _GNU_SOURCE
#include <weft/weft.h>

#include "expect.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

enum { ROWS = 20000, WORKERS = 4, LARGE_FRAME = 700 * 1024, PAGE = 4096 };

static int calls, refused_call;

#define WRAP(name, parameters, arguments) \
    int __real_##name parameters;         \
    int __wrap_##name parameters { return ++calls == refused_call ? EAGAIN : __real_##name arguments; }

WRAP(pthread_mutex_init, (void *mutex, const void *attributes), (mutex, attributes))
WRAP(pthread_cond_init, (void *condition, const void *attributes), (condition, attributes))
WRAP(pthread_create, (void *thread, const void *attributes, void *(*entry)(void *), void *argument),
     (thread, attributes, entry, argument))

WEFT_DECLARE_TAG(Row);

typedef struct errand {
    void (*run)(void);
    pthread_t driver;
    atomic_bool done;
} errand;

static void run_errand(weft_span *span, void *ctx) {
    (void)span;
    errand *asked = ctx;
    if (pthread_equal(pthread_self(), asked->driver)) {
        while (!atomic_load(&asked->done)) sched_yield();
    } else {
        asked->run();
        atomic_store(&asked->done, true);
    }
}

static void run_on_a_worker(void (*run)(void)) {
    weft_world *w = weft_world_create(&(weft_world_desc){.workers = WORKERS});
    EXPECT(w && weft_register_component(w, Row) == WEFT_OK);
    weft_batch_spawn(w, &(weft_batch_desc){.count = ROWS, .types = {WEFT_TYPE(Row)}});
    errand asked = {run, pthread_self(), false};
    weft_query *rows = weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Row)}});
    EXPECT(weft_query_parallel(rows, run_errand, &asked) == WEFT_OK && asked.done);
    weft_world_destroy(w);
}

static bool is_blocked(int number) {
    sigset_t mask;
    EXPECT(pthread_sigmask(SIG_BLOCK, NULL, &mask) == 0);
    return sigismember(&mask, number) == 1;
}

static void check_worker_mask(void) {
    EXPECT(is_blocked(SIGINT) && is_blocked(SIGTERM) && is_blocked(SIGCHLD) && is_blocked(SIGALRM));
    EXPECT(!is_blocked(SIGSEGV) && !is_blocked(SIGFPE) && !is_blocked(SIGPROF));
}

static void signals_to_the_process_are_left_to_its_own_threads(void) {
    sigset_t mask;
    EXPECT(sigemptyset(&mask) == 0 && sigaddset(&mask, SIGHUP) == 0 && pthread_sigmask(SIG_SETMASK, &mask, NULL) == 0);
    run_on_a_worker(check_worker_mask);
    EXPECT(is_blocked(SIGHUP) && !is_blocked(SIGINT));
}

/* From the top down, so that a stack that is too small ends at its guard page. */
static void use_a_large_frame(void) {
    volatile char frame[LARGE_FRAME];
    for (size_t end = sizeof frame; end; end -= PAGE) frame[end - 1] = 1;
    EXPECT(frame[PAGE - 1] == 1);
}

static void worker_has_a_large_stack_where_the_default_is_small(void) {
    pthread_attr_t small;
    EXPECT(pthread_attr_init(&small) == 0 && pthread_attr_setstacksize(&small, 256 * 1024) == 0);
    EXPECT(pthread_setattr_default_np(&small) == 0 && pthread_attr_destroy(&small) == 0);
    run_on_a_worker(use_a_large_frame);
}

static void world_is_refused_when_a_lock_or_a_thread_is(void) {
    const int locks = 3;
    for (refused_call = 1; refused_call <= locks + WORKERS - 1; refused_call++) {
        weft_kept_error error = {0};
        calls = 0;
        EXPECT(!weft_world_create(&(weft_world_desc){.workers = WORKERS, .on_error = {weft_error_keep, &error}}));
        EXPECT(error.code == WEFT_ERROR_MEMORY && strstr(error.message, "threads") && !is_blocked(SIGINT));
    }
    refused_call = 0;
}

int main(void) {
    RUN(signals_to_the_process_are_left_to_its_own_threads);
    RUN(worker_has_a_large_stack_where_the_default_is_small);
    RUN(world_is_refused_when_a_lock_or_a_thread_is);
    return EXIT_SUCCESS;
}
