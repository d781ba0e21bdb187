/* The index of types by their spelling in C. */
#include "type/spelling.h"

static const char SPELLING_ENDS[] = "{!";

wf_token wf_spelling_of(const weft_type *handle) {
    if (!handle->declaration) return (wf_token){handle->name, strlen(handle->name)};
    size_t length = strcspn(handle->declaration, SPELLING_ENDS);
    while (length && handle->declaration[length - 1] == ' ') length--;
    return (wf_token){handle->declaration, length};
}

const char *wf_declared_members(const weft_type *handle) {
    return handle->declaration ? strpbrk(handle->declaration, SPELLING_ENDS) : NULL;
}

bool wf_is_std_array(wf_token spelling) {
    if (!spelling.length) return false;
    wf_token word = wf_token_past_std(wf_token_at(spelling.start));
    return wf_token_is(word, "array") && wf_token_is(wf_token_after(word), "<");
}

/* Namespaces, spaces and a template's arguments leave it the same. */
static uint64_t spelling_key(wf_token spelling) {
    uint64_t key = 0;
    for (size_t i = 0; i < spelling.length && spelling.start[i] != '<'; i++) {
        if (spelling.start[i] == ':')
            key = 0;
        else if (spelling.start[i] != ' ')
            key = wf_hash_mix(key, (unsigned char)spelling.start[i]);
    }
    return key;
}

void wf_spelling_add(wf_types *types, wf_type *type) {
    wf_map_put(&types->by_spelling, spelling_key(wf_spelling_of(&type->handle)), wf_from_pointer(type));
}

/* Takes the last character off, spaces aside. NUL if there is none. */
static char take_last_character(wf_token *text) {
    while (text->length)
        if (text->start[--text->length] != ' ') return text->start[text->length];
    return '\0';
}

typedef enum likeness { UNLIKE, ALIKE, SAME_SPELLING } likeness;

/* The parser drops a leading "::" from a member's type. */
static wf_token without_root(wf_token spelling) {
    size_t colons = WF_MIN(strspn(spelling.start, ":"), spelling.length);
    return (wf_token){spelling.start + colons, spelling.length - colons};
}

static likeness compare_spellings(wf_token a, wf_token b) {
    for (;;) {
        char x = take_last_character(&a), y = take_last_character(&b);
        if (!x && !y) return SAME_SPELLING;
        if (!x || !y) return x == ':' || y == ':' ? ALIKE : UNLIKE;
        if (x != y) return UNLIKE;
    }
}

wf_match wf_spelling_find(const wf_types *types, wf_token spelling) {
    wf_match match = {0};
    uint64_t key = spelling_key(spelling);
    for (uint32_t probe = 0, same = 0;;) {
        const wf_type *type = wf_to_pointer(wf_map_next(&types->by_spelling, key, &probe));
        if (!type) return match;
        likeness found = compare_spellings(spelling, without_root(wf_spelling_of(&type->handle)));
        if (found == UNLIKE) continue;
        if (found == SAME_SPELLING) match.same = same++ ? NULL : type;
        match.candidate = type;
        match.candidates++;
    }
}
