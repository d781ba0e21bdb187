-- The values whose saved form Lua makes: Lua tables, and structs that have serializers. Each is saved and hashed as
-- plain data, which loaded_values.lua reads. src/lua/saved_values.h tells how that reaches C without a callback.

local ffi = require("ffi")
local C = require("weft.library")
local boxes = require("weft.boxes")
local callbacks = require("weft.callbacks")
local convert = require("weft.convert")
local errors = require("weft.errors")
local records = require("weft.plain_records")
local serializers = require("weft.serializers")
local writer = require("weft.plain_writer")

local check, fail = errors.check, errors.fail

---How a call turns values into plain data and back.
---@class weft.SaveStyle
---@field usesContainers? boolean a table with no serializers of its own goes through its container's
---@field isLenient? boolean as Tecs is; see weft/tecs/snapshots.lua

---@class weft.SavedType: weft.Entry
---@field info weft.TypeInfo
---@field c ffi.cdata* its weft_lua_saved_type_
---@field served? weft.Batch that `c` points into

---What is served for one type.
---@class weft.Batch
---@field values ffi.cdata*
---@field count integer
---@field starts? ffi.cdata*
---@field out? weft.Writer

local savedValues = {}

local BYTES, STARTS = ffi.typeof("uint8_t[?]"), ffi.typeof("double[?]")

---The style of `save`, `load` and `hash`.
---@type weft.SaveStyle
savedValues.EXACT = {}

---@param key any
---@return boolean
local function isTarget(key)
    return key == "target"
end

---@param key any
---@param value any
---@return boolean
local function isTargetOrUncopied(key, value)
    return key == "target" or serializers.isUncopied(key, value)
end

---@param info weft.TypeInfo
---@param style weft.SaveStyle
---@return boolean
function savedValues.usesSerializers(info, style)
    return style.usesContainers and not info.isEvent or info.serialize ~= nil or info.deserialize ~= nil
end

---The instance that a stored value stands for. A struct is copied, since the program may keep it.
---@param world weft.World
---@param info weft.TypeInfo
---@param place ffi.cdata*
---@return weft.Instance
local function instanceAt(world, info, place)
    if not info.isBoxed then
        local instance = info.ctype()
        ffi.copy(instance, place, ffi.sizeof(info.ctype))
        return instance
    end
    local value = ffi.cast(info.pointer, place)
    local instance = world._boxes[value.box] or boxes.defaults(world, info, value.box)
    if info.isRelationship then instance.target = convert.fromEntity(value.target) end
    return instance
end

---The key of the data that stands for a value which is not to come back.
savedValues.LEFT_OUT = "weft.leftOut"
local NO_DATA = { [savedValues.LEFT_OUT] = true }

---Calls a type's `serialize`, which in a world of weft.tecs may give nil.
---@param world weft.World
---@param info weft.TypeInfo
---@param instance weft.Instance
---@return table?
function savedValues.serialize(world, info, instance)
    local data = info.container.serialize(instance)
    if type(data) ~= "table" and not (data == nil and world._forTecs) then
        fail("the serialize of %s must return a table, not %s", info.name, convert.show(data))
    end
    return data
end

---In bytes for each value, so that a few large ones at the start do not take much memory.
local LARGEST_GUESS = 128

---@param saved weft.SavedType
---@param batch weft.Batch
---@param serializes boolean
---@param skips? weft.FieldTest
local function writeValues(saved, batch, serializes, skips)
    local world, info, size = saved.world, saved.info, saved.c.size
    local out, starts, values = batch.out, batch.starts, batch.values
    local writeRecord
    for i = 0, batch.count - 1 do
        local data = instanceAt(world, info, values + i * size)
        -- An edge with no target has nothing for the program's functions to work on.
        local isMarker = info.isRelationship and not data.target
        if serializes then data = isMarker and {} or savedValues.serialize(world, info, data) or NO_DATA end
        if not (writeRecord and writeRecord(out, data, skips)) then writer.add(out, data, skips) end
        if i + 1 == records.SAMPLE then
            writeRecord = records.writerFor(info, data, skips)
            writer.reserve(out, math.min(math.ceil(out.size / records.SAMPLE), LARGEST_GUESS) * batch.count)
        end
        starts[i + 1] = out.size
    end
end

---Gives a batch its `out` and `starts`.
---@param saved weft.SavedType
---@param batch weft.Batch
---@param style weft.SaveStyle
local function encodeBatch(saved, batch, style)
    local info = saved.info
    local serializes, skips = savedValues.usesSerializers(info, style), info.isRelationship and isTarget or nil
    if serializes and serializers.copiesOut(info) then
        serializes, skips = false, info.isRelationship and isTargetOrUncopied or serializers.isUncopied
    elseif serializes then
        skips = nil
    end
    batch.out, batch.starts = writer.create(style.isLenient), STARTS(batch.count + 1)
    local ok, thrown = pcall(writeValues, saved, batch, serializes, skips)
    if ok then return end
    if not batch.out.refused then error(thrown, 0) end
    if info.isEvent then
        fail("the event %s holds %s, which cannot be saved or hashed; keep to plain data in what a fixed system "
            .. "receives", info.name, batch.out.refused)
    end
    fail(serializes and "the serialize of %s gave %s, which cannot be saved or hashed; keep to plain data"
        or "%s holds %s, which cannot be saved or hashed; keep to plain data, give it a serialize, or declare it "
        .. "transient", info.name, batch.out.refused)
