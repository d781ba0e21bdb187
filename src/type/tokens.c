/* Cutting preprocessed C and C++ into tokens. */
#include "type/tokens.h"

static const char *end_of_word(const char *at) {
    while (wf_is_letter(*at) || wf_is_digit(*at)) at++;
    return at;
}

static const char *end_of_number(const char *at) {
    at = end_of_word(at);
    while (*at == '.' || *at == '\'') at = end_of_word(at + 1);
    return at;
}

static const char *end_of_quote(const char *at) {
    char quote = *at++;
    while (*at && *at != quote) at += *at == '\\' && at[1] ? 2 : 1;
    return *at ? at + 1 : at;
}

/* R"mark(...)mark", from its first quote. */
static const char *end_of_raw_quote(const char *at) {
    const char *mark = at + 1;
    size_t length = strcspn(mark, "()");
    for (at = mark + length; *at; at++)
        if (*at == ')' && strncmp(at + 1, mark, length) == 0 && at[length + 1] == '"') return at + length + 2;
    return at;
}

static const char *end_of_token(const char *at) {
    if (!*at) return at;
    if (wf_is_digit(*at)) return end_of_number(at);
    if (*at == '"' || *at == '\'') return end_of_quote(at);
    if (!wf_is_letter(*at))
        return at + (at[1] && wf_token_among((wf_token){at, 2}, ":: << >> <= >= == != && || ->") ? 2 : 1);
    const char *end = end_of_word(at);
    bool is_raw = *end == '"' && wf_token_among((wf_token){at, (size_t)(end - at)}, "R LR uR UR u8R");
    return is_raw ? end_of_raw_quote(end) : end;
}

wf_token wf_token_at(const char *text) {
    text += strspn(text, " \t\r\n");
    return (wf_token){text, (size_t)(end_of_token(text) - text)};
}

bool wf_token_among(wf_token token, const char *choices) {
    while (*choices) {
        size_t length = 0;
        while (choices[length] && choices[length] != ' ') length++;
        if (length == token.length && memcmp(choices, token.start, length) == 0) return true;
        choices += length + (choices[length] != '\0');
    }
    return false;
}

bool wf_token_is_word(wf_token token) {
    return token.length && wf_is_letter(*token.start) && token.start[token.length - 1] != '"';
}

wf_token wf_token_closing(wf_token token) {
    for (size_t open = 0; token.length; token = wf_token_after(token)) {
        if (strchr("([{", *token.start)) open++;
        if (strchr(")]}", *token.start) && open) open--;
        if (!open) break;
    }
    return token;
}
