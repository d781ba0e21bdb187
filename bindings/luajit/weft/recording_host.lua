-- What the recording library does to a world through Lua: steps, hashes, saves and loads. Each is a callback, which
-- raises nothing and leaves no error of its own waiting, since an update that is being recorded would raise that.

local ffi = require("ffi")
local C = require("weft.library")
local archetypes = require("weft.archetypes")
local callbacks = require("weft.callbacks")
local errors = require("weft.errors")
local loading = require("weft.loading")
local recordedInputs = require("weft.recorded_inputs")
local runs = require("weft.runs")
local savedValues = require("weft.saved_values")
local saving = require("weft.saving")

local EXACT, check = savedValues.EXACT, errors.check

---@class weft.Host: weft.Entry
---@field inputs weft.Inputs
---@field failure? weft.Failure that ended the library's call
---@field systemFailure? weft.Failure the first of a replay's steps

local hosts = {}

---Runs a function for the library, apart from any error that is waiting.
---@param host weft.Host
---@param fn function
---@param ... any
---@return integer code WEFT_OK, or else the error is in `host.failure`
---@return any result
function hosts.attempt(host, fn, ...)
    local world, earlier = host.world, errors.take()
    local _, result = callbacks.run(world, fn, ...)
    local failure = errors.take()
    if failure then
        host.failure = host.failure or failure
        -- The library words a stop from the world's last error.
        local _, text = pcall(errors.describe, failure)
        C.weft_world_report(world._c, C.WEFT_ERROR_ARGUMENT, 0, "Lua: " .. tostring(text))
        errors.take()
    end
    errors.put(earlier)
    return failure and C.WEFT_ERROR_ARGUMENT or C.WEFT_OK, result
end

---@param fn fun(host: weft.Host, place: ffi.cdata*)
---@param place string the C type of what it fills
---@return fun(): ffi.cdata*
local function writer(place, fn)
    return callbacks.define(("int (*)(int, %s *, int)"):format(place), function(_, pointer, id)
        local host = callbacks.entries[id]
        return (hosts.attempt(host, fn, host, pointer))
    end)
end

---@param fn fun(host: weft.Host, bytes: string)
---@return fun(): ffi.cdata*
local function reader(fn)
    local function read(host, data, size) fn(host, ffi.string(data, size)) end
    return callbacks.define("int (*)(int, const void *, size_t, int)", function(_, data, size, id)
        local host = callbacks.entries[id]
        return (hosts.attempt(host, read, host, data, size))
    end)
end

---The blobs of the save of one step's inputs.
---@param world weft.World
---@param bytes string
---@return table<string, string>
function hosts.blobsOf(world, bytes)
    if bytes == "" then return {} end
    local document = C.weft_document_decode(world._c, bytes, #bytes)
    check()
    local blobs, isForC = loading.blobsOf(document), document.has_resources
    C.weft_document_destroy(document)
    if isForC then errors.fail("the recording's inputs are C resources; open it in the game that made it") end
    -- The document points into the string, which only a later use keeps from the collector.
    return bytes and blobs
end

local FUNCTIONS = {}

FUNCTIONS.step = callbacks.define("int (*)(int, int)", function(_, id)
    local host, earlier = callbacks.entries[id], errors.take()
    local ok, result = pcall(runs.take, host.world, C.WEFT_LUA_STEP_, 0, 0)
    archetypes.doubt(host.world)
    local failure = errors.take()
    host.systemFailure = host.systemFailure or failure
    errors.put(earlier)
    if ok then return result end
    host.failure = host.failure or { thrown = result }
    return C.WEFT_ERROR_LIMIT
end)

FUNCTIONS.hash = writer("uint64_t", function(host, hash)
    savedValues.hash(host.world, function() C.weft_world_hash(host.world._c, hash) end)
end)

FUNCTIONS.save = writer("weft_bytes", function(host, bytes)
    saving.run(host.world, ffi.new("weft_save_desc"), EXACT, function(save)
        saving.setBlobs(save, recordedInputs.toBlobs(host.world, host.inputs))
        saving.toBytes(save, EXACT, bytes)
    end)
end)

FUNCTIONS.save_inputs = writer("weft_bytes", function(host, bytes)
    saving.blobsAlone(host.world, recordedInputs.toBlobs(host.world, host.inputs), bytes)
end)

FUNCTIONS.load = reader(function(host, bytes)
    local source = loading.fromBytes(host.world, bytes, ffi.new("weft_load_desc", { keep_frames = true }), EXACT)
    -- The callbacks and observers of the load are to find the keyframe's inputs.
    function source.inspect(load) recordedInputs.apply(host.world, host.inputs, load.report.blobs) end
    loading.run(host.world, source)
end)

FUNCTIONS.load_inputs = reader(function(host, bytes)
    recordedInputs.apply(host.world, host.inputs, hosts.blobsOf(host.world, bytes))
end)

---@param world weft.World
---@param keys any the option `inputs`
---@param c ffi.cdata* a weft_recording_host to fill
---@return weft.Host host which must be kept for as long as its recording is open
function hosts.create(world, keys, c)
    local host = callbacks.register(world, { inputs = recordedInputs.of(keys) })
    for name, pointer in pairs(FUNCTIONS) do c[name] = pointer() end
    c.ctx = host.ctx
    return host
end

return hosts
