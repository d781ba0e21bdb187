-- Where the shared libraries may be, nearest first.

local ffi = require("ffi")

local MINOR = ffi.C.WEFT_VERSION_MAJOR .. "." .. ffi.C.WEFT_VERSION_MINOR
local PATCH = MINOR .. "." .. ffi.C.WEFT_VERSION_PATCH

---The names that a build gives the file of a library.
---@param library string such as "weft"
---@return string[]
local function namesOf(library)
    local stem = "lib" .. library
    return ({
        Windows = { stem .. ".dll", library .. ".dll" },
        OSX = { stem .. "." .. MINOR .. ".dylib", stem .. "." .. PATCH .. ".dylib", stem .. ".dylib" },
    })[ffi.os] or { stem .. ".so." .. MINOR, stem .. ".so." .. PATCH, stem .. ".so" }
end

local filesystem = package.loaded["love.filesystem"]

---@class weft.Place
---@field label string what precedes a file's name in the list of what was tried
---@field find fun(name: string): string? what to give `ffi.load` for a file that may be here

---@param path string
---@return boolean
local function exists(path)
    local file = io.open(path, "rb")
    if file then file:close() end
    return file ~= nil
end

---@param path string
---@return string folder with its closing slash, or empty
local function folderOf(path)
    return path:match("^.*[/\\]") or ""
end

---@param folder string
---@return weft.Place
local function onDisk(folder)
    -- Without a slash, the system would search its own folders instead.
    if folder == "" then folder = "./" end
    local function find(name) return exists(folder .. name) and folder .. name or nil end
    return { label = folder, find = find }
end

---Copies a file from a game's archive to LÖVE's save folder, because no system loads a library from an archive.
---@param packed string
---@return string path
local function unpacked(packed)
    -- Under its own name the copy would hide the packed file of the game's next version.
    local copy, bytes = "unpacked-" .. packed:match("[^/]*$"), assert(filesystem.read(packed))
    local folder = filesystem.getSaveDirectory() .. "/"
    if filesystem.read(copy) == bytes then return folder .. copy end

    -- Another process may be running the old copy, or be about to load this one, so none is written in place.
    local draft = ("%s.%p"):format(copy, {})
    local written, problem = filesystem.write(draft, bytes)
    if written then
        -- Windows does not rename over a file.
        if ffi.os == "Windows" then filesystem.remove(copy) end
        written, problem = os.rename(folder .. draft, folder .. copy)
    end
    if written then return folder .. copy end
    filesystem.remove(draft)
    error(("cannot be copied to the save folder (%s); put it beside the game instead"):format(problem), 0)
end

---A folder of a LÖVE game, which is on the disk or in an archive.
---@param folder string
---@return weft.Place
local function inGame(folder)
    local function find(name)
        local root = filesystem.getRealDirectory(folder .. name)
        if not root then return nil end
        local path = root .. "/" .. folder .. name
        return exists(path) and path or unpacked(folder .. name)
    end
    return { label = filesystem.getSource() .. "/" .. folder, find = find }
end

local places, seen = {}, {}

---@param place weft.Place
local function add(place)
    if not seen[place.label] then places[#places + 1], seen[place.label] = place, true end
end

local source = debug.getinfo(1, "S").source:match("^@(.*)") or ""
local here = folderOf(source)
local nearModule = filesystem and filesystem.getRealDirectory(source) and inGame or onDisk

-- `cmake --install` records where it put the library, from this folder.
local installed, location = pcall(require, "weft.location")
if installed then add(onDisk(here .. location)) end

add(nearModule(here))
add(nearModule(folderOf(here:sub(1, -2))))
local rockTree = here:match("^(.*)share[/\\]lua[/\\]5%.1[/\\]weft[/\\]$")
if rockTree then add(nearModule(rockTree .. "lib/lua/5.1/")) end

local script = (rawget(_G, "arg") or {})[0]
if filesystem then
    add(inGame(""))
    add(onDisk(filesystem.getSourceBaseDirectory() .. "/"))
elseif script then
    add(onDisk(folderOf(script)))
end

-- A checkout, after `make`.
if nearModule == onDisk then add(onDisk(here .. "../../../build/release/")) end

for folder in package.cpath:gmatch("([^;?]*)%?[^;]*") do
    -- The working directory is wherever the player happened to be.
    if not folder:find("^%.?[/\\]?$") then add(onDisk(folder)) end
end

---@type weft.Place
local SYSTEM = { label = "the system's ", find = function(name) return name end }
add(SYSTEM)

---@param path string
---@return weft.Place
local function beside(path)
    return path:find("[/\\]") and onDisk(folderOf(path)) or SYSTEM
end

return { namesOf = namesOf, list = places, beside = beside }
