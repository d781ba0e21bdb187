-- Run conditions: what a system's `runIf` takes, and its translation for Weft.

local C = require("weft.library")
local callbacks = require("weft.callbacks")
local convert = require("weft.convert")
local errors = require("weft.errors")

---@alias weft.Condition table|fun(dt: number, world: weft.World, system: string): any

local Condition = {}

local onTest = callbacks.define("bool (*)(int, double, int)", function(_, dt, id)
    local entry = callbacks.entries[id]
    local ok, result = callbacks.runInSystem(entry.system, entry.test, dt, entry.world, entry.system.name)
    return ok and result and true or false
end)

local conditions = {}

---@param condition any
---@param system weft.Entry keeps the predicates' entries
---@return ffi.cdata* condition a weft_condition
function conditions.build(condition, system)
    if getmetatable(condition) == Condition then return condition.build(system) end
    convert.expect(condition, "function", "a run condition that is not from runif")
    local entry = callbacks.register(system.world, { test = condition, system = system })
    system[#system + 1] = entry
    return C.weft_if(onTest(), entry.ctx)
end

---@param build fun(system: weft.Entry): ffi.cdata*
---@return weft.Condition
local function define(build)
    return setmetatable({ build = build }, Condition)
end

local runif = {}
conditions.runif = runif

---Once, after a delay.
---@param seconds number
---@return weft.Condition
function runif.after(seconds)
    convert.expect(seconds, "number", "the delay")
    return define(function() return C.weft_if_after(seconds) end)
end

---Every interval, each one longer or shorter by up to `jitter` seconds.
---@param seconds number
---@param jitter? number
---@return weft.Condition
function runif.every(seconds, jitter)
    convert.expect(seconds, "number", "the interval")
    convert.optional(jitter, "number", "the jitter")
    return define(function() return C.weft_if_every(seconds, jitter or 0) end)
end

---At once, and then no sooner than `seconds` after the last time.
---@param seconds number
---@return weft.Condition
function runif.cooldown(seconds)
    convert.expect(seconds, "number", "the cooldown")
    return define(function() return C.weft_if_cooldown(seconds) end)
end

---While this state is on top of the stack.
---@param name string
---@return weft.Condition
function runif.inState(name)
    convert.text(name, "a state's name")
    return define(function() return C.weft_if_state(name) end)
end

---@param condition weft.Condition
---@return weft.Condition
function runif.negate(condition)
    return define(function(system) return C.weft_if_not_ref(conditions.build(condition, system)) end)
end

---@param join ffi.cdata*
---@return fun(first: weft.Condition, second: weft.Condition): weft.Condition
local function joined(join)
    return function(first, second, third)
        if third ~= nil then errors.fail("both and either take two conditions; nest them for more") end
        return define(function(system)
            return join(conditions.build(first, system), conditions.build(second, system))
        end)
    end
end

runif.both, runif.either = joined(C.weft_if_and_ref), joined(C.weft_if_or_ref)

return conditions
