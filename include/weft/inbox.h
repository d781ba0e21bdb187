/* Inboxes: the events that wait for a system's next run. */
#ifndef WEFT_INBOX_H
#define WEFT_INBOX_H

#include "type.h"

WEFT_BEGIN_

#define WEFT_MAX_INBOX (1u << 20) /**< Events of one type that can wait for one system. */

/** The events of one type that were emitted at the world's address since the running system last began to run, in
 *  order. Stores their number. They are good until this run ends. Refuses a type that is not in its `receives`. */
WEFT_API const void *weft_inbox_raw(const weft_world *w, const weft_type *type, uint32_t *count);

/** Their number alone, which is all there is of a tag. */
WEFT_API uint32_t weft_inbox_count_raw(const weft_world *w, const weft_type *type);

#define weft_inbox(w, T, count) ((const T *)weft_inbox_raw(w, WEFT_TYPE(T), count))
#define weft_inbox_count(w, T) weft_inbox_count_raw(w, WEFT_TYPE(T))

WEFT_END_

#endif
