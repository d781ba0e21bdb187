-- A recording's inputs: values in `world.resources`. A save holds each as a blob of plain data, under its name.

local convert = require("weft.convert")
local fail = require("weft.errors").fail
local plain = require("weft.plain")
local switches = require("weft.switches")
local types = require("weft.types")

---The key of each input, by its name.
---@alias weft.Inputs table<string, weft.Key|string>

local recordedInputs = {}

local PREFIX, PHASES_OFF = "weft.input.", "weft.phases_off"

---Checks the option `inputs`. A key that has no name goes by its place in the list.
---@param keys any
---@return weft.Inputs
function recordedInputs.of(keys)
    local inputs = {}
    for i, key in ipairs(convert.terms(keys, "inputs")) do
        if type(key) ~= "table" and type(key) ~= "string" then
            fail("an input must be a key of world.resources, from newKey or a string, not %s", convert.show(key))
        end
        local name = convert.text(type(key) == "string" and key or key.name or "#" .. i, "the name of an input")
        if inputs[name] then fail("two inputs are named %q; list each once, and give each its own name", name) end
        inputs[name] = key
    end
    return inputs
end

---@param value ffi.cdata*
---@return weft.TypeInfo?
local function typeOf(value)
    return types.find(value.componentType)
end

---@param name string
---@param value any
---@return string
local function encode(name, value)
    local entry = { value = value }
    if type(value) == "cdata" then
        local isDeclared, info = pcall(typeOf, value)
        if isDeclared and info and not info.isEvent then
            entry.type, entry.value = info.name, info.container.serialize(value)
        end
    end
    local ok, result = pcall(plain.encode, entry)
    if ok then return result end
    return fail("the input %q holds %s, which cannot be recorded; keep to plain data, or an instance of an FFI "
        .. "component", name, result)
end

---@param world weft.World
---@param inputs weft.Inputs
---@return table<string, string> blobs
function recordedInputs.toBlobs(world, inputs)
    local off = switches.read(world)
    local blobs = { [PHASES_OFF] = next(off) and plain.encode(off) }
    for name, key in pairs(inputs) do blobs[PREFIX .. name] = encode(name, world.resources[key]) end
    return blobs
end

---@param blob string
---@return table
local function decodeTable(blob)
    return plain.decode(blob) or fail("the recording's inputs are malformed; use another copy")
end

---@param world weft.World
---@param name string
---@param blob string
---@return any
local function decode(world, name, blob)
    local entry = decodeTable(blob)
    if entry.type == nil then return entry.value end
    local info = types.declaredFor(world)[entry.type]
        or fail("the input %q is a %s, which is not declared; declare it first", name, convert.show(entry.type))
    return info.container.deserialize(world, entry.value)
end

---@param world weft.World
---@param inputs weft.Inputs
---@param blobs table<string, string>
---@return table<weft.Key|string, any> values by key
function recordedInputs.fromBlobs(world, inputs, blobs)
    local values = {}
    for label, blob in pairs(blobs) do
        if label:sub(1, #PREFIX) == PREFIX then
            local name = label:sub(#PREFIX + 1)
            local key = inputs[name] or fail("the recording has the input %q; list its key in `inputs`", name)
            values[key] = decode(world, name, blob)
        end
    end
    return values
end

---Gives each input the value that a table has for its key, or nil.
---@param inputs weft.Inputs
---@param from table
---@param to table
---@return table to
function recordedInputs.copy(inputs, from, to)
    for _, key in pairs(inputs) do to[key] = from[key] end
    return to
end

---Gives a world the inputs and the switches that some blobs hold. Weft's errors are left waiting.
---@param world weft.World
---@param inputs weft.Inputs
---@param blobs table<string, string>
function recordedInputs.apply(world, inputs, blobs)
    recordedInputs.copy(inputs, recordedInputs.fromBlobs(world, inputs, blobs), world.resources)
    switches.write(world, blobs[PHASES_OFF] and decodeTable(blobs[PHASES_OFF]) or {})
end

return recordedInputs
