/* Finding, placing and explaining the mistakes that people make when they type or save JSON. */
#include "mistakes.h"

#include "tree.h"

#include <stdarg.h>

#define DIGITS "0123456789"
#define WORD DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_+-."

enum { SHOWN_BYTES = 40, PROBLEM_BYTES = 256, ESCAPE_BYTES = 6, BLOCK_BYTES = 16 };

static bool has_at(const wf_json_source *s, size_t at, const char *part) {
    return at + strlen(part) <= s->size && memcmp(s->text + at, part, strlen(part)) == 0;
}

static bool has_any_at(const wf_json_source *s, size_t at, const char *set) {
    return at < s->size && s->text[at] && strchr(set, s->text[at]);
}

static bool continues_character(const wf_json_source *s, size_t at) {
    return at < s->size && (s->text[at] & 0xC0) == 0x80;
}

wf_json_source wf_json_source_of(wf_json_call *call, const char *text, size_t size) {
    wf_json_source s = {.call = call, .text = text, .size = size};
    if (has_at(&s, 0, WF_JSON_BYTE_ORDER_MARK)) {
        s.text += strlen(WF_JSON_BYTE_ORDER_MARK);
        s.size -= strlen(WF_JSON_BYTE_ORDER_MARK);
    }
    /* `sizeof` a string literal counts its NUL. */
    if (s.size && !s.text[s.size - 1]) s.size--;
    return s;
}

size_t wf_json_skip_blanks(const wf_json_source *s, size_t at) {
    while (has_any_at(s, at, " \t\r\n")) at++;
    return at;
}

