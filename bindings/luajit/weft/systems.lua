-- A world's methods for the game loop: systems, phases and plugins.

local ffi = require("ffi")
local C = require("weft.library")
local archetypes = require("weft.archetypes")
local calls = require("weft.calls")
local conditions = require("weft.conditions")
local convert = require("weft.convert")
local errors = require("weft.errors")
local handles = require("weft.handles")
local inboxes = require("weft.inboxes")
local phases = require("weft.phases")
local runs = require("weft.runs")
local scopes = require("weft.scopes")
local stranded = require("weft.stranded")

local check = errors.check

local MAX_ID = 2 ^ 31 - 1

---@class weft.World
local World = require("weft.world")

---@param world weft.World
---@param phase any
---@return integer
local function phaseNumber(world, phase)
    if type(phase) ~= "table" then errors.fail("expected one of tecs.phases, not %s", convert.show(phase)) end
    if phase == phases.AllGroups then errors.fail("AllGroups holds only its three groups; choose one of those") end
    return phase._builtin or world._phases[phase]
        or errors.fail("the phase %s is not in this world; call registerPhase first", convert.show(phase.name))
end

---@class weft.SystemConfig
---@field name? string unique in the world
---@field phase weft.Phase
---@field run fun(dt: number, world: weft.World)
---@field runIf? weft.Condition
---@field before? string[] systems of the same phase
---@field after? string[]
---@field receives? weft.Component[] events at the world's address that wait for its next run; it must have a name
---@field replace? boolean takes the place, the timers and the inboxes of the system of this name

local checkSystem = convert.options("addSystem", "name phase run runIf before after receives replace")

---Counts a change of the systems. Gives a number that no system has as its ID.
---@param world weft.World
---@return integer
local function noteEdit(world)
    repeat
        world._systemEdits = (world._systemEdits or 0) % MAX_ID + 1
    until not world._systems[world._systemEdits]
    return world._systemEdits
end

---A system's name and its place in the schedule.
---@param config weft.SystemConfig
---@return ffi.cdata* desc a weft_system_desc
function World:_describeSystem(config)
    local desc = ffi.new("weft_system_desc")
    desc.phase = phaseNumber(self, config.phase)
    desc.name = config.name ~= nil and convert.text(config.name, "a system's name") or nil
    desc.replace = convert.optional(config.replace, "boolean", "replace") or false
    for _, list in ipairs({ "before", "after" }) do
        for i, name in ipairs(convert.terms(config[list], list)) do
            desc[list][i - 1] = convert.text(name, "a system's name")
        end
    end
    return desc
end

---@param config weft.SystemConfig
---@return string name which Weft chooses if the config has none
function World:addSystem(config)
    convert.expect(checkSystem(config).run, "function", "run")
    local desc, test = self:_describeSystem(config), nil
    if config.runIf ~= nil then desc.run_if, test = conditions.build(config.runIf, 0) end
    local receiver = inboxes.describe(self, config, desc)
    local id = noteEdit(self)
    local system = self._systems[config.name] or { id = id }
    local name = C.weft_lua_system_add_(self._c, desc, system.id)
    calls.settle()
    check()
    system.name, system.phase, system.test, system.receiver = ffi.string(name), desc.phase, test, receiver
    system.run = receiver and inboxes.around(receiver, config.run) or config.run
    self._systems[system.name], self._systems[system.id] = system, system
    return system.name
end

---@param name string
function World:removeSystem(name)
    C.weft_system_remove(self._c, convert.text(name, "a system's name"))
    calls.settle()
    check()
    noteEdit(self)
    local system = self._systems[name]
    if not system then return end
    self._systems[name], self._systems[system.id] = nil, nil
    system.phase, system.run, system.test, system.receiver, system.caller = nil, nil, nil, nil, nil
end

---Raises an error if a system's `before` or `after` names one in another phase that runs on the wrong side.
function World:checkSchedule()
    C.weft_schedule_check(self._c)
    check()
end

---@param plugin fun(world: weft.World)
function World:addPlugin(plugin)
    convert.expect(plugin, "function", "a plugin")(self)
end

