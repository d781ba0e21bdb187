-- A world's methods for edges, and the walks along them.

local C = require("weft.library")
local archetypes = require("weft.archetypes")
local callbacks = require("weft.callbacks")
local calls = require("weft.calls")
local convert = require("weft.convert")
local check = require("weft.errors").check
local types = require("weft.types")
local values = require("weft.values")

local entity = convert.entity

---@class weft.World
local World = require("weft.world")

---@param world weft.World
---@param id any
---@param relationship weft.Component
---@param after weft.Entity
---@return weft.Instance?
local function nextEdge(world, id, relationship, after)
    local info = types.of(relationship)
    local place = C.weft_next_edge_raw(world._c, entity(id), types.use(world, info), after)
    check()
    return values.decode(world, info, place)
end

---The entity's edge with the lowest target.
---@param id weft.Entity
---@param relationship weft.Component
---@return weft.Instance?
function World:getFirstRelationship(id, relationship)
    return nextEdge(self, id, relationship, 0)
end

---Iterates over an entity's edges, by ascending target.
---@param id weft.Entity
---@param relationship weft.Component
---@return fun(): weft.Instance?
function World:edges(id, relationship)
    local after = 0
    return function()
        local edge = nextEdge(self, id, relationship, after)
        after = edge and edge.target or after
        return edge
    end
end

local onVisit = callbacks.define("bool (*)(weft_entity, uint32_t, int)", function(visited, depth, id)
    local entry = callbacks.entries[id]
    local ok, result = callbacks.run(entry.world, entry.visit, tonumber(visited), depth, entry.context)
    return ok and result ~= false
end)

---@param world weft.World
---@param entry table with `visit`, which gets an entity, its depth and `context`
---@param fn ffi.cdata* one of Weft's walks
---@param id any
---@param relationship weft.Component
---@param maxDepth? integer for the walk that takes one
local function walk(world, entry, fn, id, relationship, maxDepth)
    local handle = types.use(world, types.of(relationship))
    local ctx = callbacks.register(world, entry).ctx
    if maxDepth then
        calls.interpreted(fn, world._c, entity(id), handle, maxDepth, onVisit(), ctx)
    else
        calls.interpreted(fn, world._c, entity(id), handle, onVisit(), ctx)
    end
    callbacks.entries[entry.id] = nil
    check()
end

---Visits the entities that have an edge to `id`, in the order they were linked, inside a scope.
---@param id weft.Entity
---@param relationship weft.Component sparse, or with a reverse index
---@param callback fun(source: weft.Entity, context: any)
---@param context? any
function World:targets(id, relationship, callback, context)
    convert.expect(callback, "function", "the callback")
    walk(self, { visit = function(source) callback(source, context) end }, C.weft_sources_raw, id, relationship)
end

---Iterates depth first over what is under `root` when this is called. Opens no scope, so the loop may be left early.
---@param root weft.Entity
---@param relationship weft.Component sparse, or with a reverse index
---@return fun(): integer?, weft.Entity depth and entity
function World:traverse(root, relationship)
    local found = {}
    local function visit(visited, depth)
        found[#found + 1] = depth
        found[#found + 1] = visited
    end
    walk(self, { visit = visit }, C.weft_traverse_raw, root, relationship)
    local step = archetypes.iterate(found)
    return function() return step(), step() end
end

---Visits an entity's ancestors, nearest first, inside a scope.
---@param id weft.Entity
---@param relationship weft.Component
---@param callback fun(ancestor: weft.Entity, depth: integer, context: any): boolean? false stops the walk
---@param context? any
---@param maxDepth? integer 100; going further is an error
function World:walkUp(id, relationship, callback, context, maxDepth)
    local entry = { visit = convert.expect(callback, "function", "the callback"), context = context }
    walk(self, entry, C.weft_walk_up_raw, id, relationship, maxDepth and convert.count(maxDepth, "maxDepth", 1) or 0)
end
