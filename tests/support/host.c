/* The host that runs jobs backwards. */
#include "host.h"

#include <pthread.h>

static void *host_enqueue(weft_task_fn *run, void *task, uint32_t count, void *ctx) {
    host *tasks = ctx;
    *tasks = (host){run, task, count, count > tasks->most ? count : tasks->most, 0, tasks->threaded};
    return tasks;
}

static void *run_backwards(void *ctx) {
    host *tasks = ctx;
    for (uint32_t taken; (taken = __atomic_fetch_add(&tasks->next, 1, __ATOMIC_RELAXED)) < tasks->count;)
        tasks->run(tasks->task, tasks->count - 1 - taken);
    return NULL;
}

static void host_wait(void *ticket, void *ctx) {
    assert_ptr_equal(ticket, ctx);
    pthread_t helper;
    bool threaded = ((host *)ctx)->threaded;
    if (threaded) assert_int_equal(pthread_create(&helper, NULL, run_backwards, ctx), 0);
    run_backwards(ctx);
    if (threaded) pthread_join(helper, NULL);
}

weft_world_desc hosted_by(host *tasks) { return (weft_world_desc){.tasks = {host_enqueue, host_wait, tasks}}; }
