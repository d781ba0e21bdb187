-- Loads the library that reads JSON, when it is first needed. A program that reads none does without it.

local ffi = require("ffi")
local C = require("weft.library")
local fail = require("weft.errors").fail
local newSearch = require("weft.search")

---Worlds keep pointers to its code, so it is never let go of.
---@type ffi.namespace*?
local loaded

local DECLARATIONS = [[
    weft_prefab *weft_json_prefab_memory(weft_world *w, const char *name, const char *text, size_t size);
    weft_prefab *weft_json_prefab_file(weft_world *w, const char *name, const char *path);
    bool weft_json_may_be_save(const void *start, size_t size);
]]

---@param library ffi.namespace*
---@return ffi.cdata* address of one of the core's functions
local function coreOf(library)
    return ffi.cast("void *", library.weft_version)
end

---@param library ffi.namespace*
local function verify(library)
    assert(library.weft_json_prefab_memory)
    -- Windows does not look for a function in the libraries that one needs.
    local isFound, core = pcall(coreOf, library)
    if isFound and core ~= coreOf(C) then error("it is linked with another copy of Weft", 0) end
end

---@return ffi.namespace*
local function find()
    ffi.cdef(DECLARATIONS)
    local places, search = require("weft.places"), newSearch(verify)
    local names, core = places.namesOf("weft_json"), os.getenv("WEFT_LIBRARY")
    local library
    if rawequal(C, ffi.C) then
        -- A shared one would bring a second core with it.
        library = search:inExecutable()
    else
        library = search:inPlaces(core and core ~= "" and { places.beside(core) } or places.list, names)
    end
    if library then return library end
    return fail("a prefab from JSON needs the library weft_json; build it and put it with Weft's own library (as %s), "
        .. "or make the prefab from an entity or a save. %s", table.concat(names, " or "), search:report())
end

---@return ffi.namespace*
return function()
    loaded = loaded or find()
    return loaded
end
