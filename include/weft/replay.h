/* What a recorder needs of a world: hooks around steps, hashes and saves that treat inputs apart, and replays.
 * <weft/recording.h> is built on these calls, and a game that uses it needs only weft_is_replaying. */
#ifndef WEFT_REPLAY_H
#define WEFT_REPLAY_H

#include "type.h"

WEFT_BEGIN_

/** They run between steps, with no scope open, and may use the world freely. Their errors go to the handler, and never
 *  to the catch or the result of the call that takes the step. */
typedef struct weft_step_hooks {
    void (*before)(weft_world *w, void *ctx) WEFT_ZERO_; /**< Nothing else runs between this and the step. */
    void (*after)(weft_world *w, void *ctx) WEFT_ZERO_;  /**< The step has been counted. */
    void *ctx WEFT_ZERO_;
} weft_step_hooks;

/** Installs hooks around each fixed step that is not replayed; NULL removes them. A world has one pair, and a second is
 *  WEFT_ERROR_CONFLICT. Refused in a job, a hook and a replay. The step hooks themselves may only remove them. */
WEFT_API weft_result weft_step_hooks_set(weft_world *w, const weft_step_hooks *hooks);

/** weft_world_hash as if these resources were not set. Here and below, such a list ends at its first NULL or after
 *  WEFT_MAX_TERMS, and a NULL list is empty. */
WEFT_API weft_result weft_world_hash_without(weft_world *w, const weft_type *const *resources, uint64_t *hash);

/** A number that stays the same only while weft_world_hash_without would, in this one world. It takes time in
 *  proportion to the columns and not to the rows, because like a checkpoint it goes by what is marked dirty. */
WEFT_API weft_result weft_world_stamp(weft_world *w, const weft_type *const *resources, uint64_t *stamp);

/** A save of nothing but those of these resources that are set, which the caller returns with weft_bytes_free. It
 *  emits no event, and refuses a transient one. Refused in a scope or a fixed step, as is the next call. */
WEFT_API weft_result weft_resources_save(weft_world *w, const weft_type *const *resources, weft_bytes *save);

/** Sets these resources from a save, migrated as in a load, and removes those that it lacks. It changes nothing else,
 *  and emits no event. */
WEFT_API weft_result weft_resources_load(weft_world *w, const weft_type *const *resources, const void *data,
                                         size_t size);

/** Reports by name, as WEFT_ERROR_ARGUMENT, a type in use that a save and a load would not bring back: one that a
 *  save refuses, one with a `pointer` field and no save hooks, or a transient one that is neither local nor a resource.
 *  Refused in a job. */
WEFT_API weft_result weft_replay_check_types(weft_world *w);

typedef struct weft_replay_desc {
    /** Sets the world aside and leaves it empty, for a load with `keep_frames`. The end of the replay puts it back as
     *  it was, with its local components, its entities' observers and its phases' switches. Queries hear of both as of
     *  a load, and the end emits weft_on_after_load and then weft_on_after_restore. No inbox gets those, and a query
     *  that names a local component hears nothing from the beginning to the end. */
    bool set_aside WEFT_ZERO_;
    /** Called after each system, once what it staged has been applied. Declared systems then run one by one. It may be
     *  called more than once for a run, and may only read. Once it gives false, no system runs until the end. */
    bool (*look)(weft_world *w, const char *system, void *ctx) WEFT_ZERO_;
    void *ctx WEFT_ZERO_;
    const char *call WEFT_ZERO_; /**< What the errors of its beginning and end are to name. It must last until then. */
} weft_replay_desc;

/** Begins a replay; a NULL desc takes every default. Until it ends, steps call no step hooks, run even if the fixed
 *  group is off, and put no event in the inboxes of systems outside that group. Refused in a replay, and wherever a
 *  load or a step is. weft_world_recover ends a replay, and a world that was set aside has then failed. */
WEFT_API weft_result weft_replay_begin(weft_world *w, const weft_replay_desc *desc);

/** Calls the replay's `look` now, with a NULL system. */
WEFT_API weft_result weft_replay_look(weft_world *w);

/** Ends the replay. If memory runs out while the world is being put back, it has failed. */
WEFT_API weft_result weft_replay_end(weft_world *w);

/** Whether what runs now has happened before, so that a game should play no sound for it. Safe in jobs. */
WEFT_API bool weft_is_replaying(const weft_world *w);

/** Hashes values as the world's hash does, by their fields or what their save hook writes. Here and below they are an
 *  array of the type's struct, and so of a buffer its elements. These three calls are refused in a job. */
WEFT_API weft_result weft_values_hash(const weft_world *w, const weft_type *type, const void *values, uint32_t count,
                                      uint64_t *hash);

/** Duplicates values into uninitialised memory, all or none: by the copy hook, or else by the save and load hooks.
 *  Their strings last until a compaction finds that the world does not hold them. */
WEFT_API weft_result weft_values_copy(const weft_world *w, const weft_type *type, void *to, const void *from,
                                      uint32_t count);

/** Releases such duplicates. */
WEFT_API weft_result weft_values_drop(const weft_world *w, const weft_type *type, void *values, uint32_t count);

/** The 64-bit XXH3 of some bytes, which is the checksum of Weft's files. */
WEFT_API uint64_t weft_checksum(const void *data, size_t size);

WEFT_END_

#endif
