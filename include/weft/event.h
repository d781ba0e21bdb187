/* Events and their observers. An event's type needs no registration. */
#ifndef WEFT_EVENT_H
#define WEFT_EVENT_H

#include "type.h"

WEFT_BEGIN_

/** `event` is good for the call, and NULL for a signal. */
typedef void weft_observer_fn(weft_world *w, weft_entity address, const void *event, void *ctx);

typedef struct weft_observer_desc {
    weft_entity address WEFT_ZERO_; /**< An entity, or WEFT_WORLD. An entity's observers end with it. */
    const weft_type *event WEFT_ZERO_;
    weft_observer_fn *run WEFT_ZERO_;
    void *ctx WEFT_ZERO_;
    const char *name WEFT_ZERO_; /**< Optional; unique for this address and event. */
    bool once WEFT_ZERO_;        /**< Stops before its first call. */
    bool replace WEFT_ZERO_;     /**< Takes the place of the observer of this name, if there is one. */
} weft_observer_desc;

/** Adds an observer after those already there. One added during a dispatch waits for the next. */
WEFT_API weft_result weft_observe(weft_world *w, const weft_observer_desc *desc);

/** Calls the observers at `address` now, in a scope too; in a job, when the jobs are merged. Outside a job they get
 *  `event` itself, so it must stay valid throughout. A job copies it, with its type's copy hook if there is one.
 *  WEFT_ERROR_LIMIT when nested deeper than WEFT_MAX_NESTING.
 *
 *  At the world's address it first copies the event to each inbox for its type. If that fails, nobody gets it. A full
 *  inbox gives WEFT_ERROR_LIMIT, but keeps the event from the others only if it is a fixed system's. */
WEFT_API weft_result weft_emit_raw(weft_world *w, weft_entity address, const weft_type *type, const void *event);

/** Whether an emit would reach an observer or an inbox. */
WEFT_API bool weft_has_observers_raw(const weft_world *w, weft_entity address, const weft_type *type);

/** Stops the observers at the desc's address and event that have its name or, with no name, its `run` and `ctx`.
 *  Finding none is no error. */
WEFT_API weft_result weft_stop_observing(weft_world *w, const weft_observer_desc *desc);

/** Stops every observer at an address. Inboxes go on receiving. */
WEFT_API weft_result weft_clear_observers(weft_world *w, weft_entity address);

#define weft_emit(w, address, T, ...) weft_emit_raw(w, address, WEFT_TYPE(T), WEFT_TEMP_(T, __VA_ARGS__))
/** Emits a tag as an event. */
#define weft_signal(w, address, T) weft_emit_raw(w, address, WEFT_TYPE(T), NULL)
#define weft_has_observers(w, address, T) weft_has_observers_raw(w, address, WEFT_TYPE(T))

/** At the world's address, inside a scope, within the spawn call and before the entity is placed. */
typedef struct weft_on_spawn {
    weft_entity entity;
} weft_on_spawn;

/** At the entity's address and then the world's, inside a scope, while the entity can still be read. */
typedef struct weft_on_despawn {
    weft_entity entity;
} weft_on_despawn;

/** At the world's address. Its observers may not change the world. In an inbox, `archetype` turns NULL when a
 *  compaction frees it. */
typedef struct weft_on_archetype_created {
    const weft_archetype *archetype;
} weft_on_archetype_created;

WEFT_END_

WEFT_DECLARE(weft_on_spawn);
WEFT_DECLARE(weft_on_despawn);
WEFT_DECLARE(weft_on_archetype_created);

#endif
