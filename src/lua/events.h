/* Spawn and despawn events on their way to observers in Lua. */
#ifndef WF_LUA_EVENTS_H
#define WF_LUA_EVENTS_H

#include "mailbox.h"

WEFT_BEGIN_

/* The kinds of event. Lua delivers a despawn at the entity's address, and then, unless it is private, at the world's.
 */
enum { WEFT_LUA_SPAWN_, WEFT_LUA_DESPAWN_, WEFT_LUA_PRIVATE_DESPAWN_ };

/* Starts or stops relaying one of the first two kinds from an address. An event is forwarded if it can be, and
 * otherwise listed. An entity that is not in use, or is despawning, is an error or ignored as in weft_observe. */
WEFT_API weft_result weft_lua_relay_(weft_lua_mailbox_ *mailbox, weft_entity address, int32_t kind, bool on);

/* Whether an ID is alive, or waits for its staged spawn. */
WEFT_API bool weft_lua_in_use_(const weft_world *w, weft_entity e);

/* Whether an ID is only a placeholder's. */
WEFT_API bool weft_lua_is_unfilled_(const weft_world *w, weft_entity e);

/* A spawn that is staged if its event would be listed, and then leaves its scope for Lua to release.
 * With `markers`, a sparse edge may have no target. */
WEFT_API weft_entity weft_lua_spawn_(weft_lua_mailbox_ *mailbox, weft_entity at, const weft_value *values,
                                     int32_t count, bool markers);

/* The same for weft_despawn. False, with nothing done, where events come between the steps of cleaning up edges. */
WEFT_API bool weft_lua_despawn_(weft_lua_mailbox_ *mailbox, weft_entity e);

/* The same for weft_despawn_tree, but every event comes before anything is removed, with no scope open too. */
WEFT_API void weft_lua_despawn_tree_(weft_lua_mailbox_ *mailbox, weft_entity e);

/* Whether closing one scope may emit an event that cannot wait until afterwards. */
WEFT_API bool weft_lua_commit_may_emit_(const weft_world *w);

/* The same for closing them all, and running Weft's own systems. */
WEFT_API bool weft_lua_run_may_emit_(const weft_world *w);

WEFT_END_

/* Opens a scope, and gives true, if the event of a spawn with these values would be listed. */
bool wf_lua_hold_for_spawn(weft_lua_mailbox_ *mailbox, const weft_value *values, int32_t count);

/* Leaves such a scope for Lua to release. That comes only once the change has been made, since Lua also looks at the
 * mailbox after calls that its callbacks make. */
void wf_lua_hand_over_scope(weft_lua_mailbox_ *mailbox);

#endif
