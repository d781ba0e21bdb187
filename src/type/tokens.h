/* The tokens of C and C++ text that has been through the preprocessor. */
#ifndef WF_TYPE_TOKENS_H
#define WF_TYPE_TOKENS_H

#include "base/containers.h"

/* Those of <ctype.h> depend on the locale. An underscore counts as a letter. */
static inline bool wf_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool wf_is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

/* A stretch of the text. The token at its end has no length. */
typedef struct wf_token {
    const char *start;
    size_t length;
} wf_token;

wf_token wf_token_at(const char *text);
static inline wf_token wf_token_after(wf_token token) { return wf_token_at(token.start + token.length); }

static inline bool wf_token_is(wf_token token, const char *text) {
    return strlen(text) == token.length && memcmp(token.start, text, token.length) == 0;
}

/* `choices` has a space between each two. */
bool wf_token_among(wf_token token, const char *choices);

/* An identifier or a keyword. */
bool wf_token_is_word(wf_token token);

/* The bracket that closes an opening one, or the end of the text. Any other token gives itself. */
wf_token wf_token_closing(wf_token token);

/* The token after this one and all that it brackets. */
static inline wf_token wf_token_past(wf_token token) { return wf_token_after(wf_token_closing(token)); }

/* The token after "std::", or this one if that does not start here. */
static inline wf_token wf_token_past_std(wf_token token) {
    return wf_token_is(token, "std") && wf_token_is(wf_token_after(token), "::") ? wf_token_after(wf_token_after(token))
                                                                                 : token;
}

#endif
