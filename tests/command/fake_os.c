/* An operating system that the environment describes. Each look at its clock takes TICK seconds, stderr is a terminal
 * if TERMINAL is set, stdout is a file unless PIPED is, and every path is a file of FILE_SIZE bytes. */
#include "os.h"

#include <stdlib.h>

static double setting(const char *name) {
    const char *text = getenv(name);
    return text ? strtod(text, NULL) : 0;
}

double os_seconds(void) {
    static double now;
    now += setting("TICK");
    return now;
}

bool os_stderr_is_terminal(void) { return setting("TERMINAL") != 0; }
bool os_stdout_is_file(void) { return setting("PIPED") == 0; }

bool os_regular_file_size(const char *path, uint64_t *size) {
    (void)path;
    *size = (uint64_t)setting("FILE_SIZE");
    return true;
}
