-- Bundles: named templates for spawning.

local ffi = require("ffi")
local C = require("weft.library")
local callbacks = require("weft.callbacks")
local calls = require("weft.calls")
local convert = require("weft.convert")
local errors = require("weft.errors")
local handles = require("weft.handles")
local types = require("weft.types")
local values = require("weft.values")

---@class weft.World
local World = require("weft.world")

---@class weft.BundleConfig
---@field required? weft.Component[] each spawn supplies these, in this order
---@field with? table instances and containers in a list, or by container: `true`, a value, or a function that makes one

---@class weft.Bundle
---@field name string
---@field required weft.Component[]
---@field _c ffi.cdata*
---@field _world weft.World
---@field _parts table[]
local Bundle = {}
Bundle.__index = Bundle

---The bytes of what was given for one of a bundle's types: an instance, a scalar's value or the container.
---@param world weft.World
---@param index integer
---@param info weft.TypeInfo
---@param value any
---@return ffi.cdata*?
local function encode(world, index, info, value)
    if info.scalar and type(value) ~= "table" then
        return values.encode(world, index, info, nil, values.scalar(info, value))
    end
    local given, instance = types.split(value)
    if given ~= info then errors.fail("a bundle was given %s for its %s", given.name, info.name) end
    return values.encode(world, index, info, instance)
end

---@param entry weft.Entry
---@param place ffi.cdata*
local function make(entry, place)
    local data = encode(entry.world, entry.index, entry.info, entry.value())
    if data then ffi.copy(place, data, ffi.sizeof(entry.info.ctype)) end
end

local onMake = callbacks.define("bool (*)(void *, int)", function(place, id)
    local entry = callbacks.entries[id]
    return (callbacks.run(entry.world, make, entry, place))
end)

---The parts in order of name, since that of a table's keys differs from run to run.
---@param with table
---@return table[]
local function partsOf(with)
    local parts = {}
    for key, value in pairs(with) do
        local info = type(key) == "number" and types.split(value) or types.of(key)
        if value == true and info.scalar ~= "boolean" then value = info.container end
        parts[#parts + 1] = { info = info, value = value }
    end
    table.sort(parts, function(a, b) return a.info.name < b.info.name end)
    return convert.terms(parts, "with")
end

local checkConfig = convert.options("newBundle", "required with")

---@param name string unique in the world
---@param config? weft.BundleConfig
---@return weft.Bundle
function World:newBundle(name, config)
    config = checkConfig(config or {})
    local desc = ffi.new("weft_bundle_desc", { name = convert.text(name, "a bundle's name") })
    local required, parts = {}, partsOf(convert.optional(config.with, "table", "with") or {})
    for i, container in ipairs(convert.terms(config.required, "required")) do
        required[i], desc.required[i - 1] = container, types.use(self, types.of(container))
    end
    for i, part in ipairs(parts) do
        local slot = desc.with[i - 1]
        slot.type = types.use(self, part.info)
        if type(part.value) == "function" then
            part.index = i
            slot.make, slot.ctx = onMake(), callbacks.register(self, part).ctx
            calls.addHook(self)
        else
            slot.value = encode(self, i, part.info, part.value)
        end
    end
    local pointer = calls.interpreted(C.weft_bundle_create, self._c, desc)
    errors.check()
    local bundle = { name = name, required = required, _c = pointer, _world = self, _parts = parts }
    self._bundles[name] = handles.adopt(self, setmetatable(bundle, Bundle))
    return bundle
end

---@param ... weft.Instance the required components, in order
---@return weft.Entity
function Bundle:spawn(...)
    local bundle, world = self._c, self._world
    local id = calls.guarded(world, C.weft_spawn_bundle_raw, world._c, bundle, values.list(world, ...))
    errors.check()
    return tonumber(id) --[[@as weft.Entity]]
end

---@param name string
---@param ... weft.Instance the required components, in order
---@return weft.Entity
function World:spawnBundle(name, ...)
    convert.text(name, "a bundle's name")
    local id = calls.guarded(self, C.weft_spawn_bundle_named_raw, self._c, name, values.list(self, ...))
    errors.check()
    return tonumber(id) --[[@as weft.Entity]]
end

---@param name string
---@return weft.Bundle?
function World:getBundle(name)
    return self._bundles[name]
end

---@return table<string, weft.Bundle> bundles a new table, by name
function World:getBundles()
    local bundles = {}
    for name, bundle in pairs(self._bundles) do bundles[name] = bundle end
    return bundles
end
