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

---Creates an entity. In a scope the ID takes calls at once, but is not alive until the scope closes.
---@param ... weft.Instance instances, or containers for their defaults
---@return weft.Entity
function World:spawn(...)
    local id = guarded(self, C.weft_spawn_raw, self._c, values.list(self, ...))
    check()
    return tonumber(id) --[[@as weft.Entity]]
end

---Spawns under a chosen ID. An edge to an ID whose slot is free places a `Placeholder` there, for a later call to fill.
---@param id weft.Entity
---@param ... weft.Instance
function World:spawnAt(id, ...)
    guarded(self, C.weft_spawn_at_raw, self._c, entity(id), values.list(self, ...))
    check()
end

---Spawns a copy of an entity, without its key. Edges and `entity` fields that name a copied entity name its copy.
---@param id weft.Entity
---@param withChildren? boolean
---@return weft.Entity
function World:clone(id, withChildren)
    local copy = guarded(self, C.weft_clone, self._c, entity(id), withChildren and true or false)
    check()
    return tonumber(copy) --[[@as weft.Entity]]
end

---@param id weft.Entity
function World:despawn(id)
    guarded(self, C.weft_despawn, self._c, entity(id))
    check()
end

---The same, but in a scope all that will cascade from the entity is despawning at once too, and has its event.
---@param id weft.Entity
function World:despawnTree(id)
    guarded(self, C.weft_despawn_tree, self._c, entity(id))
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

---@param world weft.World
---@param id any
---@param component any
---@param get ffi.cdata*
---@param getEdge ffi.cdata*
---@return weft.TypeInfo
---@return ffi.cdata*? place
local function find(world, id, component, get, getEdge)
    local info, target = types.splitEdge(component)
    local pointer, handle, place = world._c, types.known(world, info), nil
    id = entity(id)
    if handle and target then
        place = getEdge(pointer, id, handle, target)
    elseif handle then
        place = get(pointer, id, handle)
    end
    check()
    return info, place
end

---A component to read; nil if the entity is dead or lacks it. A struct is a reference into Weft's storage, good until
---the next structural change is applied.
---@param id? weft.Entity
---@param component weft.Component or an edge, for the one with that target
---@return any
function World:get(id, component)
    return values.decode(self, find(self, id, component, C.weft_get_raw, C.weft_get_edge_raw))
end

---The same for writing; marks the column dirty.
---@param id? weft.Entity
---@param component weft.Component
---@return any
function World:getMut(id, component)
    return values.decode(self, find(self, id, component, C.weft_get_mut_raw, C.weft_get_edge_mut_raw))
end

---@param id? weft.Entity
---@param component weft.Component or an edge, to ask for its target
---@return boolean
function World:has(id, component)
    local _, place = find(self, id, component, C.weft_get_raw, C.weft_get_edge_raw)
    return place ~= nil
end

---Staging a change to a component calls no Lua unless its values are tables, so a loop of them compiles even in a
---world that has hooks.
---@param world weft.World
---@param info weft.TypeInfo
---@param fn ffi.cdata*
---@param ... any
local function change(world, info, fn, ...)
    if world._hooks > 0 and (info.isBoxed or not C.weft_is_staging(world._c)) then
        calls.interpreted(fn, world._c, ...)
    else
        fn(world._c, ...)
    end
    check()
end

---Adds or replaces a component or an edge.
---@param id weft.Entity
---@param value weft.Instance an instance, or a container for its defaults
---@param scalar? any with a scalar's container, its value
function World:set(id, value, scalar)
    local info, instance = types.split(value)
    local handle = types.use(self, info)
    change(self, info, C.weft_set_raw, entity(id), handle, values.encode(self, 1, info, instance, scalar))
end

---Adds a component with its defaults, and keeps a value that is already there.
---@param id weft.Entity
---@param container weft.Component
---@param extra nil
function World:add(id, container, extra)
    if extra ~= nil then errors.fail("add takes one type; call it for each") end
    local info = types.of(container)
    change(self, info, C.weft_add_raw, entity(id), types.use(self, info))
end

---@param id weft.Entity
---@param component weft.Component or an edge, to remove only that target
---@param extra nil
function World:remove(id, component, extra)
    if extra ~= nil then errors.fail("remove takes one type; call it for each") end
    local info, target = types.splitEdge(component)
    if target then
        change(self, info, C.weft_remove_edge_raw, entity(id), types.use(self, info), target)
    else
        change(self, info, C.weft_remove_raw, entity(id), types.use(self, info))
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
