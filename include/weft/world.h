/* Worlds: their life, upkeep, errors and scopes. */
#ifndef WEFT_WORLD_H
#define WEFT_WORLD_H

#include "base.h"

WEFT_BEGIN_

typedef void weft_task_fn(void *task, uint32_t index);

/** The host's task system, to run jobs in place of Weft's own threads. */
typedef struct weft_task_system {
    /** Arranges one call of `run(task, i)` for each i below `count`, in any order, on any threads. Each call ends
     *  on the thread that began it. Its result is passed to `wait`. */
    void *(*enqueue)(weft_task_fn *run, void *task, uint32_t count, void *ctx)WEFT_ZERO_;
    /** Returns once all of those calls have. */
    void (*wait)(void *ticket, void *ctx) WEFT_ZERO_;
    void *ctx WEFT_ZERO_;
} weft_task_system;

#define WEFT_MAX_WORKERS 256 /**< Threads that run one world's jobs. */

typedef struct weft_world_desc {
    double timestep WEFT_ZERO_;             /**< Seconds in a fixed step. 0: 1/60. */
    uint32_t max_entities WEFT_ZERO_;       /**< 0: 2^20. At most WEFT_MAX_SLOTS, which holds one fewer. */
    uint32_t max_fixed_steps WEFT_ZERO_;    /**< In one update. 0: 8. */
    uint32_t workers WEFT_ZERO_;            /**< Threads that run jobs, the caller's included. 0: 1. */
    uint64_t seed WEFT_ZERO_;               /**< Seeds the random generator and interval jitter. */
    weft_allocator allocator WEFT_ZERO_;    /**< Default: the system's, with huge pages for large blocks. */
    weft_error_handler on_error WEFT_ZERO_; /**< Default: one line on stderr. */
    weft_task_system tasks WEFT_ZERO_;      /**< With this, `workers` is ignored and no thread is started. */
    /** Replaces the frame order: an update calls this, which calls weft_phase_run. */
    void (*frame)(weft_world *w, double dt, void *ctx) WEFT_ZERO_;
    void *ctx WEFT_ZERO_; /**< Passed to `frame`. */
    /** Each update and step ends by freeing a few unused strings and archetypes that have stayed empty, and
     *  weft_compact frees every empty archetype. A pointer to either is then good only while an entity uses it. */
    bool auto_compact WEFT_ZERO_;
    /** Steps that are due beyond `max_fixed_steps` are taken in later updates, and not dropped. */
    bool catch_up WEFT_ZERO_;
} weft_world_desc;

typedef struct weft_stats {
    uint32_t entities;   /**< Alive. */
    uint32_t archetypes; /**< Empty ones included. */
    uint32_t components; /**< Types that at least one entity has. */
    uint32_t systems;    /**< Added by the program; the built-in ones are left out. */
    size_t bytes;        /**< Held from the allocator. */
} weft_stats;

/** Creates a world; a NULL desc takes every default. Gives NULL, and tells the desc's handler why, for a bad desc,
 *  no memory, or a header that does not match the library. The module that calls this must outlive the world. */
WEFT_INLINE weft_world *weft_world_create(const weft_world_desc *desc);

/** weft_world_create for bindings, which pass the WEFT_ABI that they were generated from. */
WEFT_API weft_world *weft_world_create_abi(const weft_world_desc *desc, uint32_t abi);

/** Drops staged work, entities and then resources, and frees the world's queries, bundles and checkpoints.
 *  No observer or query callback runs. Refused inside a system, job, callback or WEFT_EACH. NULL does nothing. */
WEFT_API void weft_world_destroy(weft_world *w);

WEFT_API weft_stats weft_world_stats(const weft_world *w);

/** Verifies every internal invariant, and finds a target or key that was overwritten through a pointer.
 *  Takes time in proportion to the world. Refused while a scope is open. */
WEFT_API weft_result weft_world_check(weft_world *w);

/** Whether a change was left half done: memory ran out midway through a cascade, a restore or a change of state, or
 *  weft_world_recover found one interrupted. Such a world can be read and destroyed, and refuses changes until a clear,
 *  load or restore succeeds. */
WEFT_API bool weft_world_failed(const weft_world *w);

/** Makes a world usable again after an exception or `longjmp` left one of its callbacks or its error handler. Call it
 *  where that was caught, which must be outside every call on this world. It closes all loops and scopes and drops what
 *  was staged, with no event. If a change was midway, the world has failed and the result is WEFT_ERROR_STATE, which is
 *  not reported. Refused in a job. */
WEFT_API weft_result weft_world_recover(weft_world *w);

/** Allocates, resizes or frees as weft_allocator does, for add-ons whose memory should come from the world's
 *  allocator and count in its stats. Reports nothing. */
WEFT_API void *weft_world_resize(weft_world *w, void *block, size_t old_size, size_t new_size, size_t align);

/** Reports an add-on's error as Weft reports its own, and returns `code`. */
WEFT_API weft_result weft_world_report(weft_world *w, weft_result code, weft_entity entity, const char *message);

/** Replaces the error handler that the desc gave; NULL is the default one. Refused in a job or a hook. */
WEFT_API weft_result weft_error_handler_set(weft_world *w, const weft_error_handler *handler);

/** The latest error, which explains a NULL or WEFT_NONE. Its code is WEFT_OK if there has been none. */
WEFT_API const weft_error *weft_last_error(const weft_world *w);

/** Frees bytes that `w` gave out, and zeroes `*bytes`. Call it before the world is destroyed. */
WEFT_API void weft_bytes_free(weft_world *w, weft_bytes *bytes);

/** Makes room for `count` more entities and, if types are listed, for their rows in the archetype that spawning
 *  those types would use. Refused while a scope is open. */
WEFT_API weft_result weft_reserve(weft_world *w, uint32_t count, const weft_type *const *types, size_t type_count);

/** Removes every entity with its observers, and keeps everything else, capacity included. Queries get
 *  `on_removed`; no despawn event fires and no old ID comes back. Discards the work of an open weft_defer and
 *  closes it; refused in any other scope and in a fixed step. */
WEFT_API weft_result weft_clear_entities(weft_world *w);

/** Frees spare capacity, unused strings, and the empty archetypes with a dense edge whose target died. Once more than
 *  1,024 empty ones have a dense edge, it frees all of those. `pruned` and `shrunk` count archetypes and may be NULL.
 *  Never changes the simulation. Refused in a scope or a fixed step. */
WEFT_API weft_result weft_compact(weft_world *w, uint32_t *pruned, uint32_t *shrunk);

/** Opens a scope: spawn, despawn, set, add, remove and batch calls are staged until the last scope closes, and
 *  then applied in the order they were made. Calls nest. */
WEFT_API void weft_defer(weft_world *w);

/** Closes one weft_defer, if any is open. Where that drains, returns the first error among the staged calls. */
WEFT_API weft_result weft_commit(weft_world *w);

/** Whether types, queries, observers and systems can be made or destroyed now: false in a job or a hook. */
WEFT_API bool weft_may_set_up(const weft_world *w);

/** Whether a change made now would be staged. */
WEFT_API bool weft_is_staging(const weft_world *w);

WEFT_END_

#endif
