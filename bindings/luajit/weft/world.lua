-- Worlds: their life, upkeep and scopes. The other modules add the methods of their topics.

local ffi = require("ffi")
local C = require("weft.library")
local archetypes = require("weft.archetypes")
local calls = require("weft.calls")
local convert = require("weft.convert")
local errors = require("weft.errors")
local handles = require("weft.handles")
local observers = require("weft.observers")
local scopes = require("weft.scopes")
local spans = require("weft.spans")
local stranded = require("weft.stranded")
local types = require("weft.types")

local check = errors.check

---@class weft.World
---@field resources table<any, any> by keys from `newKey`
---@field _c ffi.cdata*
---@field _hooks integer reasons for which Weft may call Lua from any change
---@field _runHooks integer reasons for which it may do so from a run, between systems
---@field _recorder weft.Recording|false the one that was started, until it is closed
---@field _depth integer callbacks that are running
---@field _defers integer that the running callback has left open
---@field _loops weft.Loop[] that are open
---@field _loopCount integer
---@field _stranded table<weft.Loop, {thread?: thread, isMain: boolean}>|false
---@field _isStranding? boolean the fixed group must stay off for now
---@field _fixedGroupOff? boolean as the program has set it
---@field _spareLoop? weft.Loop|false the first of a list
---@field _guardQuery ffi.cdata* matches nothing; see weft.Loop
---@field _registered table<weft.TypeInfo, true>
---@field _named table<string, weft.TypeInfo>
---@field _archetypes table<integer, weft.Archetype>
---@field _archetypeRoom integer how many more may be listed before the freed ones are looked for
---@field _era integer goes up whenever Weft may have freed archetypes
---@field _autoCompact boolean
---@field _mailbox ffi.cdata* a weft_lua_mailbox_
---@field _outliving ffi.cdata*[] what C reads while it destroys the world
---@field _boxes (table|false)[]
---@field _boxedTypes weft.TypeInfo[] in the order of their registration
---@field _children table<table, true> objects that end with the world
---@field _unused table[]
---@field _kept table<any, any> entries that C uses
---@field _fills weft.Entry[] that may be staged
---@field _systems table<string, table>
---@field _phases table<weft.Phase, integer>
---@field _bundles table<string, weft.Bundle>
---@field _observers weft.Registry
---@field _nesting integer events that are being delivered
---@field _nestingLimit integer 0 once it has been hit, until the outermost event ends
---@field _eventsTaken integer listed events that are being delivered
---@field _hears boolean it has observers of spawns or despawns
---@field _hearsSpawns? boolean
---@field _hearsEntities? boolean it has had one of an entity's despawn
---@field _hearsEveryDespawn? boolean it has had any observer at an address that was no entity's
---@field _observesEntities? boolean it has had any observer at an address other than its own
---@field _forwards? boolean its mailbox has the callback for events
---@field _forTecs? true it is one of weft.tecs
local World = {}
World.__index = World

---@class weft.WorldConfig
---@field timestep? number seconds in a fixed step; 1/60
---@field maxEntities? integer 2^20
---@field maxFixedSteps? integer in one update; 8
---@field fixedMaxSteps? integer another name for `maxFixedSteps`, which it overrides
---@field fixedOverload? "drop"|"accumulate" whether steps beyond that limit are given up, or taken in later updates
---@field seed? integer
---@field autoCompact? boolean updates and steps free empty archetypes and unused strings as they go
---@field pipelineFactory? fun(timestep: number, runPhase: fun(phase: weft.Phase, dt?: number)): weft.Pipeline

---@class weft.Pipeline
---@field update fun(self: weft.Pipeline, dt: number, world: weft.World) replaces the order of a frame

local checkConfig = convert.options("newWorld",
    "timestep maxEntities maxFixedSteps fixedMaxSteps fixedOverload seed autoCompact pipelineFactory")

local TABLES = {
    "resources", "_loops", "_registered", "_named", "_archetypes", "_boxes", "_unused", "_kept",
    "_boxedTypes", "_fills", "_systems", "_phases", "_bundles", "_prefabs", "_elements",
}
local COUNTS = { "_hooks", "_runHooks", "_depth", "_defers", "_loopCount", "_nesting", "_eventsTaken" }

