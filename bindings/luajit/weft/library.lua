-- Finds and loads the shared library.

local ffi = require("ffi")

-- C declarations outlive a reload of this module, and cannot be repeated.
if not pcall(ffi.sizeof, "weft_world_desc") then ffi.cdef(require("weft.declarations")) end

local VERSION = ffi.C.WEFT_VERSION_MAJOR .. "." .. ffi.C.WEFT_VERSION_MINOR
local FILE = ({ Windows = "libweft.dll", OSX = "libweft." .. VERSION .. ".dylib" })[ffi.os] or "libweft.so." .. VERSION

---@return string[]
local function candidates()
    local chosen = os.getenv("WEFT_LIBRARY")
    if chosen and chosen ~= "" then return { chosen } end
    local here = debug.getinfo(1, "S").source:match("^@(.*[/\\])") or "./"
    -- An installation records where its library is, from this folder. A checkout has it in build/release.
    local installed, location = pcall(require, "weft.location")
    return { here .. (installed and location or "../../../build/release/" .. FILE), FILE, "weft" }
end

---@param path string
---@return ffi.namespace*
local function open(path)
    local library = ffi.load(path)
    local version = ffi.string(library.weft_version())
    if version:match("^%d+%.%d+") ~= VERSION then error("it is version " .. version, 0) end
    return library
end

local problems = {}
for _, path in ipairs(candidates()) do
    local found, library = pcall(open, path)
    if found then return library end
    problems[#problems + 1] = ("\n\t%s: %s"):format(path, tostring(library):gsub("^.-%.lua:%d+: ", ""))
end
error(("cannot load the shared library of Weft %s; install it with `cmake --install`, or set WEFT_LIBRARY to the "
    .. "path of %s. Tried:%s"):format(VERSION, FILE, table.concat(problems)), 0)
