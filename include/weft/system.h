/* The game loop: phases, systems, run conditions and plugins. */
#ifndef WEFT_SYSTEM_H
#define WEFT_SYSTEM_H

#include "query.h"

WEFT_BEGIN_

/** A phase or a group of phases. 0 is none.
 *
 *      startup group   pre-startup, startup, post-startup
 *      main group      first, pre-update, fixed group, update, post-update, render group, last
 *      fixed group     fixed-first, fixed-pre-update, fixed-update, fixed-post-update, fixed-last
 *      render group    render-first, pre-render, render, post-render, render-last
 *      shutdown group  pre-shutdown, shutdown, post-shutdown
 */
typedef uint32_t weft_phase;

enum {
    WEFT_PHASE_STARTUP = 1,
    WEFT_PHASE_FIXED_UPDATE,
    WEFT_PHASE_UPDATE,
    WEFT_PHASE_RENDER,
    WEFT_PHASE_LAST,
    WEFT_PHASE_PRE_STARTUP,
    WEFT_PHASE_POST_STARTUP,
    WEFT_PHASE_FIRST,
    WEFT_PHASE_PRE_UPDATE,
    WEFT_PHASE_FIXED_FIRST,
    WEFT_PHASE_FIXED_PRE_UPDATE,
    WEFT_PHASE_FIXED_POST_UPDATE,
    WEFT_PHASE_FIXED_LAST,
    WEFT_PHASE_POST_UPDATE,
    WEFT_PHASE_RENDER_FIRST,
    WEFT_PHASE_PRE_RENDER,
    WEFT_PHASE_POST_RENDER,
    WEFT_PHASE_RENDER_LAST,
    WEFT_PHASE_PRE_SHUTDOWN,
    WEFT_PHASE_SHUTDOWN,
    WEFT_PHASE_POST_SHUTDOWN,
    WEFT_PHASE_STARTUP_GROUP,
    WEFT_PHASE_MAIN_GROUP,
    WEFT_PHASE_FIXED_GROUP,
    WEFT_PHASE_RENDER_GROUP,
    WEFT_PHASE_SHUTDOWN_GROUP
};

/** Give at most one place. With none, the phase runs only through weft_phase_run. */
typedef struct weft_phase_desc {
    const char *name WEFT_ZERO_;  /**< Unique in the world. */
    weft_phase parent WEFT_ZERO_; /**< Last under this one. A phase runs its own systems before those under it. */
    weft_phase before WEFT_ZERO_; /**< Just before this one. */
    weft_phase after WEFT_ZERO_;  /**< Just after this one. */
} weft_phase_desc;

/** Adds a phase to the tree and returns it, or 0. Refused while the pipeline runs. */
WEFT_API weft_phase weft_phase_register(weft_world *w, const weft_phase_desc *desc);

/** A phase's name, such as "fixed-update"; NULL if there is no such phase. */
WEFT_API const char *weft_phase_name(const weft_world *w, weft_phase phase);

/** Switches a phase, and all under it, on or off. While the fixed group is off, no fixed time passes. */
WEFT_API weft_result weft_phase_set_enabled(weft_world *w, weft_phase phase, bool enabled);

/** Whether the phase and every group above it are on. */
WEFT_API bool weft_phase_is_enabled(const weft_world *w, weft_phase phase);

/** Runs a phase or group alone, unless it is off. The fixed group takes as many steps as `dt` brings due.
 *  A system may run any phase that is not running already. */
WEFT_API weft_result weft_phase_run(weft_world *w, weft_phase phase, double dt);

#define WEFT_MAX_CONDITIONS 16 /**< Parts of a run condition, each `not`, `and` and `or` included. */

typedef bool weft_test_fn(weft_world *w, double dt, void *ctx);

typedef struct weft_clause_ {
    uint32_t kind, length;
    double seconds, jitter;
    const char *state;
    weft_test_fn *test;
    void *ctx;
} weft_clause_;

/** When a system runs; zeroed, always. Build one with the weft_if functions. Timers count the `dt` of their
 *  system's phase, and only while they are evaluated: `and` and `or` stop as soon as the answer is known. */
typedef struct weft_condition {
    weft_clause_ private_clauses[WEFT_MAX_CONDITIONS];
} weft_condition;

/** Whenever `test` says so. */
WEFT_API weft_condition weft_if(weft_test_fn *test, void *ctx);
/** Once, after a delay. */
WEFT_API weft_condition weft_if_after(double seconds);
/** Every interval, each one longer or shorter by up to `jitter` seconds. */
WEFT_API weft_condition weft_if_every(double seconds, double jitter);
/** At once, and then no sooner than `seconds` after the last time. */
WEFT_API weft_condition weft_if_cooldown(double seconds);
/** While the named state is on top of the stack. */
WEFT_API weft_condition weft_if_state(const char *name);
WEFT_API weft_condition weft_if_not(weft_condition condition);
WEFT_API weft_condition weft_if_and(weft_condition first, weft_condition second);
WEFT_API weft_condition weft_if_or(weft_condition first, weft_condition second);

/** The same three by pointer, for bindings that cannot pass so large a value. NULL is a condition that always holds. */
WEFT_API weft_condition weft_if_not_raw(const weft_condition *condition);
WEFT_API weft_condition weft_if_and_raw(const weft_condition *first, const weft_condition *second);
WEFT_API weft_condition weft_if_or_raw(const weft_condition *first, const weft_condition *second);

typedef struct weft_system_desc {
    const char *name WEFT_ZERO_; /**< Unique. NULL: "system 1", "system 2", ... Built-in ones start with "weft.". */
    weft_phase phase WEFT_ZERO_;
    void (*run)(weft_world *w, double dt, void *ctx) WEFT_ZERO_;    /**< Either this, */
    weft_query *query WEFT_ZERO_;                                   /**< or a query and */
    void (*each)(weft_span *span, double dt, void *ctx) WEFT_ZERO_; /**< a function for each of its spans. */
    bool parallel WEFT_ZERO_;                                       /**< Call `each` from jobs. */
    /** Systems of the same phase. Names that are missing are ignored; a cycle is refused. */
    const char *before[WEFT_MAX_TERMS] WEFT_ZERO_, *after[WEFT_MAX_TERMS] WEFT_ZERO_;
    void *ctx WEFT_ZERO_;
    weft_condition run_if WEFT_ZERO_;
    bool replace WEFT_ZERO_; /**< Takes the place and the timers of the system of this name, if there is one. */
} weft_system_desc;

/** Adds a system; the desc is copied. One added to a phase that is running waits for that phase's next run. */
WEFT_API weft_result weft_system_add(weft_world *w, const weft_system_desc *desc);

/** Removes a system and its timers, while the pipeline runs too. */
WEFT_API weft_result weft_system_remove(weft_world *w, const char *name);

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
} weft_time;

WEFT_API weft_time weft_world_time(const weft_world *w);

/** Sets up part of a game: its types, queries, systems and resources. */
typedef weft_result weft_plugin_fn(weft_world *w, void *ctx);

/** Runs a plugin and returns its result. */
WEFT_API weft_result weft_plugin_add(weft_world *w, weft_plugin_fn *plugin, void *ctx);

WEFT_END_

#endif
