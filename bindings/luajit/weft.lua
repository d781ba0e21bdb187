-- Weft for LuaJIT: `local tecs = require("weft")`.

if not jit then error("Weft's Lua binding needs LuaJIT; run it with luajit", 2) end

-- Under a name such as lib.weft, this file only stands for the module `weft`.
local prefix = ... ~= "weft" and ... and (...):gsub("[./]init$", "")
if prefix and pcall(require, prefix .. ".prefix") then return require("weft") end

local ffi = require("ffi")
local C = require("weft.library")
local World = require("weft.world")
local builtins = require("weft.builtins")
local keys = require("weft.keys")

require("weft.batches")
require("weft.buffers")
require("weft.bundles")
require("weft.entities")
require("weft.events")
require("weft.inboxes")
require("weft.prefabs")
require("weft.queries")
require("weft.recordings")
require("weft.relationships")
require("weft.rollback")
require("weft.saves")
require("weft.snapshots")
require("weft.sorting")
require("weft.states")
require("weft.systems")
require("weft.trackers")

---@class weft.Module
---@field newFFIComponent fun(config: weft.TypeConfig): weft.Component a C struct
---@field newComponent fun(config: weft.TypeConfig): weft.Component a Lua table
---@field newScalarComponent fun(config: weft.TypeConfig): weft.Component a number, boolean or string
---@field newTagComponent fun(config: weft.TypeConfig): weft.Component
---@field newFFIRelationship fun(config: weft.TypeConfig): weft.Component an edge with a C struct
---@field newRelationship fun(config: weft.TypeConfig): weft.Component an edge alone, or with a Lua table
---@field newEvent fun(event: weft.TypeConfig|table): weft.Component
---@field newFFIEvent fun(event: weft.TypeConfig|table, fields?: string[][]): weft.Component
---@field componentByName fun(name: string): weft.Component?
---@field findComponentByName fun(name: string): weft.Component?
---@field getComponentById fun(id: integer): weft.Component?
---@field findComponentById fun(id: integer): weft.Component?
---@field declaredComponents fun(): table<string, weft.Component> a new table, by name
---@field ecs weft.Module the module itself
local weft = {
    version = ffi.string(C.weft_version()),
    newWorld = function(config) return World.create(config) end,
    newMessageBus = require("weft.messages"),
    builtins = builtins,
    MAX_ENTITIES = 2 ^ 22,
    DEFAULT_MAX_ENTITIES = 2 ^ 20,
    phases = require("weft.phases"),
    runif = require("weft.conditions").runif,
}
weft.ecs = weft

weft.newKey, weft.findKey, weft.listKeys, weft.newContext = keys.new, keys.find, keys.list, keys.newContext

for name, value in pairs(require("weft.lookups").of(false)) do weft[name] = value end
for name, constructor in pairs(require("weft.declare").constructors) do weft[name] = constructor end
for name, constructor in pairs(require("weft.eventtypes").constructors) do weft[name] = constructor end
for name, container in pairs(builtins) do weft[name] = container end

return weft
