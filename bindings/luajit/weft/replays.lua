-- Lua's side of a seek or a scan: what comes before the library's call, and what is put back after it.

local ffi = require("ffi")
local C = require("weft.library")
local builtins = require("weft.builtins")
local callbacks = require("weft.callbacks")
local calls = require("weft.calls")
local errors = require("weft.errors")
local hosts = require("weft.recording_host")
local library = require("weft.recording_library")
local observers = require("weft.observers")
local recordedInputs = require("weft.recorded_inputs")
local types = require("weft.types")

require("weft.switches")

---@class weft.Scan: weft.Entry
---@field host weft.Host
---@field visit fun(step: integer, system: string?): any
---@field inputs table the values that the world had
---@field hasReturned? boolean the world was set aside, and is back

local replays = {}

---Does all that may raise an error before a replay.
---@param world weft.World
---@return fun() restoreSchedule
local function prepare(world)
    if C.weft_is_replaying(world._c) then errors.fail("steps are being replayed; make the call from the main loop") end
    world:_reclaimLoops()
    local restoreSchedule = world:_keepSchedule()
    calls.reserveForCallback()
    return restoreSchedule
end

---Makes the library's call. Leaves its own error waiting, or else the first of the game's.
---@param host weft.Host
---@param ignoresErrors boolean? of systems
---@param fn ffi.cdata*
---@param ... any
local function replay(host, ignoresErrors, fn, ...)
    local world = host.world
    host.failure, host.systemFailure = nil, nil
    -- Each run is then made as it was while it was recorded.
    world._runHooks = world._runHooks + 1
    world:_forwardEvents()
    local result = calls.cleanUp(fn, ...)
    world._runHooks = world._runHooks - 1
    errors.put(host.failure)
    local failure, ofSystem = errors.take(), host.systemFailure
    if result == C.WEFT_ERROR_CONFLICT and failure and failure.message and ofSystem then
        failure.message = ("%s. A system had failed: %s"):format(failure.message, errors.describe(ofSystem))
    end
    errors.put(failure or not ignoresErrors and ofSystem or nil)
    host.failure, host.systemFailure = nil, nil
end

---Leaves the errors of the replay waiting.
---@param recording weft.Recording
---@param step integer
function replays.seek(recording, step)
    local world = recording._host.world
    local restoreSchedule = prepare(world)
    replay(recording._host, false, library().weft_recording_seek, recording._c, step)
    restoreSchedule()
    world:_releaseFills()
end

local onMoment = callbacks.define("bool (*)(double, const char *, int)", function(step, system, id)
    local scan = callbacks.entries[id]
    local code, answer = hosts.attempt(scan.host, scan.visit, step, system ~= nil and ffi.string(system) or nil)
    return code == C.WEFT_OK and answer ~= false
end)

---@param container weft.Component
---@return fun(scan: weft.Scan): ffi.cdata* describe gives the weft_observer_desc that passes this event on
local function relayOf(container)
    local onReturn = callbacks.define("void (*)(int, weft_entity, int, int)", function(_, _, _, id)
        local scan = callbacks.entries[id]
        scan.hasReturned = true
        recordedInputs.copy(scan.host.inputs, scan.inputs, scan.world.resources)
        scan.world:_announce(container, container())
    end)
    return function(scan) return ffi.new("weft_observer_desc", 0, types.of(container).handle, onReturn(), scan.ctx) end
end

---Lua's own loads emit nothing in C, so these hear only of the world's return.
local RELAYS = { relayOf(builtins.AfterLoad), relayOf(builtins.AfterRestore) }

---Leaves the errors of the replay waiting.
---@param recording weft.Recording
---@param options weft.SearchOptions
---@param visit fun(step: integer, system: string?): any false ends the scan
function replays.scan(recording, options, visit)
    local host, world = recording._host, recording._host.world
    local restoreSchedule = prepare(world)
    local scan = callbacks.register(world, { host = host, visit = visit })
    scan.inputs = recordedInputs.copy(host.inputs, world.resources, {})
    scan.visitor = ffi.new("weft_lua_visitor_", onMoment(), scan.ctx)
    local desc = ffi.new("weft_scan_desc", C.weft_lua_visit_moment_, scan.visitor)
    desc.steps.first, desc.steps.last = options.first or 0, options.last or 0
    local entityObservers, relays = observers.snapshot(world), {}
    for i, describe in ipairs(RELAYS) do relays[i] = describe(scan) end

    for _, relay in ipairs(relays) do C.weft_observe(world._c, relay) end
    -- A visit waits behind what its system left staged, so any call that closes a scope may come to it.
    calls.addHook(world)
    if errors.kept.code == 0 then
        replay(host, options.ignoreErrors, library().weft_recording_scan, recording._c, desc)
    end
    world._hooks = world._hooks - 1
    for _, relay in ipairs(relays) do C.weft_stop_observing(world._c, relay) end

    if scan.hasReturned then observers.revive(world, entityObservers) end
    recordedInputs.copy(host.inputs, scan.inputs, world.resources)
    restoreSchedule()
    world:_releaseFills()
end

return replays
