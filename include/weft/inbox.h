/* Inboxes: the events that wait for a system's next run. */
#ifndef WEFT_INBOX_H
#define WEFT_INBOX_H

#include "type.h"

WEFT_BEGIN_

#define WEFT_MAX_INBOX (1u << 20) /**< Events of one type that can wait for one system. */

/** The running system's events of one type: those that were emitted at the world's address between the start of its
 *  last run and the start of this one, in order. Stores their number. The array is good until the run ends, and is not
 *  NULL even if it is empty. Safe in the system's jobs.
 *
 *  Gives NULL and a count of 0 for a type that is not in the system's `receives` (WEFT_ERROR_MISSING), and outside its
 *  run (WEFT_ERROR_STATE). */
WEFT_API const void *weft_inbox_raw(const weft_world *w, const weft_type *type, uint32_t *count);

/** Their number alone, which is all there is of a tag. In the system's condition, the number that wait. */
WEFT_API uint32_t weft_inbox_count_raw(const weft_world *w, const weft_type *type);

#define weft_inbox(w, T, count) WEFT_CAST_(const T *, weft_inbox_raw(w, WEFT_TYPE(T), count))
#define weft_inbox_count(w, T) weft_inbox_count_raw(w, WEFT_TYPE(T))

WEFT_END_

#endif