end

local onAsk = callbacks.define("bool (*)(uint8_t *, weft_write_fn *, void *, int)", function(value, write, sink, id)
    local saved, batch = callbacks.entries[id], { values = value, count = 1 }
    local isEncoded = callbacks.run(saved.world, encodeBatch, saved, batch, savedValues.EXACT)
    return isEncoded and write(sink, batch.out.data, batch.out.size)
end)

---Gives a type's desc its save and load hooks and their context, if Lua makes its saved form.
---@param world weft.World
---@param info weft.TypeInfo
---@param desc ffi.cdata* a weft_type_desc
function savedValues.hook(world, info, desc)
    local isStruct = info.ctype and not (info.isBoxed or info.scalar)
    if not (info.isBoxed or isStruct and (info.serialize or info.deserialize)) then return end
    local c = ffi.new("weft_lua_saved_type_")
    local saved = callbacks.register(world, { info = info, c = c })
    c.boxed.mailbox, c.boxed.offset = world._mailbox, boxes.offsetOf(info)
    c.is_boxed = info.isBoxed or false
    c.size, c.ask, c.ask_ctx = ffi.sizeof(info.ctype), world._asksForValues and onAsk() or nil, saved.ctx
    desc.save, desc.load, desc.ctx = C.weft_lua_save_value_, C.weft_lua_load_value_, c
    world._savedTypes = world._savedTypes or {}
    world._savedTypes[info] = saved
    table.insert(world._outliving, c)
end

---Lets C call back for a world's values. That is for a call which hashes or saves on its own, between other work.
---@param world weft.World
function savedValues.allowCallbacks(world)
    world._asksForValues = true
    for _, saved in pairs(world._savedTypes or {}) do saved.c.ask, saved.c.mode = onAsk(), C.WEFT_LUA_ASKING_ end
end

---Makes a call that saves or hashes, in which each value comes out empty.
---@param world weft.World
---@param call fun() leaves its errors waiting
---@return table<weft.SavedType, weft.Batch> the values that it asked for
function savedValues.list(world, call)
    local savedTypes, batches = world._savedTypes or {}, {}
    for _, saved in pairs(savedTypes) do saved.c.mode, saved.c.listed.count = C.WEFT_LUA_LISTING_, 0 end
    call()
    for _, saved in pairs(savedTypes) do
        local c = saved.c
        if c.listed.count > 0 then
            batches[saved] = { values = BYTES(c.listed.count), count = c.listed.count / c.size }
            ffi.copy(batches[saved].values, c.listed.items, c.listed.count)
        end
        c.mode = C.WEFT_LUA_ASKING_
        C.weft_lua_unlist_(c)
    end
    check()
    return batches
end

---Encodes what `list` gave.
---@param world weft.World
---@param batches table<weft.SavedType, weft.Batch>
---@param style weft.SaveStyle
---@return integer bytes by which that makes a save longer
function savedValues.encode(world, batches, style)
    local size = 0
    for saved, batch in pairs(batches) do
        callbacks.run(world, encodeBatch, saved, batch, style)
        check()
        size = size + batch.out.size
    end
    return size
end

---Makes the call that `list` made again, with the values that have been encoded since.
---@param world weft.World
---@param batches table<weft.SavedType, weft.Batch>
---@param call fun() leaves its errors waiting
function savedValues.serve(world, batches, call)
    local savedTypes, stale = world._savedTypes or {}, nil
    for _, saved in pairs(savedTypes) do
        local c, batch = saved.c, batches[saved]
        c.mode, c.count, c.served, c.is_stale = C.WEFT_LUA_SERVING_, batch and batch.count or 0, 0, false
        saved.served = batch
        if batch then c.values, c.bytes, c.starts = batch.values, batch.out.data, batch.starts end
    end
    call()
    for info, saved in pairs(savedTypes) do
        saved.c.mode, saved.served = C.WEFT_LUA_ASKING_, nil
        if saved.c.is_stale then stale = info end
    end
    if stale then
        errors.take()
        fail("the values of %s changed while they were being saved; a serialize must only read the world", stale.name)
    end
    check()
end

---Makes a call that hashes a world, twice if it turns out to need values.
---@param world weft.World
---@param call fun() leaves its errors waiting
function savedValues.hash(world, call)
    local batches = savedValues.list(world, call)
    if not next(batches) then return end
    savedValues.encode(world, batches, savedValues.EXACT)
    savedValues.serve(world, batches, call)
end

return savedValues
