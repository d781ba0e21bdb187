/* Sending stderr to a temporary file. */
#define _POSIX_C_SOURCE 200809L
#include "capture.h"

#include "fixture.h"

#include <unistd.h>

stderr_capture capture_stderr(void) {
    stderr_capture capture = {tmpfile(), dup(STDERR_FILENO)};
    assert_non_null(capture.file);
    assert_int_equal(dup2(fileno(capture.file), STDERR_FILENO), STDERR_FILENO);
    return capture;
}

void release_stderr(stderr_capture capture, char *text, size_t capacity) {
    assert_int_equal(dup2(capture.original, STDERR_FILENO), STDERR_FILENO);
    assert_int_equal(close(capture.original), 0);
    assert_int_equal(fseek(capture.file, 0, SEEK_SET), 0);
    text[fread(text, 1, capacity - 1, capture.file)] = '\0';
    assert_int_equal(fclose(capture.file), 0);
}
