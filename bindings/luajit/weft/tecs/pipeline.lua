-- The scheduler of a weft.tecs world that brings none. It notes the program's changes, and hands them to Weft's
-- schedule when the next update or run of a phase begins, so a frame goes on as it began.

local C = require("weft.library")
local Base = require("weft.world")
local conditions = require("weft.conditions")
local convert = require("weft.convert")
local errors = require("weft.errors")
local inboxes = require("weft.inboxes")
local ordering = require("weft.tecs.ordering")
local phases = require("weft.tecs.phases")

---@class tecs.System
---@field name string
---@field coreName string in Weft's schedule
---@field run fun(dt: number, world: tecs.World)
---@field runIf? weft.Condition
---@field before string[]
---@field after string[]
---@field receives? weft.Component[]
---@field lane tecs.Lane
---@field follows? tecs.System|false|"old" what Weft's schedule has it run after; nil until it is there, and "old" while
---that has the one whose inboxes it takes over

---What a pipeline has of one phase.
---@class tecs.Lane
---@field phase weft.Phase that stands for it in Weft's schedule
---@field systems tecs.System[]
---@field isOn boolean
---@field isKnown boolean Weft's schedule has the phase
---@field isStale boolean Weft's schedule does not have the systems as they are

---@class tecs.Pipeline
---@field count integer of systems
---@field fixedTimestep number
---@field fixedAccumulator number seconds that are still to be stepped; it can only be read
---@field _world tecs.World
---@field _lanes table<integer, tecs.Lane> by position
---@field _listedLanes tecs.Lane[]
---@field _systems table<string, tecs.System>
---@field _removed string[] that Weft's schedule still has
---@field _unnamed integer
---@field _hasNewSystems boolean
---@field _hasNewPhases boolean or new switches
local Pipeline = {}

local PIPELINE = {
    __index = function(self, key)
        if key == "fixedAccumulator" then return (select(2, self._world:getFixedTiming())) end
        return Pipeline[key]
    end,
}

---@param dt number
---@param world tecs.World
local function compose(dt, world)
    Base.runPhase(world, phases.PostUpdate, dt)
end

---Weft's system that places children, under the name that Tecs' programs know. This pipeline leaves it in Weft's
---schedule. Any other has it run from there, where it is alone in its phase.
---@return weft.SystemConfig
function Pipeline.composer()
    return { name = "RelativeTransform", phase = phases.PostUpdate, run = compose }
end

---@param self tecs.Pipeline
---@param position integer
---@param phase weft.Phase
local function addLane(self, position, phase)
    local lane = { phase = phase, systems = {}, isOn = true, isKnown = phase._builtin ~= nil, isStale = false }
    self._lanes[position] = lane
    table.insert(self._listedLanes, lane)
end

---@param world tecs.World
---@return tecs.Pipeline
function Pipeline.create(world)
    local self = setmetatable({
        -- Tecs also counts a system that watches for moved parents, which a query does here.
        count = 1,
        fixedTimestep = world:getFixedTiming(),
        _world = world, _lanes = {}, _listedLanes = {}, _systems = {}, _removed = {}, _unnamed = 0,
        _hasNewSystems = false, _hasNewPhases = false,
    }, PIPELINE)
    for position, phase in ipairs(phases.index) do
        if phase._builtin then addLane(self, position, phase) end
    end
    return self
end

---@param phase any
---@return weft.Phase
local function expectPhase(phase)
    if type(phase) ~= "table" then errors.fail("expected one of tecs.phases, not %s", convert.show(phase)) end
    return phase
end

