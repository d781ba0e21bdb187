/* Advice for a name that nothing has: which of the names in use was most likely meant. */
#include "spelling.h"

enum { SUGGESTED_BYTES = 100 };

/* In shorter names, so many slips would make any name of another. */
enum { BYTES_FOR_ONE_SLIP = 3, BYTES_FOR_TWO_SLIPS = 6 };

/* tolower would depend on the locale. */
static int folded(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

static const char *letter_from(const char *at) { return at + strspn(at, "_"); }

static const char *next_letter(const char *at) { return *at ? letter_from(at + 1) : at; }

static const char *first_letter(const char *name) {
    static const char prefix[] = "weft_";
    size_t same = 0;
    while (prefix[same] && folded(name[same]) == prefix[same]) same++;
    return letter_from(prefix[same] ? name : name + same);
}

/* For a message to show. It is not measured, since a text may have a huge label and a great many others. */
static bool is_too_long(const char *name) {
    size_t length = 0;
    while (name[length] && length <= SUGGESTED_BYTES) length++;
    return length > SUGGESTED_BYTES;
}

/* A slip is a letter that is wrong, missing, extra or swapped with the next. */
static bool is_within(const char *a, const char *b, unsigned slips) {
    for (; folded(*a) == folded(*b); a = next_letter(a), b = next_letter(b))
        if (!*a) return true;
    if (!slips--) return false;
    const char *after_a = next_letter(a), *after_b = next_letter(b);
    bool is_swap = folded(*a) == folded(*after_b) && folded(*after_a) == folded(*b);
    return is_within(after_a, after_b, slips) || is_within(after_a, b, slips) || is_within(a, after_b, slips) ||
           (is_swap && is_within(next_letter(after_a), next_letter(after_b), slips));
}

void wf_json_spelling_offer(wf_json_spelling *spelling, const char *name) {
    if (is_too_long(spelling->given) || is_too_long(name)) return;
    const char *given = first_letter(spelling->given), *offered = first_letter(name);
    size_t length = strlen(offered);
    unsigned most = length >= BYTES_FOR_TWO_SLIPS ? 2 : length >= BYTES_FOR_ONE_SLIP;
    for (unsigned slips = 0; slips <= most && (!spelling->nearest || slips < spelling->slips); slips++)
        if (is_within(given, offered, slips)) {
            spelling->nearest = name;
            spelling->slips = slips;
        }
}

const char *wf_json_spelling_advice(wf_json_spelling *spelling) {
    if (!spelling->nearest) return "check its spelling";
    (void)snprintf(spelling->advice, sizeof spelling->advice, "use \"%.*s\" if you meant that", SUGGESTED_BYTES,
                   spelling->nearest);
    return spelling->advice;
}
