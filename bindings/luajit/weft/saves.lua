-- A world's methods for saves, in strings and in files.

local ffi = require("ffi")
local C = require("weft.library")
local builtins = require("weft.builtins")
local check = require("weft.errors").check
local convert = require("weft.convert")
local loading = require("weft.loading")
local saving = require("weft.saving")
local EXACT = require("weft.saved_values").EXACT

---@class weft.World
local World = require("weft.world")
require("weft.events")

---@class weft.SaveOptions
---@field filter? weft.Query keeps only its matches
---@field blobs? table<string, string> bytes of the program's own, by name
---@field withoutResources? boolean leaves out the clocks, inboxes, states and random generator

---@class weft.LoadOptions
---@field skipUnknown? boolean drops types that are not declared, instead of failing
---@field instantiate? boolean spawns the saved entities under fresh IDs, beside those that the world has
---@field parent? weft.Entity with `instantiate`, of each entity that was saved without one

---@class weft.LoadReport
---@field blobs table<string, string>
---@field dropped string[] the types and "Type.field"s that the world had no place for
---@field entities? table<weft.Entity, weft.Entity> with `instantiate`, each fresh ID by the saved one

World._ownEvents[builtins.BeforeSave], World._ownEvents[builtins.AfterLoad] = true, true

local checkSave = convert.options("a save", "filter blobs withoutResources")
local checkLoad = convert.options("a load", "skipUnknown instantiate parent")

---@param options? weft.SaveOptions
---@return string bytes
function World:save(options)
    options = checkSave(options or {})
    local desc, blobs = ffi.new("weft_save_desc"), {}
    desc.filter = options.filter ~= nil and self:_queryPointer(options.filter) or nil
    desc.without_resources = convert.optional(options.withoutResources, "boolean", "withoutResources") or false
    for name, data in pairs(convert.optional(options.blobs, "table", "blobs") or {}) do
        blobs[convert.text(name, "a blob's name")] = convert.expect(data, "string", "a blob")
    end
    return saving.run(self, desc, EXACT, function(save)
        saving.setBlobs(save, blobs)
        return saving.toString(save, EXACT)
    end)
end

---Writes beside `path` and renames, so that a failure leaves the previous file whole.
---@param path string
---@param options? weft.SaveOptions
function World:saveFile(path, options)
    convert.text(path, "the path")
    local bytes = self:save(options)
    C.weft_file_write(self._c, path, bytes, #bytes)
    check()
end

---Replaces the world's entities with those of a save. A failure leaves the world as it was.
---@param bytes string
---@param options? weft.LoadOptions
---@return weft.LoadReport
function World:load(bytes, options)
    options = checkLoad(options or {})
    local desc = ffi.new("weft_load_desc", {
        skip_unknown = convert.optional(options.skipUnknown, "boolean", "skipUnknown"),
        instantiate = convert.optional(options.instantiate, "boolean", "instantiate"),
        parent = convert.entity(options.parent),
    })
    return loading.run(self, loading.fromBytes(self, convert.expect(bytes, "string", "a save"), desc, EXACT))
end

---@param path string
---@param options? weft.LoadOptions
---@return weft.LoadReport
function World:loadFile(path, options)
    local bytes = ffi.new("weft_bytes")
    C.weft_file_read(self._c, convert.text(path, "the path"), bytes)
    check()
    return self:load(saving.takeBytes(self, bytes), options)
end
