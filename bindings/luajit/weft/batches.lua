-- A world's methods that spawn or change many entities in one call.

local ffi = require("ffi")
local C = require("weft.library")
local archetypes = require("weft.archetypes")
local callbacks = require("weft.callbacks")
local calls = require("weft.calls")
local convert = require("weft.convert")
local errors = require("weft.errors")
local types = require("weft.types")
local values = require("weft.values")

local check, guarded = errors.check, calls.guarded

---@class weft.World
local World = require("weft.world")

local function fill(entry, span)
    entry.callback(archetypes.range(entry.world, span))
end

-- A staged call copies what its context points at, so here that is the entry's number.
local onFill = callbacks.define("void (*)(weft_span *, const int *)", function(span, id)
    local entry = callbacks.entries[id[0]]
    entry.failed = entry.failed or not callbacks.run(entry.world, fill, entry, span)
end)

---@param world weft.World
---@param callback any
---@return ffi.cdata* fill a weft_fill
local function prepareFill(world, callback)
    if not convert.optional(callback, "function", "the callback") then return ffi.new("weft_fill") end
    local entry = callbacks.register(world, { callback = callback })
    entry.number = ffi.new("int[1]", entry.id)
    world._fills[#world._fills + 1] = entry
    calls.addHook(world)
    return ffi.new("weft_fill", onFill(), entry.number, ffi.sizeof("int"))
end

---Lets go of the fills, unless one may still be staged.
function World:_releaseFills()
    if #self._fills == 0 or self._depth > 0 or C.weft_is_staging(self._c) then return end
    self._hooks, self._fills = self._hooks - #self._fills, {}
end

---@param world weft.World
---@param fn ffi.cdata*
---@param ... any
---@return any
local function run(world, fn, ...)
    local result = guarded(world, fn, ...)
    world:_releaseFills()
    check()
    return result
end

---@param world weft.World
---@param count integer
---@param containers any
---@param callback any
---@return ffi.cdata* desc a weft_batch_desc
local function describe(world, count, containers, callback)
    local desc = ffi.new("weft_batch_desc", { count = count })
    for i, container in ipairs(convert.terms(containers, "the list of types")) do
        desc.types[i - 1] = types.use(world, types.of(container))
    end
    desc.fill = prepareFill(world, callback)
    return desc
end

---Spawns entities of one archetype. Gives the first of their consecutive IDs or, once those have run out, a list.
---@param count integer
---@param containers weft.Component[]
---@param callback? weft.RowsCallback the rows hold defaults when it runs
---@return weft.Entity? first
---@return weft.Entity[]? ids
function World:batchSpawn(count, containers, callback)
    local desc = describe(self, convert.count(count, "the count"), containers, callback)
    local ids = run(self, C.weft_batch_spawn, self._c, desc)
    if ids.count > 0 and ids.list == nil then return tonumber(ids.first), nil end
    local list = {}
    for i = 1, ids.count do list[i] = tonumber(ids.list[i - 1]) end
    return nil, list
end

---@param ids weft.Entity[]
---@param containers weft.Component[]
---@param callback? weft.RowsCallback
function World:batchSpawnAt(ids, containers, callback)
    local list = ffi.new("weft_entity[?]", #convert.expect(ids, "table", "the IDs"))
    for i = 1, #ids do list[i - 1] = convert.entity(ids[i]) end
    run(self, C.weft_batch_spawn_at, self._c, list, describe(self, #ids, containers, callback))
end

---@param query weft.Query
function World:batchDespawn(query)
    run(self, C.weft_batch_despawn, self:_queryPointer(query))
end

---Gives every match a value or, with a callback, adds the component where it is missing and has the callback write it.
---@param query weft.Query
---@param value weft.Instance an instance or a container
---@param callback? weft.RowsCallback
function World:batchSet(query, value, callback)
    local pointer, info, instance = self:_queryPointer(query), types.split(value)
    local handle = types.use(self, info)
    if callback == nil then
        run(self, C.weft_batch_set, pointer, ffi.new("weft_value", handle, values.encode(self, 1, info, instance)))
    elseif instance then
        errors.fail("batchSet takes a value or a callback; with a callback, pass %s itself", info.name)
    else
        run(self, C.weft_batch_fill_raw, pointer, handle, prepareFill(self, callback))
    end
end

---Adds a component where it is missing, and keeps the values that are there.
---@param query weft.Query
---@param container weft.Component
function World:batchAdd(query, container)
    run(self, C.weft_batch_add_raw, self:_queryPointer(query), types.use(self, types.of(container)))
end

---@param query weft.Query
---@param container weft.Component
function World:batchRemove(query, container)
    run(self, C.weft_batch_remove_raw, self:_queryPointer(query), types.use(self, types.of(container)))
end

---@param query weft.Query
---@param container weft.Component
---@param enabled boolean
function World:batchSetEnabled(query, container, enabled)
    local pointer, handle = self:_queryPointer(query), types.use(self, types.of(container))
    run(self, C.weft_batch_set_enabled_raw, pointer, handle, convert.expect(enabled, "boolean", "enabled"))
end
