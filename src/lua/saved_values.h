/* The save and load hooks of types whose saved form Lua makes: Lua tables, and structs that have serializers.
 *
 * A save or a hash is made twice. The first time the hook lists the values that it is asked for, and Lua then encodes
 * them; the second time it serves their bytes in the same order. Before a load, Lua decodes each text of such a type
 * and points the document's entry at the finished value, which the hook then takes.
 *
 * A prefab from JSON gets such values only from its base, by way of both hooks within one call. There the save hook
 * lists the value and writes a ticket for it, and the load hook copies the value of a ticket. It refuses other bytes,
 * which a text could have made up. */
#ifndef WF_LUA_SAVED_VALUES_H
#define WF_LUA_SAVED_VALUES_H

#include "boxes.h"

WEFT_BEGIN_

typedef enum weft_lua_saving_ { WEFT_LUA_ASKING_, WEFT_LUA_LISTING_, WEFT_LUA_SERVING_ } weft_lua_saving_;

/* The `ctx` of such a type. */
typedef struct weft_lua_saved_type_ {
    weft_lua_box_type_ boxed; /* first, for the hooks of boxes; a struct uses its `offset` and mailbox too */
    bool is_boxed;
    uint32_t size; /* of a value */
    weft_lua_saving_ mode;

    /* Asking, for a call that hashes many times. Without a function, every value is refused. */
    bool (*ask)(const void *value, weft_write_fn *write, void *sink, void *ctx);
    void *ask_ctx;

    /* Listing: bitwise copies, which weft_lua_unlist_ frees. */
    struct {
        unsigned char *items;
        uint32_t count, capacity;
    } listed;

    /* Serving: the values that were listed, and where the bytes of each start. One more start ends the last. */
    const unsigned char *values, *bytes;
    const double *starts;
    uint32_t count, served;
    bool is_stale; /* it was asked for some other value than the next */

    bool refused_text; /* JSON gave it bytes that were no ticket; Lua clears this */
} weft_lua_saved_type_;

WEFT_API bool weft_lua_save_value_(const void *value, weft_write_fn *write, void *sink, void *type);

/* `data` is a whole value, which is zeroed once it has been taken. Any other size is refused. */
WEFT_API bool weft_lua_load_value_(void *value, const void *data, size_t size, void *type);

WEFT_API void weft_lua_unlist_(weft_lua_saved_type_ *type);

WEFT_END_

#endif
