/* Whole files: reading one, and replacing one so that no failure or crash leaves it half written. Paths are UTF-8. */
#ifndef WF_BASE_FILE_H
#define WF_BASE_FILE_H

#include "base/env.h"

typedef bool wf_file_test(const void *start, size_t size);

/* With `wanted`, only the start of a file that it rejects is read: enough to say what it is not. */
weft_result wf_file_read(const wf_env *env, wf_heap *heap, const char *call, const char *path, wf_file_test *wanted,
                         weft_bytes *bytes);

weft_result wf_file_write(const wf_env *env, const char *call, const char *path, const void *data, size_t size);

#endif
