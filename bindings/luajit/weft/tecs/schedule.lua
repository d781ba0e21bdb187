-- The game loop of a weft.tecs world, which forwards to its pipeline.

local Pipeline = require("weft.tecs.pipeline")
local World = require("weft.tecs.world")
local archetypes = require("weft.archetypes")
local convert = require("weft.convert")
local errors = require("weft.errors")
local handles = require("weft.handles")
local phases = require("weft.tecs.phases")
local stranded = require("weft.stranded")

---@class tecs.World
---@field pipeline tecs.Pipeline|table
---@field _ownPipeline tecs.Pipeline|false the same, unless it is the program's

table.insert(World._setups, function(world, config)
    local factory = convert.optional(config.pipelineFactory or nil, "function", "pipelineFactory")
    world._ownPipeline = not factory and Pipeline.create(world)
    world.pipeline = world._ownPipeline or convert.expect(factory((world:getFixedTiming())), "table", "a pipeline")
    world:addSystem(Pipeline.composer())
end)

---@param config weft.SystemConfig
---@return string? name as the pipeline gives it
function World:addSystem(config)
    return self.pipeline:addSystem(convert.expect(config, "table", "a system's config"))
end

---@param name string
function World:removeSystem(name)
    self.pipeline:removeSystem(name)
end

---@param phase weft.Phase
---@return weft.Phase
function World:registerPhase(phase)
    self.pipeline:registerPhase(phase)
    return phase
end

---@param phase weft.Phase
function World:enablePhase(phase)
    self.pipeline:enablePhase(phase)
end

---@param phase weft.Phase
function World:disablePhase(phase)
    self.pipeline:disablePhase(phase)
end

---@param phase weft.Phase
---@param dt? number 0
function World:runPhase(phase, dt)
    self.pipeline:run(phase, dt or 0, self)
end

function World:startup()
    self.pipeline:run(phases.StartupGroup, 0, self)
end

function World:shutdown()
    self.pipeline:run(phases.ShutdownGroup, 0, self)
end

---Does for a pipeline of the program's what an update does around its systems.
---@param world tecs.World
---@param dt number
local function updateThroughProgram(world, dt)
    if world._depth == 0 then
        stranded.endLoops(world)
        handles.sweep(world)
    end
    world:commit()
    world.pipeline:update(dt, world)
    world:endFrame()
    archetypes.tidy(world)
end

---@param dt number seconds since the last
function World:update(dt)
    if self._ownPipeline then
        self.pipeline:update(dt, self)
    else
        updateThroughProgram(self, dt)
    end
end

-- Tecs lacks these, and they go to Weft's schedule directly.
for _, name in ipairs({ "step", "updateFrame", "syncTest", "checkSchedule" }) do
    local method = World[name]
    World[name] = function(self, ...)
        if self._ownPipeline then self._ownPipeline:apply() end
        method(self, ...)
    end
end

local keepSchedule = World._keepSchedule

---@return fun() restore
function World:_keepSchedule()
    local pipeline = self._ownPipeline or errors.fail("this world's pipeline takes its own steps, which Weft can "
        .. "neither record nor replay; create the world without pipelineFactory")
    pipeline:apply()
    local switches, restore = pipeline:switches(), keepSchedule(self)
    return function()
        restore()
        pipeline:setSwitches(switches)
    end
end

local getStats = World.getStats

---@param fill? table
---@return weft.Stats
function World:getStats(fill)
    local stats = getStats(self, fill)
    stats.systems = self.pipeline.count
    return stats
end

---Which phases are on, for a snapshot.
---@return boolean[]? switches nil if the pipeline is the program's
function World:_phaseSwitches()
    return self._ownPipeline and self._ownPipeline:switches() or nil
end

---@param switches any what `_phaseSwitches` gave
function World:_restorePhaseSwitches(switches)
    if self._ownPipeline and type(switches) == "table" then self._ownPipeline:setSwitches(switches) end
end
