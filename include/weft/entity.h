/* Entities and their components.
 *
 * In a scope, spawn, despawn, set, add and remove are staged: the arguments, the entity and `init` are checked at
 * once, the rest at the call's turn. A call returns its own result; failures of work that its callbacks staged go
 * to the error handler. A pointer from get is good until the next structural change is applied, or the next
 * reserve, compaction, checkpoint save, restore or load. Adding or removing an edge or a sparse component is
 * structural, and so is a call that runs out of memory. */
#ifndef WEFT_ENTITY_H
#define WEFT_ENTITY_H

#include "type.h"

WEFT_BEGIN_

/** Creates an entity with these values, what they need, and the top state's tag. Where a type is repeated the last
 *  value wins. In a scope the ID takes later calls at once, but is not alive until the drain. */
WEFT_API weft_entity weft_spawn_raw(weft_world *w, const weft_value *values, size_t count);

WEFT_API weft_entity weft_spawn_empty(weft_world *w);

/** Spawns under a chosen ID. WEFT_ERROR_CONFLICT if its slot is in use, WEFT_ERROR_LIMIT past `max_entities`.
 *
 *  An edge may name an ID whose slot is free. That target is placed with only the tag weft_placeholder, and a later
 *  spawn-at of its ID fills it in: its values replace all that the placeholder had, and the edges to it stay. */
WEFT_API weft_result weft_spawn_at_raw(weft_world *w, weft_entity e, const weft_value *values, size_t count);

/** Spawns a copy of `e`: its components but for its key and local ones that cannot be duplicated, its edges and its
 *  enable bits. It gets the top state's tag too. With `children`, its descendants are copied under the copy. Edges and
 *  `entity` fields that name a copied entity name its copy, and the others stay. The copy of a placeholder is an
 *  ordinary entity. A staged clone reads `e` at its turn; that of a despawning entity is dropped quietly, and gives
 *  WEFT_NONE. */
WEFT_API weft_entity weft_clone(weft_world *w, weft_entity e, bool children);

/** Cleans up edges that point at `e`, fires weft_on_despawn, clears its observers, tells queries and removes it.
 *  In a scope the event fires and the observers go at once, and later calls on `e` are dropped quietly.
 *  Does nothing to a dead ID. */
WEFT_API weft_result weft_despawn(weft_world *w, weft_entity e);

/** The same, but in a scope all that will cascade from `e` is despawning at once too, and has its event before `e`
 *  does. It goes by the edges that entities have, and those that staged spawns, sets and removes will give them. */
WEFT_API weft_result weft_despawn_tree(weft_world *w, weft_entity e);

/** True from when an entity is placed until it is removed. */
WEFT_API bool weft_is_alive(const weft_world *w, weft_entity e);

/** Whether `e` was despawned and its removal still waits. A job sees the despawns that it has made itself, and not
 *  those of the other jobs of its loop. */
WEFT_API bool weft_is_despawning(const weft_world *w, weft_entity e);

/** An ID's slot, from 1 to the world's `max_entities`: an index for side tables. No two living entities share one,
 *  but a later entity may get the slot of one that died. */
WEFT_INLINE uint32_t weft_entity_slot(weft_entity e);

/** Writes one line with the ID and every component and edge, for logs and debuggers, as snprintf does: it stores at
 *  most `capacity` bytes, the last a NUL, and returns the length of the whole text. The wording may change.
 *  A declared system is given only the names of the types that it may not read. */
WEFT_API size_t weft_entity_text(const weft_world *w, weft_entity e, char *text, size_t capacity);

/** The value, on or off; of a relationship, the first edge. NULL if `e` is dead or lacks the type. */
WEFT_INLINE const void *weft_get_raw(const weft_world *w, weft_entity e, const weft_type *type);

/** The same for writing, which shows at once; marks the column dirty. Refuses a key or a sparse relationship. */
WEFT_INLINE void *weft_get_mut_raw(weft_world *w, weft_entity e, const weft_type *type);

