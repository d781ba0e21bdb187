/* Printing a stranger's text so that it cannot drive the terminal. */
#include "cli.h"

/* The length of the printable UTF-8 character that starts these bytes, or 0. */
static size_t printable_length(const unsigned char *at, size_t size) {
    static const uint32_t least[] = {0, ' ', 0xA0, 0x800, 0x10000};
    size_t length = *at < 0x7F ? 1 : *at < 0xC0 ? 0 : *at < 0xE0 ? 2 : *at < 0xF0 ? 3 : *at < 0xF8 ? 4 : 0;
    if (length > size) return 0;
    uint32_t code = length == 1 ? *at : *at & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80) return 0;
        code = code << 6 | (at[i] & 0x3Fu);
    }
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    bool reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return code < least[length] || code > 0x10FFFF || surrogate || reorders ? 0 : length;
}

static size_t show_bytes(FILE *stream, const unsigned char *bytes, size_t size) {
    size_t escapes = 0, run = 0;
    for (size_t at = 0; at < size;) {
        size_t length = printable_length(bytes + at, size - at);
        at += length;
        if (length) continue;
        fwrite(bytes + run, 1, at - run, stream);
        fprintf(stream, "\\x%02x", bytes[at]);
        run = ++at;
        escapes++;
    }
    fwrite(bytes + run, 1, size - run, stream);
    return size - escapes + escapes * strlen("\\xNN");
}

size_t show_text(FILE *stream, const char *text) {
    return show_bytes(stream, (const unsigned char *)text, strlen(text));
}

void show_quoted(FILE *stream, const void *bytes, size_t size) {
    const unsigned char *text = bytes;
    size_t run = 0;
    fputc('"', stream);
    for (size_t at = 0; at < size; at++) {
        if (text[at] != '"' && text[at] != '\\') continue;
        show_bytes(stream, text + run, at - run);
        fputc('\\', stream);
        run = at;
    }
    if (size) show_bytes(stream, text + run, size - run);
    fputc('"', stream);
}
