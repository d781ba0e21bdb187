/* The operating system: a file that is appended to or read at any place, and a thread for one piece of work. */
#ifndef WF_RECORDING_OS_H
#define WF_RECORDING_OS_H

#include <weft/weft.h>

#include <stdio.h>

/* Opens a regular file by its UTF-8 path, and empties it if it is for writing. Gives NULL, or else why it cannot. */
const char *wf_recording_os_open(const char *path, bool writes, FILE **file, uint64_t *size);
bool wf_recording_os_seek(FILE *file, uint64_t offset);
bool wf_recording_os_close(FILE *file);

/* The system's words for what has just gone wrong with a file. */
const char *wf_recording_os_reason(void);

typedef struct wf_recording_task {
    void (*run)(void *ctx);
    void *ctx;
    long is_done;
    bool has_thread;
    union {
        uintptr_t number;
        unsigned char bytes[16];
    } thread;
} wf_recording_task;

/* Runs it on a thread of its own or, where there is none to be had, at once. */
void wf_recording_task_start(wf_recording_task *task);
bool wf_recording_task_is_done(wf_recording_task *task);
void wf_recording_task_wait(wf_recording_task *task);

#endif