/** One type, bound for many gets by ID. It needs no freeing and may be copied. Zeroed, it finds nothing. */
typedef struct weft_lookup {
    const weft_world *private_world;
    const weft_type *private_given, *private_type;
    uint64_t private_key, private_slots, private_count;
    struct weft_column_ *const *private_columns;
    const uint8_t *private_numbers;
    const struct weft_set_ *private_set;
} weft_lookup;

/** Makes a lookup, which is good for as long as a pointer from get is, and through staged calls. One of a type that is
 *  not registered finds nothing. */
WEFT_INLINE weft_lookup weft_lookup_of_raw(const weft_world *w, const weft_type *type);

/** What weft_get_raw gives for the lookup's type, for any ID. `weft_lookup_get` refuses a `T` that is not that type. */
WEFT_INLINE const void *weft_lookup_get_raw(const weft_lookup *lookup, weft_entity e);

/** Whether `e` has the type, on or off. */
WEFT_INLINE bool weft_has_raw(const weft_world *w, weft_entity e, const weft_type *type);

/** Adds or overwrites a value (NULL: the defaults). An enable bit that exists is left as it is. */
WEFT_INLINE weft_result weft_set_raw(weft_world *w, weft_entity e, const weft_type *type, const void *value);

/** Adds a component with its defaults, and keeps a value that is already there. Refuses a relationship. */
WEFT_API weft_result weft_add_raw(weft_world *w, weft_entity e, const weft_type *type);

/** Removes a component, or every edge of a relationship. Does nothing if it is absent or `e` is dead. */
WEFT_API weft_result weft_remove_raw(weft_world *w, weft_entity e, const weft_type *type);

/** Flips an enableable component's bit and marks its column dirty. No row moves, and it shows at once, in a scope
 *  too. WEFT_ERROR_MISSING if `e` lacks the type, unless staged work may yet add it. */
WEFT_INLINE weft_result weft_set_enabled_raw(weft_world *w, weft_entity e, const weft_type *type, bool enabled);

/** Whether `e` has the type and it is not switched off. */
WEFT_INLINE bool weft_is_enabled_raw(const weft_world *w, weft_entity e, const weft_type *type);

/** Marks the column that holds `e`'s value dirty, after a write that Weft could not see. */
WEFT_API weft_result weft_mark_dirty_raw(weft_world *w, weft_entity e, const weft_type *type);

#define weft_spawn(w, ...) weft_spawn_raw(w, WEFT_LIST_(weft_value, __VA_ARGS__))
#define weft_spawn_at(w, e, ...) weft_spawn_at_raw(w, e, WEFT_LIST_(weft_value, __VA_ARGS__))
#define weft_get(w, e, T) WEFT_CAST_(const T *, weft_get_sized_(w, e, WEFT_TYPE(T), sizeof(T)))
#define weft_get_mut(w, e, T) WEFT_CAST_(T *, weft_get_mut_sized_(w, e, WEFT_TYPE(T), sizeof(T)))
#define weft_lookup_of(w, T) weft_lookup_of_raw(w, WEFT_TYPE(T))
#define weft_lookup_get(lookup, e, T) WEFT_CAST_(const T *, weft_lookup_get_sized_(lookup, e, WEFT_TYPE(T), sizeof(T)))
#define weft_has(w, e, T) weft_has_raw(w, e, WEFT_TYPE(T))
#define weft_set(w, e, T, ...) weft_set_sized_(w, e, WEFT_TYPE(T), WEFT_TEMP_(T, __VA_ARGS__), sizeof(T))
#define weft_add(w, e, T) weft_add_raw(w, e, WEFT_TYPE(T))
#define weft_remove(w, e, T) weft_remove_raw(w, e, WEFT_TYPE(T))
#define weft_set_enabled(w, e, T, on) weft_set_enabled_raw(w, e, WEFT_TYPE(T), on)
#define weft_is_enabled(w, e, T) weft_is_enabled_raw(w, e, WEFT_TYPE(T))
#define weft_mark_dirty(w, e, T) weft_mark_dirty_raw(w, e, WEFT_TYPE(T))

WEFT_END_

/** Marks the target of an edge that weft_spawn_at was given before that entity was spawned. Until it is filled in it
 *  has no state's tag, and the world's address hears of neither its spawn nor its despawn. */
WEFT_DECLARE_TAG(weft_placeholder);

#endif
