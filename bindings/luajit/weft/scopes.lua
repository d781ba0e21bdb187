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

---Closes the loops that the running callback, or the program outside any, left open.
---@param world weft.World
function scopes.unwind(world)
    local loops = world._loops
    while world._loopCount > 0 and loops[world._loopCount].depth >= world._depth do
        local loop = loops[world._loopCount]
        if loop.isCursor then
            errors.add({ message = ("a cursor over %s was left open; call its close method"):format(loop:describe()) })
        end
        loop:close()
    end
end

---Whether a function that is running, or suspended, still has the loop's iterator in a variable.
---@param loop weft.Loop
---@return boolean
local function isHeld(loop)
    local thread = loop.thread
    -- A coroutine cannot see the main thread's stack.
    if not thread and coroutine.running() then return true end
    if thread and coroutine.status(thread) == "dead" then return false end
    local function inspect(fn, ...)
        if thread then return fn(thread, ...) end
        return fn(...)
    end
    for level = 0, math.huge do
        if not inspect(debug.getinfo, level, "l") then break end
        for index = 1, math.huge do
            local name, value = inspect(debug.getlocal, level, index)
            if not name then break end
            if rawequal(value, loop.step) then return true end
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
        if loop and loop.depth >= world._depth and not isHeld(loop) then loop:close() end
    end
end

return scopes
