-- The steps of a save, which `save` and snapshots share.

local ffi = require("ffi")
local C = require("weft.library")
local builtins = require("weft.builtins")
local calls = require("weft.calls")
local errors = require("weft.errors")
local savedValues = require("weft.saved_values")
local scopes = require("weft.scopes")

local check = errors.check

---A save that is under way.
---@class weft.Save
---@field world weft.World
---@field desc ffi.cdata* its weft_save_desc
---@field kept table what the desc points to
---@field query? weft.Query that was made for it, and ends with it

local saving = {}

---Keeps what a document points to from the collector.
local held = {} -- luacheck: ignore 241

---Copies bytes that Weft gave out, and returns them.
---@param world weft.World
---@param bytes ffi.cdata* a weft_bytes
---@return string
function saving.takeBytes(world, bytes)
    local text = ffi.string(bytes.data, bytes.size)
    C.weft_bytes_free(world._c, bytes)
    return text
end

local function isNamedBefore(a, b) return a[1] < b[1] end

---@param blobs table<string, string>
---@return ffi.cdata* array of weft_blob, by name
---@return table[] list that it points into
local function blobArray(blobs)
    local list = {}
    for name, data in pairs(blobs) do list[#list + 1] = { name, data, #data } end
    table.sort(list, isNamedBefore)
    return ffi.new("weft_blob[?]", #list, list), list
end

---@param save weft.Save
---@param blobs table<string, string>
function saving.setBlobs(save, blobs)
    local array, list = blobArray(blobs)
    save.kept[array], save.desc.blobs, save.desc.blob_count = list, array, #list
end

---Makes a save that holds nothing but blobs.
---@param world weft.World
---@param blobs table<string, string>
---@param bytes ffi.cdata* an empty weft_bytes
function saving.blobsAlone(world, blobs, bytes)
    local document, array, list = ffi.new("weft_document"), blobArray(blobs)
    document.blobs, document.blob_count, document.slot_count = array, #list, 1
    held[1], held[2] = array, list
    C.weft_document_encode(world._c, document, bytes)
    held[1], held[2] = nil, nil
    check()
end

---@param save weft.Save
---@param finish function
---@return any
local function announceAndFinish(save, finish)
    save.world:_signal(builtins.BeforeSave)
    check()
    return finish(save)
end

---Emits BeforeSave and then calls `finish`, unless the world cannot be saved at this moment.
---@generic T
---@param world weft.World
---@param desc ffi.cdata* a weft_save_desc
---@param style weft.SaveStyle
---@param finish fun(save: weft.Save): T
---@return T
function saving.run(world, desc, style, finish)
    scopes.reclaim(world)
    check()
    C.weft_lua_save_begin_(world._c, desc, style.isLenient or false)
    check()
    local filter, save = desc.filter, { world = world, desc = desc, kept = {} }
    local ok, result = pcall(announceAndFinish, save, finish)
    calls.cleanUp(C.weft_lua_save_end_, filter)
    if save.query then save.query:destroy() end
    if not ok then error(result, 0) end
    return result
end

---Encodes the values that a save needs from Lua.
---@param save weft.Save
---@param style weft.SaveStyle
---@return table<weft.SavedType, weft.Batch> batches
---@return integer size of the save, or 0 if it is not known
local function encodeValues(save, style)
    local world, size = save.world, 0
    if not world._savedTypes then return {}, size end
    local batches = savedValues.list(world, function()
        size = calls.interpreted(C.weft_lua_save_into_, world._c, save.desc, nil, 0)
    end)
    return batches, tonumber(size) + savedValues.encode(world, batches, style)
end

---@param save weft.Save
---@param style? weft.SaveStyle without one, the values that Lua would encode are left empty
---@return string
function saving.toString(save, style)
    local world, bytes, text = save.world, ffi.new("weft_bytes"), nil
    local function write()
        calls.interpreted(C.weft_lua_save_bytes_, world._c, save.desc, bytes)
        text = saving.takeBytes(world, bytes)
    end
    if style then savedValues.serve(world, (encodeValues(save, style)), write) else savedValues.list(world, write) end
    return text
end

---@param save weft.Save
---@param style weft.SaveStyle
---@param bytes ffi.cdata* an empty weft_bytes, which the caller frees after an error too
function saving.toBytes(save, style, bytes)
    savedValues.serve(save.world, (encodeValues(save, style)), function()
        calls.interpreted(C.weft_lua_save_bytes_, save.world._c, save.desc, bytes)
    end)
end

---Replaces what a string.buffer holds. Weft writes straight into it, at the second try if it was too small.
---@param save weft.Save
---@param style weft.SaveStyle
---@param buffer string.buffer
function saving.toBuffer(save, style, buffer)
    local world, batches, size = save.world, encodeValues(save, style)
    buffer:reset()
    repeat
        local room, capacity = buffer:reserve(size)
        savedValues.serve(world, batches, function()
            size = tonumber(calls.interpreted(C.weft_lua_save_into_, world._c, save.desc, room, capacity))
        end)
    until size <= capacity
    buffer:commit(size)
end

return saving
