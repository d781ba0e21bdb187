/* What the command asks of the operating system. */
#ifndef WEFT_CLI_OS_H
#define WEFT_CLI_OS_H

#include <stdbool.h>
#include <stdint.h>

/* On a clock that never goes back. */
double os_seconds(void);

/* Whether a line on stderr can be written over. */
bool os_stderr_is_terminal(void);

/* Whether stdout is neither a terminal nor a pipe that may lead to one. */
bool os_stdout_is_file(void);

/* False, with a size of 0, for a pipe, a device, or a path that leads nowhere. It opens nothing. */
bool os_regular_file_size(const char *path, uint64_t *size);

#endif
