/* Saves and loads in steps, so that Lua can work between them. They emit no event: the binding does. */
#ifndef WF_LUA_SAVES_H
#define WF_LUA_SAVES_H

#include "mailbox.h"

WEFT_BEGIN_

/* Refuses what weft_save_memory would before it emits. A fixed step is refused unless `may_be_in_step`.
 * Otherwise keeps the desc's filter until the end. The calls that save come between the two. */
WEFT_API weft_result weft_lua_save_begin_(weft_world *w, const weft_save_desc *desc, bool may_be_in_step);
WEFT_API void weft_lua_save_end_(weft_query *filter);

/* Gives the size of a save, or 0 after an error, and writes it if it fits. */
WEFT_API size_t weft_lua_save_into_(weft_world *w, const weft_save_desc *desc, void *room, size_t capacity);

/* The same into memory that the caller returns with weft_bytes_free. */
WEFT_API weft_result weft_lua_save_bytes_(weft_world *w, const weft_save_desc *desc, weft_bytes *save);

/* The context of weft_lua_sieve_keeps_, which is a desc's `keep`. */
typedef struct weft_lua_sieve_ {
    const weft_type *const *excluded;
    uint32_t excluded_count;
    bool has_layers; /* an entity that has a transform must be on one of `layers` */
    uint32_t layers; /* a bit for each */
    bool keeps_none;
} weft_lua_sieve_;

WEFT_API bool weft_lua_sieve_keeps_(const weft_world *w, weft_entity e, void *sieve);

/* A load that is under way. All that it points to lasts until it is closed. */
typedef struct weft_lua_load_ {
    weft_document document;
    const char *prefab; /* the name of one that is to be made of it; Lua sets this before the plan */
    /* These are known once it is planned. */
    const weft_type **types; /* for each saved type, the world's that takes its values, or NULL */
    const char **dropped;    /* a type, then a field or NULL */
    uint32_t dropped_count;  /* of such pairs */
    weft_entity *new_ids;    /* after an instantiate, in the order of tables and rows */
} weft_lua_load_;

/* These check a save or a document, which must outlive the load. NULL after an error. */
WEFT_API weft_lua_load_ *weft_lua_load_open_(weft_world *w, const void *data, size_t size);
WEFT_API weft_lua_load_ *weft_lua_load_open_document_(weft_world *w, const weft_document *document);

/* Packs a value for such a document. Its type is registered, and has neither strings nor save hooks. */
WEFT_API void weft_lua_pack_(weft_world *w, const weft_type *type, const void *value, void *packed);

/* Matches the saved types with the world's. The desc's callbacks are not called. */
WEFT_API weft_result weft_lua_load_plan_(weft_lua_load_ *load, const weft_load_desc *desc);

/* Makes one float or double in each of a column's values safe for LuaJIT, as weft/nans.lua explains. `top` and `second`
 * are the offsets of its two highest bytes. A column that must change is copied first, so the save is only read. */
WEFT_API void weft_lua_load_mend_(weft_lua_load_ *load, weft_document_column *column, uint32_t top, uint32_t second,
                                  uint32_t size);

/* Whether that would change a number of this size with these two bytes. */
WEFT_API bool weft_lua_is_unsafe_nan_(uint8_t top, uint8_t second, uint32_t size);

/* Carries out the plan. A failure leaves the world as it was. */
WEFT_API weft_result weft_lua_load_finish_(weft_lua_load_ *load);

/* Makes that prefab instead, or gives NULL. */
WEFT_API weft_prefab *weft_lua_load_make_prefab_(weft_lua_load_ *load, weft_lua_mailbox_ *mailbox);

/* Does nothing to NULL. */
WEFT_API void weft_lua_load_close_(weft_lua_load_ *load);

WEFT_END_

/* What weft_lua_load_mend_ does, to a float or double in memory. */
void wf_lua_mend_real(unsigned char *real, uint32_t size);

#endif
