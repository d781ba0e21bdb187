/* Catching errors, for bindings to languages that raise them where the call was made. */
#ifndef WEFT_CATCH_H
#define WEFT_CATCH_H

#include "base.h"

WEFT_BEGIN_

/** It needs no initialising, and stays where it is until it has ended. */
typedef struct weft_catch {
    weft_kept_error error; /**< Its other members, and `thrown`, are set only once `code` is not WEFT_OK. */
    void *thrown;          /**< What weft_throw was given, which the catcher must release; otherwise NULL. */
    struct weft_catch **private_place, *private_outer;
} weft_catch;

/** Until weft_catch_end, the first error on `w` goes into `caught` and not to the handler. Later ones are not printed,
 *  and outside a job they reach the handler if the program has set one. Catches nest, and the innermost is used.
 *  A catcher that has a failure of its own may set `error.code` and `thrown`, which makes every error a later one.
 *
 *  A catch that is begun in a job takes that job's errors at once, so the merge does not report them. Any other takes
 *  the errors of jobs at their merge. weft_world_recover forgets every catch, and ending one of those is harmless. */
WEFT_INLINE void weft_catch_begin(const weft_world *w, weft_catch *caught);

/** Ends the innermost catch, and returns the code of its error. It may outlast its world, whose end takes `thrown`. */
WEFT_INLINE weft_result weft_catch_end(weft_catch *caught);

/** Reports, as WEFT_ERROR_STATE, that a callback failed. An update or step in progress returns that code, unless a
 * catch has been begun inside it. The catch that takes the error gets `thrown` too: an attachment of this world, or
 * NULL. This call ends the caller's use of it. */
WEFT_API void weft_throw(weft_world *w, const char *message, void *thrown);

WEFT_END_

#endif
