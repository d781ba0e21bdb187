/* The operating system's files. Calls that can fail return an error number of the system's, or 0. */
#ifndef WF_BASE_OS_FILE_H
#define WF_BASE_OS_FILE_H

#include "base/heap.h"

/* Added to a path for the file that is written first. The next write takes over one that a crash left behind. */
#define WF_ASIDE_SUFFIX ".tmp-weft"

enum { WF_FILE_NO_MEMORY = -1, WF_FILE_NOT_REGULAR = -2, WF_FILE_STEP = 1 << 30 };

typedef intptr_t wf_file;

/* `size` is 0 where it is not known, as for a pipe. */
int wf_os_file_open(wf_heap *heap, const char *path, wf_file *file, uint64_t *size);

/* Reads up to `size` bytes, at most WF_FILE_STEP; `*got` is 0 only at the end. */
int wf_os_file_read(wf_file file, void *data, size_t size, size_t *got);

void wf_os_file_close(wf_file file);

/* Writes aside, syncs and renames. After an error the file at `path` is as it was, and nothing is left beside it. */
int wf_os_file_replace(wf_heap *heap, const char *path, const void *data, size_t size);

/* The system's words for an error number. */
void wf_os_file_explain(int error, char *text, size_t capacity);

#endif
