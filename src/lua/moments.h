/* Visits of a recording's scan. LuaJIT has no callback that takes a struct by value. */
#ifndef WF_LUA_MOMENTS_H
#define WF_LUA_MOMENTS_H

#include <weft/recording.h>

WEFT_BEGIN_

typedef struct weft_lua_visitor_ {
    bool (*visit)(double step, const char *system, void *ctx);
    void *ctx;
} weft_lua_visitor_;

/* The `visit` of a scan whose `ctx` is such a visitor. */
WEFT_API bool weft_lua_visit_moment_(weft_world *w, struct weft_moment moment, void *visitor);

WEFT_END_

#endif
