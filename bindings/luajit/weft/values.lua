-- Values on their way between Lua and Weft.

local ffi = require("ffi")
local boxes = require("weft.boxes")
local convert = require("weft.convert")
local fail = require("weft.errors").fail
local types = require("weft.types")

local MAX_VALUES = ffi.C.WEFT_MAX_ENTITY_TYPES
local CELL = ffi.typeof("union { double number; bool boolean; const char *string; weft_entity edge[2]; }")
local LIST = ffi.typeof("weft_value[?]")

local values = {}

---Checks a scalar's value.
---@param info weft.TypeInfo
---@param value any
---@return number|boolean|string
function values.scalar(info, value)
    if type(value) ~= info.scalar then
        fail("%s holds a %s, not %s", info.name, info.scalar, convert.show(value))
    end
    return info.scalar == "string" and convert.text(value, info.name) or value
end

---Keeps an argument from the collector while C points at it. A callback may make calls of its own meanwhile, so each
---depth of callbacks has its own slots.
---@param world weft.World
---@param index integer
---@param argument any
---@return integer slot
local function hold(world, index, argument)
    local slot = world._depth * MAX_VALUES + index
    world._arguments[slot] = argument
    return slot
end

---@param world weft.World
---@param slot integer
---@return ffi.cdata*
local function cellOf(world, slot)
    local cell = world._cells[slot]
    if not cell then
        cell = CELL()
        world._cells[slot] = cell
    end
    return cell
end

---The bytes of an instance, good until the next call with this index; nil stands for the defaults.
---@param world weft.World
---@param index integer which of a call's values this is, from 1
---@param info weft.TypeInfo
---@param instance? weft.Instance
---@param scalar? any a scalar's value, given beside its container
---@return ffi.cdata*?
function values.encode(world, index, info, instance, scalar)
    if info.scalar then
        if instance then scalar = instance.value end
        if scalar == nil then return nil end
        local cell = cellOf(world, hold(world, index, values.scalar(info, scalar)))
        cell[info.scalar] = scalar
        return cell
    end
    if scalar ~= nil then fail("%s is not a scalar; pass one value, such as %s(...)", info.name, info.name) end
    if not instance or not info.ctype then return nil end
    local slot = hold(world, index, instance)
    if info.isBoxed then
        local cell = cellOf(world, slot)
        boxes.write(info, cell, instance, -slot)
        return cell
    end
    if type(instance) ~= "cdata" then fail("expected an instance of %s; call its constructor", info.name) end
    return instance
end

---@param world weft.World
---@param list ffi.cdata*
---@param index integer
---@param value any
local function put(world, list, index, value)
    local info, instance = types.split(value)
    local handle, data = types.use(world, info), values.encode(world, index, info, instance)
    list[index - 1].type, list[index - 1].data = handle, data
end

---The arguments of a spawn as an array of weft_value, and their number.
---@param world weft.World
---@param ... weft.Instance
---@return ffi.cdata*
---@return integer
function values.list(world, ...)
    local count, list = select("#", ...), world._lists[world._depth]
    if count > MAX_VALUES then fail("%d components are too many for an entity; the limit is %d", count, MAX_VALUES) end
    if not list then
        list = LIST(MAX_VALUES)
        world._lists[world._depth] = list
    end
    -- A loop here would keep the caller's own from compiling.
    local first, second, third, fourth = ...
    if count >= 1 then put(world, list, 1, first) end
    if count >= 2 then put(world, list, 2, second) end
    if count >= 3 then put(world, list, 3, third) end
    if count >= 4 then put(world, list, 4, fourth) end
    for i = 5, count do put(world, list, i, (select(i, ...))) end
    return list, count
end

---What Lua sees of a stored value: a reference to a struct, a table, a scalar, or a tag's container.
---@param world weft.World
---@param info weft.TypeInfo
---@param place ffi.cdata* NULL gives nil
---@return any
function values.decode(world, info, place)
    if place == nil then return nil end
    if not info.ctype then return info.container end
    local value = ffi.cast(info.pointer, place)
    if info.isBoxed then return boxes.read(world, info, value) end
    if info.scalar == "string" then return convert.fromText(value[0]) or "" end
    return value[0]
end

return values
