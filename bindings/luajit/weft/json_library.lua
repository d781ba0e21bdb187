-- Gives the library that reads JSON.

local ffi = require("ffi")

local DECLARATIONS = [[
    weft_prefab *weft_json_prefab_memory(weft_world *w, const char *name, const char *text, size_t size);
    weft_prefab *weft_json_prefab_file(weft_world *w, const char *name, const char *path);
    bool weft_json_may_be_save(const void *start, size_t size);
]]

return require("weft.addons")({
    name = "weft_json",
    declare = function() ffi.cdef(DECLARATIONS) end,
    symbol = "weft_json_prefab_memory",
    purpose = "a prefab from JSON",
    otherwise = "make the prefab from an entity or a save",
})
