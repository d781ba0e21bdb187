-- A world's methods for entities and their components.

local ffi = require("ffi")
local C = require("weft.library")
local calls = require("weft.calls")
local convert = require("weft.convert")
local errors = require("weft.errors")
local types = require("weft.types")
local values = require("weft.values")

local check, entity, guarded = errors.check, convert.entity, calls.guarded

---@class weft.World
local World = require("weft.world")

---@param world weft.World
---@param at weft.Entity or 0 for a new ID
---@param ... weft.Instance
---@return weft.Entity
local function spawn(world, at, ...)
    local mailbox = world._mailbox
    if world._hearsSpawns then calls.reserveStack() end
    local list, count, markers, key = values.list(world, at ~= 0, nil, ...)
    if key then world._spawnedKey = key end
    local id
    if at == 0 and not (markers or world._hearsSpawns) then
        id = guarded(world, C.weft_spawn_raw, world._c, list, count)
    else
        id = guarded(world, C.weft_lua_spawn_, mailbox, at, list, count, markers)
    end
    if key then world:_noteSpawnedKey(tonumber(id)) end
    check()
    return tonumber(id) --[[@as weft.Entity]]
end

---Creates an entity. In a scope the ID takes calls at once, but is not alive until the scope closes.
---@param ... weft.Instance instances, or containers for their defaults
---@return weft.Entity
function World:spawn(...)
    return spawn(self, 0, ...)
end

---Spawns under a chosen ID. An edge to an ID whose slot is free places a `Placeholder` there, for a later call to fill.
---@param id weft.Entity
---@param ... weft.Instance
function World:spawnAt(id, ...)
    spawn(self, convert.integer(id, "the ID of a spawnAt", 1, 2 ^ 53), ...)
end

---Spawns a copy of an entity, without its key. Edges and `entity` fields that name a copied entity name its copy.
---@param id weft.Entity
---@param withChildren? boolean
---@return weft.Entity
function World:clone(id, withChildren)
    local copy = calls.announcing(self, C.weft_clone, self._c, entity(id), withChildren and true or false)
    check()
    return tonumber(copy) --[[@as weft.Entity]]
end

---@param id weft.Entity
function World:despawn(id)
    if self._hears then calls.reserveStack() end
    if not guarded(self, C.weft_lua_despawn_, self._mailbox, entity(id)) then
        calls.announcing(self, C.weft_despawn, self._c, id)
    end
    check()
end

---The same, but in a scope all that will cascade from the entity is despawning at once too, and has its event.
---@param id weft.Entity
function World:despawnTree(id)
    local call = C.weft_is_staging(self._c) and guarded or calls.announcing
    if self._hears then calls.reserveStack() end
    call(self, C.weft_despawn_tree, self._c, entity(id))
    check()
end

---@param id? weft.Entity
---@return boolean
function World:isAlive(id)
    return C.weft_is_alive(self._c, entity(id))
end

---Whether the entity was despawned, and its removal still waits.
---@param id? weft.Entity
---@return boolean
function World:isDespawning(id)
    return C.weft_is_despawning(self._c, entity(id))
end

---One line with the ID and every component and edge, for logs. A Lua-table value shows only as a size.
---@param id? weft.Entity
---@return string
function World:entityText(id)
    local size = tonumber(C.weft_entity_text(self._c, entity(id), nil, 0)) + 1
    local text = ffi.new("char[?]", size)
    C.weft_entity_text(self._c, entity(id), text, size)
    return ffi.string(text)
end

---The entity that has this `Key`.
---@param key string
---@return weft.Entity?
function World:byKey(key)
    return convert.fromEntity(C.weft_key_find(self._c, convert.text(key, "the key")))
end

---The same, but an error if there is none.
---@param key string
---@return weft.Entity
function World:requireKey(key)
    return self:byKey(key)
        or errors.fail("no entity has the key %s; use byKey where there may be none", convert.show(key))
end

---@param world weft.World
---@param id any
---@param info weft.TypeInfo
---@param target? weft.Entity
---@param get ffi.cdata*
---@param getEdge ffi.cdata*
---@return ffi.cdata*? place
local function find(world, id, info, target, get, getEdge)
    local pointer, handle, place = world._c, types.known(world, info), nil
    id = entity(id)
    if handle and target then
        place = getEdge(pointer, id, handle, target)
    elseif handle then
        place = get(pointer, id, handle)
    end
    check()
    return place
end

---A component to read; nil if the entity is dead or lacks it. A struct is a reference into Weft's storage, good until
---the next structural change is applied.
---@param id? weft.Entity
---@param component weft.Component or an edge, for the one with that target
---@return any
function World:get(id, component)
    local info, target = types.splitEdge(component)
    types.expectOneValue(info, "world:buffer")
    return values.decode(self, info, find(self, id, info, target, C.weft_get_raw, C.weft_get_edge_raw))
end

---The same for writing; marks the column dirty.
---@param id? weft.Entity
---@param component weft.Component
---@return any
function World:getMut(id, component)
    local info, target = types.splitEdge(component)
    types.expectOneValue(info, "world:bufferMut")
    return values.decode(self, info, find(self, id, info, target, C.weft_get_mut_raw, C.weft_get_edge_mut_raw))
end

