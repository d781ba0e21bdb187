-- The elements of a buffer of strings. Like a column of strings, they are a proxy that looks one up when it is asked
-- for, and so is never stale.

local ffi = require("ffi")
local C = require("weft.library")
local convert = require("weft.convert")
local errors = require("weft.errors")
local values = require("weft.values")

local length = ffi.new("uint32_t[1]")

---@param world weft.World
---@param id weft.Entity
---@param info weft.TypeInfo
---@param get ffi.cdata*
---@return ffi.cdata* strings
---@return integer count 0 once the entity is dead or lacks the buffer
local function find(world, id, info, get)
    local strings = ffi.cast(info.pointer, get(world._c, id, info.handle, length))
    errors.check()
    return strings, length[0]
end

---@param index any
---@param count integer
---@return boolean
local function isWithin(index, count)
    return type(index) == "number" and index >= 1 and index <= count and index % 1 == 0
end

---@param world weft.World
---@param id weft.Entity
---@param info weft.TypeInfo
---@return userdata
return function(world, id, info)
    local proxy = newproxy(true)
    local metatable = getmetatable(proxy)
    function metatable.__len()
        return (select(2, find(world, id, info, C.weft_buffer_raw)))
    end
    function metatable.__index(_, index)
        local strings, count = find(world, id, info, C.weft_buffer_raw)
        if isWithin(index, count) then return convert.fromText(strings[index - 1]) or "" end
    end
    function metatable.__newindex(_, index, text)
        values.scalar(info, text)
        local strings, count = find(world, id, info, C.weft_buffer_mut_raw)
        if not isWithin(index, count) then
            errors.fail("the %s of entity %.0f has %d elements, and no element %s; add one with world:bufferPush",
                info.name, id, count, convert.show(index))
        end
        C.weft_lua_write_string_(world._c, strings + (index - 1), text)
        errors.check()
    end
    return proxy
end
