/* Listing the schedule: the order of the systems, what each declares, and which run at the same time. */
#ifndef WEFT_SCHEDULE_H
#define WEFT_SCHEDULE_H

#include "system.h"

WEFT_BEGIN_

/** The first reason why the next system is not in the same group. */
typedef enum weft_schedule_break {
    WEFT_BREAK_NONE,
    WEFT_BREAK_PHASE,       /**< This one is the last of its phase. */
    WEFT_BREAK_STRUCTURAL,  /**< This one is. */
    WEFT_BREAK_UNDECLARED,  /**< This one or the next is. */
    WEFT_BREAK_CONDITION,   /**< The next one's has a callback. */
    WEFT_BREAK_CONFLICT,    /**< The next and one of this group touch a type that either writes. */
    WEFT_BREAK_SHARED_QUERY /**< They have the same query, whose changes the first uses up. */
} weft_schedule_break;

/** One system. It and what it points at are good for the call that is given it. */
typedef struct weft_schedule_entry {
    const char *name;
    weft_phase phase;
    uint32_t group; /**< Counts from 0 through the whole list. An undeclared system is a group of its own. */
    bool declared, parallel, structural;
    /** Each list ends at a NULL. `reads` has the types of a declared system's query too, and none that it writes. */
    const weft_type *const *reads, *const *writes, *const *receives;
    const char *next; /**< The next system of its phase, or NULL. */
    weft_schedule_break break_after;
    const weft_type *conflict_type; /**< Of a conflict; otherwise NULL. */
    const char *conflict_system;    /**< Of that or a shared query, the system that `next` waits for. */
} weft_schedule_entry;

/** False stops the listing. It may read the world but not change it. */
typedef bool weft_schedule_fn(const weft_schedule_entry *entry, void *ctx);

/** Visits the systems, built-in ones too, in the order they run: the startup, main and shutdown groups, and then the
 *  phases that have no place. A phase that is running is listed as it runs now. Refused in a job or a hook. */
WEFT_API weft_result weft_schedule_each(weft_world *w, weft_schedule_fn *visit, void *ctx);

/** Writes that list as lines of text, as snprintf does: it stores at most `capacity` bytes, the last a NUL, and returns
 *  the length of the whole text, or 0 if it is refused. The wording may change. */
WEFT_API size_t weft_schedule_text(weft_world *w, char *text, size_t capacity);

WEFT_END_

#endif
