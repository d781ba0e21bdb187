/* Writing text as snprintf does: what does not fit is counted all the same. */
#ifndef WF_BASE_WRITER_H
#define WF_BASE_WRITER_H

#include "base/env.h"

/* With no capacity it only measures. */
typedef struct wf_text_writer {
    char *text;
    size_t capacity, length;
} wf_text_writer;

static inline wf_text_writer wf_text_writer_of(char *text, size_t capacity) {
    return (wf_text_writer){text, text ? capacity : 0, 0};
}

void wf_write_chars(wf_text_writer *out, const char *chars, size_t count);
static inline void wf_write_text(wf_text_writer *out, const char *text) { wf_write_chars(out, text, strlen(text)); }

/* For numbers and the few words around them. */
WF_PRINTF(2, 3) void wf_write_short(wf_text_writer *out, const char *format, ...);

/* Ends the text with a NUL, if need be in place of its last byte, and gives the whole length. */
size_t wf_write_end(wf_text_writer *out);

#endif
