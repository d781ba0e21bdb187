/* What the suites about JSON share. */
#include "json_text.h"

#include <stdlib.h>

weft_bytes double_quoted(const char *text) {
    weft_bytes json = lasting_copy(text, strlen(text));
    for (char *at = json.data; at != (char *)json.data + json.size; at++)
        if (*at == '\'') *at = '"';
    return json;
}

weft_bytes save_of_text(weft_world *w, const char *text) {
    weft_bytes json = double_quoted(text), save;
    if (weft_json_to_save(w, json.data, json.size, &save) != WEFT_OK) fail_msg("%s", weft_last_error(w)->message);
    weft_bytes copy = lasting_copy(save.data, save.size);
    weft_bytes_free(w, &save);
    return copy;
}

const char *repeated(const char *before, const char *middle, size_t times, const char *after) {
    size_t start = strlen(before), step = strlen(middle), size = start + times * step + strlen(after);
    char *text = malloc(size + 1);
    assert_non_null(text);
    memcpy(text, before, start + 1);
    for (size_t i = 0; i < times; i++) memcpy(text + start + i * step, middle, step + 1);
    memcpy(text + start + times * step, after, strlen(after) + 1);
    const char *copy = lasting_copy(text, size).data;
    free(text);
    return copy;
}

weft_result load_text(weft_world *w, const char *text, const weft_load_desc *desc) {
    weft_bytes json = double_quoted(text);
    return weft_json_load_memory(w, json.data, json.size, desc);
}

weft_bytes assert_round_trip(weft_world *w, weft_bytes save) {
    weft_bytes json, back;
    assert_ok(weft_json_from_save(w, save.data, save.size, &json));
    if (weft_json_to_save(w, json.data, json.size, &back) != WEFT_OK) fail_msg("%s", weft_last_error(w)->message);
    assert_same_bytes(back, save);
    weft_bytes text = lasting_copy(json.data, json.size);
    weft_bytes_free(w, &json);
    weft_bytes_free(w, &back);
    return text;
}
