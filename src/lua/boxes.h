/* Boxes: the numbers that stand for Lua tables in a column. A negative one stands for the defaults of one declaration
 * of a type, and holds nothing to copy or drop. */
#ifndef WF_LUA_BOXES_H
#define WF_LUA_BOXES_H

#include "mailbox.h"

WEFT_BEGIN_

/* The `ctx` of a type whose values are boxes. */
typedef struct weft_lua_box_type_ {
    weft_lua_mailbox_ *mailbox;
    uint32_t offset; /* of the box in a value: past the target of an edge */
} weft_lua_box_type_;

/* Registers such a type, with hooks that drop and copy boxes. A set or a spawn takes over the box that it is given,
 * and drops it if the call is refused for its entity, its target or another of its values. */
WEFT_API weft_result weft_lua_register_boxed_(weft_lua_box_type_ *type, weft_type_desc *desc, int32_t default_box);

/* Makes more boxes, until `count` are free. False if memory ran out. */
WEFT_API bool weft_lua_reserve_boxes_(weft_lua_mailbox_ *mailbox, int32_t count);

WEFT_END_

/* A free box; 0 if memory ran out. Lua's table for it, if it still has one, is an old one. */
int32_t wf_lua_take_box(weft_lua_mailbox_ *mailbox);

/* Replaces a box with one whose table Lua is to make a copy of the first's. False if memory ran out. */
bool wf_lua_copy_box(weft_lua_mailbox_ *mailbox, int32_t *box);

#endif