---Makes the finalizer of a world. The collector may run it while another world's error is waiting.
---@param outliving ffi.cdata*[] the mailbox first
---@return function
local function collector(outliving)
    return function()
        local earlier = errors.take()
        C.weft_lua_destroy_(outliving[1])
        errors.take()
        errors.put(earlier)
    end
end

---@param config weft.WorldConfig
---@return ffi.cdata* desc a weft_world_desc
local function describe(config)
    local desc = ffi.new("weft_world_desc", { on_error = { C.weft_error_keep, errors.kept } })
    if convert.optional(config.timestep, "number", "timestep") == 0 then errors.fail("timestep must be above 0") end
    desc.timestep = config.timestep or 0
    desc.max_entities = config.maxEntities and convert.count(config.maxEntities, "maxEntities", 1) or 0
    desc.max_fixed_steps = config.maxFixedSteps and convert.count(config.maxFixedSteps, "maxFixedSteps", 1) or 0
    if config.fixedMaxSteps ~= nil then
        desc.max_fixed_steps = convert.count(config.fixedMaxSteps, "fixedMaxSteps", 1)
    end
    desc.catch_up = config.fixedOverload == "accumulate"
    if config.fixedOverload ~= nil and config.fixedOverload ~= "drop" and not desc.catch_up then
        errors.fail('fixedOverload must be "drop" or "accumulate", not %s', convert.show(config.fixedOverload))
    end
    desc.seed = convert.integer(config.seed or 0, "seed", 0, 2 ^ 53)
    desc.auto_compact = convert.optional(config.autoCompact, "boolean", "autoCompact") or false
    return desc
end

---@param config? weft.WorldConfig
---@param class? table the world's metatable, if it has methods of its own
---@return weft.World
function World.create(config, class)
    config = checkConfig(config or {})
    local world = setmetatable({ _stranded = false, _hears = false }, class or World)
    world._receiver, world._recorder = false, false
    world._nestingLimit = C.WEFT_MAX_NESTING
    for _, name in ipairs(TABLES) do world[name] = {} end
    for _, name in ipairs(COUNTS) do world[name] = 0 end
    world._children = setmetatable({}, { __mode = "k" })
    world._observers = observers.new(world._forTecs)

    local desc = describe(config)
    world._autoCompact, world._era, world._archetypeRoom = desc.auto_compact, 0, 0
    if convert.optional(config.pipelineFactory, "function", "pipelineFactory") then
        desc.frame = C.weft_lua_own_frame_
    end
    local pointer = C.weft_world_create_abi(desc, C.WEFT_ABI)
    check()
    world._mailbox = calls.newMailbox(world, pointer)
    world._outliving = { world._mailbox }
    world._c = ffi.gc(pointer, collector(world._outliving))
    local guard = ffi.new("weft_query_desc", { name = stranded.GUARD_NAME, temp = true })
    world._guardQuery = C.weft_query_create(pointer, guard)
    check()

    if config.pipelineFactory then
        local pipeline = config.pipelineFactory(world:getTime().timestep, function(...) world:runPhase(...) end)
        convert.expect(type(pipeline) == "table" and pipeline.update or nil, "function", "a pipeline's update")
        world._pipeline = pipeline
    end
    return world
end

---Closes the loops that a `break` or an error left.
function World:_reclaimLoops()
    stranded.reclaim(self)
    scopes.reclaim(self)
    check()
end

---Makes a call that needs every scope closed.
---@param fn ffi.cdata*
---@param ... any
function World:_callQuietly(fn, ...)
    self:_reclaimLoops()
    calls.interpreted(fn, ...)
    check()
end

---Frees the world now, rather than when it is collected. Any later use of it is an error.
function World:destroy()
    scopes.reclaim(self)
    if self._depth > 0 or self._loopCount > 0 then
        errors.fail("a world cannot be destroyed inside one of its loops, systems or callbacks")
    end
    stranded.reclaim(self)
    if self._stranded then
        check()
        stranded.bequeath(self)
    else
        self:_callQuietly(C.weft_lua_destroy_, self._mailbox)
        ffi.gc(self._c, nil)
    end
    for child in pairs(self._children) do handles.revoke(child, "this belongs to a world that was destroyed") end
    for key in pairs(self) do self[key] = nil end
    handles.revoke(self, "this world was destroyed")
