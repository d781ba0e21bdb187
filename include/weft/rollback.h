/* Rollback: the world hash, checkpoints and the sync test. Hashing, saving and restoring are refused in a
 * scope or a fixed step. */
#ifndef WEFT_ROLLBACK_H
#define WEFT_ROLLBACK_H

#include "type.h"

WEFT_BEGIN_

typedef struct weft_checkpoint weft_checkpoint;

/** Hashes all that decides the future of fixed steps; equal worlds hash alike on every platform. Refuses, by name,
 *  a type in use that has neither fields, save hooks, `opaque` nor `transient`. */
WEFT_API weft_result weft_world_hash(weft_world *w, uint64_t *hash);

/** An empty checkpoint, which the world owns. It may be created at any time outside a job. */
WEFT_API weft_checkpoint *weft_checkpoint_create(weft_world *w);

/** Records entities, edges, resources that are not transient, clocks, inboxes and entities' observers. Saving again
 *  copies only the columns that changed. Refuses a type in use that has `drop` and no `copy`. If a copy hook fails the
 *  checkpoint is left empty; after any other failure it keeps what it held. */
WEFT_API weft_result weft_checkpoint_save(weft_checkpoint *checkpoint);

/** Takes the world back, as often as needed. `on_added`, `on_removed`, spawn and despawn events stay silent, and
 *  everything counts as changed. Emits weft_on_after_restore. */
WEFT_API weft_result weft_checkpoint_restore(weft_checkpoint *checkpoint);

/** The same, but frames go on: it leaves alone the `frame`, `elapsed`, `fraction` and `dropped` of weft_world_time, and
 *  the timers and inboxes of systems outside the fixed group. This is the call for netcode. */
WEFT_API weft_result weft_rollback(weft_checkpoint *checkpoint);

/** Has each of the world's checkpoints copy everything at its next save or restore, marked dirty or not. It is for
 *  languages in which a value that was given out for reading can be written. Nothing becomes dirty. Unlike the other
 *  calls here it may be made in a scope or a fixed step, though not in a job or a hook. */
WEFT_API weft_result weft_checkpoints_mark_stale(weft_world *w);

/** Optional: the world frees what is left. */
WEFT_API void weft_checkpoint_destroy(weft_checkpoint *checkpoint);

typedef struct weft_sync_desc {
    uint32_t steps WEFT_ZERO_; /**< 0: 1. */
    /** Applies the inputs of step `index`, counted from 0, before it runs: once on each pass. Optional. */
    void (*before_step)(weft_world *w, uint32_t index, void *ctx) WEFT_ZERO_;
    void *ctx WEFT_ZERO_;
} weft_sync_desc;

/** Runs fixed steps, rolls back and runs them again. If the passes differ, the game keeps state outside the world:
 *  the result is WEFT_ERROR_CONFLICT and the error names the first step, entity, type and field to differ.
 *  On success the world has advanced by `steps`. */
WEFT_API weft_result weft_sync_test(weft_world *w, const weft_sync_desc *desc);

WEFT_END_

/** A signal at the world's address, once a restore is complete. */
WEFT_DECLARE_TAG(weft_on_after_restore);

#endif
