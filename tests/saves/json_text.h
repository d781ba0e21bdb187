/* What the suites about JSON share. Their texts are written with ' for ", to be read more easily. */
#ifndef TEST_JSON_TEXT_H
#define TEST_JSON_TEXT_H

#include "saves.h"

#include <weft/json.h>

#define ONE(components) "{'entities': [{'components': {" components "}}]}"

/** What these give lasts until the program ends, and a NUL follows it. */
weft_bytes double_quoted(const char *text);
weft_bytes save_of_text(weft_world *w, const char *text);

/** `before`, then `middle` so many times, then `after`. */
const char *repeated(const char *before, const char *middle, size_t times, const char *after);

weft_result load_text(weft_world *w, const char *text, const weft_load_desc *desc);

/** The save comes back from JSON with the same bytes. Gives that JSON. */
weft_bytes assert_round_trip(weft_world *w, weft_bytes save);

#endif
