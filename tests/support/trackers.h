/* Short ways to make trackers and to see what they report. */
#ifndef TEST_TRACKERS_H
#define TEST_TRACKERS_H

#include "support.h"

/** Tracks every entity that has the type. */
#define TRACKER_OF(w, T) weft_tracker_create(QUERY_OF(w, T), T)

/** Polls a tracker, which must work, and returns it. */
weft_tracker *primed(weft_tracker *tracker);

/** A poll must give one change. */
const weft_change *only_change(weft_tracker *tracker);

/** A poll gives these changes of a type that starts with an int32_t. Each is "slot:before>now", with nothing for a side
 *  that is NULL: "2:20> 1:10>11 3:>30". */
#define assert_polls(tracker, words) assert_string_equal(poll_in_words(tracker), words)
const char *poll_in_words(weft_tracker *tracker);

#endif
