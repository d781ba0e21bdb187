-- Calls into C that may have something to tell Lua. As far as it can, C lists that in the world's mailbox, which is
-- read once the call has returned. Otherwise it calls back. LuaJIT ends the process if a callback arrives while
-- compiled code runs, so those calls are made from the interpreter.

local ffi = require("ffi")
local C = require("weft.library")
local boxes = require("weft.boxes")

local calls = {}

local signals = ffi.new("weft_lua_signals_")
calls.signals = signals

local MAX_ID = 2 ^ 31 - 1

---Makes a table of things that C knows by number. It is weak, so that an unused world can be collected.
---@return table<integer, any> items
---@return fun(item: any): integer add gives an item a number that is not in use
function calls.newRegistry()
    local items, lastId = setmetatable({}, { __mode = "v" }), 0
    return items, function(item)
        repeat
            lastId = lastId % MAX_ID + 1
        until not items[lastId]
        items[lastId] = item
        return lastId
    end
end

---By the number of their mailbox.
---@type table<integer, weft.World>
local worlds, addWorld = calls.newRegistry()
calls.worlds = worlds

---@param world weft.World
---@param pointer ffi.cdata*
---@return ffi.cdata* mailbox
function calls.newMailbox(world, pointer)
    return ffi.new("weft_lua_mailbox_", { world = pointer, signals = signals, id = addWorld(world) })
end

local function readMailbox()
    local world = worlds[signals.news]
    signals.news = 0
    boxes.settle(world)
    local mailbox = world._mailbox
    if mailbox.holds_scope or mailbox.events.count > world._eventsTaken then world:_deliverListed() end
end

---Acts on what the last call listed. Raises nothing.
local function settle()
    if signals.news ~= 0 then readMailbox() end
end
calls.settle = settle

---The part of that which a callback needs before it starts. The callback puts the signal back when it ends.
function calls.settleBoxes()
    if signals.news ~= 0 then boxes.settle(worlds[signals.news]) end
    signals.news = 0
end

---Makes a function that does nothing, in a frame so large that the stack overflows there rather than later on.
---@param slots integer
---@return fun()
local function reserving(slots)
    local source = "return function(never) if never then local _" .. (", _"):rep(slots) .. " end end"
    return assert(loadstring(source, "=weft"))()
end

---Comes before a change that observers will hear of, so that an overflow cannot leave its scope open. It is small
---enough to be compiled.
calls.reserveStack = reserving(120)

---Comes before a callback, from whose first steps an error would unwind through C.
local reserveForCallback = reserving(198)
calls.reserveForCallback = reserveForCallback

---@param fn ffi.cdata*
---@param ... any
---@return any
local function invoke(fn, ...)
    signals.interpreted = true
    local result = fn(...)
    signals.interpreted = false
    return result
end
jit.off(invoke)

---For a C function that closes or frees something. Returns its result, and raises nothing.
---@param fn ffi.cdata*
---@param ... any
---@return any
local function cleanUp(fn, ...)
    local result = invoke(fn, ...)
    settle()
    return result
end
calls.cleanUp = cleanUp

---For any other that is there to call back. Returns its result, and leaves its errors waiting.
---@param fn ffi.cdata*
---@param ... any
---@return any
local function interpreted(fn, ...)
    reserveForCallback()
    return cleanUp(fn, ...)
end
calls.interpreted = interpreted

---@param fn ffi.cdata*
---@param ... any
---@return any
local function compiled(fn, ...)
    local result = fn(...)
    settle()
    return result
end

---For one that calls back only if the world has hooks: query callbacks, observers of new archetypes or staged fills.
---Until it has, loops compile; code compiled by then tests the count, and leaves.
---@param world weft.World
---@param fn ffi.cdata*
---@param ... any
---@return any
local function guarded(world, fn, ...)
    if world._hooks == 0 then return compiled(fn, ...) end
    world:_forwardEvents()
    return interpreted(fn, ...)
end
calls.guarded = guarded

---The same for one that emits spawn or despawn events in the middle of a change.
---@param world weft.World
---@param fn ffi.cdata*
---@param ... any
---@return any
local function announcing(world, fn, ...)
    if not world._hears and world._hooks == 0 then return compiled(fn, ...) end
    world:_forwardEvents()
    return interpreted(fn, ...)
end
calls.announcing = announcing

---The same for one that may close every scope, run Weft's own systems, or come to a recording's hooks around a step.
---@param world weft.World
---@param fn ffi.cdata*
---@param ... any
---@return any
function calls.draining(world, fn, ...)
    if world._runHooks > 0 then
        world:_forwardEvents()
        return interpreted(fn, ...)
    end
    if world._hears and C.weft_lua_run_may_emit_(world._c) then return announcing(world, fn, ...) end
    return guarded(world, fn, ...)
end

---For one that closes one scope. Raises nothing.
---@param world weft.World
---@param fn ffi.cdata*
---@param pointer ffi.cdata*
function calls.closing(world, fn, pointer)
    if world._hooks > 0 or world._hears and C.weft_lua_commit_may_emit_(world._c) then
        world:_forwardEvents()
        cleanUp(fn, pointer)
    else
        compiled(fn, pointer)
    end
end

---Notes that Weft may call Lua from now on.
---@param world weft.World
function calls.addHook(world)
    world._hooks = world._hooks + 1
end

return calls
