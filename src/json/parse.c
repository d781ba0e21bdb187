/* From text to Jansson's tree, with advice for the mistakes that people make when they type or save JSON. */
#include "reader.h"

enum { SAFE_DIGITS = 15 };

static bool starts_with(const char *text, size_t size, const char *prefix) {
    return size >= strlen(prefix) && memcmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_one_of(char c, const char *set) { return c && strchr(set, c); }

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

/* The end of the string, number or single character that starts at `at`. */
static size_t end_of_token(const char *text, size_t size, size_t at) {
    size_t end = at + 1;
    if (text[at] == '"') {
        while (end < size && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
        return end < size ? end + 1 : size;
    }
    if (text[at] == '-' || is_digit(text[at]))
        while (end < size && (is_digit(text[end]) || is_one_of(text[end], ".eE+-"))) end++;
    return end;
}

/* Of a whole number that a double might not hold, the length without any ".0"; otherwise 0. */
static size_t long_integer_length(const char *token, size_t size) {
    size_t first = *token == '-', length = first, end;
    while (length < size && is_digit(token[length])) length++;
    if (length - first <= SAFE_DIGITS || token[first] == '0') return 0;
    end = starts_with(token + length, size - length, ".0") ? length + 1 : length;
    while (end < size && token[end] == '0') end++;
    return end == size ? length : 0;
}

static size_t append(char *out, size_t used, const char *text, size_t size) {
    if (out) memcpy(out + used, text, size);
    return used + size;
}

/* Jansson holds a number in a long long, which has no -0 and no room for a large uint64_t, or in a double, which
 * rounds. This respells those as -0.0 and as wrapped digits, into `out` if there is one. Gives the new size, or 0 where
 * nothing changes. */
static size_t respell_numbers(const char *text, size_t size, char *out) {
    static const char opening[] = "{\"" WF_JSON_DIGITS_KEY "\":\"";
    size_t used = 0;
    bool changed = false;
    for (size_t at = 0, length; at < size; at += length) {
        length = end_of_token(text, size, at) - at;
        size_t digits = long_integer_length(text + at, length);
        bool zero = length == 2 && starts_with(text + at, length, "-0");
        if (digits) used = append(out, used, opening, strlen(opening));
        used = append(out, used, text + at, digits ? digits : length);
        if (digits) used = append(out, used, "\"}", 2);
        if (zero) used = append(out, used, ".0", 2);
        changed |= digits || zero;
    }
    return changed ? used : 0;
}

static const char *advice_for(const json_error_t *error) {
    static const struct {
        const char *sign, *advice;
    } known[] = {
        {"JSON_ALLOW_NUL", "write bytes that include a NUL as {\"hex\": \"...\"}"},
        {"duplicate object key", "keep one of the two"},
        {"unable to decode byte", "save the file as UTF-8"},
        {"near end of file", "the text ends too early, so close what is open or use another copy"},
        {"invalid escape", "write a backslash as \\\\"},
        {"near '/'", "JSON has no comments, so remove this one or use a \"comment\" key"},
        {"near '#'", "JSON has no comments, so remove this one or use a \"comment\" key"},
        {"near '`'", "remove the Markdown fence"},
        {"near '''", "use double quotes"},
        {"near '\xE2\x80", "use plain double quotes"},
        {"string or '}' expected near '}'", "remove the comma before it"},
        {"unexpected token near ']'", "remove the comma before it"},
        {"string or '}' expected", "put each key in double quotes"},
        {"near 'NaN'", "write \"nan\", in quotes"},
        {"near 'Infinity'", "write \"inf\", in quotes"},
        {"'}' expected", "look for a missing comma or brace"},
        {"']' expected", "look for a missing comma or bracket"},
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (strstr(error->text, known[i].sign)) return known[i].advice;
    return "correct the text there";
}

static json_t *parse_exactly(wf_json_call *call, const char *text, size_t size) {
    size_t respelled_size = respell_numbers(text, size, NULL);
    char *respelled = respelled_size ? wf_json_alloc(call, respelled_size, 1) : NULL;
    if (call->result != WEFT_OK) return NULL;
    if (respelled) respell_numbers(text, size, respelled);
    json_error_t error;
    json_t *root =
        json_loadb(respelled ? respelled : text, respelled ? respelled_size : size, JSON_REJECT_DUPLICATES, &error);
    if (root) return root;
    if (respelled) {
        /* Columns must count the text as it was written. */
        json_error_t original;
        root = json_loadb(text, size, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &original);
        if (!root) error = original;
        json_decref(root);
    }
    if (!error.text[0] || json_error_code(&error) == json_error_out_of_memory)
        wf_json_out_of_memory(call);
    else
        wf_json_refuse(call, "line %d, column %d: %s; %s", error.line, error.column, error.text, advice_for(&error));
    return NULL;
}

json_t *wf_json_parse(wf_json_call *call, const char *text, size_t size) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (size && !text) {
        wf_json_fail(call, WEFT_ERROR_ARGUMENT, "the text is NULL; pass some JSON");
        return NULL;
    }
    if (starts_with(text, size, byte_order_mark)) {
        text += strlen(byte_order_mark);
        size -= strlen(byte_order_mark);
    }
    /* `sizeof` a string literal counts its NUL. */
    if (size && !text[size - 1]) size--;
    if (!size)
        wf_json_refuse(call, "the text is empty; the least that can be loaded is {\"entities\": []}");
    else if (starts_with(text, size, "\x89WEFT"))
        wf_json_refuse(call, "this is a binary save, not JSON; read it as one");
    else if (starts_with(text, size, "\xFF\xFE") || starts_with(text, size, "\xFE\xFF") ||
             (size > 1 && !text[0] != !text[1]))
        wf_json_refuse(call, "the text seems to be UTF-16; save it as UTF-8");
    else
        return parse_exactly(call, text, size);
    return NULL;
}

static const char *noun_of(json_type type) {
    switch (type) {
    case JSON_OBJECT: return "an object";
    case JSON_ARRAY: return "a list";
    case JSON_STRING: return "a string";
    case JSON_INTEGER:
    case JSON_REAL: return "a number";
    case JSON_TRUE:
    case JSON_FALSE: return "a boolean";
    default: return "null";
    }
}

const char *wf_json_noun(const json_t *value) {
    if (json_object_get(value, WF_JSON_DIGITS_KEY)) return noun_of(JSON_INTEGER);
    return value ? noun_of(json_typeof(value)) : "nothing";
}

bool wf_json_expect(wf_json_call *call, const json_t *value, json_type wanted, const char *what) {
    if (!value || json_typeof(value) == wanted || (wanted == JSON_TRUE && json_is_false(value))) return true;
    return wf_json_refuse(call, "%s is %s; make it %s", what, wf_json_noun(value), noun_of(wanted));
}

bool wf_json_is_listed(const char *key, const char *keys) {
    size_t length = strlen(key);
    if (keys && strcmp(key, keys) == 0) return true;
    while (keys && *keys) {
        size_t listed = strcspn(keys, ",");
        if (listed == length && memcmp(keys, key, length) == 0) return true;
        keys += listed + strspn(keys + listed, ", ");
    }
    return false;
}

bool wf_json_expect_keys(wf_json_call *call, json_t *object, const char *keys) {
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        if (!wf_json_is_listed(key, keys) && strcmp(key, "comment") != 0)
            return wf_json_refuse(call, "the key \"%.100s\" is unknown; use one of: %s, comment", key, keys);
    }
    return true;
}
