-- Loads one of Weft's optional libraries when it is first needed. A program that does not use it does without it.

local ffi = require("ffi")
local C = require("weft.library")
local fail = require("weft.errors").fail
local newSearch = require("weft.search")

---@class weft.Addon
---@field name string of the library
---@field declare fun() declares its functions to the FFI
---@field symbol string one of those
---@field purpose string what needs it
---@field otherwise string what to do if it cannot be had

---@param library ffi.namespace*
---@return ffi.cdata* address of one of the core's functions
local function coreOf(library)
    return ffi.cast("void *", library.weft_version)
end

---@param addon weft.Addon
---@return ffi.namespace*
local function find(addon)
    addon.declare()
    local search = newSearch(function(library)
        assert(library[addon.symbol])
        -- Windows does not look for a function in the libraries that one needs.
        local isFound, core = pcall(coreOf, library)
        if isFound and core ~= coreOf(C) then error("it is linked with another copy of Weft", 0) end
    end)
    local places = require("weft.places")
    local names, core = places.namesOf(addon.name), os.getenv("WEFT_LIBRARY")
    local library
    if rawequal(C, ffi.C) then
        -- A shared one would bring a second core with it.
        library = search:inExecutable()
    else
        library = search:inPlaces(core and core ~= "" and { places.beside(core) } or places.list, names)
    end
    if library then return library end
    return fail("%s needs the library %s; build it and put it with Weft's own library (as %s), or %s. %s",
        addon.purpose, addon.name, table.concat(names, " or "), addon.otherwise, search:report())
end

---@param addon weft.Addon
---@return fun(): ffi.namespace* load
return function(addon)
    -- Worlds keep pointers to its code, so it is never let go of.
    local loaded
    return function()
        loaded = loaded or find(addon)
        return loaded
    end
end
