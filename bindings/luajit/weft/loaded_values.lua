-- Makes instances from what saved_values.lua wrote, before a load begins, and leaves them where its hook finds them.

local ffi = require("ffi")
local C = require("weft.library")
local boxes = require("weft.boxes")
local convert = require("weft.convert")
local fail = require("weft.errors").fail
local plain = require("weft.plain")
local records = require("weft.plain_records")
local serializers = require("weft.serializers")
local savedValues = require("weft.saved_values")

local LEFT_OUT, usesSerializers = savedValues.LEFT_OUT, savedValues.usesSerializers

local loadedValues = {}

local BYTES, BYTE_POINTER = ffi.typeof("uint8_t[?]"), ffi.typeof("const uint8_t *")
local TEXTS = ffi.typeof("weft_document_text *")

---Calls a type's `deserialize`, which in a world of weft.tecs may give nil.
---@param world weft.World
---@param info weft.TypeInfo
---@param data table
---@return weft.Instance?
function loadedValues.deserialize(world, info, data)
    local instance = info.container.deserialize(world, data)
    if rawequal(instance, nil) and world._forTecs then return nil end
    if type(instance) == "table" then
        if info.isBoxed and getmetatable(instance) == nil then setmetatable(instance, info.instanceMetatable) end
        if (info.isBoxed or info.scalar) and instance.componentType == info.container then return instance end
    elseif type(instance) == "cdata" and ffi.istype(info.ctype, instance) and instance ~= nil then
        return ffi.istype(info.pointer, instance) and instance[0] or instance
    end
    return fail("the deserialize of %s must return an instance of it, not %s", info.name, convert.show(instance))
end

---Whether a type's `deserialize` would do no more than copy a table, which can then serve as it is.
---@param info weft.TypeInfo
---@param data table
---@return boolean
local function isInstanceAlready(info, data)
    if not serializers.copiesIn(info) then return false end
    local first, count = info.isRelationship and 2 or 1, 0
    for _ in next, data do count = count + 1 end
    for i = first, #info.fields do
        if data[info.fields[i].name] == nil then return false end
    end
    return #info.fields < first or count == #info.fields - first + 1
end

---Makes a function from a saved text to an instance; it gives nil for bytes that no table has.
---@param world weft.World
---@param info weft.TypeInfo
---@param style weft.SaveStyle
---@return weft.ValueReader
function loadedValues.decoderOf(world, info, style)
    local serializes, decoded, readRecord, areRecordsReady = usesSerializers(info, style), 0, nil, false
    return function(texts, index, target)
        local size, isReady = tonumber(texts[index].size), areRecordsReady
        local data = readRecord and readRecord(ffi.cast(BYTE_POINTER, texts[index].data), size)
        if not data then
            data, decoded = plain.decode(texts[index].data, size), decoded + 1
            if not data then return nil end
            isReady = not serializes or isInstanceAlready(info, data)
            if decoded == records.SAMPLE then readRecord, areRecordsReady = records.readerFor(info, data), isReady end
        end
        -- Looking for a key that it lacks would make compiled code allocate the table.
        if info.serialize and data[LEFT_OUT] then return false end
        if isReady then
            setmetatable(data, info.instanceMetatable)
            return data
        end
        if target == 0 then return info.blank() end
        if data.target == nil then data.target = target end
        return loadedValues.deserialize(world, info, data) or false
    end
end

---Gives the instance for one of a document's texts, false to leave the value out, or nil to have the load refuse it.
---@alias weft.ValueReader fun(texts: ffi.cdata*, index: integer, target: weft.Entity?): weft.Instance|false|nil

---@param bytes ffi.cdata*
---@return integer
local function readUint32(bytes)
    return bytes[0] + bytes[1] * 2 ^ 8 + bytes[2] * 2 ^ 16 + bytes[3] * 2 ^ 24
end
loadedValues.readUint32 = readUint32

---@param packed ffi.cdata* a saved edge
---@return weft.Entity
function loadedValues.readTarget(packed)
    return readUint32(packed) + readUint32(packed + 4) * 2 ^ 32
end

---@param load weft.Load
---@param column ffi.cdata* a weft_document_column
---@param read weft.ValueReader
local function makeColumn(load, column, read)
    local world, info, count = load.world, load.infos[column.type], column.count
    local texts, packed = ffi.cast(TEXTS, load.document.texts), ffi.cast(BYTE_POINTER, column.values)
    local size, stride = ffi.sizeof(info.ctype), load.document.types[column.type].size
    local offset, values = boxes.offsetOf(info), BYTES(count * size)
    load.made[#load.made + 1] = { info = info, values = values, count = count }
    for row = 0, count - 1 do
        -- A pointer that was kept across the call would have to be allocated.
        local index = readUint32(packed + row * stride + offset) - 1
        if index >= 0 then
            local target = offset ~= 0 and loadedValues.readTarget(packed + row * stride) or nil
            local instance = read(texts, index, target)
            if rawequal(instance, false) then
                instance = info.blank(nil, target)
                -- An event that is left out keeps its place, with its defaults.
                local id = load.owners[column] ~= nil and tonumber(load.owners[column][row])
                if id then table.insert(load.leftOut, { id = id, info = info, target = target }) end
            end
            local text, place = texts[index], values + row * size
            if instance and info.isBoxed then
                boxes.put(world, ffi.cast(info.pointer, place), instance)
            elseif instance then
                ffi.copy(place, instance, size)
            end
            text.data, text.size = place, instance and size or 0
        end
    end
end

---Makes the values that a planned load will ask for, and points its document at them.
---@param load weft.Load
---@param readerOf fun(info: weft.TypeInfo): weft.ValueReader
function loadedValues.make(load, readerOf)
    local world, readers = load.world, {}
    for _, column in ipairs(load.columns) do
        local info = load.infos[column.type]
        if world._savedTypes and world._savedTypes[info]
            and load.document.types[column.type].encoding == C.WEFT_ENCODING_HOOKS then
            readers[info] = readers[info] or readerOf(info)
            makeColumn(load, column, readers[info])
        end
    end
end

---Lets go of the tables that a load did not take, as one that fails does not.
---@param load weft.Load
function loadedValues.abandon(load)
    for _, made in ipairs(load.made) do
        local values = made.info.isBoxed and ffi.cast(made.info.pointer, made.values)
        for row = 0, values and made.count - 1 or -1 do
            if values[row].box ~= 0 then boxes.release(load.world, values[row].box) end
        end
    end
end

return loadedValues
