/* The copier: spawns copies of a set of entities, all or none, with the references among them following the copies.
 * A clone feeds it from the world, an instantiating load from a save, and a prefab's spawn from that prefab. A prefab
 * is itself a copier that was fed in one of the first two ways, and is never spawned. */
#ifndef WF_MUTATE_COPIER_H
#define WF_MUTATE_COPIER_H

#include "mutate/spawn_group.h"

#define WF_NOT_COPIED UINT32_MAX

/* The entities of a prefab have this ID and those after it, which neither a real nor a provisional one can be. */
#define WF_FIRST_PART ((weft_entity)1 << 62)

typedef struct wf_copier {
    weft_world *world;
    wf_heap *heap;
    const char *call;
    /* The number of the copy that is made of an entity, or WF_NOT_COPIED. */
    uint32_t (*number_of)(const void *source, weft_entity original);
    const void *source;
    bool keeps_outsiders; /* a reference to an entity that is not copied stays; otherwise it becomes WEFT_NONE */

    wf_group group;            /* a row for each copy; the caller may set how they are announced and linked */
    uint32_t current;          /* the copy that is being given values */
    uint32_t borrowed;         /* the last values of the first copy, which are not its to drop */
    WF_VEC(weft_value) values; /* of one copy after another */
    WF_VEC(bool) enabled;
    wf_arena arena;
    weft_result result; /* for whoever feeds it from a callback */
} wf_copier;

/* Chooses the IDs of `count` copies. The first is `first` if that is not WEFT_NONE: an ID that a staged call has taken,
 * or WF_FIRST_PART. */
weft_result wf_copier_begin(wf_copier *copier, uint32_t count, weft_entity first);

/* Room for the next value of the current copy. NULL, with nothing reported, if memory ran out. */
void *wf_copier_room(wf_copier *copier, const wf_type *type);

/* Takes over the value that was made in that room. */
void wf_copier_add(wf_copier *copier, const wf_type *type, void *value, bool on);

/* Turns a value that came from an original into the copy's. Its edge's target and its `entity` fields are rewritten,
 * and a buffer gets elements of its own. False, with nothing reported, if there is no memory for those. */
bool wf_copier_redirect(wf_copier *copier, const wf_type *type, void *value);

/* All three for the duplicate of a value. */
weft_result wf_copier_duplicate(wf_copier *copier, const wf_type *type, const void *original, bool on);

/* The place of the current copy's first value of this type in `values`, or WF_NOT_COPIED. */
uint32_t wf_copier_find(const wf_copier *copier, const wf_type *type);

/* Gives the current copy a type's defaults, unless it has the type or that is NULL. */
weft_result wf_copier_supply(wf_copier *copier, const wf_type *type);

/* Ends the feeding: the rows get their values. The calls below do it too. */
void wf_copier_finish(wf_copier *copier);

/* Spawns the copies. The caller holds a scope. */
weft_result wf_copier_spawn(wf_copier *copier);

/* These end it: the first drops the values that the world did not take. */
void wf_copier_drop(wf_copier *copier);
void wf_copier_free(wf_copier *copier);

#endif