bool wf_json_refuse_at(const wf_json_source *s, size_t end, const char *format, ...) {
    char problem[PROBLEM_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    unsigned long long line = 1, column = 0;
    for (size_t at = 0; at < end; at++) {
        line += s->text[at] == '\n';
        column = s->text[at] == '\n' ? 0 : column + !continues_character(s, at);
    }
    return wf_json_refuse(s->call, "line %llu, column %llu: %s", line, column ? column : 1, problem);
}

/* The end of the string, word or character at `start`, as far as a message shows it. */
static size_t end_of_token(const wf_json_source *s, size_t start) {
    size_t end = start + 1;
    bool quoted = s->text[start] == '"', word = has_any_at(s, start, WORD);
    size_t limit = s->size - start < SHOWN_BYTES ? s->size : start + SHOWN_BYTES;
    for (; end < limit; end++) {
        if (quoted && s->text[end] == '"') return end + 1;
        if (quoted ? has_any_at(s, end, "\r\n") : !word || !has_any_at(s, end, WORD)) break;
    }
    for (int i = 0; i < 3; i++) end += continues_character(s, end);
    return end;
}

/* Advice for a token that is wrong wherever it stands, or NULL. */
static const char *advice_for_token(const wf_json_source *s, size_t start) {
    static const char *const known[][2] = {
        {"/, #", "JSON has no comments, so remove this one or use a \"comment\" key"},
        {"`", "remove the Markdown fence"},
        {"'", "use double quotes"},
        {"\xE2\x80\x9C, \xE2\x80\x9D, \xE2\x80\x9E, \xE2\x80\x98, \xE2\x80\x99", "use plain double quotes"},
        {"\xC2\xA0, \xE2\x80\x8B, \xE2\x80\xAF, " WF_JSON_BYTE_ORDER_MARK, "remove this invisible character"},
        {"\xE2\x88\x92, \xE2\x80\x93", "use a plain minus sign"},
        {"NaN, nan", "write \"nan\", in quotes"},
        {"Infinity, -Infinity, inf, -inf", "write \"inf\" or \"-inf\", in quotes"},
    };
    char token[2 * SHOWN_BYTES] = "";
    memcpy(token, s->text + start, end_of_token(s, start) - start);
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (wf_json_is_listed(token, known[i][0])) return known[i][1];
    return NULL;
}

static const char *advice_for_place(const wf_json_source *s, size_t start, bool separated) {
    bool follows_digit = s->accepted && has_any_at(s, s->accepted - 1, DIGITS);
    if (!separated && s->separator == ':') return "put a colon after the key";
    if (!separated && follows_digit && start == s->accepted && has_any_at(s, start, WORD))
        return "write a plain number, such as -0.5 or 2e6";
    if (!separated)
        return s->closing == '}' ? "look for a missing comma or brace" : "look for a missing comma or bracket";
    if (s->separator == ',' && has_any_at(s, start, "]},")) return "remove the comma before it";
    if (s->separator == ':' || s->closing != '}')
        return "write a number such as -0.5, a string in double quotes, true, false or null";
    if (follows_digit && start == s->accepted + 1 && has_any_at(s, start, DIGITS))
        return "write a number with a decimal point and no comma, such as 1000.5";
    if (has_any_at(s, start, "{["))
        return s->separator ? "look for a missing } before it, or give it a key" : "give it a key, or remove it";
    return "put each key in double quotes";
}

bool wf_json_refuse_early_end(const wf_json_source *s) {
    return wf_json_refuse_at(s, s->size, "the text ends too early; close what is open, or use another copy");
}

bool wf_json_refuse_token(const wf_json_source *s, size_t stop) {
    size_t start = wf_json_skip_blanks(s, s->accepted);
    bool separated = !s->separator || (start < s->size && s->text[start] == s->separator);
    if (s->separator && separated) start = wf_json_skip_blanks(s, start + 1);
    if (start == s->size) return wf_json_refuse_early_end(s);
    /* A string may stand wherever a key or a value is due, so the fault is inside it. */
    if (separated && s->closing && s->text[start] == '"' && stop < s->size)
        return (unsigned char)s->text[stop] < ' '
                   ? wf_json_refuse_at(
                         s, stop, "a string holds a line break or control character; close it, or write \\n or \\t")
                   : wf_json_refuse_at(s, stop + 1, "invalid escape; write a backslash as \\\\");
    const char *advice = advice_for_token(s, start);
    if (!advice) advice = s->closing ? advice_for_place(s, start, separated) : "remove what follows the last brace";
    size_t end = end_of_token(s, start);
    return wf_json_refuse_at(s, end, "unexpected token near '%.*s'; %s", (int)(end - start), s->text + start, advice);
}

static bool is_wide_text(const wf_json_source *s) {
    static const char openings[] = "{[ \t\r\n/#";
    if (has_at(s, 0, "\xFF\xFE") || has_at(s, 0, "\xFE\xFF") || has_at(s, 2, "\xFE\xFF")) return true;
    return s->size > 1 && ((!s->text[0] && has_any_at(s, 1, openings)) || (!s->text[1] && has_any_at(s, 0, openings)));
}

/* The first key is only looked at here where it is whole, short and free of escapes. */
static bool check_first_key(const wf_json_source *s, size_t start) {
    size_t end = end_of_token(s, start);
    if (end - start < 2 || s->text[end - 1] != '"' || memchr(s->text + start, '\\', end - start)) return true;
    char key[2 * SHOWN_BYTES] = "";
    memcpy(key, s->text + start + 1, end - start - 2);
    return !has_any_at(s, wf_json_skip_blanks(s, end), ":") || wf_json_is_listed(key, WF_JSON_SECTIONS ", comment") ||
           wf_json_refuse(s->call,
                          "the key \"%s\" is unknown, so this JSON is not a Weft save; use one of: %s, comment", key,
                          WF_JSON_SECTIONS);
}

bool wf_json_check_start(const wf_json_source *s) {
    size_t root = wf_json_skip_blanks(s, 0), first = wf_json_skip_blanks(s, root + 1);
    if (has_at(s, 0, "\x89WEFT")) return wf_json_refuse(s->call, "this is a binary save, not JSON; read it as one");
    if (is_wide_text(s)) return wf_json_refuse(s->call, "the text seems to be UTF-16 or UTF-32; save it as UTF-8");
    if (root == s->size) return true;
    if (s->text[root] != '{' && advice_for_token(s, root)) return wf_json_refuse_token(s, root);
    if (s->text[root] != '{')
        return wf_json_refuse(s->call, "this is not a Weft save; check the file's name, or write a scene as "
                                       "{\"entities\": [...]}");
    if (first == s->size || s->text[first] == '}') return true;
    if (s->text[first] == '"') return check_first_key(s, first);
    return wf_json_refuse_token(&(wf_json_source){s->call, s->text, s->size, .accepted = root + 1, .closing = '}'},
                                first);
}

/* What the \uXXXX at `at` stands for, or -1 if there is none. */
static long escaped_unit(const wf_json_source *s, size_t at) {
    if (at + ESCAPE_BYTES > s->size || !has_at(s, at, "\\u")) return -1;
    return wf_json_hex(s->text + at + strlen("\\u"), ESCAPE_BYTES - strlen("\\u"));
}

static bool is_surrogate(long unit, long first) { return unit >= first && unit < first + 0x400; }

static bool is_control(unsigned char c) { return (c < ' ') & (c != '\n') & (c != '\r') & (c != '\t'); }

/* Without branches, so that compilers test the whole block at once. */
static bool is_plain_block(const unsigned char *bytes) {
    unsigned char others = 0;
    for (int i = 0; i < BLOCK_BYTES; i++) others |= (bytes[i] >= 0x80) | (bytes[i] == '\\') | is_control(bytes[i]);
    return !others;
}

/* YAJL takes overlong UTF-8 and form feeds, and misreads what follows half a surrogate pair, so it must not see one. */
size_t wf_json_find_flaw(const wf_json_source *s, const char **problem) {
    const unsigned char *bytes = (const unsigned char *)s->text;
    for (size_t at = 0; at < s->size; at++) {
        if (at % BLOCK_BYTES == 0 && s->size - at >= BLOCK_BYTES && is_plain_block(bytes + at)) {
            at += BLOCK_BYTES - 1;
        } else if (bytes[at] >= 0x80) {
            uint32_t code;
            size_t length = wf_json_character(bytes + at, s->size - at, &code);
            *problem = "these bytes are not UTF-8; save the file as UTF-8";
            if (!length) return at;
            at += length - 1;
        } else if (bytes[at] == '\\') {
            long unit = escaped_unit(s, at);
            bool paired = is_surrogate(unit, 0xD800) && is_surrogate(escaped_unit(s, at + ESCAPE_BYTES), 0xDC00);
            *problem = unit ? "this escape is half of a surrogate pair; write the character itself"
                            : "a string cannot hold \\u0000; write bytes that include a NUL as {\"hex\": \"...\"}";
            if (!unit || (!paired && (is_surrogate(unit, 0xD800) || is_surrogate(unit, 0xDC00)))) return at;
            at += paired ? ESCAPE_BYTES + 1 : 1;
        } else if (is_control(bytes[at])) {
            *problem = "this is a control character; remove it";
            return at;
        }
    }
    return s->size;
}