---Runs the pipeline from outside it, once the loops that are still open have been ended.
---@param world weft.World
---@param call integer
---@param dt number
local function drive(world, call, dt)
    if world._depth == 0 then
        stranded.endLoops(world)
        handles.sweep(world)
    end
    runs.take(world, call, 0, dt)
    archetypes.doubt(world)
    world:_releaseFills()
    errors.checkSystems()
    archetypes.tidy(world)
end

function World:startup()
    drive(self, C.WEFT_LUA_STARTUP_, 0)
end

function World:shutdown()
    drive(self, C.WEFT_LUA_SHUTDOWN_, 0)
end

---Runs one frame. If a system fails the rest still run, and the first error is raised afterwards.
---@param dt number seconds since the last
function World:update(dt)
    drive(self, C.WEFT_LUA_UPDATE_, convert.expect(dt, "number", "dt"))
end

---`update` without fixed steps, for a program that calls `step` itself.
---@param dt number
function World:updateFrame(dt)
    drive(self, C.WEFT_LUA_UPDATE_FRAME_, convert.expect(dt, "number", "dt"))
end

---Runs one fixed step, whatever the clock says.
function World:step()
    drive(self, C.WEFT_LUA_STEP_, 0)
end

---Makes everything clean, as the end of an update does.
function World:endFrame()
    C.weft_frame_end(self._c)
    check()
end

---@class weft.Time
---@field timestep number
---@field step integer fixed steps completed
---@field frame integer updates completed
---@field elapsed number
---@field fraction number how far time is into the next fixed step, from 0 up to 1
---@field dropped number seconds given up because too many steps were due

---@param fill? table
---@return weft.Time
function World:getTime(fill)
    local time = C.weft_world_time(self._c)
    fill = convert.optional(fill, "table", "the table to fill") or {}
    fill.timestep, fill.step, fill.frame = time.timestep, tonumber(time.step), tonumber(time.frame)
    fill.elapsed, fill.fraction, fill.dropped = time.elapsed, time.fraction, time.dropped
    return fill
end

---@return number timestep
---@return number pending seconds that are still to be stepped
---@return number fraction the second over the first, from 0 to 1
function World:getFixedTiming()
    local time = C.weft_world_time(self._c)
    return time.timestep, time.pending, math.min(time.pending / time.timestep, 1)
end

---Adds a phase to this world's tree, at no more than one of `parent`, `before` and `after`. With none, it runs only
---through `runPhase`.
---@param phase weft.Phase
---@return weft.Phase
function World:registerPhase(phase)
    local desc = ffi.new("weft_phase_desc")
    desc.name = convert.text(convert.expect(phase, "table", "a phase").name, "a phase's name")
    for _, place in ipairs({ "parent", "before", "after" }) do
        if phase[place] ~= nil then desc[place] = phaseNumber(self, phase[place]) end
    end
    local number = C.weft_phase_register(self._c, desc)
    check()
    self._phases[phase] = number
    return phase
end

---@param world weft.World
---@param phase any
---@param enabled boolean
local function switchPhase(world, phase, enabled)
    if phase == phases.AllGroups then
        for _, group in ipairs(phase.children) do switchPhase(world, group, enabled) end
        return
    end
    local number = phaseNumber(world, phase)
    local isFixed = number == C.WEFT_PHASE_FIXED_GROUP
    C.weft_phase_set_enabled(world._c, number, enabled and not (isFixed and world._isStranding))
    check()
    if isFixed then world._fixedGroupOff = not enabled end
end

---@param phase weft.Phase
function World:enablePhase(phase)
    switchPhase(self, phase, true)
end

---Switches off a phase, and all under it.
---@param phase weft.Phase
function World:disablePhase(phase)
    switchPhase(self, phase, false)
end

---Runs a phase or a group alone, unless it is off.
---@param phase weft.Phase
---@param dt? number 0
function World:runPhase(phase, dt)
    if phase == phases.AllGroups then
        for _, group in ipairs(phase.children) do self:runPhase(group, dt) end
        return
    end
    local number, seconds = phaseNumber(self, phase), convert.optional(dt, "number", "dt") or 0
    scopes.reclaim(self)
    runs.take(self, C.WEFT_LUA_PHASE_RUN_, number, seconds)
    errors.checkSystems()
end
