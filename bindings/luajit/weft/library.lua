-- Loads the shared library.

local ffi = require("ffi")

-- C declarations outlive a reload of this module, and cannot be repeated.
if not pcall(ffi.sizeof, "weft_world_desc") then ffi.cdef(require("weft.declarations")) end

local VERSION = ffi.C.WEFT_VERSION_MAJOR .. "." .. ffi.C.WEFT_VERSION_MINOR

local search = require("weft.search")(function(library)
    local version = ffi.string(library.weft_version())
    if version:match("^%d+%.%d+") ~= VERSION then error("it is version " .. version, 0) end
end)

---@param advice string
local function fail(advice)
    error(("cannot load the shared library of Weft %s; %s. %s"):format(VERSION, advice, search:report()), 0)
end

local chosen = os.getenv("WEFT_LIBRARY")
if chosen and chosen ~= "" then return search:atPath(chosen) or fail("set WEFT_LIBRARY to its path, or unset it") end

local places = require("weft.places")
local names = places.namesOf("weft")
return search:inPlaces(places.list, names) or search:inExecutable()
    or fail(("put it beside weft.lua or the game as %s, install it with `cmake --install`, or set WEFT_LIBRARY to its "
        .. "path"):format(table.concat(names, " or ")))
