-- Runs: an update, a step or a phase. Weft walks the schedule until it comes to systems, lists those that follow one
-- another and returns, so no system is a callback. Nothing here raises: the first error is left waiting.

local ffi = require("ffi")
local C = require("weft.library")
local callbacks = require("weft.callbacks")
local calls = require("weft.calls")
local errors = require("weft.errors")
local inboxes = require("weft.inboxes")
local scopes = require("weft.scopes")

---@class weft.World
---@field _systemEdits? integer goes up whenever a system is added, replaced or removed
---@field _pipeline? weft.Pipeline
---@field _spareRun? weft.Run

---@class weft.System
---@field name string
---@field id integer by which Weft lists it
---@field phase? integer nil once it is removed
---@field run? fun(dt: number, world: weft.World)
---@field test? weft.Test
---@field receiver? weft.Receiver
---@field caller? function calls this system and the next few

---@class weft.Run
---@field world weft.World
---@field c ffi.cdata* a weft_lua_run_
---@field ids ffi.cdata* its list
---@field listed weft.System[] the same list
---@field call integer what is run, with `phase` and `dt`
---@field phase integer
---@field dt number
---@field listedDt number that they get
---@field at integer the place in the list of the system that is running
---@field failure? weft.Failure the first
---@field proceed function takes the run from its beginning to its end
---@field nextSpare? weft.Run
local Run = {}
Run.__index = Run

---Sets the waiting error aside, so that the next system does not take it for its own.
---@param run weft.Run
local function keepFirstError(run)
    local failure = errors.take()
    run.failure = run.failure or failure
end

---Follows a system's function or condition that failed or may have left a loop open.
---@param run weft.Run
---@param ok boolean
---@param thrown? any
local function settle(run, ok, thrown)
    local world = run.world
    C.weft_lua_run_blame_(run.c, run.at)
    if not ok then
        errors.put({ thrown = thrown })
        errors.blame(thrown, run.listed[run.at].name, C.weft_world_time(world._c).step)
        for _ = 1, world._defers do calls.closing(world, C.weft_commit, world._c) end
    end
    scopes.unwind(world)
    world._defers = 0
    C.weft_lua_run_blame_(run.c, 0)
    keepFirstError(run)
end

---Calls a function that is the whole condition of the running system. If it fails, that system ends.
---@param fn weft.Predicate
---@param dt number
---@return any
function Run:ask(fn, dt)
    local world = self.world
    local result = fn(dt, world, self.listed[self.at].name)
    if world._loopCount > 0 then settle(self, true) end
    world._defers = 0
    return result
end

---The same for a part of the condition, which gives false if it fails.
---@param fn weft.Predicate
---@param dt number
---@return any
function Run:askPart(fn, dt)
    local world = self.world
    local ok, result = pcall(fn, dt, world, self.listed[self.at].name)
    if not ok or world._loopCount > 0 then settle(self, ok, result) end
    world._defers = 0
    return ok and result
end

---Tests a timer or a state in the condition of the running system.
---@param clause ffi.cdata* a weft_clause_
---@param place integer of the clause in the condition
---@return boolean
function Run:holds(clause, place)
    return (C.weft_lua_run_holds_(self.c, self.at, clause, place))
end

-- Compiled code tries the functions that it has seen at a call one after another, so a single call in a loop gets
-- slower with every system. A caller has a call of its own for each of a few. What it inlines makes no tail call, since
-- LuaJIT compiles only a few of those together.
local SYSTEMS_PER_CALLER = 8
local CALLER = [[
local settle = ...
return function(run, count, dt)
    local world, listed, at = run.world, run.listed, run.at
    local edits, system, phase = world._systemEdits
]] .. ([[
    at = at + 1
    system, run.at = listed[at], at
    phase = system.phase
    if not system.test or system.test(run, dt) and system.phase == phase then
        system.run(dt, world)
        if world._loopCount > 0 then settle(run, true) end
        world._defers = 0
    end
    if at == count or world._systemEdits ~= edits then return end
]]):rep(SYSTEMS_PER_CALLER) .. "end"

---@param run weft.Run
---@param count integer
local function readList(run, count)
    local systems, listed, ids = run.world._systems, run.listed, run.ids
    for i = 1, count do listed[i] = systems[ids[i - 1]] end
