/* Advice for a name that nothing has: which of the names in use was most likely meant. */
#ifndef WF_JSON_SPELLING_H
#define WF_JSON_SPELLING_H

#include "call.h"

enum { WF_JSON_ADVICE_BYTES = 128 };

/* It starts with only `given` set. */
typedef struct wf_json_spelling {
    const char *given, *nearest;
    unsigned slips; /* between the two */
    char advice[WF_JSON_ADVICE_BYTES];
} wf_json_spelling;

/* Keeps a name if it is the nearest so far. Case, underscores and "weft_" do not count, and a slip or two may remain.
 */
void wf_json_spelling_offer(wf_json_spelling *spelling, const char *name);

/* `use "Health" if you meant that`, or `check its spelling`. */
const char *wf_json_spelling_advice(wf_json_spelling *spelling);

#endif
