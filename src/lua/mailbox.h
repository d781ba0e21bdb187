/* A mailbox: the lists that one world keeps for Lua, which allocates it and reads its members. */
#ifndef WF_LUA_MAILBOX_H
#define WF_LUA_MAILBOX_H

#include <weft/weft.h>

WEFT_BEGIN_

/* What all of a Lua state's worlds share. */
typedef struct weft_lua_signals_ {
    int32_t news;     /* the `id` of a mailbox that has something for Lua to act on, or 0 */
    bool interpreted; /* the call in progress came from the interpreter, and so may call back */
} weft_lua_signals_;

typedef struct weft_lua_copy_ {
    int32_t to, from;
} weft_lua_copy_;

typedef struct weft_lua_boxes_ {
    int32_t *free; /* a stack, with room for every box that was made */
    int32_t free_count, made;
    int32_t dropped; /* boxes on top of the stack whose tables Lua has yet to let go of */
    struct {
        weft_lua_copy_ *items;
        uint32_t count, capacity;
    } copies; /* that Lua has yet to make, in this order and before it lets go of any table */
} weft_lua_boxes_;

typedef struct weft_lua_event_ {
    double entity;
    int32_t kind;
} weft_lua_event_;

typedef struct weft_lua_rows_ {
    weft_archetype *archetype;
    uint32_t first_row, count;
} weft_lua_rows_;

typedef struct weft_lua_mailbox_ {
    weft_world *world; /* NULL once it is being destroyed */
    weft_lua_signals_ *signals;
    int32_t id;
    bool holds_scope;     /* which Lua is to release once it has delivered the events */
    bool is_reading_save; /* into a prefab; any other text that is read while prefabs are made is from JSON */
    weft_lua_boxes_ boxes;
    void (*forward)(int32_t id, int32_t kind, double entity); /* delivers an event at once; optional */

    /* These three are stacks, since Lua may make calls while it reads one. */
    struct {
        weft_lua_event_ *items;
        uint32_t count, capacity;
    } events;
    struct {
        weft_lua_rows_ *items;
        uint32_t count, capacity;
    } rows;
    struct {
        double *items;
        uint32_t count, capacity;
    } ids;

    struct {
        uint32_t *items;
        uint32_t count, capacity;
    } waves; /* by slot, the wave of the entity's latest staged change: see changes.c */
} weft_lua_mailbox_;

/* Frees the lists, and destroys the world. */
WEFT_API void weft_lua_destroy_(weft_lua_mailbox_ *mailbox);

/* Opens a scope that no weft_commit closes. False, with none opened, in a hook that may only read. */
WEFT_API bool weft_lua_hold_(weft_world *w);
WEFT_API void weft_lua_release_(weft_world *w);

WEFT_END_

static inline void wf_lua_signal(const weft_lua_mailbox_ *mailbox) { mailbox->signals->news = mailbox->id; }

#endif
