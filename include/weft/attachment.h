/* Attachments: memory that a world keeps for as long as something uses it, such as a closure or an add-on's state.
 *
 * An attachment's first user is whoever made it. A system, condition, observer, query, state, type or staged fill that
 * is given one as its `ctx` is a user too, until it is gone or replaced and no longer running. So is a checkpoint that
 * holds such an observer. These calls work everywhere, in jobs and hooks too. */
#ifndef WEFT_ATTACHMENT_H
#define WEFT_ATTACHMENT_H

#include "base.h"

WEFT_BEGIN_

typedef struct weft_attachment_desc {
    const char *name WEFT_ZERO_; /**< Optional; unique in the world. */
    size_t size WEFT_ZERO_;
    size_t align WEFT_ZERO_; /**< A power of two, up to WEFT_MAX_ALIGN. 0: enough for any scalar. */
    /** Optional. Runs once, as a hook, and must return: when the last user has gone, on that user's thread. Or else
     *  when the world is destroyed: after its last value is dropped, newest first, and before any is freed. */
    void (*drop)(void *attachment) WEFT_ZERO_;
} weft_attachment_desc;

/** Zeroed memory from the world's allocator, or NULL. It is no part of the simulation. */
WEFT_API void *weft_attachment_create(weft_world *w, const weft_attachment_desc *desc);

/** The attachment of that name. NULL, with no error, if there is none. */
WEFT_API void *weft_attachment_find(const weft_world *w, const char *name);

/** Ends its maker's use of an attachment. Optional: the world frees what is left. NULL does nothing. */
WEFT_API void weft_attachment_release(void *attachment);

WEFT_END_

#endif
