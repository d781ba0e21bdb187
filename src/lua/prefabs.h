/* What Lua needs to know of a prefab, and a spawn of one whose events can be listed. */
#ifndef WF_LUA_PREFABS_H
#define WF_LUA_PREFABS_H

#include "mailbox.h"

WEFT_BEGIN_

/* Whether the root has a value of a type, which need not be registered. */
WEFT_API bool weft_lua_prefab_has_(const weft_prefab *prefab, const weft_type *type);

/* Whether there is a part of this label, and it has no value of the type. */
WEFT_API bool weft_lua_prefab_part_lacks_(const weft_prefab *prefab, const char *label, const weft_type *type);

/* Whether a spawn now would emit events in the middle of its change, where they cannot be listed. */
WEFT_API bool weft_lua_prefab_emits_midway_(const weft_prefab *prefab);

/* What weft_lua_spawn_ is to weft_spawn. */
WEFT_API weft_entity weft_lua_spawn_prefab_(weft_lua_mailbox_ *mailbox, const weft_prefab *prefab,
                                            const weft_value *values, int32_t count);

/* These make the floats and doubles of a prefab that was just read safe for LuaJIT, as weft/nans.lua explains: all that
 * are declared as fields, and one at this offset in each struct of a type. */
WEFT_API void weft_lua_prefab_mend_fields_(weft_prefab *prefab);
WEFT_API void weft_lua_prefab_mend_(weft_prefab *prefab, const weft_type *type, uint32_t offset, uint32_t size);

WEFT_END_

#endif