end

---Opens a scope: changes are staged until the last scope closes.
function World:defer()
    C.weft_defer(self._c)
    check()
    self._defers = self._defers + 1
end

---Closes one `defer`, and any loop that a `break` or an error left.
function World:commit()
    self._defers = math.max(0, self._defers - 1)
    if self._loopCount > 0 then scopes.reclaim(self) end
    -- The first raises an error where the stack has no room for a callback.
    local call = self._hooks > 0 and calls.guarded or calls.closing
    call(self, C.weft_commit, self._c)
    check()
end

---Removes every entity, and keeps systems, queries, bundles, prefabs and the world's observers.
function World:clearEntities()
    self:_reclaimLoops()
    if calls.guarded(self, C.weft_clear_entities, self._c) == C.WEFT_OK then observers.endEntities(self) end
    check()
end

---Frees spare capacity, unused strings, and empty archetypes that are unlikely to fill again.
---@return integer pruned
---@return integer shrunk
function World:compact()
    local counts = ffi.new("uint32_t[2]")
    self:_callQuietly(C.weft_compact, self._c, counts, counts + 1)
    if counts[0] > 0 then archetypes.prune(self) end
    self._elements = {}
    handles.sweep(self)
    return counts[0], counts[1]
end

---Raises an error if an invariant is broken, such as by a target that was overwritten through a column.
function World:check()
    self:_callQuietly(C.weft_world_check, self._c)
end

---@class weft.Stats
---@field entities integer
---@field archetypes integer
---@field components integer types in use
---@field systems integer
---@field bytes integer held by Weft
---@field fixedStepsDropped integer given up so far because too many were due in one update
---@field fixedTimeDropped number the same in seconds

---@param fill? table
---@return weft.Stats
function World:getStats(fill)
    local stats = C.weft_world_stats(self._c)
    fill = convert.optional(fill, "table", "the table to fill") or {}
    fill.entities, fill.archetypes, fill.components = stats.entities, stats.archetypes, stats.components
    fill.systems, fill.bytes = stats.systems, tonumber(stats.bytes)
    local time = C.weft_world_time(self._c)
    fill.fixedStepsDropped, fill.fixedTimeDropped = math.floor(time.dropped / time.timestep + 0.5), time.dropped
    return fill
end

---Visits every archetype, empty ones too, inside a scope.
---@param callback fun(archetype: weft.Archetype)
function World:forEachArchetype(callback)
    convert.expect(callback, "function", "the callback")
    spans.visit(self, spans.list(self, C.weft_archetypes_each, self._c), function(archetype) callback(archetype) end)
end

---Iterates over the archetypes that have a type and hold rows. Opens no scope.
---@param container weft.Component
---@return weft.Iterator
function World:findArchetypes(container)
    local handle = types.known(self, types.expectColumn(types.of(container), "a query"))
    local step = handle and spans.archetypes(self, C.weft_archetypes_with_raw, self._c, handle)
        or archetypes.iterate({})
    return function()
        local archetype = step()
        if archetype then return archetype, archetype:count(), archetype.entities end
    end
end

---Iterates over the archetypes that changed since the last update ended.
---@return fun(): weft.Archetype?
function World:dirtyArchetypes()
    return spans.archetypes(self, C.weft_archetypes_dirty, self._c)
end

local RANDOM = ffi.new("weft_type", { name = "weft_random" })

---As `math.random`, from the generator that hashes, checkpoints and saves cover.
---@param least? integer
---@param most? integer
---@return number
function World:random(least, most)
    local generator = C.weft_resource_mut_raw(self._c, RANDOM)
    check()
    if least == nil then return C.weft_random_float(generator) end
    if most == nil then least, most = 1, least end
    convert.integer(least, "the lower bound", -2 ^ 52, 2 ^ 52)
    convert.integer(most, "the upper bound", least, least + 2 ^ 32 - 2)
    return least + C.weft_random_below(generator, most - least + 1)
end

return World
