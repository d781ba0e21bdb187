/* A query's matches outside a loop: listed, sorted, tracked, and what their via terms reach. */
#ifndef WF_LUA_MATCHES_H
#define WF_LUA_MATCHES_H

#include <weft/weft.h>

WEFT_BEGIN_

/* Gives the number of matches, whatever the `changed` list says, and stores them in loop order if they fit.
 * It is refused in a hook, under the name `call`. */
WEFT_API int32_t weft_lua_list_matches_(weft_query *query, const char *call, int64_t *ids, int32_t room);

/* weft_span_via for an entity, in a loop or not. 0 for one whose archetype the query does not match. */
WEFT_API double weft_lua_via_(weft_query *query, uint32_t term, weft_entity e);

/* What a sort gave. Compiled code cannot take a struct as a result. */
typedef struct weft_lua_order_ {
    const int64_t *ids;
    int32_t count;
} weft_lua_order_;

WEFT_API void weft_lua_sort_(weft_lua_order_ *order, weft_query *query, const weft_sort_desc *desc);

/* The same with a key for each of the matches that were listed, in place of the desc's field. It is an error if those
 * are no longer the matches. */
WEFT_API void weft_lua_sort_by_keys_(weft_lua_order_ *order, weft_query *query, const weft_sort_desc *desc,
                                     const int64_t *ids, const double *keys, int32_t count);

typedef struct weft_lua_changes_ {
    const weft_change *items;
} weft_lua_changes_;

/* Gives the number of changes. */
WEFT_API int32_t weft_lua_poll_(weft_lua_changes_ *changes, weft_tracker *tracker);

/* For a tracker that Lua keeps itself. Between the two, the query outlasts weft_query_destroy. */
WEFT_API weft_query *weft_lua_keep_query_(weft_query *query);
WEFT_API void weft_lua_let_go_of_query_(weft_query *query);

WEFT_END_

#endif
