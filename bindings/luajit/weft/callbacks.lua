-- Calls from C to Lua. LuaJIT has room for only a few hundred C callbacks, so there is one for each purpose, and its
-- context is the number of an entry that says which world and function are meant.

local ffi = require("ffi")
local C = require("weft.library")
local calls = require("weft.calls")
local errors = require("weft.errors")
local scopes = require("weft.scopes")

---@class weft.Entry
---@field world weft.World
---@field id integer
---@field ctx ffi.cdata* the id, as C's context pointer
---@field [string] any

local callbacks = {}

---Weak, so that an unused world can be collected: whoever makes an entry keeps it for as long as C may use it.
---@type table<integer, weft.Entry>
local entries = setmetatable({}, { __mode = "v" })
callbacks.entries = entries

local MAX_ID = 2 ^ 31 - 1
local lastId = 0

---@param world weft.World
---@param entry table
---@return weft.Entry
function callbacks.register(world, entry)
    repeat
        lastId = lastId % MAX_ID + 1
    until not entries[lastId]
    entries[lastId] = entry
    entry.world, entry.id, entry.ctx = world, lastId, ffi.cast("void *", lastId)
    return entry
end

---Defines a C callback, which is made when first asked for.
---
---LuaJIT allocates a box for each pointer that a callback gets, so a signature gives the context, and any pointer
---that is not used, as an `int`. Every calling convention passes the two in the same place.
---@param signature string
---@param fn function of up to four arguments; if it raises, the error waits and C gets false or 0
---@return fun(): ffi.cdata*
function callbacks.define(signature, fn)
    local function protected(first, second, third, fourth)
        local ok, result = pcall(fn, first, second, third, fourth)
        if not ok then errors.add({ thrown = result }) end
        return ok and result
    end
    local pointer
    return function()
        pointer = pointer or ffi.cast("void *", ffi.cast(signature, protected))
        return pointer
    end
end

---Runs Lua code on behalf of C. An error must not unwind through C, so it waits until the C call has returned, and
---the scopes that the code left open are closed.
---@param world weft.World
---@param fn function
---@param ... any
---@return boolean ok
---@return any result
function callbacks.run(world, fn, ...)
    local earlier, defers = errors.take(), world._defers
    world._depth, world._defers = world._depth + 1, 0
    if world._compactsUnseen then world._era = world._era + 1 end
    local ok, result = pcall(fn, ...)
    if not ok then
        errors.put({ thrown = result })
        for _ = 1, world._defers do calls.cleanUp(C.weft_commit, world._c) end
    end
    scopes.unwind(world)
    world._depth, world._defers = world._depth - 1, defers
    errors.put(earlier)
    return ok, result
end

---The same for a system's own function or its run condition.
---@param system weft.Entry
---@param fn function
---@param ... any
---@return boolean ok
---@return any result
function callbacks.runInSystem(system, fn, ...)
    local world = system.world
    local ok, result = callbacks.run(world, fn, ...)
    if not ok then errors.blame(result, system.name, C.weft_world_time(world._c).step) end
    return ok, result
end

return callbacks
