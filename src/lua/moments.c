/* Hands a scan's moments to Lua. The core takes only a type from the recording library, and does not link with it. */
#include "lua/moments.h"

bool weft_lua_visit_moment_(weft_world *w, weft_moment moment, void *visitor) {
    (void)w;
    const weft_lua_visitor_ *to = visitor;
    return to->visit((double)moment.step, moment.system, to->ctx);
}
