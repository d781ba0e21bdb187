-- The history of one value: a copy of it at each moment of a scan, compared with the copy before.

local ffi = require("ffi")
local boxes = require("weft.boxes")
local convert = require("weft.convert")
local fail = require("weft.errors").fail
local plain = require("weft.plain")
local types = require("weft.types")

---@class weft.Change
---@field step integer as the system saw it
---@field system? string nil between steps
---@field before any nil if it came
---@field now any nil if it left

---@class weft.Sample
---@field value any a copy; of a buffer, a list of its elements
---@field whole table[] for each element, what it is compared by
---@field part table[] likewise for the field that is followed

local histories = {}

local CHARS = ffi.typeof("const char *")

---@param info weft.TypeInfo
---@param value any as `get` gives it
---@return any
local function copyOf(info, value)
    if info.isBoxed then return boxes.copy(value) end
    if info.scalar or not info.ctype then return value end
    local copy = info.ctype()
    ffi.copy(copy, value, ffi.sizeof(info.ctype))
    return copy
end

---A value's fields in a table that tells two values apart as a tracker does: those of a struct go by their bits.
---@param info weft.TypeInfo
---@param value any
---@return table
local function fieldsOf(info, value)
    if info.isBoxed then return value end
    if info.scalar or not info.ctype then return { value, value == 0 and 1 / value } end
    local fields = {}
    for _, field in ipairs(info.fields) do
        fields[field.name] = ffi.string(ffi.cast(CHARS, value) + field.offset, field.size)
    end
    return fields
end

---@param sample weft.Sample
---@param info weft.TypeInfo
---@param value any
---@param field? string
---@return any copy
local function addElement(sample, info, value, field)
    local copy = copyOf(info, value)
    local fields = fieldsOf(info, copy)
    -- Each load makes the objects in such a value anew, which is no change.
    local data = info.serialize and { plain.copy(info.serialize(copy)), info.isRelationship and copy.target }
    table.insert(sample.whole, data or plain.copyFields(fields))
    table.insert(sample.part, { field and rawget(fields, field) })
    return copy
end

---@param world weft.World
---@param id weft.Entity
---@param component weft.Component
---@param field? string
---@return weft.Sample? nil if it is absent
local function sampleOf(world, id, component, field)
    local info, sample = types.split(component), { whole = {}, part = {} }
    if not info.isBuffer then
        local value = world:get(id, component)
        if rawequal(value, nil) then return nil end
        sample.value = addElement(sample, info, value, field)
        return sample
    end
    local elements, count = world:buffer(id, component)
    if not elements then return nil end
    sample.value = {}
    for i = 1, count do sample.value[i] = addElement(sample, info, elements[i], field) end
    return sample
end

---@param before? weft.Sample
---@param now? weft.Sample
---@param field? string
---@return boolean
local function differ(before, now, field)
    if not (before and now) then return before ~= now end
    if plain.haveSameFields(before.whole, now.whole) then return false end
    return not (field and plain.haveSameFields(before.part, now.part))
end

---@param info weft.TypeInfo
---@param name string
local function checkField(info, name)
    -- A table may hold any key.
    if info.isBoxed then return end
    for _, field in ipairs(not info.scalar and info.fields or {}) do
        if field.name == name then return end
    end
    fail("%s has no field %s; name one that it has, or none", info.plainName, convert.show(name))
end

---Makes the visit of a scan that follows one value.
---@param world weft.World
---@param id weft.Entity
---@param component weft.Component or an edge
---@param field? string
---@return fun(step: integer, system: string?) visit
---@return weft.Change[] changes which it fills
function histories.follow(world, id, component, field)
    convert.integer(id, "an entity ID", 1, 2 ^ 53)
    local info, changes, hasBegun, before = types.split(component), {}, false, nil
    if info.isEvent or info.flags.transient then
        fail("%s is %s, so no recording holds it; follow a component of the simulation", info.plainName,
            info.isEvent and "an event" or "transient")
    end
    if field then checkField(info, field) end
    types.use(world, info)
    return function(step, system)
        local now = sampleOf(world, id, component, field)
        if hasBegun and differ(before, now, field) then
            changes[#changes + 1] = { step = step, system = system, before = before and before.value }
            changes[#changes].now = now and now.value
        end
        hasBegun, before = true, now
    end, changes
end

return histories
