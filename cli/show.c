/* Printing a stranger's text so that it cannot drive the terminal. */
#include "cli.h"

/* The length of the printable UTF-8 character at `at`, or 0. */
static size_t printable_length(const unsigned char *at) {
    static const uint32_t least[] = {0, ' ', 0xA0, 0x800, 0x10000};
    size_t length = *at < 0x7F ? 1 : *at < 0xC0 ? 0 : *at < 0xE0 ? 2 : *at < 0xF0 ? 3 : *at < 0xF8 ? 4 : 0;
    uint32_t code = length == 1 ? *at : *at & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80) return 0;
        code = code << 6 | (at[i] & 0x3Fu);
    }
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    bool reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return code < least[length] || code > 0x10FFFF || surrogate || reorders ? 0 : length;
}

void show_text(FILE *stream, const char *text) {
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        size_t length = printable_length(at);
        if (length)
            fwrite(at, 1, length, stream);
        else
            fprintf(stream, "\\x%02x", *at);
        at += length ? length : 1;
    }
}
