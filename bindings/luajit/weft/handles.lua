-- The lives of objects that stand for something in C, whose pointer is in their field `_c`.

local ffi = require("ffi")
local C = require("weft.library")
local calls = require("weft.calls")
local fail = require("weft.errors").fail

local handles = {}

---Makes every later use of an object an error, but for destroying or closing it again.
---@param object table
---@param reason string
function handles.revoke(object, reason)
    object._c = nil
    for key, value in pairs(object) do
        if type(value) == "function" then object[key] = nil end
    end
    setmetatable(object, {
        __index = function(_, key)
            if key == "destroy" or key == "close" then return function() end end
            fail("%s", reason)
        end,
    })
end

---Has an object revoked when its world is destroyed.
---@generic T
---@param world weft.World
---@param object T
---@return T
function handles.adopt(world, object)
    world._children[object] = true
    return object
end

---Frees what the collector found unused. Not for use in a hook that may only read. It waits for the end of a replay,
---in which no recording can be closed.
---@param world weft.World
function handles.sweep(world)
    local unused = world._unused
    while #unused > 0 and not C.weft_is_replaying(world._c) do
        local item = table.remove(unused)
        calls.interpreted(item.destroy, item.pointer)
    end
end

---@param unused table[]
---@param destroy ffi.cdata*
---@return function
local function finalizer(unused, destroy)
    return function(pointer) unused[#unused + 1] = { destroy = destroy, pointer = pointer } end
end

---Has a pointer destroyed some time after it is collected. A finalizer can run inside any callback, or after the
---world is gone, so it only leaves a note for `sweep`.
---@param world weft.World
---@param pointer ffi.cdata*
---@param destroy ffi.cdata*
---@return ffi.cdata*
function handles.own(world, pointer, destroy)
    return ffi.gc(pointer, finalizer(world._unused, destroy))
end

return handles
