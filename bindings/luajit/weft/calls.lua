-- Calls into C that may come back to Lua. LuaJIT ends the process if a callback arrives while compiled code runs, so
-- these are made from the interpreter.

local calls = {}

---For a C function that closes or frees something. Returns its result, and raises nothing.
---@param fn ffi.cdata*
---@param ... any
---@return any
local function cleanUp(fn, ...)
    local result = fn(...)
    return result
end
jit.off(cleanUp)
calls.cleanUp = cleanUp

---Does nothing, in a frame so large that the stack overflows here rather than in a callback's first steps, from where
---the error would unwind through C.
local reserveStack = assert(loadstring("if ... then local _" .. (", _"):rep(199) .. " end", "=weft"))

---For any other that is there to call back. Returns its result, and leaves its errors waiting.
---@param fn ffi.cdata*
---@param ... any
---@return any
local function interpreted(fn, ...)
    reserveStack(false)
    return cleanUp(fn, ...)
end
calls.interpreted = interpreted

---For one that calls back only if the world has hooks: observers of built-in events, query callbacks, Lua values,
---factories or staged fills. Until it has, loops compile; code compiled by then tests the count, and leaves.
---@param world weft.World
---@param fn ffi.cdata*
---@param ... any
---@return any
function calls.guarded(world, fn, ...)
    local result
    if world._hooks > 0 then
        result = interpreted(fn, ...)
    else
        result = fn(...)
    end
    return result
end

---Notes that Weft may call Lua from now on.
---@param world weft.World
function calls.addHook(world)
    world._hooks = world._hooks + 1
end

return calls
