-- Lua tables as values. A column holds boxes, each the number of a table in the world's list, and the type's hooks
-- keep that list in step with Weft's copies and drops.

local ffi = require("ffi")
local callbacks = require("weft.callbacks")
local convert = require("weft.convert")
local errors = require("weft.errors")
local plain = require("weft.plain")

local entries = callbacks.entries

local boxes = {}

-- Box 0 stands for the defaults. A negative one is an argument on its way in, held in `world._arguments`.
local BOX = ffi.typeof("struct { int32_t box; }")
local EDGE = ffi.typeof("struct { weft_entity target; int32_t box; }")
-- The two strings differ because busted remembers what `ffi.typeof` gave for each first argument.
local BOX_POINTER, EDGE_POINTER = ffi.typeof("$ * /* weft_box */", BOX), ffi.typeof("$ * /* weft_edge */", EDGE)

---Gives `info` its `ctype` and `pointer`.
---@param info weft.TypeInfo
function boxes.define(info)
    info.ctype = info.isRelationship and EDGE or BOX
    info.pointer = info.isRelationship and EDGE_POINTER or BOX_POINTER
end

---@param world weft.World
---@param instance table
---@return integer box
local function keep(world, instance)
    local free = world._freeBoxes
    local box = table.remove(free) or #world._boxes + 1
    world._boxes[box] = instance
    return box
end

---Writes a box, and the target of an edge.
---@param info weft.TypeInfo
---@param place ffi.cdata*
---@param instance table
---@param box integer
function boxes.write(info, place, instance, box)
    local value = ffi.cast(info.pointer, place)
    if info.isRelationship then value.target = convert.entity(instance.target) end
    value.box = box
end

---@param world weft.World
---@param info weft.TypeInfo
---@param value ffi.cdata* of the type's `pointer`
---@return table
function boxes.read(world, info, value)
    local instance = world._boxes[value.box] or info.blank()
    -- Weft has the last word on a target: instantiating a save rewrites it.
    if info.isRelationship then instance.target = convert.fromEntity(value.target) end
    return instance
end

---@param entry weft.Entry
---@param to ffi.cdata*
---@param from ffi.cdata*
local function copy(entry, to, from)
    local world, info = entry.world, entry.info
    to, from = ffi.cast(info.pointer, to), ffi.cast(info.pointer, from)
    local instance = world._arguments[-from.box]
    if not instance then
        local original = world._boxes[from.box]
        instance = original and setmetatable(plain.copyFields(original), getmetatable(original)) or info.blank()
    end
    if info.isRelationship then to.target = from.target end
    to.box = keep(world, instance)
end

local onCopy = callbacks.define("bool (*)(void *, void *, int)", function(to, from, id)
    local entry = entries[id]
    return (callbacks.run(entry.world, copy, entry, to, from))
end)

local onDrop = callbacks.define("void (*)(void *, int)", function(value, id)
    -- A world that is being collected has no entries left.
    local entry = entries[id]
    if not entry then return end
    local world, box = entry.world, ffi.cast(entry.info.pointer, value).box
    if world._boxes[box] then
        world._boxes[box] = false
        world._freeBoxes[#world._freeBoxes + 1] = box
    end
end)

local onSave = callbacks.define("bool (*)(void *, weft_write_fn *, void *, int)", function(value, write, sink, id)
    local entry = entries[id]
    local info = entry.info
    local instance = entry.world._boxes[ffi.cast(info.pointer, value).box] or info.blank()
    local ok, bytes = pcall(plain.encode, instance, info.isRelationship and "target" or nil)
    if ok then return write(sink, bytes, #bytes) end
    errors.add({
        message = ("%s holds %s, which cannot be saved or hashed; keep to plain data, or declare it transient")
            :format(info.name, bytes),
    })
    return false
end)

local onLoad = callbacks.define("bool (*)(void *, const char *, size_t, int)", function(value, data, size, id)
    local entry, fields = entries[id], plain.decode(ffi.string(data, size))
    if not fields then return false end
    ffi.cast(entry.info.pointer, value).box = keep(entry.world, setmetatable(fields, entry.info.instanceMetatable))
    return true
end)

---Fills in a type's hooks, and returns the entry that the world must keep.
---@param world weft.World
---@param info weft.TypeInfo
---@param desc ffi.cdata* a weft_type_desc
---@return weft.Entry
function boxes.hook(world, info, desc)
    local entry = callbacks.register(world, { info = info })
    desc.copy, desc.drop, desc.save, desc.load, desc.ctx = onCopy(), onDrop(), onSave(), onLoad(), entry.ctx
    return entry
end

return boxes
