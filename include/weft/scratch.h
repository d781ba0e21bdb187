/* Scratch memory for add-ons: blocks from a world's allocator that are freed together. These calls report nothing. */
#ifndef WEFT_SCRATCH_H
#define WEFT_SCRATCH_H

#include "base.h"

WEFT_BEGIN_

/** A zeroed scratch is empty. It is used with one world, by one thread at a time, and is freed before that world is
 *  destroyed. Its memory is aligned for any scalar, and counts in the world's stats. weft_world_recover empties
 *  every scratch, so a call that a callback has left by force leaks none. */
typedef struct weft_scratch {
    void *private_blocks WEFT_ZERO_, *private_next WEFT_ZERO_;
    size_t private_left WEFT_ZERO_;
    uint32_t private_recoveries WEFT_ZERO_;
} weft_scratch;

/** Zeroed room for `count` items, which may be none, that stays in place until weft_scratch_free. NULL if memory ran
 *  out. */
WEFT_API void *weft_scratch_alloc(weft_world *w, weft_scratch *scratch, size_t count, size_t size);

/** Gives an array room for at least `count` items, and may move it. `items` is NULL or what this call last gave for the
 *  array, and never a block from weft_scratch_alloc. New room is not zeroed, and growing by one item at a time is
 * cheap. NULL if memory ran out, with the array untouched. Asking for no bytes frees the array at once, and gives NULL
 * too. */
WEFT_API void *weft_scratch_array(weft_world *w, weft_scratch *scratch, void *items, size_t count, size_t size);

/** Frees all that the scratch holds, and leaves it empty. */
WEFT_API void weft_scratch_free(weft_world *w, weft_scratch *scratch);

WEFT_END_

#endif
