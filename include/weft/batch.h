/* Batches: one call that spawns or changes many entities.
 *
 * A batch call is staged in a scope. It fixes its rows when its turn comes, and they are exactly those that a loop
 * over the query would visit. Calls on a query are refused in a job. */
#ifndef WEFT_BATCH_H
#define WEFT_BATCH_H

#include "query.h"

WEFT_BEGIN_

/** A callback that writes rows. It runs inside a scope. */
typedef struct weft_fill {
    weft_span_fn *run WEFT_ZERO_;
    void *ctx WEFT_ZERO_;
    size_t ctx_size WEFT_ZERO_; /**< A staged call copies this much of `ctx`. With 0, `ctx` must be an attachment. */
} weft_fill;

typedef struct weft_batch_desc {
    uint32_t count WEFT_ZERO_;
    /** A sparse relationship has the target WEFT_NONE until it is set; a dense one is refused. */
    const weft_type *types[WEFT_MAX_TERMS] WEFT_ZERO_;
    weft_fill fill WEFT_ZERO_; /**< Optional. Called once, with all the rows, which hold defaults. */
    bool recycle WEFT_ZERO_;   /**< Use freed slots first, giving up a contiguous range. */
    /** The fill writes every value in the columns of `types`, so those that are plain bytes get no defaults first.
     *  Types with hooks or strings, relationships, sparse components and needs that are not listed still get theirs. */
    bool skip_defaults WEFT_ZERO_;
} weft_batch_desc;

typedef struct weft_ids {
    uint32_t count;          /**< 0 where the call failed, or asked for none. */
    weft_entity first;       /**< The IDs are first, first + 1, ... where `list` is NULL. */
    const weft_entity *list; /**< Valid until the next batch spawn. */
} weft_ids;

/** Spawns `count` entities of one archetype, with consecutive IDs while enough slots have never been used.
 *  Fires no weft_on_spawn. */
WEFT_API weft_ids weft_batch_spawn(weft_world *w, const weft_batch_desc *desc);

/** The same under `desc->count` chosen IDs. If any slot is in use, other than by a weft_placeholder of
 *  that ID, nothing is spawned. */
WEFT_API weft_result weft_batch_spawn_at(weft_world *w, const weft_entity *ids, const weft_batch_desc *desc);

/** One of the IDs, or WEFT_NONE past the last. */
WEFT_INLINE weft_entity weft_ids_at(weft_ids ids, uint32_t index);

WEFT_API weft_result weft_batch_despawn(weft_query *query);

/** Sets one value, or one edge, on every match. Refuses a value that cannot be duplicated, and a key. */
WEFT_API weft_result weft_batch_set(weft_query *query, weft_value value);

/** Adds a component where it is missing, and keeps the values that are there. */
WEFT_API weft_result weft_batch_add_raw(weft_query *query, const weft_type *type);

/** Adds a component where it is missing, then runs `fill` over all the matches. */
WEFT_API weft_result weft_batch_fill_raw(weft_query *query, const weft_type *type, weft_fill fill);

WEFT_API weft_result weft_batch_remove_raw(weft_query *query, const weft_type *type);

/** Flips the bit of every match that has the component. Staged in a scope, like every batch call. */
WEFT_API weft_result weft_batch_set_enabled_raw(weft_query *query, const weft_type *type, bool enabled);

#define weft_batch_add(query, T) weft_batch_add_raw(query, WEFT_TYPE(T))
#define weft_batch_fill(query, T, ...) weft_batch_fill_raw(query, WEFT_TYPE(T), *WEFT_TEMP_(weft_fill, __VA_ARGS__))
#define weft_batch_remove(query, T) weft_batch_remove_raw(query, WEFT_TYPE(T))
#define weft_batch_set_enabled(query, T, on) weft_batch_set_enabled_raw(query, WEFT_TYPE(T), on)

WEFT_END_

#endif
