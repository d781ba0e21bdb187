/* Checks, growing lists and the source of choices. */
#include "tools.h"

#include <stdarg.h>

void disagree(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fprintf(stderr, "%s:%d: ", file, line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}

void *with_room(void *items, size_t count, size_t *capacity, size_t item_size) {
    if (count <= *capacity) return items;
    *capacity = 2 * count;
    void *grown = realloc(items, *capacity * item_size);
    REQUIRE(grown, "the test itself is out of memory");
    return grown;
}

static const uint8_t *next_byte;
static size_t bytes_left;

void choices_start(const uint8_t *bytes, size_t size) {
    next_byte = bytes;
    bytes_left = size;
}

bool choices_remain(void) { return bytes_left > 0; }

static uint32_t take_byte(void) {
    if (!bytes_left) return 0;
    bytes_left--;
    return *next_byte++;
}

uint32_t pick(uint32_t bound) {
    enum { FAIR_FROM_ONE_BYTE = 64 };
    uint32_t number = take_byte();
    if (bound > FAIR_FROM_ONE_BYTE) number |= take_byte() << 8;
    return number % bound;
}
