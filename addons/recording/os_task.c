/* A thread for one piece of work, on POSIX and Windows. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include "os.h"

#include <string.h>

#if defined(WEFT_NO_THREADS)
static bool start_thread(wf_recording_task *task) { return (void)task, false; }
static bool has_ended(wf_recording_task *task) { return (void)task, true; }
static void join_thread(wf_recording_task *task) { (void)task; }

#elif defined(_WIN32)
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <process.h>
#include <windows.h>

static unsigned __stdcall run_task(void *argument) {
    wf_recording_task *task = argument;
    task->run(task->ctx);
    InterlockedExchange(&task->is_done, 1);
    return 0;
}

static bool start_thread(wf_recording_task *task) {
    task->thread.number = _beginthreadex(NULL, 0, run_task, task, 0, NULL);
    return task->thread.number != 0;
}

static bool has_ended(wf_recording_task *task) { return InterlockedCompareExchange(&task->is_done, 1, 1) != 0; }

static void join_thread(wf_recording_task *task) {
    WaitForSingleObject((HANDLE)task->thread.number, INFINITE);
    CloseHandle((HANDLE)task->thread.number);
}

#else
#include <pthread.h>
#include <signal.h>

_Static_assert(sizeof(pthread_t) <= sizeof((wf_recording_task *)0)->thread.bytes, "a task has room for its thread");

static void *run_task(void *argument) {
    wf_recording_task *task = argument;
    task->run(task->ctx);
    __atomic_store_n(&task->is_done, 1, __ATOMIC_RELEASE);
    return NULL;
}

/* The thread starts with every signal blocked, since the program expects them on threads of its own. */
static bool start_thread(wf_recording_task *task) {
    sigset_t all, own;
    pthread_t thread;
    sigfillset(&all);
    if (pthread_sigmask(SIG_BLOCK, &all, &own) != 0) return false;
    bool started = pthread_create(&thread, NULL, run_task, task) == 0;
    (void)pthread_sigmask(SIG_SETMASK, &own, NULL);
    if (started) memcpy(task->thread.bytes, &thread, sizeof thread);
    return started;
}

static bool has_ended(wf_recording_task *task) { return __atomic_load_n(&task->is_done, __ATOMIC_ACQUIRE) != 0; }

static void join_thread(wf_recording_task *task) {
    pthread_t thread;
    memcpy(&thread, task->thread.bytes, sizeof thread);
    pthread_join(thread, NULL);
}
#endif

void wf_recording_task_start(wf_recording_task *task) {
    task->is_done = 0;
    task->has_thread = start_thread(task);
    if (!task->has_thread) task->run(task->ctx);
}

bool wf_recording_task_is_done(wf_recording_task *task) { return !task->has_thread || has_ended(task); }

void wf_recording_task_wait(wf_recording_task *task) {
    if (task->has_thread) join_thread(task);
    task->has_thread = false;
}