---@param names any
---@param what string
---@param own string
---@return string[] others
local function otherNames(names, what, own)
    local others = {}
    for _, name in ipairs(convert.expect(names or {}, "table", what)) do
        if convert.text(name, "a system's name") ~= own then others[#others + 1] = name end
    end
    return others
end

---@param self tecs.Pipeline
---@return string
local function inventName(self)
    local name
    repeat
        self._unnamed = self._unnamed + 1
        name = "system " .. self._unnamed
    until not self._systems[name]
    return name
end

---@param self tecs.Pipeline
---@param system tecs.System
---@return integer index that it had in its lane
local function withdraw(self, system)
    local lane, index = system.lane, 1
    while lane.systems[index] ~= system do index = index + 1 end
    table.remove(lane.systems, index)
    if system.run == compose or system.follows ~= nil then table.insert(self._removed, system.coreName) end
    self._systems[system.name], self.count = nil, self.count - 1
    lane.isStale, self._hasNewSystems = true, true
    return index
end

---@param config weft.SystemConfig is given a name if it has none
---@return string name
function Pipeline:addSystem(config)
    convert.expect(config.run, "function", "run")
    local lane = self._lanes[expectPhase(config.phase).position]
    if not lane then
        errors.fail("the phase %s is a group, or is not registered in this world", convert.show(config.phase.name))
    end
    local receives = inboxes.eventsOf(config)[1] and { unpack(config.receives) }
    local name = config.name and convert.text(config.name, "a system's name") or inventName(self)
    local system = {
        name = name, coreName = config.run == compose and "weft.transforms" or name, lane = lane, receives = receives,
        run = config.run, runIf = config.runIf and conditions.expect(config.runIf) or nil,
        before = otherNames(config.before, "before", name), after = otherNames(config.after, "after", name),
    }
    local old = self._systems[name]
    if old and not config.replace then errors.fail("a system named %q already exists; choose another name", name) end
    if receives and old and old.receives and old.lane == lane and old.follows ~= nil then
        old.follows, system.follows = nil, "old"
    end
    local index = old and withdraw(self, old)
    table.insert(lane.systems, old and old.lane == lane and index or #lane.systems + 1, system)
    config.name, self._systems[name], self.count = name, system, self.count + 1
    lane.isStale, self._hasNewSystems = true, true
    -- Its inboxes are to take what is emitted before the next update. That meets any error again, and raises it.
    if receives and self._world._depth == 0 then pcall(Pipeline.apply, self) end
    return name
end

---@param name string
function Pipeline:removeSystem(name)
    withdraw(self, self._systems[name] or errors.fail("the system %s was not found", convert.show(name)))
end

---@param phase weft.Phase
function Pipeline:registerPhase(phase)
    if not expectPhase(phase).position then
        table.insert(phases.index, phase)
        phase.position = #phases.index
    end
    if self._lanes[phase.position] then return end
    addLane(self, phase.position, { name = ("%s (%s)"):format(phase.name or "phase", phase.position) })
    self._hasNewPhases = true
end

---Only phases that hold systems are switched, so time passes whatever is off, and each can be switched on alone.
---@param self tecs.Pipeline
---@param phase weft.Phase
---@param isOn boolean
local function switch(self, phase, isOn)
    local lane = self._lanes[expectPhase(phase).position]
    if lane then lane.isOn, self._hasNewPhases = isOn, true end
    for _, child in ipairs(phase.children or {}) do switch(self, child, isOn) end
end

---@param phase weft.Phase
function Pipeline:enablePhase(phase)
    switch(self, phase, true)
end

---@param phase weft.Phase
function Pipeline:disablePhase(phase)
    switch(self, phase, false)
end

---@return boolean[] switches by position
function Pipeline:switches()
    local switches = {}
    for position in ipairs(phases.index) do
        local lane = self._lanes[position]
        switches[position] = not lane or lane.isOn
    end
    return switches
end

---@param switches boolean[]
function Pipeline:setSwitches(switches)
    for position, isOn in ipairs(switches) do
        if self._lanes[position] then self._lanes[position].isOn = isOn == true end
    end
    self._hasNewPhases = true
end

---Weft takes no new phase while one runs, so that waits, with its systems, for a call from outside.
---@param self tecs.Pipeline
local function applyPhases(self)
    local world, isWaiting = self._world, false
    for _, lane in ipairs(self._listedLanes) do
        if not lane.isKnown and world._depth == 0 then
            Base.registerPhase(world, lane.phase)
            lane.isKnown, self._hasNewSystems = true, self._hasNewSystems or lane.isStale
        end
        if lane.isKnown then
            local set = lane.isOn and Base.enablePhase or Base.disablePhase
            set(world, lane.phase)
        else
            isWaiting = true
        end
    end
    self._hasNewPhases = isWaiting
end

---As many names as fit a system's desc, in Weft's spelling. They follow from the order, and serve `checkSchedule`.
---@param self tecs.Pipeline
---@param names string[]
---@param first? tecs.System|false
---@return string[]
local function constraints(self, names, first)
    local list = { first and first.coreName or nil }
    for i = 1, math.min(#names, C.WEFT_MAX_TERMS - 1) do
        local named = self._systems[names[i]]
        list[#list + 1] = named and named.coreName or names[i]
    end
    return list
end

---What Weft's schedule is given of a system, but for its place.
---@param system tecs.System
---@return weft.SystemConfig
local function configOf(system)
    return {
        name = system.coreName, phase = system.lane.phase, run = system.run, runIf = system.runIf,
        receives = system.receives, replace = true,
    }
end

---Has Weft run a system straight after another.
---@param self tecs.Pipeline
---@param system tecs.System
---@param previous tecs.System|false
local function place(self, system, previous)
    local world, config = self._world, configOf(system)
    config.before, config.after = constraints(self, system.before), constraints(self, system.after, previous)
    if system.run == compose then
        C.weft_lua_system_move_(world._c, world:_describeSystem(config))
        errors.check()
    else
        Base.addSystem(world, config)
    end
    system.follows = previous
end

---Each system is placed after one that has its place already, so Weft never meets a cycle on the way.
---@param self tecs.Pipeline
local function applySystems(self)
    while #self._removed > 0 do Base.removeSystem(self._world, table.remove(self._removed)) end
    for _, lane in ipairs(self._listedLanes) do
        if lane.isStale and lane.isKnown then
            lane.systems = ordering.sorted(lane.systems)
            for _, system in ipairs(lane.systems) do
                -- The constraints of the one that it replaces must not stand in the way of the others.
                if system.follows == "old" then Base.addSystem(self._world, configOf(system)) end
            end
            for i, system in ipairs(lane.systems) do
                local previous = lane.systems[i - 1] or false
                if system.follows ~= previous then place(self, system, previous) end
            end
            lane.isStale = false
        end
    end
    self._hasNewSystems = false
end

---Brings Weft's schedule up to date.
function Pipeline:apply()
    if self._hasNewPhases then applyPhases(self) end
    if self._hasNewSystems then applySystems(self) end
end

---@param dt number
function Pipeline:update(dt)
    Pipeline.apply(self)
    Base.update(self._world, dt)
end

---@param self tecs.Pipeline
---@param phase weft.Phase
---@param dt number
local function runUnder(self, phase, dt)
    if phase.children then
        for _, child in ipairs(phase.children) do
            local lane = self._lanes[child.position]
            if lane and lane.isOn then runUnder(self, child, dt) end
        end
        return
    end
    local lane = self._lanes[phase.position]
    if not lane then return end
    if self._hasNewPhases then applyPhases(self) end
    if not lane.isKnown then
        errors.fail("the phase %s was registered by a system, and can run once that has returned", lane.phase.name)
    end
    Base.runPhase(self._world, lane.phase, dt)
end

---Runs a phase, or each child of a group that has a position, which the built-in groups have not.
---@param phase weft.Phase
---@param dt number
function Pipeline:run(phase, dt)
    Pipeline.apply(self)
    runUnder(self, expectPhase(phase), dt)
end

return Pipeline