end

---Calls the listed systems after `at`, until one fails, or adds or removes a system and so outdates the list.
---@param run weft.Run
---@param count integer
---@param dt number
local function callOnward(run, count, dt)
    local world = run.world
    local edits = world._systemEdits
    while run.at < count and world._systemEdits == edits do
        local first = run.listed[run.at + 1]
        first.caller = first.caller or assert(loadstring(CALLER, "=weft"))(settle)
        first.caller(run, count, dt)
    end
end
-- Code compiled from here would keep systems, and so their world, from being collected. A caller's own goes with it.
jit.off(callOnward)

---One `pcall` serves them all, since LuaJIT does not compile a function that returns to one.
---@param run weft.Run
---@param count integer
---@return integer done
local function callListed(run, count)
    local world = run.world
    local edits, defers = world._systemEdits, world._defers
    readList(run, count)
    run.at, world._depth, world._defers = 0, world._depth + 1, 0
    repeat
        local before = run.at
        local ok, thrown = pcall(callOnward, run, count, run.listedDt)
        if not ok and run.at == before then error(thrown, 0) end
        if not ok then
            inboxes.close(world)
            settle(run, false, thrown)
        end
    until ok or world._systemEdits ~= edits
    world._depth, world._defers = world._depth - 1, defers
    return run.at
end

local IS_FRAME = { [C.WEFT_LUA_UPDATE_] = true, [C.WEFT_LUA_UPDATE_FRAME_] = true }

-- The interpreter is slow to call C and to read its structs. These two have no loop, and so they compile.

---@param run weft.Run
---@return boolean hasBegun
local function begin(run)
    local world = run.world
    return (calls.draining(world, C.weft_lua_run_begin_, run.c, world._c, run.call, run.phase, run.dt))
end

---@param run weft.Run
---@param done integer of the systems that were listed last
---@return integer count that are listed now
local function advance(run, done)
    local count = calls.draining(run.world, C.weft_lua_run_on_, run.c, done)
    keepFirstError(run)
    run.listedDt = run.c.dt
    return count
end

---@param run weft.Run
local function proceed(run)
    if not begin(run) then return end
    local world, pipeline = run.world, run.world._pipeline
    if pipeline and IS_FRAME[run.call] then callbacks.run(world, pipeline.update, pipeline, run.dt, world) end
    local count = advance(run, 0)
    while count > 0 do count = advance(run, callListed(run, count)) end
end

---@param world weft.World
---@return weft.Run
local function create(world)
    local run = setmetatable({ world = world, c = ffi.new("weft_lua_run_"), listed = {} }, Run)
    run.ids = ffi.cast("const int32_t *", run.c.ids)
    function run.proceed() proceed(run) end
    return run
end

local runs = {}

---Takes a run from its beginning to its end, unless the stack is too full to end it.
---@param world weft.World
---@param call integer such as WEFT_LUA_UPDATE_
---@param phase integer
---@param dt number
---@return integer result Weft's
function runs.take(world, call, phase, dt)
    calls.reserveStack()
    local run, depth, defers = world._spareRun or create(world), world._depth, world._defers
    world._spareRun, run.call, run.phase, run.dt = run.nextSpare, call, phase, dt
    -- A system that runs a phase does not lend it its inboxes.
    local receiver = world._receiver
    if receiver then world._receiver = false end
    local ok, thrown
    if coroutine.running() then
        -- A system must not yield, since the run might never be resumed. Nothing can yield across a C function.
        ok, thrown = pcall(string.gsub, "", "^", run.proceed)
    else
        ok, thrown = pcall(proceed, run)
    end
    if not ok then
        -- The stack overflowed, or a debug hook raised an error, between two systems.
        errors.add({ thrown = thrown })
        world._depth, world._defers = depth, defers
        inboxes.close(world)
        world:_forwardEvents()
        calls.cleanUp(C.weft_lua_run_finish_, run.c)
    end
    if receiver then world._receiver = receiver end
    errors.put(run.failure)
    run.failure, run.nextSpare, world._spareRun = nil, world._spareRun, run
    local result = run.c.result
    if world._recorder then world._recorder:_tellOfStop() end
    return result
end
-- Compiled code makes no frame for a function that it inlines, and so would reserve nothing.
jit.off(runs.take)

return runs