---@param id? weft.Entity
---@param component weft.Component or an edge, to ask for its target
---@return boolean
function World:has(id, component)
    local info, target = types.splitEdge(component)
    if target then return find(self, id, info, target, C.weft_get_raw, C.weft_get_edge_raw) ~= nil end
    local pointer, handle = self._c, types.known(self, info)
    id = entity(id)
    local has = handle ~= nil and C.weft_has_raw(pointer, id, handle)
    check()
    return has
end

---Staging a change to a component calls no Lua, so a loop of them compiles even in a world that has hooks.
---@param world weft.World
---@param fn ffi.cdata*
---@param ... any
local function change(world, fn, ...)
    if world._hooks > 0 and not C.weft_is_staging(world._c) then
        guarded(world, fn, ...)
    else
        fn(...)
        calls.settle()
    end
    check()
end

---Gives an entity the values of a type's dependencies, where it lacks them.
---@param world weft.World
---@param id weft.Entity
---@param info weft.TypeInfo
local function supply(world, id, info)
    local isStaging = C.weft_is_staging(world._c)
    for _, needed in ipairs(info.supplies) do
        -- In a scope, it may lose what it has before the call's turn.
        if isStaging or not world:has(id, needed.info.container) then
            local handle, _, instance = types.use(world, needed.info), types.split(needed.make())
            change(world, C.weft_lua_supply_, world._c, id, handle, values.one(world, needed.info, instance))
        end
    end
end

---Does what comes before a type is set or added. A set of what the entity has brings nothing with it.
---@param world weft.World
---@param id weft.Entity
---@param info weft.TypeInfo
---@return ffi.cdata* handle
local function prepare(world, id, info)
    local handle = types.use(world, info)
    if info.supplies and not world:has(id, info.container) then supply(world, id, info) end
    return handle
end

---Gives a table the box of the one that it replaces, where there is one and the set is not to be staged.
---@param world weft.World
---@param id weft.Entity
---@param info weft.TypeInfo
---@param instance? weft.Instance
---@param scalar any
---@param atOnce boolean by Tecs' rule
---@return boolean replaced
local function replaceTable(world, id, info, instance, scalar, atOnce)
    if not (info.isBoxed and instance) or info.isRelationship or scalar ~= nil then return false end
    local box = C.weft_lua_box_to_set_(world._mailbox, id, info.handle, atOnce)
    if box <= 0 then return false end
    world._boxes[box] = instance
    return true
end

---The type of what is given to a set, and the instance if it is one.
---@param value any
---@return weft.TypeInfo
---@return weft.Instance?
local function toSet(value)
    local info, instance = types.split(value)
    return types.expectOneValue(info, "world:bufferSet or world:bufferPush"), instance
end

---Adds or replaces a component or an edge.
---@param id weft.Entity
---@param value weft.Instance an instance, or a container for its defaults
---@param scalar? any with a scalar's container, its value
function World:set(id, value, scalar)
    local info, instance = toSet(value)
    local handle = prepare(self, entity(id), info)
    if replaceTable(self, entity(id), info, instance, scalar, false) then return end
    change(self, C.weft_set_raw, self._c, entity(id), handle, values.one(self, info, instance, scalar))
end

---Replaces the value of a sparse component at once, in a scope too, as `archetype:set` does in a column.
---@param world weft.World
---@param id weft.Entity which has the component
---@param value weft.Instance
local function overwriteSparse(world, id, value)
    local info, instance = types.split(value)
    C.weft_lua_overwrite_sparse_(world._c, id, types.use(world, info), values.one(world, info, instance))
    calls.settle()
    check()
end

---@param container weft.Component
---@param extra any
---@return weft.TypeInfo
local function toAdd(container, extra)
    if extra ~= nil then errors.fail("add takes one type; call it for each") end
    return types.of(container)
end

---Adds a component with its defaults, and keeps a value that is already there.
---@param id weft.Entity
---@param container weft.Component
---@param extra nil
function World:add(id, container, extra)
    change(self, C.weft_add_raw, self._c, entity(id), prepare(self, entity(id), toAdd(container, extra)))
end

---@param id weft.Entity
---@param component weft.Component or an edge, to remove only that target
---@param extra nil
function World:remove(id, component, extra)
    if extra ~= nil then errors.fail("remove takes one type; call it for each") end
    local info, target = types.splitEdge(component)
    if target then
        change(self, C.weft_remove_edge_raw, self._c, entity(id), types.use(self, info), target)
    else
        change(self, C.weft_remove_raw, self._c, entity(id), types.use(self, info))
    end
end

---Switches an enableable component on or off. It shows at once, inside a scope too.
---@param id weft.Entity
---@param container weft.Component
---@param enabled boolean
function World:setEnabled(id, container, enabled)
    local handle = types.use(self, types.of(container))
    C.weft_set_enabled_raw(self._c, entity(id), handle, convert.expect(enabled, "boolean", "enabled"))
    check()
end

---Whether the entity has the component, and it is not switched off.
---@param id? weft.Entity
---@param container weft.Component
---@return boolean
function World:isEnabled(id, container)
    local handle = types.known(self, types.of(container))
    local enabled = handle ~= nil and C.weft_is_enabled_raw(self._c, entity(id), handle)
    check()
    return enabled
end

---@param id weft.Entity
---@param container weft.Component
function World:markComponentDirty(id, container)
    C.weft_mark_dirty_raw(self._c, entity(id), types.use(self, types.of(container)))
    check()
end

return {
    change = change,
    overwriteSparse = overwriteSparse,
    prepare = prepare,
    replaceTable = replaceTable,
    toAdd = toAdd,
    toSet = toSet,
}
