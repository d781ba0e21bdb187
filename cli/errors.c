/* Saying on stderr what went wrong. */
#include "cli.h"
#include "progress.h"

#include <stdarg.h>

enum { COMPLAINT_BYTES = 4096 };

void begin_complaint(const char *path) {
    progress_erase();
    /* Where both streams go to one place, what was printed first must come first. */
    fflush(stdout);
    fputs("weft: ", stderr);
    if (!path) return;
    show_text(stderr, path);
    fputs(": ", stderr);
}

void complain(const char *path, const char *format, ...) {
    char text[COMPLAINT_BYTES];
    va_list values;
    va_start(values, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized) */
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    begin_complaint(path);
    show_text(stderr, text);
    fputc('\n', stderr);
}

/* The library's messages start with a C function's name, which means nothing here. Those about I/O name their file. */
void complain_for_library(const weft_error *error, void *ctx) {
    const tool *t = ctx;
    const char *cause = strstr(error->message, ": ");
    complain(error->code == WEFT_ERROR_IO ? NULL : t->path, "%s", cause ? cause + strlen(": ") : error->message);
}

void *allocate(tool *t, size_t count, size_t size) {
    void *items = weft_scratch_alloc(t->world, &t->scratch, count, size);
    if (!items) complain(NULL, "out of memory; free some");
    return items;
}
