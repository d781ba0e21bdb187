/* Writing text into a buffer that may be too small. */
#include "base/writer.h"

#include <stdarg.h>
#include <stdio.h>

enum { SHORT_TEXT_SIZE = 256 };

void wf_write_chars(wf_text_writer *out, const char *chars, size_t count) {
    if (out->length < out->capacity) memcpy(out->text + out->length, chars, WF_MIN(count, out->capacity - out->length));
    out->length += count;
}

void wf_write_short(wf_text_writer *out, const char *format, ...) {
    char text[SHORT_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments); /* NOLINT(clang-analyzer-valist.Uninitialized) */
    va_end(arguments);
    wf_write_text(out, text);
}

size_t wf_write_end(wf_text_writer *out) {
    if (out->capacity) out->text[WF_MIN(out->length, out->capacity - 1)] = '\0';
    return out->length;
}
