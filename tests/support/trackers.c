/* Short ways to make trackers and to see what they report. */
#include "trackers.h"

weft_tracker *primed(weft_tracker *tracker) {
    assert_non_null(weft_tracker_poll(tracker, NULL));
    return tracker;
}

const weft_change *only_change(weft_tracker *tracker) {
    uint32_t count;
    const weft_change *changes = weft_tracker_poll(tracker, &count);
    assert_int_equal(count, 1);
    return changes;
}

const char *poll_in_words(weft_tracker *tracker) {
    enum { LONGEST_CHANGE = 40 };
    static char words[MAX_NOTES];
    uint32_t count;
    const weft_change *changes = weft_tracker_poll(tracker, &count);
    assert_non_null(changes);
    assert_true(count < sizeof words / LONGEST_CHANGE);
    char *end = words;
    *end = '\0';
    for (uint32_t i = 0; i < count; i++) {
        end += sprintf(end, "%s%u:", i ? " " : "", slot_of(changes[i].entity));
        if (changes[i].before) end += sprintf(end, "%d", (int)*(const int32_t *)changes[i].before);
        end += sprintf(end, ">");
        if (changes[i].now) end += sprintf(end, "%d", (int)*(const int32_t *)changes[i].now);
    }
    return words;
}
