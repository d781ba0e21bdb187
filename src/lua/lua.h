/* The C half of the LuaJIT binding. Its functions are exported for the binding alone, and are not API.
 *
 * LuaJIT cannot be called back from compiled code, nor at all on some platforms. So these functions keep lists, which
 * Lua reads once a call has returned. bindings/luajit/generate.lua declares to LuaJIT what the headers that are
 * included here hold between WEFT_BEGIN_ and WEFT_END_. */
#ifndef WF_LUA_LUA_H
#define WF_LUA_LUA_H

#include "boxes.h"
#include "changes.h"
#include "events.h"
#include "inboxes.h"
#include "loops.h"
#include "matches.h"
#include "moments.h"
#include "prefabs.h"
#include "saved_values.h"
#include "saves.h"
#include "walks.h"

#include "schedule.h"
#include "transforms.h"

#endif
