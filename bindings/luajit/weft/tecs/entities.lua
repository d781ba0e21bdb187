-- Entities, batches and walks, where Tecs' rules differ from Weft's.

local C = require("weft.library")
local Base = require("weft.world")
local builtins = require("weft.builtins")
local calls = require("weft.calls")
local convert = require("weft.convert")
local entities = require("weft.entities")
local errors = require("weft.errors")
local keys = require("weft.tecs.keys")
local types = require("weft.types")
local values = require("weft.values")

local change, entity, prepare = entities.change, convert.entity, entities.prepare

---@class tecs.World
local World = require("weft.tecs.world")

local KEY = types.of(builtins.Key)

---In a scope, a component that the entity has is written at once, unless the entity has another change staged.
---@param id weft.Entity
---@param value weft.Instance
---@param scalar? any
function World:set(id, value, scalar)
    local info, instance = entities.toSet(value)
    if info.isRelationship and not values.expectTarget(self, info, instance) then
        -- It takes the place of an exclusive edge, as it would have if its target had died a moment later.
        if info.flags.exclusive then self:remove(id, info.container) end
        return
    end
    if info.name == KEY.name then keys.claim(self, id, instance and instance.value or scalar) end
    local handle = prepare(self, entity(id), info)
    if entities.replaceTable(self, entity(id), info, instance, scalar, true) then return end
    change(self, C.weft_lua_set_at_once_, self._mailbox, entity(id), handle, values.one(self, info, instance, scalar))
end

---@param id weft.Entity
---@param container weft.Component
---@param extra nil
function World:add(id, container, extra)
    local handle = prepare(self, entity(id), entities.toAdd(container, extra))
    change(self, C.weft_lua_add_, self._mailbox, entity(id), handle)
end

---@param id weft.Entity
---@param component weft.Component
function World:remove(id, component)
    local info, target = types.splitEdge(component)
    if info.name == KEY.name then keys.release(self, id) end
    change(self, C.weft_lua_remove_, self._mailbox, entity(id), types.use(self, info), target or 0)
end

---All that will cascade from the entity is despawning at once too, and every event comes before anything is removed.
---@param id weft.Entity
function World:despawn(id)
    if self._hears then calls.reserveStack() end
    calls.guarded(self, C.weft_lua_despawn_tree_, self._mailbox, entity(id))
    errors.check()
end

World.despawnTree = World.despawn

---The target of an edge is not alive until it is spawned.
---@param id? weft.Entity
---@return boolean
function World:isAlive(id)
    return C.weft_is_alive(self._c, entity(id)) and not C.weft_lua_is_unfilled_(self._c, id)
end

---What cannot be written in place is given as `get` gives it.
---@param id? weft.Entity
---@param component weft.Component
---@return any
function World:getMut(id, component)
    local info = types.split(component)
    local isReadOnly = info.isRelationship and info.flags.sparse or info.name == KEY.name
    return (isReadOnly and Base.get or Base.getMut)(self, id, component)
end

---Does nothing if the entity is dead or lacks the type.
---@param id weft.Entity
---@param container weft.Component
function World:markComponentDirty(id, container)
    if self:has(id, container) then Base.markComponentDirty(self, id, container.componentType) end
end

---@param containers any
local function refuseKey(containers)
    for _, container in ipairs(convert.terms(containers, "the list of types")) do
        if types.of(container).name == KEY.name then
            errors.fail("a batch spawn cannot give a Key, since each must differ; spawn or set each one")
        end
    end
end

---@param count integer
---@param containers weft.Component[]
---@param callback? weft.RowsCallback
---@return weft.Entity? first
---@return weft.Entity[]? ids
function World:batchSpawn(count, containers, callback)
    refuseKey(containers)
    return Base.batchSpawn(self, count, containers, callback)
end

---@param ids weft.Entity[]
---@param containers weft.Component[]
---@param callback? weft.RowsCallback
function World:batchSpawnAt(ids, containers, callback)
    refuseKey(containers)
    Base.batchSpawnAt(self, ids, containers, callback)
end

---Picks its rows and emits their events at the call, in a scope too.
---@param query weft.Query
function World:batchDespawn(query)
    -- Weft's own batch would have to call back with the events.
    local listsEvents = self._hears and self._hooks == 0
    if not (listsEvents or C.weft_is_staging(self._c)) then return Base.batchDespawn(self, query) end
    self:_changeEach(query, function(id)
        calls.guarded(self, C.weft_lua_despawn_tree_, self._mailbox, id)
    end)
end

---Every match gets the same table, and a key can be given to a query's only match.
---@param query weft.Query
---@param value weft.Instance
---@param callback? weft.RowsCallback
function World:batchSet(query, value, callback)
    local info, instance = types.split(value)
    self:_queryPointer(query)
    if callback or not instance then return Base.batchSet(self, query, value, callback) end
    local isLoneKey = info.name == KEY.name and query:count() <= 1
    local isLeftOut = not values.expectTarget(self, info, instance)
    if isLoneKey or isLeftOut then
        self:_changeEach(query, function(id) self:set(id, instance) end)
    elseif info.isBoxed and info.isSparseComponent then
        Base.batchSet(self, query, info.container, function(archetype, first, last)
            for row = first, last do entities.overwriteSparse(self, archetype.entities[row], instance) end
        end)
    elseif info.isBoxed and not info.isRelationship then
        Base.batchSet(self, query, info.container, function(archetype, first, last)
            local column = archetype:getMut(info.container)
            for row = first, last do column[row] = instance end
        end)
    else
        Base.batchSet(self, query, instance)
    end
end

---The root's own sources are at depth 0.
---@param root weft.Entity
---@param relationship weft.Component
---@return fun(): integer?, weft.Entity depth and entity
function World:traverse(root, relationship)
    local step = Base.traverse(self, root, relationship)
    return function()
        local depth, id = step()
        return depth and depth - 1, id
    end
end
