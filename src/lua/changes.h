/* Changes that only the binding makes. */
#ifndef WF_LUA_CHANGES_H
#define WF_LUA_CHANGES_H

#include "mailbox.h"

WEFT_BEGIN_

/* Sets a component that another one needs, unless the entity has it when the call's turn comes. For a buffer the value
 * is one element. */
WEFT_API void weft_lua_supply_(weft_world *w, weft_entity e, const weft_type *type, const void *value);

/* What weft_archetype_set is to a column: it overwrites at once, in a scope too. Where `e` lacks the component, it is
 * an ordinary set. */
WEFT_API void weft_lua_overwrite_sparse_(weft_world *w, weft_entity e, const weft_type *type, const void *value);

/* Stores the world's copy of a text in a string field of one of its values. */
WEFT_API void weft_lua_write_string_(weft_world *w, const char **place, const char *text);

/* A set as Tecs makes it: in a scope too, it overwrites a value at once, unless one of these three calls has staged a
 * change to the entity. */
WEFT_API void weft_lua_set_at_once_(weft_lua_mailbox_ *mailbox, weft_entity e, const weft_type *type,
                                    const void *value);
WEFT_API void weft_lua_add_(weft_lua_mailbox_ *mailbox, weft_entity e, const weft_type *type);
WEFT_API void weft_lua_remove_(weft_lua_mailbox_ *mailbox, weft_entity e, const weft_type *type, weft_entity target);

/* The box of a component, marked dirty, if a set would overwrite it now, by Weft's rule or by that one; otherwise 0. */
WEFT_API int32_t weft_lua_box_to_set_(weft_lua_mailbox_ *mailbox, weft_entity e, const weft_type *type, bool at_once);

/* A number that changes whenever what has been staged is applied. */
WEFT_API uint32_t weft_lua_next_wave_(const weft_world *w);

/* Places a placeholder for an ID that is yet to be spawned. Does nothing if its slot is in use, nor to one that has
 * died unless it `may_return`. */
WEFT_API void weft_lua_expect_(weft_world *w, weft_entity e, bool may_return);

WEFT_END_

#endif
