/* The inboxes of systems that Lua calls itself, and the events that Lua emits. */
#ifndef WF_LUA_INBOXES_H
#define WF_LUA_INBOXES_H

#include <weft/weft.h>

WEFT_BEGIN_

typedef struct weft_lua_inbox_ {
    const weft_type *type; /* Lua sets this, and leaves NULL after the last */
    const uint8_t *events;
    int32_t count; /* 0 between runs */
} weft_lua_inbox_;

typedef struct weft_lua_receiver_ {
    weft_lua_inbox_ inboxes[WEFT_MAX_TERMS];
    void *system; /* while it runs */
} weft_lua_receiver_;

/* These bracket a run of the system of this name, inside a weft_lua_run_. It may be replaced or removed meanwhile. */
WEFT_API void weft_lua_receiver_open_(weft_lua_receiver_ *receiver, weft_world *w, const char *name);
WEFT_API void weft_lua_receiver_close_(weft_lua_receiver_ *receiver, weft_world *w);

/* What weft_inbox_count gives to the system of this name, or 0 if there is none. */
WEFT_API int32_t weft_lua_inbox_count_(weft_world *w, const char *name, const weft_type *type);

/* Whether a system, of Lua's or of C's, has an inbox for the type. */
WEFT_API bool weft_lua_is_received_(const weft_world *w, const weft_type *type);

/* Does what an emit at the world's address does for inboxes, and calls no observer. False if the emit is refused. */
WEFT_API bool weft_lua_post_(weft_world *w, const weft_type *type, const void *event);

WEFT_END_

#endif
