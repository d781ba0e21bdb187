/* Capturing what is written to stderr. */
#ifndef TEST_CAPTURE_H
#define TEST_CAPTURE_H

#include <stdio.h>

typedef struct stderr_capture {
    FILE *file;
    int original;
} stderr_capture;

/** Until it is released, stderr goes to a file. */
stderr_capture capture_stderr(void);

/** Stores what was written, with a NUL. */
void release_stderr(stderr_capture capture, char *text, size_t capacity);

#endif
