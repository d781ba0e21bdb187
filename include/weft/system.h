/* The game loop: systems, updates, steps and plugins. */
#ifndef WEFT_SYSTEM_H
#define WEFT_SYSTEM_H

#include "condition.h"
#include "phase.h"
#include "query.h"

WEFT_BEGIN_

typedef struct weft_system_desc {
    const char *name WEFT_ZERO_; /**< Unique. NULL: "system 1", "system 2", ... Built-in ones start with "weft.". */
    weft_phase phase WEFT_ZERO_;
    void (*run)(weft_world *w, double dt, void *ctx) WEFT_ZERO_;    /**< Either this, */
    weft_query *query WEFT_ZERO_;                                   /**< or a query and */
    void (*each)(weft_span *span, double dt, void *ctx) WEFT_ZERO_; /**< a function for each of its spans. */
    bool parallel WEFT_ZERO_;                                       /**< Call `each` from jobs. */
    /** Systems of the same phase. Other names are ignored, but see weft_schedule_check; a cycle is refused. */
    const char *before[WEFT_MAX_TERMS] WEFT_ZERO_, *after[WEFT_MAX_TERMS] WEFT_ZERO_;
    void *ctx WEFT_ZERO_;
    weft_condition run_if WEFT_ZERO_;
    bool replace WEFT_ZERO_; /**< Takes the place, timers and inboxes of the system of this name, if there is one. */
    /** Events at the world's address that wait for its next run: see weft_inbox. It must have a name. */
    const weft_type *receives[WEFT_MAX_TERMS] WEFT_ZERO_;
    /** Components and resources. With either list it is **declared**: it runs as a job, beside the declared systems
     *  next to it, and a call that uses any other type is refused. It may read what it writes, and what its query
     *  names. A parallel one writes only its jobs' own rows, and no resource. */
    const weft_type *reads[WEFT_MAX_TERMS] WEFT_ZERO_, *writes[WEFT_MAX_TERMS] WEFT_ZERO_;
    /** Lets a declared system make the calls that wait for the merge. It ends its group. */
    bool structural WEFT_ZERO_;
    /** Of a parallel system, the rows in each job, as long as that makes no more than 65. 0: 512 or more. */
    uint32_t rows_per_job WEFT_ZERO_;
} weft_system_desc;

/** Adds a system; the desc is copied. One added to a phase that is running waits for that phase's next run. */
WEFT_API weft_result weft_system_add(weft_world *w, const weft_system_desc *desc);

/** Removes a system with its timers and inboxes, while phases run too. */
WEFT_API weft_result weft_system_remove(weft_world *w, const char *name);

/** Reports, as WEFT_ERROR_CONFLICT, the first `before` or `after` that names a system in another phase which runs on
 *  the wrong side. Names that are missing pass, as do phases whose order is the program's: one that was registered
 *  without a place and, under a `frame` hook, different parts of the main group. Refused in a job. */
WEFT_API weft_result weft_schedule_check(weft_world *w);

/** Runs the startup group. */
WEFT_API weft_result weft_startup(weft_world *w);

/** Runs one frame: commits what is still deferred, runs the main group with the fixed steps that are due, and
 *  makes everything clean. Refuses a negative or non-finite `dt`, and nesting. Otherwise the whole frame runs, and
 *  the result is the first error of a drain, a job or a cursor left open. */
WEFT_API weft_result weft_update(weft_world *w, double dt);

/** weft_update without fixed steps, for a host that calls weft_step itself. */
WEFT_API weft_result weft_update_frame(weft_world *w, double dt);

/** Runs one fixed step, whatever the clock says. */
WEFT_API weft_result weft_step(weft_world *w);

/** Runs the shutdown group. */
WEFT_API weft_result weft_shutdown(weft_world *w);

typedef struct weft_time {
    double timestep;
    uint64_t step;   /**< Fixed steps completed. */
    uint64_t frame;  /**< Updates completed. */
    double elapsed;  /**< The sum of every update's `dt`. */
    double fraction; /**< How far time is into the next fixed step, from 0 up to 1: for interpolation. */
    double dropped;  /**< Seconds given up because more than `max_fixed_steps` were due. */
    double pending;  /**< Seconds that are still to be stepped. With `catch_up` they can fill whole steps, and
                      *   `fraction` is then 1. */
} weft_time;

WEFT_API weft_time weft_world_time(const weft_world *w);

/** Sets up part of a game: its types, queries, systems and resources. */
typedef weft_result weft_plugin_fn(weft_world *w, void *ctx);

/** Runs a plugin and returns its result. */
WEFT_API weft_result weft_plugin_add(weft_world *w, weft_plugin_fn *plugin, void *ctx);

WEFT_END_

#endif
