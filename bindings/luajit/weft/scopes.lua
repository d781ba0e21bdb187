-- The loops that hold a world's scopes open. Lua tells nobody when a `break` or an error leaves a loop, so they are
-- listed, to be closed later. Nothing here raises: errors are left waiting.
--
-- The list is counted by hand. In code that LuaJIT 2.1.0-beta3 compiles, `#` misses a change that was made through
-- another reference to the table.

local errors = require("weft.errors")

local scopes = {}

---@param world weft.World
---@param loop weft.Loop
function scopes.enter(world, loop)
    loop.depth, loop.thread = world._depth, coroutine.running()
    world._loopCount = world._loopCount + 1
    world._loops[world._loopCount] = loop
end

---@param world weft.World
---@param loop weft.Loop
function scopes.leave(world, loop)
    local loops, last = world._loops, world._loopCount
    local moved = loops[last]
    loop.thread, loops[last], world._loopCount = nil, nil, last - 1
    if moved == loop then return end
    for i = last - 1, 1, -1 do
        loops[i], moved = moved, loops[i]
        if moved == loop then return end
    end
end

---A cursor is its owner's to close, so ending one for them is an error.
---@param loop weft.Loop
function scopes.reportCursor(loop)
    if not loop.isCursor then return end
    errors.add({ message = ("a cursor over %s was left open; call its close method"):format(loop:describe()) })
end

---Closes the loops that the running callback, or the program outside any, left open.
---@param world weft.World
function scopes.unwind(world)
    local loops = world._loops
    while world._loopCount > 0 and loops[world._loopCount].depth >= world._depth do
        local loop = loops[world._loopCount]
        scopes.reportCursor(loop)
        loop:close()
    end
end

local MOST_WRAPPERS, MOST_FIELDS = 3, 64

---Whether a value is the loop's iterator, or wraps it as a function's upvalue or a table's field.
---@param value any
---@param loop weft.Loop
---@param room integer how many wrappers there may still be
---@param seen table<any, integer> the room with which each wrapper was searched
---@return boolean
local function leadsTo(value, loop, room, seen)
    if rawequal(value, loop.step) then return true end
    local kind = type(value)
    if kind ~= "function" and kind ~= "table" or room <= (seen[value] or 0) then return false end
    seen[value] = room
    local key, inner
    for index = 1, MOST_FIELDS do
        if kind == "table" then key, inner = next(value, key) else key, inner = debug.getupvalue(value, index) end
        if key == nil then break end
        if leadsTo(inner, loop, room - 1, seen) then return true end
    end
    return false
end

---Whether a function that is running, or suspended, still has the loop's iterator in a variable, or is in a `for` over
---something that wraps it.
---@param loop weft.Loop
---@param thread? thread that opened it, unless that is the main one
---@param inDoubt? boolean a wrapper in any variable counts too, though the program may be done with it
---@return boolean
function scopes.isHeld(loop, thread, inDoubt)
    -- A coroutine cannot see the main thread's stack.
    if not thread and coroutine.running() then return true end
    if thread and coroutine.status(thread) == "dead" then return false end
    local function inspect(fn, ...)
        if thread then return fn(thread, ...) end
        return fn(...)
    end
    local seen = { [loop] = MOST_WRAPPERS, [loop.world] = MOST_WRAPPERS }
    seen[seen] = MOST_WRAPPERS
    for level = 0, math.huge do
        if not inspect(debug.getinfo, level, "l") then break end
        for index = 1, math.huge do
            local name, value = inspect(debug.getlocal, level, index)
            if not name then break end
            local mayWrap = inDoubt or name == "(for generator)" or name == "(for state)"
            if leadsTo(value, loop, mayWrap and MOST_WRAPPERS or 0, seen) then return true end
        end
    end
    return false
end

---Closes the loops that can never go on, because a `break`, `return` or error left them.
---@param world weft.World
function scopes.reclaim(world)
    local loops = world._loops
    for i = world._loopCount, 1, -1 do
        local loop = loops[i]
        if loop and loop.depth >= world._depth and not scopes.isHeld(loop, loop.thread) then loop:close() end
    end
end

return scopes
